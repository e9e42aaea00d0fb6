package host

import (
	"bytes"
	"encoding/binary"
	"net/netip"

	"golang.org/x/sys/unix"
)

// A SocketAddress is a struct sockaddr of any family, as the kernel lays it out.
// It is kept as bytes because unix.Sockaddr cannot hold every abstract name or family.
type SocketAddress []byte

// UnixPathLimit is the size of the path in a Unix address.
const UnixPathLimit = 108

func newAddress(family int) SocketAddress {
	return binary.NativeEndian.AppendUint16(make([]byte, 0, unix.SizeofSockaddrInet6), uint16(family))
}

// InetAddress returns an IPv4 or IPv6 address, as ip is one or the other. Only the latter has a flow and scope.
func InetAddress(ip netip.Addr, port uint16, flow, scope uint32) SocketAddress {
	if ip.Is4() {
		a := append(binary.BigEndian.AppendUint16(newAddress(unix.AF_INET), port), ip.AsSlice()...)
		return a[:unix.SizeofSockaddrInet4]
	}
	a := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint16(newAddress(unix.AF_INET6), port), flow)
	return binary.NativeEndian.AppendUint32(append(a, ip.AsSlice()...), scope)
}

// UnixAddress returns the address of a path, or of an abstract name if it starts with a zero byte.
func UnixAddress(path string) SocketAddress { return append(newAddress(unix.AF_UNIX), path...) }

// NetlinkAddress returns the address of a netlink port.
func NetlinkAddress(port, groups uint32) SocketAddress {
	a := binary.NativeEndian.AppendUint32(append(newAddress(unix.AF_NETLINK), 0, 0), port)
	return binary.NativeEndian.AppendUint32(a, groups)
}

// Family returns the AF_ constant, which is AF_UNSPEC for an empty address.
func (a SocketAddress) Family() int {
	if len(a) < 2 {
		return unix.AF_UNSPEC
	}
	return int(binary.NativeEndian.Uint16(a))
}

// Inet is the inverse of InetAddress.
func (a SocketAddress) Inet() (ip netip.Addr, port uint16, flow, scope uint32) {
	port = binary.BigEndian.Uint16(a[2:])
	if a.Family() == unix.AF_INET {
		return netip.AddrFrom4([4]byte(a[4:])), port, 0, 0
	}
	return netip.AddrFrom16([16]byte(a[8:])), port, binary.BigEndian.Uint32(a[4:]), binary.NativeEndian.Uint32(a[24:])
}

// Unix is the inverse of UnixAddress.
func (a SocketAddress) Unix() (path string, abstract bool) {
	name := a[2:]
	if len(name) > 0 && name[0] == 0 {
		return string(name), true
	}
	name, _, _ = bytes.Cut(name, []byte{0})
	return string(name), false
}

// Netlink is the inverse of NetlinkAddress.
func (a SocketAddress) Netlink() (port, groups uint32) {
	return binary.NativeEndian.Uint32(a[4:]), binary.NativeEndian.Uint32(a[8:])
}
