//go:build linux && (amd64 || arm64)

package ctypes

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"
	"syscall"

	"github.com/krait/krait/internal/ffi"
	"github.com/krait/krait/internal/object"
)

// On CPython the identity of a thread is its pthread_t, and libraries such as Trio hand it to C. Here it is a
// small number, which C would follow as a pointer.

// threadFunctions has the addresses of the C library's functions that take a pthread_t first, and return an error number.
var threadFunctions = sync.OnceValue(func() (addresses []uintptr) {
	for _, name := range [...]string{
		"cancel", "detach", "getaffinity_np", "getattr_np", "getcpuclockid", "getname_np", "getschedparam", "join",
		"kill", "setaffinity_np", "setname_np", "setschedparam", "setschedprio", "sigqueue", "timedjoin_np", "tryjoin_np",
	} {
		addresses = append(addresses, ffi.Standard("pthread_"+name))
	}
	return addresses
})

// identityGiven returns the Python thread that a call names where C expects a pthread_t, or 0.
func identityGiven(address int, args []ffi.Value) int {
	if len(args) == 0 || len(args[0].Bytes) != ffi.Pointer.Size() {
		return 0
	}
	if ident := loadAddress(args[0].Bytes); uint(ident) <= math.MaxUint32 && slices.Contains(threadFunctions(), uintptr(address)) {
		return ident
	}
	return 0
}

// callTranslatingThread is callC with a pthread_t in place of such an identity. Only the caller is sure to have a
// system thread of its own, so C is told of no other.
func callTranslatingThread(t *object.Thread, address, flags int, result ffi.Value, args []ffi.Value) error {
	switch identityGiven(address, args) {
	case 0:
	case t.Ident:
		args[0] = ffi.Address(0)
		if err := callC(t, int(ffi.Standard("pthread_self")), 0, args[0], nil); err != nil {
			return err
		}
	default:
		copy(result.Bytes, binary.LittleEndian.AppendUint64(nil, uint64(syscall.ESRCH)))
		return nil
	}
	return callC(t, address, flags, result, args)
}
