package weakref

import (
	"github.com/krait/krait/internal/lifetime"
	"github.com/krait/krait/internal/object"
)

var (
	proxyType         = object.Define[lifetime.WeakRef]("weakref.ProxyType", nil, 0)
	callableProxyType = object.Define[lifetime.WeakRef]("weakref.CallableProxyType", nil, 0)
)

// newProxy returns an object that stands in for another without keeping it alive.
//
//py:function _weakref.proxy(object, callback=None, /)
func newProxy(t *object.Thread, target, callback object.Value) (*lifetime.WeakRef, error) {
	if target.IsCallable() {
		return lifetime.Of(t).NewWeakRef(t, callableProxyType, target, callback)
	}
	return lifetime.Of(t).NewWeakRef(t, proxyType, target, callback)
}

type (
	thread = object.Thread
	value  = object.Value
)

// through runs an operation on what v stands for, which is v itself unless it is a proxy.
func through[T any](v value, operation func(target value) (T, error)) (result T, err error) {
	if v.Is(proxyType) || v.Is(callableProxyType) {
		if v = object.Cast[lifetime.WeakRef](v).Target(); v.IsNull() {
			return result, object.ReferenceError.Errorf("weakly-referenced object no longer exists")
		}
	}
	return operation(v)
}

func act(v value, action func(target value) error) error {
	_, err := through(v, func(target value) (struct{}, error) { return struct{}{}, action(target) })
	return err
}

func forward[T any](operation func(*thread, value) (T, error)) func(*thread, value) (T, error) {
	return func(t *thread, self value) (T, error) {
		return through(self, func(target value) (T, error) { return operation(t, target) })
	}
}

func forwardBoth(operation object.BinaryFunc) object.BinaryFunc {
	return func(t *thread, a, b value) (value, error) {
		return through(a, func(a value) (value, error) {
			return through(b, func(b value) (value, error) { return operation(t, a, b) })
		})
	}
}

func convertWith(typ *object.Type) object.UnaryFunc {
	return forward(func(t *thread, target value) (value, error) { return t.Call(typ.Value(), target) })
}

func callMethod(name string) object.Method {
	return object.Method{Name: name, Func: func(t *thread, args []value, _ *object.Tuple) (value, error) {
		return through(args[0], func(target value) (value, error) { return t.CallMethod(target, object.Intern(name)) })
	}}
}

// A proxy fills nearly every slot the same way, so this is a loop and not a list of directives.
func init() {
	s := &proxyType.Slots
	for op := object.Add; op <= object.DivMod; op++ {
		s.Binary[op] = forwardBoth(func(t *thread, a, b value) (value, error) { return t.Binary(op, a, b) })
		s.Reflected[op] = forwardBoth(func(t *thread, a, b value) (value, error) { return t.Binary(op, b, a) })
		s.InPlace[op] = forwardBoth(func(t *thread, a, b value) (value, error) { return t.InPlace(op, a, b) })
	}
	for op := object.Less; op <= object.GreaterEqual; op++ {
		s.Compare[op] = forwardBoth(func(t *thread, a, b value) (value, error) { return t.Compare(op, a, b) })
	}
	s.Neg, s.Pos, s.Abs, s.Invert = forward((*thread).Negative), forward((*thread).Positive), forward((*thread).Abs), forward((*thread).Invert)
	s.Int, s.Float, s.Str, s.Index = convertWith(object.IntType), convertWith(object.FloatType), convertWith(object.StrType), forward((*thread).Index)
	s.Bool, s.Len, s.Iter = forward((*thread).Truth), forward((*thread).Len), forward((*thread).Iter)
	s.Next = forward(func(t *thread, target value) (value, error) {
		if !target.IsIterator() {
			return object.Null, object.TypeError.Errorf("Weakref proxy referenced a non-iterator '%s' object", target.TypeName())
		}
		return t.NextOrStop(target)
	})
	s.GetItem = forwardBoth((*thread).GetItem)
	s.SetItem = func(t *thread, self, key, v value) error {
		return act(self, func(target value) error { return t.SetItem(target, key, v) })
	}
	s.DelItem = func(t *thread, self, key value) error {
		return act(self, func(target value) error { return t.DelItem(target, key) })
	}
	s.Contains = func(t *thread, self, item value) (bool, error) {
		return through(self, func(target value) (bool, error) { return t.Contains(target, item) })
	}
	s.GetAttribute = func(t *thread, self value, name *object.Str) (value, error) {
		return through(self, func(target value) (value, error) { return t.GetAttr(target, name) })
	}
	s.SetAttr = func(t *thread, self value, name *object.Str, v value) error {
		return act(self, func(target value) error { return t.SetAttr(target, name, v) })
	}
	s.DelAttr = func(t *thread, self value, name *object.Str) error {
		return act(self, func(target value) error { return t.DelAttr(target, name) })
	}
	s.Repr = func(_ *thread, self value) (value, error) {
		return object.StrValue(describe("weakproxy", object.Cast[lifetime.WeakRef](self), "")), nil
	}
	proxyType.AddMethods([]object.Method{callMethod("__bytes__"), callMethod("__reversed__")})

	callableProxyType.Slots = *s
	callableProxyType.Slots.Call = func(t *thread, self value, args []value, kw *object.Tuple) (value, error) {
		return through(self, func(target value) (value, error) { return t.CallStacked(target, args, kw) })
	}
}
