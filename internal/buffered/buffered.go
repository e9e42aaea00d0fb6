// Package buffered implements the buffering of Python's BufferedReader,
// BufferedWriter and BufferedRandom over any raw stream.
//
// A Stream holds bytes that were read ahead or bytes that wait to be written,
// never both. So the position that its user sees is the raw position, less what
// is read ahead, plus what is pending. A Stream does no locking of its own.
package buffered

import (
	"bytes"
	"errors"
	"io"
)

// ErrWouldBlock is returned by a non-blocking stream that can make no progress.
var ErrWouldBlock = errors.New("the operation would block")

// Raw is an unbuffered stream. Read returns 0 and no error at the end. Write may be short, and must not keep p.
type Raw interface {
	Read(p []byte) (int, error)
	Write(p []byte) (int, error)
	Seek(offset int64, whence int) (int64, error)
}

// A Stream buffers a Raw.
type Stream struct {
	// Private says that the raw stream keeps no slice that it reads into, so that the memory can be used again.
	Private bool

	raw  Raw
	size int

	block    []byte // the latest raw read
	next     int    // how much of block was consumed
	readSize int    // how much the next raw read asks for; at most size
	pending  []byte

	rawPosition int64 // or unknown
}

const unknown = -1

// New returns a Stream that buffers up to size bytes. Its first read asks for at most
// firstRead bytes and each full one doubles that, so that small files stay cheap.
func New(raw Raw, size, firstRead int) Stream {
	return Stream{raw: raw, size: size, readSize: min(size, firstRead), rawPosition: unknown}
}

// Size returns the size of the buffer.
func (s *Stream) Size() int { return s.size }

// Ahead returns the bytes that were read ahead. They are valid until the next call.
func (s *Stream) Ahead() []byte { return s.block[s.next:] }

// Discard consumes n of the bytes that were read ahead.
func (s *Stream) Discard(n int) { s.next += n }

// Pending returns how many bytes wait to be written.
func (s *Stream) Pending() int { return len(s.pending) }

// Forget drops the buffers and the raw position, which something else may be about to move.
func (s *Stream) Forget() {
	s.releaseBlock()
	Recycle(s.pending)
	s.next, s.pending, s.rawPosition = 0, nil, unknown
}

func (s *Stream) releaseBlock() {
	if s.Private {
		Recycle(s.block)
	}
	s.block = nil
}

func (s *Stream) dropBlock() { s.block, s.next = s.block[:0], 0 }

func (s *Stream) readRaw(p []byte) (int, error) {
	n, err := s.raw.Read(p)
	if s.rawPosition != unknown {
		s.rawPosition += int64(n)
	}
	return n, err
}

func (s *Stream) writeRaw(p []byte) (int, error) {
	s.rawPosition = unknown // a file opened for appending moves as it likes
	return s.raw.Write(p)
}

func (s *Stream) seekRaw(offset int64, whence int) (int64, error) {
	position, err := s.raw.Seek(offset, whence)
	if err != nil {
		return 0, err
	}
	s.rawPosition = position
	return position, nil
}

// Peek returns the bytes that were read ahead, after one raw read if there are none.
func (s *Stream) Peek() ([]byte, error) {
	if s.next < len(s.block) {
		return s.Ahead(), nil
	}
	if err := s.Flush(); err != nil {
		return nil, err
	}
	if s.dropBlock(); cap(s.block) < s.readSize {
		s.releaseBlock()
		s.block = s.newBlock()
	}
	n, err := s.readRaw(s.block[:s.readSize])
	if s.block = s.block[:n]; n == s.readSize {
		s.readSize = min(2*n, s.size)
	}
	return s.block, err
}

// newBlock lends no used memory to a raw stream that could look at it.
func (s *Stream) newBlock() []byte {
	if s.Private {
		return Borrow(s.readSize)
	}
	return make([]byte, 0, s.readSize)
}

// ReadDirectly makes one raw read into p. Nothing may have been read ahead.
func (s *Stream) ReadDirectly(p []byte) (int, error) {
	if err := s.Flush(); err != nil {
		return 0, err
	}
	s.dropBlock()
	return s.readRaw(p)
}

// ReadOnce copies what was read ahead into p, or else makes one raw read.
func (s *Stream) ReadOnce(p []byte) (int, error) {
	if s.next == len(s.block) && len(p) > s.readSize {
		return s.ReadDirectly(p)
	}
	ahead, err := s.Peek()
	n := copy(p, ahead)
	s.next += n
	return n, err
}

// Read fills p, unless the stream ends or would block first. The latter is an error only if nothing was read.
func (s *Stream) Read(p []byte) (int, error) {
	filled := 0
	for filled < len(p) {
		n, err := s.ReadOnce(p[filled:])
		if err == ErrWouldBlock && filled > 0 {
			break
		} else if n == 0 || err != nil {
			return filled, err
		}
		filled += n
	}
	return filled, nil
}

// ReadLine returns a new slice with the next line, cut at limit bytes unless that is negative.
// It calls reserve before the line grows past the buffer.
func (s *Stream) ReadLine(limit int, reserve func(n int) error) ([]byte, error) {
	var line []byte
	for limit != 0 {
		ahead, err := s.Peek()
		if err != nil && err != ErrWouldBlock {
			return nil, err
		}
		if limit > 0 {
			ahead = ahead[:min(limit, len(ahead))]
		}
		end := bytes.IndexByte(ahead, '\n')
		if end >= 0 {
			ahead = ahead[:end+1]
		}
		if line != nil {
			if err := reserve(len(ahead)); err != nil {
				return nil, err
			}
		}
		line = append(line, ahead...)
		s.next += len(ahead)
		if limit -= len(ahead); end >= 0 || len(ahead) == 0 {
			break
		}
	}
	return line, nil
}

// TryWrite buffers p if there is room for it already, and reports whether it did.
func (s *Stream) TryWrite(p []byte) bool {
	if len(s.block) != 0 || len(s.pending)+len(p) >= min(s.size, cap(s.pending)) {
		return false
	}
	s.pending = append(s.pending, p...)
	return true
}

func (s *Stream) keep(p []byte) {
	const leastRoom = 256
	if needed := len(s.pending) + len(p); needed > cap(s.pending) {
		old := s.pending
		s.pending = append(Borrow(max(needed, min(2*len(old), s.size), leastRoom)), old...)
		Recycle(old)
	}
	s.pending = append(s.pending, p...)
}

// Write takes all of p, unless the raw stream fails. With ErrWouldBlock, the count includes what was buffered.
func (s *Stream) Write(p []byte) (int, error) {
	if err := s.Rewind(); err != nil {
		return 0, err
	}
	var err error
	written := 0
	if len(s.pending)+len(p) > s.size || len(p) == s.size {
		err = s.Flush()
		for err == nil && len(p)-written >= s.size {
			var n int
			n, err = s.writeRaw(p[written:])
			written += n
		}
		if err != nil && err != ErrWouldBlock {
			return written, err
		}
	}
	kept := min(len(p)-written, s.size-len(s.pending))
	s.keep(p[written : written+kept])
	if written += kept; written < len(p) {
		return written, ErrWouldBlock
	}
	return written, nil
}

// Flush writes the pending bytes. Those that it could not write stay pending.
func (s *Stream) Flush() (err error) {
	written := 0
	for written < len(s.pending) && err == nil {
		var n int
		n, err = s.writeRaw(s.pending[written:])
		written += n
	}
	s.pending = s.pending[:copy(s.pending, s.pending[written:])]
	return err
}

// Rewind gives back what was read ahead, so that the raw position is the user's.
func (s *Stream) Rewind() error {
	if ahead := len(s.block) - s.next; ahead > 0 {
		if _, err := s.seekRaw(int64(-ahead), io.SeekCurrent); err != nil {
			return err
		}
	}
	s.dropBlock()
	return nil
}

// Tell returns the user's position.
func (s *Stream) Tell() (int64, error) {
	position, err := s.seekRaw(0, io.SeekCurrent)
	return max(position-int64(len(s.block)-s.next)+int64(len(s.pending)), 0), err
}

// Seek moves the user's position, without a raw seek if the target is in the buffer.
func (s *Stream) Seek(offset int64, whence int) (int64, error) {
	ahead := int64(len(s.block) - s.next)
	if ahead > 0 && (whence == io.SeekStart || whence == io.SeekCurrent) {
		if s.rawPosition == unknown {
			if _, err := s.seekRaw(0, io.SeekCurrent); err != nil {
				return 0, err
			}
		}
		here, distance := s.rawPosition-ahead, offset
		if whence == io.SeekStart {
			distance -= here
		}
		if int64(-s.next) <= distance && distance <= ahead {
			s.next += int(distance)
			return max(here+distance, 0), nil
		}
	}
	if err := s.Flush(); err != nil {
		return 0, err
	}
	if whence == io.SeekCurrent {
		offset -= ahead
	}
	position, err := s.seekRaw(offset, whence)
	if err == nil {
		s.dropBlock()
	}
	return position, err
}
