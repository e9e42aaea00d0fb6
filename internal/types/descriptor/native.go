// Package descriptor gives Python the types that bind things found in classes: the descriptors and
// functions written in Go, bound methods, property, classmethod, staticmethod and super.
package descriptor

import (
	"cmp"
	"fmt"

	"github.com/krait/krait/internal/object"
)

var (
	nameClass            = object.Intern("__class__")
	nameDoc              = object.Intern("__doc__")
	nameIsAbstractMethod = object.Intern("__isabstractmethod__")
	nameName             = object.Intern("__name__")
	nameQualName         = object.Intern("__qualname__")
)

// A description is what all descriptors and functions written in Go can say of themselves.
type description struct {
	name, doc, signature string
	// owner is the class that holds it, or nil for a function.
	owner *object.Type
}

func describe(v object.Value) description {
	switch {
	case v.Kind() == object.KindBuiltin:
		b := object.Cast[object.Builtin](v)
		return description{b.Def.Name, b.Def.Doc, b.Def.Signature, builtinOwner(b)}
	case v.Is(object.GetSetDescriptorType), v.Is(object.MemberDescriptorType):
		d := object.Cast[object.GetSetDescriptor](v)
		return description{d.Def.Name, d.Def.Doc, "", d.Owner}
	}
	d := object.Cast[object.MethodDescriptor](v)
	return description{d.Def.Name, d.Def.Doc, d.Def.Signature, d.Owner}
}

func builtinOwner(b *object.Builtin) *object.Type {
	switch {
	case b.Type() == object.MethodWrapperType:
		return b.Def.SlotOwner()
	case isFunction(b):
		return nil
	case b.Self.Kind() == object.KindType:
		return object.Cast[object.Type](b.Self)
	}
	return b.Self.Type()
}

func isFunction(b *object.Builtin) bool {
	return b.Self.IsNull() || !b.TakesSelf && (b.Self.IsNone() || b.Self.Kind() == object.KindModule)
}

func textOrNone(s string) object.Value {
	if s == "" {
		return object.None
	}
	return object.StrValue(s)
}

//py:getter method_descriptor.__name__
//py:getter classmethod_descriptor.__name__
//py:getter wrapper_descriptor.__name__
//py:getter getset_descriptor.__name__
//py:getter member_descriptor.__name__
//py:getter builtin_function_or_method.__name__
//py:getter method-wrapper.__name__
func nativeName(v object.Value) string { return describe(v).name }

//py:getter method_descriptor.__qualname__
//py:getter classmethod_descriptor.__qualname__
//py:getter wrapper_descriptor.__qualname__
//py:getter getset_descriptor.__qualname__
//py:getter member_descriptor.__qualname__
//py:getter builtin_function_or_method.__qualname__
//py:getter method-wrapper.__qualname__
func nativeQualName(v object.Value) string {
	d := describe(v)
	if d.owner == nil {
		return d.name
	}
	return d.owner.QualifiedName() + "." + d.name
}

//py:getter method_descriptor.__doc__
//py:getter classmethod_descriptor.__doc__
//py:getter wrapper_descriptor.__doc__
//py:getter getset_descriptor.__doc__
//py:getter member_descriptor.__doc__
//py:getter builtin_function_or_method.__doc__
//py:getter method-wrapper.__doc__
func nativeDoc(v object.Value) object.Value {
	d := describe(v)
	return textOrNone(cmp.Or(d.doc, protocolDoc(d.name)))
}

//py:getter method_descriptor.__text_signature__
//py:getter classmethod_descriptor.__text_signature__
//py:getter wrapper_descriptor.__text_signature__
//py:getter builtin_function_or_method.__text_signature__
//py:getter method-wrapper.__text_signature__
func nativeSignature(v object.Value) object.Value { return textOrNone(describe(v).signature) }

//py:getter method_descriptor.__objclass__
//py:getter classmethod_descriptor.__objclass__
//py:getter wrapper_descriptor.__objclass__
//py:getter getset_descriptor.__objclass__
//py:getter member_descriptor.__objclass__
//py:getter method-wrapper.__objclass__
func nativeOwner(v object.Value) *object.Type { return describe(v).owner }

//py:slot method_descriptor.__repr__
//py:slot classmethod_descriptor.__repr__
//py:slot wrapper_descriptor.__repr__
//py:slot getset_descriptor.__repr__
//py:slot member_descriptor.__repr__
func descriptorRepr(v object.Value) string {
	sort := "method"
	switch v.Type() {
	case object.WrapperDescriptorType:
		sort = "slot wrapper"
	case object.GetSetDescriptorType:
		sort = "attribute"
	case object.MemberDescriptorType:
		sort = "member"
	}
	d := describe(v)
	return fmt.Sprintf("<%s '%s' of '%s' objects>", sort, d.name, d.owner.MessageName())
}

// reduceToGetAttr describes for pickle an object that is found as an attribute of holder.
func reduceToGetAttr(t *object.Thread, holder, name object.Value) (object.Value, error) {
	getAttr, err := t.ImportAttr("builtins", "getattr")
	if err != nil {
		return object.Null, err
	}
	return object.NewPair(getAttr, object.NewPair(holder, name).Value()).Value(), nil
}

// reduceDescriptor describes the descriptor for pickle.
//
//py:method method_descriptor.__reduce__()
//py:method wrapper_descriptor.__reduce__()
//py:method member_descriptor.__reduce__()
func reduceDescriptor(t *object.Thread, v object.Value) (object.Value, error) {
	d := describe(v)
	return reduceToGetAttr(t, d.owner.Value(), object.StrValue(d.name))
}

//py:slot method_descriptor.__get__
//py:slot wrapper_descriptor.__get__
func bindMethod(d *object.MethodDescriptor, instance object.Value, _ *object.Type) (object.Value, error) {
	switch {
	case instance.IsNull():
		return d.Value(), nil
	case !instance.IsInstance(d.Owner):
		return object.Null, object.WrongReceiver(d.Def.Name, d.Owner, instance)
	}
	return d.BindTo(instance).Value(), nil
}

//py:slot classmethod_descriptor.__get__
func bindNativeClassMethod(d *object.MethodDescriptor, _ object.Value, cls *object.Type) (object.Value, error) {
	if cls == nil {
		return object.Null, object.TypeError.Errorf("descriptor '%s' for type '%s' needs a type as arg 2", d.Def.Name, d.Owner.MessageName())
	} else if err := checkClass(d, cls); err != nil {
		return object.Null, err
	}
	return d.BindTo(cls.Value()).Value(), nil
}

func checkClass(d *object.MethodDescriptor, cls *object.Type) error {
	if cls.IsSubtype(d.Owner) {
		return nil
	}
	return object.TypeError.Errorf("descriptor '%s' requires a subtype of '%s' but received '%s'",
		d.Def.Name, d.Owner.MessageName(), cls.MessageName())
}

//py:slot classmethod_descriptor.__call__(*args, **kwargs)
func callNativeClassMethod(t *object.Thread, d *object.MethodDescriptor, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if len(args) == kw.Len() {
		return object.Null, object.TypeError.Errorf("descriptor '%s' of '%s' object needs an argument", d.Def.Name, d.Owner.MessageName())
	}
	cls, ok := args[0].AsType()
	if !ok {
		return object.Null, object.TypeError.Errorf("descriptor '%s' for type '%s' needs a type, not a '%s' as arg 2",
			d.Def.Name, d.Owner.MessageName(), args[0].TypeName())
	}
	if err := checkClass(d, cls); err != nil {
		return object.Null, err
	}
	return d.Func(t, args, kw)
}

//py:slot getset_descriptor.__get__
//py:slot member_descriptor.__get__
func getNative(t *object.Thread, d *object.GetSetDescriptor, instance object.Value, _ *object.Type) (object.Value, error) {
	switch {
	case instance.IsNull():
		return d.Value(), nil
	case !instance.IsInstance(d.Owner):
		return object.Null, object.WrongReceiver(d.Def.Name, d.Owner, instance)
	}
	return d.Def.Get(t, instance)
}

//py:slot getset_descriptor.__set__
//py:slot member_descriptor.__set__
func setNative(t *object.Thread, d *object.GetSetDescriptor, instance, value object.Value) error {
	switch {
	case !instance.IsInstance(d.Owner):
		return object.WrongReceiver(d.Def.Name, d.Owner, instance)
	case d.Def.Set != nil:
		return d.Def.Set(t, instance, value)
	case d.Def.Member:
		return object.AttributeError.Errorf("readonly attribute")
	}
	return object.AttributeError.Errorf("attribute '%s' of '%s' objects is not writable", d.Def.Name, d.Owner.MessageName())
}

//py:slot getset_descriptor.__delete__
//py:slot member_descriptor.__delete__
func deleteNative(t *object.Thread, d *object.GetSetDescriptor, instance object.Value) error {
	return setNative(t, d, instance, object.Null)
}

//py:field builtin_function_or_method.__module__ Module

//py:setter builtin_function_or_method.__module__ deletable
func setModule(b *object.Builtin, module object.Value) error {
	if owner, ok := b.Self.OrNone().AsType(); ok && !owner.IsHeap() && !b.TakesSelf { // all interpreters share it
		return object.TypeError.Errorf("cannot set '__module__' attribute of a static method of immutable type '%s'", owner.MessageName())
	}
	b.Module = module
	return nil
}

//py:getter builtin_function_or_method.__self__
//py:getter method-wrapper.__self__
func builtinSelf(b *object.Builtin) object.Value {
	if b.Def.Kind == object.StaticMethod {
		return object.None
	}
	return b.Self.OrNone()
}

//py:slot builtin_function_or_method.__repr__
//py:slot method-wrapper.__repr__
func builtinRepr(b *object.Builtin) string {
	switch {
	case b.Type() == object.MethodWrapperType:
		return fmt.Sprintf("<method-wrapper '%s' of %s object at %#x>", b.Def.Name, b.Self.TypeName(), b.Self.Bits())
	case isFunction(b):
		return "<built-in function " + b.Def.Name + ">"
	}
	return fmt.Sprintf("<built-in method %s of %s object at %#x>", b.Def.Name, b.Self.TypeName(), b.Self.Bits())
}

//py:slot builtin_function_or_method.Equality
//py:slot method-wrapper.Equality
func builtinEquality(b *object.Builtin, other object.Value, op object.CompareOp) object.Value {
	if !other.Is(b.Type()) {
		return object.NotImplemented
	}
	o := object.Cast[object.Builtin](other)
	return object.Bool((b.Def == o.Def && b.Self == o.Self) == (op == object.Equal))
}

//py:slot builtin_function_or_method.__hash__
//py:slot method-wrapper.__hash__
func builtinHash(b *object.Builtin) int {
	return combineHashes(object.HashIdentity(b.Self), object.HashText(b.Def.Name))
}

func combineHashes(a, b int) int {
	if a^b == -1 {
		return -2
	}
	return a ^ b
}

// reduceBuiltin describes the function or method for pickle.
//
//py:method builtin_function_or_method.__reduce__()
//py:method method-wrapper.__reduce__()
func reduceBuiltin(t *object.Thread, b *object.Builtin) (object.Value, error) {
	name := object.StrValue(b.Def.Name)
	if isFunction(b) {
		return name, nil
	}
	return reduceToGetAttr(t, b.Self, name)
}
