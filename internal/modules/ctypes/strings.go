//go:build linux && (amd64 || arm64)

package ctypes

import (
	"bytes"
	"encoding/binary"
	"runtime"
	"sync"
	"unicode"
	"weak"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

// A bytes object has no terminator, so C is given a copy. C may keep its address for as long as the
// program keeps the object, so the copy lives that long.
var terminatedCopies sync.Map

func terminatedCopy(t *object.Thread, b *object.Bytes) ([]byte, error) {
	key := weak.Make(b)
	if existing, ok := terminatedCopies.Load(key); ok {
		return existing.([]byte), nil
	}
	copied, err := allocate(t, b.Len()+1)
	if err != nil {
		return nil, err
	}
	copy(copied, b.Data())
	actual, existed := terminatedCopies.LoadOrStore(key, copied)
	if !existed {
		runtime.AddCleanup(b, terminatedCopies.Delete, any(key))
	}
	return actual.([]byte), nil
}

func encodeWide(s *object.Str) (memory []byte) {
	for rest := s.Text(); rest != ""; {
		r, size := text.DecodeRune(rest)
		memory, rest = binary.LittleEndian.AppendUint32(memory, uint32(r)), rest[size:]
	}
	return memory
}

func decodeWide(memory []byte) (object.Value, error) {
	var encoded []byte
	for ; len(memory) >= wcharSize; memory = memory[wcharSize:] {
		r := binary.LittleEndian.Uint32(memory)
		if r > unicode.MaxRune {
			return object.Null, object.ValueError.Errorf("character U+%x is not in range [U+0000; U+10ffff]", r)
		}
		encoded = text.AppendRune(encoded, rune(r))
	}
	return object.CopyStr(encoded).Value(), nil
}

func (c *ctype) isCharacter() bool {
	return c.kind == scalarKind && (c.scalar.code == 'c' || c.scalar.code == 'u')
}

func (c *ctype) isText() bool { return c.kind == arrayKind && c.item.isCharacter() }

// textOf returns bytes, or a str if the characters are wide.
func textOf(memory []byte, width int) (object.Value, error) {
	if width == wcharSize {
		return decodeWide(memory)
	}
	return object.CopyBytes(memory).Value(), nil
}

// terminated returns the characters before the first zero.
func terminated(memory []byte, width int) []byte {
	var zero [wcharSize]byte
	for end := 0; end+width <= len(memory); end += width {
		if bytes.Equal(memory[end:end+width], zero[:width]) {
			return memory[:end]
		}
	}
	return memory
}

func loadText(memory []byte, width int) (object.Value, error) {
	return textOf(terminated(memory, width), width)
}

// storeText writes a string, with a terminator if there is room for one. In a field, bytes end at the first zero.
func storeText(memory []byte, width int, value object.Value, isField bool) error {
	var encoded []byte
	if s, ok := value.AsStr(); ok && width == wcharSize {
		encoded = encodeWide(s)
	} else if b, ok := value.AsBytes(); ok && width == 1 {
		if encoded = b.Data(); isField {
			encoded = terminated(encoded, 1)
		}
	} else if width == 1 && isField {
		return object.TypeError.Errorf("expected bytes, %s found", value.TypeName())
	} else if width == 1 {
		return object.TypeError.Errorf("bytes expected instead of %s instance", value.TypeName())
	} else {
		return object.TypeError.Errorf("unicode string expected instead of %s instance", value.TypeName())
	}
	if len(encoded) > len(memory) {
		return tooLong(len(encoded)/width, len(memory)/width, width, isField)
	}
	rest := memory[copy(memory, encoded):]
	clear(rest[:min(width, len(rest))])
	return nil
}

func tooLong(length, room, width int, isField bool) error {
	switch {
	case isField && width == 1:
		return object.ValueError.Errorf("bytes too long (%d, maximum length %d)", length, room)
	case isField:
		return object.ValueError.Errorf("string too long (%d, maximum length %d)", length, room)
	case width == 1:
		return object.ValueError.Errorf("byte string too long")
	}
	return object.ValueError.Errorf("string too long")
}

// addTextAttributes gives arrays of characters their value, and arrays of bytes their raw too.
func addTextAttributes(t *object.Thread, c *ctype) {
	if !c.isText() {
		return
	}
	add := func(name string, get func([]byte) (object.Value, error), set func(*object.Thread, []byte, object.Value) error) {
		attribute := &object.GetSet{
			Name: name,
			Get: func(_ *object.Thread, self object.Value) (object.Value, error) {
				return get(object.Cast[data](self).memory)
			},
			Set: func(t *object.Thread, self, value object.Value) error {
				if value.IsNull() && name == "raw" {
					return object.AttributeError.Errorf("cannot delete attribute")
				} else if value.IsNull() {
					return object.TypeError.Errorf("can't delete attribute")
				}
				return set(t, object.Cast[data](self).memory, value)
			},
		}
		if c.class.Dict().GetText(name).IsNull() {
			c.class.SetClassAttr(t, object.Intern(name), object.NewGetSetDescriptor(c.class, attribute).Value())
		}
	}
	width := c.item.size
	add("value", func(memory []byte) (object.Value, error) { return loadText(memory, width) },
		func(_ *object.Thread, memory []byte, value object.Value) error {
			return storeText(memory, width, value, false)
		})
	if width == 1 {
		add("raw", func(memory []byte) (object.Value, error) { return textOf(memory, width) }, storeRaw)
	}
}

func storeRaw(t *object.Thread, memory []byte, value object.Value) error {
	buffer, err := t.GetBuffer(value, object.BufferSimple)
	if err != nil {
		return err
	}
	defer buffer.Release(t)
	if len(buffer.Data) > len(memory) {
		return tooLong(len(buffer.Data), len(memory), 1, false)
	}
	copy(memory, buffer.Data)
	return nil
}

// stringAt reads that many characters, or with a length of -1 those before a zero.
func stringAt(t *object.Thread, address, length, width int) (object.Value, error) {
	for n := 0; length == -1; n++ {
		character, err := memoryAt(address+n*width, width)
		if err != nil {
			return object.Null, err
		}
		if len(terminated(character, width)) == 0 {
			length = n
		}
	}
	if err := t.ReserveEach(max(length, 0), width); err != nil {
		return object.Null, err
	}
	memory, err := memoryAt(address, length*width)
	if err != nil {
		return object.Null, err
	}
	return textOf(memory, width)
}
