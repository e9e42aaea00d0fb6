package host

import (
	"time"

	"golang.org/x/sys/unix"
)

// wakeDescriptor is an eventfd, made at a thread's first wait for descriptors.
type wakeDescriptor struct {
	fd   int
	open bool
}

func (e *wakeDescriptor) ensure() error {
	if e.open {
		return nil
	}
	fd, err := unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK)
	if err != nil {
		return err
	}
	e.fd, e.open = reserve(fd), true
	return nil
}

func (e *wakeDescriptor) signal() {
	one := [8]byte{1}
	_, _ = unix.Write(e.fd, one[:]) // fails only when the counter is full, which wakes the thread too
}

func (e *wakeDescriptor) drain() {
	var count [8]byte
	_, _ = unix.Read(e.fd, count[:]) // fails only when it is already empty
}

func (e *wakeDescriptor) close() {
	if e.open {
		release(e.fd)
		e.open = false
	}
}

// Poll waits like poll(2), and returns the number of descriptors with events, or ErrWoken.
func (w *Waker) Poll(fds []unix.PollFd, timeout time.Duration) (int, error) {
	// A thread whose waits all end at once needs no wake-up descriptor.
	if timeout == 0 || !w.event.open {
		if n, err := unix.Ppoll(fds, &unix.Timespec{}, nil); n != 0 || timeout == 0 {
			return max(n, 0), err
		}
	}
	wakes := w.Woken()
	w.mu.Lock()
	err := w.event.ensure()
	w.polling = err == nil
	w.mu.Unlock()
	if err != nil {
		return w.pollInSlices(fds, timeout)
	}
	defer func() {
		w.mu.Lock()
		w.polling = false
		w.mu.Unlock()
	}()

	all := append(fds[:len(fds):len(fds)], unix.PollFd{Fd: int32(w.event.fd), Events: unix.POLLIN})
	for deadline := After(timeout); ; {
		select {
		case <-wakes:
			return 0, ErrWoken
		default:
		}
		n, err := unix.Ppoll(all, timespec(deadline.Remaining()), nil)
		if err == unix.EINTR {
			continue // a signal that concerns this thread arrives as a wake
		} else if err != nil {
			return 0, err
		}
		if all[len(fds)].Revents != 0 {
			w.event.drain()
			if n--; n == 0 {
				continue
			}
		}
		copy(fds, all)
		return n, nil
	}
}

// pollInSlices serves a process that has no descriptor to spare.
func (w *Waker) pollInSlices(fds []unix.PollFd, timeout time.Duration) (n int, err error) {
	err = w.Retry(timeout, func() (bool, error) {
		n, err = unix.Ppoll(fds, &unix.Timespec{}, nil)
		return n != 0, err
	})
	return max(n, 0), err
}

// Retry calls attempt at growing intervals until it is done, fails or runs out of time.
// It stands in for blocking calls that have no descriptor to wait for.
func (w *Waker) Retry(timeout time.Duration, attempt func() (done bool, err error)) error {
	const longestPause = 10 * time.Millisecond
	deadline := After(timeout)
	for pause := 50 * time.Microsecond; ; pause = min(2*pause, longestPause) {
		if done, err := attempt(); done || err != nil {
			return err
		}
		left := deadline.Remaining()
		if left == 0 {
			return nil
		} else if left > 0 {
			pause = min(pause, left)
		}
		if err := w.Sleep(pause); err != nil {
			return err
		}
	}
}

// WaitFor waits until fd has one of the events, and reports whether it did before the timeout.
func (w *Waker) WaitFor(fd int, events int16, timeout time.Duration) (bool, error) {
	if fd < 0 {
		return false, unix.EBADF // poll(2) would ignore it and wait
	}
	fds := [1]unix.PollFd{{Fd: int32(fd), Events: events}}
	n, err := w.Poll(fds[:], timeout)
	return n > 0, err
}

func timespec(timeout time.Duration) *unix.Timespec {
	if timeout < 0 {
		return nil
	}
	ts := unix.NsecToTimespec(int64(timeout))
	return &ts
}
