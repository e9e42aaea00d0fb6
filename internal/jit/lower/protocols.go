package lower

import (
	"slices"

	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
)

// Special methods whose results are checked, and the operations on new tuples that such methods are often made of.

// countPath calls a __len__ or a __hash__ that is written in Python, and gives a number. It is nil for any other.
func (tr *translator) countPath(x input, shape *object.Shape, name string, check object.IntFunc) valuePath {
	call := tr.specialPath(shape, name, x)
	if call == nil || !tr.canFinish() {
		return nil
	}
	finish := func(t *object.Thread, result object.Value, _ []object.Value) (object.Value, error) {
		n, err := check(t, result)
		return object.Int(n), err
	}
	return func(needs *ssa.Value) *ssa.Value {
		var odd, done join
		result := tr.finishing(finish, nil, func() *ssa.Value { return call(needs) })
		tr.leaveUnless(&odd, ssa.IsInt, result)
		n := tr.Op(ssa.UnboxInt, result)
		if name == "__len__" {
			tr.leaveUnless(&odd, ssa.Ge, n, tr.Int(0))
		} else {
			tr.leaveUnless(&odd, ssa.Ne, n, tr.Int(-1))
		}
		tr.arrive(&done, n)
		tr.merge(odd)
		tr.goCold()
		tr.arrive(&done, tr.call(check, tr.thread, result))
		return tr.mergeOne(done, ssa.Int)
	}
}

// testPath calls a __bool__ or a __contains__ that is written in Python, and gives 1 or 0. It is nil for any other.
func (tr *translator) testPath(shape *object.Shape, name string, check object.BoolFunc, args ...input) valuePath {
	call := tr.specialPath(shape, name, args...)
	if call == nil || !tr.canFinish() {
		return nil
	}
	finish := func(t *object.Thread, result object.Value, _ []object.Value) (object.Value, error) {
		truth, err := check(t, result)
		return object.Bool(truth), err
	}
	return func(needs *ssa.Value) *ssa.Value {
		return tr.checkedTruth(tr.finishing(finish, nil, func() *ssa.Value { return call(needs) }), check)
	}
}

// checkedTruth gives 1 or 0 for what a call has returned, and so must not use a guard.
func (tr *translator) checkedTruth(result *ssa.Value, check object.BoolFunc) *ssa.Value {
	if tr.fixedShape(result) == object.BoolType.Root() {
		return tr.isTrue(result)
	}
	isBool := tr.Op(ssa.Or, tr.isTrue(result), tr.Compare(ssa.Eq, result, tr.constant(object.False)))
	return tr.either(just(tr.isTrue(result)), tr.rarely(func() *ssa.Value { return tr.call(check, tr.thread, result) }), ssa.Ne, isBool, tr.Int(0))
}

func (tr *translator) hash(x input) *ssa.Value {
	if items := tr.itemsOfNewTuple(x.Value); items != nil {
		return tr.Op(ssa.BoxInt, tr.call((*object.Thread).HashItems, append([]*ssa.Value{tr.thread}, items...)...))
	}
	general := func() *ssa.Value { return tr.call((*object.Thread).Hash, tr.thread, x.Value) }
	return tr.Op(ssa.BoxInt, tr.valueByShape(x.Value, x.seen, general, func(shape *object.Shape) valuePath {
		if shape.Type == object.StrType {
			return func(*ssa.Value) *ssa.Value { return tr.compute((*object.Str).Hash, x.Value) }
		}
		return tr.countPath(x, shape, "__hash__", (*object.Thread).CheckHash)
	}))
}

// compareNewTuples compares tuples that need not be made, or returns nil. Immediate ints and floats settle it
// in line; other items go to Go.
func (tr *translator) compareNewTuples(op object.CompareOp, a, b *ssa.Value, asBool bool) *ssa.Value {
	const mostItems = 6
	inLeft, _ := tr.spread(a)
	inRight, _ := tr.spread(b)
	left, right := values(inLeft), values(inRight)
	if len(left) == 0 || len(left) != len(right) || len(left) > mostItems {
		return nil
	}
	var done, hard join
	for i, x := range left {
		var same, notInts join
		y := right[i]
		tr.leaveUnless(&same, ssa.Ne, x, y)
		tr.leaveUnless(&notInts, ssa.IsInt, x)
		tr.leaveUnless(&notInts, ssa.IsInt, y)
		m, n := tr.Op(ssa.UnboxInt, x), tr.Op(ssa.UnboxInt, y)
		tr.leaveUnless(&same, ssa.Ne, m, n)
		tr.arrive(&done, tr.Op(ssa.BoxBool, tr.Compare(intConditions[op], m, n)))
		tr.merge(notInts)
		for _, v := range [...]*ssa.Value{x, y} {
			tr.leaveUnless(&hard, ssa.IsFloat, v)
			tr.leaveUnless(&hard, ssa.NotPointer, v) // a NaN is boxed
		}
		p, q := tr.Op(ssa.UnboxFloat, x), tr.Op(ssa.UnboxFloat, y)
		tr.leaveUnless(&same, ssa.NotFEq, p, q)
		tr.arrive(&done, tr.Op(ssa.BoxBool, tr.compareFloats(op, p, q)))
		tr.merge(same)
	}
	tr.arrive(&done, tr.constant(object.Bool(op.Holds(0))))
	tr.merge(hard)
	compare := func(t *object.Thread, items []object.Value) (object.Value, error) {
		result, err := t.CompareItems(op, items[:len(items)/2], items[len(items)/2:])
		if err != nil || !asBool {
			return result, err
		}
		truth, err := t.Truth(result)
		return object.Bool(truth), err
	}
	tr.arrive(&done, tr.call(compare, slices.Concat([]*ssa.Value{tr.thread}, left, right)...))
	return tr.mergeOne(done, ssa.Tagged)
}

// knownUnion gives a | b for constants that are plain classes, None or unions, and otherwise nil.
func (tr *translator) knownUnion(op object.BinaryOp, a, b *ssa.Value) *ssa.Value {
	var operands [2]object.Value
	for i, v := range [...]*ssa.Value{a, b} {
		operand, ok := known(v)
		if !ok || op != object.Or {
			return nil
		}
		members := []object.Value{operand}
		if operand.Type() == object.UnionType {
			members = object.Cast[object.UnionLike](operand).Args.Items()
		}
		if !operand.IsNone() && slices.ContainsFunc(members, func(member object.Value) bool { return !member.Is(object.TypeType) }) {
			return nil
		}
		operands[i] = operand
	}
	union, err := tr.t.Binary(op, operands[0], operands[1])
	if err != nil {
		return nil
	}
	return tr.constant(union)
}
