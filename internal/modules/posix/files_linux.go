package posix

import (
	"math/big"
	"time"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// chdir changes the working directory.
//
//py:function posix.chdir(path)
func chdir(t *object.Thread, path oscall.Target) error {
	return audit("os.chdir", path.Object).onPath(t, host.WorkingDirectory, (*host.Place).Chdir, func() error {
		if path.IsFD {
			return unix.Fchdir(path.FD)
		}
		return unix.Chdir(path.Name)
	}, &path.Path)
}

// fchdir makes an open directory the working one.
//
//py:function posix.fchdir(fd)
func fchdir(t *object.Thread, fd oscall.File) error {
	return audit("os.chdir", object.Int(int(fd))).do(t, host.Files, func() error { return unix.Fchdir(int(fd)) })
}

// chroot changes the root directory.
//
//py:function posix.chroot(path)
func chroot(t *object.Thread, path oscall.Path) error {
	return oscall.Do(t, host.Files|host.Processes, func() error { return unix.Chroot(path.Name) }, &path)
}

// rmdir removes an empty directory.
//
//py:function posix.rmdir(path, *, dir_fd=None)
func rmdir(t *object.Thread, path oscall.Path, dir oscall.DirFD) error {
	return audit("os.rmdir", path.Object, dir.Value()).onPath(t, dir, (*host.Place).Rmdir, func() error {
		return unix.Unlinkat(int(dir), path.Name, unix.AT_REMOVEDIR)
	}, &path)
}

// unlink removes a file.
//
//py:function posix.unlink(path, *, dir_fd=None)
//py:function posix.remove(path, *, dir_fd=None)
func unlink(t *object.Thread, path oscall.Path, dir oscall.DirFD) error {
	return audit("os.remove", path.Object, dir.Value()).onPath(t, dir, (*host.Place).Unlink, func() error {
		return unix.Unlinkat(int(dir), path.Name, 0)
	}, &path)
}

// rename gives a file or directory another name, replacing any file that has it.
//
//py:function posix.rename(src, dst, *, src_dir_fd=None, dst_dir_fd=None)
//py:function posix.replace(src, dst, *, src_dir_fd=None, dst_dir_fd=None)
func rename(t *object.Thread, from, to oscall.Path, fromDir, toDir oscall.DirFD) error {
	mounted := func(p *host.Place) error { return p.Rename(int(toDir), to.Name) }
	return audit("os.rename", from.Object, to.Object, fromDir.Value(), toDir.Value()).onPath(t, fromDir, mounted, func() error {
		return unix.Renameat(int(fromDir), from.Name, int(toDir), to.Name)
	}, &from, &to)
}

// link gives a file one more name.
//
//py:function posix.link(src, dst, *, src_dir_fd=None, dst_dir_fd=None, follow_symlinks=True)
func link(t *object.Thread, from, to oscall.Path, fromDir, toDir oscall.DirFD, follow bool) error {
	flags := 0
	if follow {
		flags = unix.AT_SYMLINK_FOLLOW
	}
	return audit("os.link", from.Object, to.Object, fromDir.Value(), toDir.Value()).do(t, host.Files, func() error {
		return unix.Linkat(int(fromDir), from.Name, int(toDir), to.Name, flags)
	}, &from, &to)
}

// symlink makes dst a symbolic link to src.
//
//py:function posix.symlink(src, dst, target_is_directory=False, *, dir_fd=None)
func symlink(t *object.Thread, target, path oscall.Path, _ bool, dir oscall.DirFD) error {
	return audit("os.symlink", target.Object, path.Object, dir.Value()).do(t, host.Files, func() error {
		return unix.Symlinkat(target.Name, int(dir), path.Name)
	}, &target, &path)
}

// mknod makes a file of the kind that the mode says.
//
//py:function posix.mknod(path, mode=384, device=0, *, dir_fd=None)
func mknod(t *object.Thread, path oscall.Path, mode int32, number device, dir oscall.DirFD) error {
	return oscall.Do(t, host.Files, func() error { return unix.Mknodat(int(dir), path.Name, uint32(mode), int(number)) })
}

// mkfifo makes a named pipe.
//
//py:function posix.mkfifo(path, mode=438, *, dir_fd=None)
func mkfifo(t *object.Thread, path oscall.Path, mode int32, dir oscall.DirFD) error {
	return mknod(t, path, mode|unix.S_IFIFO, 0, dir)
}

// chmod changes the permissions of a file.
//
//py:function posix.chmod(path, mode, *, dir_fd=None, follow_symlinks=True)
func chmod(t *object.Thread, path oscall.Target, mode int32, dir oscall.DirFD, follow bool) error {
	unsupported, mounted := false, func(p *host.Place) error { return p.Chmod(uint32(mode)) }
	err := audit("os.chmod", path.Object, intValue(mode), dir.Value()).onPath(t, dir, mounted, func() error {
		if path.IsFD {
			return unix.Fchmod(path.FD, uint32(mode))
		}
		err := unix.Fchmodat(int(dir), path.Name, uint32(mode), followFlag(follow))
		unsupported = err == unix.EOPNOTSUPP && !follow
		return err
	}, &path.Path)
	if unsupported {
		return object.NotImplementedError.Errorf("chmod: follow_symlinks unavailable on this platform")
	}
	return err
}

// fchmod changes the permissions of an open file.
//
//py:function posix.fchmod(fd, mode)
func fchmod(t *object.Thread, fd, mode int32) error {
	return audit("os.chmod", intValue(fd), intValue(mode), object.Int(-1)).do(t, host.Files, func() error {
		return unix.Fchmod(int(fd), uint32(mode))
	})
}

// chown changes the owner and the group of a file. Either stays as it is if it is -1.
//
//py:function posix.chown(path, uid, gid, *, dir_fd=None, follow_symlinks=True)
func chown(t *object.Thread, path oscall.Target, user oscall.UserID, group oscall.GroupID, dir oscall.DirFD, follow bool) error {
	if err := checkDescriptorOptions("chown", &path.Path, dir, follow); err != nil {
		return err
	}
	return audit("os.chown", path.Object, object.Int(int(user)), object.Int(int(group)), dir.Value()).do(t, host.Files, func() error {
		if path.IsFD {
			return unix.Fchown(path.FD, int(user), int(group))
		}
		return unix.Fchownat(int(dir), path.Name, int(user), int(group), followFlag(follow))
	}, &path.Path)
}

// lchown is chown without following a symbolic link.
//
//py:function posix.lchown(path, uid, gid)
func lchown(t *object.Thread, path oscall.Path, user oscall.UserID, group oscall.GroupID) error {
	return chown(t, oscall.Target{Path: path}, user, group, host.WorkingDirectory, false)
}

// fchown is chown for an open file.
//
//py:function posix.fchown(fd, uid, gid)
func fchown(t *object.Thread, fd int32, user oscall.UserID, group oscall.GroupID) error {
	return audit("os.chown", intValue(fd), object.Int(int(user)), object.Int(int(group)), object.Int(-1)).do(t, host.Files, func() error {
		return unix.Fchown(int(fd), int(user), int(group))
	})
}

// truncate sets the size of a file.
//
//py:function posix.truncate(path, length)
func truncate(t *object.Thread, path oscall.Target, length int) error {
	if path.IsFD {
		return ftruncate(t, int32(path.FD), length)
	}
	return audit("os.truncate", path.Object, object.Int(length)).do(t, host.Files, func() error {
		return unix.Truncate(path.Name, int64(length))
	}, &path.Path)
}

// umask sets the permissions that new files do not get, and returns the old setting.
//
//py:function posix.umask(mask, /)
func umask(t *object.Thread, mask int32) (int, error) {
	return oscall.Get(t, host.Files, func() (int, error) { return unix.Umask(int(mask)), nil })
}

// syncAll has the system write everything to its disks.
//
//py:function posix.sync()
func syncAll(t *object.Thread) error {
	return oscall.Do(t, host.Files, func() error { unix.Sync(); return nil })
}

// utime sets when a file was accessed and modified: to a pair in seconds, to a pair in nanoseconds, or to now.
//
//py:function posix.utime(path, times=None, *, ns=?, dir_fd=None, follow_symlinks=True)
func utime(t *object.Thread, path oscall.Target, seconds, nanos object.Value, dir oscall.DirFD, follow bool) error {
	times := []unix.Timespec{{Nsec: unix.UTIME_NOW}, {Nsec: unix.UTIME_NOW}}
	var err error
	switch {
	case !seconds.IsNone() && !nanos.IsNull():
		err = object.ValueError.Errorf("utime: you may specify either 'times' or 'ns' but not both")
	case !seconds.IsNone():
		err = readTimes(t, seconds, times, oscall.Timestamp, "'times' must be either a tuple of two ints or None")
	case !nanos.IsNull():
		err = readTimes(t, nanos, times, splitNanoseconds, "'ns' must be a tuple of two ints")
	}
	if err == nil {
		err = checkDescriptorOptions("utime", &path.Path, dir, follow)
	}
	if err != nil {
		return err
	}
	mounted := func(p *host.Place) error {
		if times[0].Nsec == unix.UTIME_NOW {
			return p.SetTimes(time.Now(), time.Now())
		}
		return p.SetTimes(time.Unix(times[0].Unix()), time.Unix(times[1].Unix()))
	}
	return audit("os.utime", path.Object, seconds, nanos.OrNone(), dir.Value()).onPath(t, dir, mounted, func() error {
		if path.IsFD {
			return host.SetFileTimes(path.FD, (*[2]unix.Timespec)(times))
		}
		return unix.UtimesNanoAt(int(dir), path.Name, times, followFlag(follow))
	}, &path.Path)
}

func readTimes(t *object.Thread, v object.Value, times []unix.Timespec,
	convert func(*object.Thread, object.Value) (int64, int64, error), problem string,
) (err error) {
	if !v.Is(object.TupleType) || object.Cast[object.Tuple](v).Len() != len(times) {
		return object.TypeError.Errorf("utime: %s", problem)
	}
	for i := 0; i < len(times) && err == nil; i++ {
		times[i].Sec, times[i].Nsec, err = convert(t, object.Cast[object.Tuple](v).At(i))
	}
	return err
}

func splitNanoseconds(t *object.Thread, v object.Value) (seconds, nanoseconds int64, err error) {
	if v, err = t.Index(v); err != nil {
		return 0, 0, err
	}
	whole, rest := new(big.Int).DivMod(v.Big(), big.NewInt(1e9), new(big.Int))
	seconds, _, err = oscall.Timestamp(t, object.IntFromBig(whole))
	return seconds, rest.Int64(), err
}
