package ctypes

import (
	"fmt"
	"slices"

	"github.com/krait/krait/internal/object"
)

// A record is a structure or a union. The library's ctypes._layout places its fields.

var nameFields = object.Intern("_fields_")

//py:slot PyCStructType.__init__(*args, **kwargs)
//py:slot UnionType.__init__(*args, **kwargs)
func initRecordClass(t *object.Thread, class object.Value, _ []object.Value, _ *object.Tuple) error {
	namespace := object.Cast[object.Type](class).Dict()
	if !namespace.GetText("_abstract_").IsNull() {
		return nil
	}
	c, err := attach(t, class, recordType, recordKind, 0, 1, "B")
	if err != nil {
		return err
	}
	if base := typeOf(c.class.Base.Value()); base != nil {
		c.size, c.alignment, c.format, c.fields, base.final = base.size, base.alignment, base.format, base.fields, true
	}
	if fields := namespace.GetStr(nameFields); !fields.IsNull() {
		return t.SetAttr(class, nameFields, fields) // a metaclass may change them on the way
	}
	return nil
}

//py:slot PyCStructType.__setattr__
//py:slot UnionType.__setattr__
func setRecordClassAttr(t *object.Thread, class object.Value, name *object.Str, value object.Value) error {
	if name.Equal(nameFields) {
		if err := layOut(t, class, value); err != nil {
			return err
		}
	}
	return object.TypeType.Slots.SetAttr(t, class, name, value)
}

func layOut(t *object.Thread, class, declared object.Value) error {
	c := typeOf(class)
	switch {
	case c == nil || c.kind != recordKind:
		return object.TypeError.Errorf("ctypes state is not initialized")
	case c.final:
		return object.AttributeError.Errorf("_fields_ is final")
	}
	base := object.None
	if typeOf(c.class.Base.Value()) != nil {
		base = c.class.Base.Value()
	}
	plan, err := t.CallImported("ctypes._layout", "get_layout", class, declared, object.Bool(class.IsInstance(structMeta)), base)
	if err != nil {
		return err
	}
	size, _ := plan.OwnAttr(object.Intern("size")).OrNone().AsInt()
	alignment, _ := plan.OwnAttr(object.Intern("align")).OrNone().AsInt()
	format, _ := t.Str(plan.OwnAttr(object.Intern("format_spec")).OrNone())
	placed, err := t.ToTuple(plan.OwnAttr(object.Intern("fields")).OrNone())
	switch {
	case err != nil:
		return err
	case c.final:
		return object.AttributeError.Errorf("Structure or union cannot contain itself")
	case size < c.size:
		return object.ValueError.Errorf("structure or union is too large")
	}
	fields := slices.Clone(c.fields)
	for _, value := range placed.Items() {
		f, ok := object.As[field](value, fieldType)
		if !ok {
			return object.TypeError.Errorf("fields must be of type CField, got %s", value.TypeName())
		}
		fields = append(fields, f)
		c.class.SetClassAttr(t, f.name, value)
	}
	c.size, c.alignment, c.format, c.fields, c.final = size, alignment, format.Text(), fields, true
	return liftAnonymous(t, c)
}

// liftAnonymous makes the fields of each member named in _anonymous_ fields of the record itself.
func liftAnonymous(t *object.Thread, c *ctype) error {
	names, err := t.LookupAttr(c.class.Value(), object.Intern("_anonymous_"))
	if names.IsNull() {
		return err
	}
	return t.ForEach(names, func(name object.Value) error {
		i := slices.IndexFunc(c.fields, func(f *field) bool { same, _ := t.Equal(f.name.Value(), name); return same })
		if i < 0 {
			return t.Errorf(object.AttributeError, "%s is specified in _anonymous_ but not in _fields_", name)
		}
		c.fields[i].anonymous = true
		lift(t, c.class, c.fields[i], 0)
		return nil
	})
}

func lift(t *object.Thread, class *object.Type, member *field, offset int) {
	for _, inner := range member.ctype.fields {
		if inner.anonymous {
			lift(t, class, inner, offset+member.offset)
			continue
		}
		lifted := object.New[field](fieldType)
		*lifted = *inner
		lifted.offset += offset + member.offset
		class.SetClassAttr(t, lifted.name, lifted.Value())
	}
}

//py:slot _RecordData.__init__(*args, **kwargs)
func (d *data) initRecord(t *object.Thread, args []object.Value, kw *object.Tuple) error {
	positional := len(args) - kw.Len()
	if positional > len(d.ctype.fields) {
		return object.TypeError.Errorf("too many initializers")
	}
	for i, value := range args {
		var name *object.Str
		if i < positional {
			name = d.ctype.fields[i].name
		} else {
			name = object.Cast[object.Str](kw.At(i - positional))
			if slices.ContainsFunc(d.ctype.fields[:positional], func(f *field) bool { return f.name.Equal(name) }) {
				return t.Errorf(object.TypeError, "duplicate values for field %s", name.Value())
			}
		}
		if err := t.SetAttr(d.Value(), name, value); err != nil {
			return err
		}
	}
	return nil
}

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
	offset          int
	bits, bitOffset int // zero unless it is a bit field
	anonymous       bool
}

//py:slot CField.__new__(*, name, type, byte_size, byte_offset, index, _internal_use, bit_size=None, bit_offset=None)
func newField(t *object.Thread, class *object.Type, name *object.Str, typ object.Value, size, offset, _ int, internal bool, bits, bitOffset int) (*field, error) {
	c := typeOf(typ)
	switch {
	case !internal:
		return nil, object.TypeError.Errorf("cannot create %s object", class.MessageName())
	case c == nil || size != c.size || offset < 0:
		return nil, t.Errorf(object.TypeError, "type of field %s must be a C type", name.Value())
	case bits > 0 && (c.kind != scalarKind || !c.scalar.isInteger() && c.scalar.code != '?'):
		return nil, object.TypeError.Errorf("bit fields not allowed for type %s", c.class.MessageName())
	case bits < 0 || bitOffset < 0 || bits > 0 && bits+bitOffset > 8*size:
		return nil, t.Errorf(object.ValueError, "bit field %s overflows its type", name.Value())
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
func (f *field) bitSize() int {
	if f.isBitField() {
		return f.bits
	}
	return 8 * f.ctype.size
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
		return d.load(t, f.ctype, memory)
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
		return storeText(memory, f.ctype.item.size, value)
	case !f.isBitField():
		return d.store(t, f.ctype, memory, value)
	}
	var whole [8]byte
	if err := d.store(t, f.ctype, whole[:], value); err != nil {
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
