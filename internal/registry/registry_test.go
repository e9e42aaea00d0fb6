package registry

import (
	"go/build"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEveryPackageWithBuiltinsIsLinked(t *testing.T) {
	registry, err := build.ImportDir(".", 0)
	if err != nil {
		t.Fatal(err)
	}
	optional, _ := filepath.Glob("../../modules/*")
	for _, folder := range optional {
		other, err := build.ImportDir(folder, 0)
		if err != nil {
			t.Fatal(err)
		}
		registry.Imports = append(registry.Imports, other.Imports...)
	}
	for _, layer := range []string{"types", "modules"} {
		generated, _ := filepath.Glob("../" + layer + "/*/builtins_gen.go")
		for _, file := range generated {
			path := "github.com/krait/krait/internal" + strings.TrimPrefix(filepath.ToSlash(filepath.Dir(file)), "..")
			if !slices.Contains(registry.Imports, path) {
				t.Errorf("the registry does not import %s", path)
			}
		}
	}
}
