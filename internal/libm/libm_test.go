package libm

import (
	"math"
	"math/big"
	"math/rand"
	"testing"
)

func TestKnownValues(t *testing.T) {
	for i, c := range [][2]float64{
		{Exp(1), math.E}, {Exp(-745), 5e-324}, {Log(math.E), 1}, {Log(5e-324), -744.4400719213812}, {Log2(8), 3}, {Log10(1e15), 15},
		{Pow(10, 23), 1e23}, {Pow(10, -5), 1e-5}, {Pow(-2, 1023), -0x1p1023}, {Pow(2, 1024), math.Inf(1)}, {Cbrt(-27), -3},
		{Sin(math.Pi), 1.2246467991473532e-16}, {Sin(1e22), -0.8522008497671888}, {Cos(math.Pi / 2), 6.123233995736766e-17},
		{Tan(math.Pi / 4), 0.9999999999999999}, {Atan2(1, -1), 3 * math.Pi / 4}, {Acos(-1), math.Pi}, {Asin(1), math.Pi / 2},
		{Gamma(23), 1124000727777607680000}, {Gamma(0.5), math.SqrtPi}, {Lgamma(3), math.Ln2}, {Tanh(math.Inf(-1)), -1},
		{NormalQuantile(0.975), 1.9599639845400536}, {FloorMod(-1, 3), 2}, {Remainder(7, 2), -1}, {Hypot(3e300, 4e300), 5e300}, {Hypot(NaN(), math.Inf(-1)), math.Inf(1)},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
}

func TestPowIsCorrectlyRounded(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	for range 500 {
		x, n := r.Float64()*10, r.Intn(200)-100
		exact := new(big.Float).SetPrec(300).SetInt64(1)
		for range max(n, -n) {
			if n > 0 {
				exact.Mul(exact, big.NewFloat(x))
			} else {
				exact.Quo(exact, big.NewFloat(x))
			}
		}
		if want, _ := exact.Float64(); Pow(x, float64(n)) != want {
			t.Errorf("%v**%d = %v, want %v", x, n, Pow(x, float64(n)), want)
		}
	}
}

func TestSumsAndRemaindersAreExact(t *testing.T) {
	r := rand.New(rand.NewSource(2))
	for range 500 {
		var sum ExactSum
		exact := new(big.Float).SetPrec(500)
		for range 20 {
			x, y := math.Ldexp(float64(r.Intn(64)-32), r.Intn(200)-100), r.Float64()
			if Fmod(x, y) != math.Mod(x, y) || sum.Add(x) != nil {
				t.Fatalf("fmod(%v, %v) = %v", x, y, Fmod(x, y))
			}
			exact.Add(exact, big.NewFloat(x))
		}
		want, _ := exact.Float64()
		if got, _ := sum.Total(); got != want {
			t.Errorf("sum is %v, want %v", got, want)
		}
	}
}
