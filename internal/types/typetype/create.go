// Package typetype makes classes, and gives Python the methods and attributes of type.
//
// A class is made in three steps: its namespace and layout are settled in private, the resolution order
// makes it usable, and only then do the hooks __set_name__ and __init_subclass__ see it.
package typetype

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/exctype"
	"github.com/krait/krait/internal/types/transcode"
)

var (
	nameAbstractMethods = object.Intern("__abstractmethods__")
	nameClassCell       = object.Intern("__classcell__")
	nameClassDictCell   = object.Intern("__classdictcell__")
	nameClassGetItem    = object.Intern("__class_getitem__")
	nameDict            = object.Intern("__dict__")
	nameDoc             = object.Intern("__doc__")
	nameEq              = object.Intern("__eq__")
	nameHash            = object.Intern("__hash__")
	nameInitSubclass    = object.Intern("__init_subclass__")
	nameMRO             = object.Intern("mro")
	nameMROEntries      = object.Intern("__mro_entries__")
	nameModule          = object.Intern("__module__")
	nameName            = object.Intern("__name__")
	nameNew             = object.Intern("__new__")
	namePrepare         = object.Intern("__prepare__")
	nameQualName        = object.Intern("__qualname__")
	nameSetName         = object.Intern("__set_name__")
	nameSlots           = object.Intern("__slots__")
	nameTypeParams      = object.Intern("__type_params__")
	nameWeakref         = object.Intern("__weakref__")
)

//py:slot type.__new__(*args, **kwargs)
func newType(t *object.Thread, meta *object.Type, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if count := len(args) - kw.Len(); count != 3 && meta == object.TypeType {
		return object.Null, object.TypeError.Errorf("type() takes 1 or 3 arguments")
	} else if count != 3 {
		return object.Null, object.TypeError.Errorf("type.__new__() takes exactly 3 arguments (%d given)", count)
	}
	for i, want := range [...]*object.Type{object.StrType, object.TupleType, object.DictType} {
		if args[i].Kind() != want.InstanceKind() {
			return object.Null, object.TypeError.Errorf("type.__new__() argument %d must be %s, not %s", i+1, want.ShortName(), args[i].TypeName())
		}
	}
	bases := object.Cast[object.Tuple](args[1])
	if err := refuseMROEntries(t, bases); err != nil {
		return object.Null, err
	}
	winner, err := mostDerivedMetaclass(meta, bases)
	if err != nil {
		return object.Null, err
	}
	if winner != meta && !object.SameSlot(&winner.Slots.New, &object.TypeType.Slots.New) {
		return t.CallNative(func(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
			return winner.Slots.New(t, winner, args, kw)
		}, object.Null, args, kw)
	}
	namespace, err := copyNamespace(t, object.Cast[object.Dict](args[2]))
	if err != nil {
		return object.Null, err
	}
	cls, err := create(t, winner, object.Cast[object.Str](args[0]), bases, namespace)
	if err == nil {
		err = announceNames(t, cls)
	}
	if err == nil {
		err = announceSubclass(t, cls, args[3:], kw)
	}
	if err != nil {
		return object.Null, err
	}
	return cls.Value(), nil
}

//py:slot type.__init__(*args, **kwargs)
func initType(_ object.Value, args []object.Value, kw *object.Tuple) error {
	switch count := len(args) - kw.Len(); {
	case count == 1 && kw.Len() > 0:
		return object.TypeError.Errorf("type.__init__() takes no keyword arguments")
	case count != 1 && count != 3:
		return object.TypeError.Errorf("type.__init__() takes 1 or 3 arguments")
	}
	return nil
}

func copyNamespace(t *object.Thread, source *object.Dict) (*object.Dict, error) {
	if source.Type() == object.DictType {
		return source.Copy(), nil
	}
	namespace := object.NewDict()
	_, err := namespace.Update(t, source.Value(), nil)
	return namespace, err
}

func refuseMROEntries(t *object.Thread, bases *object.Tuple) error {
	for _, base := range bases.Items() {
		if base.Kind() == object.KindType {
			continue
		}
		if method, err := t.LookupAttr(base, nameMROEntries); err != nil {
			return err
		} else if !method.IsNull() {
			return object.TypeError.Errorf("type() doesn't support MRO entry resolution; use types.new_class()")
		}
	}
	return nil
}

func mostDerivedMetaclass(winner *object.Type, bases *object.Tuple) (*object.Type, error) {
	for _, base := range bases.Items() {
		switch meta := base.Type(); {
		case winner.IsSubtype(meta):
		case meta.IsSubtype(winner):
			winner = meta
		default:
			return nil, object.TypeError.Errorf("metaclass conflict: the metaclass of a derived class " +
				"must be a (non-strict) subclass of the metaclasses of all its bases")
		}
	}
	return winner, nil
}

// create makes a class that owns namespace.
func create(t *object.Thread, meta *object.Type, name *object.Str, bases *object.Tuple, namespace *object.Dict) (*object.Type, error) {
	if bases.Len() == 0 {
		bases = object.NewTuple(object.ObjectType.Value())
	}
	spec := object.ClassSpec{Name: name, Bases: bases, Dict: namespace}
	var err error
	if spec.Base, err = layoutBase(bases); err != nil {
		return nil, err
	}
	if err := planStorage(t, &spec); err != nil {
		return nil, err
	}
	if err := checkName(t, name); err != nil {
		return nil, err
	}
	if spec.QualName, err = takeQualName(t, name, namespace); err != nil {
		return nil, err
	}
	cls := object.NewClass(meta, spec)
	if err := completeNamespace(t, cls); err != nil {
		return nil, err
	}
	order, err := resolutionOrder(t, cls)
	if err != nil {
		return nil, err
	}
	cls.SetMRO(t, order)
	inheritPatternFlags(cls)
	cls.Link(t)
	return cls, warnOfOddKeys(t, cls)
}

func checkName(t *object.Thread, name *object.Str) error {
	if strings.IndexByte(name.Text(), 0) >= 0 {
		return object.ValueError.Errorf("type name must not contain null characters")
	}
	return checkEncodable(t, name)
}

func checkEncodable(t *object.Thread, s *object.Str) (err error) {
	if !s.IsASCII() && !utf8.ValidString(s.Text()) {
		_, err = transcode.Encode(t, s, "", "")
	}
	return err
}

func takeQualName(t *object.Thread, name *object.Str, namespace *object.Dict) (*object.Str, error) {
	given := namespace.DeleteStr(t, nameQualName)
	if given.IsNull() {
		return name, nil
	}
	qualName, ok := given.AsStr()
	if !ok {
		return nil, object.TypeError.Errorf("type __qualname__ must be a str, not %s", given.TypeName())
	}
	return qualName, nil
}

// completeNamespace adds what every class has, and what its own methods imply.
func completeNamespace(t *object.Thread, cls *object.Type) error {
	namespace := cls.Dict()
	if globals := t.CurrentScope().Globals; globals != nil {
		setDefault(t, namespace, nameModule, globals.GetStr(nameName))
	}
	wrapFunction(t, namespace, nameNew, object.StaticMethodType)
	wrapFunction(t, namespace, nameInitSubclass, object.ClassMethodType)
	wrapFunction(t, namespace, nameClassGetItem, object.ClassMethodType)
	if err := fillCell(t, namespace, nameClassCell, cls.Value()); err != nil {
		return err
	}
	if err := fillCell(t, namespace, nameClassDictCell, namespace.Value()); err != nil {
		return err
	}
	addStorageDescriptors(t, cls)
	setDefault(t, namespace, nameDoc, object.None)
	if !namespace.GetStr(nameEq).IsNull() {
		setDefault(t, namespace, nameHash, object.None)
	}
	if doc, ok := namespace.GetStr(nameDoc).AsStr(); ok {
		return checkEncodable(t, doc)
	}
	return nil
}

func setDefault(t *object.Thread, namespace *object.Dict, name *object.Str, value object.Value) {
	if !value.IsNull() && namespace.GetStr(name).IsNull() {
		namespace.SetStr(t, name, value)
	}
}

func wrapFunction(t *object.Thread, namespace *object.Dict, name *object.Str, wrapper *object.Type) {
	if function := namespace.GetStr(name).OrNone(); function.Is(object.FunctionType) {
		wrapped := object.New[object.WrappedMethod](wrapper)
		wrapped.Func = function
		namespace.SetStr(t, name, wrapped.Value())
	}
}

// fillCell completes a cell that the class body left in its namespace for its methods' sake.
func fillCell(t *object.Thread, namespace *object.Dict, name *object.Str, contents object.Value) error {
	switch cell := namespace.DeleteStr(t, name); {
	case cell.IsNull():
	case cell.Is(object.CellType):
		object.Cast[object.Cell](cell).Contents = contents
	default:
		return t.Errorf(object.TypeError, "%s must be a nonlocal cell, not %s", name, cell.Type().Value())
	}
	return nil
}

// inheritPatternFlags makes the class a sequence or a mapping as its nearest such ancestor is.
func inheritPatternFlags(cls *object.Type) {
	const collection = object.MatchesSequence | object.MatchesMapping
	for _, v := range cls.MRO.Items() {
		if ancestor := object.Cast[object.Type](v); ancestor != cls && ancestor.Flags&collection != 0 {
			cls.Flags = cls.Flags&^collection | ancestor.Flags&collection
			return
		}
	}
}

func warnOfOddKeys(t *object.Thread, cls *object.Type) error {
	for key := range cls.Dict().All {
		if key.Kind() != object.KindStr {
			return t.Warnf(object.RuntimeWarning, "non-string key in the __dict__ of class %s", cls.Name)
		}
	}
	return nil
}

// announceNames calls __set_name__ on each attribute that has it.
func announceNames(t *object.Thread, cls *object.Type) error {
	// The hooks may change the namespace, so they are listed first.
	var interested [][2]object.Value
	for name, value := range cls.Dict().All {
		if !value.Is(object.FunctionType) && !value.Type().Lookup(nameSetName).IsNull() {
			interested = append(interested, [2]object.Value{name, value})
		}
	}
	for _, entry := range interested {
		name, value := entry[0], entry[1]
		if _, err := t.CallSpecial(value, nameSetName, cls.Value(), name); err != nil {
			if shown, reprErr := t.Repr(name); reprErr == nil {
				note := fmt.Sprintf("Error calling __set_name__ on '%s' instance %s in '%s'", value.TypeName(), shown, cls.Name)
				return exctype.AddNote(t, t.ToException(err), note)
			}
			return err
		}
	}
	return nil
}

func announceSubclass(t *object.Thread, cls *object.Type, args []object.Value, kw *object.Tuple) error {
	if !slices.Contains(cls.MRO.Items(), cls.Value()) {
		return object.TypeError.Errorf("mro() left out the class '%s' itself", cls.Name)
	}
	hook := cls.LookupAfter(cls, nameInitSubclass)
	if hook.IsNull() || len(args) == 0 && hook == object.ObjectType.Lookup(nameInitSubclass) {
		return nil
	}
	bound, err := t.Bind(hook, object.Null, cls)
	if err == nil {
		_, err = t.CallKw(bound, args, kw)
	}
	return err
}
