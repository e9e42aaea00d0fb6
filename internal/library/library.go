// Package library finds the pure-Python half of the standard library, which is
// CPython 3.14's own and is never part of this repository.
//
// A library is a folder laid out like a CPython installation: its modules are in
// PREFIX/lib/python3.14. The prefix is either named by the user or lies in the
// user's cache, which [Library.Ensure] fills on first use. A cache folder appears
// in one rename, so it is either complete or absent. A library may also
// be an fs.FS that the host mounts, such as a pack inside the executable: see [Mounted].
//
// The few modules that must differ from CPython's are embedded: see [Own].
package library

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/krait/krait/internal/accounts"
)

// Folder is the name of the library's folder inside PREFIX/lib.
const Folder = "python3.14"

// landmark is a file that every copy of the library has.
const landmark = "importlib/_bootstrap.py"

const notBundled = "this program does not have Python's standard library: add the line\n" +
	"\t//go:generate go run github.com/krait/krait/tools/bundle -o python.go\n" +
	"to it, run `go generate` and build it again; or set Config.Library to the folder that holds os.py"

// A Library is the place where the standard library is, or will be once fetched.
type Library struct {
	Prefix string // sys.base_prefix
	Dir    string // the folder that holds os.py
	Cached bool   // Prefix is in the user's cache, so Ensure may fill it
	FS     fs.FS  // what is mounted at Dir, or nil for a real folder
}

// At returns the library of the installation at prefix, whose platform library
// folder is named platLibDir.
func At(prefix, platLibDir string) Library {
	return Library{Prefix: prefix, Dir: filepath.Join(prefix, platLibDir, Folder)}
}

// InCache returns the library kept under the cache folder root. An empty root
// means the user's cache. With no such folder either, the result has no Dir.
func InCache(root string) Library {
	if root == "" {
		userCache, err := os.UserCacheDir()
		if err != nil {
			if userCache = accountCache(); userCache == "" {
				return Library{}
			}
		}
		root = filepath.Join(userCache, "krait")
	}
	lib := At(filepath.Join(root, "library-"+release), "lib")
	lib.Cached = true
	return lib
}

// accountCache finds the user's cache without the environment, which a parent such as cron may have emptied.
func accountCache() string {
	data, _ := os.ReadFile(accounts.UserFile) // without it there is no user to find
	for _, user := range accounts.ParseUsers(string(data)) {
		if user.ID == os.Getuid() && user.Home != "" {
			return filepath.Join(user.Home, ".cache")
		}
	}
	return ""
}

// Ensure checks that the library is in place. If it belongs in the cache and is
// not there yet, Ensure fetches it and says so on progress.
func (l Library) Ensure(progress io.Writer) error {
	switch {
	case l.FS != nil:
		if _, err := fs.Stat(l.FS, landmark); err != nil {
			return errors.New(notBundled)
		}
		return nil
	case l.Dir == "":
		return errors.New("there is no cache folder for Python's standard library: set HOME, KRAIT_CACHE or PYTHONHOME")
	case l.present():
		return nil
	case !l.Cached:
		return fmt.Errorf("there is no Python 3.14 standard library in %s: check PYTHONHOME", l.Dir)
	}
	_, _ = fmt.Fprintf(progress, "krait: fetching Python's standard library into %s (once)\n", l.Prefix)
	source, err := download()
	if err != nil {
		return err
	}
	return l.install(os.DirFS(source))
}

func (l Library) present() bool {
	_, err := os.Stat(filepath.Join(l.Dir, landmark))
	return err == nil
}
