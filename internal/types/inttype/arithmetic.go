// Package inttype implements int and bool.
//
// An operator tries three forms in turn: immediates, then 128-bit values in
// registers, which allocate at most their result, and then math/big. Each returns
// NotImplemented unless both operands are ints, and its result is a plain int.
package inttype

import (
	"math/big"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/object"
)

// widen returns v if it is an int of at most 128 bits.
func widen(v object.Value) (bigint.Wide, bool) {
	if v.IsSmallInt() {
		return bigint.WideOf(int64(v.SmallInt())), true
	}
	if v.IsPointer() && v.Shape().Kind == object.KindInt {
		return bigint.WideOfBig(&object.Cast[object.BigInt](v).Int)
	}
	return bigint.Wide{}, false
}

func widenBoth(a, b object.Value) (x, y bigint.Wide, ok bool) {
	x, first := widen(a)
	y, second := widen(b)
	return x, y, first && second
}

func fromWide(w bigint.Wide) object.Value { return object.Int128(w.Negative, w.High, w.Low) }

func bothSmall(a, b object.Value) bool { return a.IsSmallInt() && b.IsSmallInt() }
func bothInts(a, b object.Value) bool  { return a.IsInt() && b.IsInt() }

func fromBig(n *big.Int, err error) (object.Value, error) {
	if err != nil {
		return object.Null, err
	}
	return object.IntFromBig(n), nil
}

// reserveFor checks that there is room for a result as long as both operands together.
func reserveFor(t *object.Thread, x, y *big.Int) error {
	return t.Reserve(object.WordSize * (len(x.Bits()) + len(y.Bits())))
}

// linear applies an operation of math/big whose time is proportional to the length of its operands.
func linear(t *object.Thread, a, b object.Value, operation func(z, x, y *big.Int) *big.Int) (object.Value, error) {
	if !bothInts(a, b) {
		return object.NotImplemented, nil
	}
	x, y := a.Big(), b.Big()
	if err := reserveFor(t, x, y); err != nil {
		return object.Null, err
	}
	result := object.New[object.BigInt](object.IntType)
	if n := operation(&result.Int, x, y); len(n.Bits()) <= 2 {
		// A short result must not keep a long operand's worth of storage.
		w, _ := bigint.WideOfBig(n)
		return fromWide(w), nil
	}
	return result.Value(), nil
}

// Add returns a + b.
//
//py:operator int.__add__
func Add(t *object.Thread, a, b object.Value) (object.Value, error) {
	if bothSmall(a, b) {
		return object.Int(a.SmallInt() + b.SmallInt()), nil
	}
	if x, y, ok := widenBoth(a, b); ok {
		if z, ok := x.Add(y); ok {
			return fromWide(z), nil
		}
	}
	return linear(t, a, b, (*big.Int).Add)
}

// Subtract returns a - b.
//
//py:operator int.__sub__
func Subtract(t *object.Thread, a, b object.Value) (object.Value, error) {
	if bothSmall(a, b) {
		return object.Int(a.SmallInt() - b.SmallInt()), nil
	}
	if x, y, ok := widenBoth(a, b); ok {
		if z, ok := x.Add(y.Neg()); ok {
			return fromWide(z), nil
		}
	}
	return linear(t, a, b, (*big.Int).Sub)
}

// Multiply returns a * b.
//
//py:operator int.__mul__
func Multiply(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, y, ok := widenBoth(a, b); ok {
		if z, ok := x.Mul(y); ok {
			return fromWide(z), nil
		}
	}
	if !bothInts(a, b) {
		return object.NotImplemented, nil
	}
	x, y := a.Big(), b.Big()
	if err := reserveFor(t, x, y); err != nil {
		return object.Null, err
	}
	return fromBig(bigint.Mul(x, y, t.Poll))
}

// DivisionByZero is the error of every division and remainder.
func DivisionByZero() error { return object.ZeroDivisionError.Errorf("division by zero") }

func floorDivMod(a, b int) (quotient, remainder int) {
	quotient, remainder = a/b, a%b
	if remainder != 0 && remainder^b < 0 {
		return quotient - 1, remainder + b
	}
	return quotient, remainder
}

// A divisionResult selects what a division returns.
type divisionResult uint8

const (
	wantQuotient divisionResult = 1 << iota
	wantRemainder
)

func divide(t *object.Thread, a, b object.Value, want divisionResult) (object.Value, error) {
	if x, y, ok := widenBoth(a, b); ok {
		switch quotient, remainder, ok := x.FloorDivMod(y); {
		case ok && want == wantQuotient:
			return fromWide(quotient), nil
		case ok && want == wantRemainder:
			return fromWide(remainder), nil
		case ok:
			return object.NewPair(fromWide(quotient), fromWide(remainder)).Value(), nil
		}
	}
	if !bothInts(a, b) {
		return object.NotImplemented, nil
	}
	x, y := a.Big(), b.Big()
	if y.Sign() == 0 {
		return object.Null, DivisionByZero()
	}
	if err := reserveFor(t, x, y); err != nil {
		return object.Null, err
	}
	switch quotient, remainder, err := bigint.FloorDivMod(x, y, t.Poll); {
	case err != nil || want == wantQuotient:
		return fromBig(quotient, err)
	case want == wantRemainder:
		return object.IntFromBig(remainder), nil
	default:
		return object.NewPair(object.IntFromBig(quotient), object.IntFromBig(remainder)).Value(), nil
	}
}

// FloorDivide returns a // b.
//
//py:operator int.__floordiv__
func FloorDivide(t *object.Thread, a, b object.Value) (object.Value, error) {
	if bothSmall(a, b) && b.SmallInt() != 0 {
		quotient, _ := floorDivMod(a.SmallInt(), b.SmallInt())
		return object.Int(quotient), nil
	}
	return divide(t, a, b, wantQuotient)
}

// Modulo returns a % b.
//
//py:operator int.__mod__
func Modulo(t *object.Thread, a, b object.Value) (object.Value, error) {
	if bothSmall(a, b) && b.SmallInt() != 0 {
		_, remainder := floorDivMod(a.SmallInt(), b.SmallInt())
		return object.SmallInt(remainder), nil
	}
	return divide(t, a, b, wantRemainder)
}

//py:operator int.__divmod__
func divMod(t *object.Thread, a, b object.Value) (object.Value, error) {
	if bothSmall(a, b) && b.SmallInt() != 0 {
		quotient, remainder := floorDivMod(a.SmallInt(), b.SmallInt())
		return object.NewPair(object.Int(quotient), object.SmallInt(remainder)).Value(), nil
	}
	return divide(t, a, b, wantQuotient|wantRemainder)
}

func isExactAsFloat(v object.Value) bool { return v.IsSmallInt() && uint(v.SmallInt()+1<<53) <= 1<<54 }

//py:operator int.__truediv__
func trueDivide(a, b object.Value) (object.Value, error) {
	switch {
	case !bothInts(a, b):
		return object.NotImplemented, nil
	case Sign(b) == 0:
		return object.Null, DivisionByZero()
	case isExactAsFloat(a) && isExactAsFloat(b):
		return object.Float(float64(a.SmallInt()) / float64(b.SmallInt())), nil
	}
	quotient, finite := bigint.TrueDiv(a.Big(), b.Big())
	if !finite {
		return object.Null, object.OverflowError.Errorf("integer division result too large for a float")
	}
	return object.Float(quotient), nil
}

// Sign returns -1, 0 or 1 for an int of any class.
func Sign(v object.Value) int {
	if v.IsSmallInt() {
		return min(max(v.SmallInt(), -1), 1)
	}
	return object.Cast[object.BigInt](v).Int.Sign()
}

//py:slot int.__neg__
func negate(t *object.Thread, v object.Value) (object.Value, error) {
	return Subtract(t, object.SmallInt(0), v)
}

// Abs returns abs(v) for an int of any class.
//
//py:slot int.__abs__
func Abs(t *object.Thread, v object.Value) (object.Value, error) {
	if Sign(v) < 0 {
		return negate(t, v)
	}
	return v.ExactInt(), nil
}

//py:slot int.__bool__
func isNonzero(v object.Value) bool { return Sign(v) != 0 }

//py:slot int.Compare
func compare(a, b object.Value, op object.CompareOp) object.Value {
	if x, y, ok := widenBoth(a, b); ok {
		return object.Bool(op.Holds(x.Cmp(y)))
	}
	if !b.IsInt() {
		return object.NotImplemented
	}
	return object.Bool(op.Holds(a.Big().Cmp(b.Big())))
}

//py:slot int.__hash__
func hash(v object.Value) int {
	if v.IsSmallInt() {
		return object.HashInt(v.SmallInt())
	}
	return object.HashBig(v.Big())
}
