// Package element moves Python values in and out of memory that a layout.Element
// describes, for array, memoryview and struct. Each of those words its own errors.
package element

import (
	"errors"
	"math"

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
