//go:build !linux

package posix

import (
	"io/fs"
	"os"
	"syscall"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

const haveFunctions = "FTRUNCATE LSTAT"

const mayExecute, mayWrite, mayRead = 1, 2, 4

var constants = [...]oscall.Constant{
	{Name: "EX_OK", Value: 0},
	{Name: "F_OK", Value: 0},
	{Name: "O_APPEND", Value: os.O_APPEND},
	{Name: "O_CREAT", Value: os.O_CREATE},
	{Name: "O_EXCL", Value: os.O_EXCL},
	{Name: "O_RDONLY", Value: os.O_RDONLY},
	{Name: "O_RDWR", Value: os.O_RDWR},
	{Name: "O_TRUNC", Value: os.O_TRUNC},
	{Name: "O_WRONLY", Value: os.O_WRONLY},
	{Name: "R_OK", Value: mayRead},
	{Name: "W_OK", Value: mayWrite},
	{Name: "X_OK", Value: mayExecute},
}

func addSystemNames(*object.Thread, *object.Module) {}

// onFiles is onPath for a call of package os.
func (e event) onFiles(t *object.Thread, mounted func(*host.Place) error, call func() error, paths ...*oscall.Path) error {
	return e.onPath(t, host.WorkingDirectory, mounted, func() error { return host.Errno(call()) }, paths...)
}

// noDir is the dir_fd of an audit event. These functions take none.
func noDir() object.Value { return object.Int(-1) }

// chdir changes the working directory.
//
//py:function posix.chdir(path)
func chdir(t *object.Thread, path oscall.Path) error {
	return audit("os.chdir", path.Object).onFiles(t, (*host.Place).Chdir, func() error { return os.Chdir(path.Name) }, &path)
}

// rmdir removes an empty directory.
//
//py:function posix.rmdir(path)
func rmdir(t *object.Thread, path oscall.Path) error {
	return audit("os.rmdir", path.Object, noDir()).onFiles(t, (*host.Place).Rmdir, func() error { return syscall.Rmdir(path.Name) }, &path)
}

// unlink removes a file.
//
//py:function posix.unlink(path)
//py:function posix.remove(path)
func unlink(t *object.Thread, path oscall.Path) error {
	return audit("os.remove", path.Object, noDir()).onFiles(t, (*host.Place).Unlink, func() error { return syscall.Unlink(path.Name) }, &path)
}

// rename gives a file or directory another name, replacing any file that has it.
//
//py:function posix.rename(src, dst)
//py:function posix.replace(src, dst)
func rename(t *object.Thread, from, to oscall.Path) error {
	mounted := func(p *host.Place) error { return p.Rename(host.WorkingDirectory, to.Name) }
	return audit("os.rename", from.Object, to.Object, noDir(), noDir()).onFiles(t, mounted, func() error {
		return os.Rename(from.Name, to.Name)
	}, &from, &to)
}

// symlink makes dst a symbolic link to src.
//
//py:function posix.symlink(src, dst, target_is_directory=False)
func symlink(t *object.Thread, target, path oscall.Path, _ bool) error {
	return audit("os.symlink", target.Object, path.Object, noDir()).do(t, host.Files, func() error {
		return host.Errno(os.Symlink(target.Name, path.Name))
	}, &target, &path)
}

// chmod changes the permissions of a file.
//
//py:function posix.chmod(path, mode)
func chmod(t *object.Thread, path oscall.Path, mode int32) error {
	mounted := func(p *host.Place) error { return p.Chmod(uint32(mode)) }
	return audit("os.chmod", path.Object, intValue(mode), noDir()).onFiles(t, mounted, func() error {
		return os.Chmod(path.Name, fs.FileMode(mode).Perm())
	}, &path)
}

// access reports whether a file exists and its owner may use it in the given ways.
//
//py:function posix.access(path, mode)
func access(t *object.Thread, path oscall.Path, mode int32) (bool, error) {
	if place := locate(t, host.WorkingDirectory, &path); place != nil {
		return place.Access(uint32(mode)) == nil, nil
	}
	const ownerShift = 6
	var st host.Status
	err := oscall.Do(t, host.Files, func() error { return t.Interp.Host.Stat(host.WorkingDirectory, path.Name, true, &st) })
	return err == nil && uint32(mode)&^(st.Mode>>ownerShift) == 0, object.Suppress(err, object.OSError)
}
