package fcntl

import (
	"bytes"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/transcode"
)

// Control of descriptors, and locks on files.
//
//py:module fcntl
func setup(t *object.Thread, m *object.Module) error {
	oscall.AddConstants(t, m, constants[:])
	return nil
}

// largestCopy bounds an argument that is passed as a copy.
const largestCopy = 1024

// control passes an int as it is, and anything else as a pointer to a copy, which it returns.
// With mutate, a writable buffer is changed in place instead, and the call's own result is returned.
//
// A request can make the kernel write to any address, so this needs every grant.
func control(t *object.Thread, name string, call uintptr, fd oscall.File, request int, argument object.Value, mutate bool) (object.Value, error) {
	if err := t.Audit("fcntl."+name, object.Int(int(fd)), object.Int(request), argument); err != nil {
		return object.Null, err
	}
	if argument.HasIndex() {
		number, err := t.ToInt(argument)
		if err != nil {
			return object.Null, err
		}
		result, err := oscall.Get(t, host.Everything, func() (int, error) { return host.CallWithNumber(call, int(fd), uintptr(request), number) })
		return object.Int(result), err
	}
	if s, ok := argument.AsStr(); ok {
		encoded, err := transcode.Encode(t, s, "", "")
		if err != nil {
			return object.Null, err
		}
		argument = encoded.Value()
	} else if !argument.HasBuffer() {
		return object.Null, object.TypeError.Errorf("%s() argument 3 must be an integer, a bytes-like object, or a string, not %s", name, argument.TypeName())
	}
	buffer, err := t.GetBuffer(argument, object.BufferSimple)
	if err != nil {
		return object.Null, err
	}
	defer buffer.Release(t)
	size := len(buffer.Data)
	if mutate = mutate && !buffer.ReadOnly; size > largestCopy && !mutate {
		return object.Null, object.ValueError.Errorf("%s argument 3 is too long", name)
	}
	// The padding takes what the kernel writes past an argument that is too short, and shows that it did.
	padding := append([]byte{0}, bytes.Repeat([]byte{0xA5}, 16*largestCopy)...)
	memory := slices.Concat(buffer.Data, padding)
	result, err := oscall.Get(t, host.Everything, func() (int, error) { return host.CallWithBuffer(call, int(fd), uintptr(request), memory) })
	switch {
	case err != nil:
		return object.Null, err
	case !bytes.Equal(memory[size:], padding):
		return object.Null, object.SystemError.Errorf("buffer overflow")
	case mutate:
		copy(buffer.Data, memory)
		return object.Int(result), nil
	}
	return object.CopyBytes(memory[:size]).Value(), nil
}

// fcntl applies a command to a descriptor. An argument that is not an int is passed as a copy, which is returned.
//
//py:function fcntl.fcntl(fd, cmd, arg=0, /)
func fcntl(t *object.Thread, fd oscall.File, command int32, argument object.Value) (object.Value, error) {
	return control(t, "fcntl", unix.SYS_FCNTL, fd, int(command), argument, false)
}

// ioctl makes a request of a device. It is like fcntl, but a writable buffer is changed in place if mutate_flag is true.
//
//py:function fcntl.ioctl(fd, request, arg=0, mutate_flag=True, /)
func ioctl(t *object.Thread, fd oscall.File, request int, argument object.Value, mutate bool) (object.Value, error) {
	return control(t, "ioctl", unix.SYS_IOCTL, fd, request, argument, mutate)
}

// flock locks or unlocks a whole file.
//
//py:function fcntl.flock(fd, operation, /)
func flock(t *object.Thread, fd oscall.File, operation int32) error {
	if err := t.Audit("fcntl.flock", object.Int(int(fd)), object.Int(int(operation))); err != nil {
		return err
	}
	return oscall.Do(t, host.Files, func() error {
		return t.Waker.Lock(operation&unix.LOCK_NB == 0, func() error { return unix.Flock(int(fd), int(operation)|unix.LOCK_NB) })
	})
}

// lockf locks or unlocks part of a file. A length of zero reaches to its end.
//
//py:function fcntl.lockf(fd, cmd, len=0, start=0, whence=0, /)
func lockf(t *object.Thread, fd oscall.File, operation int32, length, start int, whence int32) error {
	region := unix.Flock_t{Whence: int16(whence), Start: int64(start), Len: int64(length)}
	switch {
	case operation == unix.LOCK_UN:
		region.Type = unix.F_UNLCK
	case operation&unix.LOCK_SH != 0:
		region.Type = unix.F_RDLCK
	case operation&unix.LOCK_EX != 0:
		region.Type = unix.F_WRLCK
	default:
		return object.ValueError.Errorf("unrecognized lockf argument")
	}
	if err := t.Audit("fcntl.lockf", oscall.Ints(int(fd), int(operation), length, start, int(whence)).Items()...); err != nil {
		return err
	}
	return oscall.Do(t, host.Files, func() error {
		return t.Waker.Lock(operation&unix.LOCK_NB == 0, func() error { return unix.FcntlFlock(uintptr(fd), unix.F_SETLK, &region) })
	})
}
