// Package bytestype holds the methods of bytes and bytearray.
//
// What only reads is written once for both, on a Go string that views the
// receiver's bytes. A view of a bytearray is safe to read whatever happens to
// the array, but is never kept: results copy from it.
package bytestype

import (
	"math"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/collection"
	"github.com/krait/krait/internal/types/printf"
	"github.com/krait/krait/internal/types/transcode"
)

func isArray(self object.Value) bool { return self.Kind() == object.KindByteArray }

func contents(t *object.Thread, self object.Value) string {
	data, _ := self.ByteView(t)
	return data
}

// A loan is the bytes of an object, which cannot be resized until it is released.
// Unlike a Buffer it fits in registers, and for a bytes object it costs no call.
type loan struct {
	data     string
	exporter object.Exporter
}

func (l loan) release(t *object.Thread) {
	if l.exporter != nil {
		l.exporter.ReleaseBuffer(t)
	}
}

// borrow is contents for a method that goes on to run Python code.
func borrow(t *object.Thread, self object.Value) loan {
	array, ok := self.AsByteArray()
	if !ok {
		return loan{data: object.Cast[object.Bytes](self).Text()}
	}
	t.Lock(&array.Lock)
	own := loan{text.View(array.Data), array.Exports.Add()}
	t.Unlock()
	return own
}

// borrowArgument is borrow for any bytes-like object.
func borrowArgument(t *object.Thread, v object.Value) (loan, error) {
	if v.Is(object.BytesType) || v.Is(object.ByteArrayType) {
		return borrow(t, v), nil
	}
	buffer, err := t.GetBuffer(v, object.BufferSimple)
	if err != nil {
		return loan{}, err
	}
	return loan{text.View(buffer.Data), buffer.Exporter}, nil
}

// allocLike returns a new object of self's built-in type, and its bytes for the caller to fill.
func allocLike(t *object.Thread, self object.Value, size int) (object.Value, []byte, error) {
	if err := t.Reserve(size); err != nil {
		return object.Null, nil, err
	}
	if isArray(self) {
		array := object.NewByteArray(object.MakeBytes(size))
		return array.Value(), array.Data, nil
	}
	result, data := t.AllocBytes(size)
	return result.Value(), data, nil
}

// copyLike returns an object of self's built-in type with a copy of data.
func copyLike(t *object.Thread, self object.Value, data string) (object.Value, error) {
	result, storage, err := allocLike(t, self, len(data))
	if err == nil {
		text.Put(storage, data)
	}
	return result, err
}

// partOf is copyLike for a part of self's own contents, which bytes can share.
func partOf(t *object.Thread, self object.Value, part string) (object.Value, error) {
	if whole, ok := self.AsBytes(); ok {
		if err := t.Reserve(len(part)); err != nil {
			return object.Null, err
		}
		return t.Subbytes(whole, part).Value(), nil
	}
	return copyLike(t, self, part)
}

//py:slot bytes.__len__
//py:slot bytearray.__len__
func length(t *object.Thread, self object.Value) int { return len(contents(t, self)) }

//py:slot bytes.Compare
//py:slot bytearray.Compare
func compare(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	right, ok := other.AsBytes()
	if ok {
		return object.Bool(op.Holds(strings.Compare(contents(t, self), right.Text()))), nil
	}
	if !isArray(self) || !other.HasBuffer() {
		return object.NotImplemented, warnOfComparison(t, self, other, op)
	}
	operand, err := borrowArgument(t, other)
	if err != nil {
		return object.NotImplemented, nil
	}
	defer operand.release(t)
	return object.Bool(op.Holds(strings.Compare(contents(t, self), operand.data))), nil
}

func warnOfComparison(t *object.Thread, self, other object.Value, op object.CompareOp) error {
	switch {
	case t.Interp.Config.BytesWarning == 0 || !op.IsEquality():
	case other.Kind() == object.KindStr:
		return t.Warnf(object.BytesWarning, "Comparison between %s and string", self.Type().Layout.ShortName())
	case other.IsInt() && !isArray(self):
		return t.Warnf(object.BytesWarning, "Comparison between bytes and int")
	}
	return nil
}

//py:slot bytes.__str__
//py:slot bytearray.__str__
func str(t *object.Thread, self object.Value) (object.Value, error) {
	base := self.Type().Layout
	if t.Interp.Config.BytesWarning > 0 {
		if err := t.Warnf(object.BytesWarning, "str() on a %s instance", base.ShortName()); err != nil {
			return object.Null, err
		}
	}
	return base.Slots.Repr(t, self)
}

//py:slot bytes.__repr__
//py:slot bytearray.__repr__
func repr(t *object.Thread, self object.Value) (*object.Str, error) {
	data := contents(t, self)
	if err := t.ReserveEach(len(data), len(`\xff`)); err != nil {
		return nil, err
	}
	if !isArray(self) {
		return t.FinishStr(text.AppendQuoteBytes(object.ScratchBytes.Take(t), data)), nil
	}
	literal := text.QuoteBytes(data)
	if strings.HasSuffix(literal, `"`) {
		literal = strings.ReplaceAll(literal, "'", `\'`) // unlike bytes, whatever the quotes
	}
	return object.NewStr(self.Type().ShortName() + "(" + literal + ")"), nil
}

//py:slot bytes.Concat
//py:slot bytearray.Concat
func concat(t *object.Thread, self, other object.Value) (object.Value, error) {
	if self.Is(object.BytesType) && other.Is(object.BytesType) {
		sum, err := t.ConcatBytes(object.Cast[object.Bytes](self), object.Cast[object.Bytes](other))
		return object.ValueOrNone(sum), err
	}
	left := borrow(t, self)
	defer left.release(t)
	right, err := borrowArgument(t, other)
	if err != nil {
		return object.Null, cannotConcat(self, other)
	}
	defer right.release(t)
	switch {
	case right.data == "":
		return partOf(t, self, left.data)
	case left.data == "" && other.Is(object.BytesType) && !isArray(self):
		return other, nil
	}
	result, data, err := allocLike(t, self, len(left.data)+len(right.data))
	copy(data[copy(data, left.data):], right.data)
	return result, err
}

func cannotConcat(self, other object.Value) error {
	return object.TypeError.Errorf("can't concat %s to %s", other.TypeName(), self.TypeName())
}

//py:slot bytes.Repeat
//py:slot bytearray.Repeat
func repeat(t *object.Thread, self object.Value, times int) (object.Value, error) {
	unit := contents(t, self)
	switch {
	case times <= 0 || unit == "":
		return copyLike(t, self, "")
	case times == 1:
		return partOf(t, self, unit)
	case times > math.MaxInt/len(unit) && isArray(self):
		return object.Null, object.NewError(object.MemoryError)
	case times > math.MaxInt/len(unit):
		return object.Null, object.OverflowError.Errorf("repeated bytes are too long")
	}
	result, data, err := allocLike(t, self, times*len(unit))
	if err == nil {
		err = t.RepeatText(data, unit)
	}
	return result, err
}

//py:operator bytes.__mod__
func interpolateBytes(t *object.Thread, left, right object.Value) (object.Value, error) {
	if left.Kind() != object.KindBytes {
		return object.NotImplemented, nil
	}
	return interpolate(t, left, right)
}

//py:operator bytearray.__mod__
func interpolateArray(t *object.Thread, left, right object.Value) (object.Value, error) {
	if !isArray(left) {
		return object.NotImplemented, nil
	}
	return interpolate(t, left, right)
}

func interpolate(t *object.Thread, self, arguments object.Value) (object.Value, error) {
	template := borrow(t, self)
	defer template.release(t)
	var scratch [128]byte
	result, err := printf.Append(t, scratch[:0], template.data, arguments, true)
	if err != nil {
		return object.Null, err
	}
	return copyLike(t, self, text.View(result))
}

//py:slot bytes.__getitem__
//py:slot bytearray.__getitem__
func getItem(t *object.Thread, self, key object.Value) (object.Value, error) {
	if slice, ok := key.AsSlice(); ok {
		return getSlice(t, self, slice)
	}
	name, prefix := "byte", ""
	if isArray(self) {
		name, prefix = "bytearray", "bytearray "
	}
	i, err := collection.Position(t, key, name)
	if err != nil {
		return object.Null, err
	}
	data := contents(t, self)
	if i = collection.FromEnd(i, len(data)); uint(i) >= uint(len(data)) {
		return object.Null, object.IndexError.Errorf("%sindex out of range", prefix)
	}
	return object.SmallInt(int(data[i])), nil
}

func getSlice(t *object.Thread, self object.Value, slice *object.Slice) (object.Value, error) {
	span, err := slice.Span(t)
	if err != nil {
		return object.Null, err
	}
	source := contents(t, self)
	count := span.Clip(len(source))
	if span.Step == 1 {
		return partOf(t, self, source[span.Start:span.Start+count])
	}
	result, data, err := allocLike(t, self, count)
	if len(data) > 0 {
		text.PutStrided(data, source, span.Start, span.Step)
	}
	return result, err
}

// decode returns the text that the bytes encode. The error handler decides what
// becomes of bytes that make no sense in the encoding.
//
//py:method bytes.decode(encoding='utf-8', errors='strict')
//py:method bytearray.decode(encoding='utf-8', errors='strict')
func decode(t *object.Thread, self object.Value, encoding, errors string) (*object.Str, error) {
	if errors == "strict" {
		errors = ""
	}
	data := contents(t, self)
	if isArray(self) {
		return transcode.Decode(t, text.BytesOf(data), encoding, errors)
	}
	return transcode.DecodeString(t, data, encoding, errors)
}

// An iterator walks bytes or a bytearray. Its Sequence is Null once it is exhausted.
type iterator object.IndexIterator

var arrayIteratorType = object.Define[iterator]("bytearray_iterator", nil, 0)

//py:iterator bytes_iterator
//py:iterator bytearray_iterator

//py:slot bytes.__iter__
//py:slot bytearray.__iter__
func iterate(self object.Value) *iterator {
	cls := object.BytesIteratorType
	if isArray(self) {
		cls = arrayIteratorType
	}
	it := object.New[iterator](cls)
	it.Sequence = self
	return it
}

func (it *iterator) contents(t *object.Thread) string { return contents(t, it.Sequence.OrNone()) }

func init() {
	object.BytesType.AppendItems = func(t *object.Thread, items []object.Value, self object.Value) []object.Value {
		for _, b := range []byte(contents(t, self)) {
			items = append(items, object.SmallInt(int(b)))
		}
		return items
	}
	object.ByteArrayType.AppendItems = object.BytesType.AppendItems
}

//py:slot bytes_iterator.__next__
//py:slot bytearray_iterator.__next__
func (it *iterator) next(t *object.Thread) object.Value {
	var data string
	if source := it.Sequence; !source.IsNull() && source.Is(object.BytesType) {
		data = object.Cast[object.Bytes](source).Text()
	} else {
		data = it.contents(t)
	}
	i := it.Index
	if i >= len(data) {
		it.Sequence = object.Null
		return object.Null
	}
	it.Index = i + 1
	return object.SmallInt(int(data[i]))
}

// remaining returns the number of bytes left.
//
//py:method bytes_iterator.__length_hint__()
//py:method bytearray_iterator.__length_hint__()
func (it *iterator) remaining(t *object.Thread) int { return max(len(it.contents(t))-it.Index, 0) }

// reduce returns what pickle needs to rebuild the iterator.
//
//py:method bytes_iterator.__reduce__()
//py:method bytearray_iterator.__reduce__()
func (it *iterator) reduce(t *object.Thread) (*object.Tuple, error) {
	iter, err := collection.Reducer(t, "iter")
	if err != nil {
		return nil, err
	}
	if source := it.Sequence; !source.IsNull() {
		return collection.Reduction(iter, source, object.Int(it.Index)), nil
	}
	return collection.Reduction(iter, object.EmptyTuple.Value()), nil
}

// setPosition moves an unpickled iterator to its place.
//
//py:method bytes_iterator.__setstate__(state, /)
//py:method bytearray_iterator.__setstate__(state, /)
func (it *iterator) setPosition(t *object.Thread, index int) {
	it.Index = min(max(index, 0), len(it.contents(t)))
}
