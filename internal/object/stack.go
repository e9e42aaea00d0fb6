package object

import "unsafe"

// A Stack holds a thread's frames and argument lists. It grows by chunks, which
// never move, and every word above Top is Null.
type Stack struct {
	// Addresses are plain numbers, which need no write barrier; chunk keeps the memory alive.
	Top, Limit, Base uintptr
	chunk            *stackChunk
}

type stackChunk struct {
	words          []Value
	previous, next *stackChunk
	previousTop    uintptr
}

const (
	firstChunkWords   = 1 << 10
	largestChunkWords = 1 << 17

	// StackAlign is the unit of allocation, in words. Whole units clear faster.
	StackAlign = 4
)

// AlignWords rounds n up to a whole number of units, and at least one.
func AlignWords(n int) int { return (max(n, 1) + StackAlign - 1) &^ (StackAlign - 1) }

// Push returns n Null words, for an n that AlignWords returned.
func (s *Stack) Push(n int) unsafe.Pointer {
	top := s.Top
	if top+uintptr(n*WordSize) > s.Limit {
		top = s.grow(n)
	}
	s.Top = top + uintptr(n*WordSize)
	return unsafe.Add(nil, top)
}

// HasRoom reports whether Take can give n words.
func (s *Stack) HasRoom(n int) bool { return s.Top+uintptr(n*WordSize) <= s.Limit }

// Take is Push within the current chunk.
func (s *Stack) Take(n int) unsafe.Pointer {
	top := s.Top
	s.Top = top + uintptr(n*WordSize)
	return unsafe.Add(nil, top)
}

// Cut is Pop back to an address, which must not be Base.
func (s *Stack) Cut(start unsafe.Pointer) {
	for p, end := uintptr(start), s.Top; p < end; p += StackAlign * WordSize {
		*(*[StackAlign]Value)(unsafe.Add(nil, p)) = [StackAlign]Value{}
	}
	s.Top = uintptr(start)
}

// Pop clears and gives back the n words that were pushed last.
func (s *Stack) Pop(n int) {
	if s.Cut(unsafe.Add(nil, s.Top-uintptr(n*WordSize))); s.Top == s.Base {
		s.shrink()
	}
}

//go:noinline
func (s *Stack) grow(n int) uintptr {
	current, size := s.chunk, firstChunkWords
	var next *stackChunk
	if current != nil {
		next, size = current.next, min(2*len(current.words), largestChunkWords)
	}
	if next == nil || len(next.words) <= n {
		next = &stackChunk{words: make([]Value, max(size, n+1)), previous: current}
	}
	if current != nil {
		current.next = next
	}
	next.previousTop = s.Top
	return s.enter(next)
}

// enter makes chunk current, and returns its first address.
func (s *Stack) enter(chunk *stackChunk) uintptr {
	start := uintptr(unsafe.Pointer(&chunk.words[0]))
	// The last word stays unused, so no address lies past the allocation.
	s.chunk, s.Base, s.Limit = chunk, start, start+uintptr((len(chunk.words)-1)*WordSize)
	if chunk.previous == nil {
		s.Base = 0 // the first chunk is never left
	}
	return start
}

//go:noinline
func (s *Stack) shrink() {
	left := s.chunk
	left.next = nil // one spare chunk is enough
	s.enter(left.previous)
	s.Top = left.previousTop
}

// PushValues returns n Null values on the thread's stack, until PopValues.
func (t *Thread) PushValues(n int) []Value {
	return unsafe.Slice((*Value)(t.Stack.Push(AlignWords(n))), n)
}

// PopValues gives back the values that were pushed last.
func (t *Thread) PopValues(values []Value) { t.Stack.Pop(AlignWords(len(values))) }
