package strtype

import (
	"math"
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

// replace returns a copy with occurrences of old replaced by new: the first
// count of them, or all if count is -1.
//
//py:method str.replace(old, new, /, count=-1)
func replace(t *object.Thread, s, old, with *object.Str, limit int) (*object.Str, error) {
	found := alphabet(s).Count(s.Text(), old.Text(), limit)
	if found == 0 || old.Equal(with) {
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

// translate looks up each character's code in table, and replaces the character
// by the code or string found. None deletes it, and a LookupError keeps it.
//
//py:method str.translate(table, /)
func translate(t *object.Thread, s *object.Str, table object.Value) (*object.Str, error) {
	if err := t.Reserve(len(s.Text())); err != nil {
		return nil, err
	}
	// The last answer for each residue of a code spares most lookups.
	var recent [128]struct{ complement, mapped rune }
	var ascii [128]byte // the same for ASCII that stays ASCII; zero for the rest
	out := slices.Grow(object.ScratchBytes.Take(t), len(s.Text()))
	for rest := s.Text(); ; {
		plain, room := 0, out[len(out):cap(out)]
		for ; plain < min(len(rest), len(room)) && rest[plain] < 128 && ascii[rest[plain]] != 0; plain++ {
			room[plain] = ascii[rest[plain]]
		}
		out, rest = out[:len(out)+plain], rest[plain:]
		if rest == "" {
			return t.FinishStr(out), nil
		}
		r, size := text.DecodeRune(rest)
		rest = rest[size:]
		entry := &recent[r&127]
		if entry.complement != ^r {
			mapped, several, err := translation(t, table, r)
			if err != nil {
				return nil, err
			}
			if several != "" {
				out = append(out, several...)
				continue
			}
			if entry.complement, entry.mapped = ^r, mapped; uint32(r|mapped) < 128 {
				ascii[r] = byte(mapped)
			}
		}
		if entry.mapped != deleted {
			out = text.AppendRune(out, entry.mapped)
		}
	}
}

const deleted = -1

// translation returns the one character, or the several, that r becomes.
func translation(t *object.Thread, table object.Value, r rune) (mapped rune, several string, err error) {
	value, err := t.LookupItem(table, object.Int(int(r)))
	if err != nil || value.IsNull() {
		return r, "", object.Suppress(err, object.LookupError)
	}
	s, isStr := value.AsStr()
	switch {
	case value.IsNone() || isStr && s.Len() == 0:
		return deleted, "", nil
	case isStr && s.Len() == 1:
		mapped, _ = text.DecodeRune(s.Text())
		return mapped, "", nil
	case isStr:
		return 0, s.Text(), t.Reserve(len(s.Text()))
	case !value.IsInt():
		return 0, "", object.TypeError.Errorf("character mapping must return integer, None or str")
	}
	if code, fits := value.AsInt(); fits && uint(code) <= text.MaxRune {
		return rune(code), "", nil
	}
	return 0, "", object.ValueError.Errorf("character mapping must be in range(0x110000)")
}

// makeTranslation returns a table for translate: from a dict whose keys are
// characters or codes, or mapping each character of x to the one at the same
// place in y and deleting those in z.
//
//py:staticmethod str.maketrans(x, y=?, z=?, /)
func makeTranslation(t *object.Thread, x object.Value, to, remove *object.Str) (*object.Dict, error) {
	if to == nil {
		return translationFromDict(t, x)
	}
	from, ok := x.AsStr()
	if !ok {
		return nil, object.TypeError.Errorf("first maketrans argument must be a string if there is a second argument")
	}
	if from.Len() != to.Len() {
		return nil, object.ValueError.Errorf("the first two maketrans arguments must have equal length")
	}
	table := object.NewDictWithRoom(min(from.Len(), 128))
	for i := range from.Len() {
		if err := table.Set(t, codeAt(from, i), codeAt(to, i)); err != nil {
			return nil, err
		}
	}
	for i := 0; remove != nil && i < remove.Len(); i++ {
		if err := table.Set(t, codeAt(remove, i), object.None); err != nil {
			return nil, err
		}
	}
	return table, nil
}

func codeAt(s *object.Str, i int) object.Value {
	r, _ := text.DecodeRune(s.Text()[s.Offset(i):])
	return object.Int(int(r))
}

func translationFromDict(t *object.Thread, source object.Value) (*object.Dict, error) {
	if !source.Is(object.DictType) {
		return nil, object.TypeError.Errorf("if you give only one argument to maketrans it must be a dict")
	}
	table := object.NewDict()
	for key, value := range object.Cast[object.Dict](source).All {
		if s, ok := key.AsStr(); ok {
			if s.Len() != 1 {
				return nil, object.ValueError.Errorf("string keys in translate table must be of length 1")
			}
			key = codeAt(s, 0)
		} else if !key.IsInt() {
			return nil, object.TypeError.Errorf("keys in translate table must be strings or integers")
		}
		if err := table.Set(t, key, value); err != nil {
			return nil, err
		}
	}
	return table, nil
}
