package libm

import "math"

// expParts returns e**x as a pair near [1, 2) times 2**exponent, for x below 1500 in size.
//
// With x = n*ln(2)/128 + r, the table holds 2**(n/128) and a short series gives e**r.
func expParts(x pair) (mantissa pair, exponent int) {
	n := nearest(x.hi * (128 / math.Ln2))
	r := exactSum(math.FMA(-n, ln2.hi/128, x.hi), x.lo-n*(ln2.lo/128))
	square := r.hi * r.hi
	series := r.lo + square*(1.0/2+r.hi*(1.0/6)+square*(1.0/24+r.hi*(1.0/120)+square*(1.0/720)))
	root := rootsOfTwo[int(n)&127]
	linear := exactProduct(root.hi, r.hi)
	sum := orderedSum(root.hi, linear.hi)
	return orderedSum(sum.hi, root.hi*series+(sum.lo+linear.lo+root.lo*(1+r.hi))), int(n) >> 7
}

func expOf(x pair) float64 {
	switch {
	case math.Abs(x.hi) < 750:
		mantissa, exponent := expParts(x)
		return mantissa.ldexp(exponent)
	case x.hi < 0:
		return 0
	}
	return x.hi * math.Inf(1)
}

// Exp returns e**x.
func Exp(x float64) float64 { return expOf(pair{x, 0}) }

// Exp2 returns 2**x.
func Exp2(x float64) float64 {
	switch {
	case !(math.Abs(x) < 1100):
		return Exp(x)
	case x == math.Trunc(x):
		return math.Ldexp(1, int(x))
	}
	return expOf(ln2.times(x))
}

// logOf returns the natural logarithm of a positive finite x.
//
// With x = 2**k * z, the table holds a float near 1/z and its logarithm. Their
// product is 1 + r, and a short series gives log(1 + r). For x near 1, k and the
// table's term are zero, so nothing cancels.
func logOf(x float64) pair {
	k := 0
	if x < 0x1p-1022 {
		x, k = x*0x1p54, -54
	}
	const lowest = 0x3fe6a00000000000 // z is in [0.707, 1.414)
	shift := int64(math.Float64bits(x)-lowest) >> 52
	z := math.Float64frombits(math.Float64bits(x) - uint64(shift<<52))
	entry := &logarithms[int(z*256+0.5)-181]
	product := exactProduct(z, entry.inverse)
	r := product.hi - 1
	square := exactProduct(r, r)
	series := square.hi * r * (1.0/3 - r*(1.0/4) + square.hi*(1.0/5-r*(1.0/6)+square.hi*(1.0/7-r*(1.0/8))))
	twos := float64(k + int(shift))
	coarse := orderedSum(twos*ln2Short, entry.log.hi)
	fine := orderedSum(r, -square.hi/2)
	sum := exactSum(coarse.hi, fine.hi)
	small := twos*ln2Rest + entry.log.lo + product.lo*(1-r+square.hi) - square.lo/2
	return orderedSum(sum.hi, series+(small+(sum.lo+coarse.lo+fine.lo)))
}

// ln2Short has few enough bits that any exponent times it is exact.
const (
	ln2Short = 0x1.62e42fefa38p-1
	ln2Rest  = math.Ln2 - ln2Short
)

func (a pair) log() pair { return logOf(a.hi).plus(a.lo / a.hi) }

func inLogDomain(x float64) bool { return 0 < x && x <= math.MaxFloat64 }

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if !inLogDomain(x) {
		return math.Log(x)
	}
	return logOf(x).hi
}

// Log2 returns the binary logarithm of x.
func Log2(x float64) float64 {
	if !inLogDomain(x) {
		return math.Log(x)
	}
	return logOf(x).mul(log2E).hi
}

// Log10 returns the decimal logarithm of x.
func Log10(x float64) float64 {
	if !inLogDomain(x) {
		return math.Log(x)
	}
	// Taking out the power of two, without cancellation, rounds as C libraries do.
	fraction, twos := math.Frexp(x)
	if twos > 0 {
		fraction, twos = 2*fraction, twos-1
	}
	const short = 0x1.34413509f6p-2
	const rest = math.Ln2/math.Ln10 - short
	return float64(float64(twos)*rest) + float64(Log(fraction)*math.Log10E) + float64(float64(twos)*short)
}

// Pow returns x**y.
func Pow(x, y float64) float64 {
	switch {
	case y == 2:
		return x * x
	case x == 0 || y == 0 || !IsFinite(x) || !IsFinite(y):
		return math.Pow(x, y)
	case x > 0:
		return positivePow(x, y)
	case y != math.Trunc(y):
		return NaN()
	case math.Abs(y) < 1<<53 && int64(y)&1 == 1:
		return -positivePow(-x, y)
	}
	return positivePow(-x, y)
}

func positivePow(x, y float64) float64 {
	switch {
	case y == 0.5:
		return math.Sqrt(x)
	case y == -1:
		return 1 / x
	case y == 3 && 0x1p-300 < x && x < 0x1p300:
		return exactProduct(x, x).times(x).hi
	case y == math.Trunc(y) && 0 < y && y <= 64 && 0x1p-14 < x && x < 0x1p14:
		return wholePow(x, uint(y))
	}
	log := logOf(x)
	product := exactProduct(log.hi, y)
	return expOf(pair{product.hi, product.lo + log.lo*y})
}

// wholePow multiplies, so that powers like 10.0**23, which lie exactly between two floats, round to even.
func wholePow(x float64, n uint) float64 {
	result := one
	for square := (pair{x, 0}); ; square = square.mul(square) {
		if n&1 == 1 {
			result = result.mul(square)
		}
		if n >>= 1; n == 0 {
			return result.hi
		}
	}
}

// Cbrt returns the cube root of x.
func Cbrt(x float64) float64 {
	if x == 0 || !IsFinite(x) {
		return x
	}
	_, exponent := math.Frexp(x)
	x = math.Ldexp(x, -exponent/3*3)
	root := math.Cbrt(x)
	root -= exactProduct(root, root).times(root).plus(-x).hi / (3 * root * root)
	return root * powerOfTwo(exponent/3)
}
