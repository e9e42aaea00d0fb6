package vm

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// ClearDeadRegisters empties the temporaries that a frame will not read again,
// so that they keep nothing alive. The frame must be waiting at f.PC.
func ClearDeadRegisters(f *object.Frame) {
	waiting := (*frame)(f)
	r, in := waiting.routine(), waiting.at(f.PC)
	liveness := knownLiveness(r)
	live, end := liveness.Before(int(f.PC)), int32(r.Registers)
	switch {
	case f.Exit&inTrap != 0:
	case in.Op == regcode.Call, in.Op == regcode.CallKw:
		clearWindow(waiting, in)
		end = in.C
	case in.Op == regcode.Yield:
		if int(in.B) >= r.FirstTemp && in.B != in.C && (in.B == in.A || !liveness.Before(int(f.PC+1)).Has(in.B)) {
			waiting.set(in.B, object.None)
		}
	}
	for register := int32(r.FirstTemp - 1); register < end; register++ {
		if !live.Has(register) {
			waiting.set(register, null)
		}
	}
}

func knownLiveness(r *regcode.Routine) *regcode.Liveness {
	if r.KnownLiveness == nil {
		r.KnownLiveness = new(r.Liveness())
	}
	return r.KnownLiveness
}

// clearWindow keeps only what the call under way still uses of its window.
func clearWindow(f *frame, in *instruction) {
	operands, callable := f.list(in), f.get(in.B).OrNone()
	first, end := in.C, in.C+1+int32(len(operands))
	switch kind := callable.Kind(); {
	case callable.IsNone() || kind == object.KindFunction:
		end = first // the callee has its own copies
	case kind != object.KindBuiltin || !object.Cast[object.Builtin](callable).TakesSelf:
		if f.get(operands[0]).IsNull() {
			f.set(first+1, null)
		}
		if in.B != first && kind != object.KindType {
			first++
		}
	}
	clear(f.registers(in.C, int(first-in.C)))
	clear(f.registers(end, f.routine().Registers-int(end)))
}
