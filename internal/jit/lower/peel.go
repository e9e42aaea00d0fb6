package lower

import (
	"slices"

	"github.com/krait/krait/internal/jit/ssa"
)

// A loop such as `total = total + step` needs no objects, if each that it carries to the next turn is made
// by the code. The first comes from the interpreter's frame, so the pass "peel" writes that turn out
// before the loop (the work "objects" of bench/parallel/scaling.py).

const largestPeeled = 600 // values

// carriesNewObject reports whether a loop, once translated, makes an object only to read it in its next turn.
func (tr *translator) carriesNewObject(top int) bool {
	var values []*ssa.Value
	for _, b := range tr.Blocks {
		values = append(append(values, b.Phis...), b.Values...)
	}
	return len(values) <= largestPeeled && slices.ContainsFunc(tr.frame.flow.nodes[top].phis, func(phi *ssa.Value) bool {
		if phi == nil || len(phi.Args) != 2 || phi.Args[1].Op != ssa.Alloc {
			return false
		}
		isRead := func(v *ssa.Value) bool { return v.Op == ssa.Load && v.Args[0] == phi }
		escapes := func(v *ssa.Value) bool { return v != phi && (passesOn(v, phi) || passesOn(v, phi.Args[1])) }
		return slices.ContainsFunc(values, isRead) && !slices.ContainsFunc(values, escapes)
	})
}

// translateFirstTurn goes on where the loop is about to begin its second.
func (tr *translator) translateFirstTurn(top, end int) {
	fr := tr.frame
	fr.findFlow(top, end)
	tr.goTo(top)
	var again join
	fr.flow.nodes[top].latches, fr.flow.nodes[top].nextTurn = nil, &again
	tr.translateNodes(fr.flow.order)
	if registers := tr.merge(again); registers != nil {
		fr.registers, fr.fused = registers, nil
	}
}
