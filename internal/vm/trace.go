package vm

import (
	"slices"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// Tracing, which serves sys.settrace, sys.setprofile and sys.monitoring, costs nothing while it is off. A
// tracing thread stays poked, so each call takes the slow path, which sets the Traced bit of the routine's
// instructions. Register code leaves out bytecode that an event may belong to, so each step walks the
// bytecode from the last one.

// stepEvents are those that lie between register instructions.
const stepEvents = EventLine | EventInstruction | EventJump | branchEvents

// updateTracing has a thread trace as much as is now wanted. The thread is the running one, or is paused.
func updateTracing(t *thread) {
	was, tracing := t.Tracing, t.Interp.Monitored || !t.TraceFunc.IsNull() || !t.ProfileFunc.IsNull()
	if tracing != was {
		t.SetTracing(tracing)
	}
	if !tracing {
		return
	}
	for f := (*frame)(t.CurrentFrame()); f != nil; f = f.back() {
		mark(t, f.routine())
		position := t.FrameObject(f.core()).Position
		if position == nil || !was && position.Reporting == 0 {
			position = follow(t, f)
		}
		if position.Reporting == 0 {
			position.PC, position.Restart, position.Line = f.PC, -1, f.routine().LineAt(f.core().Offset())
		}
	}
}

// mark sets the Traced bits that a thread needs in a routine. A profiler needs only those around calls, yields and returns.
func mark(t *thread, r *regcode.Routine) {
	everyStep := !t.TraceFunc.IsNull() || watchedByTools(t, r)&(stepEvents|EventRaise|EventStopIteration) != 0
	if r.Instructions[0].Form&regcode.Traced != 0 && (r.TracesEveryStep || !everyStep) {
		return
	}
	changesFrame := func(pc int) bool {
		op := r.Instructions[pc].Op
		return op == regcode.Call || op == regcode.CallKw || op == regcode.CallSpread || op == regcode.Enter ||
			op == regcode.Yield || op == regcode.Return || op == regcode.Finish
	}
	for pc := len(r.Instructions) - 1; pc >= 0; pc-- {
		if everyStep || pc == 0 || changesFrame(pc) || changesFrame(pc-1) {
			r.Instructions[pc].Form |= regcode.Traced
		}
	}
	r.TracesEveryStep = everyStep
}

// follow starts to trace a frame from where it is.
func follow(t *thread, f *frame) *object.TracePosition {
	mark(t, f.routine())
	position := &object.TracePosition{PC: f.PC, Line: -1, Restart: -1, Event: -1}
	t.FrameObject(f.core()).Position = position
	return position
}

// positionOf is nil unless the thread is to report what the frame does.
func positionOf(t *thread, f *frame) *object.TracePosition {
	if !t.Tracing || t.InHook || f == nil || f.Object == nil {
		return nil
	}
	return f.Object.Position
}

// traceEntry reports the start of a call.
func traceEntry(t *thread, f *frame) error {
	if t.InHook {
		return nil
	}
	follow(t, f)
	return report(t, f, toAll, EventStart, f.core().Offset())
}

// traceStep reports what has happened since the frame's last instruction, and what the one at f.PC is about to
// do. A hook may move f.PC.
func traceStep(t *thread, f *frame) error {
	if op := f.at(f.PC).Op; !t.Tracing && (op == regcode.Enter || op == regcode.Loop) &&
		!slices.ContainsFunc(t.Interp.Threads(), func(other *thread) bool { return other.Tracing }) {
		for pc := range f.routine().Instructions {
			f.at(int32(pc)).Form &^= regcode.Traced
		}
	}
	for {
		position := positionOf(t, f)
		if position == nil || f.at(f.PC).Op == regcode.Enter {
			return nil
		}
		position.Jumped = false
		if err := reportStep(t, f, position); err != nil {
			if err = raiseFromHook(t, f, err); err != nil {
				return err
			}
		} else if !position.Jumped {
			return nil
		}
	}
}

func reportStep(t *thread, f *frame, position *object.TracePosition) error {
	in, last := f.at(f.PC), f.at(position.PC)
	if position.Suspended {
		if position.Suspended = false; last.Op == regcode.Yield {
			offset := int(f.Routine.Offsets[last.PC])
			position.Line = f.routine().LineAt(offset)
			if err := report(t, f, toAll, EventResume, offset+2); err != nil || position.Jumped {
				return err
			}
		}
	}
	if err := endCall(t, f, EventNativeReturn); err != nil {
		return err
	}
	taken := position.Restart < 0 && f.routine().TracesEveryStep && last.Op.Jumps() && (in.PC != last.PC+1 || last.Op.EndsFlow())
	if taken {
		if err := reportExhaustion(t, f, last); err != nil {
			return err
		}
	}
	if err := walk(t, f, position, taken); err != nil || position.Jumped {
		return err
	}
	switch offset := f.core().Offset(); in.Op {
	case regcode.Call, regcode.CallKw, regcode.CallSpread:
		callable, first := f.get(in.B), firstArgument(f, in)
		if err := report(t, f, toAll, EventCall, offset, callable, first); err != nil {
			return err
		}
		if fn, _ := pythonFunction(callable); fn == nil {
			position.Callee, position.Argument = callable, first
		}
	case regcode.Yield:
		return report(t, f, toAll, EventYield, offset, f.get(in.B))
	case regcode.Return, regcode.Finish:
		if caller := positionOf(t, f.back()); caller != nil && f.Exit&^ofGenerator == toForIter {
			caller.Stop = Stop(f.get(in.B))
		}
		return report(t, f, toAll, EventReturn, offset, f.get(in.B))
	}
	return nil
}

// firstArgument returns that of a call, or Missing.
func firstArgument(f *frame, in *instruction) value {
	if in.Op == regcode.CallSpread {
		if items, ok := f.get(in.C).ExactItems(); ok && len(items) > 0 {
			return items[0]
		}
		return Missing
	}
	for _, operand := range f.list(in) {
		if argument := f.get(operand); !argument.IsNull() {
			return argument
		}
	}
	return Missing
}

// endCall reports the end of the frame's call of something that is not a Python function, if it has made one.
func endCall(t *thread, f *frame, event Events) error {
	position := f.Object.Position
	callee, first := position.Callee, position.Argument
	if callee.IsNull() {
		return nil
	}
	position.Callee, position.Argument = null, null
	return report(t, f, toAll, event, int(f.Routine.Offsets[position.PC]), callee, first)
}

// reportExhaustion shows the StopIteration that has ended a loop or a delegation, though none may have been raised.
func reportExhaustion(t *thread, f *frame, last *instruction) error {
	if last.Op != regcode.ForIter && last.Op != regcode.Send {
		return nil
	}
	position, event, to := f.Object.Position, EventRaise, toAll
	stop := position.Stop
	position.Stop = nil
	_, isGenerator := asResumable(f.get(last.B).OrNone())
	if isGenerator {
		event = EventStopIteration
	}
	if last.Op == regcode.Send && stop == nil {
		if result := f.get(last.A); isGenerator || !result.IsNone() || f.Routine.Code.Flags&bytecode.FlagGenerator == 0 {
			stop = Stop(result)
		}
	} else if isGenerator && stop != nil && stopValue(stop).IsNone() {
		to = toTools
	}
	if stop == nil {
		return nil
	}
	return report(t, f, to, event, int(f.Routine.Offsets[last.PC]), stop.Value())
}

// walk follows the bytecode from the last register instruction, which may have taken its jump, to the current one.
func walk(t *thread, f *frame, position *object.TracePosition, taken bool) error {
	r, last, goal := f.routine(), f.at(position.PC), f.core().Offset()
	code, offset, visited := r.Code.Instructions, int(position.Restart), position.Restart < 0
	position.PC, position.Restart = f.PC, -1
	watched := watchedByTools(t, r)
	if watched&stepEvents == 0 && (t.TraceFunc.IsNull() || f.Object.Trace.IsNull()) {
		position.Line = r.LineAt(goal)
		return nil
	}
	if visited && !taken && watched&(stepEvents&^EventLine) == 0 && !f.Object.TraceOpcodes &&
		r.StaysOnLine(position.Line, int(r.Offsets[last.PC]), goal) {
		return nil
	}
	if visited {
		for offset = int(r.Offsets[last.PC]); offset > 0 && bytecode.Op(code[offset-2]) == bytecode.ExtendedArg; {
			offset -= 2
		}
	}
	advanced := visited && last.Op == regcode.ForIter && !taken
	for previous, looped := offset, false; offset < len(code) && (taken || offset <= goal); visited = false {
		in := bytecode.Decode(code, offset)
		if !visited {
			if err := reach(t, f, in, looped); err != nil || position.Jumped {
				return err
			}
		}
		var event Events
		source, destination := in.Offset, in.Next()
		switch offset, looped = in.Next(), false; {
		case taken && in.Op.Jumps():
			taken, offset, destination, looped = false, in.Target(), in.Target(), in.Op == bytecode.JumpBackward
			if event = takenEvent(in.Op); in.Op == bytecode.ForIter {
				destination += 4 // past END_FOR and POP_ITER
			}
		case advanced:
			advanced, event = false, EventBranchLeft
		case visited:
		case in.Op == bytecode.NotTaken:
			event, source = EventBranchLeft, previous
		case in.Op == bytecode.EndAsyncFor:
			event, source = EventBranchRight, max(0, in.Target())
		}
		if previous = in.Offset; watched&event != 0 {
			if err := report(t, f, toTools, event, source, object.Int(destination)); err != nil || position.Jumped {
				return err
			}
		}
	}
	return nil
}

func takenEvent(op bytecode.Op) Events {
	switch op {
	case bytecode.JumpForward, bytecode.JumpBackward:
		return EventJump
	case bytecode.Send, bytecode.JumpBackwardNoInterrupt:
		return 0
	}
	return EventBranchRight
}

// reach reports an instruction, and first its line if that is new. A trace function also hears again of a line
// that has looped back to itself.
func reach(t *thread, f *frame, in bytecode.Instruction, looped bool) error {
	position := f.Object.Position
	line, previous, to := f.routine().LineAt(in.Offset), position.Line, toAll
	if position.Line = line; in.Op == bytecode.Resume || in.Op == bytecode.EndFor {
		return nil
	}
	if line == previous {
		to = toHooks
	}
	if line >= 0 && (line != previous || looped) && in.Op != bytecode.EndSend && in.Op != bytecode.EndAsyncFor {
		if err := report(t, f, to, EventLine, in.Offset); err != nil || position.Jumped {
			return err
		}
	}
	if f.Object.TraceOpcodes || watchedByTools(t, f.routine())&EventInstruction != 0 {
		return report(t, f, toAll, EventInstruction, in.Offset)
	}
	return nil
}

// traceRaise reports an exception in a frame, and where it goes from there. An error from a hook takes its place.
func traceRaise(t *thread, f *frame, exc *object.Exception, again bool) *object.Exception {
	position := positionOf(t, f)
	if position == nil {
		return exc
	}
	offset, event := f.core().Offset(), EventRaise
	tell := func(event Events, offset int) {
		if err := report(t, f, toAll, event, offset, exc.Value()); err != nil {
			exc = t.ToException(err)
		}
	}
	if position.Suspended {
		position.Suspended, position.Line = false, f.routine().LineAt(offset)
		tell(EventThrow, offset)
	}
	if err := endCall(t, f, EventNativeRaise); err != nil {
		exc = t.ToException(err)
	}
	if again {
		event = EventReraise
	}
	tell(event, offset)
	if handler, found := f.Routine.Code.HandlerAt(offset); found {
		tell(EventHandled, handler.Target)
		position.Restart, position.Event = int32(handler.Target), -1
		return exc
	}
	if origin := raisingPC(f); origin != f.PC {
		offset = int(f.Routine.Offsets[origin])
	}
	tell(EventUnwind, offset)
	position.Event = int32(offset)
	if caller := positionOf(t, f.back()); caller != nil && exc.Type().IsSubtype(object.StopIteration) {
		if op := f.back().at(f.Back.PC).Op; op == regcode.ForIter || op == regcode.Send {
			caller.Stop = exc
		}
	}
	return exc
}

// raiseFromHook raises a hook's error at the bytecode that was being reported, which need not have the handler
// of the register instruction that comes next. It returns nil if the frame has entered a handler.
func raiseFromHook(t *thread, f *frame, err error) error {
	position, r := f.Object.Position, f.routine()
	offset := f.core().Offset()
	handler, found := r.Code.HandlerAt(offset)
	if !found {
		if r.HandlerAt(f.PC) != nil {
			f.PC = 0 // which has none
		}
		return err
	}
	places := regcode.PlacesOf(r.Code, offset, handler.Target)
	if places[0] == nil || places[1] == nil || len(places[0].Stack) < handler.Depth {
		position.Event = -1
		return err
	}
	exc, _ := unwrap(t, err)
	exc.Traceback = object.NewTraceback(exc.Traceback, f.Object, offset, -1)
	stack := f.values(places[0].Stack[:handler.Depth])
	if handler.Lasti {
		stack = append(stack, object.SmallInt(int(f.PC)))
	}
	f.moveTo(places[1], handler.Target, append(stack, traceRaise(t, f, exc, false).Value()))
	position.Event = -1
	return nil
}
