package object

import "slices"

// Programs copy a container that other threads are changing with list(d.values()) and its like, and
// the library does too. So a copy must be of one instant, which a loop that polls would not give.

// itemsLock returns the lock of a built-in container that another thread could change during a copy, or nil.
func (t *Thread) itemsLock(v Value) *Lock {
	switch typ := v.Type(); {
	case typ.IsHeap() && !typ.InheritsSlot(typ.Layout, "__iter__"):
	case v.hasKind(KindList):
		return &Cast[List](v).lock
	case v.hasKind(KindDict):
		return &Cast[Dict](v).lock
	case typ.Layout == SetType:
		return &Cast[Set](v).lock
	case typ.Layout.ItemsLock != nil:
		return typ.Layout.ItemsLock(v)
	}
	return nil
}

// snapshot returns a new list of the items of a container that needs one, and otherwise nil.
func (t *Thread) snapshot(v Value) (*List, error) {
	if !t.Interp.Threaded {
		return nil, nil
	}
	lock := t.itemsLock(v)
	if lock == nil {
		return nil, nil
	}
	t.Lock(lock)
	defer t.Unlock()
	if list, ok := v.AsList(); ok {
		return t.CopyList(list.Items())
	}
	slots := &v.Type().Layout.Slots
	count, err := slots.Len(t, v)
	if err == nil {
		err = t.ReserveValues(count)
	}
	if err != nil {
		return nil, err
	}
	if appendItems := v.Type().AppendItems; appendItems != nil {
		items := appendItems(t, slices.Grow(ScratchValues.Take(t), count), v)
		defer ScratchValues.PutBack(t, items)
		return NewList(items...), nil
	}
	iterator, err := slots.Iter(t, v)
	for list := NewListWithRoom(count); err == nil; {
		var item Value
		if item, err = iterator.Type().Slots.Next(t, iterator); item.IsNull() {
			return list, err
		} else if !list.Push(item) {
			err = list.Append(t, item)
		}
	}
	return nil, err
}
