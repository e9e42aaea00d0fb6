// Package syntax turns Python 3.14 source into a tree.
//
// The tree mirrors Python's ast module node for node, positions included, except that the async and
// "except*" forms of a statement are flags on the plain node. An absent identifier is the empty string.
// No tree is taller than [MaxHeight], so code that walks one may recurse without counting.
package syntax

import (
	"math"
	"strings"
)

// MaxHeight bounds the height of a parsed tree.
const MaxHeight = 20000

// A Mode selects the start rule of the grammar, as the third argument of compile does.
type Mode uint8

// The modes.
const (
	Exec     Mode = iota // gives a [*Module]
	Eval                 // gives an [*Expression]
	Single               // gives an [*Interactive]
	FuncType             // gives a [*FunctionType]
)

// Options adjusts a parse. The zero value parses a module of Python 3.14.
type Options struct {
	Mode Mode
	// TypeComments records "# type:" comments in the tree.
	TypeComments bool
	// AllowIncomplete reports source that merely stops too soon as [IncompleteInput].
	AllowIncomplete bool
	// DontImplyDedent keeps the last block open unless a newline follows it.
	DontImplyDedent bool
	// BarryAsFLUFL spells inequality "<>".
	BarryAsFLUFL bool
	// FeatureVersion, if not zero, refuses syntax newer than that minor version of Python 3.
	FeatureVersion int
	// MaxIntDigits, if not zero, limits the length of decimal literals.
	MaxIntDigits int
	// Warn, if not nil, receives each SyntaxWarning. An error from it ends the parse, and is returned
	// unchanged: return the warning itself to make it a SyntaxError.
	Warn func(warning *Error) error
}

// Parse parses source, which is already decoded: see [Decode]. A fault in it is an [*Error].
func Parse(source string, options Options) (Mod, error) {
	if strings.IndexByte(source, 0) >= 0 {
		return nil, &Error{Msg: nullBytesInString}
	}
	if len(source) >= math.MaxInt32 {
		return nil, &Error{Kind: TooComplex, Msg: "source is too large to parse"}
	}
	p := &parser{lexer: newLexer(normalizeNewlines(source, options.Mode == Exec)), options: options}
	p.typeComments, p.warn = options.TypeComments, options.Warn
	p.scan()
	return p.parse()
}
