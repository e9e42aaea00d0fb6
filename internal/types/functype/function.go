// Package functype holds the Python side of functions and cells.
package functype

import (
	"fmt"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/vm"
)

//py:field function.__globals__ Globals
//py:field function.__builtins__ Builtins
//py:field function.__closure__ Closure
//py:field function.__module__ Module writable

//py:slot function.__new__(code, globals, name=None, argdefs=None, closure=None, kwdefaults=None)
func newFunction(t *object.Thread, _ *object.Type, code *object.Code, globals *object.Dict, name, defaults, closure, kwDefaults object.Value) (*object.Function, error) {
	fn := vm.NewFunction(t, code, globals)
	var ok bool
	if name.Kind() == object.KindStr {
		fn.Detailed().Name = name
	} else if !name.IsNone() {
		return nil, object.TypeError.Errorf("arg 3 (name) must be None or string")
	}
	if fn.Defaults, ok = defaults.AsTuple(); !ok && !defaults.IsNone() {
		return nil, object.TypeError.Errorf("arg 4 (defaults) must be None or tuple")
	}
	if fn.KwDefaults, ok = kwDefaults.AsDict(); !ok && !kwDefaults.IsNone() {
		return nil, object.TypeError.Errorf("arg 6 (kwdefaults) must be None or dict")
	}
	free := code.CountLocals(bytecode.LocalFree)
	switch fn.Closure, ok = closure.AsTuple(); {
	case !ok && !closure.IsNone():
		return nil, object.TypeError.Errorf("arg 5 (closure) must be None or tuple")
	case !ok && free > 0:
		return nil, object.TypeError.Errorf("arg 5 (closure) must be tuple")
	case fn.Closure.Len() != free:
		return nil, object.ValueError.Errorf("%s requires closure of length %d, not %d", code.Name, free, fn.Closure.Len())
	}
	for _, cell := range fn.Closure.Items() {
		if !cell.Is(object.CellType) {
			return nil, object.TypeError.Errorf("arg 5 (closure) expected cell, found %s", cell.TypeName())
		}
	}
	return fn, t.Audit("function.__new__", code.Value())
}

//py:slot function.__repr__
func repr(fn *object.Function) string {
	return fmt.Sprintf("<function %s at %#x>", fn.QualName(), fn.Value().Bits())
}

//py:getter function.__code__
func code(t *object.Thread, fn *object.Function) (*object.Code, error) {
	return fn.Code, t.Audit("object.__getattr__", fn.Value(), object.StrValue("__code__"))
}

//py:setter function.__code__ deletable
func setCode(t *object.Thread, fn *object.Function, v object.Value) error {
	code, ok := object.As[object.Code](v.OrNone(), object.CodeType)
	if !ok {
		return object.WrongAttrType("__code__", "code")
	}
	if err := t.Audit("object.__setattr__", fn.Value(), object.StrValue("__code__"), v); err != nil {
		return err
	}
	if free := code.CountLocals(bytecode.LocalFree); free != fn.Closure.Len() {
		return object.ValueError.Errorf("%s() requires a code object with %d free vars, not %d", fn.Name(), fn.Closure.Len(), free)
	}
	if (code.Flags^fn.Code.Flags)&bytecode.FlagsResumable != 0 {
		const message = "Assigning a code object of non-matching type is deprecated (e.g., from a generator to a plain function)"
		if err := t.Warnf(object.DeprecationWarning, message); err != nil {
			return err
		}
	}
	// These were defaults taken from the old code.
	details := fn.Detailed()
	details.Name, details.QualName, details.Doc = fn.Name().Value(), fn.QualName().Value(), doc(fn)
	fn.Code, fn.Routine = code, nil
	return nil
}

//py:getter function.__name__
func name(fn *object.Function) *object.Str { return fn.Name() }

//py:setter function.__name__ deletable
func setName(fn *object.Function, v object.Value) error {
	return setChecked(&fn.Detailed().Name, v, object.KindStr, "__name__", "string")
}

//py:getter function.__qualname__
func qualName(fn *object.Function) *object.Str { return fn.QualName() }

//py:setter function.__qualname__ deletable
func setQualName(fn *object.Function, v object.Value) error {
	return setChecked(&fn.Detailed().QualName, v, object.KindStr, "__qualname__", "string")
}

func setChecked(field *object.Value, v object.Value, kind object.Kind, name, expected string) error {
	if v.OrNone().Kind() != kind {
		return object.WrongAttrType(name, expected)
	}
	*field = v
	return nil
}

//py:getter function.__doc__ member
func doc(fn *object.Function) object.Value {
	if details := fn.Details; details != nil && !details.Doc.IsNull() {
		return details.Doc
	}
	if code := fn.Code; code.Flags&bytecode.FlagHasDocstring != 0 && code.Consts.Len() > 0 {
		return code.Consts.At(0)
	}
	return object.None
}

//py:setter function.__doc__ deletable
func setDoc(fn *object.Function, v object.Value) { fn.Detailed().Doc = v.OrNone() }

//py:getter function.__defaults__
func defaults(fn *object.Function) *object.Tuple { return fn.Defaults }

//py:setter function.__defaults__ deletable
func setDefaults(fn *object.Function, v object.Value) error {
	tuple, ok := v.OrNone().AsTuple()
	if !ok && !v.IsAbsent() {
		return object.WrongAttrType("__defaults__", "tuple")
	}
	fn.Defaults = tuple
	return nil
}

//py:getter function.__kwdefaults__
func kwDefaults(fn *object.Function) *object.Dict { return fn.KwDefaults }

//py:setter function.__kwdefaults__ deletable
func setKwDefaults(fn *object.Function, v object.Value) error {
	dict, ok := v.OrNone().AsDict()
	if !ok && !v.IsAbsent() {
		return object.WrongAttrType("__kwdefaults__", "dict")
	}
	fn.KwDefaults = dict
	return nil
}

//py:getter function.__dict__
func dict(t *object.Thread, fn *object.Function) *object.Dict { return t.InstanceDict(fn.Value()) }

//py:setter function.__dict__ deletable
func setDict(t *object.Thread, fn *object.Function, v object.Value) error {
	if v.IsNull() {
		return object.TypeError.Errorf("cannot delete __dict__")
	}
	dict, ok := v.AsDict()
	if !ok {
		return object.TypeError.Errorf("__dict__ must be set to a dictionary, not a '%s'", v.TypeName())
	}
	t.SetInstanceDict(fn.Value(), dict)
	return nil
}

//py:getter function.__type_params__
func typeParams(fn *object.Function) object.Value {
	if details := fn.Details; details != nil && !details.TypeParams.IsNull() {
		return details.TypeParams
	}
	return object.EmptyTuple.Value()
}

//py:setter function.__type_params__ deletable
func setTypeParams(fn *object.Function, v object.Value) error {
	if v.OrNone().Kind() != object.KindTuple {
		return object.TypeError.Errorf("__type_params__ must be set to a tuple")
	}
	fn.Detailed().TypeParams = v
	return nil
}

//py:getter function.__annotate__
func annotate(fn *object.Function) object.Value { return fn.Detailed().Annotate.OrNone() }

//py:setter function.__annotate__ deletable
func setAnnotate(fn *object.Function, v object.Value) error {
	switch {
	case v.IsNull():
		return object.TypeError.Errorf("__annotate__ cannot be deleted")
	case v.IsCallable():
		fn.Detailed().Annotations = object.Null
	case !v.IsNone():
		return object.TypeError.Errorf("__annotate__ must be callable or None")
	}
	fn.Detailed().Annotate = v
	return nil
}

//py:getter function.__annotations__
func annotations(t *object.Thread, fn *object.Function) (object.Value, error) {
	details := fn.Detailed()
	// Under `from __future__ import annotations` the bytecode gives names and values alternately.
	if flat, ok := details.Annotations.OrNone().AsTuple(); ok {
		dict := object.NewDict()
		for pairs := flat.Items(); len(pairs) >= 2; pairs = pairs[2:] {
			if err := dict.Set(t, pairs[0], pairs[1]); err != nil {
				return object.Null, err
			}
		}
		details.Annotations = dict.Value()
	}
	if known := details.Annotations; !known.IsNull() {
		return known, nil
	}
	result := object.NewDict().Value()
	if annotate := details.Annotate; !annotate.IsAbsent() {
		var err error
		if result, err = t.Call(annotate, object.Int(1)); err != nil {
			return object.Null, err
		} else if result.Kind() != object.KindDict {
			return object.Null, object.TypeError.Errorf("__annotate__ returned non-dict of type '%s'", result.TypeName())
		}
	}
	details.Annotations = result
	return result, nil
}

//py:setter function.__annotations__ deletable
func setAnnotations(fn *object.Function, v object.Value) error {
	if v.IsAbsent() {
		v = object.Null
	} else if v.Kind() != object.KindDict {
		return object.WrongAttrType("__annotations__", "dict")
	}
	fn.Detailed().Annotations, fn.Detailed().Annotate = v, object.Null
	return nil
}
