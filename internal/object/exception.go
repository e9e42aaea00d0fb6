package object

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"github.com/krait/krait/internal/fence"
	"github.com/krait/krait/internal/host"
)

// An Exception is an instance of BaseException, and the Go error that raises it.
type Exception struct {
	Object
	Args            *Tuple // never nil
	Traceback       *Traceback
	Context, Cause  *Exception
	SuppressContext bool
	// Chained tells that Context has been set for the raise now under way. Native
	// code leaves it false, and the VM chains the error when it first sees it.
	Chained bool
}

// The layouts of exceptions with more fields. A Null field reads as None.
type (
	// A StopException is a StopIteration or a SystemExit, with its value or code.
	StopException struct {
		Exception
		Result Value
	}
	// An AttributeException is an AttributeError, or a NameError, which has no Target.
	AttributeException struct {
		Exception
		Name, Target Value
	}
	// An ImportException is an ImportError.
	ImportException struct {
		Exception
		Message, Name, Path, NameFrom Value
	}
	// An OSException is an OSError.
	OSException struct {
		Exception
		Errno, Strerror, Filename, Filename2, CharactersWritten Value
	}
	// A SyntaxException is a SyntaxError.
	SyntaxException struct {
		Exception
		Message, Filename, Line, Offset, Text, EndLine, EndOffset, PrintFileAndLine, Metadata Value
	}
	// A UnicodeException is an error in encoding, decoding or translating.
	UnicodeException struct {
		Exception
		Encoding, Subject, Reason Value
		Start, End                int
	}
	// A GroupException is a BaseExceptionGroup.
	GroupException struct {
		Exception
		Message        Value
		Exceptions     *Tuple
		ExceptionsRepr Value
	}
)

// Error describes the exception without running Python code.
func (e *Exception) Error() string {
	name := e.Type().FullName()
	if e.Args.Len() == 1 {
		if message, ok := e.Args.At(0).AsStr(); ok {
			return name + ": " + message.text
		}
	}
	return name
}

// AsException returns v if it is an exception.
func (v Value) AsException() (*Exception, bool) { return asKind[Exception](v, KindException) }

// IsExceptionClass reports whether v is BaseException or a subclass.
func (v Value) IsExceptionClass() bool {
	return v.hasKind(KindType) && Cast[Type](v).root.Kind == KindException
}

// NewError returns an exception without running __new__ or __init__. It suits any
// class whose constructor only stores its arguments; to make an OSError with a
// number or a UnicodeError, call the class with [Thread.Raise].
func NewError(cls *Type, args ...Value) *Exception {
	exc := Cast[Exception](cls.Layout.allocate(cls))
	exc.Args = NewTuple(args...)
	if len(args) == 1 {
		switch cls.Layout {
		case StopIteration, SystemExit:
			Cast[StopException](exc.Value()).Result = args[0]
		case ImportError:
			Cast[ImportException](exc.Value()).Message = args[0]
		case SyntaxError:
			Cast[SyntaxException](exc.Value()).Message = args[0]
		}
	}
	return exc
}

// onlyStoresArguments reports whether calling typ does no more than NewError.
func (typ *Type) onlyStoresArguments() bool {
	plain := &BaseException.Slots
	return typ.Layout == BaseException && SameSlot(&typ.Slots.New, &plain.New) && SameSlot(&typ.Slots.Init, &plain.Init)
}

// Errorf returns an exception of class typ with a formatted message. A *Str
// prints as its text; for a repr, see [Thread.Errorf].
func (typ *Type) Errorf(format string, args ...any) *Exception {
	if len(args) == 0 && !strings.Contains(format, "%") { // programs catch many of these, such as IndexError
		return NewError(typ, StrValue(format))
	}
	return NewError(typ, StrValue(fmt.Sprintf(format, args...)))
}

// Errorf is [Type.Errorf] with each argument that is a Value replaced by its
// repr. If a repr fails, that is the error.
func (t *Thread) Errorf(cls *Type, format string, args ...any) error {
	message, err := t.Sprintf(format, args...)
	if err != nil {
		return err
	}
	return NewError(cls, StrValue(message))
}

// Sprintf is fmt.Sprintf with each argument that is a Value replaced by its repr.
func (t *Thread) Sprintf(format string, args ...any) (string, error) {
	shown := slices.Clone(args)
	for i, arg := range args {
		if v, ok := arg.(Value); ok {
			repr, err := t.Repr(v)
			if err != nil {
				return "", err
			}
			shown[i] = repr.text
		}
	}
	return fmt.Sprintf(format, shown...), nil
}

// Instantiate calls an exception class, and checks that the result is an exception.
func (t *Thread) Instantiate(class Value, args ...Value) (*Exception, error) {
	instance, err := t.Call(class, args...)
	if err != nil {
		return nil, err
	}
	if exc, ok := instance.AsException(); ok {
		return exc, nil
	}
	return nil, t.Errorf(TypeError, "calling %s should have returned an instance of BaseException, not %s", class, instance.Type().Value())
}

// Raise calls an exception class, and returns the instance or the error from making it.
func (t *Thread) Raise(class Value, args ...Value) error {
	exc, err := t.Instantiate(class, args...)
	if err != nil {
		return err
	}
	return exc
}

// From makes cause the exception's __cause__ and __context__, as `raise ... from` in its handler would.
func (e *Exception) From(cause *Exception) *Exception {
	e.Cause, e.Context, e.SuppressContext, e.Chained = cause, cause, true, true
	return e
}

// SetContext records that e was raised while handling another exception, and
// cuts any cycle that this would close.
func (e *Exception) SetContext(handled *Exception) {
	e.Chained = true
	if handled == nil || handled == e {
		return
	}
	// The slow walker ends the search in a chain that already has a cycle.
	for link, slow, step := handled, handled, 0; link != nil; step++ {
		next := link.Context
		if next == e {
			link.Context = nil
			break
		}
		if link = next; link == slow {
			break
		}
		if step%2 == 1 && slow.Context != nil {
			slow = slow.Context
		}
	}
	fence.Stores()
	e.Context = handled
}

// Matches reports whether err is an exception of class cls.
func Matches(err error, cls *Type) bool {
	exc, ok := err.(*Exception)
	return ok && exc.Type().IsSubtype(cls)
}

// Suppress returns nil if err is an exception of class cls, and otherwise err.
func Suppress(err error, cls *Type) error {
	if Matches(err, cls) {
		return nil
	}
	return err
}

// ToException returns err as an exception. An errno or a refusal by the host
// becomes an OSError, and any other Go error a SystemError.
func (t *Thread) ToException(err error) *Exception { return t.OSError(err, Null, Null) }

// OSError is ToException with the file names to report, which may be Null.
func (t *Thread) OSError(err error, filename, filename2 Value) *Exception {
	if exc, ok := err.(*Exception); ok {
		return exc
	}
	var message []rune
	if _, ok := errors.AsType[*host.Refusal](err); ok {
		message, err = []rune(err.Error()), syscall.EPERM
	}
	errno, ok := errors.AsType[syscall.Errno](err)
	if !ok {
		return SystemError.Errorf("%v", err)
	}
	if message == nil {
		message = []rune(errno.Error())
		message[0] = unicode.ToUpper(message[0])
	}
	args := []Value{Int(int(errno)), StrValue(string(message))}
	if !filename2.IsNull() {
		args = append(args, filename, Int(0), filename2)
	} else if !filename.IsNull() {
		args = append(args, filename)
	}
	return t.ToException(t.Raise(OSError.Value(), args...))
}

// A HandlerState holds the exception that a thread, or a generator running on
// it, is handling.
type HandlerState struct {
	Exception *Exception
	Outer     *HandlerState
}

// Handled returns sys.exception(), or nil.
func (t *Thread) Handled() *Exception {
	for state := t.Handling; state != nil; state = state.Outer {
		if state.Exception != nil {
			return state.Exception
		}
	}
	return nil
}
