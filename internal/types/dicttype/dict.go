// Package dicttype gives dict, its views and their iterators their methods.
package dicttype

import (
	"fmt"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
	"github.com/krait/krait/internal/types/generics"
)

var (
	nameMissing = object.Intern("__missing__")
	nameAddNote = object.Intern("add_note")
)

//py:slot dict.__new__(*args, **kwargs)
func newDict(cls *object.Type, _ []object.Value, _ *object.Tuple) *object.Dict {
	if cls == object.DictType {
		return object.NewDict()
	}
	return object.NewDictOf(cls)
}

// Init is dict.__init__.
//
//py:slot dict.__init__(*args, **kwargs)
func Init(t *object.Thread, d *object.Dict, args []object.Value, kw *object.Tuple) error {
	return updateFromArguments(t, d, "dict", args, kw)
}

// update stores the items of a mapping or an iterable of pairs, and then the keyword arguments.
//
//py:method dict.update(*args, **kwargs)
func update(t *object.Thread, d *object.Dict, args []object.Value, kw *object.Tuple) error {
	return updateFromArguments(t, d, "update", args, kw)
}

func updateFromArguments(t *object.Thread, d *object.Dict, function string, args []object.Value, kw *object.Tuple) (err error) {
	given := len(args) - kw.Len()
	if given > 1 {
		return object.CountError(function, given, 0, 1)
	} else if given == 1 {
		err = Merge(t, d, args[0])
	}
	if err != nil || d.FillRecord(t, kw.Items(), args[given:]) {
		return err
	}
	d.Expect(t, kw.Len())
	for i := 0; err == nil && i < kw.Len(); i++ {
		err = d.Set(t, kw.At(i), args[given+i])
	}
	return err
}

// Merge stores the items of a mapping or an iterable of pairs.
func Merge(t *object.Thread, d *object.Dict, source object.Value) error {
	if kind := source.Type(); kind != object.ZipType && kind != object.GeneratorType && kind != object.ListType {
		if isMapping, err := d.Update(t, source, nil); isMapping || err != nil {
			return err
		}
	}
	pairs, err := t.Iter(source)
	if err != nil {
		return err
	}
	d.AddZipped(t, pairs)
	total := knownLength(pairs)
	for i := 0; err == nil; i++ {
		var key, value object.Value
		if key, value, err = t.NextOrPair(pairs); key.IsNull() {
			return err
		}
		if value.IsNull() {
			key, value, err = unpackPair(t, key, i)
		}
		if err == nil {
			d.Expect(t, total-i)
			err = d.Set(t, key, value)
		}
	}
	return err
}

// knownLength returns how many items are left in the iterators that dicts are most often made from, or zero.
func knownLength(iterator object.Value) int {
	switch iterator.Type() {
	case object.ListIteratorType:
		if it := *object.Cast[object.ListIterator](iterator); it.List != nil {
			return it.List.Len() - it.Index
		}
	case object.TupleIteratorType:
		it := object.Cast[object.TupleIterator](iterator)
		return it.Tuple.Len() - it.Index
	case object.ZipType:
		if sources := object.Cast[object.Zip](iterator).Sources; sources.Len() == 2 && !sources.At(0).Is(object.ZipType) {
			return knownLength(sources.At(0))
		}
	}
	return 0
}

func unpackPair(t *object.Thread, pair object.Value, index int) (key, value object.Value, err error) {
	if tuple := object.Cast[object.Tuple](pair); pair.Is(object.TupleType) && tuple.Len() == 2 {
		return tuple.At(0), tuple.At(1), nil
	}
	var items []object.Value
	if pair.IsIterable() {
		items, err = t.Items(pair)
	} else {
		err = object.TypeError.Errorf("object is not iterable")
	}
	if object.Matches(err, object.TypeError) {
		note := fmt.Sprintf("Cannot convert dictionary update sequence element #%d to a sequence", index)
		if _, failure := t.CallMethod(t.ToException(err).Value(), nameAddNote, object.StrValue(note)); failure != nil {
			err = failure
		}
	}
	switch {
	case err != nil:
		return object.Null, object.Null, err
	case len(items) != 2:
		return object.Null, object.Null, object.ValueError.Errorf(
			"dictionary update sequence element #%d has length %d; 2 is required", index, len(items))
	}
	return items[0], items[1], nil
}

// FromKeys returns a new mapping with the keys of an iterable, all with the same value.
//
//py:classmethod dict.fromkeys(iterable, value=None, /)
func FromKeys(t *object.Thread, cls *object.Type, keys, value object.Value) (object.Value, error) {
	result, err := t.Call(cls.Value())
	if err != nil {
		return object.Null, err
	}
	t.Hold(result)
	defer t.Release()
	if !result.Is(object.DictType) {
		return result, t.ForEach(keys, func(key object.Value) error { return t.SetItem(result, key, value) })
	}
	if keys.Kind() == object.KindSet && keys.Type().IsHeap() { // it may iterate in its own way
		if keys, err = t.Iter(keys); err != nil {
			return object.Null, err
		}
	}
	var reader object.KeyReader
	reader.Open(t, keys, object.AsDictKey)
	for batch := reader.Read(t); len(batch) > 0; batch = reader.Read(t) {
		if err := object.Cast[object.Dict](result).StoreKeys(t, batch, reader.Left(), value); err != nil {
			return object.Null, err
		}
	}
	return result, reader.Err
}

// Repr is dict.__repr__.
//
//py:slot dict.__repr__
func Repr(t *object.Thread, d *object.Dict) (string, error) {
	return collection.Print(t, d.Value(), "{...}", func(p *collection.Printer) {
		p.Text("{")
		i := 0
		for key, value := range d.All {
			p.Item(i, key)
			if p.Text(": "); !p.Repr(value) {
				break
			}
			i++
		}
		p.Text("}")
	})
}

//py:slot dict.__len__
func length(d *object.Dict) int { return d.Len() }

// GetItem is dict.__getitem__.
//
//py:slot dict.__getitem__
func GetItem(t *object.Thread, d *object.Dict, key object.Value) (object.Value, error) {
	value, err := d.Get(t, key)
	if err == nil && value.IsNull() && d.Type() != object.DictType {
		value, err = t.CallSpecial(d.Value(), nameMissing, key)
	}
	if err == nil && value.IsNull() {
		err = object.MissingKey(key)
	}
	return value, err
}

//py:slot dict.__setitem__
func setItem(t *object.Thread, d *object.Dict, key, value object.Value) error {
	return d.Set(t, key, value)
}

//py:slot dict.__delitem__
func deleteItem(t *object.Thread, d *object.Dict, key object.Value) error {
	_, err := Pop(t, d, key, object.Null)
	return err
}

//py:slot dict.__contains__
func contains(t *object.Thread, d *object.Dict, key object.Value) (bool, error) {
	value, err := d.Get(t, key)
	return !value.IsNull(), err
}

//py:slot dict.Equality
func compare(t *object.Thread, d *object.Dict, value object.Value, op object.CompareOp) (object.Value, error) {
	other, ok := value.AsDict()
	if !ok {
		return object.NotImplemented, nil
	}
	equal, err := d.Equal(t, other)
	return object.Bool(equal == (op == object.Equal)), err
}

//py:operator dict.__or__
func union(t *object.Thread, left, right object.Value) (object.Value, error) {
	if left.Kind() != object.KindDict || right.Kind() != object.KindDict {
		return object.NotImplemented, nil
	}
	result, err := copyDict(t, object.Cast[object.Dict](left))
	if err != nil {
		return object.Null, err
	}
	return result.Value(), Merge(t, result, right)
}

//py:slot dict.__ior__
func unionInPlace(t *object.Thread, d *object.Dict, other object.Value) (*object.Dict, error) {
	return d, Merge(t, d, other)
}

// get returns the value under key, or default if there is none.
//
//py:method dict.get(key, default=None, /)
func get(t *object.Thread, d *object.Dict, key, fallback object.Value) (object.Value, error) {
	value, err := d.Get(t, key)
	if value.IsNull() {
		return fallback, err
	}
	return value, nil
}

// setDefault returns the value under key, after storing default there if there is none.
//
//py:method dict.setdefault(key, default=None, /)
func setDefault(t *object.Thread, d *object.Dict, key, value object.Value) (object.Value, error) {
	return d.SetDefault(t, key, value)
}

// Pop removes key and returns its value. For an absent key it returns default, or without one raises KeyError.
//
//py:method dict.pop(key, default=?, /)
func Pop(t *object.Thread, d *object.Dict, key, fallback object.Value) (value object.Value, err error) {
	if d.Len() > 0 || fallback.IsNull() {
		value, err = d.Delete(t, key)
	}
	switch {
	case err != nil || !value.IsNull():
		return value, err
	case fallback.IsNull():
		return object.Null, object.MissingKey(key)
	}
	return fallback, nil
}

// popItem removes and returns the newest (key, value) pair.
//
//py:method dict.popitem()
func popItem(t *object.Thread, d *object.Dict) (*object.Tuple, error) {
	key, value := d.PopLast(t)
	if key.IsNull() {
		return nil, object.KeyError.Errorf("popitem(): dictionary is empty")
	}
	return object.NewPair(key, value), nil
}

// clearDict removes every item.
//
//py:method dict.clear()
func clearDict(t *object.Thread, d *object.Dict) { d.Clear(t) }

// copyDict returns a new dict of the same items.
//
//py:method dict.copy()
func copyDict(t *object.Thread, d *object.Dict) (*object.Dict, error) {
	result := object.NewDict()
	if d.Type().InheritsSlot(object.DictType, "__iter__") {
		return result, result.FillFrom(t, d)
	}
	return result, Merge(t, result, d.Value())
}

// sizeOf returns the bytes that the dict takes, without its keys and values.
//
//py:method dict.__sizeof__()
func sizeOf(d *object.Dict) int { return d.Type().BasicSize() + d.TableBytes() }

//py:classmethod dict.__class_getitem__(object, /)
func classGetItem(cls *object.Type, item object.Value) object.Value {
	return generics.NewAlias(cls.Value(), item)
}
