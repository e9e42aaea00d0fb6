package posix

import (
	"math"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
)

// The status of a file system.
var statVFSResultType = structseq.Define("os.statvfs_result",
	"f_bsize f_frsize f_blocks f_bfree f_bavail f_files f_ffree f_favail f_flag f_namemax | f_fsid")

func followFlag(follow bool) int {
	if follow {
		return 0
	}
	return unix.AT_SYMLINK_NOFOLLOW
}

// access reports whether the user may use a file in the given ways.
//
//py:function posix.access(path, mode, *, dir_fd=None, effective_ids=False, follow_symlinks=True)
func access(t *object.Thread, path oscall.Path, mode int32, dir oscall.DirFD, effective, follow bool) (bool, error) {
	flags := followFlag(follow)
	if effective {
		flags |= unix.AT_EACCESS
	}
	if place := locate(t, dir, &path); place != nil {
		return place.Access(uint32(mode)) == nil, nil
	}
	err := oscall.Do(t, host.Files, func() error { return unix.Faccessat(int(dir), path.Name, uint32(mode), flags) })
	return err == nil, object.Suppress(err, object.OSError)
}

func describeFileSystem(path *oscall.Path) (st unix.Statfs_t, err error) {
	if path.IsFD {
		err = unix.Fstatfs(path.FD, &st)
	} else {
		err = unix.Statfs(path.Name, &st)
	}
	return st, err
}

// statvfs returns the status of the file system that holds a file.
//
//py:function posix.statvfs(path)
func statvfs(t *object.Thread, path oscall.Target) (object.Value, error) {
	const flagsAreValid = 0x20
	st, err := oscall.Get(t, host.Files, func() (unix.Statfs_t, error) { return describeFileSystem(&path.Path) }, &path.Path)
	n, u := object.Int64, object.Uint64
	return structseq.New(statVFSResultType, n(st.Bsize), n(st.Frsize), u(st.Blocks), u(st.Bfree), u(st.Bavail), u(st.Files),
		u(st.Ffree), u(st.Ffree), n(st.Flags&^flagsAreValid), n(st.Namelen),
		u(uint64(uint32(st.Fsid.Val[1]))<<32|uint64(uint32(st.Fsid.Val[0])))), err
}

// fstatvfs is statvfs for an open file.
//
//py:function posix.fstatvfs(fd, /)
func fstatvfs(t *object.Thread, fd int32) (object.Value, error) { return statvfs(t, openFile(int(fd))) }

// A device is a parameter that takes a device number or a part of one, or -1 for none.
type device uint64

const noDevice = math.MaxUint64

// FromPython converts an argument.
func (d *device) FromPython(t *object.Thread, v object.Value) error {
	v, err := t.Index(v)
	switch {
	case err != nil:
		return err
	case v == object.Int(-1):
		*d = noDevice
	case v.Big().IsUint64():
		*d = device(v.Big().Uint64())
	default:
		return object.OverflowError.Errorf("Python int too large to convert to C unsigned long")
	}
	return nil
}

// major returns the major part of a device number.
//
//py:function posix.major(device, /)
func major(d device) int {
	if d == noDevice {
		return -1
	}
	return int(unix.Major(uint64(d)))
}

// minor returns the minor part of a device number.
//
//py:function posix.minor(device, /)
func minor(d device) int {
	if d == noDevice {
		return -1
	}
	return int(unix.Minor(uint64(d)))
}

// makedev returns the device number with these parts.
//
//py:function posix.makedev(major, minor, /)
func makedev(major, minor device) (object.Value, error) {
	if major != noDevice && major > math.MaxUint32 || minor != noDevice && minor > math.MaxUint32 {
		return object.Null, object.OverflowError.Errorf("Python int too large to convert to C unsigned int")
	}
	if d := unix.Mkdev(uint32(major), uint32(minor)); d != noDevice {
		return object.Uint64(d), nil
	}
	return object.Int(-1), nil
}
