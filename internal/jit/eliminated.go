package jit

import (
	"github.com/krait/krait/internal/jit/lower"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/vm"
)

// eliminated stands for the tail calls that led to a frame. They get frames of their own only if someone
// looks, or an exception passes through them.
type eliminated struct {
	recursion *lower.Recursion
	count     int
	inputs    []object.Value // of the first
	first     *object.Frame  // the first's frame, if the interpreter began it
	callee    *object.Frame  // of the last
	function  *object.Function
	calls     []call // nil until they are replayed
}

// replay gives the calls frames, which it links in before their callee's unless that has ended.
func (e *eliminated) replay(t *object.Thread, caller *object.Frame) []call {
	if e.calls != nil {
		return e.calls
	}
	e.calls = make([]call, e.count)
	for i := range e.calls {
		c := &e.calls[i]
		if c.frame = e.first; i > 0 || e.first == nil {
			c.frame, c.isOnHeap = vm.HeapFrame(e.function, e.recursion.Routine()), true
			c.frame.Back = caller
		}
		c.point, caller = e.recursion.Replay(t, c.frame, e.inputs), c.frame
	}
	if e.callee != nil {
		e.callee.Back = caller
	}
	return e.calls
}

// finishEliminated passes the outcome of the last tail call through all of them.
func (m *machine) finishEliminated(e *eliminated, result object.Value, err error) (object.Value, error) {
	last := len(m.eliminated) - 1
	m.eliminated[last], m.eliminated, e.callee = nil, m.eliminated[:last], nil
	if e.calls == nil && err == nil {
		m.t.Headroom += e.count
		return result, nil
	}
	calls := e.replay(m.t, m.t.Frame)
	m.moveToStack(calls)
	orphan := vm.Orphan(m.t.Frame, err)
	if m.t.Frame = calls[len(calls)-1].frame; orphan != nil {
		orphan.Back = m.t.FrameObject(m.t.Frame)
	}
	return m.finish(calls, result, err)
}
