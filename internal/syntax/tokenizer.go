package syntax

import "strings"

// A Tokenizer hands out tokens one by one, reading no more lines than it must. Keywords are
// [Identifier] tokens, and "\r\n" is kept as it is.
type Tokenizer struct {
	lexer    lexer
	source   strings.Builder
	readLine func() (string, error)
	readErr  error
	next     int
}

// NewTokenizer tokenizes the lines that readLine returns, up to an empty one. A line that lacks its
// newline is given one. With extraTokens there are [Comment] and [NL] tokens, and unbalanced brackets
// and malformed names and numbers pass.
func NewTokenizer(readLine func() (string, error), extraTokens bool) *Tokenizer {
	t := &Tokenizer{lexer: newLexer(""), readLine: readLine}
	t.lexer.extraTokens = extraTokens
	t.lexer.refill = t.refill
	return t
}

func (t *Tokenizer) refill() bool {
	line, err := t.readLine()
	if err == nil && strings.IndexByte(line, 0) >= 0 {
		err = &Error{Msg: nullBytesInFile, Line: int(t.lexer.line), EndLine: int(t.lexer.line)}
	}
	if err != nil || line == "" {
		t.readErr, t.lexer.refill = err, nil
		return false
	}
	t.source.WriteString(line)
	if !strings.HasSuffix(line, "\n") {
		t.source.WriteByte('\n')
	}
	t.lexer.src = t.source.String()
	return true
}

// Source returns the text read so far, into which tokens point.
func (t *Tokenizer) Source() string { return t.lexer.src }

// Next returns the next token. The last is an [EndMarker], or an error; it repeats for ever.
func (t *Tokenizer) Next() (Token, error) {
	l := &t.lexer
	for t.next == len(l.tokens) && !l.done {
		l.tokens, t.next = l.tokens[:0], 0
		l.step()
	}
	token := l.tokens[min(t.next, len(l.tokens)-1)]
	t.next = min(t.next+1, len(l.tokens))
	switch {
	case t.readErr != nil:
		return Token{}, t.readErr
	case token.Kind == illegal && l.fault.atEnd && len(l.brackets) > 0:
		return Token{}, errorAt(l.src, SyntaxError, l.lastCharacter(), "unexpected EOF in multi-line statement")
	case token.Kind == illegal:
		return Token{}, l.fault.err
	case token.Kind >= kwFalse:
		token.Kind = Identifier
	}
	return token, nil
}
