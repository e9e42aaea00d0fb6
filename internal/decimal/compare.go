package decimal

import "cmp"

func (d Decimal) sign() int {
	switch {
	case d.IsZero():
		return 0
	case d.Negative:
		return -1
	}
	return 1
}

// Order returns -1, 0 or 1 as a is less than, equal to or greater than b. Neither may be a NaN.
func (c *Calculation) Order(a, b Decimal) int {
	sign := a.sign()
	if sign != b.sign() || sign == 0 {
		return cmp.Compare(sign, b.sign())
	}
	if a.Kind != Finite || b.Kind != Finite {
		return sign * cmp.Compare(a.Kind, b.Kind)
	}
	if a.Exponent != b.Exponent && a.Adjusted() != b.Adjusted() {
		return sign * cmp.Compare(a.Adjusted(), b.Adjusted())
	}
	return sign * c.pad(a.coefficient, a.Exponent-b.Exponent).cmp(c.pad(b.coefficient, b.Exponent-a.Exponent))
}

// OrderRatio is Order with the number numerator/denominator, for whole numbers of which the denominator is positive.
func (c *Calculation) OrderRatio(d, numerator, denominator Decimal) int {
	if denominator.coefficient != naturalOf(1) {
		d = c.exactProduct(d, denominator)
	}
	return c.Order(d, numerator)
}

// Compare is Order as an operation, whose result for a NaN is a NaN.
func (c *Calculation) Compare(a, b Decimal) Decimal {
	if a.IsNaN() || b.IsNaN() {
		return c.propagate(a, b)
	}
	return FromInt(int64(c.Order(a, b)))
}

// CompareSignal is Compare, but any NaN is invalid.
func (c *Calculation) CompareSignal(a, b Decimal) Decimal {
	if a.IsNaN() || b.IsNaN() {
		c.Raised |= InvalidOperation
	}
	return c.Compare(a, b)
}

// totalOrder orders representations: by value and then exponent, with signalling and then quiet NaNs beyond infinity.
func (c *Calculation) totalOrder(a, b Decimal) int {
	rank, sign := [...]int{Finite: 0, Infinite: 1, SignalingNaN: 2, QuietNaN: 3}, 1
	if a.Negative {
		sign = -1
	}
	switch {
	case a.Negative != b.Negative:
		return sign
	case a.Kind != Finite || b.Kind != Finite:
		return sign * cmp.Or(cmp.Compare(rank[a.Kind], rank[b.Kind]), a.coefficient.cmp(b.coefficient))
	}
	return cmp.Or(c.Order(a, b), sign*cmp.Compare(a.Exponent, b.Exponent))
}

// CompareTotal compares representations, and so tells 1.0 from 1 and orders NaNs.
func (c *Calculation) CompareTotal(a, b Decimal) Decimal { return FromInt(int64(c.totalOrder(a, b))) }

// CompareTotalMagnitude is CompareTotal without the signs.
func (c *Calculation) CompareTotalMagnitude(a, b Decimal) Decimal {
	return c.CompareTotal(a.WithSign(false), b.WithSign(false))
}

// pick returns the operand whose order to the other is wanted. A number beats a quiet NaN.
func (c *Calculation) pick(a, b Decimal, wanted int, byMagnitude bool) Decimal {
	order := 0
	switch {
	case a.Kind == QuietNaN && !b.IsNaN():
		return c.Round(b)
	case b.Kind == QuietNaN && !a.IsNaN():
		return c.Round(a)
	case a.IsNaN() || b.IsNaN():
		return c.propagate(a, b)
	case byMagnitude:
		order = c.Order(a.WithSign(false), b.WithSign(false))
	}
	if cmp.Or(order, c.totalOrder(a, b)) == wanted {
		return c.Round(a)
	}
	return c.Round(b)
}

// Max returns the greater operand.
func (c *Calculation) Max(a, b Decimal) Decimal { return c.pick(a, b, 1, false) }

// Min returns the lesser operand.
func (c *Calculation) Min(a, b Decimal) Decimal { return c.pick(a, b, -1, false) }

// MaxMagnitude returns the operand further from zero.
func (c *Calculation) MaxMagnitude(a, b Decimal) Decimal { return c.pick(a, b, 1, true) }

// MinMagnitude returns the operand nearer to zero.
func (c *Calculation) MinMagnitude(a, b Decimal) Decimal { return c.pick(a, b, -1, true) }
