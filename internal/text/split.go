package text

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/internal/text/ucd"
)

// The splitting functions append substrings to a slice that the caller can keep
// on its stack. They make at most limit cuts, or any number if it is negative.

const (
	// PartSize is the memory that splitting needs for each part, in bytes.
	PartSize = 16
	// ManyParts is the length below which a string has too few parts for that to matter.
	ManyParts = 1 << 20
)

// MaxParts bounds the number of parts that splitting gives, so that the caller
// can reserve room first. An empty sep stands for white space or line breaks.
func (a Alphabet) MaxParts(s, sep string, limit int) int {
	if sep != "" {
		return a.Count(s, sep, limit) + 1
	}
	cuts := 0
	for ; len(s) >= 8 && uint(cuts) < uint(limit); s = s[8:] {
		// Every space is a byte below 33, or starts with one of C2, E1, E2 and E3.
		w := word(s)
		suspects := ^((w | highBits) - 33*lowBits | w) & highBits
		if a == Unicode {
			suspects |= zeroBytes(w^0xC2*lowBits) | zeroBytes(w&^(3*lowBits)^0xE0*lowBits)
		}
		cuts += bits.OnesCount64(suspects)
	}
	return cuts + 8
}

// AppendSplit appends the parts of s between occurrences of the non-empty sep.
func AppendSplit(parts []string, s, sep string, limit int) []string {
	if len(sep) == 1 && limit < 0 {
		return appendSplitAtByte(parts, s, sep[0])
	}
	for ; limit != 0; limit-- {
		i := Index(s, sep)
		if i < 0 {
			break
		}
		parts, s = append(parts, s[:i]), s[i+len(sep):]
	}
	return append(parts, s)
}

// appendSplitAtByte looks at a word at a time, with no call for each part.
func appendSplitAtByte(parts []string, s string, sep byte) []string {
	start, i := 0, 0
	for ; i+8 <= len(s); i += 8 {
		for found := zeroBytes(word(s[i:]) ^ uint64(sep)*lowBits); found != 0; found &= found - 1 {
			end := i + bits.TrailingZeros64(found)/8
			parts, start = append(parts, s[start:end]), end+1
		}
	}
	for ; i < len(s); i++ {
		if s[i] == sep {
			parts, start = append(parts, s[start:i]), i+1
		}
	}
	return append(parts, s[start:])
}

// AppendSplitFromRight is AppendSplit searching from the end.
func AppendSplitFromRight(parts []string, s, sep string, limit int) []string {
	first := len(parts)
	for ; limit != 0; limit-- {
		i := LastIndex(s, sep)
		if i < 0 {
			break
		}
		parts, s = append(parts, s[i+len(sep):]), s[:i]
	}
	parts = append(parts, s)
	slices.Reverse(parts[first:])
	return parts
}

// AppendFields appends the parts of s between runs of white space.
func (a Alphabet) AppendFields(parts []string, s string, limit int) []string {
	if limit < 0 && (a != Unicode || !mayHaveWideSpace(s)) {
		return a.appendAllFields(parts, s)
	}
	for s = s[a.skipSpaces(s):]; s != ""; s = s[a.skipSpaces(s):] {
		if limit == 0 {
			return append(parts, s)
		}
		end, _ := a.indexAny(s, a.spaces(), ucd.IsSpace)
		parts, s = append(parts, s[:end]), s[end:]
		limit--
	}
	return parts
}

// mayHaveWideSpace looks for the bytes with which the spaces beyond ASCII start.
func mayHaveWideSpace(s string) bool {
	return strings.IndexByte(s, 0xC2) >= 0 || strings.IndexByte(s, 0xE1) >= 0 || strings.IndexByte(s, 0xE2) >= 0 || Index(s, "\u3000") >= 0
}

// appendAllFields finds where fields start and end a word at a time, if all the spaces are ASCII.
func (a Alphabet) appendAllFields(parts []string, s string) []string {
	start, i := -1, 0 // start is negative between fields
	for ; i+8 <= len(s); i += 8 {
		w := word(s[i:])
		spaces := bytesEqual(w, ' ') | bytesWithin(w, '\t', '\r')
		if a != Bytes {
			spaces |= bytesWithin(w, 0x1C, 0x1F)
		}
		for edges := spaces ^ (spaces<<8 | uint64(start>>63)&0x80); edges != 0; edges &= edges - 1 {
			if at := i + bits.TrailingZeros64(edges)/8; start < 0 {
				start = at
			} else {
				parts, start = append(parts, s[start:at]), -1
			}
		}
	}
	for spaces := a.spaces(); i <= len(s); i++ {
		if isSpace := i == len(s) || spaces.has(s[i]); !isSpace && start < 0 {
			start = i
		} else if isSpace && start >= 0 {
			parts, start = append(parts, s[start:i]), -1
		}
	}
	return parts
}

// AppendFieldsFromRight is AppendFields searching from the end.
func (a Alphabet) AppendFieldsFromRight(parts []string, s string, limit int) []string {
	first := len(parts)
	for s = s[:a.skipBack(s, true)]; s != ""; s = s[:a.skipBack(s, true)] {
		start := 0
		if limit != 0 {
			start = a.skipBack(s, false)
		}
		parts, s = append(parts, s[start:]), s[:start]
		limit--
	}
	slices.Reverse(parts[first:])
	return parts
}

// AppendLines appends the lines of s, with or without their line breaks.
func (a Alphabet) AppendLines(parts []string, s string, keepEnds bool) []string {
	if !keepEnds && len(s) > 256 && a != Unicode && a.breaksOnlyAtNewlines(s) {
		return AppendSplit(parts, strings.TrimSuffix(s, "\n"), "\n", -1)
	}
	for s != "" {
		end, size := a.indexAny(s, a.lineBreaks(), ucd.IsLineBreak)
		if strings.HasPrefix(s[end:], "\r\n") {
			size = 2
		}
		next := end + size
		if keepEnds {
			end = next
		}
		parts, s = append(parts, s[:end]), s[next:]
	}
	return parts
}

// breaksOnlyAtNewlines makes one vectorised search for each other line break,
// which for long text is quicker than one scalar search for them all.
func (a Alphabet) breaksOnlyAtNewlines(s string) bool {
	for others := uint64(a.lineBreaks()) &^ (1 << '\n'); others != 0; others &= others - 1 {
		if strings.IndexByte(s, byte(bits.TrailingZeros64(others))) >= 0 {
			return false
		}
	}
	return true
}

// indexAny returns the offset and size of the first character that is in low,
// or is not ASCII and in the class high. If there is none it returns len(s), 0.
func (a Alphabet) indexAny(s string, low lowSet, high func(rune) bool) (offset, size int) {
	// Whole words are passed over while they have no byte at or below the set's highest.
	limits, wide := uint64(bits.Len64(uint64(low)))*lowBits, uint64(0)
	if a == Unicode {
		wide = highBits
	}
	for i := 0; i < len(s); {
		if i+8 <= len(s) {
			w := word(s[i:])
			suspects := (w-limits)&^w&highBits | w&wide
			if i += bits.TrailingZeros64(suspects) / 8; suspects == 0 {
				continue
			}
		}
		c := s[i]
		if low.has(c) {
			return i, 1
		}
		if c < utf8.RuneSelf || a != Unicode {
			i++
			continue
		}
		r, size := decodeMultibyte(s[i:])
		if high(r) {
			return i, size
		}
		i += size
	}
	return len(s), 0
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

// Trim removes the characters in chars from the ends of s.
func (a Alphabet) Trim(s, chars string, sides Sides) string {
	var many map[string]bool // a long list would make the time quadratic
	if len(chars) > 1024 {
		many = map[string]bool{}
		for rest := chars; rest != ""; {
			_, size := a.first(rest)
			many[rest[:size]], rest = true, rest[size:]
		}
	}
	for sides&Left != 0 && s != "" {
		_, size := a.first(s)
		if !lists(chars, many, s[:size]) {
			break
		}
		s = s[size:]
	}
	for sides&Right != 0 && s != "" {
		start := len(s) - 1
		for a == Unicode && start > 0 && !utf8.RuneStart(s[start]) {
			start--
		}
		if !lists(chars, many, s[start:]) {
			break
		}
		s = s[:start]
	}
	return s
}

// lists reports whether char is among chars, which are usually too few to be worth a call.
func lists(chars string, many map[string]bool, char string) bool {
	if many != nil {
		return many[char]
	} else if len(char) > 1 || len(chars) > 8 {
		return Index(chars, char) >= 0
	}
	for i := range len(chars) {
		if chars[i] == char[0] {
			return true
		}
	}
	return false
}
