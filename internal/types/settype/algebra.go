package settype

import (
	"cmp"

	"github.com/krait/krait/internal/object"
)

// walk calls visit with each item of an iterable and its hash, for as long as that returns true.
// It reports whether it reached the end.
func walk(t *object.Thread, iterable object.Value, visit func(item object.Value, hash int) (bool, error)) (bool, error) {
	more, err := true, error(nil)
	if s, ok := iterable.AsSet(); ok {
		s.AllHashed(func(item object.Value, hash int) bool {
			if more, err = visit(item, hash); err == nil {
				err = t.Poll()
			}
			return more && err == nil
		})
		return more, err
	}
	items, err := t.Iter(iterable)
	for more && err == nil {
		var item object.Value
		var hash int
		if item, err = t.Next(items); item.IsNull() {
			break
		}
		if hash, err = t.HashElement(item); err == nil {
			more, err = visit(item, hash)
		}
	}
	return more, err
}

// everyItem reports whether the answer to `item in s` is the wanted one for each item of an iterable.
func everyItem(t *object.Thread, iterable object.Value, s *object.Set, wanted bool) (bool, error) {
	return walk(t, iterable, func(item object.Value, hash int) (bool, error) {
		found, err := s.ContainsHashed(t, item, hash)
		return found == wanted, err
	})
}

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
	if other, ok := iterable.AsSet(); ok {
		return other.Sift(t, cls, s, true)
	}
	result := object.New[object.Set](cls)
	_, err := walk(t, iterable, func(item object.Value, hash int) (bool, error) {
		if found, err := s.ContainsHashed(t, item, hash); !found {
			return true, err
		}
		err := result.AddHashed(t, item, hash)
		return result.Len() < s.Len(), err
	})
	return result, err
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
	if _, err := walk(t, iterable, func(item object.Value, hash int) (bool, error) {
		_, err := s.DiscardHashed(t, item, hash)
		return true, err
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
		result, err = absentFrom(t, s, others[0])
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

// absentFrom returns the items of s that are not in a set or a plain dict.
func absentFrom(t *object.Thread, s *object.Set, other object.Value) (*object.Set, error) {
	if set, ok := other.AsSet(); ok {
		return s.Sift(t, s.Type().Layout, set, false)
	}
	result := object.New[object.Set](s.Type().Layout)
	_, err := walk(t, s.Value(), func(item object.Value, hash int) (bool, error) {
		value, err := object.Cast[object.Dict](other).GetHashed(t, item, hash)
		if err == nil && value.IsNull() {
			err = result.AddHashed(t, item, hash)
		}
		return true, err
	})
	return result, err
}

// Toggle removes the items of other that are in the set, and adds the rest.
//
//py:method set.symmetric_difference_update(other, /)
func Toggle(t *object.Thread, s *object.Set, iterable object.Value) (err error) {
	toggle := func(item object.Value, hash int) bool {
		var found bool
		if found, err = s.DiscardHashed(t, item, hash); err == nil && !found {
			err = s.AddHashed(t, item, hash)
		}
		return err == nil
	}
	switch other, isSet := iterable.AsSet(); {
	case other == s:
		s.Clear(t)
	case isSet:
		other.AllHashed(toggle)
	case iterable.Is(object.DictType):
		object.Cast[object.Dict](iterable).HashedKeys(toggle)
	default:
		if other, err = collect(t, object.SetType, iterable); err == nil {
			other.AllHashed(toggle)
		}
	}
	return err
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
