package resolve

import (
	"fmt"
	"net/netip"
	"testing"

	"golang.org/x/net/dns/dnsmessage"
)

// fake has one name in its DNS, which it tells only over TCP.
func fake(t *testing.T) *Resolver {
	files := map[string]string{
		"/etc/hosts":       "127.0.0.7 box alias # a comment\n::7 box\n",
		"/etc/services":    "echo 7/tcp\nhttp 80/tcp www\n",
		"/etc/resolv.conf": "nameserver 127.0.0.53\nsearch one.test two.test\n",
	}
	return &Resolver{
		ReadFile: func(path string) ([]byte, error) { return []byte(files[path]), nil },
		Exchange: func(_ netip.AddrPort, query []byte, overTCP bool) ([]byte, error) {
			var m dnsmessage.Message
			if err := m.Unpack(query); err != nil {
				t.Fatal(err)
			}
			q := m.Questions[0]
			m.Response, m.Truncated = true, !overTCP
			switch {
			case q.Name.String() == "down.test.":
				return nil, nil
			case q.Name.String() != "db.two.test.":
				m.RCode = dnsmessage.RCodeNameError
			case q.Type == dnsmessage.TypeA && overTCP:
				header := dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class}
				m.Answers = append(m.Answers, dnsmessage.Resource{Header: header, Body: &dnsmessage.AResource{A: [4]byte{127, 0, 0, 9}}})
			}
			return m.Pack()
		},
	}
}

func TestHostByName(t *testing.T) {
	for name, want := range map[string]string{
		"BOX":         "{box [alias] [127.0.0.7 ::7]} <nil>",
		"a.localhost": "{localhost [] [127.0.0.1 ::1]} <nil>",
		"db":          "{db.two.test [] [127.0.0.9]} <nil>",
		"db.":         "{ [] []} no such host",
		"down.test":   "{ [] []} no name server answered",
	} {
		if h, err := fake(t).HostByName(name, IPv4|IPv6); fmt.Sprint(h, err) != want {
			t.Errorf("%s: %v %v, want %s", name, h, err, want)
		}
	}
}

func TestServices(t *testing.T) {
	if s, _ := fake(t).ServiceByName("www", ""); s.Port != 80 {
		t.Errorf("www: %v", s)
	}
	if s, ok := fake(t).ServiceByPort(7, "udp"); ok {
		t.Errorf("7/udp: %v", s)
	}
}

func TestParseLooseIPv4(t *testing.T) {
	for text, want := range map[string]string{
		"127.1": "127.0.0.1", "0x7f.0.0.010": "127.0.0.8", "2130706433": "127.0.0.1",
		"1.2.3.256": "invalid IP", "1..2": "invalid IP", "1_0": "invalid IP", "": "invalid IP",
	} {
		if ip, _ := ParseLooseIPv4(text); ip.String() != want {
			t.Errorf("%q gave %v", text, ip)
		}
	}
}
