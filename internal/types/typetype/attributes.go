package typetype

import (
	"strings"
	"sync"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/mappingproxy"
	"github.com/krait/krait/internal/types/objecttype"
)

func immutable(cls *object.Type, attribute string) error {
	return object.TypeError.Errorf("cannot set '%s' attribute of immutable type '%s'", attribute, cls.MessageName())
}

//py:slot type.__setattr__
func setAttr(t *object.Thread, cls *object.Type, name *object.Str, value object.Value) error {
	if !cls.IsHeap() {
		return immutable(cls, name.Text())
	}
	if found := cls.Type().Lookup(name); !found.IsNull() && found.Type().IsDataDescriptor() {
		return t.SetThroughDescriptor(found, cls.Value(), value)
	}
	if !cls.SetClassAttr(t, name, value) && value.IsNull() {
		return object.NoAttribute(cls.Value(), name)
	}
	return nil
}

//py:slot type.__delattr__
func delAttr(t *object.Thread, cls *object.Type, name *object.Str) error {
	return setAttr(t, cls, name, object.Null)
}

// checkAssignment comes before a change to one of the attributes that every class has.
func checkAssignment(t *object.Thread, cls *object.Type, attribute string, value object.Value) error {
	switch {
	case !cls.IsHeap():
		return immutable(cls, attribute)
	case value.IsNull():
		return object.TypeError.Errorf("cannot delete '%s' attribute of immutable type '%s'", attribute, cls.MessageName())
	}
	return t.Audit("object.__setattr__", cls.Value(), object.StrValue(attribute), value)
}

func checkNewName(t *object.Thread, cls *object.Type, attribute string, value object.Value) (*object.Str, error) {
	if err := checkAssignment(t, cls, attribute, value); err != nil {
		return nil, err
	}
	name, ok := value.AsStr()
	if !ok {
		return nil, object.TypeError.Errorf("can only assign string to %s.%s, not '%s'", cls.Name, attribute, value.TypeName())
	}
	return name, nil
}

//py:getter type.__name__
func className(cls *object.Type) *object.Str {
	if cls.Name != nil {
		return cls.Name
	}
	return object.Intern(cls.ShortName())
}

//py:setter type.__name__ deletable
func setName(t *object.Thread, cls *object.Type, value object.Value) error {
	name, err := checkNewName(t, cls, "__name__", value)
	if err == nil {
		err = checkName(t, name)
	}
	if err == nil {
		cls.Rename(t, name)
	}
	return err
}

//py:getter type.__qualname__
func qualName(cls *object.Type) *object.Str {
	if cls.QualName != nil {
		return cls.QualName
	}
	return className(cls)
}

//py:setter type.__qualname__ deletable
func setQualName(t *object.Thread, cls *object.Type, value object.Value) error {
	name, err := checkNewName(t, cls, "__qualname__", value)
	if err == nil {
		cls.QualName = name
	}
	return err
}

// ownAttribute returns a name from the namespace of a class that a statement made.
func ownAttribute(cls *object.Type, name *object.Str) (object.Value, error) {
	if value := cls.Dict().GetStr(name); !value.IsNull() && cls.IsHeap() {
		return value, nil
	}
	return object.Null, object.NewError(object.AttributeError, name.Value())
}

//py:getter type.__module__
func module(cls *object.Type) (object.Value, error) {
	if cls.IsHeap() {
		return ownAttribute(cls, nameModule)
	}
	return object.Intern(cls.ModuleName()).Value(), nil
}

//py:setter type.__module__ deletable
func setModule(t *object.Thread, cls *object.Type, value object.Value) error {
	if err := checkAssignment(t, cls, "__module__", value); err != nil {
		return err
	}
	// The line would now refer to the wrong file.
	cls.SetClassAttr(t, object.Intern("__firstlineno__"), object.Null)
	cls.SetClassAttr(t, nameModule, value)
	return nil
}

//py:getter type.__doc__
func doc(t *object.Thread, cls *object.Type) (object.Value, error) {
	if !cls.IsHeap() {
		return textOrNone(cls.Doc), nil
	}
	return t.Bind(cls.Dict().GetStr(nameDoc).OrNone(), object.Null, cls)
}

func textOrNone(s string) object.Value {
	if s == "" {
		return object.None
	}
	return object.StrValue(s)
}

//py:setter type.__doc__ deletable
func setDoc(t *object.Thread, cls *object.Type, value object.Value) error {
	err := checkAssignment(t, cls, "__doc__", value)
	if err == nil {
		cls.SetClassAttr(t, nameDoc, value)
	}
	return err
}

// A class's docstring may begin with its signature, as in "Point(x, y)\n--\n\n".
//
//py:getter type.__text_signature__
func textSignature(cls *object.Type) object.Value {
	doc, ok := cls.Dict().GetStr(nameDoc).OrNone().AsStr()
	if !cls.IsHeap() || !ok {
		return textOrNone(cls.Signature)
	}
	head, _, found := strings.Cut(doc.Text(), ")\n--\n\n")
	if !found || !strings.HasPrefix(head, cls.ShortName()+"(") {
		return object.None
	}
	return object.StrValue(head[len(cls.ShortName()):] + ")")
}

//py:getter type.__abstractmethods__
func abstractMethods(cls *object.Type) (object.Value, error) {
	return ownAttribute(cls, nameAbstractMethods)
}

//py:setter type.__abstractmethods__ deletable
func setAbstractMethods(t *object.Thread, cls *object.Type, value object.Value) error {
	if !cls.IsHeap() {
		return immutable(cls, "__abstractmethods__")
	}
	isAbstract, err := t.Truth(value.OrNone())
	if err != nil {
		return err
	}
	if !cls.SetClassAttr(t, nameAbstractMethods, value) && value.IsNull() {
		return object.NewError(object.AttributeError, nameAbstractMethods.Value())
	}
	if isAbstract {
		cls.ChangeFlags(t, object.Abstract, object.Abstract)
	} else {
		cls.ChangeFlags(t, object.Abstract, 0)
	}
	return nil
}

//py:getter type.__type_params__
func typeParams(cls *object.Type) object.Value {
	if params, err := ownAttribute(cls, nameTypeParams); err == nil {
		return params
	}
	return object.EmptyTuple.Value()
}

//py:setter type.__type_params__ deletable
func setTypeParams(t *object.Thread, cls *object.Type, value object.Value) error {
	err := checkAssignment(t, cls, "__type_params__", value)
	if err == nil {
		cls.SetClassAttr(t, nameTypeParams, value)
	}
	return err
}

//py:getter type.__bases__
func basesOf(cls *object.Type) *object.Tuple { return cls.Bases }

//py:getter type.__base__ member
func baseOf(cls *object.Type) *object.Type { return cls.Base }

//py:getter type.__mro__
func orderOf(cls *object.Type) *object.Tuple {
	if cls.Flags&object.Unordered != 0 {
		return nil
	}
	return cls.MRO
}

//py:getter type.__dict__
func namespaceOf(t *object.Thread, cls *object.Type) object.Value {
	if cls.IsHeap() {
		return mappingproxy.New(cls.Dict().Value())
	}
	return mappingproxy.New(ownNamespace(t, cls))
}

type namespaceCopies struct {
	sync.Mutex
	byType map[*object.Type]*object.Dict
}

var ownNamespaces = object.NewState[namespaceCopies]()

// ownNamespace returns the interpreter's copy of a built-in type's namespace. All interpreters
// share the original, and gc.get_referents would take a program through a proxy to change it.
func ownNamespace(t *object.Thread, cls *object.Type) object.Value {
	copies := ownNamespaces.Of(t)
	copies.Lock()
	known := copies.byType[cls]
	copies.Unlock()
	if known != nil {
		return known.Value()
	}
	own := cls.Dict().Copy()
	for name, value := range cls.Dict().All {
		if value.Is(object.StaticMethodType) { // which can be changed too
			method := object.New[object.WrappedMethod](object.StaticMethodType)
			method.Func = object.Cast[object.WrappedMethod](value).Func
			own.SetStr(t, object.Cast[object.Str](name), method.Value())
		}
	}
	copies.Lock()
	defer copies.Unlock()
	if copies.byType == nil {
		copies.byType = map[*object.Type]*object.Dict{}
	}
	copies.byType[cls] = own
	return own.Value()
}

//py:getter type.__basicsize__ member
func basicSize(cls *object.Type) int { return cls.BasicSize() + cls.SlotCount*object.WordSize }

//py:getter type.__itemsize__ member
func itemSize(cls *object.Type) int {
	switch {
	case cls.InstanceKind() == object.KindBytes:
		return 1
	case hasVariableSize(cls):
		return object.WordSize
	}
	return 0
}

// The offsets are negative, as CPython's are for storage outside the object proper.
//
//py:getter type.__dictoffset__ member
func dictOffset(cls *object.Type) int {
	if cls.Flags&object.HasDict == 0 && cls.InstanceKind() != object.KindType {
		return 0
	}
	return -1
}

//py:getter type.__weakrefoffset__ member
func weakrefOffset(cls *object.Type) int {
	if cls.Flags&object.Weakrefs == 0 {
		return 0
	}
	return -1
}

// The bits of __flags__, which libraries such as copyreg and inspect test.
const (
	flagInlineValues   = 1 << 2
	flagManagedDict    = 1 << 4
	flagSequence       = 1 << 5
	flagMapping        = 1 << 6
	flagNoInstances    = 1 << 7
	flagImmutable      = 1 << 8
	flagHeapType       = 1 << 9
	flagSubclassable   = 1 << 10
	flagReady          = 1 << 12
	flagBindsAsMethod  = 1 << 17
	flagAbstract       = 1 << 20
	flagMatchesSelf    = 1 << 22
	firstSubclassShift = 24
)

//py:getter type.__flags__ member
func flags(cls *object.Type) int {
	bits := flagReady
	for _, pair := range [...]struct {
		flag object.Flags
		bit  int
	}{
		{object.MatchesSequence, flagSequence}, {object.MatchesMapping, flagMapping}, {object.HeapType, flagHeapType},
		{object.Subclassable, flagSubclassable}, {object.BindsLikeFunction, flagBindsAsMethod},
		{object.Abstract, flagAbstract}, {object.MatchesSelf, flagMatchesSelf},
	} {
		if cls.Flags&pair.flag != 0 {
			bits |= pair.bit
		}
	}
	for i, kind := range [...]object.Kind{object.KindInt, object.KindList, object.KindTuple, object.KindBytes,
		object.KindStr, object.KindDict, object.KindException, object.KindType} {
		if cls.InstanceKind() == kind {
			bits |= 1 << (firstSubclassShift + i)
		}
	}
	if !cls.IsHeap() {
		bits |= flagImmutable
	}
	if cls.IsHeap() && cls.Flags&^cls.Layout.Flags&object.HasDict != 0 {
		if bits |= flagManagedDict; cls.InstanceKind() == object.KindInstance {
			bits |= flagInlineValues
		}
	}
	if cls.Slots.New == nil {
		bits |= flagNoInstances
	}
	return bits
}

//py:slot type.__repr__
func repr(cls *object.Type) string { return "<class '" + objecttype.QualifiedName(cls) + "'>" }

// subclasses lists the classes that inherit directly from this one.
//
//py:method type.__subclasses__()
func subclasses(t *object.Thread, cls *object.Type) *object.List {
	var values []object.Value
	for _, sub := range cls.Subclasses(t) {
		values = append(values, sub.Value())
	}
	return object.NewList(values...)
}

// instanceCheck reports whether an object is an instance of the class.
//
//py:method type.__instancecheck__(instance, /)
func instanceCheck(t *object.Thread, cls, instance object.Value) (bool, error) {
	return t.DefaultIsInstance(instance, cls)
}

// subclassCheck reports whether another class inherits from this one.
//
//py:method type.__subclasscheck__(subclass, /)
func subclassCheck(t *object.Thread, cls, subclass object.Value) (bool, error) {
	return t.DefaultIsSubclass(subclass, cls)
}

// dir lists the attributes of the class and its ancestors.
//
//py:method type.__dir__()
func dir(t *object.Thread, cls object.Value) (*object.List, error) {
	names := object.NewDict()
	if err := objecttype.MergeClassDicts(t, names, cls); err != nil {
		return nil, err
	}
	return t.ToList(names.Value())
}
