package resolve

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/dns/dnsmessage"
)

// The ways in which looking up a host fails, apart from the errors of Resolver.Exchange.
var (
	ErrNotFound = errors.New("no such host")
	ErrNoAnswer = errors.New("no name server answered")
)

// config is what /etc/resolv.conf says.
type config struct {
	servers []netip.AddrPort
	search  []string
	dots    int // a name with this many is tried as it stands before it is searched for
}

func (r *Resolver) config() config {
	const port = 53
	c := config{dots: 1}
	for words := range r.records("/etc/resolv.conf") {
		switch words[0] {
		case "nameserver":
			if ip, err := netip.ParseAddr(words[1]); err == nil {
				c.servers = append(c.servers, netip.AddrPortFrom(ip, port))
			}
		case "search", "domain":
			c.search = words[1:]
		case "options":
			for _, option := range words[1:] {
				if number, ok := strings.CutPrefix(option, "ndots:"); ok {
					c.dots, _ = strconv.Atoi(number)
				}
			}
		}
	}
	if c.servers == nil {
		c.servers = append(c.servers, netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), port))
	}
	return c
}

// candidates lists the absolute names that name may stand for.
func (c *config) candidates(name string) []string {
	if strings.HasSuffix(name, ".") {
		return []string{name}
	}
	var names []string
	for _, domain := range c.search {
		if domain != "." {
			names = append(names, name+"."+strings.TrimSuffix(domain, ".")+".")
		}
	}
	if strings.Count(name, ".") >= c.dots {
		return slices.Insert(names, 0, name+".")
	}
	return append(names, name+".")
}

func (r *Resolver) askForAddresses(name string, versions Versions) (Host, error) {
	if name == "" || strings.ContainsFunc(name, func(c rune) bool { return c <= ' ' || c == ':' || c > '~' }) {
		return Host{}, ErrNotFound
	}
	c := r.config()
	for _, candidate := range c.candidates(name) {
		var h Host
		for i, kind := range [...]dnsmessage.Type{dnsmessage.TypeA, dnsmessage.TypeAAAA} {
			if versions&(IPv4<<i) == 0 {
				continue
			}
			answers, err := r.ask(&c, candidate, kind)
			if err != nil && (err != ErrNoAnswer || h.Addresses == nil) {
				return Host{}, err
			}
			for _, answer := range answers {
				h.add(answer)
			}
		}
		if h.Addresses != nil {
			return h, nil
		}
	}
	return Host{}, ErrNotFound
}

func (h *Host) add(answer dnsmessage.Resource) {
	name := strings.TrimSuffix(answer.Header.Name.String(), ".")
	switch body := answer.Body.(type) {
	case *dnsmessage.AResource:
		h.Name, h.Addresses = name, append(h.Addresses, netip.AddrFrom4(body.A))
	case *dnsmessage.AAAAResource:
		h.Name, h.Addresses = name, append(h.Addresses, netip.AddrFrom16(body.AAAA))
	case *dnsmessage.CNAMEResource:
		if !slices.Contains(h.Aliases, name) {
			h.Aliases = append(h.Aliases, name)
		}
	}
}

func (r *Resolver) askForName(ip netip.Addr) (Host, error) {
	name := ""
	for _, b := range slices.Backward(ip.AsSlice()) {
		if ip.Is4() {
			name += fmt.Sprintf("%d.", b)
		} else {
			name += fmt.Sprintf("%x.%x.", b&15, b>>4)
		}
	}
	if ip.Is4() {
		name += "in-addr.arpa."
	} else {
		name += "ip6.arpa."
	}
	c := r.config()
	answers, err := r.ask(&c, name, dnsmessage.TypePTR)
	if err != nil {
		return Host{}, err
	}
	for _, answer := range answers {
		if body, ok := answer.Body.(*dnsmessage.PTRResource); ok {
			return Host{Name: strings.TrimSuffix(body.PTR.String(), "."), Addresses: []netip.Addr{ip}}, nil
		}
	}
	return Host{}, ErrNotFound
}

// ask returns the answers of the first server that knows, trying each twice. A name that does not exist has none.
func (r *Resolver) ask(c *config, name string, kind dnsmessage.Type) ([]dnsmessage.Resource, error) {
	encoded, err := dnsmessage.NewName(name)
	if err != nil {
		return nil, nil
	}
	question := dnsmessage.Message{
		Header:    dnsmessage.Header{ID: uint16(rand.Uint32()), RecursionDesired: true},
		Questions: []dnsmessage.Question{{Name: encoded, Type: kind, Class: dnsmessage.ClassINET}},
	}
	query, err := question.Pack()
	if err != nil {
		return nil, nil
	}
	for _, server := range slices.Repeat(c.servers, 2) {
		for _, overTCP := range [...]bool{false, true} {
			data, err := r.Exchange(server, query, overTCP)
			if err != nil {
				return nil, err
			}
			var parser dnsmessage.Parser
			header, err := parser.Start(data)
			if err != nil || header.ID != question.ID || !header.Response {
				break
			} else if header.Truncated {
				continue
			}
			echoed, err := parser.AllQuestions()
			if err != nil || len(echoed) != 1 || echoed[0].Type != kind || !strings.EqualFold(echoed[0].Name.String(), name) {
				break
			}
			answers, err := parser.AllAnswers()
			if err == nil && (header.RCode == dnsmessage.RCodeSuccess || header.RCode == dnsmessage.RCodeNameError) {
				return answers, nil
			}
			break
		}
	}
	return nil, ErrNoAnswer
}
