// Package functools holds the parts of Python's functools that run often.
package functools

import "github.com/krait/krait/internal/object"

// setup provides tools for working with functions.
//
//py:module _functools
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, partialType, placeholderType, cacheType)
	m.Set(t, "Placeholder", placeholder)
	return nil
}

func init() {
	partialType.AddGetSets([]object.GetSet{object.DictAttribute})
	cacheType.AddGetSets([]object.GetSet{object.DictAttribute})
}

//py:slot partial.__get__
//py:slot _lru_cache_wrapper.__get__
func bind(self, instance object.Value, _ *object.Type) object.Value {
	if instance.IsAbsent() {
		return self
	}
	return object.NewBoundMethod(self, instance).Value()
}

// reduce combines the items from left to right with a function of two arguments,
// starting from initial if that is given.
//
//py:function _functools.reduce(function, iterable, /, initial=?)
func reduce(t *object.Thread, function, iterable, total object.Value) (object.Value, error) {
	iterator, err := t.Iter(iterable)
	if object.Matches(err, object.TypeError) {
		err = object.TypeError.Errorf("reduce() arg 2 must support iteration")
	}
	pair := t.PushValues(2)
	defer t.PopValues(pair)
	t.Hold(&pair[0])
	defer t.Release()
	for pair[0] = total; err == nil; pair[0] = total {
		if pair[1], err = t.Next(iterator); pair[1].IsNull() {
			break
		} else if total.IsNull() {
			total = pair[1]
		} else {
			total, err = t.CallStacked(function, pair, nil)
		}
	}
	if err == nil && total.IsNull() {
		err = object.TypeError.Errorf("reduce() of empty iterable with no initial value")
	}
	return total, err
}

// A keyWrapper orders its item by a comparison function. Without an item, it makes others that have one.
type keyWrapper struct {
	object.Object
	compare, item object.Value
}

var keyWrapperType = object.Define[keyWrapper]("functools.KeyWrapper", nil, 0)

//py:field KeyWrapper.obj item writable

// comparisonToKey turns a function that returns a negative, zero or positive number into a sort key.
//
//py:function _functools.cmp_to_key(mycmp)
func comparisonToKey(compare object.Value) *keyWrapper {
	k := object.New[keyWrapper](keyWrapperType)
	k.compare = compare
	return k
}

//py:getter KeyWrapper.__text_signature__
func keySignature(object.Value) string { return "(obj)" }

//py:slot KeyWrapper.__call__(obj)
func (k *keyWrapper) wrap(item object.Value) *keyWrapper {
	wrapped := comparisonToKey(k.compare)
	wrapped.item = item
	return wrapped
}

//py:slot KeyWrapper.Compare
func (k *keyWrapper) order(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	if !other.Is(keyWrapperType) {
		return object.Null, object.TypeError.Errorf("other argument must be K instance")
	}
	left, right := k.item, object.Cast[keyWrapper](other).item
	if left.IsNull() || right.IsNull() {
		return object.Null, object.AttributeError.Errorf("object")
	}
	order, err := t.Call(k.compare, left, right)
	if err != nil {
		return object.Null, err
	}
	if order.IsSmallInt() {
		return object.Bool(op.Holds(min(max(order.SmallInt(), -1), 1))), nil
	}
	return t.Compare(op, order, object.SmallInt(0))
}
