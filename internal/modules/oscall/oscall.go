// Package oscall is what the system modules share: the way to make a system
// call from a Python thread, and the parameter types that such calls take.
//
// A call runs detached, so it may block but must touch no object. When it is
// interrupted, the thread runs its signal handlers and then calls again (PEP 475).
package oscall

import (
	"strconv"
	"strings"
	"syscall"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

// Try makes a call that checks its own grant. It returns the call's error as it
// is, or the exception of a signal handler.
func Try(t *object.Thread, call func() error) (err error) {
	for {
		t.Blocking(func() { err = call() })
		if err != host.ErrWoken {
			return err
		}
		if err := t.Poll(); err != nil {
			return err
		}
	}
}

// Write is Host.Write within Try. Most wakes are not for signals, so none makes it stop short.
func Write(t *object.Thread, w *host.Waker, fd int, p []byte) (written int, err error) {
	err = Try(t, func() error {
		n, err := t.Interp.Host.Write(w, fd, p[written:])
		written += n
		return err
	})
	return written, err
}

// TryOpening is Try for a call that makes descriptors. If there are none left,
// it has dropped files closed and tries once more.
func TryOpening(t *object.Thread, call func() error) error {
	err := Try(t, call)
	if err == syscall.EMFILE || err == syscall.ENFILE {
		t.Interp.Undertaker.Collect(t, 0)
		err = Try(t, call)
	}
	return err
}

// Open is Host.Open within TryOpening. It can be woken while it waits for the other end of a named pipe.
func Open(t *object.Thread, dirFD int, path string, flags int, mode uint32) (fd int, err error) {
	err = TryOpening(t, func() error {
		return t.Waker.Interruptible(func() (err error) {
			fd, err = t.Interp.Host.Open(dirFD, path, flags, mode)
			return err
		})
	})
	return fd, err
}

// Do makes a call that needs a grant, and turns its failure into an OSError that names the paths.
func Do(t *object.Thread, grant host.Grant, call func() error, paths ...*Path) error {
	h := t.Interp.Host
	if err := h.Require(grant); err != nil {
		return Error(t, err, paths...)
	}
	if len(paths) > 0 {
		h.FlushDirty()
	}
	return Error(t, Try(t, call), paths...)
}

// Get is Do for a call with a result.
func Get[T any](t *object.Thread, grant host.Grant, call func() (T, error), paths ...*Path) (result T, err error) {
	err = Do(t, grant, func() (err error) {
		result, err = call()
		return err
	}, paths...)
	return result, err
}

// OnDescriptors is Get for a call that needs no grant if the descriptors are the interpreter's own.
func OnDescriptors[T any](t *object.Thread, call func() (T, error), fds ...int) (result T, err error) {
	for _, fd := range fds {
		if err := t.Interp.Host.RequireDescriptor(fd); err != nil {
			return result, Error(t, err)
		}
	}
	return Get(t, 0, call)
}

// Require raises PermissionError unless the host gives the grant.
func Require(t *object.Thread, grant host.Grant) error { return Error(t, t.Interp.Host.Require(grant)) }

// Error returns a call's error as an exception that names the paths, or nil for nil.
func Error(t *object.Thread, err error, paths ...*Path) error {
	if err == nil {
		return nil
	}
	var names [2]object.Value
	for i, path := range paths {
		names[i] = path.Object
	}
	return t.OSError(err, names[0], names[1])
}

// A Constant is an integer that a module exports.
type Constant struct {
	Name  string
	Value int
}

// AddConstants stores a table of constants in a module.
func AddConstants(t *object.Thread, m *object.Module, constants []Constant) {
	dict := m.Dict(t)
	for _, c := range constants {
		dict.SetText(t, c.Name, object.Int(c.Value))
	}
}

// Ints returns a tuple of integers.
func Ints[T ~int | ~int32 | ~int64 | ~uint16 | ~uint32](numbers ...T) *object.Tuple {
	tuple := object.AllocTuple(len(numbers))
	for i, n := range numbers {
		tuple.Items()[i] = object.Int(int(n))
	}
	return tuple
}

// ErrorOfClass returns an error of the system as an instance of cls, a subclass of OSError.
func ErrorOfClass(t *object.Thread, cls *object.Type, errno syscall.Errno) error {
	return t.Raise(cls.Value(), object.Int(int(errno)), object.StrValue(Describe(errno)))
}

// Describe returns strerror(errno).
func Describe(errno syscall.Errno) string {
	switch text := errno.Error(); {
	case errno == 0:
		return "Success"
	case strings.HasPrefix(text, "errno "):
		return "Unknown error " + strconv.Itoa(int(errno))
	default:
		return strings.ToUpper(text[:1]) + text[1:]
	}
}

// Signalled lets a signal that the process may just have sent to itself take effect.
func Signalled(t *object.Thread) error {
	router, err := t.Interp.Host.Signals()
	if err == nil {
		err = Try(t, func() error { return router.AwaitObserver(&t.Waker) })
	}
	if err != nil {
		return Error(t, err)
	}
	return t.Poll()
}
