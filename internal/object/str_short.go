package object

import (
	"sync/atomic"
	"unsafe"

	"github.com/krait/krait/internal/text"
)

// Allocation is most of the cost of a short string (text_log_parsing,
// text_scanner), so a thread carves them from small blocks. A string that
// survives keeps its block alive, which wastes at most strBlockSize bytes.
const (
	strBlockSize  = 256
	maxCarvedText = 40
)

type strBlock struct {
	memory *[strBlockSize / WordSize]uint64
	free   int // the bytes at its start that are not yet used
}

// AllocStr is the function of that name, but faster.
func (t *Thread) AllocStr(size, length int) (*Str, []byte) {
	if uint(size-1) >= maxCarvedText {
		return AllocStr(size, length)
	}
	block, total := &t.strings, inlineStrSize(size, length)
	if block.free < total {
		block.memory, block.free = new([strBlockSize / WordSize]uint64), strBlockSize
	}
	block.free -= total
	return initInlineStr(unsafe.Add(unsafe.Pointer(block.memory), block.free), size, length)
}

// CopyStr is the function of that name, but faster.
func (t *Thread) CopyStr(scratch []byte) *Str {
	return t.CopyText(text.View(scratch), text.RuneCount(text.View(scratch)))
}

// CopyText returns a str with a copy of s, which is length characters long.
func (t *Thread) CopyText(s string, length int) *Str {
	if len(s) == 1 {
		return &ASCIIChars[s[0]&0x7f]
	}
	result, data := t.AllocStr(len(s), length)
	text.Put(data, s)
	return result
}

// SliceStr is [Str.Slice], but faster.
func (t *Thread) SliceStr(s *Str, start, end int) *Str {
	return t.partOf(s, s.text[s.Offset(start):s.Offset(end)], end-start)
}

// Substring is [Str.Substring], but faster.
func (t *Thread) Substring(s *Str, part string) *Str {
	if s.IsASCII() {
		return t.partOf(s, part, len(part))
	}
	return t.partOf(s, part, text.RuneCount(part))
}

func (t *Thread) partOf(s *Str, part string, length int) *Str {
	if len(part) > maxCarvedText || len(part) == len(s.text) {
		return s.sub(part, length)
	}
	return t.CopyText(part, length)
}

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
