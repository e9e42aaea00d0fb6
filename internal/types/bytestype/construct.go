package bytestype

import (
	"math"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/collection"
	"github.com/krait/krait/internal/types/transcode"
)

var (
	nameBytes   = object.Intern("__bytes__")
	nameToBytes = object.Intern("tobytes")
)

//py:slot bytes.__new__(source=?, encoding=?, errors=?)
func newBytes(t *object.Thread, cls *object.Type, source object.Value, encoding, errors *object.Str) (result *object.Bytes, err error) {
	if !source.IsNull() && encoding == nil && errors == nil {
		var scratch [32]byte
		if data, ok := plainContents(t, source, scratch[:0]); ok && cls == object.BytesType {
			if err := t.Reserve(len(data)); err != nil {
				return nil, err
			}
			return t.CopyData(data), nil
		}
		result, err = callBytes(t, source)
	}
	if result == nil && err == nil {
		result, err = encodeSource(t, source, encoding, errors)
	}
	if result == nil && err == nil {
		var data []byte
		data, err = zerosOrItems(t, source, "bytes")
		result = object.NewBytes(data)
	}
	if err != nil || cls == object.BytesType {
		return result, err
	}
	return object.NewBytesOf(cls, result.Text()), nil
}

// plainContents returns the bytes of a bytearray, or of a list or a tuple of them that fits a scratch buffer.
func plainContents(t *object.Thread, source object.Value, scratch []byte) (data string, ok bool) {
	if items, ok := source.ExactItems(); ok && len(items) <= cap(scratch) {
		scratch = appendPlainBytes(scratch, items)
		return text.View(scratch), len(scratch) == len(items)
	}
	return contents(t, source), source.Is(object.ByteArrayType)
}

// appendPlainBytes stops at the first item that is not a plain int in range(256).
func appendPlainBytes(data []byte, items []object.Value) []byte {
	for _, item := range items {
		if !item.IsSmallInt() || uint(item.SmallInt()) > math.MaxUint8 {
			break
		}
		data = append(data, byte(item.SmallInt()))
	}
	return data
}

// encodeSource serves the constructors when they have a string or no source. Otherwise it returns nil.
func encodeSource(t *object.Thread, source object.Value, encoding, errors *object.Str) (*object.Bytes, error) {
	s, isStr := source.OrNone().AsStr()
	switch {
	case isStr && encoding == nil:
		return nil, object.TypeError.Errorf("string argument without an encoding")
	case isStr && errors == nil:
		return transcode.Encode(t, s, encoding.Text(), "")
	case isStr:
		return transcode.Encode(t, s, encoding.Text(), errors.Text())
	case encoding != nil:
		return nil, object.TypeError.Errorf("encoding without a string argument")
	case errors != nil:
		return nil, object.TypeError.Errorf("errors without a string argument")
	case source.IsNull():
		return object.EmptyBytes, nil
	}
	return nil, nil
}

// callBytes returns what source's __bytes__ does, or nil if it has none.
func callBytes(t *object.Thread, source object.Value) (*object.Bytes, error) {
	if source.Is(object.BytesType) {
		return object.Cast[object.Bytes](source), nil
	}
	result, err := t.CallSpecial(source, nameBytes)
	if err != nil || result.IsNull() {
		return nil, err
	}
	if data, ok := result.AsBytes(); ok {
		return data, nil
	}
	return nil, object.TypeError.Errorf("__bytes__ returned non-bytes (type %s)", result.TypeName())
}

// zerosOrItems is collect, except that an integer stands for so many zeros.
func zerosOrItems(t *object.Thread, source object.Value, target string) ([]byte, error) {
	if !source.HasIndex() {
		return collect(t, source, target)
	}
	count, err := t.IndexOr(source, object.OverflowError)
	switch {
	case object.Matches(err, object.TypeError):
		return collect(t, source, target)
	case err == nil && count < 0:
		err = object.ValueError.Errorf("negative count")
	case err == nil:
		err = t.Reserve(count)
	}
	if err != nil {
		return nil, err
	}
	return object.MakeBytes(count), nil
}

// collect copies the bytes of a buffer or an iterable of integers. Messages name the target type.
func collect(t *object.Thread, source object.Value, target string) (data []byte, err error) {
	if source.HasBuffer() {
		return copyBuffer(t, source)
	}
	if !source.IsIterable() || source.Kind() == object.KindStr {
		return nil, object.TypeError.Errorf("cannot convert '%s' object to %s", source.TypeName(), target)
	}
	if items, ok := source.ExactItems(); ok {
		if data = appendPlainBytes(object.MakeBytes(len(items))[:0], items); len(data) == len(items) {
			return data, t.Reserve(len(data))
		}
		data = data[:0]
	}
	noun := "byte"
	if target == "bytes" {
		noun = target
	}
	err = t.ForEach(source, func(item object.Value) error {
		b, err := toByte(t, item, noun)
		if err == nil {
			data, err = append(data, b), t.Reserve(1)
		}
		return err
	})
	return data, err
}

func copyBuffer(t *object.Thread, source object.Value) ([]byte, error) {
	buffer, err := t.GetBuffer(source, object.BufferSimple)
	if object.Matches(err, object.BufferError) {
		// Items that are not contiguous are for memoryview to gather.
		if source, err = t.Call(object.BuiltinTypeNamed("memoryview").Value(), source); err == nil {
			source, err = t.CallMethod(source, nameToBytes)
		}
		if err == nil {
			buffer, err = t.GetBuffer(source, object.BufferSimple)
		}
	}
	defer buffer.Release(t)
	if err == nil {
		err = t.Reserve(len(buffer.Data))
	}
	if err != nil {
		return nil, err
	}
	return append(object.MakeBytes(len(buffer.Data))[:0], buffer.Data...), nil
}

func toByte(t *object.Thread, v object.Value, noun string) (byte, error) {
	n, err := t.ClampedInt(v)
	if err == nil && uint(n) > math.MaxUint8 {
		err = object.ValueError.Errorf("%s must be in range(0, 256)", noun)
	}
	return byte(n), err
}

// A byteValue is an argument that must be an integer in range(256).
type byteValue byte

func (b *byteValue) FromPython(t *object.Thread, v object.Value) error {
	n, err := toByte(t, v, "byte")
	*b = byteValue(n)
	return err
}

//py:slot bytes.__hash__
func hash(b *object.Bytes) int { return b.Hash() }

//py:slot bytes.__buffer__
func exportBytes(b *object.Bytes, _ object.BufferFlags) object.Buffer {
	return object.Buffer{Data: b.Data(), ReadOnly: true, Owner: b.Value()}
}

// exact returns the same bytes as a plain bytes object.
//
//py:method bytes.__bytes__()
func exact(b *object.Bytes) *object.Bytes {
	if b.Value().Is(object.BytesType) {
		return b
	}
	return object.BytesFromString(b.Text())
}

//py:method bytes.__getnewargs__()
func getNewArgs(b *object.Bytes) *object.Tuple { return object.NewTuple(exact(b).Value()) }

// sizeOfBytes returns the object's size in memory, in bytes.
//
//py:method bytes.__sizeof__()
func sizeOfBytes(b *object.Bytes) int { return b.Type().BasicSize() + b.Len() }

//py:slot bytearray.__new__(*args, **kwargs)
func newArray(cls *object.Type, _ []object.Value, _ *object.Tuple) *object.ByteArray {
	return object.New[object.ByteArray](cls)
}

//py:slot bytearray.__init__(source=?, encoding=?, errors=?)
func initArray(t *object.Thread, b *object.ByteArray, source object.Value, encoding, errors *object.Str) error {
	if err := resize(t, b, 0); err != nil {
		return err
	}
	encoded, err := encodeSource(t, source, encoding, errors)
	if err != nil {
		return err
	}
	if encoded != nil {
		return appendBytes(t, b, encoded.Text())
	}
	data, err := zerosOrItems(t, source, "bytearray")
	if err != nil {
		return err
	}
	if len(b.Data) > 0 || b.Exports.Busy(t) { // Python code has used the array meanwhile
		return appendBytes(t, b, text.View(data))
	}
	b.Data = data
	return nil
}

// reduceArray returns what pickle needs to rebuild the array.
//
//py:method bytearray.__reduce__()
func reduceArray(t *object.Thread, self object.Value) (*object.Tuple, error) {
	return reduceArrayFor(t, self, 2)
}

// reduceArrayFor returns what a given pickle protocol needs to rebuild the array.
//
//py:method bytearray.__reduce_ex__(proto=0, /)
func reduceArrayFor(t *object.Thread, self object.Value, protocol int) (*object.Tuple, error) {
	state, err := collection.State(t, self)
	if err != nil {
		return nil, err
	}
	data, err := copyBuffer(t, self)
	args := object.EmptyTuple
	switch {
	case len(data) == 0:
	case protocol < 3: // Python 2 reads these, and has no bytes
		args = object.NewPair(object.StrValue(text.FromLatin1(text.Freeze(data))), object.StrValue("latin-1"))
	default:
		args = object.NewTuple(object.NewBytes(data).Value())
	}
	return object.NewTuple(self.Type().Value(), args.Value(), state), err
}
