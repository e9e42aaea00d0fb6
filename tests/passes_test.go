package tests

import (
	"strings"
	"testing"

	"github.com/krait/krait/internal/compile/flow"
)

func TestProgramsNeedNoBytecodePass(t *testing.T) {
	settings := []string{"none"}
	for _, pass := range flow.Passes() {
		settings = append(settings, "-"+pass.Name)
	}
	for _, setting := range settings {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			for _, program := range []string{"patterns", "scopes", "unwinding"} {
				cmd := krait(t, "-X", "opt="+setting, "compiler/"+program+".py")
				cmd.Dir, cmd.Env = ".", append(cmd.Env, "PYTHONPATH=.")
				if output, err := cmd.CombinedOutput(); err != nil {
					t.Errorf("%s: %v\n%s", program, err, output)
				}
			}
		})
	}
}

func TestUnoptimisedCodeStaysOutOfTheCache(t *testing.T) {
	const program = "import dis, py_compile, sample; print(*(i.opname for i in dis.get_instructions(sample.f))); py_compile.compile('sample.py')"
	folder := t.TempDir()
	writeFiles(t, folder, files{"sample.py": "def f(a): return ~1, a in {1, 2}"})
	for _, setting := range []string{"none", "", "none", ""} {
		cmd := krait(t, "-c", program)
		cmd.Dir, cmd.Env = folder, append(cmd.Env, "KRAIT_OPT="+setting)
		output := outputOf(t, cmd)
		for _, op := range []string{"UNARY_INVERT", "BUILD_SET"} {
			if strings.Contains(output, op) != (setting == "none") {
				t.Errorf("with opt=%s the instructions are %s", setting, output)
			}
		}
	}
}

// Each example of a pass has an instruction in its SSA more often when the pass is left out.
func TestNamedPassesChangeTheirExamples(t *testing.T) {
	for pass, removed := range map[string]string{"unused": " fdiv ", "escape": " alloc ", "unroll": "(loop)", "tail": "= call "} {
		t.Run(pass, func(t *testing.T) {
			t.Parallel()
			count := func(without string) int {
				cmd := krait(t, "-X", "jit_without="+without, "--show", "ssa", "../examples/pass_"+pass+".py")
				cmd.Dir = "."
				output, err := cmd.CombinedOutput()
				if err != nil {
					t.Fatalf("%v\n%s", err, output)
				}
				return strings.Count(string(output), removed)
			}
			if with, without := count(""), count(pass); with >= without {
				t.Errorf("the SSA has %q %d times with the pass, and %d times without", removed, with, without)
			}
		})
	}
}
