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
)

// A shelf holds one processor's blank objects of one type: those from free to end, and then the later runs.
type shelf struct {
	typ, free, end uintptr
	laterRuns      uintptr
	step, singles  uint32
}

// open makes the next run the current one.
func (s *shelf) open() {
	r := runAt(s.laterRuns)
	s.free, s.end, s.laterRuns = s.laterRuns, s.laterRuns+r.size, r.next
	*r = run{}
}

// A stock is a hash table of shelves, in which a search stops at the end.
type stock [1 << shelfBits]shelf

// stocks has a stock for each processor. The runtime clears it as a collection starts, which it cannot
// do while any goroutine is pinned to its processor.
var stocks atomic.Pointer[[maxProcessors]*stock]

func init() { clearEachCycle(unsafe.Pointer(&stocks)) }

func (typ Type) key() uintptr { return uintptr(unsafe.Pointer(typ.descriptor)) }

func (typ Type) home() uint32 { return uint32(typ.key()) * 0x9E3779B1 >> (32 - shelfBits) }

// New returns a zeroed object.
func (typ Type) New() unsafe.Pointer {
	processor := pin()
	if all := stocks.Load(); all != nil && uint(processor) < maxProcessors && all[processor] != nil {
		s := all[processor]
		for i := typ.home(); i < uint32(len(s)) && s[i].typ != 0; i++ {
			if shelf := &s[i]; shelf.typ == typ.key() {
				if shelf.free == shelf.end {
					if shelf.laterRuns == 0 {
						break
					}
					shelf.open()
				}
				object := unsafe.Add(nil, shelf.free)
				shelf.free += uintptr(shelf.step)
				unpin()
				return object
			}
		}
	}
	unpin()
	return typ.restock()
}

// restock allocates an object in Go's way, and then fills its shelf if it can.
func (typ Type) restock() unsafe.Pointer {
	// Only an allocation that is not pinned can start a collection, or be made to help one.
	object := newObject(typ.descriptor)
	if !typ.isClaimable() {
		return object
	}
	fresh := false
	if shelf := typ.shelf(pin()); shelf != nil && shelf.laterRuns == 0 {
		if shelf.singles++; shelf.singles > singleAllocations {
			first, p := typ.claim()
			shelf.laterRuns, shelf.step, fresh = first, uint32(p.slotSize), !p.dirty
		}
	}
	unpin()
	if fresh {
		touchAhead(uintptr(object))
	}
	return object
}

// shelf returns nil if there is no room for one.
func (typ Type) shelf(processor int) *shelf {
	if processor >= maxProcessors {
		return nil
	}
	if stocks.Load() == nil {
		stocks.CompareAndSwap(nil, new([maxProcessors]*stock))
	}
	all := stocks.Load()
	if all[processor] == nil {
		all[processor] = new(stock)
	}
	for s, i := all[processor], typ.home(); i < uint32(len(s)); i++ {
		if s[i].typ == 0 || s[i].typ == typ.key() {
			s[i].typ = typ.key()
			return &s[i]
		}
	}
	return nil
}

// Chain returns some blank objects, linked through the pointer at the given offset, which is also where
// each link points. The last link is nil.
func (typ Type) Chain(offset uintptr) unsafe.Pointer {
	if !typ.isClaimable() {
		return typ.chainSingly(offset)
	}
	first := unsafe.Add(newObject(typ.descriptor), offset) // as in restock
	pin()
	runs, p := typ.claim()
	step, fresh, link := p.slotSize, !p.dirty, (*uintptr)(first)
	for s := (shelf{laterRuns: runs}); s.laterRuns != 0; {
		s.open()
		for address := s.free + offset; address < s.end; address += step {
			*link = address
			link = (*uintptr)(unsafe.Add(nil, address))
		}
	}
	unpin()
	if fresh {
		touchAhead(runs)
	}
	return first
}
