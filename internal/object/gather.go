package object

import "slices"

// A new list or tuple is gathered in scratch memory, and then made in one allocation of the right size.

// mayGather is false for a program's class, which must be asked for its length, and for a range, which has a
// short cut. A limit on memory could not see what has been gathered.
func (t *Thread) mayGather(iterable Value) bool {
	return !iterable.Type().IsHeap() && !iterable.Is(RangeType) && t.Interp.Limits.Memory == 0
}

// gather returns the first items of an iterable in a slice from ScratchValues, and its iterator if there may be more.
func (t *Thread) gather(iterable Value) (items []Value, rest Value, err error) {
	const most = maxScratchBytes / WordSize / 2
	if typ := iterable.Type(); typ.AppendItems != nil && !t.Shared {
		if n, err := typ.Slots.Len(t, iterable); err == nil && n <= most {
			return typ.AppendItems(t, slices.Grow(ScratchValues.Take(t), n), iterable), Null, t.ReserveValues(n)
		}
	}
	iterator, err := t.Iter(iterable)
	if err == nil {
		err = t.Enter(" while iterating")
	}
	if err != nil {
		return nil, Null, err
	}
	items, err = appendYielded(t, ScratchValues.Take(t), iterator, most)
	if t.Leave(); len(items) == most {
		return items, iterator, nil
	} else if err = Suppress(err, StopIteration); err != nil {
		return items, Null, err
	}
	return items, Null, t.ReserveValues(len(items))
}

// appendYielded is a loop over Next, for a caller that has counted the depth.
func appendYielded(t *Thread, items []Value, iterator Value, most int) ([]Value, error) {
	for len(items) < most {
		next := iterator.Type().Slots.Next
		if next == nil || t.IsPoked() || iterator.Is(GeneratorType) {
			next = (*Thread).NextOrStop
		}
		item, err := next(t, iterator)
		if err != nil || item.IsNull() {
			return items, err
		}
		items = append(items, item)
	}
	return items, nil
}

func init() {
	StrType.AppendItems = func(_ *Thread, items []Value, self Value) []Value {
		if s := Cast[Str](self); s.IsASCII() {
			for _, c := range []byte(s.text) {
				items = append(items, ASCIIChars[c&0x7f].Value())
			}
			return items
		}
		for it := (StrIterator{Str: Cast[Str](self)}); it.Offset < len(it.Str.text); {
			items = append(items, it.Step())
		}
		return items
	}
	DictType.AppendItems = func(_ *Thread, items []Value, self Value) []Value { return Cast[Dict](self).AppendKeys(items) }
	SetType.AppendItems = func(_ *Thread, items []Value, self Value) []Value {
		// Half of the entries are unused, at random, so this does without a branch.
		count := len(items)
		items = slices.Grow(items, Cast[Set](self).Len()+1)
		room := items[:cap(items)]
		for _, e := range Cast[Set](self).current().entries {
			room[count] = e.key
			count += int(bit(!e.key.IsNull()))
		}
		return room[:count]
	}
	FrozenSetType.AppendItems = SetType.AppendItems
}

// AppendKeys appends the keys.
func (d *Dict) AppendKeys(items []Value) []Value {
	for _, e := range d.table.entries[:d.table.used] {
		if !e.key.IsNull() && !e.value.IsNull() {
			items = append(items, e.key)
		}
	}
	return items
}

// AppendValues appends the values.
func (d *Dict) AppendValues(items []Value) []Value {
	for _, e := range d.table.entries[:d.table.used] {
		if !e.key.IsNull() && !e.value.IsNull() {
			items = append(items, e.value)
		}
	}
	return items
}
