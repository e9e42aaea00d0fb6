package jit

import (
	"github.com/krait/krait/internal/jit/lower"
	"github.com/krait/krait/internal/object"
)

// These answer a program that asks about the calls which machine code is running.

// Settle implements object.Machine.
func (m *machine) Settle() {
	level := len(m.activations) - 1
	if level < 0 || m.activations[level].isSettled {
		return // and so are all beneath it
	}
	for _, e := range m.eliminated {
		e.replay(m.t, e.callee.Back)
	}
	var fresh []settledFrame
	link := &m.t.Frame // where the next frame that is rebuilt belongs
	for site, frame := range m.context.Frames() {
		a := &m.activations[level]
		for *link != a.base {
			link = &(*link).Back
		}
		if site == nil {
			a.isSettled = true
			if level--; level < 0 || m.activations[level].isSettled {
				break
			}
		} else if site.Code.Owner != nil {
			calls := m.rebuild(site, frame, a, false, nil)
			if e := calls[0].eliminated; e != nil {
				calls[0].eliminated = nil
				calls = append(e.replay(m.t, nil), calls...)
			}
			if outermost := calls[0].frame; outermost != a.base {
				outermost.Back, *link = a.base, calls[len(calls)-1].frame
				link = &outermost.Back
			} else {
				*link = calls[len(calls)-1].frame
			}
			frame.Divert(site)
			fresh = append(fresh, settledFrame{frame, site.Code.Owner.(*compiled), calls, level})
		}
	}
	for i := len(fresh) - 1; i >= 0; i-- {
		m.settled = append(m.settled, fresh[i])
	}
}

// Outline implements object.Machine.
func (m *machine) Outline() {
	if m.locateLoops() {
		return
	}
	before := len(m.settled)
	m.Settle()
	for _, s := range m.settled[before:] {
		s.code.noteInspection(s.calls)
	}
}

// locateLoops stores the positions of running loops in their frames. It reports false if some other call lacks a frame.
func (m *machine) locateLoops() bool {
	const mostLoops = 16 // a program that follows f_back asks at each step
	level, loops := len(m.activations)-1, 0
	if level < 0 || m.activations[level].isSettled {
		return true
	}
	for site := range m.context.Frames() {
		if site == nil {
			if level--; level < 0 || m.activations[level].isSettled {
				break
			}
		} else if code, ok := site.Code.Owner.(*compiled); ok {
			state := snapshotOf(site).State
			if loops++; code.way.mode != lower.Loop || state.Parent != nil || loops > mostLoops {
				return false
			}
			m.activations[level].base.PC = int32(state.Point.(*lower.Point).PC)
		}
	}
	return len(m.eliminated) == 0
}

// Scope implements object.Machine.
func (m *machine) Scope() *object.Scope {
	level := len(m.activations) - 1
	if level < 0 || m.activations[level].isSettled || m.activations[level].base != m.t.Frame {
		return nil
	}
	for site := range m.context.Frames() {
		if site == nil {
			if level--; level < 0 || m.activations[level].base != m.t.Frame {
				break
			}
		} else if point, ok := snapshotOf(site).State.Point.(*lower.Point); ok {
			return point.Scope
		}
	}
	return nil
}
