package mersenne

import "testing"

func TestSequences(t *testing.T) {
	var twister Twister
	twister.Seed([]uint32{0x123, 0x234, 0x345, 0x456})
	if got := twister.Uint32(); got != 1067595299 {
		t.Errorf("the first word of the authors' example is %d", got)
	}
	for range 998 {
		twister.Uint32()
	}
	if got := twister.Uint32(); got != 3460025646 {
		t.Errorf("its thousandth word is %d", got)
	}
	twister.Seed([]uint32{42})
	if got := twister.Float64(); got != 0.6394267984578837 {
		t.Errorf("random.Random(42).random() is %v", got)
	}
}
