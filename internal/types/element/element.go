// Package element moves Python values in and out of memory that a layout.Element
// describes, for array, memoryview and struct. Each of those words its own errors.
package element

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/krait/krait/internal/layout"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/complextype"
	"github.com/krait/krait/internal/types/inttype"
)

// ErrRange reports a number that does not fit its element.
var ErrRange = errors.New("number out of range")

// Load returns the number, truth value or single byte at the start of memory.
func Load(e layout.Element, memory []byte) object.Value {
	switch e.Kind {
	case layout.Signed:
		return object.Int64(e.LoadInt(memory))
	case layout.Float:
		return object.Float(e.LoadFloat(memory))
	case layout.Complex:
		return object.NewComplex(e.LoadComplex(memory)).Value()
	case layout.Bool:
		return object.Bool(memory[0] != 0)
	case layout.Char:
		return object.CopyBytes(memory[:1]).Value()
	}
	n := e.LoadUint(memory)
	if n <= object.MaxSmallInt {
		return object.SmallInt(int(n))
	}
	return object.Uint64(n)
}

// LoadAll fills items from adjacent elements of memory.
func LoadAll(e layout.Element, memory []byte, items []object.Value) {
	switch {
	case e.Kind == layout.Signed && e.Size == 4 && !e.BigEndian:
		for i := range items {
			items[i] = object.SmallInt(int(int32(binary.LittleEndian.Uint32(memory[4*i:]))))
		}
	case e.Kind == layout.Unsigned && e.Size == 1:
		for i := range items {
			items[i] = object.SmallInt(int(memory[i]))
		}
	case e.Kind == layout.Float && e.Size == 8 && !e.BigEndian:
		for i := range items {
			items[i] = object.Float(math.Float64frombits(binary.LittleEndian.Uint64(memory[8*i:])))
		}
	default:
		for i := range items {
			items[i] = Load(e, memory[i*e.Size:])
		}
	}
}

// List returns a list of the elements that fill memory.
func List(t *object.Thread, e layout.Element, memory []byte) (*object.List, error) {
	count := len(memory) / e.Size
	if err := t.ReserveValues(2 * count); err != nil {
		return nil, err
	}
	items := slices.Grow(object.ScratchValues.Take(t), count)[:count]
	defer object.ScratchValues.PutBack(t, items)
	LoadAll(e, memory, items)
	return object.NewList(items...), nil
}

// StoreImmediates stores items in adjacent elements for as long as they are immediate numbers that fit, and counts them.
func StoreImmediates(e layout.Element, memory []byte, items []object.Value) (count int) {
	switch e.Kind {
	case layout.Signed, layout.Unsigned:
		least, greatest := e.Range()
		for _, v := range items {
			n := int64(v.SmallInt())
			if !v.IsSmallInt() || n < least || n > int64(min(greatest, math.MaxInt64)) {
				break
			}
			if e.Size == 4 && !e.BigEndian {
				binary.LittleEndian.PutUint32(memory[4*count:], uint32(n))
			} else {
				e.StoreUint(memory[count*e.Size:], uint64(n))
			}
			count++
		}
	case layout.Float:
		for _, v := range items {
			if v.IsSmallFloat() && e.Size == 8 && !e.BigEndian {
				binary.LittleEndian.PutUint64(memory[8*count:], math.Float64bits(v.SmallFloat()))
			} else if !v.IsSmallFloat() || !e.StoreFloat(memory[count*e.Size:], v.SmallFloat()) {
				break
			}
			count++
		}
	}
	return count
}

// Store converts v to a number or truth value, and writes it at the start of memory.
// Converting may run Python code, so memory that it could move needs a scratch copy.
// A float that is too large is stored as an infinity, besides being reported.
func Store(t *object.Thread, e layout.Element, memory []byte, v object.Value) error {
	var fits bool
	switch e.Kind {
	case layout.Float:
		x, err := t.ToFloat(v)
		if err != nil {
			return err
		}
		fits = e.StoreFloat(memory, x)
	case layout.Complex:
		z, err := complextype.FromNumber(t, v)
		if err != nil {
			return err
		}
		fits = e.StoreComplex(memory, z)
	case layout.Bool:
		truth, err := t.Truth(v)
		if memory[0] = 0; truth {
			memory[0] = 1
		}
		return err
	default:
		return storeInt(t, e, memory, v)
	}
	if !fits {
		return ErrRange
	}
	return nil
}

func storeInt(t *object.Thread, e layout.Element, memory []byte, v object.Value) (err error) {
	if !v.IsSmallInt() {
		if v, err = t.Index(v); err != nil {
			return err
		}
	}
	least, greatest := e.Range()
	if n, ok := v.AsInt(); ok && int64(n) >= least && (n < 0 || uint64(n) <= greatest) {
		e.StoreUint(memory, uint64(n))
	} else if word, ok := v.AsUint64(); ok && word <= greatest {
		e.StoreUint(memory, word)
	} else {
		return ErrRange
	}
	return nil
}

// LowBits is an argument that takes any integer modulo 2**32, such as the start of a checksum.
type LowBits uint32

// FromPython converts the argument.
func (n *LowBits) FromPython(t *object.Thread, v object.Value) error {
	v, err := t.Index(v)
	if err == nil {
		v, err = inttype.And(t, v, object.Int(math.MaxUint32))
	}
	*n = LowBits(v.SmallInt())
	return err
}
