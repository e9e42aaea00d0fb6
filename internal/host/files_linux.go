package host

import (
	"bytes"
	"encoding/binary"
	"strconv"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// WorkingDirectory is the dirFD that makes a path relative to the working directory.
const WorkingDirectory = unix.AT_FDCWD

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
	if err := h.ObserveFiles(); err != nil {
		return -1, err
	}
	return unix.Openat(dirFD, path, flags|unix.O_CLOEXEC, mode)
}

// Stat describes a file like fstatat(2).
func (h *Host) Stat(dirFD int, path string, followSymlinks bool, st *unix.Stat_t) error {
	if err := h.ObserveFiles(); err != nil {
		return err
	}
	flags := 0
	if !followSymlinks {
		flags = unix.AT_SYMLINK_NOFOLLOW
	}
	return unix.Fstatat(dirFD, path, st, flags)
}

// Getwd returns the working directory.
func (h *Host) Getwd() (string, error) {
	if err := h.Require(Files); err != nil {
		return "", err
	}
	return unix.Getwd()
}

// Readlink returns the target of a symbolic link.
func (h *Host) Readlink(dirFD int, path string) (string, error) {
	if err := h.Require(Files); err != nil {
		return "", err
	}
	var target [unix.PathMax]byte
	n, err := unix.Readlinkat(dirFD, path, target[:])
	if err != nil {
		return "", err
	}
	return string(target[:n]), nil
}

// ReadFile returns all that a file holds. It suits files that do not block, such as source code.
func (h *Host) ReadFile(path string) ([]byte, error) {
	if err := h.ObserveFiles(); err != nil {
		return nil, err
	}
	return readFile(path)
}

func readFile(path string) ([]byte, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer closeQuietly(fd)
	var st unix.Stat_t
	if err := unix.Fstat(fd, &st); err != nil {
		return nil, err
	}
	data := make([]byte, 0, st.Size+512)
	for {
		if len(data) == cap(data) {
			data = append(data, 0)[:len(data)]
		}
		n, err := unix.Read(fd, data[len(data):cap(data)])
		if err != nil {
			return nil, err
		} else if n == 0 {
			return data, nil
		}
		data = data[:len(data)+n]
	}
}

var temporaryFiles atomic.Uint32

// ReplaceFile writes a file under another name and then renames it, so that
// readers and rival writers see all of one version.
func (h *Host) ReplaceFile(path string, data []byte, mode uint32) error {
	temporary := path + "." + strconv.Itoa(unix.Getpid()) + "." + strconv.Itoa(int(temporaryFiles.Add(1)))
	fd, err := h.Open(WorkingDirectory, temporary, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL, mode)
	if err != nil {
		return err
	}
	for len(data) > 0 && err == nil {
		var n int
		n, err = unix.Write(fd, data)
		data = data[max(n, 0):]
	}
	if closeErr := unix.Close(fd); err == nil {
		err = closeErr
	}
	if err == nil {
		err = unix.Rename(temporary, path)
	}
	if err != nil {
		_ = unix.Unlink(temporary)
	}
	return err
}

// Mkdir makes a directory like mkdirat(2).
func (h *Host) Mkdir(dirFD int, path string, mode uint32) error {
	if err := h.Require(Files); err != nil {
		return err
	}
	return unix.Mkdirat(dirFD, path, mode)
}

// A DirEntry is one name in a directory.
type DirEntry struct {
	Name  string
	Inode uint64
	Kind  uint8 // one of the unix.DT_ constants, which may be DT_UNKNOWN
}

// ReadDir lists a directory in the file system's order, without "." and "..".
func (h *Host) ReadDir(path string) ([]DirEntry, error) {
	fd, err := h.Open(WorkingDirectory, path, unix.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer closeQuietly(fd)
	return readEntries(fd)
}

// ReadOpenDir is ReadDir for an open directory, which it leaves rewound.
func (h *Host) ReadOpenDir(fd int) ([]DirEntry, error) {
	if err := h.ObserveFiles(); err != nil {
		return nil, err
	}
	entries, err := readEntries(fd)
	if err == nil {
		_, err = unix.Seek(fd, 0, unix.SEEK_SET)
	}
	return entries, err
}

func readEntries(fd int) ([]DirEntry, error) {
	// The layout of struct linux_dirent64.
	const lengthAt, kindAt, nameAt = 16, 18, 19
	var entries []DirEntry
	block := make([]byte, 8192)
	for {
		n, err := unix.Getdents(fd, block)
		if n <= 0 {
			return entries, err
		}
		for rest := block[:n]; len(rest) > 0; {
			length := binary.NativeEndian.Uint16(rest[lengthAt:])
			name, _, _ := bytes.Cut(rest[nameAt:length], []byte{0})
			if string(name) != "." && string(name) != ".." {
				entries = append(entries, DirEntry{string(name), binary.NativeEndian.Uint64(rest), rest[kindAt]})
			}
			rest = rest[length:]
		}
	}
}

// closeQuietly closes a descriptor that was only read, where failure loses nothing.
func closeQuietly(fd int) { _ = unix.Close(fd) }

// ReadAccounts returns a file about users or groups. These come with the Environment grant and not with Files.
func (h *Host) ReadAccounts(path string) (string, error) {
	if err := h.Require(Environment); err != nil {
		return "", err
	}
	data, err := readFile(path)
	return string(data), err
}
