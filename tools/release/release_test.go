package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"testing"
)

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
