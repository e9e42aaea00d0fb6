package lower

import (
	"slices"

	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
)

func (tr *translator) truthConstant(holds bool) *ssa.Value {
	if holds {
		return tr.Int(1)
	}
	return tr.Int(0)
}

// isTrue turns a value that is sure to be a bool into 1 or 0.
func (tr *translator) isTrue(v *ssa.Value) *ssa.Value {
	return tr.Compare(ssa.Eq, v, tr.constant(object.True))
}

// truth is bool(x), as 1 or 0.
func (tr *translator) truth(x input) *ssa.Value {
	nonzero := func(n *ssa.Value) *ssa.Value { return tr.Compare(ssa.Ne, n, tr.Int(0)) }
	general := func() *ssa.Value { return tr.call((*object.Thread).Truth, tr.thread, x.Value) }
	return tr.valueByShape(x.Value, x.seen, general, func(shape *object.Shape) valuePath {
		switch typ := shape.Type; {
		case typ == object.BoolType:
			return func(*ssa.Value) *ssa.Value { return tr.isTrue(x.Value) }
		case typ == object.IntType:
			// Zero is never boxed.
			return func(*ssa.Value) *ssa.Value { return tr.Compare(ssa.Ne, x.Value, tr.constant(object.SmallInt(0))) }
		case typ == object.FloatType:
			return func(*ssa.Value) *ssa.Value {
				return tr.Compare(ssa.NotFEq, tr.Op(ssa.UnboxFloat, x.Value), tr.Float(0))
			}
		case typ == object.NoneType:
			return func(*ssa.Value) *ssa.Value { return tr.Int(0) }
		case typ == object.StrType:
			return func(needs *ssa.Value) *ssa.Value { return nonzero(tr.Load(textSize, x.Value, needs)) }
		case tr.lookUp(typ, "__bool__").IsNull() && tr.lookUp(typ, "__len__").IsNull():
			return func(*ssa.Value) *ssa.Value { return tr.Int(1) }
		}
		if test := tr.testPath(shape, "__bool__", (*object.Thread).CheckBool, x); test != nil {
			return test
		}
		if length := tr.lengthPath(x, shape); length != nil && tr.lookUp(shape.Type, "__bool__").IsNull() {
			return func(needs *ssa.Value) *ssa.Value { return nonzero(length(needs)) }
		}
		return nil
	})
}

var intConditions = [...]ssa.Cond{ssa.Lt, ssa.Le, ssa.Eq, ssa.Ne, ssa.Gt, ssa.Ge}

// compare is a op b, or its truth as a bool if asBool.
func (tr *translator) compare(op object.CompareOp, a, b input, asBool bool) *ssa.Value {
	if truth := tr.wideCompare(op, a, b); truth != nil {
		return tr.Op(ssa.BoxBool, truth)
	}
	a.Value, b.Value = tr.made(a.Value), tr.made(b.Value)
	if result := tr.compareNewTuples(op, a.Value, b.Value, asBool); result != nil {
		return result
	}
	x, y := tr.kinds(a), tr.kinds(b)
	var cases []func() *ssa.Value
	add := func(truth func() *ssa.Value) {
		cases = append(cases, func() *ssa.Value { return tr.Op(ssa.BoxBool, truth()) })
	}
	if tr.mayBeInt(a) && tr.mayBeInt(b) {
		add(func() *ssa.Value { return tr.Compare(intConditions[op], tr.asInt(a), tr.asInt(b)) })
	} else if m, n := tr.intPath(a, "__"+op.Method()+"__"), tr.intPath(b, "__"+op.Swapped().Method()+"__"); m != nil && n != nil {
		add(func() *ssa.Value { return tr.Compare(intConditions[op], m(), n()) })
	}
	if tr.mayBeFloats(a, b) {
		add(func() *ssa.Value { return tr.compareFloats(op, tr.asExactFloat(a), tr.asExactFloat(b)) })
	}
	complete := tr.isPlainNumber(a) && tr.isPlainNumber(b)
	if x&profile.Text != 0 && y&profile.Text != 0 {
		add(func() *ssa.Value { return tr.compareText(op, a, b) })
		complete = x.Only(profile.Text) && y.Only(profile.Text)
	}
	return tr.firstOf(complete, func() *ssa.Value { return tr.objectCompare(op, a, b, asBool) }, cases...)
}

// asExactFloat is asFloat for a comparison, which must not round an int.
func (tr *translator) asExactFloat(x input) *ssa.Value {
	kinds := tr.kinds(x)
	if kinds&profile.Float == 0 {
		n := tr.asInt(x)
		tr.requireWithin(n, -maxExact, maxExact)
		return tr.Op(ssa.IntToFloat, n)
	}
	f := tr.asFloat(x)
	if kinds&profile.SmallInt != 0 {
		large := tr.Compare(ssa.FLe, tr.Float(maxExact), tr.Op(ssa.FAbs, f))
		tr.require(ssa.Eq, tr.Op(ssa.And, large, tr.Compare(ssa.IsInt, x.Value)), tr.Int(0))
	}
	return f
}

func (tr *translator) compareFloats(op object.CompareOp, x, y *ssa.Value) *ssa.Value {
	if op == object.Greater || op == object.GreaterEqual {
		op, x, y = op.Swapped(), y, x
	}
	return tr.Compare([...]ssa.Cond{ssa.FLt, ssa.FLe, ssa.FEq, ssa.NotFEq}[op], x, y)
}

func (tr *translator) objectCompare(op object.CompareOp, a, b input, asBool bool) *ssa.Value {
	general := func() *ssa.Value {
		if asBool {
			return tr.Op(ssa.BoxBool, tr.call((*object.Thread).CompareBool, tr.thread, tr.Int(int64(op)), a.Value, b.Value))
		}
		return tr.call((*object.Thread).Compare, tr.thread, tr.Int(int64(op)), a.Value, b.Value)
	}
	name := "__" + op.Method() + "__"
	return tr.byShapes(a, b, general, func(left, right *object.Type) func() *ssa.Value {
		if op.IsEquality() && tr.areEqualOnlyIfSame(left, right) {
			return func() *ssa.Value { return tr.Op(ssa.BoxBool, tr.Compare(intConditions[op], a.Value, b.Value)) }
		}
		method := tr.pythonMethod(left, name)
		if equal := tr.pythonMethod(left, "__eq__"); op == object.NotEqual && equal != nil && left == right && tr.canFinish() &&
			tr.inherits(left, object.ObjectType, name) {
			return func() *ssa.Value { return tr.negatedEquality(equal, a, b, asBool) }
		}
		if method == nil || left != right && right.IsSubtype(left) || !tr.canFinish() {
			return nil
		}
		return func() *ssa.Value {
			result := tr.callDeclinable(method, a, b, func(t *object.Thread, x, y object.Value) (object.Value, error) {
				return t.CompareReflected(op, x, y)
			})
			if !asBool {
				return result
			}
			return tr.Op(ssa.BoxBool, tr.checkedTruth(result, (*object.Thread).Truth))
		}
	})
}

// negatedEquality is a != b by way of object.__ne__, which calls __eq__.
func (tr *translator) negatedEquality(equal *object.Function, a, b input, asBool bool) *ssa.Value {
	negate := func(t *object.Thread, result object.Value, operands []object.Value) (object.Value, error) {
		if result == object.NotImplemented {
			return t.CompareReflected(object.NotEqual, operands[0], operands[1])
		}
		truth, err := t.Truth(result)
		return object.Bool(!truth), err
	}
	result := tr.finishing(negate, []*ssa.Value{a.Value, b.Value}, func() *ssa.Value { return tr.callKnown(equal.Value(), []input{a, b}, nil) })
	isBool := tr.Op(ssa.Or, tr.isTrue(result), tr.Compare(ssa.Eq, result, tr.constant(object.False)))
	return tr.either(just(tr.Op(ssa.BoxBool, tr.Compare(ssa.Eq, result, tr.constant(object.False)))), tr.rarely(func() *ssa.Value {
		negated := tr.call(negate, tr.thread, result, a.Value, b.Value)
		if asBool {
			return tr.Op(ssa.BoxBool, tr.checkedTruth(negated, (*object.Thread).Truth))
		}
		return negated
	}), ssa.Ne, isBool, tr.Int(0))
}

// areEqualOnlyIfSame reports whether neither of two classes has a way to compare its objects with the other's.
func (tr *translator) areEqualOnlyIfSame(left, right *object.Type) bool {
	isNumber := func(typ *object.Type) bool {
		return typ == object.IntType || typ == object.FloatType || typ == object.BoolType
	}
	declines := func(typ, other *object.Type) bool {
		return tr.comparesByIdentity(typ) || isNumber(typ) && !isNumber(other) && !other.IsSubtype(object.IntType) && !other.IsSubtype(object.FloatType) ||
			(typ == object.StrType || typ == object.TupleType || typ == object.ListType) && !other.IsSubtype(typ)
	}
	return declines(left, right) && declines(right, left)
}

func (tr *translator) comparesByIdentity(typ *object.Type) bool {
	return typ == object.NoneType || tr.inherits(typ, object.ObjectType, "__eq__", "__ne__")
}

// intMembership tests for an int among a few constant ones, or returns nil.
func (tr *translator) intMembership(container *ssa.Value, item input) func() *ssa.Value {
	constant, _ := tr.knownTuple(container)
	number := tr.intPath(item, "__eq__")
	if number == nil || !constant.OrNone().Is(object.TupleType) || object.Cast[object.Tuple](constant).Len() > profile.MaxSpread {
		return nil
	}
	var options []func() *ssa.Value
	for _, option := range object.Cast[object.Tuple](constant).Items() {
		if options = append(options, tr.intPath(input{tr.constant(option), unknown}, "__eq__")); options[len(options)-1] == nil {
			return nil
		}
	}
	return func() *ssa.Value {
		n, found := number(), tr.Int(0)
		for _, option := range options {
			found = tr.Op(ssa.Or, found, tr.Compare(ssa.Eq, n, option()))
		}
		return found
	}
}

// identityMembership tests for an item among constants that are equal only to themselves, or returns nil.
func (tr *translator) identityMembership(container *ssa.Value, item input, general func() *ssa.Value) *ssa.Value {
	constant, _ := tr.knownTuple(container)
	if !constant.OrNone().Is(object.TupleType) {
		return nil
	}
	options := object.Cast[object.Tuple](constant).Items()
	if len(options) > profile.MaxSpread || slices.ContainsFunc(options, func(v object.Value) bool { return !tr.comparesByIdentity(v.Type()) }) {
		return nil
	}
	return tr.valueByShape(item.Value, item.seen, general, func(shape *object.Shape) valuePath {
		if !tr.comparesByIdentity(shape.Type) {
			return nil
		}
		return func(*ssa.Value) *ssa.Value {
			found := tr.Int(0)
			for _, option := range options {
				if option.Type().IsHeap() { // its class can be assigned
					tr.requireShape(tr.constant(option), option.Shape())
				}
				found = tr.Op(ssa.Or, found, tr.Compare(ssa.Eq, item.Value, tr.constant(option)))
			}
			return found
		}
	})
}
