package syntax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/krait/krait/internal/text/norm"
)

// Together these keep a tree under MaxHeight.
const (
	maxDepth = 6000  // of the parser's recursion
	maxLinks = 12000 // of left-deep chains, such as a+b+c or a.b.c, along one path of the tree
)

// A parser descends through a token stream with one function for each rule of the grammar.
//
// It leaves a rule that does not match by a panic, which costs valid source nothing. The value is a
// mismatch, which a trial may catch and which otherwise becomes "invalid syntax", or a diagnosis, which is final.
type parser struct {
	lexer
	options Options

	index int  // of the current token
	kind  Kind // of the current token
	// furthest is the index of the last token at which a rule failed to match.
	furthest int
	// quiet trials give no diagnoses, which keeps their cost linear.
	quiet bool
	// warned is the offset up to which escapes have had their warnings, as a trial may come by twice.
	warned int32

	depth, links int

	names      slab[Name]
	constants  slab[Constant]
	attributes slab[Attribute]
	calls      slab[Call]
}

type (
	mismatch  struct{}
	diagnosis struct{ err error }
)

// A slab allocates the commonest nodes in batches.
type slab[T any] struct {
	free  []T
	batch int
}

func (s *slab[T]) add(node T) *T {
	if len(s.free) == 0 {
		s.batch = min(2*s.batch+2, 64)
		s.free = make([]T, s.batch)
	}
	added := &s.free[0]
	*added, s.free = node, s.free[1:]
	return added
}

func (p *parser) token() *Token { return &p.tokens[p.index] }

func (p *parser) seek(index int) { p.index, p.kind = index, p.tokens[index].Kind }

// advance is never called at the last token, which no rule consumes.
func (p *parser) advance() { p.seek(p.index + 1) }

// kindAfter returns the kind of the token after the current one.
func (p *parser) kindAfter() Kind { return p.tokens[min(p.index+1, len(p.tokens)-1)].Kind }

func (p *parser) textOf(t *Token) string { return p.src[t.Start:t.End] }

// atWord reports whether the current token is the given soft keyword.
func (p *parser) atWord(word string) bool { return p.kind == Identifier && p.textOf(p.token()) == word }

func (p *parser) accept(kind Kind) bool {
	if p.kind != kind {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(kind Kind) {
	if p.kind != kind {
		p.mismatch()
	}
	p.advance()
}

// insist is expect for a token whose absence has only one explanation.
func (p *parser) insist(kind Kind, spelling string) {
	if !p.accept(kind) {
		p.failHere("expected '%s'", spelling)
	}
}

// from returns the span from the token at start to the last one consumed.
func (p *parser) from(start int) Span { return p.tokens[start].To(p.tokens[p.index-1].Span) }

func (p *parser) identifier() string {
	t := p.token()
	p.expect(Identifier)
	if !t.nonASCII {
		return p.textOf(t)
	}
	name := norm.Normalize(norm.NFKC, p.textOf(t))
	if kind := keywordKind(name); kind == kwTrue || kind == kwFalse || kind == kwNone {
		panic(diagnosis{&Error{Kind: ConstantAsName, Msg: "identifier field can't represent '" + name + "' constant"}})
	}
	return name
}

func (p *parser) optionalTypeComment() string {
	t := p.token()
	if p.accept(typeComment) {
		return p.textOf(t)
	}
	return ""
}

func (p *parser) enter() {
	if p.depth++; p.depth > maxDepth {
		panic(diagnosis{&Error{Kind: TooComplex, Msg: "Parser stack overflowed - Python source too complex to parse"}})
	}
}

func (p *parser) leave() { p.depth-- }

// link counts a node that wraps the expression parsed so far.
func (p *parser) link() {
	if p.links++; p.links > maxLinks {
		panic(diagnosis{&Error{Kind: TooDeep, Msg: "maximum recursion depth exceeded during compilation"}})
	}
}

// needVersion refuses a feature that is newer than the version asked for.
func (p *parser) needVersion(minor int, feature string) {
	if !p.hasVersion(minor) {
		p.failAt(p.tokens[p.index-1], "%s only supported in Python 3.%d and greater", feature, minor)
	}
}

func (p *parser) hasVersion(minor int) bool {
	return p.options.FeatureVersion == 0 || p.options.FeatureVersion >= minor
}

// mismatch abandons the current rule at the current token.
func (p *parser) mismatch() {
	p.furthest = max(p.furthest, p.index)
	panic(mismatch{})
}

// failAt ends the parse with a message about a node or a token.
func (p *parser) failAt(at Node, format string, args ...any) {
	p.raise(SyntaxError, at.Pos(), fmt.Sprintf(format, args...))
}

// failHere ends the parse with a message about the current token.
func (p *parser) failHere(format string, args ...any) { p.failAt(p.currentSpan(), format, args...) }

// failFrom ends the parse with a message about everything from a node to the current token.
func (p *parser) failFrom(first Node, format string, args ...any) {
	span := first.Pos().To(p.token().Span)
	span.EndCol--
	p.failAt(span, format, args...)
}

func (p *parser) raise(kind ErrorKind, span Span, msg string) {
	if p.quiet {
		p.mismatch()
	}
	p.furthest = max(p.furthest, p.index)
	panic(diagnosis{errorAt(p.src, kind, span, msg)})
}

// currentSpan returns where to point at the current token. One that has no text has no end.
func (p *parser) currentSpan() Span {
	switch t := p.token(); {
	case p.kind != Indent && p.kind != Dedent && t.Start < int32(len(p.src)):
		return t.Span
	case t.Start == int32(len(p.src)):
		return p.lastCharacter()
	default:
		return Span{t.EndLine, t.EndCol - 1, t.EndLine, noEnd}
	}
}

// try runs a rule and reports whether it matched. If it did not, no token is consumed.
func (p *parser) try(rule func()) (matched bool) {
	index, depth, links := p.index, p.depth, p.links
	defer func() {
		if matched {
			return
		}
		if reason := recover(); reason != (mismatch{}) {
			panic(reason)
		}
		p.seek(index)
		p.depth, p.links = depth, links
	}()
	rule()
	return true
}

// probe looks for the longest run of tokens, from the one at start, that a rule matches, in order to
// explain an error. It returns the match, or nil, and the index after it, and leaves the parser as it was.
func (p *parser) probe(start int, rule func(*parser) Expr) (match Expr, end int) {
	if p.quiet {
		return nil, start
	}
	index, furthest := p.index, p.furthest
	p.quiet = true
	defer func() {
		p.seek(index)
		p.quiet, p.furthest = false, furthest
	}()
	run := func() { match, end = rule(p), p.index }
	p.seek(start)
	p.furthest = start
	if p.try(run) {
		return match, end
	}
	if p.tokens[p.furthest].Kind == illegal {
		panic(diagnosis{p.fault.err})
	}
	const maxAttempts = 8
	level := p.levelBefore(start)
	for stop, attempts := p.furthest, 0; stop > start && attempts < maxAttempts; stop-- {
		if p.levelBefore(stop) == level {
			if attempts++; p.tryBefore(stop, run) {
				return match, end
			}
		}
	}
	return nil, start
}

// tryBefore is try with the token at stop hidden.
func (p *parser) tryBefore(stop int, rule func()) bool {
	hidden := p.tokens[stop].Kind
	defer func() { p.tokens[stop].Kind = hidden }()
	p.tokens[stop].Kind = cut
	return p.try(rule)
}

// levelBefore returns how many brackets are open just before the token at index.
func (p *parser) levelBefore(index int) uint8 {
	if index == 0 {
		return 0
	}
	return p.tokens[index-1].level
}

// scan fills the token stream.
func (p *parser) scan() {
	const bytesPerToken = 6
	p.tokens = make([]Token, 0, len(p.src)/bytesPerToken+8)
	for !p.done {
		p.step()
	}
	if last := p.tokens[len(p.tokens)-1]; p.options.Mode == Single && last.Kind == EndMarker && len(p.tokens) > 1 {
		// At the prompt, the end of the input ends the line, and perhaps the open blocks.
		kinds := []Kind{Newline}
		if len(p.indents) > 0 && !p.options.DontImplyDedent {
			kinds = slices.Concat(kinds, slices.Repeat([]Kind{Dedent}, len(p.indents)), kinds)
		}
		for _, kind := range kinds {
			implied := last
			implied.Kind = kind
			p.tokens = slices.Insert(p.tokens, len(p.tokens)-1, implied)
		}
	}
	p.seek(0)
}

// parse runs the start rule, and turns the panics of the other rules into errors.
func (p *parser) parse() (tree Mod, err error) {
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case mismatch:
			err = p.chooseError(nil)
		case diagnosis:
			err = p.chooseError(reason.err)
		default:
			panic(reason)
		}
		if fault, ok := err.(*Error); ok && (err != p.fault.err || len(p.brackets) > 0) && p.currentSpan().EndLine > int32(fault.Line) {
			// As in CPython, only the line that was being read keeps its newline.
			fault.Text = strings.TrimSuffix(fault.Text, "\n")
		}
	}()
	switch p.options.Mode {
	case Eval:
		return p.eval(), nil
	case Single:
		return p.interactive(), nil
	case FuncType:
		return p.funcType(), nil
	}
	return p.file(), nil
}

// chooseError picks among the parser's diagnosis, if it has one, and the lexer's.
func (p *parser) chooseError(diagnosed error) error {
	if err, ok := diagnosed.(*Error); diagnosed != nil && (!ok || err.Kind >= TooComplex) {
		return diagnosed
	}
	p.seek(p.furthest)
	switch {
	case p.options.AllowIncomplete && p.ranOutOfInput():
		return errorAt(p.src, IncompleteInput, p.lastCharacter(), "incomplete input")
	case p.kind == illegal:
		return p.fault.err
	case diagnosed == nil && p.kind == Indent:
		return errorAt(p.src, IndentationError, p.currentSpan(), "unexpected indent")
	case diagnosed == nil && p.kind == Dedent:
		return errorAt(p.src, IndentationError, p.currentSpan(), "unexpected unindent")
	case p.fault.urgent:
		return p.fault.err
	case p.fault.atEnd && len(p.brackets) > 0 && len(p.fstrings) == 0 && p.token().Line > p.brackets[len(p.brackets)-1].line:
		return p.unclosedBracket()
	case diagnosed != nil:
		return diagnosed
	}
	span := p.currentSpan()
	if p.token().Start == int32(len(p.src)) {
		span.Col, span.EndCol = -1, -1
	}
	return errorAt(p.src, SyntaxError, span, "invalid syntax")
}

func (p *parser) ranOutOfInput() bool {
	if p.kind == illegal {
		return p.fault.atEnd
	}
	return p.token().Start == int32(len(p.src))
}

// file: statement* ENDMARKER
func (p *parser) file() Mod {
	module := &Module{TypeIgnores: p.typeIgnores}
	for p.kind != EndMarker {
		module.Body = p.statement(module.Body)
	}
	return module
}

// interactive: compound_stmt NEWLINE | simple_stmts
func (p *parser) interactive() Mod {
	var body []Stmt
	if compound := p.compoundStatement(); compound != nil {
		body = []Stmt{compound}
		p.expect(Newline)
	} else {
		body = p.simpleStatements(nil)
	}
	last := p.tokens[p.index-1]
	for line := range strings.Lines(p.src[last.End:]) {
		if line = strings.TrimLeft(line, " \t\f\n"); line != "" && line[0] != '#' {
			panic(diagnosis{errorAt(p.src, SyntaxError, last.Span, "multiple statements found while compiling a single statement")})
		}
	}
	return &Interactive{Body: body}
}

// eval: expressions NEWLINE* ENDMARKER
func (p *parser) eval() Mod {
	body := p.tupleOf((*parser).expression)
	p.endOfExpression()
	return &Expression{Body: body}
}

func (p *parser) endOfExpression() {
	if p.accept(Newline); p.kind != EndMarker {
		p.mismatch()
	}
}

// func_type: '(' ','.expression* [',' '*' expression] [',' '**' expression] ')' '->' expression NEWLINE* ENDMARKER
func (p *parser) funcType() Mod {
	signature := &FunctionType{}
	p.expect(leftParen)
	for stars, more := 0, p.kind != rightParen; more; more = p.accept(comma) {
		switch {
		case stars < 1 && p.accept(star):
			stars = 1
		case stars < 2 && p.accept(doubleStar):
			stars = 2
		case stars > 0:
			p.mismatch()
		}
		signature.ArgTypes = append(signature.ArgTypes, p.expression())
	}
	p.expect(rightParen)
	p.expect(arrow)
	signature.Returns = p.expression()
	p.endOfExpression()
	return signature
}
