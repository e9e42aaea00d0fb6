package decimal

import "testing"

type unbounded struct{}

func (unbounded) Reserve(int) error { return nil }
func (unbounded) Poll() error       { return nil }

func TestOperations(t *testing.T) {
	type binary = func(*Calculation, Decimal, Decimal) Decimal
	unary := func(f func(*Calculation, Decimal) Decimal) binary {
		return func(c *Calculation, a, _ Decimal) Decimal { return f(c, a) }
	}
	const lossy = Inexact | Rounded
	for _, step := range []struct {
		operation  binary
		a, b, want string
		signals    Signals
	}{
		{(*Calculation).Add, "1.30", "1.2", "2.50", 0}, {(*Calculation).Subtract, "1e50", "1", "1.00000000E+50", lossy},
		{(*Calculation).Divide, "2.40", "2", "1.20", 0}, {(*Calculation).Divide, "2", "3", "0.666666667", lossy},
		{(*Calculation).Divide, "-1", "0", "-Infinity", DivisionByZero}, {(*Calculation).RemainderNear, "11", "3", "-1", 0},
		{(*Calculation).Multiply, "1e-99", "1.5e-8", "2E-107", lossy | Subnormal | Underflow},
		{(*Calculation).Quantize, "2.675", "0.01", "2.68", lossy}, {(*Calculation).Rotate, "34", "8", "400000003", 0},
		{(*Calculation).Power, "4", "0.5", "2.00000000", lossy}, {(*Calculation).Power, "-2.0", "3", "-8.000", 0},
		{(*Calculation).Power, "10", "100", "Infinity", lossy | Overflow}, {(*Calculation).Max, "sNaN7", "1", "NaN7", InvalidOperation},
		{unary((*Calculation).Exp), "1", "0", "2.71828183", lossy}, {unary((*Calculation).Ln), "10", "0", "2.30258509", lossy},
		{unary((*Calculation).Sqrt), "0.0144", "0", "0.12", 0}, {unary((*Calculation).NextMinus), "1", "0", "0.999999999", 0},
	} {
		c := &Calculation{Context: Context{Precision: 9, MinExponent: -99, MaxExponent: 99, Rounding: RoundHalfEven}, Host: unbounded{}}
		got := c.Append(nil, step.operation(c, c.Parse(step.a), c.Parse(step.b)), General, 'E')
		if string(got) != step.want || c.Raised != step.signals {
			t.Errorf("%s and %s gave %s with signals %b, want %s", step.a, step.b, got, c.Raised, step.want)
		}
	}
}
