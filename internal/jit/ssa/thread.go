package ssa

import "slices"

// threadJumps removes the blocks that merge a value only to branch on it: each predecessor branches on
// its own value instead, which is usually a constant or a comparison.
func threadJumps(f *Func) {
	uses, changed := f.countUses(), false
	for _, b := range f.Blocks {
		if onlyBranchesOnPhi(b, uses) {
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
	uses, seen := make([]int32, f.valueCount), map[*State]bool{}
	count := func(v *Value) { uses[v.Current().ID]++ }
	countState := func(s *State) {
		for ; s != nil && !seen[s]; s = s.Parent {
			seen[s] = true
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

func onlyBranchesOnPhi(b *Block, uses []int32) bool {
	if len(b.Phis) != 1 || b.IsHeader() || b.Control().Op != Branch {
		return false
	}
	phi := b.Phis[0]
	return uses[phi.ID] == 1 && b.Control().Args[0] == phi &&
		!slices.ContainsFunc(b.Values[:len(b.Values)-1], func(v *Value) bool { return v.Op != Anchor || uses[v.ID] > 0 }) &&
		slices.ContainsFunc(phi.Args, func(arg *Value) bool { return arg.Current().IsConst() || arg.Current().Op == Compare })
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
