package object

import (
	"math"
	"math/big"
	"math/bits"
	"unsafe"
)

// A BigInt is an int too large to be immediate. Bools and instances of int's
// subclasses have this layout at any size.
type BigInt struct {
	Object
	Int big.Int
}

// A BoxedFloat is a float that is not immediate, or an instance of a subclass.
type BoxedFloat struct {
	Object
	Float float64
}

// A Complex is a complex number.
type Complex struct {
	Object
	Complex complex128
}

// SmallInt encodes n, which must lie between MinSmallInt and MaxSmallInt.
func SmallInt(n int) Value { return Value{unsafe.Add(nil, n+IntBias)} }

// FitsSmallInt reports whether n can be immediate.
func FitsSmallInt(n int) bool { return uint(n+IntBias)>>TagShift == TagInt }

// Int returns n as a Python int.
func Int(n int) Value {
	if uint(n+IntBias)>>TagShift == TagInt {
		return Value{unsafe.Add(nil, n+IntBias)}
	}
	return boxInt(n)
}

//go:noinline
func boxInt(n int) Value {
	if n < 0 {
		return Int128(true, 0, -uint64(n))
	}
	return Int128(false, 0, uint64(n))
}

// Int64 returns n as a Python int.
func Int64(n int64) Value { return Int(int(n)) }

// Uint64 returns n as a Python int.
func Uint64(n uint64) Value { return Int128(false, 0, n) }

// Int128 returns the int with the given sign and two-word magnitude.
func Int128(negative bool, high, low uint64) Value {
	switch {
	case high == 0 && !negative && low <= MaxSmallInt:
		return SmallInt(int(low))
	case high == 0 && negative && low <= -MinSmallInt:
		return SmallInt(-int(low))
	}
	// The box points only at itself and a static shape, so it need not be scanned.
	box := (*twoWordInt)(unsafe.Pointer(new([unsafe.Sizeof(twoWordInt{}) / WordSize]uint64)))
	box.shape = &IntType.root
	box.words = [2]big.Word{big.Word(low), big.Word(high)}
	box.Int.SetBits(box.words[:])
	if negative {
		box.Int.Neg(&box.Int)
	}
	return box.Value()
}

type twoWordInt struct {
	BigInt
	words [2]big.Word
}

// IntFromBig returns n as a Python int, and takes over its storage.
func IntFromBig(n *big.Int) Value {
	if n.IsInt64() && FitsSmallInt(int(n.Int64())) {
		return SmallInt(int(n.Int64()))
	}
	return (&BigInt{Object{&IntType.root}, *n}).Value()
}

// IsInt reports whether v is an int, a bool or an instance of a subclass.
func (v Value) IsInt() bool { return v.IsSmallInt() || v.hasKind(KindInt) }

// IsExactInt reports whether type(v) is int.
func (v Value) IsExactInt() bool { return v.IsSmallInt() || v.Is(IntType) }

// AsInt returns v if it is an int that fits Go's.
func (v Value) AsInt() (int, bool) {
	if v.IsSmallInt() {
		return v.SmallInt(), true
	}
	return v.boxedInt()
}

func (v Value) boxedInt() (int, bool) {
	if !v.hasKind(KindInt) || !Cast[BigInt](v).Int.IsInt64() {
		return 0, false
	}
	return int(Cast[BigInt](v).Int.Int64()), true
}

// Big returns the int v as a big.Int, which the caller must not change.
func (v Value) Big() *big.Int {
	if v.IsSmallInt() {
		return big.NewInt(int64(v.SmallInt()))
	}
	return &Cast[BigInt](v).Int
}

// ExactInt returns the plain int equal to v, which is an int of any class.
func (v Value) ExactInt() Value {
	if v.IsExactInt() {
		return v
	}
	return IntFromBig(v.Big())
}

// FloatWord encodes f. The result is an immediate only if its tag is TagFloat
// and f is not a NaN.
func FloatWord(f float64) uint64 { return bits.RotateLeft64(math.Float64bits(f)+FloatBias, 2) }

// Float returns f as a Python float.
func Float(f float64) Value {
	if word := FloatWord(f); word>>TagShift == TagFloat && !math.IsNaN(f) {
		return Immediate(word)
	}
	box := (*BoxedFloat)(unsafe.Pointer(new([2]uint64)))
	box.shape, box.Float = &FloatType.root, f
	return box.Value()
}

// IsFloat reports whether v is a float or an instance of a subclass.
func (v Value) IsFloat() bool { return v.IsSmallFloat() || v.hasKind(KindFloat) }

// IsExactFloat reports whether type(v) is float.
func (v Value) IsExactFloat() bool { return v.IsSmallFloat() || v.Is(FloatType) }

// Float returns the number in v, which must be a float of some class.
func (v Value) Float() float64 {
	if v.IsSmallFloat() {
		return v.SmallFloat()
	}
	return Cast[BoxedFloat](v).Float
}

// NewComplex returns c as a Python complex.
func NewComplex(c complex128) *Complex { return &Complex{Object{&ComplexType.root}, c} }

// AsComplex returns v if it is a complex.
func (v Value) AsComplex() (*Complex, bool) { return asKind[Complex](v, KindComplex) }

func asKind[T any](v Value, kind Kind) (*T, bool) {
	if v.hasKind(kind) {
		return (*T)(v.p), true
	}
	return nil, false
}
