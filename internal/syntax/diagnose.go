package syntax

// The functions here run once the source is known to be wrong. Each looks for a common mistake and ends
// the parse with its message, or returns, and its caller then fails with "invalid syntax".

const mistakenEqualSign = "invalid syntax. Maybe you meant '==' or ':=' instead of '='?"

// diagnoseAdjacentExpressions explains an expression that follows first, which began at start.
func (p *parser) diagnoseAdjacentExpressions(start int, first Expr) {
	second, end := p.probe(p.index, (*parser).expression)
	if second == nil {
		return
	}
	opening := &p.tokens[start]
	if opening.Kind == String && p.index == start+1 {
		for last := second; last != nil; last, end = p.probeBeforeString(end) {
			if p.tokens[end].Kind == String {
				p.failAt(second.Pos().To(last.Pos()), "invalid syntax. Is this intended to be part of the string?")
			}
		}
	}
	if opening.Kind == Identifier {
		switch word := p.textOf(opening); word {
		case "print", "exec":
			if p.tokens[start+1].Kind == leftParen {
				break
			}
			if operands, _ := p.probe(start+1, (*parser).starExpressions); operands != nil {
				p.failAt(opening.To(operands.Pos()), "Missing parentheses in call to '%s'. Did you mean %[1]s(...)?", word)
			}
		case "match", "case", "type", "_":
			return
		}
		if p.tokens[start+1].Kind == String {
			return
		}
	}
	if p.levelBefore(p.index) > 0 {
		p.failAt(first.Pos().To(second.Pos()), "invalid syntax. Perhaps you forgot a comma?")
	}
}

func (p *parser) probeBeforeString(start int) (Expr, int) {
	if p.tokens[start].Kind == String {
		return nil, start
	}
	return p.probe(start, (*parser).expression)
}

// diagnoseEqualSign explains a "=" after the expression that began at start, where a value is needed.
func (p *parser) diagnoseEqualSign(start int) {
	left, end := p.probe(start, (*parser).bitwiseOr)
	if left == nil || end != p.index {
		return
	}
	right, end := p.probe(p.index+1, (*parser).bitwiseOr)
	if next := p.tokens[end].Kind; right == nil || next == equal || next == colonEqual {
		return
	}
	if p.tokens[start].Kind == Identifier && p.index == start+1 {
		p.failAt(left.Pos().To(right.Pos()), mistakenEqualSign)
	}
	first, _ := p.probe(start, (*parser).atom)
	switch first.(type) {
	case *List, *Tuple, *GeneratorExp:
		if first.Pos().Line == p.tokens[start].Line && first.Pos().Col == p.tokens[start].Col {
			return
		}
	}
	if kind := p.tokens[start].Kind; kind != kwTrue && kind != kwFalse && kind != kwNone {
		p.failAt(left, "cannot assign to %s here. Maybe you meant '==' instead of '='?", describe(left))
	}
}

// diagnoseStatementBeforeIf explains "pass if a else b".
func (p *parser) diagnoseStatementBeforeIf() {
	if p.kindAfter() != kwIf {
		return
	}
	if test, end := p.probe(p.index+2, (*parser).disjunction); test != nil && p.tokens[end].Kind == kwElse {
		p.failHere("expected expression before 'if', but statement is given")
	}
}

// refuseNotAfterOperator explains "a + not b".
func (p *parser) refuseNotAfterOperator() {
	if p.kind == kwNot {
		if inversion, _ := p.probe(p.index, (*parser).inversion); inversion != nil {
			p.failAt(inversion, "'not' after an operator must be parenthesized")
		}
	}
}

// refuseAssignmentTo explains "f(*a=b)" and "f(**a=b)", where the stars are at start.
func (p *parser) refuseAssignmentTo(start int, what string) {
	if p.kind == equal {
		if value, _ := p.probe(p.index+1, (*parser).expression); value != nil {
			p.failAt(p.tokens[start].To(value.Pos()), "cannot assign to %s argument unpacking", what)
		}
	}
}

// refuseComprehension ends the parse at a "for" that is out of place, with the message if clauses do follow.
func (p *parser) refuseComprehension(at Node, msg string) {
	clauses := func(p *parser) Expr {
		return &GeneratorExp{Generators: p.forIfClauses()}
	}
	if found, _ := p.probe(p.index, clauses); found != nil {
		p.failAt(at, "%s", msg)
	}
	p.mismatch()
}

// nameAfterAs parses the name that "as" binds, which one of the given tokens must follow.
// The format explains anything else, given its description.
func (p *parser) nameAfterAs(format string, followers ...Kind) string {
	for _, follower := range followers {
		if p.kind == Identifier && p.kindAfter() == follower {
			return p.identifier()
		}
	}
	if target, _ := p.probe(p.index, (*parser).expression); target != nil {
		if _, isName := target.(*Name); !isName || p.kind != Identifier {
			p.failAt(target, format, describe(target))
		}
	}
	return p.identifier()
}
