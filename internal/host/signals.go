package host

import (
	"math/bits"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// SignalLimit is one more than the highest signal number.
const SignalLimit = 65

// A SignalSet has bit n-1 set for each signal n in it, like the kernel's sigset_t.
type SignalSet uint64

// SignalSetOf returns the set that holds only sig.
func SignalSetOf(sig int) SignalSet { return 1 << (sig - 1) }

// Has reports whether sig is in the set.
func (s SignalSet) Has(sig int) bool { return s&SignalSetOf(sig) != 0 }

// All yields the signals of the set in ascending order.
func (s SignalSet) All(yield func(sig int) bool) {
	for ; s != 0 && yield(bits.TrailingZeros64(uint64(s))+1); s &= s - 1 {
	}
}

// A Disposition is what happens when a signal arrives.
type Disposition uint8

// The dispositions. The first two have the values of SIG_DFL and SIG_IGN.
const (
	Default Disposition = iota
	Ignore
	Catch // the signal is noted for TakeCaught
)

// A SignalRouter owns the signals of the process; there is only one.
//
// Goroutines move between kernel threads, so the kernel's masks are of no use
// here. The router keeps one mask itself, catches the signals in it, and holds
// them until they are unblocked or waited for.
type SignalRouter struct {
	caught atomic.Uint64

	mu            sync.Mutex
	dispositions  [SignalLimit]Disposition
	goHandlers    [SignalLimit]sigaction // what setKernelAction replaced
	observers     [SignalLimit]func() (proceed bool)
	observed      chan struct{} // closed once the latest signal with an observer has taken effect
	kernelHandles SignalSet     // whose action is the kernel's own, in place of Go's handler
	blocked       SignalSet
	held          SignalSet
	waiters       []*signalWaiter
	arrivals      chan os.Signal
	listened      int // any one of the signals that arrivals gets
	onCaught      func()
	wakeupFD      int
	wakeupErr     error
}

type signalWaiter struct {
	wanted SignalSet
	got    int
	done   chan struct{}
}

var router = SignalRouter{wakeupFD: -1}

// Signals returns the process's router.
func (h *Host) Signals() (*SignalRouter, error) {
	if err := h.Require(Signals); err != nil {
		return nil, err
	}
	return &router, nil
}

// TakeOver gives signals the effects that they have on a Python process, where Go would
// ignore some and print its goroutines for others. It catches SIGINT unless that is ignored.
// Only a program that owns its process should call it.
//
// Setting up os/signal starts a thread, so this returns at once, and the router's other methods wait for it.
func (r *SignalRouter) TakeOver() {
	r.mu.Lock()
	go func() {
		defer r.mu.Unlock()
		for sig := range (^(Unblockable | neededByGo)).All {
			switch {
			case ignoredAtStart.Has(sig) || ignoredByKernel(sig):
				r.dispositions[sig] = Ignore
			case sig == int(syscall.SIGINT):
				r.dispositions[sig] = Catch
				r.install(sig)
			default:
				r.install(sig)
			}
		}
	}()
}

// OnCaught sets the function that is called, on any goroutine, for each signal that is caught or already has been.
func (r *SignalRouter) OnCaught(notify func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.onCaught = notify
	for range SignalSet(r.caught.Load()).All {
		notify()
	}
}

// TakeCaught returns and forgets the lowest signal that was caught, or returns 0.
func (r *SignalRouter) TakeCaught() int {
	for sig := range SignalSet(r.caught.Load()).All {
		r.caught.And(^uint64(SignalSetOf(sig)))
		return sig
	}
	return 0
}

// Disposition returns what is done with sig.
func (r *SignalRouter) Disposition(sig int) Disposition {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.dispositions[sig]
}

// SetDisposition says what to do with sig.
func (r *SignalRouter) SetDisposition(sig int, d Disposition) error {
	if Unblockable.Has(sig) {
		return syscall.EINVAL
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.dispositions[sig] = d
	if d == Ignore {
		r.held &^= SignalSetOf(sig)
	}
	r.install(sig)
	return nil
}

// SetWakeupFD has the number of each caught signal written to fd, or nowhere if it is -1.
func (r *SignalRouter) SetWakeupFD(fd int) (previous int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	previous, r.wakeupFD = r.wakeupFD, fd
	return previous
}

// TakeWakeupError returns and forgets the latest failure to write to the wake-up descriptor.
func (r *SignalRouter) TakeWakeupError() (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	err, r.wakeupErr = r.wakeupErr, nil
	return err
}

// Mask returns the blocked signals, and those of them that have arrived.
func (r *SignalRouter) Mask() (blocked, held SignalSet) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.blocked, r.held
}

// SetMask blocks exactly the given signals, and delivers the held ones that it unblocks.
func (r *SignalRouter) SetMask(blocked SignalSet) {
	r.mu.Lock()
	defer r.mu.Unlock()
	blocked &^= Unblockable
	changed, released := r.blocked^blocked, r.held&^blocked
	r.blocked, r.held = blocked, r.held&blocked
	for sig := range changed.All {
		r.install(sig)
	}
	for sig := range released.All {
		r.deliver(sig)
	}
}

// Observe has a function called before sig takes effect, which it can prevent; or none, if it is nil.
// It reports whether there was one before.
func (r *SignalRouter) Observe(sig int, observer func() (proceed bool)) (replaced bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	replaced, r.observers[sig] = r.observers[sig] != nil, observer
	r.install(sig)
	return replaced
}

// Raise sends sig to this process. Unlike kill(2) under Go, it has taken effect
// when it returns, unless it has an observer, which may be waiting for the caller.
func (r *SignalRouter) Raise(sig int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.raise(sig)
}

func (r *SignalRouter) raise(sig int) {
	observer := r.observers[sig]
	if observer == nil {
		r.deliver(sig)
		return
	}
	observed := make(chan struct{})
	r.observed = observed
	go func() {
		defer close(observed)
		if observer() {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.deliver(sig)
		}
	}()
}

// AwaitObserver waits until the latest signal that was raised has taken effect, or fails with ErrWoken.
func (r *SignalRouter) AwaitObserver(w *Waker) (err error) {
	r.mu.Lock()
	observed := r.observed
	r.mu.Unlock()
	if observed != nil {
		_, err = w.Wait(observed, Forever)
	}
	return err
}

// Simulate acts as if sig had arrived unblocked, provided that it would be caught.
func (r *SignalRouter) Simulate(sig int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.dispositions[sig] == Catch {
		r.note(sig)
	}
}

// Await takes one of the wanted signals, waiting for it if none is held. It returns 0 on timeout.
func (r *SignalRouter) Await(w *Waker, wanted SignalSet, timeout time.Duration) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for sig := range (r.held & wanted).All {
		r.held &^= SignalSetOf(sig)
		return sig, nil
	}
	waiter := &signalWaiter{wanted: wanted &^ Unblockable, done: make(chan struct{})}
	r.waiters = append(r.waiters, waiter)
	for sig := range waiter.wanted.All {
		r.listen(sig)
	}
	r.mu.Unlock()
	_, err := w.Wait(waiter.done, timeout)
	r.mu.Lock()
	for i, other := range r.waiters {
		if other == waiter {
			r.waiters = append(r.waiters[:i], r.waiters[i+1:]...)
			break
		}
	}
	if waiter.got != 0 {
		err = nil
	}
	return waiter.got, err
}

func (r *SignalRouter) deliver(sig int) {
	for _, waiter := range r.waiters {
		if waiter.got == 0 && waiter.wanted.Has(sig) {
			waiter.got = sig
			close(waiter.done)
			return
		}
	}
	switch {
	case r.blocked.Has(sig):
		r.held |= SignalSetOf(sig)
	case r.dispositions[sig] == Catch:
		r.note(sig)
	case r.dispositions[sig] == Default && sig != preemption:
		r.setKernelAction(sig, Default)
		raiseOnThisThread(sig)
	}
}

func (r *SignalRouter) note(sig int) {
	r.caught.Or(uint64(SignalSetOf(sig)))
	if r.wakeupFD >= 0 {
		if _, err := sysWrite(nil, r.wakeupFD, []byte{byte(sig)}); err != nil {
			r.wakeupErr = err
		}
	}
	if r.onCaught != nil {
		r.onCaught()
	}
}

// install makes the kernel's action for sig agree with the router's state.
func (r *SignalRouter) install(sig int) {
	d := r.dispositions[sig]
	switch {
	case d == Catch || r.observers[sig] != nil || r.blocked.Has(sig) && !neededByGo.Has(sig) || d == Ignore && ignoredAtStart.Has(sig):
		r.listen(sig)
	case !neededByGo.Has(sig):
		r.setKernelAction(sig, d)
	}
}

// listen has sig passed to deliver when it arrives.
func (r *SignalRouter) listen(sig int) {
	if r.arrivals == nil {
		r.arrivals = make(chan os.Signal, 2*SignalLimit)
		go r.route()
	}
	r.listened = sig
	r.notify(sig)
}

func (r *SignalRouter) route() {
	for arrival := range r.arrivals {
		switch sig := arrival.(type) {
		case marker:
			close(sig)
		case syscall.Signal:
			r.mu.Lock()
			// One that came before the default action was restored must not end the process.
			if !r.kernelHandles.Has(int(sig)) {
				r.raise(int(sig))
			}
			r.mu.Unlock()
		}
	}
}

// A marker queues behind the signals that have arrived, and is closed when it has its turn.
type marker chan struct{}

func (marker) Signal()        {}
func (marker) String() string { return "marker" }

// Settle waits until the signals that were sent before now have taken effect. A C program can take that
// for granted, but Go passes each through another kernel thread and two goroutines. It misses only
// a signal whose kernel thread was descheduled on its way into Go's handler.
func (r *SignalRouter) Settle() {
	r.mu.Lock()
	arrivals, listened := r.arrivals, r.listened
	r.mu.Unlock()
	if arrivals != nil {
		awaitNotified(listened)
		passed := make(marker)
		arrivals <- passed
		<-passed
	}
}

// DieOf ends the process by the default action of sig, so that its parent sees the cause.
func (r *SignalRouter) DieOf(sig int) {
	r.mu.Lock()
	r.setKernelAction(sig, Default)
	raiseOnThisThread(sig)
	os.Exit(128 + sig)
}
