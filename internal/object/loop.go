package object

import (
	"unsafe"

	"github.com/krait/krait/internal/heap"
)

// Go's allocator is most of the cost of a short loop (container_comprehensions),
// so a thread reuses the iterators that only a loop has seen, and carves small
// objects that refer to nothing from the same blocks as its strings.

// A sequenceIterator is a ListIterator or a TupleIterator, which have one layout.
type sequenceIterator struct {
	Object
	sequence Value
	index    int
	private  bool
}

type spareIterators struct {
	stack [4]*sequenceIterator
	count uint
}

// LoopOver returns an iterator of the given type over a list or a tuple, for a
// loop that shows it to nothing else and passes it to EndLoop when it is exhausted.
func (t *Thread) LoopOver(typ *Type, sequence Value) Value {
	var it *sequenceIterator
	if spares := &t.spareIterators; spares.count > 0 {
		spares.count--
		it, spares.stack[spares.count%4] = spares.stack[spares.count%4], nil
	} else {
		it = heap.New[sequenceIterator]()
	}
	it.shape, it.sequence, it.index, it.private = &typ.root, sequence, 0, true
	return it.Value()
}

// EndLoop takes back an exhausted list or tuple iterator, if it came from LoopOver.
func (t *Thread) EndLoop(iterator Value) {
	if it, spares := Cast[sequenceIterator](iterator), &t.spareIterators; it.private && spares.count < 4 {
		it.sequence, it.private = Value{}, false
		spares.stack[spares.count] = it
		spares.count++
	}
}

// NewRangeIterator is the function of that name, but faster.
func (t *Thread) NewRangeIterator(start, step, count int) *RangeIterator {
	it := (*RangeIterator)(t.strings.carve(int(unsafe.Sizeof(RangeIterator{}))))
	*it = RangeIterator{Object{&RangeIteratorType.root}, start, step, count}
	return it
}

// IsStatic reports whether v is immediate or None, and so needs nothing to keep it alive.
func (v Value) IsStatic() bool { return !v.IsPointer() || v.IsNone() }

// NewPair is the function of that name, but faster if both items are static.
func (t *Thread) NewPair(a, b Value) *Tuple {
	if !a.IsStatic() || !b.IsStatic() {
		return NewPair(a, b)
	}
	words := (*[headerWords + 2]uint64)(t.strings.carve((headerWords + 2) * WordSize))
	tuple := (*Tuple)(unsafe.Pointer(words))
	tuple.shape, tuple.length = &TupleType.root, count{2, countTag}
	words[headerWords], words[headerWords+1] = a.Bits(), b.Bits()
	return tuple
}

// NewTriple is NewPair for three items.
func (t *Thread) NewTriple(a, b, c Value) *Tuple {
	if !a.IsStatic() || !b.IsStatic() || !c.IsStatic() {
		triple := (*Tuple)(AllocWords(headerWords + 3))
		*triple = Tuple{Object{&TupleType.root}, count{3, countTag}}
		items := triple.Items()
		items[0], items[1], items[2] = a, b, c
		return triple
	}
	words := (*[headerWords + 3]uint64)(t.strings.carve((headerWords + 3) * WordSize))
	tuple := (*Tuple)(unsafe.Pointer(words))
	tuple.shape, tuple.length = &TupleType.root, count{3, countTag}
	words[headerWords], words[headerWords+1], words[headerWords+2] = a.Bits(), b.Bits(), c.Bits()
	return tuple
}
