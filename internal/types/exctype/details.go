package exctype

import (
	"fmt"
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
)

//py:field StopIteration.value Result writable
//py:field SystemExit.code Result writable

//py:slot StopIteration.__init__(*args, **kwargs)
func initStopIteration(e *object.StopException, args []object.Value, kw *object.Tuple) error {
	e.Result = first(positional(args, kw))
	return initException(&e.Exception, args, kw)
}

//py:slot SystemExit.__init__(*args, **kwargs)
func initSystemExit(e *object.StopException, args []object.Value, kw *object.Tuple) error {
	err := initStopIteration(e, args, kw)
	if err == nil && len(args) > 1 {
		e.Result = e.Args.Value()
	}
	return err
}

func first(args []object.Value) object.Value {
	if len(args) == 0 {
		return object.Null
	}
	return args[0]
}

// A key is shown as its repr, so that an empty or blank one can be seen.
//
//py:slot KeyError.__str__
func keyErrorStr(t *object.Thread, e *object.Exception) (*object.Str, error) {
	if args := e.Args; args.Len() == 1 {
		return t.Repr(args.At(0))
	}
	return baseStr(t, e)
}

// initWithKeywords is __init__ for a class that stores each of the named keyword arguments in a field.
func initWithKeywords(e *object.Exception, args []object.Value, kw *object.Tuple, names []string, fields ...*object.Value) error {
	for _, field := range fields {
		*field = object.Null
	}
	ordinary := positional(args, kw)
	for i, keyword := range kw.Items() {
		name := object.Cast[object.Str](keyword).Text()
		which := slices.Index(names, name)
		if which < 0 {
			return object.UnexpectedKeyword(e.Type().Layout.ShortName(), name, names)
		}
		*fields[which] = args[len(ordinary)+i]
	}
	return initException(e, ordinary, nil)
}

// stateWith returns the exception's attributes, and those of the named fields that are set.
func stateWith(t *object.Thread, e *object.Exception, names []string, fields ...object.Value) *object.Dict {
	state := e.Value().CopyAttributes()
	for i, field := range fields {
		if !field.IsNull() {
			state.SetText(t, names[i], field)
		}
	}
	return state
}

//py:field NameError.name Name writable
//py:field AttributeError.name Name writable
//py:field AttributeError.obj Target writable

//py:slot NameError.__init__(*args, **kwargs)
func initNameError(e *object.AttributeException, args []object.Value, kw *object.Tuple) error {
	return initWithKeywords(&e.Exception, args, kw, []string{"name"}, &e.Name)
}

//py:slot AttributeError.__init__(*args, **kwargs)
func initAttributeError(e *object.AttributeException, args []object.Value, kw *object.Tuple) error {
	return initWithKeywords(&e.Exception, args, kw, []string{"name", "obj"}, &e.Name, &e.Target)
}

// attributeErrorState returns what pickle keeps. That leaves out obj, which often cannot be pickled.
//
//py:method AttributeError.__getstate__()
func attributeErrorState(t *object.Thread, e *object.AttributeException) *object.Dict {
	return stateWith(t, &e.Exception, []string{"name", "args"}, e.Name, e.Args.Value())
}

// reduceAttributeError describes the exception for pickle.
//
//py:method AttributeError.__reduce__()
func reduceAttributeError(t *object.Thread, e *object.AttributeException) *object.Tuple {
	return reduction(&e.Exception, e.Args, attributeErrorState(t, e))
}

//py:field ImportError.msg Message writable
//py:field ImportError.name Name writable
//py:field ImportError.path Path writable
//py:field ImportError.name_from NameFrom writable

var importErrorKeywords = [...]string{"name", "path", "name_from"}

//py:slot ImportError.__init__(*args, **kwargs)
func initImportError(e *object.ImportException, args []object.Value, kw *object.Tuple) error {
	if e.Message = object.Null; len(args)-kw.Len() == 1 {
		e.Message = args[0]
	}
	return initWithKeywords(&e.Exception, args, kw, importErrorKeywords[:], &e.Name, &e.Path, &e.NameFrom)
}

//py:slot ImportError.__str__
func importErrorStr(t *object.Thread, e *object.ImportException) (*object.Str, error) {
	if message := e.Message.OrNone(); message.Is(object.StrType) {
		return object.Cast[object.Str](message), nil
	}
	return baseStr(t, &e.Exception)
}

// reduceImportError describes the exception for pickle.
//
//py:method ImportError.__reduce__()
func reduceImportError(t *object.Thread, e *object.ImportException) *object.Tuple {
	return reduction(&e.Exception, e.Args, stateWith(t, &e.Exception, importErrorKeywords[:], e.Name, e.Path, e.NameFrom))
}

//py:field SyntaxError.msg Message writable
//py:field SyntaxError.filename Filename writable
//py:field SyntaxError.lineno Line writable
//py:field SyntaxError.offset Offset writable
//py:field SyntaxError.text Text writable
//py:field SyntaxError.end_lineno EndLine writable
//py:field SyntaxError.end_offset EndOffset writable
//py:field SyntaxError.print_file_and_line PrintFileAndLine writable
//py:field SyntaxError._metadata Metadata writable

//py:slot SyntaxError.__init__(*args, **kwargs)
func initSyntaxError(t *object.Thread, e *object.SyntaxException, args []object.Value, kw *object.Tuple) error {
	if err := initException(&e.Exception, args, kw); err != nil || len(args) == 0 {
		return err
	}
	if e.Message = args[0]; len(args) != 2 {
		return nil
	}
	location, err := t.ToTuple(args[1])
	if err != nil {
		return err
	}
	fields := [...]*object.Value{&e.Filename, &e.Line, &e.Offset, &e.Text, &e.EndLine, &e.EndOffset, &e.Metadata}
	switch count := location.Len(); {
	case count < 4:
		return object.TypeError.Errorf("function takes at least 4 arguments (%d given)", count)
	case count > len(fields):
		return object.TypeError.Errorf("function takes at most %d arguments (%d given)", len(fields), count)
	case count == 5:
		return object.TypeError.Errorf("end_offset must be provided when end_lineno is provided")
	}
	for i, field := range fields {
		*field = first(location.Items()[min(i, location.Len()):])
	}
	return nil
}

//py:slot SyntaxError.__str__
func syntaxErrorStr(t *object.Thread, e *object.SyntaxException) (string, error) {
	var where []string
	if path, ok := e.Filename.OrNone().AsStr(); ok {
		where = append(where, path.Text()[strings.LastIndexByte(path.Text(), '/')+1:])
	}
	if line := e.Line.OrNone(); line.IsExactInt() {
		number, fits := line.AsInt()
		if !fits {
			number = -1
		}
		where = append(where, fmt.Sprint("line ", number))
	}
	if where == nil {
		return compose(t, e.Message)
	}
	return compose(t, e.Message, " (", strings.Join(where, ", "), ")")
}
