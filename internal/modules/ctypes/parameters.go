//go:build linux && (amd64 || arm64)

package ctypes

import (
	"slices"

	"github.com/krait/krait/internal/object"
)

// The bits that begin each item of paramflags.
const (
	isInput       = 1
	isOutput      = 2
	defaultIsZero = 4
)

// A parameter is an item of paramflags, by which a function takes keywords and defaults, and returns its outputs.
type parameter struct {
	flags     int
	name      *object.Str // or nil
	byDefault object.Value
	class     object.Value
}

func (p *prototype) setParameters(t *object.Thread, declared object.Value) error {
	items, ok := declared.AsTuple()
	if !ok {
		return object.TypeError.Errorf("paramflags must be a tuple or None")
	} else if p.paramFlags = declared; p.argTypes.IsNull() {
		return nil
	}
	types, err := t.ToTuple(p.argTypes)
	if err != nil {
		return err
	} else if items.Len() != types.Len() {
		return object.ValueError.Errorf("paramflags must have the same length as argtypes")
	}
	p.parameters = make([]parameter, items.Len())
	for i, item := range items.Items() {
		if p.parameters[i], err = newParameter(item, types.At(i), i+1); err != nil {
			return err
		}
	}
	return nil
}

func newParameter(item, class object.Value, position int) (p parameter, err error) {
	tuple, _ := item.AsTuple()
	var parts [3]object.Value
	copy(parts[:], tuple.Items())
	flags, hasFlags := parts[0].OrNone().AsInt()
	name, hasName := parts[1].OrNone().AsStr()
	c := typeOf(class)
	switch flags &= isInput | isOutput | defaultIsZero; {
	case !hasFlags || !hasName && !parts[1].OrNone().IsNone() || tuple.Len() > len(parts):
		return p, object.TypeError.Errorf("paramflags must be a sequence of (int [,string [,value]]) tuples")
	case flags&defaultIsZero != 0 && flags != isInput|defaultIsZero:
		return p, object.TypeError.Errorf("paramflag value %d not supported", flags)
	case flags == isOutput && (c == nil || c.item == nil && !c.scalar.isAddress()):
		return p, object.TypeError.Errorf("'out' parameter %d must be a pointer type, not %s", position, nameOf(class))
	}
	return parameter{flags, name, parts[2], class}, nil
}

func nameOf(class object.Value) string {
	if typ, ok := class.AsType(); ok {
		return typ.MessageName()
	}
	return class.TypeName()
}

// bind gives the arguments that C is to have, outputs included.
func (p *prototype) bind(t *object.Thread, args []object.Value, kw *object.Tuple) (bound []object.Value, err error) {
	if p.parameters == nil {
		return args[:len(args)-kw.Len()], nil
	}
	positional, keywords, used := args[:len(args)-kw.Len()], args[len(args)-kw.Len():], 0
	for _, param := range p.parameters {
		value := param.byDefault
		keyword := slices.IndexFunc(kw.Items(), func(name object.Value) bool {
			return param.name != nil && param.name.Equal(object.Cast[object.Str](name))
		})
		switch {
		case param.flags&defaultIsZero != 0:
			if value.IsNull() {
				value = object.Int(0)
			}
		case param.flags == isOutput:
			if value.IsNull() {
				value, err = newOutput(t, typeOf(param.class))
			}
		case len(positional) > 0:
			value, positional, used = positional[0], positional[1:], used+1
		case keyword >= 0:
			value, used = keywords[keyword], used+1
		case value.IsNull() && param.name != nil:
			err = object.TypeError.Errorf("required argument '%s' missing", param.name.Text())
		case value.IsNull():
			err = object.TypeError.Errorf("not enough arguments")
		}
		if err != nil {
			return nil, err
		}
		bound = append(bound, value)
	}
	if used != len(args) {
		return nil, object.TypeError.Errorf("call takes exactly %d arguments (%d given)", used, len(args))
	}
	return bound, nil
}

func newOutput(t *object.Thread, c *ctype) (object.Value, error) {
	switch c.kind {
	case arrayKind:
		return t.Call(c.class.Value())
	case pointerKind:
		return t.Call(c.item.class.Value())
	}
	return object.Null, object.TypeError.Errorf("%s 'out' parameter must be passed as default value", c.class.MessageName())
}

// outputs gives what a call returns: its outputs, or the C function's result if it has none.
func (p *prototype) outputs(t *object.Thread, result object.Value, bound []object.Value) (_ object.Value, err error) {
	var outputs []object.Value
	for i, param := range p.parameters {
		value := bound[i]
		if param.flags == isOutput {
			if value, err = t.CallMethod(value, object.Intern("__ctypes_from_outparam__")); err != nil {
				return object.Null, err
			}
		}
		if param.flags&isOutput != 0 {
			outputs = append(outputs, value)
		}
	}
	switch len(outputs) {
	case 0:
		return result, nil
	case 1:
		return outputs[0], nil
	}
	return object.NewTuple(outputs...).Value(), nil
}

// asOutput returns what a function that has filled this instance is to return.
//
//py:method _CData.__ctypes_from_outparam__()
func (d *data) asOutput(t *object.Thread) (object.Value, error) {
	if d.ctype.kind == scalarKind && d.ctype.scalar.fundamental {
		return d.value(t)
	}
	return d.Value(), nil
}
