package selectors

import (
	"errors"
	"io/fs"
	"math"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// Waiting until descriptors are ready to be read or written.
//
//py:module select
func setup(t *object.Thread, m *object.Module) error {
	oscall.AddConstants(t, m, constants[:])
	m.AddTypes(t, epollType)
	m.Set(t, "error", object.OSError.Value())
	return nil
}

// timeoutOf converts a number of units, or None for no limit.
func timeoutOf(t *object.Thread, v object.Value, unit time.Duration) (time.Duration, error) {
	if v.IsNone() {
		return host.Forever, nil
	}
	timeout, err := oscall.Duration(t, v, unit)
	if object.Matches(err, object.TypeError) {
		err = object.TypeError.Errorf("timeout must be a real number or None, not %s", v.TypeName())
	}
	return timeout, err
}

func checkMilliseconds(timeout time.Duration) error {
	if timeout.Abs() > math.MaxInt32*time.Millisecond {
		return object.OverflowError.Errorf("timeout is too large")
	}
	return nil
}

func poll(t *object.Thread, fds []unix.PollFd, deadline host.Deadline) (int, error) {
	for _, entry := range fds {
		if err := t.Interp.Host.RequireDescriptor(int(entry.Fd)); errors.Is(err, fs.ErrPermission) {
			return 0, oscall.Error(t, err)
		}
	}
	return oscall.OnDescriptors(t, func() (int, error) { return t.Waker.Poll(fds, deadline.Remaining()) })
}

// selectReady waits until some files are ready for reading, for writing or with an exceptional
// condition, or for at most timeout seconds. It returns a list of those that are ready for each.
//
//py:function select.select(rlist, wlist, xlist, timeout=None, /)
func selectReady(t *object.Thread, readers, writers, exceptional, seconds object.Value) (*object.Tuple, error) {
	timeout, err := timeoutOf(t, seconds, time.Second)
	if err != nil {
		return nil, err
	} else if timeout < 0 && !seconds.IsNone() {
		return nil, object.ValueError.Errorf("timeout must be non-negative")
	}
	asked := [...]int16{unix.POLLIN, unix.POLLOUT, unix.POLLPRI}
	counted := [...]int16{unix.POLLIN | unix.POLLHUP | unix.POLLERR, unix.POLLOUT | unix.POLLERR, unix.POLLPRI}
	var files []object.Value
	var fds []unix.PollFd
	for i, group := range [...]object.Value{readers, writers, exceptional} {
		if !group.IsIterable() {
			return nil, object.TypeError.Errorf("arguments 1-3 must be sequences")
		}
		err := t.ForEach(group, func(file object.Value) error {
			var fd oscall.File
			err := fd.FromPython(t, file)
			files, fds = append(files, file), append(fds, unix.PollFd{Fd: int32(fd), Events: asked[i]})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	for deadline := host.After(timeout); ; {
		n, err := poll(t, fds, deadline)
		if err != nil {
			return nil, err
		}
		var ready [3][]object.Value
		for i, fd := range fds {
			switch group := slices.Index(asked[:], fd.Events); {
			case fd.Revents&unix.POLLNVAL != 0:
				return nil, t.ToException(syscall.EBADF)
			case fd.Revents&counted[group] != 0:
				ready[group], n = append(ready[group], files[i]), 0
			case fd.Revents != 0:
				fds[i].Fd = -1 // it has hung up, which poll would report for ever and select does not
			}
		}
		if n == 0 {
			return object.NewTuple(object.NewList(ready[0]...).Value(), object.NewList(ready[1]...).Value(), object.NewList(ready[2]...).Value()), nil
		}
	}
}

var pollerType = object.Define[poller]("select.poll", nil, 0)

type poller struct {
	object.Object
	object.Lock
	fds     []unix.PollFd // in the order of registration
	polling bool
}

// newPoller returns an object with which descriptors can be registered and then waited for.
//
//py:function select.poll()
func newPoller() *poller { return object.New[poller](pollerType) }

// pollEvents is a parameter that takes a mask of POLL constants.
type pollEvents int16

// FromPython converts an argument.
func (e *pollEvents) FromPython(t *object.Thread, v object.Value) error {
	mask, err := t.ClampedInt(v)
	if *e = pollEvents(mask); mask < 0 {
		return object.ValueError.Errorf("Cannot convert negative int")
	} else if mask > math.MaxUint16 {
		return object.OverflowError.Errorf("Python int too large for C unsigned short")
	}
	return err
}

func (p *poller) find(fd oscall.File) int {
	return slices.IndexFunc(p.fds, func(entry unix.PollFd) bool { return entry.Fd == int32(fd) })
}

// register adds a descriptor, or changes the events that it is watched for.
//
//py:method poll.register(fd, eventmask=7, /)
func (p *poller) register(fd oscall.File, events pollEvents) {
	if i := p.find(fd); i >= 0 {
		p.fds[i].Events = int16(events)
	} else {
		p.fds = append(p.fds, unix.PollFd{Fd: int32(fd), Events: int16(events)})
	}
}

// modify changes the events that a registered descriptor is watched for.
//
//py:method poll.modify(fd, eventmask, /)
func (p *poller) modify(t *object.Thread, fd oscall.File, events pollEvents) error {
	if p.find(fd) < 0 {
		return t.ToException(syscall.ENOENT)
	}
	p.register(fd, events)
	return nil
}

// unregister removes a descriptor.
//
//py:method poll.unregister(fd, /)
func (p *poller) unregister(fd oscall.File) error {
	i := p.find(fd)
	if i < 0 {
		return object.MissingKey(object.Int(int(fd)))
	}
	p.fds = slices.Delete(p.fds, i, i+1)
	return nil
}

// wait returns a list of (descriptor, events) pairs, after at most timeout milliseconds.
//
//py:method poll.poll(timeout=None, /)
func (p *poller) wait(t *object.Thread, milliseconds object.Value) (*object.List, error) {
	timeout, err := timeoutOf(t, milliseconds, time.Millisecond)
	if err == nil {
		err = checkMilliseconds(timeout)
	}
	if err != nil {
		return nil, err
	} else if p.polling {
		return nil, object.RuntimeError.Errorf("concurrent poll() invocation")
	}
	fds := slices.Clone(p.fds)
	p.polling = true
	_, err = poll(t, fds, host.After(timeout))
	p.polling = false
	var ready []object.Value
	for _, fd := range fds {
		if fd.Revents != 0 {
			ready = append(ready, oscall.Ints(int(fd.Fd), int(uint16(fd.Revents))).Value())
		}
	}
	return object.NewList(ready...), err
}
