package objecttype

import "github.com/krait/krait/internal/object"

var (
	nameGetNewArgs   = object.Intern("__getnewargs__")
	nameGetNewArgsEx = object.Intern("__getnewargs_ex__")
	nameGetState     = object.Intern("__getstate__")
	nameItems        = object.Intern("items")
	nameReduce       = object.Intern("__reduce__")
	nameSlotNames    = object.Intern("__slotnames__")
)

// reduce describes the object for pickle's protocols 0 and 1.
//
//py:method object.__reduce__()
func reduce(t *object.Thread, self object.Value) (object.Value, error) {
	return t.CallImported("copyreg", "_reduce_ex", self, object.Int(0))
}

// reduceEx describes the object for pickle, through __reduce__ if its class overrides that.
//
//py:method object.__reduce_ex__(protocol, /)
func reduceEx(t *object.Thread, self object.Value, protocol int32) (object.Value, error) {
	method, err := t.LookupAttr(self, nameReduce)
	switch {
	case err != nil:
		return object.Null, err
	case !method.IsNull() && self.Type().Lookup(nameReduce) != object.ObjectType.Lookup(nameReduce):
		return t.Call(method)
	case protocol < 2:
		return t.CallImported("copyreg", "_reduce_ex", self, object.Int(int(protocol)))
	}
	return reduceWithNew(t, self)
}

func cannotPickle(self object.Value) error {
	return object.TypeError.Errorf("cannot pickle '%s' object", self.TypeName())
}

// reduceWithNew describes the object as a call of its class's __new__, followed by its state and items.
func reduceWithNew(t *object.Thread, self object.Value) (object.Value, error) {
	cls := self.Type()
	if cls.Slots.New == nil {
		return object.Null, cannotPickle(self)
	}
	args, kwargs, err := newArguments(t, self)
	if err != nil {
		return object.Null, err
	}
	maker, makerArgs := "__newobj__", append(append(make([]object.Value, 0, 4), cls.Value()), args.Items()...)
	if kwargs.Len() > 0 {
		maker, makerArgs = "__newobj_ex__", []object.Value{cls.Value(), args.Value(), kwargs.Value()}
	}
	function, err := t.ImportAttr("copyreg", maker)
	if err != nil {
		return object.Null, err
	}
	kind := self.Kind()
	state, err := stateOf(t, self, args == nil && kind != object.KindList && kind != object.KindDict)
	listItems, dictItems := object.None, object.None
	switch {
	case err != nil:
	case kind == object.KindList:
		listItems, err = t.Iter(self)
	case kind == object.KindDict:
		if dictItems, err = t.CallMethod(self, nameItems); err == nil {
			dictItems, err = t.Iter(dictItems)
		}
	}
	if err != nil {
		return object.Null, err
	}
	return object.NewTuple(function, object.NewTuple(makerArgs...).Value(), state, listItems, dictItems).Value(), nil
}

// newArguments asks the object what __new__ needs. Both results are nil if it does not say.
func newArguments(t *object.Thread, self object.Value) (*object.Tuple, *object.Dict, error) {
	answer, err := t.CallSpecial(self, nameGetNewArgsEx)
	if err != nil {
		return nil, nil, err
	}
	if !answer.IsNull() {
		return splitNewArguments(answer)
	}
	if answer, err = t.CallSpecial(self, nameGetNewArgs); answer.IsNull() {
		return nil, nil, err
	}
	args, ok := answer.AsTuple()
	if !ok {
		return nil, nil, object.TypeError.Errorf("__getnewargs__ should return a tuple, not '%s'", answer.TypeName())
	}
	return args, nil, nil
}

func splitNewArguments(answer object.Value) (*object.Tuple, *object.Dict, error) {
	const misfit = "%s item of the tuple returned by __getnewargs_ex__ must be a %s, not '%s'"
	pair, ok := answer.AsTuple()
	if !ok {
		return nil, nil, object.TypeError.Errorf("__getnewargs_ex__ should return a tuple, not '%s'", answer.TypeName())
	}
	if pair.Len() != 2 {
		return nil, nil, object.ValueError.Errorf("__getnewargs_ex__ should return a tuple of length 2, not %d", pair.Len())
	}
	args, ok := pair.At(0).AsTuple()
	if !ok {
		return nil, nil, object.TypeError.Errorf(misfit, "first", "tuple", pair.At(0).TypeName())
	}
	kwargs, ok := pair.At(1).AsDict()
	if !ok {
		return nil, nil, object.TypeError.Errorf(misfit, "second", "dict", pair.At(1).TypeName())
	}
	return args, kwargs, nil
}

// stateOf returns self.__getstate__(). If the state must be complete, the default refuses a layout with fields it cannot see.
func stateOf(t *object.Thread, self object.Value, complete bool) (object.Value, error) {
	method, unbound, err := t.FindMethod(self, nameGetState)
	switch {
	case err != nil:
		return object.Null, err
	case !unbound:
		return t.Call(method)
	case complete && method == object.ObjectType.Lookup(nameGetState) && self.Type().Layout != object.ObjectType:
		return object.Null, cannotPickle(self)
	}
	return t.Call(method, self)
}

// defaultState returns the attributes to pickle: a dict or None, paired with a dict of the slots if any is set.
//
//py:method object.__getstate__()
func defaultState(t *object.Thread, self object.Value) (object.Value, error) {
	state := object.None
	if self.Type().Flags&object.HasDict != 0 {
		if attributes := self.CopyAttributes(); attributes.Len() > 0 {
			state = attributes.Value()
		}
	}
	slots, err := slotValues(t, self)
	if err != nil || slots.Len() == 0 {
		return state, err
	}
	return object.NewPair(state, slots.Value()).Value(), nil
}

func slotValues(t *object.Thread, self object.Value) (*object.Dict, error) {
	cls := self.Type()
	names := cls.Dict().GetStr(nameSlotNames)
	if names.IsNull() {
		var err error
		if names, err = t.CallImported("copyreg", "_slotnames", cls.Value()); err != nil {
			return nil, err
		}
	}
	list, ok := names.AsList()
	if !ok && !names.IsNone() {
		return nil, object.TypeError.Errorf("%s.__slotnames__ should be a list or None, not %s", cls.MessageName(), names.TypeName())
	}
	if !ok || list.Len() == 0 {
		return nil, nil
	}
	values, count := object.NewDict(), list.Len()
	return values, t.ForEach(names, func(item object.Value) error {
		name, err := object.AttrName(item)
		if err != nil {
			return err
		}
		value, err := t.LookupAttr(self, name)
		if list.Len() != count {
			return object.RuntimeError.Errorf("__slotnames__ changed size during iteration")
		}
		if value.IsNull() {
			return err
		}
		return values.Set(t, item, value)
	})
}
