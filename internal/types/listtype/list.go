// Package listtype gives list and its iterators their methods.
package listtype

import (
	"cmp"
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
	"github.com/krait/krait/internal/types/generics"
)

//py:slot list.__new__(*args, **kwargs)
func newList(cls *object.Type, _ []object.Value, _ *object.Tuple) *object.List {
	return object.NewListOf(cls)
}

//py:slot list.__init__(iterable=(), /)
func initList(t *object.Thread, l *object.List, iterable object.Value) error {
	if l.Len() > 0 {
		l.Clear(t)
	}
	return l.ExtendFrom(t, iterable)
}

//py:slot list.__repr__
func repr(t *object.Thread, l *object.List) (string, error) {
	return collection.Print(t, l.Value(), "[...]", func(p *collection.Printer) {
		p.Text("[")
		for i := 0; ; i++ {
			if item := l.Get(t, i); item.IsNull() || !p.Item(i, item) {
				break
			}
		}
		p.Text("]")
	})
}

//py:slot list.__len__
func length(l *object.List) int { return l.Len() }

// compare reads the lists afresh after each comparison of items, which may change them.
//
//py:slot list.Compare
func compare(t *object.Thread, l *object.List, value object.Value, op object.CompareOp) (object.Value, error) {
	other, ok := value.AsList()
	if !ok {
		return object.NotImplemented, nil
	}
	if op.IsEquality() && l.Len() != other.Len() {
		return object.Bool(op == object.NotEqual), nil
	}
	for i := 0; ; i++ {
		a, b := l.Items(), other.Items()
		shorter := min(len(a), len(b))
		for i < shorter && a[i] == b[i] {
			i++
		}
		if i >= shorter {
			return object.Bool(op.Holds(cmp.Compare(len(a), len(b)))), nil
		}
		x, y := a[i], b[i]
		equal, err := t.Equal(x, y)
		switch {
		case err != nil:
			return object.Null, err
		case equal || i >= min(l.Len(), other.Len()):
			if err := t.Poll(); err != nil {
				return object.Null, err
			}
		case op.IsEquality():
			return object.Bool(op == object.NotEqual), nil
		default:
			return t.Compare(op, x, y)
		}
	}
}

//py:slot list.Concat
func concat(t *object.Thread, l *object.List, value object.Value) (*object.List, error) {
	other, ok := value.AsList()
	if !ok {
		return nil, object.TypeError.Errorf("can only concatenate list (not \"%s\") to list", value.TypeName())
	}
	if t.Shared {
		t.Lock(l.Lock())
		t.Lock(other.Lock())
		defer t.Unlock()
		defer t.Unlock()
	}
	return t.JoinItems(l.Items(), other.Items(), 1)
}

//py:slot list.InPlaceConcat
func concatInPlace(t *object.Thread, l *object.List, iterable object.Value) (*object.List, error) {
	return l, l.ExtendFrom(t, iterable)
}

//py:slot list.Repeat
func repeat(t *object.Thread, l *object.List, times int) (*object.List, error) {
	t.Lock(l.Lock())
	defer t.Unlock()
	return t.JoinItems(l.Items(), nil, times)
}

//py:slot list.InPlaceRepeat
func repeatInPlace(t *object.Thread, l *object.List, times int) (*object.List, error) {
	t.Lock(l.Lock())
	defer t.Unlock()
	repeated, err := repeat(t, l, times)
	if err == nil {
		l.Swap(t, repeated)
	}
	return l, err
}

//py:slot list.__contains__
func contains(t *object.Thread, l object.Value, value object.Value) (bool, error) {
	at, err := collection.Find(t, l, value, 0, object.MaxItems)
	return at >= 0, err
}

// appendItem adds an item at the end.
//
//py:method list.append(object, /)
func appendItem(t *object.Thread, l *object.List, item object.Value) error { return l.Append(t, item) }

// extend adds the items of an iterable at the end.
//
//py:method list.extend(iterable, /)
func extend(t *object.Thread, l *object.List, iterable object.Value) error {
	return l.ExtendFrom(t, iterable)
}

// insert puts an item before the one at index.
//
//py:method list.insert(index, object, /)
func insert(t *object.Thread, l *object.List, index int, item object.Value) error {
	t.Lock(l.Lock())
	defer t.Unlock()
	index = object.ClipIndex(index, l.Len())
	return l.Splice(t, index, index, []object.Value{item})
}

// pop removes and returns the item at index, by default the last.
//
//py:method list.pop(index=-1, /)
func pop(t *object.Thread, l *object.List, index int) (object.Value, error) {
	if index == -1 {
		if item := l.Pop(t); !item.IsNull() {
			return item, nil
		}
	}
	t.Lock(l.Lock())
	defer t.Unlock()
	if l.Len() == 0 {
		return object.Null, object.IndexError.Errorf("pop from empty list")
	}
	index = collection.FromEnd(index, l.Len())
	item := l.Get(t, index)
	if item.IsNull() {
		return object.Null, object.IndexError.Errorf("pop index out of range")
	}
	return item, l.Splice(t, index, index+1, nil)
}

// remove deletes the first item equal to value, or raises ValueError.
//
//py:method list.remove(value, /)
func remove(t *object.Thread, l *object.List, value object.Value) error {
	t.Lock(l.Lock())
	defer t.Unlock()
	at, err := collection.Find(t, l.Value(), value, 0, object.MaxItems)
	switch {
	case err != nil:
		return err
	case at < 0:
		return object.ValueError.Errorf("list.remove(x): x not in list")
	}
	return l.Splice(t, at, at+1, nil)
}

// index returns the position of the first item equal to value, or raises ValueError.
//
//py:method list.index(value, start=0, stop=sys.maxsize, /)
func index(t *object.Thread, l *object.List, value object.Value, start, stop collection.Bound) (int, error) {
	at, err := collection.Find(t, l.Value(), value, start.In(l.Len()), stop.In(l.Len()))
	if err == nil && at < 0 {
		err = object.ValueError.Errorf("list.index(x): x not in list")
	}
	return at, err
}

// count returns how many items equal value.
//
//py:method list.count(value, /)
func count(t *object.Thread, l, value object.Value) (int, error) {
	return collection.Count(t, l, value)
}

// clearList removes every item.
//
//py:method list.clear()
func clearList(t *object.Thread, l *object.List) { l.Clear(t) }

// copyList returns a new list of the same items.
//
//py:method list.copy()
func copyList(t *object.Thread, l *object.List) (*object.List, error) {
	return l.Slice(t, object.Span{Stop: object.MaxItems, Step: 1})
}

// reverse turns the list around in place.
//
//py:method list.reverse()
func reverse(t *object.Thread, l *object.List) {
	t.Lock(l.Lock())
	slices.Reverse(l.Items())
	t.Unlock()
}

// sizeOf returns the bytes that the list takes, without its items.
//
//py:method list.__sizeof__()
func sizeOf(l *object.List) int { return l.Value().Size() }

//py:classmethod list.__class_getitem__(object, /)
func classGetItem(cls *object.Type, item object.Value) object.Value {
	return generics.NewAlias(cls.Value(), item)
}
