package exctype

import (
	"slices"
	"syscall"

	"github.com/krait/krait/internal/object"
)

//py:field OSError.errno Errno writable
//py:field OSError.strerror Strerror writable
//py:field OSError.filename Filename writable
//py:field OSError.filename2 Filename2 writable

// classOfErrno returns the subclass that calling OSError itself with that number makes.
func classOfErrno(number syscall.Errno) *object.Type {
	switch number {
	case syscall.EAGAIN, syscall.EALREADY, syscall.EINPROGRESS:
		return object.BlockingIOError
	case syscall.ECHILD:
		return object.ChildProcessError
	case syscall.EPIPE, errShutdown:
		return object.BrokenPipeError
	case syscall.ECONNABORTED:
		return object.ConnectionAbortedError
	case syscall.ECONNREFUSED:
		return object.ConnectionRefusedError
	case syscall.ECONNRESET:
		return object.ConnectionResetError
	case syscall.EEXIST:
		return object.FileExistsError
	case syscall.ENOENT:
		return object.FileNotFoundError
	case syscall.EINTR:
		return object.InterruptedError
	case syscall.EISDIR:
		return object.IsADirectoryError
	case syscall.ENOTDIR:
		return object.NotADirectoryError
	case syscall.EACCES, syscall.EPERM:
		return object.PermissionError
	case syscall.ESRCH:
		return object.ProcessLookupError
	case syscall.ETIMEDOUT:
		return object.TimeoutError
	}
	return object.OSError
}

// parsesInInit reports whether a class leaves its arguments to __init__. They are normally taken apart
// in __new__, which must choose the class, but a subclass with an __init__ of its own may expect others.
func parsesInInit(cls *object.Type) bool {
	slots, builtin := &cls.Slots, &object.OSError.Slots
	return !object.SameSlot(&slots.Init, &builtin.Init) && object.SameSlot(&slots.New, &builtin.New)
}

// hasErrno reports whether the arguments are (errno, strerror[, filename[, winerror[, filename2]]]).
func hasErrno(args []object.Value) bool { return len(args) >= 2 && len(args) <= 5 }

//py:slot OSError.__new__(*args, **kwargs)
func newOSError(t *object.Thread, cls *object.Type, args []object.Value, kw *object.Tuple) (*object.Exception, error) {
	if parsesInInit(cls) {
		return newException(cls, nil, nil), nil
	}
	if cls == object.OSError && hasErrno(args) {
		if number, ok := args[0].AsInt(); ok {
			cls = classOfErrno(syscall.Errno(number))
		}
	}
	e := newException(cls, args, kw)
	return e, parseOSError(t, object.Cast[object.OSException](e.Value()), args, kw)
}

//py:slot OSError.__init__(*args, **kwargs)
func initOSError(t *object.Thread, e *object.OSException, args []object.Value, kw *object.Tuple) error {
	if !parsesInInit(e.Type()) {
		return nil
	}
	return parseOSError(t, e, args, kw)
}

func parseOSError(t *object.Thread, e *object.OSException, args []object.Value, kw *object.Tuple) error {
	if err := initException(&e.Exception, args, kw); err != nil || !hasErrno(args) {
		return err
	}
	e.Errno, e.Strerror = args[0], args[1]
	if len(args) == 2 || args[2].IsNone() {
		return nil
	}
	if e.Type() == object.BlockingIOError && (args[2].HasIndex() || args[2].Type().Slots.Float != nil) {
		return setCharactersWritten(t, e, args[2])
	}
	if e.Filename = args[2]; len(args) == 5 && !args[4].IsNone() {
		e.Filename2 = args[4]
	}
	e.Args = object.NewPair(args[0], args[1])
	return nil
}

//py:getter OSError.characters_written
func charactersWritten(e *object.OSException) (object.Value, error) {
	if count := e.CharactersWritten; !count.IsNull() {
		return count, nil
	}
	return object.Null, object.AttributeError.Errorf("characters_written")
}

//py:setter OSError.characters_written deletable
func setCharactersWritten(t *object.Thread, e *object.OSException, value object.Value) error {
	if value.IsNull() {
		_, err := charactersWritten(e)
		e.CharactersWritten = object.Null
		return err
	}
	count, err := t.IndexOr(value, object.ValueError)
	if err == nil {
		e.CharactersWritten = object.Int(count)
	}
	return err
}

//py:slot OSError.__str__
func osErrorStr(t *object.Thread, e *object.OSException) (string, error) {
	parts := []any{"[Errno ", e.Errno, "] ", e.Strerror}
	switch {
	case !e.Filename.IsNull() && !e.Filename2.IsNull():
		parts = append(parts, ": ", repr(e.Filename), " -> ", repr(e.Filename2))
	case !e.Filename.IsNull():
		parts = append(parts, ": ", repr(e.Filename))
	case e.Errno.IsNull() || e.Strerror.IsNull():
		plain, err := baseStr(t, &e.Exception)
		if err != nil {
			return "", err
		}
		return plain.Text(), nil
	}
	return compose(t, parts...)
}

// reduceOSError describes the exception for pickle, with the file names that args leaves out.
//
//py:method OSError.__reduce__()
func reduceOSError(e *object.OSException) *object.Tuple {
	args := slices.Clip(e.Args.Items())
	if filename, filename2 := e.Filename, e.Filename2; len(args) == 2 && !filename.IsNull() {
		if args = append(args, filename); !filename2.IsNull() {
			args = append(args, object.None, filename2)
		}
	}
	return reduction(&e.Exception, object.NewTuple(args...), e.Value().CopyAttributes())
}
