package collections

import (
	"math/bits"

	"github.com/krait/krait/internal/object"
)

// A deque's items are in a ring: a circular buffer whose size is a power of two.

const smallestRing = 8

// at returns the slot for position i, which may lie outside the items.
func (d *deque) at(i int) *object.Value { return &d.Slots[(d.Head+i)&(len(d.Slots)-1)] }

// makeRoom ensures a free slot. It may let go of locks, so call it before reading anything.
func (d *deque) makeRoom(t *object.Thread) error {
	if d.Length < len(d.Slots) {
		return nil
	}
	return d.grow(t, 1)
}

// grow makes room for n more items.
func (d *deque) grow(t *object.Thread, n int) error {
	if err := t.ReserveValues(2 * (d.Length + n)); err != nil {
		return err
	}
	d.resize(max(smallestRing, 1<<bits.Len(uint(d.Length+n-1))))
	return nil
}

func (d *deque) resize(size int) {
	slots := object.MakeValues(size)
	d.copyTo(slots)
	d.Slots, d.Head = slots, 0
}

// halves returns the items before and after the end of the ring.
func (d *deque) halves() (front, back []object.Value) {
	front = d.Slots[d.Head:min(d.Head+d.Length, len(d.Slots))]
	return front, d.Slots[:d.Length-len(front)]
}

func (d *deque) copyTo(target []object.Value) {
	front, back := d.halves()
	copy(target[copy(target, front):], back)
}

func (d *deque) pushBack(item object.Value) {
	*d.at(d.Length) = item
	d.Length++
}

func (d *deque) pushFront(item object.Value) {
	d.Head = (d.Head - 1) & (len(d.Slots) - 1)
	d.Slots[d.Head] = item
	d.Length++
}

func (d *deque) popBack() object.Value {
	d.Length--
	return take(d.at(d.Length))
}

func (d *deque) popFront() object.Value {
	item := take(d.at(0))
	d.Head = (d.Head + 1) & (len(d.Slots) - 1)
	d.Length--
	return item
}

func take(slot *object.Value) (item object.Value) {
	item, *slot = *slot, object.Null
	return item
}

func (d *deque) isSparse() bool {
	return len(d.Slots) > d.Length*object.DequeSparseness+object.DequeKeptRoom
}

// shrink gives back the room of a ring that was once much longer.
func (d *deque) shrink() {
	if d.isSparse() {
		d.resize(len(d.Slots) / 4)
	}
}

// rotate moves the last n items to the front, or for a negative n the first to the back.
func (d *deque) rotate(n int) {
	if d.Length < 2 {
		return
	}
	if n = (n%d.Length + d.Length) % d.Length; n > d.Length/2 {
		n -= d.Length
	}
	for ; n > 0; n-- {
		d.pushFront(d.popBack())
	}
	for ; n < 0; n++ {
		d.pushBack(d.popFront())
	}
}

// insert needs a free slot.
func (d *deque) insert(i int, item object.Value) {
	d.rotate(-i)
	d.pushFront(item)
	d.rotate(i)
}

func (d *deque) remove(i int) {
	d.rotate(-i)
	d.popFront()
	d.rotate(i)
	d.shrink()
}
