package zlib

import (
	"math"
	"slices"

	"github.com/krait/krait/internal/deflate"
	"github.com/krait/krait/internal/modules/streams"
	"github.com/krait/krait/internal/object"
)

var (
	// Decompresses a stream a piece at a time.
	decompressorType = object.Define[decompressor]("zlib.Decompress", nil, 0)

	// Decompresses a stream a piece at a time, and keeps the input that it has not reached.
	readerType = object.Define[decompressor]("zlib._ZlibDecompressor", nil, 0)
)

//py:field Decompress.eof AtEnd
//py:field Decompress.unconsumed_tail Unreached
//py:field Decompress.unused_data AfterEnd
//py:field _ZlibDecompressor.eof AtEnd
//py:field _ZlibDecompressor.needs_input NeedsInput
//py:field _ZlibDecompressor.unused_data AfterEnd
type decompressor struct {
	object.Object
	object.Lock
	streams.Decompression
	flushed bool
}

func start(cls *object.Type, wbits int32, dictionary []byte) (*decompressor, error) {
	container, windowBits, ok := splitWindowBits(wbits)
	if !ok {
		return nil, invalidOption()
	}
	d := object.New[decompressor](cls)
	d.Decompression = streams.NewDecompression(deflate.NewInflater(container, windowBits, slices.Clone(dictionary)), describe)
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
func decompress(t *object.Thread, data []byte, wbits int32, bufferSize int) (*object.Bytes, error) {
	if bufferSize < 0 {
		return nil, object.ValueError.Errorf("bufsize must be non-negative")
	}
	d, err := start(decompressorType, wbits, nil)
	if err != nil {
		return nil, errorType.Errorf("Error -2 while preparing to decompress data: inconsistent stream state")
	}
	output, err := d.Advance(t, data, math.MaxInt)
	if err == nil && !d.AtEnd {
		err = errorType.Errorf("Error -5 while decompressing data: incomplete or truncated stream")
	}
	return output, err
}

func describe(err error) error {
	switch err {
	case deflate.ErrNoDictionary:
		return errorType.Errorf("Error 2 while decompressing data")
	case deflate.ErrWrongDictionary:
		return errorType.Errorf("Error -3 while setting zdict: invalid input data")
	}
	return errorType.Errorf("Error -3 while decompressing data: %s", err)
}

// decompress returns the data that the input completes. With max_length, it leaves the rest of the input in unconsumed_tail.
//
//py:method Decompress.decompress(data, /, max_length=0)
func (d *decompressor) decompress(t *object.Thread, data []byte, limit int) (*object.Bytes, error) {
	if limit < 0 {
		return nil, object.ValueError.Errorf("max_length must be non-negative")
	} else if limit == 0 {
		limit = math.MaxInt
	}
	return d.Advance(t, data, limit)
}

// flush returns the data that remains. Length is a guess at its size.
//
//py:method Decompress.flush(length=16384, /)
func (d *decompressor) flush(t *object.Thread, length int) (*object.Bytes, error) {
	if length <= 0 {
		return nil, object.ValueError.Errorf("length must be greater than zero")
	}
	output, err := d.Advance(t, d.Unreached.Data(), math.MaxInt)
	d.flushed = d.AtEnd
	return output, object.Suppress(err, errorType)
}

// read returns the data that the input completes, up to max_length bytes unless that is negative.
//
//py:method _ZlibDecompressor.decompress(data, max_length=-1)
func (d *decompressor) read(t *object.Thread, data []byte, limit int) (*object.Bytes, error) {
	return d.Read(t, data, limit, "End of stream already reached")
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
	clone.Decompression = d.Decompression
	clone.Decoder = d.Decoder.(*deflate.Inflater).Clone()
	return clone, nil
}

//py:method Decompress.__deepcopy__(memo, /)
func (d *decompressor) deepCopy(object.Value) (*decompressor, error) { return d.clone() }
