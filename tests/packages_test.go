package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// peer returns the path of an outside reference that .ci/steps/packages supplies, or skips the test.
func peer(t *testing.T, variable string) string {
	path := os.Getenv(variable)
	if path == "" {
		t.Skipf("%s is not set: run .ci/steps/packages", variable)
	}
	return path
}

// Each job uses a third-party package, and must print what it prints on CPython.
func TestPackages(t *testing.T) {
	packages, cpython := peer(t, "KRAIT_TEST_PACKAGES"), peer(t, "KRAIT_TEST_CPYTHON")
	testdata, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	jobs, _ := filepath.Glob(filepath.Join(testdata, "packages", "*_job.py"))
	benchmarks, _ := filepath.Glob(filepath.Join(testdata, "../../bench/libraries/*.py"))
	if len(jobs) == 0 || len(benchmarks) == 0 {
		t.Fatal("there are no jobs")
	}
	for _, job := range append(jobs, benchmarks...) {
		args := []string{job}
		if slices.Contains(benchmarks, job) {
			args = append(args, "0.2") // the scale
		}
		t.Run(strings.TrimSuffix(filepath.Base(job), ".py"), func(t *testing.T) {
			t.Parallel()
			output := func(cmd *exec.Cmd) string {
				var complaints strings.Builder
				cmd.Env = append(cmd.Env, "PYTHONPATH="+packages, "SSL_CERT_FILE="+filepath.Join(testdata, "localhost.pem"))
				cmd.Stderr = &complaints
				printed, err := cmd.Output()
				if err != nil || len(printed) == 0 {
					t.Fatalf("%s: %v\n%s%s", cmd, err, printed, &complaints)
				}
				return string(printed)
			}
			reference := krait(t, args...)
			reference.Path, reference.Args[0] = cpython, cpython
			if got, want := output(krait(t, args...)), output(reference); got != want {
				t.Errorf("printed:\n%s\nCPython printed:\n%s", got, want)
			}
		})
	}
}
