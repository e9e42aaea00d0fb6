package object

// The functions here present the slots of built-in types as dunder methods.
// Their callers have checked the receiver, args[0].

// wrapFixed checks for exactly n arguments after the receiver.
func wrapFixed(name *Str, n int, call func(t *Thread, args []Value) (Value, error)) NativeFunc {
	return wrapBetween(name, n, n, call)
}

func wrapBetween(name *Str, least, most int, call func(t *Thread, args []Value) (Value, error)) NativeFunc {
	return func(t *Thread, args []Value, kw *Tuple) (Value, error) {
		if kw != nil {
			return Null, TypeError.Errorf("wrapper %s() takes no keyword arguments", name)
		}
		if given := len(args) - 1; given < least || given > most {
			label := ""
			if most > 1 {
				label = name.text
			}
			return Null, CountError(label, given, least, most)
		}
		return call(t, args)
	}
}

func noneUnless(err error) (Value, error) {
	if err != nil {
		return Null, err
	}
	return None, nil
}

func wrapUnary(_ *Type, name *Str, f UnaryFunc) NativeFunc {
	return wrapFixed(name, 0, func(t *Thread, args []Value) (Value, error) { return f(t, args[0]) })
}

func wrapBinary(_ *Type, name *Str, f BinaryFunc) NativeFunc {
	return wrapFixed(name, 1, func(t *Thread, args []Value) (Value, error) { return f(t, args[0], args[1]) })
}

func wrapPower(owner *Type, name *Str, f BinaryFunc) NativeFunc {
	return wrapBetween(name, 0, MaxItems, func(t *Thread, args []Value) (Value, error) {
		switch {
		case len(args) < 2 || len(args) > 3:
			return Null, TypeError.Errorf("expected 1 or 2 arguments, got %d", len(args)-1)
		case len(args) == 2 || args[2].IsNone():
			return f(t, args[0], args[1])
		case owner.Slots.PowerMod == nil:
			return NotImplemented, nil
		case name == nameReflectedPow:
			return owner.Slots.PowerMod(t, args[1], args[0], args[2])
		}
		return owner.Slots.PowerMod(t, args[0], args[1], args[2])
	})
}

func wrapNext(_ *Type, name *Str, f UnaryFunc) NativeFunc {
	return wrapFixed(name, 0, func(t *Thread, args []Value) (Value, error) {
		item, err := f(t, args[0])
		if item.IsNull() && err == nil {
			return Null, NewError(StopIteration)
		}
		return item, err
	})
}

func wrapInt(_ *Type, name *Str, f IntFunc) NativeFunc {
	return wrapFixed(name, 0, func(t *Thread, args []Value) (Value, error) {
		n, err := f(t, args[0])
		return Int(n), err
	})
}

func wrapBool(_ *Type, name *Str, f BoolFunc) NativeFunc {
	return wrapFixed(name, 0, func(t *Thread, args []Value) (Value, error) {
		truth, err := f(t, args[0])
		return Bool(truth), err
	})
}

func wrapTest(_ *Type, name *Str, f TestFunc) NativeFunc {
	return wrapFixed(name, 1, func(t *Thread, args []Value) (Value, error) {
		truth, err := f(t, args[0], args[1])
		return Bool(truth), err
	})
}

func wrapRepeat(_ *Type, name *Str, f RepeatFunc) NativeFunc {
	return wrapFixed(name, 1, func(t *Thread, args []Value) (Value, error) {
		times, err := t.IndexOr(args[1], OverflowError)
		if err != nil {
			return Null, err
		}
		return f(t, args[0], max(times, 0))
	})
}

func wrapStore(_ *Type, name *Str, f StoreFunc) NativeFunc {
	return wrapFixed(name, 2, func(t *Thread, args []Value) (Value, error) {
		return noneUnless(f(t, args[0], args[1], args[2]))
	})
}

func wrapDelete(_ *Type, name *Str, f DeleteFunc) NativeFunc {
	return wrapFixed(name, 1, func(t *Thread, args []Value) (Value, error) {
		return noneUnless(f(t, args[0], args[1]))
	})
}

func wrapGetAttr(_ *Type, name *Str, f GetAttrFunc) NativeFunc {
	return wrapFixed(name, 1, func(t *Thread, args []Value) (Value, error) {
		attribute, err := AttrName(args[1])
		if err != nil {
			return Null, err
		}
		value, err := f(t, args[0], attribute)
		if value.IsNull() && err == nil {
			return Null, t.missingAttr(args[0], attribute)
		}
		return value, err
	})
}

// checkSetter keeps object.__setattr__ from going behind the back of a class,
// whose slots and bindings would go stale.
func checkSetter(owner *Type, name *Str, args []Value) (*Str, error) {
	if args[0].hasKind(KindType) && owner.root.Kind != KindType {
		return nil, TypeError.Errorf("can't apply this %s to %s object", name, args[0].TypeName())
	}
	return AttrName(args[1])
}

func wrapSetAttr(owner *Type, name *Str, f SetAttrFunc) NativeFunc {
	return wrapFixed(name, 2, func(t *Thread, args []Value) (Value, error) {
		attribute, err := checkSetter(owner, name, args)
		if err != nil {
			return Null, err
		}
		return noneUnless(f(t, args[0], attribute, args[2]))
	})
}

func wrapDelAttr(owner *Type, name *Str, f DelAttrFunc) NativeFunc {
	return wrapFixed(name, 1, func(t *Thread, args []Value) (Value, error) {
		attribute, err := checkSetter(owner, name, args)
		if err != nil {
			return Null, err
		}
		return noneUnless(f(t, args[0], attribute))
	})
}

func wrapGet(_ *Type, name *Str, f GetFunc) NativeFunc {
	return wrapBetween(name, 1, 2, func(t *Thread, args []Value) (Value, error) {
		instance, owner := args[1], None
		if len(args) == 3 {
			owner = args[2]
		}
		cls, isType := owner.AsType()
		switch {
		case instance.IsNone() && owner.IsNone():
			return Null, TypeError.Errorf("__get__(None, None) is invalid")
		case instance.IsNone() && !isType:
			return f(t, args[0], Null, nil)
		case instance.IsNone():
			return f(t, args[0], Null, cls)
		case !isType:
			cls = instance.Type()
		}
		return f(t, args[0], instance, cls)
	})
}

func wrapCall(_ *Type, _ *Str, f CallFunc) NativeFunc {
	return func(t *Thread, args []Value, kw *Tuple) (Value, error) { return f(t, args[0], args[1:], kw) }
}

func wrapInit(_ *Type, _ *Str, f InitFunc) NativeFunc {
	return func(t *Thread, args []Value, kw *Tuple) (Value, error) {
		return noneUnless(f(t, args[0], args[1:], kw))
	}
}

// wrapNew makes a static method, so it checks its own first argument.
func wrapNew(owner *Type, _ *Str, f NewFunc) NativeFunc {
	return func(t *Thread, args []Value, kw *Tuple) (Value, error) {
		name := owner.MessageName()
		if len(args) == kw.Len() {
			return Null, TypeError.Errorf("%s.__new__(): not enough arguments", name)
		}
		cls, ok := args[0].AsType()
		if !ok {
			return Null, TypeError.Errorf("%s.__new__(X): X is not a type object (%s)", name, args[0].TypeName())
		}
		if !cls.IsSubtype(owner) {
			return Null, TypeError.Errorf("%[1]s.__new__(%[2]s): %[2]s is not a subtype of %[1]s", name, cls.MessageName())
		}
		if base := cls.nativeBase(); base.Slots.New == nil {
			return Null, TypeError.Errorf("cannot create '%s' instances", cls.MessageName())
		} else if !SameSlot(&base.Slots.New, &f) {
			return Null, TypeError.Errorf("%s.__new__(%s) is not safe, use %s.__new__()", name, cls.MessageName(), base.MessageName())
		}
		instance, err := f(t, cls, args[1:], kw)
		if err != nil {
			return Null, err
		}
		return t.watchIfFinalized(instance), nil
	}
}
