package text

import (
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/internal/text/ucd"
)

// An Alphabet says what the characters of a Go string are, so that one
// algorithm serves both bytes and str.
type Alphabet uint8

const (
	// Bytes are one character each, and only ASCII ones have a class or a case.
	Bytes Alphabet = iota
	// ASCII is text known to be ASCII. It gives the results of Unicode, faster.
	ASCII
	// Unicode is any text.
	Unicode
)

// These sets of characters below 64 are bit masks. Text counts the four
// information separators as spaces, and has more line breaks than bytes.
const (
	byteSpaces     = 1<<'\t' | 1<<'\n' | 1<<'\v' | 1<<'\f' | 1<<'\r' | 1<<' '
	textSpaces     = byteSpaces | 0xF<<0x1C
	byteLineBreaks = 1<<'\n' | 1<<'\r'
	textLineBreaks = byteLineBreaks | 1<<'\v' | 1<<'\f' | 0x7<<0x1C
)

type lowSet uint64

func (set lowSet) has(c byte) bool { return c <= ' ' && set>>(c&63)&1 != 0 }

func (a Alphabet) spaces() lowSet {
	if a == Bytes {
		return byteSpaces
	}
	return textSpaces
}

func (a Alphabet) lineBreaks() lowSet {
	if a == Bytes {
		return byteLineBreaks
	}
	return textLineBreaks
}

// Len returns the number of characters in s.
func (a Alphabet) Len(s string) int {
	if a == Unicode {
		return RuneCount(s)
	}
	return len(s)
}

// first returns the first character of non-empty s and its size. A byte that is
// not ASCII comes back as U+FFFD, which has no class and no case.
func (a Alphabet) first(s string) (rune, int) {
	if c := s[0]; c < utf8.RuneSelf {
		return rune(c), 1
	}
	if a != Unicode {
		return utf8.RuneError, 1
	}
	return decodeMultibyte(s)
}

// All reports whether s is not empty and all its characters are in a class.
func (a Alphabet) All(s string, class ucd.Set) bool {
	for i := 0; i < len(s); i++ {
		sets := ucd.SetsOfASCII(s[i])
		if s[i] >= utf8.RuneSelf {
			sets, i = a.wideSets(s, i)
		}
		if sets&class == 0 {
			return false
		}
	}
	return s != ""
}

// wideSets returns the sets that hold a character that is not ASCII, and the offset of its last byte.
func (a Alphabet) wideSets(s string, offset int) (ucd.Set, int) {
	if a != Unicode {
		return 0, offset
	}
	r, size := decodeMultibyte(s[offset:])
	return ucd.SetsOf(r), offset + size - 1
}

// IsSpace reports whether s is not empty and only white space.
func (a Alphabet) IsSpace(s string) bool { return s != "" && a.skipSpaces(s) == len(s) }

// IsLower reports whether s has cased characters, all of them lower case.
func (a Alphabet) IsLower(s string) bool { return a.cases(s) == ucd.LowerCase }

// IsUpper reports whether s has cased characters, all of them upper case.
func (a Alphabet) IsUpper(s string) bool { return a.cases(s) == ucd.UpperCase }

// cases returns the cases of the characters, or the first two that it meets.
func (a Alphabet) cases(s string) (found ucd.Set) {
	for i := 0; i < len(s) && found&(found-1) == 0; i++ {
		sets := ucd.SetsOfASCII(s[i])
		if s[i] >= utf8.RuneSelf {
			sets, i = a.wideSets(s, i)
		}
		found |= sets & ucd.Cased
	}
	return found
}

// IsTitle reports whether s has cased characters, and exactly those that follow another are lower case.
func (a Alphabet) IsTitle(s string) bool {
	found, inWord := false, false
	for s != "" {
		r, size := a.first(s)
		cased := ucd.IsCased(r)
		if cased && ucd.IsLower(r) != inWord {
			return false
		}
		found, inWord = found || cased, cased
		s = s[size:]
	}
	return found
}

// IsIdentifier reports whether s has the form of a Python name.
func IsIdentifier(s string) bool {
	r, _ := DecodeRune(s)
	return ucd.IsIdentifierStart(r) && Unicode.All(s, ucd.IdentifierParts)
}

// Count returns the number of non-overlapping occurrences of sub, up to limit unless that is negative.
func (a Alphabet) Count(s, sub string, limit int) int {
	count := 0
	switch {
	case sub == "":
		count = a.Len(s) + 1
	case limit < 0 && len(sub) == 1:
		return strings.Count(s, sub)
	default:
		for at := 0; at >= 0 && count != limit; {
			if at = Index(s, sub); at >= 0 {
				s, count = s[at+len(sub):], count+1
			}
		}
	}
	if limit >= 0 {
		return min(count, limit)
	}
	return count
}

// ClampRange resolves the start and end arguments of find and its relatives.
// Unlike in a slice, a start beyond the end stays there, and then nothing matches.
func ClampRange(start, end, length int) (int, int) {
	if end > length {
		end = length
	} else if end < 0 {
		end = max(end+length, 0)
	}
	if start < 0 {
		start = max(start+length, 0)
	}
	return start, end
}
