package socket

import (
	"math"
	"net/netip"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/resolve"
	"github.com/krait/krait/internal/types/transcode"
)

const largestFlow = 1<<20 - 1

func addressValue(a host.SocketAddress) object.Value {
	switch family := a.Family(); family {
	case unix.AF_UNSPEC:
		return object.None
	case unix.AF_INET, unix.AF_INET6:
		ip, port, flow, scope := a.Inet()
		if family == unix.AF_INET {
			return object.NewPair(object.StrValue(ip.String()), object.Int(int(port))).Value()
		}
		return object.NewTuple(object.StrValue(ip.String()), object.Int(int(port)), object.Int(int(flow)), object.Int(int(scope))).Value()
	case unix.AF_UNIX:
		path, abstract := a.Unix()
		if abstract {
			return object.BytesFromString(path).Value()
		}
		return oscall.Decode(path)
	case unix.AF_NETLINK:
		return oscall.Ints(a.Netlink()).Value()
	default:
		return object.NewPair(object.Int(family), object.CopyBytes(a[2:]).Value()).Value()
	}
}

// parseAddress converts the argument of the named method, and raises the method's audit event.
func (s *Socket) parseAddress(t *object.Thread, v object.Value, function string) (a host.SocketAddress, err error) {
	switch s.family {
	case unix.AF_INET, unix.AF_INET6:
		a, err = parseInet(t, s.family, v, function)
	case unix.AF_UNIX:
		a, err = parseUnix(t, v)
	case unix.AF_NETLINK:
		a, err = parseNetlink(t, v, function)
	default:
		err = object.OSError.Errorf("%s(): bad family", function)
	}
	if err != nil {
		return nil, err
	}
	return a, t.Audit("socket."+strings.TrimSuffix(function, "_ex"), s.Value(), v)
}

func parseUnix(t *object.Thread, v object.Value) (host.SocketAddress, error) {
	if err := oscall.Require(t, host.Network|host.Files); err != nil {
		return nil, err
	}
	var path string
	if s, ok := v.AsStr(); ok {
		var err error
		if path, err = transcode.EncodeFS(t, s); err != nil {
			return nil, err
		}
	} else {
		buffer, err := t.GetBuffer(v, object.BufferSimple)
		if err != nil {
			return nil, err
		}
		path = string(buffer.Data)
		buffer.Release(t)
	}
	if len(path) > host.UnixPathLimit || len(path) == host.UnixPathLimit && path[0] != 0 {
		return nil, object.OSError.Errorf("AF_UNIX path too long")
	}
	return host.UnixAddress(path), nil
}

// addressNumbers converts the items of an address from the given one on. Missing ones are zero.
func addressNumbers(t *object.Thread, tuple *object.Tuple, first int) (numbers [4]int, err error) {
	for i := first; i < tuple.Len() && err == nil; i++ {
		numbers[i], err = t.ClampedInt(tuple.At(i))
	}
	return numbers, err
}

func parseNetlink(t *object.Thread, v object.Value, function string) (host.SocketAddress, error) {
	tuple, ok := v.AsTuple()
	if !ok || tuple.Len() != 2 {
		return nil, object.TypeError.Errorf("%s(): AF_NETLINK address must be a pair (pid, groups)", function)
	}
	numbers, err := addressNumbers(t, tuple, 0)
	return host.NetlinkAddress(uint32(numbers[0]), uint32(numbers[1])), err
}

func parseInet(t *object.Thread, family int, v object.Value, function string) (host.SocketAddress, error) {
	name, shape, most := "AF_INET", "a pair (host, port)", 2
	if family == unix.AF_INET6 {
		name, shape, most = "AF_INET6", "a tuple (host, port[, flowinfo[, scopeid]])", 4
	}
	tuple, ok := v.AsTuple()
	if !ok {
		return nil, object.TypeError.Errorf("%s(): %s address must be tuple, not %s", function, name, v.TypeName())
	} else if tuple.Len() < 2 || tuple.Len() > most {
		return nil, object.TypeError.Errorf("%s address must be %s", name, shape)
	}
	var where hostName
	if err := where.FromPython(t, tuple.At(0)); err != nil {
		return nil, err
	}
	numbers, err := addressNumbers(t, tuple, 1)
	switch {
	case err != nil:
		return nil, err
	case numbers[1] < 0 || numbers[1] > math.MaxUint16:
		return nil, object.OverflowError.Errorf("%s(): port must be 0-65535.", function)
	case numbers[2] < 0 || numbers[2] > largestFlow:
		return nil, object.OverflowError.Errorf("%s(): flowinfo must be 0-1048575.", function)
	}
	ip, err := resolveOne(t, where, family)
	return host.InetAddress(ip, uint16(numbers[1]), uint32(numbers[2]), uint32(numbers[3])), err
}

// A hostName is a parameter that takes a name or a numeric address, as a str or as bytes.
type hostName string

// FromPython converts an argument.
func (n *hostName) FromPython(t *object.Thread, v object.Value) error {
	if s, ok := v.AsStr(); ok && s.IsASCII() {
		*n = hostName(s.Text())
	} else if ok {
		encoded, err := transcode.Encode(t, s, "idna", "")
		if err != nil {
			return err
		}
		*n = hostName(encoded.Text())
	} else if data, ok := v.AsBytes(); ok {
		*n = hostName(data.Text())
	} else if array, ok := v.AsByteArray(); ok {
		t.Lock(&array.Lock)
		*n = hostName(array.Data)
		t.Unlock()
	} else {
		return object.TypeError.Errorf("str, bytes or bytearray expected, not %s", v.TypeName())
	}
	if strings.IndexByte(string(*n), 0) >= 0 {
		return object.TypeError.Errorf("host name must not contain null character")
	}
	return nil
}

// packIPv4 returns the four bytes of an IPv4 address.
//
//py:function _socket.inet_aton(ip_addr, /)
func packIPv4(text string) ([]byte, error) {
	ip, ok := resolve.ParseLooseIPv4(text)
	if !ok {
		return nil, object.OSError.Errorf("illegal IP address string passed to inet_aton")
	}
	return ip.AsSlice(), nil
}

// unpackIPv4 is the inverse of inet_aton.
//
//py:function _socket.inet_ntoa(packed_ip, /)
func unpackIPv4(packed []byte) (string, error) {
	if len(packed) != 4 {
		return "", object.OSError.Errorf("packed IP wrong length")
	}
	return unpack(unix.AF_INET, packed)
}

// pack returns the bytes of an IPv4 or IPv6 address.
//
//py:function _socket.inet_pton(af, ip, /)
func pack(t *object.Thread, family int32, text string) ([]byte, error) {
	if family != unix.AF_INET && family != unix.AF_INET6 {
		return nil, t.ToException(unix.EAFNOSUPPORT)
	}
	ip, err := netip.ParseAddr(text)
	if err != nil || ip.Zone() != "" || familyOf(ip) != int(family) {
		return nil, object.OSError.Errorf("illegal IP address string passed to inet_pton")
	}
	return ip.AsSlice(), nil
}

// unpack is the inverse of inet_pton.
//
//py:function _socket.inet_ntop(af, packed_ip, /)
func unpack(family int32, packed []byte) (string, error) {
	if family != unix.AF_INET && family != unix.AF_INET6 {
		return "", object.ValueError.Errorf("unknown address family %d", family)
	}
	ip, ok := netip.AddrFromSlice(packed)
	if !ok || familyOf(ip) != int(family) {
		return "", object.ValueError.Errorf("invalid length of packed IP address string")
	}
	return ip.String(), nil
}

func familyOf(ip netip.Addr) int {
	if ip.Is4() {
		return unix.AF_INET
	}
	return unix.AF_INET6
}
