package lower

import (
	"cmp"

	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
)

// Dispatch on an object's shape often leaves a value that is one of a few constants, such as its class.
// What is computed from that alone is computed now for each of them. So the name that a visitor builds
// from a class's name, and the method that it then looks up, cost nothing.

// choices lists the constants that v may be, or returns nil if it may be anything else.
func choices(v *ssa.Value) (all []object.Value) {
	if value, ok := known(v); ok {
		return []object.Value{value}
	}
	if v.Op != ssa.Phi || len(v.Args) < 2 || v.Ref == isLoopVariable {
		return nil
	}
	for _, arg := range v.Args {
		value, ok := known(arg)
		if !ok {
			return nil
		}
		all = append(all, value)
	}
	return all
}

// isLoopVariable is the Ref of a loop's phis, which may yet gain arguments.
var isLoopVariable any = new(bool)

// mapChoices applies a function to each constant that v may be. It returns nil if v is not such a choice,
// or the function gives Null.
func (tr *translator) mapChoices(v *ssa.Value, f func(object.Value) object.Value) *ssa.Value {
	var results []*ssa.Value
	for _, choice := range choices(v) {
		result := f(choice)
		if result.IsNull() {
			return nil
		}
		results = append(results, tr.constant(result))
	}
	switch len(results) {
	case 0:
		return nil
	case 1:
		return results[0]
	}
	return tr.NewPhi(v.Block, results...)
}

// className is cls.__name__, for good, or Null.
func (tr *translator) className(class object.Value) object.Value {
	cls, ok := class.AsType()
	if !ok || !tr.inherits(class.Type(), object.TypeType, "__name__", "__getattribute__") {
		return object.Null
	}
	tr.lookUp(cls, "__name__") // renaming a class retires its bindings
	if cls.Name != nil {
		return cls.Name.Value()
	}
	return object.Intern(cls.ShortName()).Value()
}

// joinChoices is a + b for short strs, of which one is a constant and the other a choice, or nil.
func (tr *translator) joinChoices(a, b *ssa.Value) *ssa.Value {
	const longest = 80
	join := func(x, y object.Value) object.Value {
		if !x.Is(object.StrType) || !y.Is(object.StrType) || object.Cast[object.Str](x).Len()+object.Cast[object.Str](y).Len() > longest {
			return object.Null
		}
		return object.StrValue(object.Cast[object.Str](x).Text() + object.Cast[object.Str](y).Text())
	}
	if x, ok := known(a); ok {
		return tr.mapChoices(b, func(y object.Value) object.Value { return join(x, y) })
	}
	if y, ok := known(b); ok {
		return tr.mapChoices(a, func(x object.Value) object.Value { return join(x, y) })
	}
	return nil
}

// getattr is the builtin, with or without a default.
func (tr *translator) getattr(args []input, general func() *ssa.Value) *ssa.Value {
	owner, name := args[0], args[1]
	if constant, ok := known(name.Value); ok && len(args) == 3 {
		return tr.ifPresent(owner, name.Value, general, nil, args[2].Value)
	} else if ok && constant.Is(object.StrType) {
		value, _ := tr.getAttribute(owner, object.Cast[object.Str](constant).Interned(), false, single(general))
		return value
	}
	return tr.valueByShape(owner.Value, owner.seen, general, func(shape *object.Shape) valuePath {
		method := tr.mapChoices(name.Value, func(name object.Value) object.Value {
			if !name.Is(object.StrType) || shape.UsesDict {
				return object.Null
			}
			access := shape.Getter(object.Cast[object.Str](name).Interned())
			if access.Kind != object.AccessMethod || asFunction(access.Found) == nil || !tr.steadyAccess(access) {
				return object.Null
			}
			return access.Found
		})
		if method == nil {
			return nil
		}
		return func(*ssa.Value) *ssa.Value {
			bound, _ := tr.bind(method, owner.Value, false)
			return bound
		}
	})
}

// ifPresent is hasattr, or getattr with a default if present is nil.
func (tr *translator) ifPresent(owner input, nameValue *ssa.Value, general func() *ssa.Value, present, absent *ssa.Value) *ssa.Value {
	constant, ok := known(nameValue)
	if !ok || !constant.Is(object.StrType) {
		return general()
	}
	name := object.Cast[object.Str](constant).Interned()
	return tr.valueByShape(owner.Value, owner.seen, general, func(shape *object.Shape) valuePath {
		if shape.Kind == object.KindType || shape.Kind == object.KindModule {
			return nil
		}
		switch access := shape.Getter(name); {
		case access.Kind == object.AccessValue && access.Found.IsNull():
			if !shape.UsesDict && tr.steadyAccess(access) && tr.lookUp(shape.Type, "__getattr__").IsNull() {
				return func(*ssa.Value) *ssa.Value { return absent }
			}
		case access.Kind == object.AccessDescriptor && tr.canFinish() && tr.confident() && tr.steadyAccess(access) &&
			tr.lookUp(shape.Type, "__getattr__").IsNull():
			return tr.unlessMissing(tr.descriptorPath(access.Found, owner, shape.Type), present, absent)
		case access.Kind == object.AccessSlot, access.Kind == object.AccessValue, access.Kind == object.AccessMethod:
			if get := tr.getterPath(owner, shape, name, false); get != nil {
				return func(needs *ssa.Value) *ssa.Value {
					value, _ := get(needs)
					return cmp.Or(present, value)
				}
			}
		}
		return nil
	})
}

// unlessMissing is ifPresent for a descriptor, which may raise AttributeError. Get may be nil.
func (tr *translator) unlessMissing(get path, present, absent *ssa.Value) valuePath {
	if get == nil {
		return nil
	}
	how := finisher{
		extras: []*ssa.Value{cmp.Or(present, tr.Null()), absent},
		run: func(_ *object.Thread, value object.Value, answers []object.Value) (object.Value, error) {
			return cmp.Or(answers[0], value), nil
		},
		rescue: func(_ *object.Thread, failure error, answers []object.Value) (object.Value, error) {
			return answers[1], object.Suppress(failure, object.AttributeError)
		},
	}
	return func(*ssa.Value) *ssa.Value {
		return tr.completing(how, func() *ssa.Value {
			value, _ := get()
			return cmp.Or(present, value)
		})
	}
}
