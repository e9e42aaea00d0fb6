package codegen

import (
	"math"
	"math/bits"

	"github.com/krait/krait/internal/asm"
	"github.com/krait/krait/internal/jit/ssa"
)

var binaryOps = [...]asm.Op{
	ssa.Add: asm.Add, ssa.Sub: asm.Sub, ssa.Mul: asm.Mul, ssa.And: asm.And, ssa.Or: asm.Or, ssa.Xor: asm.Xor,
	ssa.Shl: asm.Shl, ssa.Sar: asm.Sar, ssa.Shr: asm.Shr,
	ssa.AddChecked: asm.Add, ssa.SubChecked: asm.Sub, ssa.MulChecked: asm.Mul,
	ssa.FAdd: asm.FAdd, ssa.FSub: asm.FSub, ssa.FMul: asm.FMul, ssa.FDiv: asm.FDiv,
}

var unaryOps = [...]asm.UnaryOp{ssa.FSqrt: asm.FSqrt, ssa.FNeg: asm.FNeg, ssa.FAbs: asm.FAbs, ssa.IntToFloat: asm.IntToFloat}

func (g *generator) binary(v *ssa.Value) {
	x, y := g.operand(v.Args[0]), g.operand(v.Args[1])
	g.Compute(binaryOps[v.Op], g.registers.Define(v), x, y)
}

func (g *generator) unary(v *ssa.Value) {
	x := g.operand(v.Args[0])
	g.Unary(unaryOps[v.Op], g.registers.Define(v), x)
}

// checked keeps the result apart until it is known to fit, because the state may need the operands.
func (g *generator) checked(v *ssa.Value) {
	var fails asm.Condition
	if x := g.operand(v.Args[0]); v.Op == ssa.FloatToInt {
		fails = g.Truncate(asm.Scratch, x)
	} else {
		fails = g.Checked(binaryOps[v.Op], asm.Scratch, x, g.operand(v.Args[1]))
	}
	g.JumpIf(fails, g.exit(v))
	g.Load(g.registers.Define(v), scratch)
}

func (g *generator) shift(v *ssa.Value) {
	count := asm.Imm(v.Args[1].Aux & 63)
	if !v.Args[1].IsConst() {
		g.registers.Reserve(asm.ShiftCount)
		g.Load(asm.ShiftCount, g.operand(v.Args[1]))
		count = asm.R(asm.ShiftCount)
	}
	x := g.operand(v.Args[0])
	g.Compute(binaryOps[v.Op], g.registers.Define(v), x, count)
}

// update computes r = r op y.
func (g *generator) update(op asm.Op, r asm.Reg, y asm.Operand) { g.Compute(op, r, asm.R(r), y) }

// divide reduces floor division to unsigned: with s the sign of x spread over the word, the quotient
// is ((x^s) / y) ^ s.
func (g *generator) divide(v *ssa.Value) {
	g.registers.Reserve(asm.Low, asm.High)
	x, y, divisor := g.operand(v.Args[0]), g.operand(v.Args[1]), v.Args[1]
	floor, wantsQuotient := v.Op <= ssa.FloorMod, v.Op == ssa.FloorDiv || v.Op == ssa.UDiv
	g.Load(asm.Low, x)
	restoreSign := func(r asm.Reg) {
		if floor {
			g.update(asm.Xor, r, scratch)
		}
	}
	if floor {
		g.Compute(asm.Sar, asm.Scratch, asm.R(asm.Low), asm.Imm(63))
		restoreSign(asm.Low)
	}
	result := asm.High
	if n := uint64(divisor.Aux); divisor.IsConst() && divisor.Aux > 2 && n&(n-1) != 0 &&
		(floor || v.Args[0].Within(0, math.MaxInt64)) {
		// For a dividend below 2**63, this reciprocal is close enough to give the exact quotient.
		shift := bits.Len64(n) - 1
		reciprocal, _ := bits.Div64(1<<shift, 0, n)
		g.MulHigh(asm.Imm(int64(reciprocal + 1)))
		g.update(asm.Shr, asm.High, asm.Imm(int64(shift)))
		restoreSign(asm.High)
		if !wantsQuotient {
			g.update(asm.Mul, asm.High, y)
			g.Compute(asm.Sub, asm.Low, x, asm.R(asm.High))
			result = asm.Low
		}
		g.registers.Bind(v, result)
		return
	}
	g.Divide(y)
	if wantsQuotient {
		result = asm.Low
	}
	restoreSign(result)
	if v.Op == ssa.FloorMod {
		g.update(asm.And, asm.Scratch, y)
		g.update(asm.Add, result, scratch)
	}
	g.registers.Bind(v, result)
}

// choose gives v the first of two operands if its own first argument is not zero, and otherwise the second.
func (g *generator) choose(v *ssa.Value, x, y asm.Operand) {
	isZero := g.isZero(g.operand(v.Args[0]))
	g.Select(isZero.Not(), g.registers.Define(v), x, y)
}

func (g *generator) isZero(x asm.Operand) asm.Condition { return g.Compare(asm.Eq, x, asm.Imm(0)) }

// condition tests v's condition.
func (g *generator) condition(v *ssa.Value) asm.Condition {
	holds := g.positiveCondition(v.Cond&^1, v.Args)
	if v.Cond&1 != 0 {
		return holds.Not()
	}
	return holds
}

var relations = [...]asm.Relation{
	ssa.Eq: asm.Eq, ssa.Lt: asm.Lt, ssa.Le: asm.Le, ssa.Below: asm.Below, ssa.BelowOrEq: asm.BelowOrEq,
	ssa.FEq: asm.FEq, ssa.FLt: asm.FLt, ssa.FLe: asm.FLe,
}

func (g *generator) positiveCondition(c ssa.Cond, args []*ssa.Value) asm.Condition {
	switch {
	case c == ssa.IsInt:
		return g.Test(g.use(args[0]), intTag)
	case c == ssa.IsFloat:
		return g.Test(g.use(args[0]), floatTag)
	case c == ssa.IsObject || c == ssa.IsPointer:
		return g.Test(g.use(args[0]), intTag|floatTag).Not()
	case c.IsFloat():
		return g.Compare(relations[c], g.operand(args[0]), g.operand(args[1]))
	}
	return g.Compare(relations[c], asm.R(g.use(args[0])), g.operand(args[1]))
}
