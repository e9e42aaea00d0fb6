package flow

import (
	bc "github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile/constant"
)

// rewritable reports whether any rule starts from op. Each rule looks back from the instruction
// at i, which consumes what the ones before it produce.
func rewritable(op bc.Op) bool {
	switch op {
	case bc.BinaryOp, bc.UnaryNegative, bc.UnaryInvert, bc.UnaryNot, bc.CallIntrinsic1, bc.ToBool,
		bc.BuildTuple, bc.BuildList, bc.BuildSet, bc.PopJumpIfFalse, bc.PopJumpIfTrue, bc.JumpIfFalse, bc.JumpIfTrue:
		return true
	}
	return false
}

// before is the index of the last instruction before i that is not a Nop, or -1.
func (b *Block) before(i int) int {
	for i--; i >= 0 && b.instrs[i].Op == bc.Nop; i-- {
	}
	return i
}

// opAt is the opcode at i, or Cache outside the block.
func (b *Block) opAt(i int) bc.Op {
	if i < 0 || i >= len(b.instrs) {
		return bc.Cache
	}
	return b.instrs[i].Op
}

// constantAt is the value that the instruction at i loads.
func (g *Graph) constantAt(b *Block, i int) (any, bool) {
	if b.opAt(i) != bc.LoadConst {
		return nil, false
	}
	return g.Consts.Values[b.instrs[i].Arg], true
}

// constantOperands returns the n values on top of the stack before i if all are constants, and
// the index of the first one's load.
func (g *Graph) constantOperands(b *Block, i, n int) (values []any, first int, ok bool) {
	first = i
	for range n {
		if first = b.before(first); b.opAt(first) != bc.LoadConst {
			return nil, 0, false
		}
	}
	values = make([]any, 0, n)
	for j := first; j < i; j++ {
		if value, ok := g.constantAt(b, j); ok {
			values = append(values, value)
		}
	}
	return values, first, true
}

// replaceWithConstant makes the instructions from first to last load one value.
func (g *Graph) replaceWithConstant(b *Block, first, last int, value any) {
	for j := first; j < last; j++ {
		if b.instrs[j].Op != bc.Nop {
			b.instrs[j].erase()
		}
	}
	b.instrs[last].set(bc.LoadConst, int32(g.Consts.Add(value)))
}

func foldOperator(g *Graph, b *Block, i int) {
	in := &b.instrs[i]
	var unary func(any) (any, bool)
	switch {
	case in.Op == bc.BinaryOp:
		if operands, first, ok := g.constantOperands(b, i, 2); ok {
			if result, ok := constant.Binary(int(in.Arg), operands[0], operands[1]); ok {
				g.replaceWithConstant(b, first, i, result)
			}
		}
		return
	case in.Op == bc.UnaryNegative:
		unary = constant.Negative
	case in.Op == bc.UnaryInvert:
		unary = constant.Invert
	case in.Op == bc.CallIntrinsic1 && in.Arg == bc.IntrinsicUnaryPositive:
		unary = constant.Positive
	case in.Op == bc.UnaryNot:
		unary = func(v any) (any, bool) { return !constant.Truth(v), true }
	case in.Op == bc.ToBool:
		unary = func(v any) (any, bool) { return constant.Truth(v), true }
	default:
		return
	}
	load := b.before(i)
	operand, ok := g.constantAt(b, load)
	if !ok {
		return
	}
	if result, ok := unary(operand); ok {
		loc := b.instrs[load].Loc
		g.replaceWithConstant(b, load, i, result)
		if in.Op == bc.ToBool {
			b.instrs[load].Loc = loc
		}
	}
}

func foldTuple(g *Graph, b *Block, i int) {
	if in := &b.instrs[i]; in.Op == bc.BuildTuple {
		if items, first, ok := g.constantOperands(b, i, int(in.Arg)); ok {
			g.replaceWithConstant(b, first, i, bc.Tuple(items))
		}
	}
}

func frozen(build bc.Op, items []any) any {
	if build == bc.BuildSet {
		return bc.FrozenSet(items)
	}
	return bc.Tuple(items)
}

// foldIterated relies on nothing being able to change a collection that is only searched or
// iterated over.
func foldIterated(g *Graph, b *Block, i int) {
	in := &b.instrs[i]
	if next := b.opAt(i + 1); next != bc.GetIter && next != bc.ContainsOp || in.Op != bc.BuildList && in.Op != bc.BuildSet {
		return
	}
	if items, first, ok := g.constantOperands(b, i, int(in.Arg)); ok {
		g.replaceWithConstant(b, first, i, frozen(in.Op, items))
	} else if in.Op == bc.BuildList {
		in.Op = bc.BuildTuple
	}
}

func foldCollection(g *Graph, b *Block, i int) {
	const fewestItems = 3 // as many as the instructions that replace them
	build, extend := b.instrs[i], bc.ListExtend
	if build.Op == bc.BuildSet {
		extend = bc.SetUpdate
	} else if build.Op != bc.BuildList {
		return
	}
	if build.Arg < fewestItems {
		return
	}
	items, first, ok := g.constantOperands(b, i, int(build.Arg))
	if !ok {
		return
	}
	b.instrs[i].erase()
	g.replaceWithConstant(b, first, i-1, frozen(build.Op, items))
	b.instrs[i-1].Loc = bc.NoLocation
	b.instrs[i-2], b.instrs[i] = build, build
	b.instrs[i-2].Arg = 0
	b.instrs[i].set(extend, 1)
}

func foldBranch(g *Graph, b *Block, i int) {
	in := &b.instrs[i]
	if in.Target == nil {
		return
	}
	load := b.before(i)
	value, ok := g.constantAt(b, load)
	if !ok {
		return
	}
	if in.Op == bc.PopJumpIfFalse || in.Op == bc.PopJumpIfTrue {
		b.instrs[load].remove()
	}
	if constant.Truth(value) == (in.Op == bc.PopJumpIfTrue || in.Op == bc.JumpIfTrue) {
		in.Op = bc.Jump
	} else {
		in.remove()
	}
}

func simplifyTruthTest(g *Graph, b *Block, i int) {
	in, at := &b.instrs[i], b.before(i)
	if at < 0 {
		return
	}
	switch test := &b.instrs[at]; {
	case in.Op == bc.ToBool && test.Op == bc.CompareOp:
		in.set(bc.CompareOp, test.Arg|bc.CompareToBool)
		test.remove()
	case in.Op == bc.ToBool && (test.Op == bc.IsOp || test.Op == bc.ContainsOp || test.Op == bc.UnaryNot || test.Op == bc.ToBool):
		in.set(test.Op, test.Arg)
		test.remove()
	case test.Op == bc.IsOp && (in.Op == bc.PopJumpIfFalse || in.Op == bc.PopJumpIfTrue):
		load := b.before(at)
		if value, ok := g.constantAt(b, load); !ok || value != nil {
			return
		}
		if (test.Arg == 0) == (in.Op == bc.PopJumpIfTrue) {
			in.Op = bc.PopJumpIfNone
		} else {
			in.Op = bc.PopJumpIfNotNone
		}
		b.instrs[load].remove()
		test.remove()
	}
}

func mergeNot(_ *Graph, b *Block, i int) {
	in, at := &b.instrs[i], b.before(i)
	if at < 0 {
		return
	}
	switch test := &b.instrs[at]; {
	case in.Op == bc.UnaryNot && (test.Op == bc.IsOp || test.Op == bc.ContainsOp):
		in.set(test.Op, test.Arg^1)
		test.remove()
	case in.Op == bc.UnaryNot && test.Op == bc.UnaryNot:
		in.remove()
		test.remove()
	case in.Op == bc.PopJumpIfFalse && test.Op == bc.UnaryNot:
		in.Op = bc.PopJumpIfTrue
		test.remove()
	case in.Op == bc.PopJumpIfTrue && test.Op == bc.UnaryNot:
		in.Op = bc.PopJumpIfFalse
		test.remove()
	}
}

func removeUnusedConstants(g *Graph) {
	values := g.Consts.Values
	if len(values) < 2 {
		return
	}
	const unused, used = 0, 1
	index := make([]int32, len(values))
	index[0] = used // it may be the docstring
	for in := range g.instrs {
		if in.Op == bc.LoadConst && !isSmallInt(values[in.Arg]) {
			index[in.Arg] = used
		}
	}
	kept := make([]any, 0, len(values))
	for i, state := range index {
		if state != unused {
			index[i] = int32(len(kept))
			kept = append(kept, values[i])
		}
	}
	for in := range g.instrs {
		if g.useSmallInt(in); in.Op == bc.LoadConst {
			in.Arg = index[in.Arg]
		}
	}
	g.Consts = constant.Pool{Values: kept}
}

func isSmallInt(value any) bool {
	n, ok := value.(int64)
	return ok && uint64(n) < 256
}

func (g *Graph) useSmallInt(in *Instr) {
	if in.Op == bc.LoadConst && isSmallInt(g.Consts.Values[in.Arg]) {
		in.set(bc.LoadSmallInt, int32(g.Consts.Values[in.Arg].(int64)))
	}
}
