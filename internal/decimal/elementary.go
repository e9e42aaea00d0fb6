package decimal

import (
	"math"
	"math/big"
	"sync/atomic"

	"github.com/krait/krait/internal/bigint"
)

// Exponentials, logarithms and powers are approximated in binary, at a rising precision,
// until the approximation can round only one way. They are thus correctly rounded.

// An estimator computes at one binary precision.
type estimator struct {
	*Calculation
	bits uint
}

// guardBits cover the error of a series, and exponents of up to 64 bits.
const guardBits = 128

func (e estimator) new() *big.Float          { return new(big.Float).SetPrec(e.bits) }
func (e estimator) of(n int64) *big.Float    { return e.new().SetInt64(n) }
func (e estimator) int(n natural) *big.Float { return e.new().SetInt(n.big()) }

// scaled returns x times ten to a power of moderate size.
func (e estimator) scaled(x *big.Float, exponent int64) *big.Float {
	if exponent < 0 {
		return e.new().Quo(x, e.int(e.powerOfTen(-exponent)))
	}
	return e.new().Mul(x, e.int(e.powerOfTen(exponent)))
}

func (e estimator) float(d Decimal) *big.Float {
	x := e.scaled(e.int(d.coefficient), d.Exponent)
	if d.Negative {
		x.Neg(x)
	}
	return x
}

// halvings is how small, in bits, an argument is made before its series is summed.
func (e estimator) halvings() int { return int(math.Sqrt(float64(e.bits))) / 2 }

func (e estimator) goesOn() bool {
	if e.Err == nil {
		e.Err = e.Host.Poll()
	}
	return e.Err == nil
}

// A series is summed in integers that count units of the last bit, which is several times as fast as in floats.
type series struct {
	estimator
	factor, term, sum, product, divisor, rest big.Int
}

// series starts a sum at one, with a factor below one in size.
func (e estimator) series(factor *big.Float) *series {
	s := &series{estimator: e}
	e.new().SetMantExp(factor, int(e.bits)).Int(&s.factor)
	s.sum.Set(s.term.Lsh(big.NewInt(1), e.bits))
	return s
}

// multiply sets z to x * y. It rounds towards zero, so that terms come to an end.
func (s *series) multiply(z, x, y *big.Int) {
	negative := x.Sign() != y.Sign()
	if z.Rsh(s.product.Abs(s.product.Mul(x, y)), s.bits); negative {
		z.Neg(z)
	}
}

// advance multiplies the term by the factor, and reports whether it still matters.
func (s *series) advance() bool {
	s.multiply(&s.term, &s.term, &s.factor)
	return s.term.Sign() != 0 && s.goesOn()
}

// addOver adds the term divided by n, and returns that quotient.
func (s *series) addOver(n int64) *big.Int {
	s.product.QuoRem(&s.term, s.divisor.SetInt64(n), &s.rest)
	s.sum.Add(&s.sum, &s.product)
	return &s.product
}

func (s *series) total() *big.Float {
	sum := s.new().SetInt(&s.sum)
	return sum.SetMantExp(sum, -int(s.bits))
}

// logRatio returns ln(a/b), as twice the inverse hyperbolic tangent of (a-b)/(a+b).
func (e estimator) logRatio(a, b natural) *big.Float {
	z := e.new().SetInt(new(big.Int).Sub(a.big(), b.big()))
	z.Quo(z, e.int(a.add(b)))
	one, square, doublings := e.of(1), e.new(), 1
	for ; z.Sign() != 0 && z.MantExp(nil) > -e.halvings()/4 && e.goesOn(); doublings++ {
		z.Quo(z, square.Add(one, square.Sqrt(square.Sub(one, square.Mul(z, z)))))
	}
	s := e.series(square.Mul(z, z))
	for odd := int64(3); s.advance(); odd += 2 {
		s.addOver(odd)
	}
	return z.SetMantExp(z.Mul(z, s.total()), doublings)
}

// knownLogOfTen is the most precise of moderate size so far.
var knownLogOfTen atomic.Pointer[big.Float]

func (e estimator) logOfTen() *big.Float {
	const mostKept = 1 << 16
	if known := knownLogOfTen.Load(); known != nil && known.Prec() >= e.bits {
		return e.new().Set(known)
	}
	log := e.logRatio(naturalOf(10), naturalOf(1))
	if e.Err == nil && e.bits <= mostKept {
		knownLogOfTen.Store(e.new().Set(log))
	}
	return log
}

// log returns the natural logarithm of a positive finite d.
func (e estimator) log(d Decimal) *big.Float {
	// Taking out the nearest power of ten, and not the next lower, keeps a d near one from cancelling.
	places := e.mul(d.coefficient, naturalOf(3)).digits() - 1
	log := e.logRatio(d.coefficient, e.powerOfTen(places))
	if tens := d.Exponent + places; tens != 0 {
		log.Add(log, e.new().Mul(e.of(tens), e.logOfTen()))
	}
	return log
}

// farOutside is an exponent beyond every context.
const farOutside = 4 * Limit

// exp returns e**x as a number near one and a power of ten.
func (e estimator) exp(x *big.Float) (*big.Float, int64) {
	var tens int64
	if x.MantExp(nil) > 2 {
		ten := e.logOfTen()
		if tens, _ = e.new().Quo(x, ten).Int64(); tens > farOutside || tens < -farOutside {
			return e.new().Quo(e.of(4), e.of(3)), int64(x.Sign()) * farOutside // any digits that do not end will do
		}
		x = e.new().Sub(x, ten.Mul(ten, e.of(tens)))
	}
	e.bits += uint(e.halvings())
	s := e.series(e.new().SetMantExp(x, -e.halvings()))
	for n := int64(1); s.advance(); n++ {
		s.term.Set(s.addOver(n))
	}
	for left := e.halvings(); left > 0 && e.goesOn(); left-- {
		s.multiply(&s.sum, &s.sum, &s.sum)
	}
	return s.total(), tens
}

// approximate rounds a value that an estimate gives as a float and a power of ten. A value that stays on the border between
// two roundings for more than the given number of digits is taken to be exactly there, as the power 4**0.5 is.
func (c *Calculation) approximate(patience int64, estimate func(estimator) (*big.Float, int64)) Decimal {
	for extra := int64(8); c.hasRoom(c.Precision + extra); extra *= 2 {
		e := estimator{c, uint(float64(c.Precision+extra)*math.Ln10/math.Ln2) + guardBits}
		x, tens := estimate(e)
		places := c.Precision + extra - int64(float64(x.MantExp(nil)-1)*math.Ln2/math.Ln10)
		digits, _ := e.scaled(e.new().Abs(x), places).Int(nil)
		d := Decimal{fromBig(digits), tens - places, x.Sign() < 0, Finite}
		// Every border is a multiple of five in the first digit that is dropped.
		border := c.pad(naturalOf(5), max(0, d.coefficient.digits()-c.Precision-1))
		_, past := c.divMod(d.coefficient.add(naturalOf(2)), border)
		if past.cmp(naturalOf(4)) > 0 {
			return c.Round(withRemainder(d))
		} else if extra > patience {
			d.coefficient = d.coefficient.add(naturalOf(2)).sub(past)
			return c.roundAsInexact(d)
		}
	}
	return Decimal{}
}

func (c *Calculation) roundAsInexact(d Decimal) Decimal {
	d = c.Round(d)
	if c.Raised |= Inexact | Rounded; c.Raised&Subnormal != 0 {
		c.Raised |= Underflow
	}
	return d
}

// nearOne rounds a number just above or below one in size.
func (c *Calculation) nearOne(below, negative bool) Decimal {
	return c.Add(FromInt(1).WithSign(negative), Decimal{naturalOf(1), -c.Precision - 3, below != negative, Finite})
}

// outOfRange rounds a number too large for any context, or too small.
func (c *Calculation) outOfRange(small, negative bool) Decimal {
	if small {
		return c.Round(Decimal{naturalOf(1), -farOutside, negative, Finite})
	}
	return c.overflow(negative)
}

// Exp returns e to the power d, rounded half to even.
func (c *Calculation) Exp(d Decimal) Decimal {
	switch c.Rounding = RoundHalfEven; {
	case d.IsNaN():
		return c.propagate(d)
	case d.Kind == Infinite && d.Negative:
		return Decimal{}
	case d.Kind == Infinite:
		return d
	case d.IsZero():
		return FromInt(1)
	case d.Adjusted() < -c.Precision-2:
		return c.nearOne(d.Negative, false)
	case d.Adjusted() > wordDigits:
		return c.outOfRange(d.Negative, false)
	}
	return c.approximate(Limit, func(e estimator) (*big.Float, int64) { return e.exp(e.float(d)) })
}

// Ln returns the natural logarithm, rounded half to even.
func (c *Calculation) Ln(d Decimal) Decimal { return c.logarithm(d, false) }

// Log10 returns the decimal logarithm, rounded half to even.
func (c *Calculation) Log10(d Decimal) Decimal { return c.logarithm(d, true) }

func (c *Calculation) logarithm(d Decimal, toBaseTen bool) Decimal {
	switch c.Rounding = RoundHalfEven; {
	case d.IsNaN():
		return c.propagate(d)
	case d.IsZero():
		return infinity(true)
	case d.Negative:
		return c.Invalid(0)
	case d.Kind == Infinite:
		return d
	}
	if d = c.towards(d, farOutside); d.coefficient == naturalOf(1) && (toBaseTen || d.Exponent == 0) {
		return c.Round(FromInt(d.Exponent))
	}
	return c.approximate(Limit, func(e estimator) (*big.Float, int64) {
		log := e.log(d)
		if toBaseTen {
			log.Quo(log, e.logOfTen())
		}
		return log, 0
	})
}

// Power returns x to the power y.
func (c *Calculation) Power(x, y Decimal) Decimal {
	if x.IsNaN() || y.IsNaN() {
		return c.propagate(x, y)
	}
	if power, ok := c.smallPower(x, y); ok {
		return power
	}
	whole, odd := c.isWhole(y)
	whole = whole && y.Kind == Finite
	negative, size := x.Negative && odd, x.WithSign(false)
	order := c.Order(size, FromInt(1))
	shrinks := (order < 0) != y.Negative
	switch {
	case x.IsZero() && y.IsZero(), x.Negative && !x.IsZero() && !whole:
		return c.Invalid(0)
	case y.IsZero():
		return FromInt(1)
	case order == 0 && !whole:
		return c.roundAsInexact(Decimal{coefficient: c.powerOfTen(c.Precision), Exponent: -c.Precision})
	case (x.IsZero() || x.Kind == Infinite || y.Kind == Infinite) && shrinks:
		return Decimal{Negative: negative}
	case x.IsZero() || x.Kind == Infinite || y.Kind == Infinite:
		return infinity(negative)
	case order != 0 && y.Adjusted() > x.coefficient.digits()+wordDigits+1:
		return c.outOfRange(shrinks, negative)
	case y.Adjusted() < -c.Precision-wordDigits-4:
		return c.nearOne(shrinks, negative)
	case whole:
		if result, ok := c.wholePower(size, y, negative); ok {
			return result
		}
	}
	return c.approximate(c.Precision+x.coefficient.digits()+y.coefficient.digits()+50, func(e estimator) (*big.Float, int64) {
		power, tens := e.exp(e.new().Mul(e.log(size), e.float(y)))
		if negative {
			power.Neg(power)
		}
		return power, tens
	})
}

// wholePower multiplies exactly, unless the result is so long that neither it nor its reciprocal could be exact in the context.
func (c *Calculation) wholePower(size, y Decimal, negative bool) (result Decimal, ok bool) {
	base, n := c.towards(size, farOutside), int64(farOutside)
	if y.Adjusted() < wordDigits {
		n = int64(min(c.Whole(y, RoundDown).coefficient.low, farOutside))
	}
	length := float64(base.coefficient.bitLen()-1) * float64(n) * math.Ln2 / math.Ln10
	switch {
	case length > 3*float64(c.Precision)+10:
		return result, false
	case math.Abs(float64(base.Exponent))*float64(n) > farOutside-Limit && length < Limit:
		return c.outOfRange((base.Exponent < 0) != y.Negative, negative), true
	case !c.hasRoom(int64(length)):
		return result, true
	}
	result = Decimal{c.settle(bigint.Pow(base.coefficient.big(), uint64(n), c.Host.Poll)), base.Exponent * n, negative, Finite}
	if y.Negative {
		return c.Divide(FromInt(1), result), true
	}
	// The zeros at the end of the base come back, as far as they can show.
	zeros := int64(min(float64(base.Exponent-size.Exponent)*float64(n), float64(c.Precision+1)))
	result, _ = c.rescale(result, result.Exponent-zeros, RoundDown)
	return c.Round(result), true
}

// PowerModulo returns x**y % modulus exactly, for whole numbers.
func (c *Calculation) PowerModulo(x, y, modulus Decimal) Decimal {
	if x.IsNaN() || y.IsNaN() || modulus.IsNaN() {
		return c.propagate(x, y, modulus)
	}
	for _, d := range [...]Decimal{x, y, modulus} {
		if whole, _ := c.isWhole(d); !whole || d.Kind != Finite {
			return c.Invalid(0)
		}
	}
	if y.sign() < 0 || modulus.IsZero() || modulus.Adjusted() >= c.Precision || x.IsZero() && y.IsZero() {
		return c.Invalid(0)
	}
	_, odd := c.isWhole(y)
	m := c.Whole(modulus, RoundDown).coefficient
	power := func(base, exponent natural) natural {
		return c.settle(bigint.ModPow(base.big(), exponent.big(), m.big(), c.Host.Poll))
	}
	x, y = c.ToIntegral(x), c.ToIntegral(y)
	result := power(c.mul(x.coefficient, power(naturalOf(10), naturalOf(uint64(x.Exponent)))), c.Whole(y, RoundDown).coefficient)
	return Decimal{coefficient: result, Negative: x.Negative && odd}
}
