//go:build linux && (amd64 || arm64)

package ffi

import (
	"sync/atomic"
	"syscall"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/krait/krait/internal/host"
)

// Once the C library is linked, it makes Go's threads. This file spares programs that never call C the cost of that.

type process struct{}

var hasOpened atomic.Bool

func init() {
	host.CLibrary = process{}
	// Each thread would get an arena for malloc, which takes time, and 64 MB of what RLIMIT_AS allows.
	const arenaMax = ^uintptr(7) // M_ARENA_MAX, which is -8
	callIfPresent("mallopt", arenaMax, 1)
	process{}.LimitsChanged()
}

// callIfPresent is for the functions that not every C library has.
//
//go:uintptrescapes
func callIfPresent(name string, args ...uintptr) {
	if function, err := purego.Dlsym(purego.RTLD_DEFAULT, name); err == nil {
		purego.SyscallN(function, args...)
	}
}

// LimitsChanged gives later threads small stacks if memory is limited. The usual 8 MB each would soon use
// the limit up, and Go cannot survive the failure to start a thread.
func (process) LimitsChanged() {
	const stackSize, unlimited = 512 << 10, 1<<64 - 1
	var addresses, data syscall.Rlimit
	_, _ = syscall.Getrlimit(syscall.RLIMIT_AS, &addresses), syscall.Getrlimit(syscall.RLIMIT_DATA, &data)
	if addresses.Cur == unlimited && data.Cur == unlimited {
		return
	}
	attributes := new([8]uint64) // a pthread_attr_t
	callIfPresent("pthread_attr_init", uintptr(unsafe.Pointer(attributes)))
	callIfPresent("pthread_attr_setstacksize", uintptr(unsafe.Pointer(attributes)), stackSize)
	callIfPresent("pthread_setattr_default_np", uintptr(unsafe.Pointer(attributes)))
}

// Exit ends a process that has used C as a C program would, which runs the libraries' handlers and flushes their streams.
func (process) Exit(status int) {
	if hasOpened.Load() {
		purego.SyscallN(Standard("exit"), uintptr(status))
	}
}
