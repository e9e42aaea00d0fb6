package bytecode

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestInstructionsRoundTrip(t *testing.T) {
	for _, arg := range []int{0, 255, 256, 1 << 16, 1<<24 + 5} {
		code := Append(Append(nil, Nop, 0), LoadAttr, arg)
		want := Instruction{LoadAttr, arg, 2, len(code) - 20}
		if got := slices.Collect(Instructions(code)); len(got) != 2 || got[1] != want || want.Next() != 2+Size(LoadAttr, arg) {
			t.Errorf("got %v, want %v last", got, want)
		}
	}
}

func TestHandlersRoundTrip(t *testing.T) {
	want := []Handler{{2, 10, 40, 0, false}, {200, 20000, 1 << 20, 70, true}}
	table := AppendHandler(AppendHandler(nil, want[0]), want[1])
	if got := slices.Collect(Handlers(table)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := string(table[:4]); got != "\x81\x04\x14\x00" {
		t.Errorf("first entry is %q", got)
	}
}

func TestLinesRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	w := LineWriter{Line: 500}
	var want []Location
	for range 2000 {
		line, col := max(w.Line+random.Int32N(7)-3, 0), random.Int32N(140)
		loc := Location{line, line + random.Int32N(4)/3, col, col + random.Int32N(20)}
		switch random.IntN(8) {
		case 0:
			loc = NoLocation
		case 1:
			loc = Location{line, line, -1, -1}
		}
		units := 1 + random.IntN(12)
		w.Add(loc, 2*units)
		want = append(want, slices.Repeat([]Location{loc}, units)...)
	}
	var got []Location
	for entry := range (&Body{FirstLine: 500, LineTable: w.Table}).LineEntries() {
		got = append(got, slices.Repeat([]Location{entry.Location}, (entry.End-entry.Start)/2)...)
	}
	if !slices.Equal(got, want) {
		t.Error("decoded locations differ from the encoded ones")
	}
}
