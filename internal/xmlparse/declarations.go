package xmlparse

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A declaration is the tokens of one markup declaration that are still to be parsed. The last is its closer.
type declaration struct {
	*Parser
	tokens []token
}

func (d *declaration) peek() token {
	for isSpace(d.tokens[0].text[0]) {
		d.tokens = d.tokens[1:]
	}
	return d.tokens[0]
}

// take returns the next token if it is valid, and otherwise fails.
func (d *declaration) take(isValid func(token) bool) token {
	next := d.peek()
	if !isValid(next) {
		d.fail(Syntax, next.offset)
	}
	d.tokens = d.tokens[1:]
	return next
}

func (d *declaration) accept(text string) bool {
	found := d.peek().text == text
	if found {
		d.tokens = d.tokens[1:]
	}
	return found
}

func (d *declaration) expect(text string) { d.take(func(t token) bool { return t.text == text }) }

func isNameToken(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return !isNameChar(r) })
}

func isName(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return s != "" && isNameStart(first) && isNameToken(s)
}

func (d *declaration) name() string { return d.take(func(t token) bool { return isName(t.text) }).text }

func (d *declaration) literal() string {
	quoted := d.take(token.isLiteral).text
	return quoted[1 : len(quoted)-1]
}

// ExternalID ::= 'SYSTEM' S SystemLiteral | 'PUBLIC' S PubidLiteral S SystemLiteral
func (d *declaration) externalID(systemIsOptional bool) (id externalID) {
	if !d.accept("SYSTEM") {
		d.expect("PUBLIC")
		at, public := d.peek().offset, d.literal()
		if bad := strings.IndexFunc(public, func(r rune) bool { return r > 'z' || strings.ContainsRune("\t\"&<>[\\]^`", r) }); bad >= 0 {
			d.fail(BadPublicID, at+1+bad)
		}
		id.public = collapseSpaces(public, func(r rune) bool { return r <= ' ' })
		if systemIsOptional && !d.peek().isLiteral() {
			return id
		}
	}
	id.system = d.literal()
	return id
}

// markupdecl ::= elementdecl | AttlistDecl | EntityDecl | NotationDecl
func (p *Parser) declare(tokens []token) {
	d, reported := declaration{p, tokens[1:]}, false
	switch tokens[0].text {
	case "<!ELEMENT":
		name, model := d.name(), d.contentSpec()
		d.expect(">")
		reported = p.emit(ElementDecl, name, model)
	case "<!ATTLIST":
		for element := d.name(); !d.accept(">"); {
			d.attributeDefinition(element)
		}
		reported = p.handler.Wants(AttlistDecl) && !p.dtd.isPartial
	case "<!ENTITY":
		reported = d.entity()
	case "<!NOTATION":
		name, id := d.name(), d.externalID(true)
		d.expect(">")
		reported = p.emit(NotationDecl, name, p.Base, id.system, id.public)
	default:
		p.fail(Syntax, p.start)
	}
	if !reported {
		p.reportTokens(tokens)
	}
}

// A Model says what an element may contain.
type Model struct {
	Kind       int
	Quantifier int // 0, or one more than its place in "?*+"
	Name       string
	Children   []*Model
}

// The kinds of Model.
const (
	EmptyModel = iota + 1
	AnyModel
	MixedModel
	NameModel
	ChoiceModel
	SequenceModel
)

func cutQuantifier(s string) (rest string, quantifier int) {
	quantifier = strings.IndexByte("?*+", s[len(s)-1]) + 1
	return s[:len(s)-min(quantifier, 1)], quantifier
}

// contentspec ::= 'EMPTY' | 'ANY' | Mixed | children
func (d *declaration) contentSpec() *Model {
	if d.accept("EMPTY") {
		return &Model{Kind: EmptyModel}
	} else if d.accept("ANY") {
		return &Model{Kind: AnyModel}
	}
	if d.expect("("); !d.accept("#PCDATA") {
		return d.children()
	}
	mixed := &Model{Kind: MixedModel}
	for d.accept("|") {
		mixed.Children = append(mixed.Children, &Model{Kind: NameModel, Name: d.name()})
	}
	closer := d.take(func(t token) bool { return t.text == ")*" || t.text == ")" && mixed.Children == nil })
	_, mixed.Quantifier = cutQuantifier(closer.text)
	return mixed
}

// children reads groups of names from just inside the first parenthesis. It keeps its own stack, since they nest without limit.
func (d *declaration) children() *Model {
	open := []*Model{{Kind: SequenceModel}}
	for {
		if d.accept("(") {
			open = append(open, &Model{Kind: SequenceModel})
			continue
		}
		item := &Model{Kind: NameModel}
		d.take(func(t token) bool {
			item.Name, item.Quantifier = cutQuantifier(t.text)
			return isName(item.Name)
		})
		for {
			group := open[len(open)-1]
			group.Children = append(group.Children, item)
			next := d.take(func(t token) bool {
				isChoice := t.text == "|"
				return t.text[0] == ')' || (isChoice || t.text == ",") && (len(group.Children) == 1 || isChoice == (group.Kind == ChoiceModel))
			})
			if next.text == "|" {
				group.Kind = ChoiceModel
			}
			if next.text[0] != ')' {
				break
			}
			_, group.Quantifier = cutQuantifier(next.text)
			if item, open = group, open[:len(open)-1]; len(open) == 0 {
				return group
			}
		}
	}
}

// AttDef ::= S Name S AttType S DefaultDecl
func (d *declaration) attributeDefinition(element string) {
	name, kind := d.name(), d.attributeType()
	var fallback any
	required := d.accept("#REQUIRED")
	if !required && !d.accept("#IMPLIED") {
		required = d.accept("#FIXED")
		value := d.literal()
		if d.dtd.isPartial {
			return
		}
		if value = d.attributeValue(value); kind != "CDATA" {
			value = collapseSpaces(value, isBlank)
		}
		fallback = value
	}
	if d.dtd.isPartial {
		return
	}
	list := d.dtd.attributes[element]
	if list == nil {
		list = &attributeList{isTokenized: map[string]bool{}}
		d.dtd.attributes[element] = list
	}
	if _, isDeclared := list.isTokenized[name]; !isDeclared {
		list.isTokenized[name] = kind != "CDATA"
		if value, ok := fallback.(string); ok {
			list.defaults = append(list.defaults, Attribute{name, value})
		}
	}
	d.emit(AttlistDecl, element, name, kind, fallback, asInt(required))
}

// AttType ::= StringType | TokenizedType | EnumeratedType
func (d *declaration) attributeType() string {
	prefix := ""
	if d.accept("NOTATION") {
		prefix = "NOTATION"
		d.expect("(")
	} else if !d.accept("(") {
		return d.take(func(t token) bool {
			return slices.Contains([]string{"CDATA", "ID", "IDREF", "IDREFS", "ENTITY", "ENTITIES", "NMTOKEN", "NMTOKENS"}, t.text)
		}).text
	}
	var options []string
	for options == nil || d.accept("|") {
		options = append(options, d.take(func(t token) bool { return isNameToken(t.text) }).text)
	}
	d.expect(")")
	return prefix + "(" + strings.Join(options, "|") + ")"
}

// EntityDecl ::= '<!ENTITY' S ('%' S)? Name S (EntityValue | ExternalID NDataDecl?) S? '>'
func (d *declaration) entity() (reported bool) {
	isParameter := d.accept("%")
	name, e := d.name(), &entity{base: d.Base, inParameterEntity: !d.IsRoot() || d.depth > 0}
	var value any
	if d.peek().isLiteral() {
		var built strings.Builder
		d.within(normalizeLines(d.literal()), func() { d.appendEntityValue(&built) })
		e.value, value = built.String(), built.String()
	} else if e.externalID = d.externalID(false); !isParameter && d.accept("NDATA") {
		e.notation = d.name()
	}
	d.expect(">")
	entities := d.dtd.general
	if isParameter {
		entities = d.dtd.parameters
	}
	// The first declaration binds.
	if d.dtd.isPartial || entities[name] != nil || !isParameter && predefined(name) != "" {
		return false
	}
	entities[name] = e
	return e.notation != "" && d.emit(UnparsedEntityDecl, name, e.base, e.system, e.public, e.notation) ||
		d.emit(EntityDecl, name, asInt(isParameter), value, e.base, e.system, e.public, orNil(e.notation))
}

// appendEntityValue replaces references to characters and parameter entities, and keeps those to general ones.
func (p *Parser) appendEntityValue(value *strings.Builder) {
	for p.pos < len(p.text) {
		start := p.pos
		switch p.pos++; p.text[start] {
		case '&':
			if replacement, name := p.scanReference(); name == "" {
				value.WriteString(replacement)
				continue
			}
		case '%':
			name := p.scanName()
			if p.expect(';'); p.IsRoot() && p.depth == 1 {
				p.fail(ParamEntityRef, start)
			}
			if e := p.dtd.parameters[name]; e != nil && e.system == nil {
				p.expand(e, func() { p.appendEntityValue(value) })
			} else {
				p.dtd.isPartial = !p.dtd.standalone
			}
			continue
		}
		value.WriteString(p.text[start:p.pos])
	}
}
