package itertools

import (
	"slices"

	"github.com/krait/krait/internal/object"
)

// A selection yields tuples by counting through indices into pools, in lexicographic order.
type selection struct {
	object.Object
	object.Lock
	pools   []*object.Tuple                // one for each place of a tuple
	indices []int                          // of the next tuple; a permutation keeps the unused ones after them
	advance func(s *selection) (more bool) // moves the indices on
	done    bool
}

var (
	// Yields every tuple with one item from each iterable, as nested loops would.
	productType = object.Define[selection]("itertools.product", nil, object.Subclassable)

	// Yields every choice of r items, each in the order of the iterable.
	combinationsType = object.Define[selection]("itertools.combinations", nil, object.Subclassable)

	// Yields every choice of r items, where an item may be chosen more than once.
	combinationsWithReplacementType = object.Define[selection]("itertools.combinations_with_replacement", nil, object.Subclassable)

	// Yields every ordering of r items, by default of all.
	permutationsType = object.Define[selection]("itertools.permutations", nil, object.Subclassable)
)

//py:iterator product
//py:iterator combinations
//py:iterator combinations_with_replacement
//py:iterator permutations

// newSelection starts with every index at zero, and the pools repeated.
func newSelection(t *object.Thread, cls *object.Type, advance func(*selection) bool, times int, pools ...*object.Tuple) (*selection, error) {
	if times < 0 {
		return nil, object.ValueError.Errorf("r must be non-negative")
	}
	if err := t.ReserveEntries(len(pools)*min(times, object.MaxItems+1), 2*object.WordSize); err != nil {
		return nil, err
	}
	s := object.New[selection](cls)
	s.pools, s.advance = slices.Repeat(pools, times), advance
	s.indices = make([]int, len(s.pools))
	s.done = slices.ContainsFunc(s.pools, func(pool *object.Tuple) bool { return pool.Len() == 0 })
	return s, nil
}

// ascending makes the indices 0 to n-1, for a selection that repeats no item.
func (s *selection) ascending(n int) {
	s.done = len(s.pools) > 0 && len(s.pools) > s.pools[0].Len()
	s.indices = make([]int, n)
	for i := range n {
		s.indices[i] = i
	}
}

// nextPair gives the items of a pair, or else a tuple and Null.
//
//py:slot product.NextPair
//py:slot combinations.NextPair
//py:slot combinations_with_replacement.NextPair
//py:slot permutations.NextPair
func (s *selection) nextPair(t *object.Thread) (first, second object.Value, _ error) {
	switch {
	case s.done:
		return object.Null, object.Null, nil
	case len(s.pools) == 2:
		first, second = s.item(0), s.item(1)
	case len(s.pools) == 3:
		first = t.NewTriple(s.item(0), s.item(1), s.item(2)).Value()
	default:
		tuple := object.AllocTuple(len(s.pools))
		for place, items := 0, tuple.Items(); place < len(items); place++ {
			items[place] = s.item(place)
		}
		first = tuple.Value()
	}
	s.done = !s.advance(s)
	return first, second, nil
}

func (s *selection) item(place int) object.Value { return s.pools[place].At(s.indices[place]) }

//py:slot product.__next__
//py:slot combinations.__next__
//py:slot combinations_with_replacement.__next__
//py:slot permutations.__next__
func (s *selection) next(t *object.Thread) (object.Value, error) { return t.Paired(s.nextPair(t)) }

//py:slot product.__new__(*iterables, repeat=1)
func newProduct(t *object.Thread, cls *object.Type, iterables []object.Value, times int) (_ *selection, err error) {
	switch {
	case times < 0:
		return nil, object.ValueError.Errorf("repeat argument cannot be negative")
	case times == 0:
		iterables = nil
	case len(iterables) > object.MaxSmallInt/2/times:
		return nil, object.OverflowError.Errorf("repeat argument too large")
	}
	pools := make([]*object.Tuple, len(iterables))
	for i, iterable := range iterables {
		if pools[i], err = t.ToTuple(iterable); err != nil {
			return nil, err
		}
	}
	return newSelection(t, cls, (*selection).advanceProduct, times, pools...)
}

func (s *selection) advanceProduct() bool {
	for i := len(s.indices) - 1; i >= 0; i-- {
		if s.indices[i]++; s.indices[i] < s.pools[i].Len() {
			return true
		}
		s.indices[i] = 0
	}
	return false
}

//py:slot combinations_with_replacement.__new__(iterable, r)
func newMultisets(t *object.Thread, cls *object.Type, iterable object.Value, r int) (*selection, error) {
	pool, err := t.ToTuple(iterable)
	if err != nil {
		return nil, err
	}
	return newSelection(t, cls, func(s *selection) bool { return s.advanceSorted(0) }, r, pool)
}

//py:slot combinations.__new__(iterable, r)
func newCombinations(t *object.Thread, cls *object.Type, iterable object.Value, r int) (*selection, error) {
	s, err := newMultisets(t, cls, iterable, r)
	if err == nil {
		s.ascending(r)
		s.advance = func(s *selection) bool { return s.advanceSorted(1) }
	}
	return s, err
}

// advanceSorted counts through the indices in which each exceeds the one before by at least gap.
func (s *selection) advanceSorted(gap int) bool {
	last := len(s.indices) - 1
	for i := last; i >= 0; i-- {
		if s.indices[i]+(last-i)*gap < s.pools[i].Len()-1 {
			for s.indices[i]++; i < last; i++ {
				s.indices[i+1] = s.indices[i] + gap
			}
			return true
		}
	}
	return false
}

//py:slot permutations.__new__(iterable, r=None)
func newPermutations(t *object.Thread, cls *object.Type, iterable, size object.Value) (*selection, error) {
	pool, err := t.ToTuple(iterable)
	if err != nil {
		return nil, err
	}
	r := pool.Len()
	if size.IsInt() {
		r, err = t.ToInt(size)
	} else if !size.IsNone() {
		err = object.TypeError.Errorf("Expected int as r")
	}
	if err != nil {
		return nil, err
	}
	s, err := newSelection(t, cls, (*selection).advancePermutation, r, pool)
	if err == nil {
		s.ascending(pool.Len())
	}
	return s, err
}

// advancePermutation keeps the unused indices ascending. It finds the last place for which a
// greater index is free, moving each place that it passes over to the end of the unused.
func (s *selection) advancePermutation() bool {
	indices := s.indices
	for i := len(s.pools) - 1; i >= 0; i-- {
		index, free := indices[i], indices[i+1:]
		if greater, _ := slices.BinarySearch(free, index); greater < len(free) {
			indices[i], free[greater] = free[greater], index
			return true
		}
		copy(indices[i:], free)
		indices[len(indices)-1] = index
	}
	return false
}
