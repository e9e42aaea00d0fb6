// Package ctypes adds Python's ctypes to every interpreter of a program that imports it.
// That makes the executable depend on the C library. It has no effect except on Linux, on amd64 and arm64,
// or with the build tag static.
package ctypes
