// Package compile turns a syntax tree into CPython 3.14 bytecode.
//
// Package scope resolves the names. This package then walks the tree once, with a unit for each
// code object, and emits instructions into a graph that package flow optimises and assembles. The
// instruction patterns and their source locations are CPython's, because tracebacks, tracing and
// dis show them. A fault in the program abandons the walk through scope.Fail.
package compile

import (
	"sync"

	bc "github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile/flow"
	"github.com/krait/krait/internal/compile/scope"
	ast "github.com/krait/krait/internal/syntax"
)

// Options adjusts a compilation.
type Options struct {
	Filename string
	// Optimize is the level of -O: 1 drops assertions, and 2 docstrings too.
	Optimize int
	// Future holds the __future__ flags that are in force before the source's own imports.
	Future bc.Flags
	// TopLevelAwait lets a module await, which makes it a coroutine.
	TopLevelAwait bool
	// Disabled are the optimiser's passes to skip.
	Disabled flow.PassSet
	// Warn, if not nil, receives each SyntaxWarning. An error from it ends the compilation.
	Warn func(warning *ast.Error) error
}

// compiler is the state that the units of one compilation share.
type compiler struct {
	Options
	table       *scope.Table
	lastFuture  ast.Span // of the last __future__ import that is in its proper place
	functions   map[*scope.Scope]*bc.Code
	interactive bool
	inConsumer  int                // how many calls of any, all or tuple are being inlined
	warned      map[ast.Error]bool // a finally block is compiled more than once
}

// arenas holds storage that finished units have given back.
var arenas = sync.Pool{New: func() any { return new(flow.Arena) }}

// Compile compiles a Module, Interactive or Expression. A fault in it is a *syntax.Error.
func Compile(tree ast.Mod, options Options) (code *bc.Code, err error) {
	c := &compiler{Options: options, functions: map[*scope.Scope]*bc.Code{}}
	if err := c.analyze(tree); err != nil {
		return nil, err
	}
	err = scope.Catch(func() { code = c.module(tree) })
	return code, err
}

// Symbols makes the symbol table of a tree.
func Symbols(tree ast.Mod) (*scope.Table, error) {
	c := &compiler{}
	err := c.analyze(tree)
	return c.table, err
}

func (c *compiler) analyze(tree ast.Mod) error {
	err := scope.Catch(func() { c.readFutureImports(topLevel(tree)) })
	if err == nil {
		c.table, err = scope.Build(tree, scope.Options{FutureAnnotations: c.textAnnotations(), TopLevelAwait: c.TopLevelAwait})
	}
	return err
}

func topLevel(tree ast.Mod) []ast.Stmt {
	switch tree := tree.(type) {
	case *ast.Module:
		return tree.Body
	case *ast.Interactive:
		return tree.Body
	}
	return nil
}

func (c *compiler) textAnnotations() bool { return c.Future&bc.FlagFutureAnnotations != 0 }

func (c *compiler) module(tree ast.Mod) *bc.Code {
	u := c.newUnit(nil, c.table.Top, "<module>", 1)
	if e, ok := tree.(*ast.Expression); ok {
		u.expression(e.Body)
		u.op(nowhere, bc.ReturnValue)
		return u.finish()
	}
	_, c.interactive = tree.(*ast.Interactive)
	body, start := topLevel(tree), ast.Span{Line: 1, EndLine: 1}
	if len(body) > 0 {
		start = body[0].Pos()
	}
	u.namespaceBody(body, start)
	u.returnNone()
	return u.finish()
}

func isFutureImport(s *ast.ImportFrom) bool { return s.Level == 0 && s.Module == "__future__" }

func (c *compiler) readFutureImports(body []ast.Stmt) {
	if docstring(body) != nil {
		body = body[1:]
	}
	for _, statement := range body {
		s, ok := statement.(*ast.ImportFrom)
		if !ok || !isFutureImport(s) {
			return
		}
		for _, feature := range s.Names {
			switch feature.Name {
			case "annotations":
				c.Future |= bc.FlagFutureAnnotations
			case "barry_as_FLUFL":
				c.Future |= bc.FlagFutureBarry
			case "nested_scopes", "generators", "division", "absolute_import", "with_statement",
				"print_function", "unicode_literals", "generator_stop":
			case "braces":
				scope.Fail(feature.Span, "not a chance")
			default:
				scope.Fail(feature.Span, "future feature %s is not defined", feature.Name)
			}
		}
		c.lastFuture = s.Span
	}
}
