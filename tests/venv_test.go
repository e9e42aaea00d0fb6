package tests

import (
	"archive/zip"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// writeWheel makes version 1 of a pure-Python project that consists of one module.
func writeWheel(t *testing.T, folder, name, source, metadata, entryPoints string) {
	file, err := os.Create(filepath.Join(folder, name+"-1-py3-none-any.whl"))
	if err != nil {
		t.Fatal(err)
	}
	contents, info := t.TempDir(), name+"-1.dist-info/"
	writeFiles(t, contents, files{
		name + ".py":              source,
		info + "METADATA":         "Metadata-Version: 2.1\nName: " + name + "\nVersion: 1\n" + metadata,
		info + "WHEEL":            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		info + "entry_points.txt": entryPoints,
		info + "RECORD":           "",
	})
	archive := zip.NewWriter(file)
	if err := errors.Join(archive.AddFS(os.DirFS(contents)), archive.Close(), file.Close()); err != nil {
		t.Fatal(err)
	}
}

func TestPipInstallsInNewEnvironment(t *testing.T) {
	t.Parallel()
	env, index := filepath.Join(t.TempDir(), "env"), t.TempDir()
	writeWheel(t, index, "words", "greeting = 'hello'", "", "")
	writeWheel(t, index, "greeter", "import sys, words\ndef main(): print(words.greeting, sys.implementation.name)",
		"Requires-Dist: words\n", "[console_scripts]\ngreet = greeter:main\n")

	run := func(program string, args ...string) string {
		cmd := krait(t, args...)
		if program != "" {
			cmd.Path = filepath.Join(env, "bin", program)
			cmd.Args[0] = cmd.Path
		}
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, output)
		}
		return strings.TrimSpace(string(output))
	}
	run("", "-m", "venv", env)
	run("pip", "--isolated", "install", "--no-index", "--no-cache-dir", "--find-links", index, "greeter")
	if got := run("greet"); got != "hello krait" {
		t.Errorf("the script printed %q", got)
	}
}
