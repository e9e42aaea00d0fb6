package buffered

import (
	"math/bits"
	"sync"
)

// A program that opens many files would otherwise leave more garbage in buffers than it reads or writes.

const poolBits = 18

// LargestLoan is the size of the largest block that is kept for another use.
const LargestLoan = 1 << poolBits

// pools hold blocks by the logarithm of their size.
var pools [poolBits + 1]sync.Pool

// Borrow returns an empty slice with room for size bytes, which must be positive. The room is not cleared.
func Borrow(size int) []byte {
	if size > LargestLoan {
		return make([]byte, 0, size)
	}
	class := bits.Len(uint(size - 1))
	if block, ok := pools[class].Get().(*[]byte); ok {
		return *block
	}
	return make([]byte, 0, 1<<class)
}

// Recycle takes back a slice from Borrow, to which nothing else may refer.
func Recycle(block []byte) {
	if size := cap(block); size > 0 && size <= LargestLoan {
		pools[bits.Len(uint(size))-1].Put(new(block[:0]))
	}
}
