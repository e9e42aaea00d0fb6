package object

import (
	"math"
	"math/bits"

	"github.com/krait/krait/internal/heap"
)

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

// FloatWord encodes f. The result is an immediate only if its tag is TagFloat
// and f is not a NaN.
func FloatWord(f float64) uint64 { return bits.RotateLeft64(math.Float64bits(f)+FloatBias, 2) }

// Float returns f as a Python float.
func Float(f float64) Value {
	if word := FloatWord(f); word>>TagShift == TagFloat && !math.IsNaN(f) {
		return Immediate(word)
	}
	box := (*BoxedFloat)(allocScalars(2))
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
func NewComplex(c complex128) *Complex { return heap.Copy(Complex{Object{&ComplexType.root}, c}) }

// AsComplex returns v if it is a complex.
func (v Value) AsComplex() (*Complex, bool) { return asKind[Complex](v, KindComplex) }

func asKind[T any](v Value, kind Kind) (*T, bool) {
	if v.hasKind(kind) {
		return (*T)(v.p), true
	}
	return nil, false
}
