package vm

import (
	"unsafe"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// An attribute instruction caches the last object.Access that it used. One that
// sees many shapes stops replacing it, and asks each shape instead.
const maxAccessMisses = 16

func cachedAccess(in *instruction, shape *object.Shape) *object.Access {
	if access := (*object.Access)(in.Cache); access.Shape == shape && access.IsCurrent() {
		return access
	}
	return nil
}

func cacheAccess(in *instruction, access *object.Access) *object.Access {
	if in.Misses < maxAccessMisses {
		in.Misses++
		in.Cache = unsafe.Pointer(access)
	}
	return access
}

func getterFor(f *frame, in *instruction, shape *object.Shape) *object.Access {
	if access := cachedAccess(in, shape); access != nil {
		return access
	}
	return cacheAccess(in, shape.Getter(f.name(in)))
}

// stored returns the attribute if the object or its class simply holds it, and otherwise Null.
func stored(access *object.Access, owner value, name *object.Str) value {
	if access.Kind == object.AccessSlot {
		return owner.Slot(access.Index)
	}
	if access.Kind >= object.AccessValue && access.Shape.UsesDict {
		if slot := access.DictSlot(owner, name); slot != nil {
			return *slot
		}
	}
	if found := access.Found; access.Kind == object.AccessValue && !found.IsNull() && found.Type().Slots.Get == nil {
		return found
	}
	return null
}

// StoredAttr returns an attribute, with an interned name, if the object or its class simply holds it, and otherwise Null.
func StoredAttr(owner value, name *object.Str) value {
	return stored(owner.AnyShape().Getter(name), owner, name)
}

// PlainMethod returns what takes the object for its self in a call of an attribute, if it is sure that something does, or Null.
func PlainMethod(owner value, name *object.Str) value {
	if access := owner.AnyShape().Getter(name); access.Kind == object.AccessMethod && stored(access, owner, name).IsNull() {
		return access.Found
	}
	return null
}

// beginLoadAttr returns the attribute, or the frame of a property's getter.
func beginLoadAttr(t *thread, f *frame, in *instruction, owner value) (value, *frame, error) {
	access, name := getterFor(f, in, owner.AnyShape()), f.name(in)
	if access.InlineShape != nil && !owner.InlineSlot(access.Index).IsNull() && !t.Shared {
		return *owner.InlineSlot(access.Index), nil, nil
	}
	if v := stored(access, owner, name); !v.IsNull() {
		return v, nil, nil
	}
	// With a __getattr__, an AttributeError from a descriptor is not the end.
	if typ := access.Shape.Type; access.Kind == object.AccessDescriptor && typ.Slots.GetAttr == nil {
		if access.Found.Is(object.PropertyType) {
			if getter := object.Cast[object.Property](access.Found).Getter; !getter.IsNull() && getter.Is(object.FunctionType) {
				return begin(pushCall(t, object.Cast[object.Function](getter), owner, nil, nil))
			}
		} else if !access.Found.Type().IsHeap() {
			v, err := t.Bind(access.Found, owner, typ)
			return v, nil, err
		}
	}
	if found := inClass(access, owner, name); !found.IsNull() && (found.Type().Slots.Get == nil || found.Is(object.FunctionType)) {
		return found, nil, nil
	}
	v, err := t.GetAttr(owner, name)
	return v, nil, err
}

// inClass returns what a class has under a name that its metaclass leaves to it. For any other owner it returns Null.
func inClass(access *object.Access, owner value, name *object.Str) value {
	if shape := access.Shape; shape.Kind != object.KindType || !access.Found.IsNull() && access.Found.Type().IsDataDescriptor() ||
		!object.SameSlot(&shape.Type.Slots.GetAttribute, &object.TypeType.Slots.GetAttribute) {
		return null
	}
	return object.Cast[object.Type](owner).Lookup(name)
}

func loadAttr(t *thread, f *frame, in *instruction) (value, error) {
	v, callee, err := beginLoadAttr(t, f, in, f.get(in.B))
	return complete(t, f, in, v, callee, err)
}

func loadMethod(t *thread, f *frame, in *instruction) (value, error) {
	owner, name := f.get(in.B), f.name(in)
	access := getterFor(f, in, owner.AnyShape())
	if access.MethodShape != nil {
		f.set(in.C, owner)
		return access.Found, nil
	}
	method, self := stored(access, owner, name), null
	switch {
	case !method.IsNull():
	case access.Kind == object.AccessMethod:
		method, self = access.Found, owner
	case access.Kind == object.AccessBound:
		method, self = unwrapMethod(access.Found, access.Shape.Type)
	default:
		method, self = unwrapMethod(inClass(access, owner, name), object.Cast[object.Type](owner))
	}
	var err error
	if method.IsNull() {
		method, err = t.GetAttr(owner, name)
	}
	if err == nil {
		f.set(in.C, self)
	}
	return method, err
}

// unwrapMethod binds a classmethod or a staticmethod without making a bound method.
func unwrapMethod(found value, cls *object.Type) (method, self value) {
	switch {
	case found.IsNull():
	case found.Is(object.FunctionType):
		return found, null
	case found.Is(object.ClassMethodType):
		return object.Cast[object.WrappedMethod](found).Func, cls.Value()
	case found.Is(object.ClassMethodDescriptorType) && cls.IsSubtype(object.Cast[object.MethodDescriptor](found).Owner):
		return found, cls.Value()
	case found.Is(object.StaticMethodType):
		return object.Cast[object.WrappedMethod](found).Func, null
	}
	return null, null
}

// AddSharedAttr carries out an AccessAdd on an object that other threads may be changing.
func AddSharedAttr(t *thread, owner value, access *object.Access, name *object.Str, v value) error {
	if access.TryAdding(t, owner, v) {
		return nil
	}
	return t.SetOwnAttr(owner, name, v)
}

func storeAttr(t *thread, f *frame, in *instruction) (value, error) {
	owner, v, name := f.get(in.B), f.get(in.C), f.name(in)
	t.Fence()
	access := cachedAccess(in, owner.AnyShape())
	if access == nil {
		access = cacheAccess(in, owner.AnyShape().Setter(name))
	}
	switch access.Kind {
	case object.AccessSlot:
		if access.InlineShape != nil || !t.Shared {
			t.SetSlot(owner, access.Index, v)
			return null, nil
		}
	case object.AccessAdd:
		if t.Shared {
			return null, AddSharedAttr(t, owner, access, name, v)
		}
		*owner.InlineSlot(access.Index) = v
		owner.SetShape(access.Next)
		return null, nil
	case object.AccessAddOutside:
		if !t.Shared {
			access.StoreOutside(owner, v)
			return null, nil
		}
	case object.AccessValue:
		if slot := access.DictSlot(owner, name); slot != nil && !t.Shared && !owner.ExistingDict().IsNamespace() {
			*slot = v
			return null, nil
		}
	case object.AccessDescriptor:
		return null, t.SetThroughDescriptor(access.Found, owner, v)
	}
	return null, t.SetAttr(owner, name, v)
}

func deleteAttr(t *thread, f *frame, in *instruction) (value, error) {
	return null, t.DelAttr(f.get(in.B), f.name(in))
}

var nameClass = object.Intern("__class__")

func loadSuper(t *thread, f *frame, in *instruction) (attribute value, err error) {
	operands := f.list(in)
	super, class, self := f.get(operands[0]), f.get(operands[1]), f.get(operands[2])
	name := object.Cast[object.Str](f.get(operands[3]))
	if cls, isType := class.AsType(); isType && super == object.SuperType.Value() && name != nameClass {
		// A class whose MRO lacks cls finds nothing, and takes the long way to its error.
		typ, instance := self.Type(), self
		if sub, ok := self.AsType(); ok && sub.IsSubtype(cls) { // in __new__ or a class method (app_sympy)
			typ, instance = sub, null
		}
		if found := typ.LookupAfter(cls, name); !found.IsNull() {
			if in.Sub&regcode.SuperMethod != 0 && found.Type().Flags&object.BindsLikeFunction != 0 && !instance.IsNull() {
				f.set(in.C, self)
				return found, nil
			}
			attribute, err = t.Bind(found, instance, typ)
		}
	}
	if attribute.IsNull() && err == nil {
		args := []value{class, self}
		if in.Sub&regcode.SuperExplicit == 0 && super != object.SuperType.Value() {
			args = nil
		}
		if attribute, err = t.Call(super, args...); err == nil {
			attribute, err = t.GetAttr(attribute, name)
		}
	}
	if err == nil {
		f.set(in.C, null)
	}
	return attribute, err
}

var specialNames = [...]*object.Str{
	bytecode.SpecialEnter: object.Intern("__enter__"), bytecode.SpecialExit: object.Intern("__exit__"),
	bytecode.SpecialAEnter: object.Intern("__aenter__"), bytecode.SpecialAExit: object.Intern("__aexit__"),
}

func loadSpecial(t *thread, f *frame, in *instruction) (value, error) {
	manager := f.get(in.B)
	typ := manager.Type()
	found := typ.Lookup(specialNames[in.Sub])
	switch {
	case found.IsNull():
		return null, notAManager(typ, in.Sub)
	case found.Type().Flags&object.BindsLikeFunction != 0:
		f.set(in.C, manager)
		return found, nil
	}
	method, err := t.Bind(found, manager, typ)
	if err == nil {
		f.set(in.C, null)
	}
	return method, err
}

func notAManager(typ *object.Type, missing uint8) error {
	protocol, other, statement, otherEnter := "", "asynchronous ", "async with", bytecode.SpecialAEnter
	if missing >= bytecode.SpecialAEnter {
		protocol, other, statement, otherEnter = "asynchronous ", "", "with", bytecode.SpecialEnter
	}
	hint := ""
	if !typ.Lookup(specialNames[otherEnter]).IsNull() && !typ.Lookup(specialNames[otherEnter+1]).IsNull() {
		hint = " but it supports the " + other + "context manager protocol. Did you mean to use '" + statement + "'?"
	}
	return object.TypeError.Errorf("'%s' object does not support the %scontext manager protocol (missed %s method)%s",
		typ.FullName(), protocol, specialNames[missing], hint)
}
