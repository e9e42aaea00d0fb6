package ssl

import (
	"crypto/rand"
	"crypto/tls"
	"sync/atomic"
	"time"

	"github.com/krait/krait/internal/object"
)

// What lets a client resume an earlier connection.
var sessionType = object.Define[session]("_ssl.SSLSession", nil, 0)

type session struct {
	object.Object
	context *context
	sessionCache
}

// A sessionCache holds the one session of one connection.
type sessionCache struct {
	state   *tls.ClientSessionState // nil if the server has sent no ticket
	id      [32]byte                // made up here, since sessions are resumed only by ticket
	created time.Time
}

func (c *sessionCache) Get(string) (*tls.ClientSessionState, bool)  { return c.state, c.state != nil }
func (c *sessionCache) Put(_ string, state *tls.ClientSessionState) { c.state = state }

func (c *sessionCache) beginAnew() {
	_, _ = rand.Read(c.id[:]) // it never fails
	c.created = time.Now()
}

// References spares a walk of the heap the state, which holds no objects.
func (s *session) References(visit func(object.Value)) { visit(s.context.Value()) }

//py:getter SSLSession.has_ticket
func (s *session) hasTicket() bool { return s.state != nil }

//py:getter SSLSession.id
func (s *session) identity() *object.Bytes { return object.CopyBytes(s.id[:]) }

//py:getter SSLSession.time
func (s *session) creationTime() int { return int(s.created.Unix()) }

// lifetime is the most seconds for which a ticket is used, by RFC 8446. The server may allow fewer.
//
//py:getter SSLSession.timeout
func (*session) lifetime() int { return 7 * 24 * 60 * 60 }

//py:slot SSLSession.Equality
func (s *session) compare(other object.Value, op object.CompareOp) object.Value {
	if !other.Is(sessionType) {
		return object.NotImplemented
	}
	return object.Bool((s.id == object.Cast[session](other).id) == (op == object.Equal))
}

//py:getter _SSLSocket.session
func (c *connection) getSession() *session {
	if c.server || !c.state().HandshakeComplete {
		return nil
	}
	s := object.New[session](sessionType)
	s.context, s.sessionCache = c.context, *c.cache
	return s
}

//py:setter _SSLSocket.session
func (c *connection) setSession(v object.Value) error {
	s, ok := object.As[session](v, sessionType)
	switch {
	case !ok:
		return object.TypeError.Errorf("Value is not a SSLSession.")
	case s.context != c.context:
		return object.ValueError.Errorf("Session refers to a different SSLContext.")
	case c.server:
		return object.ValueError.Errorf("Cannot set session for server-side SSLSocket.")
	case c.engine != nil:
		return object.ValueError.Errorf("Cannot set session after handshake.")
	}
	*c.cache = s.sessionCache
	return nil
}

//py:getter _SSLSocket.session_reused
func (c *connection) resumed() bool { return c.state().DidResume }

// handshakeCounts are a context's, as a client or as a server.
type handshakeCounts struct{ begun, finished, resumed atomic.Int64 }

func (c *connection) counts() *handshakeCounts {
	if c.server {
		return &c.context.accepts
	}
	return &c.context.connects
}

// noteHandshake is called once, when the handshake has succeeded.
func (c *connection) noteHandshake() {
	if c.counts().finished.Add(1); c.resumed() {
		c.counts().resumed.Add(1)
	} else {
		c.cache.beginAnew()
	}
}

// sessionStatistics counts handshakes. There is no cache of sessions and no renegotiation, so those counts are zero.
//
//py:method _SSLContext.session_stats()
func (c *context) sessionStatistics(t *object.Thread) *object.Dict {
	d := object.NewDict()
	for _, count := range [...]struct {
		name string
		n    int64
	}{
		{"number", 0}, {"connect", c.connects.begun.Load()}, {"connect_good", c.connects.finished.Load()}, {"connect_renegotiate", 0},
		{"accept", c.accepts.begun.Load()}, {"accept_good", c.accepts.finished.Load()}, {"accept_renegotiate", 0},
		{"hits", c.connects.resumed.Load() + c.accepts.resumed.Load()}, {"misses", 0}, {"timeouts", 0}, {"cache_full", 0},
	} {
		d.SetText(t, count.name, object.Int64(count.n))
	}
	return d
}
