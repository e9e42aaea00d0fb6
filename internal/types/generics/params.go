package generics

import "github.com/krait/krait/internal/object"

var (
	// A variable that stands for one type.
	typeVarType = object.Define[param]("typing.TypeVar", nil, object.HasDict|object.Weakrefs)
	// A variable that stands for the parameters of a callable.
	paramSpecType = object.Define[param]("typing.ParamSpec", nil, object.HasDict|object.Weakrefs)
	// A variable that stands for any number of types.
	typeVarTupleType = object.Define[param]("typing.TypeVarTuple", nil, object.HasDict|object.Weakrefs)
	// The positional part of a ParamSpec, as in *args: P.args.
	paramSpecArgsType = object.Define[paramSpecPart]("typing.ParamSpecArgs", nil, object.Weakrefs)
	// The keyword part of a ParamSpec, as in **kwargs: P.kwargs.
	paramSpecKwargsType = object.Define[paramSpecPart]("typing.ParamSpecKwargs", nil, object.Weakrefs)
)

// A param is a type parameter of any of the three kinds.
type param struct {
	object.Object
	name                                    object.Value
	bound, constraints, fallback            lazy
	covariant, contravariant, inferVariance bool
}

//py:field TypeVar.__name__ name
//py:field TypeVar.__covariant__ covariant
//py:field TypeVar.__contravariant__ contravariant
//py:field TypeVar.__infer_variance__ inferVariance
//py:field ParamSpec.__name__ name
//py:field ParamSpec.__covariant__ covariant
//py:field ParamSpec.__contravariant__ contravariant
//py:field ParamSpec.__infer_variance__ inferVariance
//py:field TypeVarTuple.__name__ name

func isParam(v object.Value) bool {
	return v.Is(typeVarType) || v.Is(paramSpecType) || v.Is(typeVarTupleType)
}

// declareParam makes a parameter that was written in the brackets of a definition.
func declareParam(cls *object.Type, name object.Value) *param {
	p := object.New[param](cls)
	p.name, p.inferVariance = name, true
	if cls != typeVarType {
		p.fallback.value = noDefault
	}
	return p
}

//py:slot TypeVarTuple.__new__(name, *, default=?)
func newParam(t *object.Thread, cls *object.Type, name *object.Str, fallback object.Value) (*param, error) {
	p := object.New[param](cls)
	if p.name, p.fallback.value = name.Value(), fallback; fallback.IsNull() {
		p.fallback.value = noDefault
	}
	return p, t.SetAttr(p.Value(), nameModule, callerModule(t))
}

//py:slot ParamSpec.__new__(name, *, bound=?, default=?, covariant=False, contravariant=False, infer_variance=False)
func newVariantParam(t *object.Thread, cls *object.Type, name *object.Str, bound, fallback object.Value, covariant, contravariant, inferVariance bool) (*param, error) {
	if covariant && contravariant {
		return nil, object.ValueError.Errorf("Bivariant types are not supported.")
	}
	if inferVariance && (covariant || contravariant) {
		return nil, object.ValueError.Errorf("Variance cannot be specified with infer_variance.")
	}
	p, err := newParam(t, cls, name, fallback)
	p.covariant, p.contravariant, p.inferVariance = covariant, contravariant, inferVariance
	if err == nil && !bound.IsAbsent() {
		p.bound.value, err = checkType(t, bound, "Bound must be a type.")
	}
	return p, err
}

//py:slot TypeVar.__new__(name, *constraints, bound=None, default=?, covariant=False, contravariant=False, infer_variance=False)
func newTypeVar(t *object.Thread, cls *object.Type, name *object.Str, constraints []object.Value, bound, fallback object.Value, covariant, contravariant, inferVariance bool) (*param, error) {
	p, err := newVariantParam(t, cls, name, bound, fallback, covariant, contravariant, inferVariance)
	switch {
	case err != nil || len(constraints) == 0:
		return p, err
	case len(constraints) == 1:
		return nil, object.TypeError.Errorf("A single constraint is not allowed")
	case !bound.IsAbsent():
		return nil, object.TypeError.Errorf("Constraints cannot be combined with bound=...")
	}
	p.constraints.value = object.NewTuple(constraints...).Value()
	return p, nil
}

//py:slot TypeVar.__repr__
//py:slot ParamSpec.__repr__
//py:slot TypeVarTuple.__repr__
func (p *param) repr(t *object.Thread) (*object.Str, error) {
	name, err := t.Str(p.name)
	switch {
	case err != nil || p.inferVariance || p.Type() == typeVarTupleType:
		return name, err
	case p.covariant:
		return t.Concat(object.Char('+'), name)
	case p.contravariant:
		return t.Concat(object.Char('-'), name)
	}
	return t.Concat(object.Char('~'), name)
}

//py:getter TypeVar.__bound__
//py:getter ParamSpec.__bound__
func (p *param) getBound(t *object.Thread) (object.Value, error) { return p.bound.get(t, object.None) }

//py:getter TypeVar.__constraints__
func (p *param) getConstraints(t *object.Thread) (object.Value, error) {
	return p.constraints.get(t, object.EmptyTuple.Value())
}

//py:getter TypeVar.__default__
//py:getter ParamSpec.__default__
//py:getter TypeVarTuple.__default__
func (p *param) getDefault(t *object.Thread) (object.Value, error) {
	return p.fallback.get(t, noDefault)
}

//py:getter TypeVar.evaluate_bound
func (p *param) evaluateBound() object.Value { return p.bound.function() }

//py:getter TypeVar.evaluate_constraints
func (p *param) evaluateConstraints() object.Value { return p.constraints.function() }

//py:getter TypeVar.evaluate_default
//py:getter ParamSpec.evaluate_default
//py:getter TypeVarTuple.evaluate_default
func (p *param) evaluateDefault() object.Value { return p.fallback.function() }

// hasDefault tells whether the parameter has a default, without evaluating it.
//
//py:method TypeVar.has_default()
//py:method ParamSpec.has_default()
//py:method TypeVarTuple.has_default()
func (p *param) hasDefault() bool {
	return !p.fallback.evaluator.IsNull() || !p.fallback.value.IsNull() && p.fallback.value != noDefault
}

//py:method TypeVar.__reduce__()
//py:method ParamSpec.__reduce__()
//py:method TypeVarTuple.__reduce__()
func (p *param) reduce() object.Value { return p.name }

//py:method TypeVar.__mro_entries__(bases, /)
//py:method ParamSpec.__mro_entries__(bases, /)
//py:method TypeVarTuple.__mro_entries__(bases, /)
//py:method ParamSpecArgs.__mro_entries__(bases, /)
//py:method ParamSpecKwargs.__mro_entries__(bases, /)
func refuseSubclass(self, _ object.Value) error {
	return object.TypeError.Errorf("Cannot subclass an instance of %s", self.Type().ShortName())
}

//py:method TypeVar.__typing_subst__(arg, /)
//py:method ParamSpec.__typing_subst__(arg, /)
//py:method TypeVarTuple.__typing_subst__(arg, /)
func (p *param) substitute(t *object.Thread, arg object.Value) (object.Value, error) {
	switch p.Type() {
	case typeVarType:
		return callTyping(t, "_typevar_subst", p.Value(), arg)
	case paramSpecType:
		return callTyping(t, "_paramspec_subst", p.Value(), arg)
	}
	return object.Null, object.TypeError.Errorf("Substitution of bare TypeVarTuple is not supported")
}

//py:method TypeVar.__typing_prepare_subst__(alias, args, /)
//py:method ParamSpec.__typing_prepare_subst__(alias, args, /)
//py:method TypeVarTuple.__typing_prepare_subst__(alias, args, /)
func (p *param) prepareSubstitution(t *object.Thread, alias, args object.Value) (object.Value, error) {
	switch p.Type() {
	case paramSpecType:
		return callTyping(t, "_paramspec_prepare_subst", p.Value(), alias, args)
	case typeVarTupleType:
		return callTyping(t, "_typevartuple_prepare_subst", p.Value(), alias, args)
	}
	params, err := t.GetAttr(alias, nameParameters)
	if err != nil {
		return object.Null, err
	}
	index, err := t.CallMethod(params, object.Intern("index"), p.Value())
	if err != nil {
		return object.Null, err
	}
	place, _ := index.AsInt()
	given, err := t.Len(args)
	if err != nil || place < given {
		return args, err
	}
	if place > given || !p.hasDefault() {
		name, err := t.Str(alias)
		if err != nil {
			return object.Null, err
		}
		return object.Null, object.TypeError.Errorf("Too few arguments for %s; actual %d, expected at least %d", name, given, place+1)
	}
	fallback, err := p.getDefault(t)
	if err != nil {
		return object.Null, err
	}
	return t.Binary(object.Add, args, object.NewTuple(fallback).Value())
}

// unpack returns typing.Unpack[v].
func unpack(t *object.Thread, v object.Value) (object.Value, error) {
	form, err := t.ImportAttr("typing", "Unpack")
	if err != nil {
		return object.Null, err
	}
	return t.GetItem(form, v)
}

//py:slot TypeVarTuple.__iter__
//py:slot TypeAliasType.__iter__
func iterUnpacked(t *object.Thread, self object.Value) (*object.TupleIterator, error) {
	unpacked, err := unpack(t, self)
	return object.NewTuple(unpacked).Iter(), err
}

// unpackVariadics replaces each Ts among type parameters with *Ts.
func unpackVariadics(t *object.Thread, params *object.Tuple) (result *object.Tuple, err error) {
	result = object.NewTuple(params.Items()...)
	for i, p := range params.Items() {
		if p.Is(typeVarTupleType) && err == nil {
			result.Items()[i], err = unpack(t, p)
		}
	}
	return result, err
}

type paramSpecPart struct {
	object.Object
	origin object.Value
}

//py:field ParamSpecArgs.__origin__ origin
//py:field ParamSpecKwargs.__origin__ origin

//py:slot ParamSpecArgs.__new__(origin)
//py:slot ParamSpecKwargs.__new__(origin)
func newPart(cls *object.Type, origin object.Value) *paramSpecPart {
	part := object.New[paramSpecPart](cls)
	part.origin = origin
	return part
}

// Stands for the positional arguments.
//
//py:getter ParamSpec.args
func (p *param) args() *paramSpecPart { return newPart(paramSpecArgsType, p.Value()) }

// Stands for the keyword arguments.
//
//py:getter ParamSpec.kwargs
func (p *param) kwargs() *paramSpecPart { return newPart(paramSpecKwargsType, p.Value()) }

//py:slot ParamSpecArgs.__repr__
//py:slot ParamSpecKwargs.__repr__
func (part *paramSpecPart) repr(t *object.Thread) (string, error) {
	suffix := "args"
	if part.Type() == paramSpecKwargsType {
		suffix = "kwargs"
	}
	if p, ok := object.As[param](part.origin, paramSpecType); ok {
		name, _ := p.name.AsStr()
		return t.Sprintf("%s.%s", name, suffix)
	}
	return t.Sprintf("%s.%s", part.origin, suffix)
}

//py:slot ParamSpecArgs.Equality
//py:slot ParamSpecKwargs.Equality
func (part *paramSpecPart) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	if !other.Is(part.Type()) {
		return object.NotImplemented, nil
	}
	return t.Compare(op, part.origin, object.Cast[paramSpecPart](other).origin)
}
