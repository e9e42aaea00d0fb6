package bigint

import (
	"encoding/binary"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/krait/krait/internal/text"
)

// fewestDecimalDigits is a lower bound, off by at most two.
func fewestDecimalDigits(x *big.Int) int { return int(float64(x.BitLen()-1) * 0.30102999566) }

// appendDecimal appends a non-negative x, with leading zeros up to width.
func (c *converter) appendDecimal(dst []byte, x *big.Int, width int) ([]byte, error) {
	if IsQuick(x) {
		digits := x.Text(10)
		dst = append(dst, strings.Repeat("0", max(0, width-len(digits)))...)
		return append(dst, digits...), nil
	}
	power, zeros, err := c.divider(fewestDecimalDigits(x))
	if err != nil {
		return nil, err
	}
	high, low, err := FloorDivMod(x, power, c.poll)
	if err != nil {
		return nil, err
	}
	if dst, err = c.appendDecimal(dst, high, width-zeros); err != nil {
		return nil, err
	}
	return c.appendDecimal(dst, low, zeros)
}

// shortWords is the length up to which a plain loop beats a call of math/big.
const shortWords = 16

// appendShortDecimal appends a magnitude, a word's worth of digits at a time, without math/big's allocations.
func appendShortDecimal(dst []byte, x []big.Word) []byte {
	const groupSize, groupDigits = 1e18, 18
	var storage [shortWords]big.Word
	groups := make([]uint64, 0, shortWords+2)
	for rest := append(storage[:0], x...); len(rest) > 0 || len(groups) == 0; {
		group := divideByWord(rest, groupSize)
		if groups = append(groups, uint64(group)); len(rest) > 0 && rest[len(rest)-1] == 0 {
			rest = rest[:len(rest)-1]
		}
	}
	dst = text.AppendDigits(dst, groups[len(groups)-1], 1)
	for _, group := range slices.Backward(groups[:len(groups)-1]) {
		dst = text.AppendDigits(dst, group, groupDigits)
	}
	return dst
}

// appendHex appends a magnitude that is not zero.
func appendHex(dst []byte, x []big.Word) []byte {
	dst = strconv.AppendUint(dst, uint64(x[len(x)-1]), 16)
	dst = slices.Grow(dst, 16*(len(x)-1))
	for _, w := range slices.Backward(x[:len(x)-1]) {
		var bytes [8]byte
		binary.BigEndian.PutUint64(bytes[:], uint64(w))
		dst = dst[:len(dst)+16]
		text.PutHex(dst[len(dst)-16:], text.View(bytes[:]))
	}
	return dst
}

// Append appends x without a prefix. Beyond 64 bits, the base must be 10 or 16.
func (x Wide) Append(dst []byte, base int) []byte {
	if x.Negative {
		dst = append(dst, '-')
	}
	switch all := []big.Word{big.Word(x.Low), big.Word(x.High)}; {
	case x.High == 0:
		return strconv.AppendUint(dst, x.Low, base)
	case base == 16:
		return appendHex(dst, all)
	default:
		return appendShortDecimal(dst, all)
	}
}

// Append appends x in base 2, 8, 10 or 16, without a prefix. Unless maxDigits is zero, it limits base 10.
func Append(dst []byte, x *big.Int, base, maxDigits int, poll Poll) ([]byte, error) {
	if base != 10 && base != 16 || x.Sign() == 0 {
		return x.Append(dst, base), nil
	}
	if x.Sign() < 0 {
		dst = append(dst, '-')
	}
	if base == 16 {
		return appendHex(dst, x.Bits()), nil
	} else if maxDigits > 0 && fewestDecimalDigits(x) > maxDigits {
		return nil, &DigitLimitError{Limit: maxDigits}
	}
	start := len(dst)
	var err error
	if words(x) <= shortWords {
		dst = appendShortDecimal(dst, x.Bits())
	} else {
		dst, err = (&converter{base: 10, poll: poll}).appendDecimal(dst, magnitude(x), 0)
	}
	if err == nil && maxDigits > 0 && len(dst)-start > maxDigits {
		return nil, &DigitLimitError{Limit: maxDigits}
	}
	return dst, err
}
