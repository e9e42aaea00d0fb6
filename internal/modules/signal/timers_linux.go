package signal

import (
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// alarm has SIGALRM sent after some seconds, or never if that is zero. It returns what was left of the last alarm.
//
//py:function _signal.alarm(seconds, /)
func alarm(t *object.Thread, seconds int32) (int64, error) {
	old, err := oscall.Get(t, host.Signals, func() (unix.Itimerval, error) {
		return unix.Setitimer(unix.ItimerReal, unix.Itimerval{Value: unix.Timeval{Sec: int64(uint32(seconds))}})
	})
	if left := time.Duration(old.Value.Nano()); left > 0 {
		return max(int64(left.Round(time.Second)/time.Second), 1), err
	}
	return 0, err
}

func timerResult(t *object.Thread, call func() (unix.Itimerval, error)) (*object.Tuple, error) {
	if err := oscall.Require(t, host.Signals); err != nil {
		return nil, err
	}
	timer, err := call()
	if errno, failed := err.(syscall.Errno); failed {
		return nil, oscall.ErrorOfClass(t, itimerError, errno)
	}
	seconds := func(v unix.Timeval) object.Value { return object.Float(float64(v.Sec) + float64(v.Usec)/1e6) }
	return object.NewPair(seconds(timer.Value), seconds(timer.Interval)), nil
}

// getTimer returns the delay and the interval of a timer, in seconds.
//
//py:function _signal.getitimer(which, /)
func getTimer(t *object.Thread, which int32) (*object.Tuple, error) {
	return timerResult(t, func() (unix.Itimerval, error) { return unix.Getitimer(unix.ItimerWhich(which)) })
}

// setTimer has a timer fire after some seconds and then at an interval, and returns its old setting.
//
//py:function _signal.setitimer(which, seconds, interval=0.0, /)
func setTimer(t *object.Thread, which int32, seconds, interval object.Value) (*object.Tuple, error) {
	delay, err := oscall.Duration(t, seconds, time.Second)
	if err != nil {
		return nil, err
	}
	period, err := oscall.Duration(t, interval, time.Second)
	if err != nil {
		return nil, err
	}
	return timerResult(t, func() (unix.Itimerval, error) {
		if which == unix.ITIMER_PROF && delay > 0 {
			return unix.Itimerval{}, syscall.ENOTSUP // Go keeps SIGPROF for its own profiler
		}
		return unix.Setitimer(unix.ItimerWhich(which), unix.MakeItimerval(period, delay))
	})
}
