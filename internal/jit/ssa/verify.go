package ssa

import (
	"fmt"
	"slices"
)

// Verify checks the invariants that the passes and back ends rely on.
func (f *Func) Verify() error {
	position := make([]int, f.valueCount) // in the block, from 1; phis are at 0
	placed := make([]bool, f.valueCount)
	for _, b := range f.Blocks {
		if err := verifyEdges(b); err != nil {
			return fmt.Errorf("b%d: %w", b.ID, err)
		}
		for i, v := range slices.Concat(b.Phis, b.Values) {
			position[v.ID], placed[v.ID] = max(0, i+1-len(b.Phis)), true
		}
	}
	for _, b := range f.Blocks {
		for _, v := range slices.Concat(b.Phis, b.Values) {
			if v.replacement != nil {
				continue
			}
			err := verifyValue(v, b)
			check := func(operand *Value, in *Block, at int) {
				operand = operand.Current()
				if operand.Op.IsFloating() || err != nil {
					return
				}
				if !placed[operand.ID] || !operand.Block.Dominates(in) || operand.Block == in && position[operand.ID] >= at {
					err = fmt.Errorf("v%d is not available", operand.ID)
				}
			}
			for i, arg := range v.Args {
				if v.Op == Phi && err == nil {
					check(arg, b.Preds[i], len(b.Preds[i].Values))
				} else {
					check(arg, b, position[v.ID])
				}
			}
			for s := v.State; s != nil; s = s.Parent {
				eachOperand(s.Values, func(operand *Value) { check(operand, b, position[v.ID]) })
			}
			if err != nil {
				return fmt.Errorf("%s: %w", v.Statement(), err)
			}
		}
	}
	return nil
}

func verifyEdges(b *Block) error {
	if len(b.Values) == 0 || b.Control().Op < Jump {
		return fmt.Errorf("does not end")
	}
	if want := [...]int{1, 2, 0, 0}[b.Control().Op-Jump]; len(b.Succs) != want {
		return fmt.Errorf("has %d successors, not %d", len(b.Succs), want)
	}
	for i, p := range b.Preds {
		if !slices.Contains(p.Succs, b) {
			return fmt.Errorf("is no successor of b%d", p.ID)
		}
		backward := p.Index >= b.Index
		if backward != (b.IsHeader() && i > 0) || backward && !b.Dominates(p) {
			return fmt.Errorf("the edge from b%d gives a loop a second way in", p.ID)
		}
	}
	return nil
}

func verifyValue(v *Value, b *Block) error {
	switch {
	case v.Block != b:
		return fmt.Errorf("names the wrong block")
	case v.Op >= Jump && v != b.Control():
		return fmt.Errorf("is in the middle of a block")
	case v.Op == Phi && len(v.Args) != len(b.Preds):
		return fmt.Errorf("has %d arguments for %d predecessors", len(v.Args), len(b.Preds))
	case v.Op.has(exits) != (v.State != nil) && v.Op != CallGo:
		return fmt.Errorf("must have a state if, and only if, it can exit")
	}
	for i, arg := range v.Args {
		if want := argumentType(v, i); want != Void && arg.Current().Type != want {
			return fmt.Errorf("argument %d has the wrong type", i)
		}
	}
	return nil
}

// argumentType is Void where any will do.
func argumentType(v *Value, i int) Type {
	switch op := v.Op; {
	case op == Phi, op == Select && i > 0:
		return v.Type
	case op == Compare, op == Guard, op == Branch:
		if v.Cond.IsFloat() {
			return Float
		} else if v.Cond >= IsInt {
			return Tagged
		} else if v.Cond <= Ne {
			return v.Args[0].Current().Type
		}
		return Int
	case FAdd <= op && op <= FAbs, op == FloatToInt, op == BoxFloat:
		return Float
	case Add <= op && op <= BoxBool, (op == Load || op == Store) && i == 1 && v.isIndexed():
		return Int
	case UnboxInt <= op && op <= UnboxNumber, op == Return:
		return Tagged
	case op == Alloc:
		return v.Ref.(*Layout).Fields[i].Type
	}
	return Void
}
