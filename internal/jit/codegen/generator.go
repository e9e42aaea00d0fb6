// Package codegen turns SSA into machine code, in one pass together with register allocation. It is
// written against asm.Assembler, and knows nothing of the processor behind that.
//
// A function is called with its arguments from asm.Arg0 on, returns a tagged value in asm.Arg0, and
// preserves no other register. Its frame is only slots, from SP up. After the blocks come the slow
// paths and the exits.
package codegen

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/krait/krait/internal/asm"
	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/jit/regalloc"
	"github.com/krait/krait/internal/jit/ssa"
)

var scratch = asm.R(asm.Scratch)

// ErrTooLarge says that a function needs more stack or more code than one may have.
var ErrTooLarge = errors.New("function too large")

type generator struct {
	asm.Assembler
	registers *regalloc.Allocator
	rt        *ssa.Runtime
	stubs     *native.Stubs
	code      *native.Code
	isShared  bool
	listing   *Listing // nil unless the code is to be shown

	start     asm.Label
	labels    []asm.Label  // by block index
	following []*ssa.Block // the blocks still to emit
	slowPaths []func()
	exits     []exit
}

type exit struct {
	label    asm.Label
	site     *native.Site
	snapshot *regalloc.Snapshot
}

// Compile generates and installs a function that has been optimised. The Info of each of its sites is
// a *regalloc.Snapshot.
func Compile(f *ssa.Func, stubs *native.Stubs) (*native.Code, error) {
	g := generate(f, native.NewAssembler(), stubs, nil)
	if g.code.FrameWords > native.MaxFrameWords || g.Len() >= asm.MaxCodeSize {
		return nil, ErrTooLarge
	}
	return g.code, g.code.Install(g)
}

func generate(f *ssa.Func, a asm.Assembler, stubs *native.Stubs, listing *Listing) *generator {
	g := &generator{Assembler: a, rt: f.Runtime, stubs: stubs, code: &native.Code{Keep: f.Keep}, isShared: f.Shared, listing: listing}
	ints, floats := g.Registers()
	machine := regalloc.Machine{Ints: 1<<ints - 1, Floats: (1<<floats - 1) << asm.F0, Move: g.move}
	ownSlot := largestSlice(f)
	g.code.FirstSpill = ownSlot + 1
	g.registers = regalloc.New(f, machine, g.code.FirstSpill)
	for range f.Blocks {
		g.labels = append(g.labels, g.NewLabel())
	}

	g.mark(nil, "entry")
	g.start = g.Here()
	g.Enter()
	g.OpenFrame()
	// A frame keeps its code alive.
	g.Store(pointerSlot(int32(ownSlot)), native.Address(unsafe.Pointer(g.code)))
	for g.following = g.registers.Order(); len(g.following) > 0; {
		b := g.following[0]
		g.following = g.following[1:]
		if b.IsHeader() && !b.Cold {
			g.Align(16)
		}
		g.Bind(g.labels[b.Index])
		g.registers.Emit(b, g.instruction)
	}
	g.finish()
	g.registers.Close()
	detacher := ssa.NewDetacher(f)
	for _, e := range g.exits {
		e.snapshot.Detach(detacher)
	}
	return g
}

func (g *generator) finish() {
	g.mark(nil, "slow paths")
	for _, emit := range g.slowPaths {
		emit()
	}
	g.mark(nil, "exits")
	for _, e := range g.exits {
		g.Bind(e.label)
		e.site.Exit = int32(g.Len())
		g.Load(asm.Scratch, native.Address(unsafe.Pointer(e.site)))
		g.JumpAddress(g.stubs.Exit)
		g.code.Keep = append(g.code.Keep, e.site)
	}
	g.mark(nil, "constants")
	g.code.FrameWords = g.Finish(8*g.registers.FrameWords()) / 8
}

func (g *generator) instruction(v *ssa.Value) {
	g.mark(v, "")
	switch v.Op {
	case ssa.Param:
		g.registers.Bind(v, asm.Arg0+asm.Reg(v.Aux))
	case ssa.Add, ssa.Sub, ssa.Mul, ssa.And, ssa.Or, ssa.Xor, ssa.FAdd, ssa.FSub, ssa.FMul, ssa.FDiv:
		g.binary(v)
	case ssa.Shl, ssa.Sar, ssa.Shr:
		g.shift(v)
	case ssa.AddChecked, ssa.SubChecked, ssa.MulChecked, ssa.FloatToInt:
		g.checked(v)
	case ssa.FloorDiv, ssa.FloorMod, ssa.UDiv, ssa.UMod:
		g.divide(v)
	case ssa.FSqrt, ssa.FNeg, ssa.FAbs, ssa.IntToFloat:
		g.unary(v)
	case ssa.Compare:
		holds := g.condition(v)
		g.Set(holds, g.registers.Define(v))
	case ssa.Select:
		g.choose(v, g.operand(v.Args[1]), g.operand(v.Args[2]))
	case ssa.BoxInt, ssa.BoxUint:
		g.boxInteger(v)
	case ssa.BoxFloat:
		g.boxFloat(v)
	case ssa.BoxBool:
		g.choose(v, native.Address(g.rt.True), native.Address(g.rt.False))
	case ssa.UnboxInt:
		g.unboxInt(v)
	case ssa.UnboxUint:
		g.unboxUint(v)
	case ssa.UnboxFloat, ssa.UnboxNumber:
		g.unboxFloat(v)
	case ssa.Inside:
		base := asm.R(g.use(v.Args[0]))
		g.Compute(asm.Add, g.registers.Define(v), base, asm.Imm(v.Args[1].Aux))
	case ssa.Load:
		g.load(v)
	case ssa.Store:
		g.store(v)
	case ssa.Alloc:
		g.alloc(v)
	case ssa.CallGo:
		g.callGo(v)
	case ssa.Call:
		g.call(v)
	default:
		g.control(v)
	}
}

func (g *generator) control(v *ssa.Value) {
	switch v.Op {
	case ssa.Guard:
		holds := g.condition(v)
		g.JumpIf(holds.Not(), g.exit(v))
	case ssa.CheckStack:
		g.JumpIf(g.Compare(asm.Below, asm.R(asm.SP), asm.At(asm.Context, native.LimitOffset)), g.exit(v))
	case ssa.Poll:
		g.poll(v)
	case ssa.Exit:
		g.Jump(g.exit(v))
	case ssa.Return:
		g.Load(asm.Arg0, g.operand(v.Args[0]))
		g.CloseFrame()
		g.Ret()
	case ssa.Jump:
		g.registers.Jump()
		g.goTo(v.Block.Succs[0])
	case ssa.Branch:
		holds, yes, no := g.condition(v), v.Block.Succs[0], v.Block.Succs[1]
		g.registers.Branch()
		if len(g.following) > 0 && g.following[0] == yes || no.Cold && !yes.Cold {
			holds, yes, no = holds.Not(), no, yes
		}
		if g.registers.IsEmpty(yes) {
			yes = yes.Succs[0]
		}
		g.JumpIf(holds, g.labels[yes.Index])
		g.goTo(no)
	default:
		panic("codegen: cannot generate " + v.Op.String())
	}
}

// goTo jumps to a block, unless falling through comes to the same.
func (g *generator) goTo(to *ssa.Block) {
	for _, b := range g.following {
		if b == to {
			return
		}
		if !g.registers.IsEmpty(b) || b.Succs[0] != to {
			break
		}
	}
	g.Jump(g.labels[to.Index])
}

// exit returns the label that abandons the function in v's state, with registers as they are now.
func (g *generator) exit(v *ssa.Value) asm.Label {
	held := g.registers.HeldOperands(v.State)
	if n := len(g.exits); n > 0 {
		if last := g.exits[n-1].snapshot; last.State == v.State && last.Call == nil && slices.Equal(last.Held, held) {
			return g.exits[n-1].label
		}
	}
	return g.newExit(&regalloc.Snapshot{State: v.State, Held: held}).label
}

func (g *generator) newExit(snapshot *regalloc.Snapshot) exit {
	e := exit{g.NewLabel(), &native.Site{Code: g.code, Info: snapshot}, snapshot}
	for _, held := range snapshot.Held {
		if held.Value.Type == ssa.Tagged {
			e.site.PointerRegisters |= 1 << held.Register
		}
	}
	g.exits = append(g.exits, e)
	return e
}

// slowPath returns the label of code that emit writes after the blocks. It must not use the allocator.
func (g *generator) slowPath(emit func()) asm.Label {
	label := g.NewLabel()
	g.slowPaths = append(g.slowPaths, func() {
		g.Bind(label)
		emit()
	})
	return label
}

func pointerSlot(index int32) asm.Operand { return asm.At(asm.SP, 8*index+native.PointerHalf) }

func operandAt(at regalloc.Location) asm.Operand {
	switch {
	case at.Kind == regalloc.InRegister:
		return asm.R(asm.Reg(at.Index))
	case at.Kind == regalloc.InRawSlot:
		return asm.At(asm.SP, 8*at.Index)
	case at.Kind == regalloc.InPointerSlot:
		return pointerSlot(at.Index)
	case at.Value.Op == ssa.Host:
		return asm.R(asm.Host)
	case at.Value.Op == ssa.Context:
		return asm.R(asm.Context)
	}
	return asm.Imm(at.Value.Aux)
}

func (g *generator) move(to, from regalloc.Location) {
	if to.Kind == regalloc.InRegister {
		g.Load(asm.Reg(to.Index), operandAt(from))
	} else {
		g.Store(operandAt(to), operandAt(from))
	}
}

// operand is v wherever it is.
func (g *generator) operand(v *ssa.Value) asm.Operand { return operandAt(g.registers.Locate(v)) }

// use puts v in a register.
func (g *generator) use(v *ssa.Value) asm.Reg {
	if v.Op == ssa.Host || v.Op == ssa.Context {
		return g.operand(v).Base
	}
	return g.registers.Use(v)
}
