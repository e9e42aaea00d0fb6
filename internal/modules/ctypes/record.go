//go:build linux && (amd64 || arm64)

package ctypes

import (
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
	base := unionType
	if class.IsInstance(structMeta) {
		base = structType
	}
	c, err := attach(t, class, base, recordKind, 0, 1, "B")
	if err != nil {
		return err
	}
	if base := typeOf(c.class.Base.Value()); base != nil {
		c.size, c.alignment, c.format, c.fields, base.final = base.size, base.alignment, base.format, base.fields, true
		c.describeRecord()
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
		f.index, fields = len(fields), append(fields, f)
		c.class.SetClassAttr(t, f.name, value)
	}
	c.size, c.alignment, c.format, c.fields, c.final = size, alignment, format.Text(), fields, true
	c.describeRecord()
	return liftAnonymous(t, c)
}

// liftAnonymous makes the fields of each member named in _anonymous_ fields of the record itself.
func liftAnonymous(t *object.Thread, c *ctype) error {
	names, err := t.LookupAttr(c.class.Value(), object.Intern("_anonymous_"))
	if names.IsNull() {
		return err
	}
	index := len(c.fields)
	return t.ForEach(names, func(name object.Value) error {
		i := slices.IndexFunc(c.fields, func(f *field) bool { same, _ := t.Equal(f.name.Value(), name); return same })
		if i < 0 {
			return t.Errorf(object.AttributeError, "%s is specified in _anonymous_ but not in _fields_", name)
		}
		c.fields[i].anonymous = true
		lift(t, c.class, c.fields[i], 0, &index)
		return nil
	})
}

// lift numbers the new fields from index on.
func lift(t *object.Thread, class *object.Type, member *field, offset int, index *int) {
	for _, inner := range member.ctype.fields {
		if inner.anonymous {
			lift(t, class, inner, offset+member.offset, index)
			continue
		}
		lifted := object.New[field](fieldType)
		*lifted = *inner
		lifted.offset, lifted.index = inner.offset+offset+member.offset, *index
		*index++
		class.SetClassAttr(t, lifted.name, lifted.Value())
	}
}

//py:slot Structure.__init__(*args, **kwargs)
//py:slot Union.__init__(*args, **kwargs)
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
