//go:build gc && !go1.27 && goexperiment.greenteagc && !race && !msan && !asan

package heap

import (
	"sync"
	"unsafe"
)

// pin keeps the goroutine on its processor, whose number it returns. The collector cannot change phase until unpin.
//
//go:linkname pin runtime.procPin
func pin() int

//go:linkname unpin runtime.procUnpin
func unpin()

//go:linkname newObject reflect.unsafe_New
func newObject(typ *descriptor) unsafe.Pointer

//go:linkname findObject runtime.findObject
func findObject(address, _, _ uintptr) (base uintptr, p *page, index uintptr)

//go:linkname writeBarrier runtime.writeBarrier
var writeBarrier struct {
	enabled bool
	_       [3]byte
	_       uint64
}

// clearEachCycle has the runtime zero a word whenever it stops the world to begin a collection.
// The runtime's list of such words has no lock, so only init functions may call this.
//
//go:linkname clearEachCycle crypto/internal/boring/bcache.registerCache
func clearEachCycle(word unsafe.Pointer)

// A descriptor is how the runtime describes a type.
type descriptor struct {
	size, pointerBytes uintptr
	_                  [32]byte
	element            *descriptor // only in that of a pointer
}

// A Type is a Go type to allocate.
type Type struct{ descriptor *descriptor }

// TypeOf returns the Type of T.
func TypeOf[T any]() Type {
	var pointer any = (*T)(nil)
	return Type{(*(**descriptor)(unsafe.Pointer(&pointer))).element}
}

// IsZero reports whether typ is no type at all.
func (typ Type) IsZero() bool { return typ.descriptor == nil }

func (typ Type) isClaimable() bool {
	return minSlotSize <= typ.descriptor.size && typ.descriptor.size <= maxSlotSize && pagesAreAsExpected()
}

// pagesAreAsExpected checks the layout of the runtime's record of a page, on an object whose contents are known.
var pagesAreAsExpected = sync.OnceValue(func() bool {
	type sample struct {
		_, _ *int
		_    int
		_    *int
		_, _ int
	}
	const size, pointers = unsafe.Sizeof(sample{}), 0b1011
	pin()
	defer unpin()
	address := uintptr(newObject(TypeOf[sample]().descriptor))
	_, p, index := findObject(address, 0, 0)
	return p.start+index*size == address && p.count == 1 && p.slotSize == size && uintptr(p.slots) == tailOffset/size &&
		uintptr(p.next) == index+1 && p.next <= p.allocated && p.allocated <= p.slots &&
		p.pointersOf(index) == pointers && p.tail().class() == p.class
})
