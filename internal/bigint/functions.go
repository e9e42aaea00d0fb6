package bigint

import (
	"math"
	"math/big"
	"math/bits"
)

// GCD returns the non-negative greatest common divisor of x and y.
func GCD(x, y *big.Int, poll Poll) (*big.Int, error) {
	for y.Sign() != 0 && (!IsQuick(x) || !IsQuick(y)) {
		_, remainder, err := FloorDivMod(x, y, poll)
		if err == nil {
			err = poll()
		}
		if err != nil {
			return nil, err
		}
		x, y = y, remainder
	}
	return new(big.Int).GCD(nil, nil, x, y), nil
}

// Sqrt64 is Sqrt for one word.
func Sqrt64(x uint64) uint64 {
	// Rounding can leave the float's root one too high.
	root := min(uint64(math.Sqrt(float64(x))), math.MaxUint32)
	if root*root > x {
		root--
	}
	return root
}

// Sqrt is the function of that name, for a Wide.
func (x Wide) Sqrt() uint64 {
	switch x.High {
	case 0:
		return Sqrt64(x.Low)
	case math.MaxUint64:
		return math.MaxUint64
	}
	// The float's root has 52 bits right, so one Newton step from above lands at most one too high.
	root := uint64(math.MaxUint64)
	if estimate := math.Sqrt(float64(x.High)*0x1p64+float64(x.Low)) * (1 + 0x1p-50); estimate < 0x1p64-0x1p12 {
		root = uint64(estimate) + 1
	}
	quotient, _ := bits.Div64(x.High, x.Low, root)
	root = quotient&root + (quotient^root)/2
	if square, _ := (Wide{Low: root}).Mul(Wide{Low: root}); square.Cmp(x) > 0 {
		root--
	}
	return root
}

// Sqrt returns the floor of the square root of a non-negative x.
func Sqrt(x *big.Int, poll Poll) (*big.Int, error) {
	if w, ok := WideOfBig(x); ok {
		return Wide{Low: w.Sqrt()}.Big(), nil
	}
	// The root of the leading half has enough bits for one Newton step to land at most one too high.
	shift := uint(x.BitLen()/4 - 1)
	root, err := Sqrt(new(big.Int).Rsh(x, 2*shift), poll)
	if err != nil {
		return nil, err
	}
	root.Lsh(root, shift)
	quotient, _, err := FloorDivMod(x, root, poll)
	if err != nil {
		return nil, err
	}
	root.Add(root, quotient).Rsh(root, 1)
	square, err := Mul(root, root, poll)
	if err == nil && square.Cmp(x) > 0 {
		root.Sub(root, big.NewInt(1))
	}
	return root, err
}

// FallingProduct returns top * (top-1) * ..., with count factors.
func FallingProduct(top *big.Int, count uint64, poll Poll) (*big.Int, error) {
	if count <= 256 && top.IsUint64() {
		return wordProduct(top.Uint64(), count), poll()
	}
	if count <= 16 {
		z, factor, one := big.NewInt(1), new(big.Int).Set(top), big.NewInt(1)
		for range count {
			z.Mul(z, factor)
			factor.Sub(factor, one)
		}
		return z, poll()
	}
	half := count / 2
	high, err := FallingProduct(top, half, poll)
	if err != nil {
		return nil, err
	}
	low, err := FallingProduct(new(big.Int).Sub(top, new(big.Int).SetUint64(half)), count-half, poll)
	if err != nil {
		return nil, err
	}
	return Mul(high, low, poll)
}

// wordProduct is FallingProduct with as many factors at a time as fit a word.
func wordProduct(top, count uint64) *big.Int {
	product := append(make([]big.Word, 0, int(count)*bits.Len64(top)/64+1), 1)
	for count > 0 {
		factor := uint64(1)
		for ; count > 0; top, count = top-1, count-1 {
			overflow, more := bits.Mul64(factor, top)
			if overflow != 0 {
				break
			}
			factor = more
		}
		var carry uint64
		for i, word := range product {
			high, low := bits.Mul64(uint64(word), factor)
			low, carry = bits.Add64(low, carry, 0)
			product[i], carry = big.Word(low), high+carry
		}
		if carry != 0 {
			product = append(product, big.Word(carry))
		}
	}
	return new(big.Int).SetBits(product)
}
