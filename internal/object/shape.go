package object

import (
	"slices"
	"unsafe"

	"github.com/krait/krait/internal/fence"
)

// A Shape says which attributes an object has and where. Objects that gained
// the same names in the same order share one, so an inline cache needs only to
// compare shapes.
//
// Attributes live in numbered slots: first the class's __slots__, then Names.
// The first Inline slots follow the header of a plain instance. The word before
// the header, the prefix, holds a tuple with the rest, after one item for the
// dict. Once a program asks for __dict__, the names move into that dict for
// good, and if there is no tuple the prefix is the dict itself.
type Shape struct {
	Type     *Type
	Kind     Kind
	UsesDict bool
	Inline   int32

	getters, setters nameTable[Access]

	Names []*Str

	reserved int32
	family   *Shape // the ancestor with no names
	dictForm *Shape // on a family, the shape of its objects that use a dict
	children *[]*Shape
}

// Objects with more attributes, or more ways to go on, than this use a dict.
const (
	maxShapeNames    = 64
	maxShapeChildren = 32
	maxInlineSlots   = 30
)

// Index returns the slot that holds name, or -1.
func (s *Shape) Index(name *Str) int {
	i := slices.Index(s.Names, name)
	if i < 0 && !name.IsInterned() {
		i = slices.IndexFunc(s.Names, name.Equal)
	}
	if i < 0 {
		return -1
	}
	return int(s.reserved) + i
}

// SlotsInUse returns the number of slots, which is also the next name's.
func (s *Shape) SlotsInUse() int { return int(s.reserved) + len(s.Names) }

// With returns the shape that adds name, or nil if objects should use a dict instead.
func (s *Shape) With(name *Str) *Shape {
	if child := s.child(name); child != nil {
		return child
	}
	if len(s.Names) == maxShapeNames || s.children != nil && len(*s.children) == maxShapeChildren {
		return nil
	}
	name = name.Interned()
	typeLock.Lock()
	defer typeLock.Unlock()
	if child := s.child(name); child != nil {
		return child
	}
	child := &Shape{Type: s.Type, Kind: s.Kind, Inline: s.Inline, reserved: s.reserved, family: s.family}
	var children []*Shape
	if s.children == nil {
		child.Names = append(s.Names, name) // the first child may share the spare room
	} else {
		child.Names = append(slices.Clip(s.Names), name)
		children = slices.Clip(*s.children)
	}
	children = append(children, child)
	fence.Stores()
	s.children = &children
	if cls, need := s.Type, child.SlotsInUse(); s.Kind == KindInstance && cls.fresh != nil && need > int(cls.fresh.Inline) {
		cls.fresh = cls.family(inlineSlotsFor(need))
	}
	return child
}

// Without returns the shape that has all the other names, or nil as With does.
func (s *Shape) Without(name *Str) *Shape {
	smaller := s.family
	for _, other := range s.Names {
		if smaller != nil && !other.Equal(name) {
			smaller = smaller.With(other)
		}
	}
	return smaller
}

func (s *Shape) child(name *Str) *Shape {
	if children := s.children; children != nil {
		for _, child := range *children {
			if child.Names[len(s.Names)].Equal(name) {
				return child
			}
		}
	}
	return nil
}

// inlineSlotsFor rounds up to fill one of Go's size classes.
func inlineSlotsFor(n int) int32 { return int32(min(n+n&1, maxInlineSlots)) }

func (typ *Type) family(inline int32) *Shape {
	if inline == 0 {
		return &typ.root
	}
	for _, family := range typ.families {
		if family.Inline == inline {
			return family
		}
	}
	family := &Shape{Type: typ, Kind: KindInstance, Inline: inline, reserved: typ.root.reserved}
	family.family = family
	fence.Stores()
	typ.families = append(typ.families, family)
	return family
}

func (s *Shape) withDict() *Shape {
	if s.UsesDict {
		return s
	}
	family := s.family
	if family.dictForm == nil {
		form := &Shape{Type: s.Type, Kind: s.Kind, UsesDict: true, Inline: s.Inline, reserved: s.reserved, family: family}
		fence.Stores()
		family.dictForm = form
	}
	return family.dictForm
}

// FreshShape returns the shape for a new instance of a class whose instances are
// of KindInstance. Its room is a guess, which grows when an instance outgrows it.
func (typ *Type) FreshShape() *Shape {
	if fresh := typ.fresh; fresh != nil {
		return fresh
	}
	room := inlineSlotsFor(typ.SlotCount + typ.guessAttributeCount())
	typeLock.Lock()
	defer typeLock.Unlock()
	typ.fresh = typ.family(room)
	return typ.fresh
}

func (typ *Type) guessAttributeCount() int {
	if typ.Flags&HasDict == 0 {
		return 0
	}
	var assigned []Value
	for _, class := range typ.MRO.Items() {
		names, _ := Cast[Type](class).Dict().GetStr(nameStaticAttrs).OrNone().AsTuple()
		for _, name := range names.Items() {
			if len(assigned) < maxInlineSlots && !slices.Contains(assigned, name) {
				assigned = append(assigned, name)
			}
		}
	}
	// A generated __init__, such as a dataclass's, lists no static attributes.
	if init := typ.Lookup(nameInit); len(assigned) == 0 && init.Is(FunctionType) {
		code := Cast[Function](init).Code
		return max(code.ArgCount+code.KwOnlyArgCount-1, 0)
	}
	return len(assigned)
}

// NewInstance returns a plain instance with the given shape and empty slots.
func NewInstance(shape *Shape) Value {
	o := (*Object)(unsafe.Add(AllocWords(2+int(shape.Inline)), WordSize))
	o.shape = shape
	return o.Value()
}

// InlineSlot returns the address of slot i, which v's shape has inline.
func (v Value) InlineSlot(i int) *Value { return wordAt(v.p, 1+i) }

// SetShape completes the adding of an attribute whose inline slot has been filled.
func (v Value) SetShape(shape *Shape) { (*Object)(v.p).shape = shape }

// reshape is SetShape for an object that other threads may be reading.
func (v Value) reshape(shape *Shape) {
	fence.Stores()
	v.SetShape(shape)
}

func (v Value) prefix() *Value { return wordAt(v.p, -1) }

// Allocation returns the start of the Go allocation that holds the object v.
func (v Value) Allocation() unsafe.Pointer {
	if v.Shape().Type.Flags&hasPrefix != 0 {
		return unsafe.Pointer(v.prefix())
	}
	return v.p
}

func (v Value) overflow() []Value {
	if prefix := *v.prefix(); !prefix.IsNull() && prefix.Is(TupleType) {
		return Cast[Tuple](prefix).Items()
	}
	return nil
}

// Slot returns the attribute in slot i of v, or Null.
func (v Value) Slot(i int) Value {
	inline := int(v.Shape().Inline)
	if i < inline {
		return *v.InlineSlot(i)
	}
	if overflow := v.overflow(); 1+i-inline < len(overflow) {
		return overflow[1+i-inline]
	}
	return Null
}

// SetSlot stores into slot i of v. Null empties it.
func (t *Thread) SetSlot(v Value, i int, value Value) {
	if i < int(v.Shape().Inline) {
		t.Fence()
		*v.InlineSlot(i) = value
		return
	}
	t.lockAttributes(v)
	v.setSlot(i, value)
	t.Unlock()
}

func (v Value) setSlot(i int, value Value) {
	inline := int(v.Shape().Inline)
	if i < inline {
		*v.InlineSlot(i) = value
		return
	}
	i += 1 - inline
	overflow := v.overflow()
	if i >= len(overflow) {
		grown := allocTuple(TupleType, (i+i/2+3)&^1)
		if copy(grown.Items(), overflow) == 0 {
			grown.Items()[0] = *v.prefix()
		}
		overflow = grown.Items()
		fence.Stores()
		*v.prefix() = grown.Value()
	}
	overflow[i] = value
}

// attributeLocks spare each object a lock of its own for changes of shape. The objects of one of Go's
// pages share a lock, because one thread made them all, and so has that lock in its cache.
var attributeLocks [256]struct {
	Lock
	_ [60]byte
}

func attributeLock(v Value) *Lock {
	const pageBits = 13
	return &attributeLocks[uint8(v.Bits()>>pageBits)].Lock
}

func (t *Thread) lockAttributes(v Value) { t.Lock(attributeLock(v)) }

// TryAdding carries out an AccessAdd while threads run in parallel. It reports false if another is in the way.
func (a *Access) TryAdding(t *Thread, v, value Value) (done bool) {
	if lock := attributeLock(v); t.lockBriefly(lock) {
		if done = v.Shape() == a.Shape; done {
			*v.InlineSlot(a.Index) = value
			v.reshape(a.Next)
		}
		lock.unlockBriefly()
	}
	return done
}

// ExistingDict returns the __dict__ of v, whose shape uses one, or nil if it has not been made.
func (v Value) ExistingDict() *Dict {
	prefix := *v.prefix()
	if !prefix.IsNull() && prefix.Is(TupleType) {
		prefix = Cast[Tuple](prefix).At(0)
	}
	return Cast[Dict](prefix)
}

func (v Value) storeDict(dict *Dict) {
	fence.Stores()
	if overflow := v.overflow(); overflow != nil {
		overflow[0] = Value{unsafe.Pointer(dict)}
	} else {
		*v.prefix() = Value{unsafe.Pointer(dict)}
	}
}

// InstanceDict returns v.__dict__, or nil if its class has none.
func (t *Thread) InstanceDict(v Value) *Dict {
	if v.Type().Flags&HasDict == 0 {
		return nil
	}
	if dict := v.ExistingDict(); dict != nil && v.Shape().UsesDict {
		return dict
	}
	t.lockAttributes(v)
	defer t.Unlock()
	if dict := v.ExistingDict(); dict != nil {
		return dict
	}
	dict := v.copyNamedSlots()
	v.adoptDict(dict)
	return dict
}

// CopyAttributes returns a new dict equal to v.__dict__, without making that.
func (v Value) CopyAttributes() *Dict {
	if !v.AnyShape().UsesDict {
		return v.copyNamedSlots()
	}
	if dict := v.ExistingDict(); dict != nil {
		return dict.Copy()
	}
	return NewDict()
}

func (v Value) copyNamedSlots() *Dict {
	shape := v.AnyShape()
	dict := NewDictWithRoom(len(shape.Names))
	for i, name := range shape.Names {
		if value := v.Slot(int(shape.reserved) + i); !value.IsNull() {
			dict.AddNew(name, value)
		}
	}
	return dict
}

func (v Value) adoptDict(dict *Dict) {
	shape := v.Shape()
	v.storeDict(dict)
	v.reshape(shape.withDict())
	for i := range shape.Names {
		v.setSlot(int(shape.reserved)+i, Null)
	}
}

// SetInstanceDict replaces v.__dict__, whose class must have one. Nil empties it.
func (t *Thread) SetInstanceDict(v Value, dict *Dict) {
	t.lockAttributes(v)
	v.adoptDict(dict)
	t.Unlock()
}

// OwnAttr returns the attribute that v itself holds under name, or Null.
func (v Value) OwnAttr(name *Str) Value {
	for shape := v.AnyShape(); ; shape = v.Shape() {
		if shape.UsesDict {
			if dict := v.ExistingDict(); dict != nil {
				return dict.GetStr(name)
			}
			return Null
		}
		i := shape.Index(name)
		if i < 0 {
			return Null
		}
		if value := v.Slot(i); !value.IsNull() || v.Shape() == shape {
			return value
		}
	}
}

// SetOwnAttr stores an attribute in v itself, whose class must have a dict.
func (t *Thread) SetOwnAttr(v Value, name *Str, value Value) error {
	if !v.Shape().UsesDict && name.shape == &StrType.root && t.setInShape(v, name, value) {
		return nil
	}
	return t.InstanceDict(v).Set(t, name.Value(), value)
}

func (t *Thread) setInShape(v Value, name *Str, value Value) bool {
	t.lockAttributes(v)
	defer t.Unlock()
	shape := v.Shape()
	if shape.UsesDict {
		return false
	}
	if i := shape.Index(name); i >= 0 {
		v.setSlot(i, value)
		return true
	}
	next := shape.With(name)
	if next == nil {
		return false
	}
	v.setSlot(shape.SlotsInUse(), value)
	v.reshape(next)
	return true
}

// deleteFromShape closes the gap that an attribute leaves, which is cheaper than
// moving to a dict. A racing reader could take one attribute for another, so it
// declines once threads run in parallel.
func (t *Thread) deleteFromShape(v Value, name *Str) bool {
	shape := v.Shape()
	deleted := shape.Index(name)
	if t.Shared || deleted < 0 {
		return false
	}
	smaller := shape.Without(name)
	if smaller == nil {
		return false
	}
	for i := deleted; i < smaller.SlotsInUse(); i++ {
		v.setSlot(i, v.Slot(i+1))
	}
	v.setSlot(smaller.SlotsInUse(), Null)
	v.SetShape(smaller)
	return true
}

// SetClass assigns v.__class__. The caller has checked that both classes have
// the same layout and slots, and that both are heap types or both are modules.
func (t *Thread) SetClass(v Value, cls *Type) {
	old := v.Shape()
	if len(old.Names) > 0 {
		t.InstanceDict(v)
	}
	t.lockAttributes(v)
	defer t.Unlock()
	typeLock.Lock()
	defer typeLock.Unlock()
	shape := cls.family(old.Inline)
	if v.Shape().UsesDict {
		shape = shape.withDict()
	}
	v.reshape(shape)
}
