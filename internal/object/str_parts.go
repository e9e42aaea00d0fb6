package object

import "github.com/krait/krait/internal/text"

// SliceStr is [Str.Slice], but faster.
func (t *Thread) SliceStr(s *Str, start, end int) *Str {
	from, to := start, end
	if !s.IsASCII() {
		from, to = s.wideOffset(start), s.wideOffset(end)
	}
	if to-from > maxCarvedText || to-from == len(s.text) {
		return s.sub(s.text[from:to], end-start)
	}
	return t.CutText(s.text[from:to], end-start)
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
	return t.CutText(part, length)
}

// SliceBytes returns the bytes from start to end, which must be in range.
func (t *Thread) SliceBytes(b *Bytes, start, end int) (*Bytes, error) {
	if end-start == 1 {
		return &singleBytes[b.data[start]], nil
	} else if err := t.ReservePart(b.data[start:end], b.data); err != nil {
		return nil, err
	}
	return t.Subbytes(b, b.data[start:end]), nil
}

// ReservePart is Reserve for a part of a str or of bytes, which takes nothing if it shares the storage of the whole.
func (t *Thread) ReservePart(part, whole string) error {
	if sharesStorage(part, whole) {
		return nil
	}
	return t.Reserve(len(part))
}

// Subbytes returns part, which was cut from b.
func (t *Thread) Subbytes(b *Bytes, part string) *Bytes {
	if len(part) == len(b.data) && b.shape == &BytesType.root {
		return b
	} else if sharesStorage(part, b.data) {
		return BytesFromString(part)
	}
	return t.cutData(part)
}
