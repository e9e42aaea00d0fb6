package flow

import bc "github.com/krait/krait/internal/bytecode"

// resolveLines gives lines to the instructions that the compiler added on its own account, so that
// tracing sees only lines that really run (PEP 626).
func (g *Graph) resolveLines() {
	g.countPredecessors()
	g.splitSharedEnds()
	for b := g.entry; b != nil; b = b.next {
		if len(b.instrs) == 0 || b.predecessors == 0 {
			continue
		}
		loc := bc.NoLocation
		for i := range b.instrs {
			if in := &b.instrs[i]; in.Loc.Line < 0 {
				in.Loc = loc
			} else {
				loc = in.Loc
			}
		}
		if b.fallsThrough() {
			b.next.inherit(loc)
		}
		if jump := b.jump(); jump != nil {
			jump.Target.inherit(loc)
		}
	}
}

// inherit gives a location to the start of a block that has no other way in.
func (b *Block) inherit(loc bc.Location) {
	if b.predecessors == 1 && len(b.instrs) > 0 && b.instrs[0].Loc.Line < 0 {
		b.instrs[0].Loc = loc
	}
}

// needsLine reports whether the block has no line although a return, an exception or a signal
// handler would show one.
func (b *Block) needsLine() bool {
	in := b.last()
	return in != nil && (b.exits() || in.Op == bc.Jump) && !b.hasLine()
}

// splitSharedEnds gives each way into a block that needs a line its own copy.
func (g *Graph) splitSharedEnds() {
	for b := g.entry; b != nil; b = b.next {
		jump := b.jump()
		if jump == nil || b.predecessors == 0 {
			continue
		}
		if target := jump.Target.skipEmpty(); target.predecessors > 1 && target.needsLine() {
			jump.Target = g.insertAfter(target, target.instrs...)
			jump.Target.instrs[0].Loc = jump.Loc
			jump.Target.predecessors = 1
			target.predecessors--
		}
	}
	for b := g.entry; b != nil; b = b.next {
		if len(b.instrs) > 0 && b.predecessors > 0 && b.fallsThrough() && b.next.needsLine() {
			b.next.instrs[0].Loc = b.last().Loc
		}
	}
}
