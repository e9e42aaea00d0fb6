// Package warnings implements the _warnings module: deciding whether a warning is
// ignored, shown or raised, without importing anything.
//
// Once the library's warnings module is imported, its filters, defaultaction,
// onceregistry and _showwarnmsg take the place of the ones here.
package warnings

import (
	"cmp"
	"strings"

	"github.com/krait/krait/internal/modules/contextvars"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/reentrant"
)

type state struct {
	lock          reentrant.Lock // guards the rest, and the registries
	version       int            // registries from before the filters last changed are void
	filters       object.Value
	onceRegistry  object.Value
	defaultAction object.Value
	context       *contextvars.Variable
}

var states = object.NewState[state]()

// locked returns the interpreter's state with its lock held.
func locked(t *object.Thread) (*state, error) {
	s := states.Of(t)
	if err := s.lock.Acquire(t); err != nil {
		return nil, err
	}
	if s.context == nil {
		s.filters, s.onceRegistry, s.defaultAction = defaultFilters(), object.NewDict().Value(), object.StrValue("default")
		s.context = contextvars.NewVariable(object.NewStr("_warnings_context"), object.Null)
	}
	return s, nil
}

func defaultFilters() object.Value {
	filter := func(action string, category *object.Type, module object.Value) object.Value {
		return object.NewTuple(object.StrValue(action), object.None, category.Value(), module, object.Int(0)).Value()
	}
	return object.NewList(
		filter("default", object.DeprecationWarning, object.StrValue("__main__")),
		filter("ignore", object.DeprecationWarning, object.None),
		filter("ignore", object.PendingDeprecationWarning, object.None),
		filter("ignore", object.ImportWarning, object.None),
		filter("ignore", object.ResourceWarning, object.None),
	).Value()
}

// The core of the warnings module.
//
//py:module _warnings
func setup(t *object.Thread, m *object.Module) error {
	s, err := locked(t)
	if err != nil {
		return err
	}
	defer s.lock.Release(t)
	m.Set(t, "filters", s.filters)
	m.Set(t, "_onceregistry", s.onceRegistry)
	m.Set(t, "_defaultaction", s.defaultAction)
	m.Set(t, "_warnings_context", s.context.Value())
	return nil
}

//py:function _warnings._acquire_lock()
func acquireLock(t *object.Thread) error { return states.Of(t).lock.Acquire(t) }

//py:function _warnings._release_lock()
func releaseLock(t *object.Thread) error {
	if !states.Of(t).lock.Release(t) {
		return object.RuntimeError.Errorf("cannot release un-acquired lock")
	}
	return nil
}

//py:function _warnings._filters_mutated_lock_held()
func filtersMutated(t *object.Thread) error {
	s := states.Of(t)
	if !s.lock.Held() {
		return object.RuntimeError.Errorf("warnings lock is not held")
	}
	s.version++
	return nil
}

// Warn issues a warning. A stack level of one blames the running Python frame. Source may be Null.
func Warn(t *object.Thread, category *object.Type, message string, stackLevel int, source object.Value) error {
	return warn(t, object.StrValue(message), category.Value(), stackLevel, source, object.EmptyTuple)
}

// warn issues a warning, or ignores or raises it, as the filters say. It blames the
// frame that is stacklevel calls out, not counting files that start with one of the prefixes.
//
//py:function _warnings.warn(message, category=None, stacklevel=1, source=None, *, skip_file_prefixes=?)
func warn(t *object.Thread, message, category object.Value, stackLevel int, source object.Value, skipped *object.Tuple) error {
	if message.IsInstance(object.Warning) {
		category = message.Type().Value()
	} else if category.IsNone() {
		category = object.UserWarning.Value()
	}
	if isWarning, _ := t.IsSubclass(category, object.Warning.Value()); !isWarning {
		return object.TypeError.Errorf("category must be a Warning subclass, not '%s'", category.TypeName())
	}
	var prefixes []string
	for _, item := range skipped.Items() {
		prefix, ok := item.AsStr()
		if !ok {
			return object.TypeError.Errorf("Found non-str '%s' in skip_file_prefixes.", item.TypeName())
		}
		prefixes, stackLevel = append(prefixes, prefix.Text()), max(stackLevel, 2)
	}

	w := warning{message: message, category: category, source: source.OrNone(), filename: noFile}
	globals := t.Interp.Sys
	if frame := blame(t.CallStack(), stackLevel, prefixes); frame != nil {
		globals, w.filename, w.line = frame.Globals(), frame.Code().Filename, frame.Line()
	}
	if w.module = globals.GetStr(nameName); !w.module.IsNone() && w.module.OrNone().Kind() != object.KindStr {
		w.module = object.StrValue("<string>")
	}
	if w.registry = globals.GetStr(nameRegistry); w.registry.IsNull() {
		w.registry = object.NewDict().Value()
		globals.SetStr(t, nameRegistry, w.registry)
	}
	return w.issue(t)
}

var (
	nameName     = object.Intern("__name__")
	nameRegistry = object.Intern("__warningregistry__")
	noFile       = object.Intern("<sys>")
)

// blame returns the frame that is level calls out. Importlib's do not count, unless the warning is its own.
func blame(frame *object.Frame, level int, skipped []string) *object.Frame {
	countAll := frame == nil || level <= 1 || isSkipped(frame, nil)
	for ; level > 1 && frame != nil; level-- {
		frame = frame.Back
		for !countAll && frame != nil && isSkipped(frame, skipped) {
			frame = frame.Back
		}
	}
	return frame
}

func isSkipped(frame *object.Frame, prefixes []string) bool {
	file := frame.Code().Filename.Text()
	for _, prefix := range prefixes {
		if strings.HasPrefix(file, prefix) {
			return true
		}
	}
	return strings.Contains(file, "importlib") && strings.Contains(file, "_bootstrap")
}

// warnExplicit is warn for a caller that says where the warning comes from.
//
//py:function _warnings.warn_explicit(message, category, filename, lineno, module=?, registry=None, module_globals=None, source=None)
func warnExplicit(t *object.Thread, message, category object.Value, filename *object.Str, line int32, module, registry, globals, source object.Value) error {
	if !globals.IsNone() {
		if globals.Kind() != object.KindDict {
			return object.TypeError.Errorf("module_globals must be a dict, not '%s'", globals.TypeName())
		}
		if err := checkSource(t, globals); err != nil {
			return err
		}
	}
	if module.IsNull() {
		module = object.StrValue(cmp.Or(strings.TrimSuffix(filename.Text(), ".py"), "<unknown>"))
	}
	w := warning{message: message, category: category, filename: filename, line: int(line), module: module, registry: registry, source: source}
	return w.issue(t)
}

// checkSource asks a module's loader for its source, so that a broken loader is reported to the caller.
func checkSource(t *object.Thread, globals object.Value) error {
	loader, err := t.CallImported("_frozen_importlib_external", "_bless_my_loader", globals)
	name := object.Cast[object.Dict](globals).GetText("__name__")
	if err != nil || name.IsNull() {
		return err
	}
	getSource, err := t.LookupAttr(loader, object.Intern("get_source"))
	if getSource.IsNull() {
		return err
	}
	_, err = t.Call(getSource, name)
	return err
}
