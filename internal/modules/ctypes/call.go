//go:build linux && (amd64 || arm64)

package ctypes

import (
	"runtime"
	"sync"

	"github.com/krait/krait/internal/ffi"
	"github.com/krait/krait/internal/object"
)

// An argument of a foreign function cannot be converted.
var argumentError = object.DefineException("ctypes.ArgumentError", object.ExceptionType)

// maxNesting keeps calls that come back as callbacks within a system thread's stack.
const maxNesting = 2000

// A caller is a Python thread's side of its dealings with C.
type caller struct {
	errno   int32
	nesting int
	home    uintptr // the system thread that it keeps to
}

var callers = object.NewState[caller]()

// inC has, for each system thread that is in a foreign function, the Python thread that called it.
// New threads reuse the identities of old ones, so it does not grow for ever.
var inC struct {
	sync.Mutex
	threads map[uintptr]*object.Thread
}

// swapCaller records which Python thread is using a system thread, or nil, and returns the one before.
func swapCaller(id uintptr, t *object.Thread) (previous *object.Thread) {
	inC.Lock()
	defer inC.Unlock()
	if inC.threads == nil {
		inC.threads = map[uintptr]*object.Thread{}
	}
	previous, inC.threads[id] = inC.threads[id], t
	return previous
}

// swapErrno exchanges the system thread's errno with the Python thread's copy, if the flags ask for that.
func (c *caller) swapErrno(flags int) {
	if flags&flagUseErrno != 0 {
		errno := ffi.Errno()
		c.errno, *errno = *errno, c.errno
	}
}

// getErrno returns this thread's copy of errno.
//
//py:function _ctypes.get_errno()
func getErrno(t *object.Thread) (int, error) {
	return int(callers.OfThread(t).errno), t.Audit("ctypes.get_errno")
}

// setErrno sets this thread's copy of errno, and returns the old value.
//
//py:function _ctypes.set_errno(value, /)
func setErrno(t *object.Thread, value int32) (int, error) {
	if err := t.Audit("ctypes.set_errno", object.Int(int(value))); err != nil {
		return 0, err
	}
	c := callers.OfThread(t)
	c.errno, value = value, c.errno
	return int(value), nil
}

// callC runs a C function detached. Libraries keep state for each system thread, so from its first call
// on, a goroutine stays on the one that it has.
func callC(t *object.Thread, address, flags int, result ffi.Value, args []ffi.Value) error {
	c := callers.OfThread(t)
	if c.nesting == maxNesting {
		return object.TooDeep(" while calling a foreign function")
	}
	runtime.LockOSThread()
	id := ffi.ThreadID()
	if id == c.home {
		runtime.UnlockOSThread()
	}
	c.home = id
	c.nesting++
	outer := swapCaller(id, t)
	t.Blocking(func() {
		c.swapErrno(flags)
		ffi.Call(uintptr(address), result, args)
		c.swapErrno(flags)
	})
	swapCaller(id, outer)
	c.nesting--
	return nil
}

//py:slot CFuncPtr.__call__(*args, **kwargs)
func (d *data) call(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	p, address := d.prototypeOf(), loadAddress(d.memory)
	if address == 0 {
		return object.Null, object.ValueError.Errorf("NULL pointer access")
	}
	if f := helperAt(address); f != nil {
		return f.run(t, args)
	}
	args, err := p.bind(t, args, kw)
	if err != nil {
		return object.Null, err
	}
	result, err := p.call(t, address, args)
	runtime.KeepAlive(d) // it may be a callback
	if err == nil && !p.errorCheck.IsNull() {
		given := object.NewTuple(args...).Value()
		if checked, err := t.Call(p.errorCheck, result, d.Value(), given); checked != given {
			return checked, err
		}
	}
	if err != nil {
		return object.Null, err
	}
	return p.outputs(t, result, args)
}

func (p *prototype) call(t *object.Thread, address int, args []object.Value) (object.Value, error) {
	converted, err := p.convert(t, args)
	if err != nil {
		return object.Null, err
	}
	values, size := make([]ffi.Value, len(args)), 0
	for i, arg := range converted {
		values[i], size = arg.value, size+arg.value.Type.Size()
	}
	if size > ffi.MaxArgumentBytes {
		return object.Null, argumentError.Errorf("the arguments take more than %d bytes", ffi.MaxArgumentBytes)
	}
	c, result := typeOf(p.resultType.OrNone()), ffi.Value{Type: ffi.Int}
	if c != nil {
		result.Type = c.passedAs()
	}
	if result.Bytes, err = allocate(t, result.Type.Size()); err != nil {
		return object.Null, err
	}
	if err := auditCall(t, address, args); err != nil {
		return object.Null, err
	}
	defer runtime.KeepAlive(converted) // the result may point into them
	if err := callTranslatingThread(t, address, p.flags, result, values); err != nil {
		return object.Null, err
	}
	return p.result(t, c, result.Bytes)
}

func auditCall(t *object.Thread, address int, args []object.Value) error {
	if !t.Interp.Audited {
		return nil
	}
	return t.Audit("ctypes.call_function", object.Int(address), object.NewTuple(args...).Value())
}

// convert takes more arguments than are declared, since the function may be variadic.
func (p *prototype) convert(t *object.Thread, args []object.Value) ([]*argument, error) {
	switch required := p.converters.Len(); {
	case len(args) > maxArguments:
		return nil, argumentError.Errorf("too many arguments (%d), maximum is %d", len(args), maxArguments)
	case len(args) < required && required == 1:
		return nil, object.TypeError.Errorf("this function takes at least 1 argument (0 given)")
	case len(args) < required:
		return nil, object.TypeError.Errorf("this function takes at least %d arguments (%d given)", required, len(args))
	}
	converted := make([]*argument, len(args))
	for i, arg := range args {
		var err error
		if i < p.converters.Len() {
			arg, err = t.Call(p.converters.At(i), arg)
		}
		if err == nil {
			converted[i], err = toC(t, arg, i+1)
		}
		if err != nil {
			return nil, badArgument(t, i+1, err)
		}
	}
	return converted, nil
}

func badArgument(t *object.Thread, position int, err error) error {
	cause := t.ToException(err).Value()
	if !cause.IsInstance(object.ExceptionType) {
		return err
	}
	message, err := t.Str(cause)
	if err != nil {
		return err
	}
	return argumentError.Errorf("argument %d: %s: %s", position, cause.Type().ShortName(), message.Text())
}

// result converts what a function has returned. c is the C type of that, if one is declared.
func (p *prototype) result(t *object.Thread, c *ctype, memory []byte) (object.Value, error) {
	if p.resultType.IsNone() {
		return object.None, nil
	}
	if c == nil {
		n, _ := newScalar('i').load(t, memory)
		if p.resultType.IsNull() {
			return n, nil
		}
		return t.Call(p.resultType, n)
	}
	result, err := c.fromC(t, memory)
	if err != nil {
		return object.Null, err
	}
	check, err := t.LookupAttr(p.resultType, nameCheckResult)
	if check.IsNull() {
		return result, err
	}
	return t.Call(check, result)
}

var nameCheckResult = object.Intern("_check_retval_")

// callAddress calls the function at an address, which returns an int.
//
//py:function _ctypes.call_function(func, arguments, /)
//py:function _ctypes.call_cdeclfunction(func, arguments, /)
func callAddress(t *object.Thread, address int, args *object.Tuple) (object.Value, error) {
	return new(prototype).call(t, address, args.Items())
}
