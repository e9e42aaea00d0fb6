package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"slices"
	"testing"
	"testing/fstest"
)

func TestOnlyTheLicencesOverAPackageAreTaken(t *testing.T) {
	module := fstest.MapFS{"LICENSE": {}, "a/COPYING.txt": {}, "a/b/code.go": {}, "a/b/LICENSE.go": {}, "unused/LICENSE": {}}
	files := contents{}
	err := files.addLicencesOver("m", module, "a/b")
	if got := slices.Sorted(maps.Keys(files)); err != nil || !slices.Equal(got, []string{"licenses/m/LICENSE", "licenses/m/a/COPYING.txt"}) {
		t.Errorf("got %v, %v", got, err)
	}
	if err := files.addLicencesOver("m", fstest.MapFS{"code.go": {}}, "."); err == nil {
		t.Error("a module with no licence was accepted")
	}
}

func TestZipHasTheFilesInOneFolder(t *testing.T) {
	data, err := contents{"docs/a.md": {data: []byte("text")}}.zip("top")
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := fs.ReadFile(archive, "top/docs/a.md"); string(got) != "text" {
		t.Errorf("got %q, %v", got, err)
	}
}
