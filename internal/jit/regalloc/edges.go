package regalloc

import (
	"math/bits"
	"slices"

	"github.com/krait/krait/internal/asm"
	"github.com/krait/krait/internal/jit/ssa"
)

// Branch passes the current state to both successors, neither of which has another predecessor.
func (a *Allocator) Branch() {
	for _, s := range a.block.Succs {
		a.blocks[s.Index].entry = a.carriedInto(s)
	}
}

// Jump emits the moves that the edge to the block's successor needs.
func (a *Allocator) Jump() {
	to := a.block.Succs[0]
	if info := &a.blocks[to.Index]; info.entry == nil {
		if to.IsHeader() {
			info.entry = a.planLoop(to)
		} else {
			info.entry = a.carriedInto(to)
			a.placePhis(info.entry, to, func(*ssa.Value) bool { return true })
		}
	}
	a.moveAll(a.edgeMoves(&a.state, a.block))
}

// IsEmpty reports whether b is already known to be a jump and nothing else.
func (a *Allocator) IsEmpty(b *ssa.Block) bool {
	entry := a.blocks[b.Index].entry
	return len(b.Values) == 1 && b.Control().Op == ssa.Jump && entry != nil &&
		a.blocks[b.Succs[0].Index].entry != nil && len(a.edgeMoves(entry, b)) == 0
}

func (a *Allocator) carriedInto(b *ssa.Block) *state {
	entry := &a.entries[b.Index]
	*entry = a.state
	for r := range entry.used.all {
		if !a.blocks[b.Index].liveIn.has(entry.holds[r]) {
			entry.drop(r)
		}
	}
	return entry
}

// placePhis gives registers to those of the wanted phis that will be read, as far as they last.
func (a *Allocator) placePhis(entry *state, b *ssa.Block, wanted func(*ssa.Value) bool) {
	edge := slices.Index(b.Preds, a.block)
	for _, anyWillDo := range [...]bool{false, true} {
		for _, phi := range b.Phis {
			info := &a.values[phi.ID]
			if info.home != noRegister || !wanted(phi) {
				continue
			}
			free := a.registersFor(phi.Type) &^ entry.used
			r, _ := a.find(phi.Args[edge])
			if home := a.homeFor(phi); free.has(home) {
				r = home
			} else if anyWillDo && len(info.reads) > 0 && roomy(free) {
				r = free.first()
			}
			if free.has(r) {
				info.home = r
				entry.put(phi, r, true)
			}
		}
	}
}

// roomy reports whether one register can be taken and still leave some to compute with.
func roomy(free RegisterSet) bool { return bits.OnesCount64(uint64(free)) > 2 }

// planLoop chooses what is in registers at the top of a loop: first its variables, and then, unless a
// call would destroy them, the other values that it reads. Those are saved beforehand, so that the loop
// never has to.
func (a *Allocator) planLoop(header *ssa.Block) *state {
	entry, extent := &a.entries[header.Index], a.extentOf(header.Loop)
	isRead := func(v *ssa.Value) bool {
		_, ok := a.firstRead(v, extent)
		return ok
	}
	a.placePhis(entry, header, isRead)
	calls := slices.ContainsFunc(header.Loop.Blocks, func(b *ssa.Block) bool {
		return !b.Cold && slices.ContainsFunc(b.Values, isCall) && b.Dominates(header.Preds[len(header.Preds)-1])
	})
	if calls {
		return entry
	}
	for id := range a.blocks[header.Index].liveIn.all {
		v := a.values[id].value
		if free := a.registersFor(v.Type) &^ entry.used; isRead(v) && roomy(free) {
			r, _ := a.find(v)
			if !free.has(r) {
				r = free.first()
			}
			entry.put(v, r, false)
		}
	}
	return entry
}

// edgeMoves lists the moves from a state at the end of a block to the state at its successor.
func (a *Allocator) edgeMoves(from *state, b *ssa.Block) (moves []Move) {
	to := b.Succs[0]
	info := &a.blocks[to.Index]
	add := func(to, from Location) {
		if to != from {
			moves = append(moves, Move{to, from})
		}
	}
	edge := slices.Index(to.Preds, b)
	for _, phi := range to.Phis {
		add(a.locateIn(info.entry, phi), a.locateIn(from, phi.Args[edge]))
	}
	for r := range info.entry.used.all {
		if v := info.entry.holds[r]; info.liveIn.has(v) {
			add(At(r), a.locateIn(from, v))
		}
	}
	for r := range from.dirty.all {
		v := from.holds[r]
		if there, _ := info.entry.find(v); info.liveIn.has(v) && !info.entry.dirty.has(there) {
			add(a.slotOf(v), At(r))
		}
	}
	return moves
}

// moveAll emits moves in an order in which none overwrites what another has yet to read.
func (a *Allocator) moveAll(moves []Move) {
	moves = slices.DeleteFunc(moves, func(m Move) bool { return m.To == m.From })
	for len(moves) > 0 {
		ready := slices.IndexFunc(moves, func(m Move) bool {
			return !slices.ContainsFunc(moves, func(other Move) bool { return other.From == m.To })
		})
		if ready >= 0 {
			a.machine.Move(moves[ready].To, moves[ready].From)
			moves = slices.Delete(moves, ready, ready+1)
			continue
		}
		// Only cycles are left.
		blocked := moves[0].To
		a.machine.Move(At(asm.FloatScratch), blocked)
		for i := range moves {
			if moves[i].From == blocked {
				moves[i].From = At(asm.FloatScratch)
			}
		}
	}
}
