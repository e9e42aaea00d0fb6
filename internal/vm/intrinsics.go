package vm

import (
	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// Constructors make the objects that bytecode builds but the VM never looks into.
type Constructors struct {
	// Typing1 and Typing2 run the intrinsics of type parameters and type aliases.
	Typing1       func(t *object.Thread, intrinsic int, v object.Value) (object.Value, error)
	Typing2       func(t *object.Thread, intrinsic int, a, b object.Value) (object.Value, error)
	Template      func(t *object.Thread, strings, interpolations object.Value) (object.Value, error)
	Interpolation func(t *object.Thread, v, expression object.Value, conversion int, spec object.Value) (object.Value, error)
}

func buildTemplate(t *thread, f *frame, in *instruction) (value, error) {
	return Of(t).constructors.Template(t, f.get(in.B), f.get(in.C))
}

func buildInterpolation(t *thread, f *frame, in *instruction) (value, error) {
	parts := f.list(in)
	return Of(t).constructors.Interpolation(t, f.get(parts[0]), f.get(parts[1]), int(in.Sub), f.get(parts[2]))
}

var nameBuildClass = object.Intern("__build_class__")

// loadBuiltin returns the originals, whatever the program has done to their names.
func loadBuiltin(t *thread, f *frame, in *instruction) (value, error) {
	switch in.Sub {
	case bytecode.CommonAssertionError:
		return object.AssertionError.Value(), nil
	case bytecode.CommonNotImplementedError:
		return object.NotImplementedError.Value(), nil
	case bytecode.CommonTuple:
		return object.TupleType.Value(), nil
	case bytecode.CommonAll:
		return originalBuiltin(t, "all"), nil
	case bytecode.CommonAny:
		return originalBuiltin(t, "any"), nil
	case regcode.BuildClass:
		function, err := lookupName(t, f.Function.Builtins, nameBuildClass)
		if function.IsNull() && err == nil {
			err = object.NameError.Errorf("__build_class__ not found")
		}
		return function, err
	}
	return null, wrongOperand(in)
}

// originalBuiltin returns a function of the builtins module, or, if that has
// been replaced, something that no name is bound to.
func originalBuiltin(t *thread, name string) value {
	v := t.Interp.Builtins.GetText(name)
	if !v.IsNull() && v.Is(object.BuiltinType) {
		builtin := object.Cast[object.Builtin](v)
		if builtin.Def.Name == name && builtin.Self.OrNone().Kind() == object.KindModule && builtin.Self.ExistingDict() == t.Interp.Builtins {
			return v
		}
	}
	return object.Retired
}

func intrinsic1(t *thread, f *frame, in *instruction) (value, error) {
	v := f.get(in.B)
	switch in.Sub {
	case bytecode.IntrinsicPrint:
		hook := t.Interp.Sys.GetText("displayhook")
		if hook.IsNull() {
			return null, object.RuntimeError.Errorf("lost sys.displayhook")
		}
		return t.Call(hook, v)
	case bytecode.IntrinsicImportStar:
		return object.None, importStar(t, f, v)
	case bytecode.IntrinsicStopIterationError:
		return strayStop(f, v), nil
	case bytecode.IntrinsicAsyncGenWrap:
		wrapped := object.New[AsyncYield](AsyncYieldType)
		wrapped.Item = v
		return wrapped.Value(), nil
	case bytecode.IntrinsicListToTuple:
		tuple, err := t.ToTuple(v)
		return object.ValueOrNone(tuple), err
	}
	return Of(t).constructors.Typing1(t, int(in.Sub), v)
}

// strayStop replaces an exception that would silently end the loop over a generator.
func strayStop(f *frame, v value) value {
	exc, ok := v.AsException()
	g := GeneratorOf(f.core())
	if ok && g != nil {
		for _, stop := range [...]*object.Type{object.StopIteration, object.StopAsyncIteration} {
			if v.IsInstance(stop) && (stop == object.StopIteration || g.Type() == object.AsyncGeneratorType) {
				return object.RuntimeError.Errorf("%s raised %s", GeneratorKind(g), stop.ShortName()).From(exc).Value()
			}
		}
	}
	return v
}

func intrinsic2(t *thread, f *frame, in *instruction) (value, error) {
	a, b := f.get(in.B), f.get(in.C)
	if in.Sub != bytecode.IntrinsicPrepReraiseStar {
		return Of(t).constructors.Typing2(t, int(in.Sub), a, b)
	}
	original, isException := a.AsException()
	results, isList := b.AsList()
	if !isException || !isList {
		return null, wrongOperand(in)
	}
	return regroup(t, original, results.ToTuple().Items())
}
