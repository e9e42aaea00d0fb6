package vm

import (
	"unsafe"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// A frame is an object.Frame with the VM's methods.
type frame object.Frame

// Where a frame's result goes, in Frame.Exit.
const (
	toGo         = iota | exitTag // out of the dispatch loop
	toRegister                    // to the destination of the caller's instruction
	fromInit                      // nowhere: the caller's call gets the new instance
	fromOperator                  // as toRegister, unless it is NotImplemented
	toForIter
	toSend

	ofGenerator = 1 << 8
	inTrap      = 1 << 9 // waiting before the current instruction, not in it
	exitTag     = object.TagInt << (object.TagShift - 32)
)

const (
	registersOffset = int(unsafe.Sizeof(frame{}))
	instructionSize = int(unsafe.Sizeof(instruction{}))
)

func (f *frame) core() *object.Frame { return (*object.Frame)(f) }

func (f *frame) back() *frame { return (*frame)(f.Back) }

func (f *frame) routine() *regcode.Routine { return (*regcode.Routine)(unsafe.Pointer(f.Routine)) }

// Verification has checked every index, so none is checked here.

func (f *frame) register(i int32) *value {
	return (*value)(unsafe.Add(unsafe.Pointer(f), registersOffset+int(i)*object.WordSize))
}

func (f *frame) get(o regcode.Operand) value {
	if o < 0 {
		return f.constant(o)
	}
	return *(*value)(unsafe.Add(unsafe.Pointer(f), registersOffset+int(o)*object.WordSize))
}

// read is get for an operand that is known to be a register.
func (f *frame) read(register int32) value {
	return *(*value)(unsafe.Add(unsafe.Pointer(f), registersOffset+int(register)*object.WordSize))
}

// finish stores an instruction's result, and returns the next instruction.
func (f *frame) finish(in *instruction, result value) *instruction {
	*(*value)(unsafe.Add(unsafe.Pointer(f), registersOffset+int(in.A)*object.WordSize)) = result
	return (*instruction)(unsafe.Add(unsafe.Pointer(in), instructionSize))
}

func (f *frame) constant(o regcode.Operand) value {
	constants := (*regcode.Routine)(unsafe.Pointer(f.Routine)).Constants
	return *(*value)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(constants)), int(^o)*object.WordSize))
}

func (f *frame) set(i int32, v value) {
	*(*value)(unsafe.Add(unsafe.Pointer(f), registersOffset+int(i)*object.WordSize)) = v
}

func (f *frame) name(in *instruction) *object.Str { return object.Cast[object.Str](f.constant(in.D)) }

// An operandList is the count at the head of one of a routine's lists.
type operandList struct{ count int32 }

func (l *operandList) at(i int32) regcode.Operand {
	return *(*regcode.Operand)(unsafe.Add(unsafe.Pointer(l), 4+4*int(i)))
}

func (f *frame) operands(in *instruction) *operandList {
	return (*operandList)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(f.routine().Lists)), int(in.D)*4))
}

func (f *frame) list(in *instruction) []regcode.Operand { return f.routine().List(in.D) }

func (f *frame) at(pc int32) *instruction {
	return advance(unsafe.SliceData(f.routine().Instructions), pc)
}

func advance(in *instruction, distance int32) *instruction {
	return (*instruction)(unsafe.Add(unsafe.Pointer(in), int(distance)*instructionSize))
}

// registers returns n registers from first on.
func (f *frame) registers(first int32, n int) []value {
	header := struct {
		data     *value
		len, cap int
	}{f.register(first), n, n} // unsafe.Slice would check for overflow at every call
	return *(*[]value)(unsafe.Pointer(&header))
}

// push makes a frame whose registers are all Null. It is not yet the running one.
func push(t *thread, fn *object.Function, r *regcode.Routine) *frame {
	f := (*frame)(t.Stack.Push(r.FrameWords))
	f.Back, f.Function, f.Routine, f.Exit = t.Frame, fn, &r.Routine, toGo
	return f
}

// leave ends the running frame.
func leave(t *thread, f *frame) {
	if f.Object != nil {
		detach(t, f)
	}
	t.Frame = f.Back
	t.Headroom++
	if f.Exit&ofGenerator != 0 {
		finishGenerator(t, f)
	} else {
		t.Stack.Pop(f.routine().FrameWords)
	}
}

// detach gives the frame's object a copy of its variables, to outlive it.
func detach(t *thread, f *frame) {
	o, kept := f.Object, f.Routine.KeptRegisters
	copied := (*frame)(o.Room())
	copied.Function, copied.Routine, copied.PC, copied.Object = f.Function, f.Routine, f.PC, o
	for i := range int32(kept) {
		copied.set(i, *f.register(i))
	}
	if f.Back != nil && f.Exit&ofGenerator == 0 {
		o.Back = t.FrameObject(f.Back)
	}
	o.Frame, o.Finished, o.Thread = copied.core(), true, nil
}
