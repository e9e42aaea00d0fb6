package decimal

// The operations that move the point, or step to a neighbouring number.

// Quantize returns a rounded to the exponent of b.
func (c *Calculation) Quantize(a, b Decimal) Decimal {
	switch {
	case a.IsNaN() || b.IsNaN():
		return c.propagate(a, b)
	case a.Kind == Infinite && b.Kind == Infinite:
		return a
	case a.Kind != b.Kind || b.Exponent > c.MaxExponent || b.Exponent < c.Tiny() || !a.IsZero() && a.Adjusted()-b.Exponent >= c.Precision:
		return c.Invalid(0)
	}
	result, inexact := c.rescale(a, b.Exponent, c.Rounding)
	if result.coefficient.digits() > c.Precision || result.Adjusted() > c.MaxExponent {
		return c.Invalid(0)
	}
	c.noteRounding(a, result, inexact)
	return c.Round(result)
}

func (c *Calculation) noteRounding(before, after Decimal, inexact bool) {
	if after.Exponent > before.Exponent && !before.IsZero() {
		c.Raised |= Rounded
	}
	if inexact {
		c.Raised |= Inexact
	}
}

// ToIntegralExact returns d rounded to a whole number.
func (c *Calculation) ToIntegralExact(d Decimal) Decimal {
	if d.IsNaN() {
		return c.propagate(d)
	} else if d.Exponent >= 0 {
		return d
	}
	result, inexact := c.rescale(d, 0, c.Rounding)
	c.noteRounding(d, result, inexact)
	return result
}

// ToIntegral is ToIntegralExact without the signals of rounding.
func (c *Calculation) ToIntegral(d Decimal) Decimal {
	d = c.ToIntegralExact(d)
	c.Raised &^= Inexact | Rounded
	return d
}

// Whole returns a finite d rounded to the exponent zero.
func (c *Calculation) Whole(d Decimal, rounding Rounding) Decimal {
	d, _ = c.rescale(d, 0, rounding)
	return d
}

// isWhole reports whether a finite d is a whole number, and whether it is an odd one.
func (c *Calculation) isWhole(d Decimal) (whole, odd bool) {
	if d.Exponent > 0 {
		return true, false
	}
	d, inexact := c.rescale(d, 0, RoundDown)
	return !inexact, !inexact && d.coefficient.isOdd()
}

// Normalize returns d rounded, without zeros at its end.
func (c *Calculation) Normalize(d Decimal) Decimal {
	if d.IsNaN() {
		return c.propagate(d)
	}
	switch d = c.Round(d); {
	case d.Kind == Infinite || d.IsZero():
		d.Exponent = 0
		return d
	case c.Clamp:
		return c.towards(d, c.Top())
	}
	return c.towards(d, c.MaxExponent)
}

// LogB returns the exponent of the leading digit.
func (c *Calculation) LogB(d Decimal) Decimal {
	switch {
	case d.IsNaN():
		return c.propagate(d)
	case d.Kind == Infinite:
		return infinity(false)
	case d.IsZero():
		c.Raised |= DivisionByZero
		return infinity(true)
	}
	return c.Round(FromInt(d.Adjusted()))
}

// count returns an operand that must be written as a whole number, of at most the given size.
func (d Decimal) count(most int64) (n int64, ok bool) {
	if n = int64(d.coefficient.low); d.Negative {
		n = -n
	}
	return n, d.Kind == Finite && d.Exponent == 0 && d.coefficient.cmp(naturalOf(uint64(most))) <= 0
}

// ScaleB returns a times ten to the power b.
func (c *Calculation) ScaleB(a, b Decimal) Decimal {
	switch n, ok := b.count(2 * (c.MaxExponent + c.Precision)); {
	case a.IsNaN() || b.IsNaN():
		return c.propagate(a, b)
	case !ok:
		return c.Invalid(0)
	case a.Kind == Finite:
		a.Exponent += n
	}
	return c.Round(a)
}

// neighbour returns the nearest number of the context above or below d. It signals nothing.
func (c *Calculation) neighbour(d Decimal, below bool) Decimal {
	switch {
	case d.IsNaN():
		return c.propagate(d)
	case d.Kind == Infinite && d.Negative == below:
		return d
	case d.Kind == Infinite:
		return c.largest(d.Negative)
	}
	if c.Rounding = RoundCeiling; below {
		c.Rounding = RoundFloor
	}
	result := c.Round(d)
	if c.Raised&Inexact == 0 {
		result = c.Add(d, Decimal{naturalOf(1), c.Tiny() - 1, below, Finite})
	}
	c.Raised = 0
	return result
}

// NextPlus returns the smallest number of the context that is greater than d.
func (c *Calculation) NextPlus(d Decimal) Decimal { return c.neighbour(d, false) }

// NextMinus returns the largest number of the context that is less than d.
func (c *Calculation) NextMinus(d Decimal) Decimal { return c.neighbour(d, true) }

// NextToward returns the number of the context next to a in the direction of b.
func (c *Calculation) NextToward(a, b Decimal) Decimal {
	if a.IsNaN() || b.IsNaN() {
		return c.propagate(a, b)
	}
	order := c.Order(a, b)
	if order == 0 {
		return a.WithSign(b.Negative)
	}
	result := c.neighbour(a, order > 0)
	if result.Kind == Infinite {
		c.Raised |= Overflow | Inexact | Rounded
	} else if result.Adjusted() < c.MinExponent {
		if c.Raised |= Underflow | Subnormal | Inexact | Rounded; result.IsZero() {
			c.Raised |= Clamped
		}
	}
	return result
}
