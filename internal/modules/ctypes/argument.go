//go:build linux && (amd64 || arm64)

package ctypes

import (
	"fmt"
	"strings"

	"github.com/krait/krait/internal/ffi"
	"github.com/krait/krait/internal/object"
)

// A value that is ready to be passed to C.
//
//py:field CArgObject._obj target
var argumentType = object.Define[argument]("_ctypes.CArgObject", nil, 0)

type argument struct {
	object.Object
	code   byte // of a scalar
	value  ffi.Value
	target object.Value // what value points at, if anything
}

func newArgument(code byte, value ffi.Value, target object.Value) *argument {
	a := object.New[argument](argumentType)
	a.code, a.value, a.target = code, value, target
	return a
}

// byReference returns a light pointer to an instance, or to an offset in it.
//
//py:function _ctypes.byref(obj, offset=0, /)
func byReference(v object.Value, offset int) (*argument, error) {
	d, ok := asData(v)
	if !ok {
		return nil, object.TypeError.Errorf("byref() argument 1 must be _ctypes._CData, not %s", v.TypeName())
	}
	return newArgument('P', ffi.Address(uintptr(addressOf(d.memory)+offset)), v), nil
}

//py:slot CArgObject.__repr__
func (a *argument) repr(t *object.Thread) (string, error) {
	switch s := newScalar(a.code); {
	case strings.IndexByte("zZP", a.code) >= 0:
		return fmt.Sprintf("<cparam '%c' (%#x)>", a.code, uint64(loadAddress(a.value.Bytes))), nil
	case a.code == 'c':
		quoted, err := t.Sprintf("%s", object.CopyBytes(a.value.Bytes).Value())
		return "<cparam 'c' (" + strings.TrimPrefix(quoted, "b") + ")>", err
	case s.isInteger() || a.code == 'f' || a.code == 'd':
		value, _ := s.load(t, a.value.Bytes)
		return t.Sprintf("<cparam '%c' (%s)>", a.code, value)
	}
	return fmt.Sprintf("<cparam '%c' at %#x>", a.code, a.Value().Bits()), nil
}

// passedAs says how C passes values of the type. It passes an array as its address.
func (c *ctype) passedAs() *ffi.Type {
	switch {
	case c.kind == scalarKind:
		return c.scalar.passed
	case c.kind != recordKind:
		return ffi.Pointer
	case c.passed != nil:
		return c.passed
	}
	return ffi.NewType(c.size, c.alignment)
}

// appendParts lists the scalars in a value of the type that is at an offset.
func (c *ctype) appendParts(parts []ffi.Part, offset int) []ffi.Part {
	switch c.kind {
	case scalarKind:
		return append(parts, c.scalar.parts(offset)...)
	case arrayKind:
		for at := 0; at < c.size; at += c.item.size {
			parts = c.item.appendParts(parts, offset+at)
		}
	case recordKind:
		for _, p := range c.parts {
			p.Offset += offset
			parts = append(parts, p)
		}
	default:
		parts = append(parts, ffi.Part{Offset: offset, Size: pointerSize})
	}
	return parts
}

// describeRecord works out how C passes a record whose fields have been placed.
func (c *ctype) describeRecord() {
	c.parts = nil
	seen := map[ffi.Part]bool{} // or nested unions would multiply them
	for _, f := range c.fields {
		if c.size > ffi.MaxSizeInRegisters {
			break
		}
		parts := f.ctype.appendParts(nil, f.offset)
		if f.isBitField() { // which is never misaligned
			parts = []ffi.Part{{Offset: f.offset + f.bitOffset/8, Size: 1}, {Offset: f.offset + (f.bitOffset+f.bits-1)/8, Size: 1}}
		}
		for _, p := range parts {
			if !seen[p] && p.Offset+p.Size <= c.size {
				c.parts, seen[p] = append(c.parts, p), true
			}
		}
	}
	c.passed = ffi.NewType(c.size, c.alignment, c.parts...)
}

// fromParameter checks that a value will do for a parameter of this type, and converts it if it has to.
//
//py:method CType_Type.from_param(value, /)
func fromParameter(t *object.Thread, class, value object.Value) (object.Value, error) {
	c := typeOf(class)
	if c == nil {
		return object.Null, object.TypeError.Errorf("abstract class")
	}
	return withStandIns(t, value, func(value object.Value) (object.Value, error) { return c.adapt(t, value) })
}

// withStandIns converts a value, or failing that the _as_parameter_ with which it stands for an argument.
func withStandIns[T any](t *object.Thread, value object.Value, convert func(object.Value) (T, error)) (converted T, err error) {
	for range t.Interp.RecursionLimit() {
		if converted, err = convert(value); err == nil {
			return converted, nil
		}
		var failure error
		if value, failure = t.LookupAttr(value, object.Intern("_as_parameter_")); failure != nil {
			return converted, failure
		} else if value.IsNull() {
			return converted, err
		}
	}
	return converted, object.TooDeep(" while processing _as_parameter_")
}

// pointee returns the class of what an array, a pointer or a byref leads to, or nil.
func pointee(value object.Value) *object.Type {
	if a, ok := object.As[argument](value, argumentType); ok && a.code == 'P' && a.target.OrNone().IsInstance(dataType) {
		return a.target.Type()
	}
	if d, ok := asData(value); ok && d.ctype.item != nil {
		return d.ctype.item.class
	}
	return nil
}

func (c *ctype) adapt(t *object.Thread, value object.Value) (object.Value, error) {
	isInstance, err := t.IsInstance(value, c.class.Value())
	switch leadsTo := pointee(value); {
	case isInstance || err != nil:
		return value, err
	case c.kind == scalarKind && c.scalar.isAddress():
		return c.scalar.adaptAddress(t, value)
	case c.kind == scalarKind:
		return c.scalar.toArgument(t, value)
	case c.kind == pointerKind && c.item != nil && (value.IsNone() || leadsTo != nil && leadsTo.IsSubtype(c.item.class)):
		return value, nil
	case c.kind == pointerKind && c.item != nil && value.IsInstance(c.item.class):
		reference, err := byReference(value, 0)
		return object.ValueOrNone(reference), err
	case leadsTo != nil && value.Is(argumentType):
		return object.Null, object.TypeError.Errorf("expected %s instance instead of pointer to %s", c.class.MessageName(), leadsTo.MessageName())
	}
	return object.Null, object.TypeError.Errorf("expected %s instance instead of %s", c.class.MessageName(), value.TypeName())
}

func (s scalar) toArgument(t *object.Thread, value object.Value) (object.Value, error) {
	memory := make([]byte, s.element.Size)
	target, err := s.store(t, memory, value)
	return newArgument(s.code, ffi.Value{Type: s.passed, Bytes: memory}, target).Value(), err
}

func (s scalar) adaptAddress(t *object.Thread, value object.Value) (object.Value, error) {
	var character byte
	if leadsTo := typeOf(object.ValueOrNone(pointee(value))); leadsTo != nil {
		character = leadsTo.scalar.code
	}
	d, isData := asData(value)
	a, isArgument := object.As[argument](value, argumentType)
	switch {
	case value.IsNone(), s.code == 'z' && character == 'c', s.code == 'Z' && character == 'u',
		s.code == 'P' && (isData && (d.ctype.holdsAddress() || d.ctype.kind == arrayKind) || isArgument && a.code == 'P'):
		return value, nil
	case s.code != 'Z' && value.Kind() == object.KindBytes:
		return newScalar('z').toArgument(t, value)
	case s.code != 'z' && value.Kind() == object.KindStr:
		return newScalar('Z').toArgument(t, value)
	case s.code == 'P' && value.IsInt():
		return s.toArgument(t, value)
	}
	name := map[byte]string{'z': "char", 'Z': "wchar", 'P': "void"}[s.code]
	return object.Null, object.TypeError.Errorf("'%s' object cannot be interpreted as ctypes.c_%s_p", value.TypeName(), name)
}

// toC converts an argument whose C type is its own. position counts from one.
func toC(t *object.Thread, value object.Value, position int) (*argument, error) {
	return withStandIns(t, value, func(value object.Value) (*argument, error) {
		var code byte
		switch d, isData := asData(value); {
		case value.Is(argumentType):
			return object.Cast[argument](value), nil
		case isData && d.ctype.kind == arrayKind:
			return byReference(value, 0)
		case isData:
			return &argument{value: ffi.Value{Type: d.ctype.passedAs(), Bytes: d.memory}, target: value}, nil
		case value.IsNone():
			code = 'P'
		case value.IsInt() && !value.IsSmallInt() && !value.Big().IsInt64() && !value.Big().IsUint64():
			return nil, object.OverflowError.Errorf("int too long to convert")
		case value.IsInt():
			code = 'i'
		case value.Kind() == object.KindBytes:
			code = 'z'
		case value.Kind() == object.KindStr:
			code = 'Z'
		default:
			return nil, object.TypeError.Errorf("Don't know how to convert parameter %d", position)
		}
		converted, err := newScalar(code).toArgument(t, value)
		return object.Cast[argument](converted), err
	})
}

// fromC makes the Python value for the result of a function, or for the argument of a callback.
func (c *ctype) fromC(t *object.Thread, memory []byte) (object.Value, error) {
	if c.kind == scalarKind && c.scalar.fundamental {
		return c.scalar.load(t, memory)
	}
	d, err := newData(t, c.class, nil, nil)
	if err == nil && c.kind == arrayKind {
		memory, err = memoryAt(loadAddress(memory), c.size)
	}
	if err != nil {
		return object.Null, err
	}
	copy(d.memory, memory)
	return d.Value(), nil
}
