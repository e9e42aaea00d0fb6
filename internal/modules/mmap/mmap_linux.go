package mmap

import (
	"cmp"
	"fmt"
	"math"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// A file, or anonymous memory if fileno is -1, that acts both as a bytearray and as a file.
// A length of zero maps the rest of the file.
var mappingType = object.Define[mapping]("mmap.mmap", nil, object.Subclassable|object.Weakrefs)

// The values of the access argument.
const (
	accessDefault = iota
	accessRead
	accessWrite
	accessCopy
)

type mapping struct {
	object.Object
	object.Lock
	data     []byte // nil once closed
	exports  *object.Exports
	position int
	fd       int // our own copy, or -1
	offset   int
	access   int32

	tracksFile, sharedAnonymous bool
}

// Files mapped into memory.
//
//py:module mmap
func setup(t *object.Thread, m *object.Module) error {
	oscall.AddConstants(t, m, constants[:])
	m.AddTypes(t, mappingType)
	m.Set(t, "error", object.OSError.Value())
	m.SetInt(t, "PAGESIZE", unix.Getpagesize())
	m.SetInt(t, "ALLOCATIONGRANULARITY", unix.Getpagesize())
	return nil
}

const readWrite = unix.PROT_READ | unix.PROT_WRITE

//py:slot mmap.__new__(fileno, length, flags=1, prot=3, access=0, offset=0, *, trackfd=True)
func newMapping(t *object.Thread, cls *object.Type, fd int32, length int, flags, protection, access int32, offset int, track bool) (*mapping, error) {
	switch {
	case length < 0:
		return nil, object.OverflowError.Errorf("memory mapped length must be positive")
	case offset < 0:
		return nil, object.OverflowError.Errorf("memory mapped offset must be positive")
	case access != accessDefault && (flags != unix.MAP_SHARED || protection != readWrite):
		return nil, object.ValueError.Errorf("mmap can't specify both access and flags, prot.")
	case access < accessDefault || access > accessCopy:
		return nil, object.ValueError.Errorf("mmap invalid access parameter.")
	case access == accessRead:
		protection = unix.PROT_READ
	case access == accessCopy:
		flags = unix.MAP_PRIVATE
	case protection&unix.PROT_WRITE == 0:
		access = accessRead
	case protection&unix.PROT_READ == 0:
		access = accessWrite
	}
	if err := t.Audit("mmap.__new__", oscall.Ints(int(fd), length, int(access), offset).Items()...); err != nil {
		return nil, err
	}
	t.Interp.Host.FlushDirty()
	if fd == -1 {
		flags |= unix.MAP_ANONYMOUS
	} else if info, err := t.Interp.Host.DescribeFile(int(fd)); err == nil && info.Regular {
		if length, err = fit(length, offset, int(info.Size)); err != nil {
			return nil, err
		}
	}
	m := object.New[mapping](cls)
	m.exports, m.fd, m.offset, m.access, m.tracksFile = new(object.Exports), -1, offset, access, track
	m.sharedAnonymous = fd == -1 && flags&unix.MAP_PRIVATE == 0
	data, err := oscall.Get(t, host.Files, func() ([]byte, error) { return unix.Mmap(int(fd), int64(offset), length, int(protection), int(flags)) })
	if m.data = data; err == nil && fd != -1 && track {
		if m.fd, err = unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0); err != nil {
			m.release()
		}
	}
	return m, oscall.Error(t, err)
}

// fit returns how much of a file to map.
func fit(length, offset, size int) (int, error) {
	switch {
	case length == 0 && size == 0:
		return 0, object.ValueError.Errorf("cannot mmap an empty file")
	case length == 0 && offset >= size:
		return 0, object.ValueError.Errorf("mmap offset is greater than file size")
	case length > size-offset:
		return 0, object.ValueError.Errorf("mmap length is greater than file size")
	}
	return cmp.Or(length, size-offset), nil
}

// release can fail only if the program has closed the descriptor or unmapped the memory itself.
func (m *mapping) release() {
	if m.data != nil {
		_ = unix.Munmap(m.data)
	}
	if m.fd >= 0 {
		_ = unix.Close(m.fd)
	}
	m.data, m.fd = nil, -1
}

// close unmaps the memory.
//
//py:method mmap.close()
func (m *mapping) close(t *object.Thread) error {
	if m.exports.Busy(t) {
		return object.BufferError.Errorf("cannot close exported pointers exist")
	}
	m.release()
	return nil
}

//py:slot mmap.__del__
func (m *mapping) finalize(t *object.Thread) { _ = m.close(t) } // at exit, a view may outlive it

//py:getter mmap.closed
func (m *mapping) isClosed() bool { return m.data == nil }

func (m *mapping) checkOpen() error {
	if m.isClosed() {
		return object.ValueError.Errorf("mmap closed or invalid")
	}
	return nil
}

func (m *mapping) checkWritable() error {
	if !m.isClosed() && m.access == accessRead {
		return object.TypeError.Errorf("mmap can't modify a readonly memory map.")
	}
	return m.checkOpen()
}

//py:method mmap.__enter__()
func (m *mapping) enter() (*mapping, error) { return m, m.checkOpen() }

//py:method mmap.__exit__(exc_type, exc_value, traceback, /)
func (m *mapping) exit(t *object.Thread, _, _, _ object.Value) error { return m.close(t) }

//py:slot mmap.__repr__
func (m *mapping) repr() string {
	if m.isClosed() {
		return "<" + m.Value().TypeName() + " closed=True>"
	}
	return fmt.Sprintf("<%s closed=False, access=ACCESS_%s, length=%d, pos=%d, offset=%d>",
		m.Value().TypeName(), [...]string{"DEFAULT", "READ", "WRITE", "COPY"}[m.access], len(m.data), m.position, m.offset)
}

//py:slot mmap.__buffer__
func (m *mapping) export(_ object.BufferFlags) (object.Buffer, error) {
	if err := m.checkOpen(); err != nil {
		return object.Buffer{}, err
	}
	return object.Buffer{Data: m.data, ReadOnly: m.access == accessRead, Owner: m.Value(), Exporter: m.exports.Add()}, nil
}

// fileSize returns the size of the file, which may be more than is mapped.
//
//py:method mmap.size()
func (m *mapping) fileSize(t *object.Thread) (int64, error) {
	info, err := t.Interp.Host.DescribeFile(m.fd)
	return info.Size, cmp.Or(m.checkOpen(), oscall.Error(t, err))
}

// resize changes the size of the mapping and of its file.
//
//py:method mmap.resize(newsize, /)
func (m *mapping) resize(t *object.Thread, size int) error {
	switch {
	case m.isClosed():
		return m.checkOpen()
	case m.exports.Busy(t):
		return object.BufferError.Errorf("mmap can't resize with extant buffers exported.")
	case !m.tracksFile:
		return object.ValueError.Errorf("mmap can't resize with trackfd=False.")
	case m.access == accessRead || m.access == accessCopy:
		return object.TypeError.Errorf("mmap can't resize a readonly or copy-on-write memory map.")
	case size < 0 || size > math.MaxInt-m.offset:
		return object.ValueError.Errorf("new size out of range")
	case m.sharedAnonymous && size > len(m.data):
		return object.ValueError.Errorf("mmap: can't expand a shared anonymous mapping on Linux")
	}
	if m.fd >= 0 {
		if err := t.Interp.Host.Ftruncate(m.fd, int64(m.offset+size)); err != nil {
			return t.ToException(err)
		}
	}
	data, err := unix.Mremap(m.data, size, unix.MREMAP_MAYMOVE)
	if err == nil {
		m.data = data
	}
	return oscall.Error(t, err)
}

// flush writes changes to the file: all of them, or those in a range that starts at a page.
//
//py:method mmap.flush(offset=0, size=-1, /)
func (m *mapping) flush(t *object.Thread, offset, size int) error {
	if size == -1 {
		size = len(m.data) - offset
	}
	switch {
	case m.isClosed():
		return m.checkOpen()
	case offset < 0 || size < 0 || size > len(m.data)-offset:
		return object.ValueError.Errorf("flush values out of range")
	case m.access == accessRead || m.access == accessCopy:
		return nil
	}
	pages := m.data[offset:][:size]
	return oscall.Do(t, host.Files, func() error { return unix.Msync(pages, unix.MS_SYNC) })
}

// advise tells the system how the memory is going to be used.
//
//py:method mmap.madvise(option, start=0, length=?, /)
func (m *mapping) advise(t *object.Thread, advice int32, start int, given object.Value) (err error) {
	length := len(m.data)
	if !given.IsNull() {
		length, err = t.ToInt(given)
	}
	switch err := cmp.Or(err, m.checkOpen()); {
	case err != nil:
		return err
	case start < 0 || start >= len(m.data):
		return object.ValueError.Errorf("madvise start out of bounds")
	case length < 0:
		return object.ValueError.Errorf("madvise length invalid")
	case length > math.MaxInt-start:
		return object.OverflowError.Errorf("madvise length too large")
	}
	return oscall.Error(t, unix.Madvise(m.data[start:min(start+length, len(m.data))], int(advice)))
}
