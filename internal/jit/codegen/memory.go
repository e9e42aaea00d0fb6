package codegen

import (
	"github.com/krait/krait/internal/asm"
	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/jit/ssa"
)

// address is the location that a Load or Store names with a base and perhaps an index.
func (g *generator) address(v *ssa.Value, parts []*ssa.Value) asm.Operand {
	address := asm.At(g.use(parts[0]), int32(v.Aux))
	if len(parts) > 1 {
		address = asm.Indexed(address.Base, g.use(parts[1]), int32(v.Aux))
	}
	// The thread's own fields need no order. What never changes was written before the release of the
	// pointer that leads to it.
	address.Ordered = g.isShared && parts[0].Op != ssa.Host && parts[0].Op != ssa.Context && (v.Op == ssa.Store || v.Alias != ssa.Immutable)
	return address.Sized(v.Width)
}

func (g *generator) load(v *ssa.Value) {
	address := g.address(v, v.Args)
	g.Load(g.registers.Define(v), address)
}

func (g *generator) store(v *ssa.Value) {
	last := len(v.Args) - 1
	address, value := g.address(v, v.Args[:last]), v.Args[last]
	if value.Type == ssa.Tagged && !v.Fresh {
		shaded := g.NewLabel()
		g.JumpIf(g.isZero(asm.At(asm.Context, native.MarkingOffset).Sized(4)).Not(), g.slowPath(func() {
			g.Load(asm.Scratch, address)
			g.CallAddress(g.stubs.Barrier)
			g.Jump(shaded)
		}))
		g.Bind(shaded)
	}
	g.Store(address, g.operand(value))
}

// alloc takes the first object in a pool, whose link the first field then overwrites.
func (g *generator) alloc(v *ssa.Value) {
	layout := v.Ref.(*ssa.Layout)
	pool := asm.At(asm.Context, native.PoolsOffset+8*int32(layout.Pool))
	result := g.registers.Temporary(v)
	pointers, retry := g.registers.PointerRegisters(), g.Here()
	g.Load(result, pool)
	g.JumpIf(g.isZero(asm.R(result)), g.slowPath(func() {
		g.callService(layout.Refill, asm.Imm(int64(layout.Pool)), pointers)
		g.Jump(retry)
	}))
	g.Store(pool, asm.At(result, 0))
	for i, field := range layout.Fields {
		if value := v.Args[i]; i == 0 || !value.Is(0) {
			g.Store(asm.At(result, field.Offset).Sized(field.Width), g.operand(value))
		}
	}
	g.registers.Bind(v, result)
}
