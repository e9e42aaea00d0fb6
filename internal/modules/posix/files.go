package posix

import (
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// An event is an audit event that has yet to be raised.
type event struct {
	name string
	args []object.Value
}

func audit(name string, args ...object.Value) event { return event{name, args} }

// do raises the event, and then makes the call that it announces.
func (e event) do(t *object.Thread, grant host.Grant, call func() error, paths ...*oscall.Path) error {
	if err := t.Audit(e.name, e.args...); err != nil {
		return err
	}
	return oscall.Do(t, grant, call, paths...)
}

// onPath is do for a call on a file, which is mounted's to make if the file is in a mount.
func (e event) onPath(t *object.Thread, dir oscall.DirFD, mounted func(*host.Place) error, call func() error, paths ...*oscall.Path) error {
	if place := locate(t, dir, paths[0]); place != nil {
		return e.do(t, checkedByHost, func() error { return mounted(place) }, paths...)
	}
	return e.do(t, host.Files, call, paths...)
}

func locate(t *object.Thread, dir oscall.DirFD, path *oscall.Path) *host.Place {
	if path.IsFD {
		return t.Interp.Host.LocateOpen(path.FD)
	}
	return t.Interp.Host.Locate(int(dir), path.Name)
}

// getcwd returns the working directory.
//
//py:function posix.getcwd()
func getcwd(t *object.Thread) (object.Value, error) {
	dir, err := workingDirectory(t)
	return oscall.Decode(dir), err
}

// getcwdb returns the working directory as bytes.
//
//py:function posix.getcwdb()
func getcwdb(t *object.Thread) (*object.Bytes, error) {
	dir, err := workingDirectory(t)
	return object.BytesFromString(dir), err
}

func workingDirectory(t *object.Thread) (string, error) {
	dir, err := t.Interp.Host.Getwd()
	return dir, oscall.Error(t, err)
}

// mkdir makes a directory.
//
//py:function posix.mkdir(path, mode=511, *, dir_fd=None)
func mkdir(t *object.Thread, path oscall.Path, mode int32, dir oscall.DirFD) error {
	return audit("os.mkdir", path.Object, intValue(mode), dir.Value()).do(t, checkedByHost, func() error {
		return t.Interp.Host.Mkdir(int(dir), path.Name, uint32(mode))
	}, &path)
}

// readlink returns what a symbolic link points to.
//
//py:function posix.readlink(path, *, dir_fd=None)
func readlink(t *object.Thread, path oscall.Path, dir oscall.DirFD) (object.Value, error) {
	target, err := oscall.Get(t, checkedByHost, func() (string, error) { return t.Interp.Host.Readlink(int(dir), path.Name) }, &path)
	return path.Like(target), err
}

// ftruncate sets the size of an open file.
//
//py:function posix.ftruncate(fd, length, /)
func ftruncate(t *object.Thread, fd int32, length int) error {
	return audit("os.truncate", intValue(fd), object.Int(length)).do(t, checkedByHost, func() error {
		return t.Interp.Host.Ftruncate(int(fd), int64(length))
	})
}
