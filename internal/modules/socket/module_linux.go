package socket

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

var (
	// Looking up an address failed.
	addressError = object.DefineException("socket.gaierror", object.OSError)
	// Looking up a host failed.
	hostError = object.DefineException("socket.herror", object.OSError)
)

// defaultTimeout holds nil until setdefaulttimeout is called.
var defaultTimeout = object.NewState[atomic.Pointer[time.Duration]]()

// Sockets, and the names of hosts and services. Use the socket module, which adds to them.
//
//py:module _socket
func setup(t *object.Thread, m *object.Module) error {
	oscall.AddConstants(t, m, constants[:])
	oscall.AddConstants(t, m, resolverConstants[:])
	m.AddTypes(t, SocketType, addressError, hostError)
	m.Set(t, "SocketType", SocketType.Value())
	m.Set(t, "error", object.OSError.Value())
	m.Set(t, "timeout", object.TimeoutError.Value())
	m.Set(t, "has_ipv6", object.True)
	return nil
}

// A timeout is a parameter that takes seconds, or None for no limit.
type timeout time.Duration

// FromPython converts an argument.
func (limit *timeout) FromPython(t *object.Thread, v object.Value) error {
	if v.IsNone() {
		*limit = timeout(host.Forever)
		return nil
	}
	duration, err := oscall.Duration(t, v, time.Second)
	if *limit = timeout(duration); duration < 0 {
		return object.ValueError.Errorf("Timeout value out of range")
	}
	return err
}

func timeoutValue(limit time.Duration) object.Value {
	if limit < 0 {
		return object.None
	}
	return object.Float(float64(limit) / 1e9)
}

func timeoutForNewSockets(t *object.Thread) time.Duration {
	if limit := defaultTimeout.Of(t).Load(); limit != nil {
		return *limit
	}
	return host.Forever
}

// getDefaultTimeout returns the timeout of new sockets, in seconds, or None.
//
//py:function _socket.getdefaulttimeout()
func getDefaultTimeout(t *object.Thread) object.Value { return timeoutValue(timeoutForNewSockets(t)) }

// setDefaultTimeout sets the timeout of new sockets, in seconds, or None for no limit.
//
//py:function _socket.setdefaulttimeout(timeout, /)
func setDefaultTimeout(t *object.Thread, limit timeout) {
	defaultTimeout.Of(t).Store(new(time.Duration(limit)))
}

func closeDescriptor(t *object.Thread, fd int) (err error) {
	t.Blocking(func() { err = t.Interp.Host.Close(fd) })
	if err == unix.ECONNRESET {
		return nil // the peer closed first
	}
	return oscall.Error(t, err)
}

// closeNumber closes the descriptor of a socket.
//
//py:function _socket.close(integer, /)
func closeNumber(t *object.Thread, fd int32) error {
	return closeDescriptor(t, int(fd))
}

// dup returns a copy of the descriptor of a socket.
//
//py:function _socket.dup(integer, /)
func dup(t *object.Thread, fd int32) (int, error) {
	return oscall.OnDescriptors(t, func() (int, error) {
		return t.Interp.Host.Own(unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0))
	}, int(fd))
}

func checkUnsigned(n, most int, name string) error {
	if n < 0 {
		return object.ValueError.Errorf("Cannot convert negative int")
	} else if n > most {
		return object.OverflowError.Errorf("Python int too large for C %s", name)
	}
	return nil
}

// swap16 converts a 16-bit number between the host's byte order and the network's.
//
//py:function _socket.htons(integer, /)
//py:function _socket.ntohs(integer, /)
func swap16(t *object.Thread, v object.Value) (int, error) {
	n, err := t.ClampedInt(v)
	swapped := binary.NativeEndian.Uint16(binary.BigEndian.AppendUint16(nil, uint16(n)))
	return int(swapped), cmp.Or(err, checkUnsigned(n, math.MaxUint16, "uint16_t"))
}

// swap32 converts a 32-bit number between the host's byte order and the network's.
//
//py:function _socket.htonl(integer, /)
//py:function _socket.ntohl(integer, /)
func swap32(t *object.Thread, v object.Value) (uint32, error) {
	n, err := t.ClampedInt(v)
	swapped := binary.NativeEndian.Uint32(binary.BigEndian.AppendUint32(nil, uint32(n)))
	return swapped, cmp.Or(err, checkUnsigned(n, math.MaxUint32, "uint32_t"))
}

// hostname returns the name of this machine.
//
//py:function _socket.gethostname()
func hostname(t *object.Thread) (object.Value, error) {
	if err := t.Audit("socket.gethostname"); err != nil {
		return object.Null, err
	}
	var system unix.Utsname
	err := oscall.Do(t, host.Environment, func() error { return unix.Uname(&system) })
	return oscall.Decode(unix.ByteSliceToString(system.Nodename[:])), err
}

// setHostname sets the name of this machine.
//
//py:function _socket.sethostname(name, /)
func setHostname(t *object.Thread, name oscall.Encoded) error {
	if err := t.Audit("socket.sethostname", oscall.Decode(string(name))); err != nil {
		return err
	}
	return oscall.Do(t, host.Everything, func() error { return unix.Sethostname([]byte(name)) })
}

// interfaces returns a list of (index, name) pairs for the network interfaces.
//
//py:function _socket.if_nameindex()
func interfaces(t *object.Thread) (*object.List, error) {
	found, err := oscall.Get(t, host.Network, t.Interp.Host.Interfaces)
	var pairs []object.Value
	for _, i := range found {
		pairs = append(pairs, object.NewPair(object.Int(i.Index), oscall.Decode(i.Name)).Value())
	}
	return object.NewList(pairs...), err
}

func findInterface(t *object.Thread, missing error, matches func(host.Interface) bool) (host.Interface, error) {
	return oscall.Get(t, host.Network, func() (host.Interface, error) {
		found, err := t.Interp.Host.Interfaces()
		if i := slices.IndexFunc(found, matches); i >= 0 {
			return found[i], nil
		}
		return host.Interface{}, cmp.Or(err, missing)
	})
}

// interfaceIndex returns the index of the network interface with that name.
//
//py:function _socket.if_nametoindex(oname, /)
func interfaceIndex(t *object.Thread, name oscall.Encoded) (int, error) {
	found, err := findInterface(t, unix.ENODEV, func(i host.Interface) bool { return i.Name == string(name) })
	return found.Index, err
}

// interfaceName returns the name of the network interface with that index.
//
//py:function _socket.if_indextoname(if_index, /)
func interfaceName(t *object.Thread, v object.Value) (string, error) {
	index, err := t.ClampedInt(v)
	if err := cmp.Or(err, checkUnsigned(index, math.MaxUint32, "unsigned int")); err != nil {
		return "", err
	}
	found, err := findInterface(t, unix.ENXIO, func(i host.Interface) bool { return i.Index == index })
	return found.Name, err
}
