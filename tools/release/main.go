// Command release builds Krait's archives and their checksums. Run it from the root of the repository:
//
//	go run ./tools/release [-o FOLDER] [SYSTEM/PROCESSOR ...]
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/krait/krait/internal/config"
	"github.com/krait/krait/internal/library"
	"github.com/krait/krait/tools/internal/gotool"
)

const command = "./cmd/krait"

var allTargets = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64"}

func main() {
	log.SetFlags(0)
	folder := flag.String("o", "dist", "the `folder` to write to")
	flag.Parse()
	targets := flag.Args()
	if len(targets) == 0 {
		targets = allTargets
	}
	if err := release(*folder, targets); err != nil {
		log.Fatal(err)
	}
}

func release(folder string, targets []string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var checksums []byte
	for _, name := range targets {
		system, processor, _ := strings.Cut(name, "/")
		file, archive, err := target{system, processor}.archive()
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, file), archive, 0o666)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		log.Printf("%s, %d MB", file, len(archive)>>20)
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(archive), file)
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), checksums, 0o666)
}

type target struct{ system, processor string }

func (t target) env() []string {
	return []string{"GOOS=" + t.system, "GOARCH=" + t.processor, "CGO_ENABLED=0"}
}

// build writes an executable that has the library inside it.
func (t target) build(path string) error {
	bare := path + ".bare"
	if _, err := gotool.Run(t.env(), "build", "-trimpath", "-ldflags=-s -w", "-o", bare, command); err != nil {
		return err
	}
	_, err := gotool.Run(nil, "run", "-trimpath", "./tools/bundle", "-executable", bare, "-o", path)
	return err
}

func (t target) archive() (name string, archive []byte, err error) {
	scratch, err := os.MkdirTemp("", "krait-release-")
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	executable, extension, pack := "krait", ".tar.gz", contents.tarball
	if t.system == "windows" {
		executable, extension, pack = "krait.exe", ".zip", contents.zip
	}
	built, files := filepath.Join(scratch, executable), contents{}
	if err := t.build(built); err != nil {
		return "", nil, err
	}
	repository := os.DirFS(".")
	err = errors.Join(
		files.add("", os.DirFS(scratch), executable),
		files.add("", repository, "LICENSE", "README.md"),
		files.addTree("", repository, "docs", func(string) bool { return true }),
		files.addLicences(t, built),
	)
	if err != nil {
		return "", nil, err
	}
	name = strings.Join([]string{"krait", config.KraitVersion, t.system, t.processor}, "-")
	archive, err = pack(files, name)
	return name + extension, archive, err
}

// addLicences adds those of the Go code in an executable, and of the library and pip inside it.
func (c contents) addLicences(t target, executable string) error {
	const folder = "licenses"
	built, err := library.Inspect(executable)
	if err != nil {
		return err
	}
	linked, err := gotool.Licences(t.env(), command)
	for name, text := range linked {
		c[path.Join(folder, name)] = file{text, 0o644}
	}
	return errors.Join(
		err,
		c.add(path.Join(folder, "python"), built.Pack, "LICENSE.txt"),
		c.addTree(path.Join(folder, "pip"), library.PipIn(built.Pack), ".", gotool.IsLicence),
	)
}
