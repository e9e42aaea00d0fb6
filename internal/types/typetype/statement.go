package typetype

import (
	"slices"

	"github.com/krait/krait/internal/object"
)

// buildClass runs a class statement, whose body has been compiled as a function.
//
//py:function builtins.__build_class__(*args, **kwargs)
func buildClass(t *object.Thread, args []object.Value, kwargs *object.Dict) (object.Value, error) {
	switch {
	case len(args) < 2:
		return object.Null, object.TypeError.Errorf("__build_class__: not enough arguments")
	case !args[0].Is(object.FunctionType):
		return object.Null, object.TypeError.Errorf("__build_class__: func must be a function")
	case args[1].Kind() != object.KindStr:
		return object.Null, object.TypeError.Errorf("__build_class__: name is not a string")
	}
	body, name, written := object.Cast[object.Function](args[0]), args[1], object.NewTuple(args[2:]...)
	bases, err := resolveBases(t, written)
	if err != nil {
		return object.Null, err
	}
	meta, err := chooseMetaclass(t, bases, kwargs)
	if err != nil {
		return object.Null, err
	}
	namespace, err := prepareNamespace(t, meta, name, bases, kwargs)
	if err != nil {
		return object.Null, err
	}
	cell, err := t.Interp.Executor.RunCode(t, body.Code, body.Globals, namespace, body.Closure)
	if err == nil && bases != written {
		err = t.SetItem(namespace, object.Intern("__orig_bases__").Value(), written.Value())
	}
	if err != nil {
		return object.Null, err
	}
	cls, err := t.CallDict(meta, []object.Value{name, bases.Value(), namespace}, kwargs)
	if err == nil && cls.Kind() == object.KindType && cell.Is(object.CellType) {
		err = checkClassCell(t, object.Cast[object.Cell](cell).Contents, name, cls)
	}
	return cls, err
}

// resolveBases replaces each base that has __mro_entries__. It returns written itself if there is none.
func resolveBases(t *object.Thread, written *object.Tuple) (*object.Tuple, error) {
	var resolved []object.Value
	changed := false
	for i, base := range written.Items() {
		method := object.Null
		if base.Kind() != object.KindType {
			var err error
			if method, err = t.LookupAttr(base, nameMROEntries); err != nil {
				return nil, err
			}
		}
		if method.IsNull() {
			if changed {
				resolved = append(resolved, base)
			}
			continue
		}
		answer, err := t.Call(method, written.Value())
		if err != nil {
			return nil, err
		}
		entries, ok := answer.AsTuple()
		if !ok {
			return nil, object.TypeError.Errorf("__mro_entries__ must return a tuple")
		}
		if !changed {
			resolved, changed = slices.Clone(written.Items()[:i]), true
		}
		resolved = append(resolved, entries.Items()...)
	}
	if !changed {
		return written, nil
	}
	return object.NewTuple(resolved...), nil
}

// chooseMetaclass takes the metaclass out of kwargs, which may be nil, or derives it from the bases.
func chooseMetaclass(t *object.Thread, bases *object.Tuple, kwargs *object.Dict) (object.Value, error) {
	meta := object.Null
	if kwargs != nil {
		meta = kwargs.DeleteStr(t, object.Intern("metaclass"))
	}
	switch {
	case meta.IsNull() && bases.Len() == 0:
		return object.TypeType.Value(), nil
	case meta.IsNull():
		meta = bases.At(0).Type().Value()
	case meta.Kind() != object.KindType:
		return meta, nil
	}
	winner, err := mostDerivedMetaclass(object.Cast[object.Type](meta), bases)
	if err != nil {
		return object.Null, err
	}
	return winner.Value(), nil
}

func prepareNamespace(t *object.Thread, meta, name object.Value, bases *object.Tuple, kwargs *object.Dict) (object.Value, error) {
	if meta == object.TypeType.Value() {
		return prepare(nil, nil, nil).Value(), nil
	}
	method, err := t.LookupAttr(meta, namePrepare)
	if method.IsNull() {
		return object.NewDict().Value(), err
	}
	namespace, err := t.CallDict(method, []object.Value{name, bases.Value()}, kwargs)
	if err == nil && namespace.Type().Slots.GetItem == nil {
		owner := "<metaclass>"
		if cls, ok := meta.AsType(); ok {
			owner = cls.MessageName()
		}
		err = object.TypeError.Errorf("%s.__prepare__() must return a mapping, not %s", owner, namespace.TypeName())
	}
	return namespace, err
}

// prepare returns the namespace in which a class body runs.
//
//py:classmethod type.__prepare__(*args, **kwargs) as (name, bases, /, **kwds)
func prepare(_ *object.Type, _ []object.Value, _ *object.Tuple) *object.Dict {
	// Every body stores five names or so of its own accord, so the smallest table never suffices.
	const typicalNames = 10
	return object.NewDictWithRoom(typicalNames)
}

func checkClassCell(t *object.Thread, contents, name, cls object.Value) error {
	switch {
	case contents.IsNull():
		return t.Errorf(object.RuntimeError, "__class__ not set defining %s as %s. Was __classcell__ propagated to type.__new__?", name, cls)
	case contents != cls:
		return t.Errorf(object.TypeError, "__class__ set to %s defining %s as %s", contents, name, cls)
	}
	return nil
}
