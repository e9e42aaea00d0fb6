package krait

import (
	"context"
	"errors"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/report"
	"github.com/krait/krait/internal/types/transcode"
)

// An Exception is a Python exception as a Go error.
//
// A Go function raises one of Python's built-in classes by returning an Exception with a Type and a
// Message. Any other error is a RuntimeError in Python, and errors.Is and errors.As find it again if it
// comes back to Go. They also find why a call was stopped: its context's error, [ErrSteps], [ErrMemory] or [ErrClosed].
type Exception struct {
	Type      string // such as "ValueError" or "json.decoder.JSONDecodeError"
	Message   string // str(exception)
	Traceback string // as Python prints it, with any causes and the two above
	Value     Value  // the object, if Python raised it

	cause error
}

func (e *Exception) Error() string {
	if e.Message == "" {
		return e.Type
	}
	return e.Type + ": " + e.Message
}

// Unwrap returns the Go error behind the exception, or nil.
func (e *Exception) Unwrap() error { return e.cause }

// stopped is the error of a call that was stopped for that reason.
func stopped(reason error) *Exception {
	e := &Exception{Type: object.StopError(reason).Type().FullName(), Message: reason.Error(), cause: reason}
	e.Traceback = e.Error() + "\n"
	return e
}

// failure describes an error that has left Python.
func (py *Interpreter) failure(t *object.Thread, err error) *Exception {
	exc := t.ToException(err)
	e := &Exception{
		Type: exc.Type().FullName(), Message: report.Message(t, exc.Value()), Traceback: report.Plain(t, exc.Value()),
		Value: Value{&py.scope, exc.Value(), patienceOf(t.Leash().Context)},
	}
	if t.IsStopped() { // perhaps only by the exception's own __str__
		e = stopped(t.Leash().Reason())
		e.Traceback = report.PlainTraceback(t, exc.Traceback) + e.Traceback
	} else if origin, ok := object.As[goError](exc.Value().OwnAttr(nameGoError).OrNone(), goErrorType); ok {
		e.cause = origin.get()
	}
	return e
}

// A goError is the attribute by which an exception remembers the Go error that it stands for.
type goError struct {
	object.Object
	get func() error // a closure, so that no walk of the heap reads the host's data
}

var (
	goErrorType = object.Define[goError]("go_error", nil, 0)
	nameGoError = object.Intern("__go_error__")
)

// exception returns the Python form of a Go error.
func (py *Interpreter) exception(t *object.Thread, err error) *object.Exception {
	class, message := object.RuntimeError, err.Error()
	if e, ok := errors.AsType[*Exception](err); ok {
		if exc, ok := e.Value.v.OrNone().AsException(); ok && e.Value.scope.py == py {
			return exc
		}
		if named := object.BuiltinTypeNamed(e.Type); named != nil && named.Value().IsExceptionClass() {
			class, message = named, strings.Replace(message, e.Error(), e.Message, 1)
		}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		class = object.TimeoutError
	}
	exc := t.ToException(t.Raise(class.Value(), transcode.DecodeFS(message).Value()))
	origin := object.New[goError](goErrorType)
	origin.get = func() error { return err }
	t.InstanceDict(exc.Value()).SetStr(t, nameGoError, origin.Value())
	return exc
}
