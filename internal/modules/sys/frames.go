package sys

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/report"
)

// frameAt returns nil if there are not that many callers.
func frameAt(t *object.Thread, depth int32) *object.Frame {
	frame := t.CallStack()
	for ; depth > 0 && frame != nil; depth-- {
		frame = frame.Back
	}
	return frame
}

// getFrame returns the caller's frame, or the one that many calls further out.
//
//py:function sys._getframe(depth=0, /)
func getFrame(t *object.Thread, depth int32) (*object.FrameObject, error) {
	frame := frameAt(t, depth)
	if frame == nil {
		return nil, object.ValueError.Errorf("call stack is not deep enough")
	}
	result := t.FrameObject(frame)
	return result, t.Audit("sys._getframe", result.Value())
}

// frameModuleName returns the name of the module whose code is running that many calls out, or None.
//
//py:function sys._getframemodulename(depth=0)
func frameModuleName(t *object.Thread, depth int32) (object.Value, error) {
	err := t.Audit("sys._getframemodulename", object.Int(int(depth)))
	if frame := frameAt(t, depth); frame != nil {
		return frame.Function.Module.OrNone(), err
	}
	return object.None, err
}

// byThread maps each thread's identifier to what describe makes of it, unless that is Null.
func byThread(t *object.Thread, event string, describe func(*object.Thread) object.Value) (*object.Dict, error) {
	result, err := object.NewDict(), t.Audit(event)
	t.Pause(func() {
		for _, thread := range t.Interp.Threads() {
			if value := describe(thread); err == nil && !value.IsNull() {
				err = result.Set(t, object.Int(thread.Ident), value)
			}
		}
	})
	return result, err
}

// currentFrames maps each thread's identifier to its innermost frame.
//
//py:function sys._current_frames()
func currentFrames(t *object.Thread) (*object.Dict, error) {
	return byThread(t, "sys._current_frames", func(thread *object.Thread) object.Value {
		if frame := thread.CurrentFrame(); frame != nil {
			return thread.FrameObject(frame).Value()
		}
		return object.Null
	})
}

// currentExceptions maps each thread's identifier to the exception that it is handling, or None.
//
//py:function sys._current_exceptions()
func currentExceptions(t *object.Thread) (*object.Dict, error) {
	return byThread(t, "sys._current_exceptions", func(thread *object.Thread) object.Value { return object.ValueOrNone(thread.Handled()) })
}

// exception returns the exception that is being handled, or None.
//
//py:function sys.exception()
func exception(t *object.Thread) *object.Exception { return t.Handled() }

// exceptionInfo returns the class, instance and traceback of the exception that is being handled.
//
//py:function sys.exc_info()
func exceptionInfo(t *object.Thread) *object.Tuple { return report.Info(t.Handled()) }

// exit raises SystemExit. An int is the process's exit status, and None means 0.
// Anything else is printed, and the status is 1.
//
//py:function sys.exit(status=None, /)
func exit(t *object.Thread, status object.Value) error {
	if status.IsAbsent() {
		return object.NewError(object.SystemExit)
	}
	if args, ok := status.AsTuple(); ok {
		return t.Raise(object.SystemExit.Value(), args.Items()...)
	}
	return object.NewError(object.SystemExit, status)
}

// recursionLimit returns how deeply Python calls may nest.
//
//py:function sys.getrecursionlimit()
func recursionLimit(t *object.Thread) int { return t.Interp.RecursionLimit() }

// setRecursionLimit sets how deeply Python calls may nest.
//
//py:function sys.setrecursionlimit(limit, /)
func setRecursionLimit(t *object.Thread, limit int32) error {
	switch {
	case limit < 1:
		return object.ValueError.Errorf("recursion limit must be greater or equal than 1")
	case int(limit) <= t.Depth():
		return object.RecursionError.Errorf("cannot set the recursion limit to %d at the recursion depth %d: the limit is too low", limit, t.Depth())
	}
	t.SetRecursionLimit(int(limit))
	return nil
}
