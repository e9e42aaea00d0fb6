package host

import (
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func pipe(t *testing.T) (r, w int) {
	t.Helper()
	var fds [2]int
	if err := unix.Pipe2(fds[:], unix.O_CLOEXEC); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = unix.Close(fds[0]), unix.Close(fds[1]) })
	return fds[0], fds[1]
}

func TestWakeInterruptsEveryKindOfWait(t *testing.T) {
	r, _ := pipe(t)
	waits := map[string]func(*Waker) error{
		"sleep": func(w *Waker) error { return w.Sleep(Forever) },
		"poll":  func(w *Waker) error { _, err := w.WaitFor(r, unix.POLLIN, Forever); return err },
		"retry": func(w *Waker) error { return w.Retry(Forever, func() (bool, error) { return false, nil }) },
	}
	for name, wait := range waits {
		var w Waker
		w.Wake()
		if err := wait(&w); err != ErrWoken {
			t.Errorf("%s after a wake: %v", name, err)
		}
		time.AfterFunc(time.Millisecond, w.Wake)
		if err := wait(&w); err != ErrWoken {
			t.Errorf("%s during a wake: %v", name, err)
		}
		if ready, err := w.WaitFor(r, unix.POLLIN, time.Millisecond); ready || err != nil {
			t.Errorf("%s: a wake was delivered twice: %v, %v", name, ready, err)
		}
		if !IsReserved(w.event.fd) || IsReserved(r) {
			t.Errorf("%s: the wrong descriptors are reserved", name)
		}
		w.Close()
	}
}
