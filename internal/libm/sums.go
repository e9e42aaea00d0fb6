package libm

import (
	"errors"
	"math"
)

// A CompensatedSum adds floats while keeping the error of each addition, as sum() does.
type CompensatedSum struct{ total, lost float64 }

// NewCompensatedSum returns a sum that starts at x.
func NewCompensatedSum(x float64) CompensatedSum { return CompensatedSum{total: x} }

// ResumeCompensatedSum returns a sum that has got as far as total, with the rounding errors in lost.
func ResumeCompensatedSum(total, lost float64) CompensatedSum { return CompensatedSum{total, lost} }

// Add adds x.
func (s *CompensatedSum) Add(x float64) {
	sum := exactSum(s.total, x)
	s.total, s.lost = sum.hi, s.lost+sum.lo
}

// Total returns the sum.
func (s *CompensatedSum) Total() float64 {
	if s.lost == 0 || !IsFinite(s.lost) {
		return s.total
	}
	return s.total + s.lost
}

// The errors of an ExactSum.
var (
	ErrSumOverflow   = errors.New("intermediate overflow in fsum")
	ErrSumInfinities = errors.New("-inf + inf in fsum")
)

// An ExactSum adds floats without any error, as one of Shewchuk's expansions.
type ExactSum struct {
	parts      []float64 // in increasing size, with no bits overlapping
	nonFinite  float64   // the sum of the infinities and NaNs
	infinities float64   // the sum of the infinities
}

// Add adds x.
func (s *ExactSum) Add(x float64) error {
	if !IsFinite(x) {
		s.parts, s.nonFinite = s.parts[:0], s.nonFinite+x
		if x == x {
			s.infinities += x
		}
		return nil
	}
	if s.parts == nil {
		s.parts = make([]float64, 0, 8) // enough for most sums
	}
	kept := s.parts[:0]
	for _, part := range s.parts {
		if math.Abs(x) < math.Abs(part) {
			x, part = part, x
		}
		sum := orderedSum(x, part)
		if x = sum.hi; sum.lo != 0 {
			kept = append(kept, sum.lo)
		}
	}
	if s.parts = kept; !IsFinite(x) {
		return ErrSumOverflow
	}
	if x != 0 {
		s.parts = append(kept, x)
	}
	return nil
}

// Total returns the correctly rounded sum.
func (s *ExactSum) Total() (float64, error) {
	switch {
	case math.IsNaN(s.infinities):
		return 0, ErrSumInfinities
	case s.nonFinite != 0:
		return s.nonFinite, nil
	}
	var sum pair
	next := len(s.parts) - 1
	for ; next >= 0 && sum.lo == 0; next-- {
		sum = orderedSum(sum.hi, s.parts[next])
	}
	// If that rounding was a tie, the parts left over decide it.
	if next >= 0 && (sum.lo < 0) == (s.parts[next] < 0) {
		if beyond := orderedSum(sum.hi, 2*sum.lo); beyond.lo == 0 {
			return beyond.hi, nil
		}
	}
	return sum.hi, nil
}

// A ProductSum adds products with three times a float's precision.
type ProductSum struct{ high, middle, low float64 }

// Add adds x * y. If the sum would not be finite, it changes nothing and returns false.
func (s *ProductSum) Add(x, y float64) bool {
	product := exactProduct(x, y)
	high := exactSum(s.high, product.hi)
	if !IsFinite(high.hi) {
		return false
	}
	partial := exactSum(s.middle, product.lo)
	middle := exactSum(partial.hi, high.lo)
	*s = ProductSum{high.hi, middle.hi, s.low + partial.lo + middle.lo}
	return true
}

// Total returns the sum.
func (s *ProductSum) Total() float64 {
	sum := exactSum(s.middle, s.high)
	return s.low + sum.lo + sum.hi
}

// Hypot returns the length of a vector. An infinite coordinate outweighs a NaN.
func Hypot(coordinates ...float64) float64 {
	if len(coordinates) == 2 {
		if x, y := coordinates[0], coordinates[1]; 0x1p-390 < math.Abs(x)+math.Abs(y) && math.Abs(x)+math.Abs(y) < 0x1p400 {
			return exactProduct(x, x).add(exactProduct(y, y)).sqrt().hi
		}
	}
	var largest, total float64
	for _, x := range coordinates {
		if total += math.Abs(x); math.Abs(x) > largest {
			largest = math.Abs(x)
		}
	}
	scale := 0
	switch {
	case math.IsInf(largest, 0):
		return largest
	case total == 0 || total != total:
		return total
	case largest > 0x1p400:
		scale = 1000
	case largest < 0x1p-400:
		scale = -1000
	}
	if scale != 0 {
		_, exponent := math.Frexp(largest)
		scale = max(-1000, min(exponent, 1000))
	}
	var squares pair
	for _, x := range coordinates {
		x *= powerOfTwo(-scale)
		squares = squares.add(exactProduct(x, x))
	}
	return squares.sqrt().ldexp(scale)
}
