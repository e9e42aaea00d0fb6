package collection

import "github.com/krait/krait/internal/object"

// Position converts the integer subscript of a sequence whose messages call it name. The result may be negative.
func Position(t *object.Thread, key object.Value, name string) (int, error) {
	if key.IsSmallInt() {
		return key.SmallInt(), nil
	}
	if !key.HasIndex() {
		return 0, object.TypeError.Errorf("%s indices must be integers or slices, not %s", name, key.TypeName())
	}
	return t.IndexOr(key, object.IndexError)
}

// FromEnd turns a negative position into one that counts from the start. It may still be negative.
func FromEnd(position, length int) int {
	if position < 0 {
		return position + length
	}
	return position
}

// A Bound is the start or stop argument of an index method.
type Bound int

// FromPython accepts any integer, clamping one that is too large.
func (b *Bound) FromPython(t *object.Thread, v object.Value) error {
	if !v.HasIndex() {
		return object.TypeError.Errorf("slice indices must be integers or have an __index__ method")
	}
	n, err := t.ClampedInt(v)
	*b = Bound(n)
	return err
}

// In returns the bound as a position that is not negative.
func (b Bound) In(length int) int { return max(0, FromEnd(int(b), length)) }

// candidate returns a position up to the length, before which the items surely differ from value. It runs no Python code.
func candidate(items []object.Value, value object.Value) (i int) {
	const longestUnpolled, mostUnpolled = 256, 16
	switch shape := value.AnyShape(); {
	case value.IsSmallInt():
		for i < len(items) && items[i] != value && items[i].IsSmallInt() {
			i++
		}
	case value.Is(object.StrType) && len(object.Cast[object.Str](value).Text()) <= longestUnpolled:
		text := object.Cast[object.Str](value).Text()
		for i < len(items) && items[i] != value && items[i].Is(object.StrType) && differ(object.Cast[object.Str](items[i]).Text(), text) {
			i++
		}
	case object.SameSlot(&shape.Type.Slots.Compare[object.Equal], &object.ObjectType.Slots.Compare[object.Equal]):
		for i < len(items) && items[i] != value && items[i].AnyShape() == shape {
			i++
		}
	case value.Is(object.ListType) || value.Is(object.TupleType):
		for i < min(len(items), mostUnpolled) && object.PlainlyDiffers(items[i], value) {
			i++
		}
	}
	return i
}

// differ spares most strings of one length a call.
func differ(a, b string) bool { return len(a) != len(b) || a != "" && a[0] != b[0] || a != b }

// Find returns the first position in [start, stop) of an item equal to value, or -1. The
// sequence is a list, which comparisons may change, or a tuple.
func Find(t *object.Thread, sequence, value object.Value, start, stop int) (int, error) {
	for ; ; start++ {
		var items []object.Value
		if list, ok := sequence.AsList(); ok {
			items = list.Items()
		} else {
			items = object.Cast[object.Tuple](sequence).Items()
		}
		items = items[:min(stop, len(items))]
		if start += candidate(items[min(start, len(items)):], value); start >= len(items) {
			return -1, nil
		} else if items[start] == value {
			return start, nil
		}
		if equal, err := t.Equal(items[start], value); equal || err != nil {
			return start, err
		}
		if err := t.Poll(); err != nil {
			return -1, err
		}
	}
}

// Count returns how many items of a list or a tuple equal value.
func Count(t *object.Thread, sequence, value object.Value) (int, error) {
	for count, start := 0, 0; ; count++ {
		at, err := Find(t, sequence, value, start, object.MaxItems)
		if at < 0 || err != nil {
			return count, err
		}
		start = at + 1
	}
}
