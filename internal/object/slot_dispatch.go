package object

// The functions here fill the slots of classes, by calling their dunder methods.

// callDunder calls a method that the slot's presence promises, though another
// thread or a descriptor may have removed it since.
func (t *Thread) callDunder(self Value, name *Str, args ...Value) (Value, error) {
	result, err := t.CallSpecial(self, name, args...)
	if result.IsNull() && err == nil {
		return Null, NewError(AttributeError, name.Value())
	}
	return result, err
}

func dispatchUnary(name *Str) UnaryFunc {
	return func(t *Thread, self Value) (Value, error) {
		if name.text == "__iter__" && self.Type().Lookup(name).IsNone() {
			return Null, notIterable(self)
		}
		return t.callDunder(self, name)
	}
}

func dispatchBinary(name *Str) BinaryFunc {
	return func(t *Thread, self, other Value) (Value, error) { return t.callDunder(self, name, other) }
}

func dispatchOperator(name *Str) BinaryFunc {
	return func(t *Thread, self, other Value) (Value, error) {
		if found := self.Type().Lookup(name); !found.IsNull() && found.Type().Flags&BindsLikeFunction != 0 {
			return t.Call(found, self, other)
		}
		method, err := t.LookupSpecial(self, name)
		if method.IsNull() || err != nil {
			return NotImplemented, Suppress(err, AttributeError)
		}
		return t.Call(method, other)
	}
}

func dispatchStore(name *Str) StoreFunc {
	return func(t *Thread, self, key, value Value) error {
		_, err := t.callDunder(self, name, key, value)
		return err
	}
}

func dispatchDelete(name *Str) DeleteFunc {
	return func(t *Thread, self, key Value) error {
		_, err := t.callDunder(self, name, key)
		return err
	}
}

func dispatchGetAttr(name *Str) GetAttrFunc {
	return func(t *Thread, self Value, attribute *Str) (Value, error) {
		return t.callDunder(self, name, attribute.Value())
	}
}

func dispatchSetAttr(name *Str) SetAttrFunc {
	return func(t *Thread, self Value, attribute *Str, value Value) error {
		_, err := t.callDunder(self, name, attribute.Value(), value)
		return err
	}
}

func dispatchDelAttr(name *Str) DelAttrFunc {
	return func(t *Thread, self Value, attribute *Str) error {
		_, err := t.callDunder(self, name, attribute.Value())
		return err
	}
}

func dispatchGet(name *Str) GetFunc {
	return func(t *Thread, self, instance Value, owner *Type) (Value, error) {
		method := self.Type().Lookup(name)
		if method.IsNull() {
			return self, nil
		}
		return t.Call(method, self, instance.OrNone(), ValueOrNone(owner))
	}
}

func dispatchCall(name *Str) CallFunc {
	return func(t *Thread, self Value, args []Value, kw *Tuple) (Value, error) {
		method := self.Type().Lookup(name)
		if method.IsNull() {
			return Null, NewError(AttributeError, name.Value())
		}
		return t.CallFound(method, self, args, kw)
	}
}

func dispatchNew(name *Str) NewFunc {
	return func(t *Thread, cls *Type, args []Value, kw *Tuple) (Value, error) {
		method, err := t.GetAttr(cls.Value(), name)
		if err != nil {
			return Null, err
		}
		return t.CallWithSelf(method, cls.Value(), args, kw)
	}
}

func dispatchInit(name *Str) InitFunc {
	call := dispatchCall(name)
	return func(t *Thread, self Value, args []Value, kw *Tuple) error {
		result, err := call(t, self, args, kw)
		if err == nil && !result.IsNone() {
			return InitReturned(result)
		}
		return err
	}
}

// InitReturned is the error for an __init__ that returns something.
func InitReturned(result Value) error {
	return TypeError.Errorf("__init__() should return None, not '%s'", result.TypeName())
}

func dispatchHash(name *Str) IntFunc {
	return func(t *Thread, self Value) (int, error) {
		result, err := t.callDunder(self, name)
		if err != nil {
			return 0, err
		}
		return t.CheckHash(result)
	}
}

// CheckHash converts what a __hash__ has returned.
func (*Thread) CheckHash(result Value) (int, error) {
	if hash, ok := result.AsInt(); ok {
		return avoidMinusOne(hash), nil
	}
	if !result.IsInt() {
		return 0, TypeError.Errorf("__hash__ method should return an integer")
	}
	return HashBig(result), nil
}

func dispatchLen(name *Str) IntFunc {
	return func(t *Thread, self Value) (int, error) {
		result, err := t.callDunder(self, name)
		if err != nil {
			return 0, err
		}
		return t.CheckLength(result)
	}
}

// CheckLength converts what a __len__ has returned.
func (t *Thread) CheckLength(result Value) (int, error) {
	result, err := t.Index(result)
	if err != nil {
		return 0, err
	}
	if length, ok := result.AsInt(); ok && length >= 0 {
		return length, nil
	}
	if result.Big().Sign() < 0 {
		return 0, ValueError.Errorf("__len__() should return >= 0")
	}
	return t.IndexOr(result, OverflowError)
}

// CheckBool converts what a __bool__ has returned.
func (*Thread) CheckBool(result Value) (bool, error) {
	if !result.IsBool() {
		return false, TypeError.Errorf("__bool__ should return bool, returned %s", result.TypeName())
	}
	return result.IsTrue(), nil
}

func dispatchBool(name *Str) BoolFunc {
	return func(t *Thread, self Value) (bool, error) {
		if self.Type().Lookup(name).IsNone() {
			return false, TypeError.Errorf("'%s' cannot be interpreted as a boolean", self.TypeName())
		}
		result, err := t.callDunder(self, name)
		if err != nil {
			return false, err
		}
		return t.CheckBool(result)
	}
}

func dispatchContains(name *Str) TestFunc {
	return func(t *Thread, self, item Value) (bool, error) {
		if self.Type().Lookup(name).IsNone() {
			return false, TypeError.Errorf("'%s' object is not a container", self.TypeName())
		}
		result, err := t.callDunder(self, name, item)
		if err != nil {
			return false, err
		}
		return t.Truth(result)
	}
}
