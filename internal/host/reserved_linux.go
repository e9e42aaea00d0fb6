package host

import (
	"slices"
	"sync"
	"time"
	_ "unsafe" // for go:linkname

	"golang.org/x/sys/unix"
)

// lowDescriptors is how many numbers are left to programs. Each costs two system calls at start-up.
const lowDescriptors = 24

// reserved lists the descriptors that this package keeps for itself.
var reserved struct {
	sync.Mutex
	fds []int
}

// reserve takes ownership of fd and returns its new number. It is moved out
// of the way because programs expect the low numbers to be theirs.
func reserve(fd int) int {
	if high, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, lowDescriptors); err == nil {
		_ = unix.Close(fd)
		fd = high
	}
	reserved.Lock()
	defer reserved.Unlock()
	reserved.fds = append(reserved.fds, fd)
	return fd
}

// release closes a descriptor that reserve returned.
func release(fd int) {
	reserved.Lock()
	defer reserved.Unlock()
	reserved.fds = slices.DeleteFunc(reserved.fds, func(other int) bool { return other == fd })
	_ = unix.Close(fd)
}

// IsReserved reports whether fd belongs to Go's poller or to a Waker.
// Closing or replacing such a descriptor would end the process.
func IsReserved(fd int) bool {
	if fd >= 0 && isPollDescriptor(uintptr(fd)) {
		return true
	}
	reserved.Lock()
	defer reserved.Unlock()
	return slices.Contains(reserved.fds, fd)
}

// Go promises to keep this name and signature: see go.dev/issue/67401.
//
//go:linkname isPollDescriptor internal/poll.IsPollDescriptor
func isPollDescriptor(fd uintptr) bool

// VacateLowDescriptors moves Go's runtime out of the numbers that programs expect
// to be theirs. Only a program that owns its process may call it, before it opens
// anything, and it must have set updatemaxprocs=0 so that Go is done with its files.
func VacateLowDescriptors() {
	// Go's cgroup files, of which there are at most two, took the lowest numbers that were free.
	for fd, left := 3, 2; left > 0 && fd < lowDescriptors; fd++ {
		flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
		if err == nil && flags&unix.FD_CLOEXEC == 0 {
			continue // it was inherited
		} else if left--; err == nil && !IsReserved(fd) {
			closeQuietly(fd)
		}
	}
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) != nil || limit.Cur < 2*lowDescriptors {
		return // Go aborts if its poller finds no room
	}
	// The poller takes the lowest free numbers when the first timer starts.
	for {
		filler, err := unix.FcntlInt(0, unix.F_DUPFD_CLOEXEC, 0)
		if err != nil {
			return
		}
		defer closeQuietly(filler)
		if filler >= lowDescriptors-1 {
			time.AfterFunc(time.Hour, func() {}).Stop()
			return
		}
	}
}
