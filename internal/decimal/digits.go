package decimal

import "bytes"

// The operations that treat a coefficient as a row of as many digits as the precision.

func (c *Calculation) lastDigits(n natural, count int64) natural {
	_, n = c.split(n, count)
	return n
}

// logical combines the digits of two whole numbers that are written in ones and zeros.
func (c *Calculation) logical(a, b Decimal, combine func(x, y bool) bool) Decimal {
	x, y := c.appendDigits(nil, a.coefficient), c.appendDigits(nil, b.coefficient)
	if a.Kind != Finite || b.Kind != Finite || a.Negative || b.Negative || a.Exponent != 0 || b.Exponent != 0 ||
		bytes.ContainsAny(x, "23456789") || bytes.ContainsAny(y, "23456789") {
		return c.Invalid(0)
	}
	result := bytes.Repeat([]byte("0"), min(max(len(x), len(y)), int(c.Precision)))
	for i := 1; i <= len(result); i++ {
		if combine(i <= len(x) && x[len(x)-i] == '1', i <= len(y) && y[len(y)-i] == '1') {
			result[len(result)-i] = '1'
		}
	}
	return Decimal{coefficient: c.parseDigits(string(result))}
}

// And returns the digits that are one in both operands.
func (c *Calculation) And(a, b Decimal) Decimal {
	return c.logical(a, b, func(x, y bool) bool { return x && y })
}

// Or returns the digits that are one in either operand.
func (c *Calculation) Or(a, b Decimal) Decimal {
	return c.logical(a, b, func(x, y bool) bool { return x || y })
}

// Xor returns the digits that are one in just one operand.
func (c *Calculation) Xor(a, b Decimal) Decimal {
	return c.logical(a, b, func(x, y bool) bool { return x != y })
}

// Invert exchanges ones and zeros.
func (c *Calculation) Invert(d Decimal) Decimal {
	ones, _ := c.divMod(c.powerOfTen(c.Precision), naturalOf(9))
	return c.Xor(d, Decimal{coefficient: ones})
}

// Shift moves the digits of a to the left by b places, or to the right if that is negative.
func (c *Calculation) Shift(a, b Decimal) Decimal { return c.move(a, b, false) }

// Rotate is Shift with the digits that leave one end coming in at the other.
func (c *Calculation) Rotate(a, b Decimal) Decimal { return c.move(a, b, true) }

func (c *Calculation) move(a, b Decimal, wrap bool) Decimal {
	places, ok := b.count(c.Precision)
	switch {
	case a.IsNaN() || b.IsNaN():
		return c.propagate(a, b)
	case !ok:
		return c.Invalid(0)
	case a.Kind == Infinite:
		return a
	}
	cut := c.Precision - places
	if places < 0 {
		cut = -places
	}
	leading, trailing := c.split(c.lastDigits(a.coefficient, c.Precision), cut)
	if a.coefficient = (natural{}); wrap || places < 0 {
		a.coefficient = leading
	}
	if wrap || places >= 0 {
		a.coefficient = a.coefficient.add(c.pad(trailing, c.Precision-cut))
	}
	return a
}
