//go:build linux && (amd64 || arm64)

package ctypes

import (
	"fmt"

	"github.com/krait/krait/internal/object"
)

// A field of a structure or a union.
//
//py:field CField.name name
//py:field CField.offset offset
//py:field CField.byte_offset offset
//py:field CField.bit_offset bitOffset
//py:field CField.is_anonymous anonymous
var fieldType = object.Define[field]("ctypes.CField", nil, 0)

type field struct {
	object.Object
	name            *object.Str
	ctype           *ctype
	index, offset   int
	bits, bitOffset int // zero unless it is a bit field
	anonymous       bool
}

//py:slot CField.__new__(*, name, type, byte_size, byte_offset, index, _internal_use, bit_size=None, bit_offset=None)
func newField(t *object.Thread, class *object.Type, name *object.Str, typ object.Value, size, offset, _ int, internal bool, bits, bitOffset int) (*field, error) {
	c := typeOf(typ)
	switch {
	case !internal:
		return nil, object.TypeError.Errorf("cannot create %s object", class.MessageName())
	case c == nil || offset < 0:
		return nil, t.Errorf(object.TypeError, "type of field %s must be a C type", name.Value())
	case size != c.size:
		return nil, t.Errorf(object.ValueError, "byte size of field %s (%d) does not match type size (%d)", name.Value(), size, c.size)
	case bits > 0 && (c.kind != scalarKind || !c.scalar.isInteger() && c.scalar.code != '?'):
		return nil, object.TypeError.Errorf("bit fields not allowed for type %s", c.class.MessageName())
	case bits < 0 || bitOffset < 0 || bits > 0 && bits+bitOffset > 8*size:
		return nil, t.Errorf(object.ValueError, "bit field %s overflows its type (%d + %d > %d)", name.Value(), bitOffset, bits, 8*size)
	}
	f := object.New[field](class)
	f.name, f.ctype, f.offset, f.bits, f.bitOffset, c.final = name.Interned(), c, offset, bits, bitOffset, true
	return f, nil
}

//py:getter CField.type
func (f *field) class() *object.Type { return f.ctype.class }

//py:getter CField.byte_size
func (f *field) byteSize() int { return f.ctype.size }

//py:getter CField.is_bitfield
func (f *field) isBitField() bool { return f.bits > 0 }

//py:getter CField.bit_size
func (f *field) bitSize(t *object.Thread) (object.Value, error) {
	if f.isBitField() {
		return object.Int(f.bits), nil
	}
	return t.Binary(object.Multiply, object.Int(f.ctype.size), object.Int(8))
}

// packedSize is the size in bytes, or for a bit field its size and offset packed in one number.
//
//py:getter CField.size
func (f *field) packedSize() int {
	if f.isBitField() {
		return f.bits<<16 | f.bitOffset
	}
	return f.ctype.size
}

//py:slot CField.__repr__
func (f *field) repr(t *object.Thread) (string, error) {
	extent := fmt.Sprintf("size=%d", f.ctype.size)
	if f.isBitField() {
		extent = fmt.Sprintf("bit_size=%d, bit_offset=%d", f.bits, f.bitOffset)
	}
	return t.Sprintf("<ctypes.CField %s type=%s, ofs=%d, %s>", f.name.Value(), f.ctype.class.MessageName(), f.offset, extent)
}

func (f *field) memoryIn(instance object.Value) (*data, []byte, error) {
	d, ok := asData(instance)
	if !ok || f.ctype.size > len(d.memory)-f.offset {
		return nil, nil, object.TypeError.Errorf("not a ctype instance with the field '%s'", f.name)
	}
	return d, d.memory[f.offset:][:f.ctype.size], nil
}

//py:slot CField.__get__
func (f *field) get(t *object.Thread, instance object.Value, _ *object.Type) (object.Value, error) {
	if instance.IsNull() {
		return f.Value(), nil
	}
	d, memory, err := f.memoryIn(instance)
	switch {
	case err != nil:
		return object.Null, err
	case f.ctype.isText():
		return loadText(memory, f.ctype.item.size)
	case !f.isBitField():
		return d.load(t, f.ctype, f.index, memory)
	}
	// The bits become a whole value of the field's type.
	s, spare := f.ctype.scalar, 64-f.bits
	top := s.element.LoadUint(memory) >> f.bitOffset << spare
	var whole [8]byte
	if least, _ := s.element.Range(); least < 0 {
		s.element.StoreUint(whole[:], uint64(int64(top)>>spare))
	} else {
		s.element.StoreUint(whole[:], top>>spare)
	}
	return s.load(t, whole[:])
}

//py:slot CField.__set__
func (f *field) set(t *object.Thread, instance, value object.Value) error {
	d, memory, err := f.memoryIn(instance)
	switch {
	case err != nil:
		return err
	case f.ctype.isText() && !value.IsInstance(dataType):
		return storeText(memory, f.ctype.item.size, value, true)
	case !f.isBitField():
		return d.store(t, f.ctype, f.index, memory, value)
	}
	var whole [8]byte
	if err := d.store(t, f.ctype, f.index, whole[:], value); err != nil {
		return err
	}
	e, mask := f.ctype.scalar.element, (uint64(1)<<f.bits-1)<<f.bitOffset
	e.StoreUint(memory, e.LoadUint(memory)&^mask|e.LoadUint(whole[:])<<f.bitOffset&mask)
	return nil
}

//py:slot CField.__delete__
func (f *field) delete(_ object.Value) error {
	return object.TypeError.Errorf("can't delete attribute")
}
