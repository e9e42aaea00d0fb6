// Package bz2 provides _bz2, on package bunzip and dsnet/compress's encoder.
package bz2

import (
	"sync"

	encoder "github.com/dsnet/compress/bzip2"

	"github.com/krait/krait/internal/bunzip"
	"github.com/krait/krait/internal/inflow"
	"github.com/krait/krait/internal/modules/streams"
	"github.com/krait/krait/internal/object"
)

// Compression in the format of bzip2.
//
//py:module _bz2
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, compressorType, decompressorType)
	return nil
}

// Compresses a stream a piece at a time, in blocks of compresslevel times 100,000 bytes.
var compressorType = object.Define[compressor]("_bz2.BZ2Compressor", nil, 0)

type compressor struct {
	object.Object
	object.Lock
	streams.Compression
	level int
}

// idleWriters keeps writers by level: each has a buffer for a whole block.
var idleWriters [encoder.BestCompression + 1]sync.Pool

//py:slot BZ2Compressor.__new__(compresslevel=9, /)
func newCompressor(cls *object.Type, level int32) (c *compressor, err error) {
	if level < encoder.BestSpeed || level > encoder.BestCompression {
		return nil, object.ValueError.Errorf("compresslevel must be between 1 and 9")
	}
	c = object.New[compressor](cls)
	c.level = int(level)
	if writer, ok := idleWriters[level].Get().(*encoder.Writer); ok {
		c.Encoder = writer
		return c, writer.Reset(&c.Output)
	}
	c.Encoder, err = encoder.NewWriter(&c.Output, &encoder.WriterConfig{Level: c.level})
	return c, err
}

// compress adds data to the stream, and returns whatever compressed bytes are ready.
//
//py:method BZ2Compressor.compress(data, /)
func (c *compressor) compress(t *object.Thread, data []byte) (*object.Bytes, error) {
	err := c.Write(t, data)
	return c.Take(), err
}

// flush ends the stream, and returns the compressed bytes that remain.
//
//py:method BZ2Compressor.flush()
func (c *compressor) flush() (*object.Bytes, error) {
	writer := c.Encoder
	rest, err := c.Finish()
	if err == nil {
		idleWriters[c.level].Put(writer)
	}
	return rest, err
}

// Decompresses one stream a piece at a time.
var decompressorType = object.Define[decompressor]("_bz2.BZ2Decompressor", nil, 0)

//py:field BZ2Decompressor.eof AtEnd
//py:field BZ2Decompressor.needs_input NeedsInput
//py:field BZ2Decompressor.unused_data AfterEnd
type decompressor struct {
	object.Object
	object.Lock
	streams.Decompression
}

//py:slot BZ2Decompressor.__new__()
func newDecompressor(cls *object.Type) *decompressor {
	d := object.New[decompressor](cls)
	failed := false
	d.Decompression = streams.NewDecompression(inflow.New(bunzip.Decode), func(error) error {
		if failed {
			return object.ValueError.Errorf("Decompressor is unusable after a previous error")
		}
		failed = true
		return object.OSError.Errorf("Invalid data stream")
	})
	return d
}

// decompress returns the data that the input completes, up to max_length bytes unless that is negative.
//
//py:method BZ2Decompressor.decompress(data, max_length=-1)
func (d *decompressor) decompress(t *object.Thread, data []byte, limit int) (*object.Bytes, error) {
	return d.Read(t, data, limit, "End of stream already reached")
}
