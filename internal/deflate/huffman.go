package deflate

import "math/bits"

// A bitReader hands out the bits of the input, lowest first. Between steps it holds
// no whole byte that it does not need, so the input after the stream is left unused.
type bitReader struct {
	input    []byte
	position int
	bits     uint64
	count    int
}

// need reports whether n bits are there to take.
func (r *bitReader) need(n int) bool {
	for ; r.count < n && r.position < len(r.input); r.position++ {
		r.bits |= uint64(r.input[r.position]) << r.count
		r.count += 8
	}
	return r.count >= n
}

func (r *bitReader) take(n int) int {
	value := int(r.bits & (1<<n - 1))
	r.bits >>= n
	r.count -= n
	return value
}

// takeBytes returns up to n bytes. The reader must hold no bits.
func (r *bitReader) takeBytes(n int) []byte {
	taken := r.input[r.position:min(r.position+n, len(r.input))]
	r.position += len(taken)
	return taken
}

// unfill gives back the whole bytes that were read ahead.
func (r *bitReader) unfill() {
	r.position -= r.count >> 3
	r.count &= 7
	r.bits &= 1<<r.count - 1
}

const (
	maxCodeLength = 15
	quickBits     = 10
	noSymbol      = 1<<12 - 1
)

// A huffman decodes one canonical prefix code.
type huffman struct {
	quick   [1 << quickBits]uint16 // symbol<<4 | length, by the next bits; zero for a longer code
	counts  [maxCodeLength + 1]uint16
	symbols [288]uint16 // in the order of their codes
	longest int
	mask    uint64 // of the bits that index quick: no more than the longest code has
}

// build reports whether the lengths make a code. Only one of at most one symbol may leave bit patterns unused.
func (h *huffman) build(lengths []uint8) bool {
	h.counts, h.longest = [maxCodeLength + 1]uint16{}, maxCodeLength
	for _, length := range lengths {
		if length != 0 {
			h.counts[length]++
		}
	}
	for h.longest > 1 && h.counts[h.longest] == 0 {
		h.longest--
	}
	var nextCode, nextIndex [maxCodeLength + 2]int
	for length := 1; length <= maxCodeLength; length++ {
		nextCode[length+1] = (nextCode[length] + int(h.counts[length])) << 1
		nextIndex[length+1] = nextIndex[length] + int(h.counts[length])
	}
	if used := nextCode[maxCodeLength+1] >> 1; used > 1<<maxCodeLength || used < 1<<maxCodeLength && h.longest > 1 {
		return false
	}
	filled := h.quick[:1<<min(h.longest, quickBits)]
	h.mask = uint64(len(filled) - 1)
	clear(filled)
	for symbol, length := range lengths {
		if length == 0 {
			continue
		}
		h.symbols[nextIndex[length]] = uint16(symbol)
		if length <= quickBits {
			for i := int(bits.Reverse16(uint16(nextCode[length])) >> (16 - length)); i < len(filled); i += 1 << length {
				filled[i] = uint16(symbol)<<4 | uint16(length)
			}
		}
		nextIndex[length]++
		nextCode[length]++
	}
	return true
}

// lookup returns the symbol with which the bits start, or noSymbol, and the length of its code.
func (h *huffman) lookup(next uint64) (symbol, length int) {
	if symbol, length = h.lookupShort(next); length == 0 {
		return h.search(next)
	}
	return symbol, length
}

// lookupShort is small enough to be inlined. It gives the length zero for a long code.
func (h *huffman) lookupShort(next uint64) (symbol, length int) {
	entry := h.quick[next&h.mask%(1<<quickBits)]
	return int(entry >> 4), int(entry & 15)
}

// search is lookup, a bit at a time.
func (h *huffman) search(next uint64) (symbol, length int) {
	rank, index := 0, 0
	for length := 1; length <= h.longest; length++ {
		rank = rank<<1 | int(next&1)
		count := int(h.counts[length])
		if rank < count {
			return int(h.symbols[index+rank]), length
		}
		rank, index, next = rank-count, index+count, next>>1
	}
	return noSymbol, h.longest
}

// peek finds the next symbol, reading no more input than its code needs. The caller takes its bits.
func (r *bitReader) peek(h *huffman) (symbol, length int, ok bool) {
	for {
		if symbol, length = h.lookup(r.bits); length <= r.count {
			return symbol, length, true
		}
		if !r.need(r.count + 1) {
			return 0, 0, false
		}
	}
}
