// Package exctype gives Python the methods and attributes of the built-in exceptions and exception groups.
package exctype

import (
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
)

var nameNotes = object.Intern("__notes__")

func init() { object.BaseException.AddGetSets([]object.GetSet{object.DictAttribute}) }

func positional(args []object.Value, kw *object.Tuple) []object.Value {
	return args[:len(args)-kw.Len()]
}

//py:slot BaseException.__new__(*args, **kwargs)
func newException(cls *object.Type, args []object.Value, kw *object.Tuple) *object.Exception {
	e := object.Cast[object.Exception](cls.Alloc())
	e.Args = object.NewTuple(positional(args, kw)...)
	return e
}

//py:slot BaseException.__init__(*args, **kwargs)
func initException(e *object.Exception, args []object.Value, kw *object.Tuple) error {
	if kw.Len() > 0 {
		return object.TypeError.Errorf("%s() takes no keyword arguments", e.Type().MessageName())
	}
	// Usually __new__ has just stored the same arguments.
	if !slices.Equal(e.Args.Items(), args) {
		e.Args = object.NewTuple(args...)
	}
	return nil
}

//py:slot BaseException.__str__
func baseStr(t *object.Thread, e *object.Exception) (*object.Str, error) {
	switch args := e.Args; args.Len() {
	case 0:
		return object.NewStr(""), nil
	case 1:
		return t.Str(args.At(0))
	default:
		return t.Str(args.Value())
	}
}

//py:slot BaseException.__repr__
func baseRepr(t *object.Thread, e *object.Exception) (string, error) {
	if args := e.Args; args.Len() == 1 {
		return compose(t, e.Type().ShortName(), "(", repr(args.At(0)), ")")
	}
	return compose(t, e.Type().ShortName(), repr(e.Args.Value()))
}

// A repr is a part for compose that is shown as its repr.
type repr object.Value

// compose joins Go strings, the str of each Value, and the repr of each repr. Null is shown as None.
func compose(t *object.Thread, parts ...any) (string, error) {
	var text strings.Builder
	for _, part := range parts {
		var shown *object.Str
		var err error
		switch part := part.(type) {
		case string:
			text.WriteString(part)
			continue
		case object.Value:
			shown, err = t.Str(part.OrNone())
		case repr:
			shown, err = t.Repr(object.Value(part).OrNone())
		}
		if err != nil {
			return "", err
		}
		text.WriteString(shown.Text())
	}
	return text.String(), nil
}

// reduction describes an exception for pickle as a call of its class, with any state.
func reduction(e *object.Exception, args *object.Tuple, state *object.Dict) *object.Tuple {
	if state.Len() == 0 {
		return object.NewPair(e.Type().Value(), args.Value())
	}
	return object.NewTuple(e.Type().Value(), args.Value(), state.Value())
}

// reduce describes the exception for pickle.
//
//py:method BaseException.__reduce__()
func reduce(e *object.Exception) *object.Tuple {
	return reduction(e, e.Args, e.Value().CopyAttributes())
}

// setState sets an attribute for each item of a dict.
//
//py:method BaseException.__setstate__(state, /)
func setState(t *object.Thread, e, state object.Value) error {
	if state.IsNone() {
		return nil
	}
	dict, ok := state.AsDict()
	if !ok {
		return object.TypeError.Errorf("state is not a dictionary")
	}
	for key, value := range dict.Copy().All {
		name, err := object.AttrName(key)
		if err == nil {
			err = t.SetAttr(e, name, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// withTraceback sets __traceback__ and returns the exception.
//
//py:method BaseException.with_traceback(tb, /)
func withTraceback(e *object.Exception, traceback object.Value) (*object.Exception, error) {
	return e, setTraceback(e, traceback)
}

// addNote adds a line of text that tracebacks show after the exception.
//
//py:method BaseException.add_note(note, /)
func addNote(t *object.Thread, e object.Value, note *object.Str) error {
	notes, err := t.LookupAttr(e, nameNotes)
	switch list, ok := notes.OrNone().AsList(); {
	case err != nil:
		return err
	case notes.IsNull():
		return t.SetAttr(e, nameNotes, object.NewList(note.Value()).Value())
	case !ok:
		return object.TypeError.Errorf("Cannot add note: __notes__ is not a list")
	default:
		return list.Append(t, note.Value())
	}
}

// AddNote adds a note to e and returns it, or returns the error that prevented that.
func AddNote(t *object.Thread, e *object.Exception, note string) error {
	if err := addNote(t, e.Value(), object.NewStr(note)); err != nil {
		t.ToException(err).SetContext(e)
		return err
	}
	return e
}

func undeletable(attribute string) error {
	return object.TypeError.Errorf("%s may not be deleted", attribute)
}

//py:getter BaseException.args
func argsOf(e *object.Exception) *object.Tuple { return e.Args }

//py:setter BaseException.args deletable
func setArgs(t *object.Thread, e *object.Exception, value object.Value) error {
	if value.IsNull() {
		return undeletable("args")
	}
	args, err := t.ToTuple(value)
	if err == nil {
		e.Args = args
	}
	return err
}

//py:getter BaseException.__traceback__
func tracebackOf(e *object.Exception) *object.Traceback { return e.Traceback }

//py:setter BaseException.__traceback__ deletable
func setTraceback(e *object.Exception, value object.Value) error {
	switch {
	case value.IsNull():
		return undeletable("__traceback__")
	case value.IsNone():
		e.Traceback = nil
	case value.Is(object.TracebackType):
		e.Traceback = object.Cast[object.Traceback](value)
	default:
		return object.TypeError.Errorf("__traceback__ must be a traceback or None")
	}
	return nil
}

// setLink assigns __context__ or __cause__.
func setLink(link **object.Exception, role string, value object.Value) error {
	if value.IsNull() {
		return undeletable("__" + role + "__")
	}
	linked, ok := value.AsException()
	if !ok && !value.IsNone() {
		return object.TypeError.Errorf("exception %s must be None or derive from BaseException", role)
	}
	*link = linked
	return nil
}

// The exception that was being handled when this one was raised.
//
//py:getter BaseException.__context__
func contextOf(e *object.Exception) *object.Exception { return e.Context }

//py:setter BaseException.__context__ deletable
func setContext(e *object.Exception, value object.Value) error {
	return setLink(&e.Context, "context", value)
}

// The exception named after "from" in the raise statement.
//
//py:getter BaseException.__cause__
func causeOf(e *object.Exception) *object.Exception { return e.Cause }

//py:setter BaseException.__cause__ deletable
func setCause(e *object.Exception, value object.Value) error {
	err := setLink(&e.Cause, "cause", value)
	e.SuppressContext = e.SuppressContext || err == nil
	return err
}

//py:getter BaseException.__suppress_context__ member
func suppressesContext(e *object.Exception) bool { return e.SuppressContext }

//py:setter BaseException.__suppress_context__ deletable
func setSuppressContext(e *object.Exception, value object.Value) error {
	switch {
	case value.IsNull():
		return errUndeletableNumber()
	case !value.IsBool():
		return object.TypeError.Errorf("attribute value type must be bool")
	}
	e.SuppressContext = value.IsTrue()
	return nil
}

func errUndeletableNumber() error {
	return object.TypeError.Errorf("can't delete numeric/char attribute")
}
