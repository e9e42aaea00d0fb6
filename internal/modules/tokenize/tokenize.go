// Package tokenize is the module _tokenize, which gives the tokenize module the compiler's lexer.
package tokenize

import (
	"errors"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/pycompile"
	"github.com/krait/krait/internal/syntax"
	"github.com/krait/krait/internal/text"
)

// The lexer behind the tokenize module.
//
//py:module _tokenize
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, iteratorType)
	return nil
}

// Yields (type, text, start, end, line) for each token in the lines that readline returns.
var iteratorType = object.Define[iterator]("_tokenize.TokenizerIter", nil, 0)

type iterator struct {
	object.Object
	object.Lock
	readLine    object.Value
	encoding    *object.Str // of the bytes that readLine returns; nil if it returns text
	extraTokens bool

	tokenizer    *syntax.Tokenizer
	thread       *object.Thread // the one that is taking a token
	lineStarts   []int          // the offset of each line that has been seen, and of the next
	lineCount    int32
	addedNewline bool // the last line had none of its own
	done         bool

	// Neighbouring tokens share their line, and count columns from where the last one did.
	line                 *object.Str
	lineStart, lineEnd   int
	columnOffset, column int
}

//py:iterator TokenizerIter

//py:slot TokenizerIter.__new__(readline, /, *, extra_tokens, encoding=?)
func newIterator(cls *object.Type, readLine object.Value, extraTokens bool, encoding *object.Str) *iterator {
	it := object.New[iterator](cls)
	it.readLine, it.extraTokens, it.encoding, it.lineStarts = readLine, extraTokens, encoding, []int{0}
	it.tokenizer = syntax.NewTokenizer(it.nextLine, extraTokens)
	return it
}

func (it *iterator) nextLine() (string, error) {
	t := it.thread
	line, err := t.Call(it.readLine)
	if err != nil {
		return "", object.Suppress(err, object.StopIteration)
	}
	if it.encoding != nil {
		if line.Kind() != object.KindBytes {
			return "", object.TypeError.Errorf("readline() returned a non-bytes object")
		}
		if line, err = t.CallMethod(line, object.Intern("decode"), it.encoding.Value(), object.StrValue("replace")); err != nil {
			return "", err
		}
	}
	s, ok := line.AsStr()
	if !ok {
		return "", object.TypeError.Errorf("readline() returned a non-string object")
	}
	if s.Len() > 0 {
		it.lineCount++
		it.addedNewline = !strings.HasSuffix(s.Text(), "\n")
	}
	return s.Text(), t.Reserve(len(s.Text()))
}

//py:slot TokenizerIter.__next__
func (it *iterator) next(t *object.Thread) (object.Value, error) {
	if it.done {
		return object.Null, nil
	}
	if it.thread != nil {
		return object.Null, object.ValueError.Errorf("tokenizer already executing")
	}
	it.thread = t
	token, err := it.tokenizer.Next()
	it.thread = nil
	if err != nil {
		it.done = true
		if fault, ok := errors.AsType[*syntax.Error](err); ok && fault.Kind != syntax.SyntaxError {
			fault.Text, fault.EndLine = strings.TrimSuffix(fault.Text, "\n"), 0
		}
		return object.Null, pycompile.NewJob(t, object.Intern("<string>"), syntax.Exec, 0).SourceError(err)
	}
	it.done = token.Kind == syntax.EndMarker
	return it.describe(token).Value(), nil
}

// startOf is the offset of a line, or of the end of the source if there is no such line.
func (it *iterator) startOf(line int32) int {
	source := it.tokenizer.Source()
	for len(it.lineStarts) < int(line) {
		last := it.lineStarts[len(it.lineStarts)-1]
		length := strings.IndexByte(source[last:], '\n')
		if length < 0 {
			return len(source)
		}
		it.lineStarts = append(it.lineStarts, last+length+1)
	}
	return it.lineStarts[max(line, 1)-1]
}

// position gives a place as a line and a column in characters.
func (it *iterator) position(line, byteColumn int32) object.Value {
	column := -1
	if byteColumn >= 0 {
		source, start := it.tokenizer.Source(), it.startOf(line)
		offset := min(start+int(byteColumn), len(source))
		if it.columnOffset <= start || it.columnOffset > offset {
			it.columnOffset, it.column = start, 0
		}
		it.column += text.RuneCount(source[it.columnOffset:offset])
		it.columnOffset, column = offset, it.column
	}
	return object.NewPair(object.Int(int(line)), object.Int(column)).Value()
}

func (it *iterator) describe(token syntax.Token) *object.Tuple {
	source, kind, span := it.tokenizer.Source(), token.Kind, token.Span
	written := len(source)
	if it.addedNewline {
		written--
	}
	content := source[min(int(token.Start), written):min(int(token.End), written)]
	lineStart, lineEnd := min(it.startOf(span.Line), written), min(it.startOf(span.EndLine+1), written)
	switch {
	case it.extraTokens && kind.IsOperator():
		kind = syntax.Op
	case it.extraTokens:
	case kind == syntax.Newline:
		content, span.EndCol = strings.TrimSuffix(content, "\n"), span.EndCol-1
	case kind == syntax.Indent || kind == syntax.Dedent || kind == syntax.EndMarker:
		if content, span.Col, span.EndCol = "", -1, -1; int(token.Start) >= written {
			lineStart, lineEnd, span.Line, span.EndLine = min(it.startOf(it.lineCount), written), written, it.lineCount, it.lineCount
		}
	}
	if it.line == nil || lineStart != it.lineStart || lineEnd != it.lineEnd {
		it.line, it.lineStart, it.lineEnd = object.NewStr(source[lineStart:lineEnd]), lineStart, lineEnd
	}
	return object.NewTuple(object.Int(int(kind)), object.StrValue(content),
		it.position(span.Line, span.Col), it.position(span.EndLine, span.EndCol), it.line.Value())
}
