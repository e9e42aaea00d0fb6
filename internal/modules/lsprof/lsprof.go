// Package lsprof is the module _lsprof, the half of cProfile that counts and times calls.
//
// A profiler is a tool of sys.monitoring. It keeps a stack of the calls under way in each thread, and one table
// of totals for them all.
package lsprof

import (
	"fmt"
	"time"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
	"github.com/krait/krait/internal/vm"
)

// The fast half of cProfile.
//
//py:module _lsprof
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, profilerType, entryType, subentryType)
	return nil
}

var (
	entryType    = structseq.Define("_lsprof.profiler_entry", "code callcount reccallcount totaltime inlinetime calls")
	subentryType = structseq.Define("_lsprof.profiler_subentry", "code callcount reccallcount totaltime inlinetime")
)

// Counts and times the calls of every function while it is enabled. A timer returns the time in seconds, or else
// an int in units of timeunit seconds.
var profilerType = object.Define[profiler]("_lsprof.Profiler", nil, object.Subclassable)

type profiler struct {
	object.Object
	object.Lock
	timer              object.Value // Null for the system's clock
	unit               float64
	subcalls, builtins bool
	enabled, inTimer   bool
	epoch              time.Time

	all   table
	calls map[int][]call // by thread, outermost first
}

// A table has the totals of functions, in the order that they were first called.
type table struct {
	entries []*entry
	byKey   map[any]*entry // by code, or by the definition of a built-in function
}

type entry struct {
	code             object.Value // or the description of a built-in function
	count, recursive int
	total, own       float64
	depth            int // the calls that are under way
	callees          table
}

type call struct {
	entry, fromCaller *entry
	start, inCallees  float64
}

//py:slot Profiler.__new__(*args, **kwargs)
func newProfiler(cls *object.Type, _ []object.Value, _ *object.Tuple) *profiler {
	p := object.New[profiler](cls)
	p.epoch = time.Now()
	return p
}

//py:slot Profiler.__init__(timer=None, timeunit=0.0, subcalls=True, builtins=True)
func (p *profiler) initialise(timer object.Value, unit float64, subcalls, builtins bool) {
	p.timer, p.unit, p.subcalls, p.builtins = timer, unit, subcalls, builtins
}

// callbacks names the method for each event.
var callbacks = [...]struct {
	event  vm.Events
	method string
}{
	{vm.EventStart, "_pystart_callback"}, {vm.EventResume, "_pystart_callback"}, {vm.EventThrow, "_pythrow_callback"},
	{vm.EventReturn, "_pyreturn_callback"}, {vm.EventYield, "_pyreturn_callback"}, {vm.EventUnwind, "_pyreturn_callback"},
	{vm.EventCall, "_ccall_callback"}, {vm.EventNativeReturn, "_creturn_callback"}, {vm.EventNativeRaise, "_creturn_callback"},
}

// enable starts profiling. With subcalls it records who calls whom, and with builtins it times built-in functions too.
//
//py:method Profiler.enable(subcalls=True, builtins=True)
func (p *profiler) enable(t *object.Thread, subcalls, builtins bool) error {
	if !vm.ProfilerTool.Use(t, object.Intern("cProfile")) {
		return object.ValueError.Errorf("Another profiling tool is already active")
	}
	p.enabled, p.subcalls, p.builtins = true, subcalls, builtins
	var events vm.Events
	for _, callback := range callbacks {
		method, err := t.GetAttr(p.Value(), object.Intern(callback.method))
		if err != nil {
			return err
		}
		vm.ProfilerTool.Register(t, callback.event, method)
		events |= callback.event
	}
	vm.ProfilerTool.SetEvents(t, events&^(vm.EventNativeReturn|vm.EventNativeRaise))
	return nil
}

// disable stops profiling.
//
//py:method Profiler.disable()
func (p *profiler) disable(t *object.Thread) error {
	if p.inTimer {
		return object.RuntimeError.Errorf("cannot disable profiler in external timer")
	}
	if p.enabled {
		p.enabled = false
		vm.ProfilerTool.Clear(t, true)
	}
	if len(p.calls) > 0 {
		now := p.now(t)
		for thread := range p.calls {
			for len(p.calls[thread]) > 0 {
				p.leave(thread, now)
			}
		}
	}
	p.calls = nil
	return nil
}

// reset forgets all that has been recorded.
//
//py:method Profiler.clear()
func (p *profiler) reset() error {
	if p.inTimer {
		return object.RuntimeError.Errorf("cannot clear profiler in external timer")
	}
	p.all, p.calls = table{}, nil
	return nil
}

// now reads the timer, whose failure cannot be raised in the profiled code.
func (p *profiler) now(t *object.Thread) float64 {
	if p.timer.IsAbsent() {
		return time.Since(p.epoch).Seconds()
	}
	p.inTimer = true
	reading, err := t.Call(p.timer)
	p.inTimer = false
	var now float64
	if err == nil {
		now, err = t.ToFloat(reading)
	}
	if err != nil {
		t.Unraisable(err, "Exception ignored while calling _lsprof timer", p.timer)
	}
	return now
}

func (all *table) find(key any, code func() object.Value) *entry {
	e := all.byKey[key]
	if e == nil {
		if all.byKey == nil {
			all.byKey = map[any]*entry{}
		}
		e = &entry{code: code()}
		all.entries, all.byKey[key] = append(all.entries, e), e
	}
	e.depth++
	return e
}

func (p *profiler) enter(t *object.Thread, key any, code func() object.Value) {
	c := call{start: p.now(t)}
	c.entry = p.all.find(key, code)
	calls := p.calls[t.Ident]
	if p.subcalls && len(calls) > 0 {
		c.fromCaller = calls[len(calls)-1].entry.callees.find(key, func() object.Value { return c.entry.code })
	}
	if p.calls == nil {
		p.calls = map[int][]call{}
	}
	p.calls[t.Ident] = append(calls, c)
}

// leave ends a thread's innermost call. One that began before profiling did has no record.
func (p *profiler) leave(thread int, now float64) {
	calls := p.calls[thread]
	if len(calls) == 0 {
		return
	}
	c, calls := calls[len(calls)-1], calls[:len(calls)-1]
	elapsed := now - c.start
	if p.calls[thread] = calls; len(calls) > 0 {
		calls[len(calls)-1].inCallees += elapsed
	}
	for _, e := range [...]*entry{c.entry, c.fromCaller} {
		if e == nil {
			continue
		}
		if e.depth--; e.depth == 0 {
			e.total += elapsed
		} else {
			e.recursive++
		}
		e.count, e.own = e.count+1, e.own+elapsed-c.inCallees
	}
}

//py:method Profiler._pystart_callback(code, instruction_offset, /)
func (p *profiler) started(t *object.Thread, code, _ object.Value) {
	p.enter(t, code, func() object.Value { return code })
}

//py:method Profiler._pythrow_callback(code, instruction_offset, exception, /)
func (p *profiler) thrown(t *object.Thread, code, offset, _ object.Value) { p.started(t, code, offset) }

//py:method Profiler._pyreturn_callback(code, instruction_offset, retval, /)
func (p *profiler) returned(t *object.Thread, _, _, _ object.Value) {
	if len(p.calls[t.Ident]) > 0 {
		p.leave(t.Ident, p.now(t))
	}
}

//py:method Profiler._ccall_callback(code, instruction_offset, callable, self_arg, /)
func (p *profiler) calledNative(t *object.Thread, _, _, callable, first object.Value) {
	if builtin := vm.NativeCallee(callable, first); builtin != nil && p.builtins {
		p.enter(t, builtin.Def, func() object.Value { return object.StrValue(describe(builtin)) })
	}
}

//py:method Profiler._creturn_callback(code, instruction_offset, callable, self_arg, /)
func (p *profiler) returnedNative(t *object.Thread, code, offset, callable, first object.Value) {
	if vm.NativeCallee(callable, first) != nil && p.builtins {
		p.returned(t, code, offset, object.None)
	}
}

func describe(builtin *object.Builtin) string {
	name := builtin.Def.Name
	if method := builtin.Self.OrNone().Type().Lookup(object.Intern(name)).OrNone(); method.Is(object.MethodDescriptorType) {
		return fmt.Sprintf("<method '%s' of '%s' objects>", name, object.Cast[object.MethodDescriptor](method).Owner.MessageName())
	}
	if module, ok := builtin.Module.OrNone().AsStr(); ok {
		name = module.Text() + "." + name
	}
	return "<built-in method " + name + ">"
}

// statistics lists a profiler_entry for each function that has been called. Its calls are a profiler_subentry
// for each function that it has called, or None.
//
//py:method Profiler.getstats()
func (p *profiler) statistics() *object.List {
	unit := 1.0
	if !p.timer.IsAbsent() && p.unit > 0 {
		unit = p.unit
	}
	list := func(all table, item func(*entry, []object.Value) object.Value) *object.List {
		var items []object.Value
		for _, e := range all.entries {
			if e.count > 0 {
				items = append(items, item(e, []object.Value{
					e.code, object.Int(e.count), object.Int(e.recursive), object.Float(e.total * unit), object.Float(e.own * unit),
				}))
			}
		}
		return object.NewList(items...)
	}
	return list(p.all, func(e *entry, fields []object.Value) object.Value {
		calls := object.None
		if len(e.callees.entries) > 0 {
			calls = list(e.callees, func(_ *entry, fields []object.Value) object.Value { return structseq.New(subentryType, fields...) }).Value()
		}
		return structseq.New(entryType, append(fields, calls)...)
	})
}
