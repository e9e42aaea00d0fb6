package object

import (
	"slices"
	"unsafe"

	"github.com/krait/krait/internal/fence"
	"github.com/krait/krait/internal/heap"
)

// Programs make many dicts with the same keys: from a display or a parser, by zipping a header with each row,
// or by copying. Those share one column of keys and its index.

// withValues returns a table that shares the keys of this one, which is marked as shared.
func (table *dictTable) withValues(values []Value) *dictTable {
	twin := allocTable(int(table.capacity))
	twin.keyColumn, twin.index, twin.tags = table.keyColumn, table.index, table.tags
	twin.mask, twin.used, twin.filled = table.mask, table.used, table.filled
	copyValues(twin.values, values[:table.used])
	return twin
}

// unshare gives the table keys of its own.
func (table *dictTable) unshare() {
	table.replaceKeys()
	if table.hashes != nil {
		hashes := slices.Clone(unsafe.Slice(table.hashes, table.capacity))
		fence.Stores()
		table.hashes = &hashes[0]
	}
	if table.index != nil {
		index := table.allocIndex()
		copy(index, table.slots())
		fence.Stores()
		table.index = &index[0]
	}
	table.shared = false
}

// copied returns a copy of a table with size items that no other thread is changing.
func (table *dictTable) copied(size int) *dictTable {
	capacity := int(table.capacity)
	switch {
	case int(table.used) != size || size <= capacity/2 && capacity > smallTable/2:
		return table.resized(size, size)
	case !table.shared && capacity <= maxInlineEntries: // keys that were allocated with their values would keep those alive
		return table.resized(size, capacity)
	}
	table.shared = true
	return table.withValues(unsafe.Slice(table.values, size))
}

// A KeyTemplate is a table of distinct plain strs, without values. It never changes.
type KeyTemplate struct{ table dictTable }

// maxTemplateKeys bounds what a thread keeps alive, and what a dict takes without a Reserve.
const maxTemplateKeys = 64

// NewKeyTemplate returns nil unless the keys are a few distinct plain strs.
func NewKeyTemplate(keys []Value) *KeyTemplate {
	if len(keys) == 0 || len(keys) > maxTemplateKeys {
		return nil
	}
	table := newDictTable(len(keys), evidentKeys)
	for _, key := range keys {
		name := Cast[Str](key)
		if !key.Is(StrType) || table.findStr(name, name.Hash()) >= 0 {
			return nil
		}
		table.add(name.Hash(), key, Null)
	}
	table.shared, table.capacity = true, table.used
	return &KeyTemplate{*table}
}

// Dict returns a dict of the keys, with one value for each.
func (template *KeyTemplate) Dict(values []Value) *Dict {
	d := heap.New[Dict]()
	d.shape, d.table, d.size = &DictType.root, template.table.withValues(values), template.table.used
	return d
}

func (template *KeyTemplate) hasKeys(keys []Value) bool {
	return template != nil && slices.Equal(unsafe.Slice(template.table.keys, template.table.used), keys)
}

// Records makes dicts whose keys are not known in advance, as a parser does. Those whose keys are the very
// same strs as an earlier one's share them.
type Records [64]struct {
	signature uint64 // of the keys' addresses
	template  *KeyTemplate
}

// templateFor returns nil unless the keys are plain strs that it has seen lately.
func (records *Records) templateFor(keys []Value) *KeyTemplate {
	if len(keys) > maxTemplateKeys {
		return nil
	}
	var signature uint64
	for _, key := range keys {
		signature = (signature ^ key.Bits()) * golden
	}
	recent := &records[signature>>58]
	if recent.signature != signature {
		recent.signature, recent.template = signature, nil
	} else if !recent.template.hasKeys(keys) {
		recent.template = NewKeyTemplate(keys)
	}
	return recent.template
}

// Dict returns a dict of plain strs and their values.
func (records *Records) Dict(keys, values []Value) *Dict {
	if template := records.templateFor(keys); template != nil {
		return template.Dict(values)
	}
	d := NewDictWithRoom(len(keys))
	for i, key := range keys {
		d.putStr(Cast[Str](key), values[i])
	}
	return d
}

var threadRecords = NewState[Records]()

// FillRecord gives an empty dict these keys and as many of the values, if the thread has seen those keys lately.
// It reports whether it did.
func (d *Dict) FillRecord(t *Thread, keys, values []Value) bool {
	if d.table != emptyTable || d.bindings != nil || t.Shared || len(keys) == 0 || len(values) < len(keys) || !keys[0].Is(StrType) {
		return false
	}
	template := threadRecords.OfThread(t).templateFor(keys)
	if template != nil {
		d.table, d.size = template.table.withValues(values), template.table.used
	}
	return template != nil
}

// AddZipped is FillRecord from a zip of two lists or tuples. Either way the caller goes on to take what the iterator has left.
func (d *Dict) AddZipped(t *Thread, iterator Value) {
	if !iterator.Is(ZipType) {
		return
	}
	sources := Cast[Zip](iterator).Sources
	if sources.Len() != 2 || sources.At(0) == sources.At(1) {
		return
	}
	if keys := unstartedItems(sources.At(0)); d.FillRecord(t, keys, unstartedItems(sources.At(1))) {
		Cast[sequenceIterator](sources.At(0)).index, Cast[sequenceIterator](sources.At(1)).index = len(keys), len(keys)
	}
}

// unstartedItems returns the items of a list or a tuple whose iterator has given none yet, or nil.
func unstartedItems(iterator Value) []Value {
	if !iterator.Is(ListIteratorType) && !iterator.Is(TupleIteratorType) {
		return nil
	}
	it := Cast[sequenceIterator](iterator)
	if it.index != 0 {
		return nil
	}
	items, _ := it.sequence.OrNone().ExactItems()
	return items
}
