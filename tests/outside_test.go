package tests

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// buildOutside takes the README's steps with the source of an example, in a module of its
// own and with an empty cache of the library. It returns the executable.
func buildOutside(t *testing.T, example string) string {
	repository, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	folder, cache := t.TempDir(), t.TempDir()
	sources, _ := filepath.Glob(filepath.Join(repository, "examples", example, "*.go"))
	sources = slices.DeleteFunc(sources, func(path string) bool {
		return strings.HasSuffix(path, "_gen.go") || filepath.Base(path) == "python.go"
	})
	for _, path := range append(sources, filepath.Join(repository, "go.sum")) { // which spares asking the checksum database
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		writeFiles(t, folder, files{filepath.Base(path): string(text)})
	}
	for _, step := range [][]string{
		{"mod", "init", "outside"},
		{"mod", "edit", "-replace", "github.com/krait/krait=" + repository},
		{"mod", "tidy"},
		{"generate"},
		{"build"},
	} {
		cmd := exec.CommandContext(t.Context(), "go", step...)
		cmd.Dir, cmd.Env = folder, append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off", "KRAIT_CACHE="+cache, "PYTHONHOME=")
		outputOf(t, cmd)
	}
	return filepath.Join(folder, "outside")
}

func TestOutsideModuleEmbedsKraitInAStaticBinary(t *testing.T) {
	t.Parallel()
	program := buildOutside(t, "embed")
	commandCase{stdout: "[42]\nTypeError: cannot convert 'str' object to Go's int\n[\"3\", \"14\"]\n"}.check(t, alone(t, program))
	file, err := elf.Open(program)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	if slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP || p.Type == elf.PT_DYNAMIC }) {
		t.Error("the binary is linked dynamically")
	}
}

func TestOutsideModuleDefinesAType(t *testing.T) {
	t.Parallel()
	commandCase{stdout: "Point[3 4] point 5.0 2 [3.0, 4.0] Vector[5 7] 25.0 True\nd [0.5, 4.0] Point[0.5 4]\n"}.check(t, alone(t, buildOutside(t, "vector")))
}

func TestOutsideModuleExtendsTheCommand(t *testing.T) {
	t.Parallel()
	cmd := exec.CommandContext(t.Context(), buildOutside(t, "trees"), "-I", "../examples/trees/benchmark.py", "8")
	if got := outputOf(t, cmd); !regexp.MustCompile(`Python: 16112 nodes .*\nGo: 16112 nodes `).MatchString(got) {
		t.Errorf("printed %q", got)
	}
}
