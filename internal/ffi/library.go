//go:build linux && (amd64 || arm64)

// Package ffi loads C libraries, calls their functions and is called back by them, without cgo.
//
// purego links the executable to the system's C library, and carries calls across Go's runtime in both
// directions. Its own handling of arguments leaves out variadic functions, long double, and floats as
// the results of callbacks. So only one pointer crosses by it, to a frame that mirrors the registers and
// the stack. Go code fills and reads frames by the calling convention, and two assembly routines for
// each processor copy them to and from the real thing.
package ffi

import (
	"runtime"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// The modes of Open.
const (
	Local  = purego.RTLD_LOCAL
	Global = purego.RTLD_GLOBAL
)

// Open loads a library and resolves all its symbols. The empty name stands for the running program.
func Open(name string, mode int) (handle uintptr, err error) {
	hasOpened.Store(true)
	runtime.LockOSThread() // the text of an error belongs to the thread
	defer runtime.UnlockOSThread()
	return purego.Dlopen(name, mode|purego.RTLD_NOW)
}

// Close undoes Open.
func Close(handle uintptr) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return purego.Dlclose(handle)
}

// Symbol finds an address in a library. If that is null, the error's text is empty.
func Symbol(handle uintptr, name string) (uintptr, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return purego.Dlsym(handle, name)
}

// Standard is the address of a function of the C library.
func Standard(name string) uintptr {
	address, err := Symbol(purego.RTLD_DEFAULT, name)
	if err != nil {
		panic(err)
	}
	return address
}

// ThreadID identifies the system thread, to which the goroutine must be locked. It is C's thread pointer.
func ThreadID() uintptr

// Every thread has its errno at the same distance from its thread pointer.
var errnoOffset struct {
	sync.Once
	bytes uintptr
}

// Errno is the errno of the system thread, to which the goroutine must be locked.
func Errno() *int32 {
	errnoOffset.Do(func() {
		address, _, _ := purego.SyscallN(Standard("__errno_location"))
		errnoOffset.bytes = address - ThreadID()
	})
	return (*int32)(unsafe.Add(nil, ThreadID()+errnoOffset.bytes))
}
