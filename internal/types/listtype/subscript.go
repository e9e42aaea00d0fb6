package listtype

import (
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
)

//py:slot list.__getitem__
func getItem(t *object.Thread, l *object.List, key object.Value) (object.Value, error) {
	if slice, ok := key.AsSlice(); ok {
		span, err := slice.Span(t)
		if err != nil {
			return object.Null, err
		}
		t.Lock(l.Lock())
		part, err := l.Slice(t, span)
		t.Unlock()
		return object.ValueOrNone(part), err
	}
	i, err := collection.Position(t, key, "list")
	if err != nil {
		return object.Null, err
	}
	if item := l.Get(t, collection.FromEnd(i, l.Len())); !item.IsNull() {
		return item, nil
	}
	return object.Null, object.IndexError.Errorf("list index out of range")
}

func badAssignmentIndex() error {
	return object.IndexError.Errorf("list assignment index out of range")
}

//py:slot list.__setitem__
func setItem(t *object.Thread, l *object.List, key, value object.Value) error {
	if slice, ok := key.AsSlice(); ok {
		return setSlice(t, l, slice, value)
	}
	i, err := collection.Position(t, key, "list")
	if err == nil && !l.Set(t, collection.FromEnd(i, l.Len()), value) {
		err = badAssignmentIndex()
	}
	return err
}

func setSlice(t *object.Thread, l *object.List, slice *object.Slice, value object.Value) error {
	span, err := slice.Span(t)
	if err != nil {
		return err
	}
	if !value.IsIterable() {
		return object.TypeError.Errorf("must assign iterable to extended slice")
	}
	items, err := t.Items(value)
	if err != nil {
		return err
	}
	t.Lock(l.Lock())
	defer t.Unlock()
	n := span.Clip(l.Len())
	if span.Step == 1 {
		return l.Splice(t, span.Start, span.Stop, items)
	}
	if n != len(items) {
		return object.ValueError.Errorf("attempt to assign sequence of size %d to extended slice of size %d", len(items), n)
	}
	if value == l.Value() {
		items = slices.Clone(items)
	}
	for i, item := range items {
		l.Set(t, span.Start+i*span.Step, item)
	}
	return nil
}

//py:slot list.__delitem__
func deleteItem(t *object.Thread, l *object.List, key object.Value) error {
	t.Lock(l.Lock())
	defer t.Unlock()
	if slice, ok := key.AsSlice(); ok {
		return deleteSlice(t, l, slice)
	}
	i, err := collection.Position(t, key, "list")
	if err != nil {
		return err
	}
	if i = collection.FromEnd(i, l.Len()); i < 0 || i >= l.Len() {
		return badAssignmentIndex()
	}
	return l.Splice(t, i, i+1, nil)
}

func deleteSlice(t *object.Thread, l *object.List, slice *object.Slice) error {
	span, err := slice.Span(t)
	if err != nil {
		return err
	}
	items := l.Items()
	n := span.Clip(len(items))
	if n == 0 {
		return nil
	}
	first, last := span.Start, span.Start+(n-1)*span.Step
	if span.Step < 0 {
		first, last, span.Step = last, first, -span.Step
	}
	// The survivors between first and last close up, which leaves one stretch to remove.
	kept := first
	for i := first; span.Step > 1 && i < last; i++ {
		if (i-first)%span.Step != 0 {
			items[kept] = items[i]
			kept++
		}
	}
	return l.Splice(t, kept, last+1, nil)
}
