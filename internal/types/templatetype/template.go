// Package templatetype holds the values of t-strings: Template and Interpolation (PEP 750).
package templatetype

import (
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/generics"
)

// The value of a t-string: its literal strings, and the interpolations between them.
var templateType = object.Define[template]("string.templatelib.Template", nil, 0)

// A template has one more string than it has interpolations.
type template struct {
	object.Object
	strings, interpolations *object.Tuple
}

//py:field Template.strings strings
//py:field Template.interpolations interpolations

// NewTemplate is the instruction BUILD_TEMPLATE.
func NewTemplate(_ *object.Thread, strings, interpolations object.Value) (object.Value, error) {
	texts, _ := strings.AsTuple()
	fields, _ := interpolations.AsTuple()
	if texts.Len() != fields.Len()+1 || fields == nil || !allAre(texts, object.StrType) || !allAre(fields, interpolationType) {
		return object.Null, object.TypeError.Errorf("a template needs one more string than interpolations")
	}
	return newTemplate(texts, fields).Value(), nil
}

func allAre(items *object.Tuple, typ *object.Type) bool {
	return !slices.ContainsFunc(items.Items(), func(v object.Value) bool { return !v.IsInstance(typ) })
}

func newTemplate(strings, interpolations *object.Tuple) *template {
	result := object.New[template](templateType)
	result.strings, result.interpolations = strings, interpolations
	return result
}

//py:slot Template.__new__(*args, **kwargs)
func construct(t *object.Thread, _ *object.Type, parts []object.Value, kw *object.Tuple) (*template, error) {
	if kw.Len() > 0 {
		return nil, object.TypeError.Errorf("Template.__new__ only accepts *args arguments")
	}
	var strings, interpolations []object.Value
	pending := object.EmptyStr
	for _, part := range parts {
		if s, ok := part.AsStr(); ok {
			var err error
			if pending, err = t.Concat(pending, s); err != nil {
				return nil, err
			}
			continue
		}
		if !part.Is(interpolationType) {
			return nil, object.TypeError.Errorf("Template.__new__ *args need to be of type 'str' or 'Interpolation', got %s", part.Type().FullName())
		}
		strings, interpolations, pending = append(strings, pending.Value()), append(interpolations, part), object.EmptyStr
	}
	return newTemplate(object.NewTuple(append(strings, pending.Value())...), object.NewTuple(interpolations...)), nil
}

// parts lists the interpolations and the strings that are not empty, in order.
func (tp *template) parts() []object.Value {
	var parts []object.Value
	for i, s := range tp.strings.Items() {
		if object.Cast[object.Str](s).Len() > 0 {
			parts = append(parts, s)
		}
		if i < tp.interpolations.Len() {
			parts = append(parts, tp.interpolations.At(i))
		}
	}
	return parts
}

//py:slot Template.Concat
func (tp *template) concat(t *object.Thread, other object.Value) (*template, error) {
	right, ok := object.As[template](other, templateType)
	if !ok {
		return nil, object.TypeError.Errorf("can only concatenate string.templatelib.Template (not \"%s\") to string.templatelib.Template", other.Type().FullName())
	}
	if err := t.ReserveValues(4 * (tp.strings.Len() + right.strings.Len())); err != nil {
		return nil, err
	}
	return construct(t, templateType, append(tp.parts(), right.parts()...), nil)
}

// The values of the interpolations.
//
//py:getter Template.values
func (tp *template) values() *object.Tuple {
	values := object.AllocTuple(tp.interpolations.Len())
	for i, field := range tp.interpolations.Items() {
		values.Items()[i] = object.Cast[interpolation](field).value
	}
	return values
}

//py:slot Template.__repr__
func (tp *template) repr(t *object.Thread) (string, error) {
	return t.Sprintf("Template(strings=%s, interpolations=%s)", tp.strings.Value(), tp.interpolations.Value())
}

//py:method Template.__reduce__()
func (tp *template) reduce(t *object.Thread) (*object.Tuple, error) {
	rebuild, err := t.ImportAttr("string.templatelib", "_template_unpickle")
	return object.NewPair(rebuild, object.NewPair(tp.strings.Value(), tp.interpolations.Value()).Value()), err
}

// classGetItem lets the class be subscripted in annotations.
//
//py:classmethod Template.__class_getitem__(item, /)
//py:classmethod Interpolation.__class_getitem__(item, /)
func classGetItem(cls *object.Type, item object.Value) object.Value {
	return generics.NewAlias(cls.Value(), item)
}

var iteratorType = object.Define[iterator]("string.templatelib.TemplateIter", nil, 0)

type iterator struct {
	object.Object
	parts *object.TupleIterator
}

//py:iterator TemplateIter

//py:slot Template.__iter__
func (tp *template) iter() *iterator {
	it := object.New[iterator](iteratorType)
	it.parts = object.NewTuple(tp.parts()...).Iter()
	return it
}

//py:slot TemplateIter.__next__
func (it *iterator) next() object.Value { return it.parts.Step() }
