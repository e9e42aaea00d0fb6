package amd64

import (
	"github.com/krait/krait/internal/asm"
	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/jit/ssa"
)

// address is the location that a Load or Store names with a base and perhaps an index.
func (g *generator) address(v *ssa.Value, parts []*ssa.Value) asm.Operand {
	base := g.use(parts[0])
	if len(parts) == 1 {
		return asm.At(base, int32(v.Aux))
	}
	return asm.Indexed(base, g.use(parts[1]), asm.Width(v.Width), int32(v.Aux))
}

func (g *generator) store(v *ssa.Value) {
	last := len(v.Args) - 1
	address, value := g.address(v, v.Args[:last]), v.Args[last]
	if value.Type == ssa.Tagged && !v.Fresh {
		shaded := g.NewLabel()
		g.ArithImm(asm.Cmp, 4, asm.At(native.ContextRegister, native.MarkingOffset), 0)
		g.JumpIf(asm.NotEqual, g.slowPath(func() {
			g.Load(scratch, address)
			g.CallAddress(g.stubs.Barrier)
			g.Jump(shaded)
		}))
		g.Bind(shaded)
	}
	g.copyTo(asm.Width(v.Width), address, g.registers.Locate(value))
}

// alloc takes the first object in a pool, whose link the first field then overwrites.
func (g *generator) alloc(v *ssa.Value) {
	layout := v.Ref.(*ssa.Layout)
	pool := asm.At(native.ContextRegister, native.PoolsOffset+8*int32(layout.Pool))
	result := asm.Reg(g.registers.Temporary(v))
	pointers, retry := g.registers.PointerRegisters(), g.Here()
	g.Load(result, pool)
	g.Test(result, asm.R(result))
	g.JumpIf(asm.Equal, g.slowPath(func() {
		g.StoreImm(8, g.serviceOperand(), int32(layout.Pool))
		g.callService(layout.Refill, pointers)
		g.Jump(retry)
	}))
	g.Load(scratch, asm.At(result, 0))
	g.Store(8, pool, scratch)
	for i, field := range layout.Fields {
		if value := v.Args[i]; i == 0 || !value.Is(0) {
			g.copyTo(asm.Width(field.Width), asm.At(result, field.Offset), g.registers.Locate(value))
		}
	}
	g.bind(v, result)
}
