package strtype

import (
	"math"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

// A window is the part of a string between the start and end arguments of a search.
type window struct {
	text       string
	start, end int // in characters; nothing matches if start is beyond end
}

func (w *window) open(t *object.Thread, s *object.Str, start, end object.Value) (err error) {
	if start.IsNull() {
		w.text, w.end = s.Text(), s.Len()
		return nil
	}
	if w.start, err = t.SliceIndex(start, 0); err != nil {
		return err
	}
	if w.end, err = t.SliceIndex(end, math.MaxInt); err != nil {
		return err
	}
	if w.start, w.end = text.ClampRange(w.start, w.end, s.Len()); w.start <= w.end {
		w.text = s.Text()[s.Offset(w.start):s.Offset(w.end)]
	}
	return nil
}

//py:slot str.__contains__
func contains(s *object.Str, item object.Value) (bool, error) {
	sub, ok := item.AsStr()
	if !ok {
		return false, object.TypeError.Errorf("'in <string>' requires string as left operand, not %s", item.TypeName())
	}
	return text.Index(s.Text(), sub.Text()) >= 0, nil
}

// find returns the lowest index of sub within self[start:end], or -1.
//
//py:method str.find(sub, start=?, end=?, /)
func find(t *object.Thread, s *object.Str, sub string, start, end object.Value) (int, error) {
	var w window
	if err := w.open(t, s, start, end); err != nil || w.start > w.end {
		return -1, err
	}
	if offset := text.Index(w.text, sub); offset >= 0 {
		return w.start + alphabet(s).Len(w.text[:offset]), nil
	}
	return -1, nil
}

// rfind returns the highest index of sub within self[start:end], or -1.
//
//py:method str.rfind(sub, start=?, end=?, /)
func rfind(t *object.Thread, s *object.Str, sub string, start, end object.Value) (int, error) {
	var w window
	if err := w.open(t, s, start, end); err != nil || w.start > w.end {
		return -1, err
	}
	if offset := text.LastIndex(w.text, sub); offset >= 0 {
		return w.end - alphabet(s).Len(w.text[offset:]), nil
	}
	return -1, nil
}

// index returns what find does, but raises ValueError if sub is absent.
//
//py:method str.index(sub, start=?, end=?, /)
func index(t *object.Thread, s *object.Str, sub string, start, end object.Value) (int, error) {
	return mustFind(find(t, s, sub, start, end))
}

// rindex returns what rfind does, but raises ValueError if sub is absent.
//
//py:method str.rindex(sub, start=?, end=?, /)
func rindex(t *object.Thread, s *object.Str, sub string, start, end object.Value) (int, error) {
	return mustFind(rfind(t, s, sub, start, end))
}

func mustFind(position int, err error) (int, error) {
	if err == nil && position < 0 {
		err = object.ValueError.Errorf("substring not found")
	}
	return position, err
}

// count returns how often sub occurs in self[start:end], without overlaps.
//
//py:method str.count(sub, start=?, end=?, /)
func count(t *object.Thread, s *object.Str, sub string, start, end object.Value) (int, error) {
	var w window
	if err := w.open(t, s, start, end); err != nil || w.start > w.end {
		return 0, err
	}
	return alphabet(s).Count(w.text, sub, -1), nil
}

// startsWith tells whether self[start:end] starts with prefix, or with any of a tuple of prefixes.
//
//py:method str.startswith(prefix, start=?, end=?, /)
func startsWith(t *object.Thread, s *object.Str, prefix, start, end object.Value) (bool, error) {
	if only, ok := prefix.AsStr(); ok && start.IsNull() {
		return strings.HasPrefix(s.Text(), only.Text()), nil
	}
	return hasAffix(t, s, prefix, start, end, "startswith", strings.HasPrefix)
}

// endsWith tells whether self[start:end] ends with suffix, or with any of a tuple of suffixes.
//
//py:method str.endswith(suffix, start=?, end=?, /)
func endsWith(t *object.Thread, s *object.Str, suffix, start, end object.Value) (bool, error) {
	if only, ok := suffix.AsStr(); ok && start.IsNull() {
		return strings.HasSuffix(s.Text(), only.Text()), nil
	}
	return hasAffix(t, s, suffix, start, end, "endswith", strings.HasSuffix)
}

func hasAffix(t *object.Thread, s *object.Str, affixes, start, end object.Value, method string, has func(s, affix string) bool) (bool, error) {
	var w window
	if err := w.open(t, s, start, end); err != nil {
		return false, err
	}
	if affix, ok := affixes.AsStr(); ok {
		return w.start <= w.end && has(w.text, affix.Text()), nil
	}
	tuple, ok := affixes.AsTuple()
	if !ok {
		return false, object.TypeError.Errorf("%s first arg must be str or a tuple of str, not %s", method, affixes.TypeName())
	}
	for _, item := range tuple.Items() {
		affix, ok := item.AsStr()
		if !ok {
			return false, object.TypeError.Errorf("tuple for %s must only contain str, not %s", method, item.TypeName())
		}
		if w.start <= w.end && has(w.text, affix.Text()) {
			return true, nil
		} else if err := t.Poll(); err != nil {
			return false, err
		}
	}
	return false, nil
}
