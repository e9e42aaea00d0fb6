// Package mersenne is Matsumoto and Nishimura's generator MT19937, which Python's
// random module is defined by: a seed must give the sequence that it gives everywhere else.
package mersenne

// Words is the length of the state.
const Words = 624

const middle = 397

// A Twister is the whole state of a generator. The zero value must be seeded.
type Twister struct {
	State [Words]uint32
	Next  int // the index of the next word to use; Words when all are used
}

// Seed initialises the generator from a key that is not empty.
func (t *Twister) Seed(key []uint32) {
	s := &t.State
	s[0] = 19650218
	for i := 1; i < Words; i++ {
		s[i] = 1812433253*(s[i-1]^s[i-1]>>30) + uint32(i)
	}
	i := 1
	stir := func(multiplier, addend uint32) {
		s[i] = (s[i] ^ (s[i-1]^s[i-1]>>30)*multiplier) + addend
		if i++; i == Words {
			s[0], i = s[Words-1], 1
		}
	}
	for round := range max(Words, len(key)) {
		stir(1664525, key[round%len(key)]+uint32(round%len(key)))
	}
	for range Words - 1 {
		stir(1566083941, -uint32(i))
	}
	s[0], t.Next = 1<<31, Words
}

func twist(upper, lower uint32) uint32 {
	joined := upper&(1<<31) | lower&(1<<31-1)
	return joined>>1 ^ -(joined&1)&0x9908b0df
}

func (t *Twister) refill() {
	s := &t.State
	for i := range Words - middle {
		s[i] = s[i+middle] ^ twist(s[i], s[i+1])
	}
	for i := Words - middle; i < Words-1; i++ {
		s[i] = s[i+middle-Words] ^ twist(s[i], s[i+1])
	}
	s[Words-1] = s[middle-1] ^ twist(s[Words-1], s[0])
}

// Uint32 returns the next 32 bits.
func (t *Twister) Uint32() uint32 {
	next := t.Next
	if uint(next) >= Words {
		t.refill()
		next = 0
	}
	t.Next = next + 1
	y := t.State[next]
	y ^= y >> 11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}

// Float64 returns a multiple of 2**-53 in [0, 1).
func (t *Twister) Float64() float64 {
	high, low := t.Uint32()>>5, t.Uint32()>>6
	return float64(int64(high)<<26|int64(low)) * 0x1p-53
}

// Bits returns count bits, from 1 to 64. The low half is drawn first.
func (t *Twister) Bits(count int) uint64 {
	if count <= 32 {
		return uint64(t.Uint32() >> (32 - count))
	}
	low := uint64(t.Uint32())
	return uint64(t.Uint32()>>(64-count))<<32 | low
}
