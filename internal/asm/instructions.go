package asm

import "math"

// Cond is a condition on the flags.
type Cond uint8

// The conditions, in encoding order: each is next to its opposite.
const (
	Overflow Cond = iota
	NoOverflow
	Below
	AboveOrEqual
	Equal
	NotEqual
	BelowOrEqual
	Above
	Sign
	NoSign
	Parity
	NoParity
	Less
	GreaterOrEqual
	LessOrEqual
	Greater
)

// Not is the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

// Arith is a two-operand integer instruction.
type Arith uint8

// The two-operand integer instructions.
const (
	Add Arith = 0
	Or  Arith = 1
	Sbb Arith = 3
	And Arith = 4
	Sub Arith = 5
	Xor Arith = 6
	Cmp Arith = 7
)

// Shift is a shift or a rotation.
type Shift uint8

// The shifts and rotations.
const (
	Rol Shift = 0
	Ror Shift = 1
	Shl Shift = 4
	Shr Shift = 5
	Sar Shift = 7
)

// Unary is a one-operand integer instruction.
type Unary uint8

// The one-operand instructions. Mul and Div are unsigned, and work on DX:AX.
const (
	Not Unary = 2
	Neg Unary = 3
	Mul Unary = 4
	Div Unary = 6
)

// Float is a two-operand SSE instruction.
type Float uint32

// The SSE instructions. With those that end in pd, a memory operand must be aligned to 16 bytes.
const (
	Addsd   Float = 0xF20F58
	Mulsd   Float = 0xF20F59
	Subsd   Float = 0xF20F5C
	Divsd   Float = 0xF20F5E
	Sqrtsd  Float = 0xF20F51
	Ucomisd Float = 0x660F2E
	Andpd   Float = 0x660F54
	Xorpd   Float = 0x660F57
)

// Load copies a register or memory to a register. Either register may be of either kind.
func (a *Assembler) Load(dst Reg, src Operand) {
	from, isRegister := src.Register()
	switch {
	case !isRegister && dst.IsFloat():
		a.encode(4, 0xF20F10, dst, src, 0)
	case isRegister && from == dst:
	case isRegister && from.IsFloat() && dst.IsFloat():
		a.encode(4, 0x0F28, dst, src, 0)
	case isRegister && from.IsFloat():
		a.encode(8, 0x660F7E, from, R(dst), 0)
	case dst.IsFloat():
		a.encode(8, 0x660F6E, dst, src, 0)
	default:
		a.encode(8, 0x8B, dst, src, 0)
	}
}

// Move copies one register to another, and emits nothing if they are the same.
func (a *Assembler) Move(dst, src Reg) { a.Load(dst, R(src)) }

// LoadUnsigned loads w bytes and clears the rest of the register.
func (a *Assembler) LoadUnsigned(w Width, dst Reg, src Operand) {
	switch w {
	case 1:
		a.encode(1, 0x0FB6, dst, src, 0)
	case 4:
		a.encode(4, 0x8B, dst, src, 0)
	default:
		a.Load(dst, src)
	}
}

// Store writes the low w bytes of a register to memory.
func (a *Assembler) Store(w Width, dst Operand, src Reg) {
	switch {
	case src.IsFloat():
		a.encode(4, 0xF20F11, src, dst, 0)
	case w == 1:
		a.encode(1, 0x88, src, dst, 0)
	default:
		a.encode(w, 0x89, src, dst, 0)
	}
}

// StoreImm writes a sign-extended constant to memory.
func (a *Assembler) StoreImm(w Width, dst Operand, n int32) {
	if w == 1 {
		a.encode(4, 0xC6, 0, dst, 1)
		a.bytes(byte(n))
		return
	}
	a.encode(w, 0xC7, 0, dst, 4)
	a.int32(n)
}

// MoveImm loads a constant into a general register, and leaves the flags alone.
func (a *Assembler) MoveImm(dst Reg, n int64) {
	switch {
	case 0 <= n && n <= math.MaxUint32:
		if dst >= R8 {
			a.bytes(0x41)
		}
		a.bytes(0xB8 | byte(dst&7))
		a.int32(int32(n))
	case FitsInt32(n):
		a.StoreImm(8, R(dst), int32(n))
	default:
		a.bytes(0x48|byte(dst>>3), 0xB8|byte(dst&7))
		a.Word(uint64(n))
	}
}

// Lea loads the address of src.
func (a *Assembler) Lea(dst Reg, src Operand) { a.encode(8, 0x8D, dst, src, 0) }

// Arith computes dst = dst op src.
func (a *Assembler) Arith(op Arith, dst Reg, src Operand) { a.encode(8, uint32(op)<<3|3, dst, src, 0) }

// ArithImm computes dst = dst op n, on 4 or 8 bytes.
func (a *Assembler) ArithImm(op Arith, w Width, dst Operand, n int32) {
	if fitsInt8(n) {
		a.encode(w, 0x83, Reg(op), dst, 1)
		a.bytes(byte(n))
		return
	}
	a.ArithImm32(op, w, dst, n)
}

// ArithImm32 is ArithImm in the form that ends with four bytes of n, for Patch32 to change.
func (a *Assembler) ArithImm32(op Arith, w Width, dst Operand, n int32) {
	a.encode(w, 0x81, Reg(op), dst, 4)
	a.int32(n)
}

// Test sets the flags from x & y.
func (a *Assembler) Test(x Reg, y Operand) { a.encode(8, 0x85, x, y, 0) }

// BitTest copies a bit of x to the carry flag, where Below tests it.
func (a *Assembler) BitTest(x Operand, bit uint8) {
	a.encode(8, 0x0FBA, 4, x, 1)
	a.bytes(bit)
}

// LowestBit finds the position of the lowest set bit. If there is none, Equal holds.
func (a *Assembler) LowestBit(dst Reg, src Operand) { a.encode(8, 0x0FBC, dst, src, 0) }

// Imul computes dst *= src.
func (a *Assembler) Imul(dst Reg, src Operand) { a.encode(8, 0x0FAF, dst, src, 0) }

// ImulImm computes dst = src * n.
func (a *Assembler) ImulImm(dst Reg, src Operand, n int32) {
	a.encode(8, 0x69, dst, src, 4)
	a.int32(n)
}

// Unary applies a one-operand instruction.
func (a *Assembler) Unary(op Unary, x Operand) { a.encode(8, 0xF7, Reg(op), x, 0) }

// ShiftImm shifts by a constant.
func (a *Assembler) ShiftImm(op Shift, dst Reg, count uint8) {
	a.encode(8, 0xC1, Reg(op), R(dst), 1)
	a.bytes(count)
}

// ShiftCL shifts by the low six bits of CX.
func (a *Assembler) ShiftCL(op Shift, dst Reg) { a.encode(8, 0xD3, Reg(op), R(dst), 0) }

// Set writes the condition, as 0 or 1, to the low byte of dst.
func (a *Assembler) Set(c Cond, dst Reg) { a.encode(1, 0x0F90|uint32(c), 0, R(dst), 0) }

// MoveIf copies src to dst if the condition holds.
func (a *Assembler) MoveIf(c Cond, dst Reg, src Operand) { a.encode(8, 0x0F40|uint32(c), dst, src, 0) }

// Float computes dst = dst op src.
func (a *Assembler) Float(op Float, dst Reg, src Operand) { a.encode(4, uint32(op), dst, src, 0) }

// IntToFloat converts to the nearest float64.
func (a *Assembler) IntToFloat(dst Reg, src Operand) { a.encode(8, 0xF20F2A, dst, src, 0) }

// FloatToInt truncates. What does not fit, NaN included, becomes the least int64.
func (a *Assembler) FloatToInt(dst Reg, src Operand) { a.encode(8, 0xF20F2C, dst, src, 0) }

// Push pushes a general register or a word of memory.
func (a *Assembler) Push(src Operand) { a.encode(4, 0xFF, 6, src, 0) }

// Pop pops into a general register or a word of memory.
func (a *Assembler) Pop(dst Operand) { a.encode(4, 0x8F, 0, dst, 0) }

// Jump goes to a label.
func (a *Assembler) Jump(l Label) {
	if !a.shortJump(0xEB, l) {
		a.bytes(0xE9)
		a.refer(l, 0, 0)
	}
}

// JumpIf goes to a label if the condition holds.
func (a *Assembler) JumpIf(c Cond, l Label) {
	if !a.shortJump(0x70|byte(c), l) {
		a.bytes(0x0F, 0x80|byte(c))
		a.refer(l, 0, 0)
	}
}

func (a *Assembler) shortJump(opcode byte, l Label) bool {
	distance := a.labels[l] - int32(len(a.code)+2)
	if a.labels[l] < 0 || !fitsInt8(distance) {
		return false
	}
	a.bytes(opcode, byte(distance))
	return true
}

// JumpAddress goes to code outside this assembler's.
func (a *Assembler) JumpAddress(address uintptr) {
	a.bytes(0xE9)
	a.refer(0, address, 0)
}

// JumpIndirect goes to the address that target holds.
func (a *Assembler) JumpIndirect(target Operand) { a.encode(4, 0xFF, 4, target, 0) }

// Call calls a label.
func (a *Assembler) Call(l Label) {
	a.bytes(0xE8)
	a.refer(l, 0, 0)
}

// CallAddress calls code outside this assembler's.
func (a *Assembler) CallAddress(address uintptr) {
	a.bytes(0xE8)
	a.refer(0, address, 0)
}

// CallIndirect calls the address that target holds.
func (a *Assembler) CallIndirect(target Operand) { a.encode(4, 0xFF, 2, target, 0) }

// Ret returns.
func (a *Assembler) Ret() { a.bytes(0xC3) }
