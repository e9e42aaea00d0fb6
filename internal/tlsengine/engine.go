// Package tlsengine runs crypto/tls on memory, so that its user does all the waiting.
//
// The user gives it at most one record at a time, as Wanted says, and sends what it
// puts in Output. Nothing is read ahead, so a socket can go back to plain text after TLS.
// crypto/tls cannot leave a handshake half done, so that runs on a goroutine which
// takes turns with the user. An Engine does no locking of its own.
package tlsengine

import (
	"crypto/tls"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"time"
)

// A pause is a reason for which an operation has to be repeated.
type pause string

func (p pause) Error() string { return string(p) }

// Timeout and Temporary tell crypto/tls that the connection is still good.
func (pause) Timeout() bool   { return true }
func (pause) Temporary() bool { return true }

const (
	// ErrNeedInput asks for a call of Feed.
	ErrNeedInput = pause("more input is needed")
	// ErrNeedConfig says that a client has said hello, and asks for a call of Configure.
	ErrNeedConfig = pause("a configuration is needed")
)

// LargestRecord is the most plain text that one record carries.
const LargestRecord = 16 << 10

const headerSize = 5

// An Engine is one end of a connection.
type Engine struct {
	// Output is what is waiting to be sent. The user removes what it sends.
	Output []byte
	// Hello is what the client asked a server for, once it has.
	Hello *tls.ClientHelloInfo

	conn   *tls.Conn
	input  []byte
	header []byte // as much of the current record's as has come
	body   int    // how much of its body has not
	plain  []byte // decrypted and not yet read
	block  []byte // the storage of plain

	config      *tls.Config
	configErr   error
	turn        chan struct{}
	reports     chan error
	started     bool
	handshaking bool
	outcome     error
	state       tls.ConnectionState
}

// NewClient returns the end that starts the handshake.
func NewClient(config *tls.Config) *Engine {
	e := &Engine{turn: make(chan struct{}), reports: make(chan error, 1)}
	e.conn = tls.Client(transport{e}, config)
	return e
}

// NewServer returns the end that answers. Base supplies only the keys of session tickets.
func NewServer(base *tls.Config) *Engine {
	e := &Engine{turn: make(chan struct{}), reports: make(chan error, 1)}
	base.GetConfigForClient = func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		if e.Hello = hello; !e.yield(ErrNeedConfig) {
			return nil, io.ErrClosedPipe
		}
		return e.config, e.configErr
	}
	e.conn = tls.Server(transport{e}, base)
	return e
}

// Configure answers ErrNeedConfig. A tls.AlertError refuses the client with that alert.
func (e *Engine) Configure(config *tls.Config, refusal error) {
	e.config, e.configErr = config, refusal
}

// Abandon ends an unfinished handshake's goroutine. The Engine must not be used again.
func (e *Engine) Abandon() { close(e.turn) }

// yield gives the user a turn, and reports whether the handshake is to go on.
func (e *Engine) yield(reason pause) bool {
	e.reports <- reason
	_, wanted := <-e.turn
	return wanted
}

// Handshake goes as far as it can. Once it has ended, it returns the same again.
func (e *Engine) Handshake() error {
	switch {
	case !e.started:
		e.started, e.handshaking = true, true
		go func() { e.reports <- e.conn.Handshake() }()
	case e.handshaking:
		e.turn <- struct{}{}
	default:
		return e.outcome
	}
	report := <-e.reports
	if _, paused := report.(pause); !paused {
		e.handshaking, e.outcome, e.state = false, report, e.conn.ConnectionState()
		// crypto/tls has written an internal error, which is not yet encrypted and ends with its number.
		if alert, ok := report.(tls.AlertError); ok && report == e.configErr && len(e.Output) > 0 {
			e.Output[len(e.Output)-1] = byte(alert)
		}
	}
	return report
}

// State describes the connection, or is zero until the handshake has ended.
func (e *Engine) State() *tls.ConnectionState { return &e.state }

// Wanted returns how many bytes Feed can take, which is never zero.
func (e *Engine) Wanted() int {
	if e.body > 0 {
		return e.body
	}
	return headerSize - len(e.header)
}

// Feed takes at most Wanted bytes from the peer.
func (e *Engine) Feed(data []byte) {
	e.input = append(e.input, data...)
	if e.body > 0 {
		e.body -= len(data)
	} else if e.header = append(e.header, data...); len(e.header) == headerSize {
		e.body, e.header = int(binary.BigEndian.Uint16(e.header[3:])), e.header[:0]
	}
}

// Pending returns how many bytes Read has without further input.
func (e *Engine) Pending() int { return len(e.plain) }

// Fill makes some bytes pending, or fails with io.EOF if the peer has said that it is done.
func (e *Engine) Fill() error {
	if err := e.Handshake(); err != nil || len(e.plain) > 0 {
		return err
	}
	if e.block == nil {
		e.block = make([]byte, LargestRecord)
	}
	n, err := e.conn.Read(e.block)
	if e.plain = e.block[:n]; n > 0 {
		return nil
	}
	return err
}

// Take consumes at most limit pending bytes. They are valid until the next Fill.
func (e *Engine) Take(limit int) (taken []byte) {
	n := min(limit, len(e.plain))
	taken, e.plain = e.plain[:n], e.plain[n:]
	return taken
}

// Write adds data to Output.
func (e *Engine) Write(data []byte) error {
	err := e.Handshake()
	if err == nil {
		_, err = e.conn.Write(data)
	}
	return err
}

// CloseWrite adds to Output the notice that this end is done, unless it has before.
func (e *Engine) CloseWrite() error {
	if !e.state.HandshakeComplete {
		return errors.New("shutdown while in init")
	}
	return e.conn.CloseWrite()
}

// transport is the connection that crypto/tls sees.
type transport struct{ *Engine }

func (t transport) Read(p []byte) (int, error) {
	for len(t.input) == 0 {
		if !t.handshaking {
			return 0, ErrNeedInput
		} else if !t.yield(ErrNeedInput) {
			return 0, io.ErrClosedPipe
		}
	}
	n := copy(p, t.input)
	t.input = t.input[:copy(t.input, t.input[n:])]
	return n, nil
}

func (t transport) Write(p []byte) (int, error) {
	t.Output = append(t.Output, p...)
	return len(p), nil
}

func (transport) Close() error                     { return nil }
func (transport) LocalAddr() net.Addr              { return &net.UnixAddr{} }
func (transport) RemoteAddr() net.Addr             { return &net.UnixAddr{} }
func (transport) SetDeadline(time.Time) error      { return nil }
func (transport) SetReadDeadline(time.Time) error  { return nil }
func (transport) SetWriteDeadline(time.Time) error { return nil }
