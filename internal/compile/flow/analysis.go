package flow

import bc "github.com/krait/krait/internal/bytecode"

// checkUnboundLocals turns each LoadFast that might find its variable unbound into LoadFastCheck.
// It follows 64 variables at a time, as the bits of a word.
func (g *Graph) checkUnboundLocals(params, locals int) {
	for base := 0; base < locals; base += 64 {
		// A deletion can unbind a variable anywhere, so every block is scanned at least once.
		for b := g.entry; b != nil; b = b.next {
			b.unbound, b.marked = 0, true
		}
		g.entry.unbound = ^uint64(0) << max(params-base, 0)
		for b := g.entry; b != nil; b = b.next {
			g.scanUnbound(b, int32(base))
		}
		for b := g.pop(); b != nil; b = g.pop() {
			g.scanUnbound(b, int32(base))
		}
	}
}

func (g *Graph) scanUnbound(b *Block, base int32) {
	b.marked = false
	unbound := b.unbound
	for i := range b.instrs {
		in := &b.instrs[i]
		if in.Handler != nil {
			g.flowUnbound(in.Handler, unbound)
		}
		bit := uint64(1) << uint32(in.Arg-base)
		switch in.Op {
		case bc.DeleteFast, bc.LoadFastAndClear, bc.StoreFastMaybeNull:
			unbound |= bit
		case bc.LoadFast, bc.LoadFastCheck:
			if unbound&bit != 0 {
				in.Op = bc.LoadFastCheck
			}
			unbound &^= bit
		case bc.StoreFast:
			unbound &^= bit
		}
	}
	if b.fallsThrough() {
		g.flowUnbound(b.next, unbound)
	}
	if jump := b.jump(); jump != nil {
		g.flowUnbound(jump.Target, unbound)
	}
}

// flowUnbound adds to the variables that may be unbound on entry to b. A marked block is already
// waiting for a scan.
func (g *Graph) flowUnbound(b *Block, unbound uint64) {
	if unbound&^b.unbound == 0 {
		return
	}
	b.unbound |= unbound
	if !b.marked {
		b.marked = true
		g.work = append(g.work, b)
	}
}

// measureStack records each block's depth on entry and returns the greatest depth.
func (g *Graph) measureStack() int {
	for b := g.entry; b != nil; b = b.next {
		b.depth = -1
	}
	deepest := 0
	enter := func(b *Block, depth int) {
		deepest = max(deepest, depth)
		if b.depth < 0 {
			b.depth = int32(depth)
			g.work = append(g.work, b)
		} else if b.depth != int32(depth) {
			panic("flow: paths meet with different stack depths")
		}
	}
	enter(g.entry, 0)
	for b := g.pop(); b != nil; b = g.pop() {
		depth := int(b.depth)
		for i := range b.instrs {
			in := &b.instrs[i]
			if in.Target != nil && in.Op != bc.EndAsyncFor {
				enter(in.Target, depth+in.Op.StackEffect(int(in.Arg), true))
			}
			depth += in.Op.StackEffect(int(in.Arg), false)
			deepest = max(deepest, depth)
		}
		if b.fallsThrough() {
			enter(b.next, depth)
		}
	}
	return deepest
}
