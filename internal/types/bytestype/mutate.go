package bytestype

import (
	"bytes"
	"math"
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/collection"
)

// Everything in this file runs with the array locked, and looks at Data only
// after it has converted its arguments, since that can run Python code.

func checkResizable(t *object.Thread, b *object.ByteArray) error {
	if b.Exports.Busy(t) {
		return object.BufferError.Errorf("Existing exports of data: object cannot be re-sized")
	}
	return nil
}

// resize changes the length, leaving any new bytes unspecified.
func resize(t *object.Thread, b *object.ByteArray, size int) error {
	if size == len(b.Data) {
		return nil
	}
	if err := checkResizable(t, b); err != nil {
		return err
	}
	room := cap(b.Data)
	if size <= room && (size >= room/4 || size > len(b.Data)) {
		b.Data = b.Data[:size]
		return nil
	}
	if room = size; size > len(b.Data) && size-len(b.Data) <= len(b.Data)+8 {
		room += min(size/2+8, math.MaxInt-size) // gradual growth suggests more to come
	}
	if err := t.Reserve(room); err != nil {
		return err
	}
	data := object.MakeBytes(max(room, min(2*size, 64)))[:size]
	copy(data, b.Data)
	b.Data = data
	return nil
}

// appendBytes adds data, which may be a view of the array itself.
func appendBytes(t *object.Thread, b *object.ByteArray, data string) error {
	end := len(b.Data)
	if err := resize(t, b, end+len(data)); err != nil {
		return err
	}
	copy(b.Data[end:], data)
	return nil
}

// splice replaces the bytes from start to end by data, which must not be a view of the array.
func splice(t *object.Thread, b *object.ByteArray, start, end int, data string) error {
	growth := len(data) - (end - start)
	if growth != 0 {
		if err := checkResizable(t, b); err != nil {
			return err
		}
	}
	switch size := len(b.Data) + growth; {
	case growth > 0:
		if err := resize(t, b, size); err != nil {
			return err
		}
		copy(b.Data[end+growth:], b.Data[end:])
	case growth < 0 && start == 0 && size > 0:
		b.Data = b.Data[-growth:] // consuming a buffer from the front takes constant time
	case growth < 0:
		copy(b.Data[end+growth:], b.Data[end:])
		if err := resize(t, b, size); err != nil {
			return err
		}
	}
	copy(b.Data[start:], data)
	return nil
}

//py:slot bytearray.__buffer__
func exportArray(b *object.ByteArray, _ object.BufferFlags) object.Buffer {
	return object.Buffer{Data: slices.Clip(b.Data), Owner: b.Value(), Exporter: b.Exports.Add()}
}

func outOfRange() error { return object.IndexError.Errorf("bytearray index out of range") }

//py:slot bytearray.__setitem__
func setItem(t *object.Thread, b *object.ByteArray, key, value object.Value) error {
	if slice, ok := key.AsSlice(); ok {
		return setSlice(t, b, slice, value)
	}
	i, err := collection.Position(t, key, "bytearray")
	if err != nil {
		return err
	}
	item, err := toByte(t, value, "byte")
	if err != nil {
		return err
	}
	if i = collection.FromEnd(i, len(b.Data)); uint(i) >= uint(len(b.Data)) {
		return outOfRange()
	}
	b.Data[i] = item
	return nil
}

func setSlice(t *object.Thread, b *object.ByteArray, slice *object.Slice, value object.Value) error {
	span, err := slice.Span(t)
	if err != nil {
		return err
	}
	data, ok := value.ByteView(t)
	if !ok || value == b.Value() {
		if value.HasIndex() || value.Type().Slots.Float != nil || value.Kind() == object.KindStr {
			return object.TypeError.Errorf("can assign only bytes, buffers, or iterables of ints in range(0, 256)")
		}
		copied, err := collect(t, value, "bytearray")
		if err != nil {
			return err
		}
		data = text.Freeze(copied)
	}
	switch count := span.Clip(len(b.Data)); {
	case span.Step == 1:
		return splice(t, b, span.Start, span.Start+count, data)
	case data == "":
		return deleteSpan(t, b, span, count)
	case len(data) != count:
		return object.ValueError.Errorf("attempt to assign bytes of size %d to extended slice of size %d", len(data), count)
	}
	for i := range len(data) {
		b.Data[span.Start+i*span.Step] = data[i]
	}
	return nil
}

//py:slot bytearray.__delitem__
func deleteItem(t *object.Thread, b *object.ByteArray, key object.Value) error {
	if slice, ok := key.AsSlice(); ok {
		return setSlice(t, b, slice, object.EmptyBytes.Value())
	}
	i, err := collection.Position(t, key, "bytearray")
	if err != nil {
		return err
	}
	if i = collection.FromEnd(i, len(b.Data)); uint(i) >= uint(len(b.Data)) {
		return outOfRange()
	}
	return splice(t, b, i, i+1, "")
}

func deleteSpan(t *object.Thread, b *object.ByteArray, span object.Span, count int) error {
	if err := checkResizable(t, b); err != nil || count == 0 {
		return err
	}
	first, step := span.Start, span.Step
	if step < 0 {
		first, step = first+(count-1)*step, -step
	}
	kept := first
	for i := range count {
		from, to := first+i*step+1, len(b.Data)
		if i+1 < count {
			to = from + step - 1
		}
		kept += copy(b.Data[kept:], b.Data[from:to])
	}
	return resize(t, b, kept)
}

//py:slot bytearray.InPlaceConcat
func concatInPlace(t *object.Thread, b *object.ByteArray, other object.Value) (*object.ByteArray, error) {
	if other.Is(object.BytesType) {
		return b, appendBytes(t, b, object.Cast[object.Bytes](other).Text())
	}
	operand, err := borrowArgument(t, other)
	if err != nil {
		return nil, cannotConcat(b.Value(), other)
	}
	defer operand.release(t)
	return b, appendBytes(t, b, operand.data)
}

//py:slot bytearray.InPlaceRepeat
func repeatInPlace(t *object.Thread, b *object.ByteArray, times int) (*object.ByteArray, error) {
	unit := len(b.Data)
	if unit > 0 && times > math.MaxInt/unit {
		return nil, object.NewError(object.MemoryError)
	}
	if err := resize(t, b, unit*max(times, 0)); err != nil {
		return nil, err
	}
	for filled := unit; filled < len(b.Data); filled *= 2 {
		copy(b.Data[filled:], b.Data[:filled])
	}
	return b, nil
}

// appendItem adds one byte at the end.
//
//py:method bytearray.append(item, /)
func appendItem(t *object.Thread, b *object.ByteArray, item byteValue) error {
	if err := resize(t, b, len(b.Data)+1); err != nil {
		return err
	}
	b.Data[len(b.Data)-1] = byte(item)
	return nil
}

// extend adds the bytes of a buffer or an iterable of integers at the end.
//
//py:method bytearray.extend(iterable_of_ints, /)
func extend(t *object.Thread, b *object.ByteArray, source object.Value) error {
	if data, ok := source.ByteView(t); ok {
		return appendBytes(t, b, data)
	}
	if s, ok := source.AsStr(); ok {
		if s.Len() == 0 {
			return nil
		}
		return object.TypeError.Errorf("expected iterable of integers; got: 'str'")
	}
	if !source.HasBuffer() && !source.IsIterable() {
		return object.TypeError.Errorf("can't extend bytearray with %s", source.TypeName())
	}
	if _, err := t.LengthHint(source, 0); err != nil {
		return err
	}
	data, err := collect(t, source, "bytearray")
	if err != nil {
		return err
	}
	return appendBytes(t, b, text.View(data))
}

// insert puts one byte before the given index.
//
//py:method bytearray.insert(index, item, /)
func insert(t *object.Thread, b *object.ByteArray, index int, item byteValue) error {
	index = object.ClipIndex(index, len(b.Data))
	return splice(t, b, index, index, string([]byte{byte(item)}))
}

// pop removes and returns the byte at the given index.
//
//py:method bytearray.pop(index=-1, /)
func pop(t *object.Thread, b *object.ByteArray, index int) (int, error) {
	if len(b.Data) == 0 {
		return 0, object.IndexError.Errorf("pop from empty bytearray")
	}
	if index = collection.FromEnd(index, len(b.Data)); uint(index) >= uint(len(b.Data)) {
		return 0, object.IndexError.Errorf("pop index out of range")
	}
	item := int(b.Data[index])
	return item, splice(t, b, index, index+1, "")
}

// remove takes out the first byte with the given value.
//
//py:method bytearray.remove(value, /)
func remove(t *object.Thread, b *object.ByteArray, value byteValue) error {
	i := bytes.IndexByte(b.Data, byte(value))
	if i < 0 {
		return object.ValueError.Errorf("value not found in bytearray")
	}
	return splice(t, b, i, i+1, "")
}

// clearArray removes every byte.
//
//py:method bytearray.clear()
func clearArray(t *object.Thread, b *object.ByteArray) error { return resize(t, b, 0) }

// resizeWithZeros changes the length. New bytes are zero.
//
//py:method bytearray.resize(size, /)
func resizeWithZeros(t *object.Thread, b *object.ByteArray, size int) error {
	if size < 0 {
		return object.ValueError.Errorf("Can only resize to positive sizes, got %d", size)
	}
	kept := min(len(b.Data), size)
	if err := resize(t, b, size); err != nil {
		return err
	}
	clear(b.Data[kept:])
	return nil
}

// reverse puts the bytes in the opposite order.
//
//py:method bytearray.reverse()
func reverse(b *object.ByteArray) { text.ReverseInPlace(b.Data) }

// copyArray returns a new bytearray with the same bytes.
//
//py:method bytearray.copy()
func copyArray(t *object.Thread, b *object.ByteArray) (object.Value, error) {
	return copyLike(t, b.Value(), text.View(b.Data))
}

// allocated returns the number of bytes set aside, counting one for a terminator as CPython does.
//
//py:method bytearray.__alloc__()
func allocated(b *object.ByteArray) int { return cap(b.Data) + 1 }

// sizeOfArray returns the array's size in memory, in bytes.
//
//py:method bytearray.__sizeof__()
func sizeOfArray(b *object.ByteArray) int { return b.Type().BasicSize() + allocated(b) }
