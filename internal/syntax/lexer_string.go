package syntax

import "strings"

const (
	maxNestedFStrings = 150
	maxNestedFields   = 3
)

// An fstring is the state of an f-string or t-string that is being scanned.
type fstring struct {
	start    position
	quote    string
	raw      bool
	template bool
	// inText is set between replacement fields and, when a field is open, in its format specification.
	inText        bool
	openFields    int
	outerBrackets int
}

func (f *fstring) name() string { return interpolatedName(f.template) }

func interpolatedName(template bool) string {
	if template {
		return "t-string"
	}
	return "f-string"
}

// kind converts a kind of f-string token to this string's sort.
func (f *fstring) kind(k Kind) Kind {
	if f.template {
		return k + TStringStart - FStringStart
	}
	return k
}

func (l *lexer) innerFString() *fstring { return &l.fstrings[len(l.fstrings)-1] }

// atFieldLevel reports whether the innermost open bracket is that of a replacement field.
func (l *lexer) atFieldLevel() bool {
	if len(l.fstrings) == 0 {
		return false
	}
	f := l.innerFString()
	return len(l.brackets) == f.outerBrackets+f.openFields
}

// prefixedString scans the string at pos if word is a prefix, and reports whether it is.
func (l *lexer) prefixedString(word string) bool {
	word = strings.ToLower(word)
	for i := range len(word) {
		if strings.IndexByte("bfrtu", word[i]) < 0 || strings.IndexByte(word, word[i]) < i {
			return false
		}
	}
	has := func(letter byte) bool { return strings.IndexByte(word, letter) >= 0 }
	for _, pair := range [...]string{"ub", "ur", "uf", "ut", "bf", "bt", "ft"} {
		if has(pair[0]) && has(pair[1]) {
			l.failAtToken(l.pos, "'%c' and '%c' prefixes are incompatible", pair[0], pair[1])
			return true
		}
	}
	if !has('f') && !has('t') {
		l.stringLiteral()
		return true
	}
	f := fstring{start: l.start, quote: l.openingQuote(), raw: has('r'), template: has('t'),
		inText: true, outerBrackets: len(l.brackets)}
	if len(l.fstrings)+1 >= maxNestedFStrings {
		l.fail("too many nested f-strings or t-strings")
		return true
	}
	l.fstrings = append(l.fstrings, f)
	l.emit(f.kind(FStringStart))
	return true
}

func (l *lexer) openingQuote() string {
	size := 1
	if c := l.peekAt(0); l.peekAt(1) == c && l.peekAt(2) == c {
		size = 3
	}
	l.pos += size
	return l.src[l.pos-size : l.pos]
}

func (l *lexer) stringLiteral() {
	quote, sawEscapedQuote := l.openingQuote(), false
	for {
		src, pos := l.src, l.pos
		for pos < len(src) && src[pos] != quote[0] && src[pos] != '\\' && src[pos] != '\n' {
			pos++
		}
		l.pos = pos
		switch c := l.peek(); {
		case c == quote[0] && strings.HasPrefix(l.src[l.pos:], quote):
			l.pos += len(quote)
			l.emit(String)
			return
		case c == eof, c == '\n' && len(quote) == 1:
			l.failUnterminatedString(quote, sawEscapedQuote)
			return
		case c == '\n':
			l.passNewline()
		case c == '\\':
			sawEscapedQuote = sawEscapedQuote || l.peekAt(1) == quote[0]
			l.passEscape()
		default:
			l.pos++
		}
	}
}

// passEscape steps over a backslash and the character it protects.
func (l *lexer) passEscape() {
	if l.pos++; l.peekAt(0) == '\r' && l.peekAt(1) == '\n' {
		l.pos++
	}
	switch l.peekAt(0) {
	case '\n':
		l.passNewline()
	case eof:
	default:
		l.pos++
	}
}

func (l *lexer) failUnterminatedString(quote string, sawEscapedQuote bool) {
	if len(l.fstrings) > 0 && l.innerFString().quote == quote {
		// The quote was meant to close the f-string.
		at := l.start
		at.col++
		l.stop(lexicalFault{err: l.errorBefore(at, "%s: expecting '}'", l.innerFString().name())})
		return
	}
	hint := ""
	if sawEscapedQuote && len(quote) == 1 {
		hint = "; perhaps you escaped the end quote?"
	}
	l.failUnterminated(l.start, quote, "string", hint)
}

func (l *lexer) failUnterminated(start position, quote, what, hint string) {
	if len(quote) == 3 {
		what = "triple-quoted " + what
	}
	atEnd, line := l.peekAt(0) == eof, l.line
	if atEnd {
		line = l.lastCharacter().Line
	}
	start.col++
	err := l.errorBefore(start, "unterminated %s literal (detected at line %d)%s", what, line, hint)
	l.stop(lexicalFault{err: err, urgent: len(l.fstrings) == 0, atEnd: atEnd})
}

// fstringText scans literal text, and whatever ends it: a brace or the closing quote.
func (l *lexer) fstringText() {
	f := l.innerFString()
	inSpec, inCharacterName := f.openFields > 0, false
	l.start = l.here()
	for {
		switch c := l.peek(); {
		case c == f.quote[0] && strings.HasPrefix(l.src[l.pos:], f.quote):
			l.emitText(f)
			l.pos += len(f.quote)
			l.emit(f.kind(FStringEnd))
			l.fstrings = l.fstrings[:len(l.fstrings)-1]
			return
		case c == '\n' && len(f.quote) == 1 && inSpec:
			err := l.errorBefore(l.here(), "%s: newlines are not allowed in format specifiers for single quoted %[1]ss", f.name())
			err.Offset++
			err.EndOffset++
			l.stop(lexicalFault{err: err})
			return
		case c == eof, c == '\n' && len(f.quote) == 1:
			l.failUnterminated(f.start, f.quote, f.name(), "")
			return
		case c == '\n':
			l.passNewline()
		case c == '\\' && !f.raw && l.peekAt(1) == 'N' && l.peekAt(2) == '{':
			l.pos += 3
			inCharacterName = true
		case c == '\\' && l.peekAt(1) != '{' && l.peekAt(1) != '}':
			l.passEscape()
		case c == '}' && inCharacterName:
			l.pos++
			l.emitText(f)
			return
		case (c == '{' || c == '}') && l.peekAt(1) == c && !inSpec:
			// The token's text has one brace; for the parser, its span covers both.
			l.pos++
			if token := l.emit(f.kind(FStringMiddle)); !l.extraTokens {
				token.EndCol++
			}
			l.pos++
			return
		case c == '{':
			l.openField(f)
			return
		case c == '}' && inSpec:
			// Even empty, the token tells the parser that a format specification has begun.
			l.emit(f.kind(FStringMiddle))
			f.inText = false
			return
		case c == '}':
			l.emitText(f)
			l.pos++
			l.fail("%s: single '}' is not allowed", f.name())
			return
		default:
			l.pos++
		}
	}
}

// emitText emits the literal text scanned so far, if there is any.
func (l *lexer) emitText(f *fstring) {
	if l.pos > l.start.offset {
		l.emit(f.kind(FStringMiddle))
		l.start = l.here()
	}
}

func (l *lexer) openField(f *fstring) {
	if f.openFields >= maxNestedFields {
		l.fail("%s: expressions nested too deeply", f.name())
		return
	}
	l.emitText(f)
	f.openFields++
	f.inText = false
	l.openBracket('{')
}
