// Package streams holds what the compressor and decompressor objects of zlib, _bz2, _lzma and _zstd have in common.
package streams

import (
	"bytes"
	"io"
	"math"
	"slices"

	"github.com/krait/krait/internal/object"
)

// pollBytes is how much is compressed or decompressed between polls.
const pollBytes = 1 << 18

// A Decoder decompresses one stream. Decode appends to dst until that reaches its capacity, the
// input is used up or the stream ends, and returns the input that it did not use.
type Decoder interface {
	Decode(dst, input []byte) (output, unused []byte, err error)
	Done() bool
}

// A Decompression is the state of a decompressor object, whose lock guards it.
type Decompression struct {
	Decoder Decoder
	// Describe turns the decoder's errors into exceptions.
	Describe func(error) error
	// Unreached is the input that a limit on the output held back, and AfterEnd what followed the stream.
	Unreached, AfterEnd *object.Bytes
	NeedsInput, AtEnd   bool
}

// NewDecompression returns the state at the start of a stream.
func NewDecompression(decoder Decoder, describe func(error) error) Decompression {
	return Decompression{Decoder: decoder, Describe: describe, Unreached: object.EmptyBytes, AfterEnd: object.EmptyBytes, NeedsInput: true}
}

// decode starts its output in scratch memory.
func (d *Decompression) decode(t *object.Thread, input []byte, limit int) (output, unused []byte, err error) {
	const leastRoom = 16 << 10
	output = object.ScratchBytes.Take(t)
	for room := min(max(4*len(input), leastRoom), pollBytes); ; room = min(2*room, pollBytes) {
		end := len(output) + min(room, limit-len(output))
		if end > cap(output) {
			size := max(end, min(2*len(output), limit))
			if err := t.Reserve(size); err != nil {
				return nil, nil, err
			}
			output = slices.Grow(output, size-len(output))
		}
		filled, rest, err := d.Decoder.Decode(output[:len(output):end], input)
		if output, input = output[:len(filled)], rest; err != nil {
			return output, input, d.Describe(err)
		}
		if len(output) < end || end == limit || d.Decoder.Done() {
			return output, input, nil
		}
		if err := t.Poll(); err != nil {
			return nil, nil, err
		}
	}
}

// Advance returns at most limit bytes of output. The input takes the place of Unreached.
func (d *Decompression) Advance(t *object.Thread, input []byte, limit int) (*object.Bytes, error) {
	output, unused, err := d.decode(t, input, limit)
	switch held := d.Unreached; {
	case d.Decoder.Done():
		d.Unreached, d.AfterEnd, d.AtEnd = object.EmptyBytes, object.NewBytes(slices.Concat(d.AfterEnd.Data(), unused)), true
	case len(unused) > 0 && held.Len() > 0 && &unused[len(unused)-1] == &held.Data()[held.Len()-1]:
		d.Unreached = object.NewBytes(unused) // it is the end of what was held, which never changes
	default:
		d.Unreached = object.CopyBytes(unused)
	}
	return t.FinishBytes(output), err
}

// Read is Advance with the data added to Unreached, and no limit if that is negative.
func (d *Decompression) Read(t *object.Thread, data []byte, limit int, ended string) (*object.Bytes, error) {
	if d.AtEnd {
		return nil, object.EOFError.Errorf("%s", ended)
	}
	if limit < 0 {
		limit = math.MaxInt
	}
	if len(data) == 0 {
		data = d.Unreached.Data()
	} else if d.Unreached.Len() > 0 {
		data = slices.Concat(d.Unreached.Data(), data)
	}
	output, err := d.Advance(t, data, limit)
	d.NeedsInput = err == nil && !d.AtEnd && d.Unreached.Len() == 0 && output.Len() < limit
	return output, err
}

// InPieces passes data to write in pieces, and polls before each.
func InPieces(t *object.Thread, data []byte, write func(piece []byte) error) error {
	for piece := range slices.Chunk(data, pollBytes) {
		err := t.Poll()
		if err == nil {
			err = t.Reserve(len(piece))
		}
		if err == nil {
			err = write(piece)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A Compression is the state of a compressor object, whose lock guards it.
type Compression struct {
	Encoder io.WriteCloser // writes to Output; nil once the stream has ended
	Output  bytes.Buffer
}

// Take returns the output that is ready.
func (c *Compression) Take() *object.Bytes { return object.CopyBytes(c.Output.Next(c.Output.Len())) }

func alreadyFlushed() error { return object.ValueError.Errorf("Compressor has been flushed") }

// Write adds data to the stream.
func (c *Compression) Write(t *object.Thread, data []byte) error {
	if c.Encoder == nil {
		return alreadyFlushed()
	}
	return InPieces(t, data, func(piece []byte) error {
		if c.Encoder == nil {
			return alreadyFlushed()
		}
		_, err := c.Encoder.Write(piece)
		return err
	})
}

// Finish ends the stream, and returns the output that remains.
func (c *Compression) Finish() (*object.Bytes, error) {
	encoder := c.Encoder
	if c.Encoder = nil; encoder == nil {
		return nil, object.ValueError.Errorf("Repeated call to flush()")
	}
	err := encoder.Close()
	return c.Take(), err
}
