package object

import (
	"unsafe"

	"github.com/krait/krait/internal/heap"
)

// Programs make many dicts with the same names for keys: from a display, or by zipping a header
// with each row. A copy of a finished table is quicker than entering the keys again.

// A KeyTemplate is a table of distinct plain strs, without values. It never changes.
type KeyTemplate dictTable

// maxTemplateKeys bounds what a thread keeps alive, and what a dict takes without a Reserve.
const maxTemplateKeys = 64

// NewKeyTemplate returns nil unless the keys are a few distinct plain strs.
func NewKeyTemplate(keys []Value) *KeyTemplate {
	if len(keys) == 0 || len(keys) > maxTemplateKeys {
		return nil
	}
	table := newDictTable(len(keys))
	for _, key := range keys {
		name := Cast[Str](key)
		if !key.Is(StrType) || table.findStr(name, name.Hash()) != nil {
			return nil
		}
		table.add(name.Hash(), key, Null)
	}
	return (*KeyTemplate)(table)
}

// Dict returns a dict of the keys, with one value for each.
func (template *KeyTemplate) Dict(values []Value) *Dict {
	return heap.Copy(Dict{Object: Object{&DictType.root}, table: template.filled(values), size: template.used})
}

func (template *KeyTemplate) filled(values []Value) *dictTable {
	table := newDictTable(len(template.entries))
	for i, value := range values[:template.used] {
		from, to := (*dictTable)(template).entry(i), table.entry(i)
		to.hash, to.key, to.value = from.hash, from.key, value
	}
	if template.index != nil {
		copy(unsafe.Slice(table.index, table.mask+1), unsafe.Slice(template.index, template.mask+1))
	}
	table.tags, table.used = template.tags, template.used
	return table
}

func (template *KeyTemplate) hasKeys(keys []Value) bool {
	if template == nil || int(template.used) != len(keys) {
		return false
	}
	for i, key := range keys {
		if (*dictTable)(template).entry(i).key != key {
			return false
		}
	}
	return true
}

// zipHistory is what a thread remembers of the keys that it zipped last.
type zipHistory struct {
	address  uint64 // of their sequence; a mere hint, which must keep nothing alive
	template *KeyTemplate
}

var zipHistories = NewState[zipHistory]()

// AddZipped fills an empty dict from a zip of two lists or tuples, if the keys are those of the time
// before. Either way the caller goes on to take what the iterator has left.
func (d *Dict) AddZipped(t *Thread, iterator Value) {
	if !iterator.Is(ZipType) || d.table != emptyTable || d.bindings != nil || t.Shared {
		return
	}
	sources := Cast[Zip](iterator).Sources
	if sources.Len() != 2 || sources.At(0) == sources.At(1) {
		return
	}
	keys, values := unstartedItems(sources.At(0)), unstartedItems(sources.At(1))
	if len(keys) == 0 || len(values) < len(keys) {
		return
	}
	left, right := Cast[sequenceIterator](sources.At(0)), Cast[sequenceIterator](sources.At(1))
	history := zipHistories.OfThread(t)
	if history.template.hasKeys(keys) {
		d.table, d.size = history.template.filled(values), uint32(len(keys))
		left.index, right.index = len(keys), len(keys)
	} else if address := left.sequence.Bits(); address != history.address {
		*history = zipHistory{address: address}
	} else if keys[0].Is(StrType) {
		*history = zipHistory{template: NewKeyTemplate(keys)}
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
