package object

import "unsafe"

// A NativeFunc is a callable written in Go. The last kw.Len() of args are the
// values of the keyword arguments, whose names are in kw; kw is nil if there are
// none. Args is part of the thread's stack, so the function copies what it keeps.
type NativeFunc func(t *Thread, args []Value, kw *Tuple) (Value, error)

// Call calls f with positional arguments.
func (t *Thread) Call(f Value, args ...Value) (Value, error) {
	return t.CallWithSelf(f, Null, args, nil)
}

// CallKw calls f with arguments in the form that a NativeFunc takes.
func (t *Thread) CallKw(f Value, args []Value, kw *Tuple) (Value, error) {
	return t.CallWithSelf(f, Null, args, kw)
}

// CallWithSelf is CallKw with self before the arguments, unless it is Null.
func (t *Thread) CallWithSelf(f, self Value, args []Value, kw *Tuple) (Value, error) {
	if f.Is(MethodType) && self.IsNull() {
		f, self = Cast[BoundMethod](f).Func, Cast[BoundMethod](f).Self
	}
	if f.Is(FunctionType) {
		// The executor copies the arguments at once, so they can stay on Go's stack.
		return t.Interp.Executor.CallFunction(t, Cast[Function](f), self, unescaped(args), kw)
	}
	if self.IsNull() && f.hasKind(KindBuiltin) && Cast[Builtin](f).TakesSelf {
		return t.CallNative(Cast[Builtin](f).Func, Cast[Builtin](f).Self, args, kw)
	}
	stacked := t.pushArgs(self, args)
	result, err := t.CallStacked(f, stacked, kw)
	t.PopValues(stacked)
	return result, err
}

// unescaped hides args from escape analysis.
func unescaped(args []Value) []Value {
	data := uintptr(unsafe.Pointer(unsafe.SliceData(args)))
	return unsafe.Slice((*Value)(unsafe.Add(nil, data)), len(args))
}

func (t *Thread) pushArgs(self Value, args []Value) []Value {
	if self.IsNull() {
		stacked := t.PushValues(len(args))
		copyValues(unsafe.SliceData(stacked), args)
		return stacked
	}
	stacked := t.PushValues(1 + len(args))
	stacked[0] = self
	copyValues(wordAt(unsafe.Pointer(&stacked[0]), 1), args)
	return stacked
}

// CallNative calls a Go function with self before the arguments.
func (t *Thread) CallNative(f NativeFunc, self Value, args []Value, kw *Tuple) (Value, error) {
	if err := t.Enter(whileCalling); err != nil {
		return Null, err
	}
	stacked := t.pushArgs(self, args)
	result, err := f(t, stacked, kw)
	t.PopValues(stacked)
	t.Leave()
	return result, err
}

// Nested callables that each add an argument take quadratic space, so they are stopped at this depth.
const snowball = 2000

const whileCalling = " while calling a Python object"

// CallStacked is CallKw for arguments that are already on the thread's stack or
// the heap, which saves copying them.
func (t *Thread) CallStacked(f Value, args []Value, kw *Tuple) (result Value, err error) {
	if err := t.Enter(whileCalling); err != nil {
		return Null, err
	}
	switch shape := f.AnyShape(); shape.Kind {
	case KindBuiltin:
		if builtin := Cast[Builtin](f); builtin.TakesSelf {
			result, err = t.CallNative(builtin.Func, builtin.Self, args, kw)
		} else {
			result, err = builtin.Func(t, args, kw)
		}
	case KindMethodDescriptor:
		descriptor := Cast[MethodDescriptor](f)
		if len(args) > kw.Len() && args[0].IsInstance(descriptor.Owner) {
			result, err = descriptor.Func(t, args, kw)
		} else {
			err = descriptor.receiverError(args[:len(args)-kw.Len()])
		}
	case KindFunction:
		result, err = t.Interp.Executor.CallFunction(t, Cast[Function](f), Null, args, kw)
	default:
		if call := shape.Type.Slots.Call; len(args) > snowball && t.nativeDepth > snowball {
			err = TooDeep(whileCalling)
		} else if shape.Kind == KindMethod {
			result, err = t.CallWithSelf(Cast[BoundMethod](f).Func, Cast[BoundMethod](f).Self, args, kw)
		} else if call != nil {
			result, err = call(t, f, args, kw)
		} else {
			err = TypeError.Errorf("'%s' object is not callable", f.TypeName())
		}
	}
	t.Leave()
	return result, err
}

func init() {
	for _, typ := range []*Type{FunctionType, MethodType, BuiltinType, MethodWrapperType, MethodDescriptorType, WrapperDescriptorType} {
		typ.Slots.Call = (*Thread).CallStacked
	}
	FunctionType.Slots.Get = func(_ *Thread, self, instance Value, _ *Type) (Value, error) {
		if instance.IsNull() {
			return self, nil
		}
		return NewBoundMethod(self, instance).Value(), nil
	}
}

// IsCallable returns callable(v).
func (v Value) IsCallable() bool { return v.Type().Slots.Call != nil }

// CallDict calls f with positional arguments and a dict of keyword arguments, which may be nil.
func (t *Thread) CallDict(f Value, args []Value, kwargs *Dict) (Value, error) {
	count := kwargs.Len()
	if count == 0 {
		return t.CallWithSelf(f, Null, args, nil)
	}
	names := AllocTuple(count)
	stacked := t.PushValues(len(args) + count)
	defer t.PopValues(stacked)
	copy(stacked, args)
	for i, position := 0, 0; i < count; i++ {
		var name Value
		name, stacked[len(args)+i], position = kwargs.Next(position)
		if name.IsNull() {
			return Null, RuntimeError.Errorf("dictionary changed size during iteration")
		}
		if !name.hasKind(KindStr) {
			return Null, TypeError.Errorf("keywords must be strings")
		}
		names.Items()[i] = name
	}
	return t.CallStacked(f, stacked, names)
}

// SplitKeywords separates the arguments of a NativeFunc into the positional ones
// and a new dict of the rest, which is nil if there are none.
func SplitKeywords(args []Value, kw *Tuple) ([]Value, *Dict) {
	if kw == nil {
		return args, nil
	}
	positional := len(args) - kw.Len()
	kwargs := NewDictWithRoom(kw.Len())
	for i, name := range kw.Items() {
		kwargs.putStr(Cast[Str](name), args[positional+i])
	}
	return args[:positional], kwargs
}

// CallMethod returns v.name(args...).
func (t *Thread) CallMethod(v Value, name *Str, args ...Value) (Value, error) {
	method, unbound, err := t.FindMethod(v, name)
	if err != nil {
		return Null, err
	}
	if !unbound {
		v = Null
	}
	return t.CallWithSelf(method, v, args, nil)
}

// CallSpecial calls a method of v's class, or returns Null if there is none.
func (t *Thread) CallSpecial(v Value, name *Str, args ...Value) (Value, error) {
	found := v.Type().Lookup(name)
	if found.IsNull() {
		return Null, nil
	} else if found.Is(FunctionType) {
		return t.Interp.Executor.CallFunction(t, Cast[Function](found), v, unescaped(args), nil)
	}
	return t.CallFound(found, v, args, nil)
}

// CallFound calls something that was found in self's class as a method of self.
func (t *Thread) CallFound(found, self Value, args []Value, kw *Tuple) (Value, error) {
	if found.Type().Flags&BindsLikeFunction != 0 {
		return t.CallWithSelf(found, self, args, kw)
	}
	method, err := t.Bind(found, self, self.Type())
	if err != nil {
		return Null, err
	}
	return t.CallWithSelf(method, Null, args, kw)
}

// Construct is type.__call__. Args must be on the thread's stack or the heap.
func (t *Thread) Construct(cls *Type, args []Value, kw *Tuple) (Value, error) {
	if cls == TypeType && len(args) == 1 && kw == nil {
		return args[0].Type().Value(), nil
	}
	if cls == ListType && len(args) <= 1 && kw == nil { // one allocation, where __new__ and __init__ would make two
		if len(args) == 0 {
			return NewList().Value(), nil
		}
		list, err := t.ToList(args[0])
		return ValueOrNone(list), err
	}
	if len(args) == 0 { // as for the default of a missing key
		switch cls {
		case IntType:
			return SmallInt(0), nil
		case SetType:
			return NewSet().Value(), nil
		case DictType:
			return NewDict().Value(), nil
		}
	}
	create := cls.Slots.New
	if create == nil {
		return Null, TypeError.Errorf("cannot create '%s' instances", cls.MessageName())
	}
	if kw == nil && cls.onlyStoresArguments() {
		return t.watchIfFinalized(NewError(cls, args...).Value()), nil
	}
	instance, err := create(t, cls, args, kw)
	if err != nil {
		return Null, err
	}
	// A built-in type that inherits object.__init__ has already checked the arguments.
	typ := t.watchIfFinalized(instance).Type()
	if !typ.IsSubtype(cls) || !typ.IsHeap() && SameSlot(&typ.Slots.Init, &ObjectType.Slots.Init) {
		return instance, nil
	}
	if t.Interp.Limits.Memory > 0 {
		t.Hold(instance)
		defer t.Release()
	}
	return instance, typ.Slots.Init(t, instance, args, kw)
}
