package flow

import bc "github.com/krait/krait/internal/bytecode"

// inlineExits also copies the end of a branch that has no line, since the copy then takes the line
// of the code that it follows.
func inlineExits(g *Graph) {
	const longestExit = 4
	for changed := true; changed; {
		changed = false
		for b := g.entry; b != nil; b = b.next {
			jump := b.last()
			if jump == nil || !jump.isGoto() || jump.Target == b {
				continue
			}
			target, polled := jump.Target, jump.Op == bc.Jump
			shortExit := target.exits() && len(target.instrs) <= longestExit
			if !shortExit && (target.fallsThrough() || len(target.instrs) == 0 || target.hasLine()) {
				continue
			}
			jump.remove()
			joined := g.arena.instrs(len(b.instrs) + len(target.instrs))
			b.instrs = append(append(joined, b.instrs...), target.instrs...)
			if last := b.last(); polled && last.Op == bc.JumpNoInterrupt {
				last.Op = bc.Jump
			}
			changed = true
		}
	}
}

func threadJumps(g *Graph) {
	const longestChain = 64 // bounds the walk round a loop that holds nothing but jumps
	for b := g.entry; b != nil; b = b.next {
		for range longestChain {
			if jump := b.jump(); jump == nil || !g.threadJump(b, jump) {
				break
			}
		}
	}
}

// threadJump lets the jump that ends b skip one jump at its target.
func (g *Graph) threadJump(b *Block, jump *Instr) bool {
	landing := jump.Target.skipEmpty()
	second := &landing.instrs[0]
	if !second.Op.Jumps() || second.Target.skipEmpty() == landing {
		return false
	}
	op, target := jump.Op, second.Target
	switch op {
	case bc.Jump, bc.JumpNoInterrupt:
		if !second.isGoto() {
			return false
		}
		if second.Op == bc.Jump {
			op = bc.Jump
		}
	case bc.JumpIfFalse, bc.JumpIfTrue:
		// The value that made the first jump decides the second.
		if second.Op != bc.JumpIfFalse && second.Op != bc.JumpIfTrue {
			return false
		}
		if second.Op != op {
			target = landing.next
		}
		jump.Target = target
		return true
	case bc.PopJumpIfFalse, bc.PopJumpIfTrue, bc.PopJumpIfNone, bc.PopJumpIfNotNone:
		if second.Op != bc.Jump || second.Loc.Line >= 0 && second.Loc.Line != jump.Loc.Line {
			return false
		}
	default:
		return false
	}
	threaded := Instr{Op: op, Loc: second.Loc, Target: target, Handler: jump.Handler}
	if second.Loc.Line < 0 {
		threaded.Loc = jump.Loc
	}
	if threaded.Loc.Line == jump.Loc.Line {
		*jump = threaded
	} else {
		jump.remove()
		b.instrs = append(append(g.arena.instrs(len(b.instrs)+1), b.instrs...), threaded)
	}
	return true
}

// removeUnreachable also joins the blocks that only a branch now gone had kept apart.
func removeUnreachable(g *Graph) {
	g.countPredecessors()
	for b := g.entry; b != nil; b = b.next {
		for b.next != nil {
			if b.next.predecessors == 1 && b.fallsThrough() && b.jump() == nil {
				b.instrs = append(b.instrs, b.next.instrs...)
			} else if b.next.predecessors > 0 {
				break
			}
			b.next = b.next.next
		}
	}
}

// moveColdBlocks moves what only an exception can reach to the end, in its present order.
func moveColdBlocks(g *Graph) {
	g.markWarm()
	var cold Block
	coldTail, warmTail := &cold, g.entry
	for b := g.entry.next; b != nil; b = b.next {
		if !b.marked && b.fallsThrough() && b.next.marked {
			g.insertAfter(b, Instr{Op: bc.JumpNoInterrupt, Loc: bc.NoLocation, Target: b.next})
		}
	}
	for b := g.entry.next; b != nil; b = b.next {
		if b.marked {
			warmTail.next, warmTail = b, b
		} else {
			coldTail.next, coldTail = b, b
		}
	}
	coldTail.next = nil
	warmTail.next = cold.next
}

// markWarm marks the blocks that can run without an exception.
func (g *Graph) markWarm() {
	for b := g.entry; b != nil; b = b.next {
		b.marked = false
	}
	visit := func(b *Block) {
		if !b.marked {
			b.marked = true
			g.work = append(g.work, b)
		}
	}
	visit(g.entry)
	for b := g.pop(); b != nil; b = g.pop() {
		if b.fallsThrough() {
			visit(b.next)
		}
		if jump := b.jump(); jump != nil {
			visit(jump.Target)
		}
	}
}
