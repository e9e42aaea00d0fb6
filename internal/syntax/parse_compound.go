package syntax

import "fmt"

// compoundStatement returns nil, and consumes nothing, at a simple statement.
func (p *parser) compoundStatement() Stmt {
	start := p.index
	switch p.kind {
	case kwIf:
		return p.ifStatement()
	case kwDef, kwClass, at:
		return p.definition()
	case kwFor:
		return p.forStatement(start)
	case kwWhile:
		return p.whileStatement()
	case kwWith:
		return p.withStatement(start)
	case kwTry:
		return p.tryStatement()
	case kwAsync:
		switch p.advance(); p.kind {
		case kwFor:
			return p.forStatement(start)
		case kwWith:
			return p.withStatement(start)
		}
		return p.functionDef(start, nil)
	case Identifier:
		if p.atWord("match") && p.atMatchStatement() {
			return p.matchStatement()
		}
	}
	return nil
}

// fromBlock is from for a statement that ends with a block: its span stops at the last visible token.
func (p *parser) fromBlock(start int) Span {
	last := p.index - 1
	for p.tokens[last].Kind == Dedent || p.tokens[last].Kind == Newline {
		last--
	}
	return p.tokens[start].To(p.tokens[last].Span)
}

// headerColon parses the colon that ends the header of a clause.
func (p *parser) headerColon() {
	if p.kind == Newline {
		p.failHere("expected ':'")
	}
	p.expect(colon)
}

// block: NEWLINE INDENT statement+ DEDENT | simple_stmts
//
// The keyword of the clause that owns it is at the given index.
func (p *parser) block(keyword int) (body []Stmt) {
	if !p.accept(Newline) {
		return p.simpleStatements(nil)
	}
	p.indent(keyword)
	for more := true; more; more = !p.accept(Dedent) {
		body = p.statement(body)
	}
	return body
}

func (p *parser) indent(keyword int) {
	if p.accept(Indent) {
		return
	}
	t := &p.tokens[keyword]
	owner := fmt.Sprintf("'%s' statement", p.textOf(t))
	switch {
	case t.Kind == kwDef:
		owner = "function definition"
	case t.Kind == kwClass:
		owner = "class definition"
	case t.Kind == kwExcept && p.tokens[keyword+1].Kind == star:
		owner = "'except*' statement"
	}
	p.raise(IndentationError, p.currentSpan(), fmt.Sprintf("expected an indented block after %s on line %d", owner, t.Line))
}

// bareClause parses: [keyword ':' block]
func (p *parser) bareClause(keyword Kind) []Stmt {
	start := p.index
	if !p.accept(keyword) {
		return nil
	}
	p.insist(colon, ":")
	return p.block(start)
}

// if_stmt: ('if' | 'elif') named_expression ':' block (if_stmt | [else_block])
func (p *parser) ifStatement() Stmt {
	start := p.index
	p.enter()
	p.advance()
	s := &If{Test: p.namedExpression()}
	p.headerColon()
	s.Body = p.block(start)
	if p.kind == kwElif {
		s.OrElse = []Stmt{p.ifStatement()}
	} else if s.OrElse = p.bareClause(kwElse); p.kind == kwElif {
		p.failHere("'elif' block follows an 'else' block")
	}
	p.leave()
	s.Span = p.fromBlock(start)
	return s
}

// while_stmt: 'while' named_expression ':' block [else_block]
func (p *parser) whileStatement() Stmt {
	start := p.index
	p.advance()
	s := &While{Test: p.namedExpression()}
	p.headerColon()
	s.Body = p.block(start)
	s.OrElse = p.bareClause(kwElse)
	s.Span = p.fromBlock(start)
	return s
}

// for_stmt: ['async'] 'for' star_targets 'in' star_expressions ':' [TYPE_COMMENT] block [else_block]
func (p *parser) forStatement(start int) Stmt {
	keyword := p.index
	p.advance()
	s := &For{IsAsync: keyword != start, Target: p.tupleOf((*parser).loopTarget)}
	p.makeTarget(s.Target, Store)
	p.expect(kwIn)
	s.Iter = p.starExpressions()
	p.headerColon()
	s.TypeComment = p.optionalTypeComment()
	s.Body = p.block(keyword)
	s.OrElse = p.bareClause(kwElse)
	if s.IsAsync {
		p.needVersion(5, "Async for loops are")
	}
	s.Span = p.fromBlock(start)
	return s
}

// with_stmt: ['async'] 'with' ('(' ','.with_item+ [','] ')' | ','.with_item+) ':' [TYPE_COMMENT] block
func (p *parser) withStatement(start int) Stmt {
	keyword := p.index
	p.advance()
	s := &With{IsAsync: keyword != start}
	parenthesized := func() {
		p.advance()
		s.Items = p.withItems(true)
		if p.expect(rightParen); p.kind != colon && p.kind != Newline {
			p.mismatch()
		}
	}
	if p.kind != leftParen || !p.try(parenthesized) {
		s.Items = p.withItems(false)
	}
	p.headerColon()
	s.TypeComment = p.optionalTypeComment()
	s.Body = p.block(keyword)
	if s.IsAsync {
		p.needVersion(5, "Async with statements are")
	}
	s.Span = p.fromBlock(start)
	return s
}

// withItems parses: ','.(expression ['as' star_target])+
func (p *parser) withItems(parenthesized bool) (items []*WithItem) {
	for more := true; more; more = p.accept(comma) && (!parenthesized || p.kind != rightParen) {
		item := &WithItem{ContextExpr: p.expression()}
		if p.accept(kwAs) {
			item.OptionalVars = p.starExpression()
			if p.kind != comma && p.kind != rightParen && p.kind != colon && p.kind != Newline {
				p.mismatch()
			}
			p.makeTarget(item.OptionalVars, Store)
		}
		items = append(items, item)
	}
	return items
}

// try_stmt: 'try' ':' block (finally_block | except_block+ [else_block] [finally_block])
func (p *parser) tryStatement() Stmt {
	start := p.index
	s := &Try{Body: p.bareClause(kwTry)}
	if p.kind != kwExcept && p.kind != kwFinally {
		p.failHere("expected 'except' or 'finally' block")
	}
	s.IsStar = p.kind == kwExcept && p.kindAfter() == star
	for p.kind == kwExcept {
		s.Handlers = append(s.Handlers, p.exceptBlock(s.IsStar))
	}
	s.OrElse = p.bareClause(kwElse)
	s.FinalBody = p.bareClause(kwFinally)
	if s.IsStar {
		p.needVersion(11, "Except* expressions are")
	}
	s.Span = p.fromBlock(start)
	return s
}

// except_block: 'except' ['*'] [expression ['as' NAME] | expressions] ':' block
func (p *parser) exceptBlock(isStar bool) *ExceptHandler {
	start, handler := p.index, &ExceptHandler{}
	if p.advance(); p.accept(star) != isStar {
		p.failAt(p.from(start), "cannot have both 'except' and 'except*' on the same 'try'")
	}
	if p.kind != colon && p.kind != Newline {
		p.exceptTypes(handler, isStar)
	} else if isStar {
		p.failHere("expected one or more exception types")
	}
	p.headerColon()
	handler.Body = p.block(start)
	handler.Span = p.fromBlock(start)
	return handler
}

func (p *parser) exceptTypes(handler *ExceptHandler, isStar bool) {
	start := p.index
	handler.Type = p.expression()
	if first := handler.Type; p.kind == comma {
		types := p.moreItems(first, (*parser).expression)
		handler.Type = &Tuple{Span: p.from(start), Elts: types}
		if p.kind == kwAs && p.kindAfter() == Identifier {
			p.seek(p.index + 2)
			p.failFrom(first, "multiple exception types must be parenthesized when using 'as'")
		}
		p.needVersion(14, "except expressions without parentheses are")
	} else if p.accept(kwAs) {
		format := "cannot use except statement with %s"
		if isStar {
			format = "cannot use except* statement with %s"
		}
		handler.Name = p.nameAfterAs(format, colon)
	}
}

// definition: ('@' named_expression NEWLINE)* (function_def | class_def)
func (p *parser) definition() Stmt {
	var decorators []Expr
	for p.accept(at) {
		decorators = append(decorators, p.namedExpression())
		p.expect(Newline)
	}
	if p.kind == kwClass {
		return p.classDef(decorators)
	}
	start := p.index
	p.accept(kwAsync)
	return p.functionDef(start, decorators)
}

// function_def: ['async'] 'def' NAME [type_params] '(' [params] ')' ['->' expression] ':' [func_type_comment] block
func (p *parser) functionDef(start int, decorators []Expr) Stmt {
	keyword := p.index
	p.expect(kwDef)
	s := &FunctionDef{IsAsync: keyword != start, DecoratorList: decorators, Name: p.identifier()}
	s.TypeParams = p.typeParams()
	p.insist(leftParen, "(")
	s.Args = p.parameters(rightParen)
	p.advance()
	if p.kind == arrow && startsExpression(p.kindAfter()) {
		s.Returns = p.expressionAfter(arrow)
	}
	p.insist(colon, ":")
	s.TypeComment = p.functionTypeComment()
	s.Body = p.block(keyword)
	if s.IsAsync {
		p.needVersion(5, "Async functions are")
	}
	s.Span = p.fromBlock(start)
	return s
}

// func_type_comment: TYPE_COMMENT | NEWLINE TYPE_COMMENT &(NEWLINE INDENT)
func (p *parser) functionTypeComment() string {
	first := p.index
	comment := p.optionalTypeComment()
	if p.kind == Newline && p.kindAfter() == typeComment {
		if p.index != first {
			p.failHere("Cannot have two type comments on def")
		}
		p.advance()
		return p.optionalTypeComment()
	}
	return comment
}

// class_def: 'class' NAME [type_params] ['(' [arguments] ')'] ':' block
func (p *parser) classDef(decorators []Expr) Stmt {
	start := p.index
	p.advance()
	s := &ClassDef{DecoratorList: decorators, Name: p.identifier()}
	s.TypeParams = p.typeParams()
	if p.kind == leftParen {
		s.Bases, s.Keywords = p.arguments(false)
	}
	p.headerColon()
	s.Body = p.block(start)
	s.Span = p.fromBlock(start)
	return s
}
