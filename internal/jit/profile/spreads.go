package profile

import (
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// MaxSpread is the most items, and the most names, that a Spread describes.
const MaxSpread = 8

const maxSpreads = 3

// A Spread is the form of what a * and a ** have unpacked.
type Spread struct {
	Sequence *object.Type // tuple or list, or nil if there was no *
	Length   int
	Names    []object.Value // interned, in order
}

func (s *Site) recordSpread(op regcode.Op, values []object.Value) (changed bool) {
	var sequence, keywords object.Value
	switch op {
	case regcode.CallSpread:
		sequence, keywords = values[1], values[2]
	case regcode.ListExtend:
		sequence = values[1]
	case regcode.DictUpdate, regcode.DictMerge:
		keywords = values[1]
	default:
		return false
	}
	spread, ok := spreadOf(sequence, keywords)
	switch {
	case s.ManySpreads || ok && slices.ContainsFunc(s.Spreads, func(other Spread) bool {
		return other.Sequence == spread.Sequence && other.Length == spread.Length && slices.Equal(other.Names, spread.Names)
	}):
		return false
	case ok && len(s.Spreads) < maxSpreads:
		s.Spreads = append(s.Spreads, spread)
	default:
		s.Spreads, s.ManySpreads = nil, true
	}
	return true
}

func spreadOf(sequence, keywords object.Value) (s Spread, ok bool) {
	if !sequence.IsNull() {
		items, exact := sequence.ExactItems()
		if s.Sequence, s.Length = sequence.Type(), len(items); !exact || s.Length > MaxSpread {
			return s, false
		}
	}
	if keywords.IsNull() {
		return s, true
	}
	d := object.Cast[object.Dict](keywords)
	if !keywords.Is(object.DictType) || d.Len() > MaxSpread || d.End() != d.Len() {
		return s, false
	}
	for name := range d.All {
		if s.Names = append(s.Names, name); !name.Is(object.StrType) || !object.Cast[object.Str](name).IsInterned() {
			return s, false
		}
	}
	return s, true
}

// IsPartial reports whether a class is functools.partial itself.
func IsPartial(typ *object.Type) bool {
	return !typ.IsHeap() && typ.MessageName() == "functools.partial"
}

func (o *Operand) recordPartial(p *object.Partial) (changed bool) {
	if o.Partial == nil {
		o.Partial = new(Site)
	}
	before := o.Partial.Version
	if !IsPartial(p.Function.Type()) { // which may even be p
		o.Partial.record(regcode.CallSpread, []object.Value{p.Function, p.Args.Value(), p.Keywords.Value()})
	}
	return o.Partial.Version != before
}
