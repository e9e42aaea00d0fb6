package libm

import (
	"math"
	"math/bits"
)

// reduce returns a non-negative finite x as quarters*pi/2 + angle, with the angle within about pi/4 of zero.
func reduce(x float64) (quarters int, angle pair) {
	switch {
	case x <= math.Pi/4:
		return 0, pair{x, 0}
	case x >= 1<<26:
		return reduceHuge(x)
	}
	n := nearest(x * (2 / math.Pi))
	second := exactProduct(-n, halfPi.lo)
	angle = exactSum(math.FMA(-n, halfPi.hi, x), second.hi)
	return int(n), orderedSum(angle.hi, angle.lo+(second.lo-n*halfPiRest))
}

// reduceHuge is Payne and Hanek's reduction: it multiplies by just those bits of 2/pi that matter modulo four.
func reduceHuge(x float64) (quarters int, angle pair) {
	mantissa := math.Float64bits(x)&(1<<52-1) | 1<<52
	first := int(math.Float64bits(x)>>52) - 1075 + 62 // twoOverPi starts with a word of zeros
	window := func(i int) uint64 {
		word, shift := first/64+i, first%64
		return twoOverPi[word]<<shift | twoOverPi[word+1]>>(64-shift)
	}
	spill, bottom := bits.Mul64(mantissa, window(2))
	top, middle := bits.Mul64(mantissa, window(1))
	middle, carry := bits.Add64(middle, spill, 0)
	top += mantissa*window(0) + carry
	// The product has two whole bits. Read as signed, the rest is the distance to the nearest quarter.
	quarters = int((top + 1<<61) >> 62)
	high, low := int64(top<<2|middle>>62), middle<<2|bottom>>62
	fraction := exactSum(float64(high>>11)*0x1p-53, float64(uint64(high&0x7ff)<<42|low>>22)*0x1p-106)
	return quarters, fraction.plus(float64(low&(1<<22-1)) * 0x1p-128).mul(halfPi)
}

// sineOf returns sin(quarters*pi/2 + angle).
//
// With angle = a + d, the table holds sin(a) and cos(a), and short series give sin(d) and cos(d).
func sineOf(quarters int, angle pair) pair {
	negative := quarters&2 != 0
	if angle.hi < 0 {
		angle, negative = angle.negate(), negative != (quarters&1 == 0)
	}
	step := nearest(angle.hi * 128)
	value, slope := sines[int(step)].sin, sines[int(step)].cos
	if quarters&1 != 0 {
		value, slope = slope, value.negate()
	}
	d := angle.hi - step/128
	square := d * d
	sinRest := angle.lo + d*square*(-1.0/6+square*(1.0/120-square*(1.0/5040)))
	cosRest := square*(-1.0/2+square*(1.0/24-square*(1.0/720))) - d*angle.lo
	linear := exactProduct(slope.hi, d)
	sum := orderedSum(value.hi, linear.hi)
	result := orderedSum(sum.hi, value.hi*cosRest+(slope.hi*sinRest+(sum.lo+linear.lo+value.lo+slope.lo*d)))
	if negative {
		return result.negate()
	}
	return result
}

// Sin returns the sine of x.
func Sin(x float64) float64 {
	if !IsFinite(x) {
		return NaN()
	}
	return math.Copysign(1, x) * sineOf(reduce(math.Abs(x))).hi
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	if !IsFinite(x) {
		return NaN()
	}
	quarters, angle := reduce(math.Abs(x))
	return sineOf(quarters+1, angle).hi
}

// Tan returns the tangent of x.
func Tan(x float64) float64 {
	if !IsFinite(x) {
		return NaN()
	}
	quarters, angle := reduce(math.Abs(x))
	return math.Copysign(1, x) * sineOf(quarters, angle).div(sineOf(quarters+1, angle)).hi
}

// angleOf returns the angle of the point (x, y), for y >= 0. The larger coordinate must be of moderate size.
//
// For a slope t in [0, 1], the table holds atan(c) for a c near t, and a short series gives atan((t-c) / (1+tc)).
func angleOf(y, x pair) float64 {
	left := x.hi < 0
	if left {
		x = x.negate()
	}
	steep := y.hi > x.hi
	if steep {
		x, y = y, x
	}
	step := nearest(y.hi / x.hi * 64)
	d := y.add(x.times(-step / 64)).div(x.add(y.times(step / 64)))
	square := d.hi * d.hi
	d.lo += d.hi * square * (-1.0/3 + square*(1.0/5-square*(1.0/7-square*(1.0/9))))
	angle := arctangents[int(step)].add(d)
	if steep {
		angle = halfPi.add(angle.negate())
	}
	if left {
		angle = halfPi.scale(2).add(angle.negate())
	}
	return angle.hi
}

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) float64 {
	if x == 0 || y == 0 || !IsFinite(x) || !IsFinite(y) {
		return math.Atan2(y, x)
	}
	if slope := y / x; x > 0 && math.Abs(slope) < 0x1p-60 {
		return slope
	}
	switch size := max(math.Abs(x), math.Abs(y)); {
	case size > 0x1p500:
		x, y = x*0x1p-600, y*0x1p-600
	case size < 0x1p-500:
		x, y = x*0x1p600, y*0x1p600
	}
	return math.Copysign(angleOf(pair{math.Abs(y), 0}, pair{x, 0}), y)
}

// Atan returns the arctangent of x.
func Atan(x float64) float64 { return Atan2(x, 1) }

// otherSide returns sqrt(1 - x*x).
func otherSide(x float64) pair { return exactProduct(x, -x).plus(1).sqrt() }

// Asin returns the arcsine of x.
func Asin(x float64) float64 {
	if !(math.Abs(x) <= 1) {
		return NaN()
	}
	return math.Copysign(angleOf(pair{math.Abs(x), 0}, otherSide(x)), x)
}

// Acos returns the arccosine of x.
func Acos(x float64) float64 {
	if !(math.Abs(x) <= 1) {
		return NaN()
	}
	return angleOf(otherSide(x), pair{x, 0})
}
