// Package generics holds what the language itself needs of typing: list[int], int | str, type
// parameters and the type statement. Whatever can be left to the library's typing module is.
package generics

import (
	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
)

// The native parts of the typing module.
//
//py:module _typing
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, typeVarType, typeVarTupleType, paramSpecType, paramSpecArgsType, paramSpecKwargsType,
		genericClass(t), typeAliasType, unionType)
	m.Set(t, "NoDefault", noDefault)
	return nil
}

func init() {
	object.UnionType = unionType
	// An instance that has no module of its own, as the compiler's do not, finds this one.
	for _, typ := range [...]*object.Type{typeVarType, typeVarTupleType, paramSpecType, paramSpecArgsType, paramSpecKwargsType} {
		typ.AddConstant("__module__", func() object.Value { return object.StrValue("typing") })
	}
}

// identity returns its argument.
//
//py:function _typing._idfunc(x, /)
func identity(x object.Value) object.Value { return x }

func callTyping(t *object.Thread, function string, args ...object.Value) (object.Value, error) {
	return t.CallImported("typing", function, args...)
}

// checkType has typing convert strings to forward references, and refuse what cannot be a type.
func checkType(t *object.Thread, v object.Value, message string) (object.Value, error) {
	if v.IsNone() {
		return object.NoneType.Value(), nil
	}
	return callTyping(t, "_type_check", v, object.StrValue(message))
}

// callerModule is the name of the module whose code is running, or None.
func callerModule(t *object.Thread) object.Value {
	if frame := t.InnermostFrame(); frame != nil {
		return frame.Function.Module.OrNone()
	}
	return object.None
}

// Generic is a class like those of a class statement, since programs subclass, pickle and patch it.
var genericClasses = object.NewState[*object.Type]()

var genericMethods = [...]object.Method{
	{Name: "__class_getitem__", Kind: object.ClassMethod, Func: forwardToTyping("_generic_class_getitem"), Doc: "Fills in or declares the type parameters of a generic class."},
	{Name: "__init_subclass__", Kind: object.ClassMethod, Func: forwardToTyping("_generic_init_subclass"), Doc: "Collects the type parameters of a new subclass."},
}

func forwardToTyping(name string) object.NativeFunc {
	return func(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
		function, err := t.ImportAttr("typing", name)
		if err != nil {
			return object.Null, err
		}
		return t.CallKw(function, args, kw)
	}
}

func genericClass(t *object.Thread) *object.Type {
	cls := genericClasses.Of(t)
	if *cls == nil {
		*cls = object.NewNativeClass(t, "typing", "Generic", "The base of a class that has type parameters.", 0, genericMethods[:])
	}
	return *cls
}

// Intrinsic1 runs one of the intrinsics of one operand that generic definitions compile to.
func Intrinsic1(t *object.Thread, which int, v object.Value) (object.Value, error) {
	switch which {
	case bytecode.IntrinsicTypeVar:
		return declareParam(typeVarType, v).Value(), nil
	case bytecode.IntrinsicParamSpec:
		return declareParam(paramSpecType, v).Value(), nil
	case bytecode.IntrinsicTypeVarTuple:
		return declareParam(typeVarTupleType, v).Value(), nil
	case bytecode.IntrinsicSubscriptGeneric:
		if params, ok := v.AsTuple(); ok {
			unpacked, err := unpackVariadics(t, params)
			if err != nil {
				return object.Null, err
			}
			return callTyping(t, "_GenericAlias", genericClass(t).Value(), unpacked.Value())
		}
	case bytecode.IntrinsicTypeAlias:
		if parts, _ := v.AsTuple(); parts.Len() == 3 {
			alias := object.New[typeAlias](typeAliasType)
			alias.name, alias.value.evaluator = parts.At(0), parts.At(2)
			alias.params, _ = parts.At(1).AsTuple()
			return alias.Value(), nil
		}
	}
	return object.Null, badOperand(which)
}

// Intrinsic2 is Intrinsic1 for two operands, of which a is the deeper on the stack.
func Intrinsic2(_ *object.Thread, which int, a, b object.Value) (object.Value, error) {
	switch {
	case which == bytecode.IntrinsicTypeVarWithBound:
		param := declareParam(typeVarType, a)
		param.bound.evaluator = b
		return param.Value(), nil
	case which == bytecode.IntrinsicTypeVarWithConstraints:
		param := declareParam(typeVarType, a)
		param.constraints.evaluator = b
		return param.Value(), nil
	case which == bytecode.IntrinsicSetFunctionTypeParams && a.Is(object.FunctionType) && b.Is(object.TupleType):
		object.Cast[object.Function](a).Detailed().TypeParams = b
		return a, nil
	case which == bytecode.IntrinsicSetTypeParamDefault && isParam(a):
		object.Cast[param](a).fallback = lazy{evaluator: b}
		return a, nil
	}
	return object.Null, badOperand(which)
}

func badOperand(which int) error {
	return object.SystemError.Errorf("wrong operand for intrinsic %d", which)
}
