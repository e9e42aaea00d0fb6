package vm

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// A call in machine code has no frame, but a traceback may need its object. That is vacant until the
// call is given a frame or ends.

// VacantObject makes the object for a running call that has no frame.
func VacantObject(t *thread, fn *object.Function, r *regcode.Routine) *object.FrameObject {
	o := t.NewFrameObject(&r.Routine)
	o.Frame = o.Room()
	o.Frame.Function, o.Frame.Routine, o.Frame.Object = fn, &r.Routine, o
	return o
}

// Occupy gives a vacant object the frame that its call now has.
func Occupy(t *thread, o *object.FrameObject, f *object.Frame) {
	if f.Object != nil { // it stood in for calls that had none
		detach(t, (*frame)(f))
	}
	o.Frame, f.Object = f, o
}

// FinishVacant gives a vacant object the variables that its call ended with, and the index of its last
// instruction. If the caller's object is nil, the nearest frame stands in for it until AdoptCallee.
func FinishVacant(t *thread, o, caller *object.FrameObject, pc value, variables []value) {
	f := (*frame)(o.Frame)
	if pc.IsSmallInt() && uint(pc.SmallInt()) < uint(len(f.routine().Instructions)) {
		f.PC = int32(pc.SmallInt())
	}
	for i, v := range variables {
		f.set(int32(i), v)
	}
	if nearest := t.Frame; caller == nil && nearest != nil {
		if nearest.Function == f.Function && nearest.PC > 0 && (*frame)(nearest).at(nearest.PC-1).Op == regcode.Enter {
			nearest = nearest.Back // machine code took this very call over as it began
		}
		if nearest != nil {
			caller = t.FrameObject(nearest)
		}
	}
	o.Back, o.Finished, o.Thread = caller, true, nil
}

// Orphan returns the frame that an error has just left if the nearest frame is standing in for its caller, and otherwise nil.
func Orphan(nearest *object.Frame, err error) *object.FrameObject {
	exc, ok := err.(*object.Exception)
	if !ok || exc.Traceback == nil || !exc.Traceback.Frame.Finished {
		return nil
	}
	callee := exc.Traceback.Frame
	if standIn := callee.Back; standIn == nil && (nearest == nil || nearest.Back == nil) ||
		standIn != nil && nearest != nil && (standIn.Frame == nearest || standIn.Frame == nearest.Back) {
		return callee
	}
	return nil
}

// AdoptCallee names the caller of an exception's Orphan, if it has one.
func AdoptCallee(nearest *object.Frame, exc *object.Exception, caller *object.FrameObject) {
	if orphan := Orphan(nearest, exc); orphan != nil {
		orphan.Back = caller
	}
}
