package host

import (
	"sync"
	"syscall"
	"time"
)

// Forever is the timeout of a wait that has none. Any negative duration means the same.
const Forever time.Duration = -1

// ErrWoken is the error of a wait that Waker.Wake interrupted.
const ErrWoken = syscall.EINTR

// A Waker interrupts the blocking calls of one thread.
//
// The zero value is ready, and holds no channel or descriptor until a wait needs one.
// Only Wake may be called from another goroutine. A wake is never lost: one that
// finds no wait in progress interrupts the next, so callers must expect spurious ones.
type Waker struct {
	mu      sync.Mutex
	woken   bool          // set while no channel exists to hold the wake
	wakes   chan struct{} // holds at most one wake
	polling bool          // the thread is waiting for event, among other descriptors
	event   wakeDescriptor

	needsPolling int // one more than the last descriptor that refused a write without waiting; only a hint

	kernelThread int // of the call that Interruptible is making, or zero
	interrupting bool
}

// Wake makes the thread's current wait, or else its next, fail with ErrWoken.
func (w *Waker) Wake() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.startInterrupting(); w.wakes == nil {
		w.woken = true
		return
	}
	select {
	case w.wakes <- struct{}{}:
		if w.polling {
			w.event.signal()
		}
	default:
	}
}

// Woken returns the channel that delivers wakes, for use in a select statement.
func (w *Waker) Woken() <-chan struct{} {
	if w.wakes == nil {
		w.mu.Lock()
		w.wakes = make(chan struct{}, 1)
		if w.woken {
			w.wakes <- struct{}{}
		}
		w.woken = false
		w.mu.Unlock()
	}
	return w.wakes
}

// Wait blocks until it receives from done, and reports whether it did before the timeout.
func (w *Waker) Wait(done <-chan struct{}, timeout time.Duration) (bool, error) {
	var expired <-chan time.Time
	if timeout >= 0 {
		timer := time.NewTimer(timeout)
		defer timer.Stop()
		expired = timer.C
	}
	select {
	case <-done:
		return true, nil
	case <-expired:
		return false, nil
	case <-w.Woken():
		return false, ErrWoken
	}
}

// Sleep blocks for d, or fails with ErrWoken.
func (w *Waker) Sleep(d time.Duration) error {
	_, err := w.Wait(nil, d)
	return err
}

// Close releases the wake-up descriptor, if there is one. A thread calls it as it ends.
func (w *Waker) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.event.close()
}

// A Deadline is the moment at which a wait that is retried gives up. The zero Deadline never comes.
type Deadline struct{ at time.Time }

// After returns the deadline of a timeout that starts now.
func After(timeout time.Duration) Deadline {
	if timeout < 0 {
		return Deadline{}
	}
	return Deadline{time.Now().Add(timeout)}
}

// Remaining returns the timeout that is left: zero when the deadline has passed, Forever when there is none.
func (d Deadline) Remaining() time.Duration {
	if d.at.IsZero() {
		return Forever
	}
	return max(time.Until(d.at), 0)
}
