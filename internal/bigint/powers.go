package bigint

import (
	"cmp"
	"math/big"
	"math/bits"
)

// Pow returns base ** exponent, which has at most base.BitLen() * exponent bits.
func Pow(base *big.Int, exponent uint64, poll Poll) (*big.Int, error) {
	// Factors of two are put back by one shift.
	twos := base.TrailingZeroBits()
	odd := new(big.Int).Rsh(base, twos)
	// The first steps are taken in registers.
	bit, leading := bits.Len64(exponent)-1, WideOf(1)
	for w, fits := WideOfBig(odd); fits && bit >= 0 && 2*leading.BitLen()+w.BitLen() <= 128; bit-- {
		if leading, _ = leading.Mul(leading); exponent>>bit&1 == 1 {
			leading, _ = leading.Mul(w)
		}
	}
	z := leading.Big()
	for ; bit >= 0; bit-- {
		var err error
		if z, err = Mul(z, z, poll); err == nil && exponent>>bit&1 == 1 {
			z, err = Mul(z, odd, poll)
		}
		if err != nil {
			return nil, err
		}
	}
	return z.Lsh(z, twos*uint(exponent)), nil
}

// ModPow returns base ** exponent % modulus, for a non-negative exponent and a positive modulus.
func ModPow(base, exponent, modulus *big.Int, poll Poll) (*big.Int, error) {
	_, base, err := FloorDivMod(base, modulus, poll)
	if err != nil {
		return nil, err
	}
	if size := float64(words(modulus)); size*size*float64(exponent.BitLen()) <= 1<<27 {
		return new(big.Int).Exp(base, exponent, modulus), nil
	}
	z := big.NewInt(1)
	for bit := exponent.BitLen() - 1; bit >= 0; bit-- {
		if z, err = mulMod(z, z, modulus, poll); err == nil && exponent.Bit(bit) == 1 {
			z, err = mulMod(z, base, modulus, poll)
		}
		if err != nil {
			return nil, err
		}
	}
	return z, nil
}

func mulMod(x, y, modulus *big.Int, poll Poll) (*big.Int, error) {
	product, err := Mul(x, y, poll)
	if err != nil {
		return nil, err
	}
	_, remainder, err := FloorDivMod(product, modulus, poll)
	if err != nil {
		return nil, err
	}
	return remainder, poll()
}

// ModInverse returns the inverse of x for a positive modulus, or nil if there is none.
func ModInverse(x, modulus *big.Int, poll Poll) (*big.Int, error) {
	_, r, err := FloorDivMod(x, modulus, poll)
	if err != nil {
		return nil, err
	} else if words(modulus) <= pieceWords/8 {
		return new(big.Int).ModInverse(r, modulus), nil
	}
	// Euclid's steps keep factor * x congruent to r, and previousFactor * x to previous.
	previous, previousFactor, factor := modulus, new(big.Int), big.NewInt(1)
	for r.Sign() != 0 {
		quotient, rest, err := FloorDivMod(previous, r, poll)
		if err == nil {
			quotient, err = Mul(quotient, factor, poll)
		}
		if err = cmp.Or(err, poll()); err != nil {
			return nil, err
		}
		previous, r, previousFactor, factor = r, rest, factor, new(big.Int).Sub(previousFactor, quotient)
	}
	if previous.BitLen() != 1 {
		return nil, nil
	}
	return new(big.Int).Mod(previousFactor, modulus), nil
}

// ModPow64 is ModPow for operands of one word.
func ModPow64(base, exponent, modulus uint64) uint64 {
	z := 1 % modulus
	for base %= modulus; exponent != 0; exponent >>= 1 {
		if exponent&1 == 1 {
			high, low := bits.Mul64(z, base)
			_, z = bits.Div64(high, low, modulus)
		}
		high, low := bits.Mul64(base, base)
		_, base = bits.Div64(high, low, modulus)
	}
	return z
}

// ModInverse64 is ModInverse for a non-negative x and a positive modulus of at most 62 bits.
func ModInverse64(x, modulus int) (inverse int, ok bool) {
	previous, previousFactor, factor := modulus, 0, 1
	for x != 0 {
		quotient := previous / x
		previous, x, previousFactor, factor = x, previous-quotient*x, factor, previousFactor-quotient*factor
	}
	return (previousFactor + modulus) % modulus, previous == 1
}
