package zlib

import (
	"math"
	"slices"

	"github.com/krait/krait/internal/deflate"
	"github.com/krait/krait/internal/object"
)

var (
	// Decompresses a stream a piece at a time.
	decompressorType = object.Define[decompressor]("zlib.Decompress", nil, 0)

	// Decompresses a stream a piece at a time, and keeps the input that it has not reached.
	readerType = object.Define[decompressor]("zlib._ZlibDecompressor", nil, 0)
)

type decompressor struct {
	object.Object
	object.Lock
	inflater   *deflate.Inflater
	unreached  *object.Bytes // input that the limit on output held back
	afterEnd   *object.Bytes
	needsInput bool
	flushed    bool
}

func start(cls *object.Type, wbits int32, dictionary []byte) (*decompressor, error) {
	container, windowBits, ok := splitWindowBits(wbits)
	if !ok {
		return nil, invalidOption()
	}
	d := object.New[decompressor](cls)
	d.inflater = deflate.NewInflater(container, windowBits, slices.Clone(dictionary))
	d.unreached, d.afterEnd, d.needsInput = object.EmptyBytes, object.EmptyBytes, true
	return d, nil
}

// newDecompressor returns an object that decompresses a stream. Zdict must be the one that compressed it.
//
//py:function zlib.decompressobj(wbits=15, zdict=?)
func newDecompressor(wbits int32, dictionary []byte) (*decompressor, error) {
	return start(decompressorType, wbits, dictionary)
}

//py:slot _ZlibDecompressor.__new__(wbits=15, zdict=?)
func newReader(cls *object.Type, wbits int32, dictionary []byte) (*decompressor, error) {
	return start(cls, wbits, dictionary)
}

// decompress returns the data of a whole stream. Bufsize is a guess at its length.
//
//py:function zlib.decompress(data, /, wbits=15, bufsize=16384)
func decompress(t *object.Thread, data []byte, wbits int32, bufferSize int) ([]byte, error) {
	if bufferSize < 0 {
		return nil, object.ValueError.Errorf("bufsize must be non-negative")
	}
	d, err := start(decompressorType, wbits, nil)
	if err != nil {
		return nil, errorType.Errorf("Error -2 while preparing to decompress data: inconsistent stream state")
	}
	output, _, err := d.inflate(t, data, math.MaxInt)
	if err == nil && !d.inflater.Done() {
		err = errorType.Errorf("Error -5 while decompressing data: incomplete or truncated stream")
	}
	return output, err
}

// inflate returns at most limit bytes of output, and the input that it did not use.
func (d *decompressor) inflate(t *object.Thread, input []byte, limit int) (output, unused []byte, err error) {
	for room := min(4*len(input)+256, pollBytes); ; room = min(2*room, 4*pollBytes) {
		end := len(output) + min(room, limit-len(output))
		if err := t.Reserve(end); err != nil {
			return nil, nil, err
		}
		output = slices.Grow(output, end-len(output))
		filled, rest, err := d.inflater.Inflate(output[:len(output):end], input)
		if output, input = output[:len(filled)], rest; err != nil || len(output) < end || end == limit || d.inflater.Done() {
			return output, input, describe(err)
		}
		if err := t.Poll(); err != nil {
			return nil, nil, err
		}
	}
}

func describe(err error) error {
	switch err {
	case nil:
		return nil
	case deflate.ErrNoDictionary:
		return errorType.Errorf("Error 2 while decompressing data")
	case deflate.ErrWrongDictionary:
		return errorType.Errorf("Error -3 while setting zdict: invalid input data")
	}
	return errorType.Errorf("Error -3 while decompressing data: %s", err)
}

// advance is inflate that keeps the unused input.
func (d *decompressor) advance(t *object.Thread, input []byte, limit int) ([]byte, error) {
	output, unused, err := d.inflate(t, input, limit)
	if d.inflater.Done() {
		d.unreached, d.afterEnd = object.EmptyBytes, object.NewBytes(slices.Concat(d.afterEnd.Data(), unused))
	} else {
		d.unreached = object.CopyBytes(unused)
	}
	return output, err
}

// decompress returns the data that the input completes. With max_length, it leaves the rest of the input in unconsumed_tail.
//
//py:method Decompress.decompress(data, /, max_length=0)
func (d *decompressor) decompress(t *object.Thread, data []byte, limit int) ([]byte, error) {
	if limit < 0 {
		return nil, object.ValueError.Errorf("max_length must be non-negative")
	} else if limit == 0 {
		limit = math.MaxInt
	}
	return d.advance(t, data, limit)
}

// flush returns the data that remains. Length is a guess at its size.
//
//py:method Decompress.flush(length=16384, /)
func (d *decompressor) flush(t *object.Thread, length int) ([]byte, error) {
	if length <= 0 {
		return nil, object.ValueError.Errorf("length must be greater than zero")
	}
	output, err := d.advance(t, d.unreached.Data(), math.MaxInt)
	d.flushed = d.inflater.Done()
	return output, object.Suppress(err, errorType)
}

// read returns the data that the input completes, up to max_length bytes unless that is negative.
//
//py:method _ZlibDecompressor.decompress(data, max_length=-1)
func (d *decompressor) read(t *object.Thread, data []byte, limit int) ([]byte, error) {
	if d.inflater.Done() {
		return nil, object.EOFError.Errorf("End of stream already reached")
	}
	if limit < 0 {
		limit = math.MaxInt
	}
	if d.unreached.Len() > 0 {
		data = slices.Concat(d.unreached.Data(), data)
	}
	output, err := d.advance(t, data, limit)
	d.needsInput = !d.inflater.Done() && d.unreached.Len() == 0 && len(output) < limit
	return output, err
}

// clone returns an independent object in the same state.
//
//py:method Decompress.copy()
//py:method Decompress.__copy__()
func (d *decompressor) clone() (*decompressor, error) {
	if d.flushed {
		return nil, object.ValueError.Errorf("Inconsistent stream state")
	}
	clone := object.New[decompressor](decompressorType)
	clone.inflater, clone.unreached, clone.afterEnd = d.inflater.Clone(), d.unreached, d.afterEnd
	return clone, nil
}

//py:method Decompress.__deepcopy__(memo, /)
func (d *decompressor) deepCopy(object.Value) (*decompressor, error) { return d.clone() }

// atEnd tells whether the end of the stream was reached.
//
//py:getter Decompress.eof
//py:getter _ZlibDecompressor.eof
func (d *decompressor) atEnd() bool { return d.inflater.Done() }

//py:field Decompress.unconsumed_tail unreached
//py:field Decompress.unused_data afterEnd
//py:field _ZlibDecompressor.unused_data afterEnd
//py:field _ZlibDecompressor.needs_input needsInput
