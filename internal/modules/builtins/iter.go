package builtins

import (
	"math"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
)

// iter returns an iterator over an object. With a sentinel, the iterator calls the object until that is the result.
//
//py:function builtins.iter(object, sentinel=?, /)
func iter(t *object.Thread, v, sentinel object.Value) (object.Value, error) {
	if sentinel.IsNull() {
		return t.Iter(v)
	}
	if !v.IsCallable() {
		return object.Null, object.TypeError.Errorf("iter(v, w): v must be callable")
	}
	it := object.New[callIterator](callIteratorType)
	it.function, it.sentinel = v, sentinel
	return it.Value(), nil
}

// next returns an iterator's next item. At the end it returns the default, or raises StopIteration.
//
//py:function builtins.next(iterator, default=?, /)
func next(t *object.Thread, iterator, fallback object.Value) (object.Value, error) {
	switch item, err := t.NextOrStop(iterator); {
	case !item.IsNull():
		return item, nil
	case !fallback.IsNull():
		return fallback, object.Suppress(err, object.StopIteration)
	case err != nil:
		return object.Null, err
	}
	return object.Null, object.NewError(object.StopIteration)
}

// reduction is the result of __reduce__: a callable, its arguments and perhaps a state.
func reduction(callable object.Value, args []object.Value, state ...object.Value) *object.Tuple {
	return object.NewTuple(append([]object.Value{callable, object.NewTuple(args...).Value()}, state...)...)
}

var emptySequence = []object.Value{object.EmptyTuple.Value()}

var callIteratorType = object.Define[callIterator]("callable_iterator", nil, 0)

// A callIterator's function is Null once it is exhausted.
//
//py:iterator callable_iterator
type callIterator struct {
	object.Object
	function, sentinel object.Value
}

//py:slot callable_iterator.__next__
func (it *callIterator) next(t *object.Thread) (object.Value, error) {
	function := it.function
	if function.IsNull() {
		return object.Null, nil
	}
	item, err := t.Call(function)
	if err == nil && !it.function.IsNull() {
		if ended, err := t.Equal(it.sentinel, item); err != nil || !ended {
			return item, err
		}
	}
	if err = object.Suppress(err, object.StopIteration); err == nil {
		it.function = object.Null
	}
	return object.Null, err
}

//py:method callable_iterator.__reduce__()
func (it *callIterator) reduce(t *object.Thread) (*object.Tuple, error) {
	iter, err := collection.Reducer(t, "iter")
	if err != nil {
		return nil, err
	}
	if function := it.function; !function.IsNull() {
		return reduction(iter, []object.Value{function, it.sentinel}), nil
	}
	return reduction(iter, emptySequence), nil
}

// itemAt returns sequence[index], or Null where that signals the end.
func itemAt(t *object.Thread, sequence object.Value, index int) (object.Value, error) {
	if typ := sequence.Type(); !typ.IsHeap() && typ.Slots.Len != nil && sequence.IsSequence() {
		if n, err := typ.Slots.Len(t, sequence); err == nil && index >= n {
			return object.Null, nil // a built-in sequence would raise IndexError, which is slow
		}
	}
	item, err := t.GetItem(sequence, object.Int(index))
	if err != nil {
		return object.Null, object.Suppress(object.Suppress(err, object.IndexError), object.StopIteration)
	}
	return item, nil
}

//py:iterator iterator
//py:slot iterator.__next__
func nextByIndex(t *object.Thread, it *object.IndexIterator) (object.Value, error) {
	sequence := it.Sequence
	switch {
	case sequence.IsNull():
		return object.Null, nil
	case it.Index == math.MaxInt:
		return object.Null, object.OverflowError.Errorf("iter index too large")
	}
	item, err := itemAt(t, sequence, it.Index)
	if !item.IsNull() {
		it.Index++
	} else if err == nil {
		it.Sequence = object.Null
	}
	return item, err
}

//py:method iterator.__length_hint__()
func indicesLeft(t *object.Thread, it *object.IndexIterator) (object.Value, error) {
	sequence := it.Sequence
	switch {
	case sequence.IsNull():
		return object.Int(0), nil
	case sequence.Type().Slots.Len == nil:
		return object.NotImplemented, nil
	}
	length, err := t.Len(sequence)
	return object.Int(max(length-it.Index, 0)), err
}

//py:method iterator.__reduce__()
func reduceIndexIterator(t *object.Thread, it *object.IndexIterator) (*object.Tuple, error) {
	iter, err := collection.Reducer(t, "iter")
	if err != nil {
		return nil, err
	}
	if sequence := it.Sequence; !sequence.IsNull() {
		return reduction(iter, []object.Value{sequence}, object.Int(it.Index)), nil
	}
	return reduction(iter, emptySequence), nil
}

//py:method iterator.__setstate__(index, /)
func setIndex(it *object.IndexIterator, index int) { it.Index = max(index, 0) }

// Yields the items of a sequence from last to first.
var reversedType = object.Define[reversed]("reversed", nil, object.Subclassable)

// A reversed's sequence is Null once it is exhausted.
//
//py:iterator reversed
type reversed struct {
	object.Object
	sequence object.Value
	index    int
}

var nameReversed = object.Intern("__reversed__")

//py:slot reversed.__new__(sequence, /)
func newReversed(t *object.Thread, cls *object.Type, sequence object.Value) (object.Value, error) {
	method := sequence.Type().Lookup(nameReversed)
	switch {
	case method.IsNone() || method.IsNull() && !sequence.IsSequence():
		return object.Null, object.TypeError.Errorf("'%s' object is not reversible", sequence.TypeName())
	case !method.IsNull():
		return t.CallFound(method, sequence, nil, nil)
	}
	length, err := t.Len(sequence)
	it := object.New[reversed](cls)
	it.sequence, it.index = sequence, length-1
	return it.Value(), err
}

//py:slot reversed.__next__
func (it *reversed) next(t *object.Thread) (item object.Value, err error) {
	if sequence, index := it.sequence, it.index; index >= 0 && !sequence.IsNull() {
		if item, err = itemAt(t, sequence, index); !item.IsNull() {
			it.index = index - 1
			return item, nil
		}
	}
	it.sequence, it.index = object.Null, -1
	return object.Null, err
}

//py:method reversed.__length_hint__()
func (it *reversed) left(t *object.Thread) (int, error) {
	sequence := it.sequence
	if sequence.IsNull() {
		return 0, nil
	}
	if length, err := t.Len(sequence); err != nil || length <= it.index {
		return 0, err
	}
	return it.index + 1, nil
}

//py:method reversed.__reduce__()
func (it *reversed) reduce() *object.Tuple {
	if sequence := it.sequence; !sequence.IsNull() {
		return reduction(it.Type().Value(), []object.Value{sequence}, object.Int(it.index))
	}
	return reduction(it.Type().Value(), emptySequence)
}

//py:method reversed.__setstate__(index, /)
func (it *reversed) setState(t *object.Thread, index int) error {
	sequence := it.sequence
	if sequence.IsNull() {
		return nil
	}
	length, err := t.Len(sequence)
	if err == nil {
		it.index = max(min(index, length-1), -1)
	}
	return err
}
