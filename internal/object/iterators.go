package object

import (
	"github.com/krait/krait/internal/heap"
	"github.com/krait/krait/internal/text"
)

// The iterators that loops step without a call. Each field is one word that is
// checked on use, so racing threads can repeat or skip items, and nothing worse.

// A ListIterator walks a list. List is nil once it is exhausted.
type ListIterator struct {
	Object
	List  *List
	Index int
	_     bool // see sequenceIterator
}

// A TupleIterator walks a tuple.
type TupleIterator struct {
	Object
	Tuple *Tuple
	Index int
	_     bool // see sequenceIterator
}

// A RangeIterator walks a range whose items are all immediate.
type RangeIterator struct {
	Object
	Current, Stride, Remaining int
}

// A StrIterator walks a str.
type StrIterator struct {
	Object
	Str    *Str
	Offset int // in bytes
}

// An Enumerate pairs the items of an iterator with a count, which is a plain int.
type Enumerate struct {
	Object
	Source, Count Value
}

// A Zip steps several iterators together.
type Zip struct {
	Object
	Sources *Tuple
	Strict  bool
}

// Iter returns an iterator over the list.
func (l *List) Iter() *ListIterator {
	return heap.Copy(ListIterator{Object: Object{&ListIteratorType.root}, List: l})
}

// Step returns the next item, or Null.
func (it *ListIterator) Step(t *Thread) Value {
	l := it.List
	if l == nil {
		return Null
	}
	if v, sure := l.Peek(it.Index); sure {
		it.Index++
		return v
	}
	v := l.Get(t, it.Index)
	if v.IsNull() {
		it.List = nil
	} else {
		it.Index++
	}
	return v
}

// Peek is [List.Peek] for the next item.
func (it *ListIterator) Peek() (Value, bool) {
	if l := it.List; l != nil {
		return l.Peek(it.Index)
	}
	return Value{}, false
}

// Iter returns an iterator over the tuple.
func (tuple *Tuple) Iter() *TupleIterator {
	return heap.Copy(TupleIterator{Object: Object{&TupleIteratorType.root}, Tuple: tuple})
}

// Step returns the next item, or Null.
func (it *TupleIterator) Step() Value {
	tuple, i := it.Tuple, it.Index
	if uint(i) >= uint(tuple.length.n) {
		return Value{}
	}
	it.Index = i + 1
	return tuple.At(i)
}

// NewRangeIterator returns an iterator over count immediate ints.
func NewRangeIterator(start, step, count int) *RangeIterator {
	return heap.Copy(RangeIterator{Object{&RangeIteratorType.root}, start, step, count})
}

// RangeLength returns the length of a range whose parts are immediate.
func RangeLength(start, stop, step int) int {
	switch {
	case step == 1:
		return max(stop-start, 0)
	case step > 0 && start < stop:
		return (stop-start-1)/step + 1
	case step < 0 && start > stop:
		return (start-stop-1)/-step + 1
	}
	return 0
}

// Step returns the next item, or Null.
func (it *RangeIterator) Step() Value {
	n := it.Current
	if it.Remaining <= 0 || !FitsSmallInt(n) { // only a race can step past the last item
		return Value{}
	}
	it.Current = n + it.Stride
	it.Remaining--
	return SmallInt(n)
}

// Iter returns an iterator over the characters.
func (s *Str) Iter() *StrIterator { return heap.Copy(StrIterator{Object{&StrIteratorType.root}, s, 0}) }

// Step returns the next character, or Null.
func (it *StrIterator) Step() Value {
	s, offset := it.Str.text, it.Offset
	if offset >= len(s) {
		return Null
	}
	if c := s[offset]; c < 0x80 {
		it.Offset = offset + 1
		return ASCIIChars[c].Value()
	}
	r, size := text.DecodeRune(s[offset:])
	it.Offset = offset + size
	return Char(r).Value()
}
