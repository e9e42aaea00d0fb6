package object

import "unsafe"

// New allocates an instance of cls, whose layout is T. It is the only way to
// make an object outside this package, because instances of some classes carry
// a hidden word before their header (see shape.go).
func New[T any](cls *Type) *T {
	var p *T
	if cls.Flags&hasPrefix == 0 {
		p = new(T)
	} else {
		p = &new(prefixed[T]).object
	}
	(*Object)(unsafe.Pointer(p)).shape = &cls.root
	return p
}

type prefixed[T any] struct {
	_      Value
	object T
}

// AllocWords returns n zeroed words that the collector scans. Objects of
// variable size are laid over them.
func AllocWords(n int) unsafe.Pointer {
	// A fixed type takes a shorter path through Go's allocator than a slice.
	switch n {
	case 2:
		return unsafe.Pointer(new([2]Value))
	case 3:
		return unsafe.Pointer(new([3]Value))
	case 4:
		return unsafe.Pointer(new([4]Value))
	case 5, 6:
		return unsafe.Pointer(new([6]Value))
	case 7, 8:
		return unsafe.Pointer(new([8]Value))
	case 9, 10:
		return unsafe.Pointer(new([10]Value))
	}
	return unsafe.Pointer(unsafe.SliceData(makeScanned[Value](n)))
}

// makeScanned is make for elements that hold pointers. The collector makes a call for each
// element of a large array, so this groups them into fewer (container_dict_keys).
func makeScanned[T any](n int) []T {
	switch {
	case n <= 32:
		return make([]T, n)
	case n < 1024:
		return unsafe.Slice(&make([][8]T, (n+7)/8)[0][0], n)
	}
	return unsafe.Slice(&make([][64]T, (n+63)/64)[0][0], n)
}

// allocScalars returns n zeroed words that the collector does not scan.
func allocScalars(n int) unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData(make([]uint64, n)))
}

// A count is a small number that lives among scanned words. Its upper half
// makes the word look like an immediate, so it is never taken for an address.
type count struct{ n, tag uint32 }

const countTag = TagInt << (TagShift - 32)

// MaxItems is the most items that a list, tuple, dict or set can hold.
const MaxItems = 1<<31 - 1

func wordAt(base unsafe.Pointer, i int) *Value { return (*Value)(unsafe.Add(base, i*WordSize)) }

// copyValues is copy for the few words of a tuple or an argument list, where a
// loop beats the call into Go's runtime.
func copyValues(dst *Value, src []Value) {
	if len(src) > 6 {
		copy(unsafe.Slice(dst, len(src)), src)
		return
	}
	for i, v := range src {
		*wordAt(unsafe.Pointer(dst), i) = v
	}
}
