package syntax

import (
	"fmt"
)

// An ErrorKind names the Python exception that an [Error] becomes.
type ErrorKind uint8

// The kinds of error.
const (
	SyntaxError ErrorKind = iota
	IndentationError
	TabError
	// IncompleteInput is _IncompleteInputError: more lines could make the source valid.
	IncompleteInput
	// TooComplex is MemoryError: the source nests deeper than the parser allows.
	TooComplex
	// TooDeep is RecursionError: the tree would be taller than [MaxHeight].
	TooDeep
	// ConstantAsName is ValueError: an identifier normalises to True, False or None.
	ConstantAsName
)

// An Error is a fault in the source, with the attributes of Python's SyntaxError.
type Error struct {
	Kind ErrorKind
	Msg  string
	// Lines count from 1. Offsets count characters from 1, and are 0 or -1 when unknown.
	Line, Offset, EndLine, EndOffset int
	// Text is the source of the line at fault.
	Text string
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Offset, e.Msg) }

// noEnd is the EndCol of a span that is only a point.
const noEnd = -2

// errorAt returns an error that covers a span of src. A negative column gives an offset of 0 or -1.
func errorAt(src string, kind ErrorKind, span Span, msg string) *Error {
	line := sourceLine(src, span.Line)
	return &Error{Kind: kind, Msg: msg, Text: line,
		Line: int(span.Line), Offset: characterOffset(line, span.Col),
		EndLine: int(span.EndLine), EndOffset: characterOffset(sourceLine(src, span.EndLine), span.EndCol)}
}

// characterOffset converts a byte column, counted from 0, to a character offset, counted from 1.
func characterOffset(line string, col int32) int {
	offset := 1
	for _, b := range []byte(line[:max(0, min(int(col), len(line)))]) {
		if b&0xc0 != 0x80 {
			offset++
		}
	}
	return offset + min(0, int(col))
}
