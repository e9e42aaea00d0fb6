package codegen

import (
	"unsafe"

	"github.com/krait/krait/internal/asm"
	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/jit/ssa"
)

// No value has both of the top bits set, so each of them alone tells its kind of number.
const (
	intTag    = 1 << 62 // as a signed word, every other kind is below this
	floatTag  = 1 << 63
	pastFloat = -intTag // and every float is below this
)

// What follows the low word of a boxed int. Both are zero if it fits that word.
const (
	bigHighOffset = 8
	bigFormOffset = 16
)

// allocateBox returns a slow path that has a service box x, and goes on at done.
func (g *generator) allocateBox(service unsafe.Pointer, result asm.Reg, x asm.Operand, done asm.Label) asm.Label {
	pointers := g.registers.PointerRegisters()
	return g.slowPath(func() {
		g.callService(service, x, pointers)
		g.Load(result, scratch)
		g.Jump(done)
	})
}

func (g *generator) boxInteger(v *ssa.Value) {
	x := asm.R(g.use(v.Args[0]))
	if v.Op == ssa.BoxInt && v.Args[0].Within(ssa.MinSmallInt, ssa.MaxSmallInt) {
		g.Compute(asm.Add, g.registers.Define(v), x, asm.Imm(ssa.IntBias))
		return
	}
	result, done := g.registers.Temporary(v), g.NewLabel()
	g.Compute(asm.Add, result, x, asm.Imm(ssa.IntBias))
	if v.Op == ssa.BoxInt {
		g.JumpIf(g.Compare(asm.Lt, asm.R(result), asm.Imm(intTag)), g.allocateBox(g.rt.BoxInt, result, x, done))
	} else {
		g.JumpIf(g.Compare(asm.BelowOrEq, x, asm.Imm(ssa.MaxSmallInt)).Not(), g.allocateBox(g.rt.BoxUint, result, x, done))
	}
	g.Bind(done)
	g.registers.Bind(v, result)
}

func (g *generator) boxFloat(v *ssa.Value) {
	x := asm.R(g.use(v.Args[0]))
	result, done := g.registers.Temporary(v), g.NewLabel()
	slow := g.allocateBox(g.rt.BoxFloat, result, x, done)
	g.Load(result, x)
	g.update(asm.Add, result, asm.Imm(ssa.FloatBias))
	g.update(asm.Ror, result, asm.Imm(62))
	g.JumpIf(g.Compare(asm.Lt, asm.R(result), asm.Imm(pastFloat)).Not(), slow)
	g.JumpIf(g.Compare(asm.Unordered, x, x), slow)
	g.Bind(done)
	g.registers.Bind(v, result)
}

// requireShape checks the first word of x, which is known not to be a small int.
func (g *generator) requireShape(x asm.Reg, shape unsafe.Pointer, fail asm.Label) {
	g.JumpIf(g.Compare(asm.Le, asm.R(x), asm.Imm(0)), fail)
	g.JumpIf(g.Compare(asm.Eq, native.Address(shape), asm.At(x, 0)).Not(), fail)
}

func (g *generator) unboxInt(v *ssa.Value) {
	x := g.use(v.Args[0])
	g.JumpIf(g.Test(x, intTag).Not(), g.exit(v))
	g.Compute(asm.Sub, g.registers.Define(v), asm.R(x), asm.Imm(ssa.IntBias))
}

func (g *generator) unboxUint(v *ssa.Value) {
	x := g.use(v.Args[0])
	result, done := g.registers.Temporary(v), g.NewLabel()
	fail := g.exit(v)
	g.JumpIf(g.Test(x, intTag).Not(), g.slowPath(func() {
		g.requireShape(x, g.rt.IntShape, fail)
		g.Compute(asm.Or, asm.Scratch, asm.At(x, g.rt.BigIntOffset+bigHighOffset), asm.At(x, g.rt.BigIntOffset+bigFormOffset))
		g.JumpIf(g.isZero(scratch).Not(), fail)
		g.Load(result, asm.At(x, g.rt.BigIntOffset))
		g.Jump(done)
	}))
	g.Compute(asm.Sub, result, asm.R(x), asm.Imm(ssa.IntBias))
	g.JumpIf(g.Compare(asm.Lt, asm.R(result), asm.Imm(0)), fail)
	g.Bind(done)
	g.registers.Bind(v, result)
}

func (g *generator) unboxFloat(v *ssa.Value) {
	x := g.use(v.Args[0])
	result, done := g.registers.Temporary(v), g.NewLabel()
	fail := g.exit(v)
	ifInt := fail
	if v.Op == ssa.UnboxNumber {
		ifInt = g.slowPath(func() {
			g.Compute(asm.Sub, asm.Scratch, asm.R(x), asm.Imm(ssa.IntBias))
			g.Unary(asm.IntToFloat, result, scratch)
			g.Jump(done)
		})
	}
	g.JumpIf(g.Test(x, floatTag).Not(), g.slowPath(func() {
		g.JumpIf(g.Test(x, intTag), ifInt)
		g.requireShape(x, g.rt.FloatShape, fail)
		g.Load(result, asm.At(x, g.rt.FloatOffset))
		g.JumpIf(g.Compare(asm.Unordered, asm.R(result), asm.R(result)), fail)
		g.Jump(done)
	}))
	g.Compute(asm.Ror, asm.Scratch, asm.R(x), asm.Imm(2))
	g.update(asm.Sub, asm.Scratch, asm.Imm(ssa.FloatBias))
	g.Load(result, scratch)
	g.Bind(done)
	g.registers.Bind(v, result)
}
