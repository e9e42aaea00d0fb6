// Package scope is the symbol table: it decides which variable each name in a tree refers to, and
// reports the errors that depend on where a construct stands.
//
// One walk of the tree records how each scope uses its names. Names are then classified from the
// outside in, and closures are worked out from the inside out. A list, set or dict comprehension
// is inlined (PEP 709): it keeps a Scope, whose symbols are also merged into its parent's.
package scope

import (
	"strings"

	ast "github.com/krait/krait/internal/syntax"
)

// Kind says what opens a scope. The values are those of Python's _symtable.
type Kind uint8

// The kinds of scope.
const (
	Function Kind = iota // also a lambda or comprehension
	Class
	Module
	Annotation
	TypeAlias
	TypeParameters
	TypeVariable // a bound, constraints or default
)

// Flags says how a scope uses a name. The values are those of Python's _symtable.
type Flags uint16

// The uses of a name.
const (
	DeclaredGlobal   Flags = 1
	Assigned         Flags = 2
	Parameter        Flags = 4
	DeclaredNonlocal Flags = 8
	Used             Flags = 16
	FreeInClass      Flags = 64 // a class passes it on to its methods, and may have its own too
	Imported         Flags = 128
	Annotated        Flags = 256
	IterationTarget  Flags = 512
	TypeParameter    Flags = 1024
	InlinedCell      Flags = 2048 // a cell in a comprehension that is inlined here

	Bound = Assigned | Parameter | Imported
)

// Binding says where a name's variable lives. The values are those of Python's _symtable.
type Binding uint8

// The bindings.
const (
	Unknown Binding = iota
	Local
	GlobalExplicit
	GlobalImplicit
	Free
	Cell
)

// Names that the compiler makes up.
const (
	ClassCell              = "__class__"
	ClassDict              = "__classdict__"
	ConditionalAnnotations = "__conditional_annotations__"
	Format                 = ".format"
	Iterator               = ".0"
	Defaults               = ".defaults"
	KwDefaults             = ".kwdefaults"
	TypeParams             = ".type_params"
	GenericBase            = ".generic_base"
)

// Symbol is a name, after mangling, as one scope sees it.
type Symbol struct {
	Flags    Flags
	Binding  Binding
	captured bool // a closure inside this scope holds it
	merged   bool // known here only through an inlined comprehension
}

// Scope is a namespace in the source.
type Scope struct {
	Name     string
	Kind     Kind
	Span     ast.Span
	Parent   *Scope
	Children []*Scope
	Names    NameSet
	Symbols  []Symbol // parallel to Names
	Params   []string

	// Annotations is the scope of the annotated assignments, if there are any.
	Annotations *Scope
	// ClassCells are the implicit cells of a class that something inside it uses.
	ClassCells NameSet

	Nested                    bool // inside a function
	Generator, Coroutine      bool
	Inlined                   bool
	SeesClass                 bool // an annotation scope that searches the namespace of its class
	HasConditionalAnnotations bool // which annotations ran is recorded at run time

	comprehension string   // what messages call it, if the scope is one
	description   string   // what messages call a TypeVariable scope
	private       string   // the class whose name mangles private names
	mangleOnly    *NameSet // in the type parameters of a class, only they are mangled
	directives    []directive

	inIterable    int
	inTarget      bool
	inConditional bool
	inUnevaluated bool
}

// directive remembers where a name was declared global or nonlocal.
type directive struct {
	name string
	span ast.Span
}

// IsFunctionLike reports whether the scope's variables are fast locals.
func (s *Scope) IsFunctionLike() bool { return s.Kind != Class && s.Kind != Module }

// Lookup finds the symbol of a mangled name, or gives nil.
func (s *Scope) Lookup(name string) *Symbol {
	if i := s.Names.Index(name); i >= 0 {
		return &s.Symbols[i]
	}
	return nil
}

// BindingOf is the binding of a mangled name.
func (s *Scope) BindingOf(name string) Binding {
	if symbol := s.Lookup(name); symbol != nil {
		return symbol.Binding
	}
	return Unknown
}

// FlagsOf is how the scope uses a mangled name.
func (s *Scope) FlagsOf(name string) Flags {
	if symbol := s.Lookup(name); symbol != nil {
		return symbol.Flags
	}
	return 0
}

// intern finds or adds a symbol. The pointer is good until the next one is added.
func (s *Scope) intern(name string) *Symbol {
	i := s.Names.Add(name)
	if i == len(s.Symbols) {
		if s.Symbols == nil {
			s.Symbols = make([]Symbol, 0, longestSearch)
		}
		s.Symbols = append(s.Symbols, Symbol{})
	}
	return &s.Symbols[i]
}

// Mangle turns a private name, such as __x in class C, into _C__x.
func (s *Scope) Mangle(name string) string {
	if s.private == "" || !strings.HasPrefix(name, "__") || strings.HasSuffix(name, "__") || strings.Contains(name, ".") {
		return name
	}
	class := strings.TrimLeft(s.private, "_")
	if class == "" || s.mangleOnly != nil && s.mangleOnly.Index(name) < 0 {
		return name
	}
	return "_" + class + name
}

// Role tells apart the scopes that one node opens.
type Role uint8

// The roles.
const (
	OfBody Role = iota
	OfAnnotations
	OfTypeParams
	OfBound
	OfDefault
)

type scopeKey struct {
	node ast.Node
	role Role
}

// Table holds the scopes of a tree.
type Table struct {
	Top    *Scope
	scopes map[scopeKey]*Scope
}

// Of is the scope that a node opens.
func (t *Table) Of(node ast.Node, role Role) *Scope { return t.scopes[scopeKey{node, role}] }

// IsComprehension reports whether a comprehension or generator expression opens the scope.
func (s *Scope) IsComprehension() bool { return s.comprehension != "" }
