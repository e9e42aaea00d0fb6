package lower

import (
	"fmt"

	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
)

// Reason says why a frame may be handed to the interpreter at a Point.
type Reason uint8

// The reasons. For all but the last two, the interpreter goes on by running the instruction.
const (
	Refuted  Reason = iota // one of the instruction's guards failed
	Hoisted                // a guard failed before the loop that begins at the instruction
	Unseen                 // the instruction had never run
	Declined               // the code does not suit this call: too deep, or other globals
	Polled                 // the thread has been poked, which the next loop or call in the interpreter answers
	Left                   // the instruction is one that is left to the interpreter
	Calling                // the instruction is waiting for a result
	Stepping               // the same, and the context's extra results will hold all but the first
)

// A Finish completes an operation whose call has returned, and gives the operation's own result.
type Finish func(t *object.Thread, result object.Value, extras []object.Value) (object.Value, error)

// A Rescue is a Finish for a call that has failed.
type Rescue func(t *object.Thread, failure error, extras []object.Value) (object.Value, error)

type finisher struct {
	run    Finish
	rescue Rescue
	extras []*ssa.Value
}

// Point describes one level of an ssa.State. Its values are the frame, if that exists already, the
// function, each register, the hidden registers, the totals of a Consumer or the count and inputs of
// a Recursion, and the extras for Finish. A register that holds what the existing frame has there is ssa.Unboxed.
type Point struct {
	Routine *profile.Routine
	Scope   *object.Scope
	PC      int
	Reason  Reason
	Finish  Finish // nil if the call's result is the instruction's
	Rescue  Rescue // nil if the call's error is the instruction's
	// Consumer is set for a generator that has been inlined into the builtin that consumes it.
	Consumer *Consumer
	// Recursion is set for a function whose tail calls have been eliminated.
	Recursion *Recursion

	// Version is that of the instruction's feedback when it was translated.
	Version uint32
	// Exits counts those that have begun here.
	Exits int
}

// The positions of a state's values.
const (
	FrameValue = iota
	FunctionValue
	FirstRegister
)

// The hidden registers, each of which may be null.
const (
	ObjectRegister  = iota // the frame's vacant object
	HandledRegister        // the exception that it is handling, which the thread may not have been told
	HiddenRegisters
)

func (p *Point) String() string {
	return fmt.Sprint([...]string{"at", "loop", "unseen", "entry", "poll", "leave", "call", "step"}[p.Reason], " ", p.PC, " ", p.Routine.Instructions[p.PC].Op)
}

func (tr *translator) stateAt(reason Reason, pc int) *ssa.State {
	fr := tr.frame
	values := append(make([]*ssa.Value, 0, FirstRegister+len(fr.registers)), fr.memory, fr.function)
	point := &Point{Routine: fr.Routine, PC: pc, Reason: reason, Version: fr.Sites[pc].Version, Consumer: fr.consumer, Recursion: fr.recursion, Scope: fr.scope}
	values = tr.liveRegisters(values, pc)
	for i, v := range fr.stored {
		if values[FirstRegister+i] == v {
			values[FirstRegister+i] = tr.Marker()
		}
	}
	return &ssa.State{Parent: fr.callerState, Values: values, Point: point}
}

func (tr *translator) retryState() *ssa.State {
	fr := tr.frame
	if fr.retry == nil {
		fr.retry = tr.stateAt(Refuted, int(fr.in.PC))
	}
	return fr.retry
}

// callingState is the state while the current instruction waits for a call. It leaves out the operands
// that nothing will read afterwards.
func (tr *translator) callingState() *ssa.State {
	fr, pc := tr.frame, int(tr.frame.in.PC)
	state := tr.stateAt(Calling, pc)
	liveness, op, handler := fr.Liveness(), fr.in.Op, fr.HandlerAt(fr.in.PC)
	for i := range int32(len(fr.registers)) {
		needed := !fr.isTemporary(int(i)) || !op.EndsFlow() && liveness.Before(pc+1).Has(i) && !fr.writes(i) ||
			op.Jumps() && liveness.Before(fr.in.Target()).Has(i) || handler != nil && i < handler.Register
		if !needed {
			state.Values[FirstRegister+i] = tr.Null()
		}
	}
	point := state.Point.(*Point)
	point.Finish, point.Rescue = fr.finish.run, fr.finish.rescue
	state.Values = append(state.Values, fr.finish.extras...)
	return state
}

func (fr *frame) writes(register int32) (found bool) {
	fr.Operands(fr.in, func(int32) {}, func(o int32) { found = found || o == register })
	return found
}

// finishing makes the calls that call emits complete with finish, should the code be abandoned in one.
func (tr *translator) finishing(finish Finish, extras []*ssa.Value, call func() *ssa.Value) *ssa.Value {
	return tr.completing(finisher{run: finish, extras: extras}, call)
}

// completing is finishing with a rescue, which makes any failure of those calls an exit.
func (tr *translator) completing(how finisher, call func() *ssa.Value) *ssa.Value {
	fr, outer := tr.frame, tr.frame.finish
	fr.finish = how
	defer func() { fr.finish = outer }()
	return call()
}

// canFinish reports whether finishing is free to use: a call has room for only one Finish.
func (tr *translator) canFinish() bool {
	return tr.frame.finish.run == nil && tr.frame.finish.rescue == nil
}

// exit hands the frame to the interpreter at an instruction.
func (tr *translator) exit(reason Reason, pc int) {
	if tr.Block != nil {
		v := tr.NewValue(ssa.Exit, ssa.Void)
		v.State = tr.stateAt(reason, pc)
		tr.Append(v)
	}
}
