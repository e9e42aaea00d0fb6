package object

import "slices"

// An Access says how to get or set one attribute of the objects of one shape.
// The shape remembers it, and inline caches point at it. It holds for as long as
// the name means the same in the class.
type Access struct {
	// InlineShape is Shape if the attribute is simply in an inline slot, and
	// otherwise nil, so the commonest case takes one comparison.
	InlineShape *Shape
	// MethodShape is the same for a method that no attribute of the object can hide.
	MethodShape *Shape
	Found       Value // what the class has under the name, or Null
	Index       int   // the slot, or in a dict the position where the name was last seen
	Shape       *Shape
	Next        *Shape // the shape after adding the attribute
	Kind        AccessKind
	expired     bool // set by the binding, so that a hit touches one cache line

	Binding *Binding
	sibling *Access // the next that depends on the binding
}

// An AccessKind says where an attribute is.
type AccessKind uint8

// The kinds of access. Where the shape uses a dict, an attribute in that dict
// hides what the kinds from AccessValue on describe.
const (
	AccessGeneric    AccessKind = iota // only the type's slot knows
	AccessSlot                         // in slot Index, unless that is Null
	AccessAdd                          // goes in the inline slot Index, which makes the shape Next
	AccessAddOutside                   // the same, for a slot that is not inline
	AccessDescriptor                   // Found is a data descriptor
	AccessValue                        // Found itself, or nothing if that is Null
	AccessMethod                       // Found binds like a function
	AccessBound                        // Found has some other __get__
)

// NoAccess matches no object.
var NoAccess = &Access{}

// IsCurrent reports whether the access still holds.
func (a *Access) IsCurrent() bool { return !a.expired }

// expireAccesses needs typeLock.
func (b *Binding) expireAccesses() {
	for a := b.accesses; a != nil; a, a.sibling = a.sibling, nil {
		a.expired = true
	}
	b.accesses = nil
}

// Getter returns how to get an interned name.
func (s *Shape) Getter(name *Str) *Access {
	if a := s.getters.get(name); a != nil && a.IsCurrent() {
		return a
	}
	return s.newGetter(name)
}

func (s *Shape) newGetter(name *Str) *Access {
	a := s.newAccess(name)
	switch typ := s.Type; {
	case typ.Flags&GenericGetAttr == 0 && typ != ModuleType:
	case a.resolveSlot(name, (*Type).hidesOwnAttributes):
	case a.Found.IsNull() || a.Found.Type().Slots.Get == nil:
		a.Kind = AccessValue
	case a.Found.Type().Flags&BindsLikeFunction != 0:
		if a.Kind = AccessMethod; !s.UsesDict {
			a.MethodShape = s
		}
	default:
		a.Kind = AccessBound
	}
	return remember(&s.getters, name, a)
}

func (typ *Type) hidesOwnAttributes() bool { return typ.Slots.Get != nil && typ.IsDataDescriptor() }

// Setter returns how to set an interned name.
func (s *Shape) Setter(name *Str) *Access {
	if a := s.setters.get(name); a != nil && a.IsCurrent() {
		return a
	}
	a := s.newAccess(name)
	switch flags := s.Type.Flags; {
	case flags&GenericSetAttr == 0 || a.resolveSlot(name, (*Type).IsDataDescriptor) || flags&HasDict == 0:
	case s.UsesDict:
		a.Kind = AccessValue
	default:
		if a.Next, a.Index = s.With(name), s.SlotsInUse(); a.Next != nil && a.Index < int(s.Inline) {
			a.Kind = AccessAdd
		} else if a.Next != nil {
			a.Kind = AccessAddOutside
		}
	}
	return remember(&s.setters, name, a)
}

func (s *Shape) newAccess(name *Str) *Access {
	for {
		binding := s.Type.Binding(name)
		if found := binding.Current; found != Retired {
			return &Access{Shape: s, Binding: binding, Found: found}
		}
	}
}

// resolveSlot handles the cases that getting and setting share.
func (a *Access) resolveSlot(name *Str, takesPrecedence func(*Type) bool) bool {
	s := a.Shape
	index := s.Index(name)
	if found := a.Found; !found.IsNull() && takesPrecedence(found.Type()) {
		member := Cast[GetSetDescriptor](found)
		if !found.Is(MemberDescriptorType) || member.Index < 0 || !s.Type.IsSubtype(member.Owner) {
			a.Kind = AccessDescriptor
			return true
		}
		index = member.Index
	}
	if index < 0 {
		return false
	}
	a.Kind, a.Index = AccessSlot, index
	if index < int(s.Inline) {
		a.InlineShape = s
	}
	return true
}

func remember(table *nameTable[Access], name *Str, a *Access) *Access {
	typeLock.Lock()
	defer typeLock.Unlock()
	if a.expired = a.Binding.Current != a.Found; !a.expired && a.Shape.Type.IsHeap() {
		a.sibling, a.Binding.accesses = a.Binding.accesses, a
	}
	if a.Shape.Type.mayRemember(name) || !a.Found.IsNull() {
		table.put(name, a)
	}
	return a
}

// StoreOutside sets or adds an attribute whose slot is not inline, while threads take turns.
func (a *Access) StoreOutside(v, value Value) {
	if v.setSlot(a.Index, value); a.Next != nil {
		v.SetShape(a.Next)
	}
}

// ForgetAccesses empties what the shapes of the interpreter's classes remember,
// which may be attributes that the classes have since lost. It needs a pause.
func (t *Thread) ForgetAccesses() {
	var shapes []*Shape
	for _, list := range t.Interp.subclasses {
		for pending := slices.Clone(*list); len(pending) > 0; pending = pending[1:] {
			cls := pending[0].Value()
			if cls == nil {
				continue
			}
			for _, b := range cls.bindings.all {
				b.expireAccesses()
			}
			shapes = append(append(shapes, &cls.root), cls.families...)
			for _, reference := range cls.subclasses {
				// Following only the layout base reaches each class once.
				if sub := reference.Value(); sub != nil && sub.Base == cls {
					pending = append(pending, reference)
				}
			}
		}
	}
	for ; len(shapes) > 0; shapes = shapes[1:] {
		s := shapes[0]
		s.getters.clear()
		if s.setters.clear(); s.children != nil {
			shapes = append(shapes, *s.children...)
		}
		if s.dictForm != nil {
			shapes = append(shapes, s.dictForm)
		}
	}
}

// DictSlot returns where v, whose shape uses a dict, keeps the attribute, or nil.
func (a *Access) DictSlot(v Value, name *Str) *Value {
	dict := v.ExistingDict()
	if dict == nil {
		return nil
	}
	if slot := dict.SlotAt(a.Index, name); slot != nil {
		return slot
	}
	position := dict.PositionOf(name)
	if table := dict.table; uint(position) < uint(table.capacity) {
		if a.Index == 0 {
			a.Index = position // only once, or threads would fight over the hint
		}
		if table.hasText(position, name) {
			return table.value(position)
		}
	}
	return nil
}
