package tests

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/krait/krait/tests/randomprog"
)

var (
	firstSeed = flag.Uint64("first", 1, "the first seed of TestRandomPrograms")
	seedCount = flag.Uint64("seeds", 12, "how many random programs to run")
	keepIn    = flag.String("keep", "", "a folder for the random programs that fail")
)

// A longer run: go test ./tests -run Random -timeout 0 -seeds 10000 -keep FOLDER
func TestRandomPrograms(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			program := randomprog.Generate(seed)
			defer func() {
				if t.Failed() && *keepIn != "" {
					_ = os.WriteFile(filepath.Join(*keepIn, fmt.Sprintf("seed%d.py", seed)), []byte(program), 0o666)
				}
			}()
			want := runRandom(t, program, "-X", "jit=off")
			for _, options := range [][]string{{"-X", "jit=on"}, {"-X", "jit=eager"}, {"-X", "jit=eager", "-X", "jit_stress"}} {
				for i, line := range runRandom(t, program, options...) {
					if i >= len(want) || line != want[i] {
						t.Fatalf("with %v, line %d is\n%s\nbut the interpreter prints\n%s", options, i+1, line, want[min(i, len(want)-1)])
					}
				}
			}
		})
	}
}

// runRandom runs a program while Go collects as often as it can.
func runRandom(t *testing.T, program string, options ...string) []string {
	cmd := krait(t, append(options, "-W", "ignore", "-c", program)...)
	cmd.Env = append(cmd.Env, "GOGC=1")
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("with %v: %v\n%s", options, err, output[:min(len(output), 3000)])
	}
	return strings.Split(string(output), "\n")
}
