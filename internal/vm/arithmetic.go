package vm

import (
	"cmp"
	"math"
	"math/bits"
	"unsafe"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
	"github.com/krait/krait/internal/text"
)

// No word has both tag bits set, so one AND tests two operands.

func bothInts(a, b value) bool { return (a.Bits()&b.Bits())>>object.TagShift == object.TagInt }

func bothFloats(a, b value) bool { return int64(a.Bits()&b.Bits()) < 0 }

func isIntWord(word uint64) bool { return word>>object.TagShift == object.TagInt }

// smallFloat returns x if it can be immediate, and otherwise Null.
func smallFloat(x float64) value {
	if word := object.FloatWord(x); word>>object.TagShift == object.TagFloat && !math.IsNaN(x) {
		return object.Immediate(word)
	}
	return value{}
}

// smallProduct returns x * y if it is sure to be immediate, and otherwise Null.
func smallProduct(x, y int) value {
	if bits.Len(uint(x^x>>63))+bits.Len(uint(y^y>>63)) < 61 {
		return object.SmallInt(x * y)
	}
	return value{}
}

func smallSum(a, b value) value {
	if word := a.Bits() + b.Bits() - object.IntBias; bothInts(a, b) && isIntWord(word) {
		return object.Immediate(word)
	}
	return value{}
}

func smallDifference(a, b value) value {
	if word := a.Bits() - b.Bits() + object.IntBias; bothInts(a, b) && isIntWord(word) {
		return object.Immediate(word)
	}
	return value{}
}

// isNatural reports whether v is an immediate int that is not negative.
func isNatural(v value) bool { return v.Bits()-object.IntBias <= object.MaxSmallInt }

// floatOutcome compares immediates, which are never NaNs.
func floatOutcome(x, y float64) int32 {
	outcome := int32(regcode.OutcomeEqual)
	if x < y {
		outcome = regcode.OutcomeLess
	}
	if x > y {
		outcome = regcode.OutcomeGreater
	}
	return outcome
}

// exactFloat converts an immediate that a float can hold exactly.
func exactFloat(v value) (float64, bool) {
	if v.IsSmallFloat() {
		return v.SmallFloat(), true
	}
	return float64(v.SmallInt()), uint(v.SmallInt()+1<<53) <= 1<<54
}

func binary(t *thread, f *frame, in *instruction) (value, error) {
	return Binary(t, object.BinaryOp(in.Op-regcode.Add), in.Sub != 0, f.get(in.B), f.get(in.C))
}

// beginBinary is Binary, except that it may return the frame of the left operand's method (object_raytracer).
func beginBinary(t *thread, in *instruction, a, b value) (value, *frame, error) {
	op := object.BinaryOp(in.Op - regcode.Add)
	if shape := a.AnyShape(); shape.Kind == object.KindInstance {
		// Only a subclass on the right can come first.
		if left, right := a.Type(), b.Type(); (left == right || !right.IsHeap()) && (in.Sub == 0 || left.Slots.InPlace[op] == nil) {
			if method := operatorMethod(in, shape, op); !method.IsNull() && method.Is(object.FunctionType) {
				callee, err := pushCall(t, object.Cast[object.Function](method), a, []value{b}, nil)
				if err == nil {
					callee.Exit = fromOperator
				}
				return null, callee, err
			}
		}
	}
	result, err := Binary(t, op, in.Sub != 0, a, b)
	return result, nil, err
}

// operatorMethod returns what a class has for an operator, or Null. Unless a constant is there, it uses the instruction's Cache.
func operatorMethod(in *instruction, shape *object.Shape, op object.BinaryOp) value {
	if !cachesOperator(in) {
		return shape.Type.Lookup(op.MethodName())
	}
	access := (*object.Access)(in.Cache)
	if access == nil || access.Shape != shape || !access.IsCurrent() {
		access = shape.Getter(op.MethodName())
		in.Cache = unsafe.Pointer(access)
	}
	return access.Found
}

func cachesOperator(in *instruction) bool { return in.B|in.C >= 0 }

func askRight(t *thread, f *frame, in *instruction) (value, error) {
	return t.AskRight(object.BinaryOp(in.Op-regcode.Add), f.get(in.B), f.get(in.C), in.Sub != 0)
}

// Binary returns a op b, or the result of a op= b.
func Binary(t *thread, op object.BinaryOp, inPlace bool, a, b value) (value, error) {
	if !a.IsPointer() && !b.IsPointer() {
		if result := immediateBinary(op, a, b); !result.IsNull() {
			return result, nil
		}
	} else if op == object.Add && bothStrs(a, b) {
		return concat(t, a, b)
	}
	if a.IsExactInt() && b.IsExactInt() {
		if result := t.WideBinary(op, a, b); !result.IsNull() {
			return result, nil
		}
	}
	if inPlace {
		return t.InPlace(op, a, b)
	}
	return t.Binary(op, a, b)
}

// immediateBinary takes the shortcuts that cannot fail, or returns Null.
func immediateBinary(op object.BinaryOp, a, b value) value {
	if bothInts(a, b) && op != object.TrueDivide {
		return intBinary(op, a.SmallInt(), b.SmallInt())
	}
	x, exactX := exactFloat(a)
	y, exactY := exactFloat(b)
	switch {
	case !exactX || !exactY:
	case op == object.Add:
		return object.Float(x + y)
	case op == object.Subtract:
		return object.Float(x - y)
	case op == object.Multiply:
		return object.Float(x * y)
	case op == object.TrueDivide && y != 0:
		return object.Float(x / y)
	}
	return null
}

func intBinary(op object.BinaryOp, x, y int) value {
	switch op {
	case object.Add:
		return object.Int(x + y)
	case object.Subtract:
		return object.Int(x - y)
	case object.Multiply:
		return smallProduct(x, y)
	case object.FloorDivide, object.Modulo:
		if y == 0 {
			return null
		}
		quotient, remainder := x/y, x%y
		if remainder != 0 && remainder^y < 0 {
			quotient, remainder = quotient-1, remainder+y
		}
		if op == object.Modulo {
			return object.SmallInt(remainder)
		}
		return object.Int(quotient)
	case object.And:
		return object.SmallInt(x & y)
	case object.Or:
		return object.SmallInt(x | y)
	case object.Xor:
		return object.SmallInt(x ^ y)
	case object.RightShift:
		if y >= 0 {
			return object.SmallInt(x >> y)
		}
	case object.LeftShift:
		if uint(y) < 63 && x<<y>>y == x {
			return object.Int(x << y)
		}
	}
	return null
}

func negative(t *thread, f *frame, in *instruction) (value, error) {
	switch v := f.get(in.B); {
	case v.IsSmallInt():
		return object.Int(-v.SmallInt()), nil
	case v.IsSmallFloat():
		return object.Float(-v.SmallFloat()), nil
	default:
		return t.Negative(v)
	}
}

func positive(t *thread, f *frame, in *instruction) (value, error) { return t.Positive(f.get(in.B)) }

func invert(t *thread, f *frame, in *instruction) (value, error) { return t.Invert(f.get(in.B)) }

func not(t *thread, f *frame, in *instruction) (value, error) {
	truth, err := t.Truth(f.get(in.B))
	return object.Bool(!truth), err
}

func toBool(t *thread, f *frame, in *instruction) (value, error) {
	truth, err := t.Truth(f.get(in.B))
	return object.Bool(truth), err
}

func compare(t *thread, f *frame, in *instruction) (value, error) {
	op, a, b := object.CompareOp(in.Sub&^regcode.AsBool), f.get(in.B), f.get(in.C)
	if bothInts(a, b) {
		return object.Bool(op.Holds(cmp.Compare(a.Bits(), b.Bits()))), nil
	}
	if in.Sub&regcode.AsBool == 0 {
		return t.Compare(op, a, b)
	}
	truth, err := t.CompareBool(op, a, b)
	return object.Bool(truth), err
}

func comparisonJumps(t *thread, in *instruction, a, b value) (bool, error) {
	op, negated := object.CompareOp(in.Sub&^regcode.Negated), in.Sub&regcode.Negated != 0
	if !a.IsPointer() && !b.IsPointer() {
		x, exactX := exactFloat(a)
		if y, exactY := exactFloat(b); exactX && exactY {
			return in.A&floatOutcome(x, y) != 0, nil
		}
	}
	truth, err := t.CompareBool(op, a, b)
	return truth != negated, err
}

func is(_ *thread, f *frame, in *instruction) (value, error) {
	return object.Bool((f.get(in.B) == f.get(in.C)) == (in.Sub == 0)), nil
}

func contains(t *thread, f *frame, in *instruction) (value, error) {
	container, item := f.get(in.C), f.get(in.B)
	if bothStrs(container, item) {
		found := text.Index(object.Cast[object.Str](container).Text(), object.Cast[object.Str](item).Text()) >= 0
		return object.Bool(found == (in.Sub == 0)), nil
	}
	if container.Is(object.DictType) {
		v, err := object.Cast[object.Dict](container).Get(t, item)
		return object.Bool(v.IsNull() != (in.Sub == 0)), err
	}
	if container.Is(object.SetType) {
		found, err := object.Cast[object.Set](container).Contains(t, item)
		return object.Bool(found == (in.Sub == 0)), err
	}
	found, err := t.Contains(container, item)
	return object.Bool(found == (in.Sub == 0)), err
}
