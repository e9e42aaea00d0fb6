package strtype

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/ucd"
)

func recase(t *object.Thread, s *object.Str, casing text.Casing) (*object.Str, error) {
	if err := t.ReserveEach(len(s.Text()), text.MaxCaseGrowth); err != nil {
		return nil, err
	}
	if s.IsASCII() {
		if text.KeepsCase(s.Text(), casing) {
			return s.Exact(), nil
		}
		result, data := t.AllocStr(s.Len(), s.Len())
		text.RecaseASCII(data, s.Text(), casing)
		return result, nil
	}
	return t.FinishStr(text.AppendRecased(object.ScratchBytes.Take(t), s.Text(), casing)), nil
}

// all reports whether s is not empty and all in a class. Scanners ask about one character at a time.
func all(s *object.Str, class ucd.Set) bool {
	if len(s.Text()) == 1 {
		return ucd.SetsOfASCII(s.Text()[0])&class != 0
	}
	return alphabet(s).All(s.Text(), class)
}

// lower returns the string in lower case.
//
//py:method str.lower()
func lower(t *object.Thread, s *object.Str) (*object.Str, error) { return recase(t, s, text.Lower) }

// upper returns the string in upper case.
//
//py:method str.upper()
func upper(t *object.Thread, s *object.Str) (*object.Str, error) { return recase(t, s, text.Upper) }

// caseFold returns a form for comparing strings whatever their case.
//
//py:method str.casefold()
func caseFold(t *object.Thread, s *object.Str) (*object.Str, error) { return recase(t, s, text.Fold) }

// title starts each word with a capital, and puts the rest in lower case.
//
//py:method str.title()
func title(t *object.Thread, s *object.Str) (*object.Str, error) { return recase(t, s, text.Title) }

// capitalize starts the string with a capital, and puts the rest in lower case.
//
//py:method str.capitalize()
func capitalize(t *object.Thread, s *object.Str) (*object.Str, error) {
	return recase(t, s, text.Capitalize)
}

// swapCase exchanges upper and lower case.
//
//py:method str.swapcase()
func swapCase(t *object.Thread, s *object.Str) (*object.Str, error) {
	return recase(t, s, text.SwapCase)
}

// isAlpha tells whether the string is not empty and has only letters.
//
//py:method str.isalpha()
func isAlpha(s *object.Str) bool { return all(s, ucd.Letters) }

// isAlnum tells whether the string is not empty and has only letters and numerals.
//
//py:method str.isalnum()
func isAlnum(s *object.Str) bool { return all(s, ucd.Alphanumerics) }

// isDecimal tells whether the string is not empty and has only decimal digits.
//
//py:method str.isdecimal()
func isDecimal(s *object.Str) bool { return all(s, ucd.Decimals) }

// isDigit tells whether the string is not empty and has only digits, which include superscripts.
//
//py:method str.isdigit()
func isDigit(s *object.Str) bool { return all(s, ucd.Digits) }

// isNumeric tells whether the string is not empty and each character has a numeric value.
//
//py:method str.isnumeric()
func isNumeric(s *object.Str) bool { return all(s, ucd.Numerics) }

// isSpace tells whether the string is not empty and has only white space.
//
//py:method str.isspace()
func isSpace(s *object.Str) bool { return all(s, ucd.Spaces) }

// isPrintable tells whether every character is printable.
//
//py:method str.isprintable()
func isPrintable(s *object.Str) bool {
	return s.Len() == 0 || all(s, ucd.Printables)
}

// isASCII tells whether every character is below U+0080.
//
//py:method str.isascii()
func isASCII(s *object.Str) bool { return s.IsASCII() }

// isIdentifier tells whether the string has the form of a Python name or keyword.
//
//py:method str.isidentifier()
func isIdentifier(s *object.Str) bool { return text.IsIdentifier(s.Text()) }

// isLower tells whether there are cased characters, all in lower case.
//
//py:method str.islower()
func isLower(s *object.Str) bool { return alphabet(s).IsLower(s.Text()) }

// isUpper tells whether there are cased characters, all in upper case.
//
//py:method str.isupper()
func isUpper(s *object.Str) bool { return alphabet(s).IsUpper(s.Text()) }

// isTitle tells whether there are words, each with a capital as its first letter only.
//
//py:method str.istitle()
func isTitle(s *object.Str) bool { return alphabet(s).IsTitle(s.Text()) }
