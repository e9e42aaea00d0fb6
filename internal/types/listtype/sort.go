package listtype

import (
	"math"
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/timsort"
	"github.com/krait/krait/internal/types/collection"
)

// Sort orders the list in place, keeping equal items in their order. With a key
// function it compares what that returns for each item.
//
//py:method list.sort(*, key=None, reverse=False)
func Sort(t *object.Thread, l *object.List, key object.Value, reverse bool) error {
	if key.IsAbsent() && !t.Shared && sortFew(l.Items(), l.Items(), reverse) {
		return nil
	}
	// The list looks empty meanwhile, so that nothing can disturb the items.
	aside := object.NewList()
	l.Swap(t, aside)
	err := SortItems(t, aside.Items(), key, reverse)
	l.Swap(t, aside)
	if err == nil && aside.Cap() > 0 {
		err = object.ValueError.Errorf("list modified during sort")
	}
	return err
}

// sortFew sorts a few items by their keys without allocating, if that needs no Python code.
func sortFew(items, keys []object.Value, reverse bool) bool {
	var sorted [16]struct{ item, key object.Value }
	earlier := collection.Before
	if reverse {
		earlier = collection.After
	}
	if len(items) > len(sorted) {
		return false
	}
	for n, key := range keys {
		i := n
		for ; i > 0; i-- {
			other := sorted[i-1].key
			order := collection.OrderOfInts(key, other)
			if order == collection.Unknown {
				order = collection.QuickOrder(key, other)
			}
			if order == collection.Unknown {
				return false
			} else if order != earlier {
				break
			}
			sorted[i] = sorted[i-1]
		}
		sorted[i].item, sorted[i].key = items[n], key
	}
	for i := range items {
		items[i] = sorted[i].item
	}
	return true
}

var scratchOrders = object.NewScratch[timsort.Keyed]()

// SortItems is Sort for the items of a list that nothing else can see.
func SortItems(t *object.Thread, items []object.Value, key object.Value, reverse bool) error {
	if key.IsAbsent() && (len(items) < 2 || sortFew(items, items, reverse)) {
		return nil
	}
	if err := t.ReserveEach(len(items), 5*object.WordSize); err != nil {
		return err
	}
	keys := append(object.ScratchValues.Take(t), items...)
	defer object.ScratchValues.PutBack(t, keys)
	if t.Interp.Limits.Memory > 0 {
		t.Hold([][]object.Value{items, keys})
		defer t.Release()
	}
	if !key.IsAbsent() {
		if err := apply(t, key, keys); err != nil || sortFew(items, keys, reverse) {
			return err
		}
	}
	return sortByKeys(t, items, keys, reverse)
}

// apply replaces each value with what a function gives for it.
func apply(t *object.Thread, function object.Value, values []object.Value) (err error) {
	args := t.PushValues(1)
	for i := 0; i < len(values) && err == nil; i++ {
		if args[0], err = values[i], t.Poll(); err == nil {
			values[i], err = t.CallStacked(function, args, nil)
		}
	}
	t.PopValues(args)
	return err
}

// sortByKeys orders positions, not Values, which spares write barriers and leaves the items alone after an error.
// It overwrites the keys.
func sortByKeys(t *object.Thread, items, keys []object.Value, reverse bool) error {
	order := slices.Grow(scratchOrders.Take(t), len(items))[:len(items)]
	defer scratchOrders.PutBack(t, order[:0])
	for i := range order {
		order[i].Index = i
	}
	if reverse {
		slices.Reverse(order)
	}
	if err := (&sorter{t, keys}).sort(order); err != nil {
		return err
	}
	if reverse {
		slices.Reverse(order)
	}
	original := keys
	copy(original, items)
	for i, entry := range order {
		items[i] = original[entry.Index]
	}
	return nil
}

// A sorter avoids comparisons where the keys, or one column of keys that are
// tuples, are all numbers or all strings (container_sort_records).
type sorter struct {
	t    *object.Thread
	keys []object.Value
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
		return true, timsort.SortStrings(order, func(i int) string { return object.Cast[object.Str](value(i)).Text() }, s.t.Poll)
	}
	if !setIntKeys(order, value) && !setFloatKeys(order, value) {
		return false, nil
	}
	return true, timsort.SortKeyed(order, s.t.Poll)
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
