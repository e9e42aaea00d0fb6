package vm

import (
	"math"
	"runtime"
	"sync/atomic"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// A Tier takes over code that runs hot.
type Tier interface {
	// Budget returns how many calls and loop iterations a new routine runs before Warm.
	Budget() int32
	// Warm is called when a routine's Budget runs out, with f.PC just past its Enter or at the top of a
	// loop. It returns what the frame returns, or an error to raise at f.PC, or one that has Escaped,
	// or neither to have the frame interpreted from f.PC.
	Warm(t *object.Thread, f *object.Frame, inLoop bool) (object.Value, error)
	// Count is Warm for a generator's frame that cannot be taken over, because it is in the middle of a Send.
	Count(t *object.Thread, f *object.Frame)
	// Probe is shown each instruction that has the Probed bit, before it runs.
	Probe(t *object.Thread, f *object.Frame, in *regcode.Instruction)
	// Raised is told of each exception that comes to the instruction of a frame whose routine has Compiled set.
	Raised(f *object.Frame, exc *object.Exception)
	// Call is offered the calls from Go of a routine whose Compiled is set. It declines with neither a
	// result nor an error.
	Call(t *object.Thread, fn *object.Function, r *regcode.Routine, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error)
	// Forget is asked, in a pause, to let go of the classes and constants that it holds for a routine whose Compiled is set.
	Forget(t *object.Thread, r *regcode.Routine)
	// Resume runs a generator that is ready for the value, and whose instruction has its Cache set. It
	// declines with neither a result nor an error.
	Resume(t *object.Thread, f *object.Frame, sent object.Value) (result object.Value, done bool, err error)
}

// warm polls, and consults the tier if the budget has run out. It returns as Tier.Warm does.
func warm(t *thread, f *frame, in *instruction) (value, error) {
	if err := t.Poll(); err != nil {
		return null, err
	}
	if t.Tracing && in.Op == regcode.Enter {
		if err := traceEntry(t, f); err != nil {
			return null, err
		}
	}
	f.PC = in.PC + in.D
	r := f.routine()
	if t.Tracing {
		r.Budget = max(r.Budget, 0)
	}
	if r.Budget >= 0 {
		return null, nil
	}
	if object.IsWasm {
		runtime.Gosched()
	}
	tier := Of(t).Tier
	if tier == nil {
		r.Budget = budgetWithoutTier()
		return null, nil
	}
	return tier.Warm(t, f.core(), in.Op == regcode.Loop)
}

// budgetWithoutTier runs out often on WebAssembly. Yielding there lets timers and other threads run, and
// leaves the dispatch loop, which an engine replaces with optimised code only when it is next entered.
func budgetWithoutTier() int32 {
	if object.IsWasm {
		return 10_000
	}
	return math.MaxInt32
}

// observe shows an instruction to whoever has marked it. A debugger may change f.PC.
func observe(t *thread, f *frame, in *instruction) error {
	if f.PC = in.PC; in.Form&regcode.Probed != 0 {
		Of(t).Tier.Probe(t, f.core(), in)
	}
	if in.Form&regcode.Traced != 0 {
		return traceStep(t, f)
	}
	return nil
}

// Continue interprets a frame that is t.Frame from f.PC, first raising the given
// error there if it is not nil, until the frame returns or yields.
func Continue(t *thread, f *object.Frame, raised error) (result value, yielded bool, err error) {
	f.Exit = f.Exit&ofGenerator | toGo
	return reenter(t, (*frame)(f), raised)
}

// Cancel ends a frame that is t.Frame and has not begun.
func Cancel(t *thread, f *object.Frame) { leave(t, (*frame)(f)) }

// Evaluate runs an instruction that does not jump, call, return or yield. It returns what goes in
// register A. The frame need not be running, nor have registers that the instruction does not name.
func Evaluate(t *thread, f *object.Frame, in *instruction) (value, error) {
	return operations[in.Op](t, (*frame)(f), in)
}

// PushFrame makes a frame on the thread's stack, whose registers are all Null. It is not yet the running one.
func PushFrame(t *thread, fn *object.Function, r *regcode.Routine) *object.Frame {
	return push(t, fn, r).core()
}

// HeapFrame makes a frame that is on no stack, and so must be copied to one before it runs.
func HeapFrame(fn *object.Function, r *regcode.Routine) *object.Frame {
	f := (*object.Frame)(object.AllocWords(r.FrameWords + 1))
	f.Function, f.Routine, f.Exit = fn, &r.Routine, toGo
	return f
}

// NewGenerator returns a generator of the given type that goes on from an instruction, with its first registers.
func NewGenerator(typ *object.Type, fn *object.Function, r *regcode.Routine, pc int32, registers []value) *object.Generator {
	g := allocGenerator(typ, r.Registers)
	startAt(g, fn, r, pc, registers)
	return g
}

func allocGenerator(typ *object.Type, registers int) *object.Generator {
	// One spare word keeps a call's empty list of arguments inside the allocation.
	g := (*object.Generator)(object.AllocWords(generatorSize/object.WordSize + object.FrameWords + registers + 1))
	g.Value().SetShape(typ.Root())
	return g
}

func startAt(g *object.Generator, fn *object.Function, r *regcode.Routine, pc int32, registers []value) {
	f := frameOf(g)
	f.Function, f.Routine, f.PC, f.Exit = fn, &r.Routine, pc, toGo|ofGenerator
	for i, v := range registers {
		f.set(int32(i), v)
	}
	g.Name, g.QualName = fn.Name(), fn.QualName()
}

// Claim marks a generator as running, unless another thread has changed the state that it was seen to have.
func Claim(g *object.Generator, state uint32) bool {
	return atomic.CompareAndSwapUint32(&g.State, state, object.GeneratorRunning)
}

// resumeMachineCode returns as Tier.Resume does. Machine code takes its generator with a plain store.
func resumeMachineCode(t *thread, g *object.Generator, sent value) (result value, done bool, err error) {
	if !t.Shared {
		return Of(t).Tier.Resume(t, frameOf(g).core(), sent)
	}
	state := g.State
	if !isReadyFor(state, sent) || !t.HasGoStack() || !Claim(g, state) {
		return null, false, nil
	}
	if result, done, err = Of(t).Tier.Resume(t, frameOf(g).core(), sent); result.IsNull() && err == nil {
		g.State = state
	}
	return result, done, err
}

func isReadyFor(state uint32, sent value) bool {
	return state == object.GeneratorSuspended || state == object.GeneratorCreated && sent.IsNone()
}

// HasMachineCode reports whether the tier can take a generator on from where it is.
func HasMachineCode(t *thread, g *object.Generator, sent value) bool {
	f := frameOf(g)
	return !t.Tracing && f.at(f.PC).Cache != nil && isReadyFor(g.State, sent)
}
