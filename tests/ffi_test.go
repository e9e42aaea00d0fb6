//go:build linux && (amd64 || arm64)

package tests

import (
	"cmp"
	"os"
	"os/exec"
	"testing"
)

// Each program builds a library with the C compiler, and calls it.
func TestCLibraries(t *testing.T) {
	_, err := exec.LookPath(cmp.Or(os.Getenv("CC"), "gcc"))
	if err != nil {
		t.Skip(err)
	}
	runPrograms(t, "testdata/ffi/*.py", nil)
}

func TestCStreamsAreFlushedAtExit(t *testing.T) {
	c := commandCase{stdout: "from C\n", status: 3}
	c.check(t, krait(t, "-c", "import ctypes; ctypes.CDLL(None).puts(b'from C'); exit(3)"))
}
