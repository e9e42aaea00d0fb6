package host

import (
	"cmp"
	"encoding/binary"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A Socket is the descriptor of a socket. Only a Host hands them out. Its
// methods are single system calls; the caller does any waiting, with a Waker.
type Socket int

// Socket makes a socket, which children do not inherit.
func (h *Host) Socket(family, kind, protocol int) (Socket, error) {
	if err := h.Require(grantsForFamily(family)); err != nil {
		return -1, err
	}
	fd, err := h.Own(unix.Socket(family, kind|unix.SOCK_CLOEXEC, protocol))
	return Socket(fd), err
}

// SocketPair makes two sockets that are connected to each other. A pair of Unix
// streams reaches nothing else, and an event loop needs one, so it needs no grant.
func (h *Host) SocketPair(family, kind, protocol int) (a, b Socket, err error) {
	if err := h.Require(grantsForFamily(family)); err != nil && (family != unix.AF_UNIX || kind != unix.SOCK_STREAM) {
		return -1, -1, err
	}
	fds, err := unix.Socketpair(family, kind|unix.SOCK_CLOEXEC, protocol)
	if err != nil {
		return -1, -1, err
	}
	first, firstErr := h.Own(fds[0], nil)
	second, err := h.Own(fds[1], nil)
	if err != nil && firstErr == nil {
		_ = h.Close(first) // nothing was written
	}
	return Socket(first), Socket(second), cmp.Or(firstErr, err)
}

// grantsForFamily adds Files for Unix sockets, which have paths and carry descriptors.
func grantsForFamily(family int) Grant {
	if family == unix.AF_UNIX {
		return Network | Files
	}
	return Network
}

// AdoptSocket treats a descriptor as a socket.
func (h *Host) AdoptSocket(fd int) (Socket, error) { return Socket(fd), h.RequireDescriptor(fd) }

func errorOf(errno unix.Errno) error {
	if errno == 0 {
		return nil
	}
	return errno
}

func (s Socket) giveAddress(call uintptr, a SocketAddress) error {
	_, _, errno := unix.Syscall(call, uintptr(s), uintptr(unsafe.Pointer(unsafe.SliceData(a))), uintptr(len(a)))
	return errorOf(errno)
}

func (s Socket) takeAddress(call, flags uintptr) (int, SocketAddress, error) {
	var a [unix.SizeofSockaddrAny]byte
	size := uint32(len(a))
	result, _, errno := unix.Syscall6(call, uintptr(s), uintptr(unsafe.Pointer(&a)), uintptr(unsafe.Pointer(&size)), flags, 0, 0)
	return int(result), a[:min(int(size), len(a))], errorOf(errno)
}

// Bind is bind(2).
func (s Socket) Bind(a SocketAddress) error { return s.giveAddress(unix.SYS_BIND, a) }

// Connect is connect(2).
func (s Socket) Connect(a SocketAddress) error { return s.giveAddress(unix.SYS_CONNECT, a) }

// Accept is accept(2), with a result that children do not inherit.
func (s Socket) Accept() (Socket, SocketAddress, error) {
	fd, peer, err := s.takeAddress(unix.SYS_ACCEPT4, unix.SOCK_CLOEXEC)
	return Socket(fd), peer, err
}

// LocalAddress is getsockname(2).
func (s Socket) LocalAddress() (SocketAddress, error) {
	_, a, err := s.takeAddress(unix.SYS_GETSOCKNAME, 0)
	return a, err
}

// PeerAddress is getpeername(2).
func (s Socket) PeerAddress() (SocketAddress, error) {
	_, a, err := s.takeAddress(unix.SYS_GETPEERNAME, 0)
	return a, err
}

// Option is getsockopt(2). It returns the part of value that was filled.
func (s Socket) Option(level, name int, value []byte) ([]byte, error) {
	size := uint32(len(value))
	_, _, errno := unix.Syscall6(unix.SYS_GETSOCKOPT, uintptr(s), uintptr(level), uintptr(name),
		uintptr(unsafe.Pointer(unsafe.SliceData(value))), uintptr(unsafe.Pointer(&size)), 0)
	return value[:min(int(size), len(value))], errorOf(errno)
}

// SetOption is setsockopt(2). A few options take a size with a nil value.
func (s Socket) SetOption(level, name int, value []byte, size int) error {
	_, _, errno := unix.Syscall6(unix.SYS_SETSOCKOPT, uintptr(s), uintptr(level), uintptr(name),
		uintptr(unsafe.Pointer(unsafe.SliceData(value))), uintptr(size), 0)
	return errorOf(errno)
}

// A Message is what sendmsg(2) sends and recvmsg(2) fills.
type Message struct {
	Address SocketAddress
	Buffers [][]byte
	Control []byte
	Flags   int // of a received message
}

// Send is sendmsg(2), but never waits.
func (s Socket) Send(m *Message, flags int) (int, error) {
	if flags |= unix.MSG_DONTWAIT; m.isPlain() {
		return s.transferPlain(unix.SYS_SENDTO, m.Buffers[0], flags|unix.MSG_NOSIGNAL)
	}
	n, _, err := s.transfer(unix.SYS_SENDMSG, m, flags|unix.MSG_NOSIGNAL)
	return n, err
}

// Receive is recvmsg(2), but never waits. It cuts the message's Address and Control to what arrived.
func (s Socket) Receive(m *Message, flags int) (int, error) {
	if flags |= unix.MSG_DONTWAIT; m.isPlain() {
		return s.transferPlain(unix.SYS_RECVFROM, m.Buffers[0], flags)
	}
	n, header, err := s.transfer(unix.SYS_RECVMSG, m, flags)
	if err == nil {
		m.Address = m.Address[:min(int(header.Namelen), len(m.Address))]
		m.Control, m.Flags = m.Control[:header.Controllen], int(header.Flags)
	}
	return n, err
}

// isPlain reports whether the message needs no header, which the kernel takes longer to read than a short message.
func (m *Message) isPlain() bool { return len(m.Buffers) == 1 && m.Address == nil && m.Control == nil }

func (s Socket) transferPlain(call uintptr, p []byte, flags int) (int, error) {
	// Go's scheduler need not be told of a call that cannot block.
	n, _, errno := unix.RawSyscall6(call, uintptr(s), uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)), uintptr(flags), 0, 0)
	return max(int(n), 0), errorOf(errno)
}

func (s Socket) transfer(call uintptr, m *Message, flags int) (int, unix.Msghdr, error) {
	vectors := make([]unix.Iovec, 0, 1)
	for _, buffer := range m.Buffers {
		vectors = append(vectors, unix.Iovec{Base: unsafe.SliceData(buffer), Len: uint64(len(buffer))})
	}
	header := unix.Msghdr{
		Name: unsafe.SliceData(m.Address), Namelen: uint32(len(m.Address)),
		Iov: unsafe.SliceData(vectors), Iovlen: uint64(len(vectors)),
		Control: unsafe.SliceData(m.Control), Controllen: uint64(len(m.Control)),
	}
	n, _, errno := unix.Syscall(call, uintptr(s), uintptr(unsafe.Pointer(&header)), uintptr(flags))
	return max(int(n), 0), header, errorOf(errno)
}

// A Control is one item of a message's ancillary data.
type Control struct {
	Level, Kind int32
	Data        []byte
}

// AddControl adds an item to the ancillary data.
func (m *Message) AddControl(c Control) {
	end := len(m.Control) + unix.CmsgSpace(len(c.Data))
	m.Control = binary.NativeEndian.AppendUint64(m.Control, uint64(unix.CmsgLen(len(c.Data))))
	m.Control = binary.NativeEndian.AppendUint32(m.Control, uint32(c.Level))
	m.Control = append(binary.NativeEndian.AppendUint32(m.Control, uint32(c.Kind)), c.Data...)
	m.Control = append(m.Control, make([]byte, end-len(m.Control))...)
}

// Controls returns the items of the ancillary data. The last may have been cut short.
func (m *Message) Controls() (controls []Control) {
	for rest := m.Control; len(rest) >= unix.SizeofCmsghdr; {
		header, data, next, err := unix.ParseOneSocketControlMessage(rest)
		if err != nil {
			break
		}
		controls, rest = append(controls, Control{header.Level, header.Type, data}), next
	}
	return controls
}

// An Interface is a network interface.
type Interface struct {
	Index int
	Name  string
}

// Interfaces lists the network interfaces.
func (h *Host) Interfaces() (interfaces []Interface, err error) {
	if err := h.Require(Network); err != nil {
		return nil, err
	}
	table, err := syscall.NetlinkRIB(unix.RTM_GETLINK, unix.AF_UNSPEC)
	if err != nil {
		return nil, err
	}
	messages, err := syscall.ParseNetlinkMessage(table)
	for _, m := range messages {
		attributes, _ := syscall.ParseNetlinkRouteAttr(&m) // the closing message has none
		for _, a := range attributes {
			if a.Attr.Type == unix.IFLA_IFNAME {
				const indexAt = 4 // in struct ifinfomsg
				interfaces = append(interfaces, Interface{int(binary.NativeEndian.Uint32(m.Data[indexAt:])), unix.ByteSliceToString(a.Value)})
			}
		}
	}
	return interfaces, err
}
