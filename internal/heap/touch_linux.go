package heap

import "golang.org/x/sys/unix"

// populate is only advice, which changes no contents, so a refusal does not matter.
func populate(address, size uintptr) {
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, address, size, unix.MADV_POPULATE_WRITE)
}
