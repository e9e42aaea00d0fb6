package fuzz_test

import (
	"flag"
	"os"
	"testing"
	"time"

	"github.com/krait/krait"
)

var (
	seed  = flag.Int("seed", 1, "for the choice of wrong arguments and of damage")
	calls = flag.Int("calls", 12, "how often each native function is given wrong arguments")
)

// TestWrongArguments calls every function and method of every native module. The interpreter sees one
// temporary folder; what would act on other files, processes, signals or the network is refused.
func TestWrongArguments(t *testing.T) {
	modules := must(krait.As[[]string](must(load(t, "arguments.py", krait.Config{}).Eval(t.Context(), "MODULES"))))
	total := 0
	for _, module := range modules {
		t.Run(module, func(t *testing.T) {
			folder := must(os.OpenRoot(t.TempDir()))
			defer func() { _ = folder.Close() }()
			py := load(t, "arguments.py", krait.Config{Roots: map[string]*os.Root{"/folder": folder}})
			find, exercise := must(py.Eval(t.Context(), "find_subjects")), must(py.Eval(t.Context(), "exercise"))
			names := must(krait.As[[]string](must(find.Call(t.Context(), module, *seed))))
			for i, name := range names {
				if err := try(exercise, time.Duration(*calls)*2*time.Millisecond, i, *calls); err != nil {
					t.Fatalf("%s: %v", name, err)
				}
			}
			total += len(names)
		})
	}
	t.Logf("called %d functions and methods of %d modules", total, len(modules))
}
