package listtype

import (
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
	s := sorter{t, keys, timsort.KeyedSorter{Poll: t.Poll, Scratch: scratchOrders.Take(t)}}
	err := s.sort(order)
	if scratchOrders.PutBack(t, s.plain.Scratch[:0]); err != nil {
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
