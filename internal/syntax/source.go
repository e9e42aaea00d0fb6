package syntax

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	nullBytesInFile   = "source code cannot contain null bytes"
	nullBytesInString = "source code string cannot contain null bytes"
)

// Decode turns the bytes of a source file into text, honouring a byte order mark and a coding line
// (PEP 263). It calls decode for any encoding but UTF-8, and returns its error unchanged. The path, which
// is empty unless the bytes are a script's, is for messages.
func Decode(src []byte, path string, decode func(encoding string, src []byte) (string, error)) (string, error) {
	src, hasMark := bytes.CutPrefix(src, []byte("\xef\xbb\xbf"))
	encoding, line := declaredEncoding(src)
	if before, _, found := bytes.Cut(src, []byte{0}); found {
		if path == "" {
			return "", &Error{Msg: nullBytesInString}
		}
		if encoding == "" && !hasMark && !utf8.Valid(before) { // the earlier fault, as in a file saved as UTF-16
			return "", invalidUTF8(string(before), path, false)
		}
		line := bytes.Count(before, []byte("\n")) + 1
		text := string(before[bytes.LastIndexByte(before, '\n')+1:])
		return "", &Error{Msg: nullBytesInFile, Line: line, EndLine: line, Text: strings.ToValidUTF8(text, "\uFFFD")}
	}
	switch {
	case encoding == "" || encoding == "utf-8":
		if !utf8.Valid(src) {
			return "", invalidUTF8(string(src), path, encoding != "" || hasMark)
		}
		return string(src), nil
	case hasMark:
		text := strings.ToValidUTF8(strings.TrimRight(sourceLine(string(src), line), "\r\n"), "\uFFFD")
		return "", &Error{Msg: fmt.Sprintf("encoding problem: %s with BOM", encoding),
			Line: int(line), EndLine: int(line), EndOffset: len(text), Text: text}
	}
	return decode(encoding, src)
}

// declaredEncoding finds the coding line, which is the first, or the second after a comment or a blank.
func declaredEncoding(src []byte) (encoding string, line int32) {
	for line = 1; line <= 2; line++ {
		end := bytes.IndexAny(src, "\r\n")
		if end < 0 {
			end = len(src)
		}
		comment := bytes.TrimLeft(src[:end], " \t\f")
		if len(comment) > 0 && comment[0] != '#' {
			break
		}
		if name := encodingIn(string(comment)); name != "" {
			return canonicalEncoding(name), line
		}
		src = bytes.TrimPrefix(bytes.TrimPrefix(src[end:], []byte("\r")), []byte("\n"))
	}
	return "", 0
}

func encodingIn(comment string) string {
	for {
		_, rest, found := strings.Cut(comment, "coding")
		if !found || rest == "" {
			return ""
		}
		if rest[0] == ':' || rest[0] == '=' {
			name, end := strings.TrimLeft(rest[1:], " \t"), 0
			for end < len(name) && (name[end] < 0x80 && isNamePart(name[end]) || name[end] == '-' || name[end] == '.') {
				end++
			}
			if end > 0 {
				return name[:end]
			}
		}
		comment = rest
	}
}

// canonicalEncoding drops the suffixes that editors add, as in "utf-8-unix".
func canonicalEncoding(name string) string {
	folded := strings.ReplaceAll(strings.ToLower(name), "_", "-") + "-"
	if strings.HasPrefix(folded, "utf-8-") {
		return "utf-8"
	}
	for _, alias := range [...]string{"latin-1-", "iso-8859-1-", "iso-latin-1-"} {
		if strings.HasPrefix(folded, alias) {
			return "iso-8859-1"
		}
	}
	return name
}

func invalidUTF8(src, path string, declared bool) *Error {
	bad := 0
	for {
		r, size := utf8.DecodeRuneInString(src[bad:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		bad += size
	}
	line := strings.Count(src[:bad], "\n") + 1
	offset := utf8.RuneCountInString(src[strings.LastIndexByte(src[:bad], '\n')+1:bad]) + 1
	if path != "" {
		path = " in file " + path
	}
	msg := fmt.Sprintf("Non-UTF-8 code starting with '\\x%02x'%s on line %d, but no encoding declared; "+
		"see https://peps.python.org/pep-0263/ for details", src[bad], path, line)
	if declared {
		reason := "invalid continuation byte"
		if src[bad] < 0xc2 || src[bad] > 0xf4 {
			reason = "invalid start byte"
		}
		msg = fmt.Sprintf("'utf-8' codec can't decode byte 0x%02x in position %d: %s", src[bad], bad, reason)
	}
	// Converting to runes replaces each bad byte by itself.
	text := string([]rune(strings.TrimRight(sourceLine(src, int32(line)), "\r\n")))
	return &Error{Msg: msg, Line: line, Offset: offset, EndLine: line, EndOffset: offset, Text: text}
}

// normalizeNewlines makes every line end in "\n"; the last only if terminate is set.
func normalizeNewlines(src string, terminate bool) string {
	if strings.IndexByte(src, '\r') >= 0 {
		src = strings.ReplaceAll(strings.ReplaceAll(src, "\r\n", "\n"), "\r", "\n")
	}
	if terminate && src != "" && !strings.HasSuffix(src, "\n") {
		src += "\n"
	}
	return src
}

// sourceLine returns a line with its newline, or "" if there is no such line.
func sourceLine(src string, number int32) string {
	for line := range strings.Lines(src) {
		if number--; number == 0 {
			return line
		}
	}
	return ""
}
