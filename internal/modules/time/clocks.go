package time

import (
	"runtime"
	"time"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

func toSeconds(nanoseconds int64) float64 { return float64(nanoseconds) / 1e9 }

// wallNanoseconds returns the nanoseconds since 1970.
//
//py:function time.time_ns()
func wallNanoseconds() int64 { return time.Now().UnixNano() }

// wall returns the seconds since 1970.
//
//py:function time.time()
func wall() float64 { return toSeconds(wallNanoseconds()) }

// monotonicNanoseconds returns the nanoseconds on a clock that never goes back.
//
//py:function time.monotonic_ns()
//py:function time.perf_counter_ns()
func monotonicNanoseconds() int64 { return int64(time.Since(monotonicZero())) }

// monotonic returns the seconds on a clock that never goes back.
//
//py:function time.monotonic()
//py:function time.perf_counter()
func monotonic() float64 { return toSeconds(monotonicNanoseconds()) }

// sleep waits for at least that many seconds.
//
//py:function time.sleep(seconds, /)
func sleep(t *object.Thread, seconds object.Value) error {
	if err := t.Audit("time.sleep", seconds); err != nil {
		return err
	}
	duration, err := oscall.Duration(t, seconds, time.Second)
	if err != nil {
		return err
	} else if duration < 0 {
		return object.ValueError.Errorf("sleep length must be non-negative")
	}
	deadline := host.After(duration)
	return oscall.Try(t, func() error {
		left := deadline.Remaining()
		if left >= time.Millisecond { // Go's timers are no finer than this
			return t.Waker.Sleep(left)
		} else if left == 0 {
			runtime.Gosched()
			return nil
		}
		return sleepBriefly(left)
	})
}

func describeClock(t *object.Thread, implementation string, monotonic bool, step float64) (object.Value, error) {
	info := object.NewDict()
	info.SetText(t, "adjustable", object.Bool(!monotonic))
	info.SetText(t, "implementation", object.StrValue(implementation))
	info.SetText(t, "monotonic", object.Bool(monotonic))
	info.SetText(t, "resolution", object.Float(step))
	return t.CallDict(object.BuiltinTypeNamed("types.SimpleNamespace").Value(), nil, info)
}
