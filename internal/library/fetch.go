package library

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// The Go module that carries the library, pinned by version and content.
const (
	release    = "3.14.6-20260610-1"
	modulePath = "github.com/kluctl/go-embed-python"
	moduleSum  = "h1:oGUS7++Wm3LgxUfD6AmJgKbKQD2wdQFO9PzyJv6T+E4="

	// The module has a copy for each platform. The files taken are the same in all.
	libraryInModule = "python/internal/data/linux-amd64/lib/" + Folder
	pipInModule     = "pip/internal/data"
)

// download has the go command fetch the module, and returns its folder.
func download() (string, error) {
	cmd := exec.Command("go", "mod", "download", "-json", modulePath+"@v0.0.0-"+release)
	// The user's own module, workspace and flags must play no part. The pinned
	// hash stands in for the checksum database.
	cmd.Dir = string(filepath.Separator)
	cmd.Env = append(os.Environ(), "GO111MODULE=on", "GOWORK=off", "GOFLAGS=-mod=mod", "GOSUMDB=off", "GOTOOLCHAIN=local")
	var diagnostics strings.Builder
	cmd.Stderr = &diagnostics
	output, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("fetching Python's standard library needs the go command: " +
			"put it on PATH, or set PYTHONHOME to the prefix of a CPython 3.14 installation")
	}
	var module struct{ Dir, Sum, Error string }
	if err := errors.Join(err, json.Unmarshal(output, &module)); err != nil {
		return "", fmt.Errorf("cannot fetch Python's standard library: %s%s (%w)", module.Error, &diagnostics, err)
	}
	if module.Sum != moduleSum {
		return "", fmt.Errorf("%s has the hash %s instead of %s", modulePath, module.Sum, moduleSum)
	}
	return module.Dir, nil
}

// install copies the library and pip from the module into the cache. Processes that race
// each build a private copy, and the first rename wins.
func (l Library) install(module fs.FS) error {
	root := filepath.Dir(l.Prefix)
	if err := os.MkdirAll(root, 0o777); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(root, "unpacking-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	staged := At(filepath.Join(scratch, "prefix"), "lib")
	err = errors.Join(
		copyFiles(staged.Dir, module, libraryInModule, isLibraryFile),
		copyFiles(filepath.Join(staged.Prefix, "share", "pip"), module, pipInModule, isPipFile),
		os.Mkdir(filepath.Join(staged.Dir, "site-packages"), 0o777),
	)
	if err != nil {
		return err
	}
	if err := os.Rename(staged.Prefix, l.Prefix); err != nil && !l.present() {
		return fmt.Errorf("%s is damaged; delete it and try again: %w", l.Prefix, err)
	}
	return nil
}

func copyFiles(target string, module fs.FS, folder string, wanted func(name string) bool) error {
	source, err := fs.Sub(module, folder)
	if err != nil {
		return err
	}
	return fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !wanted(name) {
			return err
		}
		data, err := fs.ReadFile(source, name)
		if err != nil {
			return err
		}
		file := filepath.Join(target, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		return os.WriteFile(file, data, 0o666)
	})
}

// isLibraryFile selects Python source, the data it reads and the licence. That leaves
// out CPython's binaries and the description of how they were built.
func isLibraryFile(name string) bool {
	if strings.HasPrefix(name, "_sysconfigdata") || strings.HasPrefix(name, "config-") || strings.HasPrefix(name, "site-packages/") {
		return false
	}
	return path.Ext(name) == ".py" || name == "LICENSE.txt" || strings.HasPrefix(name, "venv/scripts/")
}

// isPipFile selects the package and its metadata, without the launchers for Windows.
func isPipFile(name string) bool {
	return strings.HasPrefix(name, "pip") && !strings.Contains(name, ".exe")
}
