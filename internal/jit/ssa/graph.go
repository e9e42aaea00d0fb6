package ssa

import "slices"

// analyze drops unreachable blocks, finds dominators and loops, and orders the blocks so that each
// follows its dominator and a loop's blocks come before those it leads out to.
func (f *Func) analyze() {
	all := f.Blocks
	for _, b := range all {
		b.Loop = nil
	}
	f.order()
	for _, b := range all {
		if b.Index < 0 {
			for len(b.Succs) > 0 {
				b.removeEdge(0)
			}
		}
	}
	f.findDominators()
	f.findLoops()
	if len(f.Loops) > 0 {
		f.order()
	}
	for _, b := range f.Blocks[1:] {
		b.Cold = b.Cold || b.Control().Op == Exit ||
			!slices.ContainsFunc(b.Preds, func(p *Block) bool { return p.Index < b.Index && !p.Cold })
		for l := b.Loop; l != nil; l = l.Parent {
			l.Blocks = append(l.Blocks, b)
		}
	}
}

// order puts the reachable blocks in reverse postorder, and gives the others a negative Index.
func (f *Func) order() {
	for _, b := range f.Blocks {
		b.Index = -1
	}
	order := make([]*Block, 0, len(f.Blocks))
	var visit func(b *Block)
	visit = func(b *Block) {
		if b.Index >= 0 {
			return
		}
		b.Index = 0
		// What is visited last is placed first.
		if len(b.Succs) == 2 && b.Succs[1].LoopDepth() <= b.Succs[0].LoopDepth() {
			visit(b.Succs[1])
		}
		for _, s := range b.Succs {
			visit(s)
		}
		order = append(order, b)
	}
	visit(f.Blocks[0])
	slices.Reverse(order)
	for i, b := range order {
		b.Index = int32(i)
	}
	f.Blocks = order
}

// findDominators needs one sweep, because every backward edge goes to a dominator.
func (f *Func) findDominators() {
	for _, b := range f.Blocks[1:] {
		var dominator *Block
		for _, p := range b.Preds {
			if p.Index >= b.Index {
				continue
			}
			for dominator != nil && dominator != p {
				if dominator.depth > p.depth {
					dominator = dominator.Dominator
				} else {
					p = p.Dominator
				}
			}
			dominator = p
		}
		b.Dominator, b.depth = dominator, dominator.depth+1
	}
}

// Dominates reports whether every path to other passes through b.
func (b *Block) Dominates(other *Block) bool {
	for other.depth > b.depth {
		other = other.Dominator
	}
	return other == b
}

func (f *Func) findLoops() {
	f.Loops = nil
	var work []*Block
	for _, header := range slices.Backward(f.Blocks) {
		for _, p := range header.Preds {
			if p.Index >= header.Index {
				work = append(work, p)
			}
		}
		if len(work) == 0 {
			continue
		}
		loop := &Loop{Header: header}
		header.Loop = loop
		f.Loops = append(f.Loops, loop)
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			inner := b.Loop
			if inner == nil {
				b.Loop = loop
				work = append(work, b.Preds...)
				continue
			}
			for inner.Parent != nil {
				inner = inner.Parent
			}
			if inner != loop {
				inner.Parent = loop
				work = append(work, inner.Header.Preds[0])
			}
		}
	}
	for _, loop := range slices.Backward(f.Loops) {
		if loop.Depth = 1; loop.Parent != nil {
			loop.Depth += loop.Parent.Depth
		}
	}
}

// removeEdge cuts the edge to successor i.
func (b *Block) removeEdge(i int) {
	to := b.Succs[i]
	b.Succs = slices.Delete(b.Succs, i, i+1)
	at := slices.Index(to.Preds, b)
	to.Preds = slices.Delete(to.Preds, at, at+1)
	for _, phi := range to.Phis {
		phi.Args = slices.Delete(phi.Args, at, at+1)
	}
}

// settleBranch turns the block's Branch into a Jump.
func (b *Block) settleBranch(holds bool) {
	b.Control().become(Jump)
	if holds {
		b.removeEdge(1)
	} else {
		b.removeEdge(0)
	}
}

// tidyBlocks turns each branch to a bare exit into a guard, and joins blocks that always run together.
func tidyBlocks(f *Func) {
	for _, b := range f.Blocks {
		for len(b.Values) > 0 {
			f.branchToGuard(b)
			if b.Control().Op != Jump || len(b.Succs[0].Preds) != 1 {
				break
			}
			b.absorb(b.Succs[0])
		}
	}
	f.analyze()
}

func (f *Func) branchToGuard(b *Block) {
	branch := b.Control()
	if branch.Op != Branch {
		return
	}
	for i, s := range b.Succs {
		if len(s.Values) != 1 || s.Control().Op != Exit || len(s.Preds) != 1 || len(s.Phis) != 0 {
			continue
		}
		guard := f.NewValue(Guard, Void, branch.Args...)
		if guard.Cond, guard.State = branch.Cond, s.Control().State; i == 0 {
			guard.Cond = branch.Cond.Not()
		}
		b.insertAtEnd(guard)
		b.settleBranch(i == 1)
		return
	}
}

// absorb appends next, whose only predecessor is b, to b.
func (b *Block) absorb(next *Block) {
	for _, phi := range next.Phis {
		phi.replacement = phi.Args[0]
	}
	for _, v := range next.Values {
		v.Block = b
	}
	b.Values = append(b.Values[:len(b.Values)-1], next.Values...)
	b.Succs, b.Cold = next.Succs, len(b.Preds) > 0 && (b.Cold || next.Cold)
	for _, s := range b.Succs {
		s.Preds[slices.Index(s.Preds, next)] = b
	}
	next.Phis, next.Values, next.Preds, next.Succs = nil, nil, nil, nil
}

// removeTrivialPhis replaces each phi whose arguments, itself apart, are all one value.
func (f *Func) removeTrivialPhis() {
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks {
			b.Phis = slices.DeleteFunc(b.Phis, func(phi *Value) bool {
				if phi.replacement == nil {
					phi.replacement = soleArgument(phi)
				}
				changed = changed || phi.replacement != nil
				return phi.replacement != nil
			})
		}
	}
}

func soleArgument(phi *Value) (sole *Value) {
	phi.refresh()
	for _, arg := range phi.Args {
		if arg != phi && arg != sole {
			if sole != nil {
				return nil
			}
			sole = arg
		}
	}
	return sole
}

// filter refreshes each of the block's instructions in turn, and keeps those for which keep holds.
func (b *Block) filter(keep func(*Value) bool) {
	kept := b.Values[:0]
	for _, v := range b.Values {
		if v.refresh(); v.replacement == nil && keep(v) {
			kept = append(kept, v)
		}
	}
	b.Values = kept
}
