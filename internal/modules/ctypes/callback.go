//go:build linux && (amd64 || arm64)

package ctypes

import (
	"github.com/krait/krait/internal/ffi"
	"github.com/krait/krait/internal/object"
)

// A C function that calls a Python one.
var thunkType = object.Define[thunk]("_ctypes.CThunkObject", nil, 0)

type thunk struct {
	object.Object
	callback *ffi.Callback
	interp   *object.Interpreter
	function object.Value
	flags    int
	params   []*ctype
	result   *ctype       // nil for void
	returned *object.List // what results have pointed at, for C may go on using them
}

func newThunk(t *object.Thread, function object.Value, p *prototype) (*thunk, error) {
	if p.argTypes.IsNull() {
		return nil, object.TypeError.Errorf("cannot construct instance of this class: no argtypes")
	}
	classes, err := t.ToTuple(p.argTypes)
	if err != nil {
		return nil, err
	}
	th := object.New[thunk](thunkType)
	th.interp, th.function, th.flags, th.returned = t.Interp, function, p.flags, object.NewList()
	result, params := ffi.Void, make([]*ffi.Type, classes.Len())
	for i, class := range classes.Items() {
		c, err := concrete(class)
		if err != nil {
			return nil, t.Errorf(object.TypeError, "cannot build parameter of type %s", class)
		}
		th.params, params[i] = append(th.params, c), c.passedAs()
	}
	if !p.resultType.OrNone().IsNone() {
		if th.result = typeOf(p.resultType); th.result == nil || th.result.kind != scalarKind {
			return nil, object.TypeError.Errorf("invalid result type for callback function")
		}
		result = th.result.passedAs()
	}
	if th.callback, err = ffi.NewCallback(result, params, th.enter); err != nil {
		return nil, t.OSError(err, object.Null, object.Null)
	}
	return th, nil
}

// enter runs on the Python thread that called C, or on a new one if C has its own system thread.
func (th *thunk) enter(result ffi.Value, args []ffi.Value) {
	errno, id := *ffi.Errno(), ffi.ThreadID()
	t := swapCaller(id, nil)
	defer swapCaller(id, t)
	leave := (*object.Thread).Detach
	if t == nil || t.Interp != th.interp {
		t, leave = th.interp.AdoptThread(), (*object.Thread).Exit
	}
	t.Attach()
	c := callers.OfThread(t)
	if c.home = id; th.flags&flagUseErrno != 0 {
		c.errno, errno = errno, c.errno
	}
	th.run(t, result.Bytes, args)
	if th.flags&flagUseErrno != 0 {
		c.errno, errno = errno, c.errno
	}
	leave(t)
	*ffi.Errno() = errno
}

// run can only report an exception. C is then given zero.
func (th *thunk) run(t *object.Thread, result []byte, args []ffi.Value) {
	activity := "calling"
	value, err := th.call(t, args)
	if err == nil && th.result != nil {
		activity, err = "converting result of", th.storeResult(t, result, value)
	}
	if err != nil {
		message, _ := t.Sprintf("Exception ignored while %s ctypes callback function %s", activity, th.function)
		t.Unraisable(err, message, object.Null)
	}
}

func (th *thunk) call(t *object.Thread, args []ffi.Value) (_ object.Value, err error) {
	values := make([]object.Value, len(args))
	for i, arg := range args {
		if values[i], err = th.params[i].fromC(t, arg.Bytes); err != nil {
			return object.Null, err
		}
	}
	return t.Call(th.function, values...)
}

func (th *thunk) storeResult(t *object.Thread, result []byte, value object.Value) error {
	target, err := th.result.scalar.store(t, result, value)
	if err != nil || target.OrNone().IsNone() {
		return err
	}
	if err := th.returned.Append(t, target); err != nil || th.result.scalar.code == 'O' {
		return err
	}
	return t.Warnf(object.RuntimeWarning, "memory leak in callback function.")
}
