package flow

import bc "github.com/krait/krait/internal/bytecode"

// simplifySwaps turns "a, b = b, a" into two loads and two stores.
func simplifySwaps(g *Graph) {
	for b := g.entry; b != nil; b = b.next {
		hasSwap := false
		for i := range b.instrs {
			switch in := &b.instrs[i]; in.Op {
			case bc.UnpackSequence:
				if n := in.Arg; b.opAt(i-1) == bc.BuildTuple && b.instrs[i-1].Arg == n && 1 <= n && n <= 3 {
					b.instrs[i-1].remove()
					in.set(bc.Swap, n)
					hasSwap = true
				}
			case bc.Swap:
				hasSwap = true
			}
		}
		// Going backwards lets a run of swaps dissolve from its end.
		for i := len(b.instrs) - 1; hasSwap && i >= 0; i-- {
			if b.instrs[i].Op == bc.Swap {
				b.dissolveSwap(i)
			}
		}
	}
}

// dissolveSwap removes the Swap at i if the values that it covers are only stored or dropped, by
// exchanging the instructions that consume its two values.
func (b *Block) dissolveSwap(i int) {
	var buffer [4]*Instr
	consumers, n := buffer[:0], int(b.instrs[i].Arg)
	for j := i + 1; n > 1 && len(consumers) < n; j++ {
		op := b.opAt(j)
		if op == bc.Nop {
			continue
		}
		if op != bc.StoreFast && op != bc.StoreFastMaybeNull && op != bc.PopTop {
			return
		}
		in := &b.instrs[j]
		for _, earlier := range consumers {
			sameVariable := op != bc.PopTop && earlier.Op != bc.PopTop && earlier.Arg == in.Arg
			if sameVariable || earlier.Loc.Line != in.Loc.Line {
				return
			}
		}
		consumers = append(consumers, in)
	}
	if n > 1 {
		*consumers[0], *consumers[n-1] = *consumers[n-1], *consumers[0]
	}
	b.instrs[i].remove()
}
