// Package blake2 implements BLAKE2b and BLAKE2s (RFC 7693) with the whole parameter block.
// hashlib exposes salts, personalisation and tree hashing, which x/crypto leaves out.
package blake2

import (
	"encoding/binary"
	"hash"
	"unsafe"
)

// A Word selects the variant: uint64 for BLAKE2b and uint32 for BLAKE2s.
type Word interface{ uint32 | uint64 }

// WordSize returns the bytes in a W. A block is 16 words, a digest or key at most 8, and a salt at most 2.
func WordSize[W Word]() int { return int(unsafe.Sizeof(W(0))) }

// Parameters configure a hash. The caller checks their ranges.
type Parameters struct {
	Key, Salt, Person                               []byte
	NodeOffset                                      uint64
	LeafSize                                        uint32
	DigestSize, Fanout, Depth, NodeDepth, InnerSize uint8
	LastNode                                        bool
}

// A Hash is a hash.Cloner.
type Hash[W Word] struct {
	state[W]
	start state[W]
}

type state[W Word] struct {
	chain    [8]W
	block    [128]byte
	filled   int
	length   uint64
	size     int
	lastNode bool
}

// initial is SHA-512's starting state, whose high halves are SHA-256's.
var initial = [8]uint64{
	0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
	0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
}

var schedule = [10][16]uint8{
	{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
	{14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3},
	{11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4},
	{7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8},
	{9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13},
	{2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9},
	{12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11},
	{13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10},
	{6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5},
	{10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0},
}

func initialWord[W Word](i int) W { return W(initial[i] >> (64 - 8*WordSize[W]())) }

func load[W Word](data []byte, i int) W {
	if WordSize[W]() == 4 {
		return W(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return W(binary.LittleEndian.Uint64(data[8*i:]))
}

// New returns a hash of nothing but the key.
func New[W Word](p Parameters) *Hash[W] {
	word := WordSize[W]()
	block := [64]byte{p.DigestSize, byte(len(p.Key)), p.Fanout, p.Depth}
	binary.LittleEndian.PutUint32(block[4:], p.LeafSize)
	binary.LittleEndian.PutUint64(block[8:], p.NodeOffset)
	copy(block[12+word/2:], []byte{p.NodeDepth, p.InnerSize}) // the offset has eight bytes or six
	copy(block[4*word:], p.Salt)
	copy(block[6*word:], p.Person)
	h := &Hash[W]{state: state[W]{size: int(p.DigestSize), lastNode: p.LastNode}}
	for i := range h.chain {
		h.chain[i] = initialWord[W](i) ^ load[W](block[:], i)
	}
	if copy(h.block[:], p.Key) > 0 {
		h.filled = h.BlockSize()
	}
	h.start = h.state
	return h
}

// Reset forgets the message.
func (h *Hash[W]) Reset() { h.state = h.start }

// Clone returns an independent copy. It never fails.
func (h *Hash[W]) Clone() (hash.Cloner, error) { return &Hash[W]{h.state, h.start}, nil }

// Size returns the length of the digest.
func (h *Hash[W]) Size() int { return h.size }

// BlockSize returns the length of the blocks that are hashed.
func (h *Hash[W]) BlockSize() int { return 16 * WordSize[W]() }

// Write adds data to the message. It never fails.
func (h *Hash[W]) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		// A full block waits for more data, because the last one is hashed differently.
		if h.filled == h.BlockSize() {
			h.compress(false)
		}
		n := copy(h.block[h.filled:h.BlockSize()], rest)
		h.filled, rest = h.filled+n, rest[n:]
	}
	return len(data), nil
}

// Sum appends the digest of the message so far.
func (h *Hash[W]) Sum(dst []byte) []byte {
	final, word := *h, WordSize[W]()
	clear(final.block[final.filled:])
	final.compress(true)
	for i := range h.size {
		dst = append(dst, byte(final.chain[i/word]>>(i%word*8)))
	}
	return dst
}

// mixEarly and mixLate are the halves of the function G. Each is small enough to be inlined.
func mixEarly[W Word](a, b, c, d W) (W, W, W, W) {
	a += b
	d ^= a
	d = d>>(4*unsafe.Sizeof(d)) | d<<(4*unsafe.Sizeof(d))
	c += d
	b ^= c
	return a, b>>(3*unsafe.Sizeof(b)) | b<<(5*unsafe.Sizeof(b)), c, d
}

func mixLate[W Word](a, b, c, d W) (W, W, W, W) {
	a += b
	d ^= a
	d = d>>(2*unsafe.Sizeof(d)) | d<<(6*unsafe.Sizeof(d))
	c += d
	b ^= c
	if unsafe.Sizeof(b) == 4 {
		return a, b>>7 | b<<25, c, d
	}
	return a, b>>(8*unsafe.Sizeof(b)-1) | b<<1, c, d
}

func mix[W Word](a, b, c, d, x, y W) (W, W, W, W) {
	a, b, c, d = mixEarly(a+x, b, c, d)
	return mixLate(a+y, b, c, d)
}

func (h *Hash[W]) compress(last bool) {
	h.length += uint64(h.filled)
	h.filled = 0
	var m, v [16]W
	for i := range m {
		m[i] = load[W](h.block[:], i)
	}
	for i, word := range h.chain {
		v[i], v[8+i] = word, initialWord[W](i)
	}
	v[12] ^= W(h.length)
	v[13] ^= W(h.length >> (8 * WordSize[W]()))
	if last {
		v[14] = ^v[14]
		if h.lastNode {
			v[15] = ^v[15]
		}
	}
	for round := range 8 + WordSize[W]()/2 {
		s := &schedule[round%10]
		v[0], v[4], v[8], v[12] = mix(v[0], v[4], v[8], v[12], m[s[0]], m[s[1]])
		v[1], v[5], v[9], v[13] = mix(v[1], v[5], v[9], v[13], m[s[2]], m[s[3]])
		v[2], v[6], v[10], v[14] = mix(v[2], v[6], v[10], v[14], m[s[4]], m[s[5]])
		v[3], v[7], v[11], v[15] = mix(v[3], v[7], v[11], v[15], m[s[6]], m[s[7]])
		v[0], v[5], v[10], v[15] = mix(v[0], v[5], v[10], v[15], m[s[8]], m[s[9]])
		v[1], v[6], v[11], v[12] = mix(v[1], v[6], v[11], v[12], m[s[10]], m[s[11]])
		v[2], v[7], v[8], v[13] = mix(v[2], v[7], v[8], v[13], m[s[12]], m[s[13]])
		v[3], v[4], v[9], v[14] = mix(v[3], v[4], v[9], v[14], m[s[14]], m[s[15]])
	}
	for i := range h.chain {
		h.chain[i] ^= v[i] ^ v[8+i]
	}
}
