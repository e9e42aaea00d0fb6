package syslog

import (
	"fmt"
	"io"
	"net"
	"os"
	"testing"

	"github.com/krait/krait/internal/host"
)

func TestCompose(t *testing.T) {
	const local0, mail, warning, debug = 16 << 3, 2 << 3, 4, 7
	s := settings{ident: "tool", facility: local0, options: optionPID, hidden: maskOf(debug)}
	body := fmt.Sprintf("tool[%d]: 100%%s", os.Getpid())
	for priority, want := range map[int]string{warning: "<132>" + body, mail | warning: "<20>" + body, debug: ""} {
		if header, body := s.compose(priority, "100%s"); header+body != want {
			t.Errorf("priority %d gave %q, want %q", priority, header+body, want)
		}
	}
}

func TestDeliver(t *testing.T) {
	t.Chdir(t.TempDir())
	datagrams, err := net.ListenPacket("unixgram", "datagrams")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = datagrams.Close() }()
	streams, err := net.Listen("unix", "streams")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = streams.Close() }()
	var waker host.Waker
	defer waker.Close()
	for _, name := range []string{"datagrams", "streams", "absent"} {
		if err := deliver(host.Unrestricted(), &waker, name, "hello"); err != nil {
			t.Fatal(err)
		}
	}

	received := make([]byte, 100)
	if n, _, err := datagrams.ReadFrom(received); string(received[:n]) != "hello" {
		t.Errorf("the datagram was %q, %v", received[:n], err)
	}
	stream, err := streams.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = stream.Close() }()
	if received, err := io.ReadAll(stream); string(received) != "hello\x00" {
		t.Errorf("the stream had %q, %v", received, err)
	}
}
