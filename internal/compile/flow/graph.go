// Package flow is the compiler's back end: a control-flow graph of bytecode, the passes that
// improve it, and the assembler that turns it into a code object.
//
// Blocks form one list in layout order, and a jump can only be the last instruction of a block.
// Each instruction records the handler that protects it, so code can be moved and copied freely.
// The Setup pseudo-instructions only mark the stack depth that a handler unwinds to. Passes delete
// an instruction by turning it into a Nop, which survives only if tracing would miss its line.
package flow

import (
	"slices"

	bc "github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile/constant"
)

// Instr is an instruction. One without a line inherits the location of the code that leads to it.
type Instr struct {
	Op      bc.Op
	Arg     int32
	Loc     bc.Location
	Target  *Block // of a jump or a Setup
	Handler *Block
}

func (in *Instr) set(op bc.Op, arg int32) { in.Op, in.Arg, in.Target = op, arg, nil }

// remove deletes the instruction but keeps its line.
func (in *Instr) remove() { in.set(bc.Nop, 0) }

// erase deletes the instruction and its line.
func (in *Instr) erase() {
	in.remove()
	in.Loc = bc.NoLocation
}

func (in *Instr) isGoto() bool {
	return in.Op == bc.Jump || in.Op == bc.JumpNoInterrupt
}

// Block is a run of instructions that is entered only at its start.
type Block struct {
	instrs []Instr
	next   *Block
	outer  *Block // of a handler: the one that was in force before it

	predecessors int32 // ways in from reachable code; see countPredecessors
	depth        int32 // of the stack on entry; -1 if unreachable
	offset       int32
	lasti        bool // as a handler, it receives the offset of the raising instruction
	marked       bool // scratch for one traversal
	unbound      uint64
}

func (b *Block) last() *Instr {
	if len(b.instrs) == 0 {
		return nil
	}
	return &b.instrs[len(b.instrs)-1]
}

// jump is the block's last instruction if that is a jump.
func (b *Block) jump() *Instr {
	if in := b.last(); in != nil && in.Op.Jumps() {
		return in
	}
	return nil
}

func (b *Block) fallsThrough() bool {
	in := b.last()
	return b.next != nil && (in == nil || !in.Op.EndsFlow())
}

// exits reports whether the block ends by returning or raising.
func (b *Block) exits() bool {
	in := b.last()
	return in != nil && in.Op.EndsFlow() && in.Target == nil
}

func (b *Block) hasLine() bool {
	for i := range b.instrs {
		if b.instrs[i].Loc.Line >= 0 {
			return true
		}
	}
	return false
}

// skipEmpty is the first block from b onwards that has instructions, or nil.
func (b *Block) skipEmpty() *Block {
	for b != nil && len(b.instrs) == 0 {
		b = b.next
	}
	return b
}

// Graph is the code of one function, class body or module.
type Graph struct {
	Consts constant.Pool
	// Handler protects the instructions emitted from now on.
	Handler *Block

	arena       *Arena
	entry, tail *Block
	work        []*Block // scratch for traversals
}

// Start makes the graph empty and ready for instructions. Its storage comes from arena.
func (g *Graph) Start(arena *Arena) {
	g.arena = arena
	g.entry = g.NewBlock()
	g.tail = g.entry
}

// NewBlock makes a block that can be jumped to before it is placed.
func (g *Graph) NewBlock() *Block { return g.arena.block() }

// Place appends b to the layout and continues emitting there.
func (g *Graph) Place(b *Block) {
	n := len(g.tail.instrs)
	b.instrs, g.tail.instrs = g.tail.instrs[n:], g.tail.instrs[:n:n]
	g.tail.next, g.tail = b, b
}

// Emit appends an instruction.
func (g *Graph) Emit(loc bc.Location, op bc.Op, arg int, target *Block) {
	if in := g.tail.last(); in != nil && in.Op.EndsBlock() {
		g.Place(g.NewBlock())
	}
	b := g.tail
	if len(b.instrs) == cap(b.instrs) {
		b.instrs = g.arena.grow(b.instrs)
	}
	b.instrs = append(b.instrs, Instr{op, int32(arg), loc, target, g.Handler})
}

// Protect emits a Setup and makes a new handler protect what follows.
func (g *Graph) Protect(loc bc.Location, setup bc.Op) *Block {
	handler := g.NewBlock()
	handler.lasti, handler.outer = setup != bc.SetupFinally, g.Handler
	g.Emit(loc, setup, 0, handler)
	g.Handler = handler
	return handler
}

// ProtectAll is like Protect, but also covers the one instruction that has been emitted.
func (g *Graph) ProtectAll() *Block {
	handler := g.Protect(bc.NoLocation, bc.SetupCleanup)
	first := g.entry.instrs
	first[0], first[1] = first[1], first[0]
	first[1].Handler = handler
	return handler
}

// Unprotect ends the innermost protected range.
func (g *Graph) Unprotect(loc bc.Location) {
	g.Emit(loc, bc.Nop, 0, nil)
	g.Handler = g.Handler.outer
}

// PlaceHandler places a block that Protect made. It lies outside the range that it handles.
func (g *Graph) PlaceHandler(handler *Block) {
	g.Place(handler)
	g.Handler = handler.outer
}

// Last is the instruction that always runs just before the next one emitted, or nil.
func (g *Graph) Last() *Instr { return g.tail.last() }

// Position is a place between two instructions.
type Position struct {
	block *Block
	index int
}

// Here is the position after the last instruction emitted.
func (g *Graph) Here() Position { return Position{g.tail, len(g.tail.instrs)} }

// EmitAt inserts the straight-line code that emit produces at an earlier position.
func (g *Graph) EmitAt(at Position, emit func()) {
	tail := g.tail
	g.tail = &Block{}
	emit()
	at.block.instrs = slices.Insert(at.block.instrs, at.index, g.tail.instrs...)
	g.tail = tail
}

// insertAfter adds a block with the given instructions to the layout.
func (g *Graph) insertAfter(b *Block, instrs ...Instr) *Block {
	added := g.NewBlock()
	added.instrs = append(g.arena.instrs(len(instrs)), instrs...)
	added.next, b.next = b.next, added
	return added
}

// dropEmptyBlocks merges the labels that stand at the same place.
func (g *Graph) dropEmptyBlocks() {
	for b := g.entry; b != nil; b = b.next {
		if jump := b.jump(); jump != nil {
			jump.Target = jump.Target.skipEmpty()
		}
		b.next = b.next.skipEmpty()
	}
}

// countPredecessors counts the edges into each block from code that can run.
func (g *Graph) countPredecessors() {
	for b := g.entry; b != nil; b = b.next {
		b.predecessors = 0
	}
	g.reach(g.entry)
	for b := g.pop(); b != nil; b = g.pop() {
		if b.fallsThrough() {
			g.reach(b.next)
		}
		for i := range b.instrs {
			if in := &b.instrs[i]; in.Target != nil && in.Op != bc.EndAsyncFor {
				g.reach(in.Target)
			}
		}
	}
}

func (g *Graph) reach(b *Block) {
	if b.predecessors++; b.predecessors == 1 {
		g.work = append(g.work, b)
	}
}

// pop takes a block from the work list, or gives nil.
func (g *Graph) pop() *Block {
	if len(g.work) == 0 {
		return nil
	}
	b := g.work[len(g.work)-1]
	g.work = g.work[:len(g.work)-1]
	return b
}

// instrs yields every instruction in layout order.
func (g *Graph) instrs(yield func(*Instr) bool) {
	for b := g.entry; b != nil; b = b.next {
		for i := range b.instrs {
			if !yield(&b.instrs[i]) {
				return
			}
		}
	}
}
