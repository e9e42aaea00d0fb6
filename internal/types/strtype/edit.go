package strtype

import (
	"math"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

// replace returns a copy with occurrences of old replaced by new: the first
// count of them, or all if count is -1.
//
//py:method str.replace(old, new, /, count=-1)
func replace(t *object.Thread, s, old, with *object.Str, limit int) (*object.Str, error) {
	if text.Index(s.Text(), old.Text()) < 0 || old.Equal(with) {
		return s.Exact(), nil
	}
	// Splitting and joining searches only once, but takes memory for each part. A swap of bytes needs no search.
	if old.Len() > 0 && len(s.Text()) < text.ManyParts && (len(old.Text()) != 1 || len(with.Text()) != 1) {
		return t.Rejoin(s, old, with, limit)
	}
	found := alphabet(s).Count(s.Text(), old.Text(), limit)
	if found == 0 {
		return s.Exact(), nil
	}
	if err := t.ReserveEach(found, len(with.Text())); err != nil {
		return nil, err
	}
	if err := t.Reserve(len(s.Text())); err != nil {
		return nil, err
	}
	result, data := t.AllocStr(len(s.Text())+found*(len(with.Text())-len(old.Text())), s.Len()+found*(with.Len()-old.Len()))
	alphabet(s).AppendReplace(data[:0], s.Text(), old.Text(), with.Text(), found, found != limit)
	return result, nil
}

// A fillChar is the argument that says what to pad with.
type fillChar struct{ *object.Str }

func (fill *fillChar) FromPython(_ *object.Thread, v object.Value) error {
	var ok bool
	if fill.Str, ok = v.AsStr(); !ok {
		return object.TypeError.Errorf("The fill character must be a unicode character, not %s", v.TypeName())
	}
	if fill.Len() != 1 {
		return object.TypeError.Errorf("The fill character must be exactly one character long")
	}
	return nil
}

// ljust pads the string on the right, to the given width.
//
//py:method str.ljust(width, fillchar=' ', /)
func ljust(t *object.Thread, s *object.Str, width int, fill fillChar) (*object.Str, error) {
	return pad(t, s, width, fill.Text(), text.Right)
}

// rjust pads the string on the left, to the given width.
//
//py:method str.rjust(width, fillchar=' ', /)
func rjust(t *object.Thread, s *object.Str, width int, fill fillChar) (*object.Str, error) {
	return pad(t, s, width, fill.Text(), text.Left)
}

// center pads the string on both sides, to the given width.
//
//py:method str.center(width, fillchar=' ', /)
func center(t *object.Thread, s *object.Str, width int, fill fillChar) (*object.Str, error) {
	return pad(t, s, width, fill.Text(), text.Both)
}

func pad(t *object.Thread, s *object.Str, width int, fill string, sides text.Sides) (*object.Str, error) {
	if width <= s.Len() {
		return s.Exact(), nil
	}
	if err := t.ReserveEach(width, len(fill)); err != nil {
		return nil, err
	}
	left, right := text.Padding(s.Len(), width, sides)
	result, data := t.AllocStr(len(s.Text())+(left+right)*len(fill), width)
	text.AppendPadded(data[:0], s.Text(), fill, left, right)
	return result, nil
}

// zfill pads the string with zeros on the left, after any sign, to the given width.
//
//py:method str.zfill(width, /)
func zfill(t *object.Thread, s *object.Str, width int) (*object.Str, error) {
	if width <= s.Len() {
		return s.Exact(), nil
	}
	if err := t.Reserve(width); err != nil {
		return nil, err
	}
	result, data := t.AllocStr(len(s.Text())+width-s.Len(), width)
	text.AppendZeroPadded(data[:0], s.Text(), width-s.Len())
	return result, nil
}

// expandTabs replaces each tab by spaces, up to the next multiple of tabsize columns.
//
//py:method str.expandtabs(tabsize=8)
func expandTabs(t *object.Thread, s *object.Str, tabSize int32) (*object.Str, error) {
	if text.Index(s.Text(), "\t") < 0 {
		return s.Exact(), nil
	}
	size := alphabet(s).ExpandedSize(s.Text(), int(tabSize))
	if size == math.MaxInt {
		return nil, object.OverflowError.Errorf("new string is too long")
	}
	if err := t.Reserve(size); err != nil {
		return nil, err
	}
	return derived(s, alphabet(s).ExpandTabs(s.Text(), int(tabSize))), nil
}
