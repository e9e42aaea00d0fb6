package object

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"
	"weak"

	"github.com/krait/krait/internal/fence"
)

// A Type is a class. The built-in ones come from [Define] and the rest from [NewClass].
type Type struct {
	Object
	// These share a cache line with the start of root (app_sqlglot).
	Flags    Flags
	ancestry uint64 // see Mark
	MRO      *Tuple
	bindings nameTable[Binding]

	root  Shape // the shape of instances without attributes
	Slots Slots

	Name, QualName *Str  // nil for a built-in type, which has definedName
	Base           *Type // the base that gives instances their layout
	Bases          *Tuple

	// Serial is a number that no other type has, or ever will.
	Serial uint64

	// Layout is the built-in type whose Go struct the instances have.
	Layout *Type
	// SlotCount is the number of __slots__ in an instance, its bases' included.
	SlotCount int
	// SlotNames are the last of those: the ones that this class adds, in order.
	SlotNames []*Str

	// IsSpent, if not nil, reports whether an instance has nothing left for __del__ to do.
	IsSpent func(v Value) bool
	// ItemsLock, if not nil, returns the lock that keeps a built-in container's items from changing.
	ItemsLock func(v Value) *Lock
	// Send, if not nil, is a built-in iterator's send method, except that it returns with no StopIteration.
	Send func(t *Thread, v, sent Value) (result Value, done bool, err error)

	// AppendItems, if not nil, appends what iterating over an instance of exactly this type would yield.
	// It runs no Python code, and is used only while no other thread can change the instance. To decline, it appends nothing.
	AppendItems func(t *Thread, items []Value, self Value) []Value

	// Doc and Signature describe a built-in type.
	Doc, Signature string

	definedName  string
	goType       reflect.Type
	allocate     func(cls *Type) Value
	methods      [][]Method
	laterMethods func() []Method
	getSets      [][]GetSet
	constants    []constant
	ownSlots     slotSet

	dict       atomic.Pointer[Dict]
	fresh      *Shape   // the shape that new plain instances get
	families   []*Shape // a root shape for each number of inline slots in use
	subclasses []weak.Pointer[Type]
	followers  []weak.Pointer[Type] // see Follow
}

// Flags describe a type.
type Flags uint32

// The flags of a type.
const (
	Subclassable      Flags = 1 << iota
	HasDict                 // instances take arbitrary attributes
	Weakrefs                // instances can be weakly referenced
	MatchesSequence         // sequence patterns match instances
	MatchesMapping          // mapping patterns match instances
	MatchesSelf             // a class pattern's one positional part matches the whole subject
	BindsLikeFunction       // calling a bound instance is calling it with the receiver first
	HeapType                // made by a class statement, and mutable
	Abstract                // has abstract methods
	Unordered               // being made, and still has only a provisional MRO
	GenericGetAttr          // __getattribute__ is object's
	GenericSetAttr          // __setattr__ and __delattr__ are object's
	HoldsOnlyMemory         // its own instances need not be finalised, whatever __del__ it inherits
	NotSequence             // its subscripts are not positions, so __getitem__ does not make it iterable

	hasPrefix
	honestClass // __class__ is the class of the instance
	plainChecks // a metaclass whose __instancecheck__ and __subclasscheck__ are type's

	inheritedFlags = HasDict | Weakrefs | MatchesSequence | MatchesMapping | MatchesSelf | hasPrefix
)

type constant struct {
	name  string
	value func() Value
}

var (
	builtinTypes []*Type
	lastSerial   atomic.Uint64
)

// Define declares a built-in type whose instances are laid out as T. The name
// includes the module unless that is builtins; a nil base means object. Call it
// only to initialise a package-level variable.
func Define[T any](name string, base *Type, flags Flags) *Type {
	return define(name, base, flags, reflect.TypeFor[T](), func(cls *Type) Value {
		return Value{unsafe.Pointer(New[T](cls))}
	})
}

func define(name string, base *Type, flags Flags, goType reflect.Type, allocate func(*Type) Value) *Type {
	typ := &Type{Flags: flags, Base: base, definedName: name, goType: goType, allocate: allocate}
	typ.Layout, typ.Serial = typ, lastSerial.Add(1)
	if base != nil {
		typ.Flags |= base.Flags & inheritedFlags
		typ.root.Kind = base.root.Kind
		if base.goType == goType {
			typ.Layout = base.Layout
		}
	}
	if typ.Flags&HasDict != 0 {
		typ.Flags |= hasPrefix
	}
	// Shapes with names belong to one interpreter, so a shared type uses dicts.
	typ.root.Type, typ.root.UsesDict = typ, typ.Flags&HasDict != 0
	builtinTypes = append(builtinTypes, typ)
	return typ
}

// AddMethods adds to a built-in type. Call it only while packages initialise.
func (typ *Type) AddMethods(methods []Method) { typ.methods = append(typ.methods, methods) }

// AddMethodsLater is AddMethods for methods that take work to describe. That is done when they are first needed.
func (typ *Type) AddMethodsLater(describe func() []Method) { typ.laterMethods = describe }

// AddGetSets is AddMethods for computed attributes.
func (typ *Type) AddGetSets(getSets []GetSet) { typ.getSets = append(typ.getSets, getSets) }

// AddSetter makes writable an attribute that AddGetSets has added.
func (typ *Type) AddSetter(name string, set func(t *Thread, self, value Value) error) {
	for _, getSets := range typ.getSets {
		for i := range getSets {
			if getSets[i].Name == name {
				getSets[i].Set = set
			}
		}
	}
}

// AddConstant is AddMethods for a class attribute, made when first needed. All
// interpreters share it, so it must be immutable.
func (typ *Type) AddConstant(name string, value func() Value) {
	typ.constants = append(typ.constants, constant{name, value})
}

// AddBase gives a built-in type a second base, which adds nothing to its layout.
func (typ *Type) AddBase(base *Type) *Type {
	typ.Bases = NewTuple(typ.Base.Value(), base.Value())
	return typ
}

// WithMetaclass makes a built-in type an instance of a built-in subclass of type.
func (typ *Type) WithMetaclass(meta *Type) *Type {
	typ.shape = &meta.root
	return typ
}

// readyBuiltinTypes runs once every package has filled in its slots.
var readyBuiltinTypes sync.Once

func readyTypes() {
	for _, typ := range builtinTypes {
		typ.ready()
	}
}

func (typ *Type) ready() {
	if typ.MRO != nil {
		return
	}
	if typ.shape == nil {
		typ.shape = &TypeType.root
	}
	typ.ownSlots = typ.Slots.filled()
	if typ == ObjectType {
		typ.Bases = EmptyTuple
		typ.storeMRO(NewTuple(typ.Value()))
		typ.noteSlots()
		return
	}
	if typ.Base == nil {
		typ.Base = ObjectType
	}
	if typ.Bases == nil {
		typ.Bases = NewTuple(typ.Base.Value())
	}
	var scratch [8]Value
	mro := append(scratch[:0], typ.Value())
	for _, base := range typ.Bases.Items() {
		Cast[Type](base).ready()
		inherited := Cast[Type](base).MRO.Items()
		mro = slices.DeleteFunc(mro, func(v Value) bool { return slices.Contains(inherited, v) })
		mro = append(mro, inherited...)
	}
	typ.storeMRO(NewTuple(mro...))
	typ.inheritBuiltinSlots()
}

// BuiltinTypeNamed returns the built-in type defined with that name, or nil.
func BuiltinTypeNamed(name string) *Type {
	if typ, ok := namedTypes.Load(name); ok {
		return typ.(*Type)
	}
	for _, typ := range builtinTypes {
		if typ.definedName == name {
			namedTypes.Store(typ.definedName, typ)
			return typ
		}
	}
	return nil
}

// namedTypes keeps the answers of BuiltinTypeNamed.
var namedTypes sync.Map

// AsType returns v if it is a class.
func (v Value) AsType() (*Type, bool) { return asKind[Type](v, KindType) }

// IsHeap reports whether typ was made by a class statement.
func (typ *Type) IsHeap() bool { return typ.Flags&HeapType != 0 }

// Root returns the shape of all instances of a built-in type.
func (typ *Type) Root() *Shape { return &typ.root }

// InstanceKind returns the core layout of typ's instances.
func (typ *Type) InstanceKind() Kind { return typ.root.Kind }

// BasicSize returns the size of the Go struct behind an instance.
func (typ *Type) BasicSize() int { return int(typ.Layout.goType.Size()) }

// IsSubtype reports whether other is typ or one of its ancestors.
func (typ *Type) IsSubtype(other *Type) bool { return typ == other || typ.inherits(other) }

func (typ *Type) inherits(other *Type) bool {
	return typ.ancestry&other.Mark() != 0 && slices.Contains(typ.MRO.Items(), other.Value())
}

// Mark is one bit, which is set in the ancestry of every class that has ever had typ in its MRO. So most
// tests for a class fail at once. A class whose instances can claim to be of another has every bit set.
func (typ *Type) Mark() uint64 { return 1 << (typ.Value().Bits() * golden >> 58) }

func (typ *Type) storeMRO(mro *Tuple) {
	for _, ancestor := range mro.Items() {
		typ.ancestry |= Cast[Type](ancestor).Mark()
	}
	fence.Stores()
	typ.MRO = mro
}

// ShortName returns __name__.
func (typ *Type) ShortName() string {
	if typ.Name != nil {
		return typ.Name.text
	}
	return typ.definedName[strings.LastIndexByte(typ.definedName, '.')+1:]
}

// QualifiedName returns __qualname__.
func (typ *Type) QualifiedName() string {
	if typ.QualName != nil {
		return typ.QualName.text
	}
	return typ.ShortName()
}

// MessageName returns the name that most error messages use: a class's own, or
// a built-in type's with its module.
func (typ *Type) MessageName() string {
	if typ.Name != nil {
		return typ.Name.text
	}
	return typ.definedName
}

// ModuleName returns __module__, or "" if that is not a string.
func (typ *Type) ModuleName() string {
	if typ.IsHeap() {
		if module, ok := typ.Dict().GetStr(nameModule).OrNone().AsStr(); ok {
			return module.text
		}
		return ""
	}
	if dot := strings.LastIndexByte(typ.definedName, '.'); dot >= 0 {
		return typ.definedName[:dot]
	}
	return "builtins"
}

// FullName returns the qualified name, after the module unless that is builtins or __main__.
func (typ *Type) FullName() string {
	if module := typ.ModuleName(); module != "" && module != "builtins" && module != "__main__" {
		return module + "." + typ.QualifiedName()
	}
	return typ.QualifiedName()
}

// Alloc returns a blank instance of typ: every field is zero, except that the
// core containers are valid and empty.
func (typ *Type) Alloc() Value {
	switch typ.root.Kind {
	case KindInstance:
		return NewInstance(typ.FreshShape())
	case KindList:
		return NewListOf(typ).Value()
	case KindDict:
		v := typ.Layout.allocate(typ)
		Cast[Dict](v).table = emptyTable
		return v
	}
	return typ.Layout.allocate(typ)
}

// Dict returns the type's own namespace. Change it only through SetClassAttr.
func (typ *Type) Dict() *Dict {
	if dict := typ.dict.Load(); dict != nil {
		return dict
	}
	typ.dict.CompareAndSwap(nil, typ.buildDict())
	return typ.dict.Load()
}

// buildDict makes a built-in type's descriptors, which most programs never need.
func (typ *Type) buildDict() *Dict {
	dict := NewDict()
	typ.addSlotWrappers(dict)
	groups := typ.methods
	if typ.laterMethods != nil {
		groups = append(slices.Clip(groups), typ.laterMethods())
	}
	for _, methods := range groups {
		for i := range methods {
			dict.putStr(Intern(methods[i].Name), methods[i].descriptor(typ))
		}
	}
	for _, getSets := range typ.getSets {
		for i := range getSets {
			dict.putStr(Intern(getSets[i].Name), NewGetSetDescriptor(typ, &getSets[i]).Value())
		}
	}
	for _, c := range typ.constants {
		dict.putStr(Intern(c.name), c.value())
	}
	if dict.GetStr(nameDoc).IsNull() {
		doc := None
		if typ.Doc != "" {
			doc = StrValue(typ.Doc)
		}
		dict.putStr(nameDoc, doc)
	}
	return dict
}
