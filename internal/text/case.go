package text

import (
	"slices"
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

// MaxCaseGrowth bounds how many times longer a casing can make a string.
const MaxCaseGrowth = 3

const caseBit = 'a' - 'A'

// KeepsCase reports whether a casing is sure to leave ASCII text or bytes unchanged.
func KeepsCase(s string, casing Casing) bool {
	first := byte('A')
	if casing == Upper {
		first = 'a'
	} else if casing != Lower && casing != Fold {
		return false
	}
	for i := 0; i+8 <= len(s); i += 8 {
		if bytesWithin(word(s, i), first, first+25) != 0 {
			return false
		}
	}
	return bytesWithin(leftover(s), first, first+25) == 0
}

// RecaseASCII fills dst, which is as long as s, with s after changing the case of its ASCII letters.
func RecaseASCII(dst []byte, s string, casing Casing) {
	switch dst = dst[:len(s)]; casing {
	case Upper:
		flipLetters(dst, s, 'a', 0)
	case SwapCase:
		flipLetters(dst, s, 'a', caseBit)
	default:
		flipLetters(dst, s, 'A', 0)
	}
	if casing == Capitalize {
		dst = dst[:min(len(dst), 1)]
	} else if casing != Title {
		return
	}
	var previous byte
	for i, c := range dst {
		letter := byte((uint(c-'a')-26)>>8) & caseBit // set for a letter, without a branch
		dst[i], previous = c^letter&^previous, letter
	}
}

// recaseByte applies Title, Capitalize or SwapCase to an ASCII character among others.
func recaseByte(c byte, casing Casing, isInitial bool) (_ byte, isLetter bool) {
	switch {
	case c|caseBit-'a' >= 26:
		return c, false
	case casing == SwapCase:
		return c ^ caseBit, true
	case isInitial:
		return c &^ caseBit, true
	}
	return c | caseBit, true
}

// flipLetters copies s, changing the case of the bytes that, with some bits added, are the 26 letters from first on.
func flipLetters(dst []byte, s string, first, added byte) {
	flip := func(w uint64) uint64 { return w ^ bytesWithin(w|uint64(added)*lowBits, first, first+25)>>2 }
	if len(s) < 8 {
		w := flip(leftover(s))
		for i := range dst {
			dst[i], w = byte(w), w>>8
		}
		return
	}
	for i := 0; i+8 < len(s); i += 8 {
		putWord(dst, i, flip(word(s, i)))
	}
	putWord(dst, len(s)-8, flip(word(s, len(s)-8)))
}

// AppendRecased appends any text with its case changed.
func AppendRecased(buf []byte, s string, casing Casing) []byte {
	buf = slices.Grow(buf, len(s))
	inWord := false
	for i := 0; i < len(s); {
		if casing == Lower || casing == Upper || casing == Fold {
			var size int
			buf, size = appendSimplyRecased(buf, s[i:], ucd.Case(casing))
			if i += size; i == len(s) {
				break
			}
		} else if c := s[i]; c < utf8.RuneSelf {
			c, inWord = recaseByte(c, casing, i == 0 || casing == Title && !inWord)
			buf, i = append(buf, c), i+1
			continue
		}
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
	return buf
}

// appendSimplyRecased maps characters one to one, and returns how many bytes it
// used: it stops at one that expands or depends on its context.
func appendSimplyRecased(buf []byte, s string, to ucd.Case) ([]byte, int) {
	first := byte('A')
	if to == ucd.Upper {
		first = 'a'
	}
	for i := 0; i < len(s); {
		c := s[i]
		if c < utf8.RuneSelf {
			if c-first < 26 {
				c ^= caseBit
			}
			buf, i = append(buf, c), i+1
			continue
		}
		r, size := rune(c&0x1F)<<6|rune(s[i+1]&0x3F), 2
		if c >= 0xE0 {
			r, size = decodeMultibyte(s[i:])
		}
		switch mapped, expansion := ucd.ToCase(to, r); {
		case expansion != "" || r == 'Σ':
			return buf, i
		case mapped >= 0x80 && mapped < 0x800:
			buf = append(buf, 0xC0|byte(mapped>>6), 0x80|byte(mapped)&0x3F)
		case mapped == r && size == 3:
			buf = append(buf, c, s[i+1], s[i+2])
		default:
			buf = AppendRune(buf, mapped)
		}
		i += size
	}
	return buf, len(s)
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
