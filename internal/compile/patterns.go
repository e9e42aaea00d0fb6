package compile

import (
	"slices"

	bc "github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile/constant"
	"github.com/krait/krait/internal/compile/flow"
	"github.com/krait/krait/internal/compile/scope"
	ast "github.com/krait/krait/internal/syntax"
)

// matcher compiles one case, or one alternative of an or-pattern. A pattern consumes the subject
// on top of the stack. Captured values collect beneath everything that is still to be matched,
// and are bound only when the whole pattern has succeeded.
type matcher struct {
	*unit
	captures    []string      // from the top of the stack down
	pending     int           // values above the captures, not counting the subject
	failures    []*flow.Block // failures[n] pops n values and goes on to the next case
	irrefutable bool          // the pattern may be one that always matches
}

func isWildcard(p ast.Pattern) bool {
	as, ok := p.(*ast.MatchAs)
	return ok && as.Name == "" && as.Pattern == nil
}

func (u *unit) match(s *ast.Match) {
	u.expression(s.Subject)
	cases, end := s.Cases, u.NewBlock()
	var fallback *ast.MatchCase
	if last := len(cases) - 1; last > 0 && isWildcard(cases[last].Pattern) {
		cases, fallback = cases[:last], cases[last]
	}
	for i, c := range cases {
		at, keepSubject := c.Pattern.Pos(), i < len(cases)-1
		if keepSubject {
			u.arg(at, bc.Copy, 1)
		}
		m := matcher{unit: u, irrefutable: c.Guard != nil || i == len(s.Cases)-1}
		m.pattern(c.Pattern)
		for _, name := range m.captures {
			u.store(at, name)
		}
		if c.Guard != nil {
			u.branch(c.Guard, false, m.failure(0))
		}
		if keepSubject {
			u.op(c.Body[0].Pos(), bc.PopTop)
		}
		u.statements(c.Body)
		u.jump(nowhere, bc.Jump, end)
		m.placeFailures(at)
	}
	if fallback != nil {
		u.op(fallback.Pattern.Pos(), bc.Nop)
		if fallback.Guard != nil {
			u.branch(fallback.Guard, false, end)
		}
		u.statements(fallback.Body)
	}
	u.Place(end)
}

func (m *matcher) failure(pops int) *flow.Block {
	for len(m.failures) <= pops {
		m.failures = append(m.failures, m.NewBlock())
	}
	return m.failures[pops]
}

// fail emits a jump to the next case.
func (m *matcher) fail(at ast.Span, jump bc.Op) {
	m.jump(at, jump, m.failure(m.pending+len(m.captures)))
}

func (m *matcher) placeFailures(at ast.Span) {
	for pops, block := range slices.Backward(m.failures) {
		if m.Place(block); pops > 0 {
			m.op(at, bc.PopTop)
		}
	}
}

// bury moves the top of the stack down to the given depth.
func (m *matcher) bury(at ast.Span, depth int) {
	for ; depth > 1; depth-- {
		m.arg(at, bc.Swap, depth)
	}
}

// capture sets the top of the stack aside for a name, or drops it if there is none.
func (m *matcher) capture(at ast.Span, name string) {
	if name == "" {
		m.op(at, bc.PopTop)
		return
	}
	if slices.Contains(m.captures, name) {
		scope.Fail(at, "multiple assignments to name '%s' in pattern", name)
	}
	m.bury(at, m.pending+len(m.captures)+1)
	m.captures = append(m.captures, name)
}

func (m *matcher) subpattern(p ast.Pattern) {
	was := m.irrefutable
	m.irrefutable = true
	m.pattern(p)
	m.irrefutable = was
}

// subpatterns matches values that have been spread on the stack.
func (m *matcher) subpatterns(patterns []ast.Pattern) {
	m.pending += len(patterns)
	for _, p := range patterns {
		m.pending--
		m.subpattern(p)
	}
}

func (m *matcher) pattern(node ast.Pattern) {
	switch p := node.(type) {
	case *ast.MatchValue:
		if _, isName := p.Value.(*ast.Attribute); isName {
			m.expression(p.Value)
		} else if value, ok := patternLiteral(p.Value); ok {
			m.constant(p.Value.Pos(), value)
		} else {
			scope.Fail(p.Span, "patterns may only match literals and attribute lookups")
		}
		m.comparison(p.Span, ast.Eq)
		m.op(p.Span, bc.ToBool)
		m.fail(p.Span, bc.PopJumpIfFalse)
	case *ast.MatchSingleton:
		m.constant(p.Span, p.Value)
		m.comparison(p.Span, ast.Is)
		m.fail(p.Span, bc.PopJumpIfFalse)
	case *ast.MatchStar:
		m.capture(p.Span, p.Name)
	case *ast.MatchAs:
		m.as(p)
	case *ast.MatchOr:
		m.or(p)
	case *ast.MatchSequence:
		m.sequence(p)
	case *ast.MatchMapping:
		m.mapping(p)
	case *ast.MatchClass:
		m.class(p)
	}
}

// patternLiteral is the value of a literal in a pattern, such as -1 or 2+3j.
func patternLiteral(node ast.Expr) (any, bool) {
	switch e := node.(type) {
	case *ast.Constant:
		return literalValue(e.Value), true
	case *ast.UnaryOp:
		if operand, ok := patternLiteral(e.Operand); ok && e.Op == ast.USub {
			return constant.Negative(operand)
		}
	case *ast.BinOp:
		left, hasLeft := patternLiteral(e.Left)
		if right, hasRight := patternLiteral(e.Right); hasLeft && hasRight {
			return constant.Binary(binaryArgs[e.Op], left, right)
		}
	}
	return nil, false
}

func (m *matcher) as(p *ast.MatchAs) {
	switch {
	case p.Pattern != nil:
		m.arg(p.Span, bc.Copy, 1)
		m.pending++
		m.pattern(p.Pattern)
		m.pending--
	case m.irrefutable:
	case p.Name == "":
		scope.Fail(p.Span, "wildcard makes remaining patterns unreachable")
	default:
		scope.Fail(p.Span, "name capture '%s' makes remaining patterns unreachable", p.Name)
	}
	m.capture(p.Span, p.Name)
}

func (m *matcher) or(p *ast.MatchOr) {
	matched := m.NewBlock()
	var captures []string
	for i, alternative := range p.Patterns {
		at := alternative.Pos()
		inner := matcher{unit: m.unit, irrefutable: m.irrefutable && i == len(p.Patterns)-1}
		m.arg(at, bc.Copy, 1)
		inner.pattern(alternative)
		if i == 0 {
			captures = inner.captures
		} else if !inner.reorder(at, captures) {
			scope.Fail(p.Span, "alternative patterns bind different names")
		}
		m.jump(at, bc.Jump, matched)
		inner.placeFailures(at)
	}
	m.op(p.Span, bc.PopTop)
	m.fail(p.Span, bc.Jump)

	m.Place(matched)
	// The subject and the alternatives' other captures lie above those made so far.
	m.pending += len(captures) + 1
	for _, name := range captures {
		m.pending--
		m.capture(p.Span, name)
	}
	m.pending--
	m.op(p.Span, bc.PopTop)
}

// reorder arranges the captures in the given order, and reports whether they are the same names.
func (m *matcher) reorder(at ast.Span, order []string) bool {
	if len(order) != len(m.captures) {
		return false
	}
	swapTop := func(i int) {
		if i > 0 {
			m.arg(at, bc.Swap, i+1)
			m.captures[0], m.captures[i] = m.captures[i], m.captures[0]
		}
	}
	for place, name := range slices.Backward(order) {
		i := slices.Index(m.captures, name)
		if i < 0 {
			return false
		}
		if i != place {
			swapTop(i)
			swapTop(place)
		}
	}
	return true
}

// require fails unless an instruction, which leaves the subject in place, gives true.
func (m *matcher) require(at ast.Span, test bc.Op) {
	m.op(at, test)
	m.fail(at, bc.PopJumpIfFalse)
}

func (m *matcher) requireLength(at ast.Span, op ast.CmpOperator, length int) {
	m.op(at, bc.GetLen)
	m.integer(at, length)
	m.comparison(at, op)
	m.fail(at, bc.PopJumpIfFalse)
}

// spread fails if the top of the stack is None, and otherwise unpacks it.
func (m *matcher) spread(at ast.Span, count int) {
	m.pending++
	m.arg(at, bc.Copy, 1)
	m.fail(at, bc.PopJumpIfNone)
	m.pending--
	m.arg(at, bc.UnpackSequence, count)
}

func (m *matcher) sequence(p *ast.MatchSequence) {
	at, size, star, needsItems := p.Span, len(p.Patterns), -1, false
	for i, item := range p.Patterns {
		rest, isStar := item.(*ast.MatchStar)
		if isStar && star >= 0 {
			scope.Fail(at, "multiple starred names in sequence pattern")
		} else if isStar {
			star = i
		}
		needsItems = needsItems || isStar && rest.Name != "" || !isStar && !isWildcard(item)
	}
	m.pending++
	m.require(at, bc.MatchSequence)
	if star < 0 {
		m.requireLength(at, ast.Eq, size)
	} else if size > 1 {
		m.requireLength(at, ast.GtE, size-1)
	}
	m.pending--
	switch {
	case !needsItems:
		m.op(at, bc.PopTop)
	case star >= 0 && p.Patterns[star].(*ast.MatchStar).Name == "":
		m.indexItems(p, star)
	default:
		m.unpack(at, size, func(i int) bool { return i == star }, "name", "sequence pattern")
		m.subpatterns(p.Patterns)
	}
}

// indexItems matches the items on either side of *_ without copying those between.
func (m *matcher) indexItems(p *ast.MatchSequence, star int) {
	m.pending++
	for i, item := range p.Patterns {
		if i == star || isWildcard(item) {
			continue
		}
		m.arg(p.Span, bc.Copy, 1)
		if i < star {
			m.integer(p.Span, i)
		} else {
			// A sequence need not understand negative indices.
			m.op(p.Span, bc.GetLen)
			m.integer(p.Span, len(p.Patterns)-i)
			m.arg(p.Span, bc.BinaryOp, bc.BinarySubtract)
		}
		m.arg(p.Span, bc.BinaryOp, bc.BinarySubscript)
		m.subpattern(item)
	}
	m.pending--
	m.op(p.Span, bc.PopTop)
}

func (m *matcher) mapping(p *ast.MatchMapping) {
	at, size := p.Span, len(p.Keys)
	m.pending++
	m.require(at, bc.MatchMapping)
	if size == 0 && p.Rest == "" {
		m.pending--
		m.op(at, bc.PopTop)
		return
	}
	if size > 0 {
		m.requireLength(at, ast.GtE, size)
	}
	m.mappingKeys(p)
	m.op(at, bc.MatchKeys)
	m.pending++
	m.spread(at, size)
	m.subpatterns(p.Patterns)
	m.pending -= 2
	if p.Rest == "" {
		m.op(at, bc.PopTop, bc.PopTop)
		return
	}
	m.arg(at, bc.BuildMap, 0)
	m.arg(at, bc.Swap, 3)
	m.arg(at, bc.DictUpdate, 2)
	m.arg(at, bc.UnpackSequence, size)
	for left := size; left > 0; left-- {
		m.arg(at, bc.Copy, left+1)
		m.arg(at, bc.Swap, 2)
		m.op(at, bc.DeleteSubscr)
	}
	m.capture(at, p.Rest)
}

func (m *matcher) mappingKeys(p *ast.MatchMapping) {
	seen := map[any]bool{}
	for _, key := range p.Keys {
		if _, isName := key.(*ast.Attribute); isName {
			m.expression(key)
			continue
		}
		value, ok := patternLiteral(key)
		if !ok {
			scope.Fail(p.Span, "mapping pattern keys may only match literals and attribute lookups")
		}
		if seen[constant.EqualityKey(value)] {
			scope.Fail(p.Span, "mapping pattern checks duplicate key (%s)", constant.Repr(value))
		}
		seen[constant.EqualityKey(value)] = true
		m.constant(key.Pos(), value)
	}
	m.arg(p.Span, bc.BuildTuple, len(p.Keys))
}

func (m *matcher) class(p *ast.MatchClass) {
	for i, name := range p.KwdAttrs {
		if slices.Contains(p.KwdAttrs[:i], name) {
			scope.Fail(p.KwdPatterns[i].Pos(), "attribute name repeated in class pattern: %s", name)
		}
	}
	m.expression(p.Cls)
	m.constant(p.Span, namesTuple(p.KwdAttrs))
	m.arg(p.Span, bc.MatchClass, len(p.Patterns))
	m.spread(p.Span, len(p.Patterns)+len(p.KwdPatterns))
	m.subpatterns(slices.Concat(p.Patterns, p.KwdPatterns))
}
