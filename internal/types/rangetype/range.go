// Package rangetype gives range and its iterators their methods. Ranges of
// immediate ints, which are nearly all of them, never touch math/big.
package rangetype

import (
	"cmp"
	"math/big"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
	"github.com/krait/krait/internal/types/slicetype"
)

//py:field range.start Start
//py:field range.stop Stop
//py:field range.step Step

//py:slot range.__new__(*args, **kwargs)
func newRange(t *object.Thread, _ *object.Type, args []object.Value, kw *object.Tuple) (*object.Range, error) {
	if kw != nil {
		return nil, object.TypeError.Errorf("range() takes no keyword arguments")
	}
	if len(args) < 1 || len(args) > 3 {
		return nil, object.CountError("range", len(args), 1, 3)
	}
	parts := [3]object.Value{object.SmallInt(0), args[0], object.SmallInt(1)}
	if len(args) > 1 {
		copy(parts[:], args)
	}
	for i, part := range parts {
		if !part.IsSmallInt() {
			var err error
			if parts[i], err = t.Index(part); err != nil {
				return nil, err
			} else if err := checkSize(t, parts[i].Big()); err != nil {
				return nil, err
			}
		}
	}
	if parts[2] == object.SmallInt(0) {
		return nil, object.ValueError.Errorf("range() arg 3 must not be zero")
	}
	return makeRange(parts[0], parts[1], parts[2]), nil
}

// checkSize keeps a thread that must be stoppable from numbers on which a range's arithmetic, which does not poll, would take long.
func checkSize(t *object.Thread, n *big.Int) error {
	if t.Leash() != nil && !bigint.IsQuick(n) {
		return object.OverflowError.Errorf("int too large for a range")
	}
	return nil
}

func makeRange(start, stop, step object.Value) *object.Range {
	r := object.New[object.Range](object.RangeType)
	r.Start, r.Stop, r.Step = start, stop, step
	if isSmall(r) {
		r.Length = object.Int(object.RangeLength(start.SmallInt(), stop.SmallInt(), step.SmallInt()))
		return r
	}
	// Euclidean division by a positive number rounds down, so negating twice rounds up.
	distance, stride := new(big.Int).Sub(start.Big(), stop.Big()), step.Big()
	if stride.Sign() < 0 {
		distance, stride = distance.Neg(distance), new(big.Int).Neg(stride)
	}
	if r.Length = object.SmallInt(0); distance.Sign() < 0 {
		r.Length = object.IntFromBig(distance.Neg(distance.Div(distance, stride)))
	}
	return r
}

func isSmall(r *object.Range) bool {
	return r.Start.IsSmallInt() && r.Stop.IsSmallInt() && r.Step.IsSmallInt()
}

// itemAt returns start + i*step for any i.
func itemAt(r *object.Range, i *big.Int) object.Value {
	item := new(big.Int).Mul(i, r.Step.Big())
	return object.IntFromBig(item.Add(item, r.Start.Big()))
}

//py:slot range.__repr__
func repr(t *object.Thread, r *object.Range) (string, error) {
	parts := []object.Value{r.Start, r.Stop, r.Step}
	if r.Step == object.SmallInt(1) {
		parts = parts[:2]
	}
	return collection.Print(t, r.Value(), "", func(p *collection.Printer) {
		p.Text("range(")
		p.Items(parts)
		p.Text(")")
	})
}

//py:slot range.__len__
func length(t *object.Thread, r *object.Range) (int, error) { return t.ToInt(r.Length) }

//py:slot range.__bool__
func truth(r *object.Range) bool { return r.Length != object.SmallInt(0) }

// identity returns what tells a range from those with other items.
func identity(r *object.Range) []object.Value {
	switch r.Length {
	case object.SmallInt(0):
		return []object.Value{r.Length, object.None, object.None}
	case object.SmallInt(1):
		return []object.Value{r.Length, r.Start, object.None}
	}
	return []object.Value{r.Length, r.Start, r.Step}
}

//py:slot range.Equality
func equal(t *object.Thread, r *object.Range, other object.Value, op object.CompareOp) (object.Value, error) {
	if !other.Is(object.RangeType) {
		return object.NotImplemented, nil
	}
	return t.CompareItems(op, identity(r), identity(object.Cast[object.Range](other)))
}

//py:slot range.__hash__
func hash(t *object.Thread, r *object.Range) (int, error) { return t.HashItems(identity(r)) }

//py:slot range.__getitem__
func getItem(t *object.Thread, r *object.Range, key object.Value) (object.Value, error) {
	if slice, ok := key.AsSlice(); ok {
		if part := smallSlice(t, r, slice); part != nil {
			return part.Value(), nil
		}
		start, stop, step, err := slicetype.Indices(t, slice, r.Length.Big())
		if err == nil {
			err = cmp.Or(checkSize(t, step), checkSize(t, r.Step.Big()))
		}
		if err != nil {
			return object.Null, err
		}
		return makeRange(itemAt(r, start), itemAt(r, stop), object.IntFromBig(new(big.Int).Mul(step, r.Step.Big()))).Value(), nil
	}
	if !key.HasIndex() {
		return object.Null, object.TypeError.Errorf("range indices must be integers or slices, not %s", key.TypeName())
	}
	key, err := t.Index(key)
	if err != nil {
		return object.Null, err
	}
	if isSmall(r) && key.IsSmallInt() {
		n, _ := r.Length.AsInt()
		if i := collection.FromEnd(key.SmallInt(), n); 0 <= i && i < n {
			return object.SmallInt(r.Start.SmallInt() + i*r.Step.SmallInt()), nil
		}
	} else {
		i, n := key.Big(), r.Length.Big()
		if i.Sign() < 0 {
			i = new(big.Int).Add(i, n)
		}
		if i.Sign() >= 0 && i.Cmp(n) < 0 {
			return itemAt(r, i), nil
		}
	}
	return object.Null, object.IndexError.Errorf("range object index out of range")
}

// smallSlice returns nil unless all the numbers are too small for their products to overflow.
func smallSlice(t *object.Thread, r *object.Range, slice *object.Slice) *object.Range {
	for _, v := range [...]object.Value{r.Start, r.Stop, r.Step, slice.Start, slice.Stop, slice.Step} {
		if !v.IsNone() && (!v.IsSmallInt() || v.SmallInt() <= -1<<30 || v.SmallInt() >= 1<<30) {
			return nil
		}
	}
	span, err := slice.Span(t)
	if err != nil {
		return nil
	}
	span.Clip(r.Length.SmallInt())
	first, step := r.Start.SmallInt(), r.Step.SmallInt()
	return makeRange(object.Int(first+span.Start*step), object.Int(first+span.Stop*step), object.Int(span.Step*step))
}

// isPlainInt reports whether v compares as an int does, so that arithmetic can find it.
func isPlainInt(v object.Value) bool { return v.IsExactInt() || v.IsBool() }

// positionOf returns the index of a plain int, or Null.
func positionOf(r *object.Range, value object.Value) object.Value {
	if isSmall(r) && value.IsSmallInt() {
		n, _ := r.Length.AsInt()
		offset, step := value.SmallInt()-r.Start.SmallInt(), r.Step.SmallInt()
		if i := offset / step; i*step == offset && 0 <= i && i < n {
			return object.Int(i)
		}
		return object.Null
	}
	if value.Big().BitLen() > max(r.Start.Big().BitLen(), r.Stop.Big().BitLen()) {
		return object.Null
	}
	i, remainder := new(big.Int).Sub(value.Big(), r.Start.Big()), new(big.Int)
	if i.QuoRem(i, r.Step.Big(), remainder); remainder.Sign() == 0 && i.Sign() >= 0 && i.Cmp(r.Length.Big()) < 0 {
		return object.IntFromBig(i)
	}
	return object.Null
}

// search compares value with the items until it has found the wanted number. It returns that count and the last position.
func search(t *object.Thread, r *object.Range, value object.Value, wanted int) (found int, at object.Value, err error) {
	if isPlainInt(value) {
		if at = positionOf(r, value); !at.IsNull() {
			found = 1
		}
		return found, at, nil
	}
	for items, i := iterate(r), 0; found < wanted; i++ {
		item, err := t.Next(items)
		if item.IsNull() {
			return found, at, err
		}
		if equal, err := t.Equal(item, value); err != nil {
			return 0, at, err
		} else if equal {
			found, at = found+1, object.Int(i)
		}
	}
	return found, at, nil
}

//py:slot range.__contains__
func contains(t *object.Thread, r *object.Range, value object.Value) (bool, error) {
	found, _, err := search(t, r, value, 1)
	return found > 0, err
}

// count returns how many items equal the value.
//
//py:method range.count(object, /)
func count(t *object.Thread, r *object.Range, value object.Value) (int, error) {
	found, _, err := search(t, r, value, object.MaxSmallInt)
	return found, err
}

// index returns the position of the value, or raises ValueError.
//
//py:method range.index(object, /)
func index(t *object.Thread, r *object.Range, value object.Value) (object.Value, error) {
	found, at, err := search(t, r, value, 1)
	switch {
	case err != nil || found > 0:
		return at, err
	case isPlainInt(value):
		return object.Null, object.ValueError.Errorf("range.index(x): x not in range")
	}
	return object.Null, object.ValueError.Errorf("sequence.index(x): x not in sequence")
}

//py:method range.__reduce__()
func reduce(r *object.Range) *object.Tuple {
	return object.NewPair(object.RangeType.Value(), object.NewTuple(r.Start, r.Stop, r.Step).Value())
}
