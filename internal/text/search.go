package text

import (
	"math/bits"
	"strings"
)

// These look at eight places at a time. A mask has the top bit set in each byte that is of interest.

// zeroBytes marks the bytes of w that are zero.
func zeroBytes(w uint64) uint64 { return ^(w&^highBits + ^uint64(highBits) | w) & highBits }

// bytesEqual marks the bytes of w that are c.
func bytesEqual(w uint64, c byte) uint64 { return zeroBytes(w ^ uint64(c)*lowBits) }

// bytesWithin marks the bytes of w that are from first to last, both ASCII.
func bytesWithin(w uint64, first, last byte) uint64 {
	low := w &^ highBits
	return (low + uint64(0x80-first)*lowBits) &^ (low + uint64(0x7F-last)*lowBits) &^ w & highBits
}

// A filter passes the places at which both ends of a pattern agree with the text.
type filter struct {
	first, last uint64 // the pattern's bytes, in every byte
	distance    int
}

// Checking each place that passes takes linear time only for patterns of bounded length.
const maxFilteredPattern = 32

func filterFor(sub string) filter {
	return filter{uint64(sub[0]) * lowBits, uint64(sub[len(sub)-1]) * lowBits, len(sub) - 1}
}

// passes marks the eight places from at on.
func (f filter) passes(s string, at int) uint64 {
	return zeroBytes((word(s[at:at+8]) ^ f.first) | (word(s[at+f.distance:at+f.distance+8]) ^ f.last))
}

// Index is strings.Index, but quicker for a match that is near, as in a loop over all of them.
func Index(s, sub string) int {
	if len(sub) == 1 {
		return strings.IndexByte(s, sub[0])
	}
	const near = 256
	at := 0
	if sub != "" && len(sub) <= maxFilteredPattern {
		for f, end := filterFor(sub), min(near, len(s)-len(sub)-6); at < end; at += 8 {
			for found := f.passes(s, at); found != 0; found &= found - 1 {
				if i := at + bits.TrailingZeros64(found)/8; len(sub) == 2 || s[i:i+len(sub)] == sub {
					return i
				}
			}
		}
	}
	if i := strings.Index(s[at:], sub); i >= 0 {
		return at + i
	}
	return -1
}

// LastIndex is strings.LastIndex, which has no vectorised form.
func LastIndex(s, sub string) int {
	at := len(s) - len(sub) - 7
	if sub != "" && len(sub) <= maxFilteredPattern {
		for f := filterFor(sub); at >= 0; at -= 8 {
			for found := f.passes(s, at); found != 0; found &^= 1 << (bits.Len64(found) - 1) {
				if i := at + bits.Len64(found)/8 - 1; s[i:i+len(sub)] == sub {
					return i
				}
			}
		}
	}
	return strings.LastIndex(s[:at+len(sub)+7], sub)
}

// PlainPrefixLen returns the length of the printable ASCII, other than a backslash and quote, that starts s.
func PlainPrefixLen(s string, quote byte) int {
	i := 0
	for ; i+8 <= len(s); i += 8 {
		w := word(s[i:])
		if special := bytesWithin(w, ' ', '~') ^ highBits | bytesEqual(w, quote) | bytesEqual(w, '\\'); special != 0 {
			return i + bits.TrailingZeros64(special)/8
		}
	}
	if i == len(s) {
		return i
	} else if w := lastBytes(s); bytesWithin(w, ' ', '~')&^bytesEqual(w, quote)&^bytesEqual(w, '\\') == highBits {
		return len(s)
	}
	for i < len(s) && s[i]-' ' <= '~'-' ' && s[i] != quote && s[i] != '\\' {
		i++
	}
	return i
}
