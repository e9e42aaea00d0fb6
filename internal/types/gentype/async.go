package gentype

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/vm"
)

// A step is the awaitable that one call of __anext__, asend, athrow or aclose
// returns. Awaiting it runs the asynchronous generator to its next yield.
//
//py:iterator async_generator_asend
//py:iterator async_generator_athrow
type step struct {
	object.Object
	generator *object.Generator
	method    stepMethod
	sent      object.Value  // for asend
	thrown    *object.Tuple // the arguments of athrow
	started   bool
	finished  bool
}

type stepMethod uint8

const (
	asend stepMethod = iota
	athrow
	aclose
)

func (m stepMethod) String() string { return [...]string{"asend", "athrow", "aclose"}[m] }

var (
	asendType  = object.Define[step]("async_generator_asend", nil, 0)
	athrowType = object.Define[step]("async_generator_athrow", nil, 0)
)

func init() {
	asendType.IsSpent = func(v object.Value) bool { return object.Cast[step](v).started }
	athrowType.IsSpent = asendType.IsSpent
	asendType.Send, athrowType.Send = advance, advance
}

// newStep also gives the event loop its first sight of the generator.
func newStep(t *object.Thread, g *object.Generator, method stepMethod) (*step, error) {
	typ := athrowType
	if method == asend {
		typ = asendType
	}
	s := object.New[step](typ)
	s.generator, s.method, s.sent = g, method, object.None
	t.Watch(s.Value())
	if g.Async != nil {
		return s, nil
	}
	settings := vm.Async.OfThread(t)
	g.Async = &object.AsyncState{Finalizer: settings.Finalizer}
	if settings.FirstIter.IsNull() {
		return s, nil
	}
	_, err := t.Call(settings.FirstIter, g.Value())
	return s, err
}

//py:slot async_generator.__aiter__
//py:slot async_generator_asend.__await__
//py:slot async_generator_athrow.__await__
func itself(self object.Value) object.Value { return self }

//py:slot async_generator.__anext__
func asyncNext(t *object.Thread, g *object.Generator) (*step, error) { return newStep(t, g, asend) }

// asyncSend returns an awaitable that resumes the generator with a value.
//
//py:method async_generator.asend(value, /)
func asyncSend(t *object.Thread, g *object.Generator, value object.Value) (*step, error) {
	s, err := newStep(t, g, asend)
	s.sent = value
	return s, err
}

// asyncThrow returns an awaitable that raises an exception in the generator.
//
//py:method async_generator.athrow(typ, val=?, tb=?, /)
func asyncThrow(t *object.Thread, g *object.Generator, typ, val, tb object.Value) (*step, error) {
	if err := warnOfThreeArguments(t, "athrow", val); err != nil {
		return nil, err
	}
	s, err := newStep(t, g, athrow)
	s.thrown = object.NewTuple(typ, val.OrNone(), tb.OrNone())
	return s, err
}

// asyncClose returns an awaitable that raises GeneratorExit in the generator.
//
//py:method async_generator.aclose()
func asyncClose(t *object.Thread, g *object.Generator) (*step, error) { return newStep(t, g, aclose) }

//py:getter async_generator.ag_running member
func asyncRunning(g *object.Generator) bool { return g.Async != nil && g.Async.Running }

// begin checks that the step may run, and reports whether this is its start.
func (s *step) begin() (first bool, err error) {
	state := s.generator.Async
	switch {
	case s.finished && s.method == asend:
		return false, object.RuntimeError.Errorf("cannot reuse already awaited __anext__()/asend()")
	case s.finished:
		return false, object.RuntimeError.Errorf("cannot reuse already awaited aclose()/athrow()")
	case s.started:
		return false, nil
	case state.Running:
		s.finished = true
		name := s.method.String()
		if s.method == asend {
			name = "anext"
		}
		return false, object.RuntimeError.Errorf("%s(): asynchronous generator is already running", name)
	}
	s.started, state.Running = true, true
	return true, nil
}

// settle passes on what an await inside the generator yields; anything else ends the step.
func (s *step) settle(result object.Value, done bool, err error) (object.Value, bool, error) {
	if err == nil && !done && !result.Is(vm.AsyncYieldType) {
		return result, false, nil
	}
	state := s.generator.Async
	s.finished, state.Running = true, false
	if err == nil && done {
		err = object.NewError(object.StopAsyncIteration)
	}
	exited := object.Matches(err, object.StopAsyncIteration) || object.Matches(err, object.GeneratorExit)
	state.Closed = state.Closed || exited
	switch {
	case s.method == aclose && exited:
		return object.None, true, nil
	case s.method == aclose && err == nil:
		err = object.RuntimeError.Errorf("async generator ignored GeneratorExit")
	case err == nil:
		return object.Cast[vm.AsyncYield](result).Item, true, nil
	}
	return object.Null, true, err
}

//py:slot async_generator_asend.__next__
//py:slot async_generator_athrow.__next__
func (s *step) next(t *object.Thread) (object.Value, error) { return s.send(t, object.None) }

// send resumes the generator with a value.
//
//py:method async_generator_asend.send(value, /)
//py:method async_generator_athrow.send(value, /)
func (s *step) send(t *object.Thread, value object.Value) (object.Value, error) {
	return vm.YieldOrStop(advance(t, s.Value(), value))
}

func advance(t *object.Thread, self, value object.Value) (result object.Value, done bool, err error) {
	s := object.Cast[step](self)
	g := s.generator
	if s.method != asend && !s.finished && g.State == object.GeneratorFinished {
		s.started, s.finished = true, true
		return object.None, true, nil
	}
	if s.method != asend && !s.started && !s.finished && !g.Async.Running {
		if g.Async.Closed {
			s.started, s.finished = true, true
			return object.Null, true, object.NewError(object.StopAsyncIteration)
		} else if !value.IsNone() {
			return object.Null, true, object.RuntimeError.Errorf("can't send non-None value to a just-started coroutine")
		}
	}
	first, err := s.begin()
	switch {
	case err != nil:
		return object.Null, true, err
	case first && s.method == aclose:
		g.Async.Closed = true
		return s.settle(vm.Throw(t, g, object.NewError(object.GeneratorExit), false))
	case first && s.method == athrow:
		exc, err := exceptionToThrow(t, s.thrown.At(0), s.thrown.At(1), s.thrown.At(2))
		if err != nil {
			return s.settle(object.Null, false, err)
		}
		return s.settle(vm.Throw(t, g, exc, false))
	case first && value.IsNone():
		value = s.sent
	}
	return s.settle(vm.Resume(t, g, value))
}

// throw raises an exception in the generator.
//
//py:method async_generator_asend.throw(typ, val=?, tb=?, /)
//py:method async_generator_athrow.throw(typ, val=?, tb=?, /)
func (s *step) throw(t *object.Thread, typ, val, tb object.Value) (object.Value, error) {
	if _, err := s.begin(); err != nil {
		return object.Null, err
	}
	result, err := throw(t, s.generator, typ, val, tb)
	// An asynchronous generator cannot raise StopIteration, so this is its return.
	return vm.YieldOrStop(s.settle(result, err != nil, object.Suppress(err, object.StopIteration)))
}

// close raises GeneratorExit in the generator, unless this step is over.
//
//py:method async_generator_asend.close()
//py:method async_generator_athrow.close()
func (s *step) close(t *object.Thread) error {
	if s.finished {
		return nil
	}
	_, err := s.throw(t, object.GeneratorExit.Value(), object.Null, object.Null)
	if err == nil {
		return object.RuntimeError.Errorf("coroutine ignored GeneratorExit")
	}
	return object.Suppress(object.Suppress(object.Suppress(err, object.StopIteration), object.StopAsyncIteration), object.GeneratorExit)
}

//py:slot async_generator_asend.__del__
//py:slot async_generator_athrow.__del__
func (s *step) finalize(t *object.Thread) error {
	if s.started {
		return nil
	}
	return t.Warnf(object.RuntimeWarning, "coroutine method '%s' of '%s' was never awaited", s.method, s.generator.QualName)
}
