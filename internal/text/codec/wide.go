package codec

import (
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
	var unit rune
	for i := range w.UnitSize {
		if w.BigEndian {
			unit = unit<<8 | rune(src[i])
		} else {
			unit |= rune(src[i]) << (8 * i)
		}
	}
	return unit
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
