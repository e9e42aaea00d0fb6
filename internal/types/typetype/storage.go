package typetype

import (
	"slices"
	"strings"

	"github.com/krait/krait/internal/lifetime"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/ucd"
	"github.com/krait/krait/internal/types/objecttype"
)

// extendsLayout reports whether instances of cls hold all that those of ancestor do. It follows the layout
// bases, which a metaclass's mro method cannot forge.
func extendsLayout(cls, ancestor *object.Type) bool {
	solid := objecttype.SolidBase(ancestor)
	for cls != nil && cls != solid {
		cls = cls.Base
	}
	return cls != nil
}

// layoutBase picks the base whose layout extends those of all the others.
func layoutBase(bases *object.Tuple) (best *object.Type, err error) {
	for _, v := range bases.Items() {
		switch base, ok := v.AsType(); {
		case !ok:
			return nil, object.TypeError.Errorf("bases must be types")
		case base.Flags&object.Subclassable == 0:
			return nil, object.TypeError.Errorf("type '%s' is not an acceptable base type", base.MessageName())
		case base.Flags&object.Unordered != 0:
			return nil, object.TypeError.Errorf("Cannot extend an incomplete type '%s'", base.MessageName())
		case best != nil && extendsLayout(best, base):
		case best == nil || extendsLayout(base, best):
			best = base
		default:
			return nil, object.TypeError.Errorf("multiple bases have instance lay-out conflict")
		}
	}
	return best, nil
}

// hasVariableSize reports whether CPython refuses slots and weak references to subclasses of base.
// Krait could allow them, but programs that relied on that would not be portable.
func hasVariableSize(base *object.Type) bool {
	kind := base.InstanceKind()
	return kind == object.KindInt || kind == object.KindTuple || kind == object.KindBytes || kind == object.KindType
}

// addableStorage returns which of a dict and weak references a subclass of base could add.
func addableStorage(base *object.Type) (flags object.Flags) {
	if base.InstanceKind() != object.KindType {
		flags |= object.HasDict
	}
	if !hasVariableSize(base) {
		flags |= object.Weakrefs
	}
	return flags &^ base.Flags
}

// planStorage decides, from __slots__ and the bases, what the instances of a new class hold.
func planStorage(t *object.Thread, spec *object.ClassSpec) error {
	addable := addableStorage(spec.Base)
	declared := spec.Dict.GetStr(nameSlots)
	if declared.IsNull() {
		spec.Flags = addable
		return nil
	}
	items := []object.Value{declared}
	if declared.Kind() != object.KindStr {
		tuple, err := t.ToTuple(declared)
		if err != nil {
			return err
		}
		items = tuple.Items()
	}
	if len(items) > 0 && hasVariableSize(spec.Base) {
		return object.TypeError.Errorf("nonempty __slots__ not supported for subtype of '%s'", spec.Base.MessageName())
	}
	for _, item := range items {
		if err := planSlot(spec, addable&^spec.Flags, item); err != nil {
			return err
		}
	}
	slices.SortFunc(spec.SlotNames, func(a, b *object.Str) int { return strings.Compare(a.Text(), b.Text()) })
	for _, base := range spec.Bases.Items() {
		spec.Flags |= object.Cast[object.Type](base).Flags & addable
	}
	return nil
}

func planSlot(spec *object.ClassSpec, addable object.Flags, item object.Value) error {
	name, ok := item.AsStr()
	switch {
	case !ok:
		return object.TypeError.Errorf("__slots__ items must be strings, not '%s'", item.TypeName())
	case !isIdentifier(name.Text()):
		return object.TypeError.Errorf("__slots__ must be identifiers")
	case name.Equal(nameDict) && addable&object.HasDict == 0:
		return object.TypeError.Errorf("__dict__ slot disallowed: we already got one")
	case name.Equal(nameDict):
		spec.Flags |= object.HasDict
	case name.Equal(nameWeakref) && addable&object.Weakrefs == 0:
		return object.TypeError.Errorf("__weakref__ slot disallowed: we already got one")
	case name.Equal(nameWeakref):
		spec.Flags |= object.Weakrefs
	default:
		name = object.Intern(mangle(spec.Name.Text(), name.Text()))
		if !spec.Dict.GetStr(name).IsNull() && name != nameQualName && name != nameClassCell && name != nameClassDictCell {
			return object.ValueError.Errorf("'%s' in __slots__ conflicts with class variable", name)
		}
		spec.SlotNames = append(spec.SlotNames, name)
	}
	return nil
}

func isIdentifier(s string) bool {
	for i := 0; i < len(s); {
		r, size := text.DecodeRune(s[i:])
		if i == 0 && !ucd.IsIdentifierStart(r) || !ucd.IsIdentifierContinue(r) {
			return false
		}
		i += size
	}
	return s != ""
}

// mangle spells a private name as the code in the class does.
func mangle(class, name string) string {
	class = strings.TrimLeft(class, "_")
	if class == "" || !strings.HasPrefix(name, "__") || strings.HasSuffix(name, "__") {
		return name
	}
	return "_" + class + name
}

func addStorageDescriptors(t *object.Thread, cls *object.Type) {
	namespace := cls.Dict()
	for i, name := range cls.SlotNames {
		setDefault(t, namespace, name, object.NewSlotDescriptor(cls, name, cls.Base.SlotCount+i).Value())
	}
	added := cls.Flags &^ cls.Base.Flags
	if added&object.HasDict != 0 {
		setDefault(t, namespace, nameDict, object.NewGetSetDescriptor(cls, &object.DictAttribute).Value())
	}
	if added&object.Weakrefs != 0 {
		setDefault(t, namespace, nameWeakref, object.NewGetSetDescriptor(cls, &weakrefAttribute).Value())
	}
}

var weakrefAttribute = object.GetSet{
	Name: "__weakref__",
	Doc:  "The first weak reference to the object, or None.",
	Get: func(t *object.Thread, self object.Value) (object.Value, error) {
		if references := lifetime.Of(t).WeakRefsTo(self); len(references) > 0 {
			return references[0], nil
		}
		return object.None, nil
	},
}

// clearDescriptors removes the __dict__ and __weakref__ descriptors, which refer back to their class.
// The dataclasses module calls it before it rebuilds a class with slots.
//
//py:function sys._clear_type_descriptors(type, /)
func clearDescriptors(t *object.Thread, cls *object.Type) error {
	if !cls.IsHeap() {
		return object.TypeError.Errorf("argument is immutable")
	}
	cls.SetClassAttr(t, nameDict, object.Null)
	cls.SetClassAttr(t, nameWeakref, object.Null)
	return nil
}
