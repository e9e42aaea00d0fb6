// Package namespacetype implements types.SimpleNamespace, whose only state is its __dict__.
package namespacetype

import (
	"strings"

	"github.com/krait/krait/internal/object"
)

// An object that only holds attributes, shows them in its repr and is compared by them.
var Type = object.Define[Namespace]("types.SimpleNamespace", nil, object.Subclassable|object.HasDict)

// A Namespace is an instance of SimpleNamespace.
type Namespace struct{ object.Object }

// New returns a namespace that uses attributes as its __dict__.
func New(t *object.Thread, attributes *object.Dict) object.Value {
	ns := object.New[Namespace](Type).Value()
	t.SetInstanceDict(ns, attributes)
	return ns
}

//py:slot SimpleNamespace.__new__(*args, **kwargs)
func allocate(cls *object.Type, _ []object.Value, _ *object.Tuple) *Namespace {
	return object.New[Namespace](cls)
}

//py:slot SimpleNamespace.__init__(mapping_or_iterable=?, /, **kwargs) as (mapping_or_iterable=(), /, **kwargs)
func initialize(t *object.Thread, ns *Namespace, source object.Value, kwargs *object.Dict) error {
	if source.IsNull() && kwargs != nil && !t.Shared && ns.Value().ExistingDict() == nil {
		t.SetInstanceDict(ns.Value(), kwargs) // it has no attributes yet, and nothing else has that dict
		return nil
	}
	if !source.IsNull() {
		copied, err := t.Call(object.DictType.Value(), source)
		if err != nil {
			return err
		}
		if err := update(t, ns.Value(), object.Cast[object.Dict](copied)); err != nil {
			return err
		}
	}
	return update(t, ns.Value(), kwargs)
}

func update(t *object.Thread, ns object.Value, attributes *object.Dict) error {
	if attributes == nil {
		return nil
	}
	for name := range attributes.All {
		if _, ok := name.AsStr(); !ok {
			return object.TypeError.Errorf("keywords must be strings")
		}
	}
	_, err := t.InstanceDict(ns).Update(t, attributes.Value(), nil)
	return err
}

//py:getter SimpleNamespace.__dict__ member
func attributes(t *object.Thread, ns *Namespace) *object.Dict { return t.InstanceDict(ns.Value()) }

//py:slot SimpleNamespace.__repr__
func repr(t *object.Thread, ns *Namespace) (object.Value, error) {
	name := "namespace"
	if ns.Type() != Type {
		name = ns.Type().MessageName()
	}
	if !t.EnterRepr(ns.Value()) {
		return object.StrValue(name + "(...)"), nil
	}
	defer t.LeaveRepr(ns.Value())
	var parts []string
	for key, value := range attributes(t, ns).Copy().All {
		if key, ok := key.AsStr(); ok && key.Len() > 0 {
			shown, err := t.Repr(value)
			if err != nil {
				return object.Null, err
			}
			parts = append(parts, key.Text()+"="+shown.Text())
		}
	}
	return object.StrValue(name + "(" + strings.Join(parts, ", ") + ")"), nil
}

//py:slot SimpleNamespace.Equality
func compare(t *object.Thread, ns *Namespace, other object.Value, op object.CompareOp) (object.Value, error) {
	if !other.IsInstance(Type) {
		return object.NotImplemented, nil
	}
	return t.Compare(op, attributes(t, ns).Value(), t.InstanceDict(other).Value())
}

//py:method SimpleNamespace.__reduce__()
func reduce(t *object.Thread, ns *Namespace) *object.Tuple {
	return object.NewTuple(ns.Type().Value(), object.EmptyTuple.Value(), attributes(t, ns).Value())
}

// replace returns a copy with the given attributes changed.
//
//py:method SimpleNamespace.__replace__(**changes)
func replace(t *object.Thread, ns *Namespace, changes *object.Dict) (object.Value, error) {
	copied, err := t.Call(ns.Type().Value())
	if err != nil {
		return object.Null, err
	}
	if !copied.IsInstance(Type) {
		return object.Null, object.TypeError.Errorf("expect types.SimpleNamespace type, but %s() returned '%s' object",
			ns.Type().FullName(), copied.Type().FullName())
	}
	if _, err := t.InstanceDict(copied).Update(t, attributes(t, ns).Value(), nil); err != nil {
		return object.Null, err
	}
	return copied, update(t, copied, changes)
}
