package ssl

import (
	"crypto/tls"
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"
	"weak"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/modules/socket"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/tlsengine"
)

var connectionType = object.Define[connection]("_ssl._SSLSocket", nil, 0)

// A connection is TLS over a socket, or over a pair of queues in memory.
type connection struct {
	object.Object
	object.Lock
	context            *context
	owner              weak.Pointer[object.Object] // the library's object, which holds this one
	socket             *socketReference            // nil for a connection in memory
	incoming, outgoing *memoryBIO
	server             bool
	hostName           string

	engine   *tlsengine.Engine // nil until the first operation
	findings *findings
	cache    *sessionCache
	scratch  []byte
	agreed   bool // the handshake has succeeded
	cut      bool // the connection ended before TLS did
	closing  bool // this end has said that it is done
	taken    int  // what a write that has to be repeated has already encrypted
}

// References spares a walk of the heap the engine, which holds no objects.
func (c *connection) References(visit func(object.Value)) {
	visit(c.context.Value())
	if c.incoming != nil {
		visit(c.incoming.Value())
		visit(c.outgoing.Value())
	}
}

// A socketReference is weak because the socket is usually the owner.
type socketReference struct{ socket weak.Pointer[socket.Socket] }

// Descriptor is negative once the socket is closed or gone.
func (r *socketReference) Descriptor() host.Socket {
	if s := r.socket.Value(); s != nil {
		return s.Descriptor()
	}
	return -1
}

func (r *socketReference) Timeout() time.Duration {
	if s := r.socket.Value(); s != nil {
		return s.Timeout()
	}
	return 0
}

func (c *context) connect(t *object.Thread, server bool, hostName *object.Str, owner, resumed object.Value) (*connection, error) {
	switch {
	case server && c.protocol == protocolClient:
		return nil, plainError(t, "Cannot create a server socket with a PROTOCOL_TLS_CLIENT context")
	case !server && c.protocol == protocolServer:
		return nil, plainError(t, "Cannot create a client socket with a PROTOCOL_TLS_SERVER context")
	}
	conn := object.New[connection](connectionType)
	conn.context, conn.server, conn.findings, conn.cache = c, server, new(findings), new(sessionCache)
	if hostName != nil {
		if conn.hostName = hostName.Text(); conn.hostName == "" || conn.hostName[0] == '.' {
			return nil, object.ValueError.Errorf("server_hostname cannot be an empty string or start with a leading dot.")
		} else if strings.IndexByte(conn.hostName, 0) >= 0 {
			return nil, object.TypeError.Errorf("server_hostname must not contain a null character")
		}
	}
	conn.setOwner(owner)
	if resumed.IsNone() {
		return conn, nil
	}
	return conn, conn.setSession(resumed)
}

//py:method _SSLContext._wrap_socket(sock, server_side, server_hostname=None, *, owner=None, session=None)
func (c *context) wrapSocket(t *object.Thread, s *socket.Socket, server bool, hostName *object.Str, owner, resumed object.Value) (*connection, error) {
	conn, err := c.connect(t, server, hostName, owner, resumed)
	if err == nil {
		conn.socket = &socketReference{weak.Make(s)}
	}
	return conn, err
}

//py:method _SSLContext._wrap_bio(incoming, outgoing, server_side, server_hostname=None, *, owner=None, session=None)
func (c *context) wrapMemory(t *object.Thread, in, out *memoryBIO, server bool, hostName *object.Str, owner, resumed object.Value) (*connection, error) {
	conn, err := c.connect(t, server, hostName, owner, resumed)
	if err == nil {
		conn.incoming, conn.outgoing = in, out
	}
	return conn, err
}

//py:field _SSLSocket.context context
//py:field _SSLSocket.server_side server

//py:setter _SSLSocket.context
func (c *connection) setContext(replacement *context) { c.context = replacement }

//py:getter _SSLSocket.server_hostname
func (c *connection) serverName() object.Value { return textOrNone(c.hostName) }

func textOrNone(text string) object.Value {
	if text == "" {
		return object.None
	}
	return oscall.Decode(text)
}

//py:getter _SSLSocket.owner
func (c *connection) getOwner() *object.Object { return c.owner.Value() }

//py:setter _SSLSocket.owner
func (c *connection) setOwner(owner object.Value) {
	if owner.IsPointer() && owner.Type().IsHeap() {
		c.owner = weak.Make(object.Cast[object.Object](owner))
	}
}

// start makes the engine, with the settings that the context has now.
func (c *connection) start(t *object.Thread) {
	if c.engine != nil {
		return
	}
	config := c.context.config(t, c.server, c.hostName, c.findings)
	if c.engine != nil { // another thread came first while this one waited for the context
		return
	} else if c.server {
		c.engine = tlsengine.NewServer(config)
	} else {
		config.ClientSessionCache = c.cache
		c.engine = tlsengine.NewClient(config)
	}
	c.counts().begun.Add(1)
	runtime.AddCleanup(c, (*tlsengine.Engine).Abandon, c.engine)
}

// greet lets a server's callback choose the context for a client.
func (c *connection) greet(t *object.Thread) {
	c.engine.Configure(nil, alertInternalError) // in case the callback goes on with the handshake itself
	hello := c.engine.Hello
	if refusal := c.askCallback(t); refusal != nil {
		c.engine.Configure(nil, refusal)
		return
	}
	config := c.context.config(t, true, "", c.findings)
	// Go would refuse a client that shares no application protocol, where OpenSSL chooses none.
	if !slices.ContainsFunc(config.NextProtos, func(p string) bool { return slices.Contains(hello.SupportedProtos, p) }) {
		config.NextProtos = nil
	}
	c.engine.Configure(config, nil)
}

const alertHandshakeFailure, alertInternalError tls.AlertError = 40, 80

// askCallback returns the alert with which the server name callback refuses a client, or nil.
func (c *connection) askCallback(t *object.Thread) error {
	callback, owner := c.context.onName, c.getOwner()
	if callback.IsAbsent() {
		return nil
	} else if owner == nil {
		return alertInternalError
	}
	refusal := alertHandshakeFailure
	result, err := t.Call(callback, owner.Value(), textOrNone(c.engine.Hello.ServerName), c.context.Value())
	if err == nil {
		if result.IsNone() {
			return nil
		}
		var alert int
		if alert, err = t.ToInt(result); err == nil {
			return tls.AlertError(alert)
		}
		refusal = alertInternalError
	}
	t.Unraisable(err, "Exception ignored in the server name callback", callback)
	return refusal
}

// handshake agrees keys with the peer, and verifies its certificate if the context asks for that.
//
//py:method _SSLSocket.do_handshake()
func (c *connection) handshake(t *object.Thread) error {
	p := c.pump(t, "handshake")
	if err := p.run(func() error { return c.engine.Handshake() }); err != nil {
		return err
	}
	return p.flush(true)
}

// read returns at most size bytes, or stores them in a buffer and returns their number. There are none at the end.
//
//py:method _SSLSocket.read(size, buffer=?, /)
func (c *connection) read(t *object.Thread, size int, target object.Value) (object.Value, error) {
	var buffer object.Buffer
	if !target.IsNull() {
		var err error
		if buffer, err = oscall.WritableBuffer(t, target, "read"); err != nil {
			return object.Null, err
		}
		defer buffer.Release(t)
		if size <= 0 || size > len(buffer.Data) {
			size = len(buffer.Data)
		}
	} else if size < 0 {
		return object.Null, object.ValueError.Errorf("size should not be negative")
	}
	var data []byte
	if size > 0 {
		p := c.pump(t, "read")
		err := p.run(func() error { return c.engine.Fill() })
		if err != nil && (c.closing || !object.Matches(err, zeroReturnError)) {
			return object.Null, err
		}
		_ = p.flush(false) // answers to the peer's own messages; a failure shows in the next write
		data = c.engine.Take(size)
	}
	if target.IsNull() {
		return object.CopyBytes(data).Value(), nil
	}
	return object.Int(copy(buffer.Data, data)), nil
}

// write sends bytes, and returns how many it took. After SSLWantWriteError it must be given the same bytes again.
//
//py:method _SSLSocket.write(b, /)
func (c *connection) write(t *object.Thread, data []byte) (written int, err error) {
	p := c.pump(t, "write")
	for first := true; first || written < len(data) && (c.socket == nil || p.timeout != 0); first = false {
		n := c.taken
		if n == 0 {
			n = min(len(data)-written, 4*tlsengine.LargestRecord)
			if err := t.Reserve(n); err != nil {
				return 0, err
			} else if err := p.run(func() error { return c.engine.Write(data[written:][:n]) }); err != nil {
				return 0, err
			}
		}
		c.taken = 0
		if err := p.flush(true); err != nil {
			if object.Matches(err, wantWriteError) {
				c.taken = n
			}
			return 0, err
		}
		written += n
	}
	return min(written, len(data)), nil
}

// shutdown ends TLS in both directions, and returns the socket.
//
//py:method _SSLSocket.shutdown()
func (c *connection) shutdown(t *object.Thread) (*socket.Socket, error) {
	p := c.pump(t, "read")
	if err := p.run(func() error { return c.engine.CloseWrite() }); err != nil {
		return nil, err
	}
	c.closing = true
	if err := p.flush(true); err != nil {
		return nil, err
	}
	err := p.run(func() error {
		switch err := c.engine.Fill(); err {
		case io.EOF:
			return nil
		case nil:
			return errors.New("application data after close notify")
		default:
			return err
		}
	})
	if c.socket == nil {
		return nil, err
	}
	return c.socket.socket.Value(), err
}

// pending returns how many bytes can be read without waiting for the peer.
//
//py:method _SSLSocket.pending()
func (c *connection) pending() int {
	if c.engine == nil {
		return 0
	}
	return c.engine.Pending()
}

func (c *connection) state() *tls.ConnectionState {
	if c.engine == nil || !c.engine.State().HandshakeComplete {
		return new(tls.ConnectionState)
	}
	return c.engine.State()
}
