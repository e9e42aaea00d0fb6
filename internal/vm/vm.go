// Package vm runs register code.
//
// The dispatch loop in run.go holds the control flow and the fast paths. Every
// other rule of Python is written once, in the table of operations, which the
// loop falls back on and the JIT calls. A call from Python to Python, and the
// resumption of a generator, switch frames without leaving the loop.
package vm

import (
	"math"
	"unsafe"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// Short names for what nearly every line here mentions.
type (
	value       = object.Value
	thread      = object.Thread
	instruction = regcode.Instruction
)

var null value

// A VM is an interpreter's object.Executor.
type VM struct {
	// Tier is the compiler to machine code, or nil.
	Tier Tier

	constructors Constructors
}

// A Tier takes over code that runs hot.
type Tier interface {
	// Budget returns how many calls and loop iterations a new routine runs before Warm.
	Budget() int32
	// Warm is called when a routine's Budget runs out, with f.PC at its start or
	// at the top of a loop. It returns Null and no error to have the frame
	// interpreted from f.PC, or else what the frame returns or raises.
	Warm(t *object.Thread, f *object.Frame) (object.Value, error)
	// Probe is shown each instruction that has the Probed bit, before it runs.
	Probe(t *object.Thread, f *object.Frame, in *regcode.Instruction)
}

// Install makes a new VM the interpreter's executor.
func Install(in *object.Interpreter, constructors Constructors) *VM {
	vm := &VM{constructors: constructors}
	in.Executor = vm
	return vm
}

// Of returns the thread's VM.
func Of(t *thread) *VM { return t.Interp.Executor.(*VM) }

// RoutineOf returns the register code that a frame runs.
func RoutineOf(f *object.Frame) *regcode.Routine { return (*frame)(f).routine() }

// Translate returns a code object's register code, which it makes on first use.
func Translate(t *thread, code *object.Code) (*regcode.Routine, error) {
	if code.Routine != nil {
		return (*regcode.Routine)(unsafe.Pointer(code.Routine)), nil
	}
	return translate(t, code)
}

func translate(t *thread, code *object.Code) (*regcode.Routine, error) {
	r, err := regcode.Translate(code)
	if err != nil {
		return nil, err
	}
	r.FrameWords, r.ExactArgs, r.Budget = object.AlignWords(object.FrameWords+r.Registers), -1, math.MaxInt32
	if code.ParamCount() == code.ArgCount {
		r.ExactArgs = code.ArgCount
	}
	if tier := Of(t).Tier; tier != nil {
		r.Budget = tier.Budget()
	}
	for pc := range r.Instructions {
		switch in := &r.Instructions[pc]; in.Op {
		case regcode.LoadAttr, regcode.LoadMethod, regcode.StoreAttr:
			in.Cache = unsafe.Pointer(object.NoAccess)
		case regcode.LoadGlobal, regcode.StoreGlobal, regcode.LoadName, regcode.StoreName:
			in.Cache = unsafe.Pointer(&noGlobal)
		}
	}
	code.Routine = &r.Routine
	return r, nil
}

// CallFunction implements object.Executor.
func (*VM) CallFunction(t *thread, fn *object.Function, self value, args []value, kw *object.Tuple) (value, error) {
	f, err := pushCall(t, fn, self, args, kw)
	if err != nil {
		return null, err
	}
	return runFromGo(t, f)
}

// RunCode implements object.Executor.
func (*VM) RunCode(t *thread, code *object.Code, globals *object.Dict, locals value, closure *object.Tuple) (value, error) {
	if closure.Len() != code.CountLocals(bytecode.LocalFree) {
		return null, object.TypeError.Errorf("code object requires a closure of exactly length %d", code.CountLocals(bytecode.LocalFree))
	}
	fn := NewFunction(t, code, globals)
	fn.Closure = closure
	f, err := pushCall(t, fn, null, nil, nil)
	if err != nil {
		return null, err
	}
	if namespace := f.routine().Namespace; namespace >= 0 && !locals.IsNull() {
		f.set(namespace, locals)
	}
	return runFromGo(t, f)
}

// runFromGo runs a frame that has been entered, until it returns.
func runFromGo(t *thread, f *frame) (value, error) {
	result, _, err := reenter(t, f, nil)
	return result, err
}

// reenter starts a dispatch loop on Go's stack, for a frame that has been entered.
func reenter(t *thread, f *frame, raised error) (result value, yielded bool, err error) {
	if err := t.Enter(""); err != nil {
		leave(t, f)
		return null, false, err
	}
	if t.HoldsLocks() {
		defer t.ResumeLocks(t.SuspendLocks())
	}
	result, yielded, err = run(t, f, raised)
	t.Leave()
	return result, yielded, err
}

// Continue interprets a frame that is t.Frame from f.PC, first raising the given
// error there if it is not nil, until the frame returns or yields.
func Continue(t *thread, f *object.Frame, raised error) (result value, yielded bool, err error) {
	f.Exit = f.Exit&ofGenerator | toGo
	return reenter(t, (*frame)(f), raised)
}

// Step runs the instruction at f.PC, which must not jump, return or yield, and stores its result.
func Step(t *thread, f *object.Frame) error {
	running := (*frame)(f)
	in := running.at(f.PC)
	result, err := operations[in.Operation()](t, running, in)
	if err == nil {
		running.set(in.A, result)
	}
	return err
}

// warm polls, and consults the tier if the budget has run out. It returns as Tier.Warm does.
func warm(t *thread, f *frame, resume int32) (value, error) {
	if err := t.Poll(); err != nil {
		return null, err
	}
	f.PC = resume
	r := f.routine()
	if r.Budget >= 0 {
		return null, nil
	}
	tier := Of(t).Tier
	if tier == nil {
		r.Budget = math.MaxInt32
		return null, nil
	}
	result, err := tier.Warm(t, f.core())
	if err != nil {
		return null, escaped{t.ToException(err)}
	}
	return result, nil
}
