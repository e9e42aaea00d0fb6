package jit

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
	"weak"

	"github.com/krait/krait/internal/jit/codegen"
	"github.com/krait/krait/internal/jit/lower"
	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
	"github.com/krait/krait/internal/vm"
)

// compiled is the machine code for a way.
type compiled struct {
	*native.Code
	engine    *Engine
	way       *way
	inGlobals bool
	isSlight  bool // only Go and machine code call it
	isInvalid atomic.Bool

	routines []*profile.Routine
	version  uint32 // of their feedback, when it was translated

	mistakes   int // exits that compiling again might avoid
	reprieves  int
	exits      int
	exitsSince time.Time
}

func (w *way) String() string {
	name := w.unit.Code.QualName.Text()
	if w.mode == lower.Call {
		return name
	}
	return fmt.Sprintf("%s (%s at line %d)", name, [...]string{lower.Loop: "loop", lower.Resume: "resuming"}[w.mode], w.line())
}

func (w *way) line() int {
	return max(w.unit.Code.FirstLine, w.unit.Code.LineAt(int(w.unit.Offsets[w.pc])))
}

func versionOf(routines []*profile.Routine) (version uint32) {
	for _, r := range routines {
		for i := range r.Sites {
			version += r.Sites[i].Version
		}
	}
	return version
}

// compile starts making code for a way, which goes on using what it has meanwhile. The caller holds the
// feedback lock.
func (e *Engine) compile(t *object.Thread, w *way, fn *object.Function, inGlobals bool) {
	if w.entries, w.isGivenUp = 0, w.isGivenUp || w.recompiles > maxRecompiles; w.isGivenUp {
		return
	}
	defer e.survive(w)
	start := time.Now()
	code := &compiled{engine: e, way: w, inGlobals: inGlobals}
	translation := lower.Translate(t, lower.Request{
		Routine: &w.unit.Routine, Function: fn, Mode: w.mode, PC: w.pc, InGlobals: inGlobals,
		Profile: e.profileOf, Watcher: watcher{weak.Make(code)},
		Without: e.without, Eager: e.eager, Wary: e.isWary(), Fuse: e.fuse,
	})
	code.routines, code.version = translation.Routines, versionOf(translation.Routines)
	code.isSlight = translation.IsSlight && w.mode == lower.Call && e.isWary()
	w.isPending.Store(true)
	if e.eager {
		e.generate(code, translation.Func, time.Since(start))
	} else {
		go e.generate(code, translation.Func, time.Since(start))
	}
}

func (e *Engine) profileOf(code *object.Code) *profile.Routine {
	if code.Routine == nil {
		return nil
	}
	u := e.unitFor((*regcode.Routine)(unsafe.Pointer(code.Routine)))
	if u.Sites == nil && lower.IsCoroutine(u.Routine.Routine) {
		u.startProfiling() // only a routine that has sites can be inlined
	}
	return &u.Routine
}

// survive leaves a routine to the interpreter if the compiler has a fault, except in tests.
func (e *Engine) survive(w *way) {
	if e.eager {
		return
	}
	if fault := recover(); fault != nil {
		w.isGivenUp = true
		e.logf("fault in compiling %v: %v\n%s", w, fault, debug.Stack())
	}
}

func (e *Engine) generate(code *compiled, f *ssa.Func, translating time.Duration) {
	w := code.way
	e.compiling.Lock()
	defer e.compiling.Unlock()
	defer w.isPending.Store(false)
	defer e.survive(w)
	start := time.Now()
	options := ssa.Options{Without: e.without, Verify: e.eager}
	if e.dump == f.Name+":all" {
		options.Trace = e.log
	}
	if err := f.Optimize(options); err != nil {
		panic(fmt.Sprint(err, "\n", f))
	}
	if e.dump == f.Name || e.dump == "*" {
		e.logf("%v\n%s%v", w, w.unit.Dump(object.Value.TypeName), f)
	}
	stubs, _ := native.Available()
	var err error
	if code.Code, err = codegen.Compile(f, stubs); err != nil {
		w.isGivenUp = true
		e.journal.note(w, "failed", err.Error())
		e.logf("cannot compile %v: %v", w, err)
		return
	}
	e.spent.Add(int64(translating + time.Since(start)/time.Duration(min(runtime.GOMAXPROCS(0), 2)))) // the program may not have waited
	e.journal.noteCompiled(code)
	e.logf("compiled %v: %d bytes, %v translating, %v in all", w, code.Size, translating, translating+time.Since(start))
	code.Owner, code.exitsSince = code, time.Now()
	e.installing.Lock()
	defer e.installing.Unlock()
	if !code.isInvalid.Load() {
		w.use(code)
	}
}

// use makes a way lead to some code, or to the interpreter if that is nil. The caller holds the installing lock.
func (w *way) use(code *compiled) {
	u, entry := w.unit, uintptr(0)
	if code != nil {
		entry, u.hasCode = code.Address, true
		w.code.Store(code)
	}
	switch w.mode {
	case lower.Call:
		if code == nil {
			entry = u.interpretedEntry()
		}
		atomic.StoreUintptr(&u.Entry, entry)
	case lower.Resume:
		atomic.StoreUintptr((*uintptr)(unsafe.Pointer(&u.Instructions[w.pc].Cache)), entry)
	}
	w.code.Store(code)
}

// withdraw stops new calls from using the code.
func (code *compiled) withdraw() {
	code.engine.installing.Lock()
	defer code.engine.installing.Unlock()
	if w := code.way; w.code.Load() == code {
		w.use(nil)
	}
}

// A watcher does not keep its code alive, for many bindings never change.
type watcher struct{ code weak.Pointer[compiled] }

// Invalidate implements object.Watcher.
func (w watcher) Invalidate(t *object.Thread) {
	if code := w.code.Value(); code != nil && !code.isInvalid.Load() {
		code.way.recompiles++
		code.invalidate(t)
	}
}

// invalidate withdraws the code, and has the calls that are running it leave it as soon as they can.
func (code *compiled) invalidate(t *object.Thread) {
	code.isInvalid.Store(true)
	code.engine.journal.note(code.way, "withdrawn", "something that it took for constant changed, or gc.collect() dropped it")
	code.engine.logf("invalidated %v", code.way)
	code.withdraw()
	for _, thread := range code.engine.interp.Threads() {
		if m, ok := thread.Machine.(*machine); ok {
			if m.context.Interrupt(); thread != t {
				thread.Poke.Store(1)
			}
		}
	}
}

func takesDirectCalls(r *regcode.Routine) bool {
	return lower.IsCallable(r) && r.Code.ParamCount() <= lower.MaxParameters
}

// interpretedEntry is where direct calls go while there is no code for them.
func (u *unit) interpretedEntry() uintptr {
	if takesDirectCalls(u.Routine.Routine) {
		if bridge := bridges()[u.Code.ParamCount()]; bridge != nil {
			return bridge.Address
		}
	}
	return 0
}

// bridges has, for each number of parameters, machine code that passes them to interpret.
var bridges = sync.OnceValue(func() (all [lower.MaxParameters + 1]*native.Code) {
	stubs, _ := native.Available()
	callee := &ssa.Callee{Func: native.FuncValue(interpret), Fallible: true, TakesSlice: true, SliceAt: 2}
	for count := range all {
		b := ssa.NewBuilder(ssa.NewFunc("bridge", lower.Runtime()))
		b.StateHere = func() *ssa.State { return &ssa.State{} }
		args := []*ssa.Value{b.NewValue(ssa.Host, ssa.Int)}
		for i := range 1 + count {
			args = append(args, b.Param(i))
		}
		b.Op(ssa.Return, b.CallGo(callee, ssa.Tagged, args...))
		if b.Optimize(ssa.Options{}) == nil {
			if code, err := codegen.Compile(b.Func, stubs); err == nil {
				all[count] = code
			}
		}
	}
	return all
})

func interpret(t *object.Thread, fn *object.Function, params []object.Value) (object.Value, error) {
	r, err := vm.Translate(t, fn.Code)
	if err != nil {
		return object.Null, err
	} else if t.Headroom <= 0 {
		return object.Null, object.TooDeep("")
	}
	f := vm.PushFrame(t, fn, r)
	for i := range min(len(params), r.Registers) { // another thread may have given the function other code
		*f.Register(i) = params[i]
	}
	t.Frame = f
	t.Headroom--
	result, _, err := vm.Continue(t, f, nil)
	return result, err
}
