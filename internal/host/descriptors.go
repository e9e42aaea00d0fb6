package host

import (
	"io"
	"syscall"
)

// StandsIn reports whether Stdin, Stdout or Stderr takes the place of fd.
func (h *Host) StandsIn(fd int) bool {
	return fd == 0 && h.Stdin != nil || h.writerFor(fd) != nil
}

func (h *Host) writerFor(fd int) io.Writer {
	switch fd {
	case 1:
		return h.Stdout
	case 2:
		return h.Stderr
	}
	return nil
}

// Read reads like read(2). It can be woken unless w is nil, which suits regular files.
func (h *Host) Read(w *Waker, fd int, p []byte) (int, error) {
	if fd == 0 && h.Stdin != nil {
		return h.stdin.read(h.Stdin, w, p)
	} else if f := h.mounted(fd); f != nil {
		return f.read(p)
	}
	if err := h.RequireDescriptor(fd); err != nil {
		return 0, err
	}
	return sysRead(w, fd, p)
}

// Write writes like write(2). It can be woken unless w is nil, which suits regular files.
// ErrWoken comes with the count of what was written before.
func (h *Host) Write(w *Waker, fd int, p []byte) (int, error) {
	if stream := h.writerFor(fd); stream != nil {
		h.streams.Lock()
		defer h.streams.Unlock()
		return stream.Write(p)
	} else if f := h.mounted(fd); f != nil {
		return f.write(p)
	}
	if err := h.RequireDescriptor(fd); err != nil {
		return 0, err
	}
	return sysWrite(w, fd, p)
}

// Fstat describes an open file. A stream that stands in for a descriptor looks like a pipe.
func (h *Host) Fstat(fd int, st *Status) error {
	if h.StandsIn(fd) {
		*st = Status{Mode: ModePipe | 0o600, Nlink: 1}
		return nil
	} else if f := h.mounted(fd); f != nil {
		return f.stat(st)
	}
	if err := h.RequireDescriptor(fd); err != nil {
		return err
	}
	return sysFstat(fd, st)
}

// DescribeFile returns what reading and writing an open file depend on.
func (h *Host) DescribeFile(fd int) (FileInfo, error) {
	var st Status
	err := h.Fstat(fd, &st)
	kind := st.Mode & ModeKind
	return FileInfo{
		Size: st.Size, BlockSize: int(st.Blksize),
		Regular: kind == ModeRegular, Directory: kind == ModeDirectory, Device: kind == ModeDevice,
	}, err
}

// Ftruncate sets the size of an open file.
func (h *Host) Ftruncate(fd int, size int64) error {
	if f := h.mounted(fd); f != nil {
		h.FlushDirty()
		return f.truncate(size)
	}
	if err := h.ObserveFiles(); err != nil {
		return err
	}
	return sysFtruncate(fd, size)
}

// SetInheritable says whether children inherit a descriptor.
func (h *Host) SetInheritable(fd int, inheritable bool) error {
	if h.mounted(fd) != nil && !inheritable {
		return nil
	}
	if err := h.RequireDescriptor(fd); err != nil {
		return err
	}
	return sysSetInheritable(fd, inheritable)
}

// Lseek moves a descriptor's position like lseek(2).
func (h *Host) Lseek(fd int, offset int64, whence int) (int64, error) {
	if h.StandsIn(fd) {
		return 0, syscall.ESPIPE
	} else if f := h.mounted(fd); f != nil {
		return f.seek(offset, whence)
	}
	if err := h.RequireDescriptor(fd); err != nil {
		return 0, err
	}
	return sysSeek(fd, offset, whence)
}

// IsTerminal reports whether fd is a terminal.
func (h *Host) IsTerminal(fd int) bool {
	return !h.StandsIn(fd) && h.RequireDescriptor(fd) == nil && sysIsTerminal(fd)
}
