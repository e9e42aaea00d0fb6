// Package asm describes the one imaginary processor that the JIT generates code for. Its subpackages
// encode that processor's instructions for the real ones, each as a short sequence.
//
// Any operand may be a register, a constant or memory. The destination comes first, and may be the same
// register as a source. Code has a stack of its own, on which a routine's return address lies just above
// its frame. Code is position-independent until Link is told its address.
package asm

// Assembler accumulates code for one processor.
type Assembler interface {
	// Registers says how many registers there are from Arg0 on and from F0 on, besides those set aside.
	Registers() (ints, floats int)

	Len() int
	NewLabel() Label
	Bind(Label)
	Here() Label
	Offset(Label) int
	// Align pads with instructions that do nothing, up to a multiple of n.
	Align(n int)
	// Finish ends the code. It returns the size that frames have been given, which is at least frameSize.
	Finish(frameSize int) int
	// Link returns the finished code as it must be to run at the given address.
	Link(address uintptr) []byte

	// These leave a Condition as it is. Load and Store copy bits, between registers of either kind.
	Load(dst Reg, src Operand)
	Store(dst, src Operand) // may destroy Scratch, unless src is a register
	LoadAddress(dst Reg, l Label)

	// Compute sets dst to x op y. A shift's count is a constant or in ShiftCount, which dst and x then are not.
	Compute(op Op, dst Reg, x, y Operand) // may destroy FloatScratch, if dst is a float register
	// Checked does the same for Add, Sub or Mul, and tests for signed overflow. y must not use dst.
	Checked(op Op, dst Reg, x, y Operand) Condition
	Unary(op UnaryOp, dst Reg, x Operand) // may destroy FloatScratch, if dst is a float register
	// Increase adds to a word of memory.
	Increase(dst Operand, n int32)
	// MulHigh sets High to the upper half of the unsigned product of Low and y, and destroys Low.
	MulHigh(y Operand)
	// Divide sets Low to the unsigned quotient of Low and y, and High to the remainder. y is in neither.
	Divide(y Operand)
	// Truncate converts a float, and tests for a NaN or a magnitude of at least 2**63.
	Truncate(dst Reg, x Operand) Condition

	// Compare may destroy both scratch registers. Only x may be narrow, and then y is a small constant.
	Compare(r Relation, x, y Operand) Condition
	// Test tests whether x has any bit of the mask.
	Test(x Reg, mask uint64) Condition
	// Set gives dst 1 or 0. Select gives it x if the condition holds, otherwise y. Both destroy Scratch, first.
	Set(c Condition, dst Reg)
	Select(c Condition, dst Reg, x, y Operand)

	Jump(Label)
	JumpIf(Condition, Label)
	JumpAddress(address uintptr)
	JumpIndirect(target Operand)
	Call(Label)
	CallAddress(address uintptr)
	CallIndirect(target Reg)

	// Enter begins a routine that is called, and Ret ends it. Its frame, if it has one, is sized by Finish.
	Enter()
	OpenFrame()
	CloseFrame()
	Ret()
}

// MaxCodeSize is how far a conditional jump reaches on every processor.
const MaxCodeSize = 1 << 20

// Op is an operation on two operands.
type Op uint8

// The operations. Those on integers wrap, and a shift's count is from 0 to 63.
const (
	Add Op = iota
	Sub
	Mul
	And
	Or
	Xor
	Shl
	Sar
	Shr
	Ror
	FAdd
	FSub
	FMul
	FDiv
)

// UnaryOp is an operation on one operand.
type UnaryOp uint8

// The unary operations.
const (
	FSqrt UnaryOp = iota
	FNeg
	FAbs
	IntToFloat
	LowestBit // the position of the lowest bit that is set, in a word that has one
)

// Relation is what Compare tests for.
type Relation uint8

// The relations. Below and BelowOrEq are unsigned. Of those on floats, only Unordered holds of a NaN.
const (
	Eq Relation = iota
	Lt
	Le
	Below
	BelowOrEq
	FEq
	FLt
	FLe
	Unordered
)

// Condition is a processor's code for the outcome of a test, which is still in its flags.
type Condition uint8

// Not is the opposite condition. Both processors number theirs in such pairs.
func (c Condition) Not() Condition { return c ^ 1 }
