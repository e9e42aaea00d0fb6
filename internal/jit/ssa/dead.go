package ssa

import "slices"

// A marker finds the values that are used, directly or through others.
type marker struct {
	used     []bool
	work     []*Value
	markings int32
}

func (m *marker) mark(v *Value) {
	if v = v.Current(); !m.used[v.ID] {
		m.used[v.ID] = true
		m.work = append(m.work, v)
	}
}

// markState marks what a state holds. A box that only states mention is not used, though its number is.
func (m *marker) markState(s *State) {
	for ; s != nil && s.marking != m.markings; s = s.Parent {
		s.marking = m.markings
		m.markOperands(s.Values)
	}
}

func (m *marker) markOperands(values []*Value) {
	for _, v := range values {
		if m.used[v.ID] { // as most are
			continue
		} else if v = v.Current(); v.Op.IsDescribed() {
			m.markOperands(v.Args)
		} else {
			m.mark(v)
		}
	}
}

// eachOperand refreshes the values of a state, and visits those whose results it needs.
func eachOperand(values []*Value, visit func(*Value)) {
	for i, v := range values {
		if v.replacement != nil {
			v = v.Current()
			values[i] = v
		}
		if v.Op.IsDescribed() {
			eachOperand(v.Args, visit)
		} else {
			visit(v)
		}
	}
}

func hasEffect(v *Value) bool { return v.Op.has(required) && (v.Op != CallGo || !v.Ref.(*Callee).Pure) }

// findUsed says, by ID, which values the roots depend on, with or without their states.
func (f *Func) findUsed(isRoot func(*Value) bool, withStates bool) []bool {
	m := &f.marker
	m.used, m.markings = make([]bool, f.valueCount), m.markings+1
	for _, b := range f.Blocks {
		if withStates && b.IsHeader() {
			m.markState(b.EntryState)
		}
		for _, v := range b.Values {
			if isRoot(v) {
				m.mark(v)
				m.drain(withStates)
			}
		}
	}
	m.drain(withStates)
	return m.used
}

func (m *marker) drain(withStates bool) {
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
	var operands []*Value
	var finishState func(s *State)
	finishState = func(s *State) {
		if s == nil || s.Operands != nil {
			return
		}
		add := func(v *Value) {
			if !v.Op.IsFloating() && seenIn[v.ID] != s {
				seenIn[v.ID] = s
				operands = append(operands, v)
			}
		}
		finishState(s.Parent)
		if operands = operands[:0]; s.Parent != nil {
			for _, v := range s.Parent.Operands {
				add(v)
			}
		}
		eachOperand(s.Values, add)
		s.Operands = append([]*Value{}, operands...)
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
