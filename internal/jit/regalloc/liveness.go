package regalloc

import (
	"math"
	"math/bits"
	"slices"

	"github.com/krait/krait/internal/asm"
	"github.com/krait/krait/internal/jit/ssa"
)

// A valueSet has a bit for each value ID.
type valueSet []uint64

func (s valueSet) has(v *ssa.Value) bool { return s[v.ID>>6]>>(v.ID&63)&1 != 0 }
func (s valueSet) add(v *ssa.Value)      { s[v.ID>>6] |= 1 << (v.ID & 63) }
func (s valueSet) remove(v *ssa.Value)   { s[v.ID>>6] &^= 1 << (v.ID & 63) }

func (s valueSet) all(yield func(id int) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(i<<6 + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

// An interval is a range of positions, both ends included. Instructions are two positions apart, in
// the order of Func.Blocks.
type interval struct{ start, end int32 }

func (r *interval) extend(position int32) {
	r.start, r.end = min(r.start, position), max(r.end, position)
}

func (r interval) overlaps(s interval) bool { return r.start <= s.end && s.start <= r.end }

type valueInfo struct {
	value   *ssa.Value
	life    interval
	reads   []int32    // where it is wanted in a register, in order; states and phis take it from anywhere
	lastUse int32      // within the block being allocated
	feeds   *ssa.Value // a phi whose register it would do well to share
	home    asm.Reg    // of a phi
}

type blockInfo struct {
	interval
	liveIn, liveOut valueSet // liveIn leaves out the block's phis
	entry           *state
}

// number gives every instruction a position and records where each value is read.
func (a *Allocator) number() {
	position := int32(0)
	for _, b := range a.f.Blocks {
		a.blocks[b.Index].start = position
		for _, phi := range b.Phis {
			a.values[phi.ID] = valueInfo{value: phi, life: interval{position, position}, home: noRegister}
		}
		for _, v := range b.Values {
			position += 2
			a.values[v.ID] = valueInfo{value: v, life: interval{position, position}, home: noRegister}
			for _, arg := range v.Args {
				if info := &a.values[arg.ID]; !arg.Op.IsFloating() && !b.Cold {
					info.reads = append(info.reads, position)
				}
			}
			eachUse(v, func(used *ssa.Value, delay int32) { a.values[used.ID].life.extend(position + delay) })
		}
		a.blocks[b.Index].end = position + 1
		position += 2
	}
}

func isCall(v *ssa.Value) bool { return v.Op == ssa.Call || v.Op == ssa.CallGo }

// eachUse visits what v needs. The state of a call is still needed one position later, when it returns.
func eachUse(v *ssa.Value, visit func(used *ssa.Value, delay int32)) {
	for _, arg := range v.Args {
		if !arg.Op.IsFloating() {
			visit(arg, 0)
		}
	}
	if v.State == nil {
		return
	}
	delay := int32(0)
	if isCall(v) {
		delay = 1
	}
	for _, operand := range v.State.Operands {
		visit(operand, delay)
	}
}

// findLiveness makes one backward sweep, then spreads what is live at each loop's header over the loop.
func (a *Allocator) findLiveness() {
	words := (len(a.values) + 63) / 64
	a.sets = ssa.Blank(a.sets, 2*words*len(a.blocks))
	storage := a.sets
	for i := range a.blocks {
		a.blocks[i].liveIn, a.blocks[i].liveOut, storage = storage[:words], storage[words:2*words], storage[2*words:]
	}
	union := func(into, from valueSet) {
		for i, word := range from {
			into[i] |= word
		}
	}
	for _, b := range slices.Backward(a.f.Blocks) {
		info := &a.blocks[b.Index]
		for _, s := range b.Succs {
			union(info.liveOut, a.blocks[s.Index].liveIn)
			edge := slices.Index(s.Preds, b)
			for _, phi := range s.Phis {
				if arg := phi.Args[edge]; !arg.Op.IsFloating() {
					info.liveOut.add(arg)
					a.values[arg.ID].feeds = phi
				}
			}
		}
		copy(info.liveIn, info.liveOut)
		for _, v := range slices.Backward(b.Values) {
			info.liveIn.remove(v)
			eachUse(v, func(used *ssa.Value, _ int32) { info.liveIn.add(used) })
		}
		for _, phi := range b.Phis {
			info.liveIn.remove(phi)
		}
	}
	for _, loop := range slices.Backward(a.f.Loops) {
		for _, b := range loop.Blocks {
			union(a.blocks[b.Index].liveIn, a.blocks[loop.Header.Index].liveIn)
			union(a.blocks[b.Index].liveOut, a.blocks[loop.Header.Index].liveIn)
		}
	}
	for _, info := range a.blocks {
		for id := range info.liveIn.all {
			a.values[id].life.extend(info.start)
		}
		for id := range info.liveOut.all {
			a.values[id].life.extend(info.end)
		}
	}
}

func (a *Allocator) extentOf(loop *ssa.Loop) interval {
	return interval{a.blocks[loop.Header.Index].start, a.blocks[loop.Blocks[len(loop.Blocks)-1].Index].end}
}

// firstRead is the first position in the interval at which v is read, if there is one.
func (a *Allocator) firstRead(v *ssa.Value, within interval) (int32, bool) {
	reads := a.values[v.ID].reads
	i, _ := slices.BinarySearch(reads, within.start)
	if i == len(reads) || reads[i] > within.end {
		return 0, false
	}
	return reads[i], true
}

// distanceToRead estimates how long it is until v is next wanted in a register.
func (a *Allocator) distanceToRead(v *ssa.Value) int32 {
	const afterLoop = 1 << 20
	penalty := int32(0)
	if loop := a.block.Loop; loop != nil {
		extent := a.extentOf(loop)
		if read, ok := a.firstRead(v, interval{a.position, extent.end}); ok {
			return read - a.position
		}
		again := v
		if phi := a.values[v.ID].feeds; phi != nil && loop.Contains(v.Block) {
			again = phi
		}
		if read, ok := a.firstRead(again, extent); ok {
			return extent.end - a.position + read - extent.start
		}
		penalty = afterLoop
	}
	if read, ok := a.firstRead(v, interval{a.position, math.MaxInt32}); ok {
		return read - a.position + penalty
	}
	return math.MaxInt32
}
