package text

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/krait/krait/internal/text/ucd"
)

// A Part is where a piece of a string starts and ends.
//
// The splitting functions append parts to a slice that the caller can use again.
// They make at most limit cuts, or any number if it is negative.
type Part struct{ Start, End int }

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
	for i := 0; i+8 <= len(s) && uint(cuts) < uint(limit); i += 8 {
		suspects := bytesWithin(word(s, i), 0, ' ')
		if a == Unicode {
			suspects |= wideSpaceLeads(word(s, i))
		}
		cuts += bits.OnesCount64(suspects)
	}
	return cuts + 8
}

// wideSpaceLeads marks the bytes C2 and E0 to E3, with which all the spaces beyond ASCII start.
func wideSpaceLeads(w uint64) uint64 { return bytesEqual(w, 0xC2) | bytesEqual(w|3*lowBits, 0xE3) }

// AppendSplit appends the parts of s between occurrences of the non-empty sep.
func AppendSplit(parts []Part, s, sep string, limit int) []Part {
	if len(sep) == 1 && limit < 0 && sep[0] != 0 {
		return appendSplitAtByte(parts, s, sep[0])
	}
	start := 0
	for ; limit != 0; limit-- {
		size := Index(s[start:], sep)
		if size < 0 {
			break
		}
		parts, start = append(parts, Part{start, start + size}), start+size+len(sep)
	}
	return append(parts, Part{start, len(s)})
}

// appendSplitAtByte takes any separator but zero, which is the padding.
func appendSplitAtByte(parts []Part, s string, sep byte) []Part {
	start, words := 0, pad(s)
	for base := 0; base < len(s); base += stretch {
		found := words.bitmapOfByte(base, sep)
		if found == 0 && len(s)-base > 4*stretch { // the separators are far apart
			gap := strings.IndexByte(s[base+stretch:], sep)
			if gap < 0 {
				break
			}
			base += gap &^ (stretch - 1)
		}
		for ; found != 0; found &= found - 1 {
			end := base + bits.TrailingZeros64(found)
			parts, start = append(parts, Part{start, end}), end+1
		}
	}
	return append(parts, Part{start, len(s)})
}

func (p padded) bitmapOfByte(base int, c byte) (found uint64) {
	pattern := uint64(c) * lowBits
	for i, end := base, min(base+stretch, len(p.text)); i < end; i += 8 {
		found |= bitmapOf(zeroBytes(p.word(i)^pattern), i)
	}
	return found
}

// AppendSplitFromRight is AppendSplit searching from the end.
func AppendSplitFromRight(parts []Part, s, sep string, limit int) []Part {
	first := len(parts)
	for ; limit != 0; limit-- {
		i := LastIndex(s, sep)
		if i < 0 {
			break
		}
		parts, s = append(parts, Part{i + len(sep), len(s)}), s[:i]
	}
	parts = append(parts, Part{0, len(s)})
	slices.Reverse(parts[first:])
	return parts
}

// AppendFields appends the parts of s between runs of white space.
func (a Alphabet) AppendFields(parts []Part, s string, limit int) []Part {
	start, words := -1, pad(s) // start is negative between fields
	var spilled uint64
	for base := 0; base <= len(s); base += stretch {
		spaces := a.bitmapOfSpaces(words, base) | spilled
		if a == Unicode {
			spaces, spilled = addWideSpaces(spaces, words, base)
		}
		for edges := spaces ^ (spaces<<1 | uint64(start)>>63); edges != 0; edges &= edges - 1 {
			switch at := base + bits.TrailingZeros64(edges); {
			case start >= 0:
				parts, start, limit = append(parts, Part{start, at}), -1, limit-1
			case limit == 0:
				return append(parts, Part{at, len(s)})
			default:
				start = at
			}
		}
	}
	return parts
}

// bitmapOfSpaces finds the spaces that are ASCII, and counts the places after the end as spaces too.
func (a Alphabet) bitmapOfSpaces(p padded, base int) uint64 {
	lowest := byte(0x1C)
	if a == Bytes {
		lowest = ' '
	}
	spaces := ^uint64(0) << (len(p.text) - base)
	for i, end := base, min(base+stretch, len(p.text)); i < end; i += 8 {
		w := p.word(i)
		spaces |= bitmapOf(bytesWithin(w, '\t', '\r')|bytesWithin(w, lowest, ' '), i)
	}
	return spaces
}

// addWideSpaces adds every byte of the other spaces that start in a stretch. The last may spill into the next.
func addWideSpaces(spaces uint64, p padded, base int) (_, spilled uint64) {
	for i, end := base, min(base+stretch, len(p.text)); i < end; i += 8 {
		for leads := wideSpaceLeads(p.word(i)); leads != 0; leads &= leads - 1 {
			at := i + bits.TrailingZeros64(leads)/8
			if r, size := RuneAt(p.text, at); ucd.IsSpace(r) {
				high, low := bits.Mul64(1<<size-1, 1<<(at-base))
				spaces, spilled = spaces|low, high
			}
		}
	}
	return spaces, spilled
}

// AppendFieldsFromRight is AppendFields searching from the end.
func (a Alphabet) AppendFieldsFromRight(parts []Part, s string, limit int) []Part {
	first := len(parts)
	for s = s[:a.skipBack(s, true)]; s != ""; s = s[:a.skipBack(s, true)] {
		start := 0
		if limit != 0 {
			start = a.skipBack(s, false)
		}
		parts, s = append(parts, Part{start, len(s)}), s[:start]
		limit--
	}
	slices.Reverse(parts[first:])
	return parts
}

// AppendLines appends the lines of s, with or without their line breaks.
func (a Alphabet) AppendLines(parts []Part, s string, keepEnds bool) []Part {
	start, words := 0, pad(s)
	for base := 0; base < len(s); base += stretch {
		for suspects := a.bitmapOfLikelyBreaks(words, base); suspects != 0; suspects &= suspects - 1 {
			end := base + bits.TrailingZeros64(suspects)
			next := end + a.lineBreakSize(s[end:])
			if next == end || end < start {
				continue
			} else if keepEnds {
				end = next
			}
			parts, start = append(parts, Part{start, end}), next
		}
	}
	if start < len(s) {
		parts = append(parts, Part{start, len(s)})
	}
	return parts
}

// bitmapOfLikelyBreaks finds the control characters from a line feed on, and the bytes C2 and E2 of text.
func (a Alphabet) bitmapOfLikelyBreaks(p padded, base int) (suspects uint64) {
	for i, end := base, min(base+stretch, len(p.text)); i < end; i += 8 {
		w := p.word(i)
		mask := bytesWithin(w, '\n', 0x1E)
		if a == Unicode {
			mask |= bytesEqual(w|0x20*lowBits, 0xE2)
		}
		suspects |= bitmapOf(mask, i)
	}
	return suspects
}

// lineBreakSize returns the size of the line break that starts s, or zero.
func (a Alphabet) lineBreakSize(s string) int {
	if s[0] == '\r' && strings.HasPrefix(s, "\r\n") {
		return 2
	} else if a.lineBreaks().has(s[0]) {
		return 1
	} else if r, size := a.first(s); size > 1 && ucd.IsLineBreak(r) {
		return size
	}
	return 0
}
