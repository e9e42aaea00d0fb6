package native

import (
	"errors"
	"runtime"
	"sync"
	"unsafe"
	"weak"

	"github.com/krait/krait/internal/asm"
	"github.com/krait/krait/internal/executable"
)

// ErrFull says that there is no room for more machine code.
var ErrFull = errors.New("no room for more machine code")

// Code is one generated function. Its memory is freed when it becomes unreachable. Its frames point
// at it, and it points at everything whose address is in its instructions.
type Code struct {
	Address    uintptr
	Size       int
	FrameWords int
	FirstSpill int     // the pointer slots before it hold the arguments of a call, and the code itself
	Calls      []*Site // in order of Return
	Keep       []any
	Owner      any // the compiler's
}

// A span is a run of pages in the arena. It is written once, before it becomes executable.
type span struct{ first, count int }

var arena struct {
	sync.Mutex
	memory   []byte
	pageSize int
	owners   []weak.Pointer[Code] // of each page handed out so far
	free     []span
	skew     int
}

func arenaAddress() uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(arena.memory))) }

func (s span) bytes() []byte {
	return arena.memory[s.first*arena.pageSize : (s.first+s.count)*arena.pageSize]
}

// Install gives the code executable memory, and fills it with what a finished assembler holds.
func (code *Code) Install(a asm.Assembler) error {
	size := a.Len()
	arena.Lock()
	defer arena.Unlock()
	s, err := takePages((size + arena.pageSize - 1) / arena.pageSize)
	if err != nil {
		return err
	}
	// Were every function to start a page, all would compete for the same few lines of the cache.
	const line = 64
	arena.skew += 11
	start := arena.skew % ((s.count*arena.pageSize-size)/line + 1) * line
	code.Address, code.Size = arenaAddress()+uintptr(s.first*arena.pageSize+start), size
	if err := executable.Publish(s.bytes(), start, a.Link(code.Address)); err != nil {
		return err
	}
	owner := weak.Make(code)
	for page := range s.count {
		arena.owners[s.first+page] = owner
	}
	runtime.AddCleanup(code, releasePages, s)
	return nil
}

// Bytes returns the installed instructions.
func (code *Code) Bytes() []byte { return arena.memory[code.Address-arenaAddress():][:code.Size] }

func takePages(count int) (span, error) {
	for i, s := range arena.free {
		if s.count == count {
			last := len(arena.free) - 1
			arena.free[i], arena.free = arena.free[last], arena.free[:last]
			return s, nil
		}
	}
	s := span{len(arena.owners), count}
	if s.first+count > len(arena.memory)/arena.pageSize {
		return span{}, ErrFull
	}
	arena.owners = append(arena.owners, make([]weak.Pointer[Code], count)...)
	return s, nil
}

func releasePages(s span) {
	arena.Lock()
	defer arena.Unlock()
	if executable.Discard(s.bytes()) == nil {
		arena.free = append(arena.free, s)
	}
}

func codeAt(address uintptr) *Code {
	arena.Lock()
	defer arena.Unlock()
	return arena.owners[int(address-arenaAddress())/arena.pageSize].Value()
}

// Results describes the results of a Go function, as far as the stub that calls it must know them.
type Results uint8

// The kinds of result. After a fallible call the scratch register is not zero if the error is not nil,
// or the context has been interrupted.
const (
	Scalar           Results = iota // nothing, or numbers
	Pointer                         // a pointer or tagged value, then perhaps numbers
	ScalarAndError                  // (an integer or bool, error)
	PointerAndError                 // (a pointer or tagged value, error)
	OnlyError                       // error, or (float64, error)
	resultKindsCount = iota
)

// Stubs are the addresses of the routines that all generated code shares. A call to Go destroys every
// register that is not set aside. Service and Barrier destroy only the scratch registers.
type Stubs struct {
	CallGo  [resultKindsCount]uintptr
	Service uintptr
	Barrier uintptr
	Exit    uintptr

	enter, returnToGo, returnToExit uintptr
	code                            Code
}

var stubs Stubs

// Available prepares for generated code the first time it is called, and returns the shared stubs.
// It fails on an untested processor or Go release, and where executable memory is refused.
var Available = sync.OnceValues(func() (*Stubs, error) { return &stubs, prepare() })
