package object

import (
	"unsafe"

	"github.com/krait/krait/internal/heap"
)

// New allocates an instance of cls, whose layout is T. It is the only way to
// make an object outside this package, because instances of some classes carry
// a hidden word before their header (see shape.go).
func New[T any](cls *Type) *T {
	var p *T
	if cls.Flags&hasPrefix == 0 {
		p = heap.New[T]()
	} else {
		p = &heap.New[Prefixed[T]]().object
	}
	(*Object)(unsafe.Pointer(p)).shape = &cls.root
	return p
}

// Prefixed is the layout of an object with a hidden word.
type Prefixed[T any] struct {
	_      Value
	object T
}

const maxSmallWords = 64

var scannedTypes, scalarTypes = arrayTypes[Value](), arrayTypes[uint64]()

// arrayTypes returns, for each number of words, the smallest of Go's size classes that holds them.
func arrayTypes[W any]() [maxSmallWords + 1]heap.Type {
	return roundedUp([maxSmallWords + 1]heap.Type{
		2: heap.TypeOf[[2]W](), 3: heap.TypeOf[[3]W](), 4: heap.TypeOf[[4]W](), 6: heap.TypeOf[[6]W](),
		8: heap.TypeOf[[8]W](), 10: heap.TypeOf[[10]W](), 12: heap.TypeOf[[12]W](), 14: heap.TypeOf[[14]W](),
		16: heap.TypeOf[[16]W](), 18: heap.TypeOf[[18]W](), 20: heap.TypeOf[[20]W](), 24: heap.TypeOf[[24]W](),
		28: heap.TypeOf[[28]W](), 32: heap.TypeOf[[32]W](), 40: heap.TypeOf[[40]W](), 48: heap.TypeOf[[48]W](),
		64: heap.TypeOf[[64]W](),
	})
}

// roundedUp fills each gap in a table of types with the next one.
func roundedUp(types [maxSmallWords + 1]heap.Type) [maxSmallWords + 1]heap.Type {
	for n := maxSmallWords - 1; n >= 0; n-- {
		if types[n].IsZero() {
			types[n] = types[n+1]
		}
	}
	return types
}

// WordsType returns what AllocWords allocates for a small n.
func WordsType(n int) heap.Type { return scannedTypes[n] }

// AllocWords returns n zeroed words that the collector scans. Objects of
// variable size are laid over them.
func AllocWords(n int) unsafe.Pointer {
	if uint(n) <= maxSmallWords {
		return WordsType(n).New()
	}
	return unsafe.Pointer(unsafe.SliceData(makeScanned[Value](n)))
}

// MakeValues is make([]Value, n), but faster.
func MakeValues(n int) []Value { return unsafe.Slice((*Value)(AllocWords(n)), n) }

// makeScanned is make for elements that hold pointers. The collector makes a call for each
// element of a large array, so this groups them into fewer (container_dict_keys).
func makeScanned[T any](n int) []T {
	var first *T
	switch {
	case n <= 32:
		return make([]T, n)
	case n < 1024:
		first = &make([][8]T, (n+7)/8)[0][0]
	default:
		first = &make([][64]T, (n+63)/64)[0][0]
	}
	heap.Grown(unsafe.Pointer(first))
	return unsafe.Slice(first, n)
}

// allocScalars returns n zeroed words that the collector does not scan.
func allocScalars(n int) unsafe.Pointer {
	if uint(n) <= maxSmallWords {
		return scalarTypes[n].New()
	}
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

// copyWords copies n values. It must skip Go's bulk write barrier for memory that is not scanned.
func copyWords(dst, src *Value, n int, skipBarrier bool) {
	if skipBarrier {
		copy(unsafe.Slice((*uint64)(unsafe.Pointer(dst)), n), unsafe.Slice((*uint64)(unsafe.Pointer(src)), n))
	} else {
		copy(unsafe.Slice(dst, n), unsafe.Slice(src, n))
	}
}
