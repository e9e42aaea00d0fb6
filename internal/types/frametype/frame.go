// Package frametype holds the Python side of frames, their f_locals, and tracebacks.
package frametype

import (
	"fmt"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/vm"
)

// inspect reads or changes a frame. One that another thread may be running, or
// popping off its stack, holds still only during a pause.
func inspect[T any](t *object.Thread, o *object.FrameObject, look func(f *object.Frame) T) T {
	if !o.Finished {
		t.CurrentFrame()
	}
	return inspectFixed(t, o, look)
}

// inspectPosition is inspect for where a frame is and what called it.
func inspectPosition[T any](t *object.Thread, o *object.FrameObject, look func(f *object.Frame) T) T {
	if !o.Finished {
		t.CallStack()
	}
	return inspectFixed(t, o, look)
}

// inspectFixed is inspect for what never changes in a frame, so the thread's machine code can go on running.
func inspectFixed[T any](t *object.Thread, o *object.FrameObject, look func(f *object.Frame) T) (result T) {
	if o.Finished || !t.Interp.Threaded || o.Thread == t && vm.GeneratorOf(o.Frame) == nil {
		return look(o.Frame)
	}
	t.Pause(func() {
		for _, thread := range t.Interp.Threads() {
			thread.CurrentFrame()
		}
		result = look(o.Frame)
	})
	return result
}

//py:getter frame.f_back
func back(t *object.Thread, o *object.FrameObject) *object.FrameObject {
	return inspectPosition(t, o, func(f *object.Frame) *object.FrameObject {
		if f.Back == nil {
			return o.Back
		}
		fresh := f.Back.Object == nil
		caller := t.FrameObject(f.Back)
		if fresh {
			caller.Thread = o.Thread
		}
		return caller
	})
}

//py:getter frame.f_code
func code(t *object.Thread, o *object.FrameObject) *object.Code {
	return inspectFixed(t, o, (*object.Frame).Code)
}

//py:getter frame.f_globals
func globals(t *object.Thread, o *object.FrameObject) *object.Dict {
	return inspectFixed(t, o, (*object.Frame).Globals)
}

//py:getter frame.f_builtins
func builtins(t *object.Thread, o *object.FrameObject) object.Value {
	return inspectFixed(t, o, func(f *object.Frame) object.Value { return f.Function.Builtins })
}

//py:getter frame.f_lasti
func lastInstruction(t *object.Thread, o *object.FrameObject) int {
	return inspectPosition(t, o, (*object.Frame).Offset)
}

//py:getter frame.f_lineno
func line(t *object.Thread, o *object.FrameObject) object.Value {
	return lineValue(inspectPosition(t, o, func(f *object.Frame) int {
		return int(vm.RoutineOf(f).LineAt(f.Offset())) // from a table, since tracing and logging ask again and again
	}))
}

func lineValue(line int) object.Value {
	if line < 0 {
		return object.None
	}
	return object.Int(line)
}

//py:setter frame.f_lineno deletable
func setLine(t *object.Thread, o *object.FrameObject, v object.Value) error {
	switch {
	case v.IsNull():
		return object.AttributeError.Errorf("cannot delete attribute")
	case !v.IsExactInt():
		return object.ValueError.Errorf("lineno must be an integer")
	}
	line, fits := v.AsInt()
	if !fits || line != int(int32(line)) {
		return object.ValueError.Errorf("lineno out of range")
	}
	return vm.Jump(t, o, line)
}

//py:getter frame.f_generator
func generator(t *object.Thread, o *object.FrameObject) *object.Generator {
	g := inspect(t, o, vm.GeneratorOf)
	vm.Publish(object.ValueOrNone(g))
	return g
}

//py:getter frame.f_locals
func locals(t *object.Thread, o *object.FrameObject) object.Value {
	return inspect(t, o, func(f *object.Frame) object.Value {
		if namespace := vm.Namespace(f); !namespace.IsNull() && !vm.InComprehension(f) {
			return namespace
		}
		return newLocalsProxy(localsProxyType, o).Value()
	})
}

//py:getter frame.f_trace
func trace(o *object.FrameObject) object.Value { return o.Trace.OrNone() }

//py:setter frame.f_trace deletable
func setTrace(o *object.FrameObject, v object.Value) {
	if o.Trace = v; v.IsNone() {
		o.Trace = object.Null
	}
}

//py:getter frame.f_trace_lines member
func tracesLines(o *object.FrameObject) bool { return !o.SkipLines }

//py:setter frame.f_trace_lines
func setTracesLines(o *object.FrameObject, on bool) { o.SkipLines = !on }

//py:field frame.f_trace_opcodes TraceOpcodes writable

//py:slot frame.__repr__
func repr(t *object.Thread, o *object.FrameObject) string {
	return inspect(t, o, func(f *object.Frame) string {
		return fmt.Sprintf("<frame at %#x, file %s, line %d, code %s>", o.Value().Bits(), text.Quote(f.Code().Filename.Text()), f.Line(), f.Code().Name)
	})
}

// clearFrame drops the frame's references to its local variables.
//
//py:method frame.clear()
func clearFrame(t *object.Thread, o *object.FrameObject) error {
	switch g := generator(t, o); {
	case g != nil && g.State == object.GeneratorSuspended:
		return object.RuntimeError.Errorf("cannot clear a suspended frame")
	case g != nil && g.State == object.GeneratorCreated:
		if _, err := g.Type().Slots.Del(t, g.Value()); err != nil {
			return err
		}
		if _, err := vm.Close(t, g); err != nil {
			return err
		}
	}
	if !o.Finished {
		return object.RuntimeError.Errorf("cannot clear an executing frame")
	}
	for i := range o.Frame.Code().LocalNames.Len() {
		*o.Frame.Register(i) = object.Null
	}
	o.Locals, o.Trace = object.Null, object.Null
	return nil
}
