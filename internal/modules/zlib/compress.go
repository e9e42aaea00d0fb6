package zlib

import (
	"github.com/krait/krait/internal/deflate"
	"github.com/krait/krait/internal/modules/streams"
	"github.com/krait/krait/internal/object"
)

// Compresses a stream a piece at a time.
var compressorType = object.Define[compressor]("zlib.Compress", nil, 0)

type compressor struct {
	object.Object
	object.Lock
	deflater *deflate.Deflater // nil once the stream has ended
}

// newCompressor returns an object that compresses a stream. Zdict holds bytes that the data is likely to repeat.
// The memory level, and strategies other than Z_HUFFMAN_ONLY, are checked but have no effect.
//
//py:function zlib.compressobj(level=-1, method=8, wbits=15, memLevel=8, strategy=0, zdict=?)
func newCompressor(level, method, wbits, memoryLevel, strategy int32, dictionary []byte) (*compressor, error) {
	container, windowBits, ok := splitWindowBits(wbits)
	switch {
	case !ok || container == deflate.Detect || windowBits == 0 || windowBits == 8 && container != deflate.Zlib,
		level < defaultLevel || level > 9 || method != deflated,
		memoryLevel < 1 || memoryLevel > 9 || strategy < 0 || strategy > lastStrategy:
		return nil, invalidOption()
	case container == deflate.Gzip && dictionary != nil:
		return nil, object.ValueError.Errorf("Invalid dictionary")
	case strategy == huffmanOnlyStrategy && level != 0:
		level = deflate.HuffmanOnly
	case level == defaultLevel:
		level = 6
	}
	c := object.New[compressor](compressorType)
	c.deflater = deflate.NewDeflater(deflate.Options{Container: container, Level: int(level), WindowBits: max(windowBits, 9), Dictionary: dictionary})
	return c, nil
}

// compress returns the data compressed, at a level from 0 (not at all) to 9 (most), or -1 for the default.
//
//py:function zlib.compress(data, /, level=-1, wbits=15)
func compress(t *object.Thread, data []byte, level, wbits int32) (*object.Bytes, error) {
	c, err := newCompressor(level, deflated, wbits, 1, 0, nil)
	if err != nil {
		return nil, errorType.Errorf("Bad compression level")
	}
	if err := c.write(t, data); err != nil {
		return nil, err
	}
	return c.flush(finish)
}

func streamEnded(activity string) error {
	return errorType.Errorf("Error -2 while %s: inconsistent stream state", activity)
}

func (c *compressor) write(t *object.Thread, data []byte) error {
	err := streams.InPieces(t, data, func(piece []byte) error {
		if c.deflater != nil {
			c.deflater.Write(piece)
		}
		return nil
	})
	if err == nil && c.deflater == nil {
		return streamEnded("compressing data")
	}
	return err
}

// compress adds data to the stream, and returns whatever compressed bytes are ready.
//
//py:method Compress.compress(data, /)
func (c *compressor) compress(t *object.Thread, data []byte) (*object.Bytes, error) {
	if err := c.write(t, data); err != nil {
		return nil, err
	}
	return object.CopyBytes(c.deflater.Output()), nil
}

// flush returns the compressed bytes that remain. With the mode Z_FINISH it ends the stream.
//
//py:method Compress.flush(mode=4, /)
func (c *compressor) flush(mode int32) (*object.Bytes, error) {
	deflater := c.deflater
	switch {
	case mode == noFlush:
		return object.EmptyBytes, nil
	case deflater == nil || mode < 0 || mode >= lastFlush:
		return nil, streamEnded("flushing")
	case mode == finish:
		deflater.Finish()
		c.deflater = nil
	case mode == fullFlush:
		deflater.Restart()
	default:
		deflater.Flush()
	}
	return object.CopyBytes(deflater.Output()), nil
}

// clone returns an independent object in the same state.
//
//py:method Compress.copy()
//py:method Compress.__copy__()
func (c *compressor) clone() (*compressor, error) {
	if c.deflater == nil {
		return nil, object.ValueError.Errorf("Cannot copy flushed objects.")
	}
	clone := object.New[compressor](compressorType)
	clone.deflater = c.deflater.Clone()
	return clone, nil
}

//py:method Compress.__deepcopy__(memo, /)
func (c *compressor) deepCopy(object.Value) (*compressor, error) { return c.clone() }
