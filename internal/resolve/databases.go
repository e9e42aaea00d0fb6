// Package resolve looks up hosts, services and protocols, as the C library
// does for CPython: in the files under /etc, and then, for hosts, in the DNS.
//
// Go's net package would do this, but it reaches the system around the host layer, and no Waker can interrupt it.
package resolve

import (
	"iter"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// A Resolver reads its files afresh for every question.
type Resolver struct {
	// ReadFile returns one of the system's databases, such as "/etc/hosts".
	ReadFile func(path string) ([]byte, error)
	// Exchange sends a DNS query and returns the answer, or nil if the server gave none.
	Exchange func(server netip.AddrPort, query []byte, overTCP bool) ([]byte, error)
}

// records yields the words of each line that has two or more. A missing file has no lines.
func (r *Resolver) records(path string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		data, _ := r.ReadFile(path)
		for line := range strings.Lines(string(data)) {
			line, _, _ = strings.Cut(line, "#")
			if words := strings.Fields(line); len(words) >= 2 && !yield(words) {
				return
			}
		}
	}
}

// A Service is a line of /etc/services.
type Service struct {
	Name     string
	Port     uint16
	Protocol string
}

func (r *Resolver) findService(protocol string, matches func(s Service, aliases []string) bool) (Service, bool) {
	for words := range r.records("/etc/services") {
		number, lineProtocol, _ := strings.Cut(words[1], "/")
		port, err := strconv.ParseUint(number, 10, 16)
		s := Service{words[0], uint16(port), lineProtocol}
		if err == nil && (protocol == "" || protocol == lineProtocol) && matches(s, words[2:]) {
			return s, true
		}
	}
	return Service{}, false
}

// ServiceByName finds a service of a protocol, or of any if that is "".
func (r *Resolver) ServiceByName(name, protocol string) (Service, bool) {
	return r.findService(protocol, func(s Service, aliases []string) bool {
		return s.Name == name || slices.Contains(aliases, name)
	})
}

// ServiceByPort finds a service of a protocol, or of any if that is "".
func (r *Resolver) ServiceByPort(port uint16, protocol string) (Service, bool) {
	return r.findService(protocol, func(s Service, _ []string) bool { return s.Port == port })
}

// Protocol returns the number of an internet protocol.
func (r *Resolver) Protocol(name string) (int, bool) {
	for words := range r.records("/etc/protocols") {
		if number, err := strconv.Atoi(words[1]); err == nil && (words[0] == name || slices.Contains(words[2:], name)) {
			return number, true
		}
	}
	return 0, false
}

// A Host is the answer to a question about a name or an address.
type Host struct {
	Name      string
	Aliases   []string
	Addresses []netip.Addr
}

// Versions is a set of IP versions.
type Versions uint8

// The versions.
const (
	IPv4 Versions = 1 << iota
	IPv6
)

// Includes reports whether ip is of one of the versions.
func (v Versions) Includes(ip netip.Addr) bool {
	return ip.Is4() && v&IPv4 != 0 || ip.Is6() && v&IPv6 != 0
}

func (r *Resolver) findHost(matches func(ip netip.Addr, names []string) bool) (h Host) {
	for words := range r.records("/etc/hosts") {
		if ip, err := netip.ParseAddr(words[0]); err == nil && matches(ip, words[1:]) {
			if h.Addresses == nil {
				h.Name, h.Aliases = words[1], words[2:]
			}
			if !slices.Contains(h.Addresses, ip) {
				h.Addresses = append(h.Addresses, ip)
			}
		}
	}
	return h
}

// HostByName finds the addresses of a name.
func (r *Resolver) HostByName(name string, versions Versions) (Host, error) {
	h := r.findHost(func(ip netip.Addr, names []string) bool {
		return versions.Includes(ip) && slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
	})
	if h.Addresses != nil {
		return h, nil
	}
	if lower := "." + strings.ToLower(strings.TrimSuffix(name, ".")); strings.HasSuffix(lower, ".localhost") {
		// RFC 6761 keeps these names out of the DNS.
		loopback := []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
		return Host{Name: "localhost", Addresses: slices.DeleteFunc(loopback, func(ip netip.Addr) bool { return !versions.Includes(ip) })}, nil
	}
	return r.askForAddresses(name, versions)
}

// HostByAddress finds the name of an address.
func (r *Resolver) HostByAddress(ip netip.Addr) (Host, error) {
	if h := r.findHost(func(other netip.Addr, _ []string) bool { return other == ip }); h.Addresses != nil {
		return h, nil
	}
	return r.askForName(ip)
}

// ParseLooseIPv4 reads the forms that inet_aton(3) accepts: one to four numbers,
// each decimal, octal or hexadecimal, of which the last fills the remaining bytes.
func ParseLooseIPv4(text string) (netip.Addr, bool) {
	parts := strings.Split(text, ".")
	if len(parts) > 4 || strings.ContainsAny(text, "_oO") || strings.HasPrefix(strings.ToLower(text), "0b") {
		return netip.Addr{}, false
	}
	var value uint64
	for i, part := range parts {
		bits := 8
		if i == len(parts)-1 {
			bits = 32 - 8*i
		}
		n, err := strconv.ParseUint(part, 0, bits)
		if err != nil {
			return netip.Addr{}, false
		}
		value = value<<bits | n
	}
	return netip.AddrFrom4([4]byte{byte(value >> 24), byte(value >> 16), byte(value >> 8), byte(value)}), true
}
