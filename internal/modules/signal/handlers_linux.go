package signal

import (
	"fmt"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

func addSystemTypes(t *object.Thread, m *object.Module) { m.AddTypes(t, itimerError, signalInfoType) }

// An interval timer could not be read or set.
var itimerError = object.DefineException("signal.ItimerError", object.OSError)

// setWakeupFD has the number of each signal that arrives written to a non-blocking
// descriptor, or nowhere if it is -1. It returns the previous descriptor.
//
//py:function _signal.set_wakeup_fd(fd, /, *, warn_on_full_buffer=True)
func setWakeupFD(t *object.Thread, fd int32, warnOnFull bool) (int, error) {
	if err := requireMainThread(t, "set_wakeup_fd"); err != nil {
		return 0, err
	}
	router, err := routerOf(t)
	if err != nil {
		return 0, err
	}
	if fd != -1 {
		flags, err := oscall.Get(t, host.Files, func() (int, error) { return unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0) })
		if err != nil {
			return 0, err
		} else if flags&unix.O_NONBLOCK == 0 {
			return 0, object.ValueError.Errorf("the fd %d must be in non-blocking mode", fd)
		}
	}
	state.Of(t).ignoreFullWakeup = !warnOnFull
	return router.SetWakeupFD(int(fd)), nil
}

// describe returns the system's description of a signal, or None if it has none.
//
//py:function _signal.strsignal(signalnum, /)
func describe(sig number) object.Value {
	const firstRealTime = 34
	switch text := syscall.Signal(sig).String(); {
	case sig >= firstRealTime:
		return object.StrValue(fmt.Sprint("Real-time signal ", sig-firstRealTime))
	case !valid.Has(int(sig)):
		return object.None
	default:
		return object.StrValue(strings.ToUpper(text[:1]) + text[1:])
	}
}
