package syntax

// startsExpression reports whether a token can be the first of an expression.
func startsExpression(k Kind) bool {
	switch k {
	case Identifier, Number, String, FStringStart, TStringStart, leftParen, leftBracket, leftBrace,
		plus, minus, tilde, ellipsis, kwTrue, kwFalse, kwNone, kwNot, kwLambda, kwAwait:
		return true
	}
	return false
}

func (p *parser) atStarExpression() bool { return p.kind == star || startsExpression(p.kind) }

// tupleOf parses: item (',' item)* [','], which is a tuple if it has a comma.
func (p *parser) tupleOf(item func(*parser) Expr) Expr {
	start := p.index
	first := item(p)
	if p.kind != comma {
		return first
	}
	elts := p.moreItems(first, item)
	return &Tuple{Span: p.from(start), Elts: elts}
}

// moreItems parses what follows the first item of a list: (',' item)* [',']
func (p *parser) moreItems(first Expr, item func(*parser) Expr) []Expr {
	if p.kind != comma {
		return []Expr{first}
	}
	items := append(make([]Expr, 0, 4), first)
	for p.accept(comma) && p.atStarExpression() {
		items = append(items, item(p))
	}
	return items
}

// annotated_rhs: yield_expr | star_expressions
func (p *parser) yieldOrStarExpressions() Expr {
	if p.kind == kwYield {
		return p.yield()
	}
	return p.starExpressions()
}

// yield_expr: 'yield' 'from' expression | 'yield' [star_expressions]
func (p *parser) yield() Expr {
	start := p.index
	p.advance()
	if p.accept(kwFrom) {
		value := p.expression()
		return &YieldFrom{Span: p.from(start), Value: value}
	}
	var value Expr
	if p.atStarExpression() {
		value = p.starExpressions()
	}
	return &Yield{Span: p.from(start), Value: value}
}

// star_expressions: star_expression (',' star_expression)* [',']
func (p *parser) starExpressions() Expr { return p.tupleOf((*parser).starExpression) }

// star_expression: '*' bitwise_or | expression
func (p *parser) starExpression() Expr {
	if p.kind == star {
		return p.starred((*parser).bitwiseOr)
	}
	return p.expression()
}

// star_named_expression: '*' bitwise_or | named_expression
func (p *parser) starNamedExpression() Expr {
	if p.kind == star {
		return p.starred((*parser).bitwiseOr)
	}
	return p.namedExpression()
}

func (p *parser) starred(operand func(*parser) Expr) Expr {
	start := p.index
	p.advance()
	value := operand(p)
	return &Starred{Span: p.from(start), Value: value}
}

// named_expression: NAME ':=' expression | expression !':='
func (p *parser) namedExpression() Expr {
	start := p.index
	if p.kind == Identifier && p.kindAfter() == colonEqual {
		return p.assignmentOrExpression()
	}
	e := p.expression()
	switch p.kind {
	case colonEqual:
		if value, _ := p.probe(p.index+1, (*parser).expression); value != nil {
			p.failAt(e, "cannot use assignment expressions with %s", describe(e))
		}
	case equal:
		p.diagnoseEqualSign(start)
	}
	return e
}

func (p *parser) assignmentOrExpression() Expr {
	if p.kind != Identifier || p.kindAfter() != colonEqual {
		return p.expression()
	}
	start := p.index
	target := p.name(Store)
	p.advance()
	value := p.expression()
	p.needVersion(8, "Assignment expressions are")
	return &NamedExpr{Span: p.from(start), Target: target, Value: value}
}

// expression: disjunction ['if' disjunction 'else' expression] | lambdef
func (p *parser) expression() Expr {
	switch p.kind {
	case Identifier, Number, String:
		// Half of all expressions are one token, and need not descend through every level.
		switch p.kindAfter() {
		case comma, rightParen, rightBracket, colon, equal, Newline:
			return p.atom()
		}
	case kwLambda:
		return p.lambda()
	case kwPass, kwBreak, kwContinue:
		p.diagnoseStatementBeforeIf()
	}
	start := p.index
	body := p.disjunction()
	if p.kind != kwIf {
		if startsExpression(p.kind) {
			p.diagnoseAdjacentExpressions(start, body)
		}
		return body
	}
	p.advance()
	test := p.disjunction()
	if p.kind != kwElse && p.kind != colon {
		p.failAt(body.Pos().To(test.Pos()), "expected 'else' after 'if' expression")
	}
	if p.expect(kwElse); !startsExpression(p.kind) {
		p.failHere("expected expression after 'else', but statement is given")
	}
	p.enter()
	orElse := p.expression()
	p.leave()
	return &IfExp{Span: p.from(start), Test: test, Body: body, OrElse: orElse}
}

// lambdef: 'lambda' [lambda_params] ':' expression
func (p *parser) lambda() Expr {
	start := p.index
	p.enter()
	p.advance()
	args := p.parameters(colon)
	p.expect(colon)
	if p.kind == FStringMiddle || p.kind == TStringMiddle {
		p.failAt(p.from(start), "%s: lambda expressions are not allowed without parentheses", interpolatedName(p.kind == TStringMiddle))
	}
	body := p.expression()
	p.leave()
	return &Lambda{Span: p.from(start), Args: args, Body: body}
}

// disjunction: conjunction ('or' conjunction)*
func (p *parser) disjunction() Expr {
	start := p.index
	first := p.conjunction()
	if p.kind != kwOr {
		return first
	}
	values := []Expr{first}
	for p.accept(kwOr) {
		values = append(values, p.conjunction())
	}
	return &BoolOp{Span: p.from(start), Op: Or, Values: values}
}

// conjunction: inversion ('and' inversion)*
func (p *parser) conjunction() Expr {
	start := p.index
	first := p.inversion()
	if p.kind != kwAnd {
		return first
	}
	values := []Expr{first}
	for p.accept(kwAnd) {
		values = append(values, p.inversion())
	}
	return &BoolOp{Span: p.from(start), Op: And, Values: values}
}

// inversion: 'not' inversion | comparison
func (p *parser) inversion() Expr {
	if p.kind == kwNot {
		return p.unary(Not, (*parser).inversion)
	}
	return p.comparison()
}

func (p *parser) unary(op UnaryOperator, operand func(*parser) Expr) Expr {
	start := p.index
	p.enter()
	if p.advance(); op != Not {
		p.refuseNotAfterOperator()
	}
	value := operand(p)
	p.leave()
	return &UnaryOp{Span: p.from(start), Op: op, Operand: value}
}

// comparison: bitwise_or (compare_op bitwise_or)*
func (p *parser) comparison() Expr {
	start := p.index
	left := p.bitwiseOr()
	op, found := p.compareOperator()
	if !found {
		return left
	}
	compare := &Compare{Left: left}
	for ; found; op, found = p.compareOperator() {
		compare.Ops = append(compare.Ops, op)
		compare.Comparators = append(compare.Comparators, p.bitwiseOr())
	}
	compare.Span = p.from(start)
	return compare
}

// compare_op: '==' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | 'not' 'in' | 'is' ['not']
func (p *parser) compareOperator() (op CmpOperator, found bool) {
	switch p.kind {
	case equalEqual:
		op = Eq
	case notEqual:
		op = NotEq
		p.checkInequalitySpelling()
	case less:
		op = Lt
	case lessEqual:
		op = LtE
	case greater:
		op = Gt
	case greaterEqual:
		op = GtE
	case kwIn:
		op = In
	case kwIs:
		if op = Is; p.kindAfter() == kwNot {
			op = IsNot
			p.advance()
		}
	case kwNot:
		if p.kindAfter() != kwIn {
			p.furthest = max(p.furthest, p.index+1)
			return 0, false
		}
		op = NotIn
		p.advance()
	default:
		return 0, false
	}
	p.advance()
	return op, true
}

func (p *parser) checkInequalitySpelling() {
	switch diamond := p.src[p.token().Start] == '<'; {
	case diamond && !p.options.BarryAsFLUFL:
		p.failHere("invalid syntax.  Maybe you meant '!=' instead of '<>'?")
	case !diamond && p.options.BarryAsFLUFL:
		p.failHere("with Barry as BDFL, use '<>' instead of '!='")
	}
}

// The levels of the left-associative operators, from loosest to tightest.
const (
	orLevel = iota + 1
	xorLevel
	andLevel
	shiftLevel
	sumLevel
	termLevel
)

var binaryOperators = [256]struct {
	level uint8
	op    Operator
}{
	bar: {orLevel, BitOr}, caret: {xorLevel, BitXor}, ampersand: {andLevel, BitAnd},
	leftShift: {shiftLevel, LShift}, rightShift: {shiftLevel, RShift},
	plus: {sumLevel, Add}, minus: {sumLevel, Sub},
	star: {termLevel, Mult}, slash: {termLevel, Div}, doubleSlash: {termLevel, FloorDiv},
	percent: {termLevel, Modulo}, at: {termLevel, MatMult},
}

func (p *parser) bitwiseOr() Expr { return p.binary(orLevel) }

// binary parses the rules from bitwise_or to term by precedence climbing: factor (operator factor)*
func (p *parser) binary(loosest uint8) Expr {
	start, siblingLinks := p.index, p.links
	p.links = 0
	left := p.factor()
	for operator := binaryOperators[p.kind]; operator.level >= loosest; operator = binaryOperators[p.kind] {
		if p.advance(); operator.level >= sumLevel {
			p.refuseNotAfterOperator()
		}
		right := p.binary(operator.level + 1)
		if operator.op == MatMult {
			p.needVersion(5, "The '@' operator is")
		}
		p.link()
		left = &BinOp{Span: p.from(start), Left: left, Op: operator.op, Right: right}
	}
	p.links = max(p.links, siblingLinks)
	return left
}

// factor: ('+' | '-' | '~') factor | await_primary ['**' factor]
func (p *parser) factor() Expr {
	start := p.index
	var base Expr
	switch p.kind {
	case plus:
		return p.unary(UAdd, (*parser).factor)
	case minus:
		return p.unary(USub, (*parser).factor)
	case tilde:
		return p.unary(Invert, (*parser).factor)
	case kwAwait:
		p.advance()
		value := p.primary()
		p.needVersion(5, "Await expressions are")
		base = &Await{Span: p.from(start), Value: value}
	default:
		base = p.primary()
	}
	if !p.accept(doubleStar) {
		return base
	}
	p.enter()
	exponent := p.factor()
	p.leave()
	return &BinOp{Span: p.from(start), Left: base, Op: Pow, Right: exponent}
}

// primary: atom ('.' NAME | '(' [arguments] ')' | '[' slices ']')*
func (p *parser) primary() Expr {
	start := p.index
	e := p.atom()
	for {
		switch p.kind {
		case dot:
			p.advance()
			attr := p.identifier()
			e = p.attributes.add(Attribute{Span: p.from(start), Value: e, Attr: attr})
		case leftParen:
			args, keywords := p.arguments(true)
			e = p.calls.add(Call{Span: p.from(start), Func: e, Args: args, Keywords: keywords})
		case leftBracket:
			p.advance()
			index := p.slices()
			p.expect(rightBracket)
			e = &Subscript{Span: p.from(start), Value: e, Slice: index}
		default:
			return e
		}
		p.link()
	}
}

// slices: slice | ','.(slice | starred_expression)+ [',']
func (p *parser) slices() Expr {
	start := p.index
	first := p.slice()
	if _, isStarred := first.(*Starred); p.kind != comma && !isStarred {
		return first
	}
	elts := []Expr{first}
	for p.accept(comma) && p.kind != rightBracket {
		elts = append(elts, p.slice())
	}
	return &Tuple{Span: p.from(start), Elts: elts}
}

// slice: [expression] ':' [expression] [':' [expression]] | named_expression | starred_expression
func (p *parser) slice() Expr {
	start := p.index
	var lower Expr
	switch {
	case p.kind == star:
		return p.starredExpression()
	case p.kind == Identifier && p.kindAfter() == colonEqual:
		return p.namedExpression()
	case p.kind != colon:
		if lower = p.namedExpression(); p.kind != colon {
			return lower
		}
	}
	p.advance()
	slice := &Slice{Lower: lower, Upper: p.optionalExpression()}
	if p.accept(colon) {
		slice.Step = p.optionalExpression()
	}
	slice.Span = p.from(start)
	return slice
}

func (p *parser) optionalExpression() Expr {
	if startsExpression(p.kind) {
		return p.expression()
	}
	return nil
}

// expressionAfter parses: [introducer expression]
func (p *parser) expressionAfter(introducer Kind) Expr {
	if p.accept(introducer) {
		return p.expression()
	}
	return nil
}

// starred_expression: '*' expression
func (p *parser) starredExpression() Expr {
	start := p.index
	var e Expr
	if !p.try(func() { e = p.starred((*parser).expression) }) {
		if prefix, _ := p.probe(start+1, (*parser).expression); prefix != nil {
			p.mismatch()
		}
		p.seek(p.furthest)
		p.failHere("Invalid star expression")
	}
	p.refuseAssignmentTo(start, "iterable")
	return e
}
