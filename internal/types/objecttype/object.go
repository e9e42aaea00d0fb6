// Package objecttype gives Python the methods of object, which every class inherits, and those of
// None, NotImplemented and Ellipsis.
package objecttype

import (
	"fmt"
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/mappingproxy"
)

var (
	nameAbstractMethods = object.Intern("__abstractmethods__")
	nameBases           = object.Intern("__bases__")
	nameClass           = object.Intern("__class__")
	nameDict            = object.Intern("__dict__")
)

func overridesNew(cls *object.Type) bool {
	return !object.SameSlot(&cls.Slots.New, &object.ObjectType.Slots.New)
}

func overridesInit(cls *object.Type) bool {
	return !object.SameSlot(&cls.Slots.Init, &object.ObjectType.Slots.Init)
}

// Arguments are allowed only if __init__, and __init__ alone, is there to take them.
//
//py:slot object.__new__(*args, **kwargs)
func newObject(t *object.Thread, cls *object.Type, args []object.Value, _ *object.Tuple) (object.Value, error) {
	switch {
	case len(args) > 0 && overridesNew(cls):
		return object.Null, object.TypeError.Errorf("object.__new__() takes exactly one argument (the type to instantiate)")
	case len(args) > 0 && !overridesInit(cls):
		return object.Null, object.TypeError.Errorf("%s() takes no arguments", cls.MessageName())
	case cls.Flags&object.Abstract != 0:
		return object.Null, abstractError(t, cls)
	}
	return cls.Alloc(), nil
}

func abstractError(t *object.Thread, cls *object.Type) error {
	methods, err := t.Items(cls.Dict().GetStr(nameAbstractMethods).OrNone())
	if err != nil {
		return err
	}
	names := make([]string, len(methods))
	for i, method := range methods {
		name, ok := method.AsStr()
		if !ok {
			return object.TypeError.Errorf("sequence item %d: expected str instance, %s found", i, method.TypeName())
		}
		names[i] = name.Text()
	}
	slices.Sort(names)
	plural := ""
	if len(names) > 1 {
		plural = "s"
	}
	return object.TypeError.Errorf("Can't instantiate abstract class %s without an implementation for abstract method%s '%s'",
		cls.MessageName(), plural, strings.Join(names, "', '"))
}

//py:slot object.__init__(*args, **kwargs)
func initObject(self object.Value, args []object.Value, _ *object.Tuple) error {
	const complaint = "%s.__init__() takes exactly one argument (the instance to initialize)"
	switch cls := self.Type(); {
	case len(args) == 0:
	case overridesInit(cls):
		return object.TypeError.Errorf(complaint, "object")
	case !overridesNew(cls):
		return object.TypeError.Errorf(complaint, cls.MessageName())
	}
	return nil
}

// QualifiedName returns a class's name as reprs show it: after its module, unless that is builtins.
func QualifiedName(cls *object.Type) string {
	if module := cls.ModuleName(); module != "" && module != "builtins" {
		return module + "." + cls.QualifiedName()
	}
	return cls.MessageName()
}

//py:slot object.__repr__
func repr(self object.Value) string {
	return fmt.Sprintf("<%s object at %#x>", QualifiedName(self.Type()), self.Bits())
}

//py:slot object.__str__
func str(t *object.Thread, self object.Value) (object.Value, error) {
	return self.Type().Slots.Repr(t, self)
}

//py:slot object.__hash__
func hash(self object.Value) int { return object.HashIdentity(self) }

//py:slot object.Compare
func compare(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	switch {
	case op == object.Equal && self == other:
		return object.True, nil
	case op != object.NotEqual:
		return object.NotImplemented, nil
	}
	equal, err := self.Type().Slots.Compare[object.Equal](t, self, other)
	if err != nil || equal == object.NotImplemented {
		return equal, err
	}
	truth, err := t.Truth(equal)
	return object.Bool(!truth), err
}

// format returns str(self). The specification must be empty.
//
//py:method object.__format__(format_spec, /)
func format(t *object.Thread, self object.Value, spec string) (*object.Str, error) {
	if spec != "" {
		return nil, object.TypeError.Errorf("unsupported format string passed to %s.__format__", self.TypeName())
	}
	return t.Str(self)
}

// sizeOf returns the bytes that the object itself takes.
//
//py:method object.__sizeof__()
func sizeOf(self object.Value) int { return self.Size() }

// initSubclass is called when the class is subclassed. This one does nothing.
//
//py:classmethod object.__init_subclass__(*args, **kwargs) as ()
func initSubclass(cls *object.Type, args []object.Value, kw *object.Tuple) error {
	switch {
	case kw.Len() > 0:
		return object.TypeError.Errorf("%s.__init_subclass__() takes no keyword arguments", cls.QualifiedName())
	case len(args) > 0:
		return object.TypeError.Errorf("%s.__init_subclass__() takes no arguments (%d given)", cls.QualifiedName(), len(args))
	}
	return nil
}

// subclassHook lets an abstract class decide issubclass. This one leaves the decision to the usual rules.
//
//py:classmethod object.__subclasshook__(object, /)
func subclassHook(_ *object.Type, _ object.Value) object.Value { return object.NotImplemented }

// The class of the object.
//
//py:getter object.__class__
func class(self object.Value) *object.Type { return self.Type() }

//py:setter object.__class__ deletable
func setClass(t *object.Thread, self, value object.Value) error {
	if value.IsNull() {
		return object.TypeError.Errorf("can't delete __class__ attribute")
	}
	cls, ok := value.AsType()
	if !ok {
		return object.TypeError.Errorf("__class__ must be set to a class, not '%s' object", value.TypeName())
	}
	if err := t.Audit("object.__setattr__", self, nameClass.Value(), value); err != nil {
		return err
	}
	old := self.Type()
	bothModules := old.IsSubtype(object.ModuleType) && cls.IsSubtype(object.ModuleType)
	if !bothModules && (!old.IsHeap() || !cls.IsHeap()) {
		return object.TypeError.Errorf("__class__ assignment only supported for mutable types or ModuleType subclasses")
	}
	if err := CheckSameLayout("__class__", old, cls); err != nil {
		return err
	}
	t.SetClass(self, cls)
	if cls.Slots.Del != nil {
		t.Watch(self)
	}
	return nil
}

// CheckSameLayout is the test before assigning an attribute that turns instances of old into instances of cls.
func CheckSameLayout(attribute string, old, cls *object.Type) error {
	const storage = object.HasDict | object.Weakrefs
	if old.Flags&storage == cls.Flags&storage && sameSlots(SolidBase(old), SolidBase(cls)) {
		return nil
	}
	return object.TypeError.Errorf("%s assignment: '%s' object layout differs from '%s'", attribute, cls.MessageName(), old.MessageName())
}

// SolidBase returns the nearest ancestor of cls, or cls itself, that added to the layout of instances.
func SolidBase(cls *object.Type) *object.Type {
	for ; cls.IsHeap(); cls = cls.Base {
		if len(cls.SlotNames) > 0 {
			return cls
		}
	}
	return cls.Layout
}

// sameSlots reports whether two solid bases are one, or add the same __slots__ to the same layout.
func sameSlots(a, b *object.Type) bool {
	return a == b || a.IsHeap() && slices.Equal(a.SlotNames, b.SlotNames) && SolidBase(a.Base) == SolidBase(b.Base)
}

// Dir lists the attributes of the object and of its class.
//
//py:method object.__dir__()
func Dir(t *object.Thread, self object.Value) (*object.List, error) {
	own, err := t.LookupAttr(self, nameDict)
	if err != nil {
		return nil, err
	}
	names := object.NewDict()
	if dict, ok := own.OrNone().AsDict(); ok {
		names = dict.Copy()
	}
	cls, err := t.LookupAttr(self, nameClass)
	if !cls.IsNull() {
		err = MergeClassDicts(t, names, cls)
	}
	if err != nil {
		return nil, err
	}
	return t.ToList(names.Value())
}

// MergeClassDicts adds the __dict__ of a class, and of all its __bases__, to names.
func MergeClassDicts(t *object.Thread, names *object.Dict, cls object.Value) error {
	if err := t.Enter(" while listing attributes"); err != nil {
		return err
	}
	defer t.Leave()
	dict, err := t.LookupAttr(cls, nameDict)
	if !dict.IsNull() {
		if view, ok := object.As[mappingproxy.Proxy](dict, mappingproxy.Type); ok && view.Mapping.Is(object.DictType) {
			dict = view.Mapping
		}
		_, err = names.Update(t, dict, nil)
	}
	if err != nil {
		return err
	}
	bases, err := t.LookupAttr(cls, nameBases)
	if bases.IsNull() {
		return err
	}
	return t.ForEach(bases, func(base object.Value) error { return MergeClassDicts(t, names, base) })
}
