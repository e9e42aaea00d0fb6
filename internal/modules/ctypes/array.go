package ctypes

import (
	"bytes"
	"cmp"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/generics"
)

//py:slot _ArrayData.__init__(*args)
func (d *data) initArray(t *object.Thread, items []object.Value) error {
	for i, item := range items {
		if err := d.setItem(t, object.Int(i), item); err != nil {
			return err
		}
	}
	return nil
}

//py:slot _ArrayData.__len__
func (d *data) length() int { return d.ctype.length }

//py:classmethod _ArrayData.__class_getitem__(object, /)
//py:classmethod _PointerData.__class_getitem__(object, /)
func subscript(class *object.Type, item object.Value) object.Value {
	return generics.NewAlias(class.Value(), item)
}

// itemMemory returns the bytes of an array's item, or of one near a pointer's target.
func (d *data) itemMemory(i int) ([]byte, error) {
	item := d.ctype.item
	if d.ctype.kind == arrayKind {
		if i < 0 {
			i += d.ctype.length
		}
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

func (d *data) index(t *object.Thread, key object.Value) ([]byte, error) {
	if !key.HasIndex() {
		return nil, object.TypeError.Errorf("indices must be integers")
	}
	i, err := t.IndexOr(key, object.IndexError)
	if err != nil {
		return nil, err
	}
	return d.itemMemory(i)
}

//py:slot _ArrayData.__getitem__
//py:slot _PointerData.__getitem__
func (d *data) getItem(t *object.Thread, key object.Value) (object.Value, error) {
	slice, ok := key.AsSlice()
	if !ok {
		memory, err := d.index(t, key)
		if err != nil {
			return object.Null, err
		}
		return d.load(t, d.ctype.item, memory)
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
		item, err := d.load(t, d.ctype.item, memory)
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

//py:slot _ArrayData.__setitem__
//py:slot _PointerData.__setitem__
func (d *data) setItem(t *object.Thread, key, value object.Value) error {
	slice, ok := key.AsSlice()
	if !ok || d.ctype.kind != arrayKind {
		memory, err := d.index(t, key)
		if err != nil {
			return err
		}
		return d.store(t, d.ctype.item, memory, value)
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

//py:slot _ArrayData.__delitem__
//py:slot _PointerData.__delitem__
func (d *data) deleteItem(_ object.Value) error {
	return object.TypeError.Errorf("%s does not support item deletion", d.Value().TypeName())
}

func (c *ctype) isCharacter() bool {
	return c.kind == scalarKind && (c.scalar.code == 'c' || c.scalar.code == 'u')
}

func (c *ctype) isText() bool { return c.kind == arrayKind && c.item.isCharacter() }

// textOf returns bytes, or a str if the characters are wide.
func textOf(memory []byte, width int) (object.Value, error) {
	if width == wcharSize {
		return decodeWide(memory)
	}
	return object.CopyBytes(memory).Value(), nil
}

// terminated returns the characters before the first zero.
func terminated(memory []byte, width int) []byte {
	var zero [wcharSize]byte
	for end := 0; end+width <= len(memory); end += width {
		if bytes.Equal(memory[end:end+width], zero[:width]) {
			return memory[:end]
		}
	}
	return memory
}

func loadText(memory []byte, width int) (object.Value, error) {
	return textOf(terminated(memory, width), width)
}

// storeText writes a string, with a terminator if there is room for one.
func storeText(memory []byte, width int, value object.Value) error {
	var encoded []byte
	if s, ok := value.AsStr(); ok && width == wcharSize {
		encoded = encodeWide(s)
	} else if b, ok := value.AsBytes(); ok && width == 1 {
		encoded = b.Data()
	} else if width == 1 {
		return object.TypeError.Errorf("bytes expected instead of %s instance", value.TypeName())
	} else {
		return object.TypeError.Errorf("unicode string expected instead of %s instance", value.TypeName())
	}
	if len(encoded) > len(memory) {
		return object.ValueError.Errorf("string too long (%d, maximum length %d)", len(encoded)/width, len(memory)/width)
	}
	rest := memory[copy(memory, encoded):]
	clear(rest[:min(width, len(rest))])
	return nil
}

// addTextAttributes gives arrays of characters their value, and arrays of bytes their raw too.
func addTextAttributes(t *object.Thread, c *ctype) {
	if !c.isText() {
		return
	}
	add := func(name string, get func([]byte) (object.Value, error), set func(*object.Thread, []byte, object.Value) error) {
		attribute := &object.GetSet{
			Name: name,
			Get: func(_ *object.Thread, self object.Value) (object.Value, error) {
				return get(object.Cast[data](self).memory)
			},
			Set: func(t *object.Thread, self, value object.Value) error {
				if value.IsNull() {
					return object.TypeError.Errorf("can't delete attribute")
				}
				return set(t, object.Cast[data](self).memory, value)
			},
		}
		if c.class.Dict().GetText(name).IsNull() {
			c.class.SetClassAttr(t, object.Intern(name), object.NewGetSetDescriptor(c.class, attribute).Value())
		}
	}
	width := c.item.size
	add("value", func(memory []byte) (object.Value, error) { return loadText(memory, width) },
		func(_ *object.Thread, memory []byte, value object.Value) error {
			return storeText(memory, width, value)
		})
	if width == 1 {
		add("raw", func(memory []byte) (object.Value, error) { return textOf(memory, width) }, storeRaw)
	}
}

func storeRaw(t *object.Thread, memory []byte, value object.Value) error {
	buffer, err := t.GetBuffer(value, object.BufferSimple)
	if err != nil {
		return err
	}
	defer buffer.Release(t)
	if len(buffer.Data) > len(memory) {
		return object.ValueError.Errorf("byte string too long")
	}
	copy(memory, buffer.Data)
	return nil
}
