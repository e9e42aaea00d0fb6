//go:build !linux

package host

import (
	"os"
	"os/signal"
	"runtime"
	"syscall"
)

// Only SIGINT and SIGTERM, which every system has, are taken from Go.
const (
	// Unblockable are the signals that can be neither caught nor blocked.
	Unblockable SignalSet = 1 << (syscall.SIGKILL - 1)

	neededByGo               = ^SignalSet(1<<(syscall.SIGINT-1) | 1<<(syscall.SIGTERM-1))
	ignoredAtStart SignalSet = 0
	preemption               = 0

	// WebAssembly has no signals, and under WASI package signal would spin while it waits for one.
	hasSignals = runtime.GOARCH != "wasm"
)

type sigaction struct{}

func ignoredByKernel(sig int) bool { return hasSignals && signal.Ignored(syscall.Signal(sig)) }

func (r *SignalRouter) notify(sig int) {
	if hasSignals {
		signal.Notify(r.arrivals, syscall.Signal(sig))
	}
}

// awaitNotified has nothing to wait for, since no other process is started or signalled here.
func awaitNotified(int) {}

func (*SignalRouter) setKernelAction(sig int, d Disposition) {
	if hasSignals && d == Ignore {
		signal.Ignore(syscall.Signal(sig))
	} else if hasSignals {
		signal.Reset(syscall.Signal(sig))
	}
}

// raiseOnThisThread ends the process with the status that a shell would report.
func raiseOnThisThread(sig int) { os.Exit(128 + sig) }

// Kill sends a signal, which can only be to this process.
func (h *Host) Kill(pid, sig int) error {
	if err := h.Require(Signals); err != nil {
		return err
	} else if pid != os.Getpid() || sig <= 0 || sig >= SignalLimit {
		return syscall.EINVAL
	}
	h.FlushDirty()
	router.Raise(sig)
	return nil
}
