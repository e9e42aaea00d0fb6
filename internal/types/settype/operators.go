package settype

import "github.com/krait/krait/internal/object"

// Unlike the methods, the operators take only sets.

func bothSets(left, right object.Value) (*object.Set, bool) {
	s, ok := left.AsSet()
	return s, ok && right.Kind() == object.KindSet
}

func asResult(s *object.Set, err error) (object.Value, error) { return object.ValueOrNone(s), err }

//py:operator set.__or__
//py:operator frozenset.__or__
func or(t *object.Thread, left, right object.Value) (object.Value, error) {
	if s, ok := bothSets(left, right); ok {
		return asResult(union(t, s, []object.Value{right}))
	}
	return object.NotImplemented, nil
}

//py:operator set.__and__
//py:operator frozenset.__and__
func and(t *object.Thread, left, right object.Value) (object.Value, error) {
	if s, ok := bothSets(left, right); ok {
		return asResult(Intersect(t, s, right))
	}
	return object.NotImplemented, nil
}

//py:operator set.__sub__
//py:operator frozenset.__sub__
func minus(t *object.Thread, left, right object.Value) (object.Value, error) {
	if s, ok := bothSets(left, right); ok {
		return asResult(difference(t, s, []object.Value{right}))
	}
	return object.NotImplemented, nil
}

//py:operator set.__xor__
//py:operator frozenset.__xor__
func xor(t *object.Thread, left, right object.Value) (object.Value, error) {
	if s, ok := bothSets(left, right); ok {
		return asResult(symmetricDifference(t, s, right))
	}
	return object.NotImplemented, nil
}

//py:slot set.__ior__
func orInPlace(t *object.Thread, left, right object.Value) (object.Value, error) {
	if s, ok := bothSets(left, right); ok {
		return left, s.Update(t, right)
	}
	return object.NotImplemented, nil
}

//py:slot set.__iand__
func andInPlace(t *object.Thread, left, right object.Value) (object.Value, error) {
	if s, ok := bothSets(left, right); ok {
		return left, intersectionUpdate(t, s, []object.Value{right})
	}
	return object.NotImplemented, nil
}

//py:slot set.__isub__
func minusInPlace(t *object.Thread, left, right object.Value) (object.Value, error) {
	if s, ok := bothSets(left, right); ok {
		return left, Subtract(t, s, right)
	}
	return object.NotImplemented, nil
}

//py:slot set.__ixor__
func xorInPlace(t *object.Thread, left, right object.Value) (object.Value, error) {
	if s, ok := bothSets(left, right); ok {
		return left, Toggle(t, s, right)
	}
	return object.NotImplemented, nil
}
