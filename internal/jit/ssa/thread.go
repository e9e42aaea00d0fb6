package ssa

import "slices"

// threadJumps removes the blocks that merge a value only to branch on it: each predecessor branches on
// its own value instead, which is usually a constant or a comparison.
func threadJumps(f *Func) {
	if !slices.ContainsFunc(f.Blocks, branchesOnPhi) {
		return
	}
	uses, changed := f.countUses(), false
	for _, b := range f.Blocks {
		if branchesOnPhi(b) && doesNothingElse(b, uses) {
			f.thread(b)
			changed = true
		}
	}
	if changed {
		f.analyze()
		fold(f)
	}
}

func (f *Func) countUses() []int32 {
	uses := make([]int32, f.valueCount)
	f.marker.markings++
	count := func(v *Value) { uses[v.Current().ID]++ }
	countState := func(s *State) {
		for ; s != nil && s.marking != f.marker.markings; s = s.Parent {
			s.marking = f.marker.markings
			eachOperand(s.Values, count)
		}
	}
	for _, b := range f.Blocks {
		countState(b.EntryState)
		for _, values := range [...][]*Value{b.Phis, b.Values} {
			for _, v := range values {
				for _, arg := range v.Args {
					count(arg)
				}
				if countState(v.State); v.Needs != nil {
					count(v.Needs)
				}
			}
		}
	}
	return uses
}

// branchesOnPhi reports whether a block merges one value, of which some paths know the outcome, and branches on it.
func branchesOnPhi(b *Block) bool {
	return len(b.Phis) == 1 && !b.IsHeader() && b.Control().Op == Branch && b.Control().Args[0] == b.Phis[0] &&
		slices.ContainsFunc(b.Phis[0].Args, func(arg *Value) bool { return arg.Current().IsConst() || arg.Current().Op == Compare })
}

func doesNothingElse(b *Block, uses []int32) bool {
	return uses[b.Phis[0].ID] == 1 &&
		!slices.ContainsFunc(b.Values[:len(b.Values)-1], func(v *Value) bool { return v.Op != Anchor || uses[v.ID] > 0 })
}

// thread leaves b with no edges. Each new edge gets a block of its own, so that none goes from a branch to a merge.
func (f *Func) thread(b *Block) {
	branch, targets := b.Control(), slices.Clone(b.Succs)
	b.removeEdge(1)
	b.removeEdge(0)
	for i, p := range b.Preds {
		control := p.Control()
		control.become(Branch, branch.Args...)
		control.Cond, control.Args[0], p.Succs = branch.Cond, b.Phis[0].Args[i], nil
		for _, target := range targets {
			edge := f.NewBlock()
			jump := f.NewValue(Jump, Void)
			jump.Block, edge.Values = edge, []*Value{jump}
			p.link(edge)
			edge.link(target)
		}
	}
	b.Preds, b.Phis = nil, nil
}
