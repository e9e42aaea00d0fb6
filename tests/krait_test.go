// Package tests drives the krait command as a user would. Each AREA/NAME.py beside
// this file is a program of plain asserts that passes by exiting with status 0.
package tests

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience only turns a hang into a failure; no test depends on speed.
const patience = 2 * time.Minute

var jitModes = []string{"off", "on", "eager"}

var buildFolder string

func TestMain(m *testing.M) {
	var err error
	if buildFolder, err = os.MkdirTemp("", "krait-tests-"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(buildFolder) }()
	m.Run()
}

// executable builds the command and lets it fetch its library, so that no test sees it do so.
var executable = sync.OnceValues(func() (string, error) {
	// go test reuses a result until a file that the test looked at changes.
	for _, folder := range []string{"../cmd", "../command", "../internal", "../modules"} {
		if err := filepath.WalkDir(folder, func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			return "", err
		}
	}
	path := filepath.Join(buildFolder, "krait")
	for _, step := range []*exec.Cmd{
		exec.Command("go", "build", "-o", path, "../cmd/krait"),
		exec.Command(path, "-I", "-c", "import traceback"),
	} {
		step.Env = append(os.Environ(), "CGO_ENABLED=0") // as the README installs it
		if output, err := step.CombinedOutput(); err != nil {
			return "", fmt.Errorf("%s: %w\n%s", step, err, output)
		}
	}
	return path, nil
})

// krait prepares the command to run in an empty folder, free of the user's Python settings.
func krait(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	path, err := executable()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.WaitDelay = time.Second
	cmd.Dir = t.TempDir()
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "PYTHON") })
	cmd.Env = append(cmd.Env, "LC_ALL=C.UTF-8", "PYTHONNOUSERSITE=1", "NO_COLOR=1")
	return cmd
}

// runPrograms runs each file that matches the pattern in every JIT mode.
func runPrograms(t *testing.T, pattern string, check func(t *testing.T, program, output string), options ...string) {
	here, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	programs, _ := filepath.Glob(pattern)
	if len(programs) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	for _, program := range programs {
		for _, mode := range jitModes {
			name := strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(program), "../examples/"), ".py")
			t.Run(name+"/jit="+mode, func(t *testing.T) {
				t.Parallel()
				cmd := krait(t, slices.Concat(options, []string{"-X", "jit=" + mode, filepath.Join(here, program)})...)
				cmd.Env = append(cmd.Env, "PYTHONPATH="+here)
				output, err := cmd.CombinedOutput()
				if err != nil {
					t.Fatalf("%v\n%s", err, output)
				}
				if check != nil {
					check(t, program, string(output))
				}
			})
		}
	}
}

// One program runs with: go test ./tests -run Python/AREA/NAME
func TestPython(t *testing.T) { runPrograms(t, "*/*.py", nil) }

// Threads that seldom compete never turn locking on, so these run once more with it on from the start.
func TestInParallel(t *testing.T) {
	for _, pattern := range []string{"jit/*.py", "threads/hammer.py", "threads/atomic_copies.py"} {
		runPrograms(t, pattern, nil, "-X", "parallel")
	}
}

func TestExamples(t *testing.T) {
	runPrograms(t, "../examples/*.py", func(t *testing.T, program, output string) {
		want, err := os.ReadFile(filepath.Join("testdata", strings.TrimSuffix(filepath.Base(program), ".py")+".out"))
		if err != nil {
			t.Fatal(err)
		}
		if output != string(want) {
			t.Errorf("printed:\n%s\nwant:\n%s", output, want)
		}
	})
}
