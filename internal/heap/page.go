//go:build gc && !go1.27 && goexperiment.greenteagc && !race && !msan && !asan

package heap

import (
	"math/bits"
	"runtime"
	"sync/atomic"
	"unsafe"
)

// The runtime keeps objects of these sizes in single pages, which end with a pageTail.
const (
	minSlotSize = 16
	maxSlotSize = 512
	pageSize    = 8192
	tailOffset  = pageSize - unsafe.Sizeof(pageTail{})
)

// A page is the runtime's record of a run of equal slots. The slots before next are in use, and so are
// the later ones that survived the last collection.
type page struct {
	_            [3]uintptr
	start, count uintptr
	_            uintptr
	next, slots  uint16
	nextToScan   uint16 // the collector may look at slots before this one
	freeCache    uint64
	survivors    *slotSet
	_            [2]uintptr
	_            [2]uint32
	allocated    uint16
	class        uint8
	_            uint8
	dirty        bool
	_            bool
	_            uint16
	slotSize     uintptr
}

type slotSet [pageSize / minSlotSize / 64]uint64

type pageTail struct {
	pointers        [pageSize / 8 / 64]uint64 // a bit for each word; absent if the page has no pointers
	scanned, marked slotSet                   // their last bytes have other uses
}

func (tail *pageTail) class() uint8 { return uint8(tail.marked[len(tail.marked)-1] >> 56) }

func (p *page) tail() *pageTail { return (*pageTail)(unsafe.Add(nil, p.start+tailOffset)) }

// A run is a row of blank slots. It is described by its first, until that is used.
type run struct{ size, next uintptr }

func runAt(address uintptr) *run { return (*run)(unsafe.Add(nil, address)) }

// claim allocates an object and every free slot after it in its page, and returns the first of their runs.
// The goroutine must be pinned, which keeps the page its own.
func (typ Type) claim() (first uintptr, p *page) {
	first = uintptr(newObject(typ.descriptor))
	_, p, index := findObject(first, 0, 0)
	var pointers uint64
	if typ.descriptor.pointerBytes != 0 {
		pointers = p.pointersOf(index)
	}
	last := first
	runAt(last).size = p.slotSize
	for slot, n := p.freeRun(index + 1); n > 0; slot, n = p.freeRun(slot + n) {
		start, size := p.start+slot*p.slotSize, n*p.slotSize
		if p.dirty {
			clear(unsafe.Slice((*byte)(unsafe.Add(nil, start)), size))
		}
		if pointers != 0 {
			p.describe(slot, n, pointers)
		}
		if last+runAt(last).size != start {
			runAt(last).next, last = start, start
		}
		runAt(last).size += size
	}
	p.allocateRest(index + 1)
	prefetch(p.start+2*pageSize, pageSize) // the runtime hands out pages in order (control_exceptions)
	return first, p
}

// freeRun returns the first free slot that is not before the given one, and how many follow without a gap.
func (p *page) freeRun(slot uintptr) (start, n uintptr) {
	slots := uintptr(p.slots)
	if p.allocated == p.next { // no survivors are left
		return slot, slots - slot
	}
	for slot < slots {
		taken := p.survivors[slot/64] >> (slot % 64)
		if taken&1 == 0 {
			return slot, min(uintptr(bits.TrailingZeros64(taken)), 64-slot%64, slots-slot)
		}
		slot += uintptr(bits.TrailingZeros64(^taken))
	}
	return slot, 0
}

// pointersOf returns a bit for each word of a slot that holds a pointer.
func (p *page) pointersOf(slot uintptr) uint64 {
	bitmap, words := &p.tail().pointers, p.slotSize/8
	word, shift := slot*words/64, slot*words%64
	pointers := bitmap[word] >> shift
	if shift+words > 64 {
		pointers |= bitmap[word+1] << (64 - shift)
	}
	return pointers & (1<<words - 1)
}

// describe gives n slots the same pointers.
func (p *page) describe(slot, n uintptr, pointers uint64) {
	bitmap, words := &p.tail().pointers, p.slotSize/8
	// Doubling makes one pattern of as many slots as fit in a word.
	pattern, span := pointers, words
	for ; span <= 32; span *= 2 {
		pattern |= pattern << span
	}
	for bit, end := slot*words, (slot+n)*words; bit < end; bit += span {
		mask := uint64(1)<<min(span, end-bit) - 1
		word, shift := bit/64, bit%64
		bitmap[word] = bitmap[word]&^(mask<<shift) | pattern&mask<<shift
		if rest := mask >> (64 - shift); rest != 0 {
			bitmap[word+1] = bitmap[word+1]&^rest | pattern>>(64-shift)&rest
		}
	}
}

// allocateRest records that every slot is in use, of which those from the given one on may be new.
func (p *page) allocateRest(from uintptr) {
	if runtime.GOARCH != "amd64" {
		atomic.AddUint64(&p.freeCache, 0) // a barrier, so that other processors see the slots prepared
	}
	if !writeBarrier.enabled {
		p.nextToScan = p.slots
	} else {
		// What is allocated while the collector marks is born marked. The sample has marked the page itself.
		for word, tail := from/64, p.tail(); word*64 < uintptr(p.slots); word++ {
			added := ^p.survivors[word] & (1<<(uintptr(p.slots)-word*64) - 1)
			if word == from/64 {
				added &^= 1<<(from%64) - 1
			}
			atomic.OrUint64(&tail.scanned[word], added)
			atomic.OrUint64(&tail.marked[word], added)
		}
	}
	p.next, p.allocated, p.freeCache = p.slots, p.slots, 0
}
