package vm

import (
	"fmt"
	"slices"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// A debugger jumps by assigning to f_lineno. The target may expect less on the bytecode's stack than there is,
// but never more, nor things of another kind.

// The kinds of entry on the stack. A string of them describes a stack, from the bottom up.
const (
	anyEntry      = 'o'
	nullableEntry = 'n'
	iteratorEntry = 'i'
	raisedEntry   = 'e' // the exception that a handler has received
	savedEntry    = 's' // the one that was being handled before
	locationEntry = 'l'
)

// Jump moves a frame, whose event the thread is reporting, to the first line with code from the given one on.
func Jump(t *thread, o *object.FrameObject, line int) error {
	position := o.Position
	if o.Finished || position == nil || position.Reporting == 0 || !isRunningOn(t, o.Frame) {
		return object.ValueError.Errorf("f_lineno can only be set in a trace function")
	}
	switch event := Events(position.Reporting); {
	case event&(EventStart|EventThrow) != 0:
		return object.ValueError.Errorf("can't jump from the 'call' trace event of a new frame")
	case event&(EventCall|EventNativeReturn) != 0:
		return object.ValueError.Errorf("can't jump during a call")
	case event&(EventLine|EventResume|EventYield|EventJump|branchEvents) == 0:
		return object.ValueError.Errorf("can only jump from a 'line' trace event")
	}
	f, origin := (*frame)(o.Frame), int(position.Origin)
	stacks := stackKinds(f.Routine.Code)
	target, err := chooseTarget(f.routine(), stacks, origin, line)
	if err != nil {
		return err
	}
	places, from, to := regcode.PlacesOf(f.Routine.Code, origin, target), stacks[origin], stacks[target]
	if places[0] == nil || places[1] == nil || places[0].PC != f.PC && to != "" {
		return object.ValueError.Errorf("incompatible stacks")
	}
	stack := f.values(places[0].Stack)
	for i, operand := range places[1].Stack {
		// The target may have taken a constant or a local for granted, and a dead register may have been emptied.
		if int(operand) < f.routine().FirstTemp && f.get(operand) != stack[i] || stack[i].IsNull() && to[i] != nullableEntry {
			return object.ValueError.Errorf("incompatible stacks")
		}
	}
	if err := bindUnbound(t, f); err != nil {
		return err
	}
	for i := len(from) - 1; i >= len(to); i-- {
		if from[i] == savedEntry {
			t.Handling.Exception, _ = stack[i].OrNone().AsException()
		}
	}
	f.moveTo(places[1], target, stack)
	position.Event, position.Origin, position.Line, position.Jumped = int32(target), int32(target), f.routine().LineAt(target), true
	return nil
}

func isRunningOn(t *thread, frame *object.Frame) bool {
	f := t.CurrentFrame()
	for f != nil && f != frame {
		f = f.Back
	}
	return f != nil
}

func (f *frame) values(operands []regcode.Operand) []value {
	values := make([]value, len(operands))
	for i, operand := range operands {
		values[i] = f.get(operand)
	}
	return values
}

// moveTo has a traced frame go on from a place, with as much of a stack as that expects.
func (f *frame) moveTo(place *regcode.Place, offset int, stack []value) {
	for i, operand := range place.Stack {
		if int(operand) >= f.routine().FirstTemp {
			f.set(operand, stack[i])
		}
	}
	f.PC, f.Object.Position.Restart = place.PC, int32(offset)
}

// bindUnbound gives None to the locals that have no value, since the target may not check them.
func bindUnbound(t *thread, f *frame) error {
	locals, unbound := f.registers(0, f.routine().Locals), 0
	for _, v := range locals {
		if v.IsNull() {
			unbound++
		}
	}
	if unbound == 0 {
		return nil
	}
	message := fmt.Sprintf("assigning None to %d unbound local%s", unbound, "s"[:min(unbound-1, 1)])
	if err := t.Interp.Services.Warn(t, object.RuntimeWarning, message, 1, null); err != nil {
		return err
	}
	for i, v := range locals {
		locals[i] = v.OrNone()
	}
	return nil
}

// chooseTarget finds where a line starts. If it does so several times, the start that keeps most of the stack wins.
func chooseTarget(r *regcode.Routine, stacks map[int]string, origin, line int) (int, error) {
	if line < r.Code.FirstLine {
		return 0, object.ValueError.Errorf("line %d comes before the current code block", line)
	}
	var starts []int
	best, previous, begun := -1, int32(-1), false
	for in := range bytecode.Instructions(r.Code.Instructions) {
		here := r.LineAt(in.Offset)
		if !begun || here < 0 || here == previous {
			begun = begun || in.Op == bytecode.Resume // the prologue must not run twice
			continue
		}
		if previous = here; int(here) >= line && (best < 0 || int(here) < best) {
			best, starts = int(here), nil
		}
		if int(here) == best {
			starts = append(starts, in.Start)
		}
	}
	if best < 0 {
		return 0, object.ValueError.Errorf("line %d comes after the current code block", line)
	}
	from, known := stacks[origin]
	if !known {
		return 0, object.ValueError.Errorf("can't jump from unreachable code")
	}
	target, refusal := -1, "code may be unreachable."
	for _, start := range starts {
		to, reachable := stacks[start]
		switch {
		case !reachable:
		case !suits(from, to):
			refusal = explainRefusal(to)
		case target < 0 || len(to) > len(stacks[target]):
			target = start
		}
	}
	if target < 0 {
		return 0, object.ValueError.Errorf("%s", refusal)
	}
	return target, nil
}

func suits(from, to string) bool {
	for i := range len(to) {
		if i >= len(from) || from[i] != to[i] && to[i] != nullableEntry && (to[i] != anyEntry || from[i] == nullableEntry) {
			return false
		}
	}
	return true
}

func explainRefusal(stack string) string {
	switch stack[len(stack)-1] {
	case raisedEntry, savedEntry:
		return "can't jump into an 'except' block as there's no exception"
	case locationEntry:
		return "can't jump into a re-raising block as there's no location"
	case iteratorEntry:
		return "can't jump into the body of a for loop"
	}
	return "incompatible stacks"
}

// stackKinds describes the stack before each instruction that can run, by both of its offsets. The code has been verified.
func stackKinds(code *object.Code) map[int]string {
	stacks, pending := map[int]string{0: ""}, []int{0}
	arrive := func(offset int, stack string) {
		if _, seen := stacks[offset]; !seen {
			stacks[offset], pending = stack, append(pending, offset)
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		in, stack := bytecode.Decode(code.Instructions, pending[0]), stacks[pending[0]]
		stacks[in.Offset] = stack
		if h, found := code.HandlerAt(in.Offset); found && h.Depth <= len(stack) {
			received := []byte{locationEntry, raisedEntry}
			if !h.Lasti {
				received = received[1:]
			}
			arrive(h.Target, stack[:h.Depth]+string(received))
		}
		stack = string(kindsAfter(in, []byte(stack)))
		if in.Op.Jumps() {
			arrive(in.Target(), stack)
		}
		if !in.Op.EndsFlow() {
			arrive(in.Next(), stack)
		}
	}
	return stacks
}

func kindsAfter(in bytecode.Instruction, stack []byte) []byte {
	top := len(stack) - 1
	switch growth := in.Op.StackEffect(in.Arg, true); {
	case in.Op == bytecode.GetIter, in.Op == bytecode.GetAIter:
		stack[top] = iteratorEntry
	case in.Op == bytecode.Swap:
		stack[top], stack[top+1-in.Arg] = stack[top+1-in.Arg], stack[top]
	case in.Op == bytecode.Copy:
		return append(stack, stack[top+1-in.Arg])
	case in.Op == bytecode.PushExcInfo:
		return append(stack[:top], savedEntry, raisedEntry)
	case in.Op == bytecode.PushNull, in.Op == bytecode.LoadFastAndClear, in.Op == bytecode.LoadSpecial:
		return append(stack, nullableEntry)
	case in.Arg&1 != 0 && (in.Op == bytecode.LoadGlobal || in.Op == bytecode.LoadAttr || in.Op == bytecode.LoadSuperAttr):
		return append(stack[:len(stack)+growth-2], anyEntry, nullableEntry)
	case growth < 0:
		return stack[:len(stack)+growth]
	default:
		return append(stack, slices.Repeat([]byte{anyEntry}, growth)...)
	}
	return stack
}
