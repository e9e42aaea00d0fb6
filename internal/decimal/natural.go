package decimal

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/heap"
)

// A natural is a coefficient. Up to 128 bits, which covers the usual 28 digits, it allocates nothing. It never changes.
type natural struct {
	low, high uint64
	long      *big.Int // nil unless it needs more
}

func naturalOf(n uint64) natural { return natural{low: n} }

func fromWide(w bigint.Wide) natural { return natural{low: w.Low, high: w.High} }

// fromBig takes over a non-negative n.
func fromBig(n *big.Int) natural {
	if w, ok := bigint.WideOfBig(n); ok {
		return fromWide(w)
	}
	return natural{long: n}
}

func (n natural) wide() bigint.Wide { return bigint.Wide{Low: n.low, High: n.high} }

var bigOne = big.NewInt(1)

// big returns a value that the caller must not change.
func (n natural) big() *big.Int {
	if n.long != nil {
		return n.long
	} else if n == naturalOf(1) {
		return bigOne
	}
	return n.wide().Into(newBig(0))
}

// quickBits leaves math/big the spare word or two that it asks for.
const quickBits = 6 * 64

// newBig returns a zero with room for about so many bits. That is one allocation, if they are few.
func newBig(size int) *big.Int {
	type roomy struct {
		big.Int
		words [8]big.Word
	}
	if size > quickBits {
		return new(big.Int)
	}
	z := heap.New[roomy]()
	return z.SetBits(z.words[:0])
}

func (n natural) isZero() bool { return n == natural{} }

func (n natural) bitLen() int {
	if n.long != nil {
		return n.long.BitLen()
	}
	return n.wide().BitLen()
}

func (n natural) isOdd() bool { return n.low&1 == 1 || n.long != nil && n.long.Bit(0) == 1 }

func (n natural) cmp(m natural) int {
	if n.long == nil && m.long == nil {
		return n.wide().Cmp(m.wide())
	} else if n.long == nil || m.long == nil {
		return cmp.Compare(n.bitLen(), m.bitLen())
	}
	return n.long.Cmp(m.long)
}

func (n natural) add(m natural) natural {
	if sum, ok := n.wide().Add(m.wide()); ok && n.long == nil && m.long == nil {
		return fromWide(sum)
	}
	return fromBig(newBig(max(n.bitLen(), m.bitLen())).Add(n.big(), m.big()))
}

// sub needs an m that is not greater.
func (n natural) sub(m natural) natural {
	if difference, _ := n.wide().Add(m.wide().Neg()); n.long == nil {
		return fromWide(difference)
	}
	return fromBig(newBig(n.bitLen()).Sub(n.long, m.big()))
}

const wordDigits = 19

var wordPowers = [wordDigits + 1]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}

// shortPower returns 10**k, for k up to twice wordDigits.
func shortPower(k int64) natural {
	high, low := bits.Mul64(wordPowers[k/2], wordPowers[k-k/2])
	return natural{low: low, high: high}
}

// digits returns the number of decimal digits, which is one for zero.
func (n natural) digits() int64 {
	if n.long == nil {
		estimate := int64(n.wide().BitLen()) * 1233 >> 12 // 1233/4096 is just under log10(2)
		if power := shortPower(estimate); estimate > 0 && (n.high < power.high || n.high == power.high && n.low < power.low) {
			return estimate
		}
		return estimate + 1
	}
	return n.longDigits()
}

func (n natural) longDigits() int64 {
	// The answer is this exponent or one more. The number of bits settles it unless a power of ten has as many.
	const digitsPerBit, slack = math.Ln2 / math.Ln10, 1e-3
	most := float64(n.long.BitLen())*digitsPerBit + slack
	nearest := float64(int64(most))
	if most-nearest > digitsPerBit+2*slack {
		return int64(nearest) + 1
	} else if nearest >= float64(len(recentPowers)) { // a logarithm usually spares making so long a power
		fraction, exponent := bigint.Frexp(n.long)
		log := math.Log10(fraction) + float64(exponent)*digitsPerBit
		if nearest = math.Round(log); math.Abs(log-nearest) > log*1e-14 {
			return int64(log) + 1
		}
	}
	if power, _ := longPower(int64(nearest), neverStop); n.long.Cmp(power) < 0 {
		return int64(nearest)
	}
	return int64(nearest) + 1
}

func neverStop() error { return nil }

// A Host bounds the memory and the time that a calculation takes.
type Host interface {
	Reserve(bytes int) error
	Poll() error
}

// settle turns a big result into a natural. After a failure, it gives a harmless one and the calculation's Err says why.
func (c *Calculation) settle(n *big.Int, err error) natural {
	if c.Err == nil {
		c.Err = err
	}
	if c.Err != nil {
		return naturalOf(1)
	}
	return fromBig(n)
}

// hasRoom reports whether a number of that many digits may be made.
func (c *Calculation) hasRoom(digits int64) bool {
	if c.Err == nil {
		c.Err = c.Host.Reserve(int(digits))
	}
	return c.Err == nil
}

func (c *Calculation) powerOfTen(k int64) natural {
	if k <= mostWideDigits {
		return shortPower(k)
	} else if !c.hasRoom(k) {
		return naturalOf(1)
	}
	return c.settle(longPower(k, c.Host.Poll))
}

// recentPowers keeps powers of ten of moderate size, since work at one precision needs the same few over and over.
var recentPowers [256]atomic.Pointer[keptPower]

type keptPower struct {
	exponent int64
	value    *big.Int
}

func longPower(k int64, poll func() error) (*big.Int, error) {
	const mostKept = 20_000
	slot := &recentPowers[k%int64(len(recentPowers))]
	if kept := slot.Load(); kept != nil && kept.exponent == k {
		return kept.value, nil
	}
	power, err := bigint.Pow(big.NewInt(10), uint64(k), poll)
	if err == nil && k <= mostKept {
		slot.Store(&keptPower{k, power})
	}
	return power, err
}

func (c *Calculation) mul(n, m natural) natural {
	if product, ok := n.wide().Mul(m.wide()); ok && n.long == nil && m.long == nil {
		return fromWide(product)
	}
	if n == naturalOf(1) {
		return m
	}
	x, y := n.big(), m.big()
	if size := x.BitLen() + y.BitLen(); size <= quickBits {
		return fromBig(newBig(size).Mul(x, y))
	} else if !c.hasRoom(int64(size) / 8) {
		return naturalOf(1)
	}
	return c.settle(bigint.Mul(x, y, c.Host.Poll))
}

// pad appends k zeros.
func (c *Calculation) pad(n natural, k int64) natural {
	if k <= 0 || n.isZero() {
		return n
	}
	return c.mul(n, c.powerOfTen(k))
}

func (c *Calculation) divMod(n, m natural) (quotient, remainder natural) {
	if q, r, ok := n.wide().FloorDivMod(m.wide()); ok && n.long == nil {
		return fromWide(q), fromWide(r)
	}
	if n.long != nil && m.long == nil && m.high == 0 && n.bitLen() <= quickBits {
		return n.divWord(m.low)
	}
	q, r := newBig(n.bitLen()), newBig(n.bitLen())
	err := bigint.SetFloorDivMod(q, r, n.big(), m.big(), c.Host.Poll)
	return c.settle(q, err), c.settle(r, err)
}

// divWord divides a long n of at most quickBits, sooner than math/big could prepare to.
func (n natural) divWord(divisor uint64) (quotient, remainder natural) {
	words := n.long.Bits()
	q := newBig(n.bitLen())
	digits := q.Bits()[:len(words)]
	var digit, rest uint64
	for i, word := range slices.Backward(words) {
		digit, rest = bits.Div64(rest, uint64(word), divisor)
		digits[i] = big.Word(digit)
	}
	return fromBig(q.SetBits(digits)), naturalOf(rest)
}

// split divides n before its last k digits.
func (c *Calculation) split(n natural, k int64) (leading, trailing natural) {
	if k > mostWideDigits && k >= n.digits() {
		return natural{}, n
	}
	if k > wordDigits && k <= mostWideDigits && n.long == nil { // two divisions by a word
		leading, _ = c.divMod(n, shortPower(wordDigits))
		leading, _ = c.divMod(leading, shortPower(k-wordDigits))
		return leading, n.sub(c.pad(leading, k))
	}
	return c.divMod(n, c.powerOfTen(k))
}

// trim removes up to most zeros from the end of an n that is not zero, and counts them.
func (c *Calculation) trim(n natural, most int64) (trimmed natural, zeros int64) {
	if n.isOdd() || most <= 0 {
		return n, 0
	}
	if n.long == nil && n.high == 0 {
		for ; zeros < most && n.low%10 == 0; zeros++ {
			n.low /= 10
		}
		return n, zeros
	}
	most = min(most, n.digits()-1)
	for step := int64(1) << bits.Len64(uint64(most)) >> 1; step > 0; step >>= 1 {
		if zeros+step <= most {
			if leading, trailing := c.split(n, step); trailing.isZero() {
				n, zeros = leading, zeros+step
			}
		}
	}
	return n, zeros
}

func (c *Calculation) appendDigits(dst []byte, n natural) []byte {
	if n.long == nil && n.high == 0 {
		return strconv.AppendUint(dst, n.low, 10)
	} else if n.long == nil {
		// The last digits are written after a one, which keeps their zeros and is then removed.
		leading, trailing := c.split(n, wordDigits-1)
		dst = c.appendDigits(dst, leading)
		end := len(dst)
		return slices.Delete(strconv.AppendUint(dst, wordPowers[wordDigits-1]+trailing.low, 10), end, end+1)
	}
	digits, err := bigint.Append(nil, n.big(), 10, 0, c.Host.Poll)
	if err != nil {
		c.Err, digits = err, []byte("1")
	}
	return append(dst, digits...)
}

// parseDigits reads decimal digits, of which there may be none.
func (c *Calculation) parseDigits(digits string) natural {
	if n, ok := bigint.ParseShort(digits); ok || digits == "" {
		return naturalOf(uint64(n))
	}
	return c.settle(bigint.Parse(digits, 10, 0, c.Host.Poll))
}
