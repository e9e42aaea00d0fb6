//go:build !linux

package host

import (
	"crypto/rand"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"syscall"
)

// descriptors numbers the open files, since package os has only objects. A free number holds nil.
var descriptors = struct {
	sync.Mutex
	files []*os.File
}{files: []*os.File{os.Stdin, os.Stdout, os.Stderr}}

// addDescriptor gives a file the lowest free number.
func addDescriptor(file *os.File) int {
	descriptors.Lock()
	defer descriptors.Unlock()
	if fd := slices.Index(descriptors.files, nil); fd >= 0 {
		descriptors.files[fd] = file
		return fd
	}
	descriptors.files = append(descriptors.files, file)
	return len(descriptors.files) - 1
}

func withFile[T any](fd int, call func(*os.File) (T, error)) (result T, err error) {
	var file *os.File
	descriptors.Lock()
	if 0 <= fd && fd < len(descriptors.files) {
		file = descriptors.files[fd]
	}
	descriptors.Unlock()
	if file == nil {
		return result, syscall.EBADF
	}
	if result, err = call(file); err == io.EOF {
		err = nil
	}
	return result, Errno(err)
}

func sysRead(_ *Waker, fd int, p []byte) (int, error) {
	return withFile(fd, func(file *os.File) (int, error) { return file.Read(p) })
}

func sysWrite(_ *Waker, fd int, p []byte) (int, error) {
	return withFile(fd, func(file *os.File) (int, error) { return file.Write(p) })
}

func sysSeek(fd int, offset int64, whence int) (int64, error) {
	return withFile(fd, func(file *os.File) (int64, error) { return file.Seek(offset, whence) })
}

func sysFstat(fd int, st *Status) error {
	info, err := withFile(fd, (*os.File).Stat)
	if err == nil {
		*st = statusOf(info)
	}
	return err
}

func sysFtruncate(fd int, size int64) error {
	_, err := withFile(fd, func(file *os.File) (any, error) { return nil, file.Truncate(size) })
	return err
}

// sysSetInheritable accepts only what is so already: no child inherits anything.
func sysSetInheritable(_ int, inheritable bool) error {
	if inheritable {
		return syscall.ENOTSUP
	}
	return nil
}

// sysIsTerminal takes any character device for a terminal, but for the null device.
func sysIsTerminal(fd int) bool {
	info, err := withFile(fd, (*os.File).Stat)
	if err != nil || info.Mode()&fs.ModeCharDevice == 0 {
		return false
	}
	null, err := os.Stat(os.DevNull)
	return err != nil || !os.SameFile(info, null)
}

func sysClose(fd int) error {
	_, err := withFile(fd, func(file *os.File) (any, error) {
		descriptors.Lock()
		descriptors.files[fd] = nil
		descriptors.Unlock()
		return nil, file.Close()
	})
	return err
}

// Only sockets and their selectors are given to Own, and they exist only on Linux.
func sysMove(int, int) error { return syscall.ENOTSUP }
func sysDisable(int) error   { return syscall.ENOTSUP }

// VacateLowDescriptors has nothing to do, because Go's own files have no numbers here.
func VacateLowDescriptors() {}

// Random fills p from the system's generator. It reveals nothing, so it needs no grant.
func Random(p []byte) error {
	_, err := rand.Read(p)
	return err
}
