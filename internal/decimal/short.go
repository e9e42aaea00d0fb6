package decimal

import (
	"cmp"
	"math/bits"
)

// Most arithmetic is on amounts of a few digits, and needs no rounding. These methods do such work in
// words, without a Calculation, and report false for anything else.

// A Short is a finite number whose coefficient is one word.
type Short struct {
	Coefficient uint64
	Exponent    int64
	Negative    bool
}

// Short returns d as a Short, if it is one.
func (d *Decimal) Short() (Short, bool) {
	return Short{d.coefficient.low, d.Exponent, d.Negative}, d.Kind == Finite && d.coefficient.high == 0 && d.coefficient.long == nil
}

// SetShort gives a zero d its value.
func (d *Decimal) SetShort(s Short) {
	d.coefficient.low, d.Exponent, d.Negative = s.Coefficient, s.Exponent, s.Negative
}

// Holds reports whether rounding to the context is sure to leave s alone, and to signal nothing.
func (c *Context) Holds(s Short) bool {
	precision := c.Precision
	return s.Coefficient < wordPowers[min(precision, wordDigits)] && s.Exponent >= c.MinExponent && s.Exponent <= c.MaxExponent-precision
}

// lowered returns s with an exponent that is not higher.
func (s Short) lowered(exponent int64) (Short, bool) {
	zeros := uint64(s.Exponent - exponent)
	high, low := bits.Mul64(s.Coefficient, wordPowers[min(zeros, wordDigits)])
	return Short{low, exponent, s.Negative}, high == 0 && zeros <= wordDigits
}

func align(a, b Short) (_, _ Short, ok bool) {
	if a.Exponent == b.Exponent {
		return a, b, true
	} else if a.Exponent > b.Exponent {
		a, ok = a.lowered(b.Exponent)
	} else {
		b, ok = b.lowered(a.Exponent)
	}
	return a, b, ok
}

// Add returns s + other exactly. The sign of a difference of zero depends on the context, so that is declined.
func (s Short) Add(other Short) (Short, bool) {
	a, b, ok := align(s, other)
	switch x, y := a.Coefficient, b.Coefficient; {
	case a.Negative == b.Negative:
		return Short{x + y, a.Exponent, a.Negative}, ok && x+y >= x
	case x < y:
		return Short{y - x, a.Exponent, b.Negative}, ok
	default:
		return Short{x - y, a.Exponent, a.Negative}, ok && x != y
	}
}

// Multiply returns s * other exactly.
func (s Short) Multiply(other Short) (Short, bool) {
	high, low := bits.Mul64(s.Coefficient, other.Coefficient)
	return Short{low, s.Exponent + other.Exponent, s.Negative != other.Negative}, high == 0
}

// DivMod returns the whole part of s / other, and what is left.
func (s Short) DivMod(other Short) (quotient, remainder Short, ok bool) {
	a, b, ok := align(s, other)
	if !ok || b.Coefficient == 0 {
		return quotient, remainder, false
	}
	return Short{a.Coefficient / b.Coefficient, 0, a.Negative != b.Negative}, Short{a.Coefficient % b.Coefficient, a.Exponent, a.Negative}, true
}

// AppendPlain appends s as str writes it, provided that this has no exponent.
func (s Short) AppendPlain(dst []byte) (_ []byte, ok bool) {
	const mostZeros = 5 // after the point
	if s.Exponent > 0 || s.Exponent < -wordDigits || s.Exponent < -mostZeros-1 && s.Coefficient < wordPowers[-s.Exponent-mostZeros-1] {
		return dst, false
	}
	var text [len("-0.") + wordDigits + 1]byte
	at := len(text)
	for n, places := s.Coefficient, -s.Exponent; n > 0 || places >= 0; n, places = n/10, places-1 {
		at--
		if text[at] = '0' + byte(n%10); places == 1 {
			at--
			text[at] = '.'
		}
	}
	if s.Negative {
		dst = append(dst, '-')
	}
	return append(dst, text[at:]...), true
}

// smallPower is Power for a small natural exponent, if the result needs no rounding.
func (c *Calculation) smallPower(x, y Decimal) (result Decimal, ok bool) {
	base, ok := x.Short()
	n, isCount := y.count(64)
	if !ok || !isCount || n < 1 || base.Coefficient == 0 || !c.Holds(base) {
		return result, false
	}
	power := base
	for ; ok && n > 1; n-- {
		power, ok = power.Multiply(base)
		ok = ok && c.Holds(power)
	}
	result.SetShort(power)
	return result, ok
}

// Order is [Calculation.Order].
func (s Short) Order(other Short) (int, bool) {
	a, b, ok := align(s, other)
	order := cmp.Compare(a.Coefficient, b.Coefficient)
	if a.Negative != b.Negative && a.Coefficient|b.Coefficient != 0 {
		order = 1
	}
	if a.Negative {
		order = -order
	}
	return order, ok
}

// Quantize is [Calculation.Quantize] for the roundings that are not directed.
func (s Short) Quantize(exponent int64, rounding Rounding) (_ Short, raised Signals, ok bool) {
	dropped := exponent - s.Exponent
	if dropped <= 0 {
		s, ok = s.lowered(exponent)
		return s, 0, ok
	}
	if dropped >= wordDigits || s.Coefficient == 0 || rounding != RoundHalfEven && rounding != RoundHalfUp && rounding != RoundDown {
		return s, 0, false
	}
	unit := wordPowers[dropped]
	kept, rest := s.Coefficient/unit, s.Coefficient%unit
	if rounding != RoundDown && (2*rest > unit || 2*rest == unit && (rounding == RoundHalfUp || kept%2 == 1)) {
		kept++
	}
	if raised = Rounded; rest != 0 {
		raised |= Inexact
	}
	return Short{kept, exponent, s.Negative}, raised, true
}

// ParseShort reads digits with an optional minus sign and point.
func ParseShort(text string) (s Short, ok bool) {
	if s.Negative = text != "" && text[0] == '-'; s.Negative {
		text = text[1:]
	}
	point := -1
	for i := 0; i < len(text) && len(text) <= wordDigits; i++ {
		switch c := text[i]; {
		case c-'0' <= 9:
			s.Coefficient, ok = s.Coefficient*10+uint64(c-'0'), true
		case c == '.' && point < 0:
			point, s.Exponent = i, int64(i+1-len(text))
		default:
			return s, false
		}
	}
	return s, ok
}
