package ssa

// Op is an operation.
type Op uint8

// The operations. Those described as exiting have a State.
const (
	Const   Op = iota
	Param      // argument number Aux; these open the entry block
	Host       // the address of the thread; belongs to no block
	Context    // the address of the native.Context; belongs to no block
	Phi

	// Integer operations wrap. A shift count is from 0 to 63.
	Add
	Sub
	Mul
	And
	Or
	Xor
	Shl
	Sar
	Shr

	// These exit on signed overflow.
	AddChecked
	SubChecked
	MulChecked

	// The divisor of these is positive. FloorDiv and FloorMod round as Python does.
	FloorDiv
	FloorMod
	UDiv
	UMod

	FAdd
	FSub
	FMul
	FDiv
	FSqrt
	FNeg
	FAbs
	IntToFloat
	FloatToInt // truncates, and exits if the result does not fit

	Compare // 1 if Cond holds of the arguments, otherwise 0
	Select  // the second argument if the first is not zero, otherwise the third

	// Boxes allocate when they must. In a State they cost nothing: the number is what is kept.
	BoxInt
	BoxUint
	BoxFloat
	BoxBool

	// These exit if the argument is of another kind.
	UnboxInt    // of a small int
	UnboxUint   // of an int from 0 to 2**64-1
	UnboxFloat  // of a float other than NaN, which has an identity to keep
	UnboxNumber // of a float or a small int, giving a float

	Inside // the address that is a constant distance into an object
	Load   // (base) or (base, index), at offset Aux; narrow loads are unsigned
	Store  // the same, with the value last
	Alloc  // an object with the Layout in Ref

	// These occur only in States. Virtual is an Alloc that has not been done: Aux identifies it, Ref is
	// its Layout, and the arguments are the fields. Either is its first argument, unless that is the
	// word Unboxed, when it is its second.
	Virtual
	Either

	Guard      // exits unless Cond holds
	Anchor     // stands for the branch that led to its block
	Poll       // lets Go preempt, and exits if the thread has been asked to
	CheckStack // exits if the stack has no room for the function's calls

	// While a call runs, the host's call depth is Aux greater. A call that fails exits.
	CallGo // to the Callee in Ref
	Call   // to generated code at the last argument, or this function if that is 0; a null result is failure

	Jump
	Branch // to the first successor if Cond holds
	Return
	Exit
)

// Unboxed is the word by which an Either selects its second argument. It is the address of no object,
// but high enough that Go does not mind finding it in a pointer.
const Unboxed = 1 << 16

type property uint8

const (
	numbered    property = 1 << iota // equal operations on equal arguments are interchangeable
	commutative                      //
	exits                            // has a State
	required                         // stays even if its result is unused
	described                        // a State holds its arguments in its place
)

var operations = [...]struct {
	name       string
	properties property
}{
	Const: {"const", 0}, Param: {"param", required}, Host: {"host", 0}, Context: {"context", 0}, Phi: {"phi", 0},

	Add: {"add", numbered | commutative}, Sub: {"sub", numbered}, Mul: {"mul", numbered | commutative},
	And: {"and", numbered | commutative}, Or: {"or", numbered | commutative}, Xor: {"xor", numbered | commutative},
	Shl: {"shl", numbered}, Sar: {"sar", numbered}, Shr: {"shr", numbered},

	AddChecked: {"add?", numbered | commutative | exits},
	SubChecked: {"sub?", numbered | exits},
	MulChecked: {"mul?", numbered | commutative | exits},

	FloorDiv: {"floordiv", numbered}, FloorMod: {"floormod", numbered}, UDiv: {"udiv", numbered}, UMod: {"umod", numbered},

	FAdd: {"fadd", numbered | commutative}, FSub: {"fsub", numbered}, FMul: {"fmul", numbered | commutative},
	FDiv: {"fdiv", numbered}, FSqrt: {"fsqrt", numbered}, FNeg: {"fneg", numbered}, FAbs: {"fabs", numbered},
	IntToFloat: {"tofloat", numbered}, FloatToInt: {"toint?", numbered | exits | required},

	Compare: {"compare", numbered}, Select: {"select", numbered},

	BoxInt: {"boxint", numbered | described}, BoxUint: {"boxuint", numbered | described},
	BoxFloat: {"boxfloat", numbered | described}, BoxBool: {"boxbool", numbered | described},

	UnboxInt: {"unboxint?", numbered | exits | required}, UnboxUint: {"unboxuint?", numbered | exits | required},
	UnboxFloat: {"unboxfloat?", numbered | exits | required}, UnboxNumber: {"unboxnumber?", numbered | exits | required},

	Inside: {"inside", 0}, Load: {"load", numbered}, Store: {"store", required}, Alloc: {"alloc", 0},
	Virtual: {"virtual", described}, Either: {"either", described},

	Guard: {"guard", numbered | exits | required}, Anchor: {"anchor", required},
	Poll: {"poll", exits | required}, CheckStack: {"checkstack", exits | required},
	CallGo: {"callgo", exits | required}, Call: {"call", exits | required},

	Jump: {"jump", required}, Branch: {"branch", required}, Return: {"return", required}, Exit: {"exit", exits | required},
}

func (op Op) String() string { return operations[op].name }

func (op Op) has(p property) bool { return operations[op].properties&p != 0 }

// IsBox reports whether op is one of the four boxes.
func (op Op) IsBox() bool { return BoxInt <= op && op <= BoxBool }

// IsDescribed reports whether a State holds the arguments of such a value, and not its result.
func (op Op) IsDescribed() bool { return op.has(described) }

// IsFloating reports whether such a value is available everywhere without being computed.
func (op Op) IsFloating() bool { return op == Const || op == Host || op == Context }

// Cond is a condition on one or two values.
type Cond uint8

// The conditions, each next to its opposite. Eq and Ne also compare tagged words. No float condition
// holds of a NaN, so their opposites all do.
const (
	Eq Cond = iota
	Ne
	Lt
	Ge
	Le
	Gt
	Below
	AboveOrEq
	BelowOrEq
	Above
	FEq
	NotFEq
	FLt
	NotFLt
	FLe
	NotFLe

	// These take one tagged value. A box counts as its kind of number, and never as an object.
	IsInt // UnboxInt would succeed
	NotInt
	IsFloat // has the float tag
	NotFloat
	IsObject // is a pointer
	NotObject

	// Unlike IsObject, this holds of a box that has had to allocate.
	IsPointer
	NotPointer
)

var condNames = [...]string{
	"==", "!=", "<", ">=", "<=", ">", "u<", "u>=", "u<=", "u>", "f==", "!f==", "f<", "!f<", "f<=", "!f<=",
	"int", "!int", "float", "!float", "object", "!object", "pointer", "!pointer",
}

func (c Cond) String() string { return condNames[c] }

// Not is the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

// IsFloat reports whether c compares floats.
func (c Cond) IsFloat() bool { return FEq <= c && c <= NotFLe }

// swapped is the integer condition that holds of the same values in the other order.
func (c Cond) swapped() Cond {
	return [...]Cond{Eq, Ne, Gt, Le, Ge, Lt, Above, BelowOrEq, AboveOrEq, Below}[c]
}
