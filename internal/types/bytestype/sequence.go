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
