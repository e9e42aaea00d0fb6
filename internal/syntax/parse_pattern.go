package syntax

// atMatchStatement decides whether "match" is a keyword here: no simple statement ends with a colon.
func (p *parser) atMatchStatement() bool {
	if next := p.kindAfter(); next != star && !startsExpression(next) {
		return false
	}
	end := p.index
	for end < len(p.tokens)-1 && p.tokens[end].Kind != Newline {
		end++
	}
	if p.tokens[end-1].Kind == colon {
		return true
	}
	// After these, "match" cannot be a name either, and the statement's errors say more.
	switch p.kindAfter() {
	case leftParen, leftBracket, star, plus, minus, kwNot:
		return false
	}
	return true
}

// match_stmt: "match" subject_expr ':' NEWLINE INDENT case_block+ DEDENT
func (p *parser) matchStatement() Stmt {
	start := p.index
	p.advance()
	s := &Match{Subject: p.tupleOf((*parser).starNamedExpression)}
	if _, isStarred := s.Subject.(*Starred); isStarred {
		p.mismatch()
	}
	p.headerColon()
	p.expect(Newline)
	p.indent(start)
	for more := true; more; more = !p.accept(Dedent) {
		s.Cases = append(s.Cases, p.caseBlock())
	}
	p.needVersion(10, "Pattern matching is")
	s.Span = p.fromBlock(start)
	return s
}

// case_block: "case" patterns ['if' named_expression] ':' block
func (p *parser) caseBlock() *MatchCase {
	keyword := p.index
	if !p.atWord("case") {
		p.mismatch()
	}
	p.advance()
	c := &MatchCase{Pattern: p.patterns()}
	if p.accept(kwIf) {
		c.Guard = p.namedExpression()
	}
	p.headerColon()
	c.Body = p.block(keyword)
	return c
}

// patterns: maybe_star_pattern ',' [maybe_sequence_pattern] | pattern
func (p *parser) patterns() Pattern {
	start := p.index
	items, isSequence := p.patternList()
	if !isSequence {
		return p.solePattern(items)
	}
	return &MatchSequence{Span: p.from(start), Patterns: items}
}

// patternList parses: ','.maybe_star_pattern+ [','], and reports whether there was a comma.
func (p *parser) patternList() (items []Pattern, sawComma bool) {
	for more := true; more; more = p.accept(comma) && p.atStarExpression() {
		if start := p.index; p.accept(star) {
			name := p.captureOrWildcard()
			items = append(items, &MatchStar{Span: p.from(start), Name: name})
		} else {
			items = append(items, p.pattern())
		}
		sawComma = sawComma || p.kind == comma
	}
	return items, sawComma
}

func (p *parser) solePattern(items []Pattern) Pattern {
	if _, isStar := items[0].(*MatchStar); isStar {
		p.mismatch()
	}
	return items[0]
}

// captureOrWildcard parses a name, and returns "" for "_".
func (p *parser) captureOrWildcard() string {
	if p.atWord("_") {
		p.advance()
		return ""
	}
	return p.identifier()
}

// pattern: '|'.closed_pattern+ ['as' NAME]
func (p *parser) pattern() Pattern {
	start := p.index
	pattern := p.closedPattern()
	if p.kind == bar {
		alternatives := []Pattern{pattern}
		for p.accept(bar) {
			alternatives = append(alternatives, p.closedPattern())
		}
		pattern = &MatchOr{Span: p.from(start), Patterns: alternatives}
	}
	if !p.accept(kwAs) {
		return pattern
	}
	if p.atWord("_") {
		p.failHere("cannot use '_' as a target")
	}
	name := p.nameAfterAs("cannot use %s as pattern target", colon, comma, kwIf, rightParen, rightBracket, rightBrace)
	return &MatchAs{Span: p.from(start), Pattern: pattern, Name: name}
}

// closed_pattern: literal | capture | wildcard | value | group | sequence | mapping | class
func (p *parser) closedPattern() Pattern {
	start := p.index
	switch p.kind {
	case kwNone, kwTrue, kwFalse:
		value := p.atom().(*Constant).Value
		return &MatchSingleton{Span: p.from(start), Value: value}
	case leftParen:
		return p.sequencePattern(rightParen)
	case leftBracket:
		return p.sequencePattern(rightBracket)
	case leftBrace:
		return p.mappingPattern()
	case Identifier:
		if next := p.kindAfter(); next != dot && next != leftParen || p.atWord("_") {
			name := p.captureOrWildcard()
			return &MatchAs{Span: p.from(start), Name: name}
		}
		value := p.nameOrAttribute()
		if p.kind == leftParen {
			return p.classPattern(start, value)
		}
		return &MatchValue{Span: p.from(start), Value: value}
	}
	value := p.literal()
	return &MatchValue{Span: p.from(start), Value: value}
}

// name_or_attr: NAME ('.' NAME)*
func (p *parser) nameOrAttribute() Expr {
	start := p.index
	var e Expr = p.name(Load)
	for p.links = 0; p.accept(dot); p.link() {
		attr := p.identifier()
		e = &Attribute{Span: p.from(start), Value: e, Attr: attr}
	}
	return e
}

// literal_expr: ['-'] NUMBER [('+' | '-') NUMBER] | strings | 'None' | 'True' | 'False'
func (p *parser) literal() Expr {
	switch p.kind {
	case String, FStringStart, TStringStart, kwNone, kwTrue, kwFalse:
		return p.atom()
	}
	start := p.index
	negative := p.accept(minus)
	number, isImaginary := p.numberLiteral()
	left := number
	if negative {
		left = &UnaryOp{Span: p.from(start), Op: USub, Operand: number}
	}
	if p.kind != plus && p.kind != minus {
		return left
	}
	if isImaginary {
		p.failAt(number, "real number required in complex literal")
	}
	op := binaryOperators[p.kind].op
	p.advance()
	right, isImaginary := p.numberLiteral()
	if !isImaginary {
		p.failAt(right, "imaginary number required in complex literal")
	}
	return &BinOp{Span: p.from(start), Left: left, Op: op, Right: right}
}

func (p *parser) numberLiteral() (number Expr, isImaginary bool) {
	if p.kind != Number {
		p.mismatch()
	}
	number = p.atom()
	_, isImaginary = number.(*Constant).Value.(complex128)
	return number, isImaginary
}

// sequence_pattern: '[' [maybe_sequence_pattern] ']' | '(' [open_sequence_pattern] ')'
// group_pattern: '(' pattern ')'
func (p *parser) sequencePattern(closer Kind) Pattern {
	start := p.index
	if p.advance(); p.accept(closer) {
		return &MatchSequence{Span: p.from(start)}
	}
	items, sawComma := p.patternList()
	if !sawComma && closer == rightParen {
		group := p.solePattern(items)
		p.expect(closer)
		return group
	}
	p.expect(closer)
	return &MatchSequence{Span: p.from(start), Patterns: items}
}

// mapping_pattern: '{' ','.((literal_expr | attr) ':' pattern)* [',' '**' NAME] [','] '}'
func (p *parser) mappingPattern() Pattern {
	start, m := p.index, &MatchMapping{}
	p.advance()
	for more := true; more && p.kind != rightBrace && m.Rest == ""; more = p.accept(comma) {
		if p.accept(doubleStar) {
			if p.atWord("_") {
				p.mismatch()
			}
			m.Rest = p.identifier()
			continue
		}
		m.Keys = append(m.Keys, p.mappingKey())
		p.expect(colon)
		m.Patterns = append(m.Patterns, p.pattern())
	}
	p.expect(rightBrace)
	m.Span = p.from(start)
	return m
}

func (p *parser) mappingKey() Expr {
	if p.kind != Identifier {
		return p.literal()
	}
	key := p.nameOrAttribute()
	if _, isName := key.(*Name); isName {
		p.mismatch()
	}
	return key
}

// class_pattern: name_or_attr '(' ','.pattern* ','.(NAME '=' pattern)* [','] ')'
func (p *parser) classPattern(start int, class Expr) Pattern {
	c := &MatchClass{Cls: class}
	atKeyword := func() bool { return p.kind == Identifier && p.kindAfter() == equal }
	p.advance()
	for more := true; more && p.kind != rightParen; more = p.accept(comma) {
		switch {
		case atKeyword():
			c.KwdAttrs = append(c.KwdAttrs, p.identifier())
			p.advance()
			c.KwdPatterns = append(c.KwdPatterns, p.pattern())
		case len(c.KwdAttrs) == 0:
			c.Patterns = append(c.Patterns, p.pattern())
		default:
			span := p.pattern().Pos()
			for p.accept(comma) && p.kind != rightParen && !atKeyword() {
				span = span.To(p.pattern().Pos())
			}
			p.failAt(span, "positional patterns follow keyword patterns")
		}
	}
	p.expect(rightParen)
	c.Span = p.from(start)
	return c
}
