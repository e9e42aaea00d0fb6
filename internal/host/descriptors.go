package host

import (
	"io"
	"syscall"
)

// RequireDescriptors refuses unless descriptors may be used by number. Those of
// the host program cannot be told from the interpreter's, so they come with Files.
func (h *Host) RequireDescriptors() error { return h.Require(Files) }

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
		n, err := h.Stdin.Read(p)
		if n > 0 || err == io.EOF {
			err = nil
		}
		return n, err
	}
	if err := h.RequireDescriptors(); err != nil {
		return 0, err
	}
	return sysRead(w, fd, p)
}

// Write writes like write(2). It can be woken unless w is nil, which suits regular files.
// As with a signal, a wake that follows some progress gives a short count and no error.
func (h *Host) Write(w *Waker, fd int, p []byte) (int, error) {
	if stream := h.writerFor(fd); stream != nil {
		h.streams.Lock()
		defer h.streams.Unlock()
		return stream.Write(p)
	}
	if err := h.RequireDescriptors(); err != nil {
		return 0, err
	}
	return sysWrite(w, fd, p)
}

// Fstat describes an open file. A stream that stands in for a descriptor looks like a pipe.
func (h *Host) Fstat(fd int, st *Status) error {
	if h.StandsIn(fd) {
		*st = Status{Mode: ModePipe | 0o600, Nlink: 1}
		return nil
	}
	if err := h.RequireDescriptors(); err != nil {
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
	if err := h.ObserveFiles(); err != nil {
		return err
	}
	return sysFtruncate(fd, size)
}

// SetInheritable says whether children inherit a descriptor.
func (h *Host) SetInheritable(fd int, inheritable bool) error {
	if err := h.RequireDescriptors(); err != nil {
		return err
	}
	return sysSetInheritable(fd, inheritable)
}

// Lseek moves a descriptor's position like lseek(2).
func (h *Host) Lseek(fd int, offset int64, whence int) (int64, error) {
	if h.StandsIn(fd) {
		return 0, syscall.ESPIPE
	}
	if err := h.RequireDescriptors(); err != nil {
		return 0, err
	}
	return sysSeek(fd, offset, whence)
}

// IsTerminal reports whether fd is a terminal.
func (h *Host) IsTerminal(fd int) bool {
	return !h.StandsIn(fd) && h.RequireDescriptors() == nil && sysIsTerminal(fd)
}

// Close closes a descriptor. To Python code, the reserved ones are not open.
func (h *Host) Close(fd int) error {
	if h.StandsIn(fd) {
		return nil
	}
	if err := h.RequireDescriptors(); err != nil {
		return err
	}
	return sysClose(fd)
}
