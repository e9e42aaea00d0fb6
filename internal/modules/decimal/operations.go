package decimal

import (
	"slices"
	"strings"

	"github.com/krait/krait/internal/decimal"
	"github.com/krait/krait/internal/object"
)

// Most operations are a method of Context, and also a method of Decimal that takes the context as an
// option. So they are listed once here, and their methods are made from the list.

type (
	calculation      = decimal.Calculation
	unaryOperation   = func(*calculation, decimal.Decimal) decimal.Decimal
	binaryOperation  = func(*calculation, decimal.Decimal, decimal.Decimal) decimal.Decimal
	ternaryOperation = func(*calculation, decimal.Decimal, decimal.Decimal, decimal.Decimal) decimal.Decimal
	query            = func(*task, decimal.Decimal) (object.Value, error)
	relation         = func(a, b decimal.Decimal) bool
	property         = func(decimal.Decimal) bool
)

// A form says what a Decimal's method takes after its operands.
type form uint8

const (
	withContext  form = iota
	withRounding      // and then a context
	bare
	contextOnly // Decimal has no such method
)

type operation struct {
	name     string
	form     form
	function any // of one of the types above
	doc      string
}

var operations = [...]operation{
	{"abs", contextOnly, (*calculation).Abs, "Returns the absolute value, rounded."},
	{"plus", contextOnly, (*calculation).Plus, "Returns +x, which is x rounded."},
	{"minus", contextOnly, (*calculation).Minus, "Returns -x, rounded."},
	{"_apply", contextOnly, (*calculation).Round, "Returns x rounded, and signals nothing for a NaN."},
	{"add", contextOnly, (*calculation).Add, "Returns x + y."},
	{"subtract", contextOnly, (*calculation).Subtract, "Returns x - y."},
	{"multiply", contextOnly, (*calculation).Multiply, "Returns x * y."},
	{"divide", contextOnly, (*calculation).Divide, "Returns x / y."},
	{"divide_int", contextOnly, (*calculation).DivideWhole, "Returns the whole part of x / y."},
	{"remainder", contextOnly, (*calculation).Remainder, "Returns what divide_int leaves, which has the sign of x."},
	{"remainder_near", withContext, (*calculation).RemainderNear, "Returns the difference from the nearest multiple of the second operand."},
	{"fma", withContext, (*calculation).MultiplyAdd, "Returns the product of the first two operands plus the third, rounded once." +
		"\n\n>>> Decimal(4).fma(5, 6)\nDecimal('26')"},
	{"sqrt", withContext, (*calculation).Sqrt, "Returns the square root."},
	{"exp", withContext, (*calculation).Exp, "Returns e to the power of the number."},
	{"ln", withContext, (*calculation).Ln, "Returns the natural logarithm."},
	{"log10", withContext, (*calculation).Log10, "Returns the logarithm to base 10."},
	{"logb", withContext, (*calculation).LogB, "Returns the exponent of the first digit."},
	{"scaleb", withContext, (*calculation).ScaleB, "Returns the first operand times 10 to the power of the second."},
	{"normalize", withContext, (*calculation).Normalize, "Returns the number rounded, without zeros at its end."},
	{"quantize", withRounding, (*calculation).Quantize, "Returns the first operand rounded to the exponent of the second." +
		"\n\n>>> Decimal('2.679').quantize(Decimal('0.01'))\nDecimal('2.68')"},
	{"to_integral", withRounding, (*calculation).ToIntegral, "Is another name for to_integral_value."},
	{"to_integral_value", withRounding, (*calculation).ToIntegral, "Returns the number rounded to a whole one."},
	{"to_integral_exact", withRounding, (*calculation).ToIntegralExact, "Is to_integral_value, but signals Inexact and Rounded."},
	{"next_plus", withContext, (*calculation).NextPlus, "Returns the next greater number of the context."},
	{"next_minus", withContext, (*calculation).NextMinus, "Returns the next smaller number of the context."},
	{"next_toward", withContext, (*calculation).NextToward, "Returns the number next to the first operand, towards the second."},
	{"compare", withContext, (*calculation).Compare, "Returns -1, 0 or 1 as a Decimal, or a NaN if either operand is one."},
	{"compare_signal", withContext, (*calculation).CompareSignal, "Is compare, but signals for any NaN."},
	{"compare_total", withContext, (*calculation).CompareTotal, "Compares representations, and so tells 1.0 from 1 and orders NaNs." +
		"\n\n>>> Decimal('1.0').compare_total(1)\nDecimal('-1')"},
	{"compare_total_mag", withContext, (*calculation).CompareTotalMagnitude, "Is compare_total without the signs."},
	{"max", withContext, (*calculation).Max, "Returns the greater operand. A number beats a quiet NaN."},
	{"min", withContext, (*calculation).Min, "Returns the lesser operand. A number beats a quiet NaN."},
	{"max_mag", withContext, (*calculation).MaxMagnitude, "Returns the operand further from zero."},
	{"min_mag", withContext, (*calculation).MinMagnitude, "Returns the operand nearer to zero."},
	{"logical_and", withContext, (*calculation).And, "Returns the digits that are 1 in both operands."},
	{"logical_or", withContext, (*calculation).Or, "Returns the digits that are 1 in either operand."},
	{"logical_xor", withContext, (*calculation).Xor, "Returns the digits that are 1 in just one operand."},
	{"logical_invert", withContext, (*calculation).Invert, "Exchanges the digits 0 and 1."},
	{"shift", withContext, (*calculation).Shift, "Moves the digits to the left by the second operand, or to the right if it is negative."},
	{"rotate", withContext, (*calculation).Rotate, "Is shift, with the digits that leave one end coming in at the other."},
	{"copy_decimal", contextOnly, func(_ *calculation, d decimal.Decimal) decimal.Decimal { return d }, "Returns x, not rounded."},
	{"copy_abs", bare, func(_ *calculation, d decimal.Decimal) decimal.Decimal { return d.WithSign(false) }, "Returns the number without its sign, not rounded."},
	{"copy_negate", bare, func(_ *calculation, d decimal.Decimal) decimal.Decimal { return d.WithSign(!d.Negative) }, "Returns the number with the other sign, not rounded."},
	{"copy_sign", withContext, func(_ *calculation, a, b decimal.Decimal) decimal.Decimal { return a.WithSign(b.Negative) }, "Returns the first operand with the sign of the second." +
		"\n\n>>> Decimal(4).copy_sign(-1)\nDecimal('-4')"},
	{"same_quantum", withContext, sameQuantum, "Reports whether the operands have the same exponent."},
	{"is_finite", bare, func(d decimal.Decimal) bool { return d.Kind == decimal.Finite }, "Reports whether the number is neither infinite nor a NaN."},
	{"is_infinite", bare, func(d decimal.Decimal) bool { return d.Kind == decimal.Infinite }, "Reports whether the number is infinite."},
	{"is_nan", bare, decimal.Decimal.IsNaN, "Reports whether the number is either kind of NaN."},
	{"is_qnan", bare, func(d decimal.Decimal) bool { return d.Kind == decimal.QuietNaN }, "Reports whether the number is a quiet NaN."},
	{"is_snan", bare, func(d decimal.Decimal) bool { return d.Kind == decimal.SignalingNaN }, "Reports whether the number is a signalling NaN."},
	{"is_signed", bare, func(d decimal.Decimal) bool { return d.Negative }, "Reports whether the number has a minus sign."},
	{"is_zero", bare, decimal.Decimal.IsZero, "Reports whether the number is a zero of either sign."},
	{"is_normal", withContext, isNormal, "Reports whether the number is finite, and neither zero nor subnormal."},
	{"is_subnormal", withContext, isSubnormal, "Reports whether the number is too small to have full precision."},
	{"number_class", withContext, numberClass, "Returns the kind of number, such as '-Normal', '+Zero' or 'sNaN'."},
	{"to_sci_string", contextOnly, toScientific, "Returns the number as text, with an exponent if it needs one."},
	{"to_eng_string", withContext, toEngineering, "Returns the number as text, with any exponent a multiple of 3."},
}

func sameQuantum(a, b decimal.Decimal) bool {
	return a.IsNaN() && b.IsNaN() || a.Kind == b.Kind && a.Exponent == b.Exponent
}

func isNormal(k *task, d decimal.Decimal) (object.Value, error) {
	return object.Bool(d.Kind == decimal.Finite && !d.IsZero() && !k.IsSubnormal(d)), nil
}

func isSubnormal(k *task, d decimal.Decimal) (object.Value, error) {
	return object.Bool(k.IsSubnormal(d)), nil
}
func numberClass(k *task, d decimal.Decimal) (object.Value, error) {
	return object.StrValue(k.Class(d)), nil
}
func toScientific(k *task, d decimal.Decimal) (object.Value, error) {
	return k.text(d, decimal.General)
}
func toEngineering(k *task, d decimal.Decimal) (object.Value, error) {
	return k.text(d, decimal.Engineering)
}

// adjusted returns the exponent of the first digit.
//
//py:method Decimal.adjusted()
func (n *number) adjusted() int64 { return n.Adjusted() }

func (op *operation) arity() int {
	switch op.function.(type) {
	case ternaryOperation:
		return 3
	case binaryOperation, relation:
		return 2
	}
	return 1
}

// spareTasks spare an allocation: Go cannot see that an operation from the table does not keep its task.
var spareTasks = object.NewState[*task]()

func (op *operation) run(t *object.Thread, c *context, rounding decimal.Rounding, operands []object.Value) (object.Value, error) {
	if op.name == "quantize" { // the only one that programs use as much as the operators
		if unit, ok := shortOf(operands[1]); ok {
			if result := c.quantizeShort(operands[0], unit.Exponent, rounding); !result.IsNull() {
				return result, nil
			}
		}
	}
	spare := spareTasks.OfThread(t)
	k := *spare
	if *spare = nil; k == nil { // a signal handler may calculate meanwhile
		k = new(task)
	}
	*k = *c.begin(t)
	k.Rounding = rounding
	result, err := op.apply(k, operands)
	k.context, *spare = nil, k
	return result, err
}

func (op *operation) apply(k *task, operands []object.Value) (object.Value, error) {
	var x [3]decimal.Decimal
	for i, v := range operands {
		var ok bool
		if x[i], ok = operandOf(v); !ok {
			return object.Null, unsupported(v)
		}
	}
	switch f := op.function.(type) {
	case unaryOperation:
		return k.result(f(&k.Calculation, x[0]))
	case binaryOperation:
		return k.result(f(&k.Calculation, x[0], x[1]))
	case ternaryOperation:
		return k.result(f(&k.Calculation, x[0], x[1], x[2]))
	case relation:
		return object.Bool(f(x[0], x[1])), nil
	case property:
		return object.Bool(f(x[0])), nil
	}
	return op.function.(query)(k, x[0])
}

func (op *operation) contextMethod() object.Method {
	names := []string{"x", "y", "z"}[:op.arity()]
	call := func(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
		if kw != nil {
			return object.Null, object.TypeError.Errorf("Context.%s() takes no keyword arguments", op.name)
		} else if len(args)-1 != len(names) {
			return object.Null, object.CountError(op.name, len(args)-1, len(names), len(names))
		}
		c := object.Cast[context](args[0])
		return op.run(t, c, c.Rounding, args[1:])
	}
	return object.Method{Name: op.name, Func: call, Doc: op.doc, Signature: "($self, " + strings.Join(names, ", ") + ", /)"}
}

func (op *operation) numberMethod() object.Method {
	arity := op.arity()
	required, optional := []string{"other", "third"}[:arity-1], [...][]string{{"context"}, {"rounding", "context"}, nil}[op.form]
	if op.name == "quantize" {
		required = []string{"exp"}
	}
	names := slices.Concat(required, optional)
	parameters := object.Parameters{Function: op.name, Qualified: "Decimal." + op.name, Names: names, Positional: len(names), Required: 1<<len(required) - 1}
	call := func(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
		given := [5]object.Value{args[0]}
		if kw == nil && len(args) == arity {
			copy(given[:], args)
		} else if _, _, err := parameters.Bind(args[1:], kw, given[1:]); err != nil {
			return object.Null, err
		}
		var c optionalContext
		err := c.FromPython(t, given[max(len(names), arity)])
		if err != nil {
			return object.Null, err
		}
		rounding := c.Rounding
		if op.form == withRounding && !given[arity].IsAbsent() {
			if rounding, err = roundingNamed(given[arity]); err != nil {
				return object.Null, err
			}
		}
		return op.run(t, c.context, rounding, given[:arity])
	}
	signature := append([]string{"$self", "/"}, required...)
	for _, name := range optional {
		signature = append(signature, name+"=None")
	}
	return object.Method{Name: op.name, Func: call, Doc: op.doc, Signature: "(" + strings.Join(signature, ", ") + ")"}
}

// The methods are made when a type's namespace is first needed, so that other programs do not pay for them.
func init() {
	contextType.AddMethodsLater(func() (methods []object.Method) {
		for i := range operations {
			methods = append(methods, operations[i].contextMethod())
		}
		return methods
	})
	decimalType.AddMethodsLater(func() (methods []object.Method) {
		for i := range operations {
			if operations[i].form != contextOnly {
				methods = append(methods, operations[i].numberMethod())
			}
		}
		return methods
	})
}
