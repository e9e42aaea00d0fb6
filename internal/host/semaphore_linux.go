package host

import (
	"strings"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// SharedMemoryPath returns the file behind a name for shm_open(3).
func SharedMemoryPath(name string) (string, error) {
	if name = strings.TrimLeft(name, "/"); name == "" || strings.Contains(name, "/") {
		return "", unix.EINVAL
	}
	return "/dev/shm/" + name, nil
}

// SemaphorePath returns the file behind a named semaphore. The C library's have another layout, and another prefix.
func SemaphorePath(name string) (string, error) {
	return SharedMemoryPath("krait-sem." + strings.TrimLeft(name, "/"))
}

// A Semaphore is a counter in shared memory, which processes wait for with futex(2).
type Semaphore struct{ memory []byte }

type semaphoreWords struct{ value, waiters atomic.Int32 }

func (s Semaphore) words() *semaphoreWords { return (*semaphoreWords)(unsafe.Pointer(&s.memory[0])) }

// OpenSemaphore opens a named semaphore. Unless value is negative, it creates one with that value.
func (h *Host) OpenSemaphore(name string, value int32) (s Semaphore, err error) {
	const size = int(unsafe.Sizeof(semaphoreWords{}))
	path, err := SemaphorePath(name)
	if err != nil {
		return s, err
	}
	flags := unix.O_RDWR | unix.O_NOFOLLOW
	if value >= 0 {
		flags |= unix.O_CREAT | unix.O_EXCL
	}
	fd, err := h.Open(WorkingDirectory, path, flags, 0o600)
	if err != nil {
		return s, err
	}
	defer closeQuietly(fd)
	if err := unix.Ftruncate(fd, int64(size)); err != nil {
		return s, err
	}
	if s.memory, err = unix.Mmap(fd, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED); err == nil && value >= 0 {
		s.words().value.Store(value)
	}
	return s, err
}

// Close unmaps the semaphore, which must not be used again.
func (s Semaphore) Close() { _ = unix.Munmap(s.memory) }

// Value returns the count.
func (s Semaphore) Value() int32 { return s.words().value.Load() }

// TryAcquire lowers the count if it is positive.
func (s Semaphore) TryAcquire() bool {
	for value := s.Value(); value > 0; value = s.Value() {
		if s.words().value.CompareAndSwap(value, value-1) {
			return true
		}
	}
	return false
}

// The operations of futex(2).
const futexWait, futexWake = 0, 1

// futex fails only when the value has changed or the wait has ended, which callers find out for themselves.
func (s Semaphore) futex(operation, value uintptr, timeout *unix.Timespec) {
	_, _, _ = unix.Syscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(&s.words().value)), operation, value, uintptr(unsafe.Pointer(timeout)), 0, 0)
}

// Acquire lowers the count, and reports whether it could before the timeout or a wake.
func (s Semaphore) Acquire(w *Waker, timeout time.Duration) (bool, error) {
	// A futex cannot be waited for together with a descriptor, so wakes are looked for between short waits.
	const longestWait = 20 * time.Millisecond
	s.words().waiters.Add(1)
	defer s.words().waiters.Add(-1)
	for deadline := After(timeout); !s.TryAcquire(); {
		left := deadline.Remaining()
		if left == 0 {
			return false, nil
		} else if left < 0 || left > longestWait {
			left = longestWait
		}
		select {
		case <-w.Woken():
			return false, ErrWoken
		default:
			s.futex(futexWait, 0, timespec(left))
		}
	}
	return true, nil
}

// Release raises the count.
func (s Semaphore) Release() {
	if s.words().value.Add(1); s.words().waiters.Load() > 0 {
		s.futex(futexWake, 1, nil)
	}
}
