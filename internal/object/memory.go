package object

import (
	"math"
	"math/bits"
	"sync"
)

// A thread may reserve this many bytes before it reports them to its interpreter.
const creditBytes = 4 << 20

// A memoryAccount estimates live data from above: what was live at the last
// measurement, and everything reserved since.
type memoryAccount struct {
	sync.Mutex
	estimate int
}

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
	if bytes < 0 || bytes > math.MaxInt/2 || !processHasRoom(bytes+creditBytes) || !t.limitHasRoom(bytes) {
		return NewError(MemoryError)
	}
	t.credit = creditBytes
	if limit := t.Interp.MemoryLimit; limit > 0 {
		t.credit = min(creditBytes, limit/16)
	}
	return nil
}

// limitHasRoom walks the interpreter's objects when the estimate reaches its limit.
func (t *Thread) limitHasRoom(bytes int) bool {
	limit, account := t.Interp.MemoryLimit, &t.Interp.memory
	if limit == 0 {
		return true
	}
	account.Lock()
	account.estimate += bytes + min(creditBytes, limit/16)
	estimate := account.estimate
	account.Unlock()
	if estimate <= limit {
		return true
	}
	live := t.LiveBytes()
	fits := live+bytes <= limit
	account.Lock()
	defer account.Unlock()
	account.estimate = live
	if fits {
		account.estimate += bytes
	}
	return fits
}
