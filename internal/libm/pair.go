// Package libm holds the floating-point functions behind float and the math module.
//
// Go's own Exp, Log, Pow and trigonometry can be wrong by a unit or more in the
// last place, which shows when a program prints a result. The functions here
// carry about 68 bits and round once, so they nearly always give the correctly
// rounded result, as a good C library does, and give the same on every
// processor. Special cases follow C99; callers turn infinities and NaNs into
// Python's exceptions.
//
// Go may fuse x*y + z on some processors. Where that would change a result, the
// code calls math.FMA or blocks the fusion with a conversion.
package libm

import "math"

//go:generate go run ../../tools/libmtables tables_gen.go

// A pair is the unevaluated sum of two floats, of which lo is below the last bit of hi.
type pair struct{ hi, lo float64 }

var one = pair{1, 0}

// exactSum returns a + b without error.
func exactSum(a, b float64) pair {
	hi := a + b
	fromB := hi - a
	return pair{hi, (a - (hi - fromB)) + (b - fromB)}
}

// orderedSum is exactSum for an a that is zero or at least as large as b.
func orderedSum(a, b float64) pair {
	hi := a + b
	return pair{hi, b - (hi - a)}
}

// exactProduct returns a * b without error, unless that underflows.
func exactProduct(a, b float64) pair {
	hi := float64(a * b)
	return pair{hi, math.FMA(a, b, -hi)}
}

func (a pair) negate() pair { return pair{-a.hi, -a.lo} }

// scale multiplies by a power of two.
func (a pair) scale(factor float64) pair { return pair{a.hi * factor, a.lo * factor} }

func (a pair) add(b pair) pair {
	sum := exactSum(a.hi, b.hi)
	return orderedSum(sum.hi, sum.lo+(a.lo+b.lo))
}

func (a pair) plus(b float64) pair {
	sum := exactSum(a.hi, b)
	return orderedSum(sum.hi, sum.lo+a.lo)
}

func (a pair) mul(b pair) pair {
	product := exactProduct(a.hi, b.hi)
	return orderedSum(product.hi, product.lo+(a.hi*b.lo+a.lo*b.hi))
}

func (a pair) times(b float64) pair {
	product := exactProduct(a.hi, b)
	return orderedSum(product.hi, product.lo+a.lo*b)
}

func (a pair) div(b pair) pair {
	quotient := a.hi / b.hi
	rest := math.FMA(-quotient, b.hi, a.hi) + (a.lo - quotient*b.lo)
	return orderedSum(quotient, rest/b.hi)
}

func (a pair) sqrt() pair {
	root := math.Sqrt(a.hi)
	if root == 0 {
		return pair{}
	}
	return orderedSum(root, (math.FMA(-root, root, a.hi)+a.lo)/(2*root))
}

// ldexp returns a * 2**exponent for a positive a, rounded once even to a subnormal.
func (a pair) ldexp(exponent int) float64 {
	if -960 < exponent && exponent < 960 {
		return a.hi * powerOfTwo(exponent)
	}
	x := math.Ldexp(a.hi, exponent)
	if x > 0x1p-1022 || x == 0 && exponent < -1200 {
		return x
	}
	// Only a tie in hi can be overturned by lo.
	halfUnit := math.Ldexp(1, -1075-exponent)
	if lost := a.hi - math.Ldexp(x, -exponent); math.Abs(lost) == halfUnit && lost*a.lo > 0 {
		x += math.Copysign(math.SmallestNonzeroFloat64, lost)
	}
	return x
}

func powerOfTwo(exponent int) float64 { return math.Float64frombits(uint64(exponent+1023) << 52) }

// nearest rounds an x below 2**51 in size to a whole number.
func nearest(x float64) float64 { return float64(x+0x1.8p52) - 0x1.8p52 }

// IsFinite reports whether x is neither infinite nor a NaN.
func IsFinite(x float64) bool { return x-x == 0 }

// NaN returns the quiet NaN without a payload. Go's own has one.
func NaN() float64 { return math.Float64frombits(0x7ff8 << 48) }
