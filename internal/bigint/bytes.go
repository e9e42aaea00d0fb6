package bigint

import (
	"math/big"
	"slices"
)

// FromBytes reads an integer, in two's complement if signed.
func FromBytes(data []byte, littleEndian, signed bool) *big.Int {
	if littleEndian {
		data = slices.Clone(data)
		slices.Reverse(data)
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
	x.FillBytes(dst)
	if negative {
		for i := range dst {
			dst[i] = ^dst[i]
		}
	}
	if littleEndian {
		slices.Reverse(dst)
	}
	return true
}
