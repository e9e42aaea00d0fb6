package text

import "encoding/binary"

// The algorithms look at eight bytes at a time, with no branch between them. A test of a word gives a
// mask, which has the top bit set in each byte that is of interest.

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// word loads the eight bytes at an offset; the compiler turns it into one instruction.
func word(s string, at int) uint64 {
	return binary.LittleEndian.Uint64(arrayOf[[8]byte](s[at : at+8])[:])
}

func halfWord(s string, at int) uint32 {
	return binary.LittleEndian.Uint32(arrayOf[[4]byte](s[at : at+4])[:])
}

func putWord(dst []byte, at int, w uint64) { binary.LittleEndian.PutUint64(dst[at:at+8], w) }

// leftover returns the bytes after the last whole word of s, followed by zeros.
func leftover(s string) uint64 {
	switch n := len(s); {
	case n >= 8:
		return word(s, n-8) >> 8 >> (^n & 7 * 8)
	case n >= 4:
		return uint64(halfWord(s, 0)) | uint64(halfWord(s, n-4))<<(n&3*8)
	case n > 0:
		return uint64(s[0]) | uint64(s[n/2])<<(n&2*4) | uint64(s[n-1])<<((n-1)&3*8)
	}
	return 0
}

// A padded string is read as words, with zeros after its end.
type padded struct {
	text string
	last uint64
}

func pad(s string) padded { return padded{s, leftover(s)} }

// word takes a multiple of eight.
func (p padded) word(at int) uint64 {
	if at+8 > len(p.text) {
		return p.last
	}
	return word(p.text, at)
}

// zeroBytes marks the bytes of w that are zero.
func zeroBytes(w uint64) uint64 { return ^(w&^highBits + ^uint64(highBits) | w) & highBits }

// bytesEqual marks the bytes of w that are c.
func bytesEqual(w uint64, c byte) uint64 { return zeroBytes(w ^ uint64(c)*lowBits) }

// bytesWithin marks the bytes of w that are from first to last, both ASCII.
func bytesWithin(w uint64, first, last byte) uint64 {
	low := w &^ highBits
	return (low + uint64(0x80-first)*lowBits) &^ (low + uint64(0x7F-last)*lowBits) &^ w & highBits
}

// continuationBytes counts the bytes of w that have the form 10xxxxxx.
func continuationBytes(w uint64) int {
	return int((w &^ (w << 1) & highBits >> 7) * lowBits >> 56)
}

// A stretch of this many bytes is summed up in a bitmap, with a bit for each. Where its separators are
// cannot be predicted, but a loop over the bitmap is mispredicted only at its end.
const stretch = 64

// bitmapOf returns the bits for the mask of the word at an offset.
func bitmapOf(mask uint64, at int) uint64 {
	return mask * 0x0002040810204081 >> 56 << (at & (stretch - 1))
}
