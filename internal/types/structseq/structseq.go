// Package structseq defines struct sequences: tuples whose items are also named
// attributes, such as os.stat_result.
//
// A struct sequence may have hidden fields, which are attributes but not items. They
// follow the items in memory, so its types cannot be subclassed or made by tuple.__new__.
package structseq

import (
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
)

// A layout lists a type's fields: the visible ones, then the hidden.
type layout struct {
	typ     *object.Type
	fields  []string
	visible int
}

// unnamedMark starts the name of an item that is not an attribute. The rest of the name
// labels it in the repr, and names the hidden field that takes its value by default.
const unnamedMark = "~"

// Define declares a struct sequence. Its fields are separated by spaces, with a "|" before
// the hidden ones and a "~" on each item that has no attribute: "mode ~mtime | mtime blocks".
// Call it only to initialise a package-level variable.
func Define(name, fields string) *object.Type {
	l := newLayout(name, fields)
	l.typ.Slots.New = l.construct
	return l.typ
}

// DefineSealed is [Define] for a type that Python code cannot call.
func DefineSealed(name, fields string) *object.Type {
	l := newLayout(name, fields)
	l.typ.Slots.New = func(*object.Thread, *object.Type, []object.Value, *object.Tuple) (object.Value, error) {
		return object.Null, object.TypeError.Errorf("cannot create '%s' instances", name)
	}
	return l.typ
}

// New returns an instance of typ, given all its fields in order.
func New(typ *object.Type, fields ...object.Value) object.Value {
	l := layouts[slices.IndexFunc(layouts, func(l *layout) bool { return l.typ == typ })]
	if len(fields) != len(l.fields) {
		panic("wrong number of fields for " + typ.MessageName())
	}
	return object.NewTupleOf(typ, fields[:l.visible], fields[l.visible:]...).Value()
}

// layouts has one entry for each type. Asking the type itself would build its namespace during start-up.
var layouts []*layout

func newLayout(name, fields string) *layout {
	l := &layout{typ: object.Define[object.Tuple](name, object.TupleType, 0), fields: strings.Fields(fields)}
	if l.visible = slices.Index(l.fields, "|"); l.visible < 0 {
		l.visible = len(l.fields)
	} else {
		l.fields = slices.Delete(l.fields, l.visible, l.visible+1)
	}

	attributes := make([]object.GetSet, 0, len(l.fields))
	for i, field := range l.fields {
		if !isUnnamed(field) {
			get := func(_ *object.Thread, self object.Value) (object.Value, error) {
				return object.Cast[object.Tuple](self).At(i), nil
			}
			attributes = append(attributes, object.GetSet{Name: field, Get: get, Member: true})
		}
	}
	l.typ.AddGetSets(attributes)
	l.typ.AddConstant("n_fields", func() object.Value { return object.Int(len(l.fields)) })
	l.typ.AddConstant("n_sequence_fields", func() object.Value { return object.Int(l.visible) })
	l.typ.AddConstant("n_unnamed_fields", func() object.Value { return object.Int(len(l.fields) - len(attributes)) })
	l.typ.AddConstant("__match_args__", l.matchArgs)
	l.typ.AddMethods([]object.Method{
		{Name: "__reduce__", Func: l.reduce, Signature: "($self, /)"},
		{Name: "__replace__", Func: l.replace, Signature: "($self, /, **changes)", Doc: "Return a copy with the given fields changed."},
	})
	l.typ.Slots.Repr = l.repr
	layouts = append(layouts, l)
	return l
}

func isUnnamed(field string) bool { return strings.HasPrefix(field, unnamedMark) }

func (l *layout) matchArgs() object.Value {
	var names []object.Value
	for _, field := range l.fields[:l.visible] {
		if !isUnnamed(field) {
			names = append(names, object.Intern(field).Value())
		}
	}
	return object.NewTuple(names...).Value()
}

func (l *layout) values(self object.Value) []object.Value {
	values := make([]object.Value, len(l.fields))
	for i := range values {
		values[i] = object.Cast[object.Tuple](self).At(i)
	}
	return values
}

var constructorParameters = object.Parameters{
	Function: "structseq", Qualified: "structseq", Names: []string{"sequence", "dict"}, Positional: 2, Required: 1,
}

// construct takes the first fields from a sequence, and any later ones from a dict.
func (l *layout) construct(t *object.Thread, _ *object.Type, args []object.Value, kw *object.Tuple) (object.Value, error) {
	var bound [2]object.Value
	if _, _, err := constructorParameters.Bind(args, kw, bound[:]); err != nil {
		return object.Null, err
	}
	if !bound[0].IsIterable() {
		return object.Null, object.TypeError.Errorf("constructor requires a sequence")
	}
	given, err := t.ToTuple(bound[0])
	if err != nil {
		return object.Null, err
	}
	var named *object.Dict
	if !bound[1].IsNull() {
		var ok bool
		if named, ok = bound[1].AsDict(); !ok {
			return object.Null, object.TypeError.Errorf("%s() takes a dict as second arg, if any", l.typ.MessageName())
		}
	}
	if err := l.checkCount(given.Len()); err != nil {
		return object.Null, err
	}

	var scratch [24]object.Value
	values, used := append(scratch[:0], given.Items()...), 0
	for _, field := range l.fields[len(values):] {
		value := object.Null
		if named != nil {
			value = named.GetText(field)
		}
		if !value.IsNull() {
			used++
		}
		values = append(values, value.OrNone())
	}
	if used < named.Len() {
		return object.Null, object.TypeError.Errorf("%s() got duplicate or unexpected field name(s)", l.typ.MessageName())
	}
	for i, field := range l.fields {
		if !isUnnamed(field) {
			continue
		} else if hidden := slices.Index(l.fields, field[1:]); hidden >= 0 && values[hidden].IsNone() {
			values[hidden] = values[i]
		}
	}
	return New(l.typ, values...), nil
}

func (l *layout) checkCount(given int) error {
	bound, limit := "an at least", l.visible
	switch {
	case l.visible <= given && given <= len(l.fields):
		return nil
	case l.visible == len(l.fields):
		bound = "a"
	case given > len(l.fields):
		bound, limit = "an at most", len(l.fields)
	}
	return object.TypeError.Errorf("%s() takes %s %d-sequence (%d-sequence given)", l.typ.MessageName(), bound, limit, given)
}

func (l *layout) repr(t *object.Thread, self object.Value) (object.Value, error) {
	parts := make([]string, l.visible)
	for i, item := range object.Cast[object.Tuple](self).Items() {
		repr, err := t.Repr(item)
		if err != nil {
			return object.Null, err
		}
		parts[i] = strings.TrimPrefix(l.fields[i], unnamedMark) + "=" + repr.Text()
	}
	return object.StrValue(l.typ.MessageName() + "(" + strings.Join(parts, ", ") + ")"), nil
}

func (l *layout) reduce(t *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
	if len(args) > 1 {
		return object.Null, object.TypeError.Errorf("%s.__reduce__() takes no arguments (%d given)", l.typ.ShortName(), len(args)-1)
	}
	values, hidden := l.values(args[0]), object.NewDict()
	for i := l.visible; i < len(values); i++ {
		hidden.SetText(t, l.fields[i], values[i])
	}
	state := object.NewPair(object.NewTuple(values[:l.visible]...).Value(), hidden.Value())
	return object.NewPair(l.typ.Value(), state.Value()).Value(), nil
}

func (l *layout) replace(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	switch {
	case len(args) > 1+kw.Len():
		return object.Null, object.TypeError.Errorf("__replace__() takes no positional arguments")
	case slices.ContainsFunc(l.fields, isUnnamed):
		return object.Null, object.TypeError.Errorf("__replace__() is not supported for %s because it has unnamed field(s)", l.typ.MessageName())
	}
	values := l.values(args[0])
	var unknown []object.Value
	for i, name := range kw.Items() {
		if at := slices.Index(l.fields, object.Cast[object.Str](name).Text()); at >= 0 {
			values[at] = args[1+i]
		} else {
			unknown = append(unknown, name)
		}
	}
	if unknown != nil {
		return object.Null, t.Errorf(object.TypeError, "Got unexpected field name(s): %s", object.NewList(unknown...).Value())
	}
	return New(l.typ, values...), nil
}
