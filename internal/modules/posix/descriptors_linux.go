package posix

import (
	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// closeRange closes the descriptors from fd_low up to but not including fd_high, ignoring errors.
//
//py:function posix.closerange(fd_low, fd_high, /)
func closeRange(t *object.Thread, low, high int32) error {
	return oscall.Do(t, host.Files, func() error { return t.Interp.Host.CloseRange(int(low), int(high)) })
}

func control(t *object.Thread, fd int32, command, argument int) (int, error) {
	return oscall.Get(t, host.Files, func() (int, error) { return unix.FcntlInt(uintptr(fd), command, argument) })
}

// dup returns a copy of a descriptor, which children do not inherit.
//
//py:function posix.dup(fd, /)
func dup(t *object.Thread, fd int32) (int, error) { return control(t, fd, unix.F_DUPFD_CLOEXEC, 0) }

// dup2 makes fd2 a copy of fd, and returns it.
//
//py:function posix.dup2(fd, fd2, inheritable=True)
func dup2(t *object.Thread, fd, target int32, inheritable bool) (int32, error) {
	return target, oscall.Do(t, host.Files, func() error { return t.Interp.Host.Dup2(int(fd), int(target), inheritable) })
}

// getInheritable reports whether children inherit a descriptor.
//
//py:function posix.get_inheritable(fd, /)
func getInheritable(t *object.Thread, fd int32) (bool, error) {
	flags, err := control(t, fd, unix.F_GETFD, 0)
	return flags&unix.FD_CLOEXEC == 0, err
}

// setInheritable says whether children inherit a descriptor.
//
//py:function posix.set_inheritable(fd, inheritable, /)
func setInheritable(t *object.Thread, fd, inheritable int32) error {
	return oscall.Error(t, t.Interp.Host.SetInheritable(int(fd), inheritable != 0))
}

// getBlocking reports whether reads and writes of a descriptor wait.
//
//py:function posix.get_blocking(fd, /)
func getBlocking(t *object.Thread, fd int32) (bool, error) {
	flags, err := control(t, fd, unix.F_GETFL, 0)
	return flags&unix.O_NONBLOCK == 0, err
}

// setBlocking says whether reads and writes of a descriptor wait.
//
//py:function posix.set_blocking(fd, blocking, /)
func setBlocking(t *object.Thread, fd int32, blocking bool) error {
	return oscall.Do(t, host.Files, func() error { return unix.SetNonblock(int(fd), !blocking) })
}

// pipe returns the reading and the writing end of a new pipe.
//
//py:function posix.pipe()
func pipe(t *object.Thread) (*object.Tuple, error) { return pipe2(t, unix.O_CLOEXEC) }

// pipe2 is pipe with the flags O_NONBLOCK and O_CLOEXEC to choose.
//
//py:function posix.pipe2(flags, /)
func pipe2(t *object.Thread, flags int32) (*object.Tuple, error) {
	if err := oscall.Require(t, host.Files); err != nil {
		return nil, err
	}
	var ends [2]int
	err := oscall.TryOpening(t, func() error { return unix.Pipe2(ends[:], int(flags)) })
	return oscall.Ints(ends[:]...), oscall.Error(t, err)
}

// pread is read at an offset, leaving the position alone.
//
//py:function posix.pread(fd, length, offset, /)
func pread(t *object.Thread, fd int32, size, offset int) (*object.Bytes, error) {
	return readBytes(t, host.Files, size, func(p []byte) (int, error) { return unix.Pread(int(fd), p, int64(offset)) })
}

// pwrite is write at an offset, leaving the position alone.
//
//py:function posix.pwrite(fd, data, offset, /)
func pwrite(t *object.Thread, fd int32, data []byte, offset int) (int, error) {
	return oscall.Get(t, host.Files, func() (int, error) { return unix.Pwrite(int(fd), data, int64(offset)) })
}

func vectored(t *object.Thread, buffers object.Value, flags object.BufferFlags, call func([][]byte) (int, error)) (n int, err error) {
	if !buffers.IsSequence() {
		return 0, object.TypeError.Errorf("the buffers must be a sequence")
	}
	err = oscall.WithBuffers(t, buffers, flags, func(data [][]byte) error {
		n, err = oscall.Get(t, host.Files, func() (int, error) { return call(data) })
		return err
	})
	return n, err
}

// readv fills several buffers from a descriptor, and returns the number of bytes.
//
//py:function posix.readv(fd, buffers, /)
func readv(t *object.Thread, fd int32, buffers object.Value) (int, error) {
	return vectored(t, buffers, object.BufferWritable, func(data [][]byte) (int, error) {
		if err := t.Waker.UntilReady(int(fd), unix.POLLIN); err != nil {
			return 0, err
		}
		return unix.Readv(int(fd), data)
	})
}

// preadv is readv at an offset, leaving the position alone.
//
//py:function posix.preadv(fd, buffers, offset, flags=0, /)
func preadv(t *object.Thread, fd int32, buffers object.Value, offset int, flags int32) (int, error) {
	return vectored(t, buffers, object.BufferWritable, func(data [][]byte) (int, error) {
		return unix.Preadv2(int(fd), data, int64(offset), int(flags))
	})
}

// writev writes several buffers to a descriptor, and returns how many bytes it took.
//
//py:function posix.writev(fd, buffers, /)
func writev(t *object.Thread, fd int32, buffers object.Value) (int, error) {
	written := 0
	return vectored(t, buffers, object.BufferSimple, func(data [][]byte) (int, error) {
		n, err := t.Interp.Host.Writev(&t.Waker, int(fd), data, written)
		written += n
		return written, err
	})
}

// pwritev is writev at an offset, leaving the position alone.
//
//py:function posix.pwritev(fd, buffers, offset, flags=0, /)
func pwritev(t *object.Thread, fd int32, buffers object.Value, offset int, flags int32) (int, error) {
	return vectored(t, buffers, object.BufferSimple, func(data [][]byte) (int, error) {
		return unix.Pwritev2(int(fd), data, int64(offset), int(flags))
	})
}

// An optionalOffset is a parameter for which None means the descriptor's own position.
type optionalOffset struct{ at *int64 }

// FromPython converts an argument.
func (o *optionalOffset) FromPython(t *object.Thread, v object.Value) error {
	if v.IsNone() {
		return nil
	}
	offset, err := t.ToInt(v)
	o.at = new(int64(offset))
	return err
}

// sendfile copies bytes from one descriptor to another, and returns how many.
//
//py:function posix.sendfile(out_fd, in_fd, offset, count)
func sendfile(t *object.Thread, to, from int32, offset optionalOffset, count int) (int, error) {
	return copyInKernel(t, func() (int, error) { return unix.Sendfile(int(to), int(from), offset.at, count) })
}

// copyInKernel makes a call that may wait for either of two descriptors.
func copyInKernel[Count int | int64](t *object.Thread, call func() (Count, error)) (n Count, err error) {
	err = oscall.Do(t, host.Files, func() error {
		return t.Waker.Interruptible(func() (err error) {
			n, err = call()
			return err
		})
	})
	return n, err
}

func checkCount(count int) error {
	if count < 0 {
		return object.ValueError.Errorf("negative value not allowed for 'count' parameter")
	}
	return nil
}

// copyFileRange copies bytes from one file to another, and returns how many.
//
//py:function posix.copy_file_range(src, dst, count, offset_src=None, offset_dst=None)
func copyFileRange(t *object.Thread, from, to int32, count int, fromOffset, toOffset optionalOffset) (int, error) {
	if err := checkCount(count); err != nil {
		return 0, err
	}
	return oscall.Get(t, host.Files, func() (int, error) {
		return unix.CopyFileRange(int(from), fromOffset.at, int(to), toOffset.at, count, 0)
	})
}

// splice moves bytes to or from a pipe, and returns how many.
//
//py:function posix.splice(src, dst, count, offset_src=None, offset_dst=None, flags=0)
func splice(t *object.Thread, from, to int32, count int, fromOffset, toOffset optionalOffset, flags int32) (int64, error) {
	if err := checkCount(count); err != nil {
		return 0, err
	}
	return copyInKernel(t, func() (int64, error) {
		return unix.Splice(int(from), fromOffset.at, int(to), toOffset.at, count, int(flags))
	})
}

// fsync has an open file written to its disk.
//
//py:function posix.fsync(fd)
func fsync(t *object.Thread, fd oscall.File) error {
	if h := t.Interp.Host; h.LocateOpen(int(fd)) != nil {
		return oscall.Do(t, checkedByHost, func() error { return h.Sync(int(fd)) })
	}
	return oscall.Do(t, host.Files, func() error { return unix.Fsync(int(fd)) })
}

// fdatasync is fsync without the metadata that reading does not need.
//
//py:function posix.fdatasync(fd)
func fdatasync(t *object.Thread, fd oscall.File) error {
	return oscall.Do(t, host.Files, func() error { return unix.Fdatasync(int(fd)) })
}

// fallocate reserves disk space for part of an open file.
//
//py:function posix.posix_fallocate(fd, offset, length, /)
func fallocate(t *object.Thread, fd int32, offset, length int) error {
	return oscall.Do(t, host.Files, func() error { return unix.Fallocate(int(fd), 0, int64(offset), int64(length)) })
}

// fadvise tells the system how part of an open file is going to be used.
//
//py:function posix.posix_fadvise(fd, offset, length, advice, /)
func fadvise(t *object.Thread, fd int32, offset, length int, advice int32) error {
	return oscall.Do(t, host.Files, func() error { return unix.Fadvise(int(fd), int64(offset), int64(length), int(advice)) })
}

// lockf locks, unlocks or tests the part of an open file that starts at its position.
//
//py:function posix.lockf(fd, command, length, /)
func lockf(t *object.Thread, fd, command int32, length int) error {
	region := unix.Flock_t{Type: unix.F_WRLCK, Whence: unix.SEEK_CUR, Len: int64(length)}
	return audit("os.lockf", intValue(fd), intValue(command), object.Int(length)).do(t, host.Files, func() error {
		switch command {
		case unix.F_ULOCK:
			region.Type = unix.F_UNLCK
			return unix.FcntlFlock(uintptr(fd), unix.F_SETLK, &region)
		case unix.F_LOCK, unix.F_TLOCK:
			return t.Waker.Lock(command == unix.F_LOCK, func() error { return unix.FcntlFlock(uintptr(fd), unix.F_SETLK, &region) })
		case unix.F_TEST:
			if err := unix.FcntlFlock(uintptr(fd), unix.F_GETLK, &region); err != nil || region.Type == unix.F_UNLCK {
				return err
			}
			return unix.EACCES
		}
		return unix.EINVAL
	})
}
