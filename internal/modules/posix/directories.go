package posix

import (
	"strings"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/generics"
)

func readDirectory(t *object.Thread, event string, path *oscall.Path) (entries []host.DirEntry, err error) {
	if err := t.Audit(event, path.Object); err != nil {
		return nil, err
	}
	h := t.Interp.Host
	err = oscall.TryOpening(t, func() (err error) {
		if path.IsFD {
			entries, err = h.ReadOpenDir(path.FD)
		} else {
			entries, err = h.ReadDir(path.Name)
		}
		return err
	})
	return entries, oscall.Error(t, err, path)
}

// listdir returns the names in a directory, in no particular order and without '.' and '..'.
//
//py:function posix.listdir(path=None)
func listdir(t *object.Thread, path oscall.OptionalTarget) (*object.List, error) {
	entries, err := readDirectory(t, "os.listdir", &path.Path)
	names := object.ScratchValues.Take(t)
	defer func() { object.ScratchValues.PutBack(t, names) }()
	for _, entry := range entries {
		names = append(names, path.Like(entry.Name))
	}
	return object.NewList(names...), err
}

var (
	scandirIteratorType = object.Define[scandirIterator]("posix.ScandirIterator", nil, 0)
	// A name in a directory, with what the directory tells about its file.
	dirEntryType = object.Define[dirEntry]("posix.DirEntry", nil, 0)
)

// A scandirIterator reads its directory at once, so it holds no descriptor that could leak.
type scandirIterator struct {
	object.Object
	object.Lock
	directory oscall.Path
	entries   []host.DirEntry
}

type dirEntry struct {
	object.Object
	host.DirEntry
	directory *oscall.Path
	name      object.Value
	// These are Null until they are needed.
	path, status, linkStatus object.Value
}

// scandir returns an iterator of DirEntry objects for a directory.
//
//py:function posix.scandir(path=None)
func scandir(t *object.Thread, path oscall.OptionalTarget) (*scandirIterator, error) {
	entries, err := readDirectory(t, "os.scandir", &path.Path)
	iterator := object.New[scandirIterator](scandirIteratorType)
	iterator.directory, iterator.entries = path.Path, entries
	return iterator, err
}

//py:iterator ScandirIterator

//py:slot ScandirIterator.__next__
func (s *scandirIterator) next() object.Value {
	if len(s.entries) == 0 {
		return object.Null
	}
	entry, directory := object.New[dirEntry](dirEntryType), &s.directory
	entry.DirEntry, entry.directory, entry.name = s.entries[0], directory, directory.Like(s.entries[0].Name)
	s.entries = s.entries[1:]
	return entry.Value()
}

//py:method ScandirIterator.close()
func (s *scandirIterator) close() { s.entries = nil }

//py:method ScandirIterator.__enter__()
func (s *scandirIterator) enter() *scandirIterator { return s }

//py:method ScandirIterator.__exit__(*args)
func (s *scandirIterator) exit(_ []object.Value) { s.close() }

//py:field DirEntry.name name

// location returns the entry's path, relative to the descriptor if the directory was given as one.
func (e *dirEntry) location() (dir oscall.DirFD, path string) {
	if e.directory.IsFD {
		return oscall.DirFD(e.directory.FD), e.Name
	}
	return host.WorkingDirectory, strings.TrimSuffix(e.directory.Name, "/") + "/" + e.Name
}

// fullPath is the name, joined to the path that scandir was given.
//
//py:getter DirEntry.path member
//py:method DirEntry.__fspath__()
func (e *dirEntry) fullPath() object.Value {
	if e.path.IsNull() {
		_, path := e.location()
		e.path = e.directory.Like(path)
	}
	return e.path
}

// inode returns the file's inode number.
//
//py:method DirEntry.inode()
func (e *dirEntry) inode() uint64 { return e.Inode }

// stat returns the file's status, which it remembers.
//
//py:method DirEntry.stat(*, follow_symlinks=True)
func (e *dirEntry) stat(t *object.Thread, follow bool) (object.Value, error) {
	cached := &e.linkStatus
	if follow {
		isLink, err := e.isSymlink(t)
		if err != nil {
			return object.Null, err
		} else if follow = isLink; isLink {
			cached = &e.status
		}
	}
	if cached.IsNull() {
		dir, name := e.location()
		status, err := stat(t, oscall.Target{Path: oscall.Path{Name: name, Object: e.fullPath()}}, dir, follow)
		if err != nil {
			return object.Null, err
		}
		*cached = status
	}
	return *cached, nil
}

func (e *dirEntry) isKind(t *object.Thread, kind int, follow bool) (bool, error) {
	if listed := int(e.Kind) << host.KindShift; listed != 0 && (listed != host.ModeLink || !follow) {
		return listed == kind, nil
	}
	status, err := e.stat(t, follow)
	if err != nil {
		return false, object.Suppress(err, object.FileNotFoundError)
	}
	return object.Cast[object.Tuple](status).At(0).SmallInt()&host.ModeKind == kind, nil
}

// isDir reports whether the entry is a directory.
//
//py:method DirEntry.is_dir(*, follow_symlinks=True)
func (e *dirEntry) isDir(t *object.Thread, follow bool) (bool, error) {
	return e.isKind(t, host.ModeDirectory, follow)
}

// isFile reports whether the entry is a regular file.
//
//py:method DirEntry.is_file(*, follow_symlinks=True)
func (e *dirEntry) isFile(t *object.Thread, follow bool) (bool, error) {
	return e.isKind(t, host.ModeRegular, follow)
}

// isSymlink reports whether the entry is a symbolic link.
//
//py:method DirEntry.is_symlink()
func (e *dirEntry) isSymlink(t *object.Thread) (bool, error) {
	return e.isKind(t, host.ModeLink, false)
}

// isJunction returns False, since only Windows has junctions.
//
//py:method DirEntry.is_junction()
func (e *dirEntry) isJunction() bool { return false }

//py:slot DirEntry.__repr__
func (e *dirEntry) repr(t *object.Thread) (string, error) {
	name, err := t.Repr(e.name)
	if err != nil {
		return "", err
	}
	return "<DirEntry " + name.Text() + ">", nil
}

//py:classmethod DirEntry.__class_getitem__(item, /)
func dirEntryAlias(cls *object.Type, item object.Value) object.Value {
	return generics.NewAlias(cls.Value(), item)
}
