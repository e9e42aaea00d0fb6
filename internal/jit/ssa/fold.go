package ssa

import (
	"math"
	"math/bits"
)

// fold simplifies every instruction, and removes the branches whose outcome is known.
func fold(f *Func) {
	f.removeTrivialPhis()
	settled := false
	for _, b := range f.Blocks {
		b.filter(func(v *Value) bool {
			if simpler := f.simplify(v); simpler != v {
				v.replacement = simpler
			}
			return v.replacement == nil
		})
		if control := b.Control(); control.Op == Branch {
			if holds, known := f.decide(control); known {
				b.settleBranch(holds)
				settled = true
			}
		}
	}
	if settled {
		f.analyze()
		f.removeTrivialPhis()
	}
}

// simplify returns an existing value equal to v, or v itself, which it may have made cheaper. A guard
// that always holds gives a constant.
func (f *Func) simplify(v *Value) *Value {
	if v.Op.has(commutative) && v.Args[0].IsConst() {
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
	}
	switch op := v.Op; {
	case Add <= op && op <= UMod:
		return f.simplifyInteger(v)
	case FAdd <= op && op <= FloatToInt:
		return f.simplifyFloat(v)
	case BoxInt <= op && op <= UnboxNumber:
		return f.simplifyBoxing(v)
	case op == Compare:
		if holds, known := f.decide(v); known {
			return f.truth(holds)
		}
		if v.Cond == Ne && v.Args[1].Is(0) && v.Args[0].Type == Int && rangeOf(v.Args[0]).within(0, 1) {
			return v.Args[0]
		}
	case op == Guard:
		if holds, known := f.decide(v); known && holds {
			return f.truth(true)
		}
	case op == Select:
		if v.Args[0].Is(0) || v.Args[1] == v.Args[2] {
			return v.Args[2]
		} else if v.Args[0].IsConst() {
			return v.Args[1]
		}
	case op == Load, op == Store:
		return simplifyAccess(v)
	}
	return v
}

func (f *Func) truth(holds bool) *Value {
	if holds {
		return f.Int(1)
	}
	return f.Int(0)
}

// isIndexed reports whether a Load or Store has an index.
func (v *Value) isIndexed() bool { return len(v.Args) == 3 || v.Op == Load && len(v.Args) == 2 }

func simplifyAccess(v *Value) *Value {
	if v.isIndexed() {
		index := v.Args[1]
		if !index.IsConst() || uint64(index.Aux) >= 1<<24 {
			return v
		}
		v.Aux += index.Aux * int64(v.Width)
		v.Args = append(v.Args[:1], v.Args[2:]...)
	}
	if base := v.Args[0]; v.Op == Load && v.Alias == Immutable && base.Op == Alloc {
		for i, field := range base.Ref.(*Layout).Fields {
			if int64(field.Offset) == v.Aux && field.Alias == Immutable && field.Type == v.Type && field.Width == v.Width {
				return base.Args[i].Current()
			}
		}
	}
	return v
}

func (f *Func) simplifyInteger(v *Value) *Value {
	x, y := v.Args[0], v.Args[1]
	if AddChecked <= v.Op && v.Op <= MulChecked {
		wrapping := v.Op - (AddChecked - Add)
		if _, exact := rangeOf(x).combine(wrapping, rangeOf(y)); !exact {
			if y.Is(0) && v.Op != MulChecked || y.Is(1) && v.Op == MulChecked {
				return x
			}
			return v
		}
		v.become(wrapping, x, y)
	}
	if !y.IsConst() {
		if (v.Op == FloorDiv || v.Op == FloorMod) && rangeOf(x).low >= 0 {
			v.Op += UDiv - FloorDiv
		}
		return v
	}
	n := y.Aux
	if v.Op >= FloorDiv {
		if n <= 0 { // only in code that a guard keeps from running, or for an unsigned divisor
			return v
		}
		v.Needs = nil
		f.reduceDivision(v, n)
		y, n = v.Args[1], v.Args[1].Aux
	}
	switch {
	case x.IsConst():
		return f.Int(evaluate(v.Op, x.Aux, n))
	case n == 0 && (v.Op == Mul || v.Op == And):
		return y
	case n == 0, v.Op == Mul && n == 1, v.Op == And && n == -1:
		return x
	case v.Op == And && n > 0 && n&(n+1) == 0 && rangeOf(x).within(0, n):
		return x
	}
	return v
}

func (f *Func) reduceDivision(v *Value, n int64) {
	x := v.Args[0]
	switch {
	case n&(n-1) != 0:
		if v.Op <= FloorMod && rangeOf(x).low >= 0 {
			v.Op += UDiv - FloorDiv
		}
	case v.Op == FloorDiv:
		v.become(Sar, x, f.Int(int64(bits.TrailingZeros64(uint64(n)))))
	case v.Op == UDiv:
		v.become(Shr, x, f.Int(int64(bits.TrailingZeros64(uint64(n)))))
	default:
		v.become(And, x, f.Int(n-1))
	}
}

// evaluate computes an integer operation that cannot exit.
func evaluate(op Op, x, y int64) int64 {
	switch op {
	case Add:
		return x + y
	case Sub:
		return x - y
	case Mul:
		return x * y
	case And:
		return x & y
	case Or:
		return x | y
	case Xor:
		return x ^ y
	case Shl:
		return x << (y & 63)
	case Sar:
		return x >> (y & 63)
	case Shr:
		return int64(uint64(x) >> (y & 63))
	case FloorDiv:
		return (x^x>>63)/y ^ x>>63
	case FloorMod:
		return x - evaluate(FloorDiv, x, y)*y
	case UDiv:
		return int64(uint64(x) / uint64(y))
	}
	return int64(uint64(x) % uint64(y))
}

func (f *Func) simplifyFloat(v *Value) *Value {
	x := v.Args[0]
	if v.Op == IntToFloat && x.IsConst() {
		return f.Float(float64(x.Aux))
	}
	if v.Op == FNeg && x.IsConst() {
		return f.Float(-x.FloatConst())
	}
	if len(v.Args) < 2 || !v.Args[1].IsConst() {
		return v
	}
	y := v.Args[1].FloatConst()
	if x.IsConst() {
		x := x.FloatConst()
		return f.Float([...]float64{x + y, x - y, x * y, x / y}[v.Op-FAdd])
	}
	// The reciprocal of a power of two is exact.
	if fraction, exponent := math.Frexp(y); v.Op == FDiv && fraction == 0.5 && -1000 < exponent && exponent < 1000 {
		v.become(FMul, x, f.Float(1/y))
	}
	return v
}

// smallInt gives the int that a tagged constant is, if it is a small one.
func (v *Value) smallInt() (int64, bool) { return v.Aux - IntBias, v.IsConst() && v.Aux>>62 == 1 }

// smallFloat gives the float that a tagged constant is, if it is an immediate one.
func (v *Value) smallFloat() (float64, bool) {
	return math.Float64frombits(bits.RotateLeft64(uint64(v.Aux), -2) - FloatBias), v.IsConst() && v.Aux < 0
}

func (f *Func) simplifyBoxing(v *Value) *Value {
	x := v.Args[0]
	switch v.Op {
	case BoxUint:
		if rangeOf(x).low < 0 {
			break
		}
		v.Op = BoxInt
		fallthrough
	case BoxInt:
		if x.IsConst() && MinSmallInt <= x.Aux && x.Aux <= MaxSmallInt {
			return f.constant(Tagged, x.Aux+IntBias)
		}
	case BoxFloat:
		if word := bits.RotateLeft64(uint64(x.Aux)+FloatBias, 2); x.IsConst() && word>>62 == 2 && !math.IsNaN(x.FloatConst()) {
			return f.constant(Tagged, int64(word))
		}
	case BoxBool:
		if x.Is(0) {
			return f.Pointer(f.Runtime.False)
		} else if x.IsConst() {
			return f.Pointer(f.Runtime.True)
		}
	default:
		if unboxed := f.unboxed(v.Op, x); unboxed != nil {
			return unboxed
		}
		if v.Op == UnboxNumber && x.Op == BoxInt {
			v.become(IntToFloat, x.Args[0].Current())
		}
	}
	return v
}

// unboxed is what an unboxing of x gives, if that is at hand.
func (f *Func) unboxed(op Op, x *Value) *Value {
	if n, ok := x.smallInt(); ok {
		if op == UnboxInt || op == UnboxUint && n >= 0 {
			return f.Int(n)
		} else if op == UnboxNumber {
			return f.Float(float64(n))
		}
	}
	wantsFloat := op == UnboxFloat || op == UnboxNumber
	if n, ok := x.smallFloat(); ok && wantsFloat {
		return f.Float(n)
	}
	if !x.Op.IsBox() {
		return nil
	}
	inside := x.Args[0].Current()
	if x.Op == BoxFloat && wantsFloat || x.Op == BoxInt && op == UnboxInt ||
		op == UnboxUint && (x.Op == BoxUint || x.Op == BoxInt && rangeOf(inside).low >= 0) {
		return inside
	}
	return nil
}
