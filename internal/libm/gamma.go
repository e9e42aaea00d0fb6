package libm

import "math"

// logGammaOf returns log(gamma(x)) for a positive x of moderate size, by Stirling's series after moving x past 20.
func logGammaOf(x float64) pair {
	z, skipped := pair{x, 0}, one
	for ; z.hi < 20; z = z.plus(1) {
		skipped = skipped.mul(z)
	}
	// The coefficients are the Bernoulli numbers B(2k) / (2k * (2k-1)).
	w := 1 / (z.hi * z.hi)
	rest := w / z.hi * (-1.0/360 + w*(1.0/1260+w*(-1.0/1680+w*(1.0/1188+w*(-691.0/360360+w*(1.0/156-w*(3617.0/122400)))))))
	series := one.div(z.times(12)).plus(rest)
	return z.plus(-0.5).mul(z.log()).add(z.negate()).add(logRootTwoPi).add(series).add(skipped.log().negate())
}

// logAbsGamma also gives the sign of gamma(x). A negative x is reflected: gamma(x) * gamma(-x) = -pi / (x * sin(pi*x)).
func logAbsGamma(x float64) (log pair, sign float64) {
	if x > 0 {
		return logGammaOf(x), 1
	}
	x = -x
	quarters := math.Round(2 * x)
	sine := sineOf(int(quarters), halfPi.times(2*x-quarters))
	sign = math.Copysign(1, sine.hi)
	return halfPi.scale(2).div(sine.times(sign * x)).log().add(logGammaOf(x).negate()), -sign
}

func isPole(x float64) bool { return x <= 0 && x == math.Floor(x) }

// Gamma returns the gamma function of x, or a NaN at its poles.
func Gamma(x float64) float64 {
	switch {
	case isPole(x) || x != x:
		return NaN()
	case x > 200:
		return math.Inf(1)
	case math.Abs(x) < 0x1p-60:
		return 1 / x
	}
	log, sign := logAbsGamma(x)
	return sign * expOf(log)
}

// Lgamma returns the logarithm of the absolute value of Gamma(x).
func Lgamma(x float64) float64 {
	switch {
	case x != x:
		return x
	case isPole(x) || math.IsInf(x, 0):
		return math.Inf(1)
	case x == 1 || x == 2:
		return 0
	case math.Abs(x) < 0x1p-60:
		return -Log(math.Abs(x))
	case x > 0x1p80:
		return logOf(x).plus(-1).times(x*0x1p-60).hi * 0x1p60
	}
	log, _ := logAbsGamma(x)
	return log.hi
}
