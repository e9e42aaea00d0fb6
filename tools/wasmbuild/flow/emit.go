package flow

import "slices"

func (l *layout) emit(code ...instruction) {
	for _, in := range code {
		if in.opens() {
			l.labels++
		} else if in.op == opEnd {
			l.labels--
		}
		l.code = append(l.code, in)
	}
}

// depth returns the operand of a branch to a label.
func (l *layout) depth(label int) int64 { return int64(l.labels - 1 - label) }

func (l *layout) emitParts(r *region) {
	for _, part := range slices.Backward(r.parts) {
		part.label = l.labels
		l.emit(op(opBlock, noResult))
	}
	if len(r.sideEntries) > 0 {
		l.emitSideEntries(r)
	}
	l.emit(op(opBr, l.depth(l.partWith(r, r.head).label)))
	for _, part := range r.parts {
		l.emit(op(opEnd, 0))
		if part.parts == nil {
			l.emitBlock(part.head)
			continue
		}
		part.loopLabel = l.labels
		l.emit(op(opLoop, noResult))
		l.emitParts(part)
		l.emit(op(opEnd, 0), op(opUnreachable, 0))
	}
}

// emitSideEntries goes on to the part that blockNumber names, if it names one.
func (l *layout) emitSideEntries(r *region) {
	l.emit(op(opLocalGet, blockNumber), op(opIf, noResult))
	slices.Sort(r.sideEntries)
	// Go gives each block a run of numbers, and the runs are in order.
	lowest := l.blocks[r.sideEntries[0]].number
	var table []int64
	for _, b := range l.numbered[lowest:] {
		if b > r.sideEntries[len(r.sideEntries)-1] {
			break
		} else if _, enters := slices.BinarySearch(r.sideEntries, b); enters {
			table = append(table, l.depth(l.partWith(r, b).label))
		} else {
			table = append(table, 0)
		}
	}
	l.emit(op(opLocalGet, blockNumber), op(opI32Const, lowest), op(opI32Sub, 0),
		instruction{op: opBrTable, table: append(table, 0)}, op(opEnd, 0))
}

func (l *layout) emitBlock(from int) {
	for _, in := range l.blocks[from].code {
		switch in.op {
		case opGoto:
			l.emitJump(from, int(in.n))
		case opGotoTable:
			depths := make([]int64, len(in.table))
			for i, to := range in.table {
				depths[i] = l.depth(l.leaves[to].label)
			}
			l.emit(instruction{op: opBrTable, table: depths})
		case opUnwind:
			l.emit(op(opBr, l.depth(0)))
		case opUnwindIf:
			l.emit(op(opBrIf, l.depth(0)))
		default:
			l.emit(in)
		}
	}
}

func (l *layout) emitJump(from, to int) {
	around := l.enclosing(from, to)
	target := l.partWith(around, to)
	label := target.label
	if around.parent != nil && around.head == to {
		target, label = around, around.loopLabel
	}
	if len(target.sideEntries) > 0 {
		number := l.blocks[to].number
		if target.head == to {
			number = 0
		}
		l.emit(op(opI32Const, number), op(opLocalSet, blockNumber))
	}
	l.emit(op(opBr, l.depth(label)))
}

// dropUnusedLabels shortens code: it leaves out the branches that only leave the block which
// ends next, merges each other branch with an if around it, and leaves out the blocks that nothing then leaves.
func dropUnusedLabels(code []instruction) []instruction {
	type label struct {
		opened int // where in result
		used   bool
	}
	var result []instruction
	var open []*label
	var labels []*label // for each instruction of result that opens one, in order
	for i := 0; i < len(code); i++ {
		in := code[i]
		switch {
		case in.op == opIf && code[i+1].op == opBr && code[i+1].n > 0 && code[i+2].op == opEnd:
			in = op(opBrIf, code[i+1].n-1)
			i += 2
		case in.is(opBr, 0) && code[i+1].op == opEnd && result[open[len(open)-1].opened].op == opBlock:
			continue
		case in.opens():
			open = append(open, &label{opened: len(result), used: !in.is(opBlock, noResult)})
			labels = append(labels, open[len(open)-1])
		case in.op == opEnd:
			open = open[:len(open)-1]
		}
		for _, depth := range in.depths() {
			open[len(open)-1-int(*depth)].used = true
		}
		result = append(result, in)
	}

	code, result = result, nil
	kept := []int64{0} // how many of the outermost labels are kept, for each number of labels that are open
	for _, in := range code {
		top := kept[len(kept)-1]
		switch {
		case in.opens() && !labels[0].used:
			kept, labels = append(kept, top), labels[1:]
			continue
		case in.opens():
			kept, labels = append(kept, top+1), labels[1:]
		case in.op == opEnd:
			if kept = kept[:len(kept)-1]; kept[len(kept)-1] == top {
				continue
			}
		}
		for _, depth := range in.depths() {
			*depth = top - kept[len(kept)-1-int(*depth)]
		}
		result = append(result, in)
	}
	return result
}

// depths returns the operands of a branch.
func (in *instruction) depths() (operands []*int64) {
	if in.op == opBr || in.op == opBrIf {
		return []*int64{&in.n}
	}
	for i := range in.table {
		operands = append(operands, &in.table[i])
	}
	return operands
}
