// Package inttype implements int and bool.
//
// An operator works in registers up to 128 bits, and beyond that with math/big.
// It returns NotImplemented unless both operands are ints, and its result is a plain int.
package inttype

import (
	"math/big"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/object"
)

func bothSmall(a, b object.Value) bool { return a.IsSmallInt() && b.IsSmallInt() }
func bothInts(a, b object.Value) bool  { return a.IsInt() && b.IsInt() }

func bothWide(a, b object.Value) (x, y bigint.Wide, ok bool) {
	x, first := a.AsWide()
	y, second := b.AsWide()
	return x, y, first && second
}

func fromBig(n *big.Int, err error) (object.Value, error) {
	if err != nil {
		return object.Null, err
	}
	return object.IntFromBig(n), nil
}

// quickly returns the result of an operation that needs no math/big, NotImplemented, or else Null.
func quickly(t *object.Thread, op object.BinaryOp, a, b object.Value) object.Value {
	if !bothInts(a, b) {
		return object.NotImplemented
	} else if a.Long() != nil || b.Long() != nil {
		return object.Null
	}
	return t.WideBinary(op, a, b)
}

// linear applies an operator whose time is proportional to the length of its operands.
func linear(t *object.Thread, op object.BinaryOp, a, b object.Value, long func(z, x, y *big.Int) *big.Int) (object.Value, error) {
	if result := quickly(t, op, a, b); !result.IsNull() {
		return result, nil
	}
	c, err := calculate(t, a, b, 0)
	if err != nil {
		return object.Null, err
	}
	return c.value(long(&c.result, c.x, c.y)), nil
}

// Add returns a + b.
//
//py:operator int.__add__
func Add(t *object.Thread, a, b object.Value) (object.Value, error) {
	return linear(t, object.Add, a, b, (*big.Int).Add)
}

// Subtract returns a - b.
//
//py:operator int.__sub__
func Subtract(t *object.Thread, a, b object.Value) (object.Value, error) {
	return linear(t, object.Subtract, a, b, (*big.Int).Sub)
}

// Multiply returns a * b.
//
//py:operator int.__mul__
func Multiply(t *object.Thread, a, b object.Value) (object.Value, error) {
	if result := quickly(t, object.Multiply, a, b); !result.IsNull() {
		return result, nil
	}
	switch c, err := calculate(t, a, b, 0); {
	case err != nil:
		return object.Null, err
	case c.shared:
		return c.value(c.result.Mul(c.x, c.y)), nil
	default:
		return fromBig(bigint.Mul(c.x, c.y, t.Poll))
	}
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

// divide applies FloorDivide, Modulo or DivMod.
func divide(t *object.Thread, op object.BinaryOp, a, b object.Value) (object.Value, error) {
	if result := quickly(t, op, a, b); !result.IsNull() {
		return result, nil
	}
	if Sign(b) == 0 {
		return object.Null, DivisionByZero()
	}
	c, err := calculate(t, a, b, 0)
	if err == nil {
		err = c.divide(t)
	}
	switch {
	case err != nil:
		return object.Null, err
	case op == object.FloorDivide:
		return c.value(&c.result), nil
	case op == object.Modulo:
		return c.value(&c.remainder), nil
	}
	return t.NewPair(c.value(&c.result), c.value(&c.remainder)).Value(), nil
}

// FloorDivide returns a // b.
//
//py:operator int.__floordiv__
func FloorDivide(t *object.Thread, a, b object.Value) (object.Value, error) {
	return divide(t, object.FloorDivide, a, b)
}

//py:operator int.__mod__
func modulo(t *object.Thread, a, b object.Value) (object.Value, error) {
	return divide(t, object.Modulo, a, b)
}

//py:operator int.__divmod__
func divMod(t *object.Thread, a, b object.Value) (object.Value, error) {
	if bothSmall(a, b) && b.SmallInt() != 0 {
		quotient, remainder := floorDivMod(a.SmallInt(), b.SmallInt())
		return t.NewPair(object.Int(quotient), object.SmallInt(remainder)).Value(), nil
	}
	if x, y, ok := bothWide(a, b); ok {
		if quotient, remainder, ok := x.FloorDivMod(y); ok {
			return t.NewPair(t.WideInt(quotient), t.WideInt(remainder)).Value(), nil
		}
	}
	return divide(t, object.DivMod, a, b)
}

// GCD returns the non-negative greatest common divisor of two ints of any class.
func GCD(t *object.Thread, a, b object.Value) (_ object.Value, err error) {
	if x, y, ok := bothWide(a, b); ok {
		return t.WideInt(x.GCD(y)), nil
	}
	if bitLength(a) < bitLength(b) {
		a, b = b, a
	}
	if _, isWide := b.AsWide(); !isWide {
		return fromBig(bigint.GCD(a.Big(), b.Big(), t.Poll))
	} else if Sign(b) == 0 {
		return Abs(t, a)
	} else if a, err = modulo(t, a, b); err != nil {
		return object.Null, err
	}
	return GCD(t, a, b)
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
	if x, y, ok := bothWide(a, b); ok {
		if quotient, ok := x.TrueDiv(y); ok {
			return object.Float(quotient), nil
		}
	}
	quotient, finite := bigint.TrueDiv(a.Big(), b.Big())
	if !finite {
		return object.Null, object.OverflowError.Errorf("integer division result too large for a float")
	}
	return object.Float(quotient), nil
}

// Sign returns -1, 0 or 1 for an int of any class.
func Sign(v object.Value) int {
	if w, ok := v.AsWide(); ok {
		return w.Sign()
	}
	return v.Big().Sign()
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
func compare(t *object.Thread, a, b object.Value, op object.CompareOp) object.Value {
	if x, y, ok := bothWide(a, b); ok {
		return object.Bool(op.Holds(x.Cmp(y)))
	}
	if !b.IsInt() {
		return object.NotImplemented
	}
	w := workspaces.OfThread(t)
	return object.Bool(op.Holds(load(&w.left, a).Cmp(load(&w.right, b))))
}

//py:slot int.__hash__
func hash(v object.Value) int { return object.HashBig(v) }
