package collection

import (
	"strings"

	"github.com/krait/krait/internal/object"
)

// Less returns bool(a < b).
func Less(t *object.Thread, a, b object.Value) (bool, error) { return Compare(t, object.Less, a, b) }

// Compare returns bool(a op b), and is quick for the usual keys of a sort.
func Compare(t *object.Thread, op object.CompareOp, a, b object.Value) (bool, error) {
	if order := QuickOrder(a, b); order != Unknown {
		return op.Holds(int(order - Same)), nil
	}
	method := a.Type().Slots.Compare[op]
	if method == nil || a.Type() != b.Type() {
		return t.CompareBool(op, a, b)
	}
	result, err := method(t, a, b)
	if result == object.NotImplemented {
		result, err = t.CompareReflected(op, a, b)
	}
	if err != nil || result.IsBool() {
		return result.IsTrue(), err
	}
	return t.Truth(result)
}

// An Order is the outcome of [QuickOrder].
type Order int8

// The outcomes.
const (
	Unknown Order = iota
	Before
	Same
	After
)

// QuickOrder compares the keys that sorts and heaps most often hold: immediates of one type,
// strings, and tuples of those. It runs no Python code (container_shortest_paths).
func QuickOrder(a, b object.Value) Order { return quickOrder(a, b, 2) }

// OrderOfInts is the inlined half of QuickOrder.
func OrderOfInts(a, b object.Value) Order {
	if a.IsSmallInt() && b.IsSmallInt() {
		return orderOf(a.Bits(), b.Bits())
	}
	return Unknown
}

func quickOrder(a, b object.Value, nesting int) Order {
	switch {
	case a.IsSmallInt() && b.IsSmallInt():
		return orderOf(a.Bits(), b.Bits())
	case a.Is(object.TupleType) && b.Is(object.TupleType) && nesting > 0:
		x, y := object.Cast[object.Tuple](a), object.Cast[object.Tuple](b)
		for i := range min(x.Len(), y.Len()) {
			first, second := x.At(i), y.At(i)
			if first == second {
				continue
			}
			if first.IsSmallInt() && second.IsSmallInt() {
				return orderOf(first.Bits(), second.Bits())
			}
			if order := quickOrder(first, second, nesting-1); order != Same {
				return order
			}
		}
		return orderOf(x.Len(), y.Len())
	case a.IsSmallFloat() && b.IsSmallFloat():
		return orderOf(a.SmallFloat(), b.SmallFloat())
	case a.Is(object.StrType) && b.Is(object.StrType):
		return Same + Order(strings.Compare(object.Cast[object.Str](a).Text(), object.Cast[object.Str](b).Text()))
	}
	return Unknown
}

func orderOf[T uint64 | int | float64](a, b T) Order {
	order := After
	if a == b {
		order = Same
	}
	if a < b {
		order = Before
	}
	return order
}
