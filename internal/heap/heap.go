// Package heap allocates small objects in half the time of Go's new, by taking them from the runtime a page
// at a time.
//
// Each is an ordinary Go object, which the collector frees by itself. Only the work of handing them out is
// shared: a processor claims all the free slots of the page that the runtime is allocating from, prepares
// them in one pass, and shelves them by type. The collector cannot see the shelves, and
// they are dropped whenever it starts a cycle, so what was left on them is freed like any garbage.
//
// All that is known about the runtime is in runtime.go and page.go, which are built only for the Go releases
// that they have been tested with. Elsewhere this package calls new.
package heap

import "unsafe"

// New returns a zeroed T.
func New[T any]() *T { return (*T)(TypeOf[T]().New()) }

// Copy is &value, for a value that is going to escape.
func Copy[T any](value T) *T {
	p := New[T]()
	*p = value
	return p
}

// chainSingly is Chain, from objects that are allocated one by one.
func (typ Type) chainSingly(offset uintptr) (first unsafe.Pointer) {
	for range 16 {
		object := unsafe.Add(typ.New(), offset)
		*(*unsafe.Pointer)(object), first = first, object
	}
	return first
}
