package vm

import "github.com/krait/krait/internal/object"

// What sys.settrace and sys.setprofile call the events.
var (
	hookCall      = object.Intern("call")
	hookLine      = object.Intern("line")
	hookOpcode    = object.Intern("opcode")
	hookReturn    = object.Intern("return")
	hookException = object.Intern("exception")

	hookNativeCall      = object.Intern("c_call")
	hookNativeReturn    = object.Intern("c_return")
	hookNativeException = object.Intern("c_exception")
)

// SetHooks gives the running thread its trace and profile functions, either of which may be Null.
func SetHooks(t *thread, trace, profile value) {
	t.TraceFunc, t.ProfileFunc = trace, profile
	updateTracing(t)
}

// An audience is who is told of an event.
type audience uint8

const (
	toHooks audience = 1 << iota // the thread's trace and profile functions
	toTools                      // those of sys.monitoring
	toAll   = toHooks | toTools
)

// report tells of an event at an offset. The details are what sys.monitoring passes after the offset.
func report(t *thread, f *frame, to audience, event Events, offset int, details ...value) (err error) {
	if watchedByTools(t, f.routine())&event == 0 {
		to &^= toTools
	}
	if t.TraceFunc.IsNull() && t.ProfileFunc.IsNull() {
		to &^= toHooks
	}
	if to == 0 {
		return nil
	}
	position := f.Object.Position
	position.Event, position.Origin, position.Reporting = int32(offset), int32(offset), uint32(event)
	if event&(branchEvents|EventJump) != 0 {
		position.Origin = int32(details[0].SmallInt()) // the frame is there already
	}
	if to&toHooks != 0 {
		err = tellHooks(t, f, event, details)
	}
	if err == nil && to&toTools != 0 {
		err = tellTools(t, f, event, offset, details)
	}
	if position.Reporting = 0; err == nil {
		position.Event = -1
	}
	return err
}

func tellHooks(t *thread, f *frame, event Events, details []value) error {
	switch event {
	case EventStart, EventResume, EventThrow:
		if err := trace(t, f, t.TraceFunc, hookCall, object.None); err != nil {
			return err
		}
		return profile(t, f, hookCall, object.None)
	case EventReturn, EventYield, EventUnwind:
		result := details[0]
		if event == EventUnwind {
			result = object.None
		}
		if err := trace(t, f, f.Object.Trace, hookReturn, result); err != nil {
			return err
		}
		return profile(t, f, hookReturn, result)
	case EventLine:
		if !f.Object.SkipLines {
			return trace(t, f, f.Object.Trace, hookLine, object.None)
		}
	case EventInstruction:
		if f.Object.TraceOpcodes {
			return trace(t, f, f.Object.Trace, hookOpcode, object.None)
		}
	case EventRaise, EventStopIteration:
		if !f.Object.Trace.IsNull() {
			exc := object.Cast[object.Exception](details[0])
			return trace(t, f, f.Object.Trace, hookException, object.NewTuple(exc.Type().Value(), exc.Value(), object.ValueOrNone(exc.Traceback)).Value())
		}
	case EventCall:
		return profileNative(t, f, hookNativeCall, details[0], details[1])
	case EventNativeReturn:
		return profileNative(t, f, hookNativeReturn, details[0], details[1])
	case EventNativeRaise:
		return profileNative(t, f, hookNativeException, details[0], details[1])
	}
	return nil
}

func callHook(t *thread, hook value, args ...value) (value, error) {
	t.InHook = true
	defer func() { t.InHook = false }()
	return t.Call(hook, args...)
}

// trace calls a trace function, whose result becomes the frame's. One that raises is removed.
func trace(t *thread, f *frame, hook value, event *object.Str, argument value) error {
	if hook.IsNull() || t.TraceFunc.IsNull() {
		return nil
	}
	next, err := callHook(t, hook, f.Object.Value(), event.Value(), argument)
	if err != nil {
		f.Object.Trace = null
		SetHooks(t, null, t.ProfileFunc)
	} else if !next.IsNone() {
		f.Object.Trace = next
	}
	return err
}

func profile(t *thread, f *frame, event *object.Str, argument value) error {
	if t.ProfileFunc.IsNull() {
		return nil
	}
	_, err := callHook(t, t.ProfileFunc, f.Object.Value(), event.Value(), argument)
	if err != nil {
		SetHooks(t, t.TraceFunc, null)
	}
	return err
}

func profileNative(t *thread, f *frame, event *object.Str, callable, first value) error {
	if t.ProfileFunc.IsNull() {
		return nil
	}
	if builtin := NativeCallee(callable, first); builtin != nil {
		return profile(t, f, event, builtin.Value())
	}
	return nil
}

// NativeCallee returns the built-in function or method that a call with this first argument is of, or nil.
func NativeCallee(callable, first value) *object.Builtin {
	if callable.Is(object.MethodType) {
		callable = object.Cast[object.BoundMethod](callable).Func
	}
	if callable.Is(object.BuiltinType) {
		return object.Cast[object.Builtin](callable)
	}
	if method := object.Cast[object.MethodDescriptor](callable); callable.Is(object.MethodDescriptorType) && first != Missing && first.IsInstance(method.Owner) {
		return method.BindTo(first)
	}
	return nil
}
