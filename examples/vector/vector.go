package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/krait/krait/ext"
)

// A fixed number of floats.
var vectorType = ext.Define[vector]("vector.Vector", nil, ext.Subclassable)

type vector struct {
	ext.Object
	items []float64 // the slice never changes, so it needs no lock
}

// Vectors of floats.
//
//py:module vector
func setUp(t *ext.Thread, m *ext.Module) error {
	m.AddTypes(t, vectorType)
	return nil
}

func makeVector(t *ext.Thread, cls *ext.Type, length int, item func(i int) (float64, error)) (_ ext.Value, err error) {
	if err := t.ReserveEach(length, 8); err != nil {
		return ext.Null, err
	}
	v := ext.New[vector](cls)
	v.items = make([]float64, length)
	for i := 0; i < length && err == nil; i++ {
		v.items[i], err = item(i)
	}
	return v.Value(), err
}

//py:slot Vector.__new__(*items)
func newVector(t *ext.Thread, cls *ext.Type, items []ext.Value) (ext.Value, error) {
	return makeVector(t, cls, len(items), func(i int) (float64, error) { return t.ToFloat(items[i]) })
}

// pair returns two operands if both are vectors, and an error too if their lengths differ.
func pair(left, right ext.Value) (a, b *vector, ok bool, err error) {
	a, isLeft := ext.As[vector](left, vectorType)
	b, isRight := ext.As[vector](right, vectorType)
	if ok = isLeft && isRight; ok && len(a.items) != len(b.items) {
		err = ext.ValueError.Errorf("the lengths %d and %d differ", len(a.items), len(b.items))
	}
	return a, b, ok, err
}

func combine(t *ext.Thread, left, right ext.Value, sign float64) (ext.Value, error) {
	a, b, ok, err := pair(left, right)
	if !ok || err != nil {
		return ext.NotImplemented, err
	}
	return makeVector(t, vectorType, len(a.items), func(i int) (float64, error) { return a.items[i] + sign*b.items[i], nil })
}

//py:operator Vector.__add__
func add(t *ext.Thread, left, right ext.Value) (ext.Value, error) { return combine(t, left, right, 1) }

//py:operator Vector.__sub__
func subtract(t *ext.Thread, left, right ext.Value) (ext.Value, error) {
	return combine(t, left, right, -1)
}

//py:operator Vector.__mul__
func scale(t *ext.Thread, left, right ext.Value) (ext.Value, error) {
	if !left.IsInstance(vectorType) {
		left, right = right, left
	}
	if !right.IsInt() && !right.IsFloat() {
		return ext.NotImplemented, nil
	}
	v, _ := ext.As[vector](left, vectorType)
	factor, err := t.ToFloat(right)
	return makeVector(t, vectorType, len(v.items), func(i int) (float64, error) { return factor * v.items[i], err })
}

//py:operator Vector.__matmul__
func dot(left, right ext.Value) (ext.Value, error) {
	a, b, ok, err := pair(left, right)
	if !ok || err != nil {
		return ext.NotImplemented, err
	}
	return ext.Float(a.dot(b)), nil
}

func (v *vector) dot(other *vector) (sum float64) {
	for i, x := range v.items {
		sum += x * other.items[i]
	}
	return sum
}

//py:slot Vector.__abs__
func (v *vector) norm() float64 { return math.Sqrt(v.dot(v)) }

//py:slot Vector.Equality
func (v *vector) equality(value ext.Value, op ext.CompareOp) ext.Value {
	other, ok := ext.As[vector](value, vectorType)
	if !ok {
		return ext.NotImplemented
	}
	return ext.Bool(slices.Equal(v.items, other.items) == (op == ext.Equal))
}

//py:slot Vector.__len__
func (v *vector) length() int { return len(v.items) }

//py:slot Vector.__getitem__
func (v *vector) item(t *ext.Thread, key ext.Value) (float64, error) {
	i, err := t.ToInt(key)
	if err != nil {
		return 0, err
	} else if i < 0 || i >= len(v.items) {
		return 0, ext.IndexError.Errorf("index out of range")
	}
	return v.items[i], nil
}

//py:slot Vector.__buffer__
func (v *vector) buffer(_ ext.BufferFlags) ext.Buffer { return ext.NewBuffer(v.Value(), v.items) }

//py:slot Vector.__repr__
func (v *vector) repr() string { return fmt.Sprint(v.Type().ShortName(), v.items) }
