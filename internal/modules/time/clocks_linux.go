package time

import (
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

var clocks = [...]oscall.Constant{
	{Name: "CLOCK_BOOTTIME", Value: unix.CLOCK_BOOTTIME},
	{Name: "CLOCK_MONOTONIC", Value: unix.CLOCK_MONOTONIC},
	{Name: "CLOCK_MONOTONIC_RAW", Value: unix.CLOCK_MONOTONIC_RAW},
	{Name: "CLOCK_PROCESS_CPUTIME_ID", Value: unix.CLOCK_PROCESS_CPUTIME_ID},
	{Name: "CLOCK_REALTIME", Value: unix.CLOCK_REALTIME},
	{Name: "CLOCK_TAI", Value: unix.CLOCK_TAI},
	{Name: "CLOCK_THREAD_CPUTIME_ID", Value: unix.CLOCK_THREAD_CPUTIME_ID},
}

// monotonicZero is when CLOCK_MONOTONIC read zero. Go reads that clock without a system call, but hides its value.
var monotonicZero = sync.OnceValue(func() time.Time {
	var reading unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &reading) // Linux always has this clock
	return time.Now().Add(-time.Duration(reading.Nano()))
})

var pinned = object.NewState[bool]()

// readNanoseconds returns the time on a clock, in nanoseconds.
//
//py:function time.clock_gettime_ns(clk_id, /)
func readNanoseconds(t *object.Thread, clock int32) (int64, error) {
	// The kernel counts for its own threads, so a Python thread that asks stays on one from then on.
	if stays := pinned.OfThread(t); clock == unix.CLOCK_THREAD_CPUTIME_ID && !*stays {
		*stays = true
		runtime.LockOSThread()
	}
	var reading unix.Timespec
	err := unix.ClockGettime(clock, &reading)
	return reading.Nano(), oscall.Error(t, err)
}

// read returns the time on a clock, in seconds.
//
//py:function time.clock_gettime(clk_id, /)
func read(t *object.Thread, clock int32) (float64, error) {
	nanoseconds, err := readNanoseconds(t, clock)
	return toSeconds(nanoseconds), err
}

// processTime returns the seconds of processor time that the process has used.
//
//py:function time.process_time()
func processTime(t *object.Thread) (float64, error) { return read(t, unix.CLOCK_PROCESS_CPUTIME_ID) }

//py:function time.process_time_ns()
func processNanoseconds(t *object.Thread) (int64, error) {
	return readNanoseconds(t, unix.CLOCK_PROCESS_CPUTIME_ID)
}

// threadTime returns seconds of processor time. The difference between two results is what this thread used.
//
//py:function time.thread_time()
func threadTime(t *object.Thread) (float64, error) { return read(t, unix.CLOCK_THREAD_CPUTIME_ID) }

//py:function time.thread_time_ns()
func threadNanoseconds(t *object.Thread) (int64, error) {
	return readNanoseconds(t, unix.CLOCK_THREAD_CPUTIME_ID)
}

// resolution returns the smallest step of a clock, in seconds.
//
//py:function time.clock_getres(clk_id, /)
func resolution(t *object.Thread, clock int32) (float64, error) {
	var step unix.Timespec
	err := unix.ClockGetres(clock, &step)
	return toSeconds(step.Nano()), oscall.Error(t, err)
}

// setNanoseconds sets a clock, in nanoseconds.
//
//py:function time.clock_settime_ns(clk_id, time, /)
func setNanoseconds(t *object.Thread, clock int32, nanoseconds int) error {
	reading := unix.NsecToTimespec(int64(nanoseconds))
	return oscall.Do(t, host.Everything, func() error { return unix.ClockSettime(clock, &reading) })
}

// set sets a clock, in seconds.
//
//py:function time.clock_settime(clk_id, time, /)
func set(t *object.Thread, clock int32, seconds object.Value) error {
	reading, err := oscall.Duration(t, seconds, time.Second)
	if err != nil {
		return err
	}
	return setNanoseconds(t, clock, int(reading))
}

// clockInfo describes the clock behind the function with that name.
//
//py:function time.get_clock_info(name, /)
func clockInfo(t *object.Thread, name string) (object.Value, error) {
	var clock int32
	switch name {
	case "time":
		clock, name = unix.CLOCK_REALTIME, "CLOCK_REALTIME"
	case "monotonic", "perf_counter":
		clock, name = unix.CLOCK_MONOTONIC, "CLOCK_MONOTONIC"
	case "process_time":
		clock, name = unix.CLOCK_PROCESS_CPUTIME_ID, "CLOCK_PROCESS_CPUTIME_ID"
	case "thread_time":
		clock, name = unix.CLOCK_THREAD_CPUTIME_ID, "CLOCK_THREAD_CPUTIME_ID"
	default:
		return object.Null, object.ValueError.Errorf("unknown clock")
	}
	step, err := resolution(t, clock)
	if err != nil {
		return object.Null, err
	}
	return describeClock(t, "clock_gettime("+name+")", clock != unix.CLOCK_REALTIME, step)
}

func sleepBriefly(d time.Duration) error {
	short := unix.NsecToTimespec(int64(d))
	return unix.Nanosleep(&short, nil)
}
