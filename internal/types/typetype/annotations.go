package typetype

import "github.com/krait/krait/internal/object"

// A class keeps its annotations, and the function that computes them (PEP 649), under private names, so
// that they hide neither the descriptors of type nor each other in subclasses. The public names are
// there only if the class body assigned them, and then they win.
var (
	nameAnnotate         = object.Intern("__annotate__")
	nameAnnotateFunc     = object.Intern("__annotate_func__")
	nameAnnotations      = object.Intern("__annotations__")
	nameAnnotationsCache = object.Intern("__annotations_cache__")
)

func storedAnnotation(t *object.Thread, cls *object.Type, public, private *object.Str) (object.Value, error) {
	if !cls.IsHeap() {
		return object.Null, object.NoAttribute(cls.Value(), public)
	}
	for _, name := range [...]*object.Str{public, private} {
		if value := cls.Dict().GetStr(name); !value.IsNull() {
			return t.Bind(value, object.Null, cls)
		}
	}
	return object.Null, nil
}

//py:getter type.__annotate__
func annotate(t *object.Thread, cls *object.Type) (object.Value, error) {
	function, err := storedAnnotation(t, cls, nameAnnotate, nameAnnotateFunc)
	if function.IsNull() && err == nil {
		cls.SetClassAttr(t, nameAnnotateFunc, object.None)
	}
	return function.OrNone(), err
}

// CheckAnnotate is the test of a new value for the __annotate__ of a class or a module.
func CheckAnnotate(value object.Value) error {
	switch {
	case value.IsNull():
		return object.TypeError.Errorf("cannot delete __annotate__ attribute")
	case !value.IsNone() && !value.IsCallable():
		return object.TypeError.Errorf("__annotate__ must be callable or None")
	}
	return nil
}

//py:setter type.__annotate__ deletable
func setAnnotate(t *object.Thread, cls *object.Type, value object.Value) error {
	if !cls.IsHeap() {
		return immutable(cls, "__annotate__")
	}
	if err := CheckAnnotate(value); err != nil {
		return err
	}
	cls.SetClassAttr(t, nameAnnotateFunc, value)
	if !value.IsNone() {
		cls.SetClassAttr(t, nameAnnotationsCache, object.Null)
	}
	return nil
}

// Evaluate returns the annotations that an __annotate__ computes, or an empty dict if it is not callable.
func Evaluate(t *object.Thread, annotate object.Value) (object.Value, error) {
	const formatValue = 1
	if !annotate.IsCallable() {
		return object.NewDict().Value(), nil
	}
	annotations, err := t.Call(annotate, object.Int(formatValue))
	if err == nil && annotations.Kind() != object.KindDict {
		return object.Null, object.TypeError.Errorf("__annotate__ returned non-dict of type '%s'", annotations.TypeName())
	}
	return annotations, err
}

//py:getter type.__annotations__
func annotations(t *object.Thread, cls *object.Type) (object.Value, error) {
	if stored, err := storedAnnotation(t, cls, nameAnnotations, nameAnnotationsCache); !stored.IsNull() || err != nil {
		return stored, err
	}
	function, err := t.GetAttr(cls.Value(), nameAnnotate)
	if err != nil {
		return object.Null, err
	}
	computed, err := Evaluate(t, function)
	if err == nil {
		cls.SetClassAttr(t, nameAnnotationsCache, computed)
	}
	return computed, err
}

//py:setter type.__annotations__ deletable
func setAnnotations(t *object.Thread, cls *object.Type, value object.Value) error {
	if !cls.IsHeap() {
		return immutable(cls, "__annotations__")
	}
	name := nameAnnotationsCache
	if !cls.Dict().GetStr(nameAnnotations).IsNull() {
		name = nameAnnotations
		cls.SetClassAttr(t, nameAnnotationsCache, object.Null)
	}
	if !cls.SetClassAttr(t, name, value) && value.IsNull() {
		return object.NewError(object.AttributeError, nameAnnotations.Value())
	}
	cls.SetClassAttr(t, nameAnnotateFunc, object.Null)
	cls.SetClassAttr(t, nameAnnotate, object.Null)
	return nil
}
