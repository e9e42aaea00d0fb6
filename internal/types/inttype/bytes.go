package inttype

import (
	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

func isLittleEndian(byteOrder string) (bool, error) {
	if byteOrder != "little" && byteOrder != "big" {
		return false, object.ValueError.Errorf("byteorder must be either 'little' or 'big'")
	}
	return byteOrder == "little", nil
}

// toBytes returns the number as length bytes, in the order 'big' or 'little'.
// If signed, it uses two's complement. A number that does not fit raises OverflowError.
//
//py:method int.to_bytes(length=1, byteorder='big', *, signed=False)
func toBytes(t *object.Thread, v object.Value, length int, byteOrder string, signed bool) (*object.Bytes, error) {
	littleEndian, err := isLittleEndian(byteOrder)
	switch {
	case err != nil:
		return nil, err
	case length < 0:
		return nil, object.ValueError.Errorf("length argument must be non-negative")
	case !signed && Sign(v) < 0:
		return nil, object.OverflowError.Errorf("can't convert negative int to unsigned")
	}
	if err := t.Reserve(length); err != nil {
		return nil, err
	}
	if w, ok := v.AsWide(); ok && length <= bigint.WideBytes {
		var room [bigint.WideBytes]byte
		if data, fits := w.Bytes(&room, length, littleEndian, signed); fits {
			return t.CopyData(text.View(data)), nil
		}
	} else if result, data := t.AllocBytes(length); bigint.FillBytes(data, v.Big(), littleEndian, signed) {
		return result, nil
	}
	return nil, object.OverflowError.Errorf("int too big to convert")
}

var nameBytes = object.Intern("__bytes__")

// fromBytes returns the number that some bytes hold, in the order 'big' or 'little'.
// If signed, they are read as two's complement.
//
//py:classmethod int.from_bytes(bytes, byteorder='big', *, signed=False)
func fromBytes(t *object.Thread, cls *object.Type, source object.Value, byteOrder string, signed bool) (object.Value, error) {
	littleEndian, err := isLittleEndian(byteOrder)
	if err != nil {
		return object.Null, err
	}
	data, err := bytesOf(t, source)
	if err != nil {
		return object.Null, err
	}
	var n object.Value
	if len(data) <= bigint.WideBytes {
		n = t.WideInt(bigint.WideFromBytes(data, littleEndian, signed))
	} else if err := t.Reserve(len(data)); err != nil {
		return object.Null, err
	} else {
		n = object.IntFromBig(bigint.FromBytes(data, littleEndian, signed))
	}
	if cls != object.IntType {
		return t.Call(cls.Value(), n)
	}
	return n, nil
}

// bytesOf is bytes(v), except that an int is not a length.
func bytesOf(t *object.Thread, v object.Value) ([]byte, error) {
	if v.Is(object.BytesType) || v.Is(object.ByteArrayType) {
		data, _ := v.ByteView(t)
		return text.BytesOf(data), nil
	}
	if (v.HasIndex() || v.Kind() == object.KindStr) && v.Type().Lookup(nameBytes).IsNull() {
		return nil, object.TypeError.Errorf("cannot convert '%s' object to bytes", v.TypeName())
	}
	converted, err := t.Call(object.BytesType.Value(), v)
	if err != nil {
		return nil, err
	}
	return object.Cast[object.Bytes](converted).Data(), nil
}
