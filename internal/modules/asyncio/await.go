package asyncio

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/vm"
)

var awaiterType = object.Define[awaiter]("_asyncio.FutureIter", nil, 0)

// An awaiter yields its future until that is done, and then returns its result.
type awaiter struct {
	object.Object
	future *Future // nil once it is closed
}

//py:slot Future.__await__
//py:slot Future.__iter__
func (f *Future) await() (*awaiter, error) {
	a := object.New[awaiter](awaiterType)
	a.future = f
	return a, f.checkReady()
}

//py:iterator FutureIter

func init() {
	awaiterType.Send = func(t *object.Thread, v, _ object.Value) (object.Value, bool, error) {
		return object.Cast[awaiter](v).advance(t)
	}
}

func (a *awaiter) advance(t *object.Thread) (result object.Value, done bool, err error) {
	switch f := a.future; {
	case f == nil:
		return object.None, true, nil
	case f.isDone():
		result, err = f.result(t)
		return result, true, err
	case f.blocking:
		return object.Null, false, object.RuntimeError.Errorf("await wasn't used with future")
	default:
		f.blocking = true
		return f.Value(), false, nil
	}
}

//py:slot FutureIter.__next__
func (a *awaiter) next(t *object.Thread) (object.Value, error) { return vm.YieldOrStop(a.advance(t)) }

//py:method FutureIter.send(value, /)
func (a *awaiter) send(t *object.Thread, _ object.Value) (object.Value, error) { return a.next(t) }

//py:method FutureIter.close()
func (a *awaiter) close() { a.future = nil }

//py:method FutureIter.throw(exception, value=?, traceback=?, /)
func (a *awaiter) throw(t *object.Thread, thrown, value, traceback object.Value) error {
	if !value.IsNull() {
		err := t.Warnf(object.DeprecationWarning, "the (type, exc, tb) signature of throw() is deprecated, use the single-arg signature instead.")
		if err != nil {
			return err
		}
	}
	exception, isInstance := thrown.AsException()
	switch {
	case !traceback.IsAbsent() && !traceback.Is(object.TracebackType):
		return object.TypeError.Errorf("throw() third argument must be a traceback")
	case isInstance && !value.IsAbsent():
		return object.TypeError.Errorf("instance exception may not have a separate value")
	case isInstance:
	case !thrown.IsExceptionClass():
		return object.TypeError.Errorf("exceptions must be classes deriving BaseException or instances of such a class")
	case value.IsAbsent():
		exception = t.ToException(t.Raise(thrown))
	case value.IsInstance(object.Cast[object.Type](thrown)):
		exception = object.Cast[object.Exception](value)
	default:
		exception = t.ToException(t.Raise(thrown, value))
	}
	if !traceback.IsAbsent() {
		exception.Traceback = object.Cast[object.Traceback](traceback)
	}
	a.close()
	return exception
}
