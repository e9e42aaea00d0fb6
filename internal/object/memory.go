package object

import (
	"math"
	"math/bits"
)

// A thread may reserve this many bytes before it reports them to its interpreter.
const creditBytes = 4 << 20

// Reserve is the check before any allocation whose size a program controls,
// because Go cannot recover from one that fails. It raises MemoryError.
func (t *Thread) Reserve(bytes int) error {
	if uint(bytes) <= uint(t.credit) {
		t.credit -= bytes
		return nil
	}
	return t.renewCredit(bytes)
}

// ReserveEach is Reserve for count things of the given size, whose product may overflow.
func (t *Thread) ReserveEach(count, size int) error {
	high, bytes := bits.Mul64(uint64(count), uint64(size))
	if high != 0 {
		bytes = math.MaxInt
	}
	return t.Reserve(int(bytes))
}

// ReserveEntries is ReserveEach for the storage of a container, which holds at most MaxItems.
func (t *Thread) ReserveEntries(count, size int) error {
	if uint(count) > MaxItems {
		return NewError(MemoryError)
	}
	return t.Reserve(count * size)
}

// ReserveValues is ReserveEntries for a list or a tuple.
func (t *Thread) ReserveValues(count int) error { return t.ReserveEntries(count, WordSize) }

func (t *Thread) renewCredit(bytes int) error {
	if bytes < 0 || bytes > math.MaxInt/2 {
		return NewError(MemoryError)
	} else if reason := t.Leash().Reason(); reason != nil {
		return StopError(reason)
	} else if !t.limitHasRoom(bytes) {
		return StopError(ErrMemory)
	} else if !processHasRoom(bytes + creditBytes) {
		return NewError(MemoryError)
	}
	t.credit = t.Interp.credit()
	return nil
}
