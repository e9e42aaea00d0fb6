package lower

import (
	"math/big"
	"math/bits"

	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
)

// Hashes and random number generators compute beyond 64 bits and then mask. The low 64 bits of a sum,
// difference, product, left shift or bitwise result depend only on those of its operands, so the whole
// int need not be made unless something else reads it.

// A wideInt is an int of which machine code has the low word.
type wideInt struct {
	low *ssa.Value
	// bits bounds the int's size if it is known not to be negative, and is otherwise unbounded.
	bits int
	// carry is bit 64 of a sum of two words.
	carry *ssa.Value
	op    object.BinaryOp // that made it
	depth int             // of the expression that would make it
}

const (
	unbounded = 1 << 20
	maxDepth  = 8
)

func (w *wideInt) isWord() bool { return w.bits <= 64 }

// remakeWide does an operation on two ints, whose result is of a modest size.
func remakeWide(parts []object.Value) object.Value {
	op := object.BinaryOp(parts[2].SmallInt())
	if a, ok := parts[0].AsWide(); ok {
		if b, ok := parts[1].AsWide(); ok {
			if result, ok := object.WideOperation(op, a, b); ok {
				return object.IntFromWide(result)
			}
		}
	}
	x, y, z := parts[0].Big(), parts[1].Big(), new(big.Int)
	switch op {
	case object.Add:
		z.Add(x, y)
	case object.Subtract:
		z.Sub(x, y)
	case object.Multiply:
		z.Mul(x, y)
	case object.LeftShift:
		z.Lsh(x, uint(y.Uint64()))
	case object.And:
		z.And(x, y)
	case object.Or:
		z.Or(x, y)
	default:
		z.Xor(x, y)
	}
	return object.IntFromBig(z)
}

func (tr *translator) fitsWide(x input) bool {
	if w := tr.wides[x.Value]; w != nil {
		return w.depth < maxDepth
	}
	kinds := tr.kinds(x)
	return kinds.Only(profile.SmallInt) || kinds.Only(profile.Natural|profile.Word)
}

// isWord reports whether x is expected to be from 0 to 2**64-1.
func (tr *translator) isWord(x input) bool {
	return tr.wides[x.Value] == nil && tr.kinds(x).Only(profile.Natural|profile.Word)
}

func (tr *translator) isLarge(x input) bool { return tr.kinds(x)&profile.Word != 0 }

// asWide requires an int of the sort that fitsWide expects.
func (tr *translator) asWide(x input) *wideInt {
	if w := tr.wides[x.Value]; w != nil {
		return w
	}
	var low *ssa.Value
	switch value, isKnown := known(x.Value); {
	case !tr.isWord(x):
		return &wideInt{low: tr.Op(ssa.UnboxInt, x.Value), bits: unbounded}
	case isKnown:
		low = tr.Int(int64(value.Big().Uint64()))
	case x.Op == ssa.BoxInt:
		low = x.Args[0]
		tr.Guard(ssa.Ge, low, tr.Int(0))
	default:
		low = tr.Op(ssa.UnboxUint, x.Value)
	}
	return &wideInt{low: low, bits: low.UnsignedBits()}
}

// isWordModulus reports whether v is the constant 2**64.
func isWordModulus(v *ssa.Value) bool {
	n, ok := known(v)
	return ok && profile.KindOf(n) == profile.Big && n.Big().Sign() > 0 && n.Big().BitLen() == 65 && n.Big().TrailingZeroBits() == 64
}

// wideBinary returns nil unless the operation involves ints of about a word, and suits this treatment.
func (tr *translator) wideBinary(op object.BinaryOp, a, b input) *ssa.Value {
	if op == object.Modulo && tr.confident() && tr.fitsWide(a) && isWordModulus(b.Value) {
		return tr.Op(ssa.BoxUint, tr.asWide(a).low)
	}
	if !tr.confident() || !tr.fitsWide(a) || !tr.fitsWide(b) || !tr.isLarge(a) && !tr.isLarge(b) && !tr.frame.site.Overflowed {
		return nil
	}
	switch op {
	case object.RightShift, object.FloorDivide, object.Modulo:
		return tr.narrowing(op, a, b)
	case object.LeftShift:
		if !tr.isWord(b) {
			return nil
		}
	case object.Add, object.Subtract, object.Multiply, object.And, object.Or, object.Xor:
	default:
		return nil
	}
	x, y := tr.asWide(a), tr.asWide(b)
	w := &wideInt{op: op, bits: max(x.bits, y.bits), depth: max(x.depth, y.depth) + 1}
	switch op {
	case object.Add:
		w.low, w.bits = tr.Op(ssa.Add, x.low, y.low), w.bits+1
		if x.isWord() && y.isWord() {
			w.carry = tr.Compare(ssa.Below, w.low, x.low)
		}
	case object.Subtract:
		w.low, w.bits = tr.Op(ssa.Sub, x.low, y.low), unbounded
	case object.Multiply:
		w.low, w.bits = tr.Op(ssa.Mul, x.low, y.low), x.bits+y.bits
	case object.LeftShift:
		tr.Guard(ssa.Below, y.low, tr.Int(64))
		if w.low, w.bits = tr.Op(ssa.Shl, x.low, y.low), x.bits+63; y.low.IsConst() {
			w.bits = x.bits + int(y.low.Aux&63)
		}
	case object.And:
		w.low, w.bits = tr.Op(ssa.And, x.low, y.low), min(x.bits, y.bits)
	case object.Or:
		w.low = tr.Op(ssa.Or, x.low, y.low)
	default:
		w.low = tr.Op(ssa.Xor, x.low, y.low)
	}
	if w.isWord() {
		return tr.Op(ssa.BoxUint, w.low)
	}
	v := tr.deferred(remakeWide, a.Value, b.Value, tr.constant(object.SmallInt(int(op))))
	tr.wides[v] = w
	return v
}

func multiplyModulo(x, y, modulus uint64) uint64 {
	high, low := bits.Mul64(x, y)
	return bits.Rem64(high, low, modulus)
}

// narrowing is for the operations that need all the bits of their left operand.
func (tr *translator) narrowing(op object.BinaryOp, a, b input) *ssa.Value {
	if modulus, ok := known(b.Value); ok && op == object.Modulo && tr.isWord(b) {
		if m := modulus.Big().Uint64(); m != 0 && m&(m-1) == 0 {
			return tr.Op(ssa.BoxUint, tr.Op(ssa.And, tr.asWide(a).low, tr.Int(int64(m-1))))
		}
	}
	if !tr.isWord(b) {
		return nil
	}
	if w := tr.wides[a.Value]; w != nil {
		if op != object.Modulo || w.op != object.Multiply || w.depth > 1 || w.bits > 128 {
			return nil
		}
		words := &profile.Operand{Kinds: profile.Word}
		modulus := tr.asWide(b).low
		tr.Guard(ssa.Ne, modulus, tr.Int(0))
		x, y := tr.asWide(input{a.Args[0], words}), tr.asWide(input{a.Args[1], words})
		return tr.boxBelow(tr.compute(multiplyModulo, x.low, y.low, modulus), b)
	}
	if !tr.isWord(a) {
		return nil
	}
	x, y := tr.asWide(a).low, tr.asWide(b).low
	if op == object.RightShift {
		tr.Guard(ssa.Below, y, tr.Int(64))
		return tr.Op(ssa.BoxUint, tr.Op(ssa.Shr, x, y))
	}
	needs := tr.Guard(ssa.Ne, y, tr.Int(0))
	if op == object.FloorDivide {
		return tr.Op(ssa.BoxUint, tr.Divide(ssa.UDiv, x, y, needs))
	}
	return tr.boxBelow(tr.Divide(ssa.UMod, x, y, needs), b)
}

// boxBelow boxes a remainder, which is small if its modulus is.
func (tr *translator) boxBelow(n *ssa.Value, modulus input) *ssa.Value {
	if tr.isLarge(modulus) {
		return tr.Op(ssa.BoxUint, n)
	}
	tr.Guard(ssa.Ge, tr.asWide(modulus).low, tr.Int(0))
	return tr.Op(ssa.BoxInt, tr.Op(ssa.And, n, tr.Int(maxInt)))
}

// wideCompare returns nil unless it is comparing a word, or a sum of two, with a word.
func (tr *translator) wideCompare(op object.CompareOp, a, b input) *ssa.Value {
	sum := tr.wides[a.Value]
	if !tr.confident() || !tr.isLarge(a) && !tr.isLarge(b) || !tr.isWord(b) || !tr.isWord(a) && (sum == nil || sum.carry == nil) {
		return nil
	}
	x, y := tr.asWide(a), tr.asWide(b)
	cond := [...]ssa.Cond{ssa.Below, ssa.BelowOrEq, ssa.Eq, ssa.Ne, ssa.Above, ssa.AboveOrEq}[op]
	if sum == nil {
		return tr.Compare(cond, x.low, y.low)
	}
	return tr.Op(ssa.Select, sum.carry, tr.truthConstant(op.Holds(1)), tr.Compare(cond, x.low, y.low))
}
