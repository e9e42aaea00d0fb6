package layout

import (
	"math"
	"testing"
)

func TestRecordSizes(t *testing.T) {
	for format, want := range map[string]int{"@bqh": 18, "<bqh": 11, "b0l": 8, "!l 3x 5s": 12, "bD": 24, "": 0} {
		if record, err := ParseRecord(format); err != nil || record.Size != want {
			t.Errorf("%q gave %+v, %v", format, record, err)
		}
	}
	for _, format := range []string{"3", "3 b", "<n", "z", "9223372036854775807bh"} {
		if _, err := ParseRecord(format); err == nil {
			t.Errorf("accepted %q", format)
		}
	}
}

func TestEveryHalfSurvivesWidening(t *testing.T) {
	for n := range uint64(1 << 16) {
		if back, fits := half.narrow(half.widen(n)); back != n || !fits {
			t.Fatalf("%#x came back as %#x", n, back)
		}
	}
	if n, fits := half.narrow(65520); fits || !math.IsInf(half.widen(n), 1) {
		t.Error("65520 should overflow")
	}
}

func TestByteOrder(t *testing.T) {
	element, _ := Standard('h', true)
	memory := make([]byte, 2)
	element.StoreUint(memory, 0xfffe)
	if string(memory) != "\xff\xfe" || element.LoadInt(memory) != -2 {
		t.Errorf("stored %x, loaded %d", memory, element.LoadInt(memory))
	}
}

func TestGrids(t *testing.T) {
	memory, grid := []byte("abcdef"), NewGrid(1, 2, 3)
	for want, view := range map[string]Grid{"abcdef": grid, "adbecf": grid.Transposed(), "defabc": grid.Slice(1, -1, 2), "fd": grid.Row(1).Slice(2, -2, 2)} {
		if got := string(view.Gather(nil, memory)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if grid.Transposed().Scatter(memory, memory); string(memory) != "acebdf" {
		t.Errorf("scattered to %s", memory)
	}
}
