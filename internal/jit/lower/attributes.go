package lower

import (
	"cmp"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
	"github.com/krait/krait/internal/vm"
)

var unknown = &profile.Operand{}

func (tr *translator) attribute(in *regcode.Instruction) bool {
	var value, self *ssa.Value
	switch op := in.Op; op {
	case regcode.LoadAttr:
		value, _ = tr.getAttribute(tr.object(0, in.B), tr.name(in.D), false, single(tr.stepValue))
		tr.write(in.A, value)
		return true
	case regcode.StoreAttr:
		tr.setAttribute(tr.object(0, in.B), tr.name(in.D), tr.object(1, in.C), tr.stepValue)
		return true
	case regcode.DeleteAttr:
		tr.deleteAttribute(tr.object(0, in.B), tr.name(in.D))
		return true
	case regcode.LoadMethod:
		value, self = tr.getAttribute(tr.object(0, in.B), tr.name(in.D), true, tr.stepMethod)
	case regcode.LoadSuper:
		value, self = tr.superAttribute(in)
	case regcode.LoadSpecial:
		value, self = tr.contextMethod(tr.object(0, in.B), in.Sub)
	default:
		return false
	}
	tr.write(in.C, self)
	tr.write(in.A, value)
	return true
}

// getAttribute gives owner.name. For a call, it may give a function and its self instead.
func (tr *translator) getAttribute(owner input, name *object.Str, forCall bool, general path) (value, self *ssa.Value) {
	if name == nameName {
		if className := tr.mapChoices(owner.Value, tr.className); className != nil {
			return className, tr.Null()
		}
	}
	byShape := func() (_, _ *ssa.Value) {
		return tr.byShape(owner.Value, owner.seen, tr.anyShapePath(owner, name, forCall, general), func(shape *object.Shape) shapePath {
			return tr.getterPath(owner, shape, name, forCall)
		})
	}
	// Modules and classes are told apart by identity, for their shapes say nothing of their contents.
	targets, complete := owner.seen.Targets, !owner.seen.ManyTargets && tr.expectsNoOthers(len(owner.seen.Targets))
	if value, ok := known(owner.Value); ok {
		targets, complete = []profile.Target{{Value: value}}, true
	}
	var cases []path
	for _, target := range targets {
		fast := tr.namespacePath(target.Value, name, forCall)
		if fast == nil {
			complete = false
			continue
		}
		cases = append(cases, func() (_, _ *ssa.Value) {
			tr.require(ssa.Eq, owner.Value, tr.constant(target.Value))
			return fast()
		})
	}
	return tr.dispatch(complete, byShape, cases...)
}

// anyShapePath is for a site that has seen many shapes. It asks Go for a plain attribute or a method, which needs no frame.
func (tr *translator) anyShapePath(owner input, name *object.Str, forCall bool, general path) path {
	if len(owner.seen.Shapes) < fewShapes {
		return general
	}
	return func() (_, _ *ssa.Value) {
		var missed, done join
		find, self := vm.StoredAttr, tr.Null()
		if forCall {
			find, self = vm.PlainMethod, owner.Value
		}
		found := tr.compute(find, owner.Value, pointerTo(tr, name))
		tr.leaveUnless(&missed, ssa.Ne, found, tr.Null())
		tr.arrive(&done, found, self)
		tr.merge(missed)
		found, self = general()
		tr.arrive(&done, found, cmp.Or(self, tr.Null()))
		if both := tr.merge(done); both != nil {
			return both[0], both[1]
		}
		return tr.none, tr.none
	}
}

// namespacePath is for an attribute of one module or class.
func (tr *translator) namespacePath(owner object.Value, name *object.Str, forCall bool) path {
	if owner.IsNull() {
		return nil
	}
	if owner.Is(object.ModuleType) && object.ModuleType.Lookup(name).IsNull() {
		b := object.Cast[object.Module](owner).Dict(tr.t).Binding(tr.t, name)
		if b.Current.IsNull() {
			return nil
		}
		return func() (_, _ *ssa.Value) {
			tr.requireShape(tr.constant(owner), object.ModuleType.Root())
			return tr.boundValue(b), nil
		}
	}
	cls, isClass := owner.AsType()
	if !isClass || !object.SameSlot(&owner.Type().Slots.GetAttribute, &object.TypeType.Slots.GetAttribute) {
		return nil
	}
	// The class's own comes before all but a data descriptor of its metaclass, as in Base.__init__(self).
	if inMeta := tr.watchClass(owner.Type(), owner.Type().Binding(name)); !inMeta.IsNull() && (inMeta.Type().IsHeap() || inMeta.Type().IsDataDescriptor()) {
		return nil
	}
	b := cls.Binding(name)
	if b.Current.IsNull() || b.Changes > 3 {
		return nil
	}
	found := tr.watchClass(cls, b)
	if found.IsNull() || found.Type().Flags&object.BindsLikeFunction == 0 && !tr.isPlainValue(found) {
		return tr.wrappedPath(found, cls, forCall)
	}
	return single(just(tr.constant(found)))
}

func (tr *translator) isPlainValue(found object.Value) bool {
	return tr.lookUp(found.Type(), "__get__").IsNull()
}

// wrappedPath is for a classmethod or a staticmethod of cls.
func (tr *translator) wrappedPath(found object.Value, cls *object.Type, forCall bool) path {
	if method := object.Cast[object.MethodDescriptor](found); forCall && found.OrNone().Is(object.ClassMethodDescriptorType) && cls.IsSubtype(method.Owner) {
		return single(just(tr.constant(method.BindTo(cls.Value()).Value())))
	} else if found.IsNull() || !found.Is(object.StaticMethodType) && !found.Is(object.ClassMethodType) {
		return nil
	}
	function := object.Cast[object.WrappedMethod](found).Func
	if function.IsNull() {
		return nil
	}
	return func() (_, _ *ssa.Value) {
		tr.require(ssa.Eq, tr.load(wrappedFunction, tr.constant(found)), tr.constant(function))
		if found.Is(object.StaticMethodType) {
			return tr.constant(function), nil
		}
		return tr.bind(tr.constant(function), tr.constant(cls.Value()), forCall)
	}
}

func (tr *translator) bind(function, self *ssa.Value, forCall bool) (_, _ *ssa.Value) {
	if forCall {
		return function, self
	}
	return tr.allocate(object.MethodType, 3, part{methodFunction, function}, part{methodSelf, self}), nil
}

// steadyAccess watches what an access relies on. It reports false if that keeps changing.
func (tr *translator) steadyAccess(access *object.Access) bool {
	if access.Binding.Changes > 3 || tr.watchClass(access.Shape.Type, access.Binding) != access.Found {
		return false
	}
	if found := access.Found; !found.IsNull() && found.Type().IsHeap() {
		for _, name := range [...]string{"__get__", "__set__", "__delete__"} {
			tr.lookUp(found.Type(), name)
		}
	}
	return true
}

func (tr *translator) getterPath(owner input, shape *object.Shape, name *object.Str, forCall bool) shapePath {
	if shape.Kind == object.KindType {
		return tr.metaclassPath(owner, shape.Type, name)
	}
	access := shape.Getter(name)
	if access.Kind == object.AccessGeneric || !tr.steadyAccess(access) {
		return nil
	}
	found := access.Found
	var fast path
	switch access.Kind {
	case object.AccessSlot:
		return func(needs *ssa.Value) (_, _ *ssa.Value) { return tr.loadSlot(owner.Value, access, needs), nil }
	case object.AccessValue:
		if !found.IsNull() {
			fast = single(just(tr.constant(found)))
		} else if !shape.UsesDict {
			fast = tr.fallbackPath(owner, shape, name)
		}
	case object.AccessMethod:
		if forCall || found.Is(object.FunctionType) {
			fast = func() (_, _ *ssa.Value) { return tr.bind(tr.constant(found), owner.Value, forCall) }
		} else if found.Is(object.MethodDescriptorType) && shape.Type.IsSubtype(object.Cast[object.MethodDescriptor](found).Owner) {
			fast = single(func() *ssa.Value { return tr.bindNative(found, owner.Value) })
		}
	case object.AccessBound:
		// One that an object's dict can hide has usually put its value there, as cached_property does.
		if fast = tr.wrappedPath(found, shape.Type, forCall); fast == nil && !shape.UsesDict {
			fast = tr.withFallback(tr.descriptorPath(found, owner, shape.Type), owner, shape.Type, name)
		}
	case object.AccessDescriptor:
		fast = tr.withFallback(tr.descriptorPath(found, owner, shape.Type), owner, shape.Type, name)
	}
	if access.Kind >= object.AccessValue && shape.UsesDict {
		return tr.dictPath(owner.Value, access, name, fast)
	} else if fast == nil {
		return nil
	}
	return func(*ssa.Value) (_, _ *ssa.Value) { return fast() }
}

// dictPath is for an object that keeps its attributes in a dict. It expects that to have the name if the
// class does not, and otherwise to lack it.
func (tr *translator) dictPath(owner *ssa.Value, access *object.Access, name *object.Str, fromClass path) shapePath {
	if fromClass == nil && !access.Found.IsNull() && access.Kind != object.AccessBound {
		return nil
	}
	return func(needs *ssa.Value) (_, _ *ssa.Value) {
		findSlot := func() *ssa.Value {
			return tr.compute((*object.Access).DictSlot, pointerTo(tr, access), owner, pointerTo(tr, name))
		}
		if fromClass != nil {
			slot := tr.either(just(tr.Null()), findSlot, ssa.Eq, tr.Load(instancePrefix, owner, needs), tr.Null())
			tr.require(ssa.Eq, slot, tr.Null())
			return fromClass()
		}
		var missed, done join
		if tr.unshared() {
			entries, field := tr.usualAttribute(owner, access, name, needs, &missed)
			tr.arrive(&done, tr.Load(field, entries, tr.Anchor()))
			tr.merge(missed)
		}
		slot := findSlot()
		v := tr.Load(pointerField(0, dictValues), slot, tr.require(ssa.Ne, slot, tr.Null()))
		tr.require(ssa.Ne, v, tr.Null())
		tr.arrive(&done, v)
		return tr.mergeOne(done, ssa.Tagged), nil
	}
}

// usualAttribute finds an attribute in an object's dict, if it is where the getter has seen it before.
func (tr *translator) usualAttribute(owner *ssa.Value, getter *object.Access, name *object.Str, needs *ssa.Value, missed *join) (values *ssa.Value, value ssa.Field) {
	dict := tr.Load(instancePrefix, owner, needs)
	shape := tr.Load(fixedShapeField, dict, tr.leaveUnless(missed, ssa.Ne, dict, tr.Null()))
	isDict := tr.leaveUnless(missed, ssa.Eq, shape, pointerTo(tr, object.DictType.Root()))
	tr.leaveUnless(missed, ssa.Eq, tr.Load(dictBindings, dict, isDict), tr.Null())
	table, at := tr.Load(dictTable, dict, isDict), getter.Index
	exists := tr.leaveUnless(missed, ssa.Below, tr.Int(int64(at)), tr.load(tableCapacity, table))
	tr.leaveUnless(missed, ssa.Eq, tr.Load(nth(entryKeys, at), tr.load(tableKeys, table), exists), pointerTo(tr, name))
	return tr.load(tableValues, table), nth(entryValues, at)
}

// metaclassPath is for an attribute that all the classes of a metaclass compute alike, such as __name__.
func (tr *translator) metaclassPath(class input, meta *object.Type, name *object.Str) shapePath {
	found := tr.watchClass(meta, meta.Binding(name))
	if found.IsNull() || !found.Is(object.GetSetDescriptorType) || !tr.inherits(meta, object.TypeType, "__getattribute__", "__getattr__") {
		return nil
	}
	get := tr.descriptorPath(found, class, meta)
	return func(*ssa.Value) (_, _ *ssa.Value) { return get() }
}

func (tr *translator) loadSlot(owner *ssa.Value, access *object.Access, needs *ssa.Value) *ssa.Value {
	var v *ssa.Value
	if access.InlineShape != nil {
		v = tr.Load(instanceSlot(access.Index), owner, needs)
		// Only __slots__, or a race, leaves a slot empty.
		if access.Index >= access.Shape.Type.SlotCount && tr.unshared() {
			return v
		}
	} else if access.Index >= access.Shape.Type.SlotCount && tr.unshared() {
		// The first item of the tuple is kept for the dict.
		return tr.Load(nth(overflowSlots, 1+access.Index-int(access.Shape.Inline)), tr.Load(instancePrefix, owner, needs), needs)
	} else {
		v = tr.compute(object.Value.Slot, owner, tr.Int(int64(access.Index)))
	}
	tr.require(ssa.Ne, v, tr.Null())
	return v
}

// accessorPath calls a part of a property, which must still be the function that it now is.
func (tr *translator) accessorPath(property object.Value, field ssa.Field, accessor object.Value, args ...input) func() *ssa.Value {
	if asFunction(accessor) == nil {
		return nil
	}
	return func() *ssa.Value {
		tr.require(ssa.Eq, tr.load(field, tr.constant(property)), tr.constant(accessor))
		return tr.callKnown(accessor, args, nil)
	}
}

func (tr *translator) descriptorPath(found object.Value, owner input, typ *object.Type) path {
	var get func() *ssa.Value
	class := tr.constant(typ.Value())
	if found.Is(object.PropertyType) {
		get = tr.accessorPath(found, propertyGetter, object.Cast[object.Property](found).Getter, owner)
	} else if method := tr.pythonMethod(found.Type(), "__get__"); method != nil {
		get = func() *ssa.Value {
			return tr.callKnown(method.Value(), []input{{tr.constant(found), unknown}, owner, {class, unknown}}, nil)
		}
	} else if found == tr.lookUp(object.ObjectType, "__class__") {
		get = just(class)
	} else if found == tr.lookUp(object.BaseException, "args") && typ.IsSubtype(object.BaseException) {
		get = func() *ssa.Value { return tr.Load(exceptionArgs, owner.Value, tr.Anchor()) }
	} else if part := tr.complexPartPath(found, owner.Value, typ); part != nil {
		get = part
	} else if i, ok := tr.tupleFieldIndex(found); ok && typ.InstanceKind() == object.KindTuple {
		get = func() *ssa.Value {
			length := tr.Load(tupleLength, owner.Value, tr.Anchor())
			return tr.Load(nth(tupleItems, i), owner.Value, tr.require(ssa.Below, tr.Int(int64(i)), length))
		}
	} else if getSet := object.Cast[object.GetSetDescriptor](found); found.Is(object.GetSetDescriptorType) &&
		typ.IsSubtype(getSet.Owner) && getSet.Def.Get != nil {
		get = func() *ssa.Value { return tr.call(getSet.Def.Get, tr.thread, owner.Value) }
	} else if !found.Type().IsHeap() {
		get = func() *ssa.Value {
			return tr.call(found.Type().Slots.Get, tr.thread, tr.constant(found), owner.Value, class)
		}
	}
	if get == nil {
		return nil
	}
	return single(get)
}

// tupleFieldIndex learns which item a field of a namedtuple is, by trying it on a tuple of indices.
func (tr *translator) tupleFieldIndex(field object.Value) (int, bool) {
	const mostFields = 64
	if field.Type().IsHeap() || field.TypeName() != "collections._tuplegetter" {
		return 0, false
	}
	indices := object.AllocTuple(mostFields)
	for i := range mostFields {
		indices.Items()[i] = object.SmallInt(i)
	}
	index, err := tr.t.Bind(field, indices.Value(), object.TupleType)
	return index.SmallInt(), err == nil
}

func (tr *translator) setAttribute(owner input, name *object.Str, value input, general func() *ssa.Value) {
	tr.valueByShape(owner.Value, owner.seen, general, func(shape *object.Shape) valuePath {
		access := shape.Setter(name)
		if access.Kind == object.AccessGeneric {
			return tr.specialPath(shape, "__setattr__", owner, input{pointerTo(tr, name), unknown}, value)
		} else if !tr.steadyAccess(access) {
			return nil
		}
		switch {
		case access.InlineShape != nil:
			return func(*ssa.Value) *ssa.Value { return tr.Store(instanceSlot(access.Index), owner.Value, value.Value) }
		case access.Kind == object.AccessAdd && !tr.unshared() && !tr.isPrivate(owner.Value):
			return func(*ssa.Value) *ssa.Value {
				return tr.call(vm.AddSharedAttr, tr.thread, owner.Value, pointerTo(tr, access), pointerTo(tr, name), value.Value)
			}
		case access.Kind == object.AccessAdd:
			return func(*ssa.Value) *ssa.Value {
				return tr.storeSlot(owner.Value, access.Index, value.Value, shape, access.Next)
			}
		case (access.Kind == object.AccessSlot || access.Kind == object.AccessAddOutside) && tr.unshared():
			return func(*ssa.Value) *ssa.Value {
				tr.addHint(owner.Value, cmp.Or(access.Next, shape))
				return tr.callWriting(shapes.Set()|foreign.Set(), (*object.Access).StoreOutside, pointerTo(tr, access), owner.Value, value.Value)
			}
		case access.Kind == object.AccessValue && tr.unshared():
			return func(needs *ssa.Value) *ssa.Value {
				var missed, done join
				entries, field := tr.usualAttribute(owner.Value, shape.Getter(name), name, needs, &missed)
				tr.Store(field, entries, value.Value)
				tr.arrive(&done)
				tr.merge(missed)
				tr.call((*object.Thread).SetOwnAttr, tr.thread, owner.Value, pointerTo(tr, name), value.Value)
				tr.arrive(&done)
				tr.merge(done)
				return nil
			}
		case access.Kind == object.AccessDescriptor && access.Found.Is(object.PropertyType):
			if set := tr.accessorPath(access.Found, propertySetter, object.Cast[object.Property](access.Found).Setter, owner, value); set != nil {
				return func(*ssa.Value) *ssa.Value { return set() }
			}
		case access.Kind == object.AccessDescriptor:
			return tr.specialPath(access.Found.AnyShape(), "__set__", input{tr.constant(access.Found), unknown}, owner, value)
		}
		return nil
	})
}

// storeSlot fills an inline slot of an object, which takes it from one shape to the next.
func (tr *translator) storeSlot(owner *ssa.Value, index int, value *ssa.Value, shape, next *object.Shape) *ssa.Value {
	store := tr.Store(instanceSlot(index), owner, value)
	if next != shape {
		// The slot is empty, and this code keeps the old shape alive.
		store.Fresh, tr.Store(shapeField, owner, pointerTo(tr, next)).Fresh = true, true
		tr.addHint(owner, next)
	}
	return store
}

// deleteAttribute closes the gap that an attribute leaves among the inline slots.
func (tr *translator) deleteAttribute(owner input, name *object.Str) {
	tr.valueByShape(owner.Value, owner.seen, tr.stepValue, func(shape *object.Shape) valuePath {
		access := shape.Setter(name)
		if access.InlineShape == nil || !access.Found.IsNull() || shape.SlotsInUse() > int(shape.Inline) || !tr.steadyAccess(access) ||
			!tr.inherits(shape.Type, object.ObjectType, "__delattr__") || !tr.unshared() {
			return nil
		}
		smaller := shape.Without(name)
		if smaller == nil {
			return nil
		}
		return func(needs *ssa.Value) *ssa.Value {
			for i := access.Index; i < smaller.SlotsInUse(); i++ {
				tr.Store(instanceSlot(i), owner.Value, tr.Load(instanceSlot(i+1), owner.Value, needs))
			}
			tr.Store(instanceSlot(smaller.SlotsInUse()), owner.Value, tr.Null())
			tr.Store(shapeField, owner.Value, pointerTo(tr, smaller)).Fresh = true
			tr.addHint(owner.Value, smaller)
			return nil
		}
	})
}

func (tr *translator) contextMethod(manager input, which uint8) (method, self *ssa.Value) {
	name := [...]string{
		bytecode.SpecialEnter: "__enter__", bytecode.SpecialExit: "__exit__",
		bytecode.SpecialAEnter: "__aenter__", bytecode.SpecialAExit: "__aexit__",
	}[which]
	return tr.byShape(manager.Value, manager.seen, tr.stepMethod, func(shape *object.Shape) shapePath {
		found := tr.lookUp(shape.Type, name)
		if found.IsNull() || found.Type().Flags&object.BindsLikeFunction == 0 {
			return nil
		}
		return func(*ssa.Value) (_, _ *ssa.Value) { return tr.constant(found), manager.Value }
	})
}
