package amd64

import (
	"math"
	"math/bits"

	"github.com/krait/krait/internal/asm"
	"github.com/krait/krait/internal/jit/ssa"
)

func (g *generator) integer(v *ssa.Value) {
	switch {
	case v.Op >= ssa.FloorDiv:
		g.divide(v)
	case v.Op >= ssa.AddChecked:
		// The state may need the operands, so the result stays apart until it is known to fit.
		x, y := g.operand(v.Args[0]), g.operand(v.Args[1])
		g.combine(v.Op-(ssa.AddChecked-ssa.Add), scratch, x, v.Args[1], y)
		g.JumpIf(asm.Overflow, g.exit(v))
		g.Move(g.define(v), scratch)
	case v.Op >= ssa.Shl:
		g.shift(v)
	default:
		x, y := g.operand(v.Args[0]), g.operand(v.Args[1])
		result := g.define(v)
		base, inRegister := x.Register()
		n, isImmediate := immediate(v.Args[1])
		switch {
		case v.Op == ssa.Add && inRegister && isImmediate:
			g.Lea(result, asm.At(base, n))
		case asm.R(result) != y || x == y:
			g.combine(v.Op, result, x, v.Args[1], y)
		case v.Op != ssa.Sub:
			g.combine(v.Op, result, y, v.Args[0], x)
		default:
			g.Unary(asm.Neg, y)
			g.Arith(asm.Add, result, x)
		}
	}
}

// combine computes result = x op y, where y is the place of the value second.
func (g *generator) combine(op ssa.Op, result asm.Reg, x asm.Operand, second *ssa.Value, y asm.Operand) {
	n, isImmediate := immediate(second)
	if op == ssa.Mul && isImmediate {
		g.ImulImm(result, x, n)
		return
	}
	g.Load(result, x)
	instruction := [...]asm.Arith{ssa.Add: asm.Add, ssa.Sub: asm.Sub, ssa.And: asm.And, ssa.Or: asm.Or, ssa.Xor: asm.Xor}[op]
	switch {
	case op == ssa.Mul:
		g.Imul(result, y)
	case isImmediate:
		g.ArithImm(instruction, 8, asm.R(result), n)
	default:
		g.Arith(instruction, result, y)
	}
}

func (g *generator) shift(v *ssa.Value) {
	op, count := [...]asm.Shift{asm.Shl, asm.Sar, asm.Shr}[v.Op-ssa.Shl], v.Args[1]
	if !count.IsConst() {
		g.registers.Reserve(uint8(asm.CX))
		g.Load(asm.CX, g.operand(count))
	}
	x := g.operand(v.Args[0])
	result := g.define(v)
	g.Load(result, x)
	if count.IsConst() {
		g.ShiftImm(op, result, uint8(count.Aux&63))
	} else {
		g.ShiftCL(op, result)
	}
}

// divide reduces floor division to unsigned: with s the sign of x spread over the word, the quotient
// is ((x^s) / y) ^ s.
func (g *generator) divide(v *ssa.Value) {
	g.registers.Reserve(uint8(asm.AX), uint8(asm.DX))
	x, y, divisor := g.operand(v.Args[0]), g.operand(v.Args[1]), v.Args[1]
	floor, wantsQuotient := v.Op <= ssa.FloorMod, v.Op == ssa.FloorDiv || v.Op == ssa.UDiv
	g.Load(asm.AX, x)
	restoreSign := func(r asm.Reg) {
		if floor {
			g.Arith(asm.Xor, r, asm.R(scratch))
		}
	}
	if floor {
		g.Move(scratch, asm.AX)
		g.ShiftImm(asm.Sar, scratch, 63)
		restoreSign(asm.AX)
	}
	result := asm.DX
	if n := uint64(divisor.Aux); divisor.IsConst() && divisor.Aux > 2 && n&(n-1) != 0 &&
		(floor || v.Args[0].Within(0, math.MaxInt64)) {
		// For a dividend below 2**63, this reciprocal is close enough to give the exact quotient.
		shift := bits.Len64(n) - 1
		reciprocal, _ := bits.Div64(1<<shift, 0, n)
		g.Unary(asm.Mul, g.constant(int64(reciprocal+1)))
		g.ShiftImm(asm.Shr, asm.DX, uint8(shift))
		restoreSign(asm.DX)
		if !wantsQuotient {
			g.Imul(asm.DX, y)
			g.Load(asm.AX, x)
			g.Arith(asm.Sub, asm.AX, asm.R(asm.DX))
			result = asm.AX
		}
		g.bind(v, result)
		return
	}
	g.MoveImm(asm.DX, 0)
	g.Unary(asm.Div, y)
	if wantsQuotient {
		result = asm.AX
	}
	restoreSign(result)
	if v.Op == ssa.FloorMod {
		g.Arith(asm.And, scratch, y)
		g.Arith(asm.Add, result, asm.R(scratch))
	}
	g.bind(v, result)
}

func (g *generator) float(v *ssa.Value) {
	x := g.operand(v.Args[0])
	switch v.Op {
	case ssa.IntToFloat:
		g.intToFloat(g.define(v), x)
	case ssa.FloatToInt:
		g.FloatToInt(scratch, x)
		g.ArithImm(asm.Cmp, 8, asm.R(scratch), 1) // overflows for the least int64 alone
		g.JumpIf(asm.Overflow, g.exit(v))
		g.Move(g.define(v), scratch)
	case ssa.FSqrt:
		result := g.define(v)
		g.Load(result, x)
		g.Float(asm.Sqrtsd, result, asm.R(result))
	case ssa.FNeg, ssa.FAbs:
		op, mask := asm.Xorpd, int64(math.MinInt64)
		if v.Op == ssa.FAbs {
			op, mask = asm.Andpd, math.MaxInt64
		}
		result := g.define(v)
		g.Load(result, x)
		g.Load(floatScratch, g.constant(mask))
		g.Float(op, result, asm.R(floatScratch))
	default:
		y := g.operand(v.Args[1])
		result := g.define(v)
		if asm.R(result) == y && x != y {
			g.Load(floatScratch, y)
			y = asm.R(floatScratch)
		}
		g.Load(result, x)
		g.Float([...]asm.Float{asm.Addsd, asm.Subsd, asm.Mulsd, asm.Divsd}[v.Op-ssa.FAdd], result, y)
	}
}

// intToFloat clears the register first, or the conversion would wait for its old value.
func (g *generator) intToFloat(result asm.Reg, x asm.Operand) {
	g.Float(asm.Xorpd, result, asm.R(result))
	g.IntToFloat(result, x)
}

// choose emits a Select. Floats go by way of general registers, which alone have a conditional move.
func (g *generator) choose(v *ssa.Value) {
	g.copyTo(8, asm.R(scratch), g.registers.Locate(v.Args[2]))
	chosen := g.operand(v.Args[1])
	if r, ok := chosen.Register(); ok && r.IsFloat() {
		chosen = g.serviceOperand()
		g.Store(8, chosen, r)
	}
	g.ArithImm(asm.Cmp, 8, g.operand(v.Args[0]), 0)
	g.MoveIf(asm.NotEqual, scratch, chosen)
	g.Move(g.define(v), scratch)
}

// condition sets the flags, and returns what they show if v's condition holds.
func (g *generator) condition(v *ssa.Value) asm.Cond {
	holds := g.positiveCondition(v.Cond&^1, v.Args)
	if v.Cond&1 != 0 {
		return holds.Not()
	}
	return holds
}

func (g *generator) positiveCondition(c ssa.Cond, args []*ssa.Value) asm.Cond {
	switch c {
	case ssa.IsInt:
		g.BitTest(asm.R(g.use(args[0])), intTagBit)
		return asm.Below
	case ssa.IsFloat:
		x := g.use(args[0])
		g.Test(x, asm.R(x))
		return asm.Sign
	case ssa.IsObject, ssa.IsPointer:
		g.Move(scratch, g.use(args[0]))
		g.ShiftImm(asm.Shr, scratch, intTagBit)
		return asm.Equal
	case ssa.FLt, ssa.FLe:
		// The other way round, an unordered pair would look like a smaller one.
		y := g.use(args[1])
		g.Float(asm.Ucomisd, y, g.operand(args[0]))
		if c == ssa.FLt {
			return asm.Above
		}
		return asm.AboveOrEqual
	case ssa.FEq:
		x := g.use(args[0])
		g.Float(asm.Ucomisd, x, g.operand(args[1]))
		g.MoveImm(scratch, 0)
		g.Set(asm.Equal, scratch)
		g.MoveIf(asm.Parity, scratch, g.constant(0))
		g.Test(scratch, asm.R(scratch))
		return asm.NotEqual
	}
	x := g.use(args[0])
	if n, ok := immediate(args[1]); ok {
		g.ArithImm(asm.Cmp, 8, asm.R(x), n)
	} else {
		g.Arith(asm.Cmp, x, g.operand(args[1]))
	}
	return [...]asm.Cond{
		ssa.Eq: asm.Equal, ssa.Lt: asm.Less, ssa.Le: asm.LessOrEqual, ssa.Below: asm.Below, ssa.BelowOrEq: asm.BelowOrEqual,
	}[c]
}
