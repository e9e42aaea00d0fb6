package posix

import (
	"strings"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// largestAttribute is the kernel's limit on a value, and on the list of names.
const largestAttribute = 64 << 10

// onAttributes makes whichever of three calls suits the file: by descriptor, by path, or by path without following a link.
func onAttributes(t *object.Thread, e event, path *oscall.Path, follow bool, byFD, byPath, byLink func() error) error {
	if err := checkDescriptorOptions(strings.TrimPrefix(e.name, "os."), path, host.WorkingDirectory, follow); err != nil {
		return err
	}
	if path.IsFD {
		byPath = byFD
	} else if !follow {
		byPath = byLink
	}
	return e.onPath(t, host.WorkingDirectory, func(*host.Place) error { return unix.ENOTSUP }, byPath, path)
}

// getxattr returns the value of an extended attribute.
//
//py:function posix.getxattr(path, attribute, *, follow_symlinks=True)
func getxattr(t *object.Thread, path oscall.Target, name oscall.Path, follow bool) (*object.Bytes, error) {
	return oscall.Fill(t, largestAttribute, func(p []byte) (n int, err error) {
		err = onAttributes(t, audit("os.getxattr", path.Object, name.Object), &path.Path, follow,
			func() (err error) { n, err = unix.Fgetxattr(path.FD, name.Name, p); return err },
			func() (err error) { n, err = unix.Getxattr(path.Name, name.Name, p); return err },
			func() (err error) { n, err = unix.Lgetxattr(path.Name, name.Name, p); return err })
		return n, err
	})
}

// setxattr sets an extended attribute.
//
//py:function posix.setxattr(path, attribute, value, flags=0, *, follow_symlinks=True)
func setxattr(t *object.Thread, path oscall.Target, name oscall.Path, value []byte, flags int32, follow bool) error {
	e := audit("os.setxattr", path.Object, name.Object, object.CopyBytes(value).Value(), intValue(flags))
	return onAttributes(t, e, &path.Path, follow,
		func() error { return unix.Fsetxattr(path.FD, name.Name, value, int(flags)) },
		func() error { return unix.Setxattr(path.Name, name.Name, value, int(flags)) },
		func() error { return unix.Lsetxattr(path.Name, name.Name, value, int(flags)) })
}

// removexattr removes an extended attribute.
//
//py:function posix.removexattr(path, attribute, *, follow_symlinks=True)
func removexattr(t *object.Thread, path oscall.Target, name oscall.Path, follow bool) error {
	return onAttributes(t, audit("os.removexattr", path.Object, name.Object), &path.Path, follow,
		func() error { return unix.Fremovexattr(path.FD, name.Name) },
		func() error { return unix.Removexattr(path.Name, name.Name) },
		func() error { return unix.Lremovexattr(path.Name, name.Name) })
}

// listxattr returns the names of a file's extended attributes.
//
//py:function posix.listxattr(path=None, *, follow_symlinks=True)
func listxattr(t *object.Thread, path oscall.OptionalTarget, follow bool) (*object.List, error) {
	list, err := oscall.Fill(t, largestAttribute, func(p []byte) (n int, err error) {
		err = onAttributes(t, audit("os.listxattr", path.Object), &path.Path, follow,
			func() (err error) { n, err = unix.Flistxattr(path.FD, p); return err },
			func() (err error) { n, err = unix.Listxattr(path.Name, p); return err },
			func() (err error) { n, err = unix.Llistxattr(path.Name, p); return err })
		return n, err
	})
	var names []object.Value
	for name := range strings.FieldsFuncSeq(list.Text(), func(c rune) bool { return c == 0 }) {
		names = append(names, oscall.Decode(name))
	}
	return object.NewList(names...), err
}
