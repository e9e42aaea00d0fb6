package signal

import (
	"os"
	"sync/atomic"
	"syscall"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// handlers is what only the main thread changes.
type handlers struct {
	callables        [host.SignalLimit]object.Value // Null until signal is called
	interrupt        object.Value                   // default_int_handler
	ignoreFullWakeup bool
	handled          atomic.Int64
}

var state = object.NewState[handlers]()

// Handlers for signals, and ways to send, block and wait for them.
//
//py:module _signal
func setup(t *object.Thread, m *object.Module) error {
	oscall.AddConstants(t, m, constants[:])
	addSystemTypes(t, m)
	state.Of(t).interrupt = m.Dict(t).GetText("default_int_handler")
	return nil
}

// TakeOver begins to make the signals of the process act as they do on CPython. It does nothing unless they are granted.
func TakeOver(h *host.Host) {
	if router, err := h.Signals(); err == nil {
		router.TakeOver()
	}
}

// Install waits for TakeOver to finish, and has Ctrl-C raise KeyboardInterrupt in this interpreter.
func Install(t *object.Thread) {
	_, _ = claim(t) // without the grant there is nothing to install
}

// claim has caught signals go to this interpreter.
func claim(t *object.Thread) (*host.SignalRouter, error) {
	router, err := routerOf(t)
	if err == nil {
		main := t.Interp.Main
		router.OnCaught(func() { main.Schedule(runHandlers) })
	}
	return router, err
}

func routerOf(t *object.Thread) (*host.SignalRouter, error) {
	router, err := t.Interp.Host.Signals()
	return router, oscall.Error(t, err)
}

// runHandlers takes one signal. Each one that is caught schedules it again.
func runHandlers(t *object.Thread) error {
	router, err := routerOf(t)
	if err != nil {
		return err
	}
	sig, h := router.TakeCaught(), state.Of(t)
	if sig == 0 {
		return nil
	}
	h.handled.Add(1)
	if err := router.TakeWakeupError(); err != nil && (err != syscall.EAGAIN || !h.ignoreFullWakeup) {
		t.Unraisable(t.ToException(err), "Exception ignored while trying to write to the signal wakeup fd", object.Null)
	}
	handler := h.callables[sig]
	if handler.IsNull() {
		return object.NewError(object.KeyboardInterrupt) // only SIGINT is caught from the start
	} else if !handler.IsCallable() {
		t.Unraisable(object.OSError.Errorf("Signal %d ignored due to race condition", sig),
			"Exception ignored while calling signal handler", object.Null)
		return nil
	}
	frame := object.None
	if running := t.CurrentFrame(); running != nil {
		frame = t.FrameObject(running).Value()
	}
	_, err = t.Call(handler, object.Int(sig), frame)
	return err
}

// A number is a parameter that names a signal.
type number int

// FromPython converts an argument.
func (n *number) FromPython(t *object.Thread, v object.Value) error {
	sig, err := t.ToInt32(v)
	if *n = number(sig); err == nil && (sig < 1 || sig >= host.SignalLimit) {
		return object.ValueError.Errorf("signal number out of range")
	}
	return err
}

func requireMainThread(t *object.Thread, function string) error {
	if t != t.Interp.Main {
		return object.ValueError.Errorf("%s only works in main thread of the main interpreter", function)
	}
	return nil
}

// defaultInterruptHandler raises KeyboardInterrupt. It is the first handler of SIGINT.
//
//py:function _signal.default_int_handler(signalnum, frame, /)
func defaultInterruptHandler(_ int32, _ object.Value) error {
	return object.NewError(object.KeyboardInterrupt)
}

// getHandler returns what handles a signal: SIG_DFL, SIG_IGN or a callable.
//
//py:function _signal.getsignal(signalnum, /)
func getHandler(t *object.Thread, sig number) object.Value {
	h := state.Of(t)
	if handler := h.callables[sig]; !handler.IsNull() {
		return handler
	}
	router, err := t.Interp.Host.Signals()
	if err != nil {
		return object.Int(int(host.Default))
	} else if disposition := router.Disposition(int(sig)); disposition != host.Catch {
		return object.Int(int(disposition))
	}
	return h.interrupt
}

// setHandler sets what handles a signal, and returns what did before.
// A callable is given the signal's number and the interrupted frame.
//
//py:function _signal.signal(signalnum, handler, /)
func setHandler(t *object.Thread, sig number, handler object.Value) (object.Value, error) {
	if err := requireMainThread(t, "signal"); err != nil {
		return object.Null, err
	}
	disposition := host.Catch
	if handler == object.Int(int(host.Default)) || handler == object.Int(int(host.Ignore)) {
		disposition = host.Disposition(handler.SmallInt())
	} else if !handler.IsCallable() {
		return object.Null, object.TypeError.Errorf("signal handler must be signal.SIG_IGN, signal.SIG_DFL, or a callable object")
	}
	router, err := claim(t)
	if err == nil {
		// Signals that have already come belong to the old handler.
		t.Blocking(router.Settle)
		err = t.Poll()
	}
	if err != nil {
		return object.Null, err
	}
	previous := getHandler(t, sig)
	if err := router.SetDisposition(int(sig), disposition); err != nil {
		return object.Null, t.ToException(err)
	}
	state.Of(t).callables[sig] = handler
	return previous, nil
}

// raise sends a signal to this process.
//
//py:function _signal.raise_signal(signalnum, /)
func raise(t *object.Thread, sig int32) error {
	if err := t.Interp.Host.Kill(os.Getpid(), int(sig)); err != nil {
		return t.ToException(err)
	}
	return oscall.Signalled(t)
}

// killThread sends a signal to this process. Python's handlers run in the main thread, whichever is named.
//
//py:function _signal.pthread_kill(thread_id, signalnum, /)
func killThread(t *object.Thread, thread int, sig int32) error {
	if err := t.Audit("signal.pthread_kill", object.Int(thread), object.Int(int(sig))); err != nil {
		return err
	}
	return raise(t, sig)
}

// interruptMain acts as if the main thread had received a signal, if Python handles that signal.
//
//py:function _thread.interrupt_main(signum=2, /)
func interruptMain(t *object.Thread, sig number) error {
	if router, err := t.Interp.Host.Signals(); err == nil {
		router.Simulate(int(sig))
	} else if sig == number(syscall.SIGINT) {
		t.Interp.Main.Schedule(func(*object.Thread) error { return object.NewError(object.KeyboardInterrupt) })
	}
	return t.Poll()
}

// pause waits until a signal has been handled.
//
//py:function _signal.pause()
func pause(t *object.Thread) error {
	handled := &state.Of(t).handled
	before := handled.Load()
	return oscall.Try(t, func() error {
		if handled.Load() != before {
			return nil
		}
		return t.Waker.Sleep(host.Forever)
	})
}

// setInterrupting only checks its arguments. Whatever the flag, a signal
// interrupts a blocking call to run its handler, and the call is then made again.
//
//py:function _signal.siginterrupt(signalnum, flag, /)
func setInterrupting(_ number, _ int32) {}
