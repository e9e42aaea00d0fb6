package decimal

import "github.com/krait/krait/internal/bigint"

// Plus returns d rounded.
func (c *Calculation) Plus(d Decimal) Decimal {
	if d.IsNaN() {
		return c.propagate(d)
	}
	return c.Round(d.WithSign(d.Negative && (!d.IsZero() || c.Rounding == RoundFloor)))
}

// negated leaves a NaN's sign alone.
func negated(d Decimal) Decimal { return d.WithSign(d.Negative == d.IsNaN()) }

// Minus returns -d.
func (c *Calculation) Minus(d Decimal) Decimal { return c.Plus(negated(d)) }

// Abs returns the absolute value.
func (c *Calculation) Abs(d Decimal) Decimal { return c.Plus(d.WithSign(d.Negative && d.IsNaN())) }

// Add returns a + b.
func (c *Calculation) Add(a, b Decimal) Decimal {
	switch {
	case a.IsNaN() || b.IsNaN():
		return c.propagate(a, b)
	case a.Kind == Infinite && b.Kind == Infinite && a.Negative != b.Negative:
		return c.Invalid(0)
	case a.Kind == Infinite:
		return a
	case b.Kind == Infinite:
		return b
	case a.Exponent < b.Exponent:
		a, b = b, a
	}
	if a.Exponent > b.Exponent && !a.IsZero() {
		// Far below a's precision, all that matters of b is whether it is zero.
		if floor := min(a.Exponent-1, a.Adjusted()-c.Precision-1); b.Adjusted() < floor {
			if b.Exponent = floor; !b.IsZero() {
				b.coefficient = naturalOf(1)
			}
		}
		a.coefficient = c.pad(a.coefficient, a.Exponent-b.Exponent)
	}
	switch x, y := a.coefficient, b.coefficient; {
	case a.Negative == b.Negative:
		b.coefficient = x.add(y)
	case x.cmp(y) > 0:
		b.coefficient, b.Negative = x.sub(y), a.Negative
	default:
		if b.coefficient = y.sub(x); b.IsZero() {
			b.Negative = c.Rounding == RoundFloor
		}
	}
	return c.Round(b)
}

// Subtract returns a - b.
func (c *Calculation) Subtract(a, b Decimal) Decimal { return c.Add(a, negated(b)) }

func (c *Calculation) exactProduct(a, b Decimal) Decimal {
	switch {
	case a.IsNaN() || b.IsNaN():
		return c.propagate(a, b)
	case a.Kind == Finite && b.Kind == Finite:
		return Decimal{c.mul(a.coefficient, b.coefficient), a.Exponent + b.Exponent, a.Negative != b.Negative, Finite}
	case a.IsZero() || b.IsZero():
		return c.Invalid(0)
	}
	return infinity(a.Negative != b.Negative)
}

// Multiply returns a * b.
func (c *Calculation) Multiply(a, b Decimal) Decimal {
	x, y := a.coefficient, b.coefficient
	if x.high|y.high == 0 || x.long != nil || y.long != nil || a.Kind|b.Kind != Finite || c.Precision+3 > mostWideDigits ||
		x.isZero() || y.isZero() || x.digits()+y.digits() <= mostWideDigits {
		return c.Round(c.exactProduct(a, b))
	}
	leading, dropped, exact := wideProduct(x, y, c.Precision+3)
	product := Decimal{leading, a.Exponent + b.Exponent + dropped, a.Negative != b.Negative, Finite}
	if !exact {
		product = withRemainder(product)
	}
	return c.Round(product)
}

// MultiplyAdd returns a * b + addend, rounded once.
func (c *Calculation) MultiplyAdd(a, b, addend Decimal) Decimal {
	product := c.exactProduct(a, b)
	if c.Raised&InvalidOperation != 0 {
		return product
	}
	return c.Add(product, addend)
}

// specialQuotient returns the quotient, unless both operands are finite and the divisor is not zero.
func (c *Calculation) specialQuotient(a, b Decimal) (quotient Decimal, ok bool) {
	negative := a.Negative != b.Negative
	switch {
	case a.IsNaN() || b.IsNaN():
		return c.propagate(a, b), true
	case a.Kind == Infinite && b.Kind == Infinite:
		return c.Invalid(0), true
	case a.Kind == Infinite:
		return infinity(negative), true
	case b.Kind == Infinite:
		return Decimal{Negative: negative}, true
	case a.IsZero() && b.IsZero():
		return c.Invalid(DivisionUndefined), true
	case b.IsZero():
		c.Raised |= DivisionByZero
		return infinity(negative), true
	}
	return quotient, false
}

// Divide returns a / b.
func (c *Calculation) Divide(a, b Decimal) Decimal {
	quotient, special := c.specialQuotient(a, b)
	if special && quotient.IsZero() {
		quotient.Exponent, c.Raised = c.Tiny(), c.Raised|Clamped
	}
	if special {
		return quotient
	}
	ideal := a.Exponent - b.Exponent
	quotient = Decimal{Exponent: ideal, Negative: a.Negative != b.Negative}
	if a.IsZero() {
		return c.Round(quotient)
	}
	divideWith := func(zeros int64) (exact bool) {
		quotient.coefficient, exact = c.paddedQuotient(a.coefficient, zeros, b.coefficient)
		quotient.Exponent = ideal - zeros
		return exact
	}
	// A quotient that ends does so within as many places as the divisor has bits. Trying that first keeps it possible at a huge precision.
	length := b.coefficient.digits()
	needed, ending := max(0, length-a.coefficient.digits()+c.Precision+2), 4*length
	if (needed < ending+100 || !divideWith(ending)) && !divideWith(needed) {
		return c.Round(withRemainder(quotient))
	}
	return c.Round(c.towards(quotient, ideal))
}

// paddedQuotient divides n, with some zeros appended, by m. The zeros are those that the precision needs.
func (c *Calculation) paddedQuotient(n natural, zeros int64, m natural) (quotient natural, exact bool) {
	if n.long == nil && m.long == nil && c.Precision+3 <= mostWideDigits && n.digits()+zeros > mostWideDigits {
		last := min(zeros, mostWideDigits)
		return wideQuotient(fullProduct(c.pad(n, zeros-last), shortPower(last)), m)
	}
	quotient, rest := c.divMod(c.pad(n, zeros), m)
	return quotient, rest.isZero()
}

// towards removes zeros from the end of a d that is not zero, until its exponent is the ideal one.
func (c *Calculation) towards(d Decimal, ideal int64) Decimal {
	trimmed, zeros := c.trim(d.coefficient, ideal-d.Exponent)
	d.coefficient, d.Exponent = trimmed, d.Exponent+zeros
	return d
}

// divideWhole returns the whole quotient of finite numbers and the exact remainder, or false if the quotient is too long.
func (c *Calculation) divideWhole(a, b Decimal) (quotient, remainder Decimal, ok bool) {
	exponent, gap := min(a.Exponent, b.Exponent), a.Adjusted()-b.Adjusted()
	if !a.IsZero() && gap > c.Precision {
		return quotient, remainder, false
	}
	quotient.Negative = a.Negative != b.Negative
	if remainder, _ = c.rescale(a, exponent, RoundDown); !a.IsZero() && gap >= 0 {
		quotient.coefficient, remainder.coefficient = c.divMod(remainder.coefficient, c.pad(b.coefficient, b.Exponent-exponent))
	}
	return quotient, remainder, quotient.coefficient.digits() <= c.Precision
}

// DivideWhole returns a // b, which is rounded towards zero.
func (c *Calculation) DivideWhole(a, b Decimal) Decimal {
	if quotient, special := c.specialQuotient(a, b); special {
		return quotient
	}
	quotient, _, ok := c.divideWhole(a, b)
	if !ok {
		return c.Invalid(DivisionImpossible)
	}
	return c.Round(quotient)
}

// Remainder returns a % b, which has the sign of a.
func (c *Calculation) Remainder(a, b Decimal) Decimal { return c.remainder(a, b, false) }

// RemainderNear returns the difference between a and the nearest multiple of b.
func (c *Calculation) RemainderNear(a, b Decimal) Decimal { return c.remainder(a, b, true) }

func (c *Calculation) remainder(a, b Decimal, nearest bool) Decimal {
	switch {
	case a.IsNaN() || b.IsNaN():
		return c.propagate(a, b)
	case a.IsZero() && b.IsZero():
		return c.Invalid(DivisionUndefined)
	case a.Kind == Infinite || b.IsZero():
		return c.Invalid(0)
	case b.Kind == Infinite:
		return c.Round(a)
	}
	quotient, remainder, ok := c.divideWhole(a, b)
	if ok && nearest && !remainder.IsZero() && remainder.Adjusted() >= b.Adjusted()-1 {
		rest := remainder.coefficient
		other := c.pad(b.coefficient, b.Exponent-remainder.Exponent).sub(rest)
		if order := rest.cmp(other); order > 0 || order == 0 && quotient.coefficient.isOdd() {
			remainder.coefficient, remainder.Negative = other, !remainder.Negative
			ok = quotient.coefficient.add(naturalOf(1)).digits() <= c.Precision
		}
	}
	if !ok {
		return c.Invalid(DivisionImpossible)
	}
	return c.Round(remainder)
}

// Sqrt returns the square root, rounded half to even.
func (c *Calculation) Sqrt(d Decimal) Decimal {
	switch ideal := d.Exponent >> 1; {
	case d.IsNaN():
		return c.propagate(d)
	case d.IsZero():
		return c.Round(Decimal{Exponent: ideal, Negative: d.Negative})
	case d.Negative:
		return c.Invalid(0)
	case d.Kind == Infinite:
		return d
	}
	rootWith := func(extra int64) (root Decimal, square natural) {
		square = c.pad(d.coefficient, 2*extra+d.Exponent&1)
		return Decimal{coefficient: c.settle(bigint.Sqrt(square.big(), c.Host.Poll)), Exponent: d.Exponent>>1 - extra}, square
	}
	root, square := rootWith(0)
	if c.Rounding = RoundHalfEven; c.mul(root.coefficient, root.coefficient).cmp(square) != 0 {
		root, _ = rootWith(max(0, c.Precision+2-root.coefficient.digits()))
		root = withRemainder(root)
	}
	return c.Round(root)
}
