// Package zlib compresses and decompresses in the formats of the zlib library.
// Its compressed bytes differ from that library's, but each reads the other's.
package zlib

import (
	"hash/crc32"

	"github.com/krait/krait/internal/deflate"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/element"
)

// The data is corrupt, or an option is invalid.
var errorType = object.DefineException("zlib.error", object.ExceptionType)

// The values of the module's constants that mean something here.
const (
	deflated      = 8
	maxWindowBits = 15
	defaultLevel  = -1

	huffmanOnlyStrategy = 2
	lastStrategy        = 4

	noFlush   = 0
	fullFlush = 3
	finish    = 4
	lastFlush = 6

	defaultBufferSize = 16384

	// interfaceVersion is the release of the zlib library whose features the module has.
	interfaceVersion = "1.3.1"
)

// Compression in the formats of zlib and gzip, and their checksums.
//
// The argument wbits selects the format and the window: 9 to 15 for zlib, 25 to 31 for gzip, -9 to -15 for bare blocks.
// For decompression, 0 takes the window from a zlib header, and 40 to 47 accept zlib or gzip.
//
//py:module zlib
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, errorType, readerType)
	for _, constant := range [...]struct {
		name  string
		value int
	}{
		{"MAX_WBITS", maxWindowBits}, {"DEFLATED", deflated}, {"DEF_MEM_LEVEL", 8}, {"DEF_BUF_SIZE", defaultBufferSize},
		{"Z_NO_COMPRESSION", 0}, {"Z_BEST_SPEED", 1}, {"Z_BEST_COMPRESSION", 9}, {"Z_DEFAULT_COMPRESSION", defaultLevel},
		{"Z_DEFAULT_STRATEGY", 0}, {"Z_FILTERED", 1}, {"Z_HUFFMAN_ONLY", huffmanOnlyStrategy}, {"Z_RLE", 3}, {"Z_FIXED", lastStrategy},
		{"Z_NO_FLUSH", noFlush}, {"Z_PARTIAL_FLUSH", 1}, {"Z_SYNC_FLUSH", 2}, {"Z_FULL_FLUSH", fullFlush},
		{"Z_FINISH", finish}, {"Z_BLOCK", 5}, {"Z_TREES", lastFlush},
	} {
		m.SetInt(t, constant.name, constant.value)
	}
	m.Set(t, "ZLIB_VERSION", object.StrValue(interfaceVersion))
	m.Set(t, "ZLIB_RUNTIME_VERSION", object.StrValue(interfaceVersion))
	m.Set(t, "__version__", object.StrValue("1.0"))
	return nil
}

// splitWindowBits reads the argument wbits.
func splitWindowBits(wbits int32) (container deflate.Container, windowBits int, ok bool) {
	switch windowBits = int(wbits) % 16; {
	case wbits < 0:
		return deflate.Raw, -int(wbits), wbits <= -8 && wbits >= -maxWindowBits
	case wbits < 48:
		return [...]deflate.Container{deflate.Zlib, deflate.Gzip, deflate.Detect}[wbits/16], windowBits, windowBits == 0 || windowBits >= 8
	}
	return deflate.Raw, 0, false
}

func invalidOption() error { return object.ValueError.Errorf("Invalid initialization option") }

// checksumCRC continues a CRC-32 from the given value.
//
//py:function zlib.crc32(data, value=0, /)
func checksumCRC(data []byte, value element.LowBits) uint32 {
	return crc32.Update(uint32(value), crc32.IEEETable, data)
}

// checksumAdler continues an Adler-32 checksum from the given value.
//
//py:function zlib.adler32(data, value=1, /)
func checksumAdler(data []byte, value element.LowBits) uint32 {
	return deflate.Adler32(uint32(value), data)
}
