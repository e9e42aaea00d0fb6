package host

import (
	"slices"
	"sync"
	_ "unsafe" // for go:linkname

	"golang.org/x/sys/unix"
)

// reserved lists the descriptors that this package keeps for itself.
var reserved struct {
	sync.Mutex
	fds []int
}

// reserve takes ownership of fd and returns its new number. It is moved out
// of the way because programs expect the low numbers to be theirs.
func reserve(fd int) int {
	const floor = 48 // below 64, where the kernel's table first has to grow
	if high, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, floor); err == nil {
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
