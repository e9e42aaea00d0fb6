package lower

import (
	"unsafe"

	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/object"
)

// A complex number is an object of two floats, which the pass "escape" can remove like any other.

var (
	complexReal      = ssa.Field{Offset: int32(unsafe.Offsetof(object.Complex{}.Complex)), Width: 8, Type: ssa.Float, Alias: immutable}
	complexImaginary = nth(complexReal, 1)
)

func (tr *translator) newComplex(x, y *ssa.Value) *ssa.Value {
	return tr.allocate(object.ComplexType, complexPool, part{complexReal, x}, part{complexImaginary, y})
}

// complexParts is for a number whose class is known. A real one has no imaginary part at all, not even a zero.
func (tr *translator) complexParts(v *ssa.Value, typ *object.Type) (x, y *ssa.Value) {
	switch typ {
	case object.IntType:
		return tr.asFloat(input{v, &profile.Operand{Kinds: profile.SmallInt}}), nil
	case object.FloatType:
		return tr.onlyFloat(v), nil
	}
	if constant, ok := known(v); ok && constant.Is(object.ComplexType) {
		z := object.Cast[object.Complex](constant).Complex
		return tr.Float(real(z)), tr.Float(imag(z))
	}
	needs := tr.Anchor()
	return tr.Load(complexReal, v, needs), tr.Load(complexImaginary, v, needs)
}

// complexPath returns how to add, subtract or multiply numbers of two classes of which one is complex, or nil.
func (tr *translator) complexPath(op object.BinaryOp, left, right *ssa.Value, leftType, rightType *object.Type) func() *ssa.Value {
	isNumber := func(typ *object.Type) bool {
		return typ == object.ComplexType || typ == object.FloatType || typ == object.IntType
	}
	if leftType != object.ComplexType && rightType != object.ComplexType || !isNumber(leftType) || !isNumber(rightType) ||
		op != object.Add && op != object.Subtract && op != object.Multiply {
		return nil
	}
	return func() *ssa.Value {
		a, b := tr.complexParts(left, leftType)
		c, d := tr.complexParts(right, rightType)
		x := tr.floatBinary(op, a, c)
		switch {
		case op == object.Multiply && b == nil:
			return tr.newComplex(x, tr.Op(ssa.FMul, a, d))
		case op == object.Multiply && d == nil:
			return tr.newComplex(x, tr.Op(ssa.FMul, b, c))
		case op == object.Multiply:
			x = tr.Op(ssa.FSub, x, tr.Op(ssa.FMul, b, d))
			tr.require(ssa.FEq, x, x) // an infinity may have to be recovered from a NaN
			return tr.newComplex(x, tr.Op(ssa.FAdd, tr.Op(ssa.FMul, a, d), tr.Op(ssa.FMul, b, c)))
		case d == nil:
			return tr.newComplex(x, b)
		case b != nil:
			return tr.newComplex(x, tr.floatBinary(op, b, d))
		case op == object.Subtract:
			return tr.newComplex(x, tr.Op(ssa.FNeg, d))
		}
		return tr.newComplex(x, d)
	}
}

func (tr *translator) complexMagnitude(z *ssa.Value) *ssa.Value {
	x, y := tr.complexParts(z, object.ComplexType)
	size := tr.compute(func(x, y float64) float64 { return libm.Hypot(x, y) }, x, y)
	tr.requireFinite(size)
	return tr.Op(ssa.BoxFloat, size)
}

// complexPartPath is for the descriptors real and imag, and returns nil for any other.
func (tr *translator) complexPartPath(descriptor object.Value, z *ssa.Value, typ *object.Type) func() *ssa.Value {
	for i, name := range [...]string{"real", "imag"} {
		if typ == object.ComplexType && descriptor == tr.lookUp(typ, name) {
			return func() *ssa.Value { return tr.Op(ssa.BoxFloat, tr.Load(nth(complexReal, i), z, tr.Anchor())) }
		}
	}
	return nil
}
