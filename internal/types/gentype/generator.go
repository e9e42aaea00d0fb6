// Package gentype holds the Python side of generators, coroutines and asynchronous generators.
package gentype

import (
	"cmp"
	"fmt"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/generics"
	"github.com/krait/krait/internal/vm"
)

//py:iterator generator

//py:slot generator.__next__
func next(t *object.Thread, g *object.Generator) (object.Value, error) {
	result, done, err := vm.Resume(t, g, object.None)
	if done && err == nil && result.IsNone() {
		return object.Null, nil
	}
	return vm.YieldOrStop(result, done, err)
}

// send resumes with a value, and returns the next one yielded.
//
//py:method generator.send(value, /)
//py:method coroutine.send(value, /)
func send(t *object.Thread, g *object.Generator, value object.Value) (object.Value, error) {
	return vm.YieldOrStop(vm.Resume(t, g, value))
}

// throw resumes by raising an exception, and returns the next value yielded.
//
//py:method generator.throw(typ, val=?, tb=?, /)
//py:method coroutine.throw(typ, val=?, tb=?, /)
func throw(t *object.Thread, g *object.Generator, typ, val, tb object.Value) (object.Value, error) {
	if err := warnOfThreeArguments(t, "throw", val); err != nil {
		return object.Null, err
	}
	exc, err := exceptionToThrow(t, typ, val, tb)
	if err != nil {
		return object.Null, err
	}
	return vm.YieldOrStop(vm.Throw(t, g, exc, true))
}

func warnOfThreeArguments(t *object.Thread, method string, val object.Value) error {
	if val.IsNull() {
		return nil
	}
	return t.Warnf(object.DeprecationWarning,
		"the (type, exc, tb) signature of %s() is deprecated, use the single-arg signature instead.", method)
}

func exceptionToThrow(t *object.Thread, typ, val, tb object.Value) (*object.Exception, error) {
	if !tb.IsAbsent() && !tb.Is(object.TracebackType) {
		return nil, object.TypeError.Errorf("throw() third argument must be a traceback object")
	}
	exc, isInstance := typ.AsException()
	switch {
	case isInstance && !val.IsAbsent():
		return nil, object.TypeError.Errorf("instance exception may not have a separate value")
	case isInstance:
	case !typ.IsExceptionClass():
		return nil, object.TypeError.Errorf("exceptions must be classes or instances deriving from BaseException, not %s", typ.TypeName())
	case val.IsAbsent():
		exc = t.ToException(t.Raise(typ))
	case val.IsInstance(object.Cast[object.Type](typ)):
		exc = object.Cast[object.Exception](val)
	case val.Kind() == object.KindTuple:
		exc = t.ToException(t.Raise(typ, object.Cast[object.Tuple](val).Items()...))
	default:
		exc = t.ToException(t.Raise(typ, val))
	}
	if !tb.IsAbsent() {
		exc.Traceback = object.Cast[object.Traceback](tb)
	}
	return exc, nil
}

// closeGenerator raises GeneratorExit inside, and returns the value that is then returned.
//
//py:method generator.close()
//py:method coroutine.close()
func closeGenerator(t *object.Thread, g *object.Generator) (object.Value, error) {
	return vm.Close(t, g)
}

//py:slot generator.__del__
//py:slot coroutine.__del__
//py:slot async_generator.__del__
func finalize(t *object.Thread, g *object.Generator) {
	var err error
	activity := "closing generator "
	switch state := g.Async; {
	case g.State == object.GeneratorFinished:
	case state != nil && !state.Finalizer.IsNull() && !state.Closed:
		_, err = t.Call(state.Finalizer, g.Value())
	case g.Type() == object.CoroutineType && g.State == object.GeneratorCreated:
		activity, err = "finalizing coroutine ", warnNeverAwaited(t, g)
	default:
		_, err = vm.Close(t, g)
	}
	if err != nil {
		t.Unraisable(err, "Exception ignored while "+activity+repr(g), object.Null)
	}
}

// warnNeverAwaited lets the warnings module add where the coroutine was made, and warns plainly if it cannot.
func warnNeverAwaited(t *object.Thread, g *object.Generator) error {
	warn, err := t.ImportAttr("warnings", "_warn_unawaited_coroutine")
	if err != nil {
		err = nil
	} else if _, err = t.Call(warn, g.Value()); err == nil || object.Matches(err, object.RuntimeWarning) {
		return err
	}
	return cmp.Or(err, t.Warnf(object.RuntimeWarning, "coroutine '%s' was never awaited", g.QualName))
}

//py:slot generator.__repr__
//py:slot coroutine.__repr__
//py:slot async_generator.__repr__
func repr(g *object.Generator) string {
	return fmt.Sprintf("<%s object %s at %#x>", g.Type().ShortName(), g.QualName, g.Value().Bits())
}

// classGetItem returns a generic alias of the class.
//
//py:classmethod generator.__class_getitem__(item, /)
//py:classmethod coroutine.__class_getitem__(item, /)
//py:classmethod async_generator.__class_getitem__(item, /)
func classGetItem(cls *object.Type, item object.Value) object.Value {
	return generics.NewAlias(cls.Value(), item)
}

//py:getter generator.__name__
//py:getter coroutine.__name__
//py:getter async_generator.__name__
func name(g *object.Generator) *object.Str { return g.Name }

//py:setter generator.__name__ deletable
//py:setter coroutine.__name__ deletable
//py:setter async_generator.__name__ deletable
func setName(g *object.Generator, v object.Value) error { return setString(&g.Name, v, "__name__") }

//py:getter generator.__qualname__
//py:getter coroutine.__qualname__
//py:getter async_generator.__qualname__
func qualName(g *object.Generator) *object.Str { return g.QualName }

//py:setter generator.__qualname__ deletable
//py:setter coroutine.__qualname__ deletable
//py:setter async_generator.__qualname__ deletable
func setQualName(g *object.Generator, v object.Value) error {
	return setString(&g.QualName, v, "__qualname__")
}

func setString(field **object.Str, v object.Value, attribute string) error {
	s, ok := v.OrNone().AsStr()
	if !ok {
		return object.WrongAttrType(attribute, "string")
	}
	*field = s
	return nil
}

//py:getter generator.gi_running
//py:getter coroutine.cr_running
func running(g *object.Generator) bool { return g.State == object.GeneratorRunning }

//py:getter generator.gi_suspended
//py:getter coroutine.cr_suspended
//py:getter async_generator.ag_suspended
func suspended(g *object.Generator) bool { return g.State == object.GeneratorSuspended }

//py:getter generator.gi_code
//py:getter coroutine.cr_code
//py:getter async_generator.ag_code
func code(g *object.Generator) *object.Code { return vm.GeneratorCode(g) }

//py:getter generator.gi_frame
//py:getter coroutine.cr_frame
//py:getter async_generator.ag_frame
func frame(t *object.Thread, g *object.Generator) *object.FrameObject {
	if f := g.Frame(); f != nil {
		return t.FrameObject(f)
	}
	return nil
}

//py:getter generator.gi_yieldfrom
//py:getter coroutine.cr_await
//py:getter async_generator.ag_await
func delegate(g *object.Generator) object.Value {
	awaited := vm.Delegate(g).OrNone()
	vm.Publish(awaited)
	return awaited
}

// sizeOf returns the bytes that the object takes with its frame.
//
//py:method generator.__sizeof__()
//py:method coroutine.__sizeof__()
//py:method async_generator.__sizeof__()
func sizeOf(g *object.Generator) int { return vm.GeneratorBytes(g) }

//py:getter coroutine.cr_origin member
func origin(g *object.Generator) object.Value {
	if state := g.Async; state != nil {
		return state.Origin.OrNone()
	}
	return object.None
}

// A coroutineWrapper is the iterator that a coroutine's __await__ returns.
//
//py:iterator coroutine_wrapper
type coroutineWrapper struct {
	object.Object
	coroutine *object.Generator
}

var coroutineWrapperType = object.Define[coroutineWrapper]("coroutine_wrapper", nil, 0)

//py:slot coroutine.__await__
func await(g *object.Generator) *coroutineWrapper {
	wrapper := object.New[coroutineWrapper](coroutineWrapperType)
	wrapper.coroutine = g
	return wrapper
}

//py:slot coroutine_wrapper.__next__
func (w *coroutineWrapper) next(t *object.Thread) (object.Value, error) { return next(t, w.coroutine) }

// send resumes the coroutine with a value.
//
//py:method coroutine_wrapper.send(value, /)
func (w *coroutineWrapper) send(t *object.Thread, value object.Value) (object.Value, error) {
	return send(t, w.coroutine, value)
}

// throw raises an exception in the coroutine.
//
//py:method coroutine_wrapper.throw(typ, val=?, tb=?, /)
func (w *coroutineWrapper) throw(t *object.Thread, typ, val, tb object.Value) (object.Value, error) {
	return throw(t, w.coroutine, typ, val, tb)
}

// close raises GeneratorExit in the coroutine.
//
//py:method coroutine_wrapper.close()
func (w *coroutineWrapper) close(t *object.Thread) (object.Value, error) {
	return vm.Close(t, w.coroutine)
}
