// Package slicetype gives slice its methods.
package slicetype

import (
	"math/big"
	"math/bits"

	"github.com/krait/krait/internal/object"
)

//py:field slice.start Start
//py:field slice.stop Stop
//py:field slice.step Step

//py:slot slice.__new__(*args, **kwargs)
func newSlice(_ *object.Type, args []object.Value, kw *object.Tuple) (*object.Slice, error) {
	switch {
	case kw != nil:
		return nil, object.TypeError.Errorf("slice() takes no keyword arguments")
	case len(args) == 1:
		return object.NewSlice(object.None, args[0], object.None), nil
	case len(args) == 2:
		return object.NewSlice(args[0], args[1], object.None), nil
	case len(args) == 3:
		return object.NewSlice(args[0], args[1], args[2]), nil
	}
	return nil, object.CountError("slice", len(args), 1, 3)
}

func parts(s *object.Slice) []object.Value { return []object.Value{s.Start, s.Stop, s.Step} }

//py:slot slice.__repr__
func repr(t *object.Thread, s *object.Slice) (string, error) {
	text, err := t.Repr(object.NewTuple(parts(s)...).Value())
	if err != nil {
		return "", err
	}
	return "slice" + text.Text(), nil
}

//py:slot slice.Compare
func compare(t *object.Thread, s *object.Slice, value object.Value, op object.CompareOp) (object.Value, error) {
	other, ok := value.AsSlice()
	if !ok {
		return object.NotImplemented, nil
	}
	return t.CompareItems(op, parts(s), parts(other))
}

// hash differs from that of the tuple of the parts, which the slice does not equal.
//
//py:slot slice.__hash__
func hash(t *object.Thread, s *object.Slice) (int, error) {
	h, err := t.HashItems(parts(s))
	return int(bits.RotateLeft(uint(h), 1)), err
}

//py:method slice.__reduce__()
func reduce(s *object.Slice) *object.Tuple {
	return object.NewPair(object.SliceType.Value(), object.NewTuple(parts(s)...).Value())
}

// indices returns the start, stop and step of the range that the slice selects from a sequence of the given length.
//
//py:method slice.indices(object, /)
func indices(t *object.Thread, s *object.Slice, length object.Value) (*object.Tuple, error) {
	length, err := t.Index(length)
	if err != nil {
		return nil, err
	}
	if isPlain := func(v object.Value) bool { return v.IsNone() || v.IsSmallInt() }; length.IsSmallInt() && length.SmallInt() >= 0 &&
		isPlain(s.Start) && isPlain(s.Stop) && isPlain(s.Step) {
		span, err := s.Span(t)
		if err != nil {
			return nil, err
		}
		span.Clip(length.SmallInt())
		return t.NewTriple(object.Int(span.Start), object.Int(span.Stop), object.Int(span.Step)), nil
	}
	if length.Big().Sign() < 0 {
		return nil, object.ValueError.Errorf("length should not be negative")
	}
	start, stop, step, err := Indices(t, s, length.Big())
	if err != nil {
		return nil, err
	}
	return object.NewTuple(object.IntFromBig(start), object.IntFromBig(stop), object.IntFromBig(step)), nil
}

// Indices fits a slice to a length of any size. The caller must not change the results.
func Indices(t *object.Thread, s *object.Slice, length *big.Int) (start, stop, step *big.Int, err error) {
	if step, err = part(t, s.Step, big.NewInt(1)); err != nil {
		return nil, nil, nil, err
	}
	if step.Sign() == 0 {
		return nil, nil, nil, object.ValueError.Errorf("slice step cannot be zero")
	}
	low, high := new(big.Int), length
	first, last := low, high
	if step.Sign() < 0 {
		low, high = big.NewInt(-1), new(big.Int).Sub(length, big.NewInt(1))
		first, last = high, low
	}
	bound := func(v object.Value, absent *big.Int) (*big.Int, error) {
		n, err := part(t, v, absent)
		if err != nil || v.IsNone() {
			return n, err
		}
		if n.Sign() < 0 {
			n = new(big.Int).Add(n, length)
		}
		if n.Cmp(low) < 0 {
			return low, nil
		} else if n.Cmp(high) > 0 {
			return high, nil
		}
		return n, nil
	}
	if start, err = bound(s.Start, first); err == nil {
		stop, err = bound(s.Stop, last)
	}
	return start, stop, step, err
}

func part(t *object.Thread, v object.Value, absent *big.Int) (*big.Int, error) {
	if v.IsNone() {
		return absent, nil
	}
	if !v.HasIndex() {
		return nil, object.TypeError.Errorf("slice indices must be integers or None or have an __index__ method")
	}
	n, err := t.Index(v)
	if err != nil {
		return nil, err
	}
	return n.Big(), nil
}
