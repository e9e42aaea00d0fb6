package collection

import (
	"slices"

	"github.com/krait/krait/internal/object"
)

// Identities gives numbers to objects, by identity. With Go's map in its place, pickling takes twice as long.
type Identities struct {
	entries []identity // open-addressed, and at most half full
	size    int
}

type identity struct {
	object object.Value
	number int
}

// scratchIdentities are all zero while idle, since a table puts back all that it used.
var scratchIdentities = object.NewScratch[identity]()

// entry returns where v is, or would go. Neighbours in memory stay neighbours here, which is kind to the cache.
func (m *Identities) entry(v object.Value) *identity {
	mask := uint64(len(m.entries) - 1)
	for i, step := v.Bits()>>4, v.Bits()*0x9E3779B97F4A7C15>>32|1; ; i += step {
		if e := &m.entries[i&mask]; e.object == v || e.object.IsNull() {
			return e
		}
	}
}

// Len returns the number of objects.
func (m *Identities) Len() int { return m.size }

// Get returns the number of v.
func (m *Identities) Get(v object.Value) (number int, known bool) {
	if m.size == 0 {
		return 0, false
	}
	e := m.entry(v)
	return e.number, e.object == v
}

// Put gives v a number.
func (m *Identities) Put(t *object.Thread, v object.Value, number int) {
	if _, known := m.Enter(t, v, number); known {
		m.entry(v).number = number
	}
}

// Enter gives v a number unless it has one, and returns the number that it then has.
func (m *Identities) Enter(t *object.Thread, v object.Value, number int) (_ int, known bool) {
	if 2*m.size >= len(m.entries) {
		m.grow(t)
	}
	e := m.entry(v)
	if known = e.object == v; !known {
		e.object, e.number = v, number
		m.size++
	}
	return e.number, known
}

func (m *Identities) grow(t *object.Thread) {
	old, size := m.entries, max(32, 4*len(m.entries))
	m.entries = slices.Grow(scratchIdentities.Take(t), size)[:size]
	for _, e := range old {
		if !e.object.IsNull() {
			*m.entry(e.object) = e
		}
	}
	scratchIdentities.PutBack(t, old)
}

// All yields the objects and their numbers, in no particular order.
func (m *Identities) All(yield func(v object.Value, number int) bool) {
	for _, e := range m.entries {
		if !e.object.IsNull() && !yield(e.object, e.number) {
			return
		}
	}
}

// Clear forgets every object, and lets the thread use the table again.
func (m *Identities) Clear(t *object.Thread) {
	scratchIdentities.PutBack(t, m.entries)
	*m = Identities{}
}
