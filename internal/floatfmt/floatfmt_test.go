package floatfmt

import (
	"math"
	"math/rand"
	"strconv"
	"strings"
	"testing"
)

func TestAppend(t *testing.T) {
	for _, c := range []struct {
		x         float64
		verb      byte
		precision int
		flags     Flags
		want      string
	}{
		{1e16, 'r', 0, PointZero, "1e+16"}, {1e15, 'r', 0, PointZero, "1000000000000000.0"}, {1e-5, 'r', 0, 0, "1e-05"},
		{2.5, 'f', 0, 0, "2"}, {2.5, 'f', 0, Alternate, "2."}, {-0.001, 'f', 2, NoNegativeZero, "0.00"},
		{100, 'g', 3, 0, "100"}, {100, 'g', 3, PointZero, "1e+02"}, {1, 'g', 4, Alternate, "1.000"},
		{1e-7, 'G', 6, 0, "1E-07"}, {1, 'e', 0, Alternate, "1.e+00"}, {math.Inf(-1), 'F', 6, 0, "-INF"},
	} {
		if got := string(Append(nil, c.x, c.verb, c.precision, c.flags)); got != c.want {
			t.Errorf("%+v gave %s", c, got)
		}
	}
}

func TestQuickPathsAgreeWithStrconv(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	for range 20000 {
		x, places := math.Ldexp(float64(r.Int63()>>r.Intn(63)), -r.Intn(140)), r.Intn(20)
		want := strconv.FormatFloat(x, 'f', places, 64)
		if got := string(Append(nil, x, 'f', places, 0)); got != want {
			t.Fatalf("%v to %d places is %s, want %s", x, places, got, want)
		}
		if rounded, _ := Parse(want); Round(x, places) != rounded {
			t.Fatalf("round(%v, %d) = %v", x, places, Round(x, places))
		}
		if back, err := ParseHex(Hex(x)); back != x || err != nil {
			t.Fatalf("%s reads back as %v, %v", Hex(x), back, err)
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]float64{
		" 1_0.5 ": 10.5, "-.5e1": -5, "1.": 1, "+Infinity": math.Inf(1), "1e999": math.Inf(1),
		"1" + strings.Repeat("0", 20000) + "e-20000": 1,
	} {
		if got, ok := Parse(text); !ok || got != want {
			t.Errorf("Parse(%.20q) = %v, %v", text, got, ok)
		}
	}
	for _, text := range []string{"", ".", "1e", "0x1", "1_", "1._5", "infi", "--1"} {
		if _, ok := Parse(text); ok {
			t.Errorf("accepted %q", text)
		}
	}
	for text, want := range map[string]complex128{"( 1-j )": 1 - 1i, "j": 1i, "-2.5J": -2.5i, "3": 3, "1e2+1e1j": 100 + 10i} {
		if got, ok := ParseComplex(text); !ok || got != want {
			t.Errorf("ParseComplex(%q) = %v, %v", text, got, ok)
		}
	}
}
