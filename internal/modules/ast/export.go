package ast

import (
	"reflect"
	"strings"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile/schema"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/syntax"
	"github.com/krait/krait/internal/types/codetype"
)

// exporter turns a tree into Python's nodes.
type exporter struct {
	t *object.Thread
	*classes
	*names
	err error
}

func export(t *object.Thread, tree syntax.Mod) (object.Value, error) {
	c, err := classesOf(t)
	if err != nil {
		return object.Null, err
	}
	e := exporter{t: t, classes: c, names: attributeNames()}
	root := e.node(reflect.ValueOf(tree))
	return root, e.err
}

func (e *exporter) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

func (e *exporter) node(node reflect.Value) object.Value {
	class := schema.ClassOf(node)
	if class.IsSingleton() {
		return e.singletons[class.Index]
	}
	if e.err == nil {
		e.err = e.t.Enter(" during ast construction")
	}
	if e.err != nil {
		return object.None
	}
	result := e.types[class.Index].Alloc()
	for i, name := range e.fields[class.Index] {
		e.fail(e.t.SetOwnAttr(result, name, e.field(&class.Fields[i], node)))
	}
	if class.HasSpan {
		span := schema.SpanOf(node)
		for i, n := range [...]int32{span.Line, span.Col, span.EndLine, span.EndCol} {
			e.fail(e.t.SetOwnAttr(result, e.position[i], object.Int(int(n))))
		}
	}
	e.t.Leave()
	return result
}

func (e *exporter) field(field *schema.Field, node reflect.Value) object.Value {
	content := field.Of(node)
	if !field.List {
		return e.item(field, content)
	}
	list := object.NewListWithRoom(content.Len())
	for i := range content.Len() {
		e.fail(list.Append(e.t, e.item(field, content.Index(i))))
	}
	return list.Value()
}

func (e *exporter) item(field *schema.Field, content reflect.Value) object.Value {
	switch content.Kind() {
	case reflect.String:
		if content.Len() == 0 && field.Optional {
			return object.None
		} else if field.Type == "identifier" {
			return object.Intern(content.String()).Value()
		}
		return object.StrValue(strings.Clone(content.String()))
	case reflect.Bool:
		return object.Bool(content.Bool()).ExactInt()
	case reflect.Int, reflect.Int32:
		return object.Int64(content.Int())
	case reflect.Uint8:
		return e.node(content)
	}
	switch {
	case content.IsNil():
		return object.None
	case field.Class == nil:
		return e.constant(content.Interface())
	}
	return e.node(schema.Concrete(content))
}

func (e *exporter) constant(value any) object.Value {
	switch v := value.(type) {
	case syntax.Bytes:
		value = bytecode.Bytes(v)
	case syntax.Ellipsis:
		return object.Ellipsis
	}
	converted, err := codetype.Constant(e.t, value)
	e.fail(err)
	return converted.OrNone()
}
