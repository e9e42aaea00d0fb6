package codec

import (
	"encoding/base64"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/krait/krait/internal/text"
)

// UTF-7 (RFC 2152) writes most of ASCII directly. Anything else goes in a shift
// sequence: "+", big-endian UTF-16 in unpadded base 64, and an optional "-".

const base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

func isBase64Digit(c byte) bool { return strings.IndexByte(base64Digits, c) >= 0 }

func needsShift(r rune) bool {
	if r < ' ' {
		return r != '\t' && r != '\n' && r != '\r'
	}
	return r >= '~' || r == '+' || r == '\\'
}

// EncodeUTF7 is the encoding Step of UTF-7. It never faults.
func EncodeUTF7(dst []byte, src string, _ bool) ([]byte, int, Fault) {
	for rest := src; rest != ""; {
		size := 1
		switch c := rest[0]; {
		case c == '+':
			dst = append(dst, "+-"...)
		case !needsShift(rune(c)):
			dst = append(dst, c)
		default:
			size = RunSize(rest, needsShift)
			dst = base64.RawStdEncoding.AppendEncode(append(dst, '+'), utf16Units(rest[:size]))
			if size == len(rest) || rest[size] == '-' || isBase64Digit(rest[size]) {
				dst = append(dst, '-')
			}
		}
		rest = rest[size:]
	}
	return dst, len(src), Fault{}
}

// utf16Units encodes s as big-endian UTF-16, letting surrogates through.
func utf16Units(s string) (units []byte) {
	wide := Wide{UnitSize: 2, BigEndian: true}
	for s != "" {
		var stop int
		if units, stop, _ = wide.Encode(units, s, true); stop < len(s) {
			surrogate, size := text.DecodeRune(s[stop:])
			units, stop = wide.AppendUnit(units, surrogate), stop+size
		}
		s = s[stop:]
	}
	return units
}

// DecodeUTF7 is the decoding Step of UTF-7.
func DecodeUTF7(dst []byte, src string, final bool) ([]byte, int, Fault) {
	for i := 0; i < len(src); {
		switch c := src[i]; {
		case c >= utf8.RuneSelf:
			return dst, i, Fault{1, "unexpected special character"}
		case c != '+':
			dst = append(dst, c)
			i++
		case strings.HasPrefix(src[i:], "+-"):
			dst = append(dst, '+')
			i += 2
		default:
			end := i + 1
			for end < len(src) && isBase64Digit(src[end]) {
				end++
			}
			if end == len(src) && !final {
				return dst, i, Fault{}
			}
			var reason string
			if dst, reason = decodeShift(dst, src[i+1:end], src[end:]); reason != "" {
				return dst, i, Fault{min(end+1, len(src)) - i, reason}
			}
			if i = end; i < len(src) && src[i] == '-' {
				i++
			}
		}
	}
	return dst, len(src), Fault{}
}

// decodeShift decodes the digits of a shift sequence, given the input that follows them.
func decodeShift(dst []byte, digits, after string) (out []byte, reason string) {
	var bits, high rune
	bitCount := 0
	for i := range len(digits) {
		bits = bits<<6 | rune(strings.IndexByte(base64Digits, digits[i]))
		if bitCount += 6; bitCount < 16 {
			continue
		}
		bitCount -= 16
		unit := bits >> bitCount
		bits -= unit << bitCount
		if joined := utf16.DecodeRune(high, unit); joined > 0xFFFF {
			unit = joined
		} else if high != 0 {
			dst = text.AppendRune(dst, high)
		}
		if high = 0; text.IsSurrogate(unit) && unit < firstLowSurrogate {
			high = unit
		} else {
			dst = text.AppendRune(dst, unit)
		}
	}
	switch {
	case after == "":
		if high != 0 || bitCount >= 6 || bits != 0 {
			return dst, "unterminated shift sequence"
		}
	case digits == "":
		return dst, "ill-formed sequence"
	case bitCount >= 6:
		return dst, "partial character in shift sequence"
	case bits != 0:
		return dst, "non-zero padding bits in shift sequence"
	case high != 0 && after[0] < utf8.RuneSelf:
		dst = text.AppendRune(dst, high)
	}
	return dst, ""
}
