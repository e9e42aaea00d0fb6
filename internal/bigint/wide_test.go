package bigint

import (
	"math"
	"math/big"
	"math/rand"
	"testing"
)

func TestWideAgreesWithBig(t *testing.T) {
	r := rand.New(rand.NewSource(5))
	edgy := func() *big.Int {
		x := randomInt(r, r.Intn(128))
		switch r.Intn(6) {
		case 2:
			return x.Sub(x.Lsh(big.NewInt(1), uint(1+r.Intn(128))), big.NewInt(1+r.Int63n(2)))
		case 0:
			return new(big.Int)
		case 1:
			return x.Lsh(big.NewInt(int64(x.Sign())), uint(r.Intn(128)))
		}
		return x
	}
	for range 20000 {
		x, y, n := edgy(), edgy(), uint(r.Intn(140))
		a, _ := WideOfBig(x)
		b, _ := WideOfBig(y)
		check := func(name string, want *big.Int) func(Wide, bool) {
			return func(got Wide, ok bool) {
				if wide, fits := WideOfBig(want); ok && (!fits || got != wide) {
					t.Fatalf("%v %s %v (or %d) = %+v", x, name, y, n, got)
				}
			}
		}
		check("+", new(big.Int).Add(x, y))(a.Add(b))
		check("-", new(big.Int).Sub(x, y))(a.Add(b.Neg()))
		check("*", new(big.Int).Mul(x, y))(a.Mul(b))
		check("&", new(big.Int).And(x, y))(a.And(b))
		check("|", new(big.Int).Or(x, y))(a.Or(b))
		check("^", new(big.Int).Xor(x, y))(a.Xor(b))
		check("<<", new(big.Int).Lsh(x, n))(a.Lsh(n))
		check(">>", new(big.Int).Rsh(x, n))(a.Rsh(n))
		check("cmp", big.NewInt(int64(x.Cmp(y))))(WideOf(int64(a.Cmp(b))), true)
		if quotient, remainder, ok := a.FloorDivMod(b); ok {
			wantQuotient, wantRemainder, _ := FloorDivMod(x, y, nil)
			check("//", wantQuotient)(quotient, true)
			check("%", wantRemainder)(remainder, true)
		}
		check("sqrt", new(big.Int).Sqrt(magnitude(x)))(Wide{Low: a.Abs().Sqrt()}, true)
		root := Wide{Low: a.Low | 1}
		square, _ := root.Mul(root)
		if below, _ := square.Add(WideOf(-1)); square.Sqrt() != root.Low || below.Sqrt() != root.Low-1 {
			t.Fatalf("the root near %d is wrong", root.Low)
		}
		if got, ok := a.TrueDiv(b); ok {
			if want, _ := TrueDiv(x, y); math.Float64bits(got) != math.Float64bits(want) {
				t.Fatalf("%v / %v = %v", x, y, got)
			}
		}
		check("gcd", new(big.Int).GCD(nil, nil, x, y))(a.GCD(b), true)
		for _, base := range []int{10, 16} {
			if got := string(a.Append(nil, base)); got != x.Text(base) {
				t.Fatalf("%v in base %d is %s", x, base, got)
			}
		}
		want, littleEndian, signed := make([]byte, r.Intn(WideBytes+1)), n&1 == 0, n&2 == 0
		got, fits := a.Bytes(new([WideBytes]byte), len(want), littleEndian, signed)
		if fits != FillBytes(want, x, littleEndian, signed) || fits && string(got) != string(want) {
			t.Fatalf("%v as %d bytes is %x", x, len(want), got)
		}
		check("from bytes", FromBytes(got, littleEndian, signed))(WideFromBytes(got, littleEndian, signed), true)
	}
}
