package flow

import (
	"bytes"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func output(t *testing.T, env []string, command ...string) string {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = append(os.Environ(), env...)
	text, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, text)
	}
	return string(text)
}

func TestRewrittenProgramBehavesAsBefore(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("running WebAssembly needs Node")
	}
	file := filepath.Join(t.TempDir(), "program.wasm")
	output(t, []string{"GOOS=js", "GOARCH=wasm"}, "go", "build", "-o", file, "./testdata/program")
	runner := filepath.Join(strings.TrimSpace(output(t, nil, "go", "env", "GOROOT")), "lib", "wasm", "wasm_exec_node.js")
	run := func(args ...string) string {
		return output(t, nil, append([]string{"env", "-i", "PATH=" + os.Getenv("PATH"), "node", runner, file}, args...)...)
	} // Go takes only 8 KB of variables
	want := run()

	before, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	after, err := Rewrite(before, true, func(name string) bool { return strings.HasPrefix(name, "main.") || strings.HasPrefix(name, "regexp") })
	if err != nil {
		t.Fatal(err)
	}
	jump := []byte{opLocalSet, blockNumber, opBr}
	if was, now := bytes.Count(before, jump), bytes.Count(after, jump); now > was*3/4 {
		t.Errorf("%d of %d jumps still store a block's number", now, was)
	}
	if err := os.WriteFile(file, after, 0o666); err != nil {
		t.Fatal(err)
	}
	if got := run(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := run("deep"); got != "500000\n" {
		t.Errorf("recursion that is too deep for the engine gave %s", got)
	}
}

func TestSignedNumbersSurviveEncoding(t *testing.T) {
	for _, n := range []int64{0, 1, -1, 63, 64, -64, -65, 1 << 31, -1 << 31, math.MaxInt64, math.MinInt64} {
		if r := reader(appendSigned(nil, n)); r.signed() != n || len(r) > 0 {
			t.Errorf("%d did not come back", n)
		}
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	for _, data := range []string{"", "#!/bin/sh", header + "\x0a\x01\x00", header + "\x0a\x7f"} {
		if _, err := Rewrite([]byte(data), false, nil); err == nil {
			t.Errorf("%q was accepted", data)
		}
	}
}
