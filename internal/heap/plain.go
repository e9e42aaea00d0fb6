//go:build !(gc && !go1.27 && goexperiment.greenteagc && !race && !msan && !asan)

package heap

import "unsafe"

// A Type is a Go type to allocate.
type Type func() unsafe.Pointer

// TypeOf returns the Type of T.
func TypeOf[T any]() Type { return allocate[T] }

func allocate[T any]() unsafe.Pointer { return unsafe.Pointer(new(T)) }

// IsZero reports whether typ is no type at all.
func (typ Type) IsZero() bool { return typ == nil }

// New returns a zeroed object.
func (typ Type) New() unsafe.Pointer { return typ() }

// Chain returns some blank objects, linked through the pointer at the given offset.
func (typ Type) Chain(offset uintptr) unsafe.Pointer { return typ.chainSingly(offset) }
