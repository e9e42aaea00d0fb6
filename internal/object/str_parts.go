package object

import (
	"slices"

	"github.com/krait/krait/internal/text"
)

// SliceStr is [Str.Slice], but faster.
func (t *Thread) SliceStr(s *Str, start, end int) *Str {
	from, to := start, end
	if !s.IsASCII() {
		from, to = s.wideOffset(start), s.wideOffset(end)
	}
	if to-from > maxCarvedText || to-from == len(s.text) {
		return s.sub(s.text[from:to], end-start)
	}
	return t.CopyText(s.text[from:to], end-start)
}

// Substring is [Str.Substring], but faster.
func (t *Thread) Substring(s *Str, part string) *Str {
	length := len(part)
	if !s.IsASCII() {
		length = text.RuneCount(part)
	}
	if len(part) > maxCarvedText || len(part) == len(s.text) {
		return s.sub(part, length)
	}
	return t.CopyText(part, length)
}

// SliceBytes returns the bytes from start to end, which must be in range.
func (t *Thread) SliceBytes(b *Bytes, start, end int) (*Bytes, error) {
	if end-start == 1 {
		return &singleBytes[b.data[start]], nil
	} else if err := t.Reserve(end - start); err != nil {
		return nil, err
	}
	return t.Subbytes(b, b.data[start:end]), nil
}

// Subbytes returns part, which was cut from b.
func (t *Thread) Subbytes(b *Bytes, part string) *Bytes {
	if len(part) == len(b.data) && b.shape == &BytesType.root {
		return b
	} else if sharesStorage(part, b.data) {
		return BytesFromString(part)
	}
	return t.CopyData(part)
}

// TakeParts lends an empty slice to split into, which ListOfParts or JoinParts takes back.
func (t *Thread) TakeParts() (parts []text.Part) {
	parts, t.parts = t.parts, nil
	return parts
}

func (t *Thread) putBackParts(parts []text.Part) {
	if isKeepable(parts) {
		t.parts = parts[:0]
	}
}

// A spare list must not keep much alive, nor waste much room if it is used for a list that is kept.
const maxSpareText, maxSpareRoom = 1024, 4

// SpareParts offers a list that came from splitting s for a later call to fill again. The caller may
// still read it, until it runs anything else.
func (t *Thread) SpareParts(s *Str, list *List) {
	if len(s.text) <= maxSpareText && list.isInline(list.block) {
		t.spareParts = list
	}
}

// ListOfParts returns a list of the parts of source, which is the contents of a str, bytes or bytearray.
func (t *Thread) ListOfParts(whole Value, source string, parts []text.Part) (*List, error) {
	if err := t.ReserveEntries(len(parts), wideHeader+WordSize); err != nil {
		return nil, err
	} else if err := t.Reserve(len(source)); err != nil {
		return nil, err
	}
	list := t.spareParts
	if list != nil && len(parts) <= list.Cap() && len(parts) >= list.Cap()-maxSpareRoom {
		t.spareParts = nil
		list.block.truncate(min(len(parts), list.Len()))
	} else if list = allocList(len(parts), false); len(parts) == 0 {
		return list, nil
	}
	block, kind := list.block, whole.Kind()
	isPlain := kind == KindStr && Cast[Str](whole).IsASCII() && len(parts) > 1
	for i, bounds := range parts {
		switch part := source[bounds.Start:bounds.End]; {
		case isPlain && len(part) <= maxInlineText:
			*block.slot(i) = t.CopyText(part, len(part)).Value()
		case kind == KindStr:
			*block.slot(i) = t.Substring(Cast[Str](whole), part).Value()
		case kind == KindBytes:
			*block.slot(i) = t.Subbytes(Cast[Bytes](whole), part).Value()
		default:
			*block.slot(i) = NewByteArray(append(MakeBytes(len(part))[:0], part...)).Value()
		}
	}
	block.length.n = uint32(len(parts))
	t.putBackParts(parts)
	return list, nil
}

// JoinParts returns s with a new separator between its parts, in place of the old one at which it was split.
func (t *Thread) JoinParts(s *Str, parts []text.Part, old, sep *Str) (*Str, error) {
	defer t.putBackParts(parts)
	cuts := len(parts) - 1
	if cuts == 0 {
		return s.Exact(), nil
	} else if err := t.Reserve(len(s.text) + cuts*len(sep.text)); err != nil {
		return nil, err
	}
	draft := t.Draft(len(s.text)+cuts*(len(sep.text)-len(old.text)), s.Len()+cuts*(sep.Len()-old.Len()))
	for i, part := range slices.Backward(parts) {
		if draft.Prepend(s.text[part.Start:part.End]); i > 0 && sep.text != "" {
			draft.Prepend(sep.text)
		}
	}
	return draft.Str(), nil
}
