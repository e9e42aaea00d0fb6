package host

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"syscall"
)

// The descriptors of mounted files are numbers that no kernel gives out, so a system call that is handed one fails.
const firstMountedDescriptor = 1 << 30

// mostDescriptors is how many a Host may hold without the Files grant, so that its guest cannot use up the process's.
const mostDescriptors = 256

// A mountedFile is an open Place.
type mountedFile struct {
	*Place
	mu       sync.Mutex
	file     fs.File // nil for a folder
	position int64   // of a file that cannot seek
}

// descriptorTable holds what a Host has open, other than by the Files grant.
type descriptorTable struct {
	sync.Mutex
	mounted []*mountedFile // a free number holds nil
	owned   map[int]bool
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

// Own records a real descriptor that a system call has just made for a Host without the Files
// grant, which may then use it by number. It passes on the call's results.
func (h *Host) Own(fd int, err error) (int, error) {
	if err != nil || h.Allows(Files) {
		return fd, err
	}
	h.open.Lock()
	defer h.open.Unlock()
	if len(h.open.owned) >= mostDescriptors {
		_ = sysClose(fd) // nothing was written
		return -1, syscall.EMFILE
	} else if h.open.owned == nil {
		h.open.owned = map[int]bool{}
	}
	h.open.owned[fd] = true
	return fd, nil
}

// RequireDescriptor refuses a real descriptor that is not the Host's own. With the Files grant, all are.
func (h *Host) RequireDescriptor(fd int) error {
	if h.Allows(Files) {
		return nil
	}
	h.open.Lock()
	defer h.open.Unlock()
	if h.open.owned[fd] {
		return nil
	} else if fd < 0 || fd >= firstMountedDescriptor {
		return syscall.EBADF
	}
	return &Refusal{Files}
}

// Close closes a descriptor. To Python code, the reserved ones are not open.
func (h *Host) Close(fd int) error {
	if h.StandsIn(fd) {
		return nil
	} else if h.Allows(Files) && fd < firstMountedDescriptor {
		return sysClose(fd)
	}
	h.open.Lock()
	owned, f := h.open.owned[fd], (*mountedFile)(nil)
	if i := fd - firstMountedDescriptor; 0 <= i && i < len(h.open.mounted) {
		f, h.open.mounted[i] = h.open.mounted[i], nil
	}
	delete(h.open.owned, fd)
	h.open.Unlock()
	switch {
	case f != nil:
		return f.close()
	case owned:
		return sysClose(fd)
	}
	return h.RequireDescriptor(fd)
}

// CloseAll writes dirty buffers, and closes the mounted files and the Host's own descriptors.
func (h *Host) CloseAll() (err error) {
	h.FlushDirty()
	h.open.Lock()
	var fds []int
	for fd := range h.open.owned {
		fds = append(fds, fd)
	}
	for i, f := range h.open.mounted {
		if f != nil {
			fds = append(fds, firstMountedDescriptor+i)
		}
	}
	h.open.Unlock()
	for _, fd := range fds {
		err = errors.Join(err, h.Close(fd))
	}
	return err
}
