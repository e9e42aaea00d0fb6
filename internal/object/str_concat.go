package object

import (
	"sync/atomic"
	"unsafe"

	"github.com/krait/krait/internal/heap"
	"github.com/krait/krait/internal/text"
)

// An appendBuffer backs a chain of strings, each a prefix of the next. Only the
// longest may claim the spare room, which makes `s += piece` amortised O(1).
// The text follows the buffer in memory, so a string finds it without a pointer.
type appendBuffer struct {
	first    [strHeader / WordSize]uintptr // the first string, if that is ASCII
	used     int64                         // claimed atomically once threads share the interpreter
	capacity int
	appends  int // changed only by the thread that has just claimed room
}

// Once a chain has this many strings, they are allocated this many at a time.
// They all share one buffer, so none keeps anything large alive for another.
const chainBlock = 8

func (b *appendBuffer) data() []byte {
	return unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(b), unsafe.Sizeof(*b))), b.capacity)
}

// Concat returns a + b.
func (t *Thread) Concat(a, b *Str) (*Str, error) {
	size, length := len(a.text)+len(b.text), a.Len()+b.Len()
	switch {
	case len(b.text) == 0:
		return a.Exact(), nil
	case len(a.text) == 0:
		return b.Exact(), nil
	case size <= maxCarvedText && MayCopyBlindly(a.text) && MayCopyBlindly(b.text):
		// Words are often built a character at a time (text_scanner), so this is a Draft spelled out.
		p, header := t.strings.carve(inlineStrSize(size, length)), headerSize(size, length)
		CopyBlindly(p, header+size, b.text)
		CopyBlindly(p, header+len(a.text), a.text)
		s, _ := initInlineStr(p, size, length)
		return s, nil
	case size <= maxInlineText:
		draft := t.Draft(size, length)
		draft.Prepend(b.text)
		draft.Prepend(a.text)
		return draft.Str(), nil
	}
	return t.appendStr(a, b, size, length)
}

func (t *Thread) appendStr(a, b *Str, size, length int) (*Str, error) {
	buffer, err := t.claimRoom(a, size)
	if err != nil {
		return nil, err
	}
	data := buffer.data()[:size]
	if len(b.text) == 1 {
		data[size-1] = b.text[0]
	} else {
		text.Put(data[len(a.text):], b.text)
	}
	var s *Str
	switch n := buffer.appends; {
	case size != length:
		s = newLongStr(StrType, "", length)
	case n == 0:
		buffer.appends++
		putHeader(unsafe.Pointer(buffer), &StrType.root, int(unsafe.Sizeof(*buffer)), size, strGrowable)
		return (*Str)(unsafe.Pointer(buffer)), nil
	case n < chainBlock:
		s = heap.New[Str]()
	case n%chainBlock == 0:
		s = &heap.New[[chainBlock]Str]()[0]
	default:
		s = (*Str)(unsafe.Add(unsafe.Pointer(a), unsafe.Sizeof(Str{})))
	}
	buffer.appends++
	s.shape, s.text = &StrType.root, text.Freeze(data)
	s.meta |= strGrowable
	return s, nil
}

// claimRoom returns a buffer that starts with the text of s, and is the caller's to fill up to size.
func (t *Thread) claimRoom(s *Str, size int) (*appendBuffer, error) {
	const header = int(unsafe.Sizeof(appendBuffer{}))
	capacity := size
	if s.meta&strGrowable != 0 {
		buffer := (*appendBuffer)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s.text)), -header))
		if size > buffer.capacity {
			capacity += min(size, max(size/2, 64<<10)) // the second append in a row suggests more to come
		} else if t.claim(&buffer.used, int64(len(s.text)), int64(size)) {
			return buffer, nil
		}
	}
	if err := t.Reserve(capacity); err != nil {
		return nil, err
	}
	buffer := (*appendBuffer)(allocScalars((header + capacity + WordSize - 1) / WordSize))
	buffer.used, buffer.capacity = int64(size), capacity
	copy(buffer.data(), s.text)
	return buffer, nil
}

// claim is compare-and-swap. Interned strings are shared between interpreters, but never growable.
func (t *Thread) claim(used *int64, from, to int64) bool {
	if t.Shared {
		return atomic.CompareAndSwapInt64(used, from, to)
	}
	if *used != from {
		return false
	}
	*used = to
	return true
}
