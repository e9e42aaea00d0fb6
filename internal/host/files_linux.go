package host

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/buffered"
)

type (
	// A Status describes a file.
	Status = unix.Stat_t
	// A Timespec is one of the times in a Status.
	Timespec = unix.Timespec
)

// CloseOnExec is the flag that Open always adds.
const CloseOnExec = unix.O_CLOEXEC

const openDirectory = unix.O_RDONLY | unix.O_DIRECTORY

func sysOpen(dirFD int, path string, flags int, mode uint32) (int, error) {
	return unix.Openat(dirFD, path, flags|CloseOnExec, mode)
}

func sysStat(dirFD int, path string, followSymlinks bool, st *Status) error {
	flags := 0
	if !followSymlinks {
		flags = unix.AT_SYMLINK_NOFOLLOW
	}
	return unix.Fstatat(dirFD, path, st, flags)
}

func sysReadlink(dirFD int, path string) (string, error) {
	var target [unix.PathMax]byte
	n, err := unix.Readlinkat(dirFD, path, target[:])
	return string(target[:max(n, 0)]), err
}

func sysMkdir(dirFD int, path string, mode uint32) error { return unix.Mkdirat(dirFD, path, mode) }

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

func readEntries(fd int) ([]DirEntry, error) {
	// The layout of struct linux_dirent64.
	const lengthAt, kindAt, nameAt, usualLength = 16, 18, 19, 32
	const blockSize = 32 << 10
	var entries []DirEntry
	block := buffered.Borrow(blockSize)[:blockSize]
	defer buffered.Recycle(block)
	for {
		n, err := unix.Getdents(fd, block)
		if n <= 0 {
			return entries, err
		}
		entries = slices.Grow(entries, n/usualLength)
		copied := string(block[:n]) // one allocation for all the names
		for at, end := 0, 0; at < n; at = end {
			end = at + int(binary.NativeEndian.Uint16(block[at+lengthAt:]))
			if name, _, _ := strings.Cut(copied[at+nameAt:end], "\x00"); name != "." && name != ".." {
				entries = append(entries, DirEntry{name, binary.NativeEndian.Uint64(block[at:]), block[at+kindAt]})
			}
		}
	}
}

// closeQuietly closes a descriptor that was only read, where failure loses nothing.
func closeQuietly(fd int) { _ = unix.Close(fd) }

// KeepContents takes over a file, to read until the process ends. It uses no descriptor, which a program could close.
func KeepContents(file *os.File, size int64) (io.ReaderAt, error) {
	data, err := unix.Mmap(int(file.Fd()), 0, int(size), unix.PROT_READ, unix.MAP_PRIVATE)
	return bytes.NewReader(data), errors.Join(err, file.Close())
}
