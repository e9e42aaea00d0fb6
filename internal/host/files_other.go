//go:build !linux

package host

import (
	"io"
	"io/fs"
	"os"
	"syscall"
)

// A Status describes a file. Package os tells only its kind, permissions, size and time of modification.
type Status struct {
	Mode, Uid, Gid        uint32
	Ino, Dev, Rdev, Nlink uint64
	Size, Blksize, Blocks int64
	Atim, Mtim, Ctim      Timespec
}

// A Timespec is one of the times in a Status.
type Timespec struct{ Sec, Nsec int64 }

// CloseOnExec is the flag that Open always adds. Package os needs none.
const CloseOnExec = 0

const openDirectory = os.O_RDONLY

// atPath makes a call that takes a path, which package os cannot resolve against a descriptor.
func atPath[T any](dirFD int, path string, call func(string) (T, error)) (result T, err error) {
	if dirFD != WorkingDirectory {
		return result, syscall.ENOTSUP
	}
	result, err = call(path)
	return result, Errno(err)
}

func sysOpen(dirFD int, path string, flags int, mode uint32) (int, error) {
	file, err := atPath(dirFD, path, func(path string) (*os.File, error) { return os.OpenFile(path, flags, fs.FileMode(mode).Perm()) })
	if err != nil {
		return -1, err
	}
	return addDescriptor(file), nil
}

func sysStat(dirFD int, path string, followSymlinks bool, st *Status) error {
	stat := os.Lstat
	if followSymlinks {
		stat = os.Stat
	}
	info, err := atPath(dirFD, path, stat)
	if err == nil {
		*st = statusOf(info)
	}
	return err
}

func sysReadlink(dirFD int, path string) (string, error) { return atPath(dirFD, path, os.Readlink) }

func sysMkdir(dirFD int, path string, mode uint32) error {
	_, err := atPath(dirFD, path, func(path string) (any, error) { return nil, os.Mkdir(path, fs.FileMode(mode).Perm()) })
	return err
}

func readFile(path string) ([]byte, error) { return atPath(WorkingDirectory, path, os.ReadFile) }

func readEntries(fd int) ([]DirEntry, error) {
	listed, err := withFile(fd, func(file *os.File) ([]fs.DirEntry, error) { return file.ReadDir(0) })
	entries := make([]DirEntry, len(listed))
	for i, entry := range listed {
		entries[i] = DirEntry{Name: entry.Name(), Kind: uint8(kindOf(entry.Type()) >> KindShift)}
	}
	return entries, err
}

// KeepContents takes over a file, to read until the process ends.
func KeepContents(file *os.File, _ int64) (io.ReaderAt, error) { return file, nil }
