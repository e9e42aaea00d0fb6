package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/krait/krait/internal/jit/native"
)

// TestTour runs each command in docs/internals. The lines that follow it there must be in its output, in that order.
func TestTour(t *testing.T) {
	tour, err := os.ReadFile("../docs/internals/README.md")
	if err != nil {
		t.Fatal(err)
	}
	// Any change to the JIT renumbers values and registers, and moves code.
	incidental := regexp.MustCompile(`\b([vb]\d+|r[a-z0-9]{1,2}|\d+ bytes)\b|^ *[0-9a-f]+ |\b[0-9a-f]+$`)
	commands := regexp.MustCompile("(?m)^    \\$ (.*)\n((?:    [^$].*\n)*)").FindAllStringSubmatch(string(tour), -1)
	if len(commands) == 0 {
		t.Fatal("the tour has no commands")
	}
	for _, command := range commands {
		if _, err := native.Available(); err != nil && strings.Contains(command[1], "--show jit") {
			continue
		}
		normalise := func(line string) string {
			if regexp.MustCompile("--show (ssa|asm|jit)").MatchString(command[1]) {
				line = incidental.ReplaceAllString(line, "")
			}
			return strings.Join(strings.Fields(line), " ")
		}
		cmd := krait(t)
		shell := exec.CommandContext(t.Context(), "sh", "-c", command[1])
		shell.Dir, shell.Env = "..", append(cmd.Env, "CGO_ENABLED=0", "PATH="+filepath.Dir(cmd.Path)+string(os.PathListSeparator)+os.Getenv("PATH"))
		output := outputOf(t, shell)
		wanted := strings.FieldsFunc(command[2], func(r rune) bool { return r == '\n' })
		for line := range strings.SplitSeq(output, "\n") {
			if len(wanted) > 0 && normalise(line) == normalise(wanted[0]) {
				wanted = wanted[1:]
			}
		}
		if len(wanted) > 0 {
			t.Errorf("%s\ndoes not print %q:\n%s", command[1], wanted[0], output)
		}
	}
}
