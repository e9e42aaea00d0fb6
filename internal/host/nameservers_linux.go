package host

import (
	"encoding/binary"
	"net/netip"
	"time"

	"golang.org/x/sys/unix"
)

// ReadNetworkDatabase returns a file that the resolver chose, such as /etc/hosts.
// These describe the network, so they come with that grant and not with Files.
func (h *Host) ReadNetworkDatabase(path string) ([]byte, error) {
	if err := h.Require(Network); err != nil {
		return nil, err
	}
	return readFile(path)
}

// AskNameServer sends a DNS query and returns the answer, or nil if none comes.
// It fails only if it is refused or woken.
func (h *Host) AskNameServer(w *Waker, server netip.AddrPort, query []byte, overTCP bool) ([]byte, error) {
	const patience = 5 * time.Second // as in the C library
	if err := h.Require(Network); err != nil {
		return nil, err
	}
	answer, err := h.exchange(w, InetAddress(server.Addr(), server.Port(), 0, 0), query, overTCP, After(patience))
	if err == ErrWoken {
		return nil, err
	}
	return answer, nil
}

func (h *Host) exchange(w *Waker, server SocketAddress, query []byte, overTCP bool, deadline Deadline) ([]byte, error) {
	kind := unix.SOCK_DGRAM
	if overTCP {
		kind, query = unix.SOCK_STREAM, append(binary.BigEndian.AppendUint16(nil, uint16(len(query))), query...)
	}
	s, err := h.Socket(server.Family(), kind|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer closeQuietly(int(s))
	if err := s.Connect(server); err != nil && err != unix.EINPROGRESS {
		return nil, err
	}
	if ready, err := w.WaitFor(int(s), unix.POLLOUT, deadline.Remaining()); !ready {
		return nil, err
	}
	if _, err := s.Send(&Message{Buffers: [][]byte{query}}, 0); err != nil {
		return nil, err
	}
	for answer := make([]byte, 0, 2+1<<16); ; {
		if ready, err := w.WaitFor(int(s), unix.POLLIN, deadline.Remaining()); !ready {
			return nil, err
		}
		n, err := unix.Read(int(s), answer[len(answer):cap(answer)])
		if n <= 0 {
			return nil, err
		}
		if answer = answer[:len(answer)+n]; !overTCP {
			return answer, nil
		} else if len(answer) >= 2 && len(answer)-2 >= int(binary.BigEndian.Uint16(answer)) {
			return answer[2:], nil
		}
	}
}
