package flow

import "slices"

// A region is a block, a loop or the whole function. Its parts are in an order
// in which every jump goes forward, or else to the head of a loop that it is in.
type region struct {
	head   int // the block where it is normally entered
	parts  []*region
	parent *region
	// sideEntries are the other blocks that are entered from outside: by Go's runtime, or by a
	// jump into the middle of a loop. Such a jump sets blockNumber and goes to the head, which tests it.
	sideEntries []int
	// How many labels enclose the one whose end is just before this region, and a loop's own.
	label, loopLabel int
}

// A layout turns a function's graph into structured code.
type layout struct {
	*function
	leaves []*region // by block; nil for one that is never reached
	code   []instruction
	labels int
}

func (f *function) layOut() []instruction {
	l := &layout{function: f, leaves: make([]*region, len(f.blocks))}
	whole := &region{}
	entries := []int{0}
	for i, b := range f.blocks {
		if b.resumes {
			entries = append(entries, i)
		}
	}
	l.divide(whole, f.reachableFrom(entries), -1)
	for from, leaf := range l.leaves {
		if leaf == nil {
			continue
		}
		if f.blocks[from].resumes {
			l.noteEntry(whole, from)
			whole.sideEntries = append(whole.sideEntries, from)
		}
		for to := range f.blocks[from].successors {
			l.noteEntry(l.enclosing(from, to), to)
		}
	}

	l.code = append(l.code, f.prologue...)
	l.emit(op(opBlock, noResult)) // label 0, for unwinding
	l.emitParts(whole)
	l.emit(op(opEnd, 0), op(opI32Const, 1))
	return append(dropUnusedLabels(l.code), op(opEnd, 0))
}

// divide makes r's parts from its blocks, ignoring the jumps to head.
func (l *layout) divide(r *region, blocks []int, head int) {
	for _, component := range l.components(blocks, r.head, head) {
		part := &region{head: component[0], parent: r}
		r.parts = append(r.parts, part)
		if len(component) > 1 || part.head != head && slices.Contains(slices.Collect(l.blocks[part.head].successors), part.head) {
			l.divide(part, component, part.head)
		} else {
			l.leaves[part.head] = part
		}
	}
}

// components returns the strongly connected components of the blocks in topological order, by
// Tarjan's algorithm. The search starts at first, and each begins with the block through which it was found.
func (f *function) components(blocks []int, first, ignored int) (result [][]int) {
	const unvisited, finished = 0, 1 << 30
	order := make(map[int]int, len(blocks))
	for _, b := range blocks {
		order[b] = unvisited
	}
	var stack []int
	var visit func(int) int
	visit = func(b int) int {
		stack = append(stack, b)
		position := len(stack)
		order[b] = position
		lowest := position
		for next := range f.blocks[b].successors {
			if at, within := order[next]; within && next != ignored {
				if at == unvisited {
					at = visit(next)
				}
				lowest = min(lowest, at)
			}
		}
		if lowest == position {
			result = append(result, slices.Clone(stack[position-1:]))
			for _, member := range stack[position-1:] {
				order[member] = finished
			}
			stack = stack[:position-1]
		}
		return lowest
	}
	visit(first)
	for _, b := range blocks {
		if order[b] == unvisited {
			visit(b)
		}
	}
	slices.Reverse(result)
	return result
}

// partWith returns the part of r that holds a block, or nil if r does not hold it.
func (l *layout) partWith(r *region, b int) *region {
	part := l.leaves[b]
	for part != nil && part.parent != r {
		part = part.parent
	}
	return part
}

// enclosing returns the innermost loop that holds both blocks, or else the whole function.
func (l *layout) enclosing(a, b int) *region {
	r := l.leaves[a].parent
	for l.partWith(r, b) == nil {
		r = r.parent
	}
	return r
}

// noteEntry records that a block is entered from somewhere else in outer.
func (l *layout) noteEntry(outer *region, b int) {
	for loop := l.leaves[b].parent; loop != outer; loop = loop.parent {
		if loop.head != b {
			loop.sideEntries = append(loop.sideEntries, b)
		}
	}
}
