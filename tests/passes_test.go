package tests

import (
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
