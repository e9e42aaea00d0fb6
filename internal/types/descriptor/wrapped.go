package descriptor

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/generics"
)

var (
	nameAnnotate    = object.Intern("__annotate__")
	nameAnnotations = object.Intern("__annotations__")
	nameModule      = object.Intern("__module__")
)

func init() {
	for _, typ := range [...]*object.Type{object.ClassMethodType, object.StaticMethodType} {
		typ.AddGetSets([]object.GetSet{object.DictAttribute, borrowed(nameAnnotate), borrowed(nameAnnotations)})
	}
}

// borrowed describes an attribute that is copied from the wrapped function when it is first read, because
// reading it may run code.
func borrowed(name *object.Str) object.GetSet {
	get := func(t *object.Thread, self object.Value) (object.Value, error) {
		if own := self.OwnAttr(name); !own.IsNull() {
			return own, nil
		}
		value, err := wrappedAttribute(t, object.Cast[object.WrappedMethod](self).Func, name)
		if value.IsNull() && err == nil {
			err = object.NoAttribute(object.Cast[object.WrappedMethod](self).Func.OrNone(), name)
		}
		if err != nil {
			return object.Null, err
		}
		return value, t.SetOwnAttr(self, name, value)
	}
	set := func(t *object.Thread, self, value object.Value) error {
		if !value.IsNull() {
			return t.SetOwnAttr(self, name, value)
		}
		if t.InstanceDict(self).DeleteStr(t, name).IsNull() {
			return object.NoAttribute(self, name)
		}
		return nil
	}
	return object.GetSet{Name: name.Text(), Get: get, Set: set}
}

// wrappedAttribute is LookupAttr on a function, or Null, that may itself be a wrapper, to any depth.
func wrappedAttribute(t *object.Thread, function object.Value, name *object.Str) (object.Value, error) {
	if err := t.Enter(" while getting an attribute"); err != nil {
		return object.Null, err
	}
	defer t.Leave()
	return t.LookupAttr(function.OrNone(), name)
}

//py:field classmethod.__func__ Func
//py:field staticmethod.__func__ Func
//py:field classmethod.__wrapped__ Func
//py:field staticmethod.__wrapped__ Func

//py:slot classmethod.__new__(*args, **kwargs)
//py:slot staticmethod.__new__(*args, **kwargs)
func newWrapped(cls *object.Type, _ []object.Value, _ *object.Tuple) *object.WrappedMethod {
	w := object.New[object.WrappedMethod](cls)
	w.Func = object.None
	return w
}

//py:slot classmethod.__init__(function, /)
//py:slot staticmethod.__init__(function, /)
func initWrapped(t *object.Thread, w *object.WrappedMethod, function object.Value) error {
	w.Func = function
	for _, name := range [...]*object.Str{nameModule, nameName, nameQualName, nameDoc} {
		value, err := t.LookupAttr(function, name)
		if !value.IsNull() {
			err = t.SetAttr(w.Value(), name, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

//py:slot classmethod.__get__
func bindClassMethod(w *object.WrappedMethod, _ object.Value, cls *object.Type) *object.BoundMethod {
	return object.NewBoundMethod(w.Func, object.ValueOrNone(cls))
}

//py:slot staticmethod.__get__
func unwrap(w *object.WrappedMethod, _ object.Value, _ *object.Type) object.Value { return w.Func }

//py:slot staticmethod.__call__(*args, **kwargs)
func callStaticMethod(t *object.Thread, w *object.WrappedMethod, args []object.Value, kw *object.Tuple) (object.Value, error) {
	return t.CallKw(w.Func, args, kw)
}

//py:slot classmethod.__repr__
//py:slot staticmethod.__repr__
func wrappedRepr(t *object.Thread, w *object.WrappedMethod) (string, error) {
	function, err := t.Repr(w.Func)
	if err != nil {
		return "", err
	}
	return "<" + w.Type().Layout.ShortName() + "(" + function.Text() + ")>", nil
}

//py:getter classmethod.__isabstractmethod__
//py:getter staticmethod.__isabstractmethod__
func wrappedIsAbstract(t *object.Thread, w *object.WrappedMethod) (bool, error) {
	return IsAbstract(t, w.Func)
}

// IsAbstract reports whether a function, which may be Null, is marked as an abstract method.
func IsAbstract(t *object.Thread, function object.Value) (bool, error) {
	mark, err := wrappedAttribute(t, function, nameIsAbstractMethod)
	if mark.IsNull() {
		return false, err
	}
	return t.Truth(mark)
}

// classGetItem returns a generic alias.
//
//py:classmethod classmethod.__class_getitem__(object, /)
//py:classmethod staticmethod.__class_getitem__(object, /)
func classGetItem(cls *object.Type, item object.Value) object.Value {
	return generics.NewAlias(cls.Value(), item)
}
