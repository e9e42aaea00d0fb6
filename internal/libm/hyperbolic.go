package libm

import "math"

// These are the usual identities in terms of Expm1, good to two units in the last place.
// Exact results would agree less often with CPython's, whose C library uses the same identities.

// Above saturated, e**-x vanishes beside e**x.
const saturated = 22

func halfExp(x float64) float64 {
	if !(x < 750) {
		return x * math.Inf(1)
	}
	mantissa, exponent := expParts(pair{x, 0})
	return mantissa.ldexp(exponent - 1)
}

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	size := math.Abs(x)
	if !(size < saturated) {
		return math.Copysign(halfExp(size), x)
	}
	e := math.Expm1(size)
	if size < 1 {
		return math.Copysign(e-e*e/(e+1)/2, x)
	}
	return math.Copysign((e+e/(e+1))/2, x)
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	switch x = math.Abs(x); {
	case x < math.Ln2/2:
		e := math.Expm1(x)
		return 1 + e*e/(2*(e+1))
	case x < saturated:
		e := Exp(x)
		return (e + 1/e) / 2
	}
	return halfExp(x)
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	if math.Abs(x) >= 1 {
		return math.Copysign(1-2/(math.Expm1(2*math.Abs(x))+2), x)
	}
	e := math.Expm1(-2 * math.Abs(x))
	return math.Copysign(e/(e+2), x)
}
