package signal

import (
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
)

// valid leaves out the two signals that C libraries keep for their threads.
const valid = ^host.SignalSet(3 << 31)

// threadMasks are only remembered: signals go to the main thread, so only its mask has an effect.
var threadMasks = object.NewState[host.SignalSet]()

// A Set is a parameter that takes an iterable of signal numbers.
type Set host.SignalSet

// FromPython converts an argument.
func (s *Set) FromPython(t *object.Thread, v object.Value) error {
	return t.ForEach(v, func(item object.Value) error {
		sig, err := t.ClampedInt(item)
		if err != nil {
			return err
		} else if sig < 1 || sig >= host.SignalLimit {
			return t.Errorf(object.ValueError, "signal number %s out of range [1; %d]", item, host.SignalLimit-1)
		}
		*s |= Set(host.SignalSetOf(sig) & valid)
		return nil
	})
}

func toSet(t *object.Thread, signals host.SignalSet) (*object.Set, error) {
	var numbers []object.Value
	for sig := range signals.All {
		numbers = append(numbers, object.Int(sig))
	}
	return object.NewSetOf(t, object.SetType, numbers...)
}

// Blocked returns the signals that the thread has blocked, which its children inherit.
func Blocked(t *object.Thread) host.SignalSet { return *threadMasks.OfThread(t) }

// validSignals returns the set of all signal numbers.
//
//py:function _signal.valid_signals()
func validSignals(t *object.Thread) (*object.Set, error) { return toSet(t, valid) }

// changeMask blocks or unblocks signals, and returns those that were blocked before.
//
//py:function _signal.pthread_sigmask(how, mask, /)
func changeMask(t *object.Thread, how int32, signals Set) (*object.Set, error) {
	router, err := routerOf(t)
	if err != nil {
		return nil, err
	}
	mask := threadMasks.OfThread(t)
	previous, given := *mask, host.SignalSet(signals)&^host.Unblockable
	switch how {
	case unix.SIG_BLOCK:
		*mask |= given
	case unix.SIG_UNBLOCK:
		*mask &^= given
	case unix.SIG_SETMASK:
		*mask = given
	default:
		return nil, t.ToException(syscall.EINVAL)
	}
	if t == t.Interp.Main {
		router.SetMask(*mask)
	}
	if err := t.Poll(); err != nil {
		return nil, err
	}
	return toSet(t, previous)
}

// pending returns the signals that have arrived while blocked.
//
//py:function _signal.sigpending()
func pending(t *object.Thread) (*object.Set, error) {
	router, err := routerOf(t)
	if err != nil {
		return nil, err
	}
	t.Blocking(router.Settle)
	_, held := router.Mask()
	return toSet(t, held)
}

func await(t *object.Thread, signals Set, timeout time.Duration) (sig int, err error) {
	router, err := routerOf(t)
	if err != nil {
		return 0, err
	}
	deadline := host.After(timeout)
	err = oscall.Try(t, func() (err error) {
		sig, err = router.Await(&t.Waker, host.SignalSet(signals), deadline.Remaining())
		return err
	})
	return sig, err
}

// wait waits for one of the signals, and returns its number without running its handler.
//
//py:function _signal.sigwait(sigset, /)
func wait(t *object.Thread, signals Set) (int, error) { return await(t, signals, host.Forever) }

// What is known of a signal that arrived. Go reports only its number, so the other fields are None.
var signalInfoType = structseq.Define("signal.struct_siginfo", "si_signo si_code si_errno si_pid si_uid si_status si_band")

func signalInfo(sig int, err error) (object.Value, error) {
	if sig == 0 {
		return object.None, err
	}
	unknown := object.None
	return structseq.New(signalInfoType, object.Int(sig), unknown, unknown, unknown, unknown, unknown, unknown), err
}

// waitInfo is sigwait with a struct_siginfo for its result.
//
//py:function _signal.sigwaitinfo(sigset, /)
func waitInfo(t *object.Thread, signals Set) (object.Value, error) {
	return signalInfo(await(t, signals, host.Forever))
}

// timedWait is sigwaitinfo with a timeout in seconds, after which it returns None.
//
//py:function _signal.sigtimedwait(sigset, timeout, /)
func timedWait(t *object.Thread, signals Set, seconds object.Value) (object.Value, error) {
	timeout, err := oscall.Duration(t, seconds, time.Second)
	if err != nil {
		return object.Null, err
	} else if timeout < 0 {
		return object.Null, object.ValueError.Errorf("timeout must be non-negative")
	}
	return signalInfo(await(t, signals, timeout))
}
