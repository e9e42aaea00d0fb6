package math

import (
	"math"
	"math/bits"
	"slices"

	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/object"
)

// fsum returns the sum of the numbers, rounded only once.
//
//py:function math.fsum(seq, /)
func fsum(t *object.Thread, numbers object.Value) (float64, error) {
	var sum libm.ExactSum
	err := t.ForEach(numbers, func(v object.Value) error {
		x, err := t.ToFloat(v)
		if err != nil {
			return err
		}
		if err := sum.Add(x); err != nil {
			return object.OverflowError.Errorf("%s", err)
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	total, err := sum.Total()
	if err != nil {
		return 0, object.ValueError.Errorf("%s", err)
	}
	return total, nil
}

// product returns start times all the items.
//
//py:function math.prod(iterable, /, *, start=1)
func product(t *object.Thread, iterable, total object.Value) (object.Value, error) {
	// Small ints are multiplied together first, which spares most passes over a long total.
	pending := 1
	settle := func() (err error) {
		if pending != 1 {
			total, err = t.Binary(object.Multiply, total, object.Int(pending))
		}
		pending = 1
		return err
	}
	err := t.ForEach(iterable, func(v object.Value) (err error) {
		n := v.SmallInt()
		isSmall := v.IsSmallInt() && total.IsExactInt()
		if !isSmall || bits.Len(uint(max(n, -n)))+bits.Len(uint(max(pending, -pending))) > 61 {
			err = settle()
		}
		if isSmall {
			pending *= n
		} else if err == nil {
			total, err = t.Binary(object.Multiply, total, v)
		}
		return err
	})
	if err == nil {
		err = settle()
	}
	return total, err
}

// sumOfProducts returns the sum of the products of corresponding items. Floats are given extra precision.
//
//py:function math.sumprod(p, q, /)
func sumOfProducts(t *object.Thread, p, q object.Value) (object.Value, error) {
	p, err := t.Iter(p)
	if err == nil {
		q, err = t.Iter(q)
	}
	total := object.Int(0)
	var floats libm.ProductSum
	pending, precise := false, true
	for err == nil {
		var a, b object.Value
		if a, b, err = nextOfBoth(t, p, q); err != nil {
			break
		}
		if x, y, ok := floatFactors(a, b); ok && precise && floats.Add(x, y) {
			pending = true
			continue
		}
		// Only leading ints leave the way open for precise floats.
		if precise = precise && !pending && !a.IsNull() && a.IsExactInt() && b.IsExactInt(); pending {
			pending = false
			total, err = t.Binary(object.Add, total, object.Float(floats.Total()))
		}
		if err != nil || a.IsNull() {
			break
		}
		if a, err = t.Binary(object.Multiply, a, b); err == nil {
			total, err = t.Binary(object.Add, total, a)
		}
	}
	return total, err
}

func nextOfBoth(t *object.Thread, p, q object.Value) (a, b object.Value, err error) {
	if a, err = t.Next(p); err == nil {
		b, err = t.Next(q)
	}
	if err == nil && a.IsNull() != b.IsNull() {
		err = object.ValueError.Errorf("Inputs are not the same length")
	}
	return a, b, err
}

// floatFactors converts a plain float and a plain float, int or bool, in either order.
func floatFactors(a, b object.Value) (x, y float64, ok bool) {
	if a.IsNull() {
		return 0, 0, false
	}
	if !a.IsExactFloat() {
		a, b = b, a
	}
	switch {
	case !a.IsExactFloat():
		return 0, 0, false
	case b.IsExactFloat():
		return a.Float(), b.Float(), true
	case b.IsExactInt() || b.IsBool():
		y, err := object.IntToFloat(b)
		return a.Float(), y, err == nil
	}
	return 0, 0, false
}

func appendFloats(t *object.Thread, floats []float64, numbers []object.Value) ([]float64, error) {
	floats = slices.Grow(floats, len(numbers))
	for _, v := range numbers {
		x, err := t.ToFloat(v)
		if err != nil {
			return nil, err
		}
		floats = append(floats, x)
	}
	return floats, nil
}

// hypot returns the distance from the origin to the point with the given coordinates.
//
//py:function math.hypot(*coordinates)
func hypot(t *object.Thread, args []object.Value) (float64, error) {
	var few [4]float64
	coordinates, err := appendFloats(t, few[:0], args)
	return libm.Hypot(coordinates...), err
}

// distance returns the distance between two points, each an iterable of coordinates.
//
//py:function math.dist(p, q, /)
func distance(t *object.Thread, p, q object.Value) (float64, error) {
	from, err := t.Items(p)
	if err != nil {
		return 0, err
	}
	to, err := t.Items(q)
	if err != nil {
		return 0, err
	}
	if len(from) != len(to) {
		return 0, object.ValueError.Errorf("both points must have the same number of dimensions")
	}
	var few [8]float64
	both, err := appendFloats(t, few[:0], from)
	if err == nil {
		both, err = appendFloats(t, both, to)
	}
	if err != nil {
		return 0, err
	}
	for i := range from {
		both[i] = math.Abs(both[i] - both[len(from)+i])
	}
	return libm.Hypot(both[:len(from)]...), nil
}
