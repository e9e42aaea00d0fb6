// Package decimal implements the General Decimal Arithmetic Specification, as Python's decimal module does.
//
// An operation works out its exact result, or enough digits with a last one that
// stands for the rest, and then Round fits that to the context. Nothing here raises:
// a Calculation gathers the signals, and its caller decides which of them trap.
package decimal

import (
	"math/big"

	"github.com/krait/krait/internal/bigint"
)

// A Kind tells numbers from the special values.
type Kind uint8

// The kinds.
const (
	Finite Kind = iota
	Infinite
	QuietNaN
	SignalingNaN
)

// A Decimal is a sign and a coefficient times a power of ten. A NaN's coefficient is its payload.
type Decimal struct {
	coefficient natural
	Exponent    int64
	Negative    bool
	Kind        Kind
}

// FromWide returns an integer as a Decimal.
func FromWide(n bigint.Wide) Decimal { return Decimal{coefficient: fromWide(n), Negative: n.Negative} }

// FromInt returns an integer as a Decimal.
func FromInt(n int64) Decimal { return FromWide(bigint.WideOf(n)) }

// FromBig returns an integer as a Decimal.
func FromBig(n *big.Int) Decimal {
	return Decimal{coefficient: fromBig(new(big.Int).Abs(n)), Negative: n.Sign() < 0}
}

// Coefficient returns the coefficient, which the caller must not change.
func (d Decimal) Coefficient() *big.Int { return d.coefficient.big() }

// IsNaN reports whether d is either kind of NaN.
func (d Decimal) IsNaN() bool { return d.Kind >= QuietNaN }

// IsZero reports whether d is a zero of either sign.
func (d Decimal) IsZero() bool { return d.Kind == Finite && d.coefficient.isZero() }

// Adjusted returns the exponent of the leading digit, or zero for a special value.
func (d Decimal) Adjusted() int64 {
	if d.Kind != Finite {
		return 0
	}
	return d.Exponent + d.coefficient.digits() - 1
}

// WithSign returns d with the given sign.
func (d Decimal) WithSign(negative bool) Decimal {
	d.Negative = negative
	return d
}

func infinity(negative bool) Decimal { return Decimal{Kind: Infinite, Negative: negative} }

// Signals is a set of exceptional conditions.
type Signals uint16

// The signals. The last three never come without InvalidOperation, whose cause they give.
const (
	InvalidOperation Signals = 1 << iota
	FloatOperation
	DivisionByZero
	Overflow
	Underflow
	Subnormal
	Inexact
	Rounded
	Clamped
	ConversionSyntax
	DivisionImpossible
	DivisionUndefined
)

// A Rounding is a way of dropping digits.
type Rounding uint8

// The roundings.
const (
	RoundUp Rounding = iota
	RoundDown
	RoundCeiling
	RoundFloor
	RoundHalfUp
	RoundHalfDown
	RoundHalfEven
	Round05Up
)

// Limit bounds a context's precision and exponents, so that sums of them fit an int64.
const Limit = 999_999_999_999_999_999

// A Context says which numbers results are rounded to.
type Context struct {
	Precision, MinExponent, MaxExponent int64 // the exponents are of the leading digit
	Rounding                            Rounding
	Clamp                               bool // keep exponents at or below Top
}

// Widest is the context that holds every Decimal.
var Widest = Context{Precision: Limit, MinExponent: -Limit, MaxExponent: Limit, Rounding: RoundHalfEven}

// Tiny returns the lowest exponent of a last digit.
func (c *Context) Tiny() int64 { return c.MinExponent - c.Precision + 1 }

// Top returns the highest exponent of the last digit of a number of full precision.
func (c *Context) Top() int64 { return c.MaxExponent - c.Precision + 1 }

// A Calculation is one operation under way. If Err is set, its result means nothing.
type Calculation struct {
	Context
	Host   Host
	Raised Signals
	Err    error
}

// Invalid signals an invalid operation, perhaps with its cause, and returns a NaN.
func (c *Calculation) Invalid(cause Signals) Decimal {
	c.Raised |= InvalidOperation | cause
	return Decimal{Kind: QuietNaN}
}

// propagate returns the result of an operation that has a NaN among its operands.
func (c *Calculation) propagate(operands ...Decimal) (result Decimal) {
	for _, d := range operands {
		if d.Kind > result.Kind {
			result = d
		}
	}
	if result.Kind == SignalingNaN {
		c.Raised |= InvalidOperation
	}
	result.Kind = QuietNaN
	return c.Round(result)
}

// rescale returns a finite d with the given exponent, and whether that changed its value.
func (c *Calculation) rescale(d Decimal, exponent int64, rounding Rounding) (result Decimal, inexact bool) {
	dropped := exponent - d.Exponent
	if d.Exponent = exponent; dropped <= 0 {
		d.coefficient = c.pad(d.coefficient, -dropped)
		return d, false
	}
	kept, rest := c.split(d.coefficient, dropped)
	if d.coefficient = kept; rest.isZero() {
		return d, false
	}
	var away bool
	switch rounding {
	case RoundUp:
		away = true
	case RoundCeiling, RoundFloor:
		away = d.Negative == (rounding == RoundFloor)
	case Round05Up:
		_, last := c.divMod(kept, naturalOf(5))
		away = last.isZero()
	case RoundHalfUp, RoundHalfDown, RoundHalfEven:
		if dropped <= mostWideDigits || rest.digits() == dropped { // a shorter rest is not worth a long power
			half := rest.add(rest).cmp(c.powerOfTen(dropped))
			away = half > 0 || half == 0 && (rounding == RoundHalfUp || rounding == RoundHalfEven && kept.isOdd())
		}
	}
	if away {
		d.coefficient = kept.add(naturalOf(1))
	}
	return d, true
}

func (c *Calculation) payloadDigits() int64 {
	if c.Clamp {
		return c.Precision - 1
	}
	return c.Precision
}

// Round fits d to the context.
func (c *Calculation) Round(d Decimal) Decimal {
	digits := d.coefficient.digits()
	if d.Kind != Finite {
		if digits > c.payloadDigits() {
			_, d.coefficient = c.split(d.coefficient, c.payloadDigits())
		}
		return d
	}
	highest := c.MaxExponent
	if c.Clamp {
		highest = c.Top()
	}
	switch adjusted := d.Exponent + digits - 1; {
	case d.coefficient.isZero():
		if d.Exponent < c.Tiny() {
			d.Exponent, c.Raised = c.Tiny(), c.Raised|Clamped
		}
	case adjusted > c.MaxExponent:
		return c.overflow(d.Negative)
	case digits > c.Precision || adjusted < c.MinExponent:
		if d = c.shorten(d, adjusted); d.Adjusted() > c.MaxExponent {
			return c.overflow(d.Negative)
		}
	}
	if d.Exponent > highest {
		d, _ = c.rescale(d, highest, RoundDown)
		c.Raised |= Clamped
	}
	return d
}

// shorten rounds a number that has too many digits or is subnormal.
func (c *Calculation) shorten(d Decimal, adjusted int64) Decimal {
	subnormal, last := adjusted < c.MinExponent, max(adjusted-c.Precision+1, c.Tiny())
	if subnormal {
		c.Raised |= Subnormal
	}
	if d.Exponent >= last {
		return d
	}
	d, inexact := c.rescale(d, last, c.Rounding)
	if c.Raised |= Rounded; inexact {
		c.Raised |= Inexact
	}
	if inexact && subnormal {
		c.Raised |= Underflow
	}
	if d.coefficient.isZero() {
		c.Raised |= Clamped
	} else if d.coefficient.digits() > c.Precision {
		d, _ = c.rescale(d, last+1, RoundDown)
	}
	return d
}

func (c *Calculation) overflow(negative bool) Decimal {
	c.Raised |= Overflow | Inexact | Rounded
	if r := c.Rounding; r == RoundDown || r == Round05Up || r == RoundCeiling && negative || r == RoundFloor && !negative {
		return c.largest(negative)
	}
	return infinity(negative)
}

func (c *Calculation) largest(negative bool) Decimal {
	return Decimal{c.powerOfTen(c.Precision).sub(naturalOf(1)), c.Top(), negative, Finite}
}

// withRemainder returns a number that rounds like one a little larger than d, which must have two digits to spare.
// Every border between two roundings is then even, so any odd coefficient stands for the numbers around it.
func withRemainder(d Decimal) Decimal {
	if !d.coefficient.isOdd() {
		d.coefficient = d.coefficient.add(naturalOf(1))
	}
	return d
}

// IsSubnormal reports whether d is too small to have full precision.
func (c *Context) IsSubnormal(d Decimal) bool {
	return d.Kind == Finite && !d.IsZero() && d.Adjusted() < c.MinExponent
}

// Class returns the name of d's class, such as "-Normal".
func (c *Context) Class(d Decimal) string {
	sign := "+"
	if d.Negative {
		sign = "-"
	}
	switch {
	case d.Kind == SignalingNaN:
		return "sNaN"
	case d.Kind == QuietNaN:
		return "NaN"
	case d.Kind == Infinite:
		return sign + "Infinity"
	case d.IsZero():
		return sign + "Zero"
	case c.IsSubnormal(d):
		return sign + "Subnormal"
	}
	return sign + "Normal"
}
