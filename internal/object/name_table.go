package object

import "unsafe"

// A nameTable maps interned names to what a class or a shape remembers of them.
// It goes by a name's address alone, so a lookup touches one entry and little
// else (app_sqlglot). Reads take no lock; writers hold typeLock.
type nameTable[T any] struct{ block *nameBlock[T] }

// A nameBlock is open-addressed and at most half full.
type nameBlock[T any] struct {
	entries []nameEntry[T]
	count   int
}

type nameEntry[T any] struct {
	name  *Str
	value *T
}

// find returns the name's entry, or the empty one where it belongs.
func (b *nameBlock[T]) find(name *Str) *nameEntry[T] {
	entries := b.entries
	for i := uint(uintptr(unsafe.Pointer(name))) * golden >> 40; ; i++ {
		if e := &entries[i&uint(len(entries)-1)]; e.name == name || e.name == nil {
			return e
		}
	}
}

// get returns nil for a name that is absent.
func (table *nameTable[T]) get(name *Str) *T {
	if b := table.block; b != nil {
		if e := b.find(name); e.name == name {
			return e.value
		}
	}
	return nil
}

func (table *nameTable[T]) put(name *Str, value *T) {
	b := table.block
	if b == nil || 2*(b.count+1) > len(b.entries) {
		size := 8
		if b != nil {
			size = 2 * len(b.entries)
		}
		b = &nameBlock[T]{entries: make([]nameEntry[T], size)}
		for name, value := range table.all {
			b.set(name, value)
		}
	}
	b.set(name, value)
	table.block = b
}

func (b *nameBlock[T]) set(name *Str, value *T) {
	e := b.find(name)
	if e.value = value; e.name == nil {
		e.name = name
		b.count++
	}
}

func (table *nameTable[T]) all(yield func(*Str, *T) bool) {
	if b := table.block; b != nil {
		for _, e := range b.entries {
			if e.name != nil && !yield(e.name, e.value) {
				return
			}
		}
	}
}

func (table *nameTable[T]) clear() { table.block = nil }
