package syntax

// A Kind classifies a token. Up to [NL] the values are those of Python's token module.
type Kind uint8

// The kinds of token that are not operators or keywords.
const (
	EndMarker Kind = iota
	Identifier
	Number
	String
	Newline
	Indent
	Dedent
)

const (
	leftParen Kind = iota + Dedent + 1
	rightParen
	leftBracket
	rightBracket
	colon
	comma
	semicolon
	plus
	minus
	star
	slash
	bar
	ampersand
	less
	greater
	equal
	dot
	percent
	leftBrace
	rightBrace
	equalEqual
	notEqual
	lessEqual
	greaterEqual
	tilde
	caret
	leftShift
	rightShift
	doubleStar
	plusEqual
	minusEqual
	starEqual
	slashEqual
	percentEqual
	ampersandEqual
	barEqual
	caretEqual
	leftShiftEqual
	rightShiftEqual
	doubleStarEqual
	doubleSlash
	doubleSlashEqual
	at
	atEqual
	arrow
	ellipsis
	colonEqual
	exclamation
)

// More kinds of token. Op is a character that is no operator of Python's, such as "$".
const (
	Op Kind = iota + exclamation + 1
	_
	typeComment
	_
	FStringStart
	FStringMiddle
	FStringEnd
	TStringStart
	TStringMiddle
	TStringEnd
	Comment
	NL
	// illegal stands where the lexer found an error, and ends the stream.
	illegal
	// cut hides the rest of the stream from a trial parse.
	cut
)

const (
	kwFalse Kind = iota + cut + 1
	kwNone
	kwTrue
	kwAnd
	kwAs
	kwAssert
	kwAsync
	kwAwait
	kwBreak
	kwClass
	kwContinue
	kwDef
	kwDel
	kwElif
	kwElse
	kwExcept
	kwFinally
	kwFor
	kwFrom
	kwGlobal
	kwIf
	kwImport
	kwIn
	kwIs
	kwLambda
	kwNonlocal
	kwNot
	kwOr
	kwPass
	kwRaise
	kwReturn
	kwTry
	kwWhile
	kwWith
	kwYield
)

// IsOperator reports whether k is an operator or a delimiter.
func (k Kind) IsOperator() bool { return leftParen <= k && k <= Op }

// A Token is a piece of source. It holds no pointers, so the collector never scans a token stream.
type Token struct {
	Span
	Start, End int32 // byte offsets of its text in the source
	Kind       Kind
	level      uint8 // brackets open after it
	nonASCII   bool  // an identifier that needs normalising
}

// keywordKind returns the kind of a reserved word, or else Identifier.
func keywordKind(word string) Kind {
	switch word {
	case "False":
		return kwFalse
	case "None":
		return kwNone
	case "True":
		return kwTrue
	case "and":
		return kwAnd
	case "as":
		return kwAs
	case "assert":
		return kwAssert
	case "async":
		return kwAsync
	case "await":
		return kwAwait
	case "break":
		return kwBreak
	case "class":
		return kwClass
	case "continue":
		return kwContinue
	case "def":
		return kwDef
	case "del":
		return kwDel
	case "elif":
		return kwElif
	case "else":
		return kwElse
	case "except":
		return kwExcept
	case "finally":
		return kwFinally
	case "for":
		return kwFor
	case "from":
		return kwFrom
	case "global":
		return kwGlobal
	case "if":
		return kwIf
	case "import":
		return kwImport
	case "in":
		return kwIn
	case "is":
		return kwIs
	case "lambda":
		return kwLambda
	case "nonlocal":
		return kwNonlocal
	case "not":
		return kwNot
	case "or":
		return kwOr
	case "pass":
		return kwPass
	case "raise":
		return kwRaise
	case "return":
		return kwReturn
	case "try":
		return kwTry
	case "while":
		return kwWhile
	case "with":
		return kwWith
	case "yield":
		return kwYield
	}
	return Identifier
}

// operators gives, for an operator's first character, the kinds of "c", "c=", "cc" and "cc=".
var operators = [128]struct{ alone, withEqual, doubled, doubledWithEqual Kind }{
	'!': {alone: exclamation, withEqual: notEqual},
	'$': {alone: Op},
	'%': {alone: percent, withEqual: percentEqual},
	'&': {alone: ampersand, withEqual: ampersandEqual},
	'*': {star, starEqual, doubleStar, doubleStarEqual},
	'+': {alone: plus, withEqual: plusEqual},
	',': {alone: comma},
	'-': {alone: minus, withEqual: minusEqual},
	'/': {slash, slashEqual, doubleSlash, doubleSlashEqual},
	':': {alone: colon, withEqual: colonEqual},
	';': {alone: semicolon},
	'<': {less, lessEqual, leftShift, leftShiftEqual},
	'=': {alone: equal, withEqual: equalEqual},
	'>': {greater, greaterEqual, rightShift, rightShiftEqual},
	'?': {alone: Op},
	'@': {alone: at, withEqual: atEqual},
	'^': {alone: caret, withEqual: caretEqual},
	'`': {alone: Op},
	'|': {alone: bar, withEqual: barEqual},
	'~': {alone: tilde},
}
