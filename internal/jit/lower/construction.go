package lower

import (
	"slices"

	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
)

func checkInitResult(_ *object.Thread, returned object.Value, instance []object.Value) (object.Value, error) {
	if !returned.IsNone() {
		return object.Null, object.InitReturned(returned)
	}
	return instance[0], nil
}

// pythonNewPath is for a class that does all its work in a __new__ written in Python, as named tuples do.
func (tr *translator) pythonNewPath(cls *object.Type, args []input, kw *object.Tuple) func() *ssa.Value {
	wrapped := tr.lookUp(cls, "__new__")
	if !wrapped.Is(object.StaticMethodType) || !tr.inherits(cls, object.ObjectType, "__init__", "__del__") {
		return nil
	}
	create := object.Cast[object.WrappedMethod](wrapped).Func
	if asFunction(create) == nil {
		return nil
	}
	// An instance of a subclass may have an __init__ to run.
	initialise := func(t *object.Thread, instance object.Value, args []object.Value) (object.Value, error) {
		if typ := instance.Type(); typ != cls && typ.IsSubtype(cls) {
			return instance, typ.Slots.Init(t, instance, args, kw)
		}
		return instance, nil
	}
	return func() *ssa.Value {
		class := tr.constant(cls.Value())
		tr.require(ssa.Eq, tr.load(wrappedFunction, tr.constant(wrapped)), tr.constant(create))
		instance := tr.finishing(initialise, values(args), func() *ssa.Value {
			return tr.callKnown(create, prepend(input{class, unknown}, args), kw)
		})
		if b := tr.Block; b != nil && instance.Op == ssa.Alloc && instance.Args[0] == pointerTo(tr, cls.Root()) && slices.Index(b.Values, instance) == len(b.Values)-1 {
			return instance // nothing has had a chance to change its class
		}
		other := func() *ssa.Value {
			return tr.call(initialise, append([]*ssa.Value{tr.thread, instance}, values(args)...)...)
		}
		tr.either(nil, other, ssa.Eq, tr.load(shapeType, tr.shapeOf(instance, nil)), class)
		return instance
	}
}

// constructionPath returns how to call a class of the program's without going through Go, or nil.
func (tr *translator) constructionPath(cls *object.Type, args []input, kw *object.Tuple) func() *ssa.Value {
	if !cls.IsHeap() || !tr.canFinish() {
		return nil
	}
	if call := tr.pythonMethod(cls.Type(), "__call__"); call != nil { // as that of an enumeration
		return func() *ssa.Value {
			class := tr.constant(cls.Value())
			tr.requireShape(class, cls.Value().Shape())
			return tr.callKnown(call.Value(), prepend(input{class, unknown}, args), kw)
		}
	} else if !tr.inherits(cls.Type(), object.TypeType, "__call__") {
		return nil
	}
	if !tr.inherits(cls, cls.Layout, "__new__") {
		return tr.pythonNewPath(cls, args, kw)
	}
	blank, init := tr.blankPath(cls), tr.pythonMethod(cls, "__init__")
	switch {
	case blank == nil:
	case init != nil:
		return func() *ssa.Value { return tr.initialise(blank(), init, args, kw) }
	case len(args) == 0 && tr.inherits(cls, cls.Layout, "__init__"):
		return blank
	}
	return nil
}

// blankPath returns how to do what the __new__ of a class's layout does, if that is only to allocate, or nil.
func (tr *translator) blankPath(cls *object.Type) func() *ssa.Value {
	tr.lookUp(cls, "__abstractmethods__")
	if cls.Flags&object.Abstract != 0 || !tr.lookUp(cls, "__del__").IsNull() {
		return nil
	}
	switch cls.Layout {
	case object.ObjectType:
		return func() *ssa.Value {
			shape := cls.FreshShape()
			instance := tr.allocateWith(part{shapeField, pointerTo(tr, shape)}, instancePools+int(shape.Inline+1)/2)
			tr.addHint(instance, shape)
			return instance
		}
	case object.DictType, object.ListType, object.SetType:
		return func() *ssa.Value {
			instance := tr.compute((*object.Type).Alloc, pointerTo(tr, cls))
			tr.addHint(instance, cls.Root())
			return instance
		}
	}
	return nil
}

// plainNewPath is for object.__new__(cls), and returns nil for any other call.
func (tr *translator) plainNewPath(callee object.Value, args []input, kw *object.Tuple) func() *ssa.Value {
	if kw != nil || len(args) != 1 || callee != tr.lookUp(object.ObjectType, "__new__") {
		return nil
	}
	class, _ := known(args[0].Value)
	if cls, ok := class.OrNone().AsType(); ok && cls.IsHeap() && cls.Layout == object.ObjectType {
		return tr.blankPath(cls)
	}
	return nil
}

// initialise calls an __init__, and gives the instance.
func (tr *translator) initialise(instance *ssa.Value, init *object.Function, args []input, kw *object.Tuple) *ssa.Value {
	returned := tr.finishing(checkInitResult, []*ssa.Value{instance}, func() *ssa.Value {
		return tr.callKnown(init.Value(), prepend(input{instance, unknown}, args), kw)
	})
	refuse := func() *ssa.Value { return tr.call(checkInitResult, tr.thread, returned, instance) }
	tr.either(nil, tr.rarely(refuse), ssa.Eq, returned, tr.none)
	return instance
}

// newNamedTuple translates tuple.__new__(cls, items) for a known subclass and a tuple made here, or returns nil.
func (tr *translator) newNamedTuple(callee object.Value, args []input, kw *object.Tuple) *ssa.Value {
	if kw != nil || len(args) != 2 || callee != tr.lookUp(object.TupleType, "__new__") {
		return nil
	}
	class, _ := known(args[0].Value)
	cls, isClass := class.OrNone().AsType()
	items := tr.itemsOfNewTuple(args[1].Value)
	if !isClass || !cls.IsHeap() || cls.Layout != object.TupleType || items == nil || !tr.lookUp(cls, "__del__").IsNull() {
		return nil
	}
	// An instance of a class has a word before its header.
	tuple := tr.allocateWith(part{shapeField, pointerTo(tr, cls.Root())}, instancePools+(len(items)+2)/2, tr.tupleFields(items)...)
	tr.addHint(tuple, cls.Root())
	return tuple
}
