// Package bisect is the _bisect module.
package bisect

import (
	"math/bits"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/timsort"
	"github.com/krait/krait/internal/types/collection"
)

// Searching and inserting in sorted sequences, by halving.
//
//py:module _bisect

var nameInsert = object.Intern("insert")

// A side says where a value goes among the items equal to it.
type side bool

const left, right side = false, true

func (s side) find(t *object.Thread, sequence, value object.Value, low int, limit, key object.Value) (int, error) {
	high, err := upperBound(t, sequence, low, limit)
	if items, _ := sequence.ExactItems(); err == nil && high <= len(items) && key.IsNone() {
		low, high = s.narrowAmongNumbers(items, value, low, high)
	}
	for err == nil && low < high {
		middle := low + (high-low)/2
		var item object.Value
		if items, _ := sequence.ExactItems(); middle < len(items) {
			item = items[middle]
		} else {
			item, err = t.GetItem(sequence, object.Int(middle))
		}
		if err == nil && !key.IsNone() {
			item, err = t.Call(key, item)
		}
		if err != nil {
			break
		}
		var before bool
		if s == right {
			before, err = collection.Less(t, value, item)
		} else {
			before, err = collection.Less(t, item, value)
			before = !before
		}
		if before {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low, err
}

// narrowAmongNumbers halves for as long as it meets immediates of the value's type.
func (s side) narrowAmongNumbers(items []object.Value, value object.Value, low, high int) (int, int) {
	if value.IsPointer() {
		return low, high
	}
	threshold := rank(value)
	if s == right {
		threshold++
	}
	for low < high {
		middle := low + (high-low)/2
		item := items[middle]
		if item.Bits()>>object.TagShift != value.Bits()>>object.TagShift {
			break
		}
		_, borrow := bits.Sub64(rank(item), threshold, 0)
		below := -int(borrow) // a mask, since a branch here could not be predicted
		low, high = low+(middle+1-low)&below, middle+(high-middle)&below
	}
	return low, high
}

// rank orders immediates of one type.
func rank(number object.Value) uint64 {
	if number.IsSmallInt() {
		return number.Bits()
	}
	return timsort.FloatKey(number.SmallFloat())
}

func upperBound(t *object.Thread, sequence object.Value, low int, limit object.Value) (high int, err error) {
	switch {
	case limit.IsNone():
		high = -1
	case limit.HasIndex():
		high, err = t.IndexOr(limit, object.OverflowError)
	default:
		err = object.TypeError.Errorf("argument should be integer or None, not '%s'", limit.TypeName())
	}
	switch {
	case err != nil:
		return 0, err
	case low < 0:
		return 0, object.ValueError.Errorf("lo must be non-negative")
	case sequence.Kind() == object.KindDict:
		return 0, object.TypeError.Errorf("%s is not a sequence", sequence.TypeName())
	case high == -1:
		return t.Len(sequence)
	}
	return high, nil
}

func (s side) insert(t *object.Thread, sequence, item object.Value, low int, limit, key object.Value) (err error) {
	value := item
	if !key.IsNone() {
		if value, err = t.Call(key, item); err != nil {
			return err
		}
	}
	at, err := s.find(t, sequence, value, low, limit, key)
	if err != nil {
		return err
	}
	if sequence.Is(object.ListType) {
		return object.Cast[object.List](sequence).Splice(t, at, at, []object.Value{item})
	}
	_, err = t.CallMethod(sequence, nameInsert, object.Int(at), item)
	return err
}

// bisectLeft returns the position at which x keeps a sorted, before any equal items.
//
//py:function _bisect.bisect_left(a, x, lo=0, hi=None, *, key=None)
func bisectLeft(t *object.Thread, a, x object.Value, low int, high, key object.Value) (int, error) {
	return left.find(t, a, x, low, high, key)
}

// bisectRight returns the position at which x keeps a sorted, after any equal items.
//
//py:function _bisect.bisect_right(a, x, lo=0, hi=None, *, key=None)
func bisectRight(t *object.Thread, a, x object.Value, low int, high, key object.Value) (int, error) {
	return right.find(t, a, x, low, high, key)
}

// insertLeft inserts x into the sorted sequence a, before any equal items.
//
//py:function _bisect.insort_left(a, x, lo=0, hi=None, *, key=None)
func insertLeft(t *object.Thread, a, x object.Value, low int, high, key object.Value) error {
	return left.insert(t, a, x, low, high, key)
}

// insertRight inserts x into the sorted sequence a, after any equal items.
//
//py:function _bisect.insort_right(a, x, lo=0, hi=None, *, key=None)
func insertRight(t *object.Thread, a, x object.Value, low int, high, key object.Value) error {
	return right.insert(t, a, x, low, high, key)
}
