package bigint

import (
	"cmp"
	"math/big"
	"math/bits"
)

// A Wide is an integer of up to 128 bits and a sign, which lives in registers. Hashes and
// random generators written in Python multiply 64-bit words and mask the product, and
// math/big would allocate twice for each step. An operation whose result does not fit, or
// that has no quick form, returns false. Zero is never negative.
type Wide struct {
	Low, High uint64
	Negative  bool
}

// WideOf returns n as a Wide.
func WideOf(n int64) Wide {
	sign := n >> 63
	return Wide{Low: uint64(n ^ sign - sign), Negative: n < 0}
}

// WideOfBig returns x as a Wide, if it fits.
func WideOfBig(x *big.Int) (w Wide, ok bool) {
	switch all := x.Bits(); len(all) {
	case 0:
		return Wide{}, true
	case 1:
		return Wide{uint64(all[0]), 0, x.Sign() < 0}, true
	case 2:
		return Wide{uint64(all[0]), uint64(all[1]), x.Sign() < 0}, true
	}
	return Wide{}, false
}

// Big returns x as a big.Int, in one allocation.
func (x Wide) Big() *big.Int {
	z := new(struct {
		big.Int
		words [2]big.Word
	})
	return x.Into(z.SetBits(z.words[:0]))
}

// Into sets z to x in the storage that z has, and returns z.
func (x Wide) Into(z *big.Int) *big.Int {
	if z.SetBits(append(z.Bits()[:0], big.Word(x.Low), big.Word(x.High))); x.Negative {
		z.Neg(z)
	}
	return z
}

// Sign returns -1, 0 or 1.
func (x Wide) Sign() int {
	if x.Negative {
		return -1
	}
	return int(min(x.Low|x.High, 1))
}

func signed(low, high uint64, negative bool) Wide { return Wide{low, high, negative && low|high != 0} }

// Neg returns -x.
func (x Wide) Neg() Wide { return signed(x.Low, x.High, !x.Negative) }

// Abs returns the magnitude of x.
func (x Wide) Abs() Wide { return Wide{Low: x.Low, High: x.High} }

// Cmp returns -1, 0 or 1 as x is less than, equal to or greater than y.
func (x Wide) Cmp(y Wide) int {
	order := 1
	if x.Negative == y.Negative {
		if order = cmp.Compare(x.High, y.High); order == 0 {
			order = cmp.Compare(x.Low, y.Low)
		}
	}
	if x.Negative {
		return -order
	}
	return order
}

// Add returns x + y.
func (x Wide) Add(y Wide) (Wide, bool) {
	if x.Negative == y.Negative {
		low, carry := bits.Add64(x.Low, y.Low, 0)
		high, carry := bits.Add64(x.High, y.High, carry)
		return Wide{low, high, x.Negative}, carry == 0
	}
	low, borrow := bits.Sub64(x.Low, y.Low, 0)
	high, borrow := bits.Sub64(x.High, y.High, borrow)
	if borrow == 0 {
		return signed(low, high, x.Negative), true
	}
	low, borrow = bits.Sub64(0, low, 0)
	return Wide{low, -high - borrow, y.Negative}, true
}

// Mul returns x * y.
func (x Wide) Mul(y Wide) (Wide, bool) {
	if y.High != 0 {
		x, y = y, x
	}
	high, low := bits.Mul64(x.Low, y.Low)
	lost, cross := bits.Mul64(x.High, y.Low)
	high, carry := bits.Add64(high, cross, 0)
	return signed(low, high, x.Negative != y.Negative), y.High|lost|carry == 0
}

// FloorDivMod returns x // y and x % y, unless y is zero.
func (x Wide) FloorDivMod(y Wide) (quotient, remainder Wide, ok bool) {
	if y.Low|y.High == 0 {
		return Wide{}, Wide{}, false
	}
	quotient, remainder = x.divideMagnitudes(y)
	if x.Negative != y.Negative && remainder.Low|remainder.High != 0 {
		quotient, _ = quotient.Add(Wide{Low: 1})
		remainder, _ = y.Abs().Add(remainder.Neg())
	}
	return signed(quotient.Low, quotient.High, x.Negative != y.Negative), signed(remainder.Low, remainder.High, y.Negative), true
}

func (x Wide) divideMagnitudes(y Wide) (quotient, remainder Wide) {
	if y.High == 0 {
		if remainder.Low = x.High; x.High >= y.Low {
			quotient.High, remainder.Low = x.High/y.Low, x.High%y.Low
		}
		quotient.Low, remainder.Low = bits.Div64(remainder.Low, x.Low, y.Low)
		return quotient, remainder
	}
	// Dividing by the top 64 bits of y gives at most one too many. Halving x keeps that from overflowing.
	dropped := uint(bits.Len64(y.High))
	estimate, _ := bits.Div64(x.High>>1, x.High<<63|x.Low>>1, y.High<<(64-dropped)|y.Low>>dropped)
	quotient.Low = max(estimate>>(dropped-1), 1) - 1
	product, _ := y.Abs().Mul(quotient)
	remainder, _ = x.Abs().Add(product.Neg())
	if less, _ := remainder.Add(y.Abs().Neg()); !less.Negative {
		return Wide{Low: quotient.Low + 1}, less
	}
	return quotient, remainder
}

// GCD returns the non-negative greatest common divisor of x and y.
func (x Wide) GCD(y Wide) Wide {
	for x, y = x.Abs(), y.Abs(); x.High|y.High != 0; {
		if y.Low|y.High == 0 {
			return x
		}
		_, remainder := x.divideMagnitudes(y)
		x, y = y, remainder
	}
	return Wide{Low: GCD64(x.Low, y.Low)}
}

// GCD64 is GCD for one word. One division evens out the sizes, and after that shifts are quicker.
func GCD64(x, y uint64) uint64 {
	if x, y = max(x, y), min(x, y); y == 0 {
		return x
	} else if x %= y; x == 0 {
		return y
	}
	twos := bits.TrailingZeros64(x | y)
	x, y = x>>bits.TrailingZeros64(x), y>>bits.TrailingZeros64(y)
	for x != y {
		x, y = min(x, y), (max(x, y)-min(x, y))>>(bits.TrailingZeros64(x-y)&63)
	}
	return x << twos
}

// twosComplement returns the low 128 bits of x. It also recovers a magnitude from them.
func (x Wide) twosComplement() (low, high uint64) {
	if !x.Negative {
		return x.Low, x.High
	}
	low, borrow := bits.Sub64(0, x.Low, 0)
	return low, -x.High - borrow
}

func fromTwosComplement(low, high uint64, negative bool) (Wide, bool) {
	low, high = Wide{low, high, negative}.twosComplement()
	return Wide{low, high, negative}, !negative || low|high != 0
}

// And returns x & y.
func (x Wide) And(y Wide) (Wide, bool) {
	xLow, xHigh := x.twosComplement()
	yLow, yHigh := y.twosComplement()
	return fromTwosComplement(xLow&yLow, xHigh&yHigh, x.Negative && y.Negative)
}

// Or returns x | y.
func (x Wide) Or(y Wide) (Wide, bool) {
	xLow, xHigh := x.twosComplement()
	yLow, yHigh := y.twosComplement()
	return fromTwosComplement(xLow|yLow, xHigh|yHigh, x.Negative || y.Negative)
}

// Xor returns x ^ y.
func (x Wide) Xor(y Wide) (Wide, bool) {
	xLow, xHigh := x.twosComplement()
	yLow, yHigh := y.twosComplement()
	return fromTwosComplement(xLow^yLow, xHigh^yHigh, x.Negative != y.Negative)
}

// BitLen returns the length of x's magnitude.
func (x Wide) BitLen() int {
	if x.High != 0 {
		return 64 + bits.Len64(x.High)
	}
	return bits.Len64(x.Low)
}

// Lsh returns x << n.
func (x Wide) Lsh(n uint) (Wide, bool) {
	return Wide{x.Low << n, x.High<<n | x.Low>>(64-n) | x.Low<<(n-64), x.Negative}, n <= uint(128-x.BitLen())
}

// Rsh returns x >> n.
func (x Wide) Rsh(n uint) (Wide, bool) {
	if x.Negative {
		inverse, _ := x.Abs().Add(WideOf(-1))
		inverse, _ = inverse.Rsh(n)
		return inverse.Neg().Add(WideOf(-1))
	}
	return Wide{Low: x.Low>>n | x.High<<(64-n) | x.High>>(n-64), High: x.High >> n}, true
}
