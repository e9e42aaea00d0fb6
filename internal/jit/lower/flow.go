package lower

import (
	"slices"

	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/regcode"
)

// After this many failures of guards moved out of a loop, its guards stay where they are.
const maxHoistFailures = 3

// A flow is the graph of the instructions that a frame can reach in machine code.
type flow struct {
	nodes      []node
	order      []int // reverse postorder
	start, end int   // instructions outside this range are left to the interpreter
}

type node struct {
	preds            []int
	visited, onStack bool
	latches          []int // the instructions that close a loop here
	arrivals         join

	header *ssa.Block
	phis   []*ssa.Value // for each register, or nil
}

// isCovered reports whether an instruction is translated, or else is an exit.
func (fr *frame) isCovered(pc int) bool {
	switch op := fr.Instructions[pc].Op; {
	case pc < fr.flow.start || pc >= fr.flow.end:
		return false
	case isLeftToInterpreter(op):
		return false
	case op <= regcode.CopyFree, op == regcode.Jump, op == regcode.Loop, op == regcode.Return, op == regcode.Finish,
		op == regcode.MakeGenerator:
		return true // these need no feedback
	}
	return fr.Sites[pc].Samples > 0
}

func (fr *frame) successors(pc int) (next [2]int, count int) {
	in := &fr.Instructions[pc]
	op := in.Op
	if !fr.isCovered(pc) || fr.consumer == nil && (op == regcode.Yield || op == regcode.MakeGenerator) {
		return next, 0
	}
	if op.Jumps() {
		next[count], count = in.Target(), count+1
	}
	if !op.EndsFlow() {
		next[count], count = pc+1, count+1
	}
	return next, count
}

func (fr *frame) findFlow(entry, end int) {
	g := &flow{nodes: make([]node, len(fr.Instructions)), end: len(fr.Instructions)}
	if fr.flow = g; end != 0 {
		g.start, g.end = entry, end
	}
	var visit func(pc int)
	visit = func(pc int) {
		g.nodes[pc].visited, g.nodes[pc].onStack = true, true
		next, count := fr.successors(pc)
		for _, to := range next[:count] {
			n := &g.nodes[to]
			if n.preds = append(n.preds, pc); n.onStack {
				n.latches = append(n.latches, pc)
			} else if !n.visited {
				visit(to)
			}
		}
		g.nodes[pc].onStack = false
		g.order = append(g.order, pc)
	}
	visit(entry)
	slices.Reverse(g.order)
}

// assignedInLoop says which registers a loop writes. It returns nil if the loop has a second way in.
func (fr *frame) assignedInLoop(header int) []bool {
	g := fr.flow
	assigned, inside := make([]bool, len(fr.registers)), make([]bool, len(g.nodes))
	for work := append(slices.Clone(g.nodes[header].latches), header); len(work) > 0; {
		pc := work[len(work)-1]
		if work = work[:len(work)-1]; inside[pc] {
			continue
		}
		inside[pc] = true
		fr.Operands(&fr.Instructions[pc], func(int32) {}, func(o int32) { assigned[o] = true })
		if pc == header {
			continue
		} else if pc == g.order[0] {
			return nil
		}
		work = append(work, g.nodes[pc].preds...)
	}
	return assigned
}

// translateFrame translates the current frame from an instruction on, within a range if end is not zero.
func (tr *translator) translateFrame(entry, end int) {
	fr := tr.frame
	fr.findFlow(entry, end)
	tr.goTo(entry)
	for _, pc := range fr.flow.order {
		n := &fr.flow.nodes[pc]
		n.onStack = true // from now on, an edge to it closes a loop
		if len(n.arrivals) == 0 {
			continue
		}
		fr.registers = tr.merge(n.arrivals)
		if len(n.latches) > 0 {
			tr.openLoop(pc, n)
		}
		for tr.translateInstruction(pc); tr.Block != nil; tr.translateInstruction(pc) {
			if pc++; len(fr.flow.nodes[pc].preds) > 1 || pc == entry {
				tr.goTo(pc)
				break
			}
		}
	}
}

func (tr *translator) openLoop(pc int, n *node) {
	fr := tr.frame
	assigned := fr.assignedInLoop(pc)
	if assigned == nil {
		return
	}
	live := fr.Liveness().Before(pc)
	for i, v := range fr.registers {
		assigned[i] = i >= fr.Registers || assigned[i] && (!fr.isTemporary(i) || live.Has(int32(i)))
		if _, isRecord := tr.records[v]; assigned[i] || isRecord && !fr.isOnlySpread(int32(i)) {
			fr.registers[i] = tr.made(v)
		}
	}
	n.header, n.phis = tr.NewBlock(), make([]*ssa.Value, len(assigned))
	if fr.Sites[pc].HoistFailures < maxHoistFailures {
		n.header.EntryState = tr.stateAt(Hoisted, pc)
	}
	tr.Jump(n.header)
	tr.Block, tr.loopHeaders = n.header, append(tr.loopHeaders, n.header)
	for i, v := range fr.registers {
		if assigned[i] {
			n.phis[i] = tr.NewPhi(n.header, v)
			fr.registers[i], n.phis[i].Ref = n.phis[i], isLoopVariable
		}
	}
}

// goTo ends the current block with an edge to an instruction.
func (tr *translator) goTo(pc int) {
	n := &tr.frame.flow.nodes[pc]
	switch {
	case tr.Block == nil:
	case !n.onStack:
		tr.arrive(&n.arrivals, tr.liveRegisters(make([]*ssa.Value, 0, len(tr.frame.registers)), pc)...)
	case n.header == nil:
		tr.exit(Left, pc)
	default:
		for i, phi := range n.phis {
			if phi != nil {
				phi.Args = append(phi.Args, tr.made(tr.frame.registers[i]))
			}
		}
		tr.Jump(n.header)
	}
}

// jumpIf goes to the instruction's target if truth, which is 0 or 1, is as wanted.
func (tr *translator) jumpIf(truth *ssa.Value, wanted bool) {
	cond := ssa.Eq
	if wanted {
		cond = ssa.Ne
	}
	taken, notTaken := tr.Branch(cond, truth, tr.Int(0))
	tr.Block = taken
	tr.goTo(tr.frame.in.Target())
	tr.Block = notTaken
}
