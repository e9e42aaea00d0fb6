// Package bigint gives math/big the semantics of Python's int.
//
// Operands are never modified, and a result may be one of the operands. An
// operation whose time grows faster than its operands splits itself into pieces
// of a few milliseconds and calls poll between them; poll's error ends it.
// Callers check the size of a result before they ask for it.
package bigint

import (
	"math/big"
	"math/bits"
	"slices"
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
	if words(y) == 1 && words(x) <= shortWords {
		setQuoRemByWord(quotient, remainder, x, y)
	} else if IsQuick(x) {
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

// setQuoRemByWord is QuoRem for a short x, for which math/big's preparations take longer than the division.
func setQuoRemByWord(quotient, remainder, x, y *big.Int) {
	digits := append(quotient.Bits()[:0], x.Bits()...)
	rest := divideByWord(digits, uint(y.Bits()[0]))
	if quotient.SetBits(digits); x.Sign() != y.Sign() {
		quotient.Neg(quotient)
	}
	signed(uint64(rest), 0, x.Sign() < 0).Into(remainder)
}

// divideByWord divides a magnitude in place.
func divideByWord(x []big.Word, divisor uint) (remainder uint) {
	for i, word := range slices.Backward(x) {
		var quotient uint
		quotient, remainder = bits.Div(remainder, uint(word), divisor)
		x[i] = big.Word(quotient)
	}
	return remainder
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

// OnesCount returns the number of one bits in the magnitude of x.
func OnesCount(x *big.Int) int {
	count := 0
	for _, word := range x.Bits() {
		count += bits.OnesCount(uint(word))
	}
	return count
}
