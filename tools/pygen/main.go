// Command pygen turns the //py: directives of a package into the code that
// parses each builtin's arguments and registers it. docs/builtins.md describes
// the directives.
//
// Run it from the root of the module, on some package directories or on all:
//
//	go run ./tools/pygen [DIR...]
package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

func main() {
	if err := run(".", os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "pygen:", err)
		os.Exit(1)
	}
}

func run(root string, dirs []string) error {
	stale, err := staleFiles(root, dirs)
	for path, content := range stale {
		if err := os.WriteFile(path, content, 0o666); err != nil {
			return err
		}
	}
	return err
}

// staleFiles returns the new content of each generated file that is out of date.
func staleFiles(root string, dirs []string) (map[string][]byte, error) {
	if len(dirs) == 0 {
		dirs = []string{root}
		err := filepath.WalkDir(filepath.Join(root, "internal"), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				dirs = append(dirs, path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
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
