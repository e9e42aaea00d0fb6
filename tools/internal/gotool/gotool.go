// Package gotool runs the go command for the tools that build Krait, and finds the licences of what they link.
package gotool

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"regexp"
	"strings"
)

// Run gives the output of the go command, for which env adds to the environment.
func Run(env []string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	output, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("go %s: %w", strings.Join(args, " "), err)
	}
	return strings.TrimSpace(string(output)), err
}

var licenceName = regexp.MustCompile(`(^|/)(LICEN[CS]E|COPYING|NOTICE|PATENTS)([.-][^/]*)?$`)

// IsLicence goes by a file's name.
func IsLicence(name string) bool { return licenceName.MatchString(name) && path.Ext(name) != ".go" }

// Licences gives the text of each licence that covers a part of a program, under a path that begins with its
// module's, or with "go". The arguments are those of go build.
func Licences(env []string, args ...string) (map[string][]byte, error) {
	goRoot, err := Run(env, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	listing, err := Run(env, append([]string{"list", "-deps", "-json=ImportPath,Module"}, args...)...)
	texts := licences{}
	for decoder := json.NewDecoder(strings.NewReader(listing)); decoder.More() && err == nil; {
		var p struct {
			ImportPath string
			Module     *struct{ Path, Dir string }
		}
		switch err = decoder.Decode(&p); {
		case err != nil:
		case p.Module == nil:
			err = texts.addOver("go", os.DirFS(goRoot), path.Join("src", p.ImportPath))
		default:
			err = texts.addOver(p.Module.Path, os.DirFS(p.Module.Dir), path.Join(".", strings.TrimPrefix(p.ImportPath, p.Module.Path)))
		}
	}
	return texts, err
}

type licences map[string][]byte

// addOver adds those that cover a package, which are in its folder and the ones above. There must be one.
func (l licences) addOver(owner string, module fs.FS, folder string) error {
	found := false
	for at, last := folder, ""; last != "."; at, last = path.Dir(at), at {
		entries, err := fs.ReadDir(module, at)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if name := path.Join(at, entry.Name()); !entry.IsDir() && IsLicence(name) {
				if l[path.Join(owner, name)], err = fs.ReadFile(module, name); err != nil {
					return err
				}
				found = true
			}
		}
	}
	if !found {
		return fmt.Errorf("%s has no licence for %s", owner, folder)
	}
	return nil
}
