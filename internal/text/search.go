package text

import (
	"math/bits"
	"strings"
)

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
	return zeroBytes((word(s, at) ^ f.first) | (word(s, at+f.distance) ^ f.last))
}

// stride is how many places skip rules out at once.
const stride = 32

// skip moves by a stride, forwards or backwards, for as long as there is a whole one in which no place passes.
func (f filter) skip(s string, at, step int) int {
	for ; at >= 0 && at+f.distance+stride <= len(s); at += step {
		firsts, lasts := s[at:at+stride], s[at+f.distance:at+f.distance+stride]
		a, b := (word(firsts, 0)^f.first)|(word(lasts, 0)^f.last), (word(firsts, 8)^f.first)|(word(lasts, 8)^f.last)
		c, d := (word(firsts, 16)^f.first)|(word(lasts, 16)^f.last), (word(firsts, 24)^f.first)|(word(lasts, 24)^f.last)
		if ((a-lowBits)&^a|(b-lowBits)&^b|(c-lowBits)&^c|(d-lowBits)&^d)&highBits != 0 {
			break
		}
	}
	return at
}

// Index is strings.Index, but quicker for a match that is near, as in a loop over all of them, and for a
// pattern whose first byte is common.
func Index(s, sub string) int {
	if len(sub) == 1 {
		return strings.IndexByte(s, sub[0])
	} else if sub == "" || len(sub) > maxFilteredPattern || len(s) < len(sub)+7 {
		return strings.Index(s, sub)
	}
	f, last := filterFor(sub), len(s)-len(sub)-7
	for at, end := 0, 4*stride; ; {
		for ; at < end; at += 8 {
			at = min(at, last) // the last word overlaps the one before
			for found := f.passes(s, at); found != 0; found &= found - 1 {
				if i := at + bits.TrailingZeros64(found)/8; len(sub) == 2 || s[i:i+len(sub)] == sub {
					return i
				}
			}
			if at == last {
				return -1
			}
		}
		at = skipToCandidate(s, sub, f, at)
		end = at + stride
	}
}

// skipToCandidate passes over places where sub cannot start. The vectorised search for its first byte is the
// quickest way if that is rare, and the filter if it is common.
func skipToCandidate(s, sub string, f filter, at int) int {
	const rare, filtered = 128, 1024
	gap := strings.IndexByte(s[at:], sub[0])
	if gap < 0 {
		return len(s)
	} else if at += gap; gap >= rare {
		return at
	}
	return f.skip(s[:min(at+filtered, len(s))], at, stride)
}

// LastIndex is strings.LastIndex, which has no vectorised form.
func LastIndex(s, sub string) int {
	at := len(s) - len(sub) - 7
	if sub != "" && len(sub) <= maxFilteredPattern {
		for f, words := filterFor(sub), 1; at >= 0; at, words = at-8, words+1 {
			for found := f.passes(s, at); found != 0; found &^= 1 << (bits.Len64(found) - 1) {
				if i := at + bits.Len64(found)/8 - 1; s[i:i+len(sub)] == sub {
					return i
				}
			}
			if words%(stride/8) == 0 {
				at = f.skip(s, at-stride, -stride) + stride
			}
		}
	}
	return strings.LastIndex(s[:at+len(sub)+7], sub)
}

// PlainPrefixLen returns the length of the printable ASCII, other than a backslash and quote, that starts s.
func PlainPrefixLen(s string, quote byte) int {
	i := 0
	for ; i+8 <= len(s); i += 8 {
		if special := specialBytes(word(s, i), quote); special != 0 {
			return i + bits.TrailingZeros64(special)/8
		}
	}
	return i + bits.TrailingZeros64(specialBytes(leftover(s), quote))/8 // the padding is special
}

// specialBytes marks the first byte of w that is not plain, and maybe some after it.
func specialBytes(w uint64, quote byte) uint64 {
	return (w | (w + lowBits) | (w - ' '*lowBits) | (w ^ uint64(quote)*lowBits - lowBits) | (w ^ '\\'*lowBits - lowBits)) & highBits
}

// VerbatimPrefixLen is PlainPrefixLen that also passes every byte above printable ASCII.
func VerbatimPrefixLen(s string, quote byte) int {
	for i, words := 0, pad(s); ; i += 8 {
		w := words.word(i)
		if special := ((w - ' '*lowBits) | (w ^ uint64(quote)*lowBits - lowBits) | (w ^ '\\'*lowBits - lowBits)) &^ w & highBits; special != 0 {
			return i + bits.TrailingZeros64(special)/8
		}
	}
}
