// Package amd64 turns SSA into machine code for amd64, in one pass together with register allocation.
//
// A function is called with its arguments in native.ArgumentRegisters, returns a tagged value in AX,
// and preserves no other register. Its frame is only slots, from SP up. After the blocks come the slow
// paths, the exits, and the constants too wide for an instruction.
package amd64

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/krait/krait/internal/asm"
	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/jit/regalloc"
	"github.com/krait/krait/internal/jit/ssa"
)

const (
	scratch      = native.Scratch
	floatScratch = native.FloatScratch

	intRegisters   = 0xFFFF &^ (1<<asm.SP | 1<<scratch | 1<<native.HostRegister | 1<<native.ContextRegister)
	floatRegisters = 0xFFFF0000 &^ (1 << floatScratch)
)

// ErrFrameTooLarge says that a function needs more stack than one frame may have.
var ErrFrameTooLarge = errors.New("stack frame too large")

type generator struct {
	asm.Assembler
	registers *regalloc.Allocator
	rt        *ssa.Runtime
	stubs     *native.Stubs
	code      *native.Code
	listing   *Listing // nil unless the code is to be shown

	start      asm.Label
	labels     []asm.Label  // by block index
	following  []*ssa.Block // the blocks still to emit
	slowPaths  []func()
	exits      []exit
	constants  []constant
	frameSizes []int // where the size of the frame has to be filled in
}

type exit struct {
	label    asm.Label
	site     *native.Site
	snapshot *regalloc.Snapshot
}

type constant struct {
	label asm.Label
	bits  int64
}

// Compile generates and installs a function that has been optimised. The Info of each of its sites is
// a *regalloc.Snapshot.
func Compile(f *ssa.Func, stubs *native.Stubs) (*native.Code, error) {
	g := generate(f, stubs, nil)
	if g.code.FrameWords > native.MaxFrameWords {
		return nil, ErrFrameTooLarge
	}
	return g.code, g.code.Install(g.Len(), g.Link)
}

func generate(f *ssa.Func, stubs *native.Stubs, listing *Listing) *generator {
	g := &generator{rt: f.Runtime, stubs: stubs, code: &native.Code{Keep: f.Keep}, listing: listing}
	machine := regalloc.Machine{Ints: intRegisters, Floats: floatRegisters, Spare: uint8(floatScratch), Move: g.move}
	ownSlot := largestSlice(f)
	g.code.FirstSpill = ownSlot + 1
	g.registers = regalloc.New(f, machine, g.code.FirstSpill)
	for range f.Blocks {
		g.labels = append(g.labels, g.NewLabel())
	}

	g.mark(nil, "entry")
	g.start = g.Here()
	g.adjustStack(asm.Sub)
	// A frame keeps its code alive.
	g.MoveImm(scratch, addressOf(unsafe.Pointer(g.code)))
	g.Store(8, asm.At(asm.SP, native.PointerHalf+8*int32(ownSlot)), scratch)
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
		g.MoveImm(scratch, int64(uintptr(unsafe.Pointer(e.site))))
		g.JumpAddress(g.stubs.Exit)
		g.code.Keep = append(g.code.Keep, e.site)
	}
	g.mark(nil, "constants")
	g.Align(8)
	for _, c := range g.constants {
		g.Bind(c.label)
		g.Word(uint64(c.bits))
	}
	g.code.FrameWords = g.registers.FrameWords()
	for _, at := range g.frameSizes {
		g.Patch32(at, 8*int32(g.code.FrameWords))
	}
}

func (g *generator) adjustStack(op asm.Arith) {
	g.ArithImm32(op, 8, asm.R(asm.SP), 0)
	g.frameSizes = append(g.frameSizes, g.Len()-4)
}

func (g *generator) instruction(v *ssa.Value) {
	g.mark(v, "")
	switch op := v.Op; {
	case op == ssa.Param:
		g.bind(v, native.ArgumentRegisters[v.Aux])
	case ssa.Add <= op && op <= ssa.UMod:
		g.integer(v)
	case ssa.FAdd <= op && op <= ssa.FloatToInt:
		g.float(v)
	case ssa.BoxInt <= op && op <= ssa.UnboxNumber:
		g.boxing(v)
	case op == ssa.Compare:
		g.Set(g.condition(v), scratch)
		g.LoadUnsigned(1, g.define(v), asm.R(scratch))
	case op == ssa.Select:
		g.choose(v)
	case op == ssa.Inside:
		address := asm.At(g.use(v.Args[0]), int32(v.Args[1].Aux))
		g.Lea(g.define(v), address)
	case op == ssa.Load:
		address := g.address(v, v.Args)
		g.LoadUnsigned(asm.Width(v.Width), g.define(v), address)
	case op == ssa.Store:
		g.store(v)
	case op == ssa.Alloc:
		g.alloc(v)
	case op == ssa.CallGo:
		g.callGo(v)
	case op == ssa.Call:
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
		g.Arith(asm.Cmp, asm.SP, asm.At(native.ContextRegister, native.LimitOffset))
		g.JumpIf(asm.Below, g.exit(v))
	case ssa.Poll:
		g.poll(v)
	case ssa.Exit:
		g.Jump(g.exit(v))
	case ssa.Return:
		g.move(regalloc.At(uint8(asm.AX)), g.registers.Locate(v.Args[0]))
		g.adjustStack(asm.Add)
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
		panic("amd64: cannot generate " + v.Op.String())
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

// constant is a word of memory that holds the bits.
func (g *generator) constant(bits int64) asm.Operand {
	i := slices.IndexFunc(g.constants, func(c constant) bool { return c.bits == bits })
	if i < 0 {
		i, g.constants = len(g.constants), append(g.constants, constant{g.NewLabel(), bits})
	}
	return asm.AtLabel(g.constants[i].label)
}

func addressOf(p unsafe.Pointer) int64 { return int64(uintptr(p)) }

func (g *generator) operandAt(at regalloc.Location) asm.Operand {
	switch {
	case at.Kind == regalloc.InRegister:
		return asm.R(asm.Reg(at.Index))
	case at.Kind == regalloc.InRawSlot:
		return asm.At(asm.SP, 8*at.Index)
	case at.Kind == regalloc.InPointerSlot:
		return asm.At(asm.SP, 8*at.Index+native.PointerHalf)
	case at.Value.Op == ssa.Host:
		return asm.R(native.HostRegister)
	case at.Value.Op == ssa.Context:
		return asm.R(native.ContextRegister)
	}
	return g.constant(at.Value.Aux)
}

func (g *generator) move(to, from regalloc.Location) { g.copyTo(8, g.operandAt(to), from) }

// copyTo may use the scratch register, and leaves the flags alone.
func (g *generator) copyTo(w asm.Width, to asm.Operand, from regalloc.Location) {
	r, toRegister := to.Register()
	if !toRegister {
		r = scratch
	}
	if v := from.Value; v != nil && v.IsConst() && !r.IsFloat() {
		if !toRegister && (w < 8 || asm.FitsInt32(v.Aux)) {
			g.StoreImm(w, to, int32(v.Aux))
			return
		}
		g.MoveImm(r, v.Aux)
	} else if source, fromRegister := g.operandAt(from).Register(); fromRegister && !toRegister {
		r = source
	} else {
		g.Load(r, g.operandAt(from))
	}
	if !toRegister {
		g.Store(w, to, r)
	}
}

// operand is v wherever it is.
func (g *generator) operand(v *ssa.Value) asm.Operand { return g.operandAt(g.registers.Locate(v)) }

func (g *generator) use(v *ssa.Value) asm.Reg {
	if v.Op == ssa.Host || v.Op == ssa.Context {
		r, _ := g.operand(v).Register()
		return r
	}
	return asm.Reg(g.registers.Use(v))
}

func (g *generator) define(v *ssa.Value) asm.Reg { return asm.Reg(g.registers.Define(v)) }

func (g *generator) bind(v *ssa.Value, r asm.Reg) { g.registers.Bind(v, uint8(r)) }

// immediate returns v if an instruction can hold it.
func immediate(v *ssa.Value) (int32, bool) { return int32(v.Aux), v.IsConst() && asm.FitsInt32(v.Aux) }
