package complexmath

import (
	"math"
	"math/rand"
	"testing"
)

func TestInversesUndoTheirFunctions(t *testing.T) {
	type function = func(complex128) complex128
	square := func(z complex128) complex128 { return Mul(z, z) }
	r := rand.New(rand.NewSource(1))
	for i, f := range [][2]function{{square, Sqrt}, {Exp, Log}, {Sin, Asin}, {Cos, Acos}, {Tan, Atan}, {Sinh, Asinh}, {Cosh, Acosh}, {Tanh, Atanh}} {
		for range 200 {
			z := complex(r.NormFloat64()*3, r.NormFloat64()*3)
			if back := f[0](f[1](z)); !(Abs(Div(back, z)-1) < 1e-13) {
				t.Fatalf("function %d brings %v back as %v", i, z, back)
			}
		}
	}
}

func TestEdgesOfTheRange(t *testing.T) {
	inf, below := math.Inf(1), math.Copysign(0, -1)
	for i, c := range [][2]complex128{
		{Sqrt(complex(-4, below)), -2i}, {Sqrt(complex(-inf, 1)), complex(0, inf)}, {Exp(complex(-inf, inf)), 0},
		{Mul(complex(inf, inf), 1i), complex(-inf, inf)}, {Div(1+1i, complex(inf, inf)), 0}, {Div(1e300+1e300i, 1e300i), 1 - 1i},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
}
