//go:build !linux

package time

import (
	"sync"
	"time"

	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

var clocks [0]oscall.Constant

var monotonicZero = sync.OnceValue(time.Now)

func sleepBriefly(d time.Duration) error {
	time.Sleep(d)
	return nil
}

// clockInfo describes the clock behind the function with that name.
//
//py:function time.get_clock_info(name, /)
func clockInfo(t *object.Thread, name string) (object.Value, error) {
	if name != "time" && name != "monotonic" && name != "perf_counter" {
		return object.Null, object.ValueError.Errorf("unknown clock")
	}
	return describeClock(t, "time.Now()", name != "time", time.Nanosecond.Seconds())
}
