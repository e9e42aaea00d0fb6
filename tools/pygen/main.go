// Command pygen turns the //py: directives of a package into the code that
// parses each builtin's arguments and registers it. docs/builtins.md describes
// the directives.
//
// In Krait's repository, run it on some package directories or on all:
//
//	go run ./tools/pygen [DIR...]
//
// An extension in another module has this line, as package ext describes:
//
//	//go:generate go run github.com/krait/krait/tools/pygen .
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "pygen:", err)
		os.Exit(1)
	}
}

func run(dirs []string) error {
	locate := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", modulePath)
	locate.Stderr = os.Stderr
	root, err := locate.Output()
	if err != nil {
		return fmt.Errorf("cannot find the source of %s: %w", modulePath, err)
	}
	stale, err := staleFiles(string(bytes.TrimSpace(root)), dirs)
	for path, content := range stale {
		if err := os.WriteFile(path, content, 0o666); err != nil {
			return err
		}
	}
	return err
}

// staleFiles returns the new content of each generated file that is out of date.
func staleFiles(root string, dirs []string) (map[string][]byte, error) {
	root, err := filepath.Abs(root)
	if err == nil && len(dirs) == 0 {
		dirs, err = allPackages(root)
	}
	if err != nil {
		return nil, err
	}
	stale := map[string][]byte{}
	packages := newLoader(root)
	for _, dir := range dirs {
		files, err := generate(packages, filepath.Clean(dir))
		if err != nil {
			return stale, err
		}
		for path, content := range files {
			if old, _ := os.ReadFile(path); !bytes.Equal(old, content) {
				stale[path] = content
			}
		}
	}
	return stale, nil
}

func allPackages(root string) (dirs []string, err error) {
	dirs = []string{root}
	for _, top := range [...]string{"internal", "examples"} {
		err = errors.Join(err, filepath.WalkDir(filepath.Join(root, top), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				dirs = append(dirs, path)
			}
			return err
		}))
	}
	return dirs, err
}
