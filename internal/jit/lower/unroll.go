package lower

import (
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// The pass "unroll" writes out every turn of a loop over a few items that are known: a short range, a
// constant tuple, or one made here, as for *args. Each turn then folds with its own item. The iterator
// is kept up to date, so an exit finds the loop just where the interpreter would have it.

const (
	mostTurns       = 8
	largestUnrolled = 160 // instructions, over all turns
	sizeOfCall      = 12  // a guess at what inlining adds
)

// turnsOf lists, for each turn of a loop over a new iterator, how to advance it and give the item.
func (tr *translator) turnsOf(it *ssa.Value) (turns []func() *ssa.Value, ok bool) {
	switch shape := tr.fixedShape(it); {
	case it.Op != ssa.Alloc:
	case shape == object.TupleIteratorType.Root():
		items, ok := tr.spread(madeWith(it))
		for i, item := range items {
			turns = append(turns, func() *ssa.Value {
				tr.Store(iteratorIndex, it, tr.Int(int64(i+1)))
				return item.Value
			})
		}
		return turns, ok && len(items) <= mostTurns
	case shape == object.RangeIteratorType.Root():
		start, stride, count := it.Args[1], it.Args[2], it.Args[3]
		if !count.IsConst() || count.Aux > mostTurns {
			break
		}
		nth := func(i int64) *ssa.Value { return tr.Op(ssa.Add, start, tr.Op(ssa.Mul, stride, tr.Int(i))) }
		for i := range count.Aux {
			turns = append(turns, func() *ssa.Value {
				tr.Store(iteratorCurrent, it, nth(i+1))
				tr.Store(iteratorRemaining, it, tr.Int(count.Aux-i-1))
				return tr.Op(ssa.BoxInt, nth(i))
			})
		}
		return turns, true
	}
	return nil, false
}

// unroll translates the whole of the loop that begins at an instruction, if it is worth writing out.
func (tr *translator) unroll(top int) bool {
	fr := tr.frame
	in, nodes := &fr.Instructions[top], fr.flow.nodes
	if in.Op != regcode.ForIter || !tr.does("unroll") {
		return false
	}
	turns, ok := tr.turnsOf(tr.operand(in.B))
	if !ok {
		return false
	}
	body, size := fr.loopBody(top), 0
	for _, pc := range body {
		if op := fr.Instructions[pc].Op; regcode.Call <= op && op <= regcode.CallSpread {
			size += sizeOfCall
		}
		size++
	}
	if size *= len(turns); body == nil || size > largestUnrolled || tr.inlined+size > inliningBudget {
		return false
	}
	tr.inlined += size
	for _, advance := range turns {
		for _, pc := range body {
			nodes[pc].onStack, nodes[pc].header = false, nil
		}
		nodes[top].nextTurn = new(join)
		fr.moveTo(top)
		tr.write(in.A, advance())
		tr.goTo(top + 1)
		tr.translateNodes(body)
		if registers := tr.merge(*nodes[top].nextTurn); registers != nil {
			fr.registers = registers
		}
	}
	nodes[top].nextTurn = nil
	tr.goTo(in.Target())
	return true
}
