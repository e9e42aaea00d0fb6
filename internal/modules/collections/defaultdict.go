package collections

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
	"github.com/krait/krait/internal/types/dicttype"
)

type defaultDict struct {
	object.Dict
	factory object.Value // Null or None if there is none
}

// A dict that calls default_factory, its first argument, to make the value for a missing key.
var defaultDictType = object.Define[defaultDict]("collections.defaultdict", object.DictType, object.Subclassable)

var nameItems = object.Intern("items")

//py:field defaultdict.default_factory factory writable

//py:slot defaultdict.__init__(*args, **kwargs)
func (d *defaultDict) init(t *object.Thread, args []object.Value, kw *object.Tuple) error {
	factory := object.None
	if len(args) > kw.Len() {
		factory, args = args[0], args[1:]
	}
	if !factory.IsNone() && !factory.IsCallable() {
		return object.TypeError.Errorf("first argument must be callable or None")
	}
	d.factory = factory
	return dicttype.Init(t, &d.Dict, args, kw)
}

// getItem spares a plain defaultdict the search for __missing__.
//
//py:slot defaultdict.__getitem__
func (d *defaultDict) getItem(t *object.Thread, key object.Value) (object.Value, error) {
	if d.Type() != defaultDictType {
		return dicttype.GetItem(t, &d.Dict, key)
	}
	value, err := d.Get(t, key)
	if err == nil && value.IsNull() {
		return d.missing(t, key)
	}
	return value, err
}

// missing stores and returns a new default value for key, or without a factory raises KeyError.
//
//py:method defaultdict.__missing__(key, /)
func (d *defaultDict) missing(t *object.Thread, key object.Value) (object.Value, error) {
	factory := d.factory
	if factory.IsAbsent() {
		return object.Null, object.MissingKey(key)
	}
	value, err := t.Call(factory)
	if err != nil {
		return object.Null, err
	}
	// The factory or another thread may have stored the key meanwhile, and then everybody gets that value.
	return d.SetDefault(t, key, value)
}

// like returns a dict of d's class and factory, with the given items.
func (d *defaultDict) like(t *object.Thread, items object.Value) (object.Value, error) {
	return t.Call(d.Type().Value(), d.factory.OrNone(), items)
}

// copy returns a new defaultdict with the same factory and items.
//
//py:method defaultdict.copy()
//py:method defaultdict.__copy__()
func (d *defaultDict) copy(t *object.Thread) (object.Value, error) { return d.like(t, d.Value()) }

//py:operator defaultdict.__or__
func defaultDictUnion(t *object.Thread, left, right object.Value) (object.Value, error) {
	if left.Kind() != object.KindDict || right.Kind() != object.KindDict {
		return object.NotImplemented, nil
	}
	model, ok := object.As[defaultDict](left, defaultDictType)
	if !ok {
		model = object.Cast[defaultDict](right)
	}
	result, err := model.like(t, left)
	if err != nil {
		return object.Null, err
	}
	union, ok := result.AsDict()
	if !ok {
		return object.Null, object.TypeError.Errorf("%s() did not return a dict", model.Type().MessageName())
	}
	return result, dicttype.Merge(t, union, right)
}

//py:method defaultdict.__reduce__()
func (d *defaultDict) reduce(t *object.Thread) (*object.Tuple, error) {
	arguments := object.EmptyTuple
	if factory := d.factory; !factory.IsAbsent() {
		arguments = object.NewTuple(factory)
	}
	return reduceMapping(t, d.Value(), arguments, object.None)
}

func reduceMapping(t *object.Thread, mapping object.Value, arguments *object.Tuple, state object.Value) (*object.Tuple, error) {
	items, err := t.CallMethod(mapping, nameItems)
	if err == nil {
		items, err = t.Iter(items)
	}
	return object.NewTuple(mapping.Type().Value(), arguments.Value(), state, object.None, items), err
}

//py:slot defaultdict.__repr__
func (d *defaultDict) repr(t *object.Thread) (string, error) {
	items, err := dicttype.Repr(t, &d.Dict)
	if err != nil {
		return "", err
	}
	// A factory that is a method of the dict itself would print for ever.
	factory := d.factory.OrNone()
	shown, err := collection.Print(t, factory, "...", func(p *collection.Printer) { p.Repr(factory) })
	return d.Type().ShortName() + "(" + shown + ", " + items + ")", err
}
