package object

import (
	"sync/atomic"
	"unsafe"

	"github.com/krait/krait/internal/heap"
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
	return initInlineStr(t.strings.carve(inlineStrSize(size, length)), size, length)
}

func (block *strBlock) carve(size int) unsafe.Pointer {
	if block.free < size {
		block.memory, block.free = heap.New[[strBlockSize / WordSize]uint64](), strBlockSize
	}
	block.free -= size
	return unsafe.Add(unsafe.Pointer(block.memory), block.free)
}

// AllocBytes is the function of that name, but faster.
func (t *Thread) AllocBytes(size int) (*Bytes, []byte) {
	if uint(size-1) >= maxCarvedText {
		return AllocBytes(size)
	}
	return initInlineBytes(t.strings.carve(inlineBytesWords(size)*WordSize), size)
}

// SliceBytes returns the bytes from start to end, which must be in range.
func (t *Thread) SliceBytes(b *Bytes, start, end int) (*Bytes, error) {
	if end-start == len(b.data) {
		return b, nil
	}
	return t.joinBytes(b.data[start:end], "")
}

// ConcatBytes returns a + b.
func (t *Thread) ConcatBytes(a, b *Bytes) (*Bytes, error) {
	switch {
	case len(b.data) == 0:
		return a, nil
	case len(a.data) == 0:
		return b, nil
	}
	return t.joinBytes(a.data, b.data)
}

func (t *Thread) joinBytes(a, b string) (*Bytes, error) {
	if err := t.Reserve(len(a) + len(b)); err != nil {
		return nil, err
	}
	result, data := t.AllocBytes(len(a) + len(b))
	text.Put(text.Put(data, a), b)
	return result, nil
}

// CopyStr is the function of that name, but faster.
func (t *Thread) CopyStr(scratch []byte) *Str {
	return t.CopyText(text.View(scratch), text.RuneCount(text.View(scratch)))
}

// CopyText returns a str with a copy of s, which is length characters long.
func (t *Thread) CopyText(s string, length int) *Str {
	size := len(s)
	if size == 1 {
		return &ASCIIChars[s[0]&0x7f]
	}
	// The usual case, a word or two of ASCII, is spelled out to spare it two calls.
	if size == length && uint(size-1) < 16 {
		result, data := initInlineStr(t.strings.carve(inlineStrSize(size, size)), size, size)
		switch dst, src := unsafe.Pointer(&data[0]), unsafe.Pointer(unsafe.StringData(s)); {
		case size >= 8:
			copyEnds[[8]byte](dst, src, size-8)
		case size >= 4:
			copyEnds[[4]byte](dst, src, size-4)
		default:
			copyEnds[[2]byte](dst, src, size-2)
		}
		return result
	}
	result, data := t.AllocStr(size, length)
	text.Put(data, s)
	return result
}

// copyEnds copies a T from the start and another, which may overlap it, from the offset last.
func copyEnds[T any](dst, src unsafe.Pointer, last int) {
	*(*T)(dst), *(*T)(unsafe.Add(dst, last)) = *(*T)(src), *(*T)(unsafe.Add(src, last))
}

// A spare list must not keep much alive, nor waste much room if it is used for a list that is kept.
const maxSpareText, maxSpareRoom = 1024, 4

// SpareParts offers a list that came from Substrings(s) for a later call to fill again. The caller may
// still read it, until it runs anything else.
func (t *Thread) SpareParts(s *Str, list *List) {
	if len(s.text) <= maxSpareText && list.isInline(list.block) {
		t.spareParts = list
	}
}

// Substrings returns a list of parts that were cut from the text of s.
func (t *Thread) Substrings(s *Str, parts []string) (*List, error) {
	if err := t.ReserveEntries(len(parts), int(unsafe.Sizeof(wideStr{}))+WordSize); err != nil || len(parts) == 0 {
		return NewList(), err
	}
	list := t.spareParts
	if list != nil && len(parts) <= list.Cap() && len(parts) >= list.Cap()-maxSpareRoom {
		t.spareParts = nil
		list.block.truncate(min(len(parts), list.Len()))
	} else {
		list = allocList(len(parts), false)
	}
	for i, part := range parts {
		var item *Str
		if len(part) <= maxCarvedText && s.IsASCII() {
			item = t.CopyText(part, len(part))
		} else {
			item = t.Substring(s, part)
		}
		*list.block.slot(i) = item.Value()
	}
	list.block.length.n = uint32(len(parts))
	return list, nil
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
