package dicttype

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/settype"
)

// Views of keys and of items behave as sets, and their operators take any iterable.

func isSetLikeView(v object.Value) bool { return v.IsInstance(KeysType) || v.IsInstance(ItemsType) }

// everyItem reports whether the answer to `item in container` is the wanted one for each item of an iterable.
func everyItem(t *object.Thread, iterable, container object.Value, wanted bool) (bool, error) {
	items, err := t.Iter(iterable)
	for found := wanted; err == nil && found == wanted; {
		var item object.Value
		if item, err = t.Next(items); item.IsNull() {
			return true, err
		}
		found, err = t.Contains(container, item)
	}
	return false, err
}

//py:slot dict_keys.Compare
//py:slot dict_items.Compare
func (v *View) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	if other.Kind() != object.KindSet && !isSetLikeView(other) {
		return object.NotImplemented, nil
	}
	size, err := t.Len(other)
	if err != nil {
		return object.Null, err
	}
	holds, err := settype.CompareBySize(op, v.Dict.Len(), size, func(reversed bool) (bool, error) {
		if reversed {
			return everyItem(t, other, v.Value(), true)
		}
		return everyItem(t, v.Value(), other, true)
	})
	return object.Bool(holds), err
}

// isDisjoint reports whether the view has no item in common with an iterable.
//
//py:method dict_keys.isdisjoint(object, /)
//py:method dict_items.isdisjoint(object, /)
func (v *View) isDisjoint(t *object.Thread, other object.Value) (bool, error) {
	if other == v.Value() {
		return v.Dict.Len() == 0, nil
	}
	if knownSize(other) > v.Dict.Len() {
		return everyItem(t, v.Value(), other, false)
	}
	return everyItem(t, other, v.Value(), false)
}

// knownSize returns the length of a plain set or a set-like view, or -1.
func knownSize(v object.Value) int {
	switch {
	case v.Is(object.SetType) || v.Is(object.FrozenSetType):
		return object.Cast[object.Set](v).Len()
	case isSetLikeView(v):
		return object.Cast[View](v).Dict.Len()
	}
	return -1
}

// behind returns the plain dict behind a view of keys, which spares hashing them again, or else the iterable itself.
func behind(iterable object.Value) object.Value {
	if iterable.Is(KeysType) && object.Cast[View](iterable).Dict.Type() == object.DictType {
		return object.Cast[View](iterable).Dict.Value()
	}
	return iterable
}

func toSet(t *object.Thread, iterable object.Value) (*object.Set, error) {
	s := object.NewSet()
	return s, s.Update(t, behind(iterable))
}

//py:operator dict_keys.__or__
//py:operator dict_items.__or__
func viewUnion(t *object.Thread, left, right object.Value) (*object.Set, error) {
	s, err := toSet(t, left)
	if err != nil {
		return nil, err
	}
	return s, s.Update(t, right)
}

//py:operator dict_keys.__sub__
//py:operator dict_items.__sub__
func viewDifference(t *object.Thread, left, right object.Value) (*object.Set, error) {
	s, err := toSet(t, left)
	if err != nil {
		return nil, err
	}
	return s, settype.Subtract(t, s, behind(right))
}

//py:operator dict_keys.__and__
//py:operator dict_items.__and__
func viewIntersection(t *object.Thread, view, other object.Value) (*object.Set, error) {
	if !isSetLikeView(view) {
		view, other = other, view
	}
	// The smaller side is walked.
	if other.Is(object.SetType) && knownSize(view) <= knownSize(other) {
		return settype.Intersect(t, object.Cast[object.Set](other), behind(view))
	}
	if isSetLikeView(other) && knownSize(other) > knownSize(view) {
		view, other = other, view
	}
	if view.Is(KeysType) && (other.Is(KeysType) || other.Is(object.SetType)) {
		return settype.Select(t, object.SetType, behind(other), object.Cast[View](view).Dict.Value(), true, object.MaxItems)
	}
	result := object.NewSet()
	return result, t.ForEach(other, func(item object.Value) error {
		if found, err := t.Contains(view, item); !found || err != nil {
			return err
		}
		return result.Add(t, item)
	})
}

//py:operator dict_keys.__xor__
//py:operator dict_items.__xor__
func viewSymmetricDifference(t *object.Thread, left, right object.Value) (*object.Set, error) {
	if left.IsInstance(ItemsType) && right.IsInstance(ItemsType) {
		return differingItems(t, object.Cast[View](left).Dict, object.Cast[View](right).Dict)
	}
	s, err := toSet(t, left)
	if err != nil {
		return nil, err
	}
	return s, settype.Toggle(t, s, right)
}

// differingItems never hashes an item that both dicts have, whose value so need not be hashable.
func differingItems(t *object.Thread, left, right *object.Dict) (result *object.Set, err error) {
	result, unmatched := object.NewSet(), left.Copy()
	right.AllHashed(func(key, value object.Value, hash int) bool {
		var other object.Value
		var same bool
		if other, err = unmatched.GetHashed(t, key, hash); !other.IsNull() {
			same, err = t.Equal(other, value)
		}
		if err == nil && same {
			_, err = unmatched.DeleteHashed(t, key, hash)
		} else if err == nil {
			err = result.Add(t, object.NewPair(key, value).Value())
		}
		return err == nil
	})
	if err != nil {
		return nil, err
	}
	return result, result.Update(t, items(unmatched).Value())
}
