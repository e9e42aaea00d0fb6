package transcode

import (
	"strconv"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/codec"
	"github.com/krait/krait/internal/text/ucd/names"
)

// A builtinHandler works on plain text, so that a Coder can apply it without
// making an exception. Each function reports false to let the error stand.
type builtinHandler struct {
	name string
	// encode replaces the characters bad. The result is text unless givesBytes is set.
	encode     func(encoding, bad string) (replacement string, ok bool)
	givesBytes bool
	// decode replaces a prefix of rest, whose first size bytes are at fault.
	decode func(encoding, rest string, size int) (replacement string, used int, ok bool)
	// translate serves UnicodeTranslateError.
	translate func(encoding, bad string) (replacement string, ok bool)
}

var builtinHandlers = [...]builtinHandler{
	{name: "strict"},
	{name: "ignore", encode: dropText, decode: dropBytes, translate: dropText},
	{name: "replace", encode: questionMarks, decode: replacementCharacter, translate: replacementCharacters},
	{name: "backslashreplace", encode: escapeText, decode: escapeBytes, translate: escapeText},
	{name: "xmlcharrefreplace", encode: characterReferences},
	{name: "namereplace", encode: characterNames},
	{name: "surrogateescape", encode: surrogatesToBytes, givesBytes: true, decode: bytesToSurrogates},
	{name: "surrogatepass", encode: encodeSurrogates, givesBytes: true, decode: decodeSurrogate},
}

// eachRune joins what replace appends for each character of s.
func eachRune(s string, replace func(dst []byte, r rune) []byte) string {
	var out []byte
	for s != "" {
		r, size := text.DecodeRune(s)
		out, s = replace(out, r), s[size:]
	}
	return text.Freeze(out)
}

func dropText(_, _ string) (string, bool) { return "", true }

func dropBytes(_, _ string, size int) (string, int, bool) { return "", size, true }

func questionMarks(_, bad string) (string, bool) {
	return strings.Repeat("?", text.RuneCount(bad)), true
}

func replacementCharacter(_, _ string, size int) (string, int, bool) { return "\ufffd", size, true }

func replacementCharacters(_, bad string) (string, bool) {
	return strings.Repeat("\ufffd", text.RuneCount(bad)), true
}

func escapeText(_, bad string) (string, bool) { return eachRune(bad, text.AppendHexEscape), true }

func escapeBytes(_, rest string, size int) (string, int, bool) {
	return eachRune(text.FromLatin1(rest[:size]), text.AppendHexEscape), size, true
}

func characterReferences(_, bad string) (string, bool) {
	return eachRune(bad, func(dst []byte, r rune) []byte {
		return append(strconv.AppendInt(append(dst, "&#"...), int64(r), 10), ';')
	}), true
}

func characterNames(_, bad string) (string, bool) {
	return eachRune(bad, func(dst []byte, r rune) []byte {
		if name := names.Name(r); name != "" {
			return append(dst, "\\N{"+name+"}"...)
		}
		return text.AppendHexEscape(dst, r)
	}), true
}

// An undecodable byte is kept as the surrogate this far above it (PEP 383). ASCII never is.
const escapedByteBase = 0xDC00

func isEscapedByte(r rune) bool { return r&^0x7F == escapedByteBase+0x80 }

func surrogatesToBytes(_, bad string) (string, bool) {
	return eachRune(bad, func(dst []byte, r rune) []byte { return append(dst, byte(r)) }), codec.RunSize(bad, isEscapedByte) == len(bad)
}

func bytesToSurrogates(_, rest string, size int) (string, int, bool) {
	var out []byte
	used := 0
	for ; used < min(size, 4) && rest[used] >= 0x80; used++ {
		out = text.AppendRune(out, escapedByteBase+rune(rest[used]))
	}
	return text.Freeze(out), used, used > 0
}

// utfForm recognises a UTF by name. UTF-8 has a unit size of one.
func utfForm(encoding string) (form codec.Wide, ok bool) {
	name := strings.ReplaceAll(string(appendNormalName(nil, encoding)), "_", "")
	switch name {
	case "utf8", "cp65001":
		form.UnitSize = 1
	case "utf16", "utf16le", "utf16be":
		form.UnitSize = 2
	case "utf32", "utf32le", "utf32be":
		form.UnitSize = 4
	}
	form.BigEndian = strings.HasSuffix(name, "be")
	return form, form.UnitSize != 0
}

func encodeSurrogates(encoding, bad string) (string, bool) {
	form, ok := utfForm(encoding)
	ok = ok && codec.RunSize(bad, text.IsSurrogate) == len(bad)
	if form.UnitSize == 1 {
		return bad, ok
	}
	return eachRune(bad, form.AppendUnit), ok
}

func decodeSurrogate(encoding, rest string, _ int) (string, int, bool) {
	form, ok := utfForm(encoding)
	if !ok || len(rest) < form.UnitSize {
		return "", 0, false
	}
	r, size := text.DecodeRune(rest)
	if form.UnitSize > 1 {
		r, size = form.Unit(rest), form.UnitSize
	}
	return text.FromRune(r), size, text.IsSurrogate(r)
}

// call is the handler as Python sees it.
func (h *builtinHandler) call(_ *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if kw != nil || len(args) != 1 {
		return object.Null, object.TypeError.Errorf("%s() takes exactly one argument (%d given)", h.functionName(), len(args))
	}
	raised, isException := args[0].AsException()
	switch arg := args[0]; {
	case h.name == "strict" && isException:
		return object.Null, raised
	case h.name == "strict":
		return object.Null, object.TypeError.Errorf("codec must pass exception instance")
	case arg.IsInstance(object.UnicodeEncodeError):
		return h.replaceText(object.Cast[object.UnicodeException](arg), h.encode)
	case arg.IsInstance(object.UnicodeTranslateError) && h.translate != nil:
		return h.replaceText(object.Cast[object.UnicodeException](arg), h.translate)
	case arg.IsInstance(object.UnicodeDecodeError) && h.decode != nil:
		return h.replaceBytes(object.Cast[object.UnicodeException](arg))
	}
	return object.Null, object.TypeError.Errorf("don't know how to handle %s in error callback", args[0].Type().FullName())
}

func (h *builtinHandler) functionName() string {
	if h.givesBytes {
		return h.name
	}
	return h.name + "_errors"
}

func (h *builtinHandler) replaceText(exc *object.UnicodeException, replace func(encoding, bad string) (string, bool)) (object.Value, error) {
	subject := exc.Subject
	if subject.IsNull() || subject.Kind() != object.KindStr {
		return object.Null, badSubject(subject, "string")
	}
	s := object.Cast[object.Str](subject)
	start, end := faultRange(exc, s.Len())
	replacement, ok := replace(encodingName(exc), s.Slice(start, max(start, end)).Text())
	switch {
	case !ok:
		return object.Null, &exc.Exception
	case h.givesBytes:
		return object.NewPair(object.BytesFromString(replacement).Value(), object.Int(end)).Value(), nil
	}
	return object.NewPair(object.StrValue(replacement), object.Int(end)).Value(), nil
}

func (h *builtinHandler) replaceBytes(exc *object.UnicodeException) (object.Value, error) {
	subject, err := bytesSubject(exc)
	if err != nil {
		return object.Null, err
	}
	start, end := faultRange(exc, subject.Len())
	replacement, used, ok := h.decode(encodingName(exc), subject.Text()[start:], max(end-start, 0))
	if !ok {
		return object.Null, &exc.Exception
	}
	if used > 0 {
		end = start + used
	}
	return object.NewPair(object.StrValue(replacement), object.Int(end)).Value(), nil
}

// faultRange clips an exception's start and end, which a program can set to anything.
func faultRange(exc *object.UnicodeException, length int) (start, end int) {
	return max(min(exc.Start, length-1), 0), min(max(exc.End, 1), length)
}

func encodingName(exc *object.UnicodeException) string {
	if name, ok := exc.Encoding.OrNone().AsStr(); ok {
		return name.Text()
	}
	return ""
}

func bytesSubject(exc *object.UnicodeException) (*object.Bytes, error) {
	if subject, ok := exc.Subject.OrNone().AsBytes(); ok {
		return subject, nil
	}
	return nil, badSubject(exc.Subject, "bytes")
}

func badSubject(subject object.Value, expected string) error {
	if subject.IsNull() {
		return object.TypeError.Errorf("UnicodeError 'object' attribute is not set")
	}
	return object.TypeError.Errorf("UnicodeError 'object' attribute must be a %s", expected)
}
