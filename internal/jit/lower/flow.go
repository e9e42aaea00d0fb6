package lower

import (
	"cmp"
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
	start, end int   // instructions outside this range are left to the interpreter,
	handlers   int   // unless they are from here on
}

type node struct {
	preds            []int
	visited, onStack bool
	latches          []int // the instructions that close a loop here
	arrivals         join

	header   *ssa.Block
	phis     []*ssa.Value // for each register, or nil
	nextTurn *join        // where the edges back go, while the loop is being unrolled
}

func (g *flow) isInRange(pc int) bool { return g.start <= pc && pc < g.end || pc >= g.handlers }

// isCovered reports whether an instruction is translated, or else is an exit.
func (fr *frame) isCovered(pc int) bool { return fr.flow.isInRange(pc) && fr.hasFeedback(pc) }

// hasFeedback reports whether an instruction has all the feedback that it needs.
func (fr *frame) hasFeedback(pc int) bool {
	switch op := fr.Instructions[pc].Op; op {
	case regcode.Jump, regcode.Loop, regcode.Return, regcode.Finish, regcode.MakeGenerator:
		return true
	default:
		return op <= regcode.CopyFree || fr.Sites[pc].Samples > 0
	}
}

func (fr *frame) successors(pc int, next []int) []int {
	in := &fr.Instructions[pc]
	op := in.Op
	if !fr.isCovered(pc) || fr.consumer == nil && (op == regcode.Yield || op == regcode.MakeGenerator) {
		return nil
	}
	if handler := fr.catcher(pc); handler != nil {
		next = append(next, int(handler.Target))
	}
	if fr.isTailCall(pc) {
		next = append(next, fr.recursion.start)
	}
	if op.Jumps() {
		next = append(next, in.Target())
	}
	if !op.EndsFlow() {
		next = append(next, pc+1)
	}
	return next
}

func (fr *frame) findFlow(entry, end int) {
	g := &flow{nodes: make([]node, len(fr.Instructions))}
	if fr.flow = g; end != 0 {
		g.start, g.end, g.handlers = entry, end, len(fr.Instructions)
		for _, handler := range fr.Handlers {
			if int(handler.Target) >= end {
				g.handlers = min(g.handlers, int(handler.Target))
			}
		}
	}
	var visit func(pc int)
	visit = func(pc int) {
		g.nodes[pc].visited, g.nodes[pc].onStack = true, true
		for _, to := range fr.successors(pc, make([]int, 0, 3)) {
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

// loopBody lists, in order, the instructions of a loop after its top. It returns nil if the loop has a second way in.
func (fr *frame) loopBody(top int) []int {
	g := fr.flow
	inside := make([]bool, len(g.nodes))
	for work := slices.Clone(g.nodes[top].latches); len(work) > 0; {
		pc := work[len(work)-1]
		if work = work[:len(work)-1]; inside[pc] || pc == top {
			continue
		} else if pc == g.order[0] {
			return nil
		}
		inside[pc] = true
		work = append(work, g.nodes[pc].preds...)
	}
	return slices.DeleteFunc(slices.Clone(g.order), func(pc int) bool { return !inside[pc] })
}

// assignedBy says which registers some instructions may write.
func (fr *frame) assignedBy(instructions []int) []bool {
	assigned := make([]bool, len(fr.registers))
	for _, pc := range instructions {
		fr.Operands(&fr.Instructions[pc], func(int32) {}, func(o int32) { assigned[o] = true })
		if handler := fr.catcher(pc); handler != nil {
			assigned[handler.Register], assigned[fr.Registers+ObjectRegister] = true, fr.memory.Is(0)
			if handler.WantsPC {
				assigned[handler.Register+1] = true
			}
		}
		for i := 0; i < fr.Code.ParamCount() && fr.isTailCall(pc); i++ {
			assigned[i] = true
		}
	}
	return assigned
}

// translateFrame translates the current frame from an instruction on, within a range if end is not zero.
func (tr *translator) translateFrame(entry, end int) {
	tr.frame.findFlow(entry, end)
	tr.goTo(entry)
	tr.translateNodes(tr.frame.flow.order)
}

// translateNodes translates from each instruction in turn that some path has arrived at.
func (tr *translator) translateNodes(order []int) {
	fr := tr.frame
	for _, pc := range order {
		n := &fr.flow.nodes[pc]
		n.onStack = true // from now on, an edge to it closes a loop
		if len(n.arrivals) == 0 {
			continue
		}
		fr.registers, n.arrivals = tr.merge(n.arrivals), nil
		if len(n.latches) > 0 {
			if tr.unroll(pc) {
				continue
			}
			tr.openLoop(pc, n)
		}
		for tr.translateInstruction(pc); tr.Block != nil; tr.translateInstruction(pc) {
			if pc++; len(fr.flow.nodes[pc].preds) > 1 || pc == fr.flow.order[0] {
				tr.goTo(pc)
				break
			}
		}
	}
}

func (tr *translator) openLoop(pc int, n *node) {
	fr := tr.frame
	body := fr.loopBody(pc)
	if body == nil {
		return
	}
	assigned, live := fr.assignedBy(append(body, pc)), fr.Liveness().Before(pc)
	for i, v := range fr.registers {
		assigned[i] = i >= fr.Registers+HiddenRegisters || assigned[i] && (!fr.isTemporary(i) || live.Has(int32(i)))
		if _, isRecord := tr.records[v]; assigned[i] || isRecord && !fr.isOnlySpread(int32(i)) {
			fr.registers[i] = tr.made(v)
		}
	}
	var entry *ssa.State
	if fr.Sites[pc].HoistFailures < maxHoistFailures {
		entry = tr.stateAt(Hoisted, pc)
	}
	n.header, n.phis = tr.enterLoop(), make([]*ssa.Value, len(assigned))
	n.header.EntryState = entry
	for i, v := range fr.registers {
		if assigned[i] {
			n.phis[i] = tr.loopVariable(v)
			fr.registers[i] = n.phis[i]
		}
	}
}

// enterLoop goes on in the header of a new loop, which it returns.
func (tr *translator) enterLoop() *ssa.Block {
	header := tr.NewBlock()
	tr.Jump(header)
	tr.Block, tr.loopHeaders = header, append(tr.loopHeaders, header)
	clear(tr.unseen)
	clear(tr.displays)
	return header
}

func (tr *translator) loopVariable(first *ssa.Value) *ssa.Value {
	phi := tr.NewPhi(tr.Block, first)
	phi.Ref = isLoopVariable
	return phi
}

// goTo ends the current block with an edge to an instruction.
func (tr *translator) goTo(pc int) {
	n := &tr.frame.flow.nodes[pc]
	switch {
	case tr.Block == nil:
	case n.nextTurn != nil, !n.onStack:
		tr.arrive(cmp.Or(n.nextTurn, &n.arrivals), tr.liveRegisters(make([]*ssa.Value, 0, len(tr.frame.registers)), pc)...)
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
