package object

import (
	"unsafe"

	"github.com/krait/krait/internal/text"
)

// A Scratch lends each thread slices to build results in. Growing a new slice takes three times the
// final size from the collector; a result copied from a scratch slice takes only its own.
type Scratch[T any] struct{ shelves State[shelf[T]] }

// A shelf holds a few slices, since what uses one may call something that needs another.
type shelf[T any] struct {
	idle  [4][]T
	count uint
}

// maxScratchBytes bounds each slice that a thread keeps.
const maxScratchBytes = 256 << 10

// NewScratch initialises a package-level variable.
func NewScratch[T any]() Scratch[T] { return Scratch[T]{NewState[shelf[T]]()} }

// The scratch slices that most code needs.
var (
	ScratchBytes  = NewScratch[byte]()
	ScratchValues = NewScratch[Value]()
)

// Take returns an empty slice. Not to put it back only wastes it.
func (s Scratch[T]) Take(t *Thread) (taken []T) {
	if shelf := s.shelves.OfThread(t); shelf.count > 0 {
		shelf.count--
		taken, shelf.idle[shelf.count%4] = shelf.idle[shelf.count%4], nil
	}
	return taken
}

// PutBack ends the use of a slice, and zeroes it up to its length so that it keeps nothing alive.
func (s Scratch[T]) PutBack(t *Thread, used []T) {
	if shelf := s.shelves.OfThread(t); shelf.count < 4 && isKeepable(used) {
		clear(used)
		shelf.idle[shelf.count] = used[:0]
		shelf.count++
	}
}

func isKeepable[T any](slice []T) bool {
	return uintptr(cap(slice))*unsafe.Sizeof(slice[0])-1 < maxScratchBytes
}

// FinishStr returns the text in a slice from ScratchBytes, and puts that back.
func (t *Thread) FinishStr(built []byte) *Str {
	if !isKeepable(built) {
		return NewStr(unsafe.String(unsafe.SliceData(built), len(built)))
	}
	s := t.CopyStr(built)
	ScratchBytes.PutBack(t, built[:0])
	return s
}

// FinishBytes is FinishStr for bytes.
func (t *Thread) FinishBytes(built []byte) *Bytes {
	if !isKeepable(built) {
		return NewBytes(built)
	}
	b := t.CopyData(text.View(built))
	ScratchBytes.PutBack(t, built[:0])
	return b
}
