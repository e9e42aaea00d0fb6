package host

import (
	"bytes"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// pipeAtomicSize is how much a pipe that polls as writable takes without blocking.
const pipeAtomicSize = 4096

func sysRead(w *Waker, fd int, p []byte) (int, error) {
	if w != nil && len(p) > 0 {
		if err := w.UntilReady(fd, unix.POLLIN); err != nil {
			return 0, err
		}
	}
	n, err := unix.Read(fd, p)
	return max(n, 0), err
}

func sysWrite(w *Waker, fd int, p []byte) (int, error) {
	if w == nil || len(p) == 0 {
		n, err := unix.Write(fd, p)
		return max(n, 0), err
	}
	n, err := w.writeWithoutWaiting(fd, p)
	switch {
	case n == len(p) || err != nil && err != unix.EAGAIN:
		return n, err
	case n > 0 || len(p) > pipeAtomicSize:
		if isBlockingStream(fd) {
			return w.writeInPieces(fd, p, n)
		} else if n > 0 { // a regular file takes the rest, and a non-blocking one as much as it can
			more, _ := sysWrite(nil, fd, p[n:])
			return n + more, nil
		}
	}
	if err := w.UntilReady(fd, unix.POLLOUT); err != nil {
		return 0, err
	}
	return sysWrite(nil, fd, p)
}

// writeWithoutWaiting spares a poll. It fails with EAGAIN if it would wait, or if the file cannot promise not to.
func (w *Waker) writeWithoutWaiting(fd int, p []byte) (int, error) {
	if w.needsPolling == fd+1 {
		return 0, unix.EAGAIN
	}
	n, err := unix.Pwritev2(fd, [][]byte{p}, -1, unix.RWF_NOWAIT)
	if err == unix.EOPNOTSUPP || err == unix.ENOSYS || err == unix.EINVAL || err == unix.EPERM { // the last from a system call filter
		w.needsPolling, err = fd+1, unix.EAGAIN
	}
	return max(n, 0), err
}

// Writev is Write for several buffers, less the bytes that an earlier call wrote before it was woken.
func (h *Host) Writev(w *Waker, fd int, buffers [][]byte, written int) (int, error) {
	if err := h.RequireDescriptor(fd); err != nil {
		return 0, err
	} else if isBlockingStream(fd) {
		return sysWrite(w, fd, bytes.Join(buffers, nil)[written:])
	} else if err := w.UntilReady(fd, unix.POLLOUT); err != nil {
		return 0, err
	}
	n, err := unix.Writev(fd, buffers)
	return max(n, 0), err
}

func sysFstat(fd int, st *Status) error { return unix.Fstat(fd, st) }

func sysFtruncate(fd int, size int64) error { return unix.Ftruncate(fd, size) }

func sysSeek(fd int, offset int64, whence int) (int64, error) { return unix.Seek(fd, offset, whence) }

func sysSetInheritable(fd int, inheritable bool) error {
	flags := unix.FD_CLOEXEC
	if inheritable {
		flags = 0
	}
	_, err := unix.FcntlInt(uintptr(fd), unix.F_SETFD, flags)
	return err
}

func sysIsTerminal(fd int) bool {
	_, err := unix.IoctlGetTermios(fd, unix.TCGETS)
	return err == nil
}

func sysClose(fd int) error {
	if IsReserved(fd) {
		return nil
	}
	return unix.Close(fd)
}

// sysMove gives what fd refers to the number target, and closes fd.
func sysMove(fd, target int) error {
	defer closeQuietly(fd)
	return unix.Dup3(fd, target, unix.O_CLOEXEC)
}

// sysDisable closes what fd refers to, but keeps the number taken. Whatever is tried with it then fails with EBADF.
func sysDisable(fd int) error {
	useless, err := unix.Open("/", unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	return sysMove(useless, fd)
}

// UntilReady waits as a read or write of fd would. It returns at once when
// that call would not wait either, and leaves it to report why.
func (w *Waker) UntilReady(fd int, event int16) error {
	if ready, err := w.WaitFor(fd, event, 0); ready || err != nil {
		return err
	}
	wrongWay := unix.O_WRONLY
	if event == unix.POLLOUT {
		wrongWay = unix.O_RDONLY
	}
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	if err != nil || flags&unix.O_NONBLOCK != 0 || flags&unix.O_ACCMODE == wrongWay {
		return err
	}
	if event == unix.POLLIN && readTimesOut(fd) {
		return nil
	}
	_, err = w.WaitFor(fd, event, Forever)
	return err
}

// readTimesOut reports whether fd is a terminal whose reads return without input.
func readTimesOut(fd int) bool {
	mode, err := unix.IoctlGetTermios(fd, unix.TCGETS)
	return err == nil && mode.Lflag&unix.ICANON == 0 && mode.Cc[unix.VMIN] == 0
}

// isBlockingStream reports whether a large write to fd could wait for a reader, and may be split.
func isBlockingStream(fd int) bool {
	var st unix.Stat_t
	if unix.Fstat(fd, &st) != nil {
		return false
	}
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFIFO:
	case unix.S_IFSOCK:
		if kind, _ := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TYPE); kind != unix.SOCK_STREAM {
			return false
		}
	default:
		return false
	}
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	return err == nil && flags&unix.O_NONBLOCK == 0
}

func (w *Waker) writeInPieces(fd int, p []byte, written int) (int, error) {
	for written < len(p) {
		n, err := w.writeWithoutWaiting(fd, p[written:])
		if err == unix.EAGAIN {
			if err = w.UntilReady(fd, unix.POLLOUT); err == nil {
				n, err = unix.Write(fd, p[written:min(written+pipeAtomicSize, len(p))])
			}
		}
		if err == ErrWoken || err != nil && written == 0 {
			return written, err
		} else if err != nil {
			break
		}
		written += n
	}
	return written, nil
}

// CloseRange closes the open descriptors from low up to, but not including, high.
func (h *Host) CloseRange(low, high int) error {
	if err := h.ObserveFiles(); err != nil {
		return err
	}
	for _, fd := range openDescriptors() {
		if low <= fd && fd < high {
			_ = h.Close(fd) // closerange ignores failures
		}
	}
	return nil
}

// Dup2 makes target a copy of fd.
func (h *Host) Dup2(fd, target int, inheritable bool) error {
	if err := h.ObserveFiles(); err != nil {
		return err
	}
	switch {
	case IsReserved(target):
		return unix.EBUSY
	case !inheritable:
		return unix.Dup3(fd, target, unix.O_CLOEXEC)
	case fd == target:
		_, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
		return err
	}
	return unix.Dup3(fd, target, 0)
}

// openDescriptors returns numbers among which are all the open descriptors.
func openDescriptors() []int {
	var fds []int
	if dir, err := unix.Open("/proc/self/fd", unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0); err == nil {
		defer closeQuietly(dir)
		entries, _ := readEntries(dir)
		for _, entry := range entries {
			if fd, err := strconv.Atoi(entry.Name); err == nil && fd != dir {
				fds = append(fds, fd)
			}
		}
		return fds
	}
	limit := unix.Rlimit{Cur: 1024}
	_ = unix.Getrlimit(unix.RLIMIT_NOFILE, &limit)
	for fd := range int(min(limit.Cur, 1<<16)) {
		fds = append(fds, fd)
	}
	return fds
}

// Random fills p from the kernel's generator. It reveals nothing, so it needs no grant.
func Random(p []byte) error {
	for len(p) > 0 {
		n, err := unix.Getrandom(p, 0)
		if err != nil && err != unix.EINTR {
			return err
		}
		p = p[max(n, 0):]
	}
	return nil
}

// SetFileTimes is futimens(3), which x/sys lacks.
func SetFileTimes(fd int, times *[2]unix.Timespec) error {
	_, _, errno := unix.Syscall6(unix.SYS_UTIMENSAT, uintptr(fd), 0, uintptr(unsafe.Pointer(times)), 0, 0, 0)
	return errorOf(errno)
}

// Lock calls attempt, which takes a lock on a file without waiting. If wait is true, it repeats that until the lock is free.
func (w *Waker) Lock(wait bool, attempt func() error) error {
	return w.Retry(Forever, func() (bool, error) {
		err := attempt()
		if wait && (err == unix.EAGAIN || err == unix.EACCES) {
			return false, nil
		}
		return true, err
	})
}

// CallWithBuffer makes a call such as fcntl(2) or ioctl(2) whose last argument points to memory.
func CallWithBuffer(call uintptr, fd int, request uintptr, buffer []byte) (int, error) {
	result, _, errno := unix.Syscall(call, uintptr(fd), request, uintptr(unsafe.Pointer(unsafe.SliceData(buffer))))
	return int(result), errorOf(errno)
}

// CallWithNumber is CallWithBuffer for a last argument that is a number.
func CallWithNumber(call uintptr, fd int, request uintptr, number int) (int, error) {
	result, _, errno := unix.Syscall(call, uintptr(fd), request, uintptr(number))
	return int(result), errorOf(errno)
}
