package jit

import (
	"math/rand/v2"
	"unsafe"

	"github.com/krait/krait/internal/jit/codegen"
	"github.com/krait/krait/internal/jit/lower"
	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
	"github.com/krait/krait/internal/vm"
)

// exit has the interpreter finish what a frame of machine code was doing, and gives what that returns.
func (m *machine) exit(_ *native.Context, site *native.Site, frame native.Frame) unsafe.Pointer {
	var result object.Value
	var err error
	waiting := snapshotOf(site).Call
	if waiting != nil {
		result, err = m.outcomeOf(waiting, frame)
	}
	if code, ok := site.Code.Owner.(*compiled); ok {
		var few [4]call
		orphan := vm.Orphan(m.activations[len(m.activations)-1].base, err) // rebuilding may replace the object that stands in
		calls := m.takeCalls(site, frame, few[:0])
		frame.ReleaseRegisters()
		if waiting == nil {
			m.t.Headroom -= len(calls)
			m.publishHandled(calls)
		}
		if m.t.Frame = calls[len(calls)-1].frame; orphan != nil {
			orphan.Back = m.t.FrameObject(m.t.Frame)
		}
		if fuse := code.engine.fuse; fuse != nil {
			m.stress(fuse)
		}
		code.noteExit(m.t, calls, err != nil)
		result, err = m.finish(calls, result, err)
	}
	if m.context.TakeInterrupt() {
		m.divertInvalid()
	}
	if m.context.Failure = err; err != nil && result != lower.Interpret {
		return nil
	}
	return lower.Word(result)
}

func (m *machine) outcomeOf(waiting *ssa.Value, frame native.Frame) (object.Value, error) {
	word, raw, err := codegen.CallResults(waiting, frame)
	switch {
	case waiting.Op == ssa.Call:
		err, m.context.Failure = m.context.Failure, nil
	case waiting.Type == ssa.Void:
		return object.None, err
	case waiting.Ref.(*ssa.Callee).Bool:
		return object.Bool(raw != 0), err
	case waiting.Type == ssa.Int:
		return object.Int(int(raw)), err
	}
	return lower.ValueOf(word), err
}

func (m *machine) takeCalls(site *native.Site, frame native.Frame, calls []call) []call {
	if last := len(m.settled) - 1; last >= 0 && m.settled[last].frame == frame {
		calls, m.settled[last], m.settled = m.settled[last].calls, settledFrame{}, m.settled[:last]
		m.moveToStack(calls)
		return calls
	}
	a := &m.activations[len(m.activations)-1]
	if calls = m.rebuild(site, frame, a, true, calls); calls[0].frame != a.base {
		calls[0].frame.Back = a.base
	}
	if e := calls[0].eliminated; e != nil {
		m.eliminated = append(m.eliminated, e)
	}
	return calls
}

// publishHandled tells the thread what the innermost handler is handling, which machine code does only before a call.
func (m *machine) publishHandled(calls []call) {
	for _, c := range calls {
		if c.handled != nil {
			m.t.Handling.Exception = c.handled
		}
	}
}

// finish runs the calls to their ends, innermost first, starting with the outcome of whatever the
// innermost was waiting for. A frame that the interpreter was running all along is handed back to it.
func (m *machine) finish(calls []call, result object.Value, err error) (object.Value, error) {
	t, a := m.t, m.activations[len(m.activations)-1]
	for i := len(calls) - 1; i >= 0; i-- {
		c := calls[i]
		switch c.point.Reason {
		case lower.Calling, lower.Stepping:
			if result, err = c.complete(t, result, err); err == nil {
				err = m.deliver(c, result)
			}
			if in := &c.point.Routine.Instructions[c.point.PC]; in.Op == regcode.ForIter && object.Matches(err, object.StopIteration) {
				c.frame.PC, err = int32(in.Target()), nil
			}
		case lower.Declined:
			if t.Headroom < 0 && vm.GeneratorOf(c.frame) == nil {
				vm.Cancel(t, c.frame)
				return object.Null, object.TooDeep("")
			} else if t.Headroom < 0 {
				err = object.TooDeep("")
			}
		}
		if a.hasFrame && c.frame == a.base {
			t.Headroom++
			return lower.Interpret, err
		}
		generator, yielded := vm.GeneratorOf(c.frame), false
		result, yielded, err = vm.Continue(t, c.frame, err)
		switch consumer := c.point.Consumer; {
		case err != nil || generator == nil:
		case consumer != nil:
			if !yielded {
				result = object.Null
			}
			if caller := calls[i-1].frame; consumer.Rest == nil {
				*caller.Register(int(vm.RoutineOf(caller).Instructions[caller.PC].B)) = generator.Value()
			} else {
				result, err = consumer.Rest(t, generator.Value(), result, c.extras)
			}
		case !yielded:
			m.context.Results[0], result = lower.Word(result), lower.Finished
		}
	}
	if e := calls[0].eliminated; e != nil {
		return m.finishEliminated(e, result, err)
	}
	return result, err
}

// complete turns the outcome of what a call was waiting for into that of its instruction.
func (c call) complete(t *object.Thread, result object.Value, err error) (object.Value, error) {
	extras := c.extras
	if consumer := c.point.Consumer; consumer != nil {
		extras = extras[consumer.Totals:]
	}
	switch {
	case err != nil && c.point.Rescue != nil:
		return c.point.Rescue(t, err, extras)
	case err == nil && c.point.Finish != nil:
		return c.point.Finish(t, result, extras)
	}
	return result, err
}

// deliver gives its result to the instruction at which a call is waiting.
func (m *machine) deliver(c call, result object.Value) error {
	t, f, routine := m.t, c.frame, c.point.Routine.Routine
	in := &routine.Instructions[f.PC]
	op, jumps := in.Op, false
	if c.point.Reason == lower.Stepping {
		for i, register := range lower.ExtraDestinations(routine, in) {
			*f.Register(int(register)) = lower.ValueOf(m.context.Results[i])
		}
	} else if op.Roles()[2] == regcode.Dest {
		*f.Register(int(in.C)) = object.Null // a descriptor's result is not a method to be bound
	}
	if wanted, ok := wantedTruth(in); ok {
		truth, err := t.Truth(result)
		if err != nil {
			return err
		}
		result, jumps = object.Bool(truth == wanted), truth == wanted && op.Jumps()
	} else if op == regcode.ForIter {
		jumps = result.IsNull() || result == lower.Finished
	} else if jumps = op == regcode.Send && result == lower.Finished; jumps {
		result = lower.ValueOf(m.context.Results[0])
	}
	if op.Roles()[0] == regcode.Dest && (op != regcode.ForIter || !jumps) {
		*f.Register(int(in.A)) = result
	}
	if f.PC++; jumps {
		f.PC = int32(in.Target())
	}
	return nil
}

// wantedTruth is for the instructions that test their call's result: it says which truth makes them jump or give True.
func wantedTruth(in *regcode.Instruction) (wanted, ok bool) {
	switch op := in.Op; op {
	case regcode.JumpIf:
		return in.Sub != 0, true
	case regcode.JumpCompare:
		return in.Sub&regcode.Negated == 0, true
	case regcode.Compare:
		return true, in.Sub&regcode.AsBool != 0
	case regcode.Contains:
		return in.Sub == 0, true
	case regcode.Not, regcode.ToBool:
		return op == regcode.ToBool, true
	}
	return false, false
}

// stress sets the next forced exit, and sometimes forces the other ways out of machine code too.
func (m *machine) stress(fuse *int) {
	*fuse = 1 + rand.IntN(1<<rand.IntN(12))
	if *fuse%8 == 0 {
		m.Settle()
	}
}
