package bigint

import (
	"errors"
	"math"
	"math/big"
	"math/rand"
	"testing"
)

func carryOn() error { return nil }

func randomInt(r *rand.Rand, bits int) *big.Int {
	z := new(big.Int).Rand(r, new(big.Int).Lsh(big.NewInt(1), uint(bits)))
	z.SetBit(z, bits, 1)
	if r.Intn(2) == 0 {
		z.Neg(z)
	}
	return z
}

func TestSplitOperationsAgreeWithWholeOnes(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	const piece = 64 * pieceWords
	for _, size := range [][2]int{{5, 3}, {200, 70}, {70, 200}, {3 * piece, piece + 99}, {3 * piece, 9000}, {3 * piece, 3*piece - 9000}} {
		x, y := randomInt(r, size[0]), randomInt(r, size[1])
		if product, _ := Mul(x, y, carryOn); product.Cmp(new(big.Int).Mul(x, y)) != 0 {
			t.Errorf("wrong product of sizes %v", size)
		}
		q, m, _ := FloorDivMod(x, y, carryOn)
		if q.Mul(q, y).Add(q, m).Cmp(x) != 0 || m.CmpAbs(y) >= 0 || m.Sign() == -y.Sign() {
			t.Errorf("wrong division of sizes %v", size)
		}
	}
}

func TestLongOperationsStopWhenPolled(t *testing.T) {
	stop := errors.New("stop")
	if _, err := Pow(big.NewInt(3), 1<<30, func() error { return stop }); err != stop {
		t.Errorf("got %v", err)
	}
}

func TestTextRoundTrips(t *testing.T) {
	r := rand.New(rand.NewSource(2))
	for _, size := range []int{1, 64, 200, 1023, 20000, 64*pieceWords + 500} {
		for _, base := range []int{2, 8, 10, 16} {
			x := randomInt(r, size)
			text, _ := Append(nil, x, base, 0, carryOn)
			back, err := Parse(string(text), base, 0, carryOn)
			if err != nil || back.Cmp(x) != 0 || string(text) != x.Text(base) {
				t.Errorf("%d bits in base %d: %v", size, base, err)
			}
		}
	}
}

func TestParseSyntax(t *testing.T) {
	for text, want := range map[string]int64{" -0x_1f ": -31, "0o17": 15, "1_000": 1000, "0_0": 0, "+0b11": 3} {
		if got, err := Parse(text, 0, 0, carryOn); err != nil || got.Int64() != want {
			t.Errorf("Parse(%q) = %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "-", "_1", "1_", "1__0", "010", "0x", "0x__1", "0b2", "- 1", "1 2"} {
		if _, err := Parse(text, 0, 0, carryOn); err != ErrSyntax {
			t.Errorf("Parse(%q) gave %v", text, err)
		}
	}
}

func TestFloatsAreCorrectlyRounded(t *testing.T) {
	r := rand.New(rand.NewSource(3))
	for range 3000 {
		x, y := randomInt(r, r.Intn(1200)), randomInt(r, r.Intn(1200))
		want, _ := new(big.Rat).SetFrac(x, y).Float64()
		if got, finite := TrueDiv(x, y); got != want || finite == math.IsInf(want, 0) {
			t.Fatalf("%v / %v = %v, want %v", x, y, got, want)
		}
		want, _ = new(big.Float).SetInt(x).Float64()
		if got, _ := ToFloat(x); got != want {
			t.Fatalf("float(%v) = %v, want %v", x, got, want)
		}
		if got := CompareFloat(x, want); got != new(big.Float).SetInt(x).Cmp(big.NewFloat(want)) {
			t.Fatalf("compare(%v, %v) = %d", x, want, got)
		}
	}
}

func TestFallingProduct(t *testing.T) {
	for _, c := range [][2]int64{{0, 0}, {50, 50}, {1000, 700}, {1 << 62, 40}} {
		got, _ := FallingProduct(big.NewInt(c[0]), uint64(c[1]), carryOn)
		if got.Cmp(new(big.Int).MulRange(c[0]-c[1]+1, c[0])) != 0 {
			t.Errorf("wrong product of %d factors from %d", c[1], c[0])
		}
	}
}

func TestRootsAndBytes(t *testing.T) {
	r := rand.New(rand.NewSource(4))
	for range 500 {
		x := randomInt(r, r.Intn(900))
		data := make([]byte, x.BitLen()/8+1)
		if !FillBytes(data, x, true, true) || FromBytes(data, true, true).Cmp(x) != 0 {
			t.Fatalf("%v does not survive as bytes", x)
		}
		square := new(big.Int).Mul(x, x)
		square.Sub(square, big.NewInt(int64(r.Intn(2))))
		if got, _ := Sqrt(square, carryOn); got.Cmp(new(big.Int).Sqrt(square)) != 0 {
			t.Fatalf("wrong root of %v", square)
		}
	}
}

func TestModInverseOfLongNumbers(t *testing.T) {
	goOn := func() error { return nil }
	modulus := new(big.Int).Lsh(big.NewInt(5), 70_000)
	x := new(big.Int).Exp(big.NewInt(-3), big.NewInt(1001), nil)
	if got, err := ModInverse(x, modulus, goOn); err != nil || got.Cmp(new(big.Int).ModInverse(x, modulus)) != 0 {
		t.Errorf("a wrong inverse, or %v", err)
	}
	if got, err := ModInverse(big.NewInt(35), modulus, goOn); got != nil || err != nil {
		t.Errorf("an inverse where there is none, or %v", err)
	}
}
