package scope

import ast "github.com/krait/krait/internal/syntax"

func (b *builder) expressions(nodes ...ast.Expr) {
	for _, e := range nodes {
		b.expression(e)
	}
}

// expression visits a node, which may be nil.
func (b *builder) expression(node ast.Expr) {
	switch e := node.(type) {
	case *ast.Name:
		b.name(e)
	case *ast.Attribute:
		checkAssignable(e.Attr, e.Ctx, e.Span)
		b.expression(e.Value)
	case *ast.Call:
		b.expression(e.Func)
		b.expressions(e.Args...)
		b.keywords(e.Keywords)
	case *ast.Subscript:
		b.expressions(e.Value, e.Slice)
	case *ast.Slice:
		b.expressions(e.Lower, e.Upper, e.Step)
	case *ast.Starred:
		b.expression(e.Value)
	case *ast.BoolOp:
		b.expressions(e.Values...)
	case *ast.BinOp:
		b.expressions(e.Left, e.Right)
	case *ast.UnaryOp:
		b.expression(e.Operand)
	case *ast.Compare:
		b.expression(e.Left)
		b.expressions(e.Comparators...)
	case *ast.IfExp:
		b.expressions(e.Test, e.Body, e.OrElse)
	case *ast.List:
		b.expressions(e.Elts...)
	case *ast.Tuple:
		b.expressions(e.Elts...)
	case *ast.Set:
		b.expressions(e.Elts...)
	case *ast.Dict:
		b.expressions(e.Keys...)
		b.expressions(e.Values...)
	case *ast.JoinedStr:
		b.expressions(e.Values...)
	case *ast.TemplateStr:
		b.expressions(e.Values...)
	case *ast.FormattedValue:
		b.expressions(e.Value, e.FormatSpec)
	case *ast.Interpolation:
		b.expressions(e.Value, e.FormatSpec)
	case *ast.NamedExpr:
		b.namedExpression(e)
	case *ast.Lambda:
		b.expressions(e.Args.Defaults...)
		b.expressions(e.Args.KwDefaults...)
		b.enter("lambda", Function, e, OfBody)
		b.parameters(e.Args)
		b.expression(e.Body)
		b.leave()
	case *ast.ListComp:
		b.comprehension(e, "listcomp", "list comprehension", e.Generators, e.Elt)
	case *ast.SetComp:
		b.comprehension(e, "setcomp", "set comprehension", e.Generators, e.Elt)
	case *ast.DictComp:
		b.comprehension(e, "dictcomp", "dict comprehension", e.Generators, e.Value, e.Key)
	case *ast.GeneratorExp:
		b.comprehension(e, "genexpr", "generator expression", e.Generators, e.Elt)
	case *ast.Yield:
		b.yield(e.Value, e.Span)
	case *ast.YieldFrom:
		b.yield(e.Value, e.Span)
	case *ast.Await:
		b.await(e)
	}
}

func (b *builder) name(e *ast.Name) {
	switch {
	case b.current.inUnevaluated:
	case e.Ctx != ast.Load:
		checkAssignable(e.ID, e.Ctx, e.Span)
		b.define(e.ID, Assigned, e.Span)
	default:
		b.define(e.ID, Used, e.Span)
		if e.ID == "super" && b.current.IsFunctionLike() {
			b.define(ClassCell, Used, e.Span)
		}
	}
}

func (b *builder) keywords(keywords []*ast.Keyword) {
	for _, keyword := range keywords {
		checkAssignable(keyword.Arg, ast.Store, keyword.Span)
		b.expression(keyword.Value)
	}
}

// forbidInAnnotation refuses the expressions that would act on a scope the programmer cannot see.
func (b *builder) forbidInAnnotation(what string, at ast.Span) {
	switch b.current.Kind {
	case Annotation:
		Fail(at, "%s cannot be used within an annotation", what)
	case TypeVariable:
		Fail(at, "%s cannot be used within %s", what, b.current.description)
	case TypeAlias:
		Fail(at, "%s cannot be used within a type alias", what)
	case TypeParameters:
		Fail(at, "%s cannot be used within the definition of a generic", what)
	}
}

func (b *builder) yield(value ast.Expr, at ast.Span) {
	b.forbidInAnnotation("yield expression", at)
	b.expression(value)
	if b.current.comprehension != "" {
		Fail(at, "'yield' inside %s", b.current.comprehension)
	}
	b.current.Generator = true
}

func (b *builder) await(e *ast.Await) {
	b.forbidInAnnotation("await expression", e.Span)
	if s := b.current; !b.mayAwaitAtTop() && s.comprehension == "" {
		if !s.IsFunctionLike() {
			Fail(e.Span, "'await' outside function")
		}
		b.requireCoroutine("'await'", e.Span)
	}
	b.expression(e.Value)
	b.current.Coroutine = true
}

func (b *builder) comprehension(e ast.Expr, name, description string, clauses []*ast.Comprehension, results ...ast.Expr) {
	b.iterable(clauses[0].Iter)
	s := b.enter(name, Function, e, OfBody)
	s.comprehension = description
	b.define(Iterator, Parameter, s.Span)
	for i, clause := range clauses {
		s.inTarget = true
		b.expression(clause.Target)
		s.inTarget = false
		if i > 0 {
			b.iterable(clause.Iter)
		}
		b.expressions(clause.Ifs...)
		s.Coroutine = s.Coroutine || clause.IsAsync
	}
	b.expressions(results...)
	b.leave()
	_, s.Generator = e.(*ast.GeneratorExp)
	if outer := b.current; s.Coroutine && !s.Generator {
		if !outer.Coroutine && outer.comprehension == "" && !b.mayAwaitAtTop() {
			Fail(s.Span, "asynchronous comprehension outside of an asynchronous function")
		}
		outer.Coroutine = true
	}
}

func (b *builder) iterable(e ast.Expr) {
	b.current.inIterable++
	b.expression(e)
	b.current.inIterable--
}

func (b *builder) namedExpression(e *ast.NamedExpr) {
	b.forbidInAnnotation("named expression", e.Span)
	if b.current.inIterable > 0 {
		Fail(e.Span, "assignment expression cannot be used in a comprehension iterable expression")
	}
	if b.current.comprehension != "" {
		b.bindOutsideComprehension(e.Target.(*ast.Name))
	}
	b.expressions(e.Value, e.Target)
}

// bindOutsideComprehension makes the target of := a variable of the enclosing scope (PEP 572).
func (b *builder) bindOutsideComprehension(target *ast.Name) {
	const misplaced = "assignment expression within a comprehension cannot be used "
	mangled, s := b.current.Mangle(target.ID), b.current
	for ; s.comprehension != "" || s.Kind == Annotation; s = s.Parent {
		if s.FlagsOf(mangled)&IterationTarget != 0 {
			Fail(target.Span, "assignment expression cannot rebind comprehension iteration variable '%s'", target.ID)
		}
	}
	switch s.Kind {
	case Function:
		if s.FlagsOf(mangled)&DeclaredGlobal != 0 {
			b.redirect(target.ID, DeclaredGlobal, target.Span)
		} else {
			b.redirect(target.ID, DeclaredNonlocal, target.Span)
		}
		b.defineIn(s, target.ID, Assigned, target.Span)
	case Module:
		b.redirect(target.ID, DeclaredGlobal, target.Span)
	case Class:
		Fail(target.Span, misplaced+"in a class body")
	case TypeParameters:
		Fail(target.Span, misplaced+"within the definition of a generic")
	case TypeAlias:
		Fail(target.Span, misplaced+"in a type alias")
	default:
		Fail(target.Span, misplaced+"in a TypeVar bound")
	}
}
