package object

import (
	"math"
	"strings"
	"sync"
	"unsafe"
)

// The signatures of slots. A slot is only ever called with an instance of its type.
type (
	UnaryFunc   func(t *Thread, self Value) (Value, error)
	BinaryFunc  func(t *Thread, self, other Value) (Value, error)
	TernaryFunc func(t *Thread, self, a, b Value) (Value, error)
	CallFunc    func(t *Thread, self Value, args []Value, kw *Tuple) (Value, error)
	NewFunc     func(t *Thread, cls *Type, args []Value, kw *Tuple) (Value, error)
	InitFunc    func(t *Thread, self Value, args []Value, kw *Tuple) error
	GetAttrFunc func(t *Thread, self Value, name *Str) (Value, error)
	SetAttrFunc func(t *Thread, self Value, name *Str, value Value) error
	DelAttrFunc func(t *Thread, self Value, name *Str) error
	GetFunc     func(t *Thread, self, instance Value, owner *Type) (Value, error)
	StoreFunc   func(t *Thread, self, key, value Value) error
	DeleteFunc  func(t *Thread, self, key Value) error
	IntFunc     func(t *Thread, self Value) (int, error)
	BoolFunc    func(t *Thread, self Value) (bool, error)
	TestFunc    func(t *Thread, self, item Value) (bool, error)
	RepeatFunc  func(t *Thread, self Value, times int) (Value, error)
	BufferFunc  func(t *Thread, self Value, flags BufferFlags) (Buffer, error)
	PairFunc    func(t *Thread, self Value) (a, b Value, err error)
)

// Slots are the operations that the interpreter asks of a type. A built-in type
// fills them with Go functions, which Python sees as dunder methods. A class's
// dunder methods fill them with functions that call the method. Nil means that
// the type lacks the operation.
type Slots struct {
	New  NewFunc
	Init InitFunc
	Call CallFunc
	Del  UnaryFunc

	GetAttribute GetAttrFunc // may return Null for a missing attribute, which spares making the error
	GetAttr      GetAttrFunc
	SetAttr      SetAttrFunc
	DelAttr      DelAttrFunc

	Get    GetFunc // instance is Null for an access through the class
	Set    StoreFunc
	Delete DeleteFunc

	Repr, Str UnaryFunc
	Hash      IntFunc
	Bool      BoolFunc
	Compare   [numCompareOps]BinaryFunc

	Neg, Pos, Abs, Invert, Int, Float, Index UnaryFunc
	Binary, Reflected, InPlace               [numBinaryOps]BinaryFunc

	Len      IntFunc
	Contains TestFunc
	GetItem  BinaryFunc
	SetItem  StoreFunc
	DelItem  DeleteFunc
	Buffer   BufferFunc

	Iter, Next          UnaryFunc // Next returns Null at the end
	Await, AIter, ANext UnaryFunc

	// Only built-in types fill the rest. A sequence's + and * come after the
	// other operand's reflected method, so they are not in Binary.
	Concat, InPlaceConcat BinaryFunc
	Repeat, InPlaceRepeat RepeatFunc
	PowerMod              TernaryFunc
	// NextPair is Next for a loop that unpacks two names, without the tuple.
	// If b is Null, a is a whole item, or Null at the end.
	NextPair PairFunc
	// ExplainMissing makes the error for a Null from GetAttribute, where the usual message will not do.
	ExplainMissing DelAttrFunc
}

const slotWords = int(unsafe.Sizeof(Slots{}) / WordSize)

// words views the slots as an array, for code that treats them all alike.
func (s *Slots) words() *[slotWords]unsafe.Pointer {
	return (*[slotWords]unsafe.Pointer)(unsafe.Pointer(s))
}

type slotSet [(slotWords + 63) / 64]uint64

func (set *slotSet) has(word int) bool { return set[word/64]&(1<<(word%64)) != 0 }

func (s *Slots) filled() (set slotSet) {
	for word, f := range s.words() {
		if f != nil {
			set[word/64] |= 1 << (word % 64)
		}
	}
	return set
}

// A slotInfo ties a slot to its dunder method, in both directions.
type slotInfo struct {
	Object
	name       *Str
	word       int
	parameters string
	dispatch   unsafe.Pointer                                    // calls the method
	wrap       func(owner *Type, slot unsafe.Pointer) NativeFunc // makes the method of a filled slot
	sequence   *slotInfo                                         // another slot with this method, which a class cannot fill
}

var (
	slotTable  []*slotInfo
	slotByName Dict
	slotsOnce  sync.Once
)

func allSlots() []*slotInfo {
	slotsOnce.Do(func() {
		slotByName.table = emptyTable
		slotTable = describeSlots()
		for _, slot := range slotTable {
			slotByName.AddNew(slot.name, slot.Value())
		}
	})
	return slotTable
}

func slotNamed(name *Str) *slotInfo {
	if !strings.HasPrefix(name.text, "__") {
		return nil
	}
	allSlots()
	return Cast[slotInfo](slotByName.GetStr(name))
}

func (slot *slotInfo) affectsAttributes() bool {
	offset := uintptr(slot.word * WordSize)
	return offset >= unsafe.Offsetof(Slots{}.GetAttribute) && offset <= unsafe.Offsetof(Slots{}.DelAttr)
}

// InheritsSlot reports whether typ uses the slot of the built-in type base for
// the named dunder method, that is, whether nothing overrides it.
func (typ *Type) InheritsSlot(base *Type, name string) bool {
	if typ == base {
		return true
	}
	allSlots()
	word := Cast[slotInfo](slotByName.GetText(name)).word
	return typ.Slots.words()[word] == base.Slots.words()[word]
}

// SameSlot reports whether two slots hold the same function.
func SameSlot[F any](a, b *F) bool {
	return *(*unsafe.Pointer)(unsafe.Pointer(a)) == *(*unsafe.Pointer)(unsafe.Pointer(b))
}

func (typ *Type) inheritBuiltinSlots() {
	slots := &typ.Slots
	if slots.Hash == nil && slots.Compare[Equal] != nil {
		slots.Hash = Unhashable
		typ.ownSlots = slots.filled()
	}
	instantiable := slots.New != nil || typ.Base != ObjectType
	own := slots.words()
	for word, inherited := range typ.Base.Slots.words() {
		if inherited != nil && own[word] == nil {
			own[word] = inherited
		}
	}
	if !instantiable {
		slots.New = nil
	}
	typ.noteSlots()
}

// resolveSlots fills a class's slots from the dunder methods along its MRO.
func (typ *Type) resolveSlots() {
	// Usually the MRO is the base's with classes inserted, and only their names can change a slot.
	typ.Slots = typ.Base.Slots
	inherited := typ.Base.MRO.Items()
	for _, class := range typ.MRO.Items() {
		if len(inherited) > 0 && class == inherited[0] {
			inherited = inherited[1:]
			continue
		}
		for key := range Cast[Type](class).Dict().All {
			if name, ok := key.AsStr(); ok {
				if slot := slotNamed(name); slot != nil {
					typ.resolveSlot(slot)
				}
			}
		}
	}
	if len(inherited) > 0 {
		for _, slot := range allSlots() {
			typ.resolveSlot(slot)
		}
	}
	typ.Slots.NextPair = nil
	typ.noteSlots()
}

func (typ *Type) resolveSlot(slot *slotInfo) {
	words := typ.Slots.words()
	method := typ.search(slot.name)
	var filled, sequence unsafe.Pointer
	switch owner := typ.wrappedSlotOwner(method, slot); {
	case owner != nil:
		filled = owner.Slots.words()[slot.word]
		if slot.sequence != nil {
			sequence = owner.Slots.words()[slot.sequence.word]
		}
	case method.IsNone() && slot.name == nameHash:
		typ.Slots.Hash = Unhashable
		return
	case !method.IsNull():
		filled = slot.dispatch
	}
	if slot.word == 0 && typ.Layout.Slots.New == nil && filled != slot.dispatch {
		filled = nil // a layout that cannot be instantiated does not inherit object.__new__
	}
	words[slot.word] = filled
	if slot.sequence != nil && slot.name.text != "__rmul__" {
		words[slot.sequence.word] = sequence
	}
}

// wrappedSlotOwner returns the built-in ancestor whose slot method wraps, or nil.
func (typ *Type) wrappedSlotOwner(method Value, slot *slotInfo) *Type {
	var def *Method
	switch {
	case method.IsNull():
		return nil
	case method.Is(WrapperDescriptorType):
		def = Cast[MethodDescriptor](method).Def
	case method.Is(BuiltinType):
		def = Cast[Builtin](method).Def
	}
	if def == nil || def.slot != slot || !typ.IsSubtype(def.slotOwner) {
		return nil
	}
	if slot.word == 0 && !SameSlot(&def.slotOwner.Slots.New, &typ.nativeBase().Slots.New) {
		return nil // the method refuses to make this layout
	}
	return def.slotOwner
}

// nativeBase returns the nearest built-in type among the layout bases.
func (typ *Type) nativeBase() *Type {
	for typ.IsHeap() {
		typ = typ.Base
	}
	return typ
}

// noteSlots keeps the flags that summarise slots current.
func (typ *Type) noteSlots() {
	flags := typ.Flags &^ (GenericGetAttr | GenericSetAttr | honestClass | plainChecks)
	slots, generic := &typ.Slots, &ObjectType.Slots
	if SameSlot(&slots.GetAttribute, &generic.GetAttribute) {
		flags |= GenericGetAttr
		if !typ.IsHeap() || typ.search(nameClass).OrNone().Is(GetSetDescriptorType) {
			flags |= honestClass
		}
	}
	if SameSlot(&slots.SetAttr, &generic.SetAttr) && SameSlot(&slots.DelAttr, &generic.DelAttr) {
		flags |= GenericSetAttr
	}
	if typ == TypeType || typ.IsHeap() && typ.root.Kind == KindType && typ.inheritsFromType(nameInstanceCheck) && typ.inheritsFromType(nameSubclassCheck) {
		flags |= plainChecks
	}
	if typ.Flags = flags; flags&honestClass == 0 {
		typ.ancestry = math.MaxUint64
	}
}

func (typ *Type) inheritsFromType(name *Str) bool { return typ.search(name) == TypeType.search(name) }

// addSlotWrappers gives Python a method for each slot that typ fills itself.
func (typ *Type) addSlotWrappers(dict *Dict) {
	words := typ.Slots.words()
	for _, slot := range allSlots() {
		source := slot
		if !typ.ownSlots.has(slot.word) {
			if source = slot.sequence; source == nil || !typ.ownSlots.has(source.word) {
				continue
			}
		}
		def := &Method{
			Name: slot.name.text, Signature: "($self" + slot.parameters + ")",
			Func: source.wrap(typ, words[source.word]), slot: slot, slotOwner: typ,
		}
		switch {
		case slot.word == 0:
			def.Signature = "($type" + slot.parameters + ")"
			dict.putStr(slot.name, NewBuiltin(def, typ.Value(), None).Value())
		case slot.name == nameHash && isUnhashable(typ):
			dict.putStr(slot.name, None)
		default:
			dict.putStr(slot.name, (&MethodDescriptor{Object{&WrapperDescriptorType.root}, def.Func, def, typ}).Value())
		}
	}
}

func isUnhashable(typ *Type) bool {
	unhashable := IntFunc(Unhashable)
	return SameSlot(&typ.Slots.Hash, &unhashable)
}
