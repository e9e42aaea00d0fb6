package object

import (
	"sync/atomic"
	"unsafe"

	"github.com/krait/krait/internal/text"
)

// Strings of one character are made a page at a time and kept, so that indexing
// allocates nothing (text_unicode). The limit takes in every living script and the emoji.
const (
	charPageSize = 64
	keptChars    = 0x20000
)

// A charPage holds words, not Strs, so that the collector does not scan it.
type charPage [charPageSize][unsafe.Sizeof(wideStr{})/WordSize + 1]uint64

var charPages [keptChars / charPageSize]atomic.Pointer[charPage]

// Char returns the str of one character.
func Char(r rune) *Str {
	switch code := uint32(r); {
	case code < 0x80:
		return &ASCIIChars[code]
	case code < keptChars:
		if page := charPages[code/charPageSize].Load(); page != nil {
			return (*Str)(unsafe.Pointer(&page[code%charPageSize]))
		}
	}
	return newChar(r)
}

func newChar(r rune) *Str {
	if r >= keptChars {
		return NewStrOfLength(text.FromRune(r), 1)
	}
	page, first := new(charPage), r-r%charPageSize
	for i := range page {
		_, data := initInlineStr(unsafe.Pointer(&page[i]), text.RuneLen(first), 1)
		text.AppendRune(data[:0], first+rune(i))
	}
	charPages[r/charPageSize].CompareAndSwap(nil, page)
	return Char(r)
}
