//go:build linux && (amd64 || arm64)

package ctypes

import (
	"cmp"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/generics"
)

//py:slot Array.__init__(*args)
func (d *data) initArray(t *object.Thread, items []object.Value) error {
	for i, item := range items {
		if err := d.setItem(t, object.Int(i), item); err != nil {
			return err
		}
	}
	return nil
}

//py:slot Array.__len__
func (d *data) length() int { return d.ctype.length }

//py:classmethod Array.__class_getitem__(object, /)
//py:classmethod _Pointer.__class_getitem__(object, /)
func subscript(class *object.Type, item object.Value) object.Value {
	return generics.NewAlias(class.Value(), item)
}

// itemMemory returns the bytes of an array's item, or of one near a pointer's target.
func (d *data) itemMemory(i int) ([]byte, error) {
	item := d.ctype.item
	if d.ctype.kind == arrayKind {
		if i < 0 || i >= d.ctype.length {
			return nil, object.IndexError.Errorf("invalid index")
		}
		return d.memory[i*item.size:][:item.size], nil
	}
	if err := d.requireCompletePointer(); err != nil {
		return nil, err
	}
	if loadAddress(d.memory) == 0 {
		return nil, object.ValueError.Errorf("NULL pointer access")
	}
	return memoryAt(loadAddress(d.memory)+i*item.size, item.size)
}

// indices returns the first index of a slice, its step and how many there are.
func (d *data) indices(t *object.Thread, slice *object.Slice) (start, step, count int, err error) {
	span, err := slice.Span(t)
	switch {
	case err != nil:
		return 0, 0, 0, err
	case d.ctype.kind == arrayKind:
		count = span.Clip(d.ctype.length)
		return span.Start, span.Step, count, nil
	case slice.Stop.IsNone():
		return 0, 0, 0, object.ValueError.Errorf("slice stop is required")
	case slice.Start.IsNone() && span.Step < 0:
		return 0, 0, 0, object.ValueError.Errorf("slice start is required for step < 0")
	}
	return span.Start, span.Step, object.RangeLength(span.Start, span.Stop, span.Step), d.requireCompletePointer()
}

// item returns the index that a key stands for, and the bytes there.
func (d *data) item(t *object.Thread, key object.Value) (int, []byte, error) {
	if !key.HasIndex() {
		return 0, nil, object.TypeError.Errorf("indices must be integers")
	}
	i, err := t.IndexOr(key, object.IndexError)
	if err != nil {
		return 0, nil, err
	}
	if i < 0 {
		i += d.ctype.length
	}
	memory, err := d.itemMemory(i)
	return i, memory, err
}

//py:slot Array.__getitem__
//py:slot _Pointer.__getitem__
func (d *data) getItem(t *object.Thread, key object.Value) (object.Value, error) {
	slice, ok := key.AsSlice()
	if !ok {
		i, memory, err := d.item(t, key)
		if err != nil {
			return object.Null, err
		}
		return d.load(t, d.ctype.item, i, memory)
	}
	start, step, count, err := d.indices(t, slice)
	if err = cmp.Or(err, t.ReserveValues(count)); err != nil {
		return object.Null, err
	}
	var characters []byte
	var items []object.Value
	for i := range count {
		memory, err := d.itemMemory(start + i*step)
		if err != nil {
			return object.Null, err
		}
		if d.ctype.item.isCharacter() {
			characters = append(characters, memory...)
			continue
		}
		item, err := d.load(t, d.ctype.item, start+i*step, memory)
		if err != nil {
			return object.Null, err
		}
		items = append(items, item)
	}
	if d.ctype.item.isCharacter() {
		return textOf(characters, d.ctype.item.size)
	}
	return object.NewList(items...).Value(), nil
}

//py:slot Array.__setitem__
//py:slot _Pointer.__setitem__
func (d *data) setItem(t *object.Thread, key, value object.Value) error {
	slice, ok := key.AsSlice()
	if !ok || d.ctype.kind != arrayKind {
		i, memory, err := d.item(t, key)
		if err != nil {
			return err
		}
		return d.store(t, d.ctype.item, i, memory, value)
	}
	start, step, count, err := d.indices(t, slice)
	if err != nil {
		return err
	}
	if given, err := t.Len(value); err != nil || given != count {
		return object.ValueError.Errorf("Can only assign sequence of same size")
	}
	for i := range count {
		item, err := t.GetItem(value, object.Int(i))
		if err == nil {
			err = d.setItem(t, object.Int(start+i*step), item)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

//py:slot Array.__delitem__
//py:slot _Pointer.__delitem__
func (d *data) deleteItem(_ object.Value) error {
	return object.TypeError.Errorf("%s does not support item deletion", d.Value().TypeName())
}
