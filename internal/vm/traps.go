package vm

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// SetTraps has the routine of a frame call AfterDrop after each instruction that may drop a reference, the
// next time that it is interpreted. It returns the number of instructions it looked at.
func SetTraps(f *object.Frame) int {
	r := RoutineOf(f)
	for pc := 1; pc < len(r.Instructions); pc++ {
		if in := &r.Instructions[pc]; mayDrop(r, &r.Instructions[pc-1]) {
			in.Form = in.Form&regcode.Probed | trap
		}
	}
	return len(r.Instructions)
}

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
	in.Form, in.Misses = in.Form&regcode.Probed|form, 0
	f.Exit |= inTrap
	Of(t).AfterDrop(t)
	f.Exit &^= inTrap
	return form
}
