package generics

import (
	"slices"

	"github.com/krait/krait/internal/object"
)

var (
	nameArgs       = object.Intern("__args__")
	nameModule     = object.Intern("__module__")
	nameOrigin     = object.Intern("__origin__")
	nameParameters = object.Intern("__parameters__")
	nameQualName   = object.Intern("__qualname__")
)

// lookup finds an attribute of a type argument, or gives Null. A class has the attributes of
// generics only for the sake of its instances or subscripts, so it is not searched.
func lookup(t *object.Thread, arg object.Value, name string) (object.Value, error) {
	if arg.Kind() == object.KindType {
		return object.Null, nil
	}
	return t.LookupAttr(arg, object.Intern(name))
}

// nestedArgs returns the items of an argument that is a list or tuple, as in Callable[[T], R].
func nestedArgs(arg object.Value) ([]object.Value, bool) {
	if list, ok := arg.AsList(); ok {
		return list.ToTuple().Items(), true
	}
	if tuple, ok := arg.AsTuple(); ok {
		return tuple.Items(), true
	}
	return nil, false
}

// A generic is the part that an alias and a union share: type arguments that may hold parameters.
type generic struct {
	object.UnionLike
	params *object.Tuple // found when first needed
}

//py:getter GenericAlias.__args__ member
//py:getter Union.__args__ member
func arguments(self object.Value) *object.Tuple { return object.Cast[generic](self).Args }

// The type parameters that the arguments mention.
//
//py:getter GenericAlias.__parameters__
//py:getter Union.__parameters__
func parameters(t *object.Thread, self object.Value) (*object.Tuple, error) {
	g := object.Cast[generic](self)
	if g.params == nil {
		params, err := collectParams(t, nil, g.Args.Items())
		if err != nil {
			return nil, err
		}
		g.params = object.NewTuple(params...)
	}
	return g.params, nil
}

// collectParams adds to params those that args mention, in order of first appearance.
func collectParams(t *object.Thread, params, args []object.Value) ([]object.Value, error) {
	if err := t.Enter(" while collecting type parameters"); err != nil {
		return nil, err
	}
	defer t.Leave()
	for _, arg := range args {
		inner, err := paramsOf(t, arg)
		if nested, ok := nestedArgs(arg); ok && inner == nil && err == nil {
			params, err = collectParams(t, params, nested)
		}
		if err != nil {
			return nil, err
		}
		for _, p := range inner {
			if !slices.Contains(params, p) {
				params = append(params, p)
			}
		}
	}
	return params, nil
}

// paramsOf returns an argument itself if it is a parameter, and otherwise those it declares.
func paramsOf(t *object.Thread, arg object.Value) ([]object.Value, error) {
	if method, err := lookup(t, arg, "__typing_subst__"); err != nil || !method.IsNull() {
		return []object.Value{arg}, err
	}
	declared, err := lookup(t, arg, "__parameters__")
	if tuple, ok := declared.OrNone().AsTuple(); ok {
		return tuple.Items(), err
	}
	return nil, err
}

func asArguments(v object.Value) *object.Tuple {
	if tuple, ok := v.AsTuple(); ok {
		return tuple
	}
	return object.NewTuple(v)
}

// spreadFixedTuples replaces each *tuple[a, b] with a, b.
func spreadFixedTuples(t *object.Thread, args *object.Tuple) (*object.Tuple, error) {
	var spread []object.Value
	for _, arg := range args.Items() {
		inner, err := lookup(t, arg, "__typing_unpacked_tuple_args__")
		if err != nil {
			return nil, err
		}
		if items, ok := inner.OrNone().AsTuple(); ok && (items.Len() == 0 || items.At(items.Len()-1) != object.Ellipsis) {
			spread = append(spread, items.Items()...)
		} else {
			spread = append(spread, arg)
		}
	}
	return object.NewTuple(spread...), nil
}

// A substitution gives each type parameter a value.
type substitution struct{ params, values []object.Value }

// subscript returns the arguments of an alias or a union, with its parameters filled in.
func subscript(t *object.Thread, self, given object.Value) (*object.Tuple, error) {
	params, err := parameters(t, self)
	if err != nil {
		return nil, err
	}
	if params.Len() == 0 {
		return nil, t.Errorf(object.TypeError, "%s is not a generic class", self)
	}
	values, err := spreadFixedTuples(t, asArguments(given))
	for i := 0; i < params.Len() && err == nil; i++ {
		var prepare, prepared object.Value
		if prepare, err = lookup(t, params.At(i), "__typing_prepare_subst__"); !prepare.IsAbsent() {
			prepared, err = t.Call(prepare, self, values.Value())
			values = asArguments(prepared.OrNone())
		}
	}
	if err != nil {
		return nil, err
	}
	if values.Len() != params.Len() {
		amount := "few"
		if values.Len() > params.Len() {
			amount = "many"
		}
		return nil, t.Errorf(object.TypeError, "Too %s arguments for %s; actual %d, expected %d", amount, self, values.Len(), params.Len())
	}
	args, err := substitution{params.Items(), values.Items()}.inAll(t, arguments(self).Items())
	return object.NewTuple(args...), err
}

func (s substitution) inAll(t *object.Thread, args []object.Value) (results []object.Value, err error) {
	if err := t.Enter(" while substituting type parameters"); err != nil {
		return nil, err
	}
	defer t.Leave()
	for _, arg := range args {
		result, err := s.in(t, arg)
		if err != nil {
			return nil, err
		}
		marker, err := lookup(t, arg, "__typing_is_unpacked_typevartuple__")
		variadic := false
		if !marker.IsNull() {
			variadic, err = t.Truth(marker)
		}
		switch items, isTuple := result.AsTuple(); {
		case err != nil:
			return nil, err
		case !variadic:
			results = append(results, result)
		case isTuple:
			results = append(results, items.Items()...)
		default:
			return nil, object.TypeError.Errorf("expected __typing_subst__ of %s objects to return a tuple, not %s", arg.Type().FullName(), result.Type().FullName())
		}
	}
	return results, nil
}

func (s substitution) in(t *object.Thread, arg object.Value) (object.Value, error) {
	if nested, ok := nestedArgs(arg); ok {
		items, err := s.inAll(t, nested)
		if arg.Kind() == object.KindList {
			return object.NewList(items...).Value(), err
		}
		return object.NewTuple(items...).Value(), err
	}
	method, err := lookup(t, arg, "__typing_subst__")
	if i := slices.Index(s.params, arg); i >= 0 && !method.IsNull() {
		return t.Call(method, s.values[i])
	}
	if err != nil || !method.IsNull() {
		return arg, err
	}
	inner, err := paramsOf(t, arg)
	if err != nil || len(inner) == 0 {
		return arg, err
	}
	var values []object.Value
	for _, p := range inner {
		value := p
		if i := slices.Index(s.params, p); i >= 0 {
			value = s.values[i]
		}
		if several, ok := value.AsTuple(); ok && p.Type().Slots.Iter != nil {
			values = append(values, several.Items()...)
		} else {
			values = append(values, value)
		}
	}
	return t.GetItem(arg, object.NewTuple(values...).Value())
}
