// Package ast is the module _ast, and the builtin compile, which takes and gives its nodes.
//
// The node classes are made from package schema when first needed. They are ordinary classes with
// ordinary instances, because programs subclass and change them.
package ast

import (
	"strings"
	"sync"

	"github.com/krait/krait/internal/compile/schema"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/pycompile"
	"github.com/krait/krait/internal/types/generics"
)

// The classes of Python's abstract syntax tree.
//
//py:module _ast
func setup(t *object.Thread, m *object.Module) error {
	c, err := classesOf(t)
	if err != nil {
		return err
	}
	m.AddTypes(t, c.root)
	m.AddTypes(t, c.types...)
	m.SetInt(t, "PyCF_ALLOW_TOP_LEVEL_AWAIT", int(pycompile.TopLevelAwait))
	m.SetInt(t, "PyCF_ONLY_AST", int(pycompile.OnlyAST))
	m.SetInt(t, "PyCF_TYPE_COMMENTS", int(pycompile.TypeComments))
	m.SetInt(t, "PyCF_OPTIMIZED_AST", int(pycompile.SimplifiedAST|pycompile.OnlyAST))
	return nil
}

// classes holds an interpreter's node classes. The slices are indexed by schema.Class.Index.
type classes struct {
	root       *object.Type
	types      []*object.Type
	singletons []object.Value // the one instance of each operator and context
}

var state = object.NewState[classes]()

// names holds the attribute names of nodes, interned.
type names struct {
	fields   [][]*object.Str // by class
	position [4]*object.Str
}

var attributeNames = sync.OnceValue(func() *names {
	n := &names{}
	for i, name := range [...]string{"lineno", "col_offset", "end_lineno", "end_col_offset"} {
		n.position[i] = object.Intern(name)
	}
	for _, class := range schema.Classes() {
		fields := make([]*object.Str, len(class.Fields))
		for i := range fields {
			fields[i] = object.Intern(class.Fields[i].Name)
		}
		n.fields = append(n.fields, fields)
	}
	return n
})

func nameTuple(names []*object.Str) object.Value {
	tuple := object.AllocTuple(len(names))
	for i, name := range names {
		tuple.Items()[i] = name.Value()
	}
	return tuple.Value()
}

func classesOf(t *object.Thread) (*classes, error) {
	shared := state.Of(t)
	if shared.root != nil {
		return shared, nil
	}
	c := classes{root: newRootClass(t)}
	for _, class := range schema.Classes() {
		if err := c.define(t, class); err != nil {
			return nil, err
		}
	}
	for _, class := range schema.Classes() {
		if err := c.annotate(t, class); err != nil {
			return nil, err
		}
	}
	if shared.root == nil { // another thread may have got there first
		*shared = c
	}
	return shared, nil
}

// endIsOptional reports whether a node may leave out where it ends.
func endIsOptional(class *schema.Class) bool {
	return class.Name != "pattern" && class.Name != "type_param"
}

func (c *classes) define(t *object.Thread, class *schema.Class) error {
	base, namespace, names := c.root, object.NewDict(), attributeNames()
	fields := nameTuple(names.fields[class.Index])
	namespace.SetText(t, "_fields", fields)
	namespace.SetText(t, "__match_args__", fields)
	namespace.SetText(t, "__module__", object.Intern("ast").Value())
	namespace.SetText(t, "__doc__", object.StrValue(describe(class)))
	for i := range class.Fields {
		if field := &class.Fields[i]; field.Optional && !field.List {
			namespace.SetText(t, field.Name, object.None)
		}
	}
	switch {
	case class.Base != nil:
		base = c.types[class.Base.Index]
	case class.HasSpan:
		namespace.SetText(t, "_attributes", nameTuple(names.position[:]))
		if endIsOptional(class) {
			namespace.SetStr(t, names.position[2], object.None)
			namespace.SetStr(t, names.position[3], object.None)
		}
	default:
		namespace.SetText(t, "_attributes", object.EmptyTuple.Value())
	}
	made, err := t.Call(object.TypeType.Value(), object.Intern(class.Name).Value(), object.NewTuple(base.Value()).Value(), namespace.Value())
	if err != nil {
		return err
	}
	typ, singleton := object.Cast[object.Type](made), object.Null
	if class.IsSingleton() {
		singleton = typ.Alloc()
	}
	c.types, c.singletons = append(c.types, typ), append(c.singletons, singleton)
	return nil
}

// describe gives the class's rule in the grammar, which is its docstring.
func describe(class *schema.Class) string {
	if len(class.Alternatives) == 0 {
		return class.Signature
	}
	separator := "\n" + strings.Repeat(" ", len(class.Name)) + " | "
	if class.Alternatives[0].IsSingleton() {
		separator = " | "
	}
	var rules []string
	for _, alternative := range class.Alternatives {
		rules = append(rules, alternative.Signature)
	}
	return class.Name + " = " + strings.Join(rules, separator)
}

func (c *classes) annotate(t *object.Thread, class *schema.Class) error {
	if len(class.Alternatives) > 0 {
		return nil
	}
	types := object.NewDict()
	for i := range class.Fields {
		typ, err := c.fieldType(t, &class.Fields[i])
		if err != nil {
			return err
		}
		types.SetText(t, class.Fields[i].Name, typ)
	}
	cls := c.types[class.Index]
	cls.SetClassAttr(t, object.Intern("_field_types"), types.Value())
	return t.SetAttr(cls.Value(), object.Intern("__annotations__"), types.Value())
}

func (c *classes) fieldType(t *object.Thread, field *schema.Field) (object.Value, error) {
	typ := object.StrType
	switch {
	case field.Class != nil:
		typ = c.types[field.Class.Index]
	case field.Type == "int":
		typ = object.IntType
	case field.Type == "constant":
		typ = object.ObjectType
	}
	switch {
	case field.List:
		return generics.NewAlias(object.ListType.Value(), typ.Value()), nil
	case field.Optional:
		return generics.Or(t, typ.Value(), object.None)
	}
	return typ.Value(), nil
}
