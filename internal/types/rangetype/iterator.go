package rangetype

import (
	"math/big"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
)

//py:iterator range_iterator

//py:slot range.__iter__
func iterate(r *object.Range) object.Value {
	if n, _ := r.Length.AsInt(); isSmall(r) {
		return object.NewRangeIterator(r.Start.SmallInt(), r.Step.SmallInt(), n).Value()
	}
	it := object.New[longIterator](longIteratorType)
	it.current, it.step, it.remaining = r.Start.Big(), r.Step.Big(), r.Length.Big()
	return it.Value()
}

// reversed returns an iterator that starts at the last item.
//
//py:method range.__reversed__()
func reversed(r *object.Range) object.Value {
	if n, _ := r.Length.AsInt(); isSmall(r) {
		step := r.Step.SmallInt()
		return object.NewRangeIterator(r.Start.SmallInt()+(n-1)*step, -step, n).Value()
	}
	last := itemAt(r, new(big.Int).Sub(r.Length.Big(), big.NewInt(1)))
	return iterate(makeRange(last, itemAt(r, big.NewInt(-1)), object.IntFromBig(new(big.Int).Neg(r.Step.Big()))))
}

//py:slot range_iterator.__next__
func next(it *object.RangeIterator) object.Value { return it.Step() }

//py:method range_iterator.__length_hint__()
func lengthHint(it *object.RangeIterator) int { return max(it.Remaining, 0) }

//py:method range_iterator.__reduce__()
func reduceIterator(t *object.Thread, it *object.RangeIterator) (*object.Tuple, error) {
	iter, err := collection.Reducer(t, "iter")
	rest := makeRange(object.Int(it.Current), object.Int(it.Current+it.Remaining*it.Stride), object.Int(it.Stride))
	return collection.Reduction(iter, rest.Value(), object.None), err
}

// skip is for old pickles, whose state is the number of items already taken.
//
//py:method range_iterator.__setstate__(object, /)
func skip(it *object.RangeIterator, taken int) {
	taken = max(0, min(taken, it.Remaining))
	it.Current, it.Remaining = it.Current+taken*it.Stride, it.Remaining-taken
}

// A longIterator walks a range of any size. It replaces its numbers, and never changes them.
type longIterator struct {
	object.Object
	object.Lock
	current, step, remaining *big.Int
}

//py:iterator longrange_iterator
var longIteratorType = object.Define[longIterator]("longrange_iterator", nil, 0)

func (it *longIterator) ahead(n *big.Int) *big.Int {
	distance := new(big.Int).Mul(n, it.step)
	return distance.Add(distance, it.current)
}

func (it *longIterator) advance(n *big.Int) {
	it.current, it.remaining = it.ahead(n), new(big.Int).Sub(it.remaining, n)
}

//py:slot longrange_iterator.__next__
func (it *longIterator) next() object.Value {
	if it.remaining.Sign() == 0 {
		return object.Null
	}
	item := object.IntFromBig(it.current)
	it.advance(big.NewInt(1))
	return item
}

//py:method longrange_iterator.__length_hint__()
func (it *longIterator) lengthHint() *big.Int { return it.remaining }

//py:method longrange_iterator.__reduce__()
func (it *longIterator) reduce(t *object.Thread) (*object.Tuple, error) {
	iter, err := collection.Reducer(t, "iter")
	rest := makeRange(object.IntFromBig(it.current), object.IntFromBig(it.ahead(it.remaining)), object.IntFromBig(it.step))
	return collection.Reduction(iter, rest.Value(), object.None), err
}

//py:method longrange_iterator.__setstate__(object, /)
func (it *longIterator) skip(taken object.Value) error {
	switch {
	case !taken.IsExactInt():
		return object.TypeError.Errorf("state must be an int, not %s", taken.TypeName())
	case taken.Big().Cmp(it.remaining) > 0:
		it.advance(it.remaining)
	case taken.Big().Sign() > 0:
		it.advance(taken.Big())
	}
	return nil
}
