package decimal

import "math/bits"

// At the usual precisions a coefficient has two words, but a product or a padded dividend has four.
// This file works on those without allocating.

// mostWideDigits is the longest coefficient that is sure to fit two words.
const mostWideDigits = 2 * wordDigits

// fullProduct multiplies coefficients that are not long. The lowest word comes first.
func fullProduct(n, m natural) (product [4]uint64) {
	for i, x := range [...]uint64{n.low, n.high} {
		for j, y := range [...]uint64{m.low, m.high} {
			high, low := bits.Mul64(x, y)
			var carry uint64
			product[i+j], carry = bits.Add64(product[i+j], low, 0)
			product[i+j+1], carry = bits.Add64(product[i+j+1], high, carry)
			if i+j < 2 {
				product[i+j+2] += carry
			}
		}
	}
	return product
}

// wideProduct multiplies coefficients that are not long, and keeps the given number of digits or one fewer.
// It returns how many it dropped, and whether they were all zeros.
func wideProduct(n, m natural, keep int64) (leading natural, dropped int64, exact bool) {
	product := fullProduct(n, m)
	dropped, exact = n.digits()+m.digits()-keep, true
	for left := dropped; left > 0; left -= wordDigits {
		var rest uint64
		for i := len(product) - 1; i >= 0; i-- {
			product[i], rest = bits.Div64(rest, product[i], wordPowers[min(left, wordDigits)])
		}
		exact = exact && rest == 0
	}
	return natural{low: product[0], high: product[1]}, dropped, exact
}

// wideQuotient is long division, of four words by a divisor that is not long. The quotient must fit two words.
func wideQuotient(n [4]uint64, divisor natural) (quotient natural, exact bool) {
	high, low := divisor.high, divisor.low
	if high == 0 {
		n, high, low = [4]uint64{0, n[0], n[1], n[2]}, low, 0
	}
	// A divisor whose top bit is set makes each guess from the leading words at most two too large.
	shift := uint(bits.LeadingZeros64(high))
	high, low = high<<shift|low>>(64-shift), low<<shift
	n = [4]uint64{n[0] << shift, n[1]<<shift | n[0]>>(64-shift), n[2]<<shift | n[1]>>(64-shift), n[3]<<shift | n[2]>>(64-shift)}
	quotient.high, n[2], n[1] = quotientWord(n[3], n[2], n[1], high, low)
	quotient.low, n[1], n[0] = quotientWord(n[2], n[1], n[0], high, low)
	return quotient, n[0]|n[1] == 0
}

// quotientWord divides three words by two, which are greater than the first two of those.
func quotientWord(n2, n1, n0, high, low uint64) (quotient, restHigh, restLow uint64) {
	if quotient = ^uint64(0); n2 < high {
		quotient, _ = bits.Div64(n2, n1, high)
	}
	taken := fullProduct(naturalOf(quotient), natural{low: low, high: high})
	n0, borrow := bits.Sub64(n0, taken[0], 0)
	n1, borrow = bits.Sub64(n1, taken[1], borrow)
	for n2 -= taken[2] + borrow; n2 != 0; quotient-- { // the rest is negative
		var carry uint64
		n0, carry = bits.Add64(n0, low, 0)
		n1, carry = bits.Add64(n1, high, carry)
		n2 += carry
	}
	return quotient, n1, n0
}
