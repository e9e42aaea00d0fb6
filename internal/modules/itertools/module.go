// Package itertools is the itertools module.
//
// An iterator whose state is more than independent words embeds a lock. Any call to
// another iterator may re-enter it, so it reads its fields again afterwards.
package itertools

import "github.com/krait/krait/internal/object"

// Building blocks for loops: iterators that count, filter, group and combine.
//
//py:module itertools
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, accumulateType, batchedType, chainType, combinationsType, combinationsWithReplacementType,
		compressType, countType, cycleType, dropWhileType, filterFalseType, groupByType, grouperType, isliceType,
		pairwiseType, permutationsType, productType, repeatType, starMapType, takeWhileType, teeType, zipLongestType)
	return nil
}

// step is t.Next for a source that is Null once it has ended or failed.
func step(t *object.Thread, source *object.Value) (object.Value, error) {
	iterator := *source
	if iterator.IsNull() {
		return object.Null, nil
	}
	item, err := t.Next(iterator)
	if item.IsNull() {
		*source = object.Null
	}
	return item, err
}

// satisfies returns bool(predicate(item)).
func satisfies(t *object.Thread, predicate, item object.Value) (bool, error) {
	if predicate == object.BoolType.Value() {
		return t.Truth(item)
	}
	result, err := t.Call(predicate, item)
	if err != nil {
		return false, err
	}
	return t.Truth(result)
}
