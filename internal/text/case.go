package text

import (
	"unicode/utf8"

	"github.com/krait/krait/internal/text/ucd"
)

// A Casing is a way to change the case of a whole string.
type Casing uint8

// The casings, named after the methods that apply them.
const (
	Lower      = Casing(ucd.Lower)
	Upper      = Casing(ucd.Upper)
	Title      = Casing(ucd.Title)
	Fold       = Casing(ucd.Fold)
	Capitalize = Fold + 1
	SwapCase   = Fold + 2
)

// MaxCaseGrowth bounds how many times longer Recase can make a string.
const MaxCaseGrowth = 3

const caseBit = 'a' - 'A'

// Recase returns s with its case changed.
func (a Alphabet) Recase(s string, casing Casing) string {
	switch {
	case a == Unicode:
		return recaseUnicode(s, casing)
	case casing == Lower || casing == Fold:
		return flipLetters(s, 'A')
	case casing == Upper:
		return flipLetters(s, 'a')
	}
	buf := []byte(s)
	inWord := false
	for i, c := range buf {
		isLetter := c|caseBit-'a' < 26
		switch {
		case !isLetter:
		case casing == SwapCase:
			buf[i] ^= caseBit
		case i == 0 || casing == Title && !inWord:
			buf[i] &^= caseBit
		default:
			buf[i] |= caseBit
		}
		inWord = isLetter
	}
	return Freeze(buf)
}

// flipLetters changes the case of the 26 letters from first on. It returns s itself if there are none.
func flipLetters(s string, first byte) string {
	start := 0
	for start < len(s) && s[start]-first >= 26 {
		start++
	}
	if start == len(s) {
		return s
	}
	buf := []byte(s)
	for i := start; i < len(buf); i++ {
		if buf[i]-first < 26 {
			buf[i] ^= caseBit
		}
	}
	return Freeze(buf)
}

func recaseUnicode(s string, casing Casing) string {
	buf := make([]byte, 0, len(s))
	inWord := false
	for i := 0; i < len(s); {
		r, size := DecodeRune(s[i:])
		to := ucd.Case(casing)
		switch casing {
		case Title:
			if inWord {
				to = ucd.Lower
			}
			inWord = ucd.IsCased(r)
		case Capitalize:
			to = ucd.Lower
			if i == 0 {
				to = ucd.Title
			}
		case SwapCase:
			to = ucd.Lower
			if ucd.IsLower(r) {
				to = ucd.Upper
			}
		}
		mapped, expansion := ucd.ToCase(to, r)
		switch {
		case casing == SwapCase && ucd.IsTitle(r):
			buf = AppendRune(buf, r)
		case expansion != "":
			buf = append(buf, expansion...)
		case r == 'Σ' && to == ucd.Lower && endsWord(s[:i], s[i+size:]):
			buf = utf8.AppendRune(buf, 'ς')
		default:
			buf = AppendRune(buf, mapped)
		}
		i += size
	}
	return Freeze(buf)
}

// endsWord is the Final_Sigma condition of The Unicode Standard, table 3-17.
func endsWord(before, after string) bool {
	r, size := DecodeLastRune(before)
	for ucd.IsCaseIgnorable(r) {
		before = before[:len(before)-size]
		r, size = DecodeLastRune(before)
	}
	if !ucd.IsCased(r) {
		return false
	}
	r, size = DecodeRune(after)
	for ucd.IsCaseIgnorable(r) {
		after = after[size:]
		r, size = DecodeRune(after)
	}
	return !ucd.IsCased(r)
}
