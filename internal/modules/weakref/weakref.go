// Package weakref holds references that do not keep their objects alive.
package weakref

import (
	"fmt"

	"github.com/krait/krait/internal/lifetime"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/generics"
)

// A weak reference. Calling it returns the object, or None once that has died.
var referenceType = object.Define[lifetime.WeakRef]("weakref.ReferenceType", nil, object.Subclassable)

//py:field ReferenceType.__callback__ Callback

// Weak references and proxies.
//
//py:module _weakref
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, referenceType, proxyType, callableProxyType)
	m.Set(t, "ref", referenceType.Value())
	return nil
}

//py:slot ReferenceType.__new__(*args, **kwargs)
func newReference(t *object.Thread, cls *object.Type, args []object.Value, kw *object.Tuple) (*lifetime.WeakRef, error) {
	given := len(args) - kw.Len() // keywords are for a subclass's __init__
	if given < 1 || given > 2 {
		return nil, object.CountError("__new__", given, 1, 2)
	}
	callback := object.Null
	if given == 2 {
		callback = args[1]
	}
	return lifetime.Of(t).NewWeakRef(t, cls, args[0], callback)
}

//py:slot ReferenceType.__init__(object, callback=None, /)
func initReference(_ *lifetime.WeakRef, _, _ object.Value) {}

//py:slot ReferenceType.__call__()
func dereference(r *lifetime.WeakRef) object.Value { return r.Target().OrNone() }

//py:slot ReferenceType.__hash__
func hash(t *object.Thread, r *lifetime.WeakRef) (hash int, err error) {
	if r.Hashed {
		return r.Hash, nil
	}
	target := r.Target()
	if target.IsNull() {
		return 0, object.TypeError.Errorf("weak object has gone away")
	}
	if hash, err = t.Hash(target); err == nil {
		r.Hash, r.Hashed = hash, true
	}
	return hash, err
}

//py:slot ReferenceType.Equality
func equal(t *object.Thread, r *lifetime.WeakRef, other object.Value, op object.CompareOp) (object.Value, error) {
	s, ok := object.As[lifetime.WeakRef](other, referenceType)
	if !ok {
		return object.NotImplemented, nil
	}
	a, b := r.Target(), s.Target()
	if a.IsNull() || b.IsNull() {
		return object.Bool((r == s) == (op == object.Equal)), nil
	}
	return t.Compare(op, a, b)
}

var nameName = object.Intern("__name__")

//py:slot ReferenceType.__repr__
func repr(t *object.Thread, r *lifetime.WeakRef) (string, error) {
	target, suffix := r.Target(), ""
	if target.IsNull() {
		return describe("weakref", r, ""), nil
	}
	name, err := t.LookupSpecial(target, nameName)
	if s, ok := name.OrNone().AsStr(); ok && err == nil {
		suffix = " (" + s.Text() + ")"
	}
	return describe("weakref", r, suffix), err
}

func describe(kind string, r *lifetime.WeakRef, suffix string) string {
	if target := r.Target(); !target.IsNull() {
		return fmt.Sprintf("<%s at %#x; to '%s' at %#x%s>", kind, r.Value().Bits(), target.Type().FullName(), target.Bits(), suffix)
	}
	return fmt.Sprintf("<%s at %#x; dead>", kind, r.Value().Bits())
}

// classGetItem returns a generic alias of the class.
//
//py:classmethod ReferenceType.__class_getitem__(item, /)
func classGetItem(cls *object.Type, item object.Value) object.Value {
	return generics.NewAlias(cls.Value(), item)
}

// count returns the number of weak references and proxies to an object.
//
//py:function _weakref.getweakrefcount(object, /)
func count(t *object.Thread, v object.Value) int { return len(lifetime.Of(t).WeakRefsTo(v)) }

// list returns the weak references and proxies to an object.
//
//py:function _weakref.getweakrefs(object, /)
func list(t *object.Thread, v object.Value) *object.List {
	return object.NewList(lifetime.Of(t).WeakRefsTo(v)...)
}

// removeDead deletes a key from a dict if its value is a dead weak reference.
//
//py:function _weakref._remove_dead_weakref(dct, key, /)
func removeDead(t *object.Thread, dict *object.Dict, key object.Value) error {
	t.Lock(dict.Lock())
	defer t.Unlock()
	v, err := dict.Get(t, key)
	if v.IsNull() {
		return err
	}
	r, ok := object.As[lifetime.WeakRef](v, referenceType)
	if !ok {
		return object.TypeError.Errorf("not a weakref")
	}
	if r.Target().IsNull() {
		_, err = dict.Delete(t, key)
	}
	return err
}
