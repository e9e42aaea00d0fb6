package sys

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/vm"
)

// traceFunction returns this thread's trace function, or None.
//
//py:function sys.gettrace()
func traceFunction(t *object.Thread) object.Value { return t.TraceFunc.OrNone() }

// profileFunction returns this thread's profile function, or None.
//
//py:function sys.getprofile()
func profileFunction(t *object.Thread) object.Value { return t.ProfileFunc.OrNone() }

// A hook is a trace or profile function, or Null for None.
type hook struct{ object.Value }

func (h *hook) FromPython(_ *object.Thread, v object.Value) error {
	if !v.IsNone() {
		h.Value = v
	}
	return nil
}

// setTrace has a function told of each call in this thread; what it returns is told of that call's lines.
//
//py:function sys.settrace(function, /)
func setTrace(t *object.Thread, function hook) error {
	err := t.Audit("sys.settrace")
	if err == nil {
		vm.SetHooks(t, function.Value, t.ProfileFunc)
	}
	return err
}

// setProfile has a function told of each call and return in this thread.
//
//py:function sys.setprofile(function, /)
func setProfile(t *object.Thread, function hook) error {
	err := t.Audit("sys.setprofile")
	if err == nil {
		vm.SetHooks(t, t.TraceFunc, function.Value)
	}
	return err
}

// setTraceEverywhere is settrace in every thread.
//
//py:function sys._settraceallthreads(function, /)
func setTraceEverywhere(t *object.Thread, function hook) error {
	return inEveryThread(t, func(t *object.Thread) error { return setTrace(t, function) })
}

// setProfileEverywhere is setprofile in every thread.
//
//py:function sys._setprofileallthreads(function, /)
func setProfileEverywhere(t *object.Thread, function hook) error {
	return inEveryThread(t, func(t *object.Thread) error { return setProfile(t, function) })
}

// inEveryThread runs a job here at once, and in each other thread at its next poll.
func inEveryThread(t *object.Thread, job func(*object.Thread) error) error {
	for _, other := range t.Interp.Threads() {
		if other != t {
			other.Schedule(job)
		}
	}
	return job(t)
}

// callTracing returns func(*args), which is traced even if a trace function is the caller.
//
//py:function sys.call_tracing(func, args, /)
func callTracing(t *object.Thread, function object.Value, args *object.Tuple) (object.Value, error) {
	defer func(inHook bool) { t.InHook = inHook }(t.InHook)
	t.InHook = false
	return t.Call(function, args.Items()...)
}
