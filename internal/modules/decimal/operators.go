package decimal

import (
	"github.com/krait/krait/internal/decimal"
	"github.com/krait/krait/internal/object"
)

// operate applies an operator in the current context.
func operate(t *object.Thread, op object.BinaryOp, left, right object.Value) (object.Value, error) {
	if result := operateShort(t, op, left, right); !result.IsNull() {
		return result, nil
	}
	a, first := operandOf(left)
	b, second := operandOf(right)
	if !first || !second {
		return object.NotImplemented, nil
	}
	c, err := current(t)
	if err != nil {
		return object.Null, err
	}
	switch k := c.begin(t); op {
	case object.Add:
		return k.result(k.Add(a, b))
	case object.Subtract:
		return k.result(k.Subtract(a, b))
	case object.Multiply:
		return k.result(k.Multiply(a, b))
	case object.TrueDivide:
		return k.result(k.Divide(a, b))
	case object.FloorDivide:
		return k.result(k.DivideWhole(a, b))
	case object.Modulo:
		return k.result(k.Remainder(a, b))
	case object.DivMod:
		return c.divMod(t, operand{a}, operand{b})
	}
	return c.power(t, operand{a}, operand{b}, object.None)
}

// shortOf converts a plain Decimal or an immediate int, if it is short.
func shortOf(v object.Value) (decimal.Short, bool) {
	if n := v.SmallInt(); v.IsSmallInt() {
		return decimal.Short{Coefficient: uint64(max(n, -n)), Negative: n < 0}, true
	} else if v.Is(decimalType) {
		return object.Cast[number](v).Short()
	}
	return decimal.Short{}, false
}

// operateShort returns Null unless the result is short and exact.
func operateShort(t *object.Thread, op object.BinaryOp, left, right object.Value) object.Value {
	a, first := shortOf(left)
	b, second := shortOf(right)
	exact, quotient := false, decimal.Short{}
	switch {
	case !first || !second:
	case op == object.Add || op == object.Subtract:
		b.Negative = b.Negative != (op == object.Subtract)
		a, exact = a.Add(b)
	case op == object.Multiply:
		a, exact = a.Multiply(b)
	case op == object.FloorDivide:
		a, _, exact = a.DivMod(b)
	case op == object.Modulo:
		quotient, a, exact = a.DivMod(b)
	}
	if exact {
		if c, err := current(t); err == nil && c.Holds(a) && (op != object.Modulo || c.Holds(quotient)) {
			return boxShort(decimalType, a)
		}
	}
	return object.Null
}

// quantizeShort returns Null unless the number and the result are short, and nothing traps.
func (c *context) quantizeShort(v object.Value, exponent int64, rounding decimal.Rounding) object.Value {
	if s, ok := shortOf(v); ok && -decimal.Limit <= exponent && exponent <= decimal.Limit {
		if s, raised, ok := s.Quantize(exponent, rounding); ok && c.Holds(s) && raised&c.traps == 0 {
			c.flags |= raised
			return boxShort(decimalType, s)
		}
	}
	return object.Null
}

//py:operator Decimal.__add__
func add(t *object.Thread, a, b object.Value) (object.Value, error) {
	return operate(t, object.Add, a, b)
}

//py:operator Decimal.__sub__
func subtract(t *object.Thread, a, b object.Value) (object.Value, error) {
	return operate(t, object.Subtract, a, b)
}

//py:operator Decimal.__mul__
func multiply(t *object.Thread, a, b object.Value) (object.Value, error) {
	return operate(t, object.Multiply, a, b)
}

//py:operator Decimal.__truediv__
func divide(t *object.Thread, a, b object.Value) (object.Value, error) {
	return operate(t, object.TrueDivide, a, b)
}

//py:operator Decimal.__floordiv__
func divideWhole(t *object.Thread, a, b object.Value) (object.Value, error) {
	return operate(t, object.FloorDivide, a, b)
}

//py:operator Decimal.__mod__
func remainder(t *object.Thread, a, b object.Value) (object.Value, error) {
	return operate(t, object.Modulo, a, b)
}

//py:operator Decimal.__divmod__
func divMod(t *object.Thread, a, b object.Value) (object.Value, error) {
	return operate(t, object.DivMod, a, b)
}

//py:operator Decimal.__pow__
func power(t *object.Thread, a, b object.Value) (object.Value, error) {
	return operate(t, object.Power, a, b)
}

//py:slot Decimal.PowerMod
func powerMod(t *object.Thread, base, exponent, modulus object.Value) (object.Value, error) {
	a, first := operandOf(base)
	b, second := operandOf(exponent)
	if _, third := operandOf(modulus); !first || !second || !third {
		return object.NotImplemented, nil
	}
	c, err := current(t)
	if err != nil {
		return object.Null, err
	}
	return c.power(t, operand{a}, operand{b}, modulus)
}

// power returns a to the power b. With modulo, all must be whole, and the result is the exact remainder.
//
//py:method Context.power(a, b, modulo=None)
func (c *context) power(t *object.Thread, a, b operand, modulo object.Value) (object.Value, error) {
	k := c.begin(t)
	if modulo.IsNone() {
		return k.result(k.Power(a.Decimal, b.Decimal))
	}
	modulus, ok := operandOf(modulo)
	if !ok {
		return object.Null, unsupported(modulo)
	}
	return k.result(k.PowerModulo(a.Decimal, b.Decimal, modulus))
}

// divMod returns the whole quotient and the remainder.
//
//py:method Context.divmod(x, y, /)
func (c *context) divMod(t *object.Thread, a, b operand) (object.Value, error) {
	k := c.begin(t)
	quotient, rest := k.DivideWhole(a.Decimal, b.Decimal), k.Remainder(a.Decimal, b.Decimal)
	return object.NewPair(box(decimalType, quotient), box(decimalType, rest)).Value(), k.err()
}

// withSign is the unary operators, which round. A NaN keeps its sign.
func (n *number) withSign(t *object.Thread, negative bool) (object.Value, error) {
	c, err := current(t)
	if err != nil {
		return object.Null, err
	}
	if s, ok := n.Short(); ok && s.Coefficient != 0 && c.Holds(s) {
		s.Negative = negative
		return boxShort(decimalType, s), nil
	}
	k, d := c.begin(t), n.Decimal
	if !d.IsNaN() {
		d.Negative = negative
	}
	return k.result(k.Plus(d))
}

//py:slot Decimal.__neg__
func (n *number) negate(t *object.Thread) (object.Value, error) {
	return n.withSign(t, !n.Negative)
}

//py:slot Decimal.__pos__
func (n *number) plus(t *object.Thread) (object.Value, error) { return n.withSign(t, n.Negative) }

//py:slot Decimal.__abs__
func (n *number) abs(t *object.Thread) (object.Value, error) { return n.withSign(t, false) }

//py:slot Decimal.Compare
func (n *number) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	a, first := n.Short()
	if b, second := shortOf(other); first && second {
		if order, ok := a.Order(b); ok {
			return object.Bool(op.Holds(order)), nil
		}
	}
	c, err := current(t)
	if err != nil {
		return object.Null, err
	}
	k, denominator := c.begin(t), decimal.FromInt(1)
	d, ok := operandOf(other)
	if !ok {
		if d, denominator, ok, err = k.comparand(other, op); !ok {
			return object.NotImplemented, err
		}
	}
	if !n.IsNaN() && !d.IsNaN() {
		return object.Bool(op.Holds(k.OrderRatio(n.Decimal, d, denominator))), k.Err
	}
	if !op.IsEquality() || n.Kind == decimal.SignalingNaN || d.Kind == decimal.SignalingNaN {
		k.Invalid(0)
	}
	return object.Bool(op == object.NotEqual), k.err()
}

// comparand converts a float, a real complex or a fraction to a numerator and a denominator.
func (k *task) comparand(v object.Value, op object.CompareOp) (numerator, denominator decimal.Decimal, ok bool, err error) {
	t, one := k.thread, decimal.FromInt(1)
	if z, isComplex := v.AsComplex(); isComplex && op.IsEquality() && imag(z.Complex) == 0 {
		v = object.Float(real(z.Complex))
	}
	if v.IsFloat() {
		if k.context.flags |= decimal.FloatOperation; !op.IsEquality() {
			err = k.context.signal(t, decimal.FloatOperation)
		}
		return k.FromFloat(v.Float()), one, err == nil, err
	}
	if ok, err = t.IsInstance(v, environments.Of(t).rational); !ok || err != nil {
		return one, one, false, err
	}
	var parts [2]operand
	for i, name := range [...]string{"numerator", "denominator"} {
		part, err := t.GetAttr(v, object.Intern(name))
		if err == nil {
			part, err = t.Index(part)
		}
		if err != nil {
			return one, one, false, err
		}
		parts[i].Decimal, _ = operandOf(part)
	}
	return parts[0].Decimal, parts[1].Decimal, true, nil
}
