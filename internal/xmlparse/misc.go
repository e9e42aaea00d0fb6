package xmlparse

import (
	"strings"
)

// scanStart reads the XML declaration, if there is one.
func (p *Parser) scanStart() {
	const opening = "<?xml"
	if p.accept(opening) && (isSpace(p.peek()) || p.peek() == '?') {
		p.scanUntil("?>")
		p.parseXMLDecl(p.start + len(opening))
	} else {
		p.pos = p.start
	}
	p.phase = [...]phase{document: inProlog, generalEntity: inContent, parameterEntity: inSubset}[p.role]
}

// XMLDecl  ::= '<?xml' VersionInfo EncodingDecl? SDDecl? S? '?>'
// TextDecl ::= '<?xml' VersionInfo? EncodingDecl S? '?>'
func (p *Parser) parseXMLDecl(offset int) {
	code, end := BadXMLDecl, p.pos-len("?>")
	if !p.IsRoot() {
		code = BadTextDecl
	}
	skipSpace := func(i int) int { return end - len(strings.TrimLeft(p.text[i:end], " \t\r\n")) }
	// setting reads the named pseudo-attribute, if it is next, and returns where its value is.
	setting := func(name string, required bool) (value string, at int) {
		if at = skipSpace(offset); at == offset || !strings.HasPrefix(p.text[at:end], name) {
			if required {
				p.fail(code, at)
			}
			return "", at
		}
		if at = skipSpace(at + len(name)); p.text[at] != '=' {
			p.fail(code, at)
		}
		at = skipSpace(at+1) + 1
		quote := p.text[at-1 : at]
		value, _, closed := strings.Cut(p.text[min(at, end):end], quote)
		if !closed || quote != `"` && quote != "'" || strings.ContainsFunc(value, func(r rune) bool { return r > 'z' || !isNameChar(r) }) {
			p.fail(code, at-1)
		}
		offset = at + len(value) + 1
		return value, at
	}
	version, _ := setting("version", p.IsRoot())
	encoding, encodingAt := setting("encoding", !p.IsRoot())
	standalone := -1
	if p.IsRoot() {
		switch value, at := setting("standalone", false); value {
		case "yes", "no":
			standalone = asInt(value == "yes")
		case "":
		default:
			p.fail(code, at)
		}
	}
	if offset = skipSpace(offset); offset != end {
		p.fail(code, offset)
	}
	if standalone == 1 {
		if p.dtd.standalone = true; p.ParameterEntities == UnlessStandalone {
			p.ParameterEntities = Never
		}
	}
	p.report(XMLDecl, orNil(version), orNil(encoding), standalone)
	p.obeyEncoding(encoding, encodingAt)
}

// scanMisc reads a comment or a processing instruction, if one is next.
func (p *Parser) scanMisc() bool {
	switch {
	case p.accept("<!-"):
		p.expect('-')
		body := p.scanUntil("--")
		p.expect('>')
		p.report(Comment, normalizeLines(body))
	case p.accept("<?"):
		p.scanInstruction()
	default:
		return false
	}
	return true
}

// PI ::= '<?' PITarget (S (Char* - (Char* '?>' Char*)))? '?>'
func (p *Parser) scanInstruction() {
	target := p.scanName()
	if target != "xml" && strings.EqualFold(target, "xml") || !isSpace(p.peek()) && p.peek() != '?' {
		p.fail(InvalidToken, p.pos)
	}
	if !p.skipSpace() && !p.accept("?>") {
		p.fail(InvalidToken, p.pos+1)
	}
	data := ""
	if isSpace(p.text[p.pos-1]) {
		data = p.scanUntil("?>")
	}
	if target == "xml" && p.phase == inEpilog {
		p.fail(JunkAfterDocElement, p.start)
	} else if target == "xml" {
		p.fail(MisplacedXMLPI, p.start)
	}
	p.report(ProcessingInstruction, target, normalizeLines(data))
}

// scanOutsideRoot reads one token before or after the root element.
func (p *Parser) scanOutsideRoot() {
	switch {
	case p.phase == afterSubset && p.skipSpace():
		p.reportDoctypePart()
	case p.phase == afterSubset && p.accept(">"):
		p.closeDoctype()
	case p.phase == afterSubset:
		p.reject(Syntax)
	case p.skipSpace():
		p.reportSource()
	case p.peek() != '<':
		p.reject(p.misplaced())
	case p.scanMisc():
	case p.phase == inProlog && p.doctype == nil && p.accept("<!DOCTYPE"):
		p.scanDoctype()
	case p.accept("<!"):
		p.fail(p.misplaced(), p.start)
	default:
		p.pos++
		if r, _ := p.peekChar(); !isNameStart(r) {
			p.fail(InvalidToken, p.pos)
		} else if p.phase == inEpilog {
			p.fail(JunkAfterDocElement, p.start)
		}
		if p.pos = p.start; p.UseForeignDTD {
			p.readExternalSubset(externalID{})
		}
		p.phase = inContent
	}
}

func (p *Parser) misplaced() Code {
	if p.phase == inEpilog {
		return JunkAfterDocElement
	}
	return Syntax
}

// reject fails at a token that has no place here, or at the character that makes it no token at all.
func (p *Parser) reject(code Code) {
	const delimiters = "()[]|,>%+*?\"'"
	for p.pos < len(p.text) {
		r, size := p.peekChar()
		if !isNameChar(r) {
			if !strings.ContainsRune(delimiters+" \t\r\n", r) {
				p.fail(InvalidToken, p.pos)
			}
			break
		}
		p.pos += size
	}
	p.fail(code, p.start)
}
