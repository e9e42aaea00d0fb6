// Package tupletype gives tuple and its iterator their methods.
package tupletype

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
	"github.com/krait/krait/internal/types/generics"
)

//py:slot tuple.__new__(iterable=(), /)
func newTuple(t *object.Thread, cls *object.Type, iterable object.Value) (*object.Tuple, error) {
	if cls == object.TupleType {
		return t.ToTuple(iterable)
	}
	items, err := t.Items(iterable)
	if err == nil {
		err = t.ReserveValues(len(items))
	}
	if err != nil {
		return nil, err
	}
	return object.NewTupleOf(cls, items), nil
}

//py:slot tuple.__repr__
func repr(t *object.Thread, tuple *object.Tuple) (string, error) {
	return collection.Print(t, tuple.Value(), "(...)", func(p *collection.Printer) {
		p.Text("(")
		if p.Items(tuple.Items()); tuple.Len() == 1 {
			p.Text(",")
		}
		p.Text(")")
	})
}

//py:slot tuple.__hash__
func hash(t *object.Thread, tuple *object.Tuple) (int, error) { return t.HashItems(tuple.Items()) }

//py:slot tuple.__len__
func length(tuple *object.Tuple) int { return tuple.Len() }

//py:slot tuple.Compare
func compare(t *object.Thread, tuple *object.Tuple, value object.Value, op object.CompareOp) (object.Value, error) {
	other, ok := value.AsTuple()
	if !ok {
		return object.NotImplemented, nil
	}
	return t.CompareItems(op, tuple.Items(), other.Items())
}

//py:slot tuple.__getitem__
func getItem(t *object.Thread, tuple *object.Tuple, key object.Value) (object.Value, error) {
	if slice, ok := key.AsSlice(); ok {
		return getSlice(t, tuple, slice)
	}
	i, err := collection.Position(t, key, "tuple")
	if err != nil {
		return object.Null, err
	}
	if i = collection.FromEnd(i, tuple.Len()); i < 0 || i >= tuple.Len() {
		return object.Null, object.IndexError.Errorf("tuple index out of range")
	}
	return tuple.At(i), nil
}

func getSlice(t *object.Thread, tuple *object.Tuple, slice *object.Slice) (object.Value, error) {
	span, err := slice.Span(t)
	if err != nil {
		return object.Null, err
	}
	n := span.Clip(tuple.Len())
	if n == tuple.Len() && span.Step == 1 && tuple.Value().Is(object.TupleType) {
		return tuple.Value(), nil
	}
	if err := t.ReserveValues(n); err != nil {
		return object.Null, err
	}
	if span.Step == 1 {
		return object.NewTuple(tuple.Items()[span.Start:][:n]...).Value(), nil
	}
	part := object.AllocTuple(n)
	items := part.Items()
	for i := range items {
		items[i] = tuple.At(span.Start + i*span.Step)
	}
	return part.Value(), nil
}

//py:slot tuple.Concat
func concat(t *object.Thread, tuple *object.Tuple, value object.Value) (*object.Tuple, error) {
	other, ok := value.AsTuple()
	switch {
	case !ok:
		return nil, object.TypeError.Errorf("can only concatenate tuple (not \"%s\") to tuple", value.TypeName())
	case other.Len() == 0 && tuple.Value().Is(object.TupleType):
		return tuple, nil
	case tuple.Len() == 0 && value.Is(object.TupleType):
		return other, nil
	}
	if err := t.ReserveValues(tuple.Len() + other.Len()); err != nil {
		return nil, err
	}
	joined := object.AllocTuple(tuple.Len() + other.Len())
	items := joined.Items()
	copy(items[copy(items, tuple.Items()):], other.Items())
	return joined, nil
}

//py:slot tuple.Repeat
func repeat(t *object.Thread, tuple *object.Tuple, times int) (*object.Tuple, error) {
	if times == 1 && tuple.Value().Is(object.TupleType) {
		return tuple, nil
	}
	total := tuple.Len() * min(max(times, 0), object.MaxItems+1)
	if err := t.ReserveValues(total); err != nil {
		return nil, err
	}
	repeated := object.AllocTuple(total)
	items := repeated.Items()
	return repeated, t.Repeat(copy(items, tuple.Items()), total, func(at, n int) { copy(items[at:], items[:n]) })
}

//py:slot tuple.__contains__
func contains(t *object.Thread, tuple, value object.Value) (bool, error) {
	at, err := collection.Find(t, tuple, value, 0, object.MaxItems)
	return at >= 0, err
}

// index returns the position of the first item equal to value, or raises ValueError.
//
//py:method tuple.index(value, start=0, stop=sys.maxsize, /)
func index(t *object.Thread, tuple *object.Tuple, value object.Value, start, stop collection.Bound) (int, error) {
	at, err := collection.Find(t, tuple.Value(), value, start.In(tuple.Len()), stop.In(tuple.Len()))
	if err == nil && at < 0 {
		err = object.ValueError.Errorf("tuple.index(x): x not in tuple")
	}
	return at, err
}

// count returns how many items equal value.
//
//py:method tuple.count(value, /)
func count(t *object.Thread, tuple, value object.Value) (int, error) {
	return collection.Count(t, tuple, value)
}

//py:method tuple.__getnewargs__()
func newArgs(tuple *object.Tuple) *object.Tuple {
	return object.NewTuple(object.NewTuple(tuple.Items()...).Value())
}

// sizeOf returns the bytes that the tuple takes, without its items.
//
//py:method tuple.__sizeof__()
func sizeOf(tuple *object.Tuple) int { return tuple.Value().Size() }

//py:classmethod tuple.__class_getitem__(object, /)
func classGetItem(cls *object.Type, item object.Value) object.Value {
	return generics.NewAlias(cls.Value(), item)
}

//py:iterator tuple_iterator

//py:slot tuple.__iter__
func iterate(tuple *object.Tuple) *object.TupleIterator { return tuple.Iter() }

// next lets go of the tuple at the end, which loops that step the iterator themselves have no need to.
//
//py:slot tuple_iterator.__next__
func next(it *object.TupleIterator) object.Value {
	item := it.Step()
	if item.IsNull() {
		it.Tuple, it.Index = object.EmptyTuple, 0
	}
	return item
}

//py:method tuple_iterator.__length_hint__()
func lengthHint(it *object.TupleIterator) int { return max(0, it.Tuple.Len()-it.Index) }

//py:method tuple_iterator.__reduce__()
func reduce(t *object.Thread, it *object.TupleIterator) (*object.Tuple, error) {
	iter, err := collection.Reducer(t, "iter")
	if lengthHint(it) == 0 {
		return collection.Reduction(iter, object.EmptyTuple.Value()), err
	}
	return collection.Reduction(iter, it.Tuple.Value(), object.Int(it.Index)), err
}

//py:method tuple_iterator.__setstate__(object, /)
func setState(it *object.TupleIterator, index int) { it.Index = max(0, min(index, it.Tuple.Len())) }
