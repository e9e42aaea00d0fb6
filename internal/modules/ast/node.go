package ast

import (
	"fmt"
	"slices"
	"strings"

	"github.com/krait/krait/internal/compile/schema"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/generics"
)

const (
	removalNote = " This will become an error in Python 3.15."
	reprDepth   = 3
)

// newRootClass makes ast.AST. Its methods read the class attributes _fields, _attributes and
// _field_types each time, so they serve a program's own subclasses too.
func newRootClass(t *object.Thread) *object.Type {
	root := object.NewNativeClass(t, "ast", "AST", "The base of every node in a syntax tree.", object.HasDict, []object.Method{
		{Name: "__init__", Func: initNode},
		{Name: "__repr__", Func: reprNode},
		{Name: "__reduce__", Func: reduceNode},
		{Name: "__replace__", Func: replaceNode, Signature: "($self, /, **fields)", Doc: "Returns a copy of the node with the given fields changed."},
	})
	for _, name := range [...]string{"_fields", "__match_args__", "_attributes"} {
		root.SetClassAttr(t, object.Intern(name), object.EmptyTuple.Value())
	}
	root.SetClassAttr(t, object.Intern("__dict__"), object.NewGetSetDescriptor(root, &dictAttribute).Value())
	return root
}

var dictAttribute = object.GetSet{
	Name: "__dict__",
	Get: func(t *object.Thread, node object.Value) (object.Value, error) {
		return t.InstanceDict(node).Value(), nil
	},
	Set: func(t *object.Thread, node, value object.Value) error {
		dict, ok := value.OrNone().AsDict()
		if !ok {
			return object.TypeError.Errorf("__dict__ must be set to a dictionary, not a '%s'", value.OrNone().TypeName())
		}
		t.SetInstanceDict(node, dict)
		return nil
	},
}

// declared lists the names in _fields or _attributes.
func declared(t *object.Thread, node object.Value, which string) ([]object.Value, error) {
	names, err := t.GetAttr(node.Type().Value(), object.Intern(which))
	if err != nil {
		return nil, err
	}
	tuple, err := t.ToTuple(names)
	if err != nil {
		return nil, err
	}
	return tuple.Items(), nil
}

func indexOfName(names []object.Value, name object.Value) int {
	return slices.IndexFunc(names, func(known object.Value) bool {
		s, ok := known.AsStr()
		return ok && s.Equal(object.Cast[object.Str](name))
	})
}

func setField(t *object.Thread, node, name, value object.Value) error {
	s, err := object.AttrName(name)
	if err != nil {
		return err
	}
	return t.SetAttr(node, s, value)
}

func initNode(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	node, args := args[0], args[1:]
	class, positional := node.Type().ShortName(), len(args)-kw.Len()
	fields, err := declared(t, node, "_fields")
	if err != nil {
		return object.Null, err
	}
	if positional > len(fields) {
		limit := [...]string{"0 positional arguments", "at most 1 positional argument", fmt.Sprintf("at most %d positional arguments", len(fields))}
		return object.Null, object.TypeError.Errorf("%s constructor takes %s", class, limit[min(len(fields), 2)])
	}
	given := make([]bool, len(fields))
	for i, value := range args {
		place := i
		var name object.Value
		if i < positional {
			name = fields[i]
		} else {
			name = kw.At(i - positional)
			place = indexOfName(fields, name)
		}
		switch {
		case place < 0:
			err = checkAttribute(t, node, name)
		case given[place]:
			err = t.Errorf(object.TypeError, "%s got multiple values for argument %s", class, name)
		default:
			given[place] = true
		}
		if err == nil {
			err = setField(t, node, name, value)
		}
		if err != nil {
			return object.Null, err
		}
	}
	for i := 0; i < len(fields) && err == nil; i++ {
		if !given[i] {
			err = supplyDefault(t, node, fields[i])
		}
	}
	return object.None, err
}

func deprecate(t *object.Thread, format string, args ...any) error {
	message, err := t.Sprintf(format, args...)
	if err != nil {
		return err
	}
	return t.Warnf(object.DeprecationWarning, "%s", message)
}

// checkAttribute warns of a keyword argument that is not a field or a position.
func checkAttribute(t *object.Thread, node, name object.Value) error {
	attributes, err := declared(t, node, "_attributes")
	if err != nil || indexOfName(attributes, name) >= 0 {
		return err
	}
	return deprecate(t, "%s.__init__ got an unexpected keyword argument %s. "+
		"Support for arbitrary keyword arguments is deprecated and will be removed in Python 3.15.", node.TypeName(), name)
}

// declaredType is a field's entry in _field_types: Null if it has none, and None if the class has no such table.
func declaredType(t *object.Thread, node, field object.Value) (object.Value, error) {
	types, err := t.LookupAttr(node.Type().Value(), object.Intern("_field_types"))
	if types.IsNull() {
		return object.None, err
	}
	return t.LookupItem(types, field)
}

// supplyDefault deals with a field that the constructor was not given. An optional one finds None
// in its class.
func supplyDefault(t *object.Thread, node, field object.Value) error {
	c := state.Of(t)
	switch typ, err := declaredType(t, node, field); {
	case err != nil || typ.IsNone():
		return err
	case typ.IsNull():
		return deprecate(t, "Field %s is missing from %s._field_types."+removalNote, field, node.TypeName())
	case typ.Is(object.UnionType):
		return nil
	case generics.IsAlias(typ):
		return setField(t, node, field, object.NewList().Value())
	case typ == c.types[schema.Named("expr_context").Index].Value():
		return setField(t, node, field, c.singletons[schema.Named("Load").Index])
	}
	return deprecate(t, "%s.__init__ missing 1 required positional argument: %s."+removalNote, node.TypeName(), field)
}

// reduceNode passes None for each leading field, so that unpickling gives no warnings.
func reduceNode(t *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
	node := args[0]
	fields, err := declared(t, node, "_fields")
	if err != nil {
		return object.Null, err
	}
	var placeholders []object.Value
	for _, field := range fields {
		if name, ok := field.AsStr(); !ok || node.OwnAttr(name.Interned()).IsNull() {
			break
		}
		placeholders = append(placeholders, object.None)
	}
	return object.NewTuple(node.Type().Value(), object.NewTuple(placeholders...).Value(), t.InstanceDict(node).Value()).Value(), nil
}

func replaceNode(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	positional, changes := object.SplitKeywords(args, kw)
	if len(positional) > 1 {
		return object.Null, object.TypeError.Errorf("__replace__() takes no positional arguments")
	}
	node := positional[0]
	fields, err := declared(t, node, "_fields")
	if err != nil {
		return object.Null, err
	}
	attributes, err := declared(t, node, "_attributes")
	if err != nil {
		return object.Null, err
	}
	known, values := slices.Concat(fields, attributes), node.CopyAttributes()
	for i := range kw.Len() {
		name := object.Cast[object.Str](kw.At(i))
		if indexOfName(known, name.Value()) < 0 {
			return object.Null, t.Errorf(object.TypeError, "%s.__replace__ got an unexpected keyword argument %s.", node.TypeName(), name.Value())
		}
		values.SetStr(t, name, changes.GetStr(name))
	}
	kept := object.NewDict()
	var missing []string
	for i, field := range known {
		name, err := object.AttrName(field)
		if err != nil {
			return object.Null, err
		}
		if value := values.GetStr(name); !value.IsNull() {
			kept.SetStr(t, name, value)
		} else if typ, err := declaredType(t, node, field); err != nil {
			return object.Null, err
		} else if i < len(fields) && !typ.OrNone().Is(object.UnionType) {
			missing = append(missing, text.Quote(name.Text()))
		}
	}
	if len(missing) > 0 {
		slices.Sort(missing)
		return object.Null, object.TypeError.Errorf("%s.__replace__ missing %d keyword argument%s: %s.",
			node.TypeName(), len(missing), strings.Repeat("s", min(len(missing)-1, 1)), strings.Join(missing, ", "))
	}
	return t.CallDict(node.Type().Value(), nil, kept)
}

func reprNode(t *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
	summary, err := summarize(t, args[0], reprDepth)
	return object.StrValue(summary), err
}

// summarize shows nodes to a limited depth, and only the ends of a long list.
func summarize(t *object.Thread, v object.Value, depth int) (string, error) {
	if !v.IsInstance(state.Of(t).root) {
		return t.Sprintf("%s", v)
	}
	if depth == 0 || !t.EnterRepr(v) {
		return v.TypeName() + "(...)", nil
	}
	defer t.LeaveRepr(v)
	fields, err := declared(t, v, "_fields")
	parts := make([]string, len(fields))
	for i := 0; i < len(fields) && err == nil; i++ {
		parts[i], err = summarizeField(t, v, fields[i], depth-1)
	}
	return v.TypeName() + "(" + strings.Join(parts, ", ") + ")", err
}

func summarizeField(t *object.Thread, node, field object.Value, depth int) (string, error) {
	name, err := object.AttrName(field)
	if err != nil {
		return "", err
	}
	value, err := t.GetAttr(node, name)
	if err != nil {
		return "", err
	}
	items, _ := value.ExactItems()
	if len(items) == 0 {
		summary, err := summarize(t, value, depth)
		return name.Text() + "=" + summary, err
	}
	summary, err := summarize(t, items[0], depth)
	if len(items) > 2 {
		summary += ", ..."
	}
	if len(items) > 1 && err == nil {
		var last string
		last, err = summarize(t, items[len(items)-1], depth)
		summary += ", " + last
	}
	if value.Is(object.TupleType) {
		return name.Text() + "=(" + summary + ")", err
	}
	return name.Text() + "=[" + summary + "]", err
}
