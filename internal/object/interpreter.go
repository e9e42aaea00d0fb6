package object

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/krait/krait/internal/config"
	"github.com/krait/krait/internal/host"
)

// An Interpreter is one Python world: its modules, classes and threads.
type Interpreter struct {
	Executor Executor
	Services Services
	Host     *host.Host
	Config   *config.Config

	Main     *Thread
	Modules  *Dict // the original sys.modules
	Builtins *Dict // the namespace of builtins
	Sys      *Dict // the namespace of sys

	// Undertaker takes over the objects that need finalising. Without one, none is finalised.
	Undertaker Undertaker

	// Threaded is true once a second thread has run, if only by turns.
	Threaded bool
	// Unshared is True until threads run in parallel. Machine code that skips locks watches it.
	Unshared *Binding
	// Audited is true once an audit hook exists.
	Audited bool
	// Monitored is true while sys.monitoring wants any event, so that every thread traces.
	Monitored bool
	// Finalizing is true once the interpreter has begun to shut down.
	Finalizing atomic.Bool
	// MaxStrDigits is the limit of sys.set_int_max_str_digits.
	MaxStrDigits int
	// ScriptFolder is what the command put first in sys.path, if HasScriptFolder.
	ScriptFolder    string
	HasScriptFolder bool
	// Limits are those of SetLimits.
	Limits Limits

	recursionLimit int
	subclasses     map[*Type]*[]weak.Pointer[Type]
	states         []atomic.Value
	memory         memoryAccount

	mu       sync.Mutex // guards the rest
	changed  sync.Cond
	threads  []*Thread
	attached int
	pauser   *Thread
	shared   bool
	// While threads take turns:
	queue        []*Thread // those that wait to attach
	lastAttached *Thread
	contention   contention // belongs to the attached thread
}

// An Executor runs Python code. The VM is one.
type Executor interface {
	// CallFunction calls fn with self, unless it is Null, before the arguments.
	// It copies args before doing anything else, and keeps no reference to it.
	CallFunction(t *Thread, fn *Function, self Value, args []Value, kw *Tuple) (Value, error)
	// RunCode runs the code of a module, a class body or an expression. Locals is
	// any mapping, and closure is nil unless the code has free variables.
	RunCode(t *Thread, code *Code, globals *Dict, locals Value, closure *Tuple) (Value, error)
	// Locals returns locals() for a running frame.
	Locals(t *Thread, f *Frame) (Value, error)
}

// Services are what the layers below the import system need from it and from sys.
type Services interface {
	// Import returns the module with that absolute name; for "a.b", b.
	Import(t *Thread, name string) (Value, error)
	// ImportName runs an import statement's call of __import__.
	ImportName(t *Thread, name *Str, globals, locals, fromList, level Value) (Value, error)
	// ImportFrom returns one name of `from module import ...`.
	ImportFrom(t *Thread, module Value, name *Str) (Value, error)
	// Warn issues a warning. A stack level of one blames the running Python frame. Source may be Null.
	Warn(t *Thread, category *Type, message string, stackLevel int, source Value) error
	// Unraisable reports an error that has nowhere to go. The message may be empty and the culprit Null.
	Unraisable(t *Thread, err error, message string, culprit Value)
	// Audit calls the audit hooks.
	Audit(t *Thread, event string, args *Tuple) error
}

const defaultRecursionLimit = 1000

// NewInterpreter returns an interpreter with no modules, whose main thread is
// attached. The caller sets Executor and Services before running anything.
func NewInterpreter(h *host.Host, settings *config.Config) *Interpreter {
	readyBuiltinTypes.Do(readyTypes)
	in := &Interpreter{
		Host: h, Config: settings, Modules: NewDict(), Builtins: NewDict(), Sys: NewDict(), Unshared: newBinding(True),
		MaxStrDigits: 4300, recursionLimit: defaultRecursionLimit,
		subclasses: map[*Type]*[]weak.Pointer[Type]{}, states: make([]atomic.Value, stateCount),
	}
	in.changed.L = &in.mu
	in.Main = in.newThread()
	in.Main.Attach()
	return in
}

// Threads returns the threads that have not exited.
func (in *Interpreter) Threads() []*Thread {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.Clone(in.threads)
}

// RecursionLimit returns sys.getrecursionlimit().
func (in *Interpreter) RecursionLimit() int { return in.recursionLimit }

// SetRecursionLimit changes the limit for every thread, as far as the interpreter's Limits allow.
func (t *Thread) SetRecursionLimit(limit int) {
	in := t.Interp
	if in.Limits.Recursion > 0 {
		limit = min(limit, in.Limits.Recursion)
	}
	if in.Limits.Memory > 0 {
		limit = min(limit, max(in.Limits.Memory/callBytes, defaultRecursionLimit))
	}
	t.Pause(func() {
		in.mu.Lock()
		defer in.mu.Unlock()
		for _, thread := range in.threads {
			thread.Headroom += limit - in.recursionLimit
		}
		in.recursionLimit = limit
	})
}

// A State is a package's variable with a separate value in each interpreter and each thread.
type State[T any] struct{ index int }

var stateCount int

// NewState declares a State. Call it only to initialise a package-level variable.
func NewState[T any]() State[T] {
	stateCount++
	return State[T]{stateCount - 1}
}

// Of returns the interpreter's value, which starts as zero. Threads share it.
func (s State[T]) Of(t *Thread) *T {
	cell := &t.Interp.states[s.index]
	if cell.Load() == nil {
		cell.CompareAndSwap(nil, new(T))
	}
	return cell.Load().(*T)
}

// OfThread returns the thread's own value, which starts as zero.
func (s State[T]) OfThread(t *Thread) *T {
	if t.states == nil {
		t.states = make([]any, stateCount)
	}
	if t.states[s.index] == nil {
		t.states[s.index] = new(T)
	}
	return t.states[s.index].(*T)
}

// Import returns the module with that absolute name.
func (t *Thread) Import(name string) (Value, error) { return t.Interp.Services.Import(t, name) }

// ImportAttr returns an attribute of a module.
func (t *Thread) ImportAttr(module, name string) (Value, error) {
	imported, err := t.Import(module)
	if err != nil {
		return Null, err
	}
	return t.GetAttr(imported, Intern(name))
}

// CallImported calls a function of a module.
func (t *Thread) CallImported(module, name string, args ...Value) (Value, error) {
	function, err := t.ImportAttr(module, name)
	if err != nil {
		return Null, err
	}
	return t.Call(function, args...)
}

// Warnf issues a warning that blames the running Python frame.
func (t *Thread) Warnf(category *Type, format string, args ...any) error {
	return t.Interp.Services.Warn(t, category, fmt.Sprintf(format, args...), 1, Null)
}

// Unraisable reports an error that has nowhere to go. The message may be empty and the culprit Null.
func (t *Thread) Unraisable(err error, message string, culprit Value) {
	t.Interp.Services.Unraisable(t, err, message, culprit)
}

// Audit raises an audit event.
func (t *Thread) Audit(event string, args ...Value) error {
	if !t.Interp.Audited {
		return nil
	}
	return t.Interp.Services.Audit(t, event, NewTuple(args...))
}
