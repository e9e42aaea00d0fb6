package ssl

import (
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/tlsengine"
)

// A pump carries bytes between a connection's engine and its socket or memory, for one operation.
// It moves them with the connection locked and lets go only to wait, so threads cannot reorder them.
type pump struct {
	*connection
	thread   *object.Thread
	activity string
	timeout  time.Duration
	deadline host.Deadline
}

func (c *connection) pump(t *object.Thread, activity string) *pump {
	p := &pump{connection: c, thread: t, activity: activity}
	if c.socket != nil {
		p.timeout = c.socket.Timeout()
		p.deadline = host.After(p.timeout)
	}
	return p
}

// run repeats an operation of the engine until it needs nothing more.
func (p *pump) run(operation func() error) error {
	t := p.thread
	if p.start(t); p.cut {
		return errCut(t)
	}
	for {
		outcome := operation()
		if p.logSecrets(t); !p.agreed && p.engine.State().HandshakeComplete {
			p.agreed = true
			p.noteHandshake()
		}
		var err error
		switch outcome {
		case tlsengine.ErrNeedConfig:
			p.greet(t)
		case tlsengine.ErrNeedInput:
			// A peer that is itself writing may not read until it has been read from.
			if err = p.flush(!p.engine.State().HandshakeComplete); err == nil {
				err = p.fetch()
			}
		case nil:
			return nil
		default:
			_ = p.flush(false) // the alert is a courtesy
			return protocolError(t, outcome)
		}
		if err != nil {
			return err
		}
	}
}

// flush sends the engine's output: all of it if it must, and otherwise what goes without waiting.
func (p *pump) flush(must bool) error {
	t, e := p.thread, p.engine
	if p.socket == nil {
		t.Lock(&p.outgoing.Lock)
		p.outgoing.data, e.Output = append(p.outgoing.data, e.Output...), e.Output[:0]
		t.Unlock()
		return nil
	}
	for len(e.Output) > 0 {
		n, err := p.socket.Descriptor().Send(&host.Message{Buffers: [][]byte{e.Output}}, 0)
		e.Output = e.Output[:copy(e.Output, e.Output[n:])]
		if err != nil && !must {
			return nil
		} else if err == unix.EAGAIN {
			err = p.wait(unix.POLLOUT)
		}
		if err != nil {
			return t.ToException(err)
		}
	}
	return nil
}

// fetch feeds the engine, or waits until that is worth trying again.
func (p *pump) fetch() error {
	t, e := p.thread, p.engine
	var data []byte
	if p.socket == nil {
		t.Lock(&p.incoming.Lock)
		ended := p.incoming.ended
		data = p.incoming.take(e.Wanted())
		t.Unlock()
		if len(data) == 0 && !ended {
			return p.wait(unix.POLLIN)
		}
	} else {
		p.scratch = slices.Grow(p.scratch, e.Wanted())
		n, err := p.socket.Descriptor().Receive(&host.Message{Buffers: [][]byte{p.scratch[:e.Wanted()]}}, 0)
		if data = p.scratch[:n]; err == unix.EAGAIN {
			return p.wait(unix.POLLIN)
		} else if err != nil {
			return t.ToException(err)
		}
	}
	if p.cut = len(data) == 0; p.cut {
		return errCut(t)
	}
	e.Feed(data)
	return nil
}

func (p *pump) wait(event int16) error {
	t := p.thread
	if p.timeout == 0 && event == unix.POLLIN {
		return newError(t, wantReadError, failedWantRead, "", "The operation did not complete (read)")
	} else if p.timeout == 0 {
		return newError(t, wantWriteError, failedWantWrite, "", "The operation did not complete (write)")
	}
	fd := int(p.socket.Descriptor())
	ready, err := oscall.Get(t, host.Network, func() (bool, error) { return t.Waker.WaitFor(fd, event, p.deadline.Remaining()) })
	if err == nil && !ready {
		err = object.TimeoutError.Errorf("The %s operation timed out", p.activity)
	}
	return err
}

func errCut(t *object.Thread) error {
	return newError(t, eofError, failedEOF, "SSL: UNEXPECTED_EOF_WHILE_READING", "EOF occurred in violation of protocol")
}
