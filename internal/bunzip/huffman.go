package bunzip

import "github.com/krait/krait/internal/inflow"

const (
	maxCodeBits = 20
	maxSymbols  = 258
	quickBits   = 8
)

// A bitReader reads the most significant bit first.
type bitReader struct {
	port  *inflow.Port
	bits  uint64
	count uint
}

func (r *bitReader) peek(n uint) int {
	for ; r.count < n; r.count += 8 {
		r.bits = r.bits<<8 | uint64(r.port.Next())
	}
	return int(r.bits >> ((r.count - n) & 63) & (1<<n - 1))
}

func (r *bitReader) read(n uint) int {
	value := r.peek(n)
	r.count -= n
	return value
}

// A code is a canonical Huffman code.
type code struct {
	quick   [1 << quickBits]uint16 // by the next bits: a short word's symbol times 32, plus its length
	limit   [maxCodeBits + 1]int32 // by length: the word after the last
	offset  [maxCodeBits + 1]int32 // by length: what turns a word into an index of symbols
	symbols [maxSymbols]uint16
}

// read reads the length of each symbol's word, and reports whether such words exist.
func (c *code) read(r *bitReader, symbols int) bool {
	var lengths [maxSymbols]byte
	var counts, next [maxCodeBits + 1]int32
	for symbol, length := 0, r.read(5); symbol < symbols; {
		if length < 1 || length > maxCodeBits {
			return false
		} else if r.read(1) == 1 {
			length += 1 - 2*r.read(1)
			continue
		}
		lengths[symbol] = byte(length)
		counts[length]++
		symbol++
	}
	for length, index := 1, int32(0); length <= maxCodeBits; length++ {
		next[length] = c.limit[length-1] * 2
		c.limit[length], c.offset[length] = next[length]+counts[length], index-next[length]
		if index += counts[length]; c.limit[length] > 1<<length {
			return false
		}
	}
	for symbol, length := range lengths[:symbols] {
		word := next[length]
		next[length]++
		c.symbols[word+c.offset[length]] = uint16(symbol)
		if spare := quickBits - int(length); spare >= 0 {
			for i := word << spare; i < (word+1)<<spare; i++ {
				c.quick[i] = uint16(symbol)<<5 | uint16(length)
			}
		}
	}
	return true
}

// next returns a symbol, or -1.
func (c *code) next(r *bitReader) int {
	if r.count >= quickBits || len(r.port.Input) > 0 { // a truncated stream gives all that it can, so looking ahead must not wait
		if entry := c.quick[r.peek(quickBits)]; entry != 0 {
			r.count -= uint(entry & 31)
			return int(entry >> 5)
		}
	}
	for length := uint(1); length <= maxCodeBits; length++ {
		if word := int32(r.peek(length)); word < c.limit[length] {
			r.count -= length
			return int(c.symbols[word+c.offset[length]])
		}
	}
	return -1
}
