package spelling

import (
	"strings"
	"testing"
)

func TestClosest(t *testing.T) {
	long := strings.Repeat("x", 60)
	candidates := []string{"append", "extend", "index", "Index", "pop", long + "a"}
	for name, want := range map[string]string{
		"apend":    "append",
		"extned":   "extend",
		"indeX":    "index",
		"index":    "Index",
		"push":     "",
		"":         "",
		long + "b": long + "a",
	} {
		if got, ok := Closest(name, candidates); got != want || ok != (want != "") {
			t.Errorf("Closest(%q) = %q, %v; want %q", name, got, ok, want)
		}
	}
}
