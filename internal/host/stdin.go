package host

import (
	"io"
	"sync"
)

// stdinPiece bounds one read of Stdin.
const stdinPiece = 64 << 10

// A stdinReader reads on another goroutine, because nothing can interrupt an io.Reader.
type stdinReader struct {
	sync.Mutex
	reading chan struct{} // closed when the read under way ends; nil if there is none
	ended   bool          // data and err are the outcome of a read
	data    []byte
	err     error
}

func (s *stdinReader) read(source io.Reader, w *Waker, p []byte) (int, error) {
	if w == nil {
		w = new(Waker)
	}
	for len(p) > 0 {
		s.Lock()
		if s.ended {
			n, err := copy(p, s.data), s.err
			s.data = s.data[n:]
			s.ended = len(s.data) > 0
			s.Unlock()
			return n, err
		}
		if s.reading == nil {
			s.reading = make(chan struct{})
			go s.fetch(source, min(len(p), stdinPiece))
		}
		reading := s.reading
		s.Unlock()
		if _, err := w.Wait(reading, Forever); err != nil {
			return 0, err
		}
	}
	return 0, nil
}

func (s *stdinReader) fetch(source io.Reader, size int) {
	data := make([]byte, size)
	n, err := io.ReadAtLeast(source, data, 1)
	if err == io.EOF {
		err = nil
	}
	s.Lock()
	defer s.Unlock()
	close(s.reading)
	s.reading, s.ended, s.data, s.err = nil, true, data[:n], err
}
