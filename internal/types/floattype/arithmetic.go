// Package floattype implements float. An operator takes floats and ints of any
// class, and returns NotImplemented for anything else.
package floattype

import (
	"math"
	"syscall"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/complexmath"
	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/inttype"
)

// Operand converts a float or an int. For anything else, ok is false and err is nil.
func Operand(v object.Value) (x float64, ok bool, err error) {
	switch {
	case v.IsFloat():
		return v.Float(), true, nil
	case v.IsInt():
		x, err = object.IntToFloat(v)
		return x, err == nil, err
	}
	return 0, false, nil
}

func operands(a, b object.Value) (x, y float64, ok bool, err error) {
	if x, ok, err = Operand(a); ok {
		y, ok, err = Operand(b)
	}
	return x, y, ok, err
}

// divisionOperands also refuses a divisor of zero.
func divisionOperands(a, b object.Value) (x, y float64, ok bool, err error) {
	if x, y, ok, err = operands(a, b); ok && y == 0 {
		return 0, 0, false, inttype.DivisionByZero()
	}
	return x, y, ok, err
}

//py:operator float.__add__
func add(a, b object.Value) (object.Value, error) {
	x, y, ok, err := operands(a, b)
	if !ok {
		return object.NotImplemented, err
	}
	return object.Float(x + y), nil
}

//py:operator float.__sub__
func subtract(a, b object.Value) (object.Value, error) {
	x, y, ok, err := operands(a, b)
	if !ok {
		return object.NotImplemented, err
	}
	return object.Float(x - y), nil
}

//py:operator float.__mul__
func multiply(a, b object.Value) (object.Value, error) {
	x, y, ok, err := operands(a, b)
	if !ok {
		return object.NotImplemented, err
	}
	return object.Float(x * y), nil
}

//py:operator float.__truediv__
func divide(a, b object.Value) (object.Value, error) {
	x, y, ok, err := divisionOperands(a, b)
	if !ok {
		return object.NotImplemented, err
	}
	return object.Float(x / y), nil
}

//py:operator float.__floordiv__
func floorDivide(a, b object.Value) (object.Value, error) {
	x, y, ok, err := divisionOperands(a, b)
	if !ok {
		return object.NotImplemented, err
	}
	quotient, _ := libm.FloorDivMod(x, y)
	return object.Float(quotient), nil
}

//py:operator float.__mod__
func modulo(a, b object.Value) (object.Value, error) {
	x, y, ok, err := divisionOperands(a, b)
	if !ok {
		return object.NotImplemented, err
	}
	return object.Float(libm.FloorMod(x, y)), nil
}

//py:operator float.__divmod__
func divMod(a, b object.Value) (object.Value, error) {
	x, y, ok, err := divisionOperands(a, b)
	if !ok {
		return object.NotImplemented, err
	}
	quotient, remainder := libm.FloorDivMod(x, y)
	return object.NewPair(object.Float(quotient), object.Float(remainder)).Value(), nil
}

//py:operator float.__pow__
func power(a, b object.Value) (object.Value, error) {
	x, y, ok, err := operands(a, b)
	if !ok {
		return object.NotImplemented, err
	}
	switch result := libm.Pow(x, y); {
	case libm.IsFinite(result) || !libm.IsFinite(x) || !libm.IsFinite(y):
		return object.Float(result), nil
	case x == 0:
		return object.Null, object.ZeroDivisionError.Errorf("zero to a negative power")
	case !math.IsNaN(result):
		return object.Null, object.NewError(object.OverflowError,
			object.Int(int(syscall.ERANGE)), object.StrValue("Numerical result out of range"))
	}
	z, _ := complexmath.Pow(complex(x, 0), complex(y, 0))
	if complexmath.IsInf(z) {
		return object.Null, object.OverflowError.Errorf("complex exponentiation")
	}
	return object.NewComplex(z).Value(), nil
}

//py:slot float.PowerMod
func powerMod(_, _, _ object.Value) error {
	return object.TypeError.Errorf("pow() 3rd argument not allowed unless all arguments are integers")
}

//py:slot float.__neg__
func negate(v object.Value) float64 { return -v.Float() }

//py:slot float.__abs__
func abs(v object.Value) float64 { return math.Abs(v.Float()) }

//py:slot float.__bool__
func isNonzero(v object.Value) bool { return v.Float() != 0 }

// Compare returns x op v exactly, for a float or an int, and otherwise NotImplemented.
func Compare(x float64, v object.Value, op object.CompareOp) object.Value {
	switch {
	case v.IsFloat():
		return object.Bool(op.HoldsFloats(x, v.Float()))
	case !v.IsInt():
		return object.NotImplemented
	case math.IsNaN(x):
		return object.Bool(op == object.NotEqual)
	case v.IsSmallInt() && math.Abs(x) < 1<<53:
		return object.Bool(op.HoldsFloats(x, float64(v.SmallInt())))
	}
	return object.Bool(op.Holds(-bigint.CompareFloat(v.Big(), x)))
}

//py:slot float.Compare
func compare(a, b object.Value, op object.CompareOp) object.Value { return Compare(a.Float(), b, op) }

// Hash returns the hash of x, which for a NaN is that of the object that holds it.
func Hash(x float64, holder object.Value) int {
	if math.IsNaN(x) {
		return object.HashIdentity(holder)
	}
	return object.HashFloat(x)
}

//py:slot float.__hash__
func hash(v object.Value) int { return Hash(v.Float(), v) }
