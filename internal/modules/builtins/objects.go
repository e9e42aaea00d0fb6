package builtins

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/listtype"
)

var (
	nameDir  = object.Intern("__dir__")
	nameDict = object.Intern("__dict__")
	nameKeys = object.Intern("keys")
)

// length returns the number of items in a container.
//
//py:function builtins.len(obj, /)
func length(t *object.Thread, v object.Value) (int, error) { return t.Len(v) }

// hash returns an int that is the same for objects that are equal.
//
//py:function builtins.hash(obj, /)
func hash(t *object.Thread, v object.Value) (int, error) { return t.Hash(v) }

// id returns an int that no other object has while this one lives.
//
//py:function builtins.id(obj, /)
func id(t *object.Thread, v object.Value) (object.Value, error) {
	identity := object.Uint64(v.Bits())
	return identity, t.Audit("builtins.id", identity)
}

// callable reports whether the object can be called.
//
//py:function builtins.callable(obj, /)
func callable(v object.Value) bool { return v.IsCallable() }

// isInstance reports whether the object belongs to a class, or to any in a tuple or union.
//
//py:function builtins.isinstance(obj, class_or_tuple, /)
func isInstance(t *object.Thread, v, classInfo object.Value) (bool, error) {
	return t.IsInstance(v, classInfo)
}

// isSubclass reports whether cls is or inherits from a class, or any in a tuple or union.
//
//py:function builtins.issubclass(cls, class_or_tuple, /)
func isSubclass(t *object.Thread, cls, classInfo object.Value) (bool, error) {
	return t.IsSubclass(cls, classInfo)
}

// An attributeName is an argument that names an attribute.
type attributeName struct{ *object.Str }

func (name *attributeName) FromPython(_ *object.Thread, v object.Value) (err error) {
	name.Str, err = object.AttrName(v)
	return err
}

// getAttr returns the named attribute, or the default if one is given and the attribute is missing.
//
//py:function builtins.getattr(object, name, default=?, /)
func getAttr(t *object.Thread, v object.Value, name attributeName, fallback object.Value) (object.Value, error) {
	if fallback.IsNull() {
		return t.GetAttr(v, name.Str)
	}
	found, err := t.LookupAttr(v, name.Str)
	if found.IsNull() {
		return fallback, err
	}
	return found, err
}

// hasAttr reports whether getting the named attribute succeeds.
//
//py:function builtins.hasattr(obj, name, /)
func hasAttr(t *object.Thread, v object.Value, name attributeName) (bool, error) {
	found, err := t.LookupAttr(v, name.Str)
	return !found.IsNull(), err
}

// setAttr assigns the named attribute.
//
//py:function builtins.setattr(obj, name, value, /)
func setAttr(t *object.Thread, v object.Value, name attributeName, value object.Value) error {
	return t.SetAttr(v, name.Str, value)
}

// delAttr deletes the named attribute.
//
//py:function builtins.delattr(obj, name, /)
func delAttr(t *object.Thread, v object.Value, name attributeName) error {
	return t.DelAttr(v, name.Str)
}

// vars returns the object's __dict__, or without an argument locals().
//
//py:function builtins.vars(object=?, /)
func vars(t *object.Thread, v object.Value) (object.Value, error) {
	if v.IsNull() {
		return locals(t)
	}
	dict, err := t.LookupAttr(v, nameDict)
	if err == nil && dict.IsNull() {
		err = object.TypeError.Errorf("vars() argument must have __dict__ attribute")
	}
	return dict, err
}

// dir returns the sorted names of the object's attributes, or without an argument those of the local variables.
//
//py:function builtins.dir(object=?, /)
func dir(t *object.Thread, v object.Value) (*object.List, error) {
	var names object.Value
	var err error
	if !v.IsNull() {
		names, err = t.CallSpecial(v, nameDir)
	} else if names, err = locals(t); err == nil {
		names, err = t.CallMethod(names, nameKeys)
	}
	if err != nil {
		return nil, err
	}
	if names.IsNull() {
		return nil, object.TypeError.Errorf("object does not provide __dir__")
	}
	list, err := t.ToList(names)
	if err != nil {
		return nil, err
	}
	return list, listtype.Sort(t, list, object.None, false)
}
