package object

import "strings"

// A BinaryOp is an arithmetic or bitwise operator. The order is the bytecode's.
type BinaryOp uint8

// The binary operators.
const (
	Add BinaryOp = iota
	And
	FloorDivide
	LeftShift
	MatrixMultiply
	Multiply
	Modulo
	Or
	Power
	RightShift
	Subtract
	TrueDivide
	Xor
	DivMod

	numBinaryOps
)

var binaryOps = [numBinaryOps]struct{ symbol, method string }{
	{"+", "add"}, {"&", "and"}, {"//", "floordiv"}, {"<<", "lshift"}, {"@", "matmul"}, {"*", "mul"}, {"%", "mod"},
	{"|", "or"}, {"** or pow()", "pow"}, {">>", "rshift"}, {"-", "sub"}, {"/", "truediv"}, {"^", "xor"}, {"divmod()", "divmod"},
}

// Method returns the name of the operator's method without underscores, such as "add".
func (op BinaryOp) Method() string { return binaryOps[op].method }

// Binary returns a op b.
func (t *Thread) Binary(op BinaryOp, a, b Value) (Value, error) {
	result, err := t.tryBinary(op, a, b)
	if result != NotImplemented {
		return result, err
	}
	return t.BinaryDeclined(op, a, b, false)
}

// BinaryReflected finishes an operation after the left operand's method has declined.
func (t *Thread) BinaryReflected(op BinaryOp, a, b Value, inPlace bool) (Value, error) {
	if reflected := b.Type().Slots.Reflected[op]; reflected != nil && a.Type() != b.Type() {
		if result, err := reflected(t, b, a); result != NotImplemented {
			return result, err
		}
	}
	return t.BinaryDeclined(op, a, b, inPlace)
}

// BinaryDeclined finishes an operation after the methods of both operands have declined.
func (t *Thread) BinaryDeclined(op BinaryOp, a, b Value, inPlace bool) (Value, error) {
	slots := &a.Type().Slots
	concat, repeat := slots.Concat, slots.Repeat
	if inPlace && slots.InPlaceConcat != nil {
		concat = slots.InPlaceConcat
	}
	if inPlace && slots.InPlaceRepeat != nil {
		repeat = slots.InPlaceRepeat
	}
	return t.sequenceOperator(op, a, b, concat, repeat, inPlace)
}

// MethodName returns the name of the operator's method, such as __add__.
func (op BinaryOp) MethodName() *Str { return binaryMethodNames[op] }

var binaryMethodNames = func() (names [numBinaryOps]*Str) {
	for op := range numBinaryOps {
		names[op] = Intern("__" + op.Method() + "__")
	}
	return names
}()

// AskRight goes on with an operator after the left operand, a plain instance, has returned NotImplemented.
func (t *Thread) AskRight(op BinaryOp, a, b Value, inPlace bool) (Value, error) {
	if reflected := b.Type().Slots.Reflected[op]; reflected != nil && a.Type() != b.Type() {
		if result, err := reflected(t, b, a); result != NotImplemented {
			return result, err
		}
	}
	return t.sequenceOperator(op, a, b, nil, nil, inPlace)
}

// InPlace returns the result of a op= b.
func (t *Thread) InPlace(op BinaryOp, a, b Value) (Value, error) {
	slots := &a.Type().Slots
	if inPlace := slots.InPlace[op]; inPlace != nil {
		if result, err := inPlace(t, a, b); result != NotImplemented {
			return result, err
		}
	}
	return t.InPlaceDeclined(op, a, b)
}

// InPlaceDeclined finishes an augmented assignment after the method for that has declined.
func (t *Thread) InPlaceDeclined(op BinaryOp, a, b Value) (Value, error) {
	// A subclass of list that defines only __add__ still extends in place.
	if slots := &a.Type().Slots; op != Add || slots.InPlaceConcat == nil || slots.Binary[op] == nil {
		if result, err := t.tryBinary(op, a, b); result != NotImplemented {
			return result, err
		}
	}
	return t.BinaryDeclined(op, a, b, true)
}

// tryBinary asks the left operand and then the right, unless the right is a
// subclass that overrides the reflected method.
func (t *Thread) tryBinary(op BinaryOp, a, b Value) (Value, error) {
	left, right := a.Type(), b.Type()
	forward := left.Slots.Binary[op]
	var reflected BinaryFunc
	if left != right {
		reflected = right.Slots.Reflected[op]
	}
	if forward != nil {
		if reflected != nil && right.inherits(left) && overridesReflected(right, left, op) {
			if result, err := reflected(t, b, a); result != NotImplemented {
				return result, err
			}
			reflected = nil
		}
		if result, err := forward(t, a, b); result != NotImplemented {
			return result, err
		}
	}
	if reflected == nil {
		return NotImplemented, nil
	}
	return reflected(t, b, a)
}

func overridesReflected(sub, base *Type, op BinaryOp) bool {
	if !sub.IsHeap() {
		return !SameSlot(&sub.Slots.Reflected[op], &base.Slots.Reflected[op])
	}
	return overrides(sub, base, "__r"+op.Method()+"__")
}

func overrides(sub, base *Type, method string) bool {
	name := Intern(method)
	return sub.Lookup(name) != base.Lookup(name)
}

func (t *Thread) sequenceOperator(op BinaryOp, a, b Value, concat BinaryFunc, repeat RepeatFunc, inPlace bool) (Value, error) {
	switch {
	case op == Add && concat != nil:
		return concat(t, a, b)
	case op == Multiply && repeat != nil:
		return t.repeat(repeat, a, b)
	case op == Multiply && b.Type().Slots.Repeat != nil:
		return t.repeat(b.Type().Slots.Repeat, b, a)
	}
	symbol := binaryOps[op].symbol
	if inPlace {
		symbol = strings.TrimSuffix(symbol, " or pow()") + "="
	}
	return Null, TypeError.Errorf("unsupported operand type(s) for %s: '%s' and '%s'", symbol, a.TypeName(), b.TypeName())
}

func (t *Thread) repeat(repeat RepeatFunc, sequence, count Value) (Value, error) {
	if !count.HasIndex() {
		return Null, TypeError.Errorf("can't multiply sequence by non-int of type '%s'", count.TypeName())
	}
	times, err := t.IndexOr(count, OverflowError)
	if err != nil {
		return Null, err
	}
	return repeat(t, sequence, max(times, 0))
}

// PowerMod returns pow(base, exponent, modulus).
func (t *Thread) PowerMod(base, exponent, modulus Value) (Value, error) {
	if modulus.IsNone() {
		return t.Binary(Power, base, exponent)
	}
	left, right := base.Type(), exponent.Type()
	attempts := []struct {
		self, other Value
		name        *Str
	}{{base, exponent, namePow}, {exponent, base, nameReflectedPow}}
	if left == right {
		attempts = attempts[:1]
	} else if right.inherits(left) && overrides(right, left, nameReflectedPow.text) {
		attempts[0], attempts[1] = attempts[1], attempts[0]
	}
	for _, attempt := range attempts {
		result, err := t.CallSpecial(attempt.self, attempt.name, attempt.other, modulus)
		if err != nil || !result.IsNull() && result != NotImplemented {
			return result, err
		}
	}
	if last := modulus.Type().Slots.PowerMod; last != nil {
		if result, err := last(t, base, exponent, modulus); result != NotImplemented {
			return result, err
		}
	}
	return Null, TypeError.Errorf("unsupported operand type(s) for ** or pow(): '%s', '%s', '%s'",
		base.TypeName(), exponent.TypeName(), modulus.TypeName())
}

// Negative returns -v.
func (t *Thread) Negative(v Value) (Value, error) { return t.unary(v, v.Type().Slots.Neg, "unary -") }

// Positive returns +v.
func (t *Thread) Positive(v Value) (Value, error) { return t.unary(v, v.Type().Slots.Pos, "unary +") }

// Invert returns ~v.
func (t *Thread) Invert(v Value) (Value, error) { return t.unary(v, v.Type().Slots.Invert, "unary ~") }

// Abs returns abs(v).
func (t *Thread) Abs(v Value) (Value, error) { return t.unary(v, v.Type().Slots.Abs, "abs()") }

func (t *Thread) unary(v Value, slot UnaryFunc, operator string) (Value, error) {
	if slot == nil {
		return Null, TypeError.Errorf("bad operand type for %s: '%s'", operator, v.TypeName())
	}
	return slot(t, v)
}
