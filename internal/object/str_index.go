package object

import (
	"sort"
	"unicode/utf8"
	"unsafe"

	"github.com/krait/krait/internal/fence"
	"github.com/krait/krait/internal/text"
)

// A charIndex finds a character of a long non-ASCII string in constant time,
// for little more than a byte per character.
type charIndex struct {
	starts []int   // the byte offset of each group of characters
	lows   []uint8 // the low byte of each character's offset
}

func (index *charIndex) offset(i int) int {
	start := index.starts[uint(i)/indexGroup]
	return start + int(index.lows[i]-uint8(start))
}

// indexGroup characters of up to four bytes each all start within 256 bytes.
const indexGroup = 64

// Near either end a scan is cheaper than building the index.
const scanDistance = 16

func (s *Str) charIndex() *charIndex {
	long := (*longStr)(unsafe.Pointer(s))
	if index := long.index; index != nil {
		return index
	}
	index := &charIndex{make([]int, long.length/indexGroup+1), make([]uint8, long.length+1)}
	lows, count := index.lows, 0
	for offset, b := range []byte(s.text) {
		lows[count] = uint8(offset) // what a continuation byte stores is overwritten
		count += int(bit(utf8.RuneStart(b)))
	}
	lows[count] = uint8(len(s.text))
	for group := 1; group < len(index.starts); group++ {
		index.starts[group] = index.starts[group-1] + int(lows[group*indexGroup]-lows[(group-1)*indexGroup]-1) + 1
	}
	fence.Stores()
	long.index = index
	return index
}

// Offset returns the byte offset of character i, for i from 0 to s.Len().
func (s *Str) Offset(i int) int {
	if s.IsASCII() {
		return i
	}
	return s.wideOffset(i)
}

func (s *Str) wideOffset(i int) int {
	length := (*wideStr)(unsafe.Pointer(s)).length
	if s.meta&strLong != 0 {
		index := (*longStr)(unsafe.Pointer(s)).index
		if index == nil && min(i, length-i) > scanDistance {
			index = s.charIndex()
		}
		if index != nil {
			return index.offset(i)
		}
	}
	if length-i > min(i, scanDistance) {
		return text.RuneOffset(s.text, i)
	}
	offset := len(s.text)
	for length > i {
		if offset--; utf8.RuneStart(s.text[offset]) {
			length--
		}
	}
	return offset
}

// IndexAt is the inverse of Offset.
func (s *Str) IndexAt(offset int) int {
	if s.IsASCII() {
		return offset
	}
	if s.meta&strLong == 0 || offset <= maxInlineText {
		return text.RuneCount(s.text[:offset])
	}
	if len(s.text)-offset <= maxInlineText {
		return s.Len() - text.RuneCount(s.text[offset:])
	}
	starts := s.charIndex().starts
	group := sort.SearchInts(starts, offset+1) - 1
	return group*indexGroup + text.RuneCount(s.text[starts[group]:offset])
}

func bit(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}
