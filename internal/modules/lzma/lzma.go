// Package lzma provides _lzma.
package lzma

import (
	"math"

	"github.com/krait/krait/internal/inflow"
	"github.com/krait/krait/internal/modules/streams"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/xz"
)

// The data is corrupt, or the options cannot be used.
var errorType = object.DefineException("_lzma.LZMAError", object.ExceptionType)

func describe(err error) error {
	if err == nil {
		return nil
	}
	return errorType.Errorf("%s", err)
}

// Compression in the formats .xz and .lzma.
//
//py:module _lzma
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, compressorType, decompressorType, errorType)
	for _, constant := range [...]struct {
		name  string
		value int
	}{
		{"FORMAT_AUTO", int(xz.Auto)}, {"FORMAT_XZ", int(xz.XZ)}, {"FORMAT_ALONE", int(xz.Alone)}, {"FORMAT_RAW", int(xz.Raw)},
		{"CHECK_NONE", xz.CheckNone}, {"CHECK_CRC32", xz.CheckCRC32}, {"CHECK_CRC64", xz.CheckCRC64}, {"CHECK_SHA256", xz.CheckSHA256},
		{"CHECK_ID_MAX", xz.CheckUnknown - 1}, {"CHECK_UNKNOWN", xz.CheckUnknown},
		{"FILTER_LZMA1", xz.LZMA1}, {"FILTER_LZMA2", xz.LZMA2}, {"FILTER_DELTA", xz.Delta}, {"FILTER_X86", xz.X86},
		{"FILTER_POWERPC", xz.PowerPC}, {"FILTER_IA64", xz.IA64}, {"FILTER_ARM", xz.ARM}, {"FILTER_ARMTHUMB", xz.ARMThumb},
		{"FILTER_SPARC", xz.SPARC}, {"MF_HC3", 3}, {"MF_HC4", 4}, {"MF_BT2", 18}, {"MF_BT3", 19}, {"MF_BT4", 20},
		{"MODE_FAST", 1}, {"MODE_NORMAL", 2}, {"PRESET_DEFAULT", defaultPreset}, {"PRESET_EXTREME", extremePreset},
	} {
		m.SetInt(t, constant.name, constant.value)
	}
	return nil
}

// isCheckSupported reports whether a kind of integrity check can be used.
//
//py:function _lzma.is_check_supported(check_id, /)
func isCheckSupported(kind int32) bool { return xz.IsCheckSupported(int(kind)) }

// Compresses a stream a piece at a time. Give either a preset from 0 to 9, or a list of filters:
// mappings with an "id" and that filter's options.
var compressorType = object.Define[compressor]("_lzma.LZMACompressor", nil, 0)

type compressor struct {
	object.Object
	object.Lock
	streams.Compression
}

func checkFormat(format, least xz.Format, filters object.Value) error {
	if format < least || format > xz.Raw {
		return object.ValueError.Errorf("Invalid container format: %d", format)
	} else if format == xz.Raw && filters.IsNone() {
		return object.ValueError.Errorf("Must specify filters for FORMAT_RAW")
	}
	return nil
}

//py:slot LZMACompressor.__new__(format=1, check=-1, preset=None, filters=None)
func newCompressor(t *object.Thread, cls *object.Type, formatNumber, check int32, preset, filters object.Value) (*compressor, error) {
	format := xz.Format(formatNumber)
	switch {
	case format != xz.XZ && check != -1 && check != xz.CheckNone:
		return nil, errorType.Errorf("Integrity checks are only supported by FORMAT_XZ")
	case !preset.IsNone() && !filters.IsNone():
		return nil, object.ValueError.Errorf("Cannot specify both preset and filter chain")
	case check == -1 && format == xz.XZ:
		check = xz.CheckCRC64
	case check != -1 && !isCheckSupported(check):
		return nil, errorType.Errorf("Unsupported integrity check")
	}
	if err := checkFormat(format, xz.XZ, filters); err != nil {
		return nil, err
	}
	chain, err := chainFor(t, format, preset, filters)
	if err != nil {
		return nil, err
	}
	c := object.New[compressor](cls)
	c.Encoder, err = xz.NewWriter(&c.Output, format, int(check), chain)
	return c, describe(err)
}

func chainFor(t *object.Thread, format xz.Format, preset, filters object.Value) ([]xz.Filter, error) {
	if filters.IsNone() {
		id := uint64(xz.LZMA2)
		if format == xz.Alone {
			id = xz.LZMA1
		}
		f, err := presetFilter(t, id, preset)
		return []xz.Filter{f}, err
	}
	chain, err := parseChain(t, filters)
	if err == nil && format == xz.Alone && (len(chain) != 1 || chain[0].ID != xz.LZMA1) {
		err = object.ValueError.Errorf("Invalid filter chain for FORMAT_ALONE - must be a single LZMA1 filter")
	}
	return chain, err
}

// compress adds data to the stream, and returns whatever compressed bytes are ready.
//
//py:method LZMACompressor.compress(data, /)
func (c *compressor) compress(t *object.Thread, data []byte) (*object.Bytes, error) {
	err := c.Write(t, data)
	return c.Take(), err
}

// flush ends the stream, and returns the compressed bytes that remain.
//
//py:method LZMACompressor.flush()
func (c *compressor) flush() (*object.Bytes, error) { return c.Finish() }

// Decompresses one stream a piece at a time. Memlimit bounds the size of its dictionary. Only FORMAT_RAW takes filters.
var decompressorType = object.Define[decompressor]("_lzma.LZMADecompressor", nil, 0)

//py:field LZMADecompressor.eof AtEnd
//py:field LZMADecompressor.needs_input NeedsInput
//py:field LZMADecompressor.unused_data AfterEnd
type decompressor struct {
	object.Object
	object.Lock
	streams.Decompression
	reader *xz.Reader
}

//py:slot LZMADecompressor.__new__(format=0, memlimit=None, filters=None)
func newDecompressor(t *object.Thread, cls *object.Type, format int32, memoryLimit, filters object.Value) (*decompressor, error) {
	reader := &xz.Reader{Format: xz.Format(format), MemoryLimit: math.MaxUint64, Check: xz.CheckUnknown}
	err := checkFormat(reader.Format, xz.Auto, filters)
	switch isRaw := reader.Format == xz.Raw; {
	case isRaw && !memoryLimit.IsNone():
		err = object.ValueError.Errorf("Cannot specify memory limit with FORMAT_RAW")
	case err != nil:
	case isRaw:
		if reader.Chain, err = parseChain(t, filters); err == nil {
			err = describe(xz.CheckChain(reader.Chain))
		}
	case !filters.IsNone():
		err = object.ValueError.Errorf("Cannot specify filters except with FORMAT_RAW")
	case !memoryLimit.IsNone():
		reader.MemoryLimit, err = unsigned(t, memoryLimit, math.MaxUint64)
	}
	if err != nil {
		return nil, err
	}
	if reader.Format >= xz.Alone {
		reader.Check = xz.CheckNone
	}
	d := object.New[decompressor](cls)
	d.reader, d.Decompression = reader, streams.NewDecompression(inflow.New(reader.Decode), describe)
	return d, nil
}

// decompress returns the data that the input completes, up to max_length bytes unless that is negative.
//
//py:method LZMADecompressor.decompress(data, max_length=-1)
func (d *decompressor) decompress(t *object.Thread, data []byte, limit int) (*object.Bytes, error) {
	return d.Read(t, data, limit, "Already at end of stream")
}

// check is the stream's kind of integrity check, or CHECK_UNKNOWN until its header has come.
//
//py:getter LZMADecompressor.check
func (d *decompressor) check() int { return d.reader.Check }
