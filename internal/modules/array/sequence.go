package array

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/krait/krait/internal/layout"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
)

func (a *array) position(t *object.Thread, key object.Value) (int, error) {
	if key.IsSmallInt() && key.SmallInt() >= 0 {
		return key.SmallInt(), nil
	}
	if !key.HasIndex() {
		return 0, object.TypeError.Errorf("array indices must be integers")
	}
	i, err := t.IndexOr(key, object.IndexError)
	return collection.FromEnd(i, a.length()), err
}

// item returns the bytes of item i, which must exist.
func (a *array) item(i int) []byte { return a.Data[i*a.Element.Size:][:a.Element.Size] }

//py:slot array.__getitem__
func (a *array) getItem(t *object.Thread, key object.Value) (object.Value, error) {
	if slice, ok := key.AsSlice(); ok {
		part, err := a.getSlice(t, slice)
		return object.ValueOrNone(part), err
	}
	i, err := a.position(t, key)
	if err != nil {
		return object.Null, err
	}
	item, err := a.at(i)
	if item.IsNull() && err == nil {
		err = object.IndexError.Errorf("array index out of range")
	}
	return item, err
}

func (a *array) getSlice(t *object.Thread, slice *object.Slice) (*array, error) {
	span, err := slice.Span(t)
	if err != nil {
		return nil, err
	}
	data, count := a.Data, span.Clip(a.length())
	part, err := a.like(t, count)
	if size := a.Element.Size; err == nil && span.Step == 1 {
		part.Data = append(part.Data, data[span.Start*size:][:count*size]...)
	} else if err == nil {
		part.Data = layout.NewGrid(size, len(data)/size).Slice(span.Start, span.Step, count).Gather(part.Data, data)
	}
	return part, err
}

func (a *array) checkAssignable(i int) error {
	if uint(i) >= uint(len(a.Data)) || i*a.Element.Size >= len(a.Data) {
		return object.IndexError.Errorf("array assignment index out of range")
	}
	return nil
}

//py:slot array.__setitem__
func (a *array) setItem(t *object.Thread, key, value object.Value) error {
	if slice, ok := key.AsSlice(); ok {
		return a.setSlice(t, slice, value)
	}
	i, err := a.position(t, key)
	if err == nil {
		err = a.checkAssignable(i)
	}
	if err != nil {
		return err
	}
	var scratch [8]byte
	item, err := a.encode(t, &scratch, value)
	if err == nil {
		err = a.checkAssignable(i)
	}
	if err == nil {
		copy(a.item(i), item)
	}
	return err
}

func mismatchedKinds() error {
	return object.TypeError.Errorf("bad argument type for built-in operation")
}

func (a *array) setSlice(t *object.Thread, slice *object.Slice, value object.Value) error {
	span, err := slice.Span(t)
	other, ok := asArray(value)
	switch {
	case err != nil:
		return err
	case !ok:
		return object.TypeError.Errorf("can only assign array (not \"%s\") to array slice", value.TypeName())
	case other.Element != a.Element:
		return mismatchedKinds()
	}
	data := other.contents(t)
	count, given := span.Clip(a.length()), len(data)/a.Element.Size
	switch {
	case span.Step == 1:
		return a.splice(t, span.Start, span.Start+count, data)
	case given == 0:
		return a.deleteSpan(t, span, count)
	case given != count:
		return object.ValueError.Errorf("attempt to assign array of size %d to extended slice of size %d", given, count)
	}
	layout.NewGrid(a.Element.Size, a.length()).Slice(span.Start, span.Step, count).Scatter(a.Data, data)
	return nil
}

//py:slot array.__delitem__
func (a *array) delItem(t *object.Thread, key object.Value) error {
	if slice, ok := key.AsSlice(); ok {
		span, err := slice.Span(t)
		if err != nil {
			return err
		}
		count := span.Clip(a.length())
		return a.deleteSpan(t, span, count)
	}
	i, err := a.position(t, key)
	if err == nil {
		err = a.checkAssignable(i)
	}
	if err != nil {
		return err
	}
	return a.splice(t, i, i+1, nil)
}

func (a *array) deleteSpan(t *object.Thread, span object.Span, count int) error {
	if count == 0 {
		return nil
	}
	if err := a.checkResizable(t); err != nil {
		return err
	}
	first, step, size := span.Start, span.Step, a.Element.Size
	if step < 0 {
		first, step = first+(count-1)*step, -step
	}
	kept := a.Data[:first*size]
	for i := range count - 1 {
		kept = append(kept, a.Data[(first+i*step+1)*size:][:(step-1)*size]...)
	}
	a.Data = append(kept, a.Data[(first+(count-1)*step+1)*size:]...)
	return nil
}

//py:slot array.Concat
func (a *array) concat(t *object.Thread, v object.Value) (*array, error) {
	other, ok := asArray(v)
	if !ok {
		return nil, object.TypeError.Errorf("can only append array (not \"%s\") to array", v.TypeName())
	} else if other.Element != a.Element {
		return nil, mismatchedKinds()
	}
	tail := other.contents(t)
	joined, err := a.like(t, a.length()+len(tail)/a.Element.Size)
	if err == nil {
		joined.Data = append(append(joined.Data, a.Data...), tail...)
	}
	return joined, err
}

//py:slot array.InPlaceConcat
func (a *array) concatInPlace(t *object.Thread, v object.Value) (*array, error) {
	if _, ok := asArray(v); !ok {
		return nil, object.TypeError.Errorf("can only extend array with array (not \"%s\")", v.TypeName())
	}
	return a, a.extend(t, v)
}

//py:slot array.Repeat
func (a *array) repeat(t *object.Thread, times int) (*array, error) {
	data := a.Data
	if err := t.ReserveEach(len(data), times); err != nil {
		return nil, err
	}
	return allocate(arrayType, a.Element, bytes.Repeat(data, times)), nil
}

//py:slot array.InPlaceRepeat
func (a *array) repeatInPlace(t *object.Thread, times int) (*array, error) {
	repeated, err := a.repeat(t, times)
	if err != nil {
		return nil, err
	}
	return a, a.splice(t, 0, math.MaxInt, repeated.Data)
}

//py:slot array.Compare nolock
func (a *array) compare(t *object.Thread, v object.Value, op object.CompareOp) (object.Value, error) {
	other, ok := asArray(v)
	if !ok {
		return object.NotImplemented, nil
	}
	left, right := a.contents(t), other.contents(t)
	if op.IsEquality() && a.Element == other.Element && a.Element.Kind != layout.Float {
		return object.Bool(bytes.Equal(left, right) == (op == object.Equal)), nil
	}
	for ; len(left) > 0 && len(right) > 0; left, right = left[a.Element.Size:], right[other.Element.Size:] {
		x, err := a.load(left)
		if err != nil {
			return object.Null, err
		}
		y, err := other.load(right)
		if err != nil {
			return object.Null, err
		}
		if equal, err := t.CompareBool(object.Equal, x, y); err != nil {
			return object.Null, err
		} else if !equal {
			return t.Compare(op, x, y)
		}
	}
	return object.Bool(op.Holds(cmp.Compare(len(left), len(right)))), nil
}

// append adds an item at the end.
//
//py:method array.append(v, /)
func (a *array) append(t *object.Thread, v object.Value) error {
	var scratch [8]byte
	item, err := a.encode(t, &scratch, v)
	if err != nil {
		return err
	}
	if len(a.Data)+len(item) > cap(a.Data) || a.Exports.Busy(t) {
		return a.splice(t, math.MaxInt, math.MaxInt, item)
	}
	a.Data = append(a.Data, item...)
	return nil
}

func (a *array) appendEach(t *object.Thread, iterable object.Value) error {
	return t.ForEach(iterable, func(v object.Value) error { return a.append(t, v) })
}

// extend adds the items of an iterable at the end.
//
//py:method array.extend(bb, /)
func (a *array) extend(t *object.Thread, iterable object.Value) error {
	other, ok := asArray(iterable)
	if !ok {
		return a.appendEach(t, iterable)
	} else if other.Element != a.Element {
		return object.TypeError.Errorf("can only extend with array of same kind")
	}
	return a.splice(t, math.MaxInt, math.MaxInt, other.contents(t))
}

// insert adds an item before position i.
//
//py:method array.insert(i, v, /)
func (a *array) insert(t *object.Thread, i int, v object.Value) error {
	var scratch [8]byte
	item, err := a.encode(t, &scratch, v)
	if err != nil {
		return err
	}
	i = object.ClipIndex(i, a.length())
	return a.splice(t, i, i, item)
}

// pop removes and returns the item at position i.
//
//py:method array.pop(i=-1, /)
func (a *array) pop(t *object.Thread, i int) (object.Value, error) {
	i = collection.FromEnd(i, a.length())
	switch item, err := a.at(i); {
	case err != nil:
		return object.Null, err
	case len(a.Data) == 0:
		return object.Null, object.IndexError.Errorf("pop from empty array")
	case item.IsNull():
		return object.Null, object.IndexError.Errorf("pop index out of range")
	default:
		return item, a.splice(t, i, i+1, nil)
	}
}

// clear removes every item.
//
//py:method array.clear()
func (a *array) clear(t *object.Thread) error { return a.splice(t, 0, math.MaxInt, nil) }

// find returns the first position from start to stop of an item equal to v, or -1.
func (a *array) find(t *object.Thread, v object.Value, start, stop int) (int, error) {
	for i := start; i < stop; i++ {
		item, err := a.at(i)
		if item.IsNull() {
			return -1, err
		}
		if equal, err := t.Equal(item, v); equal || err != nil {
			return i, err
		}
		if err := t.Poll(); err != nil {
			return -1, err
		}
	}
	return -1, nil
}

//py:slot array.__contains__
func (a *array) contains(t *object.Thread, v object.Value) (bool, error) {
	i, err := a.find(t, v, 0, math.MaxInt)
	return i >= 0, err
}

// count returns the number of items equal to v.
//
//py:method array.count(v, /)
func (a *array) count(t *object.Thread, v object.Value) (int, error) {
	for count, i := 0, -1; ; count++ {
		var err error
		if i, err = a.find(t, v, i+1, math.MaxInt); i < 0 || err != nil {
			return count, err
		}
	}
}

// index returns the position of the first item equal to v, or raises ValueError.
//
//py:method array.index(v, start=0, stop=sys.maxsize, /)
func (a *array) index(t *object.Thread, v object.Value, start, stop collection.Bound) (int, error) {
	i, err := a.find(t, v, object.ClipIndex(int(start), a.length()), object.ClipIndex(int(stop), a.length()))
	if i < 0 && err == nil {
		err = object.ValueError.Errorf("array.index(x): x not in array")
	}
	return i, err
}

// remove deletes the first item equal to v, or raises ValueError.
//
//py:method array.remove(v, /)
func (a *array) remove(t *object.Thread, v object.Value) error {
	i, err := a.find(t, v, 0, math.MaxInt)
	if err != nil {
		return err
	} else if i < 0 {
		return object.ValueError.Errorf("array.remove(x): x not in array")
	}
	return a.splice(t, i, i+1, nil)
}

// reverse turns the order of the items around.
//
//py:method array.reverse()
func (a *array) reverse() {
	slices.Reverse(a.Data)
	a.swapBytes()
}

// swapBytes turns the order of the bytes around within each item.
//
//py:method array.byteswap()
func (a *array) swapBytes() {
	for item := range slices.Chunk(a.Data, a.Element.Size) {
		slices.Reverse(item)
	}
}
