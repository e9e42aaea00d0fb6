package ssa

import (
	"math"
	"math/bits"
)

// An interval bounds a signed integer, both ends included.
type interval struct{ low, high int64 }

var anyInt = interval{math.MinInt64, math.MaxInt64}

func (r interval) within(low, high int64) bool { return low <= r.low && r.high <= high }

// Within reports whether an integer is sure to lie between two bounds, both included.
func (v *Value) Within(low, high int64) bool { return rangeOf(v).within(low, high) }

// rangeOf bounds an integer by looking a few instructions back. It is right wherever v is available.
func rangeOf(v *Value) interval { return boundedRange(v, 5) }

func boundedRange(v *Value, reach int) interval {
	switch v = v.Current(); v.Op {
	case Const:
		return interval{v.Aux, v.Aux}
	case Compare:
		return interval{0, 1}
	case UnboxInt:
		// A phi or a load may yet turn out to be a box, and the unboxing then give way to any int64.
		if from := v.Args[0].Current().Op; from == Param || from == Call || from == CallGo {
			return interval{MinSmallInt, MaxSmallInt}
		}
	case Load:
		if v.Width < 8 {
			return interval{0, 1<<(8*v.Width) - 1}
		}
	case CallGo:
		if v.Ref.(*Callee).Bool {
			return interval{0, 1}
		}
	case Phi:
		if known, ok := v.Ref.(interval); ok {
			return known
		}
	case Select:
		if reach > 0 {
			return boundedRange(v.Args[1], reach-1).union(boundedRange(v.Args[2], reach-1))
		}
	}
	if reach == 0 || v.Op < Add || v.Op > UMod {
		return anyInt
	}
	x, y := boundedRange(v.Args[0], reach-1), boundedRange(v.Args[1], reach-1)
	if AddChecked <= v.Op && v.Op <= MulChecked {
		r, _ := x.combine(v.Op-AddChecked+Add, y)
		return r
	}
	if r, exact := x.combine(v.Op, y); exact {
		return r
	}
	return anyInt
}

func (r interval) union(s interval) interval { return interval{min(r.low, s.low), max(r.high, s.high)} }

// combine bounds r op s. If that may overflow, exact is false and the bounds are of the results that do not.
func (r interval) combine(op Op, s interval) (result interval, exact bool) {
	switch op {
	case Add, Sub, Mul:
		result, exact = interval{math.MaxInt64, math.MinInt64}, true
		for _, x := range [...]int64{r.low, r.high} {
			for _, y := range [...]int64{s.low, s.high} {
				n, fits := saturating(op, x, y)
				result, exact = result.union(interval{n, n}), exact && fits
			}
		}
		return result, exact
	case Shl:
		if s.within(0, 62) {
			return r.combine(Mul, interval{1 << s.low, 1 << s.high})
		}
	case Shr:
		if r.low < 0 {
			return interval{0, int64(uint64(math.MaxUint64) >> (s.low & 63))}, s.within(1, 63)
		}
		fallthrough
	case Sar:
		if !s.within(0, 63) {
			s = interval{0, 63}
		}
		return interval{min(r.low>>s.low, r.low>>s.high), max(r.high>>s.low, r.high>>s.high)}, true
	case And, Or, Xor:
		return r.combineBits(op, s), true
	case FloorDiv:
		return r.union(interval{}), true
	case UDiv:
		return interval{0, r.high}, r.low >= 0
	case FloorMod:
		return interval{0, max(s.high, 1) - 1}, true
	case UMod:
		return interval{0, max(s.high, 1) - 1}, s.low >= 0
	}
	return anyInt, false
}

func (r interval) combineBits(op Op, s interval) interval {
	switch {
	case op == And && r.low >= 0 && s.low >= 0:
		return interval{0, min(r.high, s.high)}
	case op == And && r.low >= 0:
		return interval{0, r.high}
	case op == And && s.low >= 0:
		return interval{0, s.high}
	}
	both := r.union(s)
	mask := int64(1)<<bits.Len64(uint64(max(both.high, ^both.low))) - 1
	if both.low >= 0 {
		return interval{0, mask}
	}
	return interval{^mask, mask}
}

// saturating computes a sum, difference or product, or the nearest int64 if it does not fit.
func saturating(op Op, x, y int64) (n int64, fits bool) {
	n = evaluate(op, x, y)
	negative := x < 0
	switch op {
	case Add:
		fits = (x^n)&(y^n) >= 0
	case Sub:
		fits = (x^y)&(x^n) >= 0
	default:
		high, _ := bits.Mul64(uint64(x), uint64(y))
		fits, negative = int64(high)-(x>>63&y)-(y>>63&x) == n>>63, x^y < 0
	}
	if fits {
		return n, true
	} else if negative {
		return math.MinInt64, false
	}
	return math.MaxInt64, false
}

// boundPhis gives bounds to the phis that merge bounded values, and to counters that only count up.
func boundPhis(f *Func) {
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			if phi.refresh(); phi.Type != Int {
				continue
			}
			bounds := rangeOf(phi.Args[0])
			for _, arg := range phi.Args[1:] {
				if countsUp(arg, phi, 4) {
					bounds.high = math.MaxInt64
				} else if arg != phi {
					bounds = bounds.union(rangeOf(arg))
				}
			}
			phi.Ref = bounds
		}
	}
}

// countsUp reports whether v is sure to be no less than the phi from.
func countsUp(v, from *Value, reach int) bool {
	if v = v.Current(); v == from || reach == 0 {
		return v == from
	}
	if v.Op == AddChecked {
		return rangeOf(v.Args[1]).low >= 0 && countsUp(v.Args[0], from, reach-1)
	}
	if v.Op != Phi || v.Block.IsHeader() {
		return false
	}
	for _, arg := range v.Args {
		if !countsUp(arg, from, reach-1) {
			return false
		}
	}
	return true
}

// UnsignedBits bounds the number of bits in an integer that is taken as unsigned.
func (v *Value) UnsignedBits() int {
	if r := rangeOf(v); r.low >= 0 {
		return bits.Len64(uint64(r.high))
	}
	return 64
}
