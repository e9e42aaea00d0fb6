package collections

import "github.com/krait/krait/internal/object"

// A ring holds a deque's items in a circular buffer whose size is a power of two.
type ring struct {
	slots  []object.Value
	head   int
	length int
}

const smallestRing = 8

// at returns the slot for position i, which may lie outside the items.
func (r *ring) at(i int) *object.Value { return &r.slots[(r.head+i)&(len(r.slots)-1)] }

// makeRoom ensures a free slot. It may let go of locks, so call it before reading anything.
func (r *ring) makeRoom(t *object.Thread) error {
	if r.length < len(r.slots) {
		return nil
	}
	return r.grow(t)
}

func (r *ring) grow(t *object.Thread) error {
	if err := t.ReserveValues(2 * r.length); err != nil {
		return err
	}
	r.resize(max(smallestRing, 2*len(r.slots)))
	return nil
}

func (r *ring) resize(size int) {
	slots := make([]object.Value, size)
	r.copyTo(slots)
	r.slots, r.head = slots, 0
}

func (r *ring) copyTo(target []object.Value) {
	n := copy(target[:r.length], r.slots[r.head:])
	copy(target[n:r.length], r.slots)
}

func (r *ring) pushBack(item object.Value) {
	*r.at(r.length) = item
	r.length++
}

func (r *ring) pushFront(item object.Value) {
	r.head = (r.head - 1) & (len(r.slots) - 1)
	r.slots[r.head] = item
	r.length++
}

func (r *ring) popBack() object.Value {
	r.length--
	return take(r.at(r.length))
}

func (r *ring) popFront() object.Value {
	item := take(r.at(0))
	r.head = (r.head + 1) & (len(r.slots) - 1)
	r.length--
	return item
}

func take(slot *object.Value) (item object.Value) {
	item, *slot = *slot, object.Null
	return item
}

func (r *ring) isSparse() bool { return len(r.slots) > 1024 && r.length < len(r.slots)/8 }

// shrink gives back the room of a ring that was once much longer.
func (r *ring) shrink() {
	if r.isSparse() {
		r.resize(len(r.slots) / 4)
	}
}

// rotate moves the last n items to the front, or for a negative n the first to the back.
func (r *ring) rotate(n int) {
	if r.length < 2 {
		return
	}
	if n = (n%r.length + r.length) % r.length; n > r.length/2 {
		n -= r.length
	}
	for ; n > 0; n-- {
		r.pushFront(r.popBack())
	}
	for ; n < 0; n++ {
		r.pushBack(r.popFront())
	}
}

// insert needs a free slot.
func (r *ring) insert(i int, item object.Value) {
	r.rotate(-i)
	r.pushFront(item)
	r.rotate(i)
}

func (r *ring) remove(i int) {
	r.rotate(-i)
	r.popFront()
	r.rotate(i)
	r.shrink()
}
