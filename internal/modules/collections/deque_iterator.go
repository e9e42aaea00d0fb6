package collections

import "github.com/krait/krait/internal/object"

// A dequeIterator is guarded by the lock of its deque.
type dequeIterator struct {
	object.Object
	deque     *deque
	version   int
	remaining int
}

var (
	dequeIteratorType        = object.Define[dequeIterator]("collections._deque_iterator", nil, 0)
	dequeReverseIteratorType = object.Define[dequeIterator]("collections._deque_reverse_iterator", nil, 0)
)

//py:iterator _deque_iterator
//py:iterator _deque_reverse_iterator

//py:slot _deque_iterator.__new__(deque, index=0, /)
//py:slot _deque_reverse_iterator.__new__(deque, index=0, /)
func newDequeIterator(t *object.Thread, cls *object.Type, d *deque, taken int) *dequeIterator {
	t.Lock(&d.Lock)
	defer t.Unlock()
	it := object.New[dequeIterator](cls)
	it.deque, it.version, it.remaining = d, d.Version, max(0, d.Length-max(0, taken))
	return it
}

//py:slot deque.__iter__ nolock
func (d *deque) iterate(t *object.Thread) *dequeIterator {
	return newDequeIterator(t, dequeIteratorType, d, 0)
}

// reversed returns an iterator that starts at the right end.
//
//py:method deque.__reversed__() nolock
func (d *deque) reversed(t *object.Thread) *dequeIterator {
	return newDequeIterator(t, dequeReverseIteratorType, d, 0)
}

//py:slot _deque_iterator.__next__
//py:slot _deque_reverse_iterator.__next__
func (it *dequeIterator) next(t *object.Thread) (object.Value, error) {
	d, backwards := it.deque, it.Type() == dequeReverseIteratorType
	if t.Shared {
		t.Lock(&d.Lock)
		defer t.Unlock()
	}
	if d.Version != it.version && (it.remaining > 0 || !backwards) {
		it.remaining = 0
		return object.Null, mutatedDeque(object.RuntimeError)
	}
	if it.remaining == 0 {
		return object.Null, nil
	}
	if it.remaining--; backwards {
		return *d.at(it.remaining), nil
	}
	return *d.at(d.Length - it.remaining - 1), nil
}

//py:method _deque_iterator.__length_hint__()
//py:method _deque_reverse_iterator.__length_hint__()
func (it *dequeIterator) lengthHint() int { return it.remaining }

//py:method _deque_iterator.__reduce__()
//py:method _deque_reverse_iterator.__reduce__()
func (it *dequeIterator) reduce() *object.Tuple {
	taken := object.Int(it.deque.Length - it.remaining)
	return object.NewPair(it.Type().Value(), object.NewPair(it.deque.Value(), taken).Value())
}
