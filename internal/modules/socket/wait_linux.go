package socket

import (
	"cmp"
	"errors"
	"time"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

var errTimedOut = errors.New("timed out")

func toException(t *object.Thread, err error) error {
	if err == errTimedOut {
		return object.TimeoutError.Errorf("%v", err)
	}
	return oscall.Error(t, err)
}

// A wait is one operation on a socket, with what it needs of the socket while the thread is detached.
type wait struct {
	thread   *object.Thread
	fd       host.Socket
	event    int16
	timeout  time.Duration
	deadline host.Deadline
}

func (s *Socket) newWait(t *object.Thread, event int16, flags int32) wait {
	w := wait{thread: t, fd: s.fd, event: event, timeout: s.timeout}
	if w.timeout < 0 && (flags&unix.MSG_DONTWAIT != 0 || event == unix.POLLIN && flags&(unix.MSG_OOB|unix.MSG_ERRQUEUE) != 0) {
		w.timeout = 0
	}
	if w.timeout > 0 {
		w.deadline = host.After(w.timeout)
	}
	return w
}

// transfer is run for an attempt that is so brief that the thread need not detach unless it has to wait.
func (w *wait) transfer(attempt func() error) error {
	if err := attempt(); err != unix.EAGAIN || w.timeout == 0 {
		return toException(w.thread, err)
	}
	return w.repeat(attempt, true)
}

// run repeats attempt, which must not block, until it does not fail with EAGAIN or time runs out.
func (w *wait) run(attempt func() error) error { return w.repeat(attempt, false) }

func (w *wait) repeat(attempt func() error, hasFailed bool) error {
	return toException(w.thread, oscall.Try(w.thread, func() error {
		for ; ; hasFailed = false {
			if !hasFailed {
				if err := attempt(); err != unix.EAGAIN || w.timeout == 0 {
					return err
				}
			}
			patience, failure := w.deadline.Remaining(), errTimedOut
			if w.timeout < 0 {
				patience, failure = w.kernelPatience(), unix.EAGAIN
			}
			if ready, err := w.thread.Waker.WaitFor(int(w.fd), w.event, patience); !ready {
				return cmp.Or(err, failure)
			} else if patience == 0 && w.timeout < 0 {
				return attempt()
			}
		}
	}))
}

// kernelPatience returns how long the kernel would let a call block, which programs can set behind Python's back.
func (w *wait) kernelPatience() time.Duration {
	if flags, _ := unix.FcntlInt(uintptr(w.fd), unix.F_GETFL, 0); flags&unix.O_NONBLOCK != 0 {
		return 0
	}
	option := unix.SO_RCVTIMEO
	if w.event == unix.POLLOUT {
		option = unix.SO_SNDTIMEO
	}
	if limit, err := unix.GetsockoptTimeval(int(w.fd), unix.SOL_SOCKET, option); err == nil && limit.Nano() > 0 {
		return time.Duration(limit.Nano())
	}
	return host.Forever
}
