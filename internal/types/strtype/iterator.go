package strtype

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
)

//py:iterator str_iterator

//py:slot str.__iter__
func iterate(s *object.Str) *object.StrIterator { return s.Iter() }

//py:slot str_iterator.__next__
func next(it *object.StrIterator) object.Value { return it.Step() }

// remaining returns the number of characters left.
//
//py:method str_iterator.__length_hint__()
func remaining(it *object.StrIterator) int { return it.Str.Len() - it.Str.IndexAt(it.Offset) }

// reduceIterator returns what pickle needs to rebuild the iterator.
//
//py:method str_iterator.__reduce__()
func reduceIterator(t *object.Thread, it *object.StrIterator) (*object.Tuple, error) {
	iter, err := collection.Reducer(t, "iter")
	if err != nil {
		return nil, err
	}
	if it.Offset == len(it.Str.Text()) {
		return object.NewPair(iter, object.NewTuple(object.EmptyStr.Value()).Value()), nil
	}
	return object.NewTuple(iter, object.NewTuple(it.Str.Value()).Value(), object.Int(it.Str.IndexAt(it.Offset))), nil
}

// setPosition moves an unpickled iterator to its place.
//
//py:method str_iterator.__setstate__(state, /)
func setPosition(it *object.StrIterator, index int) {
	it.Offset = it.Str.Offset(min(max(index, 0), it.Str.Len()))
}
