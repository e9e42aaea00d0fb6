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

// FloorDivMod returns x // y and x % y, for a positive y of one word.
func (x Wide) FloorDivMod(y Wide) (quotient, remainder Wide, ok bool) {
	if y.High != 0 || y.Negative || y.Low == 0 {
		return Wide{}, Wide{}, false
	}
	var high, rest uint64
	if rest = x.High; rest >= y.Low {
		high, rest = rest/y.Low, rest%y.Low
	}
	low, rest := bits.Div64(rest, x.Low, y.Low)
	if x.Negative && rest != 0 {
		var carry uint64
		low, carry = bits.Add64(low, 1, 0)
		high, rest = high+carry, y.Low-rest
	}
	return signed(low, high, x.Negative), Wide{Low: rest}, true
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

// Rsh returns x >> n, for an x that is not negative.
func (x Wide) Rsh(n uint) (Wide, bool) {
	return Wide{Low: x.Low>>n | x.High<<(64-n) | x.High>>(n-64), High: x.High >> n}, !x.Negative
}
