package syntax

// An Expr is an expression.
type Expr interface {
	Node
	expr()
}

type (
	// BoolOp is "a and b and c".
	BoolOp struct {
		Span
		Op     BoolOperator
		Values []Expr
	}
	// NamedExpr is "target := value".
	NamedExpr struct {
		Span
		Target Expr
		Value  Expr
	}
	// BinOp is "left + right".
	BinOp struct {
		Span
		Left  Expr
		Op    Operator
		Right Expr
	}
	// UnaryOp is "-operand".
	UnaryOp struct {
		Span
		Op      UnaryOperator
		Operand Expr
	}
	// Lambda is "lambda args: body".
	Lambda struct {
		Span
		Args *Arguments
		Body Expr
	}
	// IfExp is "body if test else orelse".
	IfExp struct {
		Span
		Test   Expr
		Body   Expr
		OrElse Expr
	}
	// Dict is "{key: value}"; a nil key stands for "**value".
	Dict struct {
		Span
		Keys   []Expr
		Values []Expr
	}
	// Set is "{a, b}".
	Set struct {
		Span
		Elts []Expr
	}
	// ListComp is "[elt for ...]".
	ListComp struct {
		Span
		Elt        Expr
		Generators []*Comprehension
	}
	// SetComp is "{elt for ...}".
	SetComp struct {
		Span
		Elt        Expr
		Generators []*Comprehension
	}
	// DictComp is "{key: value for ...}".
	DictComp struct {
		Span
		Key        Expr
		Value      Expr
		Generators []*Comprehension
	}
	// GeneratorExp is "(elt for ...)".
	GeneratorExp struct {
		Span
		Elt        Expr
		Generators []*Comprehension
	}
	// Await is "await value".
	Await struct {
		Span
		Value Expr
	}
	// Yield is "yield value".
	Yield struct {
		Span
		Value Expr // or nil
	}
	// YieldFrom is "yield from value".
	YieldFrom struct {
		Span
		Value Expr
	}
	// Compare is "left < a <= b".
	Compare struct {
		Span
		Left        Expr
		Ops         []CmpOperator
		Comparators []Expr
	}
	// Call is "func(args, keywords)".
	Call struct {
		Span
		Func     Expr
		Args     []Expr
		Keywords []*Keyword
	}
	// FormattedValue is a replacement field of an f-string.
	FormattedValue struct {
		Span
		Value      Expr
		Conversion int  // 's', 'r', 'a' or NoConversion
		FormatSpec Expr // or nil
	}
	// Interpolation is a replacement field of a t-string.
	Interpolation struct {
		Span
		Value      Expr
		Str        any  // the source of Value: a string, unless a program built the tree
		Conversion int  // 's', 'r', 'a' or NoConversion
		FormatSpec Expr // or nil
	}
	// JoinedStr is an f-string or a format specification.
	JoinedStr struct {
		Span
		Values []Expr
	}
	// TemplateStr is a t-string.
	TemplateStr struct {
		Span
		Values []Expr
	}
	// Constant is a literal. The parser gives Value one of the types nil (None), bool, int64,
	// *big.Int (only beyond int64), float64, complex128, string, [Bytes] and [Ellipsis].
	Constant struct {
		Span
		Value any
		Kind  string // "u" for a string with that prefix
	}
	// Attribute is "value.attr".
	Attribute struct {
		Span
		Value Expr
		Attr  string
		Ctx   Context
	}
	// Subscript is "value[slice]".
	Subscript struct {
		Span
		Value Expr
		Slice Expr
		Ctx   Context
	}
	// Starred is "*value".
	Starred struct {
		Span
		Value Expr
		Ctx   Context
	}
	// Name is an identifier, in NFKC form.
	Name struct {
		Span
		ID  string
		Ctx Context
	}
	// List is "[a, b]".
	List struct {
		Span
		Elts []Expr
		Ctx  Context
	}
	// Tuple is "a, b".
	Tuple struct {
		Span
		Elts []Expr
		Ctx  Context
	}
	// Slice is "lower:upper:step"; any part may be nil.
	Slice struct {
		Span
		Lower Expr
		Upper Expr
		Step  Expr
	}
)

// NoConversion is the Conversion of a replacement field without "!".
const NoConversion = -1

// Bytes is the value of a bytes literal.
type Bytes string

// Ellipsis is the value of "...".
type Ellipsis struct{}

func (*BoolOp) expr()         {}
func (*NamedExpr) expr()      {}
func (*BinOp) expr()          {}
func (*UnaryOp) expr()        {}
func (*Lambda) expr()         {}
func (*IfExp) expr()          {}
func (*Dict) expr()           {}
func (*Set) expr()            {}
func (*ListComp) expr()       {}
func (*SetComp) expr()        {}
func (*DictComp) expr()       {}
func (*GeneratorExp) expr()   {}
func (*Await) expr()          {}
func (*Yield) expr()          {}
func (*YieldFrom) expr()      {}
func (*Compare) expr()        {}
func (*Call) expr()           {}
func (*FormattedValue) expr() {}
func (*Interpolation) expr()  {}
func (*JoinedStr) expr()      {}
func (*TemplateStr) expr()    {}
func (*Constant) expr()       {}
func (*Attribute) expr()      {}
func (*Subscript) expr()      {}
func (*Starred) expr()        {}
func (*Name) expr()           {}
func (*List) expr()           {}
func (*Tuple) expr()          {}
func (*Slice) expr()          {}
