package syntax

// Targets are parsed as expressions and converted afterwards, which needs no backtracking.

// loopTarget parses one target of a "for", stopping before the "in".
func (p *parser) loopTarget() Expr {
	if p.kind == star {
		return p.starred((*parser).bitwiseOr)
	}
	return p.bitwiseOr()
}

// makeTarget gives e the context Store or Del, or ends the parse if it cannot have it.
func (p *parser) makeTarget(e Expr, ctx Context) {
	if bad := setContext(e, ctx); bad != nil {
		verb := "assign to"
		if ctx == Del {
			verb = "delete"
		}
		p.failAt(bad, "cannot %s %s", verb, describe(bad))
	}
}

// setContext marks e as a target. It returns the first part that cannot be one, or nil.
func setContext(e Expr, ctx Context) Expr {
	var parts []Expr
	switch e := e.(type) {
	case *Name:
		e.Ctx = ctx
	case *Attribute:
		e.Ctx = ctx
	case *Subscript:
		e.Ctx = ctx
	case *Tuple:
		e.Ctx, parts = ctx, e.Elts
	case *List:
		e.Ctx, parts = ctx, e.Elts
	case *Starred:
		if ctx == Del {
			return e
		}
		e.Ctx = ctx
		return setContext(e.Value, ctx)
	default:
		return e
	}
	for _, part := range parts {
		if bad := setContext(part, ctx); bad != nil {
			return bad
		}
	}
	return nil
}

// isSingleTarget reports whether e can be annotated, or be the target of an augmented assignment.
func isSingleTarget(e Expr) bool {
	switch e.(type) {
	case *Name, *Attribute, *Subscript:
		return true
	}
	return false
}

// describe names the kind of an expression, for an error message.
func describe(e Expr) string {
	switch e := e.(type) {
	case *Attribute:
		return "attribute"
	case *Subscript:
		return "subscript"
	case *Starred:
		return "starred"
	case *Name:
		return "name"
	case *List:
		return "list"
	case *Tuple:
		return "tuple"
	case *Lambda:
		return "lambda"
	case *Call:
		return "function call"
	case *GeneratorExp:
		return "generator expression"
	case *Yield, *YieldFrom:
		return "yield expression"
	case *Await:
		return "await expression"
	case *ListComp:
		return "list comprehension"
	case *SetComp:
		return "set comprehension"
	case *DictComp:
		return "dict comprehension"
	case *Dict:
		return "dict literal"
	case *Set:
		return "set display"
	case *JoinedStr:
		return "f-string expression"
	case *TemplateStr:
		return "t-string expression"
	case *Compare:
		return "comparison"
	case *IfExp:
		return "conditional expression"
	case *NamedExpr:
		return "named expression"
	case *Constant:
		switch e.Value {
		case nil:
			return "None"
		case true:
			return "True"
		case false:
			return "False"
		case Ellipsis{}:
			return "ellipsis"
		}
		return "literal"
	}
	return "expression"
}
