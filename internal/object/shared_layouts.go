package object

import "github.com/krait/krait/internal/layout"

// The layouts of types that are defined above this package, and that machine code works on too.

// An Array is the layout of array.array.
type Array struct {
	ByteArray
	Element layout.Element // never changes
}

// ArrayType is set by the package that defines array.array.
var ArrayType *Type

// A DictView is the layout of a dict's keys, values or items.
type DictView struct {
	Object
	Dict *Dict
}

// A TableIterator walks a Dict or a Set. It takes no lock, so racing threads can repeat or skip items, and nothing worse.
type TableIterator[T any] struct {
	Object
	Source    *T // nil once exhausted
	Position  int
	Size      int // of the source when the walk began; -1 after a change of size
	Remaining int
}

// A Deque is the layout of collections.deque.
type Deque struct {
	Object
	Lock
	Slots   []Value // a ring, whose size is a power of two
	Head    int
	Length  int
	Limit   int // maxlen, or -1
	Version int // counts the changes of length or order
}

// DequeType is set by the package that defines collections.deque.
var DequeType *Type

// A deque shrinks when it has more room than DequeSparseness times its length, and DequeKeptRoom besides.
const (
	DequeSparseness = 8
	DequeKeptRoom   = 1024
)
