package vm

import (
	"slices"
	"sync"
	"unsafe"
	"weak"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// The VM holds references that the program cannot see: in registers it will not read again, and in
// inline caches. A collection that the program can observe drops them first.

// ClearDeadRegisters empties the temporaries that a frame will not read again,
// so that they keep nothing alive. The frame must be waiting at f.PC.
func ClearDeadRegisters(f *object.Frame) {
	waiting := (*frame)(f)
	r, in := waiting.routine(), waiting.at(f.PC)
	if r.KnownLiveness == nil {
		liveness := r.Liveness()
		r.KnownLiveness = &liveness
	}
	live := r.KnownLiveness.Before(int(f.PC))
	if in.Op == regcode.Yield {
		if in.B != in.C && int(in.B) >= r.FirstTemp && !r.KnownLiveness.Before(int(f.PC+1)).Has(in.B) || in.B == in.A && int(in.B) >= r.FirstTemp {
			waiting.set(in.B, object.None)
		}
	}
	isCall := in.Op == regcode.Call || in.Op == regcode.CallKw
	for register := int32(r.FirstTemp - 1); register < int32(r.Registers); register++ {
		if !live.Has(register) && (!isCall || !holdsArgument(waiting, in, register)) {
			waiting.set(register, null)
		}
	}
}

// holdsArgument reports whether a register is one that beginCall filled for the call under way, and not
// merely left over from an earlier call with the same window.
func holdsArgument(f *frame, in *instruction, register int32) bool {
	held, operands, i := f.read(register), f.list(in), int(register-in.C-1)
	if held.IsNull() || i < -1 || i >= len(operands) {
		return false
	}
	if i >= 0 && held == f.get(operands[i]) {
		return true
	}
	callable := f.get(in.B).OrNone()
	return callable.Kind() == object.KindBuiltin && held == object.Cast[object.Builtin](callable).Self ||
		i == -1 && callable.Kind() == object.KindType
}

// A routineList knows the routines of an interpreter without keeping them alive.
type routineList struct {
	sync.Mutex
	routines []weak.Pointer[regcode.Routine]
}

func (l *routineList) add(r *regcode.Routine) {
	l.Lock()
	defer l.Unlock()
	if len(l.routines) == cap(l.routines) {
		l.routines = slices.DeleteFunc(l.routines, func(p weak.Pointer[regcode.Routine]) bool { return p.Value() == nil })
		l.routines = slices.Grow(l.routines, len(l.routines))
	}
	l.routines = append(l.routines, weak.Make(r))
}

// ForgetCaches empties the inline caches, which keep classes and namespaces alive. It needs a pause.
func (vm *VM) ForgetCaches() {
	for _, pointer := range vm.translated.routines {
		r := pointer.Value()
		for pc := 0; r != nil && pc < len(r.Instructions); pc++ {
			switch in := &r.Instructions[pc]; in.Op {
			case regcode.LoadAttr, regcode.LoadMethod, regcode.StoreAttr:
				in.Cache, in.Misses = unsafe.Pointer(object.NoAccess), 0
			case regcode.LoadName, regcode.LoadGlobal, regcode.StoreName, regcode.StoreGlobal:
				in.Cache, in.Misses = unsafe.Pointer(&noGlobal), 0
			}
		}
	}
}

// SetTraps has the routine of a frame call AfterDrop after each instruction that may drop a reference, the
// next time that it is interpreted. It returns the number of instructions it looked at.
func SetTraps(f *object.Frame) int {
	r := RoutineOf(f)
	for pc := 1; pc < len(r.Instructions); pc++ {
		// At a Yield, ClearDeadRegisters takes the value to have been delivered already.
		if in := &r.Instructions[pc]; in.Op != regcode.Yield && mayDrop(r, &r.Instructions[pc-1]) {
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
	Of(t).AfterDrop(t)
	return form
}
