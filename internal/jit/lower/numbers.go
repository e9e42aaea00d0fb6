package lower

import (
	"math"

	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/object"
)

// An input is an operand together with its feedback.
type input struct {
	*ssa.Value
	seen *profile.Operand
}

func (tr *translator) kinds(x input) profile.Kinds { return tr.kindsOf(x.Value, x.seen) }

// maxExact is the largest int such that it and all below convert to floats exactly.
const maxExact = 1 << 53

// asInt requires a small int, or a bool where only those have been seen.
func (tr *translator) asInt(x input) *ssa.Value {
	if tr.kinds(x) == profile.Bool {
		return tr.asBool(x.Value)
	}
	if tr.miss != nil {
		tr.require(ssa.IsInt, x.Value)
	}
	return tr.Op(ssa.UnboxInt, x.Value)
}

func (tr *translator) asBool(v *ssa.Value) *ssa.Value {
	if tr.fixedShape(v) != object.BoolType.Root() {
		tr.requireShape(v, object.BoolType.Root())
	}
	return tr.Compare(ssa.Eq, v, tr.constant(object.True))
}

// mayBeInt reports whether asInt is worth trying.
func (tr *translator) mayBeInt(x input) bool {
	return tr.kinds(x)&profile.SmallInt != 0 || tr.kinds(x) == profile.Bool
}

// intPath returns how to get the value of a small int, or of an instance of a subclass that leaves some
// methods to int, such as a member of an IntEnum. It is nil if anything else is expected.
func (tr *translator) intPath(x input, methods ...string) func() *ssa.Value {
	if tr.kinds(x).Only(profile.SmallInt) {
		return func() *ssa.Value { return tr.asInt(x) }
	}
	shapes, _ := tr.likelyShapes(x.Value, x.seen)
	if len(shapes) != 1 || shapes[0].Type.Layout != object.IntType || !shapes[0].Type.IsHeap() || !tr.inherits(shapes[0].Type, object.IntType, methods...) {
		return nil
	}
	return func() *ssa.Value {
		needs := tr.requireShape(x.Value, shapes[0])
		if constant, ok := known(x.Value); ok {
			if n, fits := constant.AsInt(); fits {
				return tr.Int(int64(n))
			}
		}
		n := tr.Load(bigIntLow, x.Value, needs)
		tr.require(ssa.Eq, tr.Op(ssa.Or, tr.Load(bigIntHigh, x.Value, needs), tr.Load(bigIntForm, x.Value, needs)), tr.Int(0))
		tr.require(ssa.Ge, n, tr.Int(0))
		return n
	}
}

// asFloat requires a float, or also an int if those have been seen.
func (tr *translator) asFloat(x input) *ssa.Value {
	kinds := tr.kinds(x)
	switch {
	case kinds&profile.Float == 0:
		return tr.Op(ssa.IntToFloat, tr.asInt(x))
	case kinds&profile.SmallInt == 0:
		if tr.miss != nil {
			tr.require(ssa.IsFloat, x.Value)
		}
		return tr.Op(ssa.UnboxFloat, x.Value)
	}
	if tr.miss != nil {
		tr.require(ssa.NotObject, x.Value)
	}
	return tr.Op(ssa.UnboxNumber, x.Value)
}

// asFloats is asFloat for two operands, of which one at least must really be a float.
func (tr *translator) asFloats(a, b input) (x, y *ssa.Value) {
	if tr.kinds(a)&profile.SmallInt != 0 && tr.kinds(b)&profile.SmallInt != 0 {
		tr.require(ssa.Eq, tr.Op(ssa.And, tr.Compare(ssa.IsInt, a.Value), tr.Compare(ssa.IsInt, b.Value)), tr.Int(0))
	}
	return tr.asFloat(a), tr.asFloat(b)
}

func (tr *translator) mayBeFloats(a, b input) bool {
	x, y := tr.kinds(a), tr.kinds(b)
	return (x|y)&profile.Float != 0 && (x&profile.Float != 0 || tr.mayBeInt(a)) && (y&profile.Float != 0 || tr.mayBeInt(b))
}

// requireWithin checks that low <= n <= high.
func (tr *translator) requireWithin(n *ssa.Value, low, high int64) *ssa.Value {
	if n.Within(low, high) {
		return nil
	}
	return tr.require(ssa.BelowOrEq, tr.Op(ssa.Sub, n, tr.Int(low)), tr.Int(high-low))
}

func (tr *translator) isPlainNumber(x input) bool {
	return tr.kinds(x).Only(profile.Number) || tr.kinds(x) == profile.Bool
}

// binary is a op b, or a op= b.
func (tr *translator) binary(op object.BinaryOp, inPlace bool, a, b input) *ssa.Value {
	if result := tr.wideBinary(op, a, b); result != nil {
		return result
	}
	if result := tr.concatenation(op, a, b); result != nil {
		return result
	}
	a.Value, b.Value = tr.made(a.Value), tr.made(b.Value)
	general := func() *ssa.Value { return tr.objectBinary(op, inPlace, a, b) }
	complete := tr.isPlainNumber(a) && tr.isPlainNumber(b)
	var cases []func() *ssa.Value
	if tr.mayBeInt(a) && tr.mayBeInt(b) {
		if tr.hasIntPath(op, a, b) {
			cases = append(cases, func() *ssa.Value { return tr.intBinary(op, tr.asInt(a), tr.asInt(b)) })
		} else {
			complete = false
		}
	}
	if tr.mayBeFloats(a, b) {
		if hasFloatPath(op) {
			cases = append(cases, func() *ssa.Value {
				x, y := tr.asFloats(a, b)
				return tr.Op(ssa.BoxFloat, tr.floatBinary(op, x, y))
			})
		} else {
			complete = false
		}
	}
	return tr.firstOf(complete, general, cases...)
}

func smallConstant(v *ssa.Value) (int, bool) {
	value, ok := known(v)
	return value.SmallInt(), ok && value.IsSmallInt()
}

func (tr *translator) hasIntPath(op object.BinaryOp, a, b input) bool {
	switch op {
	case object.And, object.Or, object.Xor:
		return tr.kinds(a) != profile.Bool || tr.kinds(b) != profile.Bool
	case object.Multiply, object.LeftShift:
		return !tr.frame.site.Overflowed && tr.frame.site.Failures < 2
	case object.Power:
		n, ok := smallConstant(b.Value)
		return ok && 1 <= n && n <= 4 && tr.confident()
	}
	return op != object.MatrixMultiply
}

func (tr *translator) intBinary(op object.BinaryOp, x, y *ssa.Value) *ssa.Value {
	var n *ssa.Value
	switch op {
	case object.TrueDivide:
		tr.requireWithin(x, -maxExact, maxExact)
		tr.requireWithin(y, -maxExact, maxExact)
		tr.require(ssa.Ne, y, tr.Int(0))
		return tr.Op(ssa.BoxFloat, tr.Op(ssa.FDiv, tr.Op(ssa.IntToFloat, x), tr.Op(ssa.IntToFloat, y)))
	case object.FloorDivide:
		n = tr.Divide(ssa.FloorDiv, x, y, tr.require(ssa.Gt, y, tr.Int(0)))
	case object.Modulo:
		n = tr.Divide(ssa.FloorMod, x, y, tr.require(ssa.Gt, y, tr.Int(0)))
	case object.LeftShift:
		tr.requireWithin(y, 0, 62)
		if n = tr.Op(ssa.Shl, x, y); !n.Within(ssa.MinSmallInt, ssa.MaxSmallInt) {
			tr.require(ssa.Eq, tr.Op(ssa.Sar, n, y), x)
		}
	case object.RightShift:
		tr.requireWithin(y, 0, 63)
		n = tr.Op(ssa.Sar, x, y)
	case object.Power:
		n = x
		for range y.Aux - 1 {
			n = tr.Op(ssa.MulChecked, n, x)
		}
	default:
		n = tr.Op([...]ssa.Op{
			object.Add: ssa.AddChecked, object.Subtract: ssa.SubChecked, object.Multiply: ssa.MulChecked,
			object.And: ssa.And, object.Or: ssa.Or, object.Xor: ssa.Xor,
		}[op], x, y)
	}
	return tr.Op(ssa.BoxInt, n)
}

func hasFloatPath(op object.BinaryOp) bool {
	switch op {
	case object.Add, object.Subtract, object.Multiply, object.TrueDivide, object.Modulo, object.FloorDivide, object.Power:
		return true
	}
	return false
}

func (tr *translator) requireFinite(x *ssa.Value) {
	tr.require(ssa.FLe, tr.Op(ssa.FAbs, x), tr.Float(math.MaxFloat64))
}

func floorDivide(x, y float64) float64 {
	quotient, _ := libm.FloorDivMod(x, y)
	return quotient
}

func (tr *translator) floatBinary(op object.BinaryOp, x, y *ssa.Value) *ssa.Value {
	switch op {
	case object.Add:
		return tr.Op(ssa.FAdd, x, y)
	case object.Subtract:
		return tr.Op(ssa.FSub, x, y)
	case object.Multiply:
		return tr.Op(ssa.FMul, x, y)
	case object.Power:
		var power *ssa.Value
		if y.IsConst() && y.FloatConst() == 2 {
			power = tr.Op(ssa.FMul, x, x)
		} else {
			power = tr.compute(libm.Pow, x, y)
		}
		tr.requireFinite(power) // all else raises, or is complex
		return power
	}
	// An ordered comparison is cheaper than one for equality.
	tr.require(ssa.NotFLe, tr.Op(ssa.FAbs, y), tr.Float(0))
	switch op {
	case object.Modulo:
		return tr.compute(libm.FloorMod, x, y)
	case object.FloorDivide:
		return tr.compute(floorDivide, x, y)
	}
	return tr.Op(ssa.FDiv, x, y)
}

// unary applies an operator that has the given fast paths, of which onFloat may be nil.
func (tr *translator) unary(x input, name string, general any, onInt, onFloat func(*ssa.Value) *ssa.Value) *ssa.Value {
	kinds, covered := tr.kinds(x), profile.SmallInt
	var cases []func() *ssa.Value
	if kinds&profile.SmallInt != 0 {
		cases = append(cases, func() *ssa.Value { return tr.Op(ssa.BoxInt, onInt(tr.asInt(x))) })
	}
	if kinds&profile.Float != 0 && onFloat != nil {
		covered |= profile.Float
		cases = append(cases, func() *ssa.Value { return tr.Op(ssa.BoxFloat, onFloat(tr.onlyFloat(x.Value))) })
	}
	return tr.firstOf(kinds.Only(covered), func() *ssa.Value {
		return tr.viaSpecial(name, x, func() *ssa.Value { return tr.call(general, tr.thread, x.Value) })
	}, cases...)
}

func (tr *translator) onlyFloat(v *ssa.Value) *ssa.Value {
	if tr.miss != nil {
		tr.require(ssa.IsFloat, v)
	}
	return tr.Op(ssa.UnboxFloat, v)
}

func (tr *translator) negative(x input) *ssa.Value {
	return tr.unary(x, "__neg__", (*object.Thread).Negative,
		func(n *ssa.Value) *ssa.Value { return tr.Op(ssa.SubChecked, tr.Int(0), n) },
		func(f *ssa.Value) *ssa.Value { return tr.Op(ssa.FNeg, f) })
}

func (tr *translator) invert(x input) *ssa.Value {
	return tr.unary(x, "__invert__", (*object.Thread).Invert,
		func(n *ssa.Value) *ssa.Value { return tr.Op(ssa.Xor, n, tr.Int(-1)) }, nil)
}

func (tr *translator) absolute(x input) *ssa.Value {
	return tr.unary(x, "__abs__", (*object.Thread).Abs,
		func(n *ssa.Value) *ssa.Value {
			sign := tr.Op(ssa.Sar, n, tr.Int(63))
			return tr.Op(ssa.SubChecked, tr.Op(ssa.Xor, n, sign), sign)
		},
		func(f *ssa.Value) *ssa.Value { return tr.Op(ssa.FAbs, f) })
}
