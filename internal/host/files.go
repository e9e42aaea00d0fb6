package host

import (
	"io"
	"os"
	"strconv"
	"sync/atomic"
	"syscall"
)

// WorkingDirectory is the dirFD that makes a path relative to the working directory. It has Linux's value.
const WorkingDirectory = -100

// The kinds of file, as they appear in a Status's Mode under the mask ModeKind.
const (
	ModeKind      = 0o170000
	ModePipe      = 0o010000
	ModeDevice    = 0o020000
	ModeDirectory = 0o040000
	ModeRegular   = 0o100000
	ModeLink      = 0o120000

	// KindShift takes a Mode to the Kind of a DirEntry.
	KindShift = 12
)

// ObserveFiles checks the Files grant and writes dirty buffers. It precedes
// every call that could see or change what a file holds.
func (h *Host) ObserveFiles() error {
	if err := h.Require(Files); err != nil {
		return err
	}
	h.FlushDirty()
	return nil
}

// Open opens a file like openat(2). The descriptor is not inherited by children.
func (h *Host) Open(dirFD int, path string, flags int, mode uint32) (int, error) {
	if p := h.Locate(dirFD, path); p != nil {
		return p.open(flags, mode)
	}
	if err := h.ObserveFiles(); err != nil {
		return -1, err
	}
	return sysOpen(dirFD, path, flags, mode)
}

// Stat describes a file like fstatat(2).
func (h *Host) Stat(dirFD int, path string, followSymlinks bool, st *Status) error {
	if p := h.Locate(dirFD, path); p != nil {
		return p.Stat(followSymlinks, st)
	}
	if err := h.ObserveFiles(); err != nil {
		return err
	}
	return sysStat(dirFD, path, followSymlinks, st)
}

// Getwd returns the working directory.
func (h *Host) Getwd() (string, error) {
	if !h.Allows(Files) {
		return h.ownDirectory(), nil
	}
	return syscall.Getwd()
}

// Readlink returns the target of a symbolic link.
func (h *Host) Readlink(dirFD int, path string) (string, error) {
	if p := h.Locate(dirFD, path); p != nil {
		return p.readlink()
	}
	if err := h.Require(Files); err != nil {
		return "", err
	}
	return sysReadlink(dirFD, path)
}

// ReadFile returns all that a file holds. It suits files that do not block, such as source code.
func (h *Host) ReadFile(path string) ([]byte, error) {
	if p := h.Locate(WorkingDirectory, path); p != nil {
		return p.readFile()
	}
	if err := h.ObserveFiles(); err != nil {
		return nil, err
	}
	return readFile(path)
}

var temporaryFiles atomic.Uint32

// ReplaceFile writes a file under another name and then renames it, so that
// readers and rival writers see all of one version.
func (h *Host) ReplaceFile(path string, data []byte, mode uint32) error {
	if h.Locate(WorkingDirectory, path) != nil {
		return syscall.EROFS // this serves caches, which a mount does without
	}
	temporary := path + "." + strconv.Itoa(os.Getpid()) + "." + strconv.Itoa(int(temporaryFiles.Add(1)))
	fd, err := h.Open(WorkingDirectory, temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	for len(data) > 0 && err == nil {
		var n int
		n, err = sysWrite(nil, fd, data)
		data = data[n:]
	}
	if closeErr := sysClose(fd); err == nil {
		err = closeErr
	}
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
	}
	return err
}

// Mkdir makes a directory like mkdirat(2).
func (h *Host) Mkdir(dirFD int, path string, mode uint32) error {
	if p := h.Locate(dirFD, path); p != nil {
		return p.mkdir(mode)
	}
	if err := h.Require(Files); err != nil {
		return err
	}
	return sysMkdir(dirFD, path, mode)
}

// A DirEntry is one name in a directory.
type DirEntry struct {
	Name  string
	Inode uint64
	Kind  uint8 // a kind of file shifted by KindShift, or 0 if it is not known
}

// ReadDir lists a directory in the file system's order, without "." and "..".
func (h *Host) ReadDir(path string) ([]DirEntry, error) {
	if p := h.Locate(WorkingDirectory, path); p != nil {
		return p.readDir()
	}
	fd, err := h.Open(WorkingDirectory, path, openDirectory, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = sysClose(fd) }() // it was only read
	return readEntries(fd)
}

// ReadOpenDir is ReadDir for an open directory, which it leaves rewound.
func (h *Host) ReadOpenDir(fd int) ([]DirEntry, error) {
	if f := h.mounted(fd); f != nil {
		return f.readDir()
	}
	if err := h.ObserveFiles(); err != nil {
		return nil, err
	}
	entries, err := readEntries(fd)
	if err == nil {
		_, err = sysSeek(fd, 0, io.SeekStart)
	}
	return entries, err
}

// ReadAccounts returns a file about users or groups. These come with the Environment grant and not with Files.
func (h *Host) ReadAccounts(path string) (string, error) {
	if err := h.Require(Environment); err != nil {
		return "", err
	}
	data, err := readFile(path)
	return string(data), err
}
