package pyc

import (
	"encoding/binary"
	"math/bits"
)

// SourceHash is the hash of hash-based files: SipHash-1-3, with key as the first half
// of its key and zero as the second.
func SourceHash(key uint64, source []byte) uint64 {
	s := sipState{key ^ 0x736f6d6570736575, 0x646f72616e646f6d, key ^ 0x6c7967656e657261, 0x7465646279746573}
	last := [8]byte{7: byte(len(source))}
	for ; len(source) >= 8; source = source[8:] {
		s = s.absorb(binary.LittleEndian.Uint64(source))
	}
	copy(last[:], source)
	s = s.absorb(binary.LittleEndian.Uint64(last[:]))
	s.v2 ^= 0xff
	s = s.round().round().round()
	return s.v0 ^ s.v1 ^ s.v2 ^ s.v3
}

type sipState struct{ v0, v1, v2, v3 uint64 }

func (s sipState) absorb(word uint64) sipState {
	s.v3 ^= word
	s = s.round()
	s.v0 ^= word
	return s
}

func (s sipState) round() sipState {
	s.v0 += s.v1
	s.v2 += s.v3
	s.v1 = bits.RotateLeft64(s.v1, 13) ^ s.v0
	s.v3 = bits.RotateLeft64(s.v3, 16) ^ s.v2
	s.v0 = bits.RotateLeft64(s.v0, 32)
	s.v2 += s.v1
	s.v0 += s.v3
	s.v1 = bits.RotateLeft64(s.v1, 17) ^ s.v2
	s.v3 = bits.RotateLeft64(s.v3, 21) ^ s.v0
	s.v2 = bits.RotateLeft64(s.v2, 32)
	return s
}
