package library

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
)

func sampleSource() fstest.MapFS {
	source := fstest.MapFS{pipInModule + "/pip/__init__.py": {}}
	for _, name := range []string{
		landmark, "os.py", "LICENSE.txt", "venv/scripts/common/activate",
		"_sysconfigdata__linux_x86_64-linux-gnu.py", "lib-dynload/_dbm.so.gz", "config-3.14/python-config.py",
	} {
		source[libraryInModule+"/"+name] = &fstest.MapFile{Data: []byte(name)}
	}
	return source
}

func TestRacingInstallsLeaveOneCompleteCopy(t *testing.T) {
	root := t.TempDir()
	lib := InCache(root)
	var racers sync.WaitGroup
	for range 8 {
		racers.Go(func() {
			if err := lib.install(sampleSource()); err != nil {
				t.Error(err)
			}
		})
	}
	racers.Wait()

	var files []string
	err := fs.WalkDir(os.DirFS(lib.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, name)
		}
		return err
	})
	if want := []string{"LICENSE.txt", landmark, "os.py", "venv/scripts/common/activate"}; err != nil || !slices.Equal(files, want) {
		t.Errorf("installed %q, %v; want %q", files, err, want)
	}
	if entries, _ := os.ReadDir(root); len(entries) != 1 {
		t.Errorf("the cache holds %v, want only the library", entries)
	}
	var progress strings.Builder
	if err := lib.Ensure(&progress); err != nil || progress.Len() > 0 {
		t.Errorf("Ensure of a full cache: %v, said %q", err, &progress)
	}
}

func TestErrorsNameTheRemedy(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for remedy, lib := range map[string]Library{
		"check PYTHONHOME":     At(t.TempDir(), "lib"),
		"needs the go command": InCache(t.TempDir()),
		"set HOME":             {},
	} {
		if err := lib.Ensure(io.Discard); err == nil || !strings.Contains(err.Error(), remedy) {
			t.Errorf("got %v, want an error with %q", err, remedy)
		}
	}
}

func TestDamagedCacheIsReported(t *testing.T) {
	lib := InCache(t.TempDir())
	if err := os.MkdirAll(filepath.Join(lib.Dir, "json"), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := lib.install(sampleSource()); err == nil || !strings.Contains(err.Error(), "delete it") {
		t.Errorf("got %v", err)
	}
}

func TestFetch(t *testing.T) {
	lib := InCache(t.TempDir())
	var progress strings.Builder
	if err := lib.Ensure(&progress); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(progress.String(), lib.Prefix) {
		t.Errorf("progress %q does not name the folder", &progress)
	}
	if _, err := os.Stat(filepath.Join(lib.Dir, "json", "decoder.py")); err != nil {
		t.Error(err)
	}
}
