package generics

import (
	"slices"

	"github.com/krait/krait/internal/object"
)

// A generic class together with its type arguments, such as list[int].
var aliasType = object.Define[alias]("types.GenericAlias", nil, object.Subclassable|object.Weakrefs)

type alias struct {
	generic
	origin  object.Value
	starred bool
}

//py:field GenericAlias.__origin__ origin
//py:field GenericAlias.__unpacked__ starred

// IsAlias reports whether v is a GenericAlias.
func IsAlias(v object.Value) bool { return v.IsInstance(aliasType) }

// NewAlias returns origin[args].
func NewAlias(origin, args object.Value) object.Value {
	return newAlias(aliasType, origin, args).Value()
}

//py:slot GenericAlias.__new__(origin, args, /)
func newAlias(cls *object.Type, origin, args object.Value) *alias {
	a := object.New[alias](cls)
	a.origin, a.Args = origin, asArguments(args)
	return a
}

//py:slot GenericAlias.__repr__
func (a *alias) repr(t *object.Thread) (string, error) {
	origin, err := typeText(t, a.origin)
	if err != nil {
		return "", err
	}
	if a.starred {
		origin = "*" + origin
	}
	if a.Args.Len() == 0 {
		return origin + "[()]", nil
	}
	args, err := joinTypes(t, a.Args.Items(), ", ", argumentText)
	return origin + "[" + args + "]", err
}

func argumentText(t *object.Thread, arg object.Value) (string, error) {
	if !arg.Is(object.ListType) {
		return typeText(t, arg)
	}
	items, err := joinTypes(t, object.Cast[object.List](arg).ToTuple().Items(), ", ", typeText)
	return "[" + items + "]", err
}

//py:slot GenericAlias.__getitem__
func (a *alias) getItem(t *object.Thread, given object.Value) (*alias, error) {
	args, err := subscript(t, a.Value(), given)
	if err != nil {
		return nil, err
	}
	result := newAlias(aliasType, a.origin, args.Value())
	result.starred = a.starred
	return result, nil
}

//py:slot GenericAlias.__hash__
func (a *alias) hash(t *object.Thread) (int, error) {
	return t.HashItems([]object.Value{a.origin, a.Args.Value()})
}

//py:slot GenericAlias.Equality
func (a *alias) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	b, ok := object.As[alias](other, aliasType)
	if !ok {
		return object.NotImplemented, nil
	}
	return t.CompareItems(op,
		[]object.Value{object.Bool(a.starred), a.origin, a.Args.Value()},
		[]object.Value{object.Bool(b.starred), b.origin, b.Args.Value()})
}

//py:slot GenericAlias.__call__(*args, **kwargs)
func (a *alias) call(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	instance, err := t.CallKw(a.origin, args, kw)
	if err != nil {
		return object.Null, err
	}
	err = t.SetAttr(instance, object.Intern("__orig_class__"), a.Value())
	return instance, object.Suppress(object.Suppress(err, object.AttributeError), object.TypeError)
}

// ownAttributes are not looked up in the origin.
var ownAttributes = [...]string{
	"__class__", "__origin__", "__args__", "__unpacked__", "__parameters__", "__typing_unpacked_tuple_args__",
	"__mro_entries__", "__reduce_ex__", "__reduce__",
}

//py:slot GenericAlias.__getattribute__
func (a *alias) getAttribute(t *object.Thread, name *object.Str) (object.Value, error) {
	s := name.Text()
	if slices.Contains(ownAttributes[:], s) || s == "__bases__" || s == "__copy__" || s == "__deepcopy__" {
		return t.GenericGetAttr(a.Value(), name)
	}
	if err := t.Enter(" while getting an attribute"); err != nil {
		return object.Null, err
	}
	defer t.Leave()
	return t.GetAttr(a.origin, name)
}

//py:method GenericAlias.__dir__()
func (a *alias) dir(t *object.Thread) (*object.Set, error) {
	inherited, err := t.CallImported("builtins", "dir", a.origin)
	names := object.NewSet()
	if err == nil {
		err = names.Update(t, inherited)
	}
	for i := 0; i < len(ownAttributes) && err == nil; i++ {
		err = names.Add(t, object.StrValue(ownAttributes[i]))
	}
	if err == nil {
		_, err = names.Discard(t, object.StrValue("__bases__"))
	}
	return names, err
}

//py:getter GenericAlias.__typing_unpacked_tuple_args__
func (a *alias) unpackedTupleArgs() *object.Tuple {
	if a.starred && a.origin == object.TupleType.Value() {
		return a.Args
	}
	return nil
}

//py:method GenericAlias.__mro_entries__(bases, /)
func (a *alias) mroEntries(object.Value) *object.Tuple { return object.NewTuple(a.origin) }

//py:method GenericAlias.__instancecheck__(instance, /)
func (*alias) instanceCheck(object.Value) error {
	return object.TypeError.Errorf("isinstance() argument 2 cannot be a parameterized generic")
}

//py:method GenericAlias.__subclasscheck__(subclass, /)
func (*alias) subclassCheck(object.Value) error {
	return object.TypeError.Errorf("issubclass() argument 2 cannot be a parameterized generic")
}

//py:method GenericAlias.__reduce__()
func (a *alias) reduce(t *object.Thread) (*object.Tuple, error) {
	if !a.starred {
		return object.NewPair(a.Type().Value(), object.NewPair(a.origin, a.Args.Value()).Value()), nil
	}
	next, err := t.ImportAttr("builtins", "next")
	return object.NewPair(next, object.NewTuple(newAlias(aliasType, a.origin, a.Args.Value()).iter().Value()).Value()), err
}

var aliasIteratorType = object.Define[aliasIterator]("generic_alias_iterator", nil, 0)

// An aliasIterator yields the starred form of an alias, once.
type aliasIterator struct {
	object.Object
	alias *alias
}

//py:iterator generic_alias_iterator

//py:slot GenericAlias.__iter__
func (a *alias) iter() *aliasIterator {
	it := object.New[aliasIterator](aliasIteratorType)
	it.alias = a
	return it
}

//py:slot generic_alias_iterator.__next__
func (it *aliasIterator) next() object.Value {
	a := it.alias
	if it.alias = nil; a == nil {
		return object.Null
	}
	starred := newAlias(aliasType, a.origin, a.Args.Value())
	starred.starred = true
	return starred.Value()
}

//py:method generic_alias_iterator.__reduce__()
func (it *aliasIterator) reduce(t *object.Thread) (*object.Tuple, error) {
	iter, err := t.ImportAttr("builtins", "iter")
	source := object.EmptyTuple.Value()
	if a := it.alias; a != nil {
		source = a.Value()
	}
	return object.NewPair(iter, object.NewTuple(source).Value()), err
}
