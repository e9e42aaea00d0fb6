package object

import (
	"slices"
	"unsafe"
)

// A Draft is a str or a bytes object that is being put together from pieces, the last first.
type Draft struct {
	memory       unsafe.Pointer
	size, length int
	unfilled     int
}

// Draft makes room for size bytes, which will be length characters. For a bytes object the two are equal.
func (t *Thread) Draft(size, length int) Draft {
	if size <= maxCarvedText {
		return Draft{t.strings.carve(inlineStrSize(size, length)), size, length, size}
	}
	return Draft{allocScalars(inlineStrSize(size, length) / WordSize), size, length, size}
}

// Prepend puts a piece before those that the draft has.
func (d *Draft) Prepend(piece string) {
	end := headerSize(d.size, d.length) + d.unfilled
	if d.unfilled -= len(piece); d.unfilled < 0 {
		panic("object: a draft is overfilled")
	} else if MayCopyBlindly(piece) {
		CopyBlindly(d.memory, end, piece)
	} else if piece != "" {
		copy(unsafe.Slice((*byte)(unsafe.Add(d.memory, end-len(piece))), len(piece)), piece)
	}
}

// Join fills the draft with some items, all strs or all bytes objects, with sep between each two.
func (d *Draft) Join(sep string, items []Value) {
	header := headerSize(d.size, d.length)
	for i, item := range slices.Backward(items) {
		piece := Cast[Bytes](item).data
		if i > 0 && len(sep) <= 1 && len(piece) < d.unfilled && MayCopyBlindly(piece) {
			// The usual case is spelled out, to spare it two calls.
			CopyBlindly(d.memory, header+d.unfilled, piece)
			if d.unfilled -= len(piece) + len(sep); sep != "" {
				*(*byte)(unsafe.Add(d.memory, header+d.unfilled)) = sep[0]
			}
		} else if d.Prepend(piece); i > 0 {
			d.Prepend(sep)
		}
	}
}

// Str finishes a full draft.
func (d *Draft) Str() *Str {
	if d.size == 0 {
		return EmptyStr
	}
	s, _ := initInlineStr(d.memory, d.size, d.length)
	if d.size == 1 || d.size != d.length && d.size > maxInlineText {
		return NewStrOfLength(s.text, d.length)
	}
	return s
}

// Bytes finishes a full draft.
func (d *Draft) Bytes() *Bytes {
	if d.size == 0 {
		return EmptyBytes
	}
	putHeader(d.memory, &BytesType.root, strHeader, d.size, 0)
	return (*Bytes)(d.memory)
}

// ConcatBytes returns a + b.
func (t *Thread) ConcatBytes(a, b *Bytes) (*Bytes, error) {
	size := len(a.data) + len(b.data)
	switch {
	case len(b.data) == 0:
		return a, nil
	case len(a.data) == 0:
		return b, nil
	}
	if err := t.Reserve(size); err != nil {
		return nil, err
	}
	draft := t.Draft(size, size)
	draft.Prepend(b.data)
	draft.Prepend(a.data)
	return draft.Bytes(), nil
}

// JoinStrs returns sep.join(items).
func (t *Thread) JoinStrs(sep *Str, items []Value) (*Str, error) {
	size, length := len(sep.text)*(len(items)-1), sep.Len()*(len(items)-1)
	for i, item := range items {
		piece, ok := item.AsStr()
		if !ok {
			return nil, TypeError.Errorf("sequence item %d: expected str instance, %s found", i, item.TypeName())
		}
		size, length = size+len(piece.text), length+piece.Len()
	}
	if len(items) == 0 {
		return EmptyStr, nil
	} else if len(items) == 1 {
		return Cast[Str](items[0]).Exact(), nil
	} else if err := t.Reserve(size); err != nil {
		return nil, err
	}
	draft := t.Draft(size, length)
	draft.Join(sep.text, items)
	return draft.Str(), nil
}
