package text

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/internal/text/ucd"
)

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
func QuoteBytes(data string) string { return Freeze(AppendQuoteBytes(nil, data)) }

// AppendQuoteBytes appends what QuoteBytes returns.
func AppendQuoteBytes(buf []byte, data string) []byte {
	quote := chooseQuote(data)
	buf = append(slices.Grow(buf, len(data)+3), 'b', quote)
	for {
		plain := PlainPrefixLen(data, quote)
		if buf = append(buf, data[:plain]...); plain == len(data) {
			return append(buf, quote)
		}
		buf, data = appendEscaped(buf, rune(data[plain]), quote), data[plain+1:]
	}
}

// EscapeNonASCII replaces what is not ASCII by \x, \u and \U escapes, as ascii() does to a repr.
func EscapeNonASCII(s string) string {
	if IsASCII(s) {
		return s
	}
	return Freeze(AppendEscapedNonASCII(make([]byte, 0, 2*len(s)), s))
}

// AppendEscapedNonASCII appends what EscapeNonASCII returns.
func AppendEscapedNonASCII(buf []byte, s string) []byte {
	for i := 0; i < len(s); {
		if s[i] < utf8.RuneSelf {
			buf, i = append(buf, s[i]), i+1
		} else {
			r, size := DecodeRune(s[i:])
			buf, i = AppendHexEscape(buf, r), i+size
		}
	}
	return buf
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
	high, low := &hexPairs[byte(r>>8)], &hexPairs[byte(r)]
	return append(buf, '\\', 'u', high[0], high[1], low[0], low[1])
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
