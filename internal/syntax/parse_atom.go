package syntax

// atom: NAME | 'True' | 'False' | 'None' | '...' | strings | NUMBER | '(' ... ')' | '[' ... ']' | '{' ... '}'
func (p *parser) atom() Expr {
	var value any
	switch p.kind {
	case Identifier:
		return p.name(Load)
	case String, FStringStart, TStringStart:
		return p.strings()
	case leftParen:
		return p.parenthesized()
	case leftBracket:
		return p.list()
	case leftBrace:
		return p.dictOrSet()
	case Number:
		value = p.numberValue()
	case kwTrue:
		value = true
	case kwFalse:
		value = false
	case ellipsis:
		value = Ellipsis{}
	case kwNone:
	default:
		p.mismatch()
	}
	span := p.token().Span
	p.advance()
	return p.constants.add(Constant{Span: span, Value: value})
}

func (p *parser) name(ctx Context) *Name {
	span := p.token().Span
	return p.names.add(Name{Span: span, ID: p.identifier(), Ctx: ctx})
}

// tuple: '(' [star_named_expression ',' [star_named_expressions]] ')'
// group: '(' (yield_expr | named_expression) ')'
// genexp: '(' named_expression for_if_clauses ')'
func (p *parser) parenthesized() Expr {
	start := p.index
	p.advance()
	switch p.kind {
	case rightParen:
		p.advance()
		return &Tuple{Span: p.from(start)}
	case kwYield:
		e := p.yield()
		p.expect(rightParen)
		return e
	case doubleStar:
		if e, end := p.probe(p.index+1, (*parser).expression); e != nil && p.tokens[end].Kind == rightParen {
			p.failHere("cannot use double starred expression here")
		}
	}
	first := p.firstElement()
	switch {
	case p.atComprehension():
		generators := p.comprehension(first, rightParen)
		return &GeneratorExp{Span: p.from(start), Elt: first, Generators: generators}
	case p.kind == comma:
		elts := p.moreItems(first, (*parser).starNamedExpression)
		p.expect(rightParen)
		return &Tuple{Span: p.from(start), Elts: elts}
	}
	if _, isStarred := first.(*Starred); isStarred && p.kind == rightParen {
		p.failAt(first, "cannot use starred expression here")
	}
	p.expect(rightParen)
	return first
}

// firstElement parses the element after an opening bracket.
func (p *parser) firstElement() Expr {
	if p.kind == star && !startsExpression(p.kindAfter()) {
		p.starredExpression()
	}
	return p.starNamedExpression()
}

// list: '[' [star_named_expressions] ']'
// listcomp: '[' named_expression for_if_clauses ']'
func (p *parser) list() Expr {
	start := p.index
	if p.advance(); p.accept(rightBracket) {
		return &List{Span: p.from(start)}
	}
	first := p.firstElement()
	if p.atComprehension() {
		generators := p.comprehension(first, rightBracket)
		return &ListComp{Span: p.from(start), Elt: first, Generators: generators}
	}
	elts := p.displayElements(first, rightBracket)
	return &List{Span: p.from(start), Elts: elts}
}

// displayElements parses the rest of a list or a set, with its closing bracket.
func (p *parser) displayElements(first Expr, closer Kind) []Expr {
	elts := p.moreItems(first, (*parser).starNamedExpression)
	if p.atComprehension() {
		last := p.tokens[p.index-1].Span
		if len(elts) > 1 {
			last = elts[len(elts)-1].Pos()
		}
		p.refuseComprehension(first.Pos().To(last), "did you forget parentheses around the comprehension target?")
	}
	p.expect(closer)
	return elts
}

// set: '{' star_named_expressions '}'
// setcomp: '{' named_expression for_if_clauses '}'
func (p *parser) dictOrSet() Expr {
	start := p.index
	p.advance()
	if p.kind == rightBrace || p.kind == doubleStar {
		return p.dict(start, nil)
	}
	canBeKey := p.kind != star && (p.kind != Identifier || p.kindAfter() != colonEqual)
	first := p.firstElement()
	switch {
	case p.kind == colon && canBeKey:
		return p.dict(start, first)
	case p.atComprehension():
		generators := p.comprehension(first, rightBrace)
		return &SetComp{Span: p.from(start), Elt: first, Generators: generators}
	}
	elts := p.displayElements(first, rightBrace)
	return &Set{Span: p.from(start), Elts: elts}
}

// dict: '{' [','.('**' bitwise_or | kvpair)+ [',']] '}'
// dictcomp: '{' kvpair for_if_clauses '}'
//
// The first key, if not nil, has been parsed.
func (p *parser) dict(start int, key Expr) Expr {
	dict := &Dict{}
	for ; key != nil || p.kind != rightBrace; key = nil {
		var value Expr
		if key == nil && p.accept(doubleStar) {
			value = p.bitwiseOr()
		} else {
			if key == nil {
				key = p.laterKey()
			}
			value = p.dictValue()
		}
		if len(dict.Keys) == 0 && p.atComprehension() {
			if key == nil {
				p.refuseComprehension(p.tokens[start+1], "dict unpacking cannot be used in dict comprehension")
			}
			generators := p.comprehension(key, rightBrace)
			return &DictComp{Span: p.from(start), Key: key, Value: value, Generators: generators}
		}
		dict.Keys, dict.Values = append(dict.Keys, key), append(dict.Values, value)
		if !p.accept(comma) {
			break
		}
	}
	p.expect(rightBrace)
	dict.Span = p.from(start)
	return dict
}

// laterKey parses a key of what is already known to be a dict.
func (p *parser) laterKey() Expr {
	key := p.expression()
	if span := key.Pos(); p.kind != colon {
		p.failAt(Span{span.Line, span.EndCol - 1, span.EndLine, -1}, "':' expected after dictionary key")
	}
	return key
}

// dictValue parses: ':' expression
func (p *parser) dictValue() Expr {
	separator := p.token()
	switch p.advance(); p.kind {
	case rightBrace, comma:
		p.failAt(separator, "expression expected after dictionary key and ':'")
	case star:
		if e, end := p.probe(p.index+1, (*parser).bitwiseOr); e != nil {
			first := p.token()
			p.seek(end)
			p.failFrom(first, "cannot use a starred expression in a dictionary value")
		}
	}
	return p.expression()
}

func (p *parser) atComprehension() bool { return p.kind == kwFor || p.kind == kwAsync }

// comprehension parses the clauses after an element, and the closing bracket.
func (p *parser) comprehension(element Expr, closer Kind) []*Comprehension {
	if _, isStarred := element.(*Starred); isStarred {
		p.refuseComprehension(element, "iterable unpacking cannot be used in comprehension")
	}
	clauses := p.forIfClauses()
	p.expect(closer)
	return clauses
}

// for_if_clauses: (['async'] 'for' star_targets 'in' disjunction ('if' disjunction)*)+
func (p *parser) forIfClauses() (clauses []*Comprehension) {
	for p.atComprehension() {
		clause := &Comprehension{IsAsync: p.accept(kwAsync)}
		p.expect(kwFor)
		if clause.Target = p.tupleOf((*parser).loopTarget); p.kind != kwIn {
			p.failHere("'in' expected after for-loop variables")
		}
		p.makeTarget(clause.Target, Store)
		p.advance()
		clause.Iter = p.disjunction()
		for p.accept(kwIf) {
			clause.Ifs = append(clause.Ifs, p.disjunction())
		}
		if clause.IsAsync {
			p.needVersion(6, "Async comprehensions are")
		}
		clauses = append(clauses, clause)
	}
	return clauses
}

// arguments: '(' ','.(starred_expression | named_expression | NAME '=' expression | '**' expression)* [','] ')'
//
// In a call, though not in a class definition, the parentheses may be those of a generator expression.
func (p *parser) arguments(isCall bool) (args []Expr, keywords []*Keyword) {
	open := p.index
	p.advance()
	unpacked, misplaced := "", false
	for p.kind != rightParen {
		start := p.index
		switch {
		case p.kind == doubleStar:
			p.advance()
			value := p.expression()
			p.refuseAssignmentTo(start, "keyword")
			keywords = append(keywords, &Keyword{Span: p.from(start), Value: value})
			unpacked = " unpacking"
		case p.kind == star:
			args = append(args, p.starredExpression())
			if unpacked != "" && !misplaced {
				p.failFrom(p.tokens[start-1], "iterable argument unpacking follows keyword argument unpacking")
			}
		case p.kind == Identifier && p.kindAfter() == equal:
			keywords = append(keywords, p.keywordArgument())
		default:
			args = append(args, p.positionalArgument())
			misplaced = misplaced || len(keywords) > 0
		}
		if p.atComprehension() && len(args) > 0 {
			if !isCall && start == open+1 {
				p.mismatch()
			}
			return []Expr{p.generatorArgument(open, args[len(args)-1], start == open+1)}, nil
		}
		if !p.accept(comma) {
			break
		}
	}
	if misplaced {
		p.failHere("positional argument follows keyword argument%s", unpacked)
	}
	p.expect(rightParen)
	return args, keywords
}

func (p *parser) keywordArgument() *Keyword {
	start := p.index
	name := p.identifier()
	p.advance()
	head := p.from(start)
	if p.kind == comma || p.kind == rightParen {
		p.failAt(head, "expected argument value expression")
	}
	value := p.expression()
	if p.atComprehension() {
		p.refuseComprehension(head, mistakenEqualSign)
	}
	return &Keyword{Span: p.from(start), Arg: name, Value: value}
}

func (p *parser) positionalArgument() Expr {
	start := p.index
	e := p.assignmentOrExpression()
	if p.kind == equal {
		span := e.Pos().To(p.token().Span)
		if first := &p.tokens[start]; p.index == start+1 && first.Kind >= kwFalse {
			p.failAt(span, "cannot assign to %s", p.textOf(first))
		}
		if _, isNamed := e.(*NamedExpr); !isNamed {
			p.failAt(span, `expression cannot contain assignment, perhaps you meant "=="?`)
		}
	}
	return e
}

// generatorArgument parses the clauses of a generator expression that has no parentheses of its own.
func (p *parser) generatorArgument(open int, element Expr, isFirst bool) Expr {
	if _, isStarred := element.(*Starred); isStarred && isFirst {
		p.refuseComprehension(element, "iterable unpacking cannot be used in comprehension")
	}
	clauses := p.forIfClauses()
	if p.accept(comma) || !isFirst {
		last := clauses[len(clauses)-1]
		end := last.Iter
		if len(last.Ifs) > 0 {
			end = last.Ifs[len(last.Ifs)-1]
		}
		p.failAt(element.Pos().To(end.Pos()), "Generator expression must be parenthesized")
	}
	p.expect(rightParen)
	return &GeneratorExp{Span: p.from(open), Elt: element, Generators: clauses}
}
