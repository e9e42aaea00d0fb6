package bytestype

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
)

// An iterator walks bytes or a bytearray. Its Sequence is Null once it is exhausted.
type iterator object.IndexIterator

var arrayIteratorType = object.Define[iterator]("bytearray_iterator", nil, 0)

//py:iterator bytes_iterator
//py:iterator bytearray_iterator

//py:slot bytes.__iter__
//py:slot bytearray.__iter__
func iterate(self object.Value) *iterator {
	cls := object.BytesIteratorType
	if isArray(self) {
		cls = arrayIteratorType
	}
	it := object.New[iterator](cls)
	it.Sequence = self
	return it
}

func (it *iterator) contents(t *object.Thread) string { return contents(t, it.Sequence.OrNone()) }

func init() {
	object.BytesType.AppendItems = func(t *object.Thread, items []object.Value, self object.Value) []object.Value {
		for _, b := range []byte(contents(t, self)) {
			items = append(items, object.SmallInt(int(b)))
		}
		return items
	}
	object.ByteArrayType.AppendItems = object.BytesType.AppendItems
}

//py:slot bytes_iterator.__next__
//py:slot bytearray_iterator.__next__
func (it *iterator) next(t *object.Thread) object.Value {
	var data string
	if source := it.Sequence; !source.IsNull() && source.Is(object.BytesType) {
		data = object.Cast[object.Bytes](source).Text()
	} else {
		data = it.contents(t)
	}
	i := it.Index
	if i >= len(data) {
		it.Sequence = object.Null
		return object.Null
	}
	it.Index = i + 1
	return object.SmallInt(int(data[i]))
}

// remaining returns the number of bytes left.
//
//py:method bytes_iterator.__length_hint__()
//py:method bytearray_iterator.__length_hint__()
func (it *iterator) remaining(t *object.Thread) int { return max(len(it.contents(t))-it.Index, 0) }

// reduce returns what pickle needs to rebuild the iterator.
//
//py:method bytes_iterator.__reduce__()
//py:method bytearray_iterator.__reduce__()
func (it *iterator) reduce(t *object.Thread) (*object.Tuple, error) {
	iter, err := collection.Reducer(t, "iter")
	if err != nil {
		return nil, err
	}
	if source := it.Sequence; !source.IsNull() {
		return collection.Reduction(iter, source, object.Int(it.Index)), nil
	}
	return collection.Reduction(iter, object.EmptyTuple.Value()), nil
}

// setPosition moves an unpickled iterator to its place.
//
//py:method bytes_iterator.__setstate__(state, /)
//py:method bytearray_iterator.__setstate__(state, /)
func (it *iterator) setPosition(t *object.Thread, index int) {
	it.Index = min(max(index, 0), len(it.contents(t)))
}
