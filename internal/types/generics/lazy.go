package generics

import (
	"strings"

	"github.com/krait/krait/internal/object"
)

// formatString is annotationlib.Format.STRING.
const formatString = 4

// A lazy is a value that the compiler defers until first use (PEP 695), or that a constructor was
// given outright. With neither part it is absent.
type lazy struct {
	value, evaluator object.Value
}

// get returns the value, or otherwise if it is absent.
func (l *lazy) get(t *object.Thread, otherwise object.Value) (object.Value, error) {
	if !l.value.IsNull() {
		return l.value, nil
	}
	if l.evaluator.IsNull() {
		return otherwise, nil
	}
	value, err := t.Call(l.evaluator)
	if err == nil {
		l.value = value
	}
	return value, err
}

// function returns a callable that gives the value in the format it is passed, or None.
func (l *lazy) function() object.Value {
	if !l.evaluator.IsNull() || l.value.IsNull() {
		return l.evaluator.OrNone()
	}
	e := object.New[constEvaluator](constEvaluatorType)
	e.value = l.value
	return e.Value()
}

var constEvaluatorType = object.Define[constEvaluator]("_typing._ConstEvaluator", nil, 0)

type constEvaluator struct {
	object.Object
	value object.Value
}

//py:slot _ConstEvaluator.__repr__
func (e *constEvaluator) repr(t *object.Thread) (string, error) {
	return t.Sprintf("<constevaluator %s>", e.value)
}

//py:slot _ConstEvaluator.__call__(format, /)
func (e *constEvaluator) call(t *object.Thread, format int) (object.Value, error) {
	if format != formatString {
		return e.value, nil
	}
	if items, ok := e.value.AsTuple(); ok {
		source, err := joinTypes(t, items.Items(), ", ", typeText)
		return object.StrValue("(" + source + ")"), err
	}
	source, err := typeText(t, e.value)
	return object.StrValue(source), err
}

// typeText spells a type as an annotation would.
func typeText(t *object.Thread, v object.Value) (string, error) {
	switch v {
	case object.Ellipsis:
		return "...", nil
	case object.NoneType.Value():
		return "None", nil
	}
	var found [4]object.Value
	for i, name := range [...]*object.Str{nameOrigin, nameArgs, nameQualName, nameModule} {
		var err error
		if found[i], err = t.LookupAttr(v, name); err != nil {
			return "", err
		}
	}
	isAlias, qualName, module := !found[0].IsNull() && !found[1].IsNull(), found[2], found[3]
	if isAlias || qualName.IsNull() || module.IsAbsent() {
		return t.Sprintf("%s", v)
	}
	name, err := t.Str(qualName)
	if err != nil {
		return "", err
	}
	prefix, err := t.Str(module)
	if err != nil || prefix.Text() == "builtins" {
		return name.Text(), err
	}
	return prefix.Text() + "." + name.Text(), nil
}

func joinTypes(t *object.Thread, items []object.Value, separator string, spell func(*object.Thread, object.Value) (string, error)) (string, error) {
	texts, size := make([]string, len(items)), 0
	for i, item := range items {
		var err error
		if texts[i], err = spell(t, item); err != nil {
			return "", err
		}
		size += len(texts[i])
	}
	if err := t.Reserve(size); err != nil {
		return "", err
	}
	return strings.Join(texts, separator), nil
}

// The type of typing.NoDefault.
var noDefaultType = object.Define[object.Object]("NoDefaultType", nil, 0)

var noDefault = object.New[object.Object](noDefaultType).Value()

//py:slot NoDefaultType.__new__(*args, **kwargs)
func newNoDefault(_ *object.Type, args []object.Value, _ *object.Tuple) (object.Value, error) {
	if len(args) > 0 {
		return object.Null, object.TypeError.Errorf("NoDefaultType takes no arguments")
	}
	return noDefault, nil
}

//py:slot NoDefaultType.__repr__
func reprNoDefault(object.Value) string { return "typing.NoDefault" }

//py:method NoDefaultType.__reduce__()
func reduceNoDefault(object.Value) string { return "NoDefault" }
