package sys

import (
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/report"
	"github.com/krait/krait/internal/types/structseq"
	"github.com/krait/krait/internal/types/transcode"
	"github.com/krait/krait/internal/vm"
)

// displayHook prints the repr of a value other than None, and keeps it as builtins._.
//
//py:function sys.displayhook(object, /)
func displayHook(t *object.Thread, value object.Value) error {
	if value.IsNone() {
		return nil
	}
	t.Interp.Builtins.SetText(t, "_", object.None)
	stdout := t.Interp.Sys.GetText("stdout")
	if stdout.IsAbsent() {
		return object.RuntimeError.Errorf("lost sys.stdout")
	}
	shown, err := t.Repr(value)
	if err != nil {
		return err
	}
	write := object.Intern("write")
	if _, err = t.CallMethod(stdout, write, shown.Value()); object.Matches(err, object.UnicodeEncodeError) {
		if shown, err = escapeFor(t, stdout, shown); err == nil {
			_, err = t.CallMethod(stdout, write, shown.Value())
		}
	}
	if err == nil {
		_, err = t.CallMethod(stdout, write, object.StrValue("\n"))
	}
	if err == nil {
		t.Interp.Builtins.SetText(t, "_", value)
	}
	return err
}

// escapeFor replaces with backslash escapes the characters that a stream cannot encode.
func escapeFor(t *object.Thread, stream object.Value, text *object.Str) (*object.Str, error) {
	attribute, err := t.GetAttr(stream, object.Intern("encoding"))
	if err != nil {
		return nil, err
	}
	encoding, err := t.Str(attribute)
	if err != nil {
		return nil, err
	}
	encoded, err := transcode.Encode(t, text, encoding.Text(), "backslashreplace")
	if err != nil {
		return nil, err
	}
	return transcode.Decode(t, encoded.Data(), encoding.Text(), "")
}

// exceptHook prints an exception and its traceback to sys.stderr.
//
//py:function sys.excepthook(exctype, value, traceback, /)
func exceptHook(t *object.Thread, _, value, traceback object.Value) {
	if exc, ok := value.AsException(); ok && exc.Traceback == nil && traceback.Is(object.TracebackType) {
		exc.Traceback = object.Cast[object.Traceback](traceback)
	}
	report.Exception(t, report.Stderr(t), value)
}

// unraisableHook prints an exception that could not be raised, such as one from __del__.
//
//py:function sys.unraisablehook(unraisable, /)
func unraisableHook(t *object.Thread, args object.Value) error {
	return report.PrintUnraisable(t, args)
}

// breakpointHook is what breakpoint() calls: the function that PYTHONBREAKPOINT names, or else pdb.set_trace.
//
//py:function sys.breakpointhook(*args, **kwargs)
func breakpointHook(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	target := transcode.DecodeFS(t.Interp.Host.Getenv("PYTHONBREAKPOINT")).Text()
	switch {
	case target == "" || t.Interp.Config.IgnoreEnvironment:
		target = "pdb.set_trace"
	case target == "0":
		return object.None, nil
	}
	module, name := "builtins", target
	if dot := strings.LastIndexByte(target, '.'); dot >= 0 {
		module, name = target[:dot], target[dot+1:]
	}
	hook, err := t.ImportAttr(module, name)
	if module == "" || object.Matches(err, object.ImportError) || object.Matches(err, object.AttributeError) {
		return object.None, t.Warnf(object.RuntimeWarning, `Ignoring unimportable $PYTHONBREAKPOINT: "%s"`, target)
	}
	if err != nil {
		return object.Null, err
	}
	return t.CallKw(hook, args, kw)
}

type auditors struct{ hooks *object.Tuple }

var auditing = object.NewState[auditors]()

// Audit calls each audit hook with an event.
func Audit(t *object.Thread, event string, args *object.Tuple) error {
	for _, hook := range auditing.Of(t).hooks.Items() {
		if err := callAuditHook(t, hook, object.StrValue(event), args.Value()); err != nil {
			return err
		}
	}
	return nil
}

// callAuditHook hides a hook from tracing, unless its __cantrace__ is true.
func callAuditHook(t *object.Thread, hook object.Value, args ...object.Value) error {
	if t.Tracing && !t.InHook {
		t.InHook = true
		defer func() { t.InHook = false }()
		flag, err := t.LookupAttr(hook, object.Intern("__cantrace__"))
		if err != nil {
			return err
		}
		traced, err := t.Truth(flag.OrNone())
		if t.InHook = !traced; err != nil {
			return err
		}
	}
	_, err := t.Call(hook, args...)
	return err
}

// addAuditHook has hook(event, args) called for every audit event from now on.
//
//py:function sys.addaudithook(hook)
func addAuditHook(t *object.Thread, hook object.Value) error {
	if err := t.Audit("sys.addaudithook"); err != nil {
		return object.Suppress(err, object.ExceptionType) // an earlier hook has refused this one
	}
	t.Pause(func() {
		state := auditing.Of(t)
		state.hooks = object.NewTuple(append(append([]object.Value(nil), state.hooks.Items()...), hook)...)
		t.Interp.Audited = true
	})
	return nil
}

// audit raises an audit event.
//
//py:function sys.audit(event, /, *args)
func audit(t *object.Thread, event string, args []object.Value) error {
	if strings.IndexByte(event, 0) >= 0 {
		return object.ValueError.Errorf("embedded null character")
	}
	return t.Audit(event, args...)
}

var asyncGenHooksType = structseq.Define("asyncgen_hooks", "firstiter finalizer")

// asyncGenHooks returns this thread's (firstiter, finalizer).
//
//py:function sys.get_asyncgen_hooks()
func asyncGenHooks(t *object.Thread) object.Value {
	settings := vm.Async.OfThread(t)
	return structseq.New(asyncGenHooksType, settings.FirstIter.OrNone(), settings.Finalizer.OrNone())
}

// setAsyncGenHooks sets what this thread calls when an asynchronous generator starts, and when one is dropped unfinished.
//
//py:function sys.set_asyncgen_hooks(firstiter=?, finalizer=?)
func setAsyncGenHooks(t *object.Thread, firstIter, finalizer object.Value) error {
	settings := vm.Async.OfThread(t)
	changed := *settings
	for _, hook := range [...]struct {
		name   string
		value  object.Value
		target *object.Value
	}{{"finalizer", finalizer, &changed.Finalizer}, {"firstiter", firstIter, &changed.FirstIter}} {
		switch {
		case hook.value.IsNull():
			continue
		case hook.value.IsNone():
			*hook.target = object.Null
		case hook.value.IsCallable():
			*hook.target = hook.value
		default:
			return object.TypeError.Errorf("callable %s expected, got %s", hook.name, hook.value.TypeName())
		}
		if err := t.Audit("sys.set_asyncgen_hooks_" + hook.name); err != nil {
			return err
		}
	}
	*settings = changed
	return nil
}

// originDepth returns how many frames a new coroutine on this thread records in cr_origin.
//
//py:function sys.get_coroutine_origin_tracking_depth()
func originDepth(t *object.Thread) int { return vm.Async.OfThread(t).OriginDepth }

// setOriginDepth sets how many frames a new coroutine on this thread records in cr_origin.
//
//py:function sys.set_coroutine_origin_tracking_depth(depth)
func setOriginDepth(t *object.Thread, depth int32) error {
	if depth < 0 {
		return object.ValueError.Errorf("depth must be >= 0")
	}
	vm.Async.OfThread(t).OriginDepth = int(depth)
	return nil
}
