package faulthandler

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// Tracebacks of running threads, on request, after a delay or on a signal.
//
//py:module faulthandler

type moduleState struct {
	sync.Mutex
	enabled  bool
	watchdog chan struct{} // closing it cancels the pending dump
	// The files that are written to, kept so that they stay open. Each signal has one, and the watchdog has the first.
	files [host.SignalLimit]object.Value
}

var state = object.NewState[moduleState]()

var fatalSignals = [...]syscall.Signal{unix.SIGSEGV, unix.SIGFPE, unix.SIGABRT, unix.SIGBUS, unix.SIGILL}

// An output is a parameter that takes a file or a descriptor, or None for sys.stderr.
type output struct {
	file object.Value
	fd   int
}

// FromPython converts an argument.
func (o *output) FromPython(t *object.Thread, v object.Value) error {
	if v.IsNone() {
		if v = t.Interp.Sys.GetText("stderr"); v.IsAbsent() {
			return object.RuntimeError.Errorf("sys.stderr is None")
		}
	}
	var fd oscall.File
	err := fd.FromPython(t, v)
	if o.file, o.fd = v, int(fd); err == nil && !v.IsInt() {
		_, _ = t.CallMethod(v, object.Intern("flush")) // the dump matters more than earlier output
	}
	return err
}

func write(in *object.Interpreter, fd int, text string) {
	_, _ = in.Host.Write(nil, fd, []byte(text)) // there is nowhere else to say so
}

// dump writes the stack of every thread, or of this one.
//
//py:function faulthandler.dump_traceback(file=None, all_threads=True)
func dump(t *object.Thread, out output, all bool) {
	own := ownStack(t)
	t.Blocking(func() { write(t.Interp, out.fd, stacks(t.Interp, t, own, all)) })
}

// dumpLater writes the stack of every thread after some seconds; then again and again if repeat
// is true, or it ends the process with status 1 if exit is. It replaces any earlier request.
//
//py:function faulthandler.dump_traceback_later(timeout, repeat=False, file=None, exit=False)
func dumpLater(t *object.Thread, seconds object.Value, repeat bool, out output, exit bool) error {
	timeout, err := oscall.Duration(t, seconds, time.Second)
	if err == nil && timeout <= 0 {
		err = object.ValueError.Errorf("timeout must be greater than 0")
	} else if err == nil {
		err = oscall.Require(t, host.Processes) // the watchdog is outside any limit, and may end the process
	}
	if err != nil {
		return err
	}
	in, fd, cancelled := t.Interp, out.fd, make(chan struct{})
	state.Of(t).replaceWatchdog(cancelled, out.file)
	shown := fmt.Sprintf("%d:%02d:%02d.%06d", timeout/time.Hour, timeout/time.Minute%60, timeout/time.Second%60, timeout.Microseconds()%1e6)
	go func() {
		for again := true; again; again = repeat {
			select {
			case <-cancelled:
				return
			case <-time.After(timeout):
			}
			write(in, fd, "Timeout ("+strings.TrimSuffix(shown, ".000000")+")!\n"+stacks(in, nil, "", true))
			if exit {
				unix.Exit(1)
			}
		}
	}()
	return nil
}

func (s *moduleState) replaceWatchdog(cancelled chan struct{}, file object.Value) {
	s.Lock()
	defer s.Unlock()
	if s.watchdog != nil {
		close(s.watchdog)
	}
	s.watchdog, s.files[0] = cancelled, file
}

// cancelLater withdraws the request of dump_traceback_later.
//
//py:function faulthandler.cancel_dump_traceback_later()
func cancelLater(t *object.Thread) { state.Of(t).replaceWatchdog(nil, object.Null) }

// observe has the stacks written when a signal arrives; or no longer, if out is nil. It reports whether they were before.
func observe(t *object.Thread, sig int, out *output, heading string, all, chain bool) (bool, error) {
	router, err := t.Interp.Host.Signals()
	if err != nil {
		return false, t.ToException(err)
	}
	s, in := state.Of(t), t.Interp
	if out == nil {
		s.files[sig] = object.Null
		return router.Observe(sig, nil), nil
	}
	fd := out.fd
	s.files[sig] = out.file
	return router.Observe(sig, func() bool {
		write(in, fd, heading+stacks(in, in.Main, "", all))
		return chain
	}), nil
}

// enable has the stacks written before SIGSEGV, SIGFPE, SIGABRT, SIGBUS or SIGILL ends the process.
//
//py:function faulthandler.enable(file=None, all_threads=True, c_stack=True)
func enable(t *object.Thread, out output, all, _ bool) error {
	for i, sig := range fatalSignals {
		name := [...]string{"Segmentation fault", "Floating-point exception", "Aborted", "Bus error", "Illegal instruction"}[i]
		if _, err := observe(t, int(sig), &out, "Fatal Python error: "+name+"\n\n", all, true); err != nil {
			return err
		}
	}
	state.Of(t).enabled = true
	return nil
}

// disable undoes enable, and reports whether that had been called.
//
//py:function faulthandler.disable()
func disable(t *object.Thread) (was bool, err error) {
	s := state.Of(t)
	was, s.enabled = s.enabled, false
	for i := 0; was && i < len(fatalSignals) && err == nil; i++ {
		_, err = observe(t, int(fatalSignals[i]), nil, "", false, false)
	}
	return was, err
}

// isEnabled reports whether enable is in effect.
//
//py:function faulthandler.is_enabled()
func isEnabled(t *object.Thread) bool { return state.Of(t).enabled }

// crash ends the process as a bad memory access would, for the tests of what supervises it.
//
//py:function faulthandler._sigsegv(release_gil=False, /)
func crash(t *object.Thread, _ bool) error {
	_, err := t.CallImported("_signal", "raise_signal", object.Int(int(unix.SIGSEGV)))
	return err
}

// A userSignal is a parameter that names a signal other than those that enable serves.
type userSignal int

// FromPython converts an argument.
func (u *userSignal) FromPython(t *object.Thread, v object.Value) error {
	sig, err := t.ToInt32(v)
	switch *u = userSignal(sig); {
	case err != nil:
		return err
	case slices.Contains(fatalSignals[:], syscall.Signal(sig)):
		return object.RuntimeError.Errorf("signal %d cannot be registered, use enable() instead", sig)
	case sig < 1 || sig >= host.SignalLimit:
		return object.ValueError.Errorf("signal number out of range")
	}
	return nil
}

// register has the stacks written when a signal arrives. With chain, the signal then has its usual effect.
//
//py:function faulthandler.register(signum, file=None, all_threads=True, chain=False)
func register(t *object.Thread, sig userSignal, out output, all, chain bool) error {
	_, err := observe(t, int(sig), &out, "", all, chain)
	return err
}

// unregister undoes register, and reports whether that had been called.
//
//py:function faulthandler.unregister(signum, /)
func unregister(t *object.Thread, sig userSignal) (bool, error) {
	return observe(t, int(sig), nil, "", false, false)
}

// dumpCStack writes that there is no C stack.
//
//py:function faulthandler.dump_c_stack(file=None)
func dumpCStack(t *object.Thread, out output) {
	t.Blocking(func() {
		write(t.Interp, out.fd, "Current thread's C stack trace (most recent call first):\n  <Krait runs no C>\n")
	})
}
