package structs

import (
	"math"

	"github.com/krait/krait/internal/layout"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/element"
)

// pack returns the values as bytes, laid out as the format says.
//
//py:function _struct.pack(format, /, *values)
func pack(t *object.Thread, f format, values []object.Value) (*object.Bytes, error) {
	if len(values) != f.Values {
		return nil, errorType.Errorf("pack expected %d items for packing (got %d)", f.Values, len(values))
	}
	if err := t.Reserve(f.Size); err != nil {
		return nil, err
	}
	result, data := t.AllocBytes(f.Size)
	return result, f.store(t, data, values)
}

// packInto takes a format, a writable buffer, an offset and values, and writes the values there.
//
//py:function _struct.pack_into(format, /, *args)
func packInto(t *object.Thread, f format, args []object.Value) error {
	switch {
	case len(args) == 0:
		return errorType.Errorf("pack_into expected buffer argument")
	case len(args) == 1:
		return errorType.Errorf("pack_into expected offset argument")
	case len(args)-2 != f.Values:
		return errorType.Errorf("pack_into expected %d items for packing (got %d)", f.Values, len(args)-2)
	}
	buffer, err := t.GetBuffer(args[0], object.BufferWritable)
	if err != nil {
		return object.TypeError.Errorf("argument must be read-write bytes-like object, not %s", args[0].TypeName())
	}
	defer buffer.Release(t)
	offset, err := t.IndexOr(args[1], object.IndexError)
	if err != nil {
		return err
	}
	if offset < 0 && offset+f.Size > 0 {
		return errorType.Errorf("no space to pack %d bytes at offset %d", f.Size, offset)
	}
	data, err := f.window(buffer.Data, offset, "pack_into", "packing")
	if err != nil {
		return err
	}
	clear(data)
	return f.store(t, data, args[2:])
}

// window returns the bytes of one struct at an offset, which counts from the end if negative.
func (f format) window(data []byte, offset int, function, activity string) ([]byte, error) {
	if offset < -len(data) {
		return nil, errorType.Errorf("offset %d out of range for %d-byte buffer", offset, len(data))
	}
	if offset < 0 {
		offset += len(data)
	}
	if len(data)-offset < f.Size {
		return nil, errorType.Errorf("%s requires a buffer of at least %d bytes for %s %d bytes at offset %d (actual buffer size is %d)",
			function, uint(f.Size)+uint(offset), activity, f.Size, offset, len(data))
	}
	return data[offset:][:f.Size], nil
}

// store writes the values over zeroed data.
func (f format) store(t *object.Thread, data []byte, values []object.Value) error {
	for _, field := range f.Fields {
		if field.Kind == layout.String || field.Kind == layout.PascalString {
			if err := storeString(t, field, data[field.Offset:][:field.Count], values[0]); err != nil {
				return err
			}
			values = values[1:]
			continue
		}
		for i := element.StoreImmediates(field.Element, data[field.Offset:], values[:field.Count]); i < field.Count; i++ {
			if err := storeScalar(t, field.Element, data[field.Offset+i*field.Size:], values[i]); err != nil {
				return err
			}
		}
		values = values[field.Count:]
	}
	return nil
}

func storeString(t *object.Thread, field layout.Field, data []byte, v object.Value) error {
	var source []byte
	if b, ok := v.AsBytes(); ok {
		source = b.Data()
	} else if b, ok := v.AsByteArray(); ok {
		t.Lock(&b.Lock)
		source = b.Data
		t.Unlock()
	} else {
		return errorType.Errorf("argument for '%c' must be a bytes object", field.Code)
	}
	if field.Kind == layout.String {
		copy(data, source)
	} else if len(data) > 0 {
		data[0] = byte(min(copy(data[1:], source), math.MaxUint8))
	}
	return nil
}

func storeScalar(t *object.Thread, e layout.Element, data []byte, v object.Value) error {
	if e.Kind == layout.Char {
		b, ok := v.AsBytes()
		if !ok || b.Len() != 1 {
			return errorType.Errorf("char format requires a bytes object of length 1")
		}
		data[0] = b.Data()[0]
		return nil
	}
	switch err := element.Store(t, e, data, v); {
	case err == nil || e.Kind == layout.Bool:
		return err
	case err == element.ErrRange:
		return outOfRange(e, v)
	case e.Kind == layout.Float:
		return errorType.Errorf("required argument is not a float")
	case e.Kind == layout.Complex:
		return errorType.Errorf("required argument is not a complex")
	case !v.HasIndex():
		return errorType.Errorf("required argument is not an integer")
	default:
		return err
	}
}

func outOfRange(e layout.Element, v object.Value) error {
	switch {
	case e.Kind == layout.Complex:
		return nil // C's conversion, which gives an infinity
	case e.Kind == layout.Pointer || e.Kind == layout.Float && v.IsInt():
		return errorType.Errorf("int too large to convert")
	case e.Kind == layout.Float:
		return object.OverflowError.Errorf("float too large to pack with %c format", e.Code)
	}
	least, greatest := e.Range()
	return errorType.Errorf("'%c' format requires %d <= number <= %d", e.Code, least, greatest)
}
