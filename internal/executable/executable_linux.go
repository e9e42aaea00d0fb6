//go:build amd64 || arm64

// Package executable turns memory into machine code that can be run.
package executable

import "syscall"

// Reserve sets addresses aside, in pages that cannot yet be used.
func Reserve(size int) ([]byte, error) {
	return syscall.Mmap(-1, 0, size, syscall.PROT_NONE, syscall.MAP_PRIVATE|syscall.MAP_ANON|syscall.MAP_NORESERVE)
}

// Publish writes code into unused pages and makes them executable. They are never both at once.
func Publish(pages []byte, at int, code []byte) error {
	if err := syscall.Mprotect(pages, syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		return err
	}
	copy(pages[at:], code)
	// No core can fetch from the pages until they are executable, so none has to be interrupted.
	syncInstructions(pages[at:][:len(code)])
	return syscall.Mprotect(pages, syscall.PROT_READ|syscall.PROT_EXEC)
}

// Discard gives the memory behind the pages back to the system.
func Discard(pages []byte) error {
	if err := syscall.Mprotect(pages, syscall.PROT_NONE); err != nil {
		return err
	}
	return syscall.Madvise(pages, syscall.MADV_DONTNEED)
}
