// Package bigint gives math/big the semantics of Python's int.
//
// Operands are never modified, and a result may be one of the operands. An
// operation whose time grows faster than its operands splits itself into pieces
// of a few milliseconds and calls poll between them; poll's error ends it.
// Callers check the size of a result before they ask for it.
package bigint

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

// Poll is called between the pieces of a long operation.
type Poll = func() error

// pieceWords is the length of the longest operands given to math/big in one call.
const pieceWords = 1 << 13

func words(x *big.Int) int { return len(x.Bits()) }

// split returns the magnitude of x above and below the given word. Both share x's storage.
func split(x *big.Int, word int) (high, low *big.Int) {
	all := x.Bits()
	word = min(word, len(all))
	return new(big.Int).SetBits(all[word:len(all):len(all)]), new(big.Int).SetBits(all[:word:word])
}

func magnitude(x *big.Int) *big.Int {
	if x.Sign() >= 0 {
		return x
	}
	high, _ := split(x, 0)
	return high
}

// join returns high<<(word words) + low.
func join(high, low *big.Int, word int) *big.Int {
	z := new(big.Int).Lsh(high, uint(word)*bits.UintSize)
	return z.Add(z, low)
}

// IsQuick reports whether multiplying or dividing by x needs no polling.
func IsQuick(x *big.Int) bool { return words(x) <= pieceWords }

// Mul returns x * y.
func Mul(x, y *big.Int, poll Poll) (*big.Int, error) {
	if words(x) < words(y) {
		x, y = y, x
	}
	if IsQuick(x) || words(y) <= 64 {
		return new(big.Int).Mul(x, y), nil
	}
	if err := poll(); err != nil {
		return nil, err
	}
	z, err := mulByHalves(x, y, poll)
	if err == nil && x.Sign() != y.Sign() {
		z.Neg(z)
	}
	return z, err
}

// mulByHalves is one step of Karatsuba's method on the magnitudes; x is the longer.
func mulByHalves(x, y *big.Int, poll Poll) (*big.Int, error) {
	half := (words(x) + 1) / 2
	xHigh, xLow := split(x, half)
	yHigh, yLow := split(y, half)
	low, err := Mul(xLow, yLow, poll)
	if err != nil {
		return nil, err
	}
	high, err := Mul(xHigh, yHigh, poll)
	if err != nil {
		return nil, err
	}
	var middle *big.Int
	if yHigh.Sign() == 0 {
		middle, err = Mul(xHigh, yLow, poll)
	} else if middle, err = Mul(new(big.Int).Add(xHigh, xLow), new(big.Int).Add(yHigh, yLow), poll); err == nil {
		middle.Sub(middle, high).Sub(middle, low)
	}
	if err != nil {
		return nil, err
	}
	return join(join(high, middle, half), low, half), nil
}

// FloorDivMod returns x // y and x % y. The divisor must not be zero.
func FloorDivMod(x, y *big.Int, poll Poll) (quotient, remainder *big.Int, err error) {
	quotient, remainder = new(big.Int), new(big.Int)
	return quotient, remainder, SetFloorDivMod(quotient, remainder, x, y, poll)
}

// SetFloorDivMod is FloorDivMod into the caller's storage, which must not be the operands'.
func SetFloorDivMod(quotient, remainder, x, y *big.Int, poll Poll) error {
	if IsQuick(x) {
		quotient.QuoRem(x, y, remainder)
	} else {
		q, r, err := divideMagnitudes(magnitude(x), magnitude(y), poll)
		if err != nil {
			return err
		}
		if quotient.Set(q); x.Sign() != y.Sign() {
			quotient.Neg(quotient)
		}
		if remainder.Set(r); x.Sign() < 0 {
			remainder.Neg(remainder)
		}
	}
	if remainder.Sign() == -y.Sign() {
		quotient.Sub(quotient, big.NewInt(1))
		remainder.Add(remainder, y)
	}
	return nil
}

// divideMagnitudes divides non-negative numbers, by halves of the quotient.
func divideMagnitudes(x, y *big.Int, poll Poll) (quotient, remainder *big.Int, err error) {
	length := words(x) - words(y)
	if words(x) <= 2*pieceWords || words(y) <= 64 || length <= 64 {
		quotient, remainder = new(big.Int).QuoRem(x, y, new(big.Int))
		return quotient, remainder, nil
	}
	if err := poll(); err != nil {
		return nil, nil, err
	}
	if surplus := words(y) - length - 2; surplus > 0 {
		return divideByLeadingWords(x, y, surplus, poll)
	}
	half := length / 2
	xHigh, xLow := split(x, half)
	high, remainder, err := divideMagnitudes(xHigh, y, poll)
	if err != nil {
		return nil, nil, err
	}
	low, remainder, err := divideMagnitudes(join(remainder, xLow, half), y, poll)
	if err != nil {
		return nil, nil, err
	}
	return join(high, low, half), remainder, nil
}

// divideByLeadingWords estimates a short quotient without the operands' last words. The estimate is never too small.
func divideByLeadingWords(x, y *big.Int, dropped int, poll Poll) (quotient, remainder *big.Int, err error) {
	xHigh, xLow := split(x, dropped)
	yHigh, yLow := split(y, dropped)
	if quotient, remainder, err = divideMagnitudes(xHigh, yHigh, poll); err != nil {
		return nil, nil, err
	}
	excess, err := Mul(quotient, yLow, poll)
	if err != nil {
		return nil, nil, err
	}
	remainder = join(remainder, xLow, dropped)
	for remainder.Sub(remainder, excess); remainder.Sign() < 0; remainder.Add(remainder, y) {
		quotient.Sub(quotient, big.NewInt(1))
	}
	return quotient, remainder, nil
}

// DivideToNearest returns x / y rounded to the nearest integer, ties to even. The divisor must be positive.
func DivideToNearest(x, y *big.Int, poll Poll) (*big.Int, error) {
	quotient, remainder, err := FloorDivMod(x, y, poll)
	if err != nil {
		return nil, err
	}
	if order := remainder.Lsh(remainder, 1).Cmp(y); order > 0 || order == 0 && quotient.Bit(0) == 1 {
		quotient.Add(quotient, big.NewInt(1))
	}
	return quotient, nil
}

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

// Sqrt returns the floor of the square root of a non-negative x.
func Sqrt(x *big.Int, poll Poll) (*big.Int, error) {
	if x.IsUint64() {
		return new(big.Int).SetUint64(Sqrt64(x.Uint64())), nil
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

// OnesCount returns the number of one bits in the magnitude of x.
func OnesCount(x *big.Int) int {
	count := 0
	for _, word := range x.Bits() {
		count += bits.OnesCount(uint(word))
	}
	return count
}
