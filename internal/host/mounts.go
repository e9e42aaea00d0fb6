package host

import (
	"errors"
	"hash/fnv"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A Mount is a file system that Python sees at a path, with no grant. It hides the real files there.
//
// Without the Files grant, mounts are all there is, and the working directory is the Host's own. A path is
// then resolved by its text alone, so ".." cannot leave a mount for anything but another.
type Mount struct {
	Path     string // absolute and clean
	FS       fs.FS
	Root     *os.Root // set if the mount is writable, and then FS is its own
	Unlisted bool     // the folders above it do not show it
}

// A Place is a path that the mounts answer for.
type Place struct {
	h     *Host
	mount *Mount // nil for a folder that only leads to mounts
	path  string // absolute
	name  string // within the mount
}

func within(folder, file string) (name string, ok bool) {
	if file == folder {
		return ".", true
	} else if folder == "/" {
		return file[1:], true
	}
	name, ok = strings.CutPrefix(file, folder)
	if !ok || name[0] != '/' {
		return "", false
	}
	return name[1:], true
}

// Locate returns nil unless the mounts answer for a path.
func (h *Host) Locate(dirFD int, file string) *Place {
	if len(h.Mounts) == 0 || file == "" {
		return nil
	}
	confined := !h.Allows(Files)
	if file[0] != '/' {
		if folder := h.mounted(dirFD); folder != nil {
			file = folder.path + "/" + file
		} else if dirFD == WorkingDirectory && confined {
			file = h.ownDirectory() + "/" + file
		} else {
			return nil
		}
	}
	place := Place{h: h, path: path.Clean(file)}
	for i := range h.Mounts {
		m := &h.Mounts[i]
		if name, ok := within(m.Path, place.path); ok && (place.mount == nil || len(m.Path) > len(place.mount.Path)) {
			place.mount, place.name = m, name
		}
	}
	if place.mount == nil && (!confined || place.mountsBelow() == nil) {
		return nil
	}
	h.FlushDirty()
	return &place
}

// mountsBelow lists the entries of a folder that lead to mounts.
func (p *Place) mountsBelow() (entries []DirEntry) {
	for _, m := range p.h.Mounts {
		if rest, ok := within(p.path, m.Path); ok && rest != "." && !m.Unlisted {
			name, _, _ := strings.Cut(rest, "/")
			if entry := p.entry(name, fs.ModeDir); !slices.Contains(entries, entry) {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

// SetOwnDirectory sets the working directory of a Host without the Files grant, which need not be in a mount.
func (h *Host) SetOwnDirectory(path string) { h.directory.Store(&path) }

func (h *Host) ownDirectory() string {
	if folder := h.directory.Load(); folder != nil {
		return *folder
	}
	return "/"
}

// mountError gives an error of package fs or os its number.
func mountError(err error) error {
	if _, numbered := errors.AsType[syscall.Errno](err); numbered || err == nil {
		return Errno(err)
	} else if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) {
		return syscall.ENOENT
	}
	return syscall.EACCES // as when a link leads out of an os.Root
}

// inode numbers a file by its path, since package fs has no such thing.
func inode(path string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(path))
	return hash.Sum64() >> 1
}

func (p *Place) entry(name string, kind fs.FileMode) DirEntry {
	return DirEntry{name, inode(path.Join(p.path, name)), uint8(kindOf(kind) >> KindShift)}
}

func (p *Place) describe(info fs.FileInfo, st *Status) {
	if *st = statusOf(info); p.mount.Root == nil {
		st.Mode = st.Mode&^0o022 | 0o644 // so that a copy is as usable as a real file's
	}
	st.Ino = inode(p.path)
}

// Stat is Host.Stat.
func (p *Place) Stat(followSymlinks bool, st *Status) error {
	var info fs.FileInfo
	err := fs.ErrNotExist
	if p.mount != nil && followSymlinks {
		info, err = fs.Stat(p.mount.FS, p.name)
	} else if p.mount != nil {
		info, err = fs.Lstat(p.mount.FS, p.name)
	}
	if err == nil {
		p.describe(info, st)
	} else if p.mountsBelow() != nil {
		*st, err = Status{Mode: ModeDirectory | 0o555, Nlink: 1, Ino: inode(p.path)}, nil
	}
	return mountError(err)
}

func (p *Place) requireFolder() error {
	var st Status
	err := p.Stat(true, &st)
	if err == nil && st.Mode&ModeKind != ModeDirectory {
		return syscall.ENOTDIR
	}
	return err
}

func (p *Place) readDir() ([]DirEntry, error) {
	entries := p.mountsBelow()
	if err := p.requireFolder(); err != nil || p.mount == nil {
		return entries, err
	}
	listed, err := fs.ReadDir(p.mount.FS, p.name)
	hiding := entries
	for _, entry := range listed {
		if !slices.ContainsFunc(hiding, func(e DirEntry) bool { return e.Name == entry.Name() }) {
			entries = append(entries, p.entry(entry.Name(), entry.Type()))
		}
	}
	if hiding != nil {
		return entries, nil
	}
	return entries, mountError(err)
}

// largestWholeFile bounds what ReadFile takes from a mount, where a guest may have made a file of any size.
const largestWholeFile = 64 << 20

func (p *Place) readFile() ([]byte, error) {
	var st Status
	switch err := p.Stat(true, &st); {
	case err != nil:
		return nil, err
	case st.Mode&ModeKind == ModeDirectory:
		return nil, syscall.EISDIR
	case st.Size > largestWholeFile:
		return nil, syscall.EFBIG
	}
	data, err := fs.ReadFile(p.mount.FS, p.name)
	return data, mountError(err)
}

func (p *Place) readlink() (string, error) {
	var st Status
	if err := p.Stat(false, &st); err != nil {
		return "", err
	} else if st.Mode&ModeKind != ModeLink {
		return "", syscall.EINVAL
	}
	target, err := fs.ReadLink(p.mount.FS, p.name)
	return target, mountError(err)
}

// IsWritable reports whether the place is in a mount that may be changed.
func (p *Place) IsWritable() bool { return p.mount != nil && p.mount.Root != nil }

func (p *Place) change(do func(root *os.Root) error) error {
	if !p.IsWritable() {
		return syscall.EROFS
	}
	return mountError(do(p.mount.Root))
}

func (p *Place) mkdir(mode uint32) error {
	if p.Stat(false, new(Status)) == nil {
		return syscall.EEXIST
	}
	return p.change(func(root *os.Root) error { return root.Mkdir(p.name, fs.FileMode(mode).Perm()) })
}

// Unlink removes a file.
func (p *Place) Unlink() error { return p.remove(false, syscall.EISDIR) }

// Rmdir removes an empty folder.
func (p *Place) Rmdir() error { return p.remove(true, syscall.ENOTDIR) }

func (p *Place) remove(isFolder bool, otherwise error) error {
	var st Status
	if err := p.Stat(false, &st); err != nil {
		return err
	} else if isFolder != (st.Mode&ModeKind == ModeDirectory) {
		return otherwise
	}
	return p.change(func(root *os.Root) error { return root.Remove(p.name) })
}

// Rename moves a file within its mount.
func (p *Place) Rename(dirFD int, path string) error {
	to := p.h.Locate(dirFD, path)
	if to == nil || to.mount != p.mount {
		return syscall.EXDEV
	}
	return p.change(func(root *os.Root) error { return root.Rename(p.name, to.name) })
}

// Chmod sets the permissions, but never the bits that would run a file as its owner.
func (p *Place) Chmod(mode uint32) error {
	return p.change(func(root *os.Root) error { return root.Chmod(p.name, fs.FileMode(mode).Perm()) })
}

// SetTimes sets when a file was accessed and modified.
func (p *Place) SetTimes(accessed, modified time.Time) error {
	return p.change(func(root *os.Root) error { return root.Chtimes(p.name, accessed, modified) })
}

// Chdir makes the place the working directory, which only a Host without the Files grant keeps for itself.
func (p *Place) Chdir() error {
	if p.h.Allows(Files) {
		return syscall.ENOTSUP
	}
	err := p.requireFolder()
	if err == nil {
		p.h.SetOwnDirectory(p.path)
	}
	return err
}

// Access fails unless the file exists and may be used in the ways that access(2) is asked about.
func (p *Place) Access(ways uint32) error {
	const write, ownerShift = 2, 6
	var st Status
	err := p.Stat(true, &st)
	if err == nil && (ways&^(st.Mode>>ownerShift) != 0 || ways&write != 0 && !p.IsWritable()) {
		return syscall.EACCES
	}
	return err
}
