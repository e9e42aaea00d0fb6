// Package complextype implements complex. A real operand is never given an
// imaginary zero, which would change the signs of zeros and turn infinities into NaNs.
package complextype

import (
	"math"

	"github.com/krait/krait/internal/complexmath"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/floattype"
	"github.com/krait/krait/internal/types/inttype"
)

type operand struct {
	z      complex128
	isReal bool
}

func operandOf(v object.Value) (o operand, ok bool, err error) {
	if c, ok := v.AsComplex(); ok {
		return operand{z: c.Complex}, true, nil
	}
	x, ok, err := floattype.Operand(v)
	return operand{complex(x, 0), true}, ok, err
}

func operands(a, b object.Value) (x, y operand, ok bool, err error) {
	if x, ok, err = operandOf(a); ok {
		y, ok, err = operandOf(b)
	}
	return x, y, ok, err
}

func result(z complex128) (object.Value, error) { return object.NewComplex(z).Value(), nil }

func sum(x, y operand) complex128 {
	switch z := x.z + y.z; {
	case x.isReal:
		return complex(real(z), imag(y.z))
	case y.isReal:
		return complex(real(z), imag(x.z))
	default:
		return z
	}
}

//py:operator complex.__add__
func add(a, b object.Value) (object.Value, error) {
	x, y, ok, err := operands(a, b)
	if !ok {
		return object.NotImplemented, err
	}
	return result(sum(x, y))
}

//py:operator complex.__sub__
func subtract(a, b object.Value) (object.Value, error) {
	x, y, ok, err := operands(a, b)
	if !ok {
		return object.NotImplemented, err
	}
	return result(sum(x, operand{-y.z, y.isReal}))
}

//py:operator complex.__mul__
func multiply(a, b object.Value) (object.Value, error) {
	switch x, y, ok, err := operands(a, b); {
	case !ok:
		return object.NotImplemented, err
	case x.isReal:
		return result(complexmath.Scale(y.z, real(x.z)))
	case y.isReal:
		return result(complexmath.Scale(x.z, real(y.z)))
	default:
		return result(complexmath.Mul(x.z, y.z))
	}
}

//py:operator complex.__truediv__
func divide(a, b object.Value) (object.Value, error) {
	switch x, y, ok, err := operands(a, b); {
	case !ok:
		return object.NotImplemented, err
	case y.z == 0:
		return object.Null, inttype.DivisionByZero()
	case x.isReal:
		return result(complexmath.DivReal(real(x.z), y.z))
	case y.isReal:
		return result(complex(real(x.z)/real(y.z), imag(x.z)/real(y.z)))
	default:
		return result(complexmath.Div(x.z, y.z))
	}
}

//py:operator complex.__pow__
func power(a, b object.Value) (object.Value, error) {
	x, y, ok, err := operands(a, b)
	if !ok {
		return object.NotImplemented, err
	}
	z, defined := complexmath.Pow(x.z, y.z)
	switch {
	case !defined:
		return object.Null, object.ZeroDivisionError.Errorf("zero to a negative or complex power")
	case complexmath.IsInf(z):
		return object.Null, object.OverflowError.Errorf("complex exponentiation")
	}
	return result(z)
}

//py:slot complex.PowerMod
func powerMod(base, exponent, _ object.Value) (object.Value, error) {
	if _, _, ok, err := operands(base, exponent); !ok {
		return object.NotImplemented, err
	}
	return object.Null, object.ValueError.Errorf("complex modulo")
}

//py:slot complex.__neg__
func negate(c *object.Complex) complex128 { return -c.Complex }

//py:slot complex.__abs__
func abs(c *object.Complex) (float64, error) {
	size := complexmath.Abs(c.Complex)
	if math.IsInf(size, 0) && complexmath.IsFinite(c.Complex) {
		return 0, object.OverflowError.Errorf("absolute value too large")
	}
	return size, nil
}

//py:slot complex.__bool__
func isNonzero(c *object.Complex) bool { return c.Complex != 0 }

//py:slot complex.Compare
func compare(c *object.Complex, other object.Value, op object.CompareOp) object.Value {
	if !op.IsEquality() {
		return object.NotImplemented
	}
	if other, ok := other.AsComplex(); ok {
		return object.Bool((c.Complex == other.Complex) == (op == object.Equal))
	}
	if imag(c.Complex) != 0 {
		return floattype.Compare(math.NaN(), other, op)
	}
	return floattype.Compare(real(c.Complex), other, op)
}

// imaginaryHash is sys.hash_info.imag.
const imaginaryHash = 1000003

//py:slot complex.__hash__
func hash(c *object.Complex) int {
	combined := floattype.Hash(real(c.Complex), c.Value()) + imaginaryHash*floattype.Hash(imag(c.Complex), c.Value())
	if combined == -1 {
		return -2
	}
	return combined
}
