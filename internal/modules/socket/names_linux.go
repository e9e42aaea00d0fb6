package socket

import (
	"cmp"
	"math"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/resolve"
	"github.com/krait/krait/internal/types/transcode"
)

// The flags and errors of getaddrinfo and getnameinfo, with the GNU C library's numbers.
const (
	askPassive, askCanonical, askNumericHost, askMapped, askNumericService = 1, 2, 4, 8, 1024
	tellNumericHost, tellNumericService, tellNameRequired, tellDatagram    = 1, 2, 8, 16

	failedName, failedAgain, failedFamily, failedKind, failedService, failedAddressFamily = -2, -3, -6, -7, -8, -9
)

var resolverConstants = [...]oscall.Constant{
	{Name: "AI_PASSIVE", Value: askPassive}, {Name: "AI_CANONNAME", Value: askCanonical},
	{Name: "AI_NUMERICHOST", Value: askNumericHost}, {Name: "AI_V4MAPPED", Value: askMapped},
	{Name: "AI_ALL", Value: 16}, {Name: "AI_ADDRCONFIG", Value: 32}, {Name: "AI_NUMERICSERV", Value: askNumericService},
	{Name: "NI_NUMERICHOST", Value: tellNumericHost}, {Name: "NI_NUMERICSERV", Value: tellNumericService},
	{Name: "NI_NOFQDN", Value: 4}, {Name: "NI_NAMEREQD", Value: tellNameRequired}, {Name: "NI_DGRAM", Value: tellDatagram},
	{Name: "NI_MAXHOST", Value: 1025}, {Name: "NI_MAXSERV", Value: 32},
	{Name: "EAI_BADFLAGS", Value: -1}, {Name: "EAI_NONAME", Value: failedName}, {Name: "EAI_AGAIN", Value: failedAgain},
	{Name: "EAI_FAIL", Value: -4}, {Name: "EAI_NODATA", Value: -5}, {Name: "EAI_FAMILY", Value: failedFamily},
	{Name: "EAI_SOCKTYPE", Value: failedKind}, {Name: "EAI_SERVICE", Value: failedService},
	{Name: "EAI_ADDRFAMILY", Value: failedAddressFamily}, {Name: "EAI_MEMORY", Value: -10},
	{Name: "EAI_SYSTEM", Value: -11}, {Name: "EAI_OVERFLOW", Value: -12},
}

func lookupFailure(t *object.Thread, code int) error {
	message := [...]string{
		-failedName: "Name or service not known", -failedAgain: "Temporary failure in name resolution",
		-failedFamily: "ai_family not supported", -failedKind: "ai_socktype not supported",
		-failedService: "Servname not supported for ai_socktype", -failedAddressFamily: "Address family for hostname not supported",
	}[-code]
	return t.Raise(addressError.Value(), object.Int(code), object.StrValue(message))
}

// consult asks the resolver a question, and raises gaierror if it has no answer.
func consult(t *object.Thread, question func(r *resolve.Resolver) error) error {
	h := t.Interp.Host
	if err := oscall.Require(t, host.Network); err != nil {
		return err
	}
	r := resolve.Resolver{
		ReadFile: h.ReadNetworkDatabase,
		Exchange: func(server netip.AddrPort, query []byte, overTCP bool) ([]byte, error) {
			return h.AskNameServer(&t.Waker, server, query, overTCP)
		},
	}
	switch err := oscall.Try(t, func() error { return question(&r) }); err {
	case resolve.ErrNotFound:
		return lookupFailure(t, failedName)
	case resolve.ErrNoAnswer:
		return lookupFailure(t, failedAgain)
	default:
		return oscall.Error(t, err)
	}
}

func versionsOf(family int) resolve.Versions {
	switch family {
	case unix.AF_INET:
		return resolve.IPv4
	case unix.AF_INET6:
		return resolve.IPv6
	}
	return resolve.IPv4 | resolve.IPv6
}

// lookUpHost resolves a name or a numeric address. The result has at least one address.
func lookUpHost(t *object.Thread, name string, family int, flags int32) (found resolve.Host, err error) {
	ip, numeric := resolve.ParseLooseIPv4(name)
	if !numeric {
		ip, err = netip.ParseAddr(name)
		numeric = err == nil
	}
	if numeric && ip.Is4() && family == unix.AF_INET6 && flags&askMapped != 0 {
		ip = netip.AddrFrom16(ip.As16())
	}
	switch {
	case numeric && !versionsOf(family).Includes(ip):
		return found, lookupFailure(t, failedAddressFamily)
	case numeric:
		return resolve.Host{Name: name, Addresses: []netip.Addr{ip}}, nil
	case flags&askNumericHost != 0:
		return found, lookupFailure(t, failedName)
	}
	err = consult(t, func(r *resolve.Resolver) (err error) {
		found, err = r.HostByName(name, versionsOf(family))
		return err
	})
	return found, err
}

func resolveOne(t *object.Thread, name hostName, family int) (netip.Addr, error) {
	switch {
	case name == "" && family == unix.AF_INET6:
		return netip.IPv6Unspecified(), nil
	case name == "":
		return netip.IPv4Unspecified(), nil
	case name == "<broadcast>":
		name = "255.255.255.255"
	}
	found, err := lookUpHost(t, string(name), family, 0)
	if err != nil {
		return netip.IPv4Unspecified(), err
	}
	return found.Addresses[0].WithZone(""), nil
}

// An endpoint is one way to reach a service.
type endpoint struct {
	kind, protocol int32
	database       string // the protocol's name in /etc/services
	port           uint16
}

func endpointsOf(t *object.Thread, service string, kind, protocol, flags int32) ([]endpoint, error) {
	number, err := strconv.ParseUint(cmp.Or(service, "0"), 10, 32)
	numeric, failure := err == nil, failedKind
	if !numeric && flags&askNumericService != 0 {
		return nil, lookupFailure(t, failedName)
	}
	var endpoints []endpoint
	for _, e := range [...]endpoint{
		{unix.SOCK_STREAM, unix.IPPROTO_TCP, "tcp", uint16(number)},
		{unix.SOCK_DGRAM, unix.IPPROTO_UDP, "udp", uint16(number)},
		{unix.SOCK_RAW, protocol, "raw", uint16(number)},
	} {
		if kind != 0 && kind != e.kind || protocol != 0 && (protocol != e.protocol || endpoints != nil) {
			continue
		}
		if failure = failedService; !numeric {
			found, known, err := findService(t, func(r *resolve.Resolver) (resolve.Service, bool) { return r.ServiceByName(service, e.database) })
			if e.port = found.Port; err != nil {
				return nil, err
			} else if !known {
				continue
			}
		}
		endpoints = append(endpoints, e)
	}
	if endpoints == nil {
		return nil, lookupFailure(t, failure)
	}
	return endpoints, nil
}

func serviceText(t *object.Thread, port object.Value) (string, error) {
	if data, ok := port.AsBytes(); ok {
		return data.Text(), nil
	} else if s, ok := port.AsStr(); ok {
		return transcode.EncodeFS(t, s)
	} else if port.IsNone() {
		return "", nil
	} else if !port.HasIndex() {
		return "", object.OSError.Errorf("Int or String expected")
	}
	number, err := t.Index(port)
	if err != nil {
		return "", err
	}
	return number.Big().String(), nil
}

func hostOrLocal(t *object.Thread, v object.Value, family int, flags int32) (resolve.Host, error) {
	if v.IsNone() {
		candidates := []netip.Addr{netip.IPv6Loopback(), netip.AddrFrom4([4]byte{127, 0, 0, 1})}
		if flags&askPassive != 0 {
			candidates = []netip.Addr{netip.IPv4Unspecified(), netip.IPv6Unspecified()}
		}
		return resolve.Host{Addresses: slices.DeleteFunc(candidates, func(ip netip.Addr) bool { return !versionsOf(family).Includes(ip) })}, nil
	} else if v.Kind() != object.KindStr && v.Kind() != object.KindBytes {
		return resolve.Host{}, object.TypeError.Errorf("getaddrinfo() argument 1 must be string or None")
	}
	var name hostName
	if err := name.FromPython(t, v); err != nil {
		return resolve.Host{}, err
	}
	return lookUpHost(t, string(name), family, flags)
}

// addressInfo returns a (family, type, proto, canonname, sockaddr) tuple for each way to reach a service on a host.
//
//py:function _socket.getaddrinfo(host, port, family=0, type=0, proto=0, flags=0)
func addressInfo(t *object.Thread, where, port object.Value, family, kind, protocol, flags int32) (*object.List, error) {
	service, err := serviceText(t, port)
	switch {
	case err != nil:
		return nil, err
	case where.IsNone() && port.IsNone():
		return nil, lookupFailure(t, failedName)
	case family != unix.AF_UNSPEC && family != unix.AF_INET && family != unix.AF_INET6:
		return nil, lookupFailure(t, failedFamily)
	}
	if err := t.Audit("socket.getaddrinfo", append([]object.Value{where, port}, oscall.Ints(family, kind, protocol).Items()...)...); err != nil {
		return nil, err
	}
	endpoints, err := endpointsOf(t, service, kind, protocol, flags)
	if err != nil {
		return nil, err
	}
	found, err := hostOrLocal(t, where, int(family), flags)
	if err != nil {
		return nil, err
	} else if flags&askCanonical == 0 {
		found.Name = ""
	}
	var results []object.Value
	for _, ip := range found.Addresses {
		scope, err := strconv.Atoi(cmp.Or(ip.Zone(), "0"))
		if err != nil {
			if scope, err = interfaceIndex(t, oscall.Encoded(ip.Zone())); err != nil {
				return nil, lookupFailure(t, failedName)
			}
		}
		for _, e := range endpoints {
			results = append(results, object.NewTuple(object.Int(familyOf(ip)), object.Int(int(e.kind)), object.Int(int(e.protocol)),
				oscall.Decode(found.Name), addressValue(host.InetAddress(ip, e.port, 0, uint32(scope)))).Value())
			found.Name = "" // only the first result has it
		}
	}
	return object.NewList(results...), nil
}

func lookUpAddress(t *object.Thread, ip netip.Addr) (found resolve.Host, err error) {
	err = consult(t, func(r *resolve.Resolver) (err error) {
		found, err = r.HostByAddress(ip)
		return err
	})
	return found, err
}

// nameInfo returns the names of the host and the service at an address.
//
//py:function _socket.getnameinfo(sockaddr, flags, /)
func nameInfo(t *object.Thread, address object.Value, flags int32) (*object.Tuple, error) {
	tuple, ok := address.AsTuple()
	if !ok {
		return nil, object.TypeError.Errorf("getnameinfo() argument 1 must be a tuple")
	} else if tuple.Len() < 2 || tuple.Len() > 4 || tuple.At(0).Kind() != object.KindStr {
		return nil, object.TypeError.Errorf("getnameinfo(): illegal sockaddr argument")
	}
	numbers, err := addressNumbers(t, tuple, 1)
	if numbers[2] < 0 || numbers[2] > largestFlow {
		return nil, object.OverflowError.Errorf("getnameinfo(): flowinfo must be 0-1048575.")
	} else if err := cmp.Or(err, t.Audit("socket.getnameinfo", address)); err != nil {
		return nil, err
	}
	given, err := lookUpHost(t, object.Cast[object.Str](tuple.At(0)).Text(), unix.AF_UNSPEC, askNumericHost)
	if err != nil {
		return nil, err
	} else if given.Addresses[0].Is4() && tuple.Len() != 2 {
		return nil, object.OSError.Errorf("IPv4 sockaddr must be 2 tuple")
	}
	name, err := nameOfHost(t, given.Addresses[0], numbers[3], flags)
	if err != nil {
		return nil, err
	}
	service, err := nameOfService(t, uint16(numbers[1]), flags)
	return object.NewPair(oscall.Decode(name), oscall.Decode(service)), err
}

func nameOfHost(t *object.Thread, ip netip.Addr, scope int, flags int32) (string, error) {
	if flags&tellNumericHost == 0 {
		found, err := lookUpAddress(t, ip)
		if !object.Matches(err, addressError) || flags&tellNameRequired != 0 {
			return found.Name, err
		}
	}
	if scope == 0 {
		return ip.String(), nil
	}
	zone, _ := interfaceName(t, object.Int(scope)) // an unknown interface goes by its number
	return ip.WithZone(cmp.Or(zone, strconv.Itoa(scope))).String(), nil
}

func nameOfService(t *object.Thread, port uint16, flags int32) (name string, err error) {
	protocol := "tcp"
	if flags&tellDatagram != 0 {
		protocol = "udp"
	}
	var found resolve.Service
	if flags&tellNumericService == 0 {
		found, _, err = findService(t, func(r *resolve.Resolver) (resolve.Service, bool) { return r.ServiceByPort(port, protocol) })
	}
	return cmp.Or(found.Name, strconv.Itoa(int(port))), err
}

func hostValue(h resolve.Host) *object.Tuple {
	var aliases, addresses []object.Value
	for _, alias := range h.Aliases {
		aliases = append(aliases, oscall.Decode(alias))
	}
	for _, ip := range h.Addresses {
		addresses = append(addresses, object.StrValue(ip.String()))
	}
	return object.NewTuple(oscall.Decode(h.Name), object.NewList(aliases...).Value(), object.NewList(addresses...).Value())
}

// hostByName returns the IPv4 address of a host.
//
//py:function _socket.gethostbyname(host, /)
func hostByName(t *object.Thread, name hostName) (string, error) {
	if err := t.Audit("socket.gethostbyname", oscall.Decode(string(name))); err != nil {
		return "", err
	}
	ip, err := resolveOne(t, name, unix.AF_INET)
	return ip.String(), err
}

// hostDetails returns the name, the aliases and the IPv4 addresses of a host.
//
//py:function _socket.gethostbyname_ex(host, /)
func hostDetails(t *object.Thread, name hostName) (*object.Tuple, error) {
	if err := t.Audit("socket.gethostbyname", oscall.Decode(string(name))); err != nil {
		return nil, err
	}
	found, err := lookUpHost(t, string(name), unix.AF_INET, 0)
	return hostValue(found), err
}

// hostByAddress returns the name, the aliases and the addresses of the host at an address.
//
//py:function _socket.gethostbyaddr(host, /)
func hostByAddress(t *object.Thread, name hostName) (*object.Tuple, error) {
	if err := t.Audit("socket.gethostbyaddr", oscall.Decode(string(name))); err != nil {
		return nil, err
	}
	ip, err := resolveOne(t, name, unix.AF_UNSPEC)
	if err != nil {
		return nil, err
	}
	found, err := lookUpAddress(t, ip)
	if object.Matches(err, addressError) {
		err = t.Raise(hostError.Value(), object.Int(1), object.StrValue("Unknown host"))
	}
	return hostValue(found), err
}

func findService(t *object.Thread, find func(*resolve.Resolver) (resolve.Service, bool)) (s resolve.Service, known bool, err error) {
	err = consult(t, func(r *resolve.Resolver) error {
		s, known = find(r)
		return nil
	})
	return s, known, err
}

// serviceByName returns the port of a service, for a protocol such as 'tcp' or for any.
//
//py:function _socket.getservbyname(servicename, protocolname=?, /)
func serviceByName(t *object.Thread, name, protocol string) (int, error) {
	if strings.Contains(name+protocol, "\x00") {
		return 0, object.ValueError.Errorf("embedded null character")
	}
	s, known, err := findService(t, func(r *resolve.Resolver) (resolve.Service, bool) { return r.ServiceByName(name, protocol) })
	if err == nil && !known {
		err = object.OSError.Errorf("service/proto not found")
	}
	return int(s.Port), err
}

// serviceByPort returns the name of the service on a port, for a protocol such as 'tcp' or for any.
//
//py:function _socket.getservbyport(port, protocolname=?, /)
func serviceByPort(t *object.Thread, port int32, protocol string) (string, error) {
	if port < 0 || port > math.MaxUint16 {
		return "", object.OverflowError.Errorf("getservbyport: port must be 0-65535.")
	}
	s, known, err := findService(t, func(r *resolve.Resolver) (resolve.Service, bool) { return r.ServiceByPort(uint16(port), protocol) })
	if err == nil && !known {
		err = object.OSError.Errorf("port/proto not found")
	}
	return s.Name, err
}

// protocolByName returns the number of an internet protocol.
//
//py:function _socket.getprotobyname(name, /)
func protocolByName(t *object.Thread, name string) (number int, err error) {
	known := false
	err = consult(t, func(r *resolve.Resolver) error {
		number, known = r.Protocol(name)
		return nil
	})
	if err == nil && !known {
		err = object.OSError.Errorf("protocol not found")
	}
	return number, err
}
