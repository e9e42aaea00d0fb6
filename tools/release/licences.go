package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/krait/krait/internal/library"
)

const licenceFolder = "licenses"

var licenceName = regexp.MustCompile(`(^|/)(LICEN[CS]E|COPYING|NOTICE|PATENTS)([.-][^/]*)?$`)

func isLicence(name string) bool { return licenceName.MatchString(name) && path.Ext(name) != ".go" }

// addGoLicences adds the licences of Go, and of each module that the command links.
func (c contents) addGoLicences(t target) error {
	goRoot, err := t.runGo("env", "GOROOT")
	if err != nil {
		return err
	}
	listing, err := t.runGo("list", "-deps", "-json=ImportPath,Module", command)
	if err != nil {
		return err
	}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More() && err == nil; {
		var p struct {
			ImportPath string
			Module     *struct {
				Path, Dir string
				Main      bool
			}
		}
		switch err = decoder.Decode(&p); {
		case err != nil:
		case p.Module == nil:
			err = c.addLicencesOver("go", os.DirFS(strings.TrimSpace(string(goRoot))), path.Join("src", p.ImportPath))
		case !p.Module.Main:
			err = c.addLicencesOver(p.Module.Path, os.DirFS(p.Module.Dir), path.Join(".", strings.TrimPrefix(p.ImportPath, p.Module.Path)))
		}
	}
	return err
}

// addLicencesOver adds those that cover a package, which are in its folder and the ones above. There must be one.
func (c contents) addLicencesOver(owner string, module fs.FS, folder string) error {
	var licences []string
	for at := folder; ; at = path.Dir(at) {
		entries, err := fs.ReadDir(module, at)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if !entry.IsDir() && isLicence(entry.Name()) {
				licences = append(licences, path.Join(at, entry.Name()))
			}
		}
		if at == "." {
			break
		}
	}
	if licences == nil {
		return fmt.Errorf("%s has no licence for %s", owner, folder)
	}
	return c.add(path.Join(licenceFolder, owner), module, licences...)
}

// addPythonLicences adds those of the library and of pip, from inside an executable.
func (c contents) addPythonLicences(executable string) error {
	built, err := library.Inspect(executable)
	if err != nil {
		return err
	}
	return errors.Join(
		c.add(path.Join(licenceFolder, "python"), built.Pack, "LICENSE.txt"),
		c.addTree(path.Join(licenceFolder, "pip"), library.PipIn(built.Pack), ".", isLicence),
	)
}
