package bytestype

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/ucd"
)

func recase(t *object.Thread, self object.Value, casing text.Casing) (object.Value, error) {
	source := contents(t, self)
	result, data, err := allocLike(t, self, len(source))
	if err == nil {
		text.RecaseASCII(data, source, casing)
	}
	return result, err
}

// lower puts the ASCII letters in lower case.
//
//py:method bytes.lower()
//py:method bytearray.lower()
func lower(t *object.Thread, self object.Value) (object.Value, error) {
	return recase(t, self, text.Lower)
}

// upper puts the ASCII letters in upper case.
//
//py:method bytes.upper()
//py:method bytearray.upper()
func upper(t *object.Thread, self object.Value) (object.Value, error) {
	return recase(t, self, text.Upper)
}

// title starts each word of ASCII letters with a capital, and puts the rest in lower case.
//
//py:method bytes.title()
//py:method bytearray.title()
func title(t *object.Thread, self object.Value) (object.Value, error) {
	return recase(t, self, text.Title)
}

// capitalize starts the bytes with a capital, and puts the other ASCII letters in lower case.
//
//py:method bytes.capitalize()
//py:method bytearray.capitalize()
func capitalize(t *object.Thread, self object.Value) (object.Value, error) {
	return recase(t, self, text.Capitalize)
}

// swapCase exchanges the case of the ASCII letters.
//
//py:method bytes.swapcase()
//py:method bytearray.swapcase()
func swapCase(t *object.Thread, self object.Value) (object.Value, error) {
	return recase(t, self, text.SwapCase)
}

// isAlpha tells whether there are bytes, all of them ASCII letters.
//
//py:method bytes.isalpha()
//py:method bytearray.isalpha()
func isAlpha(t *object.Thread, self object.Value) bool {
	return text.Bytes.All(contents(t, self), ucd.Letters)
}

// isAlnum tells whether there are bytes, all of them ASCII letters or digits.
//
//py:method bytes.isalnum()
//py:method bytearray.isalnum()
func isAlnum(t *object.Thread, self object.Value) bool {
	return text.Bytes.All(contents(t, self), ucd.Alphanumerics)
}

// isDigit tells whether there are bytes, all of them ASCII digits.
//
//py:method bytes.isdigit()
//py:method bytearray.isdigit()
func isDigit(t *object.Thread, self object.Value) bool {
	return text.Bytes.All(contents(t, self), ucd.Digits)
}

// isSpace tells whether there are bytes, all of them ASCII white space.
//
//py:method bytes.isspace()
//py:method bytearray.isspace()
func isSpace(t *object.Thread, self object.Value) bool { return text.Bytes.IsSpace(contents(t, self)) }

// isASCII tells whether every byte is below 128.
//
//py:method bytes.isascii()
//py:method bytearray.isascii()
func isASCII(t *object.Thread, self object.Value) bool { return text.IsASCII(contents(t, self)) }

// isLower tells whether there are ASCII letters, all in lower case.
//
//py:method bytes.islower()
//py:method bytearray.islower()
func isLower(t *object.Thread, self object.Value) bool { return text.Bytes.IsLower(contents(t, self)) }

// isUpper tells whether there are ASCII letters, all in upper case.
//
//py:method bytes.isupper()
//py:method bytearray.isupper()
func isUpper(t *object.Thread, self object.Value) bool { return text.Bytes.IsUpper(contents(t, self)) }

// isTitle tells whether there are words of ASCII letters, each with a capital as its first letter only.
//
//py:method bytes.istitle()
//py:method bytearray.istitle()
func isTitle(t *object.Thread, self object.Value) bool { return text.Bytes.IsTitle(contents(t, self)) }
