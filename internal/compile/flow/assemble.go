package flow

import (
	"bytes"
	"slices"

	bc "github.com/krait/krait/internal/bytecode"
)

// Assemble optimises the graph and completes code with its instructions, constants, tables and
// stack size. The signature, flags, first line and LocalKinds must be set. Until now a cell or
// free variable is known by its index in cellSlots, which gives its place among the locals.
func (g *Graph) Assemble(code *bc.Code, cellSlots []int, disabled PassSet) {
	g.optimize(disabled)
	g.resolveLines()
	g.checkUnboundLocals(code.ParamCount(), code.CountLocals(bc.LocalFast))
	g.expandJumpIfs()
	code.StackSize = g.measureStack()
	g.lower(cellSlots)
	g.addPrologue(code)
	if disabled&PassNamed("nops") == 0 {
		removeNops(g)
	}
	g.orientJumps()
	for g.resolveJumps() {
	}
	g.encode(code)
	code.Consts = g.Consts.Values
}

// lower replaces the pseudo-instructions, except for Jump and JumpNoInterrupt.
func (g *Graph) lower(cellSlots []int) {
	for b := g.entry; b != nil; b = b.next {
		for i := range b.instrs {
			switch in := &b.instrs[i]; in.Op {
			case bc.SetupFinally, bc.SetupCleanup, bc.SetupWith:
				in.remove()
			case bc.StoreFastMaybeNull:
				in.Op = bc.StoreFast
			case bc.LoadConst:
				g.useSmallInt(in)
			case bc.LoadClosure:
				in.set(bc.LoadFast, int32(cellSlots[in.Arg]))
			case bc.LoadDeref, bc.StoreDeref, bc.DeleteDeref, bc.LoadFromDictOrDeref, bc.MakeCell:
				in.Arg = int32(cellSlots[in.Arg])
			}
		}
	}
}

// expandJumpIfs makes each jump that keeps its value test a copy of it.
func (g *Graph) expandJumpIfs() {
	for b := g.entry; b != nil; b = b.next {
		if op := b.opAt(len(b.instrs) - 1); op != bc.JumpIfFalse && op != bc.JumpIfTrue {
			continue
		}
		jump, test := *b.last(), *b.last()
		b.last().set(bc.Copy, 1)
		test.set(bc.ToBool, 0)
		if jump.Op == bc.JumpIfFalse {
			jump.Op = bc.PopJumpIfFalse
		} else {
			jump.Op = bc.PopJumpIfTrue
		}
		g.insertAfter(b, test, jump)
	}
}

// addPrologue sets up cells, and makes resumable code return its generator.
func (g *Graph) addPrologue(code *bc.Code) {
	var prologue []Instr
	if free := code.CountLocals(bc.LocalFree); free > 0 {
		prologue = append(prologue, Instr{Op: bc.CopyFreeVars, Arg: int32(free), Loc: bc.NoLocation})
	}
	for slot, kind := range code.LocalKinds {
		if kind&bc.LocalCell != 0 {
			prologue = append(prologue, Instr{Op: bc.MakeCell, Arg: int32(slot), Loc: bc.NoLocation})
		}
	}
	if code.Flags&bc.FlagsResumable != 0 {
		loc := bc.Location{Line: int32(code.FirstLine), EndLine: int32(code.FirstLine), Col: -1, EndCol: -1}
		prologue = append(prologue, Instr{Op: bc.ReturnGenerator, Loc: loc}, Instr{Op: bc.PopTop, Loc: loc})
	}
	g.entry.instrs = slices.Insert(g.entry.instrs, 0, prologue...)
}

// orientJumps chooses the forward or backward form of each jump. A conditional jump only goes
// forward, and is followed by NotTaken, where monitoring sees that branch.
func (g *Graph) orientJumps() {
	for b := g.entry; b != nil; b = b.next {
		b.marked = false
	}
	for b := g.entry; b != nil; b = b.next {
		b.marked = true
		jump := b.jump()
		if jump == nil {
			continue
		}
		backward := jump.Target.marked
		switch {
		case jump.isGoto() && !backward:
			jump.Op = bc.JumpForward
		case jump.Op == bc.Jump:
			jump.Op = bc.JumpBackward
		case jump.Op == bc.JumpNoInterrupt:
			jump.Op = bc.JumpBackwardNoInterrupt
		case jump.Op == bc.ForIter || jump.Op == bc.Send:
		case backward:
			notTaken, back := *jump, *jump
			notTaken.set(bc.NotTaken, 0)
			back.Op = bc.Jump
			jump.Op, jump.Target = oppositeJump(jump.Op), b.next
			g.insertAfter(b, notTaken, back)
		default:
			notTaken := *jump
			notTaken.set(bc.NotTaken, 0)
			g.insertAfter(b, notTaken)
		}
	}
}

func oppositeJump(op bc.Op) bc.Op {
	switch op {
	case bc.PopJumpIfFalse:
		return bc.PopJumpIfTrue
	case bc.PopJumpIfTrue:
		return bc.PopJumpIfFalse
	case bc.PopJumpIfNone:
		return bc.PopJumpIfNotNone
	}
	return bc.PopJumpIfNone
}

// resolveJumps lays the blocks out and sets each jump's distance. It reports whether a jump
// outgrew its room, which moves the code after it.
func (g *Graph) resolveJumps() (grew bool) {
	offset := 0
	for b := g.entry; b != nil; b = b.next {
		b.offset = int32(offset)
		for i := range b.instrs {
			offset += bc.Size(b.instrs[i].Op, int(b.instrs[i].Arg))
		}
	}
	for b := g.entry; b != nil; b = b.next {
		end := b.offset
		for i := range b.instrs {
			in := &b.instrs[i]
			size := bc.Size(in.Op, int(in.Arg))
			end += int32(size)
			if in.Target != nil {
				in.Arg = max(in.Target.offset-end, end-in.Target.offset) / 2
				grew = grew || bc.Size(in.Op, int(in.Arg)) != size
			}
		}
	}
	return grew
}

func (g *Graph) encode(code *bc.Code) {
	out := g.arena.code[:0]
	lines := bc.LineWriter{Table: g.arena.lines[:0], Line: int32(code.FirstLine)}
	loc, locStart := bc.NoLocation, 0
	var handler *Block
	handlerStart := 0
	for in := range g.instrs {
		if in.Loc != loc {
			lines.Add(loc, len(out)-locStart)
			loc, locStart = in.Loc, len(out)
		}
		if in.Handler != handler {
			code.ExceptionTable = appendRange(code.ExceptionTable, handler, handlerStart, len(out))
			handler, handlerStart = in.Handler, len(out)
		}
		out = bc.Append(out, in.Op, int(in.Arg))
	}
	lines.Add(loc, len(out)-locStart)
	code.ExceptionTable = appendRange(code.ExceptionTable, handler, handlerStart, len(out))
	code.Instructions, code.LineTable = bytes.Clone(out), bytes.Clone(lines.Table)
	g.arena.code, g.arena.lines = out, lines.Table
}

func appendRange(table []byte, handler *Block, start, end int) []byte {
	if handler == nil || handler.depth < 0 {
		return table
	}
	depth := int(handler.depth) - 1
	if handler.lasti {
		depth--
	}
	return bc.AppendHandler(table, bc.Handler{Start: start, End: end, Target: int(handler.offset), Depth: depth, Lasti: handler.lasti})
}
