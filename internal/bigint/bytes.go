package bigint

import (
	"encoding/binary"
	"math/big"
	"slices"

	"github.com/krait/krait/internal/text"
)

// FromBytes reads an integer, in two's complement if signed.
func FromBytes(data []byte, littleEndian, signed bool) *big.Int {
	if littleEndian {
		data = slices.Clone(data)
		text.ReverseInPlace(data)
	}
	z := new(big.Int).SetBytes(data)
	if signed && len(data) > 0 && data[0] >= 0x80 {
		z.Sub(z, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
	}
	return z
}

// FillBytes writes x over all of dst, in two's complement if signed, and reports whether it fits.
func FillBytes(dst []byte, x *big.Int, littleEndian, signed bool) bool {
	negative := x.Sign() < 0
	room := 8 * len(dst)
	if signed && x.Sign() != 0 {
		room--
	}
	if negative {
		x = new(big.Int).Not(x)
	}
	if x.BitLen() > room || negative && !signed {
		return false
	}
	all := x.Bits()
	for i := 0; i < len(dst); i += 8 {
		var word uint64
		if i/8 < len(all) {
			word = uint64(all[i/8])
		}
		if negative {
			word = ^word
		}
		if i+8 <= len(dst) {
			binary.LittleEndian.PutUint64(dst[i:], word)
		} else {
			copy(dst[i:], binary.LittleEndian.AppendUint64(make([]byte, 0, 8), word))
		}
	}
	if !littleEndian {
		text.ReverseInPlace(dst)
	}
	return true
}

// WideBytes is the most bytes that a Wide is sure to hold.
const WideBytes = 16

// WideFromBytes is FromBytes for at most WideBytes.
func WideFromBytes(data []byte, littleEndian, signed bool) Wide {
	var low, high uint64
	negative := false
	for i, b := range data {
		if littleEndian {
			b = data[len(data)-1-i]
		}
		if i == 0 && signed && b >= 0x80 {
			low, high, negative = ^low, ^high, true
		}
		low, high = low<<8|uint64(b), high<<8|low>>56
	}
	w, _ := fromTwosComplement(low, high, negative)
	return w
}

// Bytes is FillBytes for a length of at most WideBytes. It returns a part of room.
func (x Wide) Bytes(room *[WideBytes]byte, length int, littleEndian, signed bool) (data []byte, fits bool) {
	low, high := x.twosComplement()
	needed := x.BitLen()
	if x.Negative {
		needed = Wide{Low: ^low, High: ^high}.BitLen()
	}
	if signed && x.Sign() != 0 {
		needed++
	}
	fits = needed <= 8*length && (signed || !x.Negative)
	if littleEndian {
		binary.LittleEndian.PutUint64(room[:], low)
		binary.LittleEndian.PutUint64(room[8:], high)
		return room[:length], fits
	}
	binary.BigEndian.PutUint64(room[:], high)
	binary.BigEndian.PutUint64(room[8:], low)
	return room[WideBytes-length:], fits
}
