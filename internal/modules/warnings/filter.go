package warnings

import (
	"fmt"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/report"
)

// A warning is one on its way through the filters.
type warning struct {
	message, category object.Value
	text              object.Value
	filename          *object.Str
	line              int
	module            object.Value // None late in shutdown
	registry          object.Value // a dict of the module's warnings that have been shown, or None
	source            object.Value
}

var (
	nameDefaultAction = object.Intern("defaultaction")
	nameFilters       = object.Intern("filters")
	nameMatch         = object.Intern("match")
	nameVersion       = object.Intern("version")
	nameWarnings      = object.Intern("warnings")
)

// libraryAttr returns an attribute of the warnings module, or Null if that is not imported or lacks it.
func libraryAttr(t *object.Thread, name *object.Str) object.Value {
	value, _ := t.LookupAttr(t.Interp.Modules.GetStr(nameWarnings).OrNone(), name)
	return value
}

// refresh replaces a setting with the warnings module's, if that has one.
func refresh(t *object.Thread, setting *object.Value, name *object.Str) object.Value {
	if value := libraryAttr(t, name); !value.IsNull() {
		*setting = value
	}
	return *setting
}

func (w *warning) issue(t *object.Thread) error {
	if w.module.IsNone() {
		return nil
	}
	if !w.registry.IsNone() && w.registry.Kind() != object.KindDict {
		return object.TypeError.Errorf("'registry' must be a dict or None")
	}
	if w.message.IsInstance(object.Warning) {
		text, err := t.Str(w.message)
		if err != nil {
			return err
		}
		w.text, w.category = text.Value(), w.message.Type().Value()
	} else {
		instance, err := t.Call(w.category, w.message)
		if err != nil {
			return err
		}
		w.text, w.message = w.message, instance
	}

	s, err := locked(t)
	if err != nil {
		return err
	}
	wanted, err := s.decide(t, w)
	s.lock.Release(t)
	if !wanted || err != nil {
		return err
	}
	return w.show(t)
}

// decide reports whether to show a warning. One that is an error is returned as such.
func (s *state) decide(t *object.Thread, w *warning) (bool, error) {
	here := object.NewTuple(w.text, w.category, object.Int(w.line)).Value()
	if seen, err := s.seen(t, w.registry, here); seen || err != nil {
		return false, err
	}
	action, filter, err := s.actionFor(t, w)
	if err != nil {
		return false, err
	}
	// Besides the line's own entry, some actions have one that covers more lines.
	wider, widerKey := w.registry, object.Null
	switch action.Text() {
	case "error":
		if exc, ok := w.message.AsException(); ok {
			return false, exc
		}
		return false, object.TypeError.Errorf("exceptions must derive from BaseException")
	case "ignore":
		return false, nil
	case "always", "all":
		return true, nil
	case "once":
		if wider, widerKey = refresh(t, &s.onceRegistry, object.Intern("onceregistry")), object.NewPair(w.text, w.category).Value(); wider.Kind() != object.KindDict {
			return false, object.TypeError.Errorf("_warnings.onceregistry must be a dict, not '%s'", wider.TypeName())
		}
	case "module":
		widerKey = object.NewTuple(w.text, w.category, object.Int(0)).Value()
	case "default":
	default:
		return false, t.Errorf(object.RuntimeError, "Unrecognized action (%s) in warnings.filters:\n %s", action.Value(), filter)
	}
	seen := false
	if !widerKey.IsNull() {
		if seen, err = s.seen(t, wider, widerKey); err == nil {
			err = remember(t, wider, widerKey)
		}
	}
	if err == nil {
		err = remember(t, w.registry, here)
	}
	return !seen, err
}

// seen reports whether a registry, which may be None, has a key since the filters last changed.
func (s *state) seen(t *object.Thread, registry, key object.Value) (bool, error) {
	dict, ok := registry.AsDict()
	if !ok {
		return false, nil
	}
	if version := object.Int(s.version); dict.GetStr(nameVersion) != version {
		dict.Clear(t)
		dict.SetStr(t, nameVersion, version)
	}
	mark, err := dict.Get(t, key)
	if mark.IsNull() {
		return false, err
	}
	return t.Truth(mark)
}

func remember(t *object.Thread, registry, key object.Value) error {
	if dict, ok := registry.AsDict(); ok {
		return dict.Set(t, key, object.True)
	}
	return nil
}

// actionFor returns the action of the first filter that matches, and that filter or None.
func (s *state) actionFor(t *object.Thread, w *warning) (action *object.Str, filter object.Value, err error) {
	list := refresh(t, &s.filters, nameFilters)
	if context := s.context.Current(t); !context.IsAbsent() {
		if list, err = t.GetAttr(context, object.Intern("_filters")); err != nil {
			return nil, object.Null, err
		}
	}
	filters, ok := list.AsList()
	if !ok {
		return nil, object.Null, object.ValueError.Errorf("_warnings.filters must be a list")
	}
	for i := 0; i < filters.Len(); i++ { // a pattern's method may change the list
		filter := filters.Get(t, i).OrNone()
		parts, ok := filter.AsTuple()
		if !ok || parts.Len() != 5 {
			return nil, object.Null, object.ValueError.Errorf("_warnings.filters item %d isn't a 5-tuple", i)
		}
		if action, ok = parts.At(0).AsStr(); !ok {
			return nil, object.Null, object.TypeError.Errorf("action must be a string, not '%s'", parts.At(0).TypeName())
		}
		if matched, err := w.matches(t, parts.At(1), parts.At(2), parts.At(3), parts.At(4)); matched || err != nil {
			return action, filter, err
		}
	}
	if action, ok = refresh(t, &s.defaultAction, nameDefaultAction).AsStr(); !ok {
		return nil, object.Null, object.TypeError.Errorf("_warnings.defaultaction must be a string, not '%s'", s.defaultAction.TypeName())
	}
	return action, object.None, nil
}

func (w *warning) matches(t *object.Thread, message, category, module, line object.Value) (bool, error) {
	number, err := t.ToInt(line)
	matched := err == nil && (number == 0 || number == w.line)
	if matched {
		matched, err = t.IsSubclass(w.category, category)
	}
	if matched {
		matched, err = patternMatches(t, message, w.text)
	}
	if matched {
		matched, err = patternMatches(t, module, w.module)
	}
	return matched, err
}

// patternMatches applies None, an exact string or a regular expression.
func patternMatches(t *object.Thread, pattern, subject object.Value) (bool, error) {
	if pattern.IsNone() {
		return true, nil
	}
	if pattern.Is(object.StrType) {
		return t.Equal(pattern, subject)
	}
	match, err := t.CallMethod(pattern, nameMatch, subject)
	if err != nil {
		return false, err
	}
	return t.Truth(match)
}

func (w *warning) show(t *object.Thread) error {
	if !w.source.IsNone() && !t.Interp.Finalizing.Load() {
		// Only the library says where the object was allocated.
		if _, err := t.Import("warnings"); object.Suppress(err, object.ImportError) != nil {
			return err
		}
	}
	show := libraryAttr(t, object.Intern("_showwarnmsg"))
	if show.IsNull() {
		return w.showPlain(t)
	}
	if !show.IsCallable() {
		return object.TypeError.Errorf("warnings._showwarnmsg() must be set to a callable")
	}
	class := libraryAttr(t, object.Intern("WarningMessage"))
	if class.IsNull() {
		return object.RuntimeError.Errorf("unable to get warnings.WarningMessage")
	}
	message, err := t.Call(class, w.message, w.category, w.filename.Value(), object.Int(w.line), object.None, object.None, w.source)
	if err == nil {
		_, err = t.Call(show, message)
	}
	return err
}

func (w *warning) showPlain(t *object.Thread) error {
	message, err := t.Str(w.text)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("%s:%d: %s: %s\n", w.filename, w.line, w.message.Type().ShortName(), message)
	if line := report.SourceLine(t, w.filename, w.line); line != "" {
		text += "  " + line + "\n"
	}
	report.Printf(t, "%s", text)
	return nil
}
