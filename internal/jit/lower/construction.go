package lower

import (
	"slices"

	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/vm"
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
	if !wrapped.Is(object.StaticMethodType) || !tr.inherits(cls, object.ObjectType, "__init__", "__del__") ||
		!tr.inherits(cls.Type(), object.TypeType, "__call__") {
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

// constructionPath is for a class whose call only allocates an instance and runs __init__.
func (tr *translator) constructionPath(cls *object.Type, args []input, kw *object.Tuple) func() *ssa.Value {
	if !cls.IsHeap() || !tr.canFinish() {
		return nil
	}
	tr.lookUp(cls.Type(), "__call__")
	for _, name := range [...]string{"__new__", "__init__", "__abstractmethods__"} {
		tr.lookUp(cls, name)
	}
	if fast := tr.pythonNewPath(cls, args, kw); fast != nil {
		return fast
	}
	init := vm.PlainInit(cls)
	if init == nil || !tr.lookUp(cls, "__del__").IsNull() {
		return nil
	}
	return func() *ssa.Value {
		shape := cls.FreshShape()
		instance := tr.allocateWith(part{shapeField, pointerTo(tr, shape)}, instancePools+int(shape.Inline+1)/2)
		tr.addHint(instance, shape)
		return tr.initialise(instance, init, args, kw)
	}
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
