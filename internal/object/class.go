package object

import (
	"slices"
	"sync"
	"weak"
)

// typeLock orders changes to classes with the making of bindings and shapes.
// Nothing that holds it runs Python code or polls.
var typeLock sync.Mutex

// A ClassSpec describes a class whose bases have been checked.
type ClassSpec struct {
	Name, QualName *Str
	Bases          *Tuple
	Base           *Type  // the one of Bases that gives the layout
	Dict           *Dict  // becomes the class's own
	SlotNames      []*Str // the __slots__ that this class adds
	Flags          Flags  // HasDict and Weakrefs, if this class adds them
}

// NewClass makes an instance of a metaclass. Until SetMRO is called, the class
// inherits from its layout base alone.
func NewClass(meta *Type, spec ClassSpec) *Type {
	base := spec.Base
	cls := Cast[Type](meta.Alloc())
	cls.Name, cls.QualName, cls.Bases, cls.Base, cls.Layout = spec.Name, spec.QualName, spec.Bases, base, base.Layout
	cls.Flags = spec.Flags | base.Flags&inheritedFlags | HeapType | Unordered | Subclassable | hasPrefix
	cls.SlotNames, cls.SlotCount = spec.SlotNames, base.SlotCount+len(spec.SlotNames)
	cls.root = Shape{Type: cls, Kind: base.root.Kind, reserved: int32(cls.SlotCount), UsesDict: base.root.UsesDict && base.root.Kind != KindException}
	cls.root.family = &cls.root
	if cls.Layout == ObjectType {
		cls.root.Kind = KindInstance
	}
	if cls.root.Kind == KindType {
		cls.Flags &^= HasDict // a class's attributes live in its namespace
	}
	cls.dict.Store(spec.Dict)
	mro := AllocTuple(1 + base.MRO.Len())
	mro.Items()[0] = cls.Value()
	copy(mro.Items()[1:], base.MRO.Items())
	cls.storeMRO(mro)
	cls.Slots, cls.Serial = base.Slots, lastSerial.Add(1)
	cls.noteSlots()
	return cls
}

// NewNativeClass makes a class that has Go methods but, unlike a built-in type, is
// mutable and belongs to one interpreter. Its instances have object's layout.
func NewNativeClass(t *Thread, module, name, doc string, flags Flags, methods []Method) *Type {
	dict, shortName := NewDict(), Intern(name)
	dict.putStr(nameModule, StrValue(module))
	dict.putStr(nameDoc, StrValue(doc))
	cls := NewClass(TypeType, ClassSpec{Name: shortName, QualName: shortName, Bases: NewTuple(ObjectType.Value()), Base: ObjectType, Dict: dict, Flags: flags})
	for i := range methods {
		dict.putStr(Intern(methods[i].Name), methods[i].descriptor(cls))
	}
	cls.SetMRO(t, cls.MRO)
	cls.Link(t)
	return cls
}

// SetMRO gives a class its resolution order, whose members must all be classes
// with layouts that its own extends. Subclasses need their own call.
func (typ *Type) SetMRO(t *Thread, mro *Tuple) {
	typeLock.Lock()
	typ.storeMRO(mro)
	typ.Flags &^= Unordered
	typ.retireBindings(t)
	typ.resolveSlots()
	typeLock.Unlock()
	t.notifyWatchers()
}

// Follow keeps the class in step with the members of an MRO that a metaclass
// made up, which need not be its ancestors.
func (typ *Type) Follow(mro *Tuple) {
	reference := weak.Make(typ)
	typeLock.Lock()
	defer typeLock.Unlock()
	for _, member := range mro.Items() {
		if cls := Cast[Type](member); cls.IsHeap() && cls != typ {
			cls.followers = appendLive(cls.followers, reference)
		}
	}
}

// appendLive is append, but drops the dead classes rather than grow.
func appendLive(list []weak.Pointer[Type], cls weak.Pointer[Type]) []weak.Pointer[Type] {
	if len(list) == cap(list) {
		list = slices.DeleteFunc(list, func(member weak.Pointer[Type]) bool { return member.Value() == nil })
		list = slices.Grow(list, len(list))
	}
	return append(list, cls)
}

// SetBases moves a class under other bases with the same layout. SetMRO must follow.
func (typ *Type) SetBases(t *Thread, bases *Tuple, base *Type) {
	typ.unlink(t)
	typ.Bases, typ.Base = bases, base
	typ.Link(t)
}

// ChangeFlags replaces those of a class's flags that are in mask, and retires whatever relied on them.
func (typ *Type) ChangeFlags(t *Thread, mask, flags Flags) {
	if typ.Flags&mask == flags {
		return
	}
	typeLock.Lock()
	typ.Flags = typ.Flags&^mask | flags
	typ.retireBindings(t)
	typeLock.Unlock()
	t.notifyWatchers()
}

// subclassList belongs to the interpreter if the base is shared.
func (t *Thread) subclassList(base *Type) *[]weak.Pointer[Type] {
	if base.IsHeap() {
		return &base.subclasses
	}
	list := t.Interp.subclasses[base]
	if list == nil {
		list = new([]weak.Pointer[Type])
		t.Interp.subclasses[base] = list
	}
	return list
}

// Link records the class as a subclass of each of its bases.
func (typ *Type) Link(t *Thread) {
	reference := weak.Make(typ)
	typeLock.Lock()
	defer typeLock.Unlock()
	for _, base := range typ.Bases.Items() {
		list := t.subclassList(Cast[Type](base))
		*list = appendLive(*list, reference)
	}
}

func (typ *Type) unlink(t *Thread) {
	typeLock.Lock()
	defer typeLock.Unlock()
	for _, base := range typ.Bases.Items() {
		list := t.subclassList(Cast[Type](base))
		*list = slices.DeleteFunc(*list, func(sub weak.Pointer[Type]) bool { return sub.Value() == typ })
	}
}

// Subclasses returns the live classes that have typ among their bases.
func (typ *Type) Subclasses(t *Thread) []*Type {
	var subclasses []*Type
	if !typ.IsHeap() {
		for _, builtin := range builtinTypes {
			if slices.Contains(builtin.Bases.Items(), typ.Value()) {
				subclasses = append(subclasses, builtin)
			}
		}
	}
	typeLock.Lock()
	defer typeLock.Unlock()
	for _, reference := range *t.subclassList(typ) {
		if sub := reference.Value(); sub != nil {
			subclasses = append(subclasses, sub)
		}
	}
	return subclasses
}

// Lookup finds a name along the MRO, without applying descriptors. It returns
// Null if no class has it.
func (typ *Type) Lookup(name *Str) Value {
	if b := typ.bindings.get(name); b != nil {
		if v := b.Current; v != Retired {
			return v
		}
	}
	return typ.lookupSlowly(name)
}

func (typ *Type) lookupSlowly(name *Str) Value {
	// A computed name is remembered only if something has interned it, which bounds the table.
	if !name.IsInterned() {
		canonical := interned.GetStr(name)
		if canonical.IsNull() {
			return typ.search(name)
		}
		name = Cast[Str](canonical)
	}
	for {
		if v := typ.Binding(name).Current; v != Retired {
			return v
		}
	}
}

// LookupAfter is Lookup among the classes that follow start in the MRO.
func (typ *Type) LookupAfter(start *Type, name *Str) Value {
	mro := typ.MRO.Items()
	if i := slices.Index(mro, start.Value()); i >= 0 {
		return searchClasses(mro[i+1:], name)
	}
	return Null
}

func (typ *Type) search(name *Str) Value { return searchClasses(typ.MRO.Items(), name) }

func searchClasses(classes []Value, name *Str) Value {
	for _, class := range classes {
		if v := Cast[Type](class).Dict().GetStr(name); !v.IsNull() {
			return v
		}
	}
	return Null
}

// Binding returns the binding that mirrors Lookup of an interned name. It is
// retired when the class's MRO or its way of getting or setting attributes changes.
func (typ *Type) Binding(name *Str) *Binding {
	if b := typ.bindings.get(name); b != nil && b.Current != Retired {
		return b
	}
	for _, class := range typ.MRO.Items() {
		Cast[Type](class).Dict() // is built outside the lock, since constants run code
	}
	typeLock.Lock()
	defer typeLock.Unlock()
	if b := typ.bindings.get(name); b != nil {
		return b
	}
	b := newBinding(typ.search(name))
	if typ.mayRemember(name) || !b.Current.IsNull() {
		typ.bindings.put(name, b)
	}
	return b
}

// Rename sets __name__, which machine code may have taken for a constant.
func (typ *Type) Rename(t *Thread, name *Str) {
	typeLock.Lock()
	typ.Name = name
	typ.retireBindings(t)
	typeLock.Unlock()
	t.notifyWatchers()
}

func (typ *Type) retireBindings(t *Thread) {
	for _, b := range typ.bindings.all {
		b.rebind(t, Retired)
	}
	typ.bindings.clear()
}

// SetClassAttr stores into the namespace of a heap type, or deletes if value is
// Null, and updates slots and bindings here and in every subclass. It reports
// whether the name was there before.
func (typ *Type) SetClassAttr(t *Thread, name *Str, value Value) (existed bool) {
	name = name.Interned()
	typeLock.Lock()
	dict := typ.Dict()
	position := dict.PositionOf(name)
	if value.IsNull() {
		dict.remove(position)
	} else {
		dict.putStr(name, value)
	}
	slot := slotNamed(name)
	for _, reference := range typ.followers {
		if follower := reference.Value(); follower != nil {
			follower.refresh(t, name, slot)
		}
	}
	for pending := append(make([]*Type, 0, 8), typ); len(pending) > 0; {
		cls := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		cls.refresh(t, name, slot)
		for _, reference := range cls.subclasses {
			if sub := reference.Value(); sub != nil && sub.Dict().GetStr(name).IsNull() {
				pending = append(pending, sub)
			}
		}
	}
	typeLock.Unlock()
	t.notifyWatchers()
	return position >= 0
}

func (typ *Type) refresh(t *Thread, name *Str, slot *slotInfo) {
	if b := typ.bindings.get(name); b != nil {
		b.rebind(t, typ.search(name))
	}
	if slot == nil {
		if name == nameClass || name == nameInstanceCheck || name == nameSubclassCheck {
			typ.noteSlots()
		}
		return
	}
	typ.resolveSlot(slot)
	typ.noteSlots()
	if slot.affectsAttributes() {
		typ.retireBindings(t)
	}
}
