package text

import (
	"encoding/binary"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/internal/text/ucd"
)

const hexDigits = "0123456789abcdef"

// Quote returns the repr of a str.
func Quote(s string) string {
	var buf [64]byte
	return string(AppendQuote(buf[:0], s))
}

// AppendQuote appends the repr of a str.
func AppendQuote(buf []byte, s string) []byte {
	quote := chooseQuote(s)
	buf = append(buf, quote)
	pending := 0
	for i := 0; i < len(s); {
		if s[i] < utf8.RuneSelf {
			if i += PlainPrefixLen(s[i:], quote); i == len(s) {
				break
			}
		}
		r, size := DecodeRune(s[i:])
		if r < utf8.RuneSelf || !ucd.IsPrintable(r) {
			buf = appendEscaped(append(buf, s[pending:i]...), r, quote)
			pending = i + size
		}
		i += size
	}
	return append(append(buf, s[pending:]...), quote)
}

// QuoteBytes returns the repr of a bytes object, with its b prefix.
func QuoteBytes(data string) string {
	quote := chooseQuote(data)
	buf := append(make([]byte, 0, len(data)+len(data)/8+8), 'b', quote)
	for {
		plain := PlainPrefixLen(data, quote)
		if buf = append(buf, data[:plain]...); plain == len(data) {
			return Freeze(append(buf, quote))
		}
		buf, data = appendEscaped(buf, rune(data[plain]), quote), data[plain+1:]
	}
}

// EscapeNonASCII replaces what is not ASCII by \x, \u and \U escapes, as ascii() does to a repr.
func EscapeNonASCII(s string) string {
	plain := ASCIIPrefixLen(s)
	if plain == len(s) {
		return s
	}
	buf := append(make([]byte, 0, len(s)*2), s[:plain]...)
	for s = s[plain:]; s != ""; {
		r, size := DecodeRune(s)
		if r < utf8.RuneSelf {
			buf = append(buf, byte(r))
		} else {
			buf = AppendHexEscape(buf, r)
		}
		s = s[size:]
	}
	return Freeze(buf)
}

// AppendHexEscape appends the shortest of \xhh, \uhhhh and \Uhhhhhhhh that denotes r.
func AppendHexEscape(buf []byte, r rune) []byte {
	switch {
	case r < 0x100:
		return append(buf, '\\', 'x', hexDigits[r>>4&0xF], hexDigits[r&0xF])
	case r < 0x10000:
		return AppendUnicodeEscape(buf, r)
	}
	return AppendHex(append(buf, '\\', 'U'), r, 8)
}

// AppendUnicodeEscape appends \uhhhh.
func AppendUnicodeEscape(buf []byte, r rune) []byte {
	return append(buf, '\\', 'u', hexDigits[r>>12&0xF], hexDigits[r>>8&0xF], hexDigits[r>>4&0xF], hexDigits[r&0xF])
}

// PutHex fills dst with two hexadecimal digits for each byte. Unlike encoding/hex, it takes four at a time.
func PutHex(dst []byte, data string) {
	for ; len(data) >= 4; dst, data = dst[8:], data[4:] {
		w := uint64(halfWord(data))
		w = (w | w<<16) & 0x0000FFFF0000FFFF
		w = (w | w<<8) & 0x00FF00FF00FF00FF
		w = (w>>4 | w<<8) & (0xF * lowBits)
		binary.LittleEndian.PutUint64(dst, w+'0'*lowBits+(w+6*lowBits)>>4&lowBits*('a'-'9'-1))
	}
	for i, b := range []byte(data) {
		dst[2*i], dst[2*i+1] = hexDigits[b>>4], hexDigits[b&0xF]
	}
}

// AppendHex appends r as the given number of lower-case hexadecimal digits.
func AppendHex(buf []byte, r rune, digits int) []byte {
	for shift := 4 * (digits - 1); shift >= 0; shift -= 4 {
		buf = append(buf, hexDigits[r>>shift&0xF])
	}
	return buf
}

func chooseQuote(s string) byte {
	if strings.IndexByte(s, '\'') >= 0 && strings.IndexByte(s, '"') < 0 {
		return '"'
	}
	return '\''
}

// appendEscaped appends r as printable ASCII, fit to stand between two quote characters.
func appendEscaped(buf []byte, r rune, quote byte) []byte {
	switch {
	case r == rune(quote) || r == '\\':
		return append(buf, '\\', byte(r))
	case r == '\n':
		return append(buf, '\\', 'n')
	case r == '\r':
		return append(buf, '\\', 'r')
	case r == '\t':
		return append(buf, '\\', 't')
	case r < ' ' || r >= 0x7F:
		return AppendHexEscape(buf, r)
	}
	return append(buf, byte(r))
}

// AppendDecimal is strconv.AppendInt for base ten, with a shorter path for the small numbers that are usual.
func AppendDecimal(buf []byte, n int) []byte {
	switch u := uint(n); {
	case u < 10:
		return append(buf, '0'+byte(u))
	case u < 100:
		return append(buf, '0'+byte(u/10), '0'+byte(u%10))
	case u < 1000:
		return append(buf, '0'+byte(u/100), '0'+byte(u/10%10), '0'+byte(u%10))
	case u < 10000:
		return append(buf, '0'+byte(u/1000), '0'+byte(u/100%10), '0'+byte(u/10%10), '0'+byte(u%10))
	case u < 1e8:
		low := u % 10000
		return append(AppendDecimal(buf, int(u/10000)), '0'+byte(low/1000), '0'+byte(low/100%10), '0'+byte(low/10%10), '0'+byte(low%10))
	}
	return strconv.AppendInt(buf, int64(n), 10)
}

// HexValue returns the value of a hexadecimal digit, or -1.
func HexValue(c byte) int { return int(hexValues[c]) - 1 }

// hexValues holds one more than each digit's value.
var hexValues = [256]uint8{
	'0': 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
	'A': 11, 12, 13, 14, 15, 16,
	'a': 11, 12, 13, 14, 15, 16,
}
