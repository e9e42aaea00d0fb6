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

// endsMatch marks the first eight places in s at which both ends of sub agree.
func endsMatch(s, sub string) uint64 {
	last := len(sub) - 1
	return zeroBytes((word(s) ^ uint64(sub[0])*lowBits) | (word(s[last:]) ^ uint64(sub[last])*lowBits))
}

// Checking each place where the ends agree takes linear time only for patterns of bounded length.
const maxFilteredPattern = 32

// Index is strings.Index, but quicker for a match that is near, as in a loop over all of them.
func Index(s, sub string) int {
	if len(sub) == 1 {
		return strings.IndexByte(s, sub[0])
	}
	const near = 256
	at := 0
	for ; uint(len(sub)-1) < maxFilteredPattern && at < near && at+len(sub)+7 <= len(s); at += 8 {
		for found := endsMatch(s[at:], sub); found != 0; found &= found - 1 {
			if i := at + bits.TrailingZeros64(found)/8; s[i:i+len(sub)] == sub {
				return i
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
	for uint(len(sub)-1) < maxFilteredPattern && len(s) >= len(sub)+7 {
		at := len(s) - len(sub) - 7
		for found := bits.ReverseBytes64(endsMatch(s[at:], sub)); found != 0; found &= found - 1 {
			if i := at + 7 - bits.TrailingZeros64(found)/8; s[i:i+len(sub)] == sub {
				return i
			}
		}
		s = s[:len(s)-8]
	}
	return strings.LastIndex(s, sub)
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
	for i < len(s) && s[i]-' ' <= '~'-' ' && s[i] != quote && s[i] != '\\' {
		i++
	}
	return i
}
