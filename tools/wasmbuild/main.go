// Command wasmbuild builds Krait for WebAssembly: see docs/web.md. Run it from the repository's root.
//
//	go run ./tools/wasmbuild [-wasi] [-names] FOLDER
package main

import (
	"archive/zip"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/krait/krait/internal/library"
	"github.com/krait/krait/tools/internal/gotool"
	"github.com/krait/krait/tools/wasmbuild/flow"
)

type target struct{ file, system, main, flags, tags string }

// withoutBarriers is safe only if all else stops while the collector marks, which the npm package sees to.
const withoutBarriers = "github.com/krait/krait/...=-wb=false"

var (
	forWASI       = []target{{"krait.wasm", "wasip1", "./cmd/krait", "", ""}}
	forJavaScript = []target{
		{"krait.wasm", "js", "./cmd/krait-js", withoutBarriers, ""},
		{"krait-stages.wasm", "js", "./cmd/krait-js", withoutBarriers, "stages"},
	}
)

func (t target) env() []string { return []string{"GOOS=" + t.system, "GOARCH=wasm"} }

func main() {
	wasi := flag.Bool("wasi", false, "build the command for WASI, and not the npm package's files")
	names := flag.Bool("names", false, "keep the names of functions, for a profiler")
	if flag.Parse(); flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: wasmbuild [-wasi] [-names] FOLDER")
		flag.PrintDefaults()
		os.Exit(2)
	}
	if err := build(flag.Arg(0), *wasi, *names); err != nil {
		fmt.Fprintln(os.Stderr, "wasmbuild:", err)
		os.Exit(1)
	}
}

func build(folder string, wasi, names bool) (err error) {
	scratch, err := os.MkdirTemp("", "wasmbuild-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	if err := writeLibrary(library.At(folder, "lib").Dir, filepath.Join(scratch, "pack.zip")); err != nil {
		return err
	}

	targets := forJavaScript
	if wasi {
		targets = forWASI
	} else if err := writeRuntime(filepath.Join(folder, "go.js")); err != nil {
		return err
	}
	for _, t := range targets {
		if err := t.build(folder, filepath.Join(scratch, t.file), names); err != nil {
			return err
		}
	}
	return writeLicences(filepath.Join(folder, "LICENSES.txt"), targets[len(targets)-1])
}

func (t target) build(folder, raw string, names bool) error {
	if _, err := gotool.Run(t.env(), "build", "-trimpath", "-pgo=off", "-gcflags="+t.flags, "-tags="+t.tags, "-o", raw, t.main); err != nil {
		return err
	}
	module, err := os.ReadFile(raw)
	if err != nil {
		return err
	}
	if module, err = flow.Rewrite(module, names, isHot); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, t.file), module, 0o666)
}

// isHot accepts the functions that nearly any Python program spends its time in, as the linker spells their names.
func isHot(name string) bool {
	return slices.ContainsFunc([]string{"vm", "object", "heap"}, func(pkg string) bool { return strings.Contains(name, "krait_internal_"+pkg+".") })
}

// writeLibrary fills a folder with the library, its bytecode and the index that cmd/krait-js reads.
func writeLibrary(folder, pack string) error {
	if _, err := gotool.Run(nil, "run", "./cmd/krait", "--bundle", "-o", pack); err != nil {
		return err
	}
	archive, err := zip.OpenReader(pack)
	if err != nil {
		return err
	}
	defer func() { _ = archive.Close() }() // it was only read
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	if err := os.CopyFS(folder, archive); err != nil {
		return err
	}
	var index []byte
	for _, file := range archive.File {
		index = fmt.Appendln(index, file.UncompressedSize64, file.Name)
	}
	return os.WriteFile(filepath.Join(folder, "index.txt"), index, 0o666)
}

// runtimeModule wraps Go's script, which would otherwise read and set the page's globals.
const runtimeModule = `export function newGo(globalThis) {
const fs = { writeSync: (fd, data) => globalThis.fs.writeSync(fd, data) };
%s
return new globalThis.Go();
}
`

func writeRuntime(file string) error {
	root, err := gotool.Run(nil, "env", "GOROOT")
	if err != nil {
		return err
	}
	script, err := os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return err
	}
	return os.WriteFile(file, fmt.Appendf(nil, runtimeModule, script), 0o666)
}

// writeLicences gathers those of Go and of the modules that are linked. The library's is in its folder.
func writeLicences(file string, target target) error {
	licences, err := gotool.Licences(target.env(), "-tags="+target.tags, target.main)
	if err != nil {
		return err
	}
	var text []byte
	for _, name := range slices.Sorted(maps.Keys(licences)) {
		text = fmt.Appendf(text, "=== %s ===\n\n%s\n", name, licences[name])
	}
	return os.WriteFile(file, text, 0o666)
}
