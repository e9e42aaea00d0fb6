package posix

import (
	"syscall"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
)

// open opens a file and returns its descriptor, which children do not inherit.
//
//py:function posix.open(path, flags, mode=511, *, dir_fd=None)
func open(t *object.Thread, path oscall.Path, flags, mode int32, dir oscall.DirFD) (fd int, err error) {
	if err := t.Audit("open", path.Object, object.None, intValue(flags|host.CloseOnExec)); err != nil {
		return 0, err
	}
	fd, err = oscall.Open(t, int(dir), path.Name, int(flags), uint32(mode))
	return fd, oscall.Error(t, err, &path)
}

// closeDescriptor closes a descriptor.
//
//py:function posix.close(fd)
func closeDescriptor(t *object.Thread, fd int32) (err error) {
	t.Interp.Host.FlushDirty() // a file object may be holding output for it
	t.Blocking(func() { err = t.Interp.Host.Close(int(fd)) })
	return oscall.Error(t, err)
}

// lseek moves a descriptor's position, and returns the new one.
//
//py:function posix.lseek(fd, position, whence, /)
func lseek(t *object.Thread, fd int32, offset int, whence int32) (int64, error) {
	position, err := t.Interp.Host.Lseek(int(fd), int64(offset), int(whence))
	return position, oscall.Error(t, err)
}

// readBytes returns what one call reads into a buffer of the given size.
func readBytes(t *object.Thread, grant host.Grant, size int, read func(p []byte) (int, error)) (*object.Bytes, error) {
	if size < 0 {
		return nil, t.ToException(syscall.EINVAL)
	}
	t.Interp.Host.FlushDirty()
	return oscall.Fill(t, size, func(p []byte) (int, error) {
		return oscall.Get(t, grant, func() (int, error) { return read(p) })
	})
}

// checkedByHost is the grant for a call that the host checks itself, because a stream may stand in for the descriptor.
const checkedByHost host.Grant = 0

// read returns at most length bytes from a descriptor.
//
//py:function posix.read(fd, length, /)
func read(t *object.Thread, fd int32, size int) (*object.Bytes, error) {
	return readBytes(t, checkedByHost, size, func(p []byte) (int, error) { return t.Interp.Host.Read(&t.Waker, int(fd), p) })
}

// readInto fills a buffer from a descriptor, and returns the number of bytes.
//
//py:function posix.readinto(fd, buffer, /)
func readInto(t *object.Thread, fd int32, target object.Value) (int, error) {
	buffer, err := oscall.WritableBuffer(t, target, "readinto")
	if err != nil {
		return 0, err
	}
	defer buffer.Release(t)
	return oscall.Get(t, checkedByHost, func() (int, error) { return t.Interp.Host.Read(&t.Waker, int(fd), buffer.Data) })
}

// write writes bytes to a descriptor, and returns how many it took.
//
//py:function posix.write(fd, data, /)
func write(t *object.Thread, fd int32, data []byte) (int, error) {
	n, err := oscall.Write(t, &t.Waker, int(fd), data)
	return n, oscall.Error(t, err)
}

// The size of a terminal, in characters.
var terminalSizeType = structseq.Define("os.terminal_size", "columns lines")

// isatty reports whether a descriptor is a terminal.
//
//py:function posix.isatty(fd, /)
func isatty(t *object.Thread, fd int32) bool { return t.Interp.Host.IsTerminal(int(fd)) }

// deviceEncoding returns the encoding of a terminal, or None for another descriptor.
//
//py:function posix.device_encoding(fd)
func deviceEncoding(t *object.Thread, fd int32) object.Value {
	switch {
	case !isatty(t, fd):
		return object.None
	case t.Interp.Config.UTF8Mode:
		return object.StrValue("utf-8")
	}
	return object.StrValue("UTF-8")
}
