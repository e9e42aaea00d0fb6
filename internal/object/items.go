package object

// Len returns len(v).
func (t *Thread) Len(v Value) (int, error) {
	if length := v.Type().Slots.Len; length != nil {
		return length(t, v)
	}
	return 0, TypeError.Errorf("object of type '%s' has no len()", v.TypeName())
}

// GetItem returns v[key].
func (t *Thread) GetItem(v, key Value) (Value, error) {
	if get := v.Type().Slots.GetItem; get != nil {
		return get(t, v, key)
	}
	cls, isType := v.AsType()
	if !isType {
		return Null, TypeError.Errorf("'%s' object is not subscriptable", v.TypeName())
	}
	if cls == TypeType { // it has no __class_getitem__, which every class would inherit
		return t.Call(BuiltinTypeNamed("types.GenericAlias").Value(), v, key)
	}
	method, err := t.LookupAttr(v, nameClassGetItem)
	switch {
	case err != nil:
		return Null, err
	case method.IsAbsent():
		return Null, TypeError.Errorf("type '%s' is not subscriptable", cls.MessageName())
	}
	return t.Call(method, key)
}

// LookupItem returns v[key], or Null in place of a KeyError.
func (t *Thread) LookupItem(v, key Value) (Value, error) {
	if v.Is(DictType) {
		return Cast[Dict](v).Get(t, key)
	}
	value, err := t.GetItem(v, key)
	if err != nil {
		return Null, Suppress(err, KeyError)
	}
	return value, nil
}

// SetItem assigns v[key].
func (t *Thread) SetItem(v, key, value Value) error {
	if set := v.Type().Slots.SetItem; set != nil {
		return set(t, v, key, value)
	}
	return TypeError.Errorf("'%s' object does not support item assignment", v.TypeName())
}

// DelItem deletes v[key].
func (t *Thread) DelItem(v, key Value) error {
	if remove := v.Type().Slots.DelItem; remove != nil {
		return remove(t, v, key)
	}
	if v.Type().Slots.Len != nil && key.HasIndex() {
		return TypeError.Errorf("'%s' object doesn't support item deletion", v.TypeName())
	}
	return TypeError.Errorf("'%s' object does not support item deletion", v.TypeName())
}

// Contains returns item in v.
func (t *Thread) Contains(v, item Value) (found bool, err error) {
	if contains := v.Type().Slots.Contains; contains != nil {
		return contains(t, v, item)
	}
	iterator, err := t.Iter(v)
	if Matches(err, TypeError) {
		err = TypeError.Errorf("argument of type '%s' is not a container or iterable", v.TypeName())
	}
	for err == nil && !found {
		var next Value
		if next, err = t.Next(iterator); next.IsNull() {
			break
		}
		found, err = t.Equal(next, item)
	}
	return found, err
}

// IsSequence reports whether v takes subscripts and is not a dict.
func (v Value) IsSequence() bool {
	return v.IsMapping() && !v.hasKind(KindDict) && v.Type().Flags&NotSequence == 0
}

// IsMapping reports whether v takes subscripts.
func (v Value) IsMapping() bool { return v.Type().Slots.GetItem != nil }

// MissingKey is the KeyError for key.
func MissingKey(key Value) *Exception { return NewError(KeyError, key) }
