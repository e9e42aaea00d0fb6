package report

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
)

var unraisableArgsType = structseq.Define("UnraisableHookArgs", "exc_type exc_value exc_traceback err_msg object")

// Unraisable passes an error that has nowhere to go to sys.unraisablehook.
// The message may be empty and the culprit Null.
func Unraisable(t *object.Thread, err error, message string, culprit object.Value) {
	if t.IsStopped() {
		return // whoever stopped the thread reports that
	}
	args := unraisableArgs(t, err, message, culprit)
	hook := t.Interp.Sys.GetText("unraisablehook").OrNone()
	if err := t.Audit("sys.unraisablehook", hook, args); err != nil {
		args = unraisableArgs(t, err, "Exception ignored in audit hook", object.Null)
	} else if !hook.IsNone() {
		if _, err = t.Call(hook, args); err == nil {
			return
		}
		args = unraisableArgs(t, err, "Exception ignored in sys.unraisablehook", hook)
	}
	_ = PrintUnraisable(t, args)
}

func unraisableArgs(t *object.Thread, err error, message string, culprit object.Value) object.Value {
	exc, text := t.ToException(err), object.None
	if f := t.CurrentFrame(); exc.Traceback == nil && f != nil {
		exc.Traceback = object.NewTraceback(nil, t.FrameObject(f), f.Offset(), -1)
	}
	if message != "" {
		text = object.StrValue(message)
	}
	return structseq.New(unraisableArgsType, exc.Type().Value(), exc.Value(), object.ValueOrNone(exc.Traceback), text, culprit.OrNone())
}

// PrintUnraisable is the original sys.unraisablehook.
func PrintUnraisable(t *object.Thread, args object.Value) error {
	if !args.Is(unraisableArgsType) {
		return object.TypeError.Errorf("sys.unraisablehook argument type must be UnraisableHookArgs")
	}
	fields := object.Cast[object.Tuple](args).Items()
	class, value, traceback, message, culprit := fields[0], fields[1], fields[2], fields[3], fields[4]

	text := "Exception ignored in"
	if !message.IsNone() {
		text = textOf(t, message)
	}
	switch {
	case !culprit.IsNone():
		shown, err := t.Repr(culprit)
		if err != nil {
			shown = object.NewStr("<object repr() failed>")
		}
		text += ": " + shown.Text() + "\n"
	case !message.IsNone():
		text += ":\n"
	default:
		text = ""
	}
	if traceback, ok := object.As[object.Traceback](traceback, object.TracebackType); ok {
		text += PlainTraceback(t, traceback)
	}
	if class, ok := class.AsType(); ok {
		text += plainMessage(t, class, value)
	}
	return Write(t, Stderr(t), text)
}
