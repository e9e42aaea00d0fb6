// Package vm runs register code.
//
// The dispatch loop in run.go holds the control flow and the fast paths. Every
// other rule of Python is written once, in the table of operations, which the
// loop falls back on and the JIT calls. A call from Python to Python, and the
// resumption of a generator, switch frames without leaving the loop.
package vm

import (
	"slices"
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
	// AfterDrop is called by the traps that SetTraps leaves.
	AfterDrop func(t *object.Thread)
	// OnDelete, if not nil, is shown what each interpreted del statement takes from a variable.
	OnDelete func(v object.Value)

	constructors Constructors
	translated   routineList
	watched      Events // by some tool, in all code
}

// Install makes a new VM the interpreter's executor.
func Install(in *object.Interpreter, constructors Constructors) *VM {
	shortcuts.Do(findShortcuts)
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
	r, err := registerCode(t, code)
	if err != nil {
		return nil, err
	}
	r.FrameWords, r.ExactArgs, r.Budget = object.AlignWords(object.FrameWords+r.Registers), -1, budgetWithoutTier()
	if code.ParamCount() == code.ArgCount {
		r.ExactArgs = code.ArgCount
	}
	if r.DirectArgs = int32(r.ExactArgs); r.Namespace >= 0 {
		r.DirectArgs = -1
	}
	if tier := Of(t).Tier; tier != nil {
		r.Budget = tier.Budget()
	}
	for pc := range r.Instructions {
		r.Instructions[pc].Form = specialise(r, &r.Instructions[pc])
	}
	if code.Template == nil || r.Namespace < 0 { // the library's modules and classes run once, so their caches keep nothing for long
		Of(t).translated.add(r)
	}
	t.Fence()
	code.Routine = &r.Routine
	return r, nil
}

// registerCode translates code, or copies the translation of its template.
func registerCode(t *thread, code *object.Code) (_ *regcode.Routine, err error) {
	template := (*object.CodeTemplate)(code.Template)
	if template == nil {
		return regcode.Translate(code)
	}
	if template.Translation.Load() == nil {
		first, err := regcode.Translate(template.Code)
		if err != nil {
			return nil, err
		}
		knownLiveness(first)
		template.Translation.Store(&first.Routine)
	}
	r := *(*regcode.Routine)(unsafe.Pointer(template.Translation.Load()))
	r.Code, r.Instructions, r.Constants = code, slices.Clone(r.Instructions), slices.Clone(r.Constants)
	for i := 0; i < len(r.Constants) && err == nil; i++ {
		r.Constants[i], err = template.ConstantFor(t, code, r.Constants[i])
	}
	return &r, err
}

// CallFunction implements object.Executor.
func (vm *VM) CallFunction(t *thread, fn *object.Function, self value, args []value, kw *object.Tuple) (value, error) {
	if r := (*regcode.Routine)(unsafe.Pointer(fn.Code.Routine)); r != nil && r.Compiled != nil && !t.Tracing {
		if result, err := vm.Tier.Call(t, fn, r, self, args, kw); !result.IsNull() || err != nil {
			return result, err
		}
	}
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
		mark := t.SuspendLocks()
		result, yielded, err = run(t, f, raised)
		t.ResumeLocks(mark)
	} else {
		result, yielded, err = run(t, f, raised)
	}
	t.Leave()
	return result, yielded, err
}
