package lower

import (
	"unsafe"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
	"github.com/krait/krait/internal/vm"
)

// A generator has a function of machine code for each place that it goes on from, whose address is in the
// Cache of the instruction there. Its frame is not linked to its caller's unless it exits.

var (
	stateByFrame    = byFrame(generatorState)
	handlingByFrame = byFrame(pointerField(unsafe.Offsetof(object.Generator{}.Handling), generatorParts))
	handlingOuter   = pointerField(unsafe.Offsetof(object.HandlerState{}.Outer), generatorParts)
	threadHandling  = pointerField(unsafe.Offsetof(object.Thread{}.Handling), threadParts)
)

// byFrame is a generator's field as it is reached from the frame that follows the generator in memory.
func byFrame(field ssa.Field) ssa.Field {
	field.Offset -= int32(unsafe.Sizeof(object.Generator{}))
	return field
}

// IsCallable reports whether a routine can be translated to be called. Making an asynchronous
// generator or a coroutine involves the caller's frame.
func IsCallable(r *regcode.Routine) bool {
	const asynchronous = bytecode.FlagCoroutine | bytecode.FlagAsyncGenerator
	return r.Namespace < 0 && (!r.Resumable || r.Code.Flags&asynchronous == 0)
}

func (tr *translator) takeGenerator(fr *frame, memory, sent *ssa.Value) {
	tr.Store(stateByFrame, memory, tr.Int(int64(object.GeneratorRunning)))
	if fr.Catches {
		own := tr.inside(memory, int64(handlingByFrame.Offset))
		tr.Store(handlingOuter, own, tr.load(threadHandling, tr.thread))
		tr.Store(threadHandling, tr.thread, own)
	}
	tr.takeFrame(fr, memory, tr.PC+1)
	fr.registers[fr.Instructions[tr.PC].A] = sent
}

func (tr *translator) inside(base *ssa.Value, offset int64) *ssa.Value {
	return tr.Append(tr.NewValue(ssa.Inside, ssa.Tagged, base, tr.Int(offset)))
}

// stopHandling takes the exception that the generator is handling out of the thread's view.
func (tr *translator) stopHandling() {
	if fr := tr.frame; fr.Catches {
		own := tr.inside(fr.memory, int64(handlingByFrame.Offset))
		tr.Store(threadHandling, tr.thread, tr.load(handlingOuter, own))
		tr.Store(handlingOuter, own, tr.Null())
	}
}

func (tr *translator) makeGenerator() *ssa.Value {
	fr := tr.frame
	args := []*ssa.Value{fr.function, pointerTo(tr, fr.Routine.Routine), tr.Int(int64(fr.in.PC))}
	for o := range int32(fr.FirstTemp) {
		args = append(args, tr.read(o))
	}
	if IsCoroutine(fr.Routine.Routine) {
		return tr.makeCoroutine(args)
	}
	args = append([]*ssa.Value{pointerTo(tr, object.GeneratorType)}, args...)
	if caller := fr.caller; caller != nil && caller.finish.run == nil && !fr.Catches && vm.CanBePrivate(fr.Routine.Routine) &&
		vm.IteratesResult(caller.Routine.Routine, caller.in) {
		return tr.certainly(object.GeneratorType, tr.callWriting(frameParts.Set()|generatorParts.Set(), vm.NewPrivate, append([]*ssa.Value{tr.thread}, args...)...))
	}
	g := tr.compute(vm.NewGenerator, args...)
	if fr.Catches {
		tr.callWriting(0, vm.WatchGenerator, tr.thread, g)
	}
	return tr.certainly(object.GeneratorType, g)
}

// yield puts back in the frame what has changed there and is still wanted.
func (tr *translator) yield(in *regcode.Instruction) {
	fr := tr.frame
	live := fr.Liveness().Before(int(in.PC) + 1)
	handler := fr.HandlerAt(in.PC)
	tr.publishHandled()
	for i, v := range fr.registers[:fr.Registers] {
		o := int32(i)
		wanted := !fr.isTemporary(i) || live.Has(o) && o != in.A || o == in.C || o == in.B && tr.Mode == Loop || handler != nil && o < handler.Register
		if wanted && v != fr.stored[i] {
			tr.Store(frameRegister(i), fr.memory, tr.read(o))
		}
	}
	tr.Store(framePC, fr.memory, tr.Int(int64(in.PC)))
	if tr.Mode == Loop {
		tr.Op(ssa.Return, tr.constant(Interpret))
		return
	}
	tr.stopHandling()
	tr.Store(stateByFrame, fr.memory, tr.Int(int64(object.GeneratorSuspended)))
	tr.Op(ssa.Return, tr.read(in.B))
}

func finishGenerator(c *native.Context, f *object.Frame, result object.Value) {
	vm.Finish((*object.Thread)(c.Host()), vm.GeneratorOf(f))
	c.Results[0] = Word(result)
}

func (tr *translator) finishGenerator(in *regcode.Instruction) {
	fr := tr.frame
	fr.retry = tr.stateAt(Left, int(in.PC))
	tr.Guard(ssa.Eq, tr.load(frameObject, fr.memory), tr.Null())
	tr.stopHandling()
	tr.callWriting(ssa.Everything, finishGenerator, tr.context, fr.memory, tr.read(in.B))
	tr.Op(ssa.Return, tr.constant(Finished))
}

// sendTo returns what the receiver yields, or Finished.
func sendTo(c *native.Context, receiver, sent object.Value) (object.Value, error) {
	result, done, err := vm.Send((*object.Thread)(c.Host()), receiver, sent)
	if done && err == nil {
		c.Results[0] = Word(result)
		return Finished, nil
	}
	return result, err
}

// resume is sendTo for what is known to be a generator or a coroutine.
func (tr *translator) resume(g, sent, needs *ssa.Value) *ssa.Value {
	var refused, done join
	// It must be suspended, or else new and sent None.
	state, isNone := tr.Load(generatorState, g, needs), tr.Compare(ssa.Eq, sent, tr.none)
	needs = tr.leaveUnless(&refused, ssa.BelowOrEq, state, tr.Int(int64(object.GeneratorSuspended)))
	if sent != tr.none {
		tr.leaveUnless(&refused, ssa.Ne, tr.Op(ssa.Or, tr.Op(ssa.Xor, state, tr.Int(int64(object.GeneratorCreated))), isNone), tr.Int(0))
	}
	if !tr.unshared() {
		claimed := tr.callWriting(generatorParts.Set()|frameParts.Set(), vm.Claim, g, state)
		needs = tr.leaveUnless(&refused, ssa.Ne, claimed, tr.Int(0))
	}
	f := tr.inside(g, int64(unsafe.Sizeof(object.Generator{})))
	const wordsEach = int64(unsafe.Sizeof(regcode.Instruction{}) / object.WordSize)
	instructions := tr.load(routineInstructions, tr.Load(frameRoutine, f, needs))
	entry := tr.LoadIndexed(instructionEntry, instructions, tr.Op(ssa.Mul, tr.Load(framePC, f, needs), tr.Int(wordsEach)), needs)
	compiled, interpreted := tr.Branch(ssa.Ne, entry, tr.Int(0))
	if tr.Block = interpreted; !tr.unshared() {
		tr.Store(generatorState, g, state)
	}
	tr.arrive(&refused)
	tr.Block = compiled
	tr.arrive(&done, tr.callMachine(entry, f, sent))
	tr.merge(refused)
	tr.arrive(&done, tr.call(sendTo, tr.context, g, sent))
	return tr.mergeOne(done, ssa.Tagged)
}

func stopIfFinished(_ *object.Thread, result object.Value, context []object.Value) (object.Value, error) {
	if result == Finished {
		return object.Null, vm.Stop(ValueOf(object.Cast[native.Context](context[0]).Results[0]))
	}
	return result, nil
}

// sendPath is for next(g) and g.send(sent).
func (tr *translator) sendPath(g, sent *ssa.Value) func() *ssa.Value {
	if !tr.canFinish() {
		return nil
	}
	return func() *ssa.Value {
		needs := tr.requireShape(g, object.GeneratorType.Root())
		resume := func() *ssa.Value {
			return tr.finishing(stopIfFinished, []*ssa.Value{tr.context}, func() *ssa.Value { return tr.resume(g, sent, needs) })
		}
		stopIf := func(result *ssa.Value, stop func() *ssa.Value) *ssa.Value {
			tr.either(stop, nil, ssa.Eq, result, tr.constant(Finished))
			return result
		}
		stopInGo := func() *ssa.Value { return tr.call(stopIfFinished, tr.thread, tr.constant(Finished), tr.context) }
		if !tr.throwsOnlyMissing() {
			return stopIf(resume(), tr.rarely(stopInGo))
		}
		return tr.exitingOnFailure(func() *ssa.Value {
			return stopIf(resume(), func() *ssa.Value {
				tr.raiseIf(tr.extraResult(0), tr.none, object.StopIteration)
				stopInGo()
				tr.exit(Left, int(tr.frame.in.PC)) // which is never reached
				return nil
			})
		})
	}
}

func (tr *translator) send(in *regcode.Instruction) {
	receiver, sent := tr.object(0, in.B), tr.read(in.C)
	general := func() *ssa.Value { return tr.call(sendTo, tr.context, receiver.Value, sent) }
	result := tr.valueByShape(receiver.Value, receiver.seen, general, func(shape *object.Shape) valuePath {
		if shape.Type != object.GeneratorType && shape.Type != object.CoroutineType {
			return nil
		}
		return func(needs *ssa.Value) *ssa.Value { return tr.resume(receiver.Value, sent, needs) }
	})
	finished, yielded := tr.Branch(ssa.Eq, result, tr.constant(Finished))
	tr.Block = finished
	tr.write(in.A, tr.extraResult(0))
	tr.goTo(in.Target())
	tr.Block = yielded
	tr.write(in.A, result)
}
