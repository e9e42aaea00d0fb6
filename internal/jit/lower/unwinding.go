package lower

import (
	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
	"github.com/krait/krait/internal/vm"
)

// An instruction that has raised before has an edge to its handler, in its own frame or in one that it is
// inlined into. With no handler, the code returns null and leaves the exception in the context.
//
// A traceback needs an object for each frame on the way. That of a call which is still running is empty
// until the call ends, or until someone looks at it and so settles the thread.

// catcher returns the handler that an instruction has an edge to, or nil.
func (fr *frame) catcher(pc int) *regcode.Handler {
	if fr.Sites[pc].Raised == 0 || fr.consumer != nil {
		return nil
	}
	return fr.HandlerAt(int32(pc))
}

// unwound lists the frames that an exception would pass through, innermost first, and gives where it goes if
// the next intercepts it. It is the interpreter's to carry if that has not been seen to happen, or if it ends
// a frame that only Go can end.
func (tr *translator) unwound() (frames []*frame, intercepted *join, ok bool) {
	for fr := tr.frame; fr.consumer == nil && fr.finish.rescue == nil; fr = fr.caller {
		if fr.intercepted != nil || fr.site.Raised == 0 {
			return frames, fr.intercepted, fr.intercepted != nil
		} else if frames = append(frames, fr); fr.HandlerAt(fr.in.PC) != nil {
			return frames, nil, true
		} else if fr.caller == nil {
			return frames, nil, tr.Mode == Call && fr.recursion == nil
		}
	}
	return nil, nil, false
}

func (tr *translator) canThrow() bool {
	_, _, ok := tr.unwound()
	return ok
}

// catchesCalls reports whether the current instruction deals with the failure of its calls.
func (tr *translator) catchesCalls() bool {
	op := tr.frame.in.Op // these two fail with an exception that is already in their frame's traceback
	return !tr.frame.exitsOnFailure && op != regcode.EndAsyncFor && op != regcode.CleanupThrow && tr.canThrow()
}

// exitingOnFailure emits calls that are not expected to fail, in an instruction that raises for another reason.
func (tr *translator) exitingOnFailure(calls func() *ssa.Value) *ssa.Value {
	fr, before := tr.frame, tr.frame.exitsOnFailure
	fr.exitsOnFailure = true
	defer func() { fr.exitsOnFailure = before }()
	return calls()
}

// takeFailure gives the exception for the error of the call that has just returned. A thread that has
// been poked may be meant to stop, which is the interpreter's to decide.
func takeFailure(c *native.Context) (*object.Exception, error) {
	t, err := (*object.Thread)(c.Host()), c.Failure
	if c.Failure = nil; t.IsPoked() {
		return nil, err
	}
	return vm.Chain(t, err), nil
}

func raiseResult(_ *object.Thread, exception object.Value, _ []object.Value) (object.Value, error) {
	return object.Null, object.Cast[object.Exception](exception)
}

// catchFailure follows a call that is Caught, which has failed if the condition holds.
func (tr *translator) catchFailure(cond ssa.Cond, args ...*ssa.Value) {
	tr.leaveIf(cond, args, func() {
		tr.goCold()
		exc := tr.exitingOnFailure(func() *ssa.Value {
			return tr.finishing(raiseResult, nil, func() *ssa.Value { return tr.call(takeFailure, tr.context) })
		})
		tr.exceptions[exc] = true
		tr.throw(exc, raising{fromCallee: tr.frame.in.Op != regcode.Raise})
	})
}

// leaveIf runs leave, which ends its block, where a condition holds, and goes on along the other path.
func (tr *translator) leaveIf(cond ssa.Cond, args []*ssa.Value, leave func()) {
	failed, passed := tr.Branch(cond, args...)
	hints, miss := tr.hints, tr.miss
	if tr.Block, tr.miss = failed, nil; failed != nil {
		leave()
	}
	tr.Block, tr.hints, tr.miss = passed, hints, miss
}

// A raising says how an exception came to the current instruction.
type raising struct {
	again      bool       // its traceback already has this frame
	origin     *ssa.Value // the index of the instruction that first raised it, if that is another
	fromCallee bool       // it may have left a frame that did not know its caller
}

// throw ends the block by carrying an exception to its handler. It needs canThrow, and changes no frame's registers.
func (tr *translator) throw(exc *ssa.Value, how raising) {
	if tr.Block == nil {
		return
	}
	frames, intercepted, _ := tr.unwound()
	if len(frames) == 0 {
		tr.arrive(intercepted, exc)
		return
	}
	last := frames[len(frames)-1]
	handler, objects := last.HandlerAt(last.in.PC), make([]*ssa.Value, len(frames)+1)
	positionIn := func(i int) *ssa.Value {
		if i == 0 && how.origin != nil {
			return how.origin
		}
		return tr.constant(object.SmallInt(int(frames[i].in.PC)))
	}
	objects[len(frames)] = tr.Null()
	for i := len(frames) - 1; i >= 0; i-- {
		if fr := frames[i]; fr != last || handler == nil {
			objects[i] = tr.finishedObject(fr, objects[i+1], positionIn(i))
		} else if objects[i] = *fr.object(); i > 0 || !how.again {
			objects[i] = tr.runningObject(fr)
		}
	}
	if how.fromCallee {
		tr.callWriting(0, vm.AdoptCallee, tr.load(threadFrame, tr.thread), exc, objects[0])
	}
	for i, fr := range frames {
		if i > 0 || !how.again {
			tr.Store(exceptionTraceback, exc, tr.allocate(object.TracebackType, tracebackPool,
				part{tracebackNext, tr.Load(exceptionTraceback, exc, tr.Anchor())}, part{tracebackFrame, objects[i]},
				part{tracebackOffset, tr.Int(int64(fr.Offsets[fr.in.PC]))}, part{tracebackLine, tr.Int(unknownLine)}))
		}
	}
	if handler != nil {
		tr.enterHandler(last, handler, exc, objects[len(frames)-1], positionIn(len(frames)-1))
		return
	} else if intercepted != nil {
		tr.arrive(intercepted, exc)
		return
	}
	tr.callWriting(0, func(c *native.Context, exc *object.Exception) { c.Failure = exc }, tr.context, tr.made(exc))
	tr.Op(ssa.Return, tr.Null())
}

func (tr *translator) enterHandler(fr *frame, handler *regcode.Handler, exc, frameObject, position *ssa.Value) {
	thrower, registers := tr.frame, fr.registers
	tr.frame, fr.registers = fr, append([]*ssa.Value(nil), registers...)
	if catch, ok := tr.unseen[exc]; ok && catch.frame != fr {
		tr.unseen[exc] = unseenCatch{fr, *fr.object()}
	}
	if fr.memory.Is(0) {
		*fr.object() = frameObject
	}
	register := handler.Register
	if handler.WantsPC {
		tr.write(register, position)
		register++
	}
	tr.write(register, exc)
	tr.goTo(int(handler.Target))
	tr.frame, fr.registers = thrower, registers
}

func threadIn(context object.Value) *object.Thread {
	return (*object.Thread)(object.Cast[native.Context](context).Host())
}

// runningObject gives a frame's object, which it makes if there is none.
func (tr *translator) runningObject(fr *frame) *ssa.Value {
	if !fr.memory.Is(0) {
		return tr.construct(object.FrameType, func(parts []object.Value) object.Value {
			return threadIn(parts[0]).FrameObject(object.Cast[object.Frame](parts[1])).Value()
		}, tr.context, fr.memory)
	}
	routine := fr.Routine.Routine
	return tr.either(func() *ssa.Value {
		return tr.construct(object.FrameType, func(parts []object.Value) object.Value {
			return vm.VacantObject(threadIn(parts[0]), object.Cast[object.Function](parts[1]), routine).Value()
		}, tr.context, fr.function)
	}, just(*fr.object()), ssa.Eq, *fr.object(), tr.Null())
}

// finishedObject gives a frame's object with its last variables. The caller's object is null if it is not known.
func (tr *translator) finishedObject(fr *frame, caller, position *ssa.Value) *ssa.Value {
	routine := fr.Routine.Routine
	finish := func(parts []object.Value) object.Value {
		t, o := threadIn(parts[0]), object.Cast[object.FrameObject](parts[1])
		if o == nil {
			o = vm.VacantObject(t, object.Cast[object.Function](parts[2]), routine)
		}
		vm.FinishVacant(t, o, object.Cast[object.FrameObject](parts[3]), parts[4], parts[5:])
		return o.Value()
	}
	parts := []*ssa.Value{tr.context, *fr.object(), fr.function, caller, position}
	for _, v := range fr.registers[:fr.KeptRegisters] {
		parts = append(parts, tr.made(v))
	}
	if (*fr.object()).Is(0) {
		return tr.construct(object.FrameType, finish, parts...)
	}
	return tr.callWriting(0, finish, parts...)
}

// finishObject precedes the return of a frame that may have caught an exception.
func (tr *translator) finishObject() {
	if fr := tr.frame; !(*fr.object()).Is(0) {
		tr.either(nil, func() *ssa.Value {
			return tr.finishedObject(fr, tr.Null(), tr.constant(object.SmallInt(int(fr.in.PC))))
		}, ssa.Eq, *fr.object(), tr.Null())
	}
}
