package object

// A Deque is the layout of collections.deque, which machine code works on too.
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
