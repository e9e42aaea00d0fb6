package syntax

import (
	"fmt"
	"strings"

	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/ucd"
)

const (
	maxBrackets = 200
	maxIndents  = 100
	tabSize     = 8
	// eof is what peek returns at the end. Source never holds a NUL.
	eof = 0
)

// A lexer appends tokens to a slice, a step at a time. It needs no feedback from the parser.
type lexer struct {
	src       string
	pos       int
	line      int32
	lineStart int

	// start is where the token being scanned began.
	start position

	tokens      []Token
	atLineStart bool
	// lineHasCode is set once the logical line has a token that the grammar sees.
	lineHasCode bool
	done        bool
	indents     []indentation
	brackets    []bracket
	fstrings    []fstring
	typeIgnores []*TypeIgnore
	fault       lexicalFault

	// extraTokens asks for comments and blank lines, and tolerates some errors, for tools.
	extraTokens  bool
	typeComments bool
	warn         func(*Error) error
	// refill, if not nil, appends a line to src and reports whether there was one.
	refill func() bool
}

type position struct {
	offset    int
	line, col int32
}

// An indentation is a block's column, measured twice so that ambiguous tabs are caught.
type indentation struct{ withWideTabs, withNarrowTabs int }

type bracket struct {
	char byte
	position
}

// A lexicalFault is the error that ended the token stream.
type lexicalFault struct {
	err error
	// urgent faults are reported in preference to a syntax error that comes before them.
	urgent bool
	// atEnd faults would be cured by more input.
	atEnd bool
}

func newLexer(src string) lexer { return lexer{src: src, line: 1, atLineStart: true} }

func (l *lexer) peek() byte {
	if l.pos < len(l.src) {
		return l.src[l.pos]
	}
	return l.peekNextLine()
}

func (l *lexer) peekNextLine() byte {
	if l.refill != nil && l.refill() {
		return l.src[l.pos]
	}
	return eof
}

// peekAt looks ahead within the current line.
func (l *lexer) peekAt(n int) byte {
	if l.pos+n < len(l.src) {
		return l.src[l.pos+n]
	}
	return eof
}

func (l *lexer) here() position { return position{l.pos, l.line, int32(l.pos - l.lineStart)} }

// passNewline steps over the "\n" at pos.
func (l *lexer) passNewline() {
	l.pos++
	l.line++
	l.lineStart = l.pos
}

// emit appends the token between start and pos.
func (l *lexer) emit(kind Kind) *Token {
	l.tokens = append(l.tokens, Token{
		Span:  Span{l.start.line, l.start.col, l.line, int32(l.pos - l.lineStart)},
		Start: int32(l.start.offset), End: int32(l.pos),
		Kind: kind, level: uint8(len(l.brackets)),
	})
	return &l.tokens[len(l.tokens)-1]
}

// step scans a little further, emitting any number of tokens.
func (l *lexer) step() {
	if len(l.fstrings) > 0 && l.innerFString().inText {
		l.fstringText()
		return
	}
	if l.atLineStart {
		l.atLineStart = false
		if l.indentation(); l.done {
			return
		}
	}
	c := l.peek()
	for c == ' ' || c == '\t' || c == '\f' {
		l.pos++
		c = l.peekAt(0)
	}
	l.start = l.here()
	switch {
	case isNameStart(c):
		l.nameOrPrefixedString()
	case c == '\n', c == '\r' && l.peekAt(1) == '\n':
		l.endOfLine()
		return
	case c == '#':
		l.comment()
		return
	case c == '\\':
		l.continuation()
		return
	case c == eof:
		l.endOfInput()
		return
	case c == '(' || c == '[' || c == '{':
		l.openBracket(c)
	case c == ')' || c == ']' || c == '}':
		l.closeBracket(c)
	case c == '"' || c == '\'':
		l.stringLiteral()
	case isDigit(c), c == '.' && isDigit(l.peekAt(1)):
		l.number()
	default:
		l.operator(c)
	}
	l.lineHasCode = true
}

// indentation measures the white space that opens a line, and emits Indent or Dedent tokens.
func (l *lexer) indentation() {
	l.start = l.here()
	var width, beforeContinuation indentation
	for {
		switch l.peek() {
		case ' ':
			width.withWideTabs++
			width.withNarrowTabs++
		case '\t':
			width.withWideTabs += tabSize - width.withWideTabs%tabSize
			width.withNarrowTabs++
		case '\f':
			width = indentation{}
		case '\\':
			if beforeContinuation.withWideTabs == 0 {
				beforeContinuation = indentation{width.withWideTabs, width.withWideTabs}
			}
			if l.continuation(); l.done {
				return
			}
			l.start = l.here()
			continue
		case '#', '\n', '\r':
			return
		default:
			if beforeContinuation.withWideTabs != 0 {
				width = beforeContinuation
			}
			l.indentTo(width)
			return
		}
		l.pos++
	}
}

func (l *lexer) currentIndent() indentation {
	if len(l.indents) == 0 {
		return indentation{}
	}
	return l.indents[len(l.indents)-1]
}

func (l *lexer) indentTo(width indentation) {
	const inconsistent = "inconsistent use of tabs and spaces in indentation"
	if current := l.currentIndent(); width.withWideTabs > current.withWideTabs {
		switch {
		case len(l.indents)+1 >= maxIndents:
			l.failIndentation(IndentationError, 0, "too many levels of indentation")
		case width.withNarrowTabs <= current.withNarrowTabs:
			l.failIndentation(TabError, 0, inconsistent)
		default:
			l.indents = append(l.indents, width)
			l.emit(Indent)
		}
		return
	}
	closed := 0
	for ; width.withWideTabs < l.currentIndent().withWideTabs; closed++ {
		l.indents = l.indents[:len(l.indents)-1]
	}
	l.start = l.here()
	switch current := l.currentIndent(); {
	case width.withWideTabs != current.withWideTabs:
		l.failIndentation(IndentationError, len(sourceLine(l.src, l.line))-1, "unindent does not match any outer indentation level")
	case width.withNarrowTabs != current.withNarrowTabs:
		l.failIndentation(TabError, 0, inconsistent)
	default:
		for range closed {
			l.emit(Dedent)
		}
	}
}

func (l *lexer) endOfLine() {
	if l.peek() == '\r' {
		l.pos++
	}
	l.pos++
	if l.lineHasCode && len(l.brackets) == 0 {
		l.emit(Newline)
		l.lineHasCode = false
	} else if l.extraTokens {
		l.emit(NL)
	}
	l.line++
	l.lineStart = l.pos
	l.atLineStart = len(l.brackets) == 0
}

// continuation steps over a backslash and the newline after it.
func (l *lexer) continuation() {
	l.pos++
	if l.peekAt(0) == '\r' {
		l.pos++
	}
	switch l.peekAt(0) {
	case '\n':
		if l.passNewline(); l.peek() == eof {
			l.failAtEnd()
		}
	default:
		at := l.here()
		at.col = min(at.col, int32(len(l.src)-l.lineStart-1))
		err := errorAt(l.src, SyntaxError, Span{at.line, at.col, at.line, -1}, "unexpected character after line continuation character")
		l.stop(lexicalFault{err: err})
	}
}

func (l *lexer) endOfInput() {
	if len(l.brackets) > 0 {
		l.failAtEnd()
		return
	}
	l.emit(EndMarker)
	l.done = true
}

func (l *lexer) comment() {
	rest := l.src[l.pos:]
	if end := strings.IndexByte(rest, '\n'); end >= 0 {
		rest = strings.TrimSuffix(rest[:end], "\r")
	}
	l.pos += len(rest)
	switch {
	case l.extraTokens:
		l.emit(Comment)
	case l.typeComments && l.typeComment(rest):
	case l.lineHasCode && len(l.brackets) == 0 && l.peekAt(0) == '\n':
		// Errors at the end of a line point at its comment.
		l.endOfLine()
	}
}

// typeComment handles a comment if it starts with "type:", and reports whether it emitted a token.
func (l *lexer) typeComment(comment string) bool {
	body, ok := strings.CutPrefix(strings.TrimLeft(comment[1:], " \t"), "type:")
	if !ok {
		return false
	}
	body = strings.TrimLeft(body, " \t")
	if tag, ok := strings.CutPrefix(body, "ignore"); ok && (tag == "" || tag[0] == '_' || !isNamePart(tag[0])) {
		l.typeIgnores = append(l.typeIgnores, &TypeIgnore{Line: l.line, Tag: tag})
		return false
	}
	l.start = position{l.pos - len(body), l.line, int32(l.pos - len(body) - l.lineStart)}
	l.emit(typeComment)
	l.lineHasCode = true
	return true
}

func isDigit(c byte) bool     { return c-'0' < 10 }
func isNameStart(c byte) bool { return (c|0x20)-'a' < 26 || c == '_' || c >= 0x80 }
func isNamePart(c byte) bool  { return isNameStart(c) || isDigit(c) }

func (l *lexer) nameOrPrefixedString() {
	src, end, seen := l.src, l.pos, byte(0)
	for ; end < len(src) && isNamePart(src[end]); end++ {
		seen |= src[end]
	}
	word := src[l.pos:end]
	l.pos = end
	switch c := l.peekAt(0); {
	case (c == '"' || c == '\'') && l.prefixedString(word):
	case seen < 0x80:
		l.emit(keywordKind(word))
	case l.extraTokens || l.checkIdentifier(word):
		l.emit(Identifier).nonASCII = true
	}
}

func (l *lexer) checkIdentifier(word string) bool {
	for i := 0; i < len(word); {
		r, size := text.DecodeRune(word[i:])
		if i == 0 && !ucd.IsIdentifierStart(r) || !ucd.IsIdentifierContinue(r) {
			l.pos = l.start.offset + i + size
			l.failCharacter(r)
			return false
		}
		i += size
	}
	return true
}

func (l *lexer) failCharacter(r rune) {
	if ucd.IsPrintable(r) {
		l.fail("invalid character '%c' (U+%04X)", r, r)
	} else {
		l.fail("invalid non-printable character U+%04X", r)
	}
}

func (l *lexer) operator(c byte) {
	l.pos++
	forms, next := &operators[c], l.peekAt(0)
	kind := forms.alone
	switch {
	case c == '.' && next == '.' && l.peekAt(1) == '.':
		kind = ellipsis
		l.pos += 2
	case c == '.':
		kind = dot
	case kind == 0:
		l.failCharacter(rune(c))
		return
	case c == ':' && l.atFieldLevel():
		l.innerFString().inText = true
	case next == '=' && forms.withEqual != 0:
		kind = forms.withEqual
		l.pos++
	case next == c && forms.doubled != 0:
		kind = forms.doubled
		if l.pos++; l.peekAt(0) == '=' {
			kind = forms.doubledWithEqual
			l.pos++
		}
	case c == '-' && next == '>':
		kind = arrow
		l.pos++
	case c == '<' && next == '>':
		kind = notEqual
		l.pos++
	}
	l.emit(kind)
}

func (l *lexer) openBracket(c byte) {
	l.pos++
	if len(l.brackets) >= maxBrackets {
		l.fail("too many nested parentheses")
		return
	}
	l.brackets = append(l.brackets, bracket{c, l.start})
	l.emit([...]Kind{leftParen, leftBracket, leftBrace}[strings.IndexByte("([{", c)])
}

func (l *lexer) closeBracket(c byte) {
	l.pos++
	which := strings.IndexByte(")]}", c)
	if l.atFieldLevel() {
		f := l.innerFString()
		if c != '}' {
			l.fail("%s: unmatched '%c'", f.name(), c)
			return
		}
		f.openFields--
		f.inText = true
	}
	if len(l.brackets) > 0 {
		open := l.brackets[len(l.brackets)-1]
		l.brackets = l.brackets[:len(l.brackets)-1]
		if open.char != "([{"[which] && !l.extraTokens {
			where := ""
			if open.line != l.line {
				where = fmt.Sprintf(" on line %d", open.line)
			}
			l.fail("closing parenthesis '%c' does not match opening parenthesis '%c'%s", c, open.char, where)
			return
		}
	} else if !l.extraTokens {
		l.fail("unmatched '%c'", c)
		return
	}
	l.emit([...]Kind{rightParen, rightBracket, rightBrace}[which])
}

// stop ends the stream with an illegal token.
func (l *lexer) stop(fault lexicalFault) {
	l.fault = fault
	l.done = true
	l.emit(illegal)
}

// errorBefore returns an error whose caret is under the character before a position.
func (l *lexer) errorBefore(at position, format string, args ...any) *Error {
	line := strings.TrimSuffix(sourceLine(l.src, at.line), "\n")
	offset := characterOffset(line, at.col) - 1
	return &Error{Msg: fmt.Sprintf(format, args...), Text: line,
		Line: int(at.line), Offset: offset, EndLine: int(at.line), EndOffset: offset}
}

// fail reports an error at the last character consumed.
func (l *lexer) fail(format string, args ...any) {
	l.stop(lexicalFault{err: l.errorBefore(l.here(), format, args...), urgent: len(l.fstrings) == 0})
}

// failAtToken reports an error that covers the token scanned so far.
func (l *lexer) failAtToken(end int, format string, args ...any) {
	err := l.errorBefore(l.here(), format, args...)
	err.Offset, err.EndOffset = int(l.start.col)+1, end-l.lineStart+1
	l.stop(lexicalFault{err: err, urgent: len(l.fstrings) == 0})
}

func (l *lexer) failIndentation(kind ErrorKind, col int, msg string) {
	err := errorAt(l.src, kind, Span{l.line, int32(col), l.line, -1}, msg)
	if kind == IndentationError && len(l.indents)+1 < maxIndents {
		err.EndOffset = -1
	}
	l.stop(lexicalFault{err: err})
}

// failAtEnd reports that the input stops inside brackets or after a backslash.
func (l *lexer) failAtEnd() {
	if len(l.brackets) > 0 {
		l.stop(lexicalFault{err: l.unclosedBracket(), atEnd: true})
		return
	}
	l.stop(lexicalFault{err: errorAt(l.src, SyntaxError, l.lastCharacter(), "unexpected EOF while parsing"), atEnd: true})
}

// lastCharacter returns the position of the last character consumed, with no end.
func (l *lexer) lastCharacter() Span {
	line, lineStart := l.line, l.lineStart
	if l.pos == lineStart && line > 1 {
		line, lineStart = line-1, strings.LastIndexByte(l.src[:l.pos-1], '\n')+1
	}
	return Span{line, int32(l.pos-lineStart) - 1, line, noEnd}
}

func (l *lexer) unclosedBracket() *Error {
	open := l.brackets[len(l.brackets)-1]
	return errorAt(l.src, SyntaxError, Span{open.line, open.col, open.line, -1}, fmt.Sprintf("'%c' was never closed", open.char))
}
