package generics

import "github.com/krait/krait/internal/object"

// What a type statement makes: a name for a type that is evaluated when first needed.
var typeAliasType = object.Define[typeAlias]("typing.TypeAliasType", nil, 0)

type typeAlias struct {
	object.Object
	name, module object.Value
	params       *object.Tuple // nil or empty if the alias is not generic
	value        lazy
}

//py:field TypeAliasType.__name__ name

//py:slot TypeAliasType.__new__(name, value, *, type_params=?)
func newTypeAlias(t *object.Thread, cls *object.Type, name *object.Str, value, typeParams object.Value) (*typeAlias, error) {
	alias := object.New[typeAlias](cls)
	alias.name, alias.module, alias.value.value = name.Value(), callerModule(t), value
	if typeParams.IsNull() {
		return alias, nil
	}
	if alias.params, _ = typeParams.AsTuple(); alias.params == nil {
		return nil, object.TypeError.Errorf("type_params must be a tuple")
	}
	seenDefault := false
	for _, p := range alias.params.Items() {
		if !isParam(p) {
			return nil, t.Errorf(object.TypeError, "Expected a type param, got %s", p)
		}
		hasDefault := object.Cast[param](p).hasDefault()
		if seenDefault && !hasDefault {
			return nil, t.Errorf(object.TypeError, "non-default type parameter '%s' follows default type parameter", p)
		}
		seenDefault = hasDefault
	}
	return alias, nil
}

//py:slot TypeAliasType.__repr__
//py:method TypeAliasType.__reduce__()
func (alias *typeAlias) getName() object.Value { return alias.name }

//py:getter TypeAliasType.__value__
func (alias *typeAlias) getValue(t *object.Thread) (object.Value, error) {
	return alias.value.get(t, object.None)
}

//py:getter TypeAliasType.evaluate_value
func (alias *typeAlias) evaluateValue() object.Value { return alias.value.function() }

//py:getter TypeAliasType.__type_params__
func (alias *typeAlias) typeParams() *object.Tuple {
	if alias.params == nil {
		return object.EmptyTuple
	}
	return alias.params
}

//py:getter TypeAliasType.__parameters__
func (alias *typeAlias) parameters(t *object.Thread) (*object.Tuple, error) {
	return unpackVariadics(t, alias.typeParams())
}

//py:getter TypeAliasType.__module__
func (alias *typeAlias) getModule() object.Value {
	if function, ok := object.As[object.Function](alias.value.evaluator.OrNone(), object.FunctionType); ok {
		return function.Module.OrNone()
	}
	return alias.module.OrNone()
}

//py:slot TypeAliasType.__getitem__
func (alias *typeAlias) getItem(args object.Value) (object.Value, error) {
	if alias.params.Len() == 0 {
		return object.Null, object.TypeError.Errorf("Only generic type aliases are subscriptable")
	}
	return NewAlias(alias.Value(), args), nil
}
