package text

import (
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
		if c := s[i]; c >= ' ' && c < 0x7F && c != quote && c != '\\' {
			i++
			continue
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
	buf := append(make([]byte, 0, len(data)+3), 'b', quote)
	for i := range len(data) {
		buf = appendEscaped(buf, rune(data[i]), quote)
	}
	return string(append(buf, quote))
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
	return string(buf)
}

// AppendHexEscape appends the shortest of \xhh, \uhhhh and \Uhhhhhhhh that denotes r.
func AppendHexEscape(buf []byte, r rune) []byte {
	switch {
	case r < 0x100:
		return AppendHex(append(buf, '\\', 'x'), r, 2)
	case r < 0x10000:
		return AppendHex(append(buf, '\\', 'u'), r, 4)
	}
	return AppendHex(append(buf, '\\', 'U'), r, 8)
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
	}
	return strconv.AppendInt(buf, int64(n), 10)
}

// HexValue returns the value of a hexadecimal digit, or -1.
func HexValue(c byte) int {
	switch {
	case c-'0' < 10:
		return int(c - '0')
	case c|caseBit-'a' < 6:
		return int(c|caseBit-'a') + 10
	}
	return -1
}
