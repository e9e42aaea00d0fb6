package builtins

import (
	"slices"

	"github.com/krait/krait/internal/object"
)

var (
	nameMetaclass  = object.Intern("metaclass")
	nameMROEntries = object.Intern("__mro_entries__")
	nameOrigBases  = object.Intern("__orig_bases__")
	namePrepare    = object.Intern("__prepare__")
)

// buildClass does the work of a class statement, given its body as a function, its name, its bases and its keywords.
//
//py:function builtins.__build_class__(*args, **kwds)
func buildClass(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	args, keywords := object.SplitKeywords(args, kw)
	if len(args) < 2 {
		return object.Null, object.TypeError.Errorf("__build_class__: not enough arguments")
	}
	body, isFunction := object.As[object.Function](args[0], object.FunctionType)
	name, written := args[1], object.NewTuple(args[2:]...)
	switch {
	case !isFunction:
		return object.Null, object.TypeError.Errorf("__build_class__: func must be a function")
	case name.Kind() != object.KindStr:
		return object.Null, object.TypeError.Errorf("__build_class__: name is not a string")
	}
	bases, err := resolveBases(t, written)
	if err != nil {
		return object.Null, err
	}
	metaclass, err := takeMetaclass(t, keywords, bases)
	if err != nil {
		return object.Null, err
	}
	namespace, err := prepare(t, metaclass, name, bases, keywords)
	if err != nil {
		return object.Null, err
	}
	cell, err := t.Interp.Executor.RunCode(t, body.Code, body.Globals, namespace, body.Closure)
	if err == nil && bases != written {
		err = t.SetItem(namespace, nameOrigBases.Value(), written.Value())
	}
	if err != nil {
		return object.Null, err
	}
	class, err := t.CallDict(metaclass, []object.Value{name, bases.Value(), namespace}, keywords)
	if err != nil {
		return object.Null, err
	}
	return class, checkClassCell(t, cell, name, class)
}

// resolveBases replaces each base that is not a class by its __mro_entries__. It returns written if there is none.
func resolveBases(t *object.Thread, written *object.Tuple) (*object.Tuple, error) {
	var bases []object.Value
	replaced := false
	for _, base := range written.Items() {
		method := object.Null
		if base.Kind() != object.KindType {
			var err error
			if method, err = t.LookupAttr(base, nameMROEntries); err != nil {
				return nil, err
			}
		}
		if method.IsNull() {
			bases = append(bases, base)
			continue
		}
		result, err := t.Call(method, written.Value())
		if err != nil {
			return nil, err
		}
		entries, ok := result.AsTuple()
		if !ok {
			return nil, object.TypeError.Errorf("__mro_entries__ must return a tuple")
		}
		bases, replaced = slices.Concat(bases, entries.Items()), true
	}
	if !replaced {
		return written, nil
	}
	return object.NewTuple(bases...), nil
}

// takeMetaclass removes the metaclass from the keywords, and returns the most derived of it and the bases' own.
func takeMetaclass(t *object.Thread, keywords *object.Dict, bases *object.Tuple) (object.Value, error) {
	var given object.Value
	if keywords != nil {
		given = keywords.DeleteStr(t, nameMetaclass)
	}
	if given.IsNull() {
		if given = object.TypeType.Value(); bases.Len() > 0 {
			given = bases.At(0).Type().Value()
		}
	}
	winner, isClass := given.AsType()
	if !isClass {
		return given, nil
	}
	winner, err := typetype.MostDerivedMetaclass(winner, bases)
	return object.ValueOrNone(winner), err
}

func prepare(t *object.Thread, metaclass, name object.Value, bases *object.Tuple, keywords *object.Dict) (object.Value, error) {
	if metaclass == object.TypeType.Value() {
		return object.NewDict().Value(), nil
	}
	method, err := t.LookupAttr(metaclass, namePrepare)
	if err != nil || method.IsNull() {
		return object.NewDict().Value(), err
	}
	namespace, err := t.CallDict(method, []object.Value{name, bases.Value()}, keywords)
	if err != nil || namespace.IsMapping() {
		return namespace, err
	}
	owner := "<metaclass>"
	if class, ok := metaclass.AsType(); ok {
		owner = class.MessageName()
	}
	return object.Null, object.TypeError.Errorf("%s.__prepare__() must return a mapping, not %s", owner, namespace.TypeName())
}

// checkClassCell catches a metaclass that kept __classcell__ from type.__new__, which would break super().
func checkClassCell(t *object.Thread, cell, name, class object.Value) error {
	if class.Kind() != object.KindType || !cell.Is(object.CellType) {
		return nil
	}
	switch contents := object.Cast[object.Cell](cell).Contents; contents {
	case class:
		return nil
	case object.Null:
		return t.Errorf(object.RuntimeError, "__class__ not set defining %s as %s. Was __classcell__ propagated to type.__new__?", name, class)
	default:
		return t.Errorf(object.TypeError, "__class__ set to %s defining %s as %s", contents, name, class)
	}
}
