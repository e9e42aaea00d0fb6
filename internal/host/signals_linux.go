package host

import (
	"os"
	"os/signal"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// Unblockable are the signals that can be neither caught nor blocked.
	Unblockable SignalSet = 1<<(unix.SIGKILL-1) | 1<<(unix.SIGSTOP-1)

	// neededByGo are the signals whose handlers Go's runtime cannot do without:
	// faults, preemption, profiling, and three that threads use among themselves.
	neededByGo SignalSet = 1<<(unix.SIGSEGV-1) | 1<<(unix.SIGBUS-1) | 1<<(unix.SIGFPE-1) |
		1<<(unix.SIGURG-1) | 1<<(unix.SIGPROF-1) | 7<<31

	// ignoredAtStart are the signals that Python ignores for itself but not for its
	// children. Go's handler drops them, and exec resets a handler, so it stays in place.
	ignoredAtStart SignalSet = 1<<(unix.SIGPIPE-1) | 1<<(unix.SIGXFSZ-1)
)

// preemption is the signal that Go sends to itself.
const preemption = int(unix.SIGURG)

func (r *SignalRouter) notify(sig int) {
	signal.Notify(r.arrivals, unix.Signal(sig))
	r.kernelHandles &^= SignalSetOf(sig)
	// Go does not know that its handler was replaced, so Notify does not put it back.
	if saved := &r.goHandlers[sig]; saved.handler > uintptr(Ignore) {
		swapKernelAction(sig, saved)
	}
}

// awaitNotified waits until package signal has put in its channels all that the kernel holds for this process.
// It needs a signal that is being notified already.
func awaitNotified(sig int) {
	// A thread that changes its mask takes the pending signals itself, in place of one that may not run for a while.
	blockOnThisThread(SignalSetOf(preemption))()
	// Stop waits for the signals on their way, to any channel.
	unused := make(chan os.Signal, 1)
	signal.Notify(unused, unix.Signal(sig))
	signal.Stop(unused)
}

func (r *SignalRouter) setKernelAction(sig int, d Disposition) {
	r.kernelHandles |= SignalSetOf(sig)
	if old := swapKernelAction(sig, &sigaction{handler: uintptr(d)}); old.handler > uintptr(Ignore) {
		r.goHandlers[sig] = old
	}
}

// sigaction is the kernel's struct of that name.
type sigaction struct {
	handler, flags, restorer uintptr
	mask                     SignalSet
}

func ignoredByKernel(sig int) bool { return swapKernelAction(sig, nil).handler == uintptr(Ignore) }

// swapKernelAction is sigaction(2), which fails only for signals that cannot be changed.
func swapKernelAction(sig int, action *sigaction) (old sigaction) {
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(sig),
		uintptr(unsafe.Pointer(action)), uintptr(unsafe.Pointer(&old)), unsafe.Sizeof(old.mask), 0, 0)
	return old
}

func raiseOnThisThread(sig int) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	_ = unix.Tgkill(unix.Getpid(), unix.Gettid(), unix.Signal(sig)) // this thread exists and sig is valid
}
