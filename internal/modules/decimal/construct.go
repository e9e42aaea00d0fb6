package decimal

import (
	"math"
	"strconv"
	"strings"

	"github.com/krait/krait/internal/decimal"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/numeral"
)

// A decimal floating-point number, made exactly from a string, an int, a float or a tuple (sign, digits, exponent).
// The context only decides what a malformed string does.
var decimalType = object.Define[number]("decimal.Decimal", nil, object.Subclassable)

type number struct {
	object.Object
	decimal.Decimal
}

func box(cls *object.Type, d decimal.Decimal) object.Value {
	n := object.New[number](cls)
	n.Decimal = d
	return n.Value()
}

func boxShort(cls *object.Type, s decimal.Short) object.Value {
	n := object.New[number](cls)
	n.SetShort(s)
	return n.Value()
}

// operandOf converts a Decimal or an int.
func operandOf(v object.Value) (d decimal.Decimal, ok bool) {
	if n, ok := object.As[number](v, decimalType); ok {
		return n.Decimal, true
	} else if w, ok := v.AsWide(); ok {
		return decimal.FromWide(w), true
	} else if v.IsInt() {
		return decimal.FromBig(v.Big()), true
	}
	return d, false
}

func unsupported(v object.Value) error {
	return object.TypeError.Errorf("conversion from %s to Decimal is not supported", v.TypeName())
}

// An operand is an argument that is a Decimal or an int.
type operand struct{ decimal.Decimal }

func (o *operand) FromPython(_ *object.Thread, v object.Value) error {
	var ok bool
	if o.Decimal, ok = operandOf(v); !ok {
		return unsupported(v)
	}
	return nil
}

// convert reads anything that a constructor takes, without rounding it.
func (k *task) convert(v object.Value, lenient bool) (decimal.Decimal, error) {
	if s, ok := v.AsStr(); ok {
		text := numeral.ASCII(s)
		if lenient {
			text = strings.ReplaceAll(strings.Trim(text, " \t\n\v\f\r\x1c\x1d\x1e\x1f"), "_", "")
		}
		return k.Parse(text), nil
	}
	if d, ok := operandOf(v); ok {
		return d, nil
	}
	switch v.Kind() {
	case object.KindFloat:
		return k.FromFloat(v.Float()), k.context.signal(k.thread, decimal.FloatOperation)
	case object.KindTuple, object.KindList:
		text, err := tupleText(k.thread, v)
		return k.Parse(text), err
	}
	return decimal.Decimal{}, unsupported(v)
}

// tupleText writes out (sign, digits, exponent).
func tupleText(t *object.Thread, v object.Value) (string, error) {
	parts, err := t.Items(v)
	if err != nil {
		return "", err
	} else if len(parts) != 3 {
		return "", object.ValueError.Errorf("argument must be a sequence of length 3")
	}
	signBit, digitList, exponent := parts[0], parts[1], parts[2]
	sign, ok := signBit.AsInt()
	if !ok || sign&^1 != 0 {
		return "", object.ValueError.Errorf("sign must be an integer with the value 0 or 1")
	}
	digits, err := digitsText(t, digitList)
	if err != nil {
		return "", err
	}
	prefix := "+-"[sign : sign+1]
	if code, ok := exponent.AsStr(); ok {
		switch code.Text() {
		case "F":
			return prefix + "Inf", nil
		case "n":
			return prefix + "NaN" + digits, nil
		case "N":
			return prefix + "sNaN" + digits, nil
		}
		return "", object.ValueError.Errorf("string argument in the third position must be 'F', 'n' or 'N'")
	} else if !exponent.IsInt() {
		return "", object.ValueError.Errorf("exponent must be an integer")
	}
	power, err := t.ToInt(exponent)
	return prefix + "0" + digits + "E" + strconv.Itoa(power), err
}

func digitsText(t *object.Thread, v object.Value) (string, error) {
	malformed := object.ValueError.Errorf("coefficient must be a tuple of digits")
	if kind := v.Kind(); kind != object.KindTuple && kind != object.KindList {
		return "", malformed
	}
	var digits []byte
	err := t.ForEach(v, func(item object.Value) error {
		digit, ok := item.AsInt()
		if digits = append(digits, '0'+byte(digit)); !ok || uint(digit) > 9 {
			return malformed
		}
		return nil
	})
	return string(digits), err
}

//py:slot Decimal.__new__(value='0', context=None)
func newNumber(t *object.Thread, cls *object.Type, v object.Value, c optionalContext) (object.Value, error) {
	if cls == decimalType && v.Is(cls) {
		return v, nil
	}
	short, isShort := shortOf(v)
	if s, ok := v.AsStr(); ok {
		short, isShort = decimal.ParseShort(s.Text())
	}
	if isShort {
		return boxShort(cls, short), nil
	}
	k := c.begin(t)
	k.Context = decimal.Widest
	d, err := k.convert(v, true)
	if err != nil {
		return object.Null, err
	}
	if d.Kind == decimal.Finite && (d.Exponent < k.Tiny() || d.Exponent > math.MaxInt32 && d.Adjusted() > k.MaxExponent) {
		d = k.Invalid(0)
	}
	return box(cls, d), k.err()
}

// create returns a Decimal rounded to this context. A string may not have spaces or underscores.
//
//py:method Context.create_decimal(num='0', /)
func (c *context) create(t *object.Thread, v object.Value) (object.Value, error) {
	k := c.begin(t)
	d, err := k.convert(v, false)
	if err != nil {
		return object.Null, err
	}
	if d.IsNaN() && int64(len(k.AppendDigits(nil, d))) > c.Precision-int64(c.clampBit()) {
		d = k.Invalid(decimal.ConversionSyntax)
	}
	return k.result(k.Round(d))
}

// exactly converts a float or an int.
func exactly(t *object.Thread, v object.Value) (decimal.Decimal, error) {
	if d, _ := operandOf(v); v.IsInt() {
		return d, nil
	} else if !v.IsFloat() {
		return d, object.TypeError.Errorf("argument must be int or float")
	}
	c := exact(t)
	return c.FromFloat(v.Float()), c.Err
}

// exact starts a calculation that does not round and has no context to signal to.
func exact(t *object.Thread) *decimal.Calculation {
	return &decimal.Calculation{Context: decimal.Widest, Host: t}
}

// createFromFloat returns a float or an int, rounded to this context.
//
//py:method Context.create_decimal_from_float(f, /)
func (c *context) createFromFloat(t *object.Thread, v object.Value) (object.Value, error) {
	d, err := exactly(t, v)
	if err != nil {
		return object.Null, err
	}
	k := c.begin(t)
	return k.result(k.Round(d))
}

func construct(t *object.Thread, cls *object.Type, d decimal.Decimal) (object.Value, error) {
	if cls == decimalType {
		return box(cls, d), nil
	}
	return t.Call(cls.Value(), box(decimalType, d))
}

// fromFloat returns the exact value of a float or an int, which for 0.1 has 55 digits.
//
//py:classmethod Decimal.from_float(f, /)
func fromFloat(t *object.Thread, cls *object.Type, v object.Value) (object.Value, error) {
	d, err := exactly(t, v)
	if err != nil {
		return object.Null, err
	}
	return construct(t, cls, d)
}

// fromNumber returns the exact value of a Decimal, a float or an int.
//
//py:classmethod Decimal.from_number(number, /)
func fromNumber(t *object.Thread, cls *object.Type, v object.Value) (object.Value, error) {
	switch d, ok := operandOf(v); {
	case cls == decimalType && v.Is(cls):
		return v, nil
	case ok:
		return construct(t, cls, d)
	case v.IsFloat():
		return fromFloat(t, cls, v)
	}
	return object.Null, unsupported(v)
}

// itself returns the number, which never changes.
//
//py:method Decimal.__copy__()
//py:method Decimal.canonical()
//py:method Decimal.conjugate()
//py:getter Decimal.real
func (n *number) itself() *number { return n }

//py:method Decimal.__deepcopy__(memo, /)
func (n *number) deepCopy(object.Value) *number { return n }

// imaginaryPart is zero.
//
//py:getter Decimal.imag
func (n *number) imaginaryPart() object.Value { return box(decimalType, decimal.Decimal{}) }

// canonical returns the Decimal that it is given, since each has only one encoding.
//
//py:method Context.canonical(x, /)
func (c *context) canonical(n *number) *number { return n }

// isCanonical returns True for any Decimal.
//
//py:method Context.is_canonical(x, /)
func (c *context) isCanonical(*number) bool { return true }

// isCanonical returns True.
//
//py:method Decimal.is_canonical()
func (n *number) isCanonical() bool { return true }

// radix returns Decimal(10).
//
//py:method Decimal.radix()
//py:method Context.radix()
func radix(object.Value) object.Value { return box(decimalType, decimal.FromInt(10)) }
