package host

import (
	"errors"
	"io/fs"
	"runtime"
	"syscall"
)

// These put what the packages os and fs report in the kernel's terms.

// Errno returns the number behind an error of package os, or nil for nil.
func Errno(err error) error {
	errno, numbered := errors.AsType[syscall.Errno](err)
	switch {
	case err == nil:
		return nil
	case numbered && runtime.GOOS != "windows": // whose own numbers are not those of errno
		return errno
	case errors.Is(err, fs.ErrNotExist):
		return syscall.ENOENT
	case errors.Is(err, fs.ErrExist):
		return syscall.EEXIST
	case errors.Is(err, fs.ErrPermission):
		return syscall.EACCES
	case numbered:
		return errno
	}
	return syscall.EINVAL
}

func statusOf(info fs.FileInfo) Status {
	modified := Timespec{Sec: max(info.ModTime().Unix(), 0), Nsec: int64(info.ModTime().Nanosecond())}
	return Status{
		Mode: kindOf(info.Mode()) | uint32(info.Mode().Perm()), Nlink: 1, Size: info.Size(),
		Atim: modified, Mtim: modified, Ctim: modified,
	}
}

func kindOf(mode fs.FileMode) uint32 {
	switch {
	case mode.IsRegular():
		return ModeRegular
	case mode.IsDir():
		return ModeDirectory
	case mode&fs.ModeSymlink != 0:
		return ModeLink
	case mode&fs.ModeDevice != 0:
		return ModeDevice
	}
	return ModePipe
}
