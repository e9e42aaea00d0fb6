package vm

import (
	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// sys.settrace and sys.setprofile cost nothing while they are off. A tracing
// thread stays poked, so each call takes the slow path, which sets the Traced bit
// of the routine's instructions. Register code leaves out bytecode that a line
// event may belong to, so each step walks the bytecode from the last one.

var (
	eventCall      = object.Intern("call")
	eventLine      = object.Intern("line")
	eventReturn    = object.Intern("return")
	eventException = object.Intern("exception")

	eventNativeCall      = object.Intern("c_call")
	eventNativeReturn    = object.Intern("c_return")
	eventNativeException = object.Intern("c_exception")
)

// SetHooks gives the running thread its trace and profile functions, either of which may be Null.
func SetHooks(t *thread, trace, profile value) {
	t.TraceFunc, t.ProfileFunc = trace, profile
	tracing := !trace.IsNull() || !profile.IsNull()
	if tracing == t.Tracing {
		return
	}
	if t.SetTracing(tracing); !tracing {
		Of(t).tracers.Add(-1)
		return
	}
	Of(t).tracers.Add(1)
	for f := t.CurrentFrame(); f != nil; f = f.Back {
		follow(t, (*frame)(f)).Line = int32(f.Line())
	}
}

// follow starts to trace a frame from where it is.
func follow(t *thread, f *frame) *object.TracePosition {
	if r := f.routine(); r.Instructions[0].Form&regcode.Traced == 0 {
		for pc := len(r.Instructions) - 1; pc >= 0; pc-- {
			r.Instructions[pc].Form |= regcode.Traced
		}
	}
	position := &object.TracePosition{PC: f.PC, Line: -1, Restart: -1, Event: -1}
	t.FrameObject(f.core()).Position = position
	return position
}

// traceEntry reports a call, or the resumption of a generator.
func traceEntry(t *thread, f *frame) error {
	if t.InHook {
		return nil
	}
	if position := follow(t, f); f.at(f.PC).Op == regcode.Yield {
		position.Line = int32(f.core().Line())
	}
	if err := profile(t, f, eventCall, object.None); err != nil || t.TraceFunc.IsNull() {
		return err
	}
	return trace(t, f, t.TraceFunc, eventCall, object.None)
}

// traceStep reports what has happened since the frame's last instruction, and what this one is about to do.
func traceStep(t *thread, f *frame, in *instruction) error {
	if Of(t).tracers.Load() == 0 {
		for pc := range f.routine().Instructions {
			f.at(int32(pc)).Form &^= regcode.Traced
		}
	}
	if !t.Tracing || t.InHook || in.Op == regcode.Enter || f.Object == nil || f.Object.Position == nil {
		return nil
	}
	position := f.Object.Position
	if position.Suspended {
		f.PC = position.PC
		if err := traceEntry(t, f); err != nil {
			return err
		}
		f.PC, position = in.PC, f.Object.Position
	}
	if err := endNativeCall(t, f, eventNativeReturn); err != nil {
		return err
	}
	if err := traceLines(t, f, position, in); err != nil {
		return err
	}
	switch in.Op {
	case regcode.Call, regcode.CallKw, regcode.CallSpread:
		if position.Native = nativeCallee(f, in); !position.Native.IsNull() {
			return profile(t, f, eventNativeCall, position.Native)
		}
	case regcode.Return, regcode.Finish, regcode.Yield:
		position.Suspended = in.Op == regcode.Yield
		return traceExit(t, f, f.get(in.B))
	}
	return nil
}

func traceExit(t *thread, f *frame, result value) error {
	if err := trace(t, f, f.Object.Trace, eventReturn, result); err != nil {
		return err
	}
	return profile(t, f, eventReturn, result)
}

// traceLines follows the bytecode from the last instruction to this one, and reports each line that it enters.
func traceLines(t *thread, f *frame, position *object.TracePosition, in *instruction) error {
	code, last, goal := f.Routine.Code.Instructions, f.at(position.PC), f.core().Offset()
	offset := int(position.Restart)
	jumps := offset < 0 && last.Op.Jumps() && (in.PC != last.PC+1 || last.Op.EndsFlow())
	if offset < 0 {
		for offset = int(f.Routine.Offsets[last.PC]); offset > 0 && jumps && bytecode.Op(code[offset-2]) == bytecode.ExtendedArg; {
			offset -= 2
		}
	}
	visited := position.Restart < 0
	position.PC, position.Restart = in.PC, -1
	for ; offset < len(code) && (jumps || offset <= goal); visited = false {
		current := bytecode.Decode(code, offset)
		if !visited {
			if err := reachLine(t, f, position, current.Offset); err != nil {
				return err
			}
		}
		if offset = current.Next; jumps && current.Op.Jumps() {
			jumps, offset = false, current.Target()
			if current.Op == bytecode.JumpBackward {
				position.Line = -1 // a loop on one line reports it each time round
			}
		}
	}
	return nil
}

func reachLine(t *thread, f *frame, position *object.TracePosition, offset int) error {
	line, previous := f.routine().LineAt(offset), position.Line
	if position.Line = line; line < 0 || line == previous || f.Object.SkipLines {
		return nil
	}
	position.Event = int32(offset)
	defer func() { position.Event = -1 }()
	return trace(t, f, f.Object.Trace, eventLine, object.None)
}

// traceRaise reports an exception in a frame. An error from a hook takes its place.
func traceRaise(t *thread, f *frame, exc *object.Exception, again bool) *object.Exception {
	if t.InHook || f.Object == nil || f.Object.Position == nil {
		return exc
	}
	var err error
	if f.Object.Position.Suspended { // it was thrown in
		err = traceEntry(t, f)
	}
	if err == nil {
		err = endNativeCall(t, f, eventNativeException)
	}
	if err == nil && !again {
		details := object.NewTuple(exc.Type().Value(), exc.Value(), object.ValueOrNone(exc.Traceback))
		err = trace(t, f, f.Object.Trace, eventException, details.Value())
	}
	if handler, found := f.Routine.Code.HandlerAt(f.core().Offset()); found {
		f.Object.Position.Restart = int32(handler.Target)
	} else if err == nil {
		f.Object.Position.Event = f.Routine.Offsets[raisingPC(f)]
		err = traceExit(t, f, object.None)
		f.Object.Position.Event = -1
	}
	if err != nil {
		return t.ToException(err)
	}
	return exc
}

// nativeCallee returns the built-in function or method that a call is of, or Null.
func nativeCallee(f *frame, in *instruction) value {
	callable := f.get(in.B)
	if callable.Is(object.BuiltinType) {
		return callable
	}
	if !callable.Is(object.MethodDescriptorType) || in.Op == regcode.CallSpread {
		return null
	}
	method := object.Cast[object.MethodDescriptor](callable)
	for _, operand := range f.list(in) {
		if self := f.get(operand); !self.IsNull() {
			if self.IsInstance(method.Owner) {
				return method.BindTo(self).Value()
			}
			break
		}
	}
	return null
}

func endNativeCall(t *thread, f *frame, event *object.Str) error {
	callee := f.Object.Position.Native
	if callee.IsNull() {
		return nil
	}
	f.Object.Position.Native = null
	return profile(t, f, event, callee)
}

func callHook(t *thread, f *frame, hook value, event *object.Str, argument value) (value, error) {
	t.InHook = true
	defer func() { t.InHook = false }()
	return t.Call(hook, f.Object.Value(), event.Value(), argument)
}

// trace calls a trace function, whose result becomes the frame's. One that raises is removed.
func trace(t *thread, f *frame, hook value, event *object.Str, argument value) error {
	if hook.IsNull() || t.TraceFunc.IsNull() {
		return nil
	}
	next, err := callHook(t, f, hook, event, argument)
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
	_, err := callHook(t, f, t.ProfileFunc, event, argument)
	if err != nil {
		SetHooks(t, t.TraceFunc, null)
	}
	return err
}
