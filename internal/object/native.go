package object

import "github.com/krait/krait/internal/heap"

// A Method describes a function or method written in Go. The generator writes these.
type Method struct {
	Name      string
	Func      NativeFunc // a method's receiver or class is args[0], already checked
	Signature string     // __text_signature__
	Doc       string
	Kind      MethodKind

	slot      *slotInfo // the slot that this method wraps, if any
	slotOwner *Type
}

// SlotOwner returns the type whose slot the method wraps, or nil.
func (def *Method) SlotOwner() *Type { return def.slotOwner }

func findMethod(tables [][]Method, name string) *Method {
	for _, methods := range tables {
		for i := range methods {
			if methods[i].Name == name {
				return &methods[i]
			}
		}
	}
	return nil
}

// Method returns the definition of one of a built-in type's own methods, or nil.
func (typ *Type) Method(name string) *Method { return findMethod(typ.methods, name) }

// A MethodKind says what a method receives first.
type MethodKind uint8

// The kinds of method. A module's function is an InstanceMethod with no receiver.
const (
	InstanceMethod MethodKind = iota
	ClassMethod
	StaticMethod
)

// A GetSet describes an attribute computed in Go.
type GetSet struct {
	Name   string
	Get    UnaryFunc
	Set    func(t *Thread, self, value Value) error // nil if read-only; value is Null to delete
	Doc    string
	Member bool // shown as a member_descriptor
}

// DictAttribute is the __dict__ of instances that have one.
var DictAttribute = GetSet{Name: "__dict__", Doc: "The attributes of the instance.", Get: getDict, Set: setDict}

// nativeDict returns the __dict__ descriptor of a class or a module. It wins even if a mixin comes first in the MRO.
func nativeDict(v Value) Value {
	if kind := v.Kind(); kind == KindType || kind == KindModule {
		return v.Type().Layout.Lookup(Intern("__dict__"))
	}
	return Null
}

func getDict(t *Thread, self Value) (Value, error) {
	if descriptor := nativeDict(self); !descriptor.IsNull() {
		return t.Bind(descriptor, self, self.Type())
	}
	return t.InstanceDict(self).Value(), nil
}

func setDict(t *Thread, self, value Value) error {
	if descriptor := nativeDict(self); !descriptor.IsNull() {
		return t.SetThroughDescriptor(descriptor, self, value)
	}
	dict, isDict := value.OrNone().AsDict()
	switch {
	case value.IsNull() && self.Type().Layout.Flags&HasDict != 0:
		return TypeError.Errorf("cannot delete __dict__")
	case !value.IsNull() && !isDict:
		return TypeError.Errorf("__dict__ must be set to a dictionary, not a '%s'", value.TypeName())
	}
	t.SetInstanceDict(self, dict)
	return nil
}

// A Builtin is a Go function, or a Go method bound to its receiver.
type Builtin struct {
	Object
	Func      NativeFunc
	Def       *Method
	Self      Value // __self__
	Module    Value // __module__
	TakesSelf bool  // Func expects Self as its first argument
}

// Descriptor returns the method of the receiver's class that b was bound from, or Null.
func (b *Builtin) Descriptor() Value {
	if !b.TakesSelf || !b.Value().Is(BuiltinType) {
		return Null
	}
	found := b.Self.Type().Lookup(Intern(b.Def.Name))
	if !found.OrNone().Is(MethodDescriptorType) || Cast[MethodDescriptor](found).Def != b.Def {
		return Null
	}
	return found
}

// A MethodDescriptor is a Go method as it sits in its class.
type MethodDescriptor struct {
	Object
	Func  NativeFunc
	Def   *Method
	Owner *Type
}

// A GetSetDescriptor is a GetSet as it sits in its class.
type GetSetDescriptor struct {
	Object
	Def   *GetSet
	Owner *Type
	Index int // the slot behind an entry of __slots__, or -1
}

// NewBuiltin returns a function that shows self as __self__ but is not passed it.
func NewBuiltin(def *Method, self, module Value) *Builtin {
	return &Builtin{Object{&BuiltinType.root}, def.Func, def, self, module, false}
}

// NewCallback returns a Python callable for a Go function, which receives self as
// its first argument unless that is Null. Keep Values in self, not in a closure,
// where a walk of the heap cannot see them.
func NewCallback(name string, self Value, f NativeFunc) *Builtin {
	return &Builtin{Object{&BuiltinType.root}, f, &Method{Name: name, Func: f}, self.OrNone(), None, !self.IsNull()}
}

func (def *Method) descriptor(owner *Type) Value {
	typ := MethodDescriptorType
	switch def.Kind {
	case StaticMethod:
		wrapped := New[WrappedMethod](StaticMethodType)
		wrapped.Func = NewBuiltin(def, owner.Value(), None).Value()
		return wrapped.Value()
	case ClassMethod:
		typ = ClassMethodDescriptorType
	}
	return (&MethodDescriptor{Object{&typ.root}, def.Func, def, owner}).Value()
}

// BindTo returns the method bound to a receiver that the caller has checked.
func (d *MethodDescriptor) BindTo(self Value) *Builtin {
	typ := BuiltinType
	if d.shape == &WrapperDescriptorType.root {
		typ = MethodWrapperType
	}
	return heap.Copy(Builtin{Object{&typ.root}, d.Func, d.Def, self, None, true})
}

func (d *MethodDescriptor) receiverError(positional []Value) error {
	name, owner, wrapper := d.Def.Name, d.Owner.MessageName(), d.shape == &WrapperDescriptorType.root
	switch {
	case len(positional) == 0 && wrapper:
		return TypeError.Errorf("descriptor '%s' of '%s' object needs an argument", name, owner)
	case len(positional) == 0:
		return TypeError.Errorf("unbound method %s.%s() needs an argument", d.Owner.QualifiedName(), name)
	case wrapper:
		return TypeError.Errorf("descriptor '%s' requires a '%s' object but received a '%s'", name, owner, positional[0].TypeName())
	}
	return WrongReceiver(name, d.Owner, positional[0])
}

// WrongReceiver is the error for a descriptor applied to an object of another class.
func WrongReceiver(name string, owner *Type, receiver Value) error {
	return TypeError.Errorf("descriptor '%s' for '%s' objects doesn't apply to a '%s' object",
		name, owner.MessageName(), receiver.TypeName())
}

// NewGetSetDescriptor returns the descriptor for a computed attribute of owner's instances.
func NewGetSetDescriptor(owner *Type, def *GetSet) *GetSetDescriptor {
	typ := GetSetDescriptorType
	if def.Member {
		typ = MemberDescriptorType
	}
	return &GetSetDescriptor{Object{&typ.root}, def, owner, -1}
}

// NewSlotDescriptor returns the descriptor for an entry of __slots__.
func NewSlotDescriptor(owner *Type, name *Str, index int) *GetSetDescriptor {
	def := &GetSet{Name: name.text, Member: true}
	def.Get = func(_ *Thread, self Value) (Value, error) {
		if value := self.Slot(index); !value.IsNull() {
			return value, nil
		}
		return Null, NewAttributeError(self, name, "'"+self.Type().FullName()+"' object has no attribute '"+name.text+"'")
	}
	def.Set = func(t *Thread, self, value Value) error {
		if value.IsNull() && self.Slot(index).IsNull() {
			return NewError(AttributeError, name.Value())
		}
		t.SetSlot(self, index, value)
		return nil
	}
	return &GetSetDescriptor{Object{&MemberDescriptorType.root}, def, owner, index}
}

// A BoundMethod is a callable with its first argument.
type BoundMethod struct {
	Object
	Func, Self Value
}

// NewBoundMethod returns function bound to self.
func NewBoundMethod(function, self Value) *BoundMethod {
	return heap.Copy(BoundMethod{Object{&MethodType.root}, function, self})
}

// A Property holds Null for each part it lacks.
type Property struct {
	Object
	Getter, Setter, Deleter, Doc, Name Value
	DocFromGetter                      bool
}

// A WrappedMethod is a classmethod or a staticmethod. Func is Null until __init__ runs.
type WrappedMethod struct {
	Object
	Func Value
}

// A Super finds attributes of Self in the classes after Class in the MRO of
// SelfClass. An unbound one has neither Self nor SelfClass.
type Super struct {
	Object
	Class     *Type
	Self      Value
	SelfClass *Type
}
