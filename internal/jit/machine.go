package jit

import (
	"slices"
	"unsafe"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/jit/lower"
	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/jit/regalloc"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/vm"
)

// A machine is the state of a thread that runs machine code.
type machine struct {
	t       *object.Thread
	context *native.Context
	args    [lower.MaxParameters]object.Value

	activations []activation
	settled     []settledFrame // outermost first
	eliminated  []*eliminated  // the tail calls before frames that the interpreter is finishing, outermost first
}

// Each activation takes room on Go's stack. Beyond this many, the interpreter keeps its frames, which take none.
const maxActivations = 8000

// An activation is one entry from Go into machine code.
type activation struct {
	base      *object.Frame // the innermost interpreted frame
	hasFrame  bool          // base is that of the outermost call in machine code
	isSettled bool
}

// A settledFrame is a frame of machine code whose calls have been given interpreter frames before it exits.
type settledFrame struct {
	frame native.Frame
	code  *compiled
	calls []call
	level int // of its activation
}

func machineOf(t *object.Thread) *machine {
	if m, ok := t.Machine.(*machine); ok {
		return m
	}
	return newMachine(t)
}

func newMachine(t *object.Thread) *machine {
	m := &machine{t: t}
	m.context = native.NewContext(unsafe.Pointer(t), m.exit)
	t.Machine = m
	return m
}

// run calls the code with first and then count of m.args. If hasFrame, t.Frame is that of its outermost call.
func (m *machine) run(code *compiled, first object.Value, count int, hasFrame bool) (result object.Value, err error) {
	t := m.t
	if t.HoldsLocks() {
		return m.runUnlocked(code, first, count, hasFrame)
	}
	if err := t.Enter(""); err != nil {
		return object.Null, err
	}
	depth := len(m.activations)
	m.activations = append(m.activations, activation{base: t.Frame, hasFrame: hasFrame})
	result = lower.ValueOf(m.context.Run(code.Code, lower.Word(first), (*unsafe.Pointer)(unsafe.Pointer(&m.args)), count))
	m.activations = m.activations[:depth]
	if t.Leave(); m.context.Failure != nil {
		err, m.context.Failure = m.context.Failure, nil
	}
	return result, err
}

func (m *machine) runUnlocked(code *compiled, first object.Value, count int, hasFrame bool) (object.Value, error) {
	defer m.t.ResumeLocks(m.t.SuspendLocks())
	return m.run(code, first, count, hasFrame)
}

// Step implements object.Machine. It is vm.Resume without the layers between, for the loops of builtins such as sum.
func (m *machine) Step(g *object.Generator) (item object.Value, stepped bool, err error) {
	if m.t.Shared || !vm.HasMachineCode(m.t, g, object.None) {
		return object.Null, false, nil
	}
	code := resumption(g.Frame())
	if code == nil {
		return object.Null, false, nil
	}
	m.args[0] = object.None
	if item, err = m.run(code, lower.ValueOf(unsafe.Pointer(g.Frame())), 1, false); item != lower.Finished {
		return item, !item.IsNull() || err != nil, err
	}
	if result := lower.ValueOf(m.context.Results[0]); !result.IsNone() {
		err = vm.Stop(result)
	}
	return object.Null, true, err
}

// takeOver runs code in place of the interpreter's running frame. It returns as vm.Tier.Warm does.
func (m *machine) takeOver(code *compiled, f *object.Frame) (object.Value, error) {
	first, count := lower.ValueOf(unsafe.Pointer(f)), 0
	if code.way.mode == lower.Call {
		// The code starts from the top, and makes its own cells.
		first, count = f.Function.Value(), f.Code().ParamCount()
		for i, kind := range f.Code().LocalKinds[:count] {
			if m.args[i] = *f.Register(i); kind&bytecode.LocalCell != 0 && m.args[i].Is(object.CellType) {
				m.args[i] = object.Cast[object.Cell](m.args[i]).Contents
			}
		}
	}
	m.t.Headroom++ // machine code counts its outermost call for itself
	result, err := m.run(code, first, count, true)
	m.t.Headroom--
	if result == lower.Interpret {
		return object.Null, err
	} else if err != nil && code.way.mode == lower.Call {
		err = vm.Escaped(m.t, err)
	}
	return result, err
}

func snapshotOf(site *native.Site) *regalloc.Snapshot { return site.Info.(*regalloc.Snapshot) }

// Sweep implements object.Machine.
func (m *machine) Sweep() {
	clear(m.args[:])
	clear(m.activations[len(m.activations):cap(m.activations)])
	m.context.Sweep()
}

// Checkpoint implements object.Machine.
func (m *machine) Checkpoint() (restore func()) {
	depth, eliminated, restoreStack := len(m.activations), len(m.eliminated), m.context.Checkpoint()
	return func() {
		restoreStack()
		m.activations, m.eliminated, m.context.Failure = m.activations[:depth], m.eliminated[:eliminated], nil
		m.settled = slices.DeleteFunc(m.settled, func(s settledFrame) bool { return s.level >= depth })
	}
}

// divertInvalid has every frame of code that is no longer valid exit when its call returns.
func (m *machine) divertInvalid() {
	for site, frame := range m.context.Frames() {
		if site != nil && site.Code.Owner != nil && site.Code.Owner.(*compiled).isInvalid.Load() {
			frame.Divert(site)
		}
	}
}
