// Package transcode encodes and decodes Python strings: it holds the codec
// registry and the error handlers, and runs the steps of package codec.
//
// UTF-8, ASCII, Latin-1, UTF-16 and UTF-32 are recognised by name and need no
// import. The library's encodings package loads when the registry is first used.
package transcode

import (
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/codec"
)

// Canonical returns "utf-8", "ascii", "latin-1", "utf-16" or "utf-32" for the
// usual spellings of those encodings, and otherwise "". Empty means UTF-8.
func Canonical(encoding string) string {
	if name := commonName(encoding); name != "" {
		return name
	}
	var scratch [32]byte
	switch string(appendNormalName(scratch[:0], encoding)) {
	case "utf_8", "utf8":
		return "utf-8"
	case "ascii", "us_ascii":
		return "ascii"
	case "latin_1", "latin1", "iso_8859_1", "iso8859_1":
		return "latin-1"
	case "utf_16", "utf16":
		return "utf-16"
	case "utf_32", "utf32":
		return "utf-32"
	}
	return ""
}

// commonName is Canonical for the spellings that nearly all programs use.
func commonName(encoding string) string {
	switch encoding {
	case "", "utf-8", "utf8", "UTF-8":
		return "utf-8"
	case "ascii", "latin-1", "utf-16":
		return encoding
	case "latin1", "iso-8859-1":
		return "latin-1"
	}
	return ""
}

// appendNormalName lowers an encoding's name and joins its words with underscores.
func appendNormalName(dst []byte, name string) []byte {
	separated := false
	for _, c := range []byte(name) {
		if c-'A' < 26 {
			c += 'a' - 'A'
		}
		if c-'a' >= 26 && c-'0' >= 10 && c != '.' {
			separated = len(dst) > 0
			continue
		}
		if separated {
			dst = append(dst, '_')
		}
		dst, separated = append(dst, c), false
	}
	return dst
}

// Encode returns s.encode(encoding, errors). Empty names mean UTF-8 and strict.
func Encode(t *object.Thread, s *object.Str, encoding, errors string) (*object.Bytes, error) {
	if err := checkNames(t, encoding, errors); err != nil {
		return nil, err
	}
	var encoder Coder
	switch Canonical(encoding) {
	case "utf-8":
		if s.IsASCII() || text.IndexSurrogate(s.Text()) < 0 {
			return object.BytesFromString(s.Text()), nil
		}
		encoder = UTF8Encoder()
	case "ascii":
		if encoder = ASCIIEncoder(); errors == "ignore" { // how programs strip accents, with a fault in most words
			encoder.Step = codec.DropNonASCII
		}
	case "latin-1":
		encoder = Latin1Encoder()
	case "utf-16":
		return EncodeWide(t, s, errors, 2, UnknownOrder)
	case "utf-32":
		return EncodeWide(t, s, errors, 4, UnknownOrder)
	default:
		return encodeByRegistry(t, s, encoding, errors)
	}
	if s.IsASCII() {
		return object.BytesFromString(s.Text()), nil
	}
	return encoder.Encode(t, "", s, errors)
}

// Decode returns data.decode(encoding, errors). Empty names mean UTF-8 and strict.
func Decode(t *object.Thread, data []byte, encoding, errors string) (*object.Str, error) {
	if err := t.Reserve(len(data)); err != nil {
		return nil, err
	}
	if errors == "" && commonName(encoding) == "utf-8" && text.IsASCII(text.View(data)) && !t.Shared {
		return t.CopyText(text.View(data), len(data)), nil
	}
	return DecodeString(t, string(data), encoding, errors)
}

// DecodeString is Decode for bytes that never change, whose storage the result may share.
func DecodeString(t *object.Thread, data, encoding, errors string) (s *object.Str, err error) {
	if err := checkNames(t, encoding, errors); err != nil || data == "" {
		return object.EmptyStr, err
	}
	var decoder Coder
	name := Canonical(encoding)
	switch name {
	case "":
		return decodeByRegistry(t, data, encoding, errors)
	case "utf-16":
		s, _, _, err = DecodeWide(t, data, errors, 2, UnknownOrder, true)
		return s, err
	case "utf-32":
		s, _, _, err = DecodeWide(t, data, errors, 4, UnknownOrder, true)
		return s, err
	}
	switch {
	case text.IsASCII(data):
		return object.SharedStr(data, len(data)), nil
	case name == "ascii":
		decoder = ASCIIDecoder()
	case name == "latin-1":
		decoder = Latin1Decoder()
	case utf8.ValidString(data):
		return object.NewStrOfLength(data, text.RuneCount(data)), nil
	default:
		decoder = UTF8Decoder()
	}
	s, _, err = decoder.Decode(t, data, 0, errors, true)
	return s, err
}

// checkNames rejects what cannot be a name. In development mode it also looks
// both up, since the fast paths may never do so.
func checkNames(t *object.Thread, encoding, errors string) error {
	if errors == "" && commonName(encoding) != "" {
		return nil
	}
	for _, name := range [...]string{encoding, errors} {
		if err := CheckName(t, name); err != nil {
			return err
		}
	}
	if !t.Interp.Config.DevMode {
		return nil
	}
	if Canonical(encoding) == "" {
		if _, err := Lookup(t, encoding); err != nil {
			return err
		}
	}
	_, err := LookupHandler(t, errors)
	return err
}

// CheckName rejects a name of an encoding or an error handler that holds a null or a surrogate.
func CheckName(t *object.Thread, name string) error {
	if !text.IsASCII(name) {
		if _, err := Encode(t, object.NewStr(name), "", ""); err != nil {
			return err
		}
	}
	if strings.IndexByte(name, 0) >= 0 {
		return object.ValueError.Errorf("embedded null character")
	}
	return nil
}

// EncodeFS returns a file name as the operating system takes it.
func EncodeFS(t *object.Thread, s *object.Str) (string, error) {
	if s.IsASCII() {
		return s.Text(), nil
	}
	encoded, err := Encode(t, s, "", "surrogateescape")
	if err != nil {
		return "", err
	}
	return encoded.Text(), nil
}

// DecodeFS is the inverse of EncodeFS. Bytes that are not UTF-8 become lone surrogates.
func DecodeFS(name string) *object.Str {
	if utf8.ValidString(name) {
		return object.NewStr(name)
	}
	var decoded []byte
	for name != "" {
		r, size := utf8.DecodeRuneInString(name)
		if r == utf8.RuneError && size == 1 {
			r = escapedByteBase + rune(name[0])
		}
		decoded, name = text.AppendRune(decoded, r), name[size:]
	}
	return object.CopyStr(decoded)
}
