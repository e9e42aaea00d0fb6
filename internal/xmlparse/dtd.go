package xmlparse

import "strings"

// A dtd holds the declarations that affect content. A document shares it with its entities.
type dtd struct {
	general, parameters map[string]*entity
	attributes          map[string]*attributeList // by element
	standalone          bool
	hasExternalParts    bool // an external subset or a parameter entity has been referred to
	wasRead             bool // the program has parsed the external entity that it was last asked for
	// isPartial is set once a parameter entity goes unread, since it could override any later declaration.
	isPartial bool
}

// An externalID's parts are strings or nil.
type externalID struct{ system, public any }

type entity struct {
	externalID        // its system id is nil for an internal entity
	base              any
	value, notation   string
	inParameterEntity bool
}

type attributeList struct {
	isTokenized map[string]bool // has every declared attribute
	defaults    []Attribute
}

// A token is part of a declaration: a keyword or a name, a literal, punctuation, or white space.
type token struct {
	text   string
	offset int
}

func (t token) isLiteral() bool { return t.text[0] == '"' || t.text[0] == '\'' }

// scanTokens reads the rest of a declaration, to one of the closers.
func (p *Parser) scanTokens(closers string) []token {
	if !isSpace(p.peek()) && p.peek() != '%' && p.text[p.pos-1] != '[' {
		p.fail(InvalidToken, p.pos)
	}
	tokens := []token{{p.text[p.start:p.pos], p.start}}
	for len(tokens) == 1 || !strings.Contains(closers, tokens[len(tokens)-1].text) {
		tokens = p.appendToken(tokens)
	}
	return tokens
}

func (p *Parser) appendToken(tokens []token) []token {
	start := p.pos
	r, size := p.peekChar()
	switch p.pos += size; {
	case r == '%' && !isSpace(p.peek()):
		return p.appendEntityTokens(tokens, start)
	case r == '"' || r == '\'':
		p.scanUntil(string(r))
	case r < ' ' || r == ' ':
		p.skipSpace()
	case isNameChar(r) || r == '#' || r == ')':
		for r != ')' && (p.pos < len(p.text) || !p.final) {
			if r, size = p.peekChar(); !isNameChar(r) {
				break
			}
			p.pos += size
		}
		if (p.pos < len(p.text) || !p.final) && strings.IndexByte("?*+", p.peek()) >= 0 {
			p.pos++
		}
	case !strings.ContainsRune("(|,>[%", r):
		p.fail(InvalidToken, start)
	}
	offset := start
	if p.depth > 0 {
		offset = p.event
	}
	return append(tokens, token{p.text[start:p.pos], offset})
}

// appendEntityTokens expands a parameter entity inside a declaration, which only the external subset may do.
func (p *Parser) appendEntityTokens(tokens []token, start int) []token {
	name := p.scanName()
	if p.expect(';'); p.IsRoot() {
		p.fail(ParamEntityRef, start)
	}
	if e := p.dtd.parameters[name]; e == nil || e.system != nil {
		p.dtd.isPartial = !p.dtd.standalone
	} else {
		p.expand(e, func() {
			for p.pos < len(p.text) {
				tokens = p.appendToken(tokens)
			}
		})
	}
	return tokens
}

func (p *Parser) reportTokens(tokens []token) {
	for _, t := range tokens {
		p.emit(Default, t.text)
	}
}

// doctypedecl ::= '<!DOCTYPE' S Name (S ExternalID)? S? ('[' intSubset ']' S?)? '>'
func (p *Parser) scanDoctype() {
	tokens := p.scanTokens("[>")
	d := declaration{p, tokens[1:]}
	name, id := d.name(), externalID{}
	if next := d.peek().text; next != "[" && next != ">" {
		id = d.externalID(false)
	}
	hasSubset := d.accept("[")
	if !hasSubset {
		d.expect(">")
	}
	p.doctype = &id
	if id.system != nil {
		if p.dtd.hasExternalParts = true; p.ParameterEntities == Never {
			p.confirmNotStandalone()
		}
	}
	last := len(tokens) - 1
	if !p.handler.Wants(StartDoctypeDecl) {
		p.reportTokens(tokens[:last])
	}
	if p.start = p.pos - 1; p.depth == 0 {
		p.event = p.start
	}
	p.emit(StartDoctypeDecl, name, id.system, id.public, asInt(hasSubset))
	if hasSubset {
		p.phase = inSubset
		p.reportDoctypePart()
	} else {
		p.closeDoctype()
	}
}

func (p *Parser) reportDoctypePart() {
	if !p.handler.Wants(StartDoctypeDecl) {
		p.reportSource()
	}
}

func (p *Parser) closeDoctype() {
	if p.doctype.system != nil || p.UseForeignDTD {
		p.readExternalSubset(*p.doctype)
	}
	if p.phase = inProlog; !p.emit(EndDoctypeDecl) {
		p.reportDoctypePart()
	}
}

func (p *Parser) readExternalSubset(id externalID) {
	p.UseForeignDTD = false
	if p.ParameterEntities == Never || !p.handler.Wants(ExternalEntityRef) {
		p.dtd.hasExternalParts = true
	} else if p.readExternal(&entity{externalID: id, base: p.Base}) {
		p.dtd.hasExternalParts = true
		p.confirmNotStandalone()
	}
}

// readExternal asks the program to parse an external parameter entity, and reports whether it did.
func (p *Parser) readExternal(e *entity) bool {
	if p.open[e] {
		p.fail(RecursiveEntityRef, p.start)
	}
	p.dtd.wasRead, p.open[e] = false, true
	p.ask(ExternalEntityRef, ExternalEntityHandling, nil, e.base, e.system, e.public)
	delete(p.open, e)
	return p.dtd.wasRead
}

func (p *Parser) confirmNotStandalone() {
	if !p.dtd.standalone {
		p.ask(NotStandalone, NotStandaloneDocument)
	}
}

// intSubset ::= (markupdecl | PEReference | S)*, to which the external subset adds conditionalSect.
func (p *Parser) scanSubset() {
	switch {
	case p.skipSpace():
		p.reportSource()
	case p.accept("%"):
		name := p.scanName()
		p.expect(';')
		p.includeParameterEntity(name)
	case p.sections > 0 && p.accept(cdataEnd):
		p.sections--
		p.reportSource()
	case p.IsRoot() && p.depth == 0 && p.accept("]"):
		p.phase = afterSubset
		p.reportDoctypePart()
	case p.peek() != '<':
		p.reject(Syntax)
	case p.scanMisc():
	case !p.IsRoot() && p.accept("<!["):
		p.scanSection()
	case p.accept("<!"):
		p.scanName()
		p.declare(p.scanTokens(">"))
	default:
		p.fail(Syntax, p.start)
	}
}

func (p *Parser) includeParameterEntity(name string) {
	p.dtd.hasExternalParts = true
	isRead := false
	switch e := p.dtd.parameters[name]; {
	case p.ParameterEntities == Never:
		p.confirmNotStandalone()
		p.reportSource()
	case e == nil && p.dtd.standalone:
		p.fail(UndefinedEntity, p.start)
	case e == nil:
		p.report(SkippedEntity, name, 1)
	case e.system == nil:
		p.expand(e, p.run)
		isRead = true
	case !p.handler.Wants(ExternalEntityRef):
		p.reportSource()
	default:
		if isRead = p.readExternal(e); isRead {
			p.confirmNotStandalone()
		}
	}
	if !isRead && !p.dtd.standalone {
		p.dtd.isPartial = true
	}
}

// conditionalSect ::= '<![' S? ('INCLUDE' | 'IGNORE') S? '[' ... ']]>'
func (p *Parser) scanSection() {
	d := declaration{p, p.scanTokens("[>")[1:]}
	included := d.accept("INCLUDE")
	if !included {
		d.expect("IGNORE")
	}
	d.expect("[")
	for nesting := asInt(!included); nesting > 0; {
		switch _, size := p.peekChar(); {
		case p.accept("<!["):
			nesting++
		case p.accept(cdataEnd):
			nesting--
		default:
			p.pos += size
		}
	}
	p.sections += asInt(included)
	p.reportSource()
}
