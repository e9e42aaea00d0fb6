package timsort

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// samples yields slices of many lengths, ranges of keys and degrees of order.
func samples(yield func([]Keyed) bool) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 2, 3, 17, 63, 64, 65, 300, 5000} {
		for _, limit := range []uint64{3, 1000, math.MaxUint64} {
			for _, runs := range []int{0, 1, 2, 9} {
				items := make([]Keyed, n)
				for i := range items {
					items[i].Key = random.Uint64N(limit)
				}
				for r := range runs {
					run := items[r*n/runs : (r+1)*n/runs]
					slices.SortFunc(run, byKey)
					if random.IntN(2) == 0 {
						slices.Reverse(run)
					}
				}
				for i := range items {
					items[i].Index = i
				}
				if !yield(items) {
					return
				}
			}
		}
	}
}

func byKey(a, b Keyed) int             { return cmp.Compare(a.Key, b.Key) }
func lessKey(a, b Keyed) (bool, error) { return a.Key < b.Key, nil }

func TestSortsAreStable(t *testing.T) {
	for items := range samples {
		want, keyed := slices.Clone(items), slices.Clone(items)
		slices.SortStableFunc(want, byKey)
		if err := Sort(items, lessKey); err != nil || !slices.Equal(items, want) {
			t.Fatalf("Sort is wrong for %d items (error %v)", len(items), err)
		}
		if err := (&KeyedSorter{Poll: goOn}).Sort(keyed); err != nil || !slices.Equal(keyed, want) {
			t.Fatalf("KeyedSorter is wrong for %d items", len(items))
		}
	}
}

func TestBadComparisonsLoseNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	failure := errors.New("cannot compare")
	for items := range samples {
		want := slices.Clone(items)
		allowed := random.IntN(12*len(items) + 1)
		err := Sort(items, func(_, _ Keyed) (bool, error) {
			if allowed--; allowed < 0 {
				return false, failure
			}
			return random.IntN(8) == 0, nil
		})
		if allowed < -1 || (allowed == -1) != errors.Is(err, failure) {
			t.Fatalf("error %v with %d comparisons to spare", err, allowed)
		}
		slices.SortFunc(items, func(a, b Keyed) int { return a.Index - b.Index })
		if !slices.Equal(items, want) {
			t.Fatalf("lost some of %d items", len(items))
		}
	}
}

func TestOrderSavesComparisons(t *testing.T) {
	const n = 10000
	for name, key := range map[string]func(int) int{
		"ascending":  func(i int) int { return i },
		"descending": func(i int) int { return -i },
		"rotated":    func(i int) int { return (i + n/3) % n },
	} {
		items := make([]int, n)
		for i := range items {
			items[i] = key(i)
		}
		comparisons := 0
		err := Sort(items, func(a, b int) (bool, error) { comparisons++; return a < b, nil })
		if err != nil || !slices.IsSorted(items) || comparisons > n+100 {
			t.Errorf("%s: %d comparisons, error %v", name, comparisons, err)
		}
	}
}

func TestKeysKeepOrder(t *testing.T) {
	floats := []float64{math.Inf(-1), -2.5, -5e-324, math.Copysign(0, -1), 0, 5e-324, 1, math.Inf(1)}
	for _, a := range floats {
		for _, b := range floats {
			if cmp.Compare(FloatKey(a), FloatKey(b)) != cmp.Compare(a, b) {
				t.Errorf("keys of %g and %g", a, b)
			}
		}
	}
	if !slices.IsSorted([]uint64{IntKey(math.MinInt64), IntKey(-1), IntKey(0), IntKey(math.MaxInt64)}) {
		t.Error("int keys are out of order")
	}
}

func TestSortStrings(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := []string{"\x00", "a", "é", "abcdefg", "\xff"}
	texts, items := make([]string, 3000), make([]Keyed, 3000)
	for i := range texts {
		for range random.IntN(6) {
			texts[i] += pieces[random.IntN(len(pieces))]
		}
		items[i].Index = i
	}
	if err := (&KeyedSorter{Poll: goOn}).SortStrings(items, func(i int) string { return texts[i] }); err != nil {
		t.Fatal(err)
	}
	for i := 1; i < len(items); i++ {
		a, b := items[i-1], items[i]
		order := strings.Compare(texts[a.Index], texts[b.Index])
		if cmp.Or(order, a.Index-b.Index) >= 0 || (order == 0) != (a.Key == b.Key) {
			t.Fatalf("%q %v precedes %q %v", texts[a.Index], a, texts[b.Index], b)
		}
	}
}

func goOn() error { return nil }
