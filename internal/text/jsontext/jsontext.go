// Package jsontext reads and writes the tokens of JSON (RFC 8259) as Python's
// json module does. Positions are byte offsets.
package jsontext

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/krait/krait/internal/text"
)

// Each letter of escapeLetters, after a backslash, stands for the same position of escapeMeanings.
const (
	escapeLetters  = "\"\\nrtbf/"
	escapeMeanings = "\"\\\n\r\t\b\f/"
)

// An Error is a syntax error, worded as for JSONDecodeError.
type Error struct {
	Message string
	Offset  int
}

func (e *Error) Error() string { return e.Message }

// AppendString appends s as a JSON string. With asciiOnly, it escapes all but printable ASCII.
func AppendString(dst []byte, s string, asciiOnly bool) []byte {
	plain := text.PlainPrefixLen(s, '"')
	if end := len(dst) + len(s) + 2; plain == len(s) && end <= cap(dst) {
		room := dst[len(dst):end]
		room[0], text.Put(room[1:], s)[0] = '"', '"'
		return dst[:end]
	}
	for dst = append(dst, '"'); ; plain = 0 {
		if !asciiOnly {
			plain += text.VerbatimPrefixLen(s[plain:], '"')
		} else if plain == 0 && s != "" && s[0] < utf8.RuneSelf {
			plain = text.PlainPrefixLen(s, '"')
		}
		if plain == len(s) {
			return append(append(dst, s...), '"')
		} else if plain > 0 {
			dst = append(dst, s[:plain]...)
		}
		r, size := text.DecodeRune(s[plain:])
		dst, s = appendEscape(dst, r), s[plain+size:]
	}
}

// escapeLetterOf is zero for the characters that have no short escape.
var escapeLetterOf = [utf8.RuneSelf]byte{'"': '"', '\\': '\\', '\n': 'n', '\r': 'r', '\t': 't', '\b': 'b', '\f': 'f'}

func appendEscape(dst []byte, r rune) []byte {
	if uint32(r) < utf8.RuneSelf && escapeLetterOf[r] != 0 {
		return append(dst, '\\', escapeLetterOf[r])
	} else if r > 0xFFFF {
		high, low := utf16.EncodeRune(r)
		dst, r = text.AppendUnicodeEscape(dst, high), low
	}
	return text.AppendUnicodeEscape(dst, r)
}

// SkipSpace returns the offset of the first byte from i on that is not white space.
func SkipSpace(doc string, i int) int {
	for i < len(doc) && doc[i] <= ' ' && (doc[i] == ' ' || doc[i] == '\n' || doc[i] == '\r' || doc[i] == '\t') {
		i++
	}
	return i
}

// ScanPlain returns the offset of the first quote, backslash or control
// character from i on, and whether what comes before it is sure to be ASCII.
func ScanPlain(doc string, i int) (end int, ascii bool) {
	if i += text.PlainPrefixLen(doc[i:], '"'); i == len(doc) || doc[i] <= '~' {
		return i, true
	}
	return i + text.VerbatimPrefixLen(doc[i:], '"'), false
}

// AppendUnquoted appends the value of the string whose opening quote is just
// before start, and returns the offset after its closing quote. Control
// characters are errors if strict is set.
func AppendUnquoted(dst []byte, doc string, start int, strict bool) (out []byte, end int, err *Error) {
	for i := start; ; {
		if i < len(doc) && doc[i] != '\\' {
			end, _ = ScanPlain(doc, i)
			dst, i = append(dst, doc[i:end]...), end
		}
		switch rest := doc[i:]; {
		case rest == "" || rest == `\`:
			return dst, 0, &Error{"Unterminated string starting at", start - 1}
		case rest[0] == '"':
			return dst, i + 1, nil
		case rest[0] != '\\':
			if strict {
				return dst, 0, &Error{"Invalid control character at", i}
			}
			dst, i = append(dst, rest[0]), i+1
		case rest[1] == 'u':
			r := hexEscape(rest)
			if r < 0 {
				return dst, 0, &Error{`Invalid \uXXXX escape`, i + 1}
			}
			if i += 6; text.IsSurrogate(r) {
				if joined := utf16.DecodeRune(r, hexEscape(doc[i:])); joined > 0xFFFF {
					r, i = joined, i+6
				}
			}
			dst = text.AppendRune(dst, r)
		default:
			letter := strings.IndexByte(escapeLetters, rest[1])
			if letter < 0 {
				return dst, 0, &Error{`Invalid \escape`, i}
			}
			dst, i = append(dst, escapeMeanings[letter]), i+2
		}
	}
}

// hexEscape returns the value of the \uXXXX at the start of s, or a negative number.
// An escape that ends the document counts as cut short.
func hexEscape(s string) rune {
	if len(s) < 7 || s[:2] != `\u` {
		return -1
	}
	return rune(text.HexValue(s[2])<<12 | text.HexValue(s[3])<<8 | text.HexValue(s[4])<<4 | text.HexValue(s[5]))
}

// ScanNumber returns the end of the number at start, which is start if there is none.
func ScanNumber(doc string, start int) (end int, isFloat bool) {
	i := start
	if doc[i] == '-' {
		i++
	}
	if end = skipDigits(doc, i); end == i {
		return start, false
	}
	if doc[i] == '0' {
		end = i + 1
	}
	if end < len(doc) && doc[end] == '.' {
		if i = skipDigits(doc, end+1); i > end+1 {
			end, isFloat = i, true
		}
	}
	if end+1 < len(doc) && (doc[end] == 'e' || doc[end] == 'E') {
		digits := end + 1
		if doc[digits] == '+' || doc[digits] == '-' {
			digits++
		}
		if i = skipDigits(doc, digits); i > digits {
			end, isFloat = i, true
		}
	}
	return end, isFloat
}

func skipDigits(doc string, i int) int {
	for i < len(doc) && doc[i]-'0' < 10 {
		i++
	}
	return i
}
