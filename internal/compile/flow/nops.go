package flow

import bc "github.com/krait/krait/internal/bytecode"

func removeNops(g *Graph) {
	for changed := true; changed; {
		changed = false
		for b := g.entry; b != nil; b = b.next {
			b.dropUnusedValues()
			if jump := b.last(); jump != nil && jump.isGoto() && jump.Target.skipEmpty() == b.next.skipEmpty() {
				jump.remove()
				changed = true
			}
			if b.dropNops() && len(b.instrs) == 0 {
				changed = true
			}
		}
	}
}

// dropUnusedValues removes a constant or copy that is pushed only to be popped.
func (b *Block) dropUnusedValues() {
	for i := 1; i < len(b.instrs); i++ {
		if b.instrs[i].Op != bc.PopTop {
			continue
		}
		at := b.before(i)
		if op := b.opAt(at); op == bc.LoadConst || op == bc.Copy && b.instrs[at].Arg == 1 {
			b.instrs[at].remove()
			b.instrs[i].remove()
		}
	}
}

// dropNops keeps only the Nops that alone stand for their line, and reports whether any went.
func (b *Block) dropNops() bool {
	kept, previousLine := 0, int32(-1)
	for i := range b.instrs {
		in := &b.instrs[i]
		if in.Op == bc.Nop && (in.Loc.Line < 0 || in.Loc.Line == previousLine || b.handOverLine(i)) {
			continue
		}
		previousLine = in.Loc.Line
		if kept != i {
			b.instrs[kept] = *in
		}
		kept++
	}
	dropped := kept < len(b.instrs)
	b.instrs = b.instrs[:kept]
	return dropped
}

// handOverLine reports whether the instruction after i has, or can take, the same line.
func (b *Block) handOverLine(i int) bool {
	loc := b.instrs[i].Loc
	if i+1 < len(b.instrs) {
		next := &b.instrs[i+1]
		if next.Loc.Line < 0 {
			next.Loc = loc
		}
		return next.Loc.Line == loc.Line
	}
	if following := b.next.skipEmpty(); following != nil {
		for j := range following.instrs {
			if next := &following.instrs[j]; next.Op != bc.Nop || next.Loc.Line >= 0 {
				return next.Loc.Line == loc.Line
			}
		}
	}
	return false
}
