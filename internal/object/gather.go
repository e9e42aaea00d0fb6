package object

import (
	"slices"
	"unsafe"
)

// A new list or tuple is gathered in scratch memory, and then made in one allocation of the right size.

// mayGather is false for a program's class, which must be asked for its length, and for a range, which has a
// short cut. A limit on memory could not see what has been gathered.
func (t *Thread) mayGather(iterable Value) bool {
	return !iterable.Type().IsHeap() && !iterable.Is(RangeType) && t.Interp.Limits.Memory == 0
}

// maxGathered is the most that is taken from an iterator.
const maxGathered = maxScratchBytes / WordSize / 2

// gatherAtOnce returns all the items of a built-in container in a slice from ScratchValues, if it has a quick way to
// and they are not too many.
func (t *Thread) gatherAtOnce(container Value, most int) (items []Value, ok bool) {
	typ := container.Type()
	if typ.AppendItems == nil || t.Shared {
		return nil, false
	}
	n, err := typ.Slots.Len(t, container)
	if err != nil || n > most || t.ReserveValues(n) != nil {
		return nil, false
	}
	if items = typ.AppendItems(t, slices.Grow(ScratchValues.Take(t), n), container); len(items) < n {
		ScratchValues.PutBack(t, items)
		return nil, false
	}
	return items, true
}

// ImmediateItems returns the items of a built-in container in a slice from ScratchValues, if that is quick and they are
// all immediate. Otherwise it returns nil.
func (t *Thread) ImmediateItems(container Value) []Value {
	if container.Is(StrType) || t.Interp.Limits.Memory > 0 {
		return nil
	}
	items, _ := t.gatherAtOnce(container, 1<<20)
	if len(items) == 0 || slices.ContainsFunc(items, Value.IsPointer) {
		ScratchValues.PutBack(t, items)
		return nil
	}
	return items
}

// finishList makes a list from what gather returned.
func (t *Thread) finishList(items []Value, rest Value, err error) (*List, error) {
	list := NewList(items...)
	if ScratchValues.PutBack(t, items); !rest.IsNull() {
		err = list.ExtendFrom(t, rest)
	}
	return list, err
}

// gather returns the first items of an iterable in a slice from ScratchValues, and its iterator if there may be more.
func (t *Thread) gather(iterable Value) (items []Value, rest Value, err error) {
	if items, ok := t.gatherAtOnce(iterable, MaxItems); ok {
		return items, Null, t.ReserveValues(len(items))
	}
	iterator, err := t.Iter(iterable)
	if err == nil {
		err = t.Enter(" while iterating")
	}
	if err != nil {
		return nil, Null, err
	}
	items, err = appendYielded(t, ScratchValues.Take(t), iterator)
	if t.Leave(); len(items) == maxGathered {
		return items, iterator, nil
	} else if err = Suppress(err, StopIteration); err != nil {
		return items, Null, err
	}
	return items, Null, t.ReserveValues(len(items))
}

// appendYielded is a loop over Next, for a caller that has counted the depth.
func appendYielded(t *Thread, items []Value, iterator Value) ([]Value, error) {
	quickest := iterator.Type().Slots.Next
	if iterator.Type().IsHeap() || iterator.Is(GeneratorType) { // a class may change its __next__
		quickest = (*Thread).NextOrStop
	}
	for len(items) < maxGathered {
		next := quickest
		if t.IsPoked() {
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
	SetType.AppendItems = func(_ *Thread, items []Value, self Value) []Value { return Cast[Set](self).appendItems(items) }
	FrozenSetType.AppendItems = SetType.AppendItems
}

// AppendKeys appends the keys of a dict that no other thread is changing.
func (d *Dict) AppendKeys(items []Value) []Value {
	table := d.table
	return d.appendColumn(items, unsafe.Slice(table.keys, table.used))
}

// AppendValues is AppendKeys for the values.
func (d *Dict) AppendValues(items []Value) []Value {
	table := d.table
	return d.appendColumn(items, unsafe.Slice(table.values, table.used))
}

func (d *Dict) appendColumn(items, column []Value) []Value {
	if len(column) == d.Len() {
		return append(items, column...)
	}
	for _, item := range column {
		if !item.IsNull() {
			items = append(items, item)
		}
	}
	return items
}
