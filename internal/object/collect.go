package object

// Taking all the items of an iterable.

// ExtendFrom appends the items of an iterable to l.
func (l *List) ExtendFrom(t *Thread, iterable Value) error {
	if items, ok := t.SteadyItems(iterable); ok {
		return l.Extend(t, items)
	}
	if copied, err := t.snapshot(iterable); err != nil {
		return err
	} else if copied != nil {
		return l.Extend(t, copied.Items())
	}
	if iterable == l.Value() {
		return l.Extend(t, l.Items())
	}
	if items, ok := t.gatherAtOnce(iterable, MaxItems); ok {
		defer ScratchValues.PutBack(t, items)
		return l.Extend(t, items)
	}
	iterator, err := t.Iter(iterable)
	if err != nil {
		return err
	}
	// A class of the program's is asked for its length, which may raise, whatever its iterator.
	if iterator.Is(RangeIteratorType) && Cast[RangeIterator](iterator).Remaining <= 1<<22 && !t.Shared && !iterable.Type().IsHeap() {
		return l.extendWithRange(t, Cast[RangeIterator](iterator))
	}
	t.Hold(l.Value())
	defer t.Release()
	t.Hold(iterator)
	defer t.Release()
	hint := 0
	if iterable.Kind() != KindGenerator {
		if hint, err = t.LengthHint(iterable, 0); err != nil {
			return err
		}
	}
	for {
		item, err := t.Next(iterator)
		if item.IsNull() {
			return err
		}
		if hint > l.Cap()-l.Len() {
			// Only a built-in type's estimate is trusted enough to refuse.
			if err := l.reserve(t, hint, item); err != nil && !iterable.Type().IsHeap() {
				return err
			}
		}
		hint = 0
		if err := l.Append(t, item); err != nil {
			return err
		}
	}
}

func (l *List) reserve(t *Thread, extra int, first Value) error {
	t.Lock(&l.lock)
	defer t.Unlock()
	return l.makeRoom(t, l.Len()+min(extra, MaxItems+1), isScalar(first))
}

// ExactItems returns a view of the items of a plain list or tuple.
func (v Value) ExactItems() ([]Value, bool) {
	switch v.AnyShape() {
	case &TupleType.root:
		return Cast[Tuple](v).Items(), true
	case &ListType.root:
		return Cast[List](v).Items(), true
	}
	return nil, false
}

// TupleItems returns the items of a tuple whose class iterates and measures it as tuple does.
func (v Value) TupleItems() ([]Value, bool) {
	if !v.hasKind(KindTuple) {
		return nil, false
	}
	slots := &v.Shape().Type.Slots
	return Cast[Tuple](v).Items(), SameSlot(&slots.Iter, &TupleType.Slots.Iter) && SameSlot(&slots.Len, &TupleType.Slots.Len)
}

// SteadyItems is ExactItems, except for a list that another thread could change before the next poll.
func (t *Thread) SteadyItems(v Value) ([]Value, bool) {
	if t.Shared && !v.Is(TupleType) {
		return nil, false
	}
	return v.ExactItems()
}

// ToList returns list(iterable).
func (t *Thread) ToList(iterable Value) (*List, error) {
	if copied, err := t.snapshot(iterable); copied != nil || err != nil {
		return copied, err
	}
	if items, ok := iterable.ExactItems(); ok {
		return t.CopyList(items)
	}
	if !t.mayGather(iterable) {
		list := NewList()
		return list, list.ExtendFrom(t, iterable)
	}
	return t.finishList(t.gather(iterable))
}

// CopyList is NewList for items whose number a program controls, or that another thread may be changing.
func (t *Thread) CopyList(items []Value) (*List, error) {
	if t.Shared && len(items) >= minScalarItems {
		return t.JoinItems(items, nil, 1)
	}
	if err := t.ReserveValues(len(items)); err != nil {
		return nil, err
	}
	return NewList(items...), nil
}

// ToTuple returns tuple(iterable).
func (t *Thread) ToTuple(iterable Value) (_ *Tuple, err error) {
	if iterable.Is(TupleType) {
		return Cast[Tuple](iterable), nil
	}
	var items []Value
	if iterable.Is(ListType) || t.Interp.Threaded || !t.mayGather(iterable) {
		items, err = t.Items(iterable)
	} else {
		var rest Value
		if items, rest, err = t.gather(iterable); rest.IsNull() {
			defer ScratchValues.PutBack(t, items)
		} else {
			var list *List
			list, err = t.finishList(items, rest, nil)
			items = list.Items()
		}
	}
	if err == nil {
		err = t.ReserveValues(len(items))
	}
	if err != nil {
		return nil, err
	}
	return NewTuple(items...), nil
}

// Items returns the items of an iterable, which the caller must not change. For
// a plain list this is a view, unless there are other threads: see [List.Items].
func (t *Thread) Items(iterable Value) ([]Value, error) {
	if items, ok := iterable.TupleItems(); ok {
		return items, nil
	} else if iterable.Is(ListType) && !t.Interp.Threaded {
		return Cast[List](iterable).Items(), nil
	}
	list, err := t.ToList(iterable)
	if err != nil {
		return nil, err
	}
	return list.Items(), nil
}
