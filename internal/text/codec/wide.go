package codec

import (
	"encoding/binary"
	"unicode/utf16"

	"github.com/krait/krait/internal/text"
)

// Wide is UTF-16 or UTF-32 in one byte order.
type Wide struct {
	UnitSize  int // 2 or 4
	BigEndian bool
}

// ByteOrderMark is the code point whose encoding reveals the byte order.
const ByteOrderMark = 0xFEFF

const firstLowSurrogate = 0xDC00

// Unit returns the code unit at the start of src.
func (w Wide) Unit(src string) rune {
	if w.UnitSize == 4 {
		return w.longUnit(src)
	} else if w.BigEndian {
		return rune(src[0])<<8 | rune(src[1])
	}
	return rune(src[0]) | rune(src[1])<<8
}

func (w Wide) longUnit(src string) rune {
	if w.BigEndian {
		return rune(binary.BigEndian.Uint32([]byte(src)))
	}
	return rune(binary.LittleEndian.Uint32([]byte(src)))
}

// isUsual reports whether this is UTF-16 in little-endian order, which has short cuts.
func (w Wide) isUsual() bool { return w == Wide{UnitSize: 2} }

// encodeUsual encodes a prefix of characters below U+D000, and returns its size.
func encodeUsual(dst []byte, src string) ([]byte, int) {
	for i := 0; ; {
		if i+4 <= len(src) {
			if w := uint64(binary.LittleEndian.Uint32([]byte(src[i : i+4]))); w&0x80808080 == 0 {
				w = (w | w<<16) & 0x0000FFFF0000FFFF
				dst, i = binary.LittleEndian.AppendUint64(dst, (w|w<<8)&0x00FF00FF00FF00FF), i+4
				continue
			}
		}
		var unit uint16
		switch {
		case i == len(src) || src[i] >= 0xED:
			return dst, i
		case src[i] < 0x80:
			unit, i = uint16(src[i]), i+1
		case src[i] < 0xE0:
			unit, i = uint16(src[i]&0x1F)<<6|uint16(src[i+1]&0x3F), i+2
		default:
			unit, i = uint16(src[i])<<12|uint16(src[i+1]&0x3F)<<6|uint16(src[i+2]&0x3F), i+3
		}
		dst = binary.LittleEndian.AppendUint16(dst, unit)
	}
}

// decodeUsual decodes the units before a surrogate, and returns their size.
func decodeUsual(dst []byte, src string) ([]byte, int) {
	i := 0
	for ; i+2 <= len(src); i += 2 {
		switch r := rune(src[i]) | rune(src[i+1])<<8; {
		case r < 0x80:
			dst = append(dst, byte(r))
		case r < 0x800:
			dst = append(dst, 0xC0|byte(r>>6), 0x80|byte(r)&0x3F)
		case text.IsSurrogate(r):
			return dst, i
		default:
			dst = append(dst, 0xE0|byte(r>>12), 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
		}
	}
	return dst, i
}

// AppendUnit appends one code unit.
func (w Wide) AppendUnit(dst []byte, unit rune) []byte {
	switch {
	case w.UnitSize == 2 && w.BigEndian:
		return append(dst, byte(unit>>8), byte(unit))
	case w.UnitSize == 2:
		return append(dst, byte(unit), byte(unit>>8))
	case w.BigEndian:
		return append(dst, 0, byte(unit>>16), byte(unit>>8), byte(unit))
	}
	return append(dst, byte(unit), byte(unit>>8), byte(unit>>16), 0)
}

// Encode is the encoding Step. It writes no byte order mark.
func (w Wide) Encode(dst []byte, src string, _ bool) ([]byte, int, Fault) {
	for i := 0; i < len(src); {
		if w.isUsual() && src[i] < 0xED {
			var size int
			dst, size = encodeUsual(dst, src[i:])
			i += size
			continue
		}
		r, size := text.DecodeRune(src[i:])
		switch {
		case text.IsSurrogate(r):
			return dst, i, Fault{size, surrogatesNotAllowed}
		case r > 0xFFFF && w.UnitSize == 2:
			high, low := utf16.EncodeRune(r)
			dst = w.AppendUnit(w.AppendUnit(dst, high), low)
		default:
			dst = w.AppendUnit(dst, r)
		}
		i += size
	}
	return dst, len(src), Fault{}
}

// Decode is the decoding Step. It gives a byte order mark no special meaning.
func (w Wide) Decode(dst []byte, src string, final bool) ([]byte, int, Fault) {
	i := 0
	for ; len(src)-i >= w.UnitSize; i += w.UnitSize {
		r := w.Unit(src[i:])
		switch {
		case uint32(r) > text.MaxRune:
			return dst, i, Fault{4, "code point not in range(0x110000)"}
		case !text.IsSurrogate(r) && w.isUsual():
			var size int
			dst, size = decodeUsual(dst, src[i:])
			i += size - w.UnitSize
			continue
		case !text.IsSurrogate(r):
		case w.UnitSize == 4:
			return dst, i, Fault{4, "code point in surrogate code point range(0xd800, 0xe000)"}
		case r >= firstLowSurrogate:
			return dst, i, Fault{2, "illegal encoding"}
		case len(src)-i < 4:
			return incomplete(dst, src, i, final, "unexpected end of data")
		default:
			if r = utf16.DecodeRune(r, w.Unit(src[i+2:])); r <= 0xFFFF {
				return dst, i, Fault{2, "illegal UTF-16 surrogate"}
			}
			i += 2
		}
		dst = text.AppendRune(dst, r)
	}
	return incomplete(dst, src, i, final, "truncated data")
}
