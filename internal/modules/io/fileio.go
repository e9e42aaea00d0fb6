package io

import (
	"fmt"
	"slices"
	"strings"
	"syscall"

	"github.com/krait/krait/internal/buffered"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// An unbuffered file, opened by name or made from a descriptor. The mode is one of
// 'r', 'w', 'x' and 'a', with '+' for both reading and writing.
var FileIOType = object.Define[FileIO]("_io.FileIO", RawIOBaseType, object.Subclassable)

// A FileIO is a descriptor.
type FileIO struct {
	Stream
	object.Lock
	fd      int // negative once closed
	name    object.Value
	access  access
	closeFD bool
	info    host.FileInfo // as the file was when it was opened

	seekKnown, canSeek bool
}

// access is what the mode of a file allows.
type access struct{ reads, writes, appends, creates, truncates bool }

func parseAccess(mode string) (a access, err error) {
	kinds, updates := 0, strings.Count(mode, "+")
	for _, c := range mode {
		switch c {
		case 'r':
			a.reads = true
		case 'w', 'a', 'x':
			a.writes, a.truncates, a.appends, a.creates = true, c == 'w', c == 'a', c == 'x'
		case 'b', '+':
			continue
		default:
			return a, object.ValueError.Errorf("invalid mode: %s", mode)
		}
		kinds++
	}
	if kinds != 1 || updates > 1 {
		return a, object.ValueError.Errorf("Must have exactly one of create/read/write/append mode and at most one plus")
	}
	a.reads, a.writes = a.reads || updates > 0, a.writes || updates > 0
	return a, nil
}

func (a access) flags() int {
	flags := host.CloseOnExec
	switch {
	case a.reads && a.writes:
		flags |= syscall.O_RDWR
	case a.writes:
		flags |= syscall.O_WRONLY
	}
	switch {
	case a.creates:
		flags |= syscall.O_CREAT | syscall.O_EXCL
	case a.appends:
		flags |= syscall.O_CREAT | syscall.O_APPEND
	case a.truncates:
		flags |= syscall.O_CREAT | syscall.O_TRUNC
	}
	return flags
}

// mode is the mode that would open the file as it is open.
//
//py:getter FileIO.mode
func (f *FileIO) mode() string {
	a, mode := f.access, "wb"
	switch {
	case a.creates:
		mode = "xb"
	case a.appends:
		mode = "ab"
	case a.reads:
		mode = "rb"
	}
	if a.reads && a.writes {
		mode += "+"
	}
	return mode
}

//py:slot FileIO.__new__(*args, **kwargs)
func newFileIO(cls *object.Type, _ []object.Value, _ *object.Tuple) *FileIO {
	f := object.New[FileIO](cls)
	f.fd, f.closeFD = -1, true
	return f
}

//py:slot FileIO.__init__(file, mode='r', closefd=True, opener=None)
func (f *FileIO) init(t *object.Thread, file object.Value, mode string, closeFD bool, opener object.Value) error {
	defer watchAgain(t, f.Value(), isSpent(f.Value()))
	if err := f.release(t); err != nil {
		return err
	}
	if strings.IndexByte(mode, 0) >= 0 {
		return object.ValueError.Errorf("embedded null character")
	}
	fd, path, err := descriptorOrPath(t, file)
	if err != nil {
		return err
	}
	if f.access, err = parseAccess(mode); err != nil {
		return err
	}
	if err := t.Audit("open", file, object.StrValue(mode), object.Int(f.access.flags())); err != nil {
		return err
	}
	byName := fd < 0
	if byName {
		if !closeFD {
			return object.ValueError.Errorf("Cannot use closefd=False with file name")
		}
		if fd, err = openDescriptor(t, file, path, f.access.flags(), opener); err != nil {
			return err
		}
	}
	f.fd, f.closeFD, f.seekKnown, f.closed = fd, closeFD, false, false
	if err := f.examine(t, file); err != nil {
		f.closeFD = byName
		_ = f.release(t) // the first error says more
		return err
	}
	return nil
}

// descriptorOrPath returns a negative descriptor if file is a path.
func descriptorOrPath(t *object.Thread, file object.Value) (int, string, error) {
	if err := oscall.WarnIfBool(t, file); err != nil {
		return -1, "", err
	}
	if file.HasIndex() {
		if fd, err := t.ToInt32(file); err == nil && fd < 0 {
			return -1, "", object.ValueError.Errorf("negative file descriptor")
		} else if err == nil {
			return int(fd), "", nil
		}
	}
	path, err := oscall.Encode(t, file)
	return -1, path, err
}

func openDescriptor(t *object.Thread, file object.Value, path string, flags int, opener object.Value) (fd int, err error) {
	h := t.Interp.Host
	if opener.IsAbsent() {
		fd, err := oscall.Open(t, host.WorkingDirectory, path, flags, 0o666)
		return fd, oscall.Error(t, err, &oscall.Path{Object: file})
	}
	result, err := t.Call(opener, file, object.Int(flags))
	if err != nil {
		return -1, err
	} else if !result.IsInt() {
		return -1, object.TypeError.Errorf("expected integer from opener")
	}
	opened, err := t.ToInt32(result)
	if err != nil {
		return -1, err
	} else if opened < 0 {
		return -1, object.ValueError.Errorf("opener returned %d", opened)
	}
	return int(opened), oscall.Error(t, h.SetInheritable(int(opened), false))
}

// examine finishes opening the file.
func (f *FileIO) examine(t *object.Thread, name object.Value) (err error) {
	h := t.Interp.Host
	if f.info, err = h.DescribeFile(f.fd); err != nil {
		return t.ToException(err)
	} else if f.info.Directory {
		return t.OSError(syscall.EISDIR, name, object.Null)
	}
	if !f.info.Regular && !f.info.Device {
		t.Interp.Undertaker.ExpectPeer()
	}
	if f.info.Regular && f.info.Size > 0 { // the kernel's own files, some of which are streams, have no size
		f.seekKnown, f.canSeek = true, true
	}
	if f.access.appends {
		if _, err := h.Lseek(f.fd, 0, fromEnd); err != nil && err != syscall.ESPIPE {
			return t.ToException(err)
		}
	}
	if f.Type() != FileIOType {
		return t.SetAttr(f.Value(), nameName, name)
	}
	f.name = name
	return nil
}

// release gives up the descriptor, and closes it if it is the file's own.
func (f *FileIO) release(t *object.Thread) error {
	fd, h := f.fd, t.Interp.Host
	if f.fd = -1; fd < 0 || !f.closeFD {
		return nil
	}
	var err error
	t.Blocking(func() { err = h.Close(fd) })
	return oscall.Error(t, err)
}

// closeFile closes the file. Closing it again does nothing.
//
//py:method FileIO.close()
func (f *FileIO) closeFile(t *object.Thread) error {
	err := f.close(t)
	if f.finalizing {
		f.warnUnclosed(t, f.Value())
	}
	return both(t, err, f.release(t))
}

//py:method FileIO._dealloc_warn(source, /)
func (f *FileIO) warnUnclosed(t *object.Thread, source object.Value) {
	if f.fd < 0 || !f.closeFD {
		return
	}
	repr, err := t.Repr(source)
	if err == nil {
		err = t.Interp.Services.Warn(t, object.ResourceWarning, "unclosed file "+repr.Text(), 1, source)
	}
	if object.Matches(err, object.Warning) {
		t.Unraisable(err, "Exception ignored while finalizing file", f.Value())
	}
}

//py:field FileIO.closefd closeFD

// isClosed is true once the file is closed.
//
//py:getter FileIO.closed nolock
func (f *FileIO) isClosed() bool { return f.fd < 0 }

//py:getter FileIO._blksize
func (f *FileIO) blockSize() int {
	if f.info.BlockSize <= 1 {
		return defaultBufferSize
	}
	return f.info.BlockSize
}

//py:getter FileIO.name
func (f *FileIO) getName() (object.Value, error) {
	if f.name.IsNull() {
		return object.Null, object.NoAttribute(f.Value(), nameName)
	}
	return f.name, nil
}

//py:setter FileIO.name deletable
func (f *FileIO) setName(name object.Value) { f.name = name }

//py:slot FileIO.__repr__
func (f *FileIO) repr(t *object.Thread) (string, error) {
	if f.fd < 0 {
		return "<" + f.Value().TypeName() + " [closed]>", nil
	}
	start, err := describe(t, f.Value(), nameName)
	if start = strings.TrimSuffix(start, ">"); start == "<"+f.Value().TypeName() {
		start += fmt.Sprint(" fd=", f.fd)
	}
	closeFD := "False"
	if f.closeFD {
		closeFD = "True"
	}
	return fmt.Sprintf("%s mode='%s' closefd=%s>", start, f.mode(), closeFD), err
}

func (f *FileIO) checkOpen() error {
	if f.fd < 0 {
		return object.ValueError.Errorf("I/O operation on closed file")
	}
	return nil
}

func (f *FileIO) checkAccess(allowed bool, activity string) error {
	if f.fd >= 0 && !allowed {
		return UnsupportedOperation.Errorf("File not open for %s", activity)
	}
	return f.checkOpen()
}

// fileno returns the file's descriptor.
//
//py:method FileIO.fileno()
func (f *FileIO) fileno() (int, error) { return f.fd, f.checkOpen() }

// readable reports whether the file is open for reading.
//
//py:method FileIO.readable()
func (f *FileIO) readable() (bool, error) { return f.access.reads, f.checkOpen() }

// writable reports whether the file is open for writing.
//
//py:method FileIO.writable()
func (f *FileIO) writable() (bool, error) { return f.access.writes, f.checkOpen() }

// seekable reports whether the file has a position.
//
//py:method FileIO.seekable()
func (f *FileIO) seekable(t *object.Thread) (bool, error) {
	if !f.seekKnown && f.fd >= 0 {
		_, err := t.Interp.Host.Lseek(f.fd, 0, fromHere)
		f.seekKnown, f.canSeek = true, err == nil
	}
	return f.canSeek, f.checkOpen()
}

// isatty reports whether the file is a terminal.
//
//py:method FileIO.isatty()
func (f *FileIO) isatty(t *object.Thread) (bool, error) {
	return t.Interp.Host.IsTerminal(f.fd), f.checkOpen()
}

//py:method FileIO._isatty_open_only()
func (f *FileIO) openedTerminal(t *object.Thread) bool {
	return f.info.Device && t.Interp.Host.IsTerminal(f.fd)
}

// waker is nil for a regular file, which never keeps a thread waiting.
func (f *FileIO) waker(t *object.Thread) *host.Waker {
	if f.info.Regular {
		return nil
	}
	return &t.Waker
}

// transferError is an exception, buffered.ErrWouldBlock or nil.
func transferError(t *object.Thread, err error) error {
	if err == syscall.EAGAIN {
		return buffered.ErrWouldBlock
	}
	return oscall.Error(t, err)
}

func (f *FileIO) readOnce(t *object.Thread, p []byte) (n int, err error) {
	if err := f.checkAccess(f.access.reads, "reading"); err != nil {
		return 0, err
	}
	fd, waker := f.fd, f.waker(t)
	err = oscall.Try(t, func() (err error) {
		n, err = t.Interp.Host.Read(waker, fd, p)
		return err
	})
	return n, transferError(t, err)
}

func (f *FileIO) writeOnce(t *object.Thread, p []byte) (int, error) {
	if err := f.checkAccess(f.access.writes, "writing"); err != nil {
		return 0, err
	}
	n, err := oscall.Write(t, f.waker(t), f.fd, p)
	return n, transferError(t, err)
}

// noneIfBlocked gives the result of a call on a stream that may be non-blocking.
func noneIfBlocked(result object.Value, err error) (object.Value, error) {
	if err == buffered.ErrWouldBlock {
		return object.None, nil
	}
	return result, err
}

// read returns at most size bytes, from one system call; or everything, if size is negative.
// A non-blocking file with nothing to read gives None.
//
//py:method FileIO.read(size=-1, /)
func (f *FileIO) read(t *object.Thread, size limit) (object.Value, error) {
	if size < 0 {
		return f.readAll(t)
	}
	data, err := oscall.Fill(t, int(size), func(p []byte) (int, error) { return f.readOnce(t, p) })
	return noneIfBlocked(data.Value(), err)
}

// readAll reads to the end of the file, or as far as a non-blocking one can.
//
//py:method FileIO.readall()
func (f *FileIO) readAll(t *object.Thread) (object.Value, error) { return f.readAllAfter(t, nil) }

func (f *FileIO) readAllAfter(t *object.Thread, data []byte) (object.Value, error) {
	const smallest = 8 << 10
	room := smallest
	if f.info.Regular && f.info.Size > 0 {
		remaining := f.info.Size
		if remaining > smallest {
			position, _ := t.Interp.Host.Lseek(f.fd, 0, fromHere) // a failure shows in the read
			remaining = max(remaining-position, 0)
		}
		room = int(remaining) + 1 // the read that finds the end needs room too
	}
	for {
		if len(data) == cap(data) || room > 0 {
			if room == 0 {
				room = max(len(data)/2, smallest)
			}
			if err := t.Reserve(len(data) + room); err != nil {
				return object.Null, err
			}
			data, room = slices.Grow(data, room), 0
		}
		n, err := f.readOnce(t, data[len(data):cap(data)])
		if err != nil && (err != buffered.ErrWouldBlock || len(data) == 0) {
			return noneIfBlocked(object.Null, err)
		} else if n == 0 {
			return oscall.TrimmedBytes(t, data).Value(), nil
		}
		if data = data[:len(data)+n]; len(data) > defaultBufferSize {
			if err := t.Poll(); err != nil {
				return object.Null, err
			}
		}
	}
}

// readInto fills a buffer from one system call, and returns the number of bytes.
//
//py:method FileIO.readinto(buffer, /)
func (f *FileIO) readInto(t *object.Thread, target object.Value) (object.Value, error) {
	buffer, err := oscall.WritableBuffer(t, target, "readinto")
	if err != nil {
		return object.Null, err
	}
	defer buffer.Release(t)
	n, err := f.readOnce(t, buffer.Data)
	return noneIfBlocked(object.Int(n), err)
}

// write makes one system call, and returns how many bytes it took. A non-blocking file that is full gives None.
//
//py:method FileIO.write(b, /)
func (f *FileIO) write(t *object.Thread, data []byte) (object.Value, error) {
	n, err := f.writeOnce(t, data)
	if err == nil && n < len(data) {
		err = t.Poll() // a signal may be why
	}
	return noneIfBlocked(object.Int(n), err)
}

// seek moves to an offset from the start (0), the current position (1) or the end (2), and returns the new position.
//
//py:method FileIO.seek(pos, whence=0, /)
func (f *FileIO) seek(t *object.Thread, offset int, whence int32) (int64, error) {
	if err := f.checkOpen(); err != nil {
		return 0, err
	}
	position, err := t.Interp.Host.Lseek(f.fd, int64(offset), int(whence))
	return position, oscall.Error(t, err)
}

// tell returns the current position.
//
//py:method FileIO.tell()
func (f *FileIO) tell(t *object.Thread) (int64, error) { return f.seek(t, 0, fromHere) }

// truncate cuts or extends the file to a size, by default the current position, and returns it.
//
//py:method FileIO.truncate(size=None, /)
func (f *FileIO) truncate(t *object.Thread, size object.Value) (object.Value, error) {
	if err := f.checkAccess(f.access.writes, "writing"); err != nil {
		return object.Null, err
	}
	if size.IsNone() {
		position, err := f.tell(t)
		if err != nil {
			return object.Null, err
		}
		size = object.Int64(position)
	}
	n, err := t.ToInt(size)
	if err != nil {
		return object.Null, err
	}
	h, fd := t.Interp.Host, f.fd
	f.info.Size = 0
	return size, oscall.Error(t, oscall.Try(t, func() error { return h.Ftruncate(fd, int64(n)) }))
}
