package array

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/krait/krait/internal/layout"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/element"
)

func (a *array) appendData(t *object.Thread, data []byte) error {
	if len(data)%a.Element.Size != 0 {
		return object.ValueError.Errorf("bytes length not a multiple of item size")
	}
	return a.splice(t, math.MaxInt, math.MaxInt, data)
}

// fromBytes adds the items whose machine representation is in a buffer of bytes.
//
//py:method array.frombytes(buffer, /)
func (a *array) fromBytes(t *object.Thread, source object.Value) error {
	buffer, err := t.GetBuffer(source, object.BufferND)
	if err != nil {
		return err
	}
	defer buffer.Release(t)
	if buffer.Geometry != nil && buffer.Geometry.ItemSize != 1 {
		return object.TypeError.Errorf("a bytes-like object is required")
	}
	return a.appendData(t, buffer.Data)
}

// toBytes returns the machine representation of the items.
//
//py:method array.tobytes()
func (a *array) toBytes(t *object.Thread) (*object.Bytes, error) {
	if err := t.Reserve(len(a.Data)); err != nil {
		return nil, err
	}
	return object.CopyBytes(a.Data), nil
}

// fromFile adds n items read from a binary file. If there are fewer, it adds them and raises EOFError.
//
//py:method array.fromfile(f, n, /)
func (a *array) fromFile(t *object.Thread, file object.Value, count int) error {
	if count < 0 {
		return object.ValueError.Errorf("negative count")
	} else if count > math.MaxInt/a.Element.Size {
		return object.NewError(object.MemoryError)
	}
	result, err := t.CallMethod(file, object.Intern("read"), object.Int(count*a.Element.Size))
	if err != nil {
		return err
	}
	data, ok := result.AsBytes()
	if !ok {
		return object.TypeError.Errorf("read() didn't return bytes")
	}
	if err = a.appendData(t, data.Data()); err == nil && data.Len() != count*a.Element.Size {
		err = object.EOFError.Errorf("read() didn't return enough bytes")
	}
	return err
}

// toFile writes the machine representation of the items to a binary file.
//
//py:method array.tofile(f, /)
func (a *array) toFile(t *object.Thread, file object.Value) error {
	const blockSize = 64 << 10
	for start := 0; start < len(a.Data); start += blockSize {
		block := object.CopyBytes(a.Data[start:min(start+blockSize, len(a.Data))])
		if _, err := t.CallMethod(file, object.Intern("write"), block.Value()); err != nil {
			return err
		}
	}
	return nil
}

// fromList adds the items of a list, or none of them if one is unsuitable.
//
//py:method array.fromlist(list, /)
func (a *array) fromList(t *object.Thread, v object.Value) error {
	list, ok := v.AsList()
	if !ok {
		return object.TypeError.Errorf("arg must be list")
	}
	items := list.Items()
	added, err := a.like(t, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		if err = added.append(t, items[i]); err == nil && list.Len() != len(items) {
			err = object.RuntimeError.Errorf("list changed size during iteration")
		}
	}
	if err != nil {
		return err
	}
	return a.appendData(t, added.Data)
}

// toList returns a list of the items.
//
//py:method array.tolist()
func (a *array) toList(t *object.Thread) (*object.List, error) {
	if a.Element.Kind == layout.CodePoint {
		chars, err := a.toText()
		if err != nil {
			return nil, err
		}
		return t.ToList(object.StrValue(chars))
	}
	return element.List(t, a.Element, a.Data)
}

func (a *array) checkHoldsText(method string) error {
	if a.Element.Kind != layout.CodePoint {
		return object.ValueError.Errorf("%s() may only be called on unicode type arrays ('u' or 'w')", method)
	}
	return nil
}

// fromText adds the characters of a str to an array of characters.
//
//py:method array.fromunicode(ustr, /)
func (a *array) fromText(t *object.Thread, s *object.Str) error {
	if err := a.checkHoldsText("fromunicode"); err != nil {
		return err
	}
	added, err := a.like(t, s.Len())
	if err == nil {
		err = added.appendEach(t, s.Exact().Value())
	}
	if err != nil {
		return err
	}
	return a.appendData(t, added.Data)
}

// toText returns an array of characters as a str.
//
//py:method array.tounicode()
func (a *array) toText() (string, error) {
	if err := a.checkHoldsText("tounicode"); err != nil {
		return "", err
	}
	var encoded []byte
	for memory := range slices.Chunk(a.Data, a.Element.Size) {
		character, err := a.load(memory)
		if err != nil {
			return "", err
		}
		encoded = append(encoded, object.Cast[object.Str](character).Text()...)
	}
	return text.Freeze(encoded), nil
}

//py:slot array.__repr__
func (a *array) repr(t *object.Thread) (string, error) {
	opening := fmt.Sprintf("%s('%c'", a.Type().ShortName(), a.Element.Code)
	if len(a.Data) == 0 {
		return opening + ")", nil
	}
	if a.Element.Kind == layout.CodePoint {
		characters, err := a.toText()
		return opening + ", " + text.Quote(characters) + ")", err
	}
	list, err := a.toList(t)
	if err != nil {
		return "", err
	}
	items, err := t.Repr(list.Value())
	if err != nil {
		return "", err
	}
	return opening + ", " + items.Text() + ")", nil
}

// bufferInfo returns the address of the items and their number. The address holds until the array is resized.
//
//py:method array.buffer_info()
func (a *array) bufferInfo() *object.Tuple {
	return object.NewPair(object.Uint64(uint64(reflect.ValueOf(a.Data).Pointer())), object.Int(a.length()))
}

// copy returns a plain array with the same items.
//
//py:method array.__copy__()
func (a *array) copy(t *object.Thread) (*array, error) { return a.repeat(t, 1) }

// deepCopy returns a plain array with the same items.
//
//py:method array.__deepcopy__(memo, /)
func (a *array) deepCopy(t *object.Thread, _ object.Value) (*array, error) { return a.copy(t) }
