package host

import (
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// Some calls block with no descriptor to wait for first, such as opening a named pipe. Only a signal ends those,
// and Go has the kernel restart them after each of its own. So when such a call has to be woken, SIGURG,
// which Go sends itself all the time, loses that flag for a moment and is sent to the call's kernel thread.

const restartFlag = 0x10000000 // SA_RESTART

// withoutRestart is held while SIGURG's flags are changed.
var withoutRestart sync.Mutex

// Interruptible makes one system call, which fails with ErrWoken if the thread is woken while it blocks.
func (w *Waker) Interruptible(call func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	w.mu.Lock()
	if w.kernelThread = unix.Gettid(); w.woken || len(w.wakes) > 0 {
		w.startInterrupting()
	}
	w.mu.Unlock()
	err := call()
	w.mu.Lock()
	w.kernelThread = 0
	w.mu.Unlock()
	if err == ErrWoken {
		select {
		case <-w.Woken():
		default:
		}
	}
	return err
}

// startInterrupting needs w.mu.
func (w *Waker) startInterrupting() {
	if w.kernelThread == 0 || w.interrupting {
		return
	}
	w.interrupting = true
	go func() {
		// Most calls end by themselves at once. A signal may also come too soon, so it is repeated.
		const longestPause = 100 * time.Millisecond
		pause := time.Millisecond
		for time.Sleep(pause); w.interrupt(pause); {
			pause = min(2*pause, longestPause)
		}
	}()
}

// interrupt signals the call under way and gives that time to take effect. It reports whether there was a call to wake.
func (w *Waker) interrupt(pause time.Duration) bool {
	withoutRestart.Lock()
	defer withoutRestart.Unlock()
	w.mu.Lock()
	thread := w.kernelThread
	isDue := thread != 0 && (w.woken || len(w.wakes) > 0)
	w.interrupting = isDue
	w.mu.Unlock()
	if !isDue {
		return false
	}
	usual := swapKernelAction(int(unix.SIGURG), nil)
	changed := usual
	changed.flags &^= restartFlag
	swapKernelAction(int(unix.SIGURG), &changed)
	_ = unix.Tgkill(unix.Getpid(), thread, unix.SIGURG) // whatever the thread has gone on to, this does it no harm
	time.Sleep(pause)
	swapKernelAction(int(unix.SIGURG), &usual)
	return true
}
