package vm

import (
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// A reraised exception already has the current frame in its traceback.
type reraised struct{ *object.Exception }

// An escaped exception has already left the current frame, which machine code was running.
type escaped struct{ *object.Exception }

// Escaped is how a Tier says that a frame which it took over has ended with an error.
func Escaped(t *thread, err error) error { return escaped{Chain(t, err)} }

// Chain returns the exception for an error, with its context.
func Chain(t *thread, err error) *object.Exception {
	exc, ok := err.(*object.Exception)
	if !ok {
		exc = t.ToException(err)
	}
	if !exc.Chained {
		exc.SetContext(t.Handled())
	}
	return exc
}

// unwrap returns the exception behind an operation's error, and whether its traceback already has the frame.
func unwrap(t *thread, err error) (exc *object.Exception, traced bool) {
	if again, ok := err.(reraised); ok {
		return again.Exception, true
	}
	return Chain(t, err), false
}

// unwind carries an error up from f. It returns the frame that handles it, with
// its PC at the handler, or the exception once it leaves a frame that Go called.
func unwind(t *thread, f *frame, err error) (*frame, error) {
	if ended, ok := err.(escaped); ok {
		exit, caller := f.Exit, f.back()
		if leave(t, f); exit == toGo {
			return nil, ended.Exception
		}
		f, err = caller, ended.Exception
	}
	exc, traced := unwrap(t, err)
	for ; ; traced = false {
		r := f.routine()
		if r.Compiled != nil {
			Of(t).Tier.Raised(f.core(), exc)
		}
		if !traced {
			entry := object.NewTraceback(exc.Traceback, t.FrameObject(f.core()), f.core().Offset(), -1)
			t.Fence() // several threads may raise one exception
			exc.Traceback = entry
		}
		if t.Tracing {
			exc = traceRaise(t, f, exc, traced)
		}
		if len(r.Handlers) > 0 && t.IsStopped() {
			exitNativeManagers(t, f)
		} else if len(r.Handlers) > 0 {
			if handler := r.HandlerAt(f.PC); handler != nil {
				enterHandler(f, handler, exc)
				return f, nil
			}
		}
		f.PC = raisingPC(f)
		exit, caller := f.Exit&^ofGenerator, f.back()
		leave(t, f)
		if exit == toGo {
			return nil, exc
		}
		f = caller
	}
}

// exitNativeManagers is all that a stopped thread does for a frame's handlers: it leaves the with
// statements whose __exit__ is written in Go, so that locks are not held for ever.
func exitNativeManagers(t *thread, f *frame) {
	r, pc := f.routine(), f.PC
	for range r.Handlers {
		handler := r.HandlerAt(pc)
		if handler == nil {
			return
		}
		pc = handler.Target
		code := r.Instructions[pc:]
		first := slices.IndexFunc(code, func(in instruction) bool { return in.Op != regcode.PushHandled && in.Op != regcode.Move })
		if first < 0 || code[first].Op != regcode.ExitWith {
			continue
		}
		operands := f.list(&code[first])
		exit, manager, stop := f.get(operands[0]).OrNone(), f.get(operands[1]), object.StopError(t.Leash().Reason())
		if exit.Is(object.MethodDescriptorType) && !manager.IsNull() && manager.IsInstance(object.Cast[object.MethodDescriptor](exit).Owner) {
			exit = object.Cast[object.MethodDescriptor](exit).BindTo(manager).Value()
		}
		if method := object.Cast[object.Builtin](exit); exit.Is(object.BuiltinType) && method.TakesSelf { // Call would refuse
			_, _ = method.Func(t, []value{method.Self, stop.Type().Value(), stop.Value(), object.None}, nil)
		}
	}
}

func enterHandler(f *frame, handler *regcode.Handler, exc *object.Exception) {
	register := handler.Register
	if handler.WantsPC {
		f.set(register, object.SmallInt(int(raisingPC(f))))
		register++
	}
	f.set(register, exc.Value())
	f.PC = handler.Target
}

// raisingPC looks through a Reraise to the instruction that first raised.
func raisingPC(f *frame) int32 {
	if in := f.at(f.PC); in.Op == regcode.Reraise {
		if origin := f.get(in.C); origin.IsSmallInt() && uint(origin.SmallInt()) < uint(len(f.routine().Instructions)) {
			return int32(origin.SmallInt())
		}
	}
	return f.PC
}

// instantiate returns the exception that `raise v` means, or nil if v is not one.
func instantiate(t *thread, v value) (*object.Exception, error) {
	if v.IsExceptionClass() {
		return t.Instantiate(v)
	}
	exc, _ := v.AsException()
	return exc, nil
}

func raise(t *thread, f *frame, in *instruction) (value, error) {
	return null, Raise(t, f.get(in.B), f.get(in.C))
}

// Raise returns the error for `raise operand from cause`, where either may be Null.
func Raise(t *thread, operand, cause value) error {
	if operand.IsNull() {
		if handled := t.Handled(); handled != nil {
			return reraised{handled}
		}
		return object.RuntimeError.Errorf("No active exception to reraise")
	}
	exc, err := instantiate(t, operand)
	if err != nil {
		return err
	} else if exc == nil {
		return object.TypeError.Errorf("exceptions must derive from BaseException")
	}
	if !cause.IsNull() {
		reason, err := instantiate(t, cause)
		if err != nil {
			return err
		} else if reason == nil && !cause.IsNone() {
			return object.TypeError.Errorf("exception causes must derive from BaseException")
		}
		t.Fence()
		exc.Cause, exc.SuppressContext = reason, true
	}
	exc.SetContext(t.Handled())
	return exc
}

func reraise(_ *thread, f *frame, in *instruction) (value, error) {
	if exc, ok := f.get(in.B).AsException(); ok {
		return null, reraised{exc}
	}
	return null, wrongOperand(in)
}

func pushHandled(t *thread, f *frame, in *instruction) (value, error) {
	previous := object.ValueOrNone(t.Handling.Exception)
	t.Handling.Exception, _ = f.get(in.B).AsException()
	return previous, nil
}

func popHandled(t *thread, f *frame, in *instruction) (value, error) {
	t.Handling.Exception, _ = f.get(in.B).AsException()
	return null, nil
}

// exceptionClasses returns the classes that an except clause names.
func exceptionClasses(pattern value, scratch *[1]value) ([]value, error) {
	scratch[0] = pattern
	classes := scratch[:]
	if tuple, ok := pattern.AsTuple(); ok {
		classes = tuple.Items()
	}
	for _, class := range classes {
		if !class.IsExceptionClass() {
			return nil, object.TypeError.Errorf("catching classes that do not inherit from BaseException is not allowed")
		}
	}
	return classes, nil
}

func matchException(_ *thread, f *frame, in *instruction) (value, error) {
	classes, err := exceptionClasses(f.get(in.C), new([1]value))
	for _, class := range classes {
		if f.get(in.B).IsInstance(object.Cast[object.Type](class)) {
			return object.True, nil
		}
	}
	return object.False, err
}

func exitWith(t *thread, f *frame, in *instruction) (value, error) {
	operands := f.list(in)
	exc, ok := f.get(operands[2]).AsException()
	if !ok {
		return null, wrongOperand(in)
	}
	args := []value{exc.Type().Value(), exc.Value(), object.ValueOrNone(exc.Traceback)}
	return t.CallWithSelf(f.get(operands[0]), f.get(operands[1]), args, nil)
}
