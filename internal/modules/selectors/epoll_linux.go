package selectors

import (
	"cmp"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// A set of descriptors that the kernel watches.
var epollType = object.Define[epoll]("select.epoll", nil, 0)

type epoll struct {
	object.Object
	object.Lock
	fd int // negative once closed
}

//py:slot epoll.__new__(sizehint=-1, flags=0)
func newEpoll(t *object.Thread, cls *object.Type, sizeHint, flags int32) (*epoll, error) {
	if sizeHint <= 0 && sizeHint != -1 {
		return nil, object.ValueError.Errorf("negative sizehint")
	} else if flags&^unix.EPOLL_CLOEXEC != 0 {
		return nil, object.OSError.Errorf("invalid flags")
	}
	fd, err := oscall.OnDescriptors(t, func() (int, error) { return t.Interp.Host.Own(unix.EpollCreate1(unix.EPOLL_CLOEXEC)) })
	if err != nil {
		return nil, err
	}
	return epollFromDescriptor(t, cls, int32(fd)), nil
}

// epollFromDescriptor returns an object that takes over an epoll descriptor.
//
//py:classmethod epoll.fromfd(fd, /)
func epollFromDescriptor(t *object.Thread, cls *object.Type, fd int32) *epoll {
	e := object.New[epoll](cls)
	e.fd = int(fd)
	t.Watch(e.Value())
	return e
}

// close closes the descriptor. Closing it again does nothing.
//
//py:method epoll.close()
//py:slot epoll.__del__
func (e *epoll) close(t *object.Thread) {
	if e.fd >= 0 {
		_ = t.Interp.Host.Close(e.fd) // it holds no data to lose
		e.fd = -1
	}
}

//py:getter epoll.closed
func (e *epoll) isClosed() bool { return e.fd < 0 }

// fileno returns the descriptor.
//
//py:method epoll.fileno()
func (e *epoll) fileno() (int, error) {
	if e.isClosed() {
		return 0, object.ValueError.Errorf("I/O operation on closed epoll object")
	}
	return e.fd, nil
}

//py:method epoll.__enter__()
func (e *epoll) enter() (*epoll, error) {
	_, err := e.fileno()
	return e, err
}

//py:method epoll.__exit__(exc_type=None, exc_value=None, exc_tb=None, /)
func (e *epoll) exit(t *object.Thread, _, _, _ object.Value) { e.close(t) }

func (e *epoll) control(t *object.Thread, operation int, fd oscall.File, events int) error {
	own, err := e.fileno()
	if err != nil {
		return err
	}
	event := unix.EpollEvent{Events: uint32(events), Fd: int32(fd)}
	_, err = oscall.OnDescriptors(t, func() (int, error) { return 0, unix.EpollCtl(own, operation, int(fd), &event) }, own, int(fd))
	return err
}

// register adds a descriptor.
//
//py:method epoll.register(fd, eventmask=7)
func (e *epoll) register(t *object.Thread, fd oscall.File, events int) error {
	return e.control(t, unix.EPOLL_CTL_ADD, fd, events)
}

// modify changes the events that a descriptor is watched for.
//
//py:method epoll.modify(fd, eventmask)
func (e *epoll) modify(t *object.Thread, fd oscall.File, events int) error {
	return e.control(t, unix.EPOLL_CTL_MOD, fd, events)
}

// unregister removes a descriptor.
//
//py:method epoll.unregister(fd)
func (e *epoll) unregister(t *object.Thread, fd oscall.File) error {
	return e.control(t, unix.EPOLL_CTL_DEL, fd, 0)
}

const usualMost = 1023

var eventPool = sync.Pool{New: func() any { return new([usualMost]unix.EpollEvent) }}

// wait returns a list of at most maxevents (descriptor, events) pairs, after at most timeout seconds.
//
//py:method epoll.poll(timeout=None, maxevents=-1)
func (e *epoll) wait(t *object.Thread, seconds object.Value, most int32) (*object.List, error) {
	timeout, timeoutErr := timeoutOf(t, seconds, time.Second)
	own, closedErr := e.fileno()
	if err := cmp.Or(closedErr, timeoutErr, checkMilliseconds(timeout)); err != nil {
		return nil, err
	}
	if most == -1 {
		most = usualMost
	} else if most < 1 {
		return nil, object.ValueError.Errorf("maxevents must be greater than 0, got %d", most)
	}
	most = min(most, usualMost) // any others are reported by the next call
	room := eventPool.Get().(*[usualMost]unix.EpollEvent)
	defer eventPool.Put(room)
	events, deadline := room[:most], host.After(timeout)
	n, err := oscall.OnDescriptors(t, func() (int, error) {
		for {
			if n, err := unix.EpollWait(own, events, 0); n != 0 || timeout == 0 {
				return n, err
			}
			if ready, err := t.Waker.WaitFor(own, unix.POLLIN, deadline.Remaining()); !ready {
				return 0, err
			}
		}
	}, own)
	ready := make([]object.Value, max(n, 0))
	for i := range ready {
		ready[i] = oscall.Ints(int(events[i].Fd), int(events[i].Events)).Value()
	}
	return object.NewList(ready...), err
}
