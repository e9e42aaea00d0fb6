package settype

import (
	"cmp"

	"github.com/krait/krait/internal/object"
)

// CompareBySize decides a comparison of set-like objects. If their sizes allow it to hold, included
// says whether the left is in the right, or when reversed the right in the left.
func CompareBySize(op object.CompareOp, left, right int, included func(reversed bool) (bool, error)) (bool, error) {
	if op == object.NotEqual {
		equal, err := CompareBySize(object.Equal, left, right, included)
		return !equal, err
	}
	if !op.Holds(cmp.Compare(left, right)) {
		return false, nil
	}
	return included(op == object.Greater || op == object.GreaterEqual)
}

//py:slot set.Compare
//py:slot frozenset.Compare
func compare(t *object.Thread, s *object.Set, value object.Value, op object.CompareOp) (object.Value, error) {
	other, ok := value.AsSet()
	if !ok {
		return object.NotImplemented, nil
	}
	holds, err := CompareBySize(op, s.Len(), other.Len(), func(reversed bool) (bool, error) {
		if reversed {
			return everyItem(t, value, s, true)
		}
		return everyItem(t, s.Value(), other, true)
	})
	return object.Bool(holds), err
}

// isSubset reports whether every item of the set is in other.
//
//py:method set.issubset(other, /)
//py:method frozenset.issubset(other, /)
func isSubset(t *object.Thread, s *object.Set, iterable object.Value) (bool, error) {
	if other, ok := iterable.AsSet(); ok {
		return isSuperset(t, other, s.Value())
	}
	common, err := Intersect(t, s, iterable)
	return err == nil && common.Len() == s.Len(), err
}

// isSuperset reports whether every item of other is in the set.
//
//py:method set.issuperset(other, /)
//py:method frozenset.issuperset(other, /)
func isSuperset(t *object.Thread, s *object.Set, iterable object.Value) (bool, error) {
	if other, ok := iterable.AsSet(); ok && other.Len() > s.Len() {
		return false, nil
	}
	return everyItem(t, iterable, s, true)
}

// isDisjoint reports whether the set has no item in common with other.
//
//py:method set.isdisjoint(other, /)
//py:method frozenset.isdisjoint(other, /)
func isDisjoint(t *object.Thread, s *object.Set, iterable object.Value) (bool, error) {
	s, iterable = largerFirst(s, iterable)
	return everyItem(t, iterable, s, false)
}

func largerFirst(s *object.Set, iterable object.Value) (*object.Set, object.Value) {
	if other, ok := iterable.AsSet(); ok && other.Len() > s.Len() {
		return other, s.Value()
	}
	return s, iterable
}

// update adds the items of each iterable.
//
//py:method set.update(*others)
func update(t *object.Thread, s *object.Set, others []object.Value) error {
	for _, other := range others {
		if err := s.Update(t, other); err != nil {
			return err
		}
	}
	return nil
}

// union returns a set of the items that are in this one or in any of the others.
//
//py:method set.union(*others)
//py:method frozenset.union(*others)
func union(t *object.Thread, s *object.Set, others []object.Value) (*object.Set, error) {
	result, err := duplicate(t, s)
	for i := 0; err == nil && i < len(others); i++ {
		if others[i] != s.Value() {
			err = result.Update(t, others[i])
		}
	}
	return result, err
}

// Intersect returns a set of the items of an iterable that are in s.
func Intersect(t *object.Thread, s *object.Set, iterable object.Value) (*object.Set, error) {
	if iterable == s.Value() {
		return duplicate(t, s)
	}
	cls := s.Type().Layout
	s, iterable = largerFirst(s, iterable)
	return Select(t, cls, iterable, s.Value(), true, s.Len())
}

// intersection returns a set of the items that are in this one and in all the others.
//
//py:method set.intersection(*others)
//py:method frozenset.intersection(*others)
func intersection(t *object.Thread, s *object.Set, others []object.Value) (_ *object.Set, err error) {
	if len(others) == 0 {
		return duplicate(t, s)
	}
	for i := 0; err == nil && i < len(others); i++ {
		s, err = Intersect(t, s, others[i])
	}
	return s, err
}

// intersectionUpdate keeps only the items that are in all the others.
//
//py:method set.intersection_update(*others)
func intersectionUpdate(t *object.Thread, s *object.Set, others []object.Value) error {
	t.Lock(s.Lock())
	defer t.Unlock()
	common, err := intersection(t, s, others)
	if err == nil {
		s.Adopt(t, common)
	}
	return err
}

// Subtract removes the items of an iterable from s.
func Subtract(t *object.Thread, s *object.Set, iterable object.Value) error {
	if iterable == s.Value() {
		s.Clear(t)
		return nil
	}
	if other, ok := iterable.AsSet(); ok && other.Len()/8 > s.Len() {
		common, err := Intersect(t, s, iterable)
		if err != nil {
			return err
		}
		iterable = common.Value()
	}
	if err := forEach(t, iterable, func(item object.HashedKey) error {
		_, err := s.DiscardHashed(t, item.Key, item.Hash)
		return err
	}); err != nil {
		return err
	}
	return s.Compact(t)
}

// differenceUpdate removes the items of each iterable.
//
//py:method set.difference_update(*others)
func differenceUpdate(t *object.Thread, s *object.Set, others []object.Value) error {
	for _, other := range others {
		if err := Subtract(t, s, other); err != nil {
			return err
		}
	}
	return nil
}

// difference returns a set of the items that are in this one and in none of the others.
//
//py:method set.difference(*others)
//py:method frozenset.difference(*others)
func difference(t *object.Thread, s *object.Set, others []object.Value) (result *object.Set, err error) {
	if len(others) > 0 && hashedSize(others[0]) >= s.Len()/4 {
		result, err = Select(t, s.Type().Layout, s.Value(), others[0], false, object.MaxItems)
		others = others[1:]
	} else {
		result, err = duplicate(t, s)
	}
	if err != nil {
		return nil, err
	}
	return result, differenceUpdate(t, result, others)
}

// hashedSize returns the length of a set or a plain dict, or -1.
func hashedSize(v object.Value) int {
	if s, ok := v.AsSet(); ok {
		return s.Len()
	} else if v.Is(object.DictType) {
		return object.Cast[object.Dict](v).Len()
	}
	return -1
}

// Toggle removes the items of other that are in the set, and adds the rest.
//
//py:method set.symmetric_difference_update(other, /)
func Toggle(t *object.Thread, s *object.Set, iterable object.Value) error {
	if iterable == s.Value() {
		s.Clear(t)
		return nil
	}
	if hashedSize(iterable) < 0 {
		distinct, err := collect(t, object.SetType, iterable)
		if err != nil {
			return err
		}
		iterable = distinct.Value()
	}
	return forEach(t, iterable, func(item object.HashedKey) error {
		if found, err := s.DiscardHashed(t, item.Key, item.Hash); found || err != nil {
			return err
		}
		return s.AddHashed(t, item.Key, item.Hash)
	})
}

// symmetricDifference returns a set of the items that are in this one or in other, but not in both.
//
//py:method set.symmetric_difference(other, /)
//py:method frozenset.symmetric_difference(other, /)
func symmetricDifference(t *object.Thread, s *object.Set, other object.Value) (*object.Set, error) {
	result, err := collect(t, s.Type().Layout, other)
	if err != nil {
		return nil, err
	}
	return result, Toggle(t, result, s.Value())
}
