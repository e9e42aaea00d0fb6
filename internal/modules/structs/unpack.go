package structs

import (
	"github.com/krait/krait/internal/layout"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/element"
)

// unpack returns a tuple of the values in a buffer of exactly the format's size.
//
//py:function _struct.unpack(format, buffer, /)
func unpack(t *object.Thread, f format, data []byte) (*object.Tuple, error) {
	if len(data) != f.Size {
		return nil, errorType.Errorf("unpack requires a buffer of %d bytes", f.Size)
	}
	if err := t.ReserveValues(f.Values); err != nil {
		return nil, err
	}
	tuple := object.AllocTuple(f.Values)
	next := tuple.Items()
	for _, field := range f.Fields {
		switch memory := data[field.Offset:][:field.Count*field.Size]; {
		case field.Kind == layout.PascalString && len(memory) > 0:
			next[0], next = object.CopyBytes(memory[1:min(1+int(memory[0]), len(memory))]).Value(), next[1:]
		case field.Kind == layout.PascalString || field.Kind == layout.String:
			next[0], next = t.CopyData(text.View(memory)).Value(), next[1:]
		case field.Count == 1:
			next[0], next = element.Load(field.Element, memory), next[1:]
		default:
			element.LoadAll(field.Element, memory, next[:field.Count])
			next = next[field.Count:]
		}
	}
	return tuple, nil
}

// unpackFrom returns a tuple of the values at an offset in a buffer.
//
//py:function _struct.unpack_from(format, /, buffer, offset=0)
func unpackFrom(t *object.Thread, f format, data []byte, offset int) (*object.Tuple, error) {
	if offset < 0 && offset+f.Size > 0 {
		return nil, errorType.Errorf("not enough data to unpack %d bytes at offset %d", f.Size, offset)
	}
	data, err := f.window(data, offset, "unpack_from", "unpacking")
	if err != nil {
		return nil, err
	}
	return unpack(t, f, data)
}

var unpackerType = object.Define[unpacker]("_struct.unpack_iterator", nil, 0)

//py:iterator unpack_iterator
type unpacker struct {
	object.Object
	object.Lock
	format format
	buffer object.Buffer // its Data is what remains
}

// iterUnpack returns an iterator that unpacks a buffer, one struct after another.
//
//py:function _struct.iter_unpack(format, buffer, /)
func iterUnpack(t *object.Thread, f format, source object.Value) (*unpacker, error) {
	if f.Size == 0 {
		return nil, errorType.Errorf("cannot iteratively unpack with a struct of length 0")
	}
	buffer, err := t.GetBuffer(source, object.BufferSimple)
	if err != nil {
		return nil, err
	}
	if len(buffer.Data)%f.Size != 0 {
		buffer.Release(t)
		return nil, errorType.Errorf("iterative unpacking requires a buffer of a multiple of %d bytes", f.Size)
	}
	buffer.Keep()
	u := object.New[unpacker](unpackerType)
	u.format, u.buffer = f, buffer
	return u, nil
}

//py:slot unpack_iterator.__next__
func (u *unpacker) next(t *object.Thread) (object.Value, error) {
	data := u.buffer.Data
	if len(data) == 0 {
		u.buffer.Release(t)
		return object.Null, nil
	}
	u.buffer.Data = data[u.format.Size:]
	values, err := unpack(t, u.format, data[:u.format.Size])
	return object.ValueOrNone(values), err
}

//py:method unpack_iterator.__length_hint__()
func (u *unpacker) left() int { return len(u.buffer.Data) / u.format.Size }
