package syntax

import "strings"

// A concatenation collects the pieces of adjacent literals, merging runs of text into one constant.
type concatenation struct {
	values []Expr
	// The run of text that has not been added to values yet:
	pending bool
	text    strings.Builder
	span    Span
	kind    string
}

func (c *concatenation) addText(text string, span Span, kind string) {
	if !c.pending {
		c.pending, c.span, c.kind = true, span, kind
	}
	c.span = c.span.To(span)
	c.text.WriteString(text)
}

// finish ends the run of text and returns the pieces so far.
func (c *concatenation) finish() []Expr {
	if c.text.Len() > 0 {
		c.values = append(c.values, &Constant{Span: c.span, Value: c.text.String(), Kind: c.kind})
		c.text.Reset()
	}
	c.pending = false
	return c.values
}

func startsString(k Kind) bool { return k == String || k == FStringStart || k == TStringStart }

// strings: (STRING | fstring)+ | tstring+
func (p *parser) strings() Expr {
	start := p.index
	if p.kind == String && !startsString(p.kindAfter()) {
		text, isBytes, kind := p.plainString()
		return p.stringConstant(start, text, isBytes, kind)
	}
	var c concatenation
	isTemplate := p.kind == TStringStart
	var sawBytes, sawText, sawFString bool
	for previous := start; startsString(p.kind); {
		first := p.index
		if p.kind == String {
			text, isBytes, kind := p.plainString()
			c.addText(text, p.from(first), kind)
			sawBytes, sawText = sawBytes || isBytes, sawText || !isBytes
		} else {
			p.interpolatedString(&c)
			sawFString, sawText = true, true
		}
		if isTemplate != (p.tokens[first].Kind == TStringStart) {
			p.failAt(p.from(previous), "cannot mix t-string literals with string or bytes literals")
		}
		previous = first
	}
	switch {
	case sawBytes && sawText:
		p.failHere("cannot mix bytes and nonbytes literals")
	case isTemplate:
		p.needVersion(14, "t-strings are")
		return &TemplateStr{Span: p.from(start), Values: c.finish()}
	case sawFString:
		return &JoinedStr{Span: p.from(start), Values: c.finish()}
	}
	return p.stringConstant(start, c.text.String(), sawBytes, c.kind)
}

func (p *parser) stringConstant(start int, text string, isBytes bool, kind string) Expr {
	if isBytes {
		return p.constants.add(Constant{Span: p.from(start), Value: Bytes(text)})
	}
	return p.constants.add(Constant{Span: p.from(start), Value: text, Kind: kind})
}

// An interpolated is the sort of f-string or t-string being parsed.
type interpolated struct {
	// name is for messages.
	name   string
	middle Kind
	raw    bool
}

// fstring: FSTRING_START (FSTRING_MIDDLE | replacement_field)* FSTRING_END, and likewise tstring
func (p *parser) interpolatedString(c *concatenation) {
	isTemplate := p.kind == TStringStart
	s := interpolated{name: interpolatedName(isTemplate), middle: p.kind + 1, raw: strings.ContainsAny(p.textOf(p.token()), "rR")}
	p.advance()
	p.textAndFields(c, s, isTemplate)
	p.expect(s.middle + 1)
}

func (p *parser) textAndFields(c *concatenation, s interpolated, isTemplate bool) {
	for {
		switch t := p.token(); p.kind {
		case s.middle:
			text := p.textOf(t)
			if !s.raw {
				text = p.unescape(t, t.Start, t.End, false)
			}
			if text != "" {
				c.addText(text, t.Span, "")
			}
			p.advance()
		case leftBrace:
			p.replacementField(c, s, isTemplate)
		default:
			return
		}
	}
}

// replacement_field: '{' annotated_rhs ['='] ['!' NAME] [':' (FSTRING_MIDDLE | replacement_field)*] '}'
func (p *parser) replacementField(c *concatenation, s interpolated, isTemplate bool) {
	open := p.index
	p.advance()
	value := p.fieldExpression(s)
	source := ""
	if isTemplate {
		source = strings.TrimRight(p.sourceAfter(open), " \t\n\r\f")
	}
	selfDocumenting := p.accept(equal)
	if selfDocumenting {
		if p.kind != exclamation && p.kind != colon && p.kind != rightBrace {
			p.failHere("%s: expecting '!', or ':', or '}'", s.name)
		}
		brace, next := &p.tokens[open], p.token()
		c.addText(p.sourceAfter(open), Span{brace.EndLine, brace.EndCol, next.Line, next.Col}, "")
	}
	conversion := p.conversion(s)
	var spec Expr
	if start := p.index; p.accept(colon) {
		var parts concatenation
		p.textAndFields(&parts, s, false)
		if p.kind != rightBrace {
			p.failHere("%s: expecting '}', or format specs", s.name)
		}
		spec = &JoinedStr{Span: p.from(start), Values: parts.finish()}
	} else if selfDocumenting && conversion == NoConversion {
		conversion = 'r'
	}
	p.expect(rightBrace)
	if isTemplate {
		c.values = append(c.finish(), &Interpolation{Span: p.from(open), Value: value, Str: source, Conversion: conversion, FormatSpec: spec})
	} else {
		c.values = append(c.finish(), &FormattedValue{Span: p.from(open), Value: value, Conversion: conversion, FormatSpec: spec})
	}
}

func (p *parser) fieldExpression(s interpolated) (value Expr) {
	atEnd := func() bool {
		return p.kind == equal || p.kind == exclamation || p.kind == colon || p.kind == rightBrace
	}
	if atEnd() {
		p.failHere("%s: valid expression required before '%s'", s.name, p.textOf(p.token()))
	}
	if !p.try(func() { value = p.yieldOrStarExpressions() }) {
		prefix, end := p.probe(p.index, (*parser).yieldOrStarExpressions)
		if prefix == nil {
			p.failHere("%s: expecting a valid expression after '{'", s.name)
		}
		p.seek(end)
	}
	if value == nil || !atEnd() {
		p.failHere("%s: expecting '=', or '!', or ':', or '}'", s.name)
	}
	return value
}

// conversion: ['!' NAME]
func (p *parser) conversion(s interpolated) int {
	mark := p.token()
	if !p.accept(exclamation) {
		return NoConversion
	}
	letter := p.token()
	switch {
	case p.kind == colon || p.kind == rightBrace:
		p.failHere("%s: missing conversion character", s.name)
	case p.kind != Identifier:
		p.failHere("%s: invalid conversion character", s.name)
	case letter.Start != mark.End:
		p.failAt(mark.To(letter.Span), "%s: conversion type must come right after the exclamation mark", s.name)
	}
	name := p.identifier()
	if p.kind != colon && p.kind != rightBrace {
		p.failHere("%s: expecting ':' or '}'", s.name)
	}
	if name != "s" && name != "r" && name != "a" {
		p.failAt(letter, "%s: invalid conversion character '%s': expected 's', 'r', or 'a'", s.name, name)
	}
	return int(name[0])
}

// sourceAfter returns the source between the token at open and the current one, without comments.
func (p *parser) sourceAfter(open int) string {
	var source strings.Builder
	for i := open + 1; i <= p.index; i++ {
		gap := p.src[p.tokens[i-1].End:p.tokens[i].Start]
		for line := range strings.Lines(gap) {
			if before, _, found := strings.Cut(line, "#"); found {
				line = before + "\n"
			}
			source.WriteString(line)
		}
		if i < p.index {
			source.WriteString(p.textOf(&p.tokens[i]))
		}
	}
	return source.String()
}
