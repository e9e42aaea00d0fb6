package text

import (
	"unicode/utf8"

	"github.com/krait/krait/internal/text/ucd"
)

// Sides selects the ends of a string.
type Sides uint8

// The ends of a string.
const (
	Left Sides = 1 << iota
	Right
	Both = Left | Right
)

// TrimSpace removes white space from the ends of s.
func (a Alphabet) TrimSpace(s string, sides Sides) string {
	if sides&Left != 0 {
		s = s[a.skipSpaces(s):]
	}
	if sides&Right != 0 {
		s = s[:a.skipBack(s, true)]
	}
	return s
}

// skipSpaces returns the size of the white space at the start of s.
func (a Alphabet) skipSpaces(s string) int {
	spaces := a.spaces()
	for i := 0; i < len(s); {
		if spaces.has(s[i]) {
			i++
			continue
		}
		if s[i] < utf8.RuneSelf || a != Unicode {
			return i
		}
		r, size := decodeMultibyte(s[i:])
		if !ucd.IsSpace(r) {
			return i
		}
		i += size
	}
	return len(s)
}

// skipBack returns the offset at which the last run of spaces, or of other characters, starts.
func (a Alphabet) skipBack(s string, overSpaces bool) int {
	spaces := a.spaces()
	end := len(s)
	for end > 0 {
		isSpace, size := spaces.has(s[end-1]), 1
		if s[end-1] >= utf8.RuneSelf && a == Unicode {
			var r rune
			r, size = DecodeLastRune(s[:end])
			isSpace = ucd.IsSpace(r)
		}
		if isSpace != overSpaces {
			break
		}
		end -= size
	}
	return end
}

// Trim removes the characters in chars from the ends of s.
func (a Alphabet) Trim(s, chars string, sides Sides) string {
	few := leftover(chars)
	if len(chars) >= 8 || a == Unicode && few&highBits != 0 {
		return a.trimMany(s, chars, sides)
	}
	used := uint64(1)<<(len(chars)*8) - 1
	start, end := 0, len(s)
	for sides&Left != 0 && start < end && bytesEqual(few, s[start])&used != 0 {
		start++
	}
	for sides&Right != 0 && start < end && bytesEqual(few, s[end-1])&used != 0 {
		end--
	}
	return s[start:end]
}

func (a Alphabet) trimMany(s, chars string, sides Sides) string {
	isListed := func(char string) bool { return Index(chars, char) >= 0 }
	if len(chars) > 1024 { // searching a long list would make the time quadratic
		set := map[string]bool{}
		for rest := chars; rest != ""; {
			_, size := a.first(rest)
			set[rest[:size]], rest = true, rest[size:]
		}
		isListed = func(char string) bool { return set[char] }
	}
	for sides&Left != 0 && s != "" {
		_, size := a.first(s)
		if !isListed(s[:size]) {
			break
		}
		s = s[size:]
	}
	for sides&Right != 0 && s != "" {
		start := len(s) - 1
		for a == Unicode && start > 0 && !utf8.RuneStart(s[start]) {
			start--
		}
		if !isListed(s[start:]) {
			break
		}
		s = s[:start]
	}
	return s
}
