package array

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
)

var iteratorType = object.Define[iterator]("array.arrayiterator", nil, 0)

//py:iterator arrayiterator
type iterator struct {
	object.Object
	array *array // nil once exhausted
	index int
}

//py:slot array.__iter__ nolock
func (a *array) iter() *iterator {
	it := object.New[iterator](iteratorType)
	it.array = a
	return it
}

//py:slot arrayiterator.__next__
func (it *iterator) next(t *object.Thread) (object.Value, error) {
	a := it.array
	if a == nil {
		return object.Null, nil
	}
	t.Lock(&a.Lock)
	item, err := a.at(it.index)
	t.Unlock()
	if it.index++; item.IsNull() && err == nil {
		it.array = nil
	}
	return item, err
}

//py:method arrayiterator.__reduce__()
func (it *iterator) reduce(t *object.Thread) (*object.Tuple, error) {
	iter, err := collection.Reducer(t, "iter")
	if err != nil {
		return nil, err
	}
	if a := it.array; a != nil {
		return collection.Reduction(iter, a.Value(), object.Int(it.index)), nil
	}
	return collection.Reduction(iter, object.EmptyTuple.Value()), nil
}

//py:method arrayiterator.__setstate__(state, /)
func (it *iterator) setState(t *object.Thread, index int) {
	if a := it.array; a != nil {
		it.index = max(0, min(index, len(a.contents(t))/a.Element.Size))
	}
}
