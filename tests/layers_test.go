package tests

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const internalPrefix = "github.com/krait/krait/internal/"

// layers lists the folders of internal/, lowest first. A package may import its
// own layer and those before it. A folder that is not listed is a leaf.
var layers = [][]string{
	{}, // leaves know nothing of objects
	{"object"},
	{"regcode"},
	{"vm"},
	{"lifetime"},
	{"jit"},
	{"types"},
	{"modules", "importer", "report", "pycompile"},
	{"stages", "sampler"},
	{"registry"},
	{"interp"},
	{"bundle"},
}

func layerOf(path string) int {
	folder, _, _ := strings.Cut(path, "/")
	return max(0, slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, folder) }))
}

func TestImportsPointToLowerLayers(t *testing.T) {
	const root = "../internal/"
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		name := strings.TrimPrefix(filepath.ToSlash(path), root)
		for _, spec := range file.Imports {
			imported, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), internalPrefix)
			if ok && layerOf(imported) > layerOf(name) {
				t.Errorf("%s imports %s, which is in a higher layer", name, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
