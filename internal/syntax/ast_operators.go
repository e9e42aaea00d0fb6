package syntax

// A Context says whether an expression is read, assigned or deleted.
type Context uint8

// The contexts.
const (
	Load Context = iota
	Store
	Del
)

// A BoolOperator joins the values of a [BoolOp].
type BoolOperator uint8

// The Boolean operators.
const (
	And BoolOperator = iota
	Or
)

// An Operator is the operation of a [BinOp] or an [AugAssign].
type Operator uint8

// The binary operators.
const (
	Add Operator = iota
	Sub
	Mult
	MatMult
	Div
	Modulo
	Pow
	LShift
	RShift
	BitOr
	BitXor
	BitAnd
	FloorDiv
)

// A UnaryOperator is the operation of a [UnaryOp].
type UnaryOperator uint8

// The unary operators.
const (
	Invert UnaryOperator = iota
	Not
	UAdd
	USub
)

// A CmpOperator is one link of a [Compare].
type CmpOperator uint8

// The comparison operators.
const (
	Eq CmpOperator = iota
	NotEq
	Lt
	LtE
	Gt
	GtE
	Is
	IsNot
	In
	NotIn
)

// String returns the name of the context's class in Python's ast module.
func (c Context) String() string { return [...]string{"Load", "Store", "Del"}[c] }

// String returns the name of the operator's class in Python's ast module.
func (op BoolOperator) String() string { return [...]string{"And", "Or"}[op] }

// String returns the name of the operator's class in Python's ast module.
func (op Operator) String() string {
	return [...]string{"Add", "Sub", "Mult", "MatMult", "Div", "Mod", "Pow",
		"LShift", "RShift", "BitOr", "BitXor", "BitAnd", "FloorDiv"}[op]
}

// String returns the name of the operator's class in Python's ast module.
func (op UnaryOperator) String() string { return [...]string{"Invert", "Not", "UAdd", "USub"}[op] }

// String returns the name of the operator's class in Python's ast module.
func (op CmpOperator) String() string {
	return [...]string{"Eq", "NotEq", "Lt", "LtE", "Gt", "GtE", "Is", "IsNot", "In", "NotIn"}[op]
}
