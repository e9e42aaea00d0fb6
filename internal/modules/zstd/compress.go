package zstd

import (
	"math"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/krait/krait/internal/modules/streams"
	"github.com/krait/krait/internal/object"
)

// Compresses data a piece at a time, into one frame after another.
var compressorType = object.Define[compressor]("compression.zstd.ZstdCompressor", nil, 0)

// What a call does with the data that is waiting for more.
const (
	carryOn = iota
	flushBlock
	flushFrame
)

func init() {
	for mode, name := range [...]string{"CONTINUE", "FLUSH_BLOCK", "FLUSH_FRAME"} {
		compressorType.AddConstant(name, func() object.Value { return object.Int(mode) })
	}
}

const unknownSize = -1

//py:field ZstdCompressor.last_mode lastMode
type compressor struct {
	object.Object
	object.Lock
	streams.Compression
	encoder    *zstd.Encoder // nil between frames, if there is a pool
	pool       *sync.Pool
	settings   []zstd.EOption
	lastMode   int
	pledged    int64 // the size of the next frame
	omitsSizes bool
}

// largestWindow is the encoder's limit, in bits.
const largestWindow = 29

//py:slot ZstdCompressor.__new__(level=None, options=None, zstd_dict=None)
func newCompressor(t *object.Thread, cls *object.Type, level, given object.Value, dict dictionaryUse) (*compressor, error) {
	if !level.IsNone() && !given.IsNone() {
		return nil, object.TypeError.Errorf("Only one of level or options should be used.")
	}
	options, err := compression.parse(t, "ZstdCompressor", given, enumerations.Of(t).decompression)
	effort := options[levelParameter]
	if !level.IsNone() {
		effort, err = checkLevel(t, level)
	}
	if err != nil {
		return nil, err
	} else if effort == 0 {
		effort = defaultLevel
	}
	c := object.New[compressor](cls)
	wantsSizes, isSet := options[contentSizeParameter]
	c.lastMode, c.pledged, c.omitsSizes = flushFrame, unknownSize, isSet && wantsSizes == 0
	settings := []zstd.EOption{
		zstd.WithEncoderLevel(zstd.EncoderLevelFromZstd(effort)), zstd.WithEncoderCRC(options[checksumParameter] != 0),
		zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true), zstd.WithSingleSegment(!c.omitsSizes),
	}
	if bits := options[windowParameter]; bits != 0 {
		settings = append(settings, zstd.WithWindowSize(1<<min(bits, largestWindow)))
	}
	if dict.isRaw() {
		settings = append(settings, zstd.WithEncoderDictRaw(0, dict.content.Data()))
	} else if dict.dictionary != nil {
		settings = append(settings, zstd.WithEncoderDict(dict.content.Data()))
	}
	if c.settings = settings; len(options) == 0 && dict.dictionary == nil {
		c.pool = &idleEncoders[zstd.EncoderLevelFromZstd(effort)]
	} else if c.encoder, err = zstd.NewWriter(nil, settings...); err != nil {
		return nil, errorType.Errorf("Failed to create a ZSTD_CDict instance from Zstandard dictionary content.")
	}
	return c, nil
}

// idleEncoders keeps those that have only a level set: making one costs far more than compressing a short text.
var idleEncoders [zstd.SpeedUltraCompression + 1]sync.Pool

func (c *compressor) startFrame() {
	if c.encoder == nil {
		if c.encoder, _ = c.pool.Get().(*zstd.Encoder); c.encoder == nil {
			c.encoder, _ = zstd.NewWriter(nil, c.settings...) // a level alone is always valid
		}
	}
	c.encoder.ResetContentSize(&c.Output, c.pledged)
	c.Encoder, c.pledged = c.encoder, unknownSize
}

func (c *compressor) endFrame() error {
	err := c.encoder.Close()
	if c.pool != nil {
		c.encoder.Reset(nil)
		c.pool.Put(c.encoder)
		c.encoder, c.Encoder = nil, nil
	}
	return err
}

// compress adds data to the frame, and returns whatever compressed bytes are ready.
// FLUSH_BLOCK makes all the data so far decodable, and FLUSH_FRAME also ends the frame.
//
//py:method ZstdCompressor.compress(data, mode=0)
func (c *compressor) compress(t *object.Thread, data []byte, mode int32) (*object.Bytes, error) {
	if mode < carryOn || mode > flushFrame {
		return nil, object.ValueError.Errorf("mode argument wrong value, it should be one of " +
			"ZstdCompressor.CONTINUE, ZstdCompressor.FLUSH_BLOCK, ZstdCompressor.FLUSH_FRAME.")
	}
	if c.lastMode == flushFrame {
		if c.pledged == unknownSize && mode == flushFrame && !c.omitsSizes {
			c.pledged = int64(len(data))
		}
		c.startFrame()
	}
	c.lastMode = int(mode)
	err := c.Write(t, data)
	switch {
	case err != nil || c.encoder == nil: // another thread may have ended the frame
	case mode == flushBlock:
		err = c.encoder.Flush()
	case mode == flushFrame:
		c.lastMode, err = flushFrame, c.endFrame()
	}
	if _, raised := err.(*object.Exception); err != nil && !raised {
		c.lastMode, err = flushFrame, errorType.Errorf("Unable to compress Zstandard data: %s", err)
	}
	return c.Take(), err
}

// flush returns the compressed bytes that remain of the block or the frame.
//
//py:method ZstdCompressor.flush(mode=2)
func (c *compressor) flush(t *object.Thread, mode int32) (*object.Bytes, error) {
	if mode != flushBlock && mode != flushFrame {
		return nil, object.ValueError.Errorf("mode argument wrong value, it should be ZstdCompressor.FLUSH_FRAME or ZstdCompressor.FLUSH_BLOCK.")
	}
	return c.compress(t, nil, mode)
}

// pledge gives the size of the next frame's data, for its header. None leaves it unknown.
//
//py:method ZstdCompressor.set_pledged_input_size(size, /)
func (c *compressor) pledge(t *object.Thread, v object.Value) (err error) {
	size := unknownSize
	if !v.IsNone() {
		if size, err = t.ClampedInt(v); err != nil {
			return err
		} else if size < 0 || size == math.MaxInt {
			return object.ValueError.Errorf("size argument should be a positive int less than %d", math.MaxInt)
		}
	}
	if c.lastMode != flushFrame {
		return object.ValueError.Errorf("set_pledged_input_size() method must be called when last_mode == FLUSH_FRAME")
	}
	c.pledged = int64(size)
	return nil
}
