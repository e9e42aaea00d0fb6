//go:build linux && (amd64 || arm64)

package ctypes

import (
	"fmt"

	"github.com/krait/krait/internal/object"
)

// The bits of _flags_.
const (
	flagCDecl        = 1
	flagPythonAPI    = 4
	flagUseErrno     = 8
	flagUseLastError = 16
)

const maxArguments = 1024

// A prototype says how to call a function. It never changes: a function is given a new one.
type prototype struct {
	flags      int
	argTypes   object.Value  // Null if they are not declared
	converters *object.Tuple // their from_param methods
	resultType object.Value  // a C type, None for void, or a function of an int; Null means int
	errorCheck object.Value
	paramFlags object.Value // Null if there are none
	parameters []parameter
}

func (p *prototype) setArgTypes(t *object.Thread, declared object.Value) error {
	if p.argTypes, p.converters, p.parameters = object.Null, nil, nil; declared.IsNull() || declared.IsNone() {
		return nil
	}
	types, err := t.ToTuple(declared)
	if err != nil {
		return object.TypeError.Errorf("_argtypes_ must be a sequence of types")
	}
	if types.Len() > maxArguments {
		return t.Errorf(argumentError, "_argtypes_ has too many arguments (%d), maximum is %d", types.Len(), maxArguments)
	}
	converters := make([]object.Value, types.Len())
	for i, class := range types.Items() {
		if converters[i], err = t.LookupAttr(class, object.Intern("from_param")); err != nil {
			return err
		} else if converters[i].IsNull() {
			return object.TypeError.Errorf("item %d in _argtypes_ has no from_param method", i+1)
		}
	}
	if p.argTypes, p.converters = declared, object.NewTuple(converters...); !p.paramFlags.IsNull() {
		return p.setParameters(t, p.paramFlags)
	}
	return nil
}

func (p *prototype) setResultType(_ *object.Thread, declared object.Value) error {
	if !declared.IsNull() && !declared.IsNone() && !declared.IsCallable() {
		return object.TypeError.Errorf("restype must be a type, a callable, or None")
	}
	p.resultType = declared
	return nil
}

func (p *prototype) setErrorCheck(_ *object.Thread, check object.Value) error {
	if !check.IsNull() && !check.IsCallable() {
		return object.TypeError.Errorf("the errcheck attribute must be callable")
	}
	p.errorCheck = check
	return nil
}

//py:slot PyCFuncPtrType.__init__(*args, **kwargs)
func initFunctionClass(t *object.Thread, class object.Value, _ []object.Value, _ *object.Tuple) error {
	c, err := attach(t, class, functionType, functionKind, pointerSize, pointerSize, "X{}")
	if err != nil {
		return err
	}
	namespace, p := c.class.Dict(), &prototype{}
	flags, ok := namespace.GetText("_flags_").OrNone().AsInt()
	if c.prototype, p.flags = p, flags; !ok {
		return object.TypeError.Errorf("class must define _flags_ which must be an integer")
	}
	if err := p.setArgTypes(t, namespace.GetText("_argtypes_")); err != nil {
		return err
	}
	return p.setResultType(t, namespace.GetText("_restype_"))
}

// prototypeOf returns the function's own prototype, or else that of its class.
func (d *data) prototypeOf() *prototype {
	if d.prototype != nil {
		return d.prototype
	}
	return d.ctype.prototype
}

// redeclare changes one part of the function's prototype. Deleting a part brings back that of the class.
func (d *data) redeclare(t *object.Thread, set func(*prototype, *object.Thread, object.Value) error, value, inherited object.Value) error {
	changed := *d.prototypeOf()
	if value.IsNull() {
		value = inherited
	}
	if err := set(&changed, t, value); err != nil {
		return err
	}
	t.Fence()
	d.prototype = &changed
	return nil
}

//py:getter CFuncPtr.argtypes
func (d *data) argTypes() object.Value { return d.prototypeOf().argTypes.OrNone() }

//py:setter CFuncPtr.argtypes deletable
func (d *data) setArgTypes(t *object.Thread, value object.Value) error {
	if value.IsNone() {
		value = object.Null
	}
	return d.redeclare(t, (*prototype).setArgTypes, value, d.ctype.prototype.argTypes)
}

//py:getter CFuncPtr.restype
func (d *data) resultType() object.Value { return d.prototypeOf().resultType.OrNone() }

//py:setter CFuncPtr.restype deletable
func (d *data) setResultType(t *object.Thread, value object.Value) error {
	return d.redeclare(t, (*prototype).setResultType, value, d.ctype.prototype.resultType)
}

//py:getter CFuncPtr.errcheck
func (d *data) errorCheck() object.Value { return d.prototypeOf().errorCheck.OrNone() }

//py:setter CFuncPtr.errcheck deletable
func (d *data) setErrorCheck(t *object.Thread, value object.Value) error {
	return d.redeclare(t, (*prototype).setErrorCheck, value, object.Null)
}

//py:slot CFuncPtr.__repr__
func (d *data) reprFunction() string {
	return fmt.Sprintf("<%s object at %#x>", d.Value().TypeName(), d.Value().Bits())
}

// newFunction makes a null function pointer, or one from an address, a (name, library) pair or a Python callable.
//
//py:slot CFuncPtr.__new__(source=?, paramflags=None, /)
func newFunction(t *object.Thread, class *object.Type, source, paramFlags object.Value) (*data, error) {
	d, err := newData(t, class, nil, nil)
	if err != nil || source.IsNull() {
		return d, err
	}
	if symbol, ok := source.AsTuple(); ok {
		return d, d.bindSymbol(t, symbol, paramFlags)
	}
	if source.IsInt() {
		address, err := lowBits(t, source)
		storeAddress(d.memory, int(address))
		return d, err
	}
	if !source.IsCallable() {
		return nil, object.TypeError.Errorf("argument must be callable or integer function address")
	}
	thunk, err := newThunk(t, source, d.ctype.prototype)
	if err != nil {
		return nil, err
	}
	d.point(t, 0, d.memory, int(thunk.callback.Address), thunk.Value())
	return d, nil
}

func (d *data) bindSymbol(t *object.Thread, symbol *object.Tuple, paramFlags object.Value) error {
	if symbol.Len() != 2 {
		return object.TypeError.Errorf("illegal func_spec argument")
	}
	var name string
	if s, ok := symbol.At(0).AsStr(); ok {
		name = s.Text()
	} else if b, ok := symbol.At(0).AsBytes(); ok {
		name = string(b.Data())
	} else {
		return object.TypeError.Errorf("function name must be string, bytes object or integer")
	}
	address, err := lookUpIn(t, symbol.At(1), name, object.AttributeError, "function")
	if err != nil {
		return err
	}
	d.point(t, 0, d.memory, address, symbol.At(1))
	if paramFlags.IsNone() {
		return nil
	}
	return d.redeclare(t, (*prototype).setParameters, paramFlags, object.Null)
}
