package xmlparse

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/internal/text"
)

// A scanner is a place in the input, or in the text of an entity or a literal.
type scanner struct {
	buffer     string // the input not yet discarded
	event      int    // the offset in buffer that positions refer to
	text       string // buffer, or what stands in for it
	start, pos int    // of the current token, and of the next byte
	final      bool   // whether text ends for good
	depth      int    // how many texts stand in for one another
	floor      int    // the open elements that this text may not close
}

// maxDepth bounds the nesting of entities, each of which recurses.
const maxDepth = 10_000

func (p *Parser) mark() {
	if p.start = p.pos; p.depth == 0 {
		p.event = p.pos
	}
}

// fail stops the parser. Inside an entity, the position stays at the reference to it.
func (p *Parser) fail(code Code, offset int) {
	if p.depth == 0 {
		p.event = offset
	}
	panic(bailout{code})
}

// needMore abandons the current token, which is an error if the text has ended.
func (p *Parser) needMore(code Code) {
	if p.final {
		p.fail(code, p.start)
	}
	panic(bailout{})
}

// within has scan read a text in place of the current one.
func (p *Parser) within(text string, scan func()) {
	if p.depth == maxDepth {
		p.fail(NoMemory, p.start)
	}
	outer := p.scanner
	p.text, p.start, p.pos, p.final, p.depth, p.floor = text, 0, 0, true, p.depth+1, len(p.elements)
	scan()
	p.scanner = outer
}

// expand is within for the text of an internal entity.
func (p *Parser) expand(e *entity, scan func()) {
	if p.open[e] {
		p.fail(RecursiveEntityRef, p.start)
	}
	p.amplify(len(e.value))
	p.open[e] = true
	p.within(e.value, scan)
	delete(p.open, e)
}

func (p *Parser) peek() byte {
	if p.pos == len(p.text) {
		p.needMore(UnclosedToken)
	}
	return p.text[p.pos]
}

// accept passes over prefix if the text goes on with it.
func (p *Parser) accept(prefix string) bool {
	rest := p.text[p.pos:]
	if strings.HasPrefix(rest, prefix) {
		p.pos += len(prefix)
		return true
	}
	if strings.HasPrefix(prefix, rest) {
		p.needMore(UnclosedToken)
	}
	return false
}

func (p *Parser) expect(c byte) {
	if p.peek() != c {
		p.fail(InvalidToken, p.pos)
	}
	p.pos++
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

// skipSpace reports whether there was any.
func (p *Parser) skipSpace() bool {
	start := p.pos
	for p.pos < len(p.text) && isSpace(p.text[p.pos]) {
		p.pos++
	}
	return p.pos > start
}

// Char ::= #x9 | #xA | #xD | [#x20-#xD7FF] | [#xE000-#xFFFD] | [#x10000-#x10FFFF]
func isChar(r rune) bool {
	return r >= ' ' && r <= utf8.MaxRune && !text.IsSurrogate(r) && r|1 != 0xFFFF || uint32(r) < ' ' && isSpace(byte(r))
}

// decodeChar returns a size of zero unless s starts with a whole Char.
func decodeChar(s string) (rune, int) {
	r, size := utf8.DecodeRuneInString(s)
	if r == utf8.RuneError && size <= 1 || !isChar(r) {
		return r, 0
	}
	return r, size
}

// peekChar returns the next character, which must be a Char.
func (p *Parser) peekChar() (rune, int) {
	if c := p.peek(); c >= ' ' && c < utf8.RuneSelf {
		return rune(c), 1
	}
	r, size := decodeChar(p.text[p.pos:])
	if size == 0 {
		if !utf8.FullRuneInString(p.text[p.pos:]) {
			p.needMore(PartialChar)
		}
		p.fail(InvalidToken, p.pos)
	}
	return r, size
}

// scanUntil returns the characters before a terminator, and passes over both.
func (p *Parser) scanUntil(terminator string) string {
	for start := p.pos; ; {
		if end := p.pos; p.peek() == terminator[0] && p.accept(terminator) {
			return p.text[start:end]
		}
		_, size := p.peekChar()
		p.pos += size
	}
}

// The productions NameStartChar and NameChar of XML 1.0, fifth edition.
var wideNameStarts = [...][2]rune{
	{0xC0, 0xD6}, {0xD8, 0xF6}, {0xF8, 0x2FF}, {0x370, 0x37D}, {0x37F, 0x1FFF}, {0x200C, 0x200D},
	{0x2070, 0x218F}, {0x2C00, 0x2FEF}, {0x3001, 0xD7FF}, {0xF900, 0xFDCF}, {0xFDF0, 0xFFFD}, {0x10000, 0xEFFFF},
}

func isNameStart(r rune) bool {
	if r < utf8.RuneSelf {
		return uint32(r|0x20-'a') < 26 || r == '_' || r == ':'
	}
	for _, span := range &wideNameStarts {
		if r <= span[1] {
			return r >= span[0]
		}
	}
	return false
}

func isNameChar(r rune) bool {
	return isNameStart(r) || uint32(r-'0') < 10 || r == '-' || r == '.' || r == 0xB7 || r >= 0x300 && r <= 0x36F || r == 0x203F || r == 0x2040
}

// scanName reads a Name. With namespaces it is a QName, which has at most one colon, between two names.
func (p *Parser) scanName() string {
	start, partStart := p.pos, p.pos
	for {
		// Small letters make up most names, and may stand anywhere in one.
		end := p.pos
		for end < len(p.text) && p.text[end]-'a' < 26 {
			end++
		}
		if p.pos = end; end > partStart && end < len(p.text) && (p.text[end] == '>' || p.text[end] == ' ' || p.text[end] == '=') {
			return p.text[start:end]
		}
		r, size := p.peekChar()
		isSeparator := r == ':' && p.Namespaces
		switch {
		case p.pos == partStart && (!isNameStart(r) || isSeparator), isSeparator && partStart != start:
			p.fail(InvalidToken, p.pos)
		case isSeparator:
			partStart = p.pos + 1
		case !isNameChar(r):
			return p.text[start:p.pos]
		}
		p.pos += size
	}
}

// scanReference reads what follows an ampersand. It returns the text of a
// character or a predefined entity, or else the name of another entity.
func (p *Parser) scanReference() (replacement, name string) {
	start := p.pos - 1
	if !p.accept("#") {
		name = p.scanName()
		p.expect(';')
		return predefined(name), name
	}
	base := 10
	if p.accept("x") {
		base = 16
	}
	first := p.pos
	for uint(text.HexValue(p.peek())) < uint(base) {
		p.pos++
	}
	if p.pos == first {
		p.fail(InvalidToken, p.pos)
	}
	code, err := strconv.ParseInt(p.text[first:p.pos], base, 32)
	if p.expect(';'); err != nil || !isChar(rune(code)) {
		p.fail(BadCharRef, start)
	}
	return string(rune(code)), ""
}

func predefined(name string) string {
	switch name {
	case "lt":
		return "<"
	case "gt":
		return ">"
	case "amp":
		return "&"
	case "quot":
		return `"`
	case "apos":
		return "'"
	}
	return ""
}

// normalizeLines applies section 2.11, End-of-Line Handling.
func normalizeLines(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

// collapseSpaces joins the words of s, which are separated as isSeparator says, with single spaces.
func collapseSpaces(s string, isSeparator func(rune) bool) string {
	return strings.Join(strings.FieldsFunc(s, isSeparator), " ")
}
