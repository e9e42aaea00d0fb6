package host

import (
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"syscall"
)

// The descriptors of mounted files are numbers that no kernel gives out, so a system call that is handed one fails.
const firstMountedDescriptor = 1 << 30

// A mountedFile is an open Place.
type mountedFile struct {
	*Place
	mu       sync.Mutex
	file     fs.File // nil for a folder
	position int64   // of a file that cannot seek
}

// mounted returns nil unless fd is an open mounted file.
func (h *Host) mounted(fd int) *mountedFile {
	if fd -= firstMountedDescriptor; fd < 0 {
		return nil
	}
	h.open.Lock()
	defer h.open.Unlock()
	if fd >= len(h.open.mounted) {
		return nil
	}
	return h.open.mounted[fd]
}

// LocateOpen is Locate for a descriptor.
func (h *Host) LocateOpen(fd int) *Place {
	if f := h.mounted(fd); f != nil {
		return f.Place
	}
	return nil
}

func (p *Place) open(flags int, mode uint32) (int, error) {
	file, err := p.openFile(flags, mode)
	if err != nil {
		return -1, err
	}
	table := &p.h.open
	table.Lock()
	defer table.Unlock()
	f, free := &mountedFile{Place: p, file: file}, slices.Index(table.mounted, nil)
	if free >= 0 {
		table.mounted[free] = f
	} else if free = len(table.mounted); free < mostDescriptors {
		table.mounted = append(table.mounted, f)
	} else {
		_ = f.close() // nothing was written
		return -1, syscall.EMFILE
	}
	return firstMountedDescriptor + free, nil
}

func (p *Place) openFile(flags int, mode uint32) (fs.File, error) {
	const changing = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREATE | os.O_EXCL | os.O_TRUNC
	switch notFolder := p.requireFolder(); {
	case notFolder == nil && flags&changing != 0:
		return nil, syscall.EISDIR
	case notFolder == nil || flags&openDirectory != 0:
		return nil, notFolder
	case p.IsWritable():
		file, err := p.mount.Root.OpenFile(p.name, flags&changing, fs.FileMode(mode).Perm())
		return file, mountError(err)
	case flags&changing != 0:
		return nil, syscall.EROFS
	}
	file, err := p.mount.FS.Open(p.name)
	return file, mountError(err)
}

func (f *mountedFile) read(p []byte) (int, error) {
	if f.file == nil {
		return 0, syscall.EISDIR
	} else if len(p) == 0 {
		return 0, nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	n, err := io.ReadAtLeast(f.file, p, 1)
	if f.position += int64(n); err == io.EOF {
		return 0, nil
	}
	return n, mountError(err)
}

// writable returns the real file behind f, if it is in a writable mount.
func (f *mountedFile) writable() (*os.File, error) {
	if file, ok := f.file.(*os.File); ok && f.IsWritable() {
		return file, nil
	}
	return nil, syscall.EBADF
}

func (f *mountedFile) write(p []byte) (int, error) {
	file, err := f.writable()
	if err != nil {
		return 0, err
	}
	n, err := file.Write(p)
	return n, mountError(err)
}

func (f *mountedFile) truncate(size int64) error {
	file, err := f.writable()
	if err != nil {
		return err
	}
	return mountError(file.Truncate(size))
}

// Sync waits until what was written to a mounted file is on its disk.
func (h *Host) Sync(fd int) error {
	if f := h.mounted(fd); f != nil {
		if file, err := f.writable(); err == nil {
			return mountError(file.Sync())
		}
	}
	return nil
}

func (f *mountedFile) stat(st *Status) error {
	if f.file == nil {
		return f.Stat(true, st)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	info, err := f.file.Stat()
	if err == nil {
		f.describe(info, st)
	}
	return mountError(err)
}

// seek reads its way through a file that cannot seek, as one in a zip archive cannot.
func (f *mountedFile) seek(offset int64, whence int) (int64, error) {
	if f.file == nil {
		return 0, nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if seeker, ok := f.file.(io.Seeker); ok {
		position, err := seeker.Seek(offset, whence)
		if err != nil {
			return 0, syscall.EINVAL
		}
		return position, nil
	}
	switch whence {
	case io.SeekCurrent:
		offset += f.position
	case io.SeekEnd:
		info, err := f.file.Stat()
		if err != nil {
			return 0, mountError(err)
		}
		offset += info.Size()
	}
	if offset < 0 {
		return 0, syscall.EINVAL
	} else if offset < f.position {
		again, err := f.mount.FS.Open(f.name)
		if err != nil {
			return 0, mountError(err)
		}
		_ = f.file.Close() // it was only read
		f.file, f.position = again, 0
	}
	if _, err := io.CopyN(io.Discard, f.file, offset-f.position); err != nil && err != io.EOF {
		return 0, mountError(err)
	}
	f.position = offset
	return offset, nil
}

func (f *mountedFile) close() error {
	if f.file == nil {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return mountError(f.file.Close())
}
