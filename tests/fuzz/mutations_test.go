package fuzz_test

import (
	"flag"
	"math/rand"
	"slices"
	"testing"
	"time"

	"github.com/krait/krait"
)

var mutations = flag.Int("mutations", 200, "how many damaged seeds each target is given")

// TestDamagedSeeds fuzzes without the guidance of coverage, which makes it repeatable, and many times faster for each input.
func TestDamagedSeeds(t *testing.T) {
	for _, name := range []string{"parser", "bytecode", "marshal", "pickle", "regex", "struct", "codecs", "xml"} {
		t.Run(name, func(t *testing.T) {
			seeds, check := target(t, name)
			r := rand.New(rand.NewSource(int64(*seed)))
			for range *mutations {
				data := slices.Clone(seeds[r.Intn(len(seeds))])
				for range 1 + r.Intn(3) {
					data = damage(r, data, seeds[r.Intn(len(seeds))])
				}
				if err := try(check, 30*time.Millisecond, data); err != nil {
					t.Fatalf("%q: %v", data, err)
				}
			}
		})
	}
}

// target returns what seed_NAME of testdata/targets.py does, and its function check_NAME.
func target(tb testing.TB, name string) (seeds [][]byte, check krait.Value) {
	py := load(tb, "targets.py", krait.Config{})
	return must(krait.As[[][]byte](must(py.Eval(tb.Context(), "seed_"+name+"()")))), must(py.Eval(tb.Context(), "check_"+name))
}

// damage makes one small change, which never leaves data empty.
func damage(r *rand.Rand, data, donor []byte) []byte {
	i, j := r.Intn(len(data)), r.Intn(len(donor))
	switch r.Intn(7) {
	case 0:
		data[i] = byte(r.Intn(256))
	case 1:
		data[i] ^= 1 << r.Intn(8)
	case 2:
		data[i] += byte(r.Intn(5) - 2)
	case 3:
		data[i] = donor[j]
	case 4:
		copy(data[i&^1:], donor[j&^1:min(len(donor), j&^1+2)]) // a whole instruction
	case 5:
		return slices.Insert(data, i, donor[j:min(len(donor), j+1+r.Intn(12))]...)
	default:
		return slices.Delete(data, i, min(len(data)-1, i+1+r.Intn(4)))
	}
	return data
}
