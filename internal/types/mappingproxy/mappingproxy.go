// Package mappingproxy is the read-only view of a mapping that, among others, a class's __dict__ is.
package mappingproxy

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/generics"
)

// A read-only view of a mapping.
var Type = object.Define[Proxy]("mappingproxy", nil, object.MatchesMapping)

// A Proxy forwards every read to Mapping.
type Proxy struct {
	object.Object
	Mapping object.Value
}

// New returns a view of mapping.
func New(mapping object.Value) object.Value {
	p := object.New[Proxy](Type)
	p.Mapping = mapping
	return p.Value()
}

//py:slot mappingproxy.__new__(mapping)
func newProxy(_ *object.Type, mapping object.Value) (object.Value, error) {
	if kind := mapping.Kind(); mapping.Type().Slots.GetItem == nil || kind == object.KindList || kind == object.KindTuple {
		return object.Null, object.TypeError.Errorf("mappingproxy() argument must be a mapping, not %s", mapping.TypeName())
	}
	return New(mapping), nil
}

// forward calls an operation on the mapping, which may be another proxy, to any depth.
func forward[R any](t *object.Thread, p *Proxy, operation func(object.Value) (R, error)) (result R, err error) {
	if err := t.Enter(" in a mappingproxy"); err != nil {
		return result, err
	}
	defer t.Leave()
	return operation(p.Mapping)
}

//py:slot mappingproxy.__len__
func length(t *object.Thread, p *Proxy) (int, error) { return forward(t, p, t.Len) }

//py:slot mappingproxy.__getitem__
func getItem(t *object.Thread, p *Proxy, key object.Value) (object.Value, error) {
	return forward(t, p, func(mapping object.Value) (object.Value, error) { return t.GetItem(mapping, key) })
}

//py:slot mappingproxy.__contains__
func contains(t *object.Thread, p *Proxy, key object.Value) (bool, error) {
	return forward(t, p, func(mapping object.Value) (bool, error) { return t.Contains(mapping, key) })
}

//py:slot mappingproxy.__iter__
func iter(t *object.Thread, p *Proxy) (object.Value, error) { return forward(t, p, t.Iter) }

//py:slot mappingproxy.__hash__
func hash(t *object.Thread, p *Proxy) (int, error) { return t.Hash(p.Mapping) }

//py:slot mappingproxy.__str__
func str(t *object.Thread, p *Proxy) (*object.Str, error) { return t.Str(p.Mapping) }

//py:slot mappingproxy.__repr__
func repr(t *object.Thread, p *Proxy) (string, error) {
	inner, err := t.Repr(p.Mapping)
	if err != nil {
		return "", err
	}
	return "mappingproxy(" + inner.Text() + ")", nil
}

//py:slot mappingproxy.Compare
func compare(t *object.Thread, p *Proxy, other object.Value, op object.CompareOp) (object.Value, error) {
	return t.Compare(op, p.exposed(), other)
}

// exposed returns the mapping for an operator, which hands it to the other operand. That gets a copy of
// a plain dict, because a class's namespace must not change behind its back.
func (p *Proxy) exposed() object.Value {
	if p.Mapping.Is(object.DictType) {
		return object.Cast[object.Dict](p.Mapping).Copy().Value()
	}
	return p.Mapping
}

//py:operator mappingproxy.__or__
func union(t *object.Thread, left, right object.Value) (object.Value, error) {
	if err := t.Enter(" in a mappingproxy"); err != nil {
		return object.Null, err
	}
	defer t.Leave()
	if left.Is(Type) {
		left = object.Cast[Proxy](left).exposed()
	}
	if right.Is(Type) {
		right = object.Cast[Proxy](right).exposed()
	}
	return t.Binary(object.Or, left, right)
}

//py:slot mappingproxy.__ior__
func refuseUpdate(_ *Proxy, _ object.Value) (object.Value, error) {
	return object.Null, object.TypeError.Errorf("'|=' is not supported by mappingproxy; use '|' instead")
}

// get returns the value for key, or default if there is none.
//
//py:method mappingproxy.get(key, default=None, /)
func get(t *object.Thread, p *Proxy, key, fallback object.Value) (object.Value, error) {
	return t.CallMethod(p.Mapping, object.Intern("get"), key, fallback)
}

// classGetItem returns a generic alias.
//
//py:classmethod mappingproxy.__class_getitem__(object, /)
func classGetItem(cls *object.Type, item object.Value) object.Value {
	return generics.NewAlias(cls.Value(), item)
}

// keys returns a view of the keys.
//
//py:method mappingproxy.keys()
func keys(t *object.Thread, p *Proxy) (object.Value, error) {
	return t.CallMethod(p.Mapping, object.Intern("keys"))
}

// values returns a view of the values.
//
//py:method mappingproxy.values()
func values(t *object.Thread, p *Proxy) (object.Value, error) {
	return t.CallMethod(p.Mapping, object.Intern("values"))
}

// items returns a view of the pairs of key and value.
//
//py:method mappingproxy.items()
func items(t *object.Thread, p *Proxy) (object.Value, error) {
	return t.CallMethod(p.Mapping, object.Intern("items"))
}

// copyMapping returns a shallow copy of the mapping.
//
//py:method mappingproxy.copy()
func copyMapping(t *object.Thread, p *Proxy) (object.Value, error) {
	return t.CallMethod(p.Mapping, object.Intern("copy"))
}

// reversed returns an iterator over the keys, last first.
//
//py:method mappingproxy.__reversed__()
func reversed(t *object.Thread, p *Proxy) (object.Value, error) {
	return t.CallMethod(p.Mapping, object.Intern("__reversed__"))
}
