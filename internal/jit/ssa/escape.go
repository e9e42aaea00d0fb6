package ssa

import "slices"

// A scalar is an object that is never allocated: its fields are variables.
type scalar struct {
	alloc  *Value
	layout *Layout // with every field that is used
	first  int     // the index of its first field among all the variables
}

func (s *scalar) find(offset int64) int {
	return slices.IndexFunc(s.layout.Fields, func(f Field) bool { return int64(f.Offset) == offset })
}

type escapeAnalysis struct {
	f        *Func
	scalars  []*scalar // by the ID of the Alloc
	all      []*scalar
	fields   []*Value // the current value of each variable
	isShared bool     // fields is also what an earlier block ended with

	// What has been worked out from fields since it last changed.
	states   map[*State]*State
	virtuals map[*Value]*Value
}

// removeObjects does away with the objects that are only read, written and mentioned in states. An
// object held by another is found on a later round, once its holder has gone.
func removeObjects(f *Func) {
	const rounds = 5
	for range rounds {
		e := &escapeAnalysis{f: f, states: map[*State]*State{}, virtuals: map[*Value]*Value{}}
		if e.findCandidates(); len(e.all) == 0 {
			return
		} else if e.mergeAllocations() {
			fold(f)
			continue
		} else if !e.chooseScalars() {
			return
		}
		e.replace()
		fold(f)
	}
}

func (e *escapeAnalysis) scalarOf(v *Value) *scalar {
	if int(v.ID) < len(e.scalars) {
		return e.scalars[v.ID]
	}
	return nil
}

// findCandidates finds the objects that do not escape, unless it is through a phi.
func (e *escapeAnalysis) findCandidates() {
	e.scalars = make([]*scalar, e.f.valueCount)
	for _, b := range e.f.Blocks {
		for _, v := range b.Values {
			v.refresh()
			for i, arg := range v.Args {
				if s := e.scalars[arg.ID]; s != nil && (i > 0 || !s.allows(v)) {
					e.scalars[arg.ID] = nil
				}
			}
			if v.Op == Alloc {
				layout := *v.Ref.(*Layout)
				layout.Fields = slices.Clip(layout.Fields)
				e.scalars[v.ID] = &scalar{alloc: v, layout: &layout}
			} else if callee, ok := v.Ref.(*Callee); ok && callee.Remake != nil {
				e.scalars[v.ID] = &scalar{alloc: v, layout: &Layout{Fields: make([]Field, len(v.Args)), Info: callee.Remake}}
			} else {
				continue
			}
			e.all = append(e.all, e.scalars[v.ID])
		}
	}
}

// mergeAllocations is for objects that are made on different paths and then go by one name, like the
// results of an inlined function with several returns, or of each turn of `total = total + step`. It makes
// one object where the paths meet, out of their fields, which leaves them free to be removed.
func (e *escapeAnalysis) mergeAllocations() (changed bool) {
	phis := e.f.taggedPhis()
	merges := make([]uint8, len(e.scalars))
	for _, phi := range phis {
		for _, arg := range phi.Args {
			merges[arg.ID] = min(merges[arg.ID]+1, 2)
		}
	}
	for _, phi := range phis {
		b := phi.Block
		if slices.ContainsFunc(phi.Args, func(arg *Value) bool {
			return arg.Op != Alloc || e.scalars[arg.ID] == nil || merges[arg.ID] > 1
		}) || slices.ContainsFunc(phi.Args, func(arg *Value) bool { return e.outlives(arg, b) }) {
			continue
		}
		if layout := e.commonLayout(phi.Args); layout != nil {
			fields := make([]*Value, len(layout.Fields))
			for i, field := range layout.Fields {
				loads := make([]*Value, len(phi.Args))
				for edge, arg := range phi.Args {
					loads[edge] = e.f.newAccess(Load, field.Type, field, arg)
					b.Preds[edge].insertAtEnd(loads[edge])
				}
				fields[i] = e.f.NewPhi(b, loads...)
			}
			merged := e.f.NewValue(Alloc, Tagged, fields...)
			merged.Ref, merged.Block, b.Values = layout, b, slices.Insert(b.Values, 0, merged)
			phi.replacement, changed = merged, true
		}
	}
	if changed {
		e.f.removeTrivialPhis()
	}
	return changed
}

// outlives reports whether an object may still be known by its own name after control has entered b.
func (e *escapeAnalysis) outlives(alloc *Value, b *Block) bool {
	if alloc.Block == b || !alloc.Block.Dominates(b) {
		return false
	} else if !b.IsHeader() {
		return true
	}
	var mentions func(v *Value) bool
	mentions = func(v *Value) bool {
		v = v.Current()
		return v == alloc || v.Op == Virtual && slices.ContainsFunc(v.Args, mentions)
	}
	describes := func(s *State) bool {
		for s != nil && !slices.ContainsFunc(s.Values, mentions) {
			s = s.Parent
		}
		return s != nil
	}
	return slices.ContainsFunc(e.f.Blocks, func(later *Block) bool {
		return b.Dominates(later) && (later != b && describes(later.EntryState) ||
			slices.ContainsFunc(later.Values, func(v *Value) bool { return slices.ContainsFunc(v.Args, mentions) || describes(v.State) }))
	})
}

// commonLayout is that of the objects, if they all have the same one.
func (e *escapeAnalysis) commonLayout(allocs []*Value) *Layout {
	first := e.scalars[allocs[0].ID].layout
	for _, alloc := range allocs[1:] {
		if other := e.scalars[alloc.ID].layout; other.Pool != first.Pool || !slices.Equal(other.Fields, first.Fields) {
			return nil
		}
	}
	return first
}

func (e *escapeAnalysis) chooseScalars() bool {
	for _, phi := range e.f.taggedPhis() {
		for _, arg := range phi.Args {
			e.scalars[arg.ID] = nil
		}
	}
	e.all = slices.DeleteFunc(e.all, func(s *scalar) bool { return e.scalars[s.alloc.ID] == nil })
	for _, s := range e.all {
		s.first = len(e.fields)
		e.fields = append(e.fields, make([]*Value, len(s.layout.Fields))...)
	}
	return len(e.all) > 0
}

// allows reports whether v, whose first argument is the object, merely uses one of its fields.
func (s *scalar) allows(v *Value) bool {
	if v.Op != Load && v.Op != Store || v.isIndexed() || s.alloc.Op != Alloc {
		return false
	}
	field := v.field(v.Type)
	if v.Op == Store {
		field.Type = v.Args[1].Type
	}
	i := s.find(v.Aux)
	if i < 0 {
		s.layout.Fields = append(s.layout.Fields, field)
		return true
	}
	return s.layout.Fields[i].Type == field.Type && s.layout.Fields[i].Width == field.Width
}

func (e *escapeAnalysis) replace() {
	type variable struct {
		phi   *Value
		index int
	}
	var phis []variable
	atEnd := make([][]*Value, len(e.f.Blocks))
	for _, b := range e.f.Blocks {
		if len(b.Preds) > 0 {
			if inherited := atEnd[b.Preds[0].Index]; !slices.Equal(e.fields, inherited) {
				e.forget()
				e.fields = inherited
			}
			e.isShared = true
		}
		b.EntryState = e.rewriteState(b.EntryState)
		for _, s := range e.all {
			if len(b.Preds) < 2 || s.alloc.Block == b || !s.alloc.Block.Dominates(b) {
				continue
			}
			for i := s.first; i < s.first+len(s.layout.Fields); i++ {
				if e.varies(s, i, b, atEnd) {
					e.set(i, e.f.NewPhi(b, e.fields[i]))
					phis = append(phis, variable{e.fields[i], i})
				}
			}
		}
		b.filter(e.visit)
		atEnd[b.Index] = e.fields
	}
	for _, v := range phis {
		for _, p := range v.phi.Block.Preds[1:] {
			v.phi.Args = append(v.phi.Args, atEnd[p.Index][v.index])
		}
	}
}

// varies reports whether variable i may have different values on the edges into b.
func (e *escapeAnalysis) varies(s *scalar, i int, b *Block, atEnd [][]*Value) bool {
	if b.IsHeader() {
		return s.layout.Fields[i-s.first].Alias != Immutable
	}
	return slices.ContainsFunc(b.Preds, func(p *Block) bool { return atEnd[p.Index][i] != e.fields[i] })
}

func (e *escapeAnalysis) set(variable int, v *Value) {
	if e.isShared {
		e.fields, e.isShared = slices.Clone(e.fields), false
	}
	e.fields[variable] = v
	e.forget()
}

func (e *escapeAnalysis) forget() {
	clear(e.states)
	clear(e.virtuals)
}

func (e *escapeAnalysis) visit(v *Value) bool {
	v.State = e.rewriteState(v.State)
	if s := e.scalarOf(v); s != nil {
		for i, field := range s.layout.Fields {
			if i < len(v.Args) {
				e.set(s.first+i, v.Args[i])
			} else {
				e.set(s.first+i, e.f.constant(field.Type, 0))
			}
		}
		return false
	}
	if v.Op != Load && v.Op != Store {
		return true
	}
	s := e.scalarOf(v.Args[0])
	if s == nil {
		return true
	}
	if i := s.first + s.find(v.Aux); v.Op == Load {
		v.replacement = e.fields[i]
	} else {
		e.set(i, v.Args[1])
	}
	return false
}

func (e *escapeAnalysis) rewriteState(s *State) *State {
	if s == nil {
		return nil
	}
	rewritten := e.states[s]
	if rewritten == nil {
		rewritten = s
		parent := e.rewriteState(s.Parent)
		if values, changed := e.rewriteValues(s.Values); changed || parent != s.Parent {
			rewritten = &State{Parent: parent, Values: values, Point: s.Point}
		}
		e.states[s] = rewritten
	}
	return rewritten
}

// rewriteValues puts Virtuals in place of scalars, in a copy if there are any.
func (e *escapeAnalysis) rewriteValues(values []*Value) (_ []*Value, changed bool) {
	for i, v := range values {
		v = v.Current()
		if virtual := e.describe(v); virtual != v {
			if !changed {
				values, changed = slices.Clone(values), true
			}
			values[i] = virtual
		}
	}
	return values, changed
}

func (e *escapeAnalysis) describe(v *Value) *Value {
	s := e.scalarOf(v)
	if s == nil && v.Op != Virtual {
		return v
	}
	virtual := e.virtuals[v]
	if virtual != nil {
		return virtual
	}
	if s != nil {
		virtual = e.f.NewValue(Virtual, Tagged, e.fields[s.first:][:len(s.layout.Fields)]...)
		virtual.Aux, virtual.Ref = int64(v.ID), s.layout
	} else if fields, changed := e.rewriteValues(v.Args); changed {
		virtual = e.f.NewValue(Virtual, Tagged, fields...)
		virtual.Aux, virtual.Ref = v.Aux, v.Ref
	} else {
		virtual = v
	}
	e.virtuals[v] = virtual
	return virtual
}
