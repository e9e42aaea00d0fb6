package object

import (
	"cmp"
	"strings"
)

// A CompareOp is a rich comparison. The order is the bytecode's.
type CompareOp uint8

// The comparisons.
const (
	Less CompareOp = iota
	LessEqual
	Equal
	NotEqual
	Greater
	GreaterEqual

	numCompareOps
)

var compareOps = [numCompareOps]struct {
	symbol, method string
	swapped        CompareOp
}{{"<", "lt", Greater}, {"<=", "le", GreaterEqual}, {"==", "eq", Equal}, {"!=", "ne", NotEqual}, {">", "gt", Less}, {">=", "ge", LessEqual}}

// Method returns the name of the comparison's method without underscores, such as "lt".
func (op CompareOp) Method() string { return compareOps[op].method }

// Swapped returns the comparison that gives the same answer with the operands exchanged.
func (op CompareOp) Swapped() CompareOp { return compareOps[op].swapped }

// IsEquality reports whether op is == or !=.
func (op CompareOp) IsEquality() bool { return op == Equal || op == NotEqual }

// Holds reports whether op is true of operands whose order is -1, 0 or 1.
func (op CompareOp) Holds(order int) bool {
	// Three bits for each comparison: true if less, if equal, if greater.
	const outcomes = 0b110_100_101_010_011_001
	return outcomes>>(uint(op)*3+uint(order+1))&1 != 0
}

// HoldsFloats compares floats, which may be NaNs.
func (op CompareOp) HoldsFloats(a, b float64) bool {
	switch {
	case a < b:
		return op.Holds(-1)
	case a > b:
		return op.Holds(1)
	case a == b:
		return op.Holds(0)
	}
	return op == NotEqual
}

// Compare returns a op b.
func (t *Thread) Compare(op CompareOp, a, b Value) (Value, error) {
	switch {
	case a.IsSmallInt() && b.IsSmallInt():
		return Bool(op.Holds(cmp.Compare(a.Bits(), b.Bits()))), nil
	case a.IsSmallFloat() && b.IsSmallFloat():
		return Bool(op.HoldsFloats(a.SmallFloat(), b.SmallFloat())), nil
	case a.Is(StrType) && b.Is(StrType):
		if op.IsEquality() {
			return Bool(Cast[Str](a).Equal(Cast[Str](b)) == (op == Equal)), nil
		}
		return Bool(op.Holds(strings.Compare(Cast[Str](a).text, Cast[Str](b).text))), nil
	}
	if err := t.Enter(" in comparison"); err != nil {
		return Null, err
	}
	result, err := t.compareBySlots(op, a, b)
	t.Leave()
	return result, err
}

func (t *Thread) compareBySlots(op CompareOp, a, b Value) (Value, error) {
	left, right := a.Type(), b.Type()
	if left == TupleType && right == TupleType {
		return t.CompareItems(op, Cast[Tuple](a).Items(), Cast[Tuple](b).Items())
	}
	reflected := right.Slots.Compare[op.Swapped()]
	if left != right && reflected != nil && right.inherits(left) {
		if result, err := reflected(t, b, a); result != NotImplemented {
			return result, err
		}
		reflected = nil
	}
	if forward := left.Slots.Compare[op]; forward != nil {
		if result, err := forward(t, a, b); result != NotImplemented {
			return result, err
		}
	}
	return t.compareLast(op, a, b, reflected)
}

// CompareReflected finishes a comparison after the left operand's method has declined.
func (t *Thread) CompareReflected(op CompareOp, a, b Value) (Value, error) {
	return t.compareLast(op, a, b, b.Type().Slots.Compare[op.Swapped()])
}

func (t *Thread) compareLast(op CompareOp, a, b Value, reflected BinaryFunc) (Value, error) {
	if reflected != nil {
		if result, err := reflected(t, b, a); result != NotImplemented {
			return result, err
		}
	}
	if op.IsEquality() {
		return Bool((a == b) == (op == Equal)), nil
	}
	return Null, TypeError.Errorf("'%s' not supported between instances of '%s' and '%s'",
		compareOps[op].symbol, a.TypeName(), b.TypeName())
}

// CompareBool returns bool(a op b).
func (t *Thread) CompareBool(op CompareOp, a, b Value) (bool, error) {
	if a.IsSmallInt() && b.IsSmallInt() {
		return op.Holds(cmp.Compare(a.Bits(), b.Bits())), nil
	}
	result, err := t.Compare(op, a, b)
	if err != nil || result.IsBool() {
		return result.IsTrue(), err
	}
	return t.Truth(result)
}

// Equal reports whether a is b or a == b, which is how containers compare items.
func (t *Thread) Equal(a, b Value) (bool, error) {
	switch {
	case a == b:
		return true, nil
	case a.IsSmallInt() && b.IsSmallInt():
		return false, nil
	}
	if equal, sure := plainlyEqual(a, b, maxPlainNesting); sure {
		return equal, nil
	}
	return t.CompareBool(Equal, a, b)
}

// CompareItems orders two sequences by their first items that differ.
func (t *Thread) CompareItems(op CompareOp, a, b []Value) (Value, error) {
	for i := range min(len(a), len(b)) {
		x, y := a[i], b[i]
		if x == y {
			continue
		}
		if x.IsSmallInt() && y.IsSmallInt() {
			return Bool(op.Holds(cmp.Compare(x.Bits(), y.Bits()))), nil
		}
		switch equal, err := t.Equal(x, y); {
		case err != nil:
			return Null, err
		case equal:
		case op.IsEquality():
			return Bool(op == NotEqual), nil
		default:
			return t.Compare(op, x, y)
		}
	}
	return Bool(op.Holds(cmp.Compare(len(a), len(b)))), nil
}
