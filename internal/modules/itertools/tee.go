package itertools

import "github.com/krait/krait/internal/object"

// A teeSource is the iterator that a family of tees shares. Its lock guards them all.
type teeSource struct {
	lock     object.Lock
	iterator object.Value
	running  bool
}

// A teeChunk holds items that some tee has yet to yield. Those that all have passed are garbage.
type teeChunk struct {
	items  [30]object.Value
	filled int
	next   *teeChunk
}

type tee struct {
	object.Object
	source   *teeSource
	chunk    *teeChunk
	position int
}

// One of several independent iterators over the same items.
//
//py:iterator _tee
var teeType = object.Define[tee]("itertools._tee", nil, object.Weakrefs)

//py:slot _tee.__new__(iterable, /)
func newTee(t *object.Thread, _ *object.Type, iterable object.Value) (*tee, error) {
	iterator, err := t.Iter(iterable)
	if err != nil {
		return nil, err
	}
	if iterator.Is(teeType) {
		return object.Cast[tee](iterator).copy(t), nil
	}
	result := object.New[tee](teeType)
	result.source, result.chunk = &teeSource{iterator: iterator}, new(teeChunk)
	return result, nil
}

// copy returns an independent iterator at the same place.
//
//py:method _tee.__copy__()
func (it *tee) copy(t *object.Thread) *tee {
	t.Lock(&it.source.lock)
	defer t.Unlock()
	return new(*it)
}

//py:slot _tee.__next__
func (it *tee) next(t *object.Thread) (object.Value, error) {
	if !t.Shared && it.position < it.chunk.filled {
		it.position++
		return it.chunk.items[it.position-1], nil
	}
	source := it.source
	t.Lock(&source.lock)
	defer t.Unlock()
	if it.position == len(it.chunk.items) {
		if it.chunk.next == nil {
			it.chunk.next = new(teeChunk)
		}
		it.chunk, it.position = it.chunk.next, 0
	}
	if chunk := it.chunk; it.position == chunk.filled {
		if source.running {
			return object.Null, object.RuntimeError.Errorf("cannot re-enter the tee iterator")
		}
		source.running = true
		item, err := object.Null, t.Reserve(object.WordSize)
		if err == nil {
			item, err = t.Next(source.iterator)
		}
		if source.running = false; item.IsNull() {
			return item, err
		}
		chunk.items[chunk.filled] = item
		chunk.filled++
	}
	it.position++
	return it.chunk.items[it.position-1], nil
}

// split returns n independent iterators over the items of one iterable.
//
//py:function itertools.tee(iterable, n=2, /)
func split(t *object.Thread, iterable object.Value, n int) (*object.Tuple, error) {
	switch {
	case n < 0:
		return nil, object.ValueError.Errorf("n must be >= 0")
	case n == 0:
		return object.EmptyTuple, nil
	}
	if err := t.ReserveEntries(n, teeType.BasicSize()+object.WordSize); err != nil {
		return nil, err
	}
	first, err := newTee(t, teeType, iterable)
	if err != nil {
		return nil, err
	}
	tees := object.AllocTuple(n)
	for i := range n {
		tees.Items()[i] = first.copy(t).Value()
	}
	return tees, nil
}
