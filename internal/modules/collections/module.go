// Package collections is the _collections module.
package collections

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/generics"
)

// The parts of the collections module that are written in Go.
//
//py:module _collections
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, DequeType, dequeIteratorType, dequeReverseIteratorType, defaultDictType, orderedDictType, tupleGetterType)
	return nil
}

var nameGet = object.Intern("get")

// countElements adds one to mapping[item] for each item of an iterable.
//
//py:function _collections._count_elements(mapping, iterable, /)
func countElements(t *object.Thread, mapping, iterable object.Value) error {
	zero, one, cls := object.SmallInt(0), object.SmallInt(1), mapping.Type()
	d, isDict := mapping.AsDict()
	if isDict && cls.InheritsSlot(object.DictType, "__setitem__") && cls.Lookup(nameGet) == object.DictType.Lookup(nameGet) {
		return t.ForEach(iterable, func(item object.Value) error { return increment(t, d, item) })
	}
	get, err := t.GetAttr(mapping, nameGet)
	if err != nil {
		return err
	}
	return t.ForEach(iterable, func(item object.Value) error {
		count, err := t.Call(get, item, zero)
		if err == nil {
			count, err = t.Binary(object.Add, count, one)
		}
		if err != nil {
			return err
		}
		return t.SetItem(mapping, item, count)
	})
}

func increment(t *object.Thread, d *object.Dict, key object.Value) error {
	hash, err := t.HashDictKey(key)
	if err != nil {
		return err
	}
	if slot := d.ValueSlot(t, key, hash); slot != nil && slot.IsSmallInt() {
		*slot = object.Int(slot.SmallInt() + 1)
		return nil
	}
	t.Lock(d.Lock())
	count, err := d.GetHashed(t, key, hash)
	switch {
	case count.IsSmallInt():
		count = object.Int(count.SmallInt() + 1)
	case count.IsNull():
		count = object.SmallInt(1)
	default:
		count, err = t.Binary(object.Add, count, object.SmallInt(1))
	}
	if err == nil {
		err = d.SetHashed(t, key, hash, count)
	}
	t.Unlock()
	return err
}

//py:classmethod deque.__class_getitem__(object, /)
//py:classmethod defaultdict.__class_getitem__(object, /)
func classGetItem(cls *object.Type, item object.Value) object.Value {
	return generics.NewAlias(cls.Value(), item)
}
