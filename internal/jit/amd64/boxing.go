package amd64

import (
	"unsafe"

	"github.com/krait/krait/internal/asm"
	"github.com/krait/krait/internal/jit/ssa"
)

// No value has both of the top bits set, so each of them alone tells its kind of number.
const (
	intTagBit = 62
	leastInt  = 1 << intTagBit // as a signed word, every other kind is below this
	pastFloat = -leastInt      // and every float is below this
)

// What follows the low word of a boxed int. Both are zero if it fits that word.
const (
	bigHighOffset = 8
	bigFormOffset = 16
)

func (g *generator) boxing(v *ssa.Value) {
	switch v.Op {
	case ssa.BoxInt, ssa.BoxUint:
		g.boxInteger(v)
	case ssa.BoxFloat:
		g.boxFloat(v)
	case ssa.BoxBool:
		g.MoveImm(scratch, addressOf(g.rt.False))
		g.ArithImm(asm.Cmp, 8, g.operand(v.Args[0]), 0)
		g.MoveIf(asm.NotEqual, scratch, g.constant(addressOf(g.rt.True)))
		g.Move(g.define(v), scratch)
	case ssa.UnboxInt:
		x := g.use(v.Args[0])
		g.BitTest(asm.R(x), intTagBit)
		g.JumpIf(asm.AboveOrEqual, g.exit(v))
		result := g.define(v)
		g.Move(result, x)
		g.Arith(asm.Sub, result, g.constant(ssa.IntBias))
	case ssa.UnboxUint:
		g.unboxUint(v)
	default:
		g.unboxFloat(v)
	}
}

// allocateBox returns a slow path that has a service box x, and goes on at done.
func (g *generator) allocateBox(service unsafe.Pointer, result, x asm.Reg, done asm.Label) asm.Label {
	pointers := g.registers.PointerRegisters()
	return g.slowPath(func() {
		g.Store(8, g.serviceOperand(), x)
		g.callService(service, pointers)
		g.Move(result, scratch)
		g.Jump(done)
	})
}

func (g *generator) boxInteger(v *ssa.Value) {
	x := g.use(v.Args[0])
	if v.Op == ssa.BoxInt && v.Args[0].Within(ssa.MinSmallInt, ssa.MaxSmallInt) {
		result := g.define(v)
		g.Move(result, x)
		g.Arith(asm.Add, result, g.constant(ssa.IntBias))
		return
	}
	result, done := asm.Reg(g.registers.Temporary(v)), g.NewLabel()
	g.Move(result, x)
	g.Arith(asm.Add, result, g.constant(ssa.IntBias))
	if v.Op == ssa.BoxInt {
		g.Arith(asm.Cmp, result, g.constant(leastInt))
		g.JumpIf(asm.Less, g.allocateBox(g.rt.BoxInt, result, x, done))
	} else {
		g.Arith(asm.Cmp, x, g.constant(ssa.MaxSmallInt))
		g.JumpIf(asm.Above, g.allocateBox(g.rt.BoxUint, result, x, done))
	}
	g.Bind(done)
	g.bind(v, result)
}

func (g *generator) boxFloat(v *ssa.Value) {
	x := g.use(v.Args[0])
	result, done := asm.Reg(g.registers.Temporary(v)), g.NewLabel()
	slow := g.allocateBox(g.rt.BoxFloat, result, x, done)
	g.Move(result, x)
	g.Arith(asm.Add, result, g.constant(ssa.FloatBias))
	g.ShiftImm(asm.Rol, result, 2)
	g.Arith(asm.Cmp, result, g.constant(pastFloat))
	g.JumpIf(asm.GreaterOrEqual, slow)
	g.Float(asm.Ucomisd, x, asm.R(x))
	g.JumpIf(asm.Parity, slow)
	g.Bind(done)
	g.bind(v, result)
}

// requireShape checks the first word of x, which is known not to be a small int.
func (g *generator) requireShape(x asm.Reg, shape unsafe.Pointer, fail asm.Label) {
	g.Test(x, asm.R(x))
	g.JumpIf(asm.LessOrEqual, fail)
	g.MoveImm(scratch, addressOf(shape))
	g.Arith(asm.Cmp, scratch, asm.At(x, 0))
	g.JumpIf(asm.NotEqual, fail)
}

func (g *generator) unboxUint(v *ssa.Value) {
	x := g.use(v.Args[0])
	result, done := asm.Reg(g.registers.Temporary(v)), g.NewLabel()
	fail := g.exit(v)
	g.BitTest(asm.R(x), intTagBit)
	g.JumpIf(asm.AboveOrEqual, g.slowPath(func() {
		g.requireShape(x, g.rt.IntShape, fail)
		g.Load(scratch, asm.At(x, g.rt.BigIntOffset+bigHighOffset))
		g.Arith(asm.Or, scratch, asm.At(x, g.rt.BigIntOffset+bigFormOffset))
		g.JumpIf(asm.NotEqual, fail)
		g.Load(result, asm.At(x, g.rt.BigIntOffset))
		g.Jump(done)
	}))
	g.Move(result, x)
	g.Arith(asm.Sub, result, g.constant(ssa.IntBias))
	g.JumpIf(asm.Sign, fail)
	g.Bind(done)
	g.bind(v, result)
}

func (g *generator) unboxFloat(v *ssa.Value) {
	x := g.use(v.Args[0])
	result, done := asm.Reg(g.registers.Temporary(v)), g.NewLabel()
	fail := g.exit(v)
	ifInt := fail
	if v.Op == ssa.UnboxNumber {
		ifInt = g.slowPath(func() {
			g.Move(scratch, x)
			g.Arith(asm.Sub, scratch, g.constant(ssa.IntBias))
			g.intToFloat(result, asm.R(scratch))
			g.Jump(done)
		})
	}
	g.Test(x, asm.R(x))
	g.JumpIf(asm.NoSign, g.slowPath(func() {
		g.BitTest(asm.R(x), intTagBit)
		g.JumpIf(asm.Below, ifInt)
		g.requireShape(x, g.rt.FloatShape, fail)
		g.Load(result, asm.At(x, g.rt.FloatOffset))
		g.Float(asm.Ucomisd, result, asm.R(result))
		g.JumpIf(asm.Parity, fail)
		g.Jump(done)
	}))
	g.Move(scratch, x)
	g.ShiftImm(asm.Ror, scratch, 2)
	g.Arith(asm.Sub, scratch, g.constant(ssa.FloatBias))
	g.Move(result, scratch)
	g.Bind(done)
	g.bind(v, result)
}
