package posix

import (
	"encoding/binary"
	"time"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// This file holds Linux's descriptors for things that are not files.

// memfdCreate returns the descriptor of a new file that lives in memory.
//
//py:function posix.memfd_create(name, flags=1)
func memfdCreate(t *object.Thread, name oscall.Encoded, flags int32) (int, error) {
	return oscall.Get(t, host.Files, func() (int, error) { return unix.MemfdCreate(string(name), int(flags)) })
}

// pidfdOpen returns a descriptor that becomes readable when a process ends.
//
//py:function posix.pidfd_open(pid, flags=0)
func pidfdOpen(t *object.Thread, pid, flags int32) (int, error) {
	return oscall.Get(t, host.Processes, func() (int, error) { return unix.PidfdOpen(int(pid), int(flags)) })
}

// eventfd returns a descriptor that holds a counter.
//
//py:function posix.eventfd(initval, flags=524288)
func eventfd(t *object.Thread, initial int, flags int32) (int, error) {
	if initial < 0 {
		return 0, object.ValueError.Errorf("Cannot convert negative int")
	} else if initial != int(uint32(initial)) {
		return 0, object.OverflowError.Errorf("Python int too large for C unsigned int")
	}
	return oscall.Get(t, host.Files, func() (int, error) { return unix.Eventfd(uint(initial), int(flags)) })
}

// eventfdRead takes the count from an eventfd.
//
//py:function posix.eventfd_read(fd)
func eventfdRead(t *object.Thread, fd oscall.File) (uint64, error) {
	var count [8]byte
	_, err := oscall.Get(t, host.Files, func() (int, error) { return t.Interp.Host.Read(&t.Waker, int(fd), count[:]) })
	return binary.NativeEndian.Uint64(count[:]), err
}

// eventfdWrite adds to the count of an eventfd.
//
//py:function posix.eventfd_write(fd, value)
func eventfdWrite(t *object.Thread, fd oscall.File, value object.Value) error {
	value, err := t.Index(value)
	if err != nil {
		return err
	} else if !value.Big().IsUint64() {
		return object.OverflowError.Errorf("Python int too large for C unsigned long long")
	}
	_, err = write(t, int32(fd), binary.NativeEndian.AppendUint64(nil, value.Big().Uint64()))
	return err
}

// timerfdCreate returns a descriptor that becomes readable when its timer expires.
//
//py:function posix.timerfd_create(clockid, /, *, flags=0)
func timerfdCreate(t *object.Thread, clock, flags int32) (int, error) {
	return oscall.Get(t, host.Files, func() (int, error) { return unix.TimerfdCreate(int(clock), int(flags)|unix.TFD_CLOEXEC) })
}

func timerSetting(setting unix.ItimerSpec, unit time.Duration) *object.Tuple {
	if unit == time.Nanosecond {
		return oscall.Ints(setting.Value.Nano(), setting.Interval.Nano())
	}
	return object.NewPair(object.Float(float64(setting.Value.Nano())/1e9), object.Float(float64(setting.Interval.Nano())/1e9))
}

func setTimer(t *object.Thread, fd oscall.File, flags int32, initial, interval object.Value, unit time.Duration) (*object.Tuple, error) {
	var setting, old unix.ItimerSpec
	for i, field := range [...]*unix.Timespec{&setting.Value, &setting.Interval} {
		duration, err := oscall.Duration(t, [...]object.Value{initial, interval}[i], unit)
		if *field = unix.NsecToTimespec(int64(duration)); err != nil {
			return nil, err
		}
	}
	err := oscall.Do(t, host.Files, func() error { return unix.TimerfdSettime(int(fd), int(flags), &setting, &old) })
	return timerSetting(old, unit), err
}

func getTimer(t *object.Thread, fd oscall.File, unit time.Duration) (*object.Tuple, error) {
	var setting unix.ItimerSpec
	err := oscall.Do(t, host.Files, func() error { return unix.TimerfdGettime(int(fd), &setting) })
	return timerSetting(setting, unit), err
}

// timerfdSet sets when a timer first expires and its interval, in seconds, and returns the old pair.
//
//py:function posix.timerfd_settime(fd, /, *, flags=0, initial=0.0, interval=0.0)
func timerfdSet(t *object.Thread, fd oscall.File, flags int32, initial, interval object.Value) (*object.Tuple, error) {
	return setTimer(t, fd, flags, initial, interval, time.Second)
}

//py:function posix.timerfd_settime_ns(fd, /, *, flags=0, initial=0, interval=0)
func timerfdSetNanoseconds(t *object.Thread, fd oscall.File, flags int32, initial, interval object.Value) (*object.Tuple, error) {
	return setTimer(t, fd, flags, initial, interval, time.Nanosecond)
}

// timerfdGet returns when a timer next expires and its interval, in seconds.
//
//py:function posix.timerfd_gettime(fd, /)
func timerfdGet(t *object.Thread, fd oscall.File) (*object.Tuple, error) {
	return getTimer(t, fd, time.Second)
}

//py:function posix.timerfd_gettime_ns(fd, /)
func timerfdGetNanoseconds(t *object.Thread, fd oscall.File) (*object.Tuple, error) {
	return getTimer(t, fd, time.Nanosecond)
}
