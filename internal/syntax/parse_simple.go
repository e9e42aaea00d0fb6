package syntax

import "strings"

// statement: compound_stmt | simple_stmts
//
// It appends to body, since one line may hold several statements.
func (p *parser) statement(body []Stmt) []Stmt {
	if compound := p.compoundStatement(); compound != nil {
		return append(body, compound)
	}
	return p.simpleStatements(body)
}

// simple_stmts: ';'.simple_stmt+ [';'] NEWLINE
func (p *parser) simpleStatements(body []Stmt) []Stmt {
	for more := true; more; more = p.accept(semicolon) && p.kind != Newline {
		body = append(body, p.simpleStatement())
	}
	p.expect(Newline)
	return body
}

func (p *parser) simpleStatement() Stmt {
	start := p.index
	switch p.kind {
	case kwPass:
		return &Pass{p.loneKeyword()}
	case kwBreak:
		return &Break{p.loneKeyword()}
	case kwContinue:
		return &Continue{p.loneKeyword()}
	case kwReturn:
		return p.returnStatement()
	case kwRaise:
		return p.raiseStatement()
	case kwAssert:
		p.advance()
		test := p.expression()
		msg := p.expressionAfter(comma)
		return &Assert{Span: p.from(start), Test: test, Msg: msg}
	case kwDel:
		return p.deleteStatement()
	case kwGlobal:
		names := p.declaredNames()
		return &Global{Span: p.from(start), Names: names}
	case kwNonlocal:
		names := p.declaredNames()
		return &Nonlocal{Span: p.from(start), Names: names}
	case kwImport:
		return p.importName()
	case kwFrom:
		return p.importFrom()
	case Identifier:
		if p.kindAfter() == Identifier && p.atWord("type") {
			return p.typeAlias()
		}
	}
	return p.expressionOrAssignment()
}

func (p *parser) loneKeyword() Span {
	p.diagnoseStatementBeforeIf()
	p.advance()
	return p.from(p.index - 1)
}

// return_stmt: 'return' [star_expressions]
func (p *parser) returnStatement() Stmt {
	start, s := p.index, &Return{}
	if p.advance(); p.atStarExpression() {
		s.Value = p.starExpressions()
	}
	s.Span = p.from(start)
	return s
}

// raise_stmt: 'raise' [expression ['from' expression]]
func (p *parser) raiseStatement() Stmt {
	start, s := p.index, &Raise{}
	p.advance()
	if s.Exc = p.optionalExpression(); s.Exc != nil {
		s.Cause = p.expressionAfter(kwFrom)
	}
	s.Span = p.from(start)
	return s
}

// del_stmt: 'del' ','.del_target+ [',']
func (p *parser) deleteStatement() Stmt {
	start := p.index
	p.advance()
	targets := p.moreItems(p.starExpression(), (*parser).starExpression)
	for _, target := range targets {
		p.makeTarget(target, Del)
	}
	return &Delete{Span: p.from(start), Targets: targets}
}

// declaredNames parses: ('global' | 'nonlocal') ','.NAME+
func (p *parser) declaredNames() (names []string) {
	p.advance()
	for more := true; more; more = p.accept(comma) {
		names = append(names, p.identifier())
	}
	return names
}

// type_alias: "type" NAME [type_params] '=' expression
func (p *parser) typeAlias() Stmt {
	start := p.index
	p.advance()
	s := &TypeAlias{Name: p.name(Store)}
	s.TypeParams = p.typeParams()
	p.expect(equal)
	s.Value = p.expression()
	p.needVersion(12, "Type statement is")
	s.Span = p.from(start)
	return s
}

// import_name: 'import' ','.(dotted_name ['as' NAME])+
func (p *parser) importName() Stmt {
	start, s := p.index, &Import{}
	p.advance()
	p.refuseEmptyImport()
	for more := true; more; more = p.accept(comma) {
		s.Names = append(s.Names, p.alias((*parser).dottedName))
	}
	if p.kind == kwFrom && p.kindAfter() == Identifier {
		p.advance()
		p.dottedName()
		p.failFrom(p.tokens[start], "Did you mean to use 'from ... import ...' instead?")
	}
	s.Span = p.from(start)
	return s
}

// import_from: 'from' ('.' | '...')* [dotted_name] 'import' import_from_targets
func (p *parser) importFrom() Stmt {
	start, s := p.index, &ImportFrom{}
	for p.advance(); p.kind == dot || p.kind == ellipsis; p.advance() {
		s.Level += len(p.textOf(p.token()))
	}
	if s.Level == 0 || p.kind != kwImport {
		s.Module = p.dottedName()
	}
	p.expect(kwImport)
	s.Names = p.importTargets()
	s.Span = p.from(start)
	if s.Level == 0 && s.Module == "__future__" {
		for _, feature := range s.Names {
			p.options.BarryAsFLUFL = p.options.BarryAsFLUFL || feature.Name == "barry_as_FLUFL"
		}
	}
	return s
}

// import_from_targets: '(' ','.alias+ [','] ')' | ','.alias+ | '*'
func (p *parser) importTargets() (names []*Alias) {
	if p.accept(star) {
		return []*Alias{{Span: p.from(p.index - 1), Name: "*"}}
	}
	p.refuseEmptyImport()
	parenthesized := p.accept(leftParen)
	for more := true; more; more = p.accept(comma) && (!parenthesized || p.kind != rightParen) {
		if p.kind == Newline {
			p.failHere("trailing comma not allowed without surrounding parentheses")
		}
		names = append(names, p.alias((*parser).identifier))
	}
	if parenthesized {
		p.expect(rightParen)
	}
	return names
}

func (p *parser) refuseEmptyImport() {
	if p.kind == Newline {
		p.failFrom(p.token(), "Expected one or more names after 'import'")
	}
}

// alias: name ['as' NAME]
func (p *parser) alias(name func(*parser) string) *Alias {
	start := p.index
	alias := &Alias{Name: name(p)}
	if p.accept(kwAs) {
		alias.AsName = p.nameAfterAs("cannot use %s as import target", comma, rightParen, semicolon, Newline)
	}
	alias.Span = p.from(start)
	return alias
}

// dotted_name: '.'.NAME+
func (p *parser) dottedName() string {
	parts := []string{p.identifier()}
	for p.accept(dot) {
		parts = append(parts, p.identifier())
	}
	return strings.Join(parts, ".")
}

var augmentedOperators = [256]struct {
	exists bool
	op     Operator
}{
	plusEqual: {true, Add}, minusEqual: {true, Sub}, starEqual: {true, Mult}, atEqual: {true, MatMult},
	slashEqual: {true, Div}, percentEqual: {true, Modulo}, doubleStarEqual: {true, Pow},
	leftShiftEqual: {true, LShift}, rightShiftEqual: {true, RShift}, barEqual: {true, BitOr},
	caretEqual: {true, BitXor}, ampersandEqual: {true, BitAnd}, doubleSlashEqual: {true, FloorDiv},
}

// expressionOrAssignment parses the statements that begin with an expression.
func (p *parser) expressionOrAssignment() Stmt {
	start := p.index
	first := p.yieldOrStarExpressions()
	switch {
	case p.kind == equal:
		return p.assignment(start, first)
	case p.kind == colon:
		return p.annotatedAssignment(start, first)
	case augmentedOperators[p.kind].exists:
		return p.augmentedAssignment(start, first)
	case p.kind == colonEqual:
		p.diagnoseAsCondition(start)
	}
	return &ExprStmt{Span: p.from(start), Value: first}
}

// assignment: (star_targets '=')+ annotated_rhs [TYPE_COMMENT]
func (p *parser) assignment(start int, first Expr) Stmt {
	s := &Assign{Value: first}
	for valueStart := start; p.kind == equal; {
		if setContext(s.Value, Store) != nil {
			p.diagnoseAsCondition(start)
			if p.tokens[valueStart].Kind == kwYield {
				p.failAt(s.Value, "assignment to yield expression not possible")
			}
			p.makeTarget(s.Value, Store)
		}
		s.Targets = append(s.Targets, s.Value)
		p.advance()
		valueStart = p.index
		s.Value = p.yieldOrStarExpressions()
	}
	s.TypeComment = p.optionalTypeComment()
	s.Span = p.from(start)
	return s
}

// diagnoseAsCondition reads a faulty assignment again as a value, in case "==" was meant.
func (p *parser) diagnoseAsCondition(start int) {
	index, furthest := p.index, p.furthest
	p.seek(start)
	p.try(func() { p.tupleOf((*parser).starNamedExpression) })
	p.seek(index)
	p.furthest = furthest
}

// annotated assignment: single_target ':' expression ['=' annotated_rhs]
func (p *parser) annotatedAssignment(start int, target Expr) Stmt {
	if !isSingleTarget(target) {
		p.refuseAnnotation(start, target)
	}
	setContext(target, Store)
	s := &AnnAssign{Target: target, Simple: p.index == start+1}
	p.advance()
	s.Annotation = p.expression()
	if p.accept(equal) {
		s.Value = p.yieldOrStarExpressions()
	}
	p.needVersion(6, "Variable annotation syntax is")
	s.Span = p.from(start)
	return s
}

func (p *parser) refuseAnnotation(start int, target Expr) {
	if annotation, _ := p.probe(p.index+1, (*parser).expression); annotation == nil || p.tokens[start].Kind == kwYield {
		p.mismatch()
	}
	switch target := target.(type) {
	case *Starred:
		p.mismatch()
	case *List:
		p.failAt(target, "only single target (not list) can be annotated")
	case *Tuple:
		at := Expr(target)
		if _, end := p.probe(start, (*parser).starExpression); end != p.index {
			at = target.Elts[0]
		}
		p.failAt(at, "only single target (not tuple) can be annotated")
	}
	p.failAt(target, "illegal target for annotation")
}

// augmented assignment: single_target augassign annotated_rhs
func (p *parser) augmentedAssignment(start int, target Expr) Stmt {
	if !isSingleTarget(target) {
		if value, _ := p.probe(p.index+1, (*parser).yieldOrStarExpressions); value == nil || p.tokens[start].Kind == kwYield {
			p.mismatch()
		}
		p.failAt(target, "'%s' is an illegal expression for augmented assignment", describe(target))
	}
	setContext(target, Store)
	s := &AugAssign{Target: target, Op: augmentedOperators[p.kind].op}
	if p.advance(); s.Op == MatMult {
		p.needVersion(5, "The '@' operator is")
	}
	s.Value = p.yieldOrStarExpressions()
	s.Span = p.from(start)
	return s
}
