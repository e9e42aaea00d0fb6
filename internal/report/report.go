// Package report shows exceptions that the program did not or could not catch.
//
// The library's traceback module does the formatting. A plain form written here takes
// over when that cannot load, and serves errors that are reported from delicate places,
// such as finalisers. Nothing here fails: an error while reporting one is dropped.
package report

import (
	"fmt"
	"runtime/debug"

	"github.com/krait/krait/internal/object"
)

var (
	nameWrite = object.Intern("write")
	nameFlush = object.Intern("flush")
)

// Stderr returns sys.stderr, or None.
func Stderr(t *object.Thread) object.Value { return t.Interp.Sys.GetText("stderr").OrNone() }

// Write writes text to a Python file, and flushes it. If the file is None, the text is dropped.
func Write(t *object.Thread, file object.Value, text string) error {
	if file.IsNone() {
		return nil
	}
	_, err := t.CallMethod(file, nameWrite, object.StrValue(text))
	if err == nil {
		_, _ = t.CallMethod(file, nameFlush) // a file need not have the method
	}
	return err
}

// Printf writes to sys.stderr, or to the process's standard error if that fails.
func Printf(t *object.Thread, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if file := t.Interp.Sys.GetText("stderr"); file.IsNull() || Write(t, file, text) != nil {
		_, _ = t.Interp.Host.Write(nil, 2, []byte(text))
	}
}

// Exception prints an exception with its traceback and its causes.
func Exception(t *object.Thread, file object.Value, exc object.Value) {
	if file.IsNone() {
		return
	}
	var err error
	if file == Stderr(t) {
		_, err = t.CallImported("traceback", "_print_exception_bltin", exc)
	} else {
		err = printTo(t, file, exc)
	}
	if err == nil {
		_, _ = t.CallMethod(file, nameFlush)
	} else if text := Plain(t, exc); Write(t, file, text) != nil {
		Printf(t, "%s", text)
	}
}

func printTo(t *object.Thread, file, exc object.Value) error {
	printException, err := t.ImportAttr("traceback", "print_exception")
	if err == nil {
		_, err = t.CallKw(printException, []object.Value{exc, file}, object.NewTuple(object.Intern("file").Value()))
	}
	return err
}

// Info returns the triple of sys.exc_info() for an exception, which may be nil.
func Info(exc *object.Exception) *object.Tuple {
	if exc == nil {
		return object.NewTuple(object.None, object.None, object.None)
	}
	return object.NewTuple(exc.Type().Value(), exc.Value(), object.ValueOrNone(exc.Traceback))
}

// Uncaught passes an exception that ended a program or a statement at the prompt to
// sys.excepthook. It returns the SystemExit, if the hook raises one.
func Uncaught(t *object.Thread, exc *object.Exception) error {
	sys, info := t.Interp.Sys, Info(exc).Items()
	sys.SetText(t, "last_exc", exc.Value())
	for i, name := range [...]string{"last_type", "last_value", "last_traceback"} {
		sys.SetText(t, name, info[i])
	}
	hook := sys.GetText("excepthook")
	if err := t.Audit("sys.excepthook", hook.OrNone(), info[0], info[1], info[2]); object.Matches(err, object.RuntimeError) {
		return nil
	} else if err != nil {
		Unraisable(t, err, "Exception ignored in audit hook", object.Null)
	}
	if hook.IsNull() {
		Printf(t, "sys.excepthook is missing\n")
		Exception(t, Stderr(t), exc.Value())
		return nil
	}
	_, err := t.Call(hook, info...)
	if err == nil || object.Matches(err, object.SystemExit) {
		return err
	}
	Printf(t, "Error in sys.excepthook:\n")
	Exception(t, Stderr(t), t.ToException(err).Value())
	Printf(t, "\nOriginal exception was:\n")
	Exception(t, Stderr(t), exc.Value())
	return nil
}

// Guard calls run, and turns a panic into a SystemError with the Python and Go stacks.
// The Python calls that were under way are abandoned, without their finally clauses.
func Guard(t *object.Thread, run func() error) (err error) {
	frame, headroom, handling := t.Frame, t.Headroom, t.Handling
	restoreMachine := t.MachineCheckpoint()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		restoreMachine()
		exc := object.SystemError.Errorf("a bug in Krait: %v", cause)
		for f := t.Frame; f != frame && f != nil; f = f.Back {
			exc.Traceback = object.NewTraceback(exc.Traceback, t.FrameObject(f), f.Offset(), -1)
		}
		t.InstanceDict(exc.Value()).SetText(t, "__notes__", object.NewList(object.StrValue(string(debug.Stack()))).Value())
		t.Frame, t.Headroom, t.Handling = frame, headroom, handling
		t.SuspendLocks()
		err = exc
	}()
	return run()
}
