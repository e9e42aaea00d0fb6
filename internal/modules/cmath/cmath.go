// Package cmath provides mathematical functions of complex numbers.
package cmath

import (
	"math"

	"github.com/krait/krait/internal/complexmath"
	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/complextype"
)

// Mathematical functions of complex numbers. The sign of a zero selects the side of a branch cut.
//
//py:module cmath
func setup(t *object.Thread, m *object.Module) error {
	m.Set(t, "pi", object.Float(math.Pi))
	m.Set(t, "e", object.Float(math.E))
	m.Set(t, "tau", object.Float(2*math.Pi))
	m.Set(t, "inf", object.Float(math.Inf(1)))
	m.Set(t, "infj", object.NewComplex(complex(0, math.Inf(1))).Value())
	m.Set(t, "nan", object.Float(libm.NaN()))
	m.Set(t, "nanj", object.NewComplex(complex(0, libm.NaN())).Value())
	return nil
}

// A number is an argument of any numeric type.
type number struct{ complex128 }

func (z *number) FromPython(t *object.Thread, v object.Value) (err error) {
	z.complex128, err = complextype.FromNumber(t, v)
	return err
}

func domainError() error { return object.ValueError.Errorf("math domain error") }
func rangeError() error  { return object.OverflowError.Errorf("math range error") }

// apply raises where f makes a NaN from a number, or overflows.
func (z number) apply(f func(complex128) complex128) (complex128, error) {
	result := f(z.complex128)
	switch {
	case complexmath.IsNaN(result) && !complexmath.IsNaN(z.complex128):
		return 0, domainError()
	case complexmath.IsInf(result) && complexmath.IsFinite(z.complex128):
		return 0, rangeError()
	}
	return result, nil
}

// applyWithPoles is apply for a function that is infinite only where it is undefined.
func (z number) applyWithPoles(f func(complex128) complex128) (complex128, error) {
	result, err := z.apply(f)
	if err != nil {
		return 0, domainError()
	}
	return result, nil
}

// sqrt returns the square root of z.
//
//py:function cmath.sqrt(z, /)
func sqrt(z number) (complex128, error) { return z.apply(complexmath.Sqrt) }

// exp returns e to the power z.
//
//py:function cmath.exp(z, /)
func exp(z number) (complex128, error) { return z.apply(complexmath.Exp) }

// sin returns the sine of z.
//
//py:function cmath.sin(z, /)
func sin(z number) (complex128, error) { return z.apply(complexmath.Sin) }

// cos returns the cosine of z.
//
//py:function cmath.cos(z, /)
func cos(z number) (complex128, error) { return z.apply(complexmath.Cos) }

// tan returns the tangent of z.
//
//py:function cmath.tan(z, /)
func tan(z number) (complex128, error) { return z.apply(complexmath.Tan) }

// asin returns the arcsine of z.
//
//py:function cmath.asin(z, /)
func asin(z number) (complex128, error) { return z.apply(complexmath.Asin) }

// acos returns the arccosine of z.
//
//py:function cmath.acos(z, /)
func acos(z number) (complex128, error) { return z.apply(complexmath.Acos) }

// atan returns the arctangent of z.
//
//py:function cmath.atan(z, /)
func atan(z number) (complex128, error) { return z.applyWithPoles(complexmath.Atan) }

// sinh returns the hyperbolic sine of z.
//
//py:function cmath.sinh(z, /)
func sinh(z number) (complex128, error) { return z.apply(complexmath.Sinh) }

// cosh returns the hyperbolic cosine of z.
//
//py:function cmath.cosh(z, /)
func cosh(z number) (complex128, error) { return z.apply(complexmath.Cosh) }

// tanh returns the hyperbolic tangent of z.
//
//py:function cmath.tanh(z, /)
func tanh(z number) (complex128, error) { return z.apply(complexmath.Tanh) }

// asinh returns the inverse hyperbolic sine of z.
//
//py:function cmath.asinh(z, /)
func asinh(z number) (complex128, error) { return z.apply(complexmath.Asinh) }

// acosh returns the inverse hyperbolic cosine of z.
//
//py:function cmath.acosh(z, /)
func acosh(z number) (complex128, error) { return z.apply(complexmath.Acosh) }

// atanh returns the inverse hyperbolic tangent of z.
//
//py:function cmath.atanh(z, /)
func atanh(z number) (complex128, error) { return z.applyWithPoles(complexmath.Atanh) }

// log10 returns the logarithm of z to base 10.
//
//py:function cmath.log10(z, /)
func log10(z number) (complex128, error) { return z.applyWithPoles(complexmath.Log10) }

// log returns the logarithm of z to a base, which by default is e.
//
//py:function cmath.log(z, base=?, /)
func log(t *object.Thread, z number, base object.Value) (complex128, error) {
	numerator, err := z.applyWithPoles(complexmath.Log)
	if err != nil || base.IsNull() {
		return numerator, err
	}
	if err := z.FromPython(t, base); err != nil {
		return 0, err
	}
	denominator, err := z.applyWithPoles(complexmath.Log)
	if err != nil || denominator == 0 {
		return 0, domainError()
	}
	return complexmath.Div(numerator, denominator), nil
}

// phase returns the angle of z, between -pi and pi.
//
//py:function cmath.phase(z, /)
func phase(z number) float64 { return complexmath.Phase(z.complex128) }

// polar returns the distance of z from zero, and its angle.
//
//py:function cmath.polar(z, /)
func polar(z number) (*object.Tuple, error) {
	size := complexmath.Abs(z.complex128)
	if math.IsInf(size, 0) && isFinite(z) {
		return nil, rangeError()
	}
	return object.NewPair(object.Float(size), object.Float(phase(z))), nil
}

// rect returns the number at distance r from zero and at the angle phi.
//
//py:function cmath.rect(r, phi, /)
func rect(size, angle float64) (complex128, error) {
	return number{complex(size, angle)}.apply(func(complex128) complex128 { return complexmath.Rect(size, angle) })
}

// isFinite reports whether both parts of z are finite.
//
//py:function cmath.isfinite(z, /)
func isFinite(z number) bool { return complexmath.IsFinite(z.complex128) }

// isInf reports whether either part of z is infinite.
//
//py:function cmath.isinf(z, /)
func isInf(z number) bool { return complexmath.IsInf(z.complex128) }

// isNaN reports whether either part of z is not a number.
//
//py:function cmath.isnan(z, /)
func isNaN(z number) bool { return complexmath.IsNaN(z.complex128) }

// isClose reports whether a and b differ by at most abs_tol, or by at most rel_tol times the larger.
//
//py:function cmath.isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)
func isClose(a, b number, relative, absolute float64) (bool, error) {
	if relative < 0 || absolute < 0 {
		return false, object.ValueError.Errorf("tolerances must be non-negative")
	}
	if a == b || isInf(a) || isInf(b) {
		return a == b, nil
	}
	gap := complexmath.Abs(a.complex128 - b.complex128)
	return gap <= relative*max(complexmath.Abs(a.complex128), complexmath.Abs(b.complex128)) || gap <= absolute, nil
}
