package resident

import "syscall"

const populateWrite = 23 // MADV_POPULATE_WRITE, which package syscall lacks

func populate(address, size uintptr) {
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, address, size, populateWrite)
}
