// Package ctypes implements _ctypes: C's scalars, arrays, structures, unions and pointers laid out in
// memory, calls of C functions, and callbacks. It exists on Linux on amd64 and arm64. Through package
// ffi, it makes an executable that links it depend on the system's C library.
//
// An instance is a view of some bytes. Go's heap never moves, so their address is stable;
// but the collector does not see addresses stored in them, so whatever such an address
// points at is also kept in the instance that owns the bytes. As in CPython, a wrong
// address can read or overwrite anything, so importing the module needs the grant of native code.
package ctypes
