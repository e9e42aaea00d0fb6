package posix

import (
	"math"
	"math/big"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
)

var (
	// The status of a file. As items its times are whole seconds; as attributes they have fractions.
	statResultType = structseq.Define("os.stat_result", "st_mode st_ino st_dev st_nlink st_uid st_gid st_size ~st_atime ~st_mtime ~st_ctime "+
		"| st_atime st_mtime st_ctime st_atime_ns st_mtime_ns st_ctime_ns st_blksize st_blocks st_rdev")
	// The status of a file system.
	statVFSResultType = structseq.Define("os.statvfs_result",
		"f_bsize f_frsize f_blocks f_bfree f_bavail f_files f_ffree f_favail f_flag f_namemax | f_fsid")
)

func statResult(st *unix.Stat_t) object.Value {
	n, u := object.Int64, object.Uint64
	seconds := func(ts unix.Timespec) object.Value { return object.Float(float64(ts.Sec) + float64(ts.Nsec)*1e-9) }
	return structseq.New(statResultType,
		n(int64(st.Mode)), u(st.Ino), u(st.Dev), unsigned(st.Nlink), unsigned(st.Uid), unsigned(st.Gid), n(st.Size),
		n(st.Atim.Sec), n(st.Mtim.Sec), n(st.Ctim.Sec), seconds(st.Atim), seconds(st.Mtim), seconds(st.Ctim),
		nanoseconds(st.Atim), nanoseconds(st.Mtim), nanoseconds(st.Ctim), unsigned(st.Blksize), n(st.Blocks), u(st.Rdev))
}

// unsigned converts a field whose width depends on the processor.
func unsigned[T uint32 | uint64 | int32 | int64](n T) object.Value { return object.Uint64(uint64(n)) }

func nanoseconds(ts unix.Timespec) object.Value {
	if limit := int64(math.MaxInt64/int(1e9)) - 1; -limit < ts.Sec && ts.Sec < limit {
		return object.Int64(ts.Nano())
	}
	n := big.NewInt(ts.Sec)
	return object.IntFromBig(n.Add(n.Mul(n, big.NewInt(1e9)), big.NewInt(ts.Nsec)))
}

// checkDescriptorOptions rejects the options that mean nothing for an open file.
func checkDescriptorOptions(function string, path *oscall.Path, dir oscall.DirFD, follow bool) error {
	switch {
	case path.IsFD && dir.Given():
		return object.ValueError.Errorf("%s: can't specify both dir_fd and fd", function)
	case path.IsFD && !follow:
		return object.ValueError.Errorf("%s: cannot use fd and follow_symlinks together", function)
	}
	return nil
}

func followFlag(follow bool) int {
	if follow {
		return 0
	}
	return unix.AT_SYMLINK_NOFOLLOW
}

// stat returns the status of a file.
//
//py:function posix.stat(path, *, dir_fd=None, follow_symlinks=True)
func stat(t *object.Thread, path oscall.Target, dir oscall.DirFD, follow bool) (object.Value, error) {
	if err := checkDescriptorOptions("stat", &path.Path, dir, follow); err != nil {
		return object.Null, err
	}
	var st unix.Stat_t
	h := t.Interp.Host
	err := oscall.Try(t, func() error {
		if path.IsFD {
			h.FlushDirty()
			return h.Fstat(path.FD, &st)
		}
		return h.Stat(int(dir), path.Name, follow, &st)
	})
	if err != nil {
		return object.Null, oscall.Error(t, err, &path.Path)
	}
	return statResult(&st), nil
}

// lstat is stat without following a symbolic link.
//
//py:function posix.lstat(path, *, dir_fd=None)
func lstat(t *object.Thread, path oscall.Path, dir oscall.DirFD) (object.Value, error) {
	return stat(t, oscall.Target{Path: path}, dir, false)
}

func openFile(fd int) oscall.Target { return oscall.Target{Path: oscall.Path{FD: fd, IsFD: true}} }

// fstat returns the status of an open file.
//
//py:function posix.fstat(fd)
func fstat(t *object.Thread, fd int32) (object.Value, error) {
	return stat(t, openFile(int(fd)), host.WorkingDirectory, true)
}

// access reports whether the user may use a file in the given ways.
//
//py:function posix.access(path, mode, *, dir_fd=None, effective_ids=False, follow_symlinks=True)
func access(t *object.Thread, path oscall.Path, mode int32, dir oscall.DirFD, effective, follow bool) (bool, error) {
	flags := followFlag(follow)
	if effective {
		flags |= unix.AT_EACCESS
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
