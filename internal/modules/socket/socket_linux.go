package socket

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// One end of a connection, or a port for datagrams.
var SocketType = object.Define[Socket]("_socket.socket", nil, object.Subclassable)

// A Socket's descriptor is non-blocking exactly if it has a timeout.
type Socket struct {
	object.Object
	object.Lock
	fd                     host.Socket // negative unless it is open
	family, kind, protocol int
	timeout                time.Duration
	ended                  bool // it was open once, and is no longer
}

func init() {
	SocketType.IsSpent = func(v object.Value) bool { return object.Cast[Socket](v).ended }
}

//py:field socket.family family
//py:field socket.type kind
//py:field socket.proto protocol

//py:slot socket.__new__(*args, **kwargs)
func newSocket(cls *object.Type, _ []object.Value, _ *object.Tuple) *Socket {
	s := object.New[Socket](cls)
	s.fd, s.timeout = -1, host.Forever
	return s
}

//py:slot socket.__init__(family=-1, type=-1, proto=-1, fileno=None)
func (s *Socket) init(t *object.Thread, family, kind, protocol int32, fileno object.Value) error {
	given := [...]int{int(family), int(kind), int(protocol)}
	err := t.Audit("socket.__new__", s.Value(), object.Int(given[0]), object.Int(given[1]), object.Int(given[2]))
	if err != nil {
		return err
	}
	h, fd := t.Interp.Host, host.Socket(-1)
	if fileno.IsNone() {
		for i, usual := range [...]int{unix.AF_INET, unix.SOCK_STREAM, 0} {
			if given[i] == -1 {
				given[i] = usual
			}
		}
		err = oscall.TryOpening(t, func() (err error) {
			fd, err = h.Socket(given[0], given[1], given[2])
			return err
		})
	} else {
		fd, err = adopt(t, fileno, &given)
	}
	if err != nil {
		return t.ToException(err)
	}
	return s.open(t, fd, given[0], given[1], given[2])
}

// adopt checks a descriptor, and asks it for whichever of its family, type and protocol are -1.
func adopt(t *object.Thread, fileno object.Value, given *[3]int) (host.Socket, error) {
	number, err := t.ToInt32(fileno)
	if err != nil {
		return -1, err
	} else if number < 0 {
		return -1, object.ValueError.Errorf("negative file descriptor")
	}
	fd, err := t.Interp.Host.AdoptSocket(int(number))
	for i := 0; i < len(given) && err == nil; i++ {
		if given[i] == -1 || i == 0 {
			var actual int
			if actual, err = unix.GetsockoptInt(int(fd), unix.SOL_SOCKET, [...]int{unix.SO_DOMAIN, unix.SO_TYPE, unix.SO_PROTOCOL}[i]); given[i] == -1 {
				given[i] = actual
			}
		}
	}
	return fd, err
}

func (s *Socket) open(t *object.Thread, fd host.Socket, family, kind, protocol int) error {
	if t.Interp.Undertaker.ExpectPeer(); s.ended {
		s.ended = false
		t.Watch(s.Value()) // it may have been forgotten
	}
	s.fd, s.family, s.kind, s.protocol = fd, family, kind&^(unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC), protocol
	if kind&unix.SOCK_NONBLOCK != 0 {
		s.timeout = 0
	} else if s.timeout = timeoutForNewSockets(t); s.timeout >= 0 {
		return s.setTimeout(t, timeout(s.timeout))
	}
	return nil
}

// pair returns two sockets that are connected to each other.
//
//py:function _socket.socketpair(family=1, type=1, proto=0, /)
func pair(t *object.Thread, family, kind, protocol int32) (*object.Tuple, error) {
	var fds [2]host.Socket
	err := oscall.TryOpening(t, func() (err error) {
		fds[0], fds[1], err = t.Interp.Host.SocketPair(int(family), int(kind), int(protocol))
		return err
	})
	if err != nil {
		return nil, t.ToException(err)
	}
	ends := object.AllocTuple(len(fds))
	for i, fd := range fds {
		s := newSocket(SocketType, nil, nil)
		ends.Items()[i], err = s.Value(), cmp.Or(err, s.open(t, fd, int(family), int(kind), int(protocol)))
		t.Watch(s.Value())
	}
	return ends, err
}

//py:slot socket.__repr__
func (s *Socket) repr() string {
	return fmt.Sprintf("<socket object, fd=%d, family=%d, type=%d, proto=%d>", s.fd, s.family, s.kind, s.protocol)
}

//py:slot socket.__del__
func (s *Socket) finalize(t *object.Thread) {
	if s.fd < 0 {
		return
	}
	repr, err := t.Repr(s.Value())
	if err == nil {
		err = t.Interp.Services.Warn(t, object.ResourceWarning, "unclosed "+repr.Text(), 1, s.Value())
	}
	if object.Matches(err, object.Warning) {
		t.Unraisable(err, "Exception ignored while finalizing socket", s.Value())
	}
	_ = s.close(t) // nobody is left to tell
}

// close closes the socket. Closing it again does nothing.
//
//py:method socket.close()
func (s *Socket) close(t *object.Thread) error {
	if fd := s.detach(); fd >= 0 {
		return closeDescriptor(t, fd)
	}
	return nil
}

// detach returns the descriptor, and leaves the socket closed without closing that.
//
//py:method socket.detach()
func (s *Socket) detach() (fd int) {
	fd, s.fd, s.ended = int(s.fd), -1, true
	return fd
}

// fileno returns the descriptor, or -1 if the socket is closed.
//
//py:method socket.fileno()
func (s *Socket) fileno() int { return int(s.fd) }

// getTimeout returns how many seconds an operation may wait, or None for no limit.
//
//py:method socket.gettimeout()
//py:getter socket.timeout
func (s *Socket) getTimeout() object.Value { return timeoutValue(s.timeout) }

// setTimeout sets how many seconds an operation may wait: None for no limit, and zero for not at all.
//
//py:method socket.settimeout(timeout, /)
func (s *Socket) setTimeout(t *object.Thread, limit timeout) error {
	s.timeout = time.Duration(limit)
	return oscall.Error(t, unix.SetNonblock(int(s.fd), limit >= 0))
}

// isBlocking reports whether operations wait.
//
//py:method socket.getblocking()
func (s *Socket) isBlocking() bool { return s.timeout != 0 }

// setBlocking is settimeout(None) or settimeout(0).
//
//py:method socket.setblocking(flag, /)
func (s *Socket) setBlocking(t *object.Thread, blocking bool) error {
	if blocking {
		return s.setTimeout(t, timeout(host.Forever))
	}
	return s.setTimeout(t, 0)
}

// getOption returns an option as an int, or as bytes if their greatest size is given.
//
//py:method socket.getsockopt(level, option, buffersize=0, /)
func (s *Socket) getOption(t *object.Thread, level, name, size int32) (object.Value, error) {
	const largest = 1024
	if size < 0 || size > largest {
		return object.Null, object.OSError.Errorf("getsockopt buflen out of range")
	}
	buffer := make([]byte, cmp.Or(size, 4))
	value, err := s.fd.Option(int(level), int(name), buffer)
	if size == 0 {
		return object.Int(int(int32(binary.NativeEndian.Uint32(buffer)))), oscall.Error(t, err)
	}
	return object.NewBytes(value).Value(), oscall.Error(t, err)
}

// setOption sets an option to an int or to bytes; or with None, to nothing of the given size.
//
//py:method socket.setsockopt(level, option, value, optlen=?, /)
func (s *Socket) setOption(t *object.Thread, level, name int32, value, size object.Value) error {
	var data []byte
	switch {
	case value.IsNone() != !size.IsNull():
		return object.TypeError.Errorf("setsockopt() takes a length if, and only if, the value is None")
	case value.IsNone():
		n, err := t.ToInt32(size)
		return cmp.Or(err, oscall.Error(t, s.fd.SetOption(int(level), int(name), nil, int(n))))
	case value.HasIndex():
		n, err := t.ToInt32(value)
		if err != nil {
			return err
		}
		data = binary.NativeEndian.AppendUint32(nil, uint32(n))
	default:
		buffer, err := t.GetBuffer(value, object.BufferSimple)
		if err != nil {
			return err
		}
		defer buffer.Release(t)
		data = buffer.Data
	}
	return oscall.Error(t, s.fd.SetOption(int(level), int(name), data, len(data)))
}

// localAddress returns the socket's own address.
//
//py:method socket.getsockname()
func (s *Socket) localAddress(t *object.Thread) (object.Value, error) {
	address, err := s.fd.LocalAddress()
	if err != nil {
		return object.Null, t.ToException(err)
	}
	return addressValue(address), nil
}

// peerAddress returns the address that the socket is connected to.
//
//py:method socket.getpeername()
func (s *Socket) peerAddress(t *object.Thread) (object.Value, error) {
	address, err := s.fd.PeerAddress()
	if err != nil {
		return object.Null, t.ToException(err)
	}
	return addressValue(address), nil
}

// bind gives the socket its own address.
//
//py:method socket.bind(address, /)
func (s *Socket) bind(t *object.Thread, v object.Value) error {
	address, err := s.parseAddress(t, v, "bind")
	if err != nil {
		return err
	}
	fd := s.fd
	return oscall.Do(t, host.Network, func() error { return fd.Bind(address) })
}

// listen has the socket accept connections, of which backlog may wait.
//
//py:method socket.listen(backlog=128, /)
func (s *Socket) listen(t *object.Thread, backlog int32) error {
	return oscall.Error(t, unix.Listen(int(s.fd), int(max(backlog, 0))))
}

// shutdown ends reading, writing or both.
//
//py:method socket.shutdown(flag, /)
func (s *Socket) shutdown(t *object.Thread, how int32) error {
	return oscall.Error(t, unix.Shutdown(int(s.fd), int(how)))
}

//py:method socket._accept()
func (s *Socket) accept(t *object.Thread) (*object.Tuple, error) {
	var accepted int
	var peer host.SocketAddress
	w := s.newWait(t, unix.POLLIN, 0)
	err := w.run(func() error {
		if w.timeout < 0 { // accept has no flag against blocking
			if ready, _ := t.Waker.WaitFor(int(w.fd), unix.POLLIN, 0); !ready && isListening(w.fd) {
				return unix.EAGAIN
			}
		}
		fd, address, err := w.fd.Accept()
		peer = address
		accepted, err = t.Interp.Host.Own(int(fd), err)
		return err
	})
	if err != nil {
		return nil, err
	}
	return object.NewPair(object.Int(accepted), addressValue(peer)), nil
}

func isListening(fd host.Socket) bool {
	listening, _ := unix.GetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_ACCEPTCONN)
	return listening > 0
}

// tryConnect fails with an exception, an errno or errTimedOut.
func (s *Socket) tryConnect(t *object.Thread, v object.Value, function string) error {
	address, err := s.parseAddress(t, v, function)
	if err != nil {
		return err
	}
	w, started := s.newWait(t, unix.POLLOUT, 0), false
	if w.timeout < 0 && unix.SetNonblock(int(w.fd), true) == nil {
		defer func() { _ = unix.SetNonblock(int(w.fd), false) }() // it fails only if the socket was closed meanwhile
	}
	return oscall.Try(t, func() error {
		if !started {
			// A Unix socket whose listener is busy has nothing to wait for, and must try again.
			err := t.Waker.Retry(host.Forever, func() (bool, error) {
				if err := w.fd.Connect(address); err != unix.EAGAIN || w.timeout >= 0 {
					return true, err
				}
				return false, nil
			})
			if started = err == unix.EINPROGRESS && w.timeout != 0; !started {
				return err
			}
		}
		if ready, err := t.Waker.WaitFor(int(w.fd), unix.POLLOUT, w.deadline.Remaining()); !ready {
			return cmp.Or(err, errTimedOut)
		}
		errno, err := unix.GetsockoptInt(int(w.fd), unix.SOL_SOCKET, unix.SO_ERROR)
		if errno > 0 {
			return syscall.Errno(errno)
		}
		return err
	})
}

// connect connects the socket to an address.
//
//py:method socket.connect(address, /)
func (s *Socket) connect(t *object.Thread, address object.Value) error {
	return toException(t, s.tryConnect(t, address, "connect"))
}

// connectQuietly is connect that returns an error's number, or zero, instead of raising it.
//
//py:method socket.connect_ex(address, /)
func (s *Socket) connectQuietly(t *object.Thread, address object.Value) (int, error) {
	err := s.tryConnect(t, address, "connect_ex")
	if err == errTimedOut {
		err = unix.EAGAIN
	}
	if errno, ok := err.(syscall.Errno); ok {
		return int(errno), nil
	}
	return 0, err
}

// Descriptor returns the socket's descriptor, which is negative once it is closed.
func (s *Socket) Descriptor() host.Socket { return s.fd }

// Timeout returns how long an operation may wait.
func (s *Socket) Timeout() time.Duration { return s.timeout }
