//go:build linux && (amd64 || arm64) && gc && !go1.27 && !race && !msan && !asan

package native

import "syscall"

func reserve(size int) ([]byte, error) {
	return syscall.Mmap(-1, 0, size, syscall.PROT_NONE, syscall.MAP_PRIVATE|syscall.MAP_ANON|syscall.MAP_NORESERVE)
}

// publish writes code into unused pages and makes them executable. They are never both at once.
func publish(pages []byte, at int, code []byte) error {
	if err := syscall.Mprotect(pages, syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		return err
	}
	copy(pages[at:], code)
	// No core can fetch from the pages until they are executable, so none has to be interrupted.
	syncInstructions(pages[at:][:len(code)])
	return syscall.Mprotect(pages, syscall.PROT_READ|syscall.PROT_EXEC)
}

// discard gives the memory behind the pages back to the system.
func discard(pages []byte) error {
	if err := syscall.Mprotect(pages, syscall.PROT_NONE); err != nil {
		return err
	}
	return syscall.Madvise(pages, syscall.MADV_DONTNEED)
}
