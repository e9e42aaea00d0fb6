package scope

import (
	"strings"

	ast "github.com/krait/krait/internal/syntax"
)

// Options are the settings that change the symbol table.
type Options struct {
	// FutureAnnotations means that annotations are kept as text and so use no names.
	FutureAnnotations bool
	// TopLevelAwait lets a module be a coroutine.
	TopLevelAwait bool
}

type builder struct {
	Options
	*Table
	current *Scope
}

// Build makes the symbol table of a tree.
func Build(tree ast.Mod, options Options) (*Table, error) {
	top := &Scope{Name: "top", Kind: Module}
	b := builder{options, &Table{top, map[scopeKey]*Scope{}}, top}
	return b.Table, Catch(func() {
		switch tree := tree.(type) {
		case *ast.Module:
			b.statements(tree.Body)
		case *ast.Interactive:
			b.statements(tree.Body)
		case *ast.Expression:
			b.expression(tree.Body)
		}
		top.classify()
		top.link()
	})
}

// enter opens a scope inside the current one.
func (b *builder) enter(name string, kind Kind, node ast.Node, role Role) *Scope {
	parent := b.current
	s := &Scope{
		Name: name, Kind: kind, Span: node.Pos(), Parent: parent,
		Nested:  parent.Nested || parent.IsFunctionLike(),
		private: parent.private, mangleOnly: parent.mangleOnly, inIterable: parent.inIterable,
	}
	b.scopes[scopeKey{node, role}] = s
	b.current = s
	evaluated := kind != Annotation || !b.FutureAnnotations
	if evaluated {
		parent.Children = append(parent.Children, s)
	}
	if kind == Annotation || kind == TypeAlias || kind == TypeVariable {
		b.define(Format, Parameter|Used, s.Span)
	}
	if evaluated && s.IsFunctionLike() && kind != Function && (parent.Kind == Class || parent.SeesClass) {
		s.SeesClass = true
		b.define(ClassDict, Used, s.Span)
	}
	return s
}

func (b *builder) leave() { b.current = b.current.Parent }

// define records a use of a name in the current scope.
func (b *builder) define(name string, flags Flags, at ast.Span) {
	if flags&Bound != 0 {
		checkAssignable(name, ast.Store, at)
	}
	s := b.current
	if flags&TypeParameter != 0 && s.mangleOnly != nil {
		s.mangleOnly.Add(name)
	}
	b.defineIn(s, name, flags, at)
}

func checkAssignable(name string, context ast.Context, at ast.Span) {
	if name != "__debug__" || context == ast.Load {
		return
	}
	if context == ast.Del {
		Fail(at, "cannot delete __debug__")
	}
	Fail(at, "cannot assign to __debug__")
}

func (b *builder) defineIn(s *Scope, name string, flags Flags, at ast.Span) {
	mangled := b.current.Mangle(name)
	symbol := s.intern(mangled)
	if repeated := symbol.Flags & flags; repeated&Parameter != 0 {
		Fail(at, "duplicate argument '%s' in function definition", name)
	} else if repeated&TypeParameter != 0 {
		Fail(at, "duplicate type parameter '%s'", name)
	}
	symbol.Flags |= flags
	if s.inTarget && flags&Assigned != 0 {
		if symbol.Flags&(DeclaredGlobal|DeclaredNonlocal) != 0 {
			Fail(at, "comprehension inner loop cannot rebind assignment expression target '%s'", name)
		}
		symbol.Flags |= IterationTarget
	}
	if flags&Parameter != 0 {
		s.Params = append(s.Params, mangled)
	} else if flags&DeclaredGlobal != 0 {
		b.Top.intern(mangled).Flags |= flags
	}
}

func (b *builder) statements(body []ast.Stmt) {
	for _, s := range body {
		b.statement(s)
	}
}

// branches visits code that might not run.
func (b *builder) branches(bodies ...[]ast.Stmt) {
	s := b.current
	was := s.inConditional
	s.inConditional = true
	for _, body := range bodies {
		b.statements(body)
	}
	s.inConditional = was
}

func (b *builder) statement(node ast.Stmt) {
	switch s := node.(type) {
	case *ast.ExprStmt:
		b.expression(s.Value)
	case *ast.Assign:
		b.expressions(s.Targets...)
		b.expression(s.Value)
	case *ast.AugAssign:
		b.expressions(s.Target, s.Value)
	case *ast.AnnAssign:
		b.annotatedAssignment(s)
	case *ast.Return:
		b.expression(s.Value)
	case *ast.Delete:
		b.expressions(s.Targets...)
	case *ast.Raise:
		b.expressions(s.Exc, s.Cause)
	case *ast.Assert:
		b.expressions(s.Test, s.Msg)
	case *ast.If:
		b.expression(s.Test)
		b.branches(s.Body, s.OrElse)
	case *ast.While:
		b.expression(s.Test)
		b.branches(s.Body, s.OrElse)
	case *ast.For:
		if s.IsAsync {
			b.requireCoroutine("'async for'", s.Span)
		}
		b.expressions(s.Target, s.Iter)
		b.branches(s.Body, s.OrElse)
	case *ast.With:
		if s.IsAsync {
			b.requireCoroutine("'async with'", s.Span)
		}
		for _, item := range s.Items {
			b.expressions(item.ContextExpr, item.OptionalVars)
		}
		b.branches(s.Body)
	case *ast.Try:
		b.branches(s.Body)
		for _, handler := range s.Handlers {
			b.expression(handler.Type)
			b.capture(handler.Name, handler.Span)
			b.branches(handler.Body)
		}
		b.branches(s.OrElse, s.FinalBody)
	case *ast.Match:
		b.expression(s.Subject)
		for _, c := range s.Cases {
			b.patterns(c.Pattern)
			b.expression(c.Guard)
			b.branches(c.Body)
		}
	case *ast.Import:
		b.aliases(s.Names)
	case *ast.ImportFrom:
		b.aliases(s.Names)
	case *ast.Global:
		b.declare(s.Names, DeclaredGlobal, "global", s.Span)
	case *ast.Nonlocal:
		b.declare(s.Names, DeclaredNonlocal, "nonlocal", s.Span)
	case *ast.FunctionDef:
		b.function(s)
	case *ast.ClassDef:
		b.class(s)
	case *ast.TypeAlias:
		b.typeAlias(s)
	}
}

func (b *builder) mayAwaitAtTop() bool { return b.TopLevelAwait && b.current.Kind == Module }

func (b *builder) requireCoroutine(what string, at ast.Span) {
	if b.mayAwaitAtTop() {
		b.current.Coroutine = true
	} else if !b.current.Coroutine {
		Fail(at, "%s outside async function", what)
	}
}

// capture binds a name, unless it is absent.
func (b *builder) capture(name string, at ast.Span) {
	if name != "" {
		b.define(name, Assigned, at)
	}
}

func (b *builder) patterns(patterns ...ast.Pattern) {
	for _, node := range patterns {
		switch p := node.(type) {
		case *ast.MatchValue:
			b.expression(p.Value)
		case *ast.MatchSequence:
			b.patterns(p.Patterns...)
		case *ast.MatchOr:
			b.patterns(p.Patterns...)
		case *ast.MatchStar:
			b.capture(p.Name, p.Span)
		case *ast.MatchAs:
			b.patterns(p.Pattern)
			b.capture(p.Name, p.Span)
		case *ast.MatchMapping:
			b.expressions(p.Keys...)
			b.patterns(p.Patterns...)
			b.capture(p.Rest, p.Span)
		case *ast.MatchClass:
			b.expression(p.Cls)
			b.patterns(p.Patterns...)
			for i, name := range p.KwdAttrs {
				checkAssignable(name, ast.Store, p.KwdPatterns[i].Pos())
			}
			b.patterns(p.KwdPatterns...)
		}
	}
}

func (b *builder) aliases(aliases []*ast.Alias) {
	for _, alias := range aliases {
		if alias.Name != "*" {
			b.define(BoundName(alias), Imported, alias.Span)
		} else if b.current.Kind != Module {
			Fail(alias.Span, "import * only allowed at module level")
		}
	}
}

// BoundName is the variable that an import assigns.
func BoundName(alias *ast.Alias) string {
	if alias.AsName != "" {
		return alias.AsName
	}
	top, _, _ := strings.Cut(alias.Name, ".")
	return top
}

func (b *builder) declare(names []string, flag Flags, keyword string, at ast.Span) {
	for _, name := range names {
		switch flags := b.current.FlagsOf(b.current.Mangle(name)); {
		case flags&Parameter != 0:
			Fail(at, "name '%s' is parameter and %s", name, keyword)
		case flags&Used != 0:
			Fail(at, "name '%s' is used prior to %s declaration", name, keyword)
		case flags&Annotated != 0:
			Fail(at, "annotated name '%s' can't be %s", name, keyword)
		case flags&Assigned != 0:
			Fail(at, "name '%s' is assigned to before %s declaration", name, keyword)
		}
		b.redirect(name, flag, at)
	}
}

// redirect makes a name global or nonlocal in the current scope.
func (b *builder) redirect(name string, flag Flags, at ast.Span) {
	b.define(name, flag, at)
	b.current.directives = append(b.current.directives, directive{b.current.Mangle(name), at})
}
