//go:build gc && !go1.27 && goexperiment.greenteagc && !race && !msan && !asan

package heap

import (
	"sync/atomic"
	"unsafe"
)

const (
	shelfBits     = 7
	maxProcessors = 256

	// A type is allocated singly this many times in each cycle, so that a rare one takes no page.
	singleAllocations = 24

	chainBytes = 4 << 10
)

// A shelf holds one processor's blank objects of one type: those from free to end, and then the later runs.
type shelf struct {
	typ, free, end, step uintptr
	laterRuns            uintptr
	singles              int
}

// A stock is a hash table of shelves, in which a search stops at the end.
type stock [1 << shelfBits]shelf

// A cycle has a stock for each processor.
type cycle [maxProcessors]*stock

// current is cleared by the runtime as a collection starts, which cannot happen while a goroutine is pinned.
var current atomic.Pointer[cycle]

func init() { clearEachCycle(unsafe.Pointer(&current)) }

func (typ Type) key() uintptr { return uintptr(unsafe.Pointer(typ.descriptor)) }

func (typ Type) home() uint32 { return uint32(typ.key()) * 0x9E3779B1 >> (32 - shelfBits) }

// New returns a zeroed object.
func (typ Type) New() unsafe.Pointer {
	processor := pin()
	if c := current.Load(); c != nil && uint(processor) < maxProcessors && c[processor] != nil {
		stock := c[processor]
		for i := typ.home(); i < uint32(len(stock)) && stock[i].typ != 0; i++ {
			if s := &stock[i]; s.typ == typ.key() {
				if s.free == s.end && !s.open() {
					break
				}
				object := unsafe.Add(nil, s.free)
				s.free += s.step
				unpin()
				return object
			}
		}
	}
	unpin()
	return typ.restock()
}

// open makes the next run the current one, if there is one.
func (s *shelf) open() bool {
	if s.laterRuns == 0 {
		return false
	}
	r := runAt(s.laterRuns)
	s.free, s.end, s.laterRuns = s.laterRuns, s.laterRuns+r.size, r.next
	*r = run{}
	return true
}

// Chain returns some blank objects, linked through the pointer at the given offset, which is also where
// each link points. The last link is nil.
func (typ Type) Chain(offset uintptr) unsafe.Pointer {
	if !typ.isClaimable() {
		return typ.chainSingly(offset)
	}
	first := unsafe.Add(typ.New(), offset)
	if s := typ.shelf(pin()); s != nil {
		s.singles = singleAllocations
		link := (*uintptr)(first)
		for taken := uintptr(0); taken < chainBytes && (s.free < s.end || s.open()); s.free = s.end {
			for address, end, step := s.free+offset, s.end, s.step; address < end; address += step {
				*link = address
				link = (*uintptr)(unsafe.Add(nil, address))
			}
			taken += s.end - s.free
		}
	}
	unpin()
	return first
}

// restock allocates an object in Go's way, and then fills its shelf if it can.
func (typ Type) restock() unsafe.Pointer {
	// Only an allocation that is not pinned can start a collection, or be made to help one.
	object := newObject(typ.descriptor)
	if !typ.isClaimable() {
		return object
	}
	if s := typ.shelf(pin()); s != nil && s.laterRuns == 0 {
		if s.singles++; s.singles > singleAllocations {
			first, p := typ.claim()
			s.laterRuns, s.step = first, p.slotSize
		}
	}
	unpin()
	Grown(object)
	return object
}

// shelf returns nil if there is no room for one. The goroutine must be pinned to that processor.
func (typ Type) shelf(processor int) *shelf {
	if processor >= maxProcessors {
		return nil
	}
	if current.Load() == nil {
		current.CompareAndSwap(nil, new(cycle))
	}
	c := current.Load()
	if c[processor] == nil {
		c[processor] = new(stock)
	}
	for stock, i := c[processor], typ.home(); i < uint32(len(stock)); i++ {
		if s := &stock[i]; s.typ == 0 || s.typ == typ.key() {
			s.typ = typ.key()
			return s
		}
	}
	return nil
}
