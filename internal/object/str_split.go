package object

import (
	"slices"

	"github.com/krait/krait/internal/text"
)

// These serve str, bytes and bytearray alike: source is the contents of whole.

// Split returns the parts between occurrences of sep, or between runs of white space if that is empty.
// It makes at most limit cuts, from one side.
func (t *Thread) Split(whole Value, source string, alphabet text.Alphabet, sep string, limit int, from text.Sides) (*List, error) {
	if len(source) >= text.ManyParts {
		if err := t.ReserveEach(alphabet.MaxParts(source, sep, limit), text.PartSize); err != nil {
			return nil, err
		}
	}
	parts := t.takeParts()
	switch {
	case sep != "" && from == text.Left:
		parts = text.AppendSplit(parts, source, sep, limit)
	case sep != "":
		parts = text.AppendSplitFromRight(parts, source, sep, limit)
	case from == text.Left:
		parts = alphabet.AppendFields(parts, source, limit)
	default:
		parts = alphabet.AppendFieldsFromRight(parts, source, limit)
	}
	return t.listOfParts(whole, source, parts)
}

// SplitLines returns the lines, with or without their line breaks.
func (t *Thread) SplitLines(whole Value, source string, alphabet text.Alphabet, keepEnds bool) (*List, error) {
	if len(source) >= text.ManyParts {
		if err := t.ReserveEach(alphabet.MaxParts(source, "", -1), text.PartSize); err != nil {
			return nil, err
		}
	}
	return t.listOfParts(whole, source, alphabet.AppendLines(t.takeParts(), source, keepEnds))
}

// takeParts lends an empty slice to split into, until putBackParts.
func (t *Thread) takeParts() (parts []text.Part) {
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

// SpareParts offers a list that came from splitting s, if that is known, for a later call to fill again.
// The caller may still read it, until it runs anything else.
func (t *Thread) SpareParts(s *Str, list *List) {
	if s != nil && len(s.text) <= maxSpareText && list.isInline(list.block) {
		t.spareParts = list
	}
}

func (t *Thread) listOfParts(whole Value, source string, parts []text.Part) (*List, error) {
	if err := t.ReserveEntries(len(parts), wideHeader+WordSize); err != nil {
		return nil, err
	} else if err := t.Reserve(copiedBytes(whole, source, parts)); err != nil {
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
			*block.slot(i) = t.CutText(part, len(part)).Value()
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

// copiedBytes bounds the text that some parts take. To cut one end off a long string copies only that end.
func copiedBytes(whole Value, source string, parts []text.Part) int {
	if len(parts) > 0 && len(source) > maxInlineText && whole.Kind() != KindByteArray {
		for _, end := range [...]text.Part{parts[0], parts[len(parts)-1]} {
			if sharesStorage(source[end.Start:end.End], source) {
				return len(source) - (end.End - end.Start)
			}
		}
	}
	return len(source)
}

// Rejoin returns sep.join(s.split(old, limit)), for an s of fewer than text.ManyParts bytes.
func (t *Thread) Rejoin(s, old, sep *Str, limit int) (*Str, error) {
	parts := text.AppendSplit(t.takeParts(), s.text, old.text, limit)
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
