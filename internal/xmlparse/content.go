package xmlparse

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// An element is open until its end tag.
type element struct {
	tag, name string // as written, and as reported
	shadowed  int    // how many bindings had been shadowed before its own
}

// content ::= CharData? ((element | Reference | CDSect | PI | Comment) CharData?)*
func (p *Parser) scanContent() {
	switch p.text[p.pos] {
	case '&':
		p.pos++
		if replacement, name := p.scanReference(); replacement != "" {
			p.reportText(replacement)
		} else {
			p.includeEntity(name)
		}
	case '<':
		p.pos++
		switch c := p.peek(); c {
		case '/':
			p.scanEndTag()
		case '!', '?':
			if p.pos--; !p.scanMisc() {
				p.openCdata()
			}
		default:
			p.scanStartTag()
		}
	default:
		p.scanText()
	}
}

func (p *Parser) reportText(text string) {
	if p.handler.Wants(CharacterData) {
		p.check(p.handler.CharacterData(text))
	} else {
		p.reportSource()
	}
}

const cdataEnd = "]]>"

// scanText reports a line break, or the characters up to one or to markup.
func (p *Parser) scanText() {
	if c := p.text[p.pos]; c == '\n' || c == '\r' {
		if p.pos++; c == '\r' && (p.pos < len(p.text) || !p.final) {
			p.accept("\n")
		}
		p.reportText("\n")
		return
	}
	for size := 1; size > 0; p.pos += size {
		size = p.plainSize(p.text[p.pos:])
	}
	if p.pos > p.start {
		p.reportText(p.text[p.start:p.pos])
		return
	}
	// What stopped the text is at fault, or needs more input to be judged.
	if p.peekChar(); p.accept(cdataEnd) {
		p.fail(InvalidToken, p.pos-1)
	}
}

// plainSize returns the size of the ordinary text at the start of s, or of some of it.
func (p *Parser) plainSize(s string) int {
	i := 0
	for i < len(s) && s[i] >= ' ' && s[i] < utf8.RuneSelf && s[i] != '<' && s[i] != '&' && s[i] != ']' {
		i++
	}
	if i > 0 || s == "" {
		return i
	}
	switch s[0] {
	case '\n', '\r':
		return 0
	case '<', '&':
		return asInt(p.phase == inCdata)
	case ']':
		return asInt(!strings.HasPrefix(s, cdataEnd) && (p.final || !strings.HasPrefix(cdataEnd, s)))
	}
	_, size := decodeChar(s)
	return size
}

func (p *Parser) openCdata() {
	for _, c := range []byte("<![CDATA[") {
		p.expect(c)
	}
	p.phase = inCdata
	p.report(StartCdataSection)
}

func (p *Parser) scanCdata() {
	if !strings.HasPrefix(p.text[p.pos:], cdataEnd) {
		p.scanText()
		return
	}
	p.pos, p.phase = p.pos+len(cdataEnd), inContent
	p.report(EndCdataSection)
}

// findEntity returns nil for an undeclared entity that an unread part of the DTD might declare.
func (p *Parser) findEntity(name string) *entity {
	e := p.dtd.general[name]
	switch mustBeDeclared := !p.dtd.hasExternalParts || p.dtd.standalone; {
	case e == nil && mustBeDeclared:
		p.fail(UndefinedEntity, p.start)
	case e == nil:
	case mustBeDeclared && e.inParameterEntity:
		p.fail(EntityDeclaredInPE, p.start)
	case e.notation != "":
		p.fail(BinaryEntityRef, p.start)
	case p.open[e]:
		p.fail(RecursiveEntityRef, p.start)
	}
	return e
}

func (p *Parser) includeEntity(name string) {
	switch e := p.findEntity(name); {
	case e == nil || e.system == nil && p.KeepReferences:
		p.report(SkippedEntity, name, 0)
	case e.system == nil:
		p.expand(e, func() {
			if p.run(); p.phase == inCdata {
				p.fail(UnclosedCdataSection, p.pos)
			} else if len(p.elements) != p.floor {
				p.fail(AsyncEntity, p.pos)
			}
		})
	case !p.ask(ExternalEntityRef, ExternalEntityHandling, p.entityContext(name), e.base, e.system, e.public):
		p.reportSource()
	}
}

// STag ::= '<' Name (S Attribute)* S? '/'? '>'
func (p *Parser) scanStartTag() {
	tag := p.scanName()
	p.attributes = p.attributes[:0]
	var seen map[string]bool
	for p.skipSpace() && p.peek() != '>' && p.peek() != '/' {
		at := p.pos
		name := p.scanName()
		if isRepeated(p.attributes, name, &seen) {
			p.fail(DuplicateAttribute, at)
		}
		p.skipSpace()
		p.expect('=')
		p.skipSpace()
		p.attributes = append(p.attributes, Attribute{name, p.scanAttributeLiteral()})
	}
	isEmpty := p.accept("/")
	p.expect('>')

	for i := range p.attributes {
		p.attributes[i].Value = p.attributeValue(p.attributes[i].Value)
	}
	specified := len(p.attributes)
	p.applyDeclarations(tag, seen)
	opened := element{tag, tag, len(p.shadowed)}
	if p.Namespaces && !p.isFreeOfNamespaces(tag) {
		opened.name, specified = p.resolveNames(tag, specified)
	}
	p.elements = append(p.elements, opened)
	wantsStart := p.handler.Wants(StartElement)
	if wantsStart {
		p.check(p.handler.StartElement(opened.name, p.attributes, specified))
	} else if !isEmpty || !p.handler.Wants(EndElement) {
		p.reportSource()
	}
	if isEmpty {
		if wantsStart {
			p.mark()
		}
		p.closeElement()
	}
}

// isRepeated reports whether a name is among the attributes. For a long list, it keeps a set of the names it is asked about.
func isRepeated(attributes []Attribute, name string, seen *map[string]bool) bool {
	const fewAttributes = 16
	if len(attributes) < fewAttributes {
		return slices.ContainsFunc(attributes, func(a Attribute) bool { return a.Name == name })
	}
	if *seen == nil {
		*seen = map[string]bool{}
		for _, a := range attributes {
			(*seen)[a.Name] = true
		}
	}
	repeated := (*seen)[name]
	(*seen)[name] = true
	return repeated
}

// AttValue ::= '"' ([^<&"] | Reference)* '"' | "'" ([^<&'] | Reference)* "'"
func (p *Parser) scanAttributeLiteral() string {
	quote := p.peek()
	if quote != '"' && quote != '\'' {
		p.fail(InvalidToken, p.pos)
	}
	p.pos++
	for start := p.pos; ; {
		for p.pos < len(p.text) && p.text[p.pos] > '\'' && p.text[p.pos] < utf8.RuneSelf && p.text[p.pos] != '<' {
			p.pos++
		}
		r, size := p.peekChar()
		switch p.pos += size; r {
		case rune(quote):
			return p.text[start : p.pos-1]
		case '<':
			p.fail(InvalidToken, p.pos-1)
		case '&':
			p.scanReference()
		}
	}
}

// attributeValue applies section 3.3.3, Attribute-Value Normalization, for the type CDATA.
func (p *Parser) attributeValue(literal string) string {
	if !strings.ContainsFunc(literal, func(r rune) bool { return r < ' ' || r == '&' || r == '<' }) {
		return literal
	}
	var value strings.Builder
	p.within(normalizeLines(literal), func() { p.appendAttributeValue(&value) })
	return value.String()
}

func (p *Parser) appendAttributeValue(value *strings.Builder) {
	for p.pos < len(p.text) {
		c := p.text[p.pos]
		switch p.pos++; {
		case c == '<':
			p.fail(InvalidToken, p.pos)
		case isSpace(c):
			value.WriteByte(' ')
		case c != '&':
			value.WriteByte(c)
		default:
			if replacement, name := p.scanReference(); replacement != "" {
				value.WriteString(replacement)
			} else if e := p.findEntity(name); e != nil && e.system != nil {
				p.fail(AttributeExternalEntityRef, p.pos)
			} else if e != nil {
				p.expand(e, func() { p.appendAttributeValue(value) })
			}
		}
	}
}

// applyDeclarations tidies the attributes that the DTD gives a type other than CDATA, and adds its defaults.
func (p *Parser) applyDeclarations(tag string, seen map[string]bool) {
	list := p.dtd.attributes[tag]
	if list == nil {
		return
	}
	for i, a := range p.attributes {
		if list.isTokenized[a.Name] {
			p.attributes[i].Value = collapseSpaces(a.Value, isBlank)
		}
	}
	for _, a := range list.defaults {
		if !isRepeated(p.attributes, a.Name, &seen) {
			p.amplify(len(a.Name) + len(a.Value))
			p.attributes = append(p.attributes, a)
		}
	}
}

func isBlank(r rune) bool { return r == ' ' }

// ETag ::= '</' Name S? '>'
func (p *Parser) scanEndTag() {
	p.pos++
	at := p.pos
	tag := p.scanName()
	p.skipSpace()
	p.expect('>')
	if len(p.elements) == p.floor {
		p.fail(AsyncEntity, p.start)
	}
	if tag != p.elements[len(p.elements)-1].tag {
		p.fail(TagMismatch, at)
	}
	if !p.handler.Wants(EndElement) {
		p.reportSource()
	}
	p.closeElement()
}

func (p *Parser) closeElement() {
	closed := p.elements[len(p.elements)-1]
	if p.elements = p.elements[:len(p.elements)-1]; len(p.elements) == 0 && p.IsRoot() {
		p.phase = inEpilog
	}
	if p.handler.Wants(EndElement) {
		p.check(p.handler.EndElement(closed.name))
	}
	p.unbindTo(closed.shadowed)
}
