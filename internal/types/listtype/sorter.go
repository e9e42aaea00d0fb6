package listtype

import (
	"math"
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/timsort"
	"github.com/krait/krait/internal/types/collection"
)

// A sorter avoids comparisons where the keys, or one column of keys that are
// tuples, are all numbers or all strings (container_sort_records).
type sorter struct {
	t     *object.Thread
	keys  []object.Value
	plain timsort.KeyedSorter
}

const (
	// Fewer tuples than this are quicker to compare than to classify.
	fewTuples  = 4
	maxColumns = 16
)

func (s *sorter) sort(order []timsort.Keyed) error {
	if len(order) < 2 {
		return nil
	} else if plain, err := s.sortPlain(order, func(i int) object.Value { return s.keys[i] }); plain {
		return err
	} else if s.keysAreTuples() {
		return s.sortTuples(order, 0)
	}
	return s.sortByComparing(order)
}

func (s *sorter) sortByComparing(order []timsort.Keyed) error {
	return timsort.Sort(order, func(a, b timsort.Keyed) (bool, error) {
		if err := s.t.Poll(); err != nil {
			return false, err
		}
		return collection.Less(s.t, s.keys[a.Index], s.keys[b.Index])
	})
}

// keysAreTuples reports whether the keys are of one class, which is ordered as tuple is.
func (s *sorter) keysAreTuples() bool {
	cls := s.keys[0].Type()
	return cls.InstanceKind() == object.KindTuple && cls.InheritsSlot(object.TupleType, "__lt__") &&
		!slices.ContainsFunc(s.keys, func(key object.Value) bool { return key.Type() != cls })
}

// sortTuples orders tuples that are equal before the given column.
func (s *sorter) sortTuples(order []timsort.Keyed, column int) error {
	cell := func(i int) object.Value {
		if tuple := object.Cast[object.Tuple](s.keys[i]); column < tuple.Len() {
			return tuple.At(column)
		}
		return object.None
	}
	if len(order) < fewTuples || column == maxColumns {
		return s.sortByComparing(order)
	} else if plain, err := s.sortPlain(order, cell); err != nil {
		return err
	} else if !plain {
		return s.sortByComparing(order)
	}
	for len(order) > 1 {
		tied := timsort.Ties(order)
		if tied > 1 {
			if err := s.sortTuples(order[:tied], column+1); err != nil {
				return err
			}
		}
		if err := s.t.Poll(); err != nil {
			return err
		}
		order = order[tied:]
	}
	return nil
}

// sortPlain sorts by values that are all ints, all real numbers or all strings, and leaves
// equal values with equal Keys. For anything else it reports false and moves nothing.
func (s *sorter) sortPlain(order []timsort.Keyed, value func(index int) object.Value) (plain bool, err error) {
	if value(order[0].Index).Is(object.StrType) {
		if slices.ContainsFunc(order, func(entry timsort.Keyed) bool { return !value(entry.Index).Is(object.StrType) }) {
			return false, nil
		}
		return true, s.plain.SortStrings(order, func(i int) string { return object.Cast[object.Str](value(i)).Text() })
	}
	if !setIntKeys(order, value) && !setFloatKeys(order, value) {
		return false, nil
	}
	return true, s.plain.Sort(order)
}

func setIntKeys(order []timsort.Keyed, value func(index int) object.Value) bool {
	for i := range order {
		switch v := value(order[i].Index); {
		case v.IsSmallInt():
			order[i].Key = timsort.IntKey(int64(v.SmallInt()))
		case v.IsBool():
			n, _ := v.AsInt()
			order[i].Key = timsort.IntKey(int64(n))
		default:
			return false
		}
	}
	return true
}

func setFloatKeys(order []timsort.Keyed, value func(index int) object.Value) bool {
	const exactLimit = 1 << 53
	for i := range order {
		switch v := value(order[i].Index); {
		case v.IsExactFloat() && !math.IsNaN(v.Float()):
			order[i].Key = timsort.FloatKey(v.Float())
		case v.IsSmallInt() && -exactLimit <= v.SmallInt() && v.SmallInt() <= exactLimit:
			order[i].Key = timsort.FloatKey(float64(v.SmallInt()))
		default:
			return false
		}
	}
	return true
}
