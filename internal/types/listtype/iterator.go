package listtype

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
)

//py:iterator list_iterator

//py:slot list.__iter__
func iterate(l *object.List) *object.ListIterator { return l.Iter() }

//py:slot list_iterator.__next__
func next(t *object.Thread, it *object.ListIterator) object.Value { return it.Step(t) }

//py:method list_iterator.__length_hint__()
func lengthHint(it *object.ListIterator) int {
	if l := it.List; l != nil && it.Index >= 0 {
		return max(0, l.Len()-it.Index)
	}
	return 0
}

//py:method list_iterator.__reduce__()
func reduce(t *object.Thread, it *object.ListIterator) (*object.Tuple, error) {
	iter, err := collection.Reducer(t, "iter")
	return reduction(iter, it.List, it.Index), err
}

func reduction(function object.Value, l *object.List, index int) *object.Tuple {
	if l == nil || index < 0 {
		return collection.Reduction(function, object.NewList().Value())
	}
	return collection.Reduction(function, l.Value(), object.Int(index))
}

//py:method list_iterator.__setstate__(object, /)
func setState(it *object.ListIterator, index int) {
	if l := it.List; l != nil {
		it.Index = max(-1, min(index, l.Len()))
	}
}

// A reverseIterator's list is nil once it is exhausted.
type reverseIterator object.ListIterator

//py:iterator list_reverseiterator
var reverseIteratorType = object.Define[reverseIterator]("list_reverseiterator", nil, 0)

// reversed returns an iterator that starts at the last item.
//
//py:method list.__reversed__()
func reversed(l *object.List) *reverseIterator {
	it := object.New[reverseIterator](reverseIteratorType)
	it.List, it.Index = l, l.Len()-1
	return it
}

//py:slot list_reverseiterator.__next__
func (it *reverseIterator) next(t *object.Thread) object.Value {
	l := it.List
	if l == nil {
		return object.Null
	}
	item := l.Get(t, it.Index)
	if it.Index--; item.IsNull() {
		it.List = nil
	}
	return item
}

//py:method list_reverseiterator.__length_hint__()
func (it *reverseIterator) lengthHint() int {
	if l := it.List; l != nil && it.Index < l.Len() {
		return it.Index + 1
	}
	return 0
}

//py:method list_reverseiterator.__reduce__()
func (it *reverseIterator) reduce(t *object.Thread) (*object.Tuple, error) {
	reversed, err := collection.Reducer(t, "reversed")
	return reduction(reversed, it.List, it.Index), err
}

//py:method list_reverseiterator.__setstate__(object, /)
func (it *reverseIterator) setState(index int) {
	if l := it.List; l != nil {
		it.Index = max(-1, min(index, l.Len()-1))
	}
}
