package arm64

import "github.com/krait/krait/internal/asm"

const (
	equal       asm.Condition = 0
	notEqual    asm.Condition = 1
	lower       asm.Condition = 3
	minus       asm.Condition = 4
	overflow    asm.Condition = 6
	lowerOrSame asm.Condition = 9
	less        asm.Condition = 11
	lessOrEqual asm.Condition = 13
)

const (
	addImmediate = 0x91000000
	subImmediate = 0xD1000000
	setFlags     = 1 << 29 // turns add and sub into adds and subs
	testFlags    = 3 << 29 // turns and into ands
	compareFloat = 0x1E602000
	absFloat     = 0x1E60C000
	branch       = 0x14000000
	withLink     = 1 << 31
)

// onRegisters has the instruction for each operation on two registers.
var onRegisters = [...]uint32{
	asm.Add: 0x8B000000, asm.Sub: 0xCB000000, asm.Mul: 0x9B007C00,
	asm.And: 0x8A000000, asm.Or: 0xAA000000, asm.Xor: 0xCA000000,
	asm.Shl: 0x9AC02000, asm.Sar: 0x9AC02800, asm.Shr: 0x9AC02400, asm.Ror: 0x9AC02C00,
	asm.FAdd: 0x1E602800, asm.FSub: 0x1E603800, asm.FMul: 0x1E600800, asm.FDiv: 0x1E601800,
}

var logicalImmediates = [...]uint32{asm.And: 0x92000000, asm.Or: 0xB2000000, asm.Xor: 0xD2000000}

func (a *Assembler) Load(dst asm.Reg, src asm.Operand) { a.load(number(dst), src) }

func (a *Assembler) Store(dst, src asm.Operand) {
	r := zeroRegister
	if src != asm.Imm(0) {
		r = a.inRegister(src, firstTemporary)
	}
	a.access(storing, r, dst)
}

func (a *Assembler) LoadAddress(dst asm.Reg, l asm.Label) {
	a.refer(0x10000000|uint32(number(dst)), l, 0) // adr
}

// floats puts both operands in float registers.
func (a *Assembler) floats(x, y asm.Operand) (n, m register) {
	return a.inRegister(x, firstFloatTemporary), a.inRegister(y, secondFloatTemporary)
}

func (a *Assembler) Compute(op asm.Op, dst asm.Reg, x, y asm.Operand) {
	if op >= asm.FAdd {
		n, m := a.floats(x, y)
		a.emit(onRegisters[op], number(dst), n, m)
		return
	}
	a.integer(op, 0, number(dst), a.inRegister(x, firstTemporary), y)
}

// integer computes d = n op y, with the given bits for setting the flags.
func (a *Assembler) integer(op asm.Op, flags uint32, d, n register, y asm.Operand) {
	if y.Kind != asm.Constant || !a.withImmediate(op, flags, d, n, y.Value) {
		a.emit(onRegisters[op]|flags, d, n, a.inRegister(y, secondTemporary))
	}
}

func (a *Assembler) withImmediate(op asm.Op, flags uint32, d, n register, y int64) bool {
	const signedField, unsignedField, extract = 0x93400000, 0xD3400000, 0x93C00000
	switch count := uint32(y & 63); op {
	case asm.Add:
		return a.addImmediate(flags, d, n, y)
	case asm.Sub:
		if y == 0 { // adding nothing would leave the carry clear
			a.emit(subImmediate|flags, d, n, 0)
			return true
		}
		return a.addImmediate(flags, d, n, -y)
	case asm.Mul:
		return false
	case asm.Shl:
		a.emit(unsignedField|-count&63<<16|(63-count)<<10, d, n, 0)
	case asm.Sar:
		a.emit(signedField|count<<16|63<<10, d, n, 0)
	case asm.Shr:
		a.emit(unsignedField|count<<16|63<<10, d, n, 0)
	case asm.Ror:
		a.emit(extract|count<<10, d, n, n)
	default:
		field, ok := logicalImmediate(uint64(y))
		if ok {
			a.emit(logicalImmediates[op]|flags|field, d, n, 0)
		}
		return ok
	}
	return true
}

func (a *Assembler) Checked(op asm.Op, dst asm.Reg, x, y asm.Operand) asm.Condition {
	d, n := number(dst), a.inRegister(x, firstTemporary)
	if op != asm.Mul {
		a.integer(op, setFlags, d, n, y)
		return overflow
	}
	// The product fits if its upper half only repeats the sign of the lower.
	const signedHigh, shiftedBySign = 0x9B407C00, 2<<22 | 63<<10
	m := a.inRegister(y, secondTemporary)
	a.emit(signedHigh, addressTemporary, n, m)
	a.emit(onRegisters[asm.Mul], d, n, m)
	a.emit(onRegisters[asm.Sub]|setFlags|shiftedBySign, zeroRegister, addressTemporary, d)
	return notEqual
}

func (a *Assembler) Unary(op asm.UnaryOp, dst asm.Reg, x asm.Operand) {
	switch d := number(dst); op {
	case asm.LowestBit:
		a.emit(0xDAC00000, d, a.inRegister(x, firstTemporary), 0) // rbit
		a.emit(0xDAC01000, d, d, 0)                               // clz
	case asm.IntToFloat:
		a.emit(0x9E620000, d, a.inRegister(x, firstTemporary), 0) // scvtf
	default:
		opcode := [...]uint32{asm.FSqrt: 0x1E61C000, asm.FNeg: 0x1E614000, asm.FAbs: absFloat}[op]
		a.emit(opcode, d, a.inRegister(x, firstFloatTemporary), 0)
	}
}

func (a *Assembler) Increase(dst asm.Operand, n int32) {
	a.integer(asm.Add, 0, firstTemporary, a.inRegister(dst, firstTemporary), asm.Imm(int64(n)))
	a.access(storing, firstTemporary, dst)
}

func (a *Assembler) MulHigh(y asm.Operand) {
	a.emit(0x9BC07C00, number(asm.High), number(asm.Low), a.inRegister(y, secondTemporary)) // umulh
}

func (a *Assembler) Divide(y asm.Operand) {
	low, m := number(asm.Low), a.inRegister(y, secondTemporary)
	a.emit(0x9AC00800, firstTemporary, low, m)                              // udiv
	a.emit(0x9B008000|uint32(low)<<10, number(asm.High), firstTemporary, m) // msub
	a.move(low, firstTemporary)
}

// Truncate has to compare, because the conversion saturates and turns a NaN into zero.
func (a *Assembler) Truncate(dst asm.Reg, x asm.Operand) asm.Condition {
	const twoTo63 = (1023 + 63) << 52
	n, limit := a.floats(x, asm.Imm(twoTo63))
	a.emit(0x9E780000, number(dst), n, 0) // fcvtzs
	a.emit(absFloat, firstFloatTemporary, n, 0)
	a.emit(compareFloat, 0, firstFloatTemporary, limit)
	return minus.Not()
}

func (a *Assembler) Compare(r asm.Relation, x, y asm.Operand) asm.Condition {
	if r >= asm.FEq {
		n, m := a.floats(x, y)
		a.emit(compareFloat, 0, n, m)
	} else {
		a.integer(asm.Sub, setFlags, zeroRegister, a.inRegister(x, firstTemporary), y)
	}
	return [...]asm.Condition{
		asm.Eq: equal, asm.Lt: less, asm.Le: lessOrEqual, asm.Below: lower, asm.BelowOrEq: lowerOrSame,
		asm.FEq: equal, asm.FLt: minus, asm.FLe: lowerOrSame, asm.Unordered: overflow,
	}[r]
}

func (a *Assembler) Test(x asm.Reg, mask uint64) asm.Condition {
	a.integer(asm.And, testFlags, zeroRegister, number(x), asm.Imm(int64(mask)))
	return notEqual
}

func (a *Assembler) Set(c asm.Condition, dst asm.Reg) {
	a.emit(0x9A800400|uint32(c.Not())<<12, number(dst), zeroRegister, zeroRegister) // csinc
}

func (a *Assembler) Select(c asm.Condition, dst asm.Reg, x, y asm.Operand) {
	if dst.IsFloat() {
		n, m := a.floats(x, y)
		a.emit(0x1E600C00|uint32(c)<<12, number(dst), n, m) // fcsel
		return
	}
	a.emit(0x9A800000|uint32(c)<<12, number(dst), a.inRegister(x, firstTemporary), a.inRegister(y, secondTemporary)) // csel
}

func (a *Assembler) Jump(l asm.Label) { a.refer(branch, l, 0) }

func (a *Assembler) JumpIf(c asm.Condition, l asm.Label) { a.refer(0x54000000|uint32(c), l, 0) }

func (a *Assembler) JumpAddress(address uintptr) { a.refer(branch, 0, address) }

func (a *Assembler) JumpIndirect(target asm.Operand) {
	a.emit(0xD61F0000, 0, a.inRegister(target, firstTemporary), 0) // br
}

func (a *Assembler) Call(l asm.Label) { a.refer(branch|withLink, l, 0) }

func (a *Assembler) CallAddress(address uintptr) { a.refer(branch|withLink, 0, address) }

func (a *Assembler) CallIndirect(target asm.Reg) { a.emit(0xD63F0000, 0, number(target), 0) } // blr

// Enter pushes the link register.
func (a *Assembler) Enter() { a.emit(0xF81F8C00, linkRegister, number(asm.SP), 0) }

func (a *Assembler) OpenFrame() { a.moveByFrame(subImmediate) }

func (a *Assembler) CloseFrame() { a.moveByFrame(addImmediate) }

func (a *Assembler) moveByFrame(opcode uint32) {
	a.FrameSizes = append(a.FrameSizes, a.Len())
	a.emit(opcode, number(asm.SP), number(asm.SP), 0)
}

// Ret pops the link register, which may have been changed on the stack, and returns to it.
func (a *Assembler) Ret() {
	a.emit(0xF8408400, linkRegister, number(asm.SP), 0)
	a.emit(0xD65F0000, 0, linkRegister, 0)
}
