// Package math provides mathematical functions of real numbers.
package math

import (
	"math"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/floatfmt"
	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/inttype"
)

// Mathematical functions of real numbers. Angles are in radians.
//
//py:module math
func setup(t *object.Thread, m *object.Module) error {
	m.Set(t, "pi", object.Float(math.Pi))
	m.Set(t, "e", object.Float(math.E))
	m.Set(t, "tau", object.Float(2*math.Pi))
	m.Set(t, "inf", object.Float(math.Inf(1)))
	m.Set(t, "nan", object.Float(libm.NaN()))
	return nil
}

func domainError() error { return object.ValueError.Errorf("math domain error") }
func rangeError() error  { return object.OverflowError.Errorf("math range error") }

func unexpected(expected string, x float64) error {
	return object.ValueError.Errorf("expected %s, got %s", expected, floatfmt.Repr(x))
}

// inRange checks the result of a function that is defined everywhere but can overflow.
func inRange(result, x float64) (float64, error) {
	if math.IsInf(result, 0) && libm.IsFinite(x) {
		return 0, rangeError()
	}
	return result, nil
}

// inDomain checks the result of a function that cannot overflow, so that only a bad x makes it infinite or a NaN.
func inDomain(result, x float64, expected string) (float64, error) {
	if libm.IsFinite(result) || math.IsNaN(x) || math.IsInf(x, 0) && !math.IsNaN(result) {
		return result, nil
	}
	return 0, unexpected(expected, x)
}

// sqrt returns the square root of x.
//
//py:function math.sqrt(x, /)
func sqrt(x float64) (float64, error) {
	if x < 0 {
		return 0, unexpected("a nonnegative input", x)
	}
	return math.Sqrt(x), nil
}

// cbrt returns the cube root of x.
//
//py:function math.cbrt(x, /)
func cbrt(x float64) float64 { return libm.Cbrt(x) }

// exp returns e to the power x.
//
//py:function math.exp(x, /)
func exp(x float64) (float64, error) { return inRange(libm.Exp(x), x) }

// exp2 returns 2 to the power x.
//
//py:function math.exp2(x, /)
func exp2(x float64) (float64, error) { return inRange(libm.Exp2(x), x) }

// expm1 returns exp(x) - 1, accurately even for a small x.
//
//py:function math.expm1(x, /)
func expm1(x float64) (float64, error) { return inRange(math.Expm1(x), x) }

// pow returns x to the power y, as a float.
//
//py:function math.pow(x, y, /)
func pow(x, y float64) (float64, error) {
	switch result := libm.Pow(x, y); {
	case libm.IsFinite(result) || !libm.IsFinite(x) || !libm.IsFinite(y):
		return result, nil
	case x == 0 || math.IsNaN(result):
		return 0, domainError()
	}
	return 0, rangeError()
}

// logarithm applies log to a real number, or to an int of any size.
func logarithm(t *object.Thread, v object.Value, log func(float64) float64) (float64, error) {
	if !v.IsInt() {
		x, err := t.ToFloat(v)
		if err != nil {
			return 0, err
		}
		return inDomain(log(x), x, "a positive input")
	}
	if inttype.Sign(v) <= 0 {
		return 0, object.ValueError.Errorf("expected a positive input")
	}
	if x, err := object.IntToFloat(v); err == nil {
		return log(x), nil
	}
	fraction, exponent := bigint.Frexp(v.Big())
	return log(fraction) + float64(log(2)*float64(exponent)), nil
}

// log returns the logarithm of x to a base, which by default is e.
//
//py:function math.log(x, base=?, /)
func log(t *object.Thread, x, base object.Value) (float64, error) {
	numerator, err := logarithm(t, x, libm.Log)
	if err != nil || base.IsNull() {
		return numerator, err
	}
	denominator, err := logarithm(t, base, libm.Log)
	if err == nil && denominator == 0 {
		err = inttype.DivisionByZero()
	}
	return numerator / denominator, err
}

// log2 returns the logarithm of x to base 2.
//
//py:function math.log2(x, /)
func log2(t *object.Thread, x object.Value) (float64, error) { return logarithm(t, x, libm.Log2) }

// log10 returns the logarithm of x to base 10.
//
//py:function math.log10(x, /)
func log10(t *object.Thread, x object.Value) (float64, error) { return logarithm(t, x, libm.Log10) }

// log1p returns log(1 + x), accurately even for a small x.
//
//py:function math.log1p(x, /)
func log1p(x float64) (float64, error) { return inDomain(math.Log1p(x), x, "argument value > -1") }

const (
	finiteInput = "a finite input"
	unitRange   = "a number in range from -1 up to 1"
)

// sin returns the sine of x.
//
//py:function math.sin(x, /)
func sin(x float64) (float64, error) { return inDomain(libm.Sin(x), x, finiteInput) }

// cos returns the cosine of x.
//
//py:function math.cos(x, /)
func cos(x float64) (float64, error) { return inDomain(libm.Cos(x), x, finiteInput) }

// tan returns the tangent of x.
//
//py:function math.tan(x, /)
func tan(x float64) (float64, error) { return inDomain(libm.Tan(x), x, finiteInput) }

// asin returns the angle between -pi/2 and pi/2 whose sine is x.
//
//py:function math.asin(x, /)
func asin(x float64) (float64, error) { return inDomain(libm.Asin(x), x, unitRange) }

// acos returns the angle between 0 and pi whose cosine is x.
//
//py:function math.acos(x, /)
func acos(x float64) (float64, error) { return inDomain(libm.Acos(x), x, unitRange) }

// atan returns the angle between -pi/2 and pi/2 whose tangent is x.
//
//py:function math.atan(x, /)
func atan(x float64) float64 { return libm.Atan(x) }

// atan2 returns the angle of the point (x, y), between -pi and pi.
//
//py:function math.atan2(y, x, /)
func atan2(y, x float64) float64 { return libm.Atan2(y, x) }

// degrees converts an angle from radians.
//
//py:function math.degrees(x, /)
func degrees(x float64) float64 { return x * (180 / math.Pi) }

// radians converts an angle from degrees.
//
//py:function math.radians(x, /)
func radians(x float64) float64 { return x * (math.Pi / 180) }

// sinh returns the hyperbolic sine of x.
//
//py:function math.sinh(x, /)
func sinh(x float64) (float64, error) { return inRange(libm.Sinh(x), x) }

// cosh returns the hyperbolic cosine of x.
//
//py:function math.cosh(x, /)
func cosh(x float64) (float64, error) { return inRange(libm.Cosh(x), x) }

// tanh returns the hyperbolic tangent of x.
//
//py:function math.tanh(x, /)
func tanh(x float64) float64 { return libm.Tanh(x) }

// asinh returns the inverse hyperbolic sine of x.
//
//py:function math.asinh(x, /)
func asinh(x float64) float64 { return math.Asinh(x) }

// acosh returns the inverse hyperbolic cosine of x.
//
//py:function math.acosh(x, /)
func acosh(x float64) (float64, error) {
	return inDomain(math.Acosh(x), x, "argument value not less than 1")
}

// atanh returns the inverse hyperbolic tangent of x.
//
//py:function math.atanh(x, /)
func atanh(x float64) (float64, error) {
	return inDomain(math.Atanh(x), x, "a number between -1 and 1")
}

// erf returns the error function of x.
//
//py:function math.erf(x, /)
func erf(x float64) float64 { return math.Erf(x) }

// erfc returns 1 - erf(x), accurately even for a large x.
//
//py:function math.erfc(x, /)
func erfc(x float64) float64 { return math.Erfc(x) }

const gammaDomain = "a noninteger or positive integer"

// gamma returns the gamma function of x, which for a whole x is the factorial of x - 1.
//
//py:function math.gamma(x, /)
func gamma(x float64) (float64, error) {
	if x <= 0 && x == math.Floor(x) {
		return 0, unexpected(gammaDomain, x)
	}
	return inRange(libm.Gamma(x), x)
}

// lgamma returns the natural logarithm of abs(gamma(x)).
//
//py:function math.lgamma(x, /)
func lgamma(x float64) (float64, error) {
	if x <= 0 && x-math.Floor(x) == 0 {
		return 0, unexpected(gammaDomain, x)
	}
	return inRange(libm.Lgamma(x), x)
}
