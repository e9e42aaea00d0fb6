package ast

import (
	"errors"
	"reflect"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile/schema"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/syntax"
)

// importer turns Python's nodes, which may hold anything, into a tree.
type importer struct {
	t *object.Thread
	*classes
	*names
}

func importTree(t *object.Thread, root object.Value, mode syntax.Mode) (syntax.Mod, error) {
	if err := t.Audit("compile", root, object.None); err != nil {
		return nil, err
	}
	im := importer{t, state.Of(t), attributeNames()}
	class := schema.Named([...]string{syntax.Exec: "Module", syntax.Eval: "Expression", syntax.Single: "Interactive", syntax.FuncType: "FunctionType"}[mode])
	if ok, err := t.IsInstance(root, im.types[class.Index].Value()); err != nil {
		return nil, err
	} else if !ok {
		return nil, object.TypeError.Errorf("expected %s node, got %s", class.Name, root.Type().ShortName())
	}
	node, err := im.node(root, class)
	if err != nil {
		return nil, err
	}
	tree := node.Interface().(syntax.Mod)
	if fault, ok := errors.AsType[*schema.Fault](schema.Validate(tree)); ok && fault.WrongType {
		return nil, object.TypeError.Errorf("%s", fault.Msg)
	} else if ok {
		return nil, object.ValueError.Errorf("%s", fault.Msg)
	}
	return tree, nil
}

// alternative finds which class of a sum type v belongs to.
func (im *importer) alternative(v object.Value, sum *schema.Class) (*schema.Class, error) {
	if len(sum.Alternatives) == 0 {
		return sum, nil
	}
	for _, class := range sum.Alternatives {
		if v.Type() == im.types[class.Index] {
			return class, nil
		}
	}
	for _, class := range sum.Alternatives {
		if ok, err := im.t.IsInstance(v, im.types[class.Index].Value()); ok || err != nil {
			return class, err
		}
	}
	return nil, im.t.Errorf(object.TypeError, "expected some sort of %s, but got %s", sum.Name, v)
}

func (im *importer) node(v object.Value, declared *schema.Class) (node reflect.Value, err error) {
	if err := im.t.Enter(" while traversing '" + declared.Name + "' node"); err != nil {
		return node, err
	}
	defer im.t.Leave()
	var span syntax.Span
	if declared.HasSpan {
		if span, err = im.span(v, declared); err != nil {
			return node, err
		}
	}
	class, err := im.alternative(v, declared)
	if err != nil {
		return node, err
	}
	if node = class.New(); class.HasSpan {
		*schema.SpanOf(node) = span
	}
	for i, name := range im.fields[class.Index] {
		value, err := im.t.LookupAttr(v, name)
		if err == nil {
			err = im.field(class, &class.Fields[i], value, class.Fields[i].Of(node))
		}
		if err != nil {
			return node, err
		}
	}
	return node, im.t.Poll() // nodes can be shared, which makes a small graph a vast tree
}

func missing(name, class string) error {
	return object.TypeError.Errorf("required field \"%s\" missing from %s", name, class)
}

func (im *importer) span(v object.Value, class *schema.Class) (syntax.Span, error) {
	var parts [4]int32
	for i, name := range im.position {
		value, err := im.t.LookupAttr(v, name)
		switch {
		case err != nil:
		case i >= 2 && endIsOptional(class) && value.IsAbsent():
			parts[i] = parts[i-2]
		case value.IsNull():
			err = missing(name.Text(), class.Name)
		default:
			parts[i], err = im.integer(value)
		}
		if err != nil {
			return syntax.Span{}, err
		}
	}
	return syntax.Span{Line: parts[0], Col: parts[1], EndLine: parts[2], EndCol: parts[3]}, nil
}

func (im *importer) integer(v object.Value) (int32, error) {
	if !v.IsInt() {
		return 0, im.t.Errorf(object.ValueError, "invalid integer value: %s", v)
	}
	return im.t.ToInt32(v)
}

func (im *importer) field(class *schema.Class, field *schema.Field, value object.Value, place reflect.Value) error {
	switch {
	case value.IsNull() && field.List, value.IsAbsent() && field.Optional && !field.List:
		return nil
	case value.IsNull():
		return missing(field.Name, class.Name)
	case !field.List:
		if value.IsNone() && (field.Type == "identifier" || isSumOfNodes(field.Class)) {
			return object.ValueError.Errorf("field '%s' is required for %s", field.Name, class.Name)
		}
		return im.item(field, value, place)
	}
	list, ok := value.AsList()
	if !ok {
		return object.TypeError.Errorf("%s field \"%s\" must be a list, not a %s", class.Name, field.Name, value.Type().ShortName())
	}
	items := list.ToTuple().Items()
	const nodeBytes = 128
	if err := im.t.ReserveEach(len(items), nodeBytes); err != nil {
		return err
	}
	place.Set(reflect.MakeSlice(place.Type(), len(items), len(items)))
	for i, item := range items {
		if item.IsNone() && isSumOfNodes(field.Class) {
			continue // validation decides whether the list may have gaps
		}
		if err := im.item(field, item, place.Index(i)); err != nil {
			return err
		}
		if list.Len() != len(items) {
			return object.RuntimeError.Errorf("%s field \"%s\" changed size during iteration", class.Name, field.Name)
		}
	}
	return nil
}

func isSumOfNodes(class *schema.Class) bool {
	return class != nil && len(class.Alternatives) > 0 && !class.Alternatives[0].IsSingleton()
}

func (im *importer) item(field *schema.Field, v object.Value, place reflect.Value) error {
	switch field.Type {
	case "identifier", "string":
		if !v.Is(object.StrType) {
			return object.TypeError.Errorf("AST %s must be of type str", field.Type)
		}
		place.SetString(object.Cast[object.Str](v).Text())
	case "int":
		n, err := im.integer(v)
		if place.Kind() == reflect.Bool {
			place.SetBool(n != 0)
		} else {
			place.SetInt(int64(n))
		}
		return err
	case "constant":
		value, err := im.constant(v, true)
		if value != nil {
			place.Set(reflect.ValueOf(value))
		}
		return err
	default:
		node, err := im.node(v, field.Class)
		if err != nil {
			return err
		}
		place.Set(node)
	}
	return nil
}

// constant gives a literal as the parser would, and the items of a collection as the compiler would.
func (im *importer) constant(v object.Value, isLiteral bool) (any, error) {
	switch v.Type() {
	case object.NoneType:
		return nil, nil
	case object.BoolType:
		return v.IsTrue(), nil
	case object.IntType:
		if n, ok := v.AsInt(); ok {
			return int64(n), nil
		}
		return v.Big(), nil
	case object.FloatType:
		return v.Float(), nil
	case object.ComplexType:
		return object.Cast[object.Complex](v).Complex, nil
	case object.StrType:
		return object.Cast[object.Str](v).Text(), nil
	case object.BytesType:
		if isLiteral {
			return syntax.Bytes(object.Cast[object.Bytes](v).Text()), nil
		}
		return bytecode.Bytes(object.Cast[object.Bytes](v).Text()), nil
	case object.EllipsisType:
		if isLiteral {
			return syntax.Ellipsis{}, nil
		}
		return bytecode.Ellipsis{}, nil
	case object.TupleType:
		items, err := im.constants(v)
		return bytecode.Tuple(items), err
	case object.FrozenSetType:
		items, err := im.constants(v)
		return bytecode.FrozenSet(items), err
	}
	return nil, object.TypeError.Errorf("got an invalid type in Constant: %s", v.Type().ShortName())
}

func (im *importer) constants(collection object.Value) (items []any, err error) {
	if err := im.t.Enter(" during compilation"); err != nil {
		return nil, err
	}
	defer im.t.Leave()
	err = im.t.ForEach(collection, func(item object.Value) error {
		value, err := im.constant(item, false)
		items = append(items, value)
		return err
	})
	return items, err
}
