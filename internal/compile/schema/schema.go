// Package schema relates the trees of package syntax to the classes of Python's ast module, so that
// one loop can convert, check or rewrite every kind of node. Parsing and compiling do not use it.
package schema

import (
	"reflect"
	"strings"
	"sync"
	"unicode"

	ast "github.com/krait/krait/internal/syntax"
)

// rule is a line of the grammar. Its sample is a nil node, an operator, or absent for a sum type.
type rule struct {
	name   string
	sample any
	fields string
}

// Class is a class of the ast module.
type Class struct {
	Name         string
	Index        int      // in Classes
	Base         *Class   // the sum type that it is an alternative of, or nil
	Alternatives []*Class // of a sum type
	Fields       []Field
	Signature    string // the rule as the grammar writes it
	HasSpan      bool

	sample  reflect.Value
	flagged bool // it shares its struct with another class, and is the one that sets flagField
}

// flagField is the place of IsAsync or IsStar, after the Span.
const flagField = 1

// Field is a field of a class.
type Field struct {
	Name     string
	Type     string // a class, or identifier, string, int or constant
	Class    *Class // nil for those four
	List     bool
	Optional bool // for a list, its items are
	index    int
}

// Of is the field within a node, which is a pointer to a struct.
func (f *Field) Of(node reflect.Value) reflect.Value { return node.Elem().Field(f.index) }

// IsSingleton reports whether the class is an operator or a context, which has no content.
func (c *Class) IsSingleton() bool { return c.sample.Kind() == reflect.Uint8 }

// New makes an empty node, or the value of a singleton.
func (c *Class) New() reflect.Value {
	if c.IsSingleton() {
		return c.sample
	}
	node := reflect.New(c.sample.Type().Elem())
	if c.flagged {
		node.Elem().Field(flagField).SetBool(true)
	}
	return node
}

// SpanOf is the position within a node whose class has one.
func SpanOf(node reflect.Value) *ast.Span { return node.Elem().Field(0).Addr().Interface().(*ast.Span) }

type catalog struct {
	classes []*Class
	byName  map[string]*Class
	byType  map[reflect.Type][]*Class
}

var load = sync.OnceValue(func() *catalog {
	c := &catalog{byName: map[string]*Class{}, byType: map[reflect.Type][]*Class{}}
	var sum *Class
	for i, rule := range grammar {
		class := &Class{Name: rule.name, Index: i, Signature: rule.name, sample: reflect.ValueOf(rule.sample)}
		c.classes, c.byName[rule.name] = append(c.classes, class), class
		if rule.sample == nil {
			sum = class
			continue
		}
		c.byType[class.sample.Type()] = append(c.byType[class.sample.Type()], class)
		_, class.HasSpan = rule.sample.(ast.Node)
		if unicode.IsUpper(rune(rule.name[0])) {
			class.Base, sum.Alternatives, sum.HasSpan = sum, append(sum.Alternatives, class), class.HasSpan
		}
	}
	for i, rule := range grammar {
		if rule.fields != "" {
			c.describeFields(c.classes[i], rule.fields)
		}
	}
	return c
})

func (c *catalog) describeFields(class *Class, fields string) {
	class.Signature += "(" + fields + ")"
	node := class.sample.Type().Elem()
	for declaration := range strings.SplitSeq(fields, ", ") {
		kind, name, _ := strings.Cut(declaration, " ")
		field := Field{Name: name, Type: strings.TrimRight(kind, "?*"), List: strings.Contains(kind, "*"), Optional: strings.Contains(kind, "?")}
		goName := strings.TrimSuffix(strings.ReplaceAll(name, "_", ""), "no") // lineno is Line
		for !strings.EqualFold(node.Field(field.index).Name, goName) {
			field.index++
		}
		field.Class = c.byName[field.Type]
		class.Fields = append(class.Fields, field)
	}
	class.flagged = c.byType[class.sample.Type()][0] != class
}

// Classes lists every class, each after its base.
func Classes() []*Class { return load().classes }

// Named finds a class.
func Named(name string) *Class { return load().byName[name] }

// ClassOf is the class of a node, operator or context.
func ClassOf(node reflect.Value) *Class {
	classes := load().byType[node.Type()]
	switch {
	case classes[0].IsSingleton():
		return classes[node.Uint()]
	case len(classes) > 1 && node.Elem().Field(flagField).Bool():
		return classes[1]
	}
	return classes[0]
}

// Concrete looks through an interface.
func Concrete(value reflect.Value) reflect.Value {
	if value.Kind() == reflect.Interface {
		return value.Elem()
	}
	return value
}

// children yields each place in a node that can hold another node, even if it is empty.
func children(node reflect.Value, yield func(field *Field, place reflect.Value)) {
	class := ClassOf(node)
	for i := range class.Fields {
		field := &class.Fields[i]
		if field.Class == nil || len(field.Class.Alternatives) > 0 && field.Class.Alternatives[0].IsSingleton() {
			continue
		}
		if place := field.Of(node); !field.List {
			yield(field, place)
		} else {
			for j := range place.Len() {
				yield(field, place.Index(j))
			}
		}
	}
}

// Rewrite replaces each node of a tree, children first, with what change makes of it.
func Rewrite(node any, change func(node any) any) any {
	children(reflect.ValueOf(node), func(_ *Field, place reflect.Value) {
		if !place.IsNil() {
			place.Set(reflect.ValueOf(Rewrite(place.Interface(), change)))
		}
	})
	return change(node)
}
