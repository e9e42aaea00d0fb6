package socket

import (
	"math"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// advance drops n bytes from the front of a message, which then continues an earlier one. It reports whether any are left.
func advance(m *host.Message, n int) bool {
	m.Address, m.Control = nil, nil
	for len(m.Buffers) > 0 && n >= len(m.Buffers[0]) {
		n, m.Buffers = n-len(m.Buffers[0]), m.Buffers[1:]
	}
	if len(m.Buffers) == 0 {
		return false
	}
	m.Buffers[0] = m.Buffers[0][n:]
	return true
}

// sendMessage sends all of the message if it is told to or if the kernel would have, and otherwise what fits.
func (s *Socket) sendMessage(t *object.Thread, m *host.Message, flags int32, all bool) (sent int, err error) {
	w := s.newWait(t, unix.POLLOUT, flags)
	for {
		var n int
		err := w.transfer(func() (err error) {
			n, err = w.fd.Send(m, int(flags))
			return err
		})
		if sent > 0 && !all && object.Matches(err, object.OSError) {
			return sent, nil
		}
		if sent += n; err != nil || !all && w.timeout >= 0 || !advance(m, n) {
			return sent, err
		}
		if err := t.Poll(); err != nil {
			return sent, err
		}
	}
}

// send sends bytes, and returns how many were taken.
//
//py:method socket.send(data, flags=0, /)
func (s *Socket) send(t *object.Thread, data []byte, flags int32) (int, error) {
	return s.sendMessage(t, &host.Message{Buffers: [][]byte{data}}, flags, false)
}

// sendAll sends all of the bytes. If it fails, there is no telling how many were sent.
//
//py:method socket.sendall(data, flags=0, /)
func (s *Socket) sendAll(t *object.Thread, data []byte, flags int32) error {
	_, err := s.sendMessage(t, &host.Message{Buffers: [][]byte{data}}, flags, true)
	return err
}

// sendTo is send to an address: sendto(data, address) or sendto(data, flags, address).
//
//py:method socket.sendto(*args)
func (s *Socket) sendTo(t *object.Thread, args []object.Value) (int, error) {
	if len(args) != 2 && len(args) != 3 {
		return 0, object.TypeError.Errorf("sendto() takes 2 or 3 arguments (%d given)", len(args))
	}
	data, err := t.GetBuffer(args[0], object.BufferSimple)
	if err != nil {
		return 0, err
	}
	defer data.Release(t)
	var flags int32
	if len(args) == 3 {
		if flags, err = t.ToInt32(args[1]); err != nil {
			return 0, err
		}
	}
	address, err := s.parseAddress(t, args[len(args)-1], "sendto")
	if err != nil {
		return 0, err
	}
	return s.sendMessage(t, &host.Message{Address: address, Buffers: [][]byte{data.Data}}, flags, false)
}

// sendParts sends several buffers as one message, with (level, type, data) items of ancillary data.
//
//py:method socket.sendmsg(buffers, ancdata=(), flags=0, address=None, /)
func (s *Socket) sendParts(t *object.Thread, buffers, ancillary object.Value, flags int32, address object.Value) (sent int, err error) {
	var m host.Message
	if address.IsNone() {
		err = t.Audit("socket.sendmsg", s.Value(), address)
	} else {
		m.Address, err = s.parseAddress(t, address, "sendmsg")
	}
	if err == nil {
		err = t.ForEach(ancillary, func(item object.Value) error { return appendControl(t, &m, item) })
	}
	if err != nil {
		return 0, err
	}
	err = oscall.WithBuffers(t, buffers, object.BufferSimple, func(data [][]byte) error {
		m.Buffers = data
		sent, err = s.sendMessage(t, &m, flags, false)
		return err
	})
	return sent, err
}

func appendControl(t *object.Thread, m *host.Message, item object.Value) error {
	parts, err := t.ToTuple(item)
	if err != nil {
		return err
	} else if parts.Len() != 3 {
		return object.TypeError.Errorf("[sendmsg ancillary data items]() argument must be sequence of length 3, not %d", parts.Len())
	}
	level, err := t.ToInt32(parts.At(0))
	if err != nil {
		return err
	}
	kind, err := t.ToInt32(parts.At(1))
	if err != nil {
		return err
	}
	if level == unix.SOL_SOCKET { // which could pass any descriptor
		if err := oscall.Require(t, host.Files); err != nil {
			return err
		}
	}
	data, err := t.GetBuffer(parts.At(2), object.BufferSimple)
	if err != nil {
		return err
	}
	defer data.Release(t)
	m.AddControl(host.Control{Level: level, Kind: kind, Data: data.Data})
	return t.Reserve(len(data.Data))
}

// receive fills a message, all of it for MSG_WAITALL on a stream that blocks.
func (s *Socket) receive(t *object.Thread, m *host.Message, flags int32) (received int, err error) {
	w := s.newWait(t, unix.POLLIN, flags)
	all := flags&(unix.MSG_WAITALL|unix.MSG_PEEK) == unix.MSG_WAITALL && w.timeout < 0 && s.kind == unix.SOCK_STREAM
	for part := m; ; {
		var n int
		err := w.transfer(func() (err error) {
			n, err = w.fd.Receive(part, int(flags))
			return err
		})
		if received > 0 && object.Matches(err, object.OSError) {
			return received, nil // what has been taken from the socket must not be lost
		}
		if received += n; err != nil || !all || n == 0 {
			return received, err
		}
		if part = (&host.Message{Buffers: part.Buffers}); !advance(part, n) {
			return received, nil
		}
	}
}

func messageWithAddress(buffers ...[]byte) *host.Message {
	return &host.Message{Address: make(host.SocketAddress, unix.SizeofSockaddrAny), Buffers: buffers}
}

// receiveNew fills a message that has no buffers yet.
func (s *Socket) receiveNew(t *object.Thread, m *host.Message, size int, flags int32, function string) (object.Value, error) {
	if size < 0 {
		return object.Null, object.ValueError.Errorf("negative buffersize in %s", function)
	}
	data, err := oscall.Fill(t, size, func(p []byte) (int, error) {
		m.Buffers = [][]byte{p}
		return s.receive(t, m, flags)
	})
	return data.Value(), err
}

func (s *Socket) receiveInto(t *object.Thread, m *host.Message, target object.Value, size int, flags int32, function string) (int, error) {
	buffer, err := oscall.WritableBuffer(t, target, function)
	if err != nil {
		return 0, err
	}
	defer buffer.Release(t)
	switch {
	case size < 0:
		return 0, object.ValueError.Errorf("negative buffersize in %s", function)
	case size > len(buffer.Data):
		return 0, object.ValueError.Errorf("buffer too small for requested bytes")
	case size == 0:
		size = len(buffer.Data)
	}
	if m.Buffers = [][]byte{buffer.Data[:size]}; size == 0 && m.Address == nil {
		return 0, nil
	}
	return s.receive(t, m, flags)
}

// recv returns at most buffersize bytes, which are none once the peer has finished.
//
//py:method socket.recv(buffersize, flags=0, /)
func (s *Socket) recv(t *object.Thread, size int, flags int32) (object.Value, error) {
	if size == 0 {
		return object.EmptyBytes.Value(), nil
	}
	return s.receiveNew(t, &host.Message{}, size, flags, "recv")
}

// recvInto is recv into a buffer. It returns the number of bytes.
//
//py:method socket.recv_into(buffer, nbytes=0, flags=0)
func (s *Socket) recvInto(t *object.Thread, target object.Value, size int, flags int32) (int, error) {
	return s.receiveInto(t, &host.Message{}, target, size, flags, "recv_into")
}

// recvFrom is recv that also returns the sender's address.
//
//py:method socket.recvfrom(buffersize, flags=0, /)
func (s *Socket) recvFrom(t *object.Thread, size int, flags int32) (*object.Tuple, error) {
	m := messageWithAddress()
	data, err := s.receiveNew(t, m, size, flags, "recvfrom")
	return object.NewPair(data, addressValue(m.Address)), err
}

// recvFromInto is recv_into that also returns the sender's address.
//
//py:method socket.recvfrom_into(buffer, nbytes=0, flags=0)
func (s *Socket) recvFromInto(t *object.Thread, target object.Value, size int, flags int32) (*object.Tuple, error) {
	m := messageWithAddress()
	n, err := s.receiveInto(t, m, target, size, flags, "recvfrom_into")
	return object.NewPair(object.Int(n), addressValue(m.Address)), err
}

func messageWithControl(t *object.Thread, size int) (*host.Message, error) {
	if size < 0 || size > math.MaxInt32 {
		return nil, object.ValueError.Errorf("invalid ancillary data buffer length")
	} else if err := t.Reserve(size); err != nil {
		return nil, err
	}
	m := messageWithAddress()
	m.Control = make([]byte, size)
	return m, nil
}

func messageResult(payload object.Value, m *host.Message) *object.Tuple {
	var ancillary []object.Value
	for _, c := range m.Controls() {
		ancillary = append(ancillary, object.NewTuple(object.Int(int(c.Level)), object.Int(int(c.Kind)), object.CopyBytes(c.Data).Value()).Value())
	}
	return object.NewTuple(payload, object.NewList(ancillary...).Value(), object.Int(m.Flags), addressValue(m.Address))
}

// recvMessage returns the data, the ancillary data, the flags and the sender's address of a message.
//
//py:method socket.recvmsg(bufsize, ancbufsize=0, flags=0, /)
func (s *Socket) recvMessage(t *object.Thread, size, controlSize int, flags int32) (*object.Tuple, error) {
	m, err := messageWithControl(t, controlSize)
	if err != nil {
		return nil, err
	}
	data, err := s.receiveNew(t, m, size, flags, "recvmsg")
	return messageResult(data, m), err
}

// recvMessageInto is recvmsg into several buffers, with the number of bytes in place of the data.
//
//py:method socket.recvmsg_into(buffers, ancbufsize=0, flags=0, /)
func (s *Socket) recvMessageInto(t *object.Thread, buffers object.Value, controlSize int, flags int32) (*object.Tuple, error) {
	m, err := messageWithControl(t, controlSize)
	if err != nil {
		return nil, err
	}
	var n int
	err = oscall.WithBuffers(t, buffers, object.BufferWritable, func(data [][]byte) error {
		m.Buffers = data
		n, err = s.receive(t, m, flags)
		return err
	})
	return messageResult(object.Int(n), m), err
}

func controlSize(length, most int, size func(int) int, function string) (int, error) {
	if length < 0 || length > most {
		return 0, object.OverflowError.Errorf("%s() argument out of range", function)
	}
	return size(length), nil
}

// controlLength returns the size of an item of ancillary data, without padding.
//
//py:function _socket.CMSG_LEN(length, /)
func controlLength(length int) (int, error) {
	return controlSize(length, math.MaxInt32-unix.CmsgLen(0), unix.CmsgLen, "CMSG_LEN")
}

// controlSpace returns the size of an item of ancillary data, with padding.
//
//py:function _socket.CMSG_SPACE(length, /)
func controlSpace(length int) (int, error) {
	return controlSize(length, math.MaxInt32-unix.CmsgSpace(1), unix.CmsgSpace, "CMSG_SPACE")
}
