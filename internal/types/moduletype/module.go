// Package moduletype gives Python the methods and attributes of modules.
package moduletype

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/typetype"
)

var (
	nameAnnotate    = object.Intern("__annotate__")
	nameAnnotations = object.Intern("__annotations__")
	nameDict        = object.Intern("__dict__")
	nameGetAttr     = object.Intern("__getattr__")
	nameName        = object.Intern("__name__")
	nameSpec        = object.Intern("__spec__")
)

//py:slot module.__new__(*args, **kwargs)
func newModule(cls *object.Type, _ []object.Value, _ *object.Tuple) *object.Module {
	return object.New[object.Module](cls)
}

//py:slot module.__init__(name, doc=None)
func initModule(t *object.Thread, m *object.Module, name *object.Str, doc object.Value) {
	m.Init(t, name, doc)
}

//py:getter module.__dict__ member
func namespace(t *object.Thread, m *object.Module) *object.Dict { return m.Dict(t) }

//py:slot module.__repr__
func repr(t *object.Thread, m object.Value) (object.Value, error) {
	return t.CallImported("_frozen_importlib", "_module_repr", m)
}

//py:slot module.__getattribute__
func getAttribute(t *object.Thread, m *object.Module, name *object.Str) (object.Value, error) {
	value, err := t.GenericGetAttr(m.Value(), name)
	if err = object.Suppress(err, object.AttributeError); err != nil || !value.IsNull() {
		return value, err
	}
	if fallback := m.Dict(t).GetStr(nameGetAttr); !fallback.IsNull() {
		return t.Call(fallback, name.Value())
	}
	return object.Null, nil
}

func init() {
	object.ModuleType.Slots.ExplainMissing = func(t *object.Thread, m object.Value, name *object.Str) error {
		message, err := explainMissing(t, t.InstanceDict(m), name)
		if err != nil {
			return err
		}
		return object.NewAttributeError(m, name, message)
	}
}

// dictAttribute returns m.__dict__, which a subclass may have replaced.
func dictAttribute(t *object.Thread, m object.Value) (*object.Dict, error) {
	value, err := t.GetAttr(m, nameDict)
	if err != nil {
		return nil, err
	}
	dict, ok := value.AsDict()
	if !ok {
		return nil, object.TypeError.Errorf("<module>.__dict__ is not a dictionary")
	}
	return dict, nil
}

// dir lists the module's names, or calls the module's own __dir__ function.
//
//py:method module.__dir__()
func dir(t *object.Thread, m object.Value) (object.Value, error) {
	dict, err := dictAttribute(t, m)
	if err != nil {
		return object.Null, err
	}
	if custom := dict.GetText("__dir__"); !custom.IsNull() {
		return t.Call(custom)
	}
	return t.Call(object.ListType.Value(), dict.Value())
}

//py:getter module.__annotate__
func annotate(t *object.Thread, m object.Value) (object.Value, error) {
	dict, err := dictAttribute(t, m)
	if err != nil {
		return object.Null, err
	}
	return dict.SetDefault(t, nameAnnotate.Value(), object.None)
}

//py:setter module.__annotate__ deletable
func setAnnotate(t *object.Thread, m, value object.Value) error {
	if err := typetype.CheckAnnotate(value); err != nil {
		return err
	}
	dict, err := dictAttribute(t, m)
	if err != nil {
		return err
	}
	dict.SetStr(t, nameAnnotate, value)
	if !value.IsNone() {
		dict.DeleteStr(t, nameAnnotations)
	}
	return nil
}

//py:getter module.__annotations__
func annotations(t *object.Thread, m object.Value) (object.Value, error) {
	dict, err := dictAttribute(t, m)
	if err != nil {
		return object.Null, err
	}
	if stored := dict.GetStr(nameAnnotations); !stored.IsNull() {
		return stored, nil
	}
	unfinished, err := IsInitializing(t, dict.GetStr(nameSpec))
	if err != nil {
		return object.Null, err
	}
	computed, err := typetype.Evaluate(t, dict.GetStr(nameAnnotate).OrNone())
	if err == nil && !unfinished {
		dict.SetStr(t, nameAnnotations, computed)
	}
	return computed, err
}

//py:setter module.__annotations__ deletable
func setAnnotations(t *object.Thread, m, value object.Value) error {
	dict, err := dictAttribute(t, m)
	switch {
	case err != nil:
		return err
	case !value.IsNull():
		dict.SetStr(t, nameAnnotations, value)
	case dict.DeleteStr(t, nameAnnotations).IsNull():
		return object.NewError(object.AttributeError, nameAnnotations.Value())
	}
	dict.DeleteStr(t, nameAnnotate)
	return nil
}
