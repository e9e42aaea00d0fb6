package scope

import (
	"fmt"

	ast "github.com/krait/krait/internal/syntax"
)

// failure carries an error out of a walk of the tree, to Catch.
type failure struct{ err error }

// ErrorAt describes a fault in a part of the source. As in CPython, the offsets of a fault found
// after parsing count bytes.
func ErrorAt(at ast.Span, format string, args ...any) *ast.Error {
	return &ast.Error{
		Msg:  fmt.Sprintf(format, args...),
		Line: int(at.Line), Offset: int(at.Col) + 1, EndLine: int(at.EndLine), EndOffset: int(at.EndCol) + 1,
	}
}

// Fail abandons a walk with a SyntaxError.
func Fail(at ast.Span, format string, args ...any) { Abort(ErrorAt(at, format, args...)) }

// Abort abandons a walk with an error.
func Abort(err error) { panic(failure{err}) }

// Catch runs a walk and returns the error that abandoned it, if any.
func Catch(walk func()) (err error) {
	defer func() {
		if r := recover(); r != nil {
			f, ok := r.(failure)
			if !ok {
				panic(r)
			}
			err = f.err
		}
	}()
	walk()
	return nil
}

func (s *Scope) directiveFor(name string) ast.Span {
	for _, d := range s.directives {
		if d.name == name {
			return d.span
		}
	}
	return s.Span
}

func (s *Scope) failAtDirective(name, format string) { Fail(s.directiveFor(name), format, name) }
