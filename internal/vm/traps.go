package vm

import (
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// SetTraps has the routine of a frame call AfterDrop after each instruction that may drop a reference, the
// next time that it is interpreted. It returns the number of instructions it looked at.
func SetTraps(f *object.Frame) int {
	r := RoutineOf(f)
	var iterators []int32
	for pc := range r.Instructions {
		if in := &r.Instructions[pc]; in.Op == regcode.ForIter && !slices.Contains(iterators, in.B) {
			iterators = append(iterators, in.B)
		}
	}
	// Leaving a loop drops its iterator, though no instruction says so.
	leavesLoop := func(from, to int) bool {
		return slices.ContainsFunc(iterators, func(iterator int32) bool {
			return knownLiveness(r).Before(from).Has(iterator) && !knownLiveness(r).Before(to).Has(iterator)
		})
	}
	for pc := range len(r.Instructions) - 1 {
		in := &r.Instructions[pc]
		if mayDrop(r, in) || !in.Op.EndsFlow() && leavesLoop(pc, pc+1) {
			setTrap(&r.Instructions[pc+1])
		}
		if in.Op.Jumps() && leavesLoop(pc, in.Target()) {
			setTrap(&r.Instructions[in.Target()])
		}
	}
	return len(r.Instructions)
}

func setTrap(in *instruction) { in.Form = in.Form&(regcode.Probed|regcode.Traced) | trap }

func mayDrop(r *regcode.Routine, in *instruction) bool {
	switch in.Op {
	case regcode.StoreCell, regcode.StoreGlobal, regcode.StoreName, regcode.StoreAttr, regcode.SetItem,
		regcode.DeleteCell, regcode.DeleteGlobal, regcode.DeleteName, regcode.DeleteAttr, regcode.DeleteItem,
		regcode.Call, regcode.CallKw, regcode.CallSpread:
		return true
	}
	return in.Op.Roles()[0] == regcode.Dest && int(in.A) < r.Locals
}

// springTrap runs before an instruction with a trap, which it removes. It returns the instruction's own form.
func springTrap(t *thread, f *frame, in *instruction) uint8 {
	form := specialise(f.routine(), in)
	in.Form, in.Misses = in.Form&(regcode.Probed|regcode.Traced)|form, 0
	f.Exit |= inTrap
	Of(t).AfterDrop(t)
	f.Exit &^= inTrap
	return form
}
