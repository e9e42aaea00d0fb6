package itertools

import (
	"slices"

	"github.com/krait/krait/internal/object"
)

// A selection yields tuples by counting through indices into pools, in lexicographic order.
type selection struct {
	object.Object
	object.Lock
	pools   []*object.Tuple // one for each place of a tuple
	indices []int           // of the next tuple; a permutation keeps the unused ones after them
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
func newSelection(t *object.Thread, cls *object.Type, times int, pools ...*object.Tuple) (*selection, error) {
	if times < 0 {
		return nil, object.ValueError.Errorf("r must be non-negative")
	}
	if err := t.ReserveEntries(len(pools)*min(times, object.MaxItems+1), 2*object.WordSize); err != nil {
		return nil, err
	}
	s := object.New[selection](cls)
	s.pools = slices.Repeat(pools, times)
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

// current returns the tuple that the indices select, or Null after the last.
func (s *selection) current(t *object.Thread) object.Value {
	if s.done {
		return object.Null
	} else if len(s.pools) == 2 {
		return t.NewPair(s.pools[0].At(s.indices[0]), s.pools[1].At(s.indices[1])).Value()
	}
	tuple := object.AllocTuple(len(s.pools))
	items := tuple.Items()
	for i, pool := range s.pools {
		items[i] = pool.At(s.indices[i])
	}
	return tuple.Value()
}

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
	return newSelection(t, cls, times, pools...)
}

//py:slot product.__next__
func (s *selection) nextProduct(t *object.Thread) object.Value {
	tuple := s.current(t)
	for i := len(s.indices) - 1; i >= 0 && !s.done; i-- {
		if s.indices[i]++; s.indices[i] < s.pools[i].Len() {
			return tuple
		}
		s.indices[i] = 0
	}
	s.done = true
	return tuple
}

//py:slot combinations_with_replacement.__new__(iterable, r)
func newMultisets(t *object.Thread, cls *object.Type, iterable object.Value, r int) (*selection, error) {
	pool, err := t.ToTuple(iterable)
	if err != nil {
		return nil, err
	}
	return newSelection(t, cls, r, pool)
}

//py:slot combinations.__new__(iterable, r)
func newCombinations(t *object.Thread, cls *object.Type, iterable object.Value, r int) (*selection, error) {
	s, err := newMultisets(t, cls, iterable, r)
	if err == nil {
		s.ascending(r)
	}
	return s, err
}

//py:slot combinations.__next__
func (s *selection) nextCombination(t *object.Thread) object.Value { return s.nextSorted(t, 1) }

//py:slot combinations_with_replacement.__next__
func (s *selection) nextMultiset(t *object.Thread) object.Value { return s.nextSorted(t, 0) }

// nextSorted counts through the indices in which each exceeds the one before by at least gap.
func (s *selection) nextSorted(t *object.Thread, gap int) object.Value {
	tuple, last := s.current(t), len(s.indices)-1
	for i := last; i >= 0 && !s.done; i-- {
		if s.indices[i]+(last-i)*gap < s.pools[i].Len()-1 {
			for s.indices[i]++; i < last; i++ {
				s.indices[i+1] = s.indices[i] + gap
			}
			return tuple
		}
	}
	s.done = true
	return tuple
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
	s, err := newSelection(t, cls, r, pool)
	if err == nil {
		s.ascending(pool.Len())
	}
	return s, err
}

// nextPermutation keeps the unused indices ascending. It finds the last place for which a
// greater index is free, moving each place that it passes over to the end of the unused.
//
//py:slot permutations.__next__
func (s *selection) nextPermutation(t *object.Thread) object.Value {
	tuple, indices := s.current(t), s.indices
	for i := len(s.pools) - 1; i >= 0 && !s.done; i-- {
		index, free := indices[i], indices[i+1:]
		if greater, _ := slices.BinarySearch(free, index); greater < len(free) {
			indices[i], free[greater] = free[greater], index
			return tuple
		}
		copy(indices[i:], free)
		indices[len(indices)-1] = index
	}
	s.done = true
	return tuple
}
