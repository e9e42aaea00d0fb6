package ssa

import "slices"

// A marker finds the values that are used, directly or through others.
type marker struct {
	used   []bool
	work   []*Value
	states map[*State]bool
}

func (m *marker) mark(v *Value) {
	if v = v.Current(); !m.used[v.ID] {
		m.used[v.ID] = true
		m.work = append(m.work, v)
	}
}

// markState marks what a state holds. A box that only states mention is not used, though its number is.
func (m *marker) markState(s *State) {
	for ; s != nil && !m.states[s]; s = s.Parent {
		m.states[s] = true
		eachOperand(s.Values, m.mark)
	}
}

// eachOperand refreshes the values of a state, and visits those whose results it needs.
func eachOperand(values []*Value, visit func(*Value)) {
	for i, v := range values {
		v = v.Current()
		if values[i] = v; v.Op.IsDescribed() {
			eachOperand(v.Args, visit)
		} else {
			visit(v)
		}
	}
}

func hasEffect(v *Value) bool { return v.Op.has(required) && (v.Op != CallGo || !v.Ref.(*Callee).Pure) }

// findUsed says, by ID, which values the roots depend on, with or without their states.
func (f *Func) findUsed(isRoot func(*Value) bool, withStates bool) []bool {
	m := marker{used: make([]bool, f.valueCount), states: map[*State]bool{}}
	for _, b := range f.Blocks {
		if withStates && b.IsHeader() {
			m.markState(b.EntryState)
		}
		for _, v := range b.Values {
			if isRoot(v) {
				m.mark(v)
			}
		}
	}
	for len(m.work) > 0 {
		v := m.work[len(m.work)-1]
		m.work = m.work[:len(m.work)-1]
		for _, arg := range v.Args {
			m.mark(arg)
		}
		if withStates {
			m.markState(v.State)
		}
	}
	return m.used
}

// removeUnused drops the instructions and phis that nothing depends on. No guard can be moved
// afterwards, for it drops the EntryStates.
func removeUnused(f *Func) {
	for _, b := range f.Blocks {
		b.EntryState = nil
	}
	f.dropUnused()
}

func (f *Func) dropUnused() {
	used := f.findUsed(hasEffect, true)
	for _, b := range f.Blocks {
		b.Phis = slices.DeleteFunc(b.Phis, func(phi *Value) bool { return !used[phi.ID] })
		b.filter(func(v *Value) bool { return used[v.ID] })
	}
}

// Finish prepares a function for a back end: it brings every operand up to date, removes what only
// the optimiser needed, and fills in the Operands of the states.
func (f *Func) Finish() {
	seenIn := make([]*State, f.valueCount)
	var finishState func(s *State)
	finishState = func(s *State) {
		if s == nil || s.Operands != nil {
			return
		}
		s.Operands = []*Value{}
		add := func(v *Value) {
			if !v.Op.IsFloating() && seenIn[v.ID] != s {
				seenIn[v.ID] = s
				s.Operands = append(s.Operands, v)
			}
		}
		if finishState(s.Parent); s.Parent != nil {
			for _, v := range s.Parent.Operands {
				add(v)
			}
		}
		eachOperand(s.Values, add)
	}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			phi.refresh()
		}
		b.filter(func(v *Value) bool {
			finishState(v.State)
			return v.Op != Anchor
		})
	}
}

// A Detacher copies the values that states mention, so that code which keeps the states holds on to
// nothing else of the function.
type Detacher struct {
	copies []*Value
}

// NewDetacher is for a function whose code has been generated.
func NewDetacher(f *Func) *Detacher { return &Detacher{make([]*Value, f.valueCount)} }

// Value returns the copy of v.
func (d *Detacher) Value(v *Value) *Value {
	if d.copies[v.ID] != nil {
		return d.copies[v.ID]
	}
	c := &Value{ID: v.ID, Op: v.Op, Type: v.Type, Aux: v.Aux, Slot: v.Slot}
	if d.copies[v.ID] = c; v.Op == Virtual || v.Op == CallGo {
		c.Ref = v.Ref
	}
	if v.Op.IsDescribed() {
		c.Args = slices.Clone(v.Args)
		d.replace(c.Args)
	}
	return c
}

func (d *Detacher) replace(values []*Value) {
	for i, v := range values {
		values[i] = d.Value(v)
	}
}

// State changes a state, and its parents, to mention the copies.
func (d *Detacher) State(s *State) {
	for ; s != nil && s.Operands != nil; s = s.Parent {
		s.Operands = nil
		d.replace(s.Values)
	}
}
