package descriptor

import "github.com/krait/krait/internal/object"

//py:field method.__func__ Func
//py:field method.__self__ Self

//py:slot method.__new__(function, instance, /)
func newMethod(_ *object.Type, function, instance object.Value) (*object.BoundMethod, error) {
	switch {
	case !function.IsCallable():
		return nil, object.TypeError.Errorf("first argument must be callable")
	case instance.IsNone():
		return nil, object.TypeError.Errorf("instance must not be None")
	}
	return object.NewBoundMethod(function, instance), nil
}

// What a method lacks, it takes from its function.
//
//py:slot method.__getattribute__
func methodAttribute(t *object.Thread, m *object.BoundMethod, name *object.Str) (object.Value, error) {
	if found := object.MethodType.Lookup(name); !found.IsNull() {
		return t.Bind(found, m.Value(), object.MethodType)
	}
	if m.Func.Is(object.FunctionType) {
		return t.GenericGetAttr(m.Func, name) // probing for a marker is common, and a miss makes no error (app_jinja)
	}
	return functionAttribute(t, m, name)
}

func init() {
	object.MethodType.Slots.ExplainMissing = func(_ *object.Thread, m object.Value, name *object.Str) error {
		return object.NoAttribute(object.Cast[object.BoundMethod](m).Func, name)
	}
}

func functionAttribute(t *object.Thread, m *object.BoundMethod, name *object.Str) (object.Value, error) {
	if err := t.Enter(" while getting an attribute"); err != nil {
		return object.Null, err
	}
	defer t.Leave()
	return t.GetAttr(m.Func, name)
}

//py:getter method.__doc__
func methodDoc(t *object.Thread, m *object.BoundMethod) (object.Value, error) {
	return functionAttribute(t, m, nameDoc)
}

//py:slot method.__get__
func rebind(m, _ object.Value, _ *object.Type) object.Value { return m }

//py:slot method.__repr__
func methodRepr(t *object.Thread, m *object.BoundMethod) (string, error) {
	name, err := t.LookupAttr(m.Func, nameQualName)
	if name.IsNull() && err == nil {
		name, err = t.LookupAttr(m.Func, nameName)
	}
	if err != nil {
		return "", err
	}
	shown := "?"
	if s, ok := name.OrNone().AsStr(); ok {
		shown = s.Text()
	}
	self, err := t.Repr(m.Self)
	if err != nil {
		return "", err
	}
	return "<bound method " + shown + " of " + self.Text() + ">", nil
}

//py:slot method.Equality
func methodEquality(t *object.Thread, m *object.BoundMethod, other object.Value, op object.CompareOp) (object.Value, error) {
	if !other.Is(object.MethodType) {
		return object.NotImplemented, nil
	}
	o := object.Cast[object.BoundMethod](other)
	same, err := t.Equal(m.Func, o.Func)
	return object.Bool((same && m.Self == o.Self) == (op == object.Equal)), err
}

//py:slot method.__hash__
func methodHash(t *object.Thread, m *object.BoundMethod) (int, error) {
	hash, err := t.Hash(m.Func)
	return combineHashes(object.HashIdentity(m.Self), hash), err
}

// reduceMethod describes the method for pickle.
//
//py:method method.__reduce__()
func reduceMethod(t *object.Thread, m *object.BoundMethod) (object.Value, error) {
	name, err := t.GetAttr(m.Func, nameName)
	if err != nil {
		return object.Null, err
	}
	return reduceToGetAttr(t, m.Self, name)
}
