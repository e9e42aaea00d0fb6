package object

import (
	"sync/atomic"
	"unsafe"

	"github.com/krait/krait/internal/fence"
)

// A nameTable maps interned names to what a class or a shape remembers of them. It goes by a
// name's address alone, so a lookup touches one entry and nothing else (app_sqlglot).
//
// It is open-addressed and at most half full. Writers hold typeLock. Reads take no lock: they load the
// mask before the entries, which a writer stores in the other order, so the mask is never too large.
type nameTable[T any] struct {
	entries unsafe.Pointer
	mask    uint32
	count   uint32
}

type nameEntry[T any] struct {
	name  *Str
	value *T
}

// find returns the name's entry, or the empty one where it belongs. A reader whose mask is stale may get nil.
func (table *nameTable[T]) find(name *Str) *nameEntry[T] {
	mask := uintptr(atomic.LoadUint32(&table.mask))
	entries := table.entries
	for i, left := uintptr(unsafe.Pointer(name))*golden>>40, mask; left > 0; i, left = i+1, left-1 {
		if e := (*nameEntry[T])(unsafe.Add(entries, i&mask*2*WordSize)); e.name == name || e.name == nil {
			return e
		}
	}
	return nil
}

// get returns nil for a name that is absent.
func (table *nameTable[T]) get(name *Str) *T {
	if e := table.find(name); e != nil && e.name == name {
		return e.value
	}
	return nil
}

func (table *nameTable[T]) put(name *Str, value *T) {
	if 2*table.count >= table.mask {
		size := max(8, 2*(table.mask+1))
		grown := nameTable[T]{entries: AllocWords(2 * int(size)), mask: size - 1}
		for name, value := range table.all {
			grown.put(name, value)
		}
		atomic.StorePointer(&table.entries, grown.entries)
		atomic.StoreUint32(&table.mask, grown.mask)
	}
	e := table.find(name)
	fence.Stores()
	if e.value = value; e.name == nil {
		e.name = name
		table.count++
	}
}

func (table *nameTable[T]) all(yield func(*Str, *T) bool) {
	if table.mask == 0 {
		return
	}
	for _, e := range unsafe.Slice((*nameEntry[T])(table.entries), table.mask+1) {
		if e.name != nil && !yield(e.name, e.value) {
			return
		}
	}
}

// clear keeps the room, since a reader may hold the mask.
func (table *nameTable[T]) clear() {
	if table.count > 0 {
		atomic.StorePointer(&table.entries, AllocWords(2*int(table.mask+1)))
		table.count = 0
	}
}
