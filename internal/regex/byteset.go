package regex

import "math/bits"

// endOfText stands in for the next byte where there is none.
const endOfText = 256

// A byteSet is a set of things that can come next in a subject: bytes, and endOfText.
type byteSet [5]uint64

func byteRange(low, high int) (s byteSet) {
	for b := low; b <= high; b++ {
		s.add(b)
	}
	return s
}

func (s *byteSet) add(b int)      { s[b/64] |= 1 << (b % 64) }
func (s *byteSet) has(b int) bool { return s[uint(b)/64]>>(uint(b)%64)&1 != 0 }

// admits reports whether what comes at pos is in the set.
func (s *byteSet) admits(subject string, pos int) bool {
	if uint(pos) < uint(len(subject)) {
		b := subject[pos]
		return s[b/64]>>(b%64)&1 != 0
	}
	return s[endOfText/64] != 0
}

func (s byteSet) union(other byteSet) byteSet {
	for i := range s {
		s[i] |= other[i]
	}
	return s
}

func (s byteSet) intersection(other byteSet) byteSet {
	for i := range s {
		s[i] &= other[i]
	}
	return s
}

func (s byteSet) without(other byteSet) byteSet {
	for i := range s {
		s[i] &^= other[i]
	}
	return s
}

func (s byteSet) empty() bool { return s == byteSet{} }

// only returns the member of a set that has just one.
func (s byteSet) only() (member int, ok bool) {
	count := 0
	for i, word := range s {
		if count += bits.OnesCount64(word); word != 0 {
			member = 64*i + bits.TrailingZeros64(word)
		}
	}
	return member, count == 1
}

// A byteTable is a set of bytes in the form that is fastest to test.
type byteTable [256]bool

func (s byteSet) table() *byteTable {
	var table byteTable
	for b := range table {
		table[b] = s.has(b)
	}
	return &table
}
