package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/krait/krait/internal/config"
	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/stages"
)

const shownProgram = `def half(x):
    return x / (1 + 1)
for k in range(3):
    print(half(k if k < 2 else 5.0))
`

func outputOf(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

func TestShow(t *testing.T) {
	patterns := map[string]string{
		"tokens": `2:13 OP +'/'`, "ast": `BinOp op=Div`, "passes": `- +BINARY_OP +\+`, "bytecode": `BINARY_OP +/`,
		"registers": `true_divide x, 2 -> t0\n`, "ssa": `fmul|fdiv`, "asm": `mulsd|divsd`, stages.Report: `deoptimised .*given float`,
	}
	names := []string{}
	for _, stage := range stages.All() {
		names = append(names, stage.Name)
	}
	if names = append(names, stages.Report); strings.Join(names, ", ") != config.Stages {
		t.Errorf("the command offers %s, but there are %v", config.Stages, names)
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			if _, err := native.Available(); err != nil && name == stages.Report {
				t.Skip(err)
			}
			t.Parallel()
			cmd := krait(t, "-X", "jit=eager", "--show", name, "half.py")
			writeFiles(t, cmd.Dir, files{"half.py": shownProgram})
			output := outputOf(t, cmd)
			if !regexp.MustCompile(`2 \| return x / \(1 \+ 1\)\n( {8}.*\n| {7}[-+].*\n)*.*(` + patterns[name] + ")").MatchString(output) {
				t.Errorf("line 2 has no %s:\n%s", patterns[name], output)
			}
			if ran := strings.HasPrefix(output, "0.0\n0.5\n2.5\n"); ran != (slices.Index(names, name) >= slices.Index(names, "ssa")) {
				t.Errorf("whether it ran is %v", ran)
			}
		})
	}
}

func TestShowOptions(t *testing.T) {
	for want, words := range map[string][]string{
		"# saw int or float, int": {"--run", "--show", "registers"},
		"BINARY_OP +":             {"-X", "opt=-constant-folding", "--show", "bytecode"},
		"\x1b[31m       -":        {"--show", "passes"},
	} {
		cmd := krait(t, append(words, "-c", shownProgram)...)
		if strings.HasPrefix(want, "\x1b") {
			cmd.Env = append(cmd.Env, "NO_COLOR=", "FORCE_COLOR=1")
		}
		if output := outputOf(t, cmd); !strings.Contains(output, want) && !strings.Contains(strings.Join(strings.Fields(output), " "), want) {
			t.Errorf("%v does not show %q:\n%s", words, want, output)
		}
	}
	for _, c := range []commandCase{
		{args: args("--show", "lasers", "-c", "1"), stderr: "--show must be one of tokens, ", status: 2},
		{args: args("--show", "ast", "-c", "1 +"), stderr: "SyntaxError", status: 1},
		{args: args("-X", "jit=off", "--show", "jit", "-c", "1"), stderr: "the JIT is off", status: 1},
		{args: args("--profile", "missing/out", "-c", "1"), stderr: "FileNotFoundError", status: 1},
	} {
		c.check(t, krait(t, c.args...))
	}
}

func TestProfile(t *testing.T) {
	// The program goes on until it has used a good many sampling periods of processor time.
	const program = `import time
def spin(n):
    for i in range(n):
        n ^= i
def work():
    while time.process_time() < 0.3:
        spin(200_000)
work()
`
	for _, mode := range jitModes {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			cmd := krait(t, "-X", "jit="+mode, "--profile", "out.pb.gz", "work.py")
			writeFiles(t, cmd.Dir, files{"work.py": program})
			outputOf(t, cmd)
			data, err := os.ReadFile(filepath.Join(cmd.Dir, "out.pb.gz"))
			if err != nil {
				t.Fatal(err)
			}
			parsed, err := profile.ParseData(data)
			if err != nil {
				t.Fatal(err)
			}
			if !slices.ContainsFunc(parsed.Sample, func(sample *profile.Sample) bool {
				var names []string
				for _, location := range sample.Location {
					names = append(names, location.Line[0].Function.Name)
				}
				return slices.Equal(names, []string{"spin", "work", "<module>"}) && sample.Location[1].Line[0].Line == 7 && sample.Value[1] > 0
			}) {
				t.Errorf("no sample is in spin:\n%v", parsed)
			}
		})
	}
}
