package amd64

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/krait/krait/internal/asm"
)

const (
	overflow     asm.Condition = 0
	below        asm.Condition = 2
	aboveOrEqual asm.Condition = 3
	equal        asm.Condition = 4
	notEqual     asm.Condition = 5
	belowOrEqual asm.Condition = 6
	above        asm.Condition = 7
	sign         asm.Condition = 8
	parity       asm.Condition = 10
	less         asm.Condition = 12
	lessOrEqual  asm.Condition = 14
)

// The opcodes of SSE instructions that are used more than once.
const (
	ucomisd = 0x660F2E
	xorpd   = 0x660F57
)

// groups says which member of its group of instructions each operation is.
var groups = [...]byte{asm.Add: 0, asm.Or: 1, asm.And: 4, asm.Sub: 5, asm.Xor: 6, asm.Ror: 1, asm.Shl: 4, asm.Shr: 5, asm.Sar: 7}

const compareGroup = 7

func (a *Assembler) Load(dst asm.Reg, src asm.Operand) {
	isRegister := src.Kind == asm.Register
	switch {
	case src == asm.R(dst):
	case isRegister && src.Base.IsFloat() && dst.IsFloat():
		a.op(4, 0x0F28, dst, src) // movaps
	case isRegister && src.Base.IsFloat():
		a.op(8, 0x660F7E, src.Base, asm.R(dst)) // movq
	case isRegister && dst.IsFloat():
		a.op(8, 0x660F6E, dst, src) // movq
	case dst.IsFloat() && src == asm.Imm(0):
		a.op(4, xorpd, dst, asm.R(dst))
	case dst.IsFloat():
		a.op(4, 0xF20F10, dst, src) // movsd
	case src.Kind == asm.Constant:
		a.loadConstant(dst, src.Value)
	case src.Width == 1:
		a.op(1, 0x0FB6, dst, src) // movzx
	default:
		a.op(src.Width, 0x8B, dst, src)
	}
}

func (a *Assembler) loadConstant(dst asm.Reg, n int64) {
	switch r := number(dst); {
	case 0 <= n && n <= math.MaxUint32:
		a.opcode(4, uint32(0xB8|r&7), 0, 0, r)
		a.int32(n)
	case fitsInt32(n):
		a.encode(8, 0xC7, 0, asm.R(dst), 4)
		a.int32(n)
	default:
		a.opcode(8, uint32(0xB8|r&7), 0, 0, r)
		a.Code = binary.LittleEndian.AppendUint64(a.Code, uint64(n))
	}
}

// inRegister returns the register that o is, or loads o into spare.
func (a *Assembler) inRegister(o asm.Operand, spare asm.Reg) asm.Reg {
	if o.Kind == asm.Register {
		return o.Base
	}
	a.Load(spare, o)
	return spare
}

func (a *Assembler) Store(dst, src asm.Operand) {
	switch {
	case src.Kind == asm.Constant && dst.Width == 1:
		a.encode(4, 0xC6, 0, dst, 1)
		a.bytes(byte(src.Value))
	case src.Kind == asm.Constant && (dst.Width == 4 || fitsInt32(src.Value)):
		a.encode(dst.Width, 0xC7, 0, dst, 4)
		a.int32(src.Value)
	case src.Kind == asm.Register && src.Base.IsFloat():
		a.op(4, 0xF20F11, src.Base, dst) // movsd
	case dst.Width == 1:
		a.op(1, 0x88, a.inRegister(src, asm.Scratch), dst)
	default:
		a.op(dst.Width, 0x89, a.inRegister(src, asm.Scratch), dst)
	}
}

func (a *Assembler) LoadAddress(dst asm.Reg, l asm.Label) { a.relative(8, 0x8D, number(dst), l, 0) }

// arithmetic emits a member of the group that has add and cmp. If y is not an immediate, x is a register.
func (a *Assembler) arithmetic(group byte, x, y asm.Operand) {
	switch {
	case !isImmediate(y):
		a.op(8, uint32(group)<<3|3, x.Base, y)
	case fitsInt8(y.Value):
		a.encode(x.Width, 0x83, group, x, 1)
		a.bytes(byte(y.Value))
	default:
		a.encode(x.Width, 0x81, group, x, 4)
		a.int32(y.Value)
	}
}

func (a *Assembler) Compute(op asm.Op, dst asm.Reg, x, y asm.Operand) {
	const lea = 0x8D
	switch {
	case op >= asm.FAdd:
		if y == asm.R(dst) && x != y {
			a.Load(asm.FloatScratch, y)
			y = asm.R(asm.FloatScratch)
		}
		a.Load(dst, x)
		a.op(4, [...]uint32{0xF20F58, 0xF20F5C, 0xF20F59, 0xF20F5E}[op-asm.FAdd], dst, y)
	case op >= asm.Shl && y.Kind == asm.Constant:
		a.Load(dst, x)
		a.encode(8, 0xC1, groups[op], asm.R(dst), 1)
		a.bytes(byte(y.Value))
	case op >= asm.Shl:
		a.Load(dst, x)
		a.encode(8, 0xD3, groups[op], asm.R(dst), 0)
	case op == asm.Add && x.Kind == asm.Register && isImmediate(y):
		a.op(8, lea, dst, asm.At(x.Base, int32(y.Value)))
	default:
		a.integer(op, dst, x, y)
	}
}

// integer emits an operation before the shifts, in a form that sets the flags.
func (a *Assembler) integer(op asm.Op, dst asm.Reg, x, y asm.Operand) {
	if y.Uses(dst) && x != asm.R(dst) {
		if op == asm.Sub {
			a.Load(dst, y)
			a.encode(8, 0xF7, 3, asm.R(dst), 0) // neg
			op, y = asm.Add, asm.R(dst)
		}
		x, y = y, x
	}
	if op == asm.Mul && isImmediate(y) {
		a.encode(8, 0x69, number(dst), x, 4)
		a.int32(y.Value)
		return
	}
	if a.Load(dst, x); op == asm.Mul {
		a.op(8, 0x0FAF, dst, y)
	} else {
		a.arithmetic(groups[op], asm.R(dst), y)
	}
}

func (a *Assembler) Checked(op asm.Op, dst asm.Reg, x, y asm.Operand) asm.Condition {
	a.integer(op, dst, x, y)
	return overflow
}

func (a *Assembler) Unary(op asm.UnaryOp, dst asm.Reg, x asm.Operand) {
	switch op {
	case asm.LowestBit:
		a.op(8, 0x0FBC, dst, x) // bsf
	case asm.IntToFloat:
		a.Load(dst, asm.Imm(0))   // or the conversion would wait for its old value
		a.op(8, 0xF20F2A, dst, x) // cvtsi2sd
	case asm.FSqrt:
		a.Load(dst, x)
		a.op(4, 0xF20F51, dst, asm.R(dst))
	case asm.FNeg:
		a.applyMask(xorpd, dst, x, math.MinInt64)
	case asm.FAbs:
		a.applyMask(0x660F54, dst, x, math.MaxInt64) // andpd
	}
}

// applyMask loads the mask first, because these instructions read sixteen aligned bytes of memory.
func (a *Assembler) applyMask(opcode uint32, dst asm.Reg, x asm.Operand, mask int64) {
	a.Load(dst, x)
	a.Load(asm.FloatScratch, asm.Imm(mask))
	a.op(4, opcode, dst, asm.R(asm.FloatScratch))
}

func (a *Assembler) Increase(dst asm.Operand, n int32) {
	a.arithmetic(groups[asm.Add], dst, asm.Imm(int64(n)))
}

func (a *Assembler) MulHigh(y asm.Operand) { a.encode(8, 0xF7, 4, y, 0) }

func (a *Assembler) Divide(y asm.Operand) {
	a.loadConstant(asm.High, 0)
	a.encode(8, 0xF7, 6, y, 0)
}

func (a *Assembler) Truncate(dst asm.Reg, x asm.Operand) asm.Condition {
	a.op(8, 0xF20F2C, dst, x)                          // cvttsd2si gives the least int64 for what does not fit
	a.arithmetic(compareGroup, asm.R(dst), asm.Imm(1)) // which alone overflows here
	return overflow
}

func (a *Assembler) Compare(r asm.Relation, x, y asm.Operand) asm.Condition {
	switch {
	case r >= asm.FEq:
		return a.compareFloats(r, x, y)
	case x.Kind == asm.Register && y == asm.Imm(0):
		a.op(8, 0x85, x.Base, x) // test
	case isImmediate(y):
		a.arithmetic(compareGroup, x, y)
	default:
		a.arithmetic(compareGroup, asm.R(a.inRegister(x, asm.Scratch)), y)
	}
	return [...]asm.Condition{equal, less, lessOrEqual, below, belowOrEqual}[r]
}

func (a *Assembler) compareFloats(r asm.Relation, x, y asm.Operand) asm.Condition {
	// The other way round, an unordered pair would look like a smaller one.
	a.op(4, ucomisd, a.inRegister(y, asm.FloatScratch), x)
	if r == asm.FEq {
		a.loadConstant(asm.Scratch, 0)
		a.encode(1, 0x0F90|uint32(equal), 0, asm.R(asm.Scratch), 0)
		a.moveIf(parity, asm.Scratch, asm.Imm(0))
		return a.Compare(asm.Eq, asm.R(asm.Scratch), asm.Imm(0)).Not()
	}
	return [...]asm.Condition{asm.FLt: above, asm.FLe: aboveOrEqual, asm.Unordered: parity}[r]
}

func (a *Assembler) Test(x asm.Reg, mask uint64) asm.Condition {
	switch {
	case mask == 1<<63:
		a.op(8, 0x85, x, asm.R(x))
		return sign
	case bits.OnesCount64(mask) == 1:
		a.encode(8, 0x0FBA, 4, asm.R(x), 1) // bt
		a.bytes(byte(bits.TrailingZeros64(mask)))
		return below
	}
	a.op(8, 0x85, x, asm.Imm(int64(mask)))
	return notEqual
}

func (a *Assembler) Set(c asm.Condition, dst asm.Reg) {
	a.encode(1, 0x0F90|uint32(c), 0, asm.R(asm.Scratch), 0)
	a.Load(dst, asm.R(asm.Scratch).Sized(1))
}

func (a *Assembler) moveIf(c asm.Condition, dst asm.Reg, src asm.Operand) {
	a.op(8, 0x0F40|uint32(c), dst, src)
}

// Select passes a float through memory, for only the general registers have a conditional move.
func (a *Assembler) Select(c asm.Condition, dst asm.Reg, x, y asm.Operand) {
	if x.Kind == asm.Register && x.Base.IsFloat() {
		unused := asm.At(asm.SP, -8)
		a.Store(unused, x)
		x = unused
	}
	a.Load(asm.Scratch, y)
	a.moveIf(c, asm.Scratch, x)
	a.Load(dst, asm.R(asm.Scratch))
}

func (a *Assembler) Jump(l asm.Label) {
	if !a.shortJump(0xEB, l) {
		a.bytes(0xE9)
		a.refer(l, 0, 0)
	}
}

func (a *Assembler) JumpIf(c asm.Condition, l asm.Label) {
	if !a.shortJump(0x70|byte(c), l) {
		a.bytes(0x0F, 0x80|byte(c))
		a.refer(l, 0, 0)
	}
}

func (a *Assembler) shortJump(opcode byte, l asm.Label) bool {
	distance := int64(a.Offset(l) - (a.Len() + 2))
	if a.Offset(l) < 0 || !fitsInt8(distance) {
		return false
	}
	a.bytes(opcode, byte(distance))
	return true
}

func (a *Assembler) JumpAddress(address uintptr) {
	a.bytes(0xE9)
	a.refer(0, address, 0)
}

func (a *Assembler) JumpIndirect(target asm.Operand) { a.encode(4, 0xFF, 4, target, 0) }

func (a *Assembler) Call(l asm.Label) {
	a.bytes(0xE8)
	a.refer(l, 0, 0)
}

func (a *Assembler) CallAddress(address uintptr) {
	a.bytes(0xE8)
	a.refer(0, address, 0)
}

func (a *Assembler) CallIndirect(target asm.Reg) { a.encode(4, 0xFF, 2, asm.R(target), 0) }

// Enter has nothing to do: the call has pushed the return address.
func (a *Assembler) Enter() {}

func (a *Assembler) OpenFrame() { a.moveByFrame(asm.Sub) }

func (a *Assembler) CloseFrame() { a.moveByFrame(asm.Add) }

func (a *Assembler) moveByFrame(op asm.Op) {
	a.encode(8, 0x81, groups[op], asm.R(asm.SP), 4)
	a.FrameSizes = append(a.FrameSizes, a.Len())
	a.int32(0)
}

func (a *Assembler) Ret() { a.bytes(0xC3) }
