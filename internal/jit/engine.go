// Package jit compiles the routines that run hot to machine code, and moves calls between that and the
// interpreter. docs/jit.md describes the whole.
//
// A routine is warm after a number of calls and loop iterations. It is then profiled for a while, and
// each way into it that is still in use is translated on the running thread and compiled on another
// goroutine. Machine code has no frames: they are rebuilt when it exits, or when someone asks for one.
package jit

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/krait/krait/internal/config"
	"github.com/krait/krait/internal/fence"
	"github.com/krait/krait/internal/jit/lower"
	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
	"github.com/krait/krait/internal/vm"
)

// Engine is an interpreter's JIT.
type Engine struct {
	thresholds
	interp  *object.Interpreter
	eager   bool
	without []string  // passes
	log     io.Writer // nil unless asked for
	dump    string    // the name of the functions whose SSA is logged
	journal *Journal
	fuse    *int // under stress, the instructions left until a forced exit

	started  time.Time
	profiled int          // routines
	spent    atomic.Int64 // nanoseconds of compiling

	// feedback guards profiles and units. Nobody waits for it, since its holder may be waiting in a pause.
	feedback sync.Mutex
	// installing guards what code is in use.
	installing sync.Mutex
	// compiling keeps background work to one processor.
	compiling sync.Mutex
}

// Install gives an interpreter a JIT, unless its configuration says otherwise. It comes before any code runs.
func Install(in *object.Interpreter) {
	settings := in.Config
	if settings.JIT == config.JITOff || object.IsWasm {
		return
	}
	e := &Engine{thresholds: usual, interp: in, started: time.Now(), eager: settings.JIT == config.JITEager}
	if e.eager {
		e.thresholds = eager
	}
	if names, ok := settings.XOption("jit_without"); ok {
		e.without = strings.Split(names, ",")
	}
	if name, ok := settings.XOption("jit_log"); ok {
		e.log, e.dump = cmp.Or[io.Writer](in.Host.Stderr, os.Stderr), name
	}
	if _, ok := settings.XOption("jit_stress"); ok {
		e.fuse = new(int)
	}
	vm.Of(in.Main).Tier = e
}

func (e *Engine) logf(format string, args ...any) {
	if e.log != nil {
		_, _ = fmt.Fprintf(e.log, "jit: "+format+"\n", args...) // a log that is lost does no harm
	}
}

// A unit is all that the JIT has for one routine, whose Compiled points at it.
type unit struct {
	profile.Routine
	call         way
	others       []*way // by instruction: the tops of loops, and where a generator is suspended
	hasCode      bool
	waited       int   // entries since it first became warm
	calls, turns int   // that the interpreter has reported since it was profiled
	skipped      int32 // entries that the interpreter has been told not to report

	forgotten      int // pieces of its code that gc.collect has dropped
	inspections    int // of the call stack, for which it had to be given a frame
	inspectedSince time.Time
}

// A way is a way into a routine.
type way struct {
	unit *unit
	mode lower.Mode
	pc   int

	code       atomic.Pointer[compiled]
	isPending  atomic.Bool
	isGivenUp  bool
	entries    int
	recompiles int
}

func unitOf(r *regcode.Routine) *unit { return (*unit)(r.Compiled) }

// unitFor makes the unit if there is none. The caller holds the feedback lock.
func (e *Engine) unitFor(r *regcode.Routine) *unit {
	if r.Compiled == nil {
		u := &unit{}
		u.Routine.Routine, u.call.unit = r, u
		u.call.isGivenUp = !takesDirectCalls(r)
		u.Entry = u.interpretedEntry()
		fence.Stores()
		r.Compiled = unsafe.Pointer(u)
	}
	return unitOf(r)
}

func (u *unit) wayAt(mode lower.Mode, pc int) *way {
	i := 2*pc + int(mode-lower.Loop)
	if u.others[i] == nil {
		u.others[i] = &way{unit: u, mode: mode, pc: pc}
	}
	return u.others[i]
}

// Budget implements vm.Tier.
func (e *Engine) Budget() int32 { return e.warm }

// Probe implements vm.Tier.
func (e *Engine) Probe(_ *object.Thread, f *object.Frame, in *regcode.Instruction) {
	if e.feedback.TryLock() {
		unitOf(vm.RoutineOf(f)).Record(f, int(in.PC))
		e.feedback.Unlock()
	}
}

// Raised implements vm.Tier.
func (e *Engine) Raised(f *object.Frame, exc *object.Exception) {
	if u := unitOf(vm.RoutineOf(f)); u.IsNewException(int(f.PC), exc) && e.feedback.TryLock() {
		u.RecordException(int(f.PC), exc)
		e.feedback.Unlock()
	}
}

// Warm implements vm.Tier.
func (e *Engine) Warm(t *object.Thread, f *object.Frame, inLoop bool) (object.Value, error) {
	r := vm.RoutineOf(f)
	r.Budget = 0
	code := unitOf(r).codeFor(f, inLoop)
	if code == nil {
		if e.feedback.TryLock() {
			e.heat(t, f, inLoop)
			e.feedback.Unlock()
		}
		if code = unitOf(r).codeFor(f, inLoop); code == nil {
			return object.Null, nil
		}
	}
	if code.isSlight {
		unitOf(r).skipped, r.Budget = e.warm, e.warm
		return object.Null, nil
	}
	unitOf(r).skipped, r.Budget = 0, 0
	if m := machineOf(t); len(m.activations) < maxActivations {
		return m.takeOver(code, f)
	}
	return object.Null, nil
}

// Count implements vm.Tier.
func (e *Engine) Count(t *object.Thread, f *object.Frame) {
	if e.feedback.TryLock() {
		e.heat(t, f, false)
		e.feedback.Unlock()
	}
}

// codeFor returns the code that can take over a running frame, or nil.
func (u *unit) codeFor(f *object.Frame, inLoop bool) *compiled {
	switch {
	case u == nil || !u.hasCode:
	case inLoop:
		if w := u.others[2*f.PC]; w != nil {
			return w.code.Load()
		}
	case !u.Resumable && f.Object == nil:
		return u.call.code.Load()
	}
	return nil
}

// Call implements vm.Tier.
func (e *Engine) Call(t *object.Thread, fn *object.Function, r *regcode.Routine, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	code := unitOf(r).call.code.Load()
	if code == nil {
		return object.Null, nil
	}
	m, given := machineOf(t), 0
	if !self.IsNull() {
		m.args[0], given = self, 1
	}
	if kw == nil && given+len(args) == r.ExactArgs {
		for i, arg := range args {
			m.args[given+i] = arg
		}
		return m.run(code, fn.Value(), r.ExactArgs, false)
	}
	params := m.args[:r.Code.ParamCount()]
	clear(params)
	if err := vm.BindArguments(fn, r.Code, params, self, args, kw); err != nil {
		return object.Null, err
	}
	return m.run(code, fn.Value(), len(params), false)
}

// resumption returns the code for a suspended frame whose instruction has its Cache set, or nil.
func resumption(f *object.Frame) *compiled {
	if w := unitOf(vm.RoutineOf(f)).others[2*f.PC+1]; w != nil {
		return w.code.Load()
	}
	return nil
}

// Resume implements vm.Tier.
func (e *Engine) Resume(t *object.Thread, f *object.Frame, sent object.Value) (object.Value, bool, error) {
	code := resumption(f)
	if code == nil {
		return object.Null, false, nil // another thread has moved the generator on, or withdrawn the code
	}
	m := machineOf(t)
	m.args[0] = sent
	result, err := m.run(code, lower.ValueOf(unsafe.Pointer(f)), 1, false)
	if result == lower.Finished {
		return lower.ValueOf(m.context.Results[0]), true, nil
	}
	return result, err != nil, err
}
