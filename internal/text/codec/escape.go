package codec

import (
	"strings"

	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/ucd/names"
)

// Each letter of escapeLetters, after a backslash, stands for the same position of escapeMeanings.
const (
	escapeLetters  = "\\tnr'\"abfv"
	escapeMeanings = "\\\t\n\r'\"\a\b\f\v"
)

// appendEscaped appends r as printable ASCII.
func appendEscaped(dst []byte, r rune) []byte {
	if r < ' ' || r == '\\' {
		if i := strings.IndexByte(escapeMeanings[:4], byte(r)); i >= 0 {
			return append(dst, '\\', escapeLetters[i])
		}
	}
	if r < ' ' || r >= 0x7F {
		return text.AppendHexEscape(dst, r)
	}
	return append(dst, byte(r))
}

// EncodeUnicodeEscape is the encoding Step of unicode_escape.
func EncodeUnicodeEscape(dst []byte, src string, _ bool) ([]byte, int, Fault) {
	for i := 0; i < len(src); {
		if c := src[i]; c-' ' <= '~'-' ' && c != '\\' {
			dst, i = append(dst, c), i+1
			continue
		}
		r, size := text.DecodeRune(src[i:])
		dst, i = appendEscaped(dst, r), i+size
	}
	return dst, len(src), Fault{}
}

// EncodeRawUnicodeEscape is the encoding Step of raw_unicode_escape.
func EncodeRawUnicodeEscape(dst []byte, src string, _ bool) ([]byte, int, Fault) {
	for i := 0; i < len(src); {
		r, size := text.DecodeRune(src[i:])
		if r < 0x100 {
			dst = append(dst, byte(r))
		} else {
			dst = text.AppendHexEscape(dst, r)
		}
		i += size
	}
	return dst, len(src), Fault{}
}

// EscapeBytes returns data as it would stand between the single quotes of a bytes literal.
func EscapeBytes(data string) []byte {
	dst := make([]byte, 0, len(data))
	for i := range len(data) {
		if data[i] == '\'' {
			dst = append(dst, '\\')
		}
		dst = appendEscaped(dst, rune(data[i]))
	}
	return dst
}

// An Unescaper decodes the backslash escapes of string and bytes literals.
type Unescaper struct {
	// FirstInvalid is the first escape, without its backslash, that deserves a
	// warning: an unknown letter, or an octal number above 0o377.
	FirstInvalid string
}

// DecodeText is the decoding Step of unicode_escape.
func (u *Unescaper) DecodeText(dst []byte, src string, final bool) ([]byte, int, Fault) {
	return decodeEscapes(dst, src, final, func(escape string) (rune, int, string) {
		if len(escape) == 1 {
			return needsMore, 1, `\ at end of string`
		}
		switch escape[1] {
		case 'x', 'u', 'U':
			return hexEscape(escape, "illegal Unicode character")
		case 'N':
			return namedEscape(escape)
		}
		r, size := u.shortEscape(escape)
		return r, size, ""
	})
}

// DecodeRawUnicodeEscape is the decoding Step of raw_unicode_escape.
func DecodeRawUnicodeEscape(dst []byte, src string, final bool) ([]byte, int, Fault) {
	return decodeEscapes(dst, src, final, func(escape string) (rune, int, string) {
		switch {
		case len(escape) == 1 && !final:
			return needsMore, 1, ""
		case len(escape) == 1:
			return verbatim, 1, ""
		case escape[1] == 'u' || escape[1] == 'U':
			return hexEscape(escape, `\Uxxxxxxxx out of range`)
		}
		return verbatim, 2, ""
	})
}

// TrailingBackslash is the reason of the one fault of DecodeBytes that is not a bad \x escape.
const TrailingBackslash = `Trailing \ in string`

// DecodeBytes is the Step that decodes the body of a bytes literal into bytes.
func (u *Unescaper) DecodeBytes(dst []byte, src string, _ bool) ([]byte, int, Fault) {
	for i := 0; ; {
		plain, _, found := strings.Cut(src[i:], `\`)
		dst, i = append(dst, plain...), i+len(plain)
		if !found {
			return dst, i, Fault{}
		}
		var r rune
		var size int
		switch escape := src[i:]; {
		case len(escape) == 1:
			return dst, i, Fault{1, TrailingBackslash}
		case escape[1] == 'x':
			if r, size, _ = hexEscape(escape, ""); r < 0 {
				return dst, i, Fault{size, `invalid \x escape`}
			}
		default:
			r, size = u.shortEscape(escape)
		}
		if r == verbatim {
			dst = append(dst, src[i:i+size]...)
		} else if r != omitted {
			dst = append(dst, byte(r))
		}
		i += size
	}
}

// What an escape can mean besides a code point.
const (
	verbatim  = -1 - iota // its own characters
	omitted               // nothing
	malformed             // a fault
	needsMore             // a fault, unless more input follows
)

// decodeEscapes decodes Latin-1, asking parse for the meaning and size of each escape.
func decodeEscapes(dst []byte, src string, final bool, parse func(escape string) (r rune, size int, reason string)) ([]byte, int, Fault) {
	for i := 0; ; {
		plain, _, found := strings.Cut(src[i:], `\`)
		dst, i = text.AppendLatin1(dst, plain), i+len(plain)
		if !found {
			return dst, i, Fault{}
		}
		r, size, reason := parse(src[i:])
		switch r {
		case verbatim:
			dst = append(dst, text.FromLatin1(src[i:i+size])...)
		case omitted:
		case malformed:
			return dst, i, Fault{size, reason}
		case needsMore:
			return incomplete(dst, src, i, final, reason)
		default:
			dst = text.AppendRune(dst, r)
		}
		i += size
	}
}

// shortEscape parses the escapes that cannot be malformed.
func (u *Unescaper) shortEscape(escape string) (r rune, size int) {
	if i := strings.IndexByte(escapeLetters, escape[1]); i >= 0 {
		return rune(escapeMeanings[i]), 2
	}
	if escape[1] == '\n' {
		return omitted, 2
	}
	for size = 1; size < min(4, len(escape)) && escape[size]-'0' < 8; size++ {
		r = r<<3 | rune(escape[size]-'0')
	}
	if size == 1 {
		r, size = verbatim, 2
	}
	if (r == verbatim || r > 0o377) && u.FirstInvalid == "" {
		u.FirstInvalid = text.FromLatin1(strings.Clone(escape[1:size]))
	}
	return r, size
}

func hexEscape(escape, tooLarge string) (r rune, size int, reason string) {
	form := `\xXX`
	switch escape[1] {
	case 'u':
		form = `\uXXXX`
	case 'U':
		form = `\UXXXXXXXX`
	}
	for size = 2; size < len(form); size++ {
		if size == len(escape) {
			return needsMore, size, "truncated " + form + " escape"
		}
		digit := text.HexValue(escape[size])
		if digit < 0 {
			return malformed, size, "truncated " + form + " escape"
		}
		r = r<<4 | rune(digit)
	}
	if uint32(r) > text.MaxRune {
		return malformed, size, tooLarge
	}
	return r, size, ""
}

func namedEscape(escape string) (r rune, size int, reason string) {
	const badForm = `malformed \N character escape`
	end := strings.IndexByte(escape, '}')
	switch {
	case len(escape) > 2 && escape[2] != '{':
		return malformed, 2, badForm
	case end < 0:
		return needsMore, len(escape), badForm
	case end == 3:
		return malformed, 3, badForm
	}
	if r, ok := names.Lookup(escape[3:end]); ok {
		return r, end + 1, ""
	}
	return malformed, end + 1, "unknown Unicode character name"
}
