package strtype

import (
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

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
	var ascii [256]byte // the same for ASCII that stays ASCII; zero for the rest
	out := slices.Grow(object.ScratchBytes.Take(t), len(s.Text()))
	for rest := s.Text(); ; {
		plain, room := 0, out[len(out):cap(out)]
		for run := rest[:min(len(rest), len(room))]; plain < len(run) && ascii[run[plain]] != 0; plain++ {
			room[plain] = ascii[run[plain]]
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
	return object.Int(s.CodeAt(i))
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
