// Package symtable is the module _symtable, which shows the compiler's symbol table.
package symtable

import (
	"fmt"

	"github.com/krait/krait/internal/compile"
	"github.com/krait/krait/internal/compile/scope"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/pycompile"
	"github.com/krait/krait/internal/syntax"
)

// A symbol is an int, with its binding above its flags.
const (
	bindingShift = 12
	bindingMask  = 15
)

// The compiler's symbol table, as the symtable module needs it.
//
//py:module _symtable
func setup(t *object.Thread, m *object.Module) error {
	for name, value := range map[string]scope.Flags{
		"USE": scope.Used, "DEF_GLOBAL": scope.DeclaredGlobal, "DEF_NONLOCAL": scope.DeclaredNonlocal,
		"DEF_LOCAL": scope.Assigned, "DEF_PARAM": scope.Parameter, "DEF_TYPE_PARAM": scope.TypeParameter,
		"DEF_FREE_CLASS": scope.FreeInClass, "DEF_IMPORT": scope.Imported, "DEF_BOUND": scope.Bound,
		"DEF_ANNOT": scope.Annotated, "DEF_COMP_ITER": scope.IterationTarget, "DEF_COMP_CELL": scope.InlinedCell,
	} {
		m.SetInt(t, name, int(value))
	}
	for kind, name := range [...]string{
		scope.Function: "FUNCTION", scope.Class: "CLASS", scope.Module: "MODULE", scope.Annotation: "ANNOTATION",
		scope.TypeAlias: "TYPE_ALIAS", scope.TypeParameters: "TYPE_PARAMETERS", scope.TypeVariable: "TYPE_VARIABLE",
	} {
		m.SetInt(t, "TYPE_"+name, kind)
	}
	for name, binding := range map[string]scope.Binding{
		"LOCAL": scope.Local, "GLOBAL_EXPLICIT": scope.GlobalExplicit, "GLOBAL_IMPLICIT": scope.GlobalImplicit,
		"FREE": scope.Free, "CELL": scope.Cell,
	} {
		m.SetInt(t, name, int(binding))
	}
	m.SetInt(t, "SCOPE_OFF", bindingShift)
	m.SetInt(t, "SCOPE_MASK", bindingMask)
	return nil
}

// symtable returns the outermost scope of a source.
//
//py:function _symtable.symtable(source, filename, startstr, /)
func symtable(t *object.Thread, source object.Value, filename pycompile.Filename, modeName string) (*entry, error) {
	mode, ok := pycompile.ModeNamed(modeName)
	if !ok || mode == syntax.FuncType {
		return nil, object.ValueError.Errorf("symtable() arg 3 must be 'exec' or 'eval' or 'single'")
	}
	job := pycompile.NewJob(t, filename.Str, mode, 0)
	tree, err := job.Parse(source, "symtable() arg 1 must be a string or bytes object")
	if err != nil {
		return nil, err
	}
	table, err := compile.Symbols(tree)
	if err != nil {
		return nil, job.TreeError(err)
	}
	return newEntry(t, table.Top), nil
}

var entryType = object.Define[entry]("symtable_entry", nil, 0)

type entry struct {
	object.Object
	name               string
	kind, line, nested int
	symbols            *object.Dict
	params, children   *object.List
}

func newEntry(t *object.Thread, s *scope.Scope) *entry {
	e := object.New[entry](entryType)
	e.name, e.kind, e.line, e.symbols = s.Name, int(s.Kind), int(s.Span.Line), object.NewDict()
	if s.Nested {
		e.nested = 1
	}
	for i, symbol := range s.Symbols {
		e.symbols.SetText(t, s.Names.List[i], object.Int(int(symbol.Flags)|int(symbol.Binding)<<bindingShift))
	}
	var params, children []object.Value
	for _, name := range s.Params {
		params = append(params, object.Intern(name).Value())
	}
	for _, child := range s.Children {
		children = append(children, newEntry(t, child).Value())
	}
	e.params, e.children = object.NewList(params...), object.NewList(children...)
	return e
}

//py:field symtable_entry.name name
//py:field symtable_entry.type kind
//py:field symtable_entry.lineno line
//py:field symtable_entry.nested nested
//py:field symtable_entry.symbols symbols
//py:field symtable_entry.varnames params
//py:field symtable_entry.children children

//py:getter symtable_entry.id member
func (e *entry) id() int { return int(e.Value().Bits()) }

//py:slot symtable_entry.__repr__
func (e *entry) repr() string {
	return fmt.Sprintf("<symtable entry %s(%d), line %d>", e.name, e.id(), e.line)
}
