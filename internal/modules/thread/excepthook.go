package thread

import (
	"strconv"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/report"
	"github.com/krait/krait/internal/types/structseq"
)

// What threading.excepthook is told about an exception that ended a thread.
var exceptHookArgsType = structseq.Define("_thread._ExceptHookArgs", "exc_type exc_value exc_traceback thread")

// exceptHook prints the exception that ended a thread, unless it is SystemExit.
//
//py:function _thread._excepthook(args, /)
func exceptHook(t *object.Thread, args object.Value) (err error) {
	if !args.Is(exceptHookArgsType) {
		return object.TypeError.Errorf("_thread.excepthook argument type must be ExceptHookArgs")
	}
	fields := object.Cast[object.Tuple](args).Items()
	class, thread := fields[0], fields[3]
	if cls, ok := class.AsType(); ok && cls.IsSubtype(object.SystemExit) {
		return nil
	}
	file := t.Interp.Sys.GetText("stderr")
	if file.IsAbsent() {
		if thread.IsNone() {
			return nil
		}
		if file, err = t.GetAttr(thread, object.Intern("_stderr")); err != nil || file.IsNone() {
			return err
		}
	}
	name, err := threadName(t, thread)
	if err != nil {
		return err
	}
	if err := report.Write(t, file, "Exception in thread "+name+":\n"); err != nil {
		return err
	}
	report.Exception(t, file, fields[1])
	_, err = t.CallMethod(file, object.Intern("flush"))
	return err
}

func threadName(t *object.Thread, thread object.Value) (string, error) {
	name, err := t.LookupAttr(thread, object.Intern("name"))
	if err != nil || name.IsNull() {
		return strconv.Itoa(t.Ident), err
	}
	text, err := t.Str(name)
	if err != nil {
		return "", err
	}
	return text.Text(), nil
}
