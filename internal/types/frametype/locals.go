package frametype

import (
	"slices"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/vm"
)

// A localsProxy is a function frame's f_locals: a mapping that writes through to
// its variables, and keeps any other key beside them.
type localsProxy struct {
	object.Object
	frame *object.FrameObject
}

// A live view of a frame's local variables.
var localsProxyType = object.Define[localsProxy]("FrameLocalsProxy", nil, object.MatchesMapping)

//py:slot FrameLocalsProxy.__new__(frame, /)
func newLocalsProxy(cls *object.Type, frame *object.FrameObject) *localsProxy {
	proxy := object.New[localsProxy](cls)
	proxy.frame = frame
	return proxy
}

// local returns the index of the variable that key names, or -1.
func (p *localsProxy) local(t *object.Thread, key object.Value, writing bool) (int, error) {
	if _, err := t.Hash(key); err != nil {
		return -1, err
	}
	code := code(t, p.frame)
	for i, name := range code.LocalNames.Items() {
		same, err := t.Equal(name, key)
		if err != nil {
			return -1, err
		}
		if same && (writing && code.LocalKinds[i]&bytecode.LocalHidden == 0 || !writing && !p.variable(t, i).IsNull()) {
			return i, nil
		}
	}
	return -1, nil
}

func (p *localsProxy) variable(t *object.Thread, i int) object.Value {
	return inspect(t, p.frame, func(f *object.Frame) object.Value { return *vm.Variable(f, i) })
}

func (p *localsProxy) extras() *object.Dict {
	if p.frame.Locals.IsNull() {
		p.frame.Locals = object.NewDict().Value()
	}
	return object.Cast[object.Dict](p.frame.Locals)
}

// get returns the value for key, or the default.
//
//py:method FrameLocalsProxy.get(key, default=None, /)
func (p *localsProxy) get(t *object.Thread, key, fallback object.Value) (v object.Value, err error) {
	if i, err := p.local(t, key, false); err != nil {
		return object.Null, err
	} else if i >= 0 {
		return p.variable(t, i).OrNone(), nil
	}
	if v, err = p.extras().Get(t, key); v.IsNull() {
		v = fallback
	}
	return v, err
}

//py:slot FrameLocalsProxy.__getitem__
func (p *localsProxy) getItem(t *object.Thread, key object.Value) (object.Value, error) {
	v, err := p.get(t, key, object.Null)
	if v.IsNull() && err == nil {
		err = t.Errorf(object.KeyError, "local variable '%s' is not defined", key)
	}
	return v, err
}

//py:slot FrameLocalsProxy.__contains__
func (p *localsProxy) contains(t *object.Thread, key object.Value) (bool, error) {
	v, err := p.get(t, key, object.Null)
	return !v.IsNull(), err
}

//py:slot FrameLocalsProxy.__setitem__
func (p *localsProxy) setItem(t *object.Thread, key, v object.Value) error {
	i, err := p.local(t, key, true)
	switch {
	case err != nil:
		return err
	case i < 0:
		return p.extras().Set(t, key, v)
	}
	return inspect(t, p.frame, func(f *object.Frame) error {
		*vm.Variable(f, i) = v
		return nil
	})
}

// pop removes a key that is not a local variable, and returns its value.
//
//py:method FrameLocalsProxy.pop(key, default=?, /)
func (p *localsProxy) pop(t *object.Thread, key, fallback object.Value) (object.Value, error) {
	if i, err := p.local(t, key, true); err != nil {
		return object.Null, err
	} else if i >= 0 {
		return object.Null, object.ValueError.Errorf("cannot remove local variables from FrameLocalsProxy")
	}
	v, err := p.extras().Delete(t, key)
	switch {
	case err != nil || !v.IsNull():
		return v, err
	case fallback.IsNull():
		return object.Null, object.MissingKey(key)
	}
	return fallback, nil
}

//py:slot FrameLocalsProxy.__delitem__
func (p *localsProxy) deleteItem(t *object.Thread, key object.Value) error {
	_, err := p.pop(t, key, object.Null)
	return err
}

// setDefault stores the default if key is missing, and returns the value for key.
//
//py:method FrameLocalsProxy.setdefault(key, default=None, /)
func (p *localsProxy) setDefault(t *object.Thread, key, fallback object.Value) (object.Value, error) {
	if v, err := p.get(t, key, object.Null); !v.IsNull() || err != nil {
		return v, err
	}
	return fallback, p.setItem(t, key, fallback)
}

// snapshot returns a dict of the variables as they are now.
//
//py:method FrameLocalsProxy.copy()
func (p *localsProxy) snapshot(t *object.Thread) (*object.Dict, error) {
	return vm.WithExtraLocals(t, inspect(t, p.frame, vm.Variables), p.frame)
}

func (p *localsProxy) list(t *object.Thread, entry func(key, v object.Value) object.Value) (*object.List, error) {
	dict, err := p.snapshot(t)
	var entries []object.Value
	for key, v := range dict.All {
		entries = append(entries, entry(key, v))
	}
	return object.NewList(entries...), err
}

// keys lists the names.
//
//py:method FrameLocalsProxy.keys()
func (p *localsProxy) keys(t *object.Thread) (*object.List, error) {
	return p.list(t, func(key, _ object.Value) object.Value { return key })
}

// values lists the values.
//
//py:method FrameLocalsProxy.values()
func (p *localsProxy) values(t *object.Thread) (*object.List, error) {
	return p.list(t, func(_, v object.Value) object.Value { return v })
}

// items lists the names with their values.
//
//py:method FrameLocalsProxy.items()
func (p *localsProxy) items(t *object.Thread) (*object.List, error) {
	return p.list(t, func(key, v object.Value) object.Value { return object.NewPair(key, v).Value() })
}

// reversed lists the names, last first.
//
//py:method FrameLocalsProxy.__reversed__()
func (p *localsProxy) reversed(t *object.Thread) (*object.List, error) {
	keys, err := p.keys(t)
	slices.Reverse(keys.Items())
	return keys, err
}

//py:slot FrameLocalsProxy.__iter__
func (p *localsProxy) iter(t *object.Thread) (*object.ListIterator, error) {
	keys, err := p.keys(t)
	return keys.Iter(), err
}

//py:slot FrameLocalsProxy.__len__
func (p *localsProxy) length(t *object.Thread) (int, error) {
	dict, err := p.snapshot(t)
	return dict.Len(), err
}

//py:slot FrameLocalsProxy.__repr__
func (p *localsProxy) repr(t *object.Thread) (*object.Str, error) {
	if !t.EnterRepr(p.frame.Value()) {
		return object.NewStr("{...}"), nil
	}
	defer t.LeaveRepr(p.frame.Value())
	dict, err := p.snapshot(t)
	if err != nil {
		return nil, err
	}
	return t.Repr(dict.Value())
}

// asDict returns a dict or a snapshot of a proxy, and nil for anything else.
func asDict(t *object.Thread, v object.Value) (*object.Dict, error) {
	if v.Is(localsProxyType) {
		return object.Cast[localsProxy](v).snapshot(t)
	}
	dict, _ := v.AsDict()
	return dict, nil
}

//py:slot FrameLocalsProxy.Equality
func (p *localsProxy) equal(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	if other.Is(localsProxyType) {
		return object.Bool((p.frame == object.Cast[localsProxy](other).frame) == (op == object.Equal)), nil
	}
	dict, err := p.snapshot(t)
	if err != nil || other.Kind() != object.KindDict {
		return object.NotImplemented, err
	}
	return t.Compare(op, dict.Value(), other)
}

//py:operator FrameLocalsProxy.__or__
func union(t *object.Thread, left, right object.Value) (object.Value, error) {
	merged := object.NewDict()
	for _, operand := range [...]object.Value{left, right} {
		dict, err := asDict(t, operand)
		if dict == nil || err != nil {
			return object.NotImplemented, err
		}
		if _, err := merged.Update(t, dict.Value(), nil); err != nil {
			return object.Null, err
		}
	}
	return merged.Value(), nil
}

//py:slot FrameLocalsProxy.__ior__
func (p *localsProxy) merge(t *object.Thread, other object.Value) (object.Value, error) {
	dict, err := asDict(t, other)
	if dict == nil || err != nil {
		return object.NotImplemented, err
	}
	for key, v := range dict.All {
		if err := p.setItem(t, key, v); err != nil {
			return object.Null, err
		}
	}
	return p.Value(), nil
}

// update stores the items of a dict or of another proxy.
//
//py:method FrameLocalsProxy.update(other, /)
func (p *localsProxy) update(t *object.Thread, other object.Value) error {
	result, err := p.merge(t, other)
	if err == nil && result == object.NotImplemented {
		return object.TypeError.Errorf("update() argument must be dict or another FrameLocalsProxy")
	}
	return err
}
