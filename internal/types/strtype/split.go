package strtype

import (
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

func emptySeparator() error { return object.ValueError.Errorf("empty separator") }

// split returns the parts between occurrences of sep, or between runs of white
// space if sep is None. It makes at most maxsplit cuts, unless that is -1.
//
//py:method str.split(sep=None, maxsplit=-1)
func split(t *object.Thread, s *object.Str, sep object.Value, limit int) (*object.List, error) {
	return splitFrom(t, s, sep, limit, text.Left)
}

// rsplit splits as split does, but makes its cuts from the end.
//
//py:method str.rsplit(sep=None, maxsplit=-1)
func rsplit(t *object.Thread, s *object.Str, sep object.Value, limit int) (*object.List, error) {
	return splitFrom(t, s, sep, limit, text.Right)
}

func splitFrom(t *object.Thread, s *object.Str, sep object.Value, limit int, from text.Sides) (*object.List, error) {
	var by string
	if given, ok := sep.AsStr(); ok {
		if by = given.Text(); by == "" {
			return nil, emptySeparator()
		}
	} else if !sep.IsNone() {
		return nil, object.TypeError.Errorf("must be str or None, not %s", sep.TypeName())
	}
	return t.Split(s.Value(), s.Text(), alphabet(s), by, limit, from)
}

// splitLines returns the lines, with their line breaks if keepends is true.
//
//py:method str.splitlines(keepends=False)
func splitLines(t *object.Thread, s *object.Str, keepEnds bool) (*object.List, error) {
	return t.SplitLines(s.Value(), s.Text(), alphabet(s), keepEnds)
}

// partition returns what comes before the first sep, sep itself, and what comes
// after. If sep is absent, the last two are empty.
//
//py:method str.partition(sep, /)
func partition(t *object.Thread, s *object.Str, sep object.Value) (*object.Tuple, error) {
	return cut(t, s, sep, text.Left)
}

// rpartition returns what comes before the last sep, sep itself, and what comes
// after. If sep is absent, the first two are empty.
//
//py:method str.rpartition(sep, /)
func rpartition(t *object.Thread, s *object.Str, sep object.Value) (*object.Tuple, error) {
	return cut(t, s, sep, text.Right)
}

func cut(t *object.Thread, s *object.Str, sep object.Value, from text.Sides) (*object.Tuple, error) {
	by, ok := sep.AsStr()
	if !ok {
		return nil, object.TypeError.Errorf("must be str, not %s", sep.TypeName())
	}
	if by.Len() == 0 {
		return nil, emptySeparator()
	}
	whole, empty := s.Text(), object.EmptyStr.Value()
	var at int
	if from == text.Left {
		if at = text.Index(whole, by.Text()); at < 0 {
			return object.NewTuple(s.Value(), empty, empty), nil
		}
	} else if at = text.LastIndex(whole, by.Text()); at < 0 {
		return object.NewTuple(empty, empty, s.Value()), nil
	}
	return t.NewTriple(t.Substring(s, whole[:at]).Value(), sep, t.Substring(s, whole[at+len(by.Text()):]).Value()), nil
}

// join returns the strings of an iterable, with this one between each two.
//
//py:method str.join(iterable, /)
func join(t *object.Thread, s *object.Str, iterable object.Value) (*object.Str, error) {
	if !iterable.IsIterable() {
		return nil, object.TypeError.Errorf("can only join an iterable")
	}
	items, err := t.Items(iterable)
	if err != nil {
		return nil, err
	}
	return t.JoinStrs(s, items)
}

// strip removes white space, or the characters in chars, from both ends.
//
//py:method str.strip(chars=None, /)
func strip(t *object.Thread, s *object.Str, chars object.Value) (*object.Str, error) {
	return trim(t, s, chars, text.Both, "strip")
}

// lstrip removes white space, or the characters in chars, from the start.
//
//py:method str.lstrip(chars=None, /)
func lstrip(t *object.Thread, s *object.Str, chars object.Value) (*object.Str, error) {
	return trim(t, s, chars, text.Left, "lstrip")
}

// rstrip removes white space, or the characters in chars, from the end.
//
//py:method str.rstrip(chars=None, /)
func rstrip(t *object.Thread, s *object.Str, chars object.Value) (*object.Str, error) {
	return trim(t, s, chars, text.Right, "rstrip")
}

func trim(t *object.Thread, s *object.Str, chars object.Value, sides text.Sides, method string) (*object.Str, error) {
	if chars.IsNone() {
		return t.Substring(s, alphabet(s).TrimSpace(s.Text(), sides)), nil
	}
	set, ok := chars.AsStr()
	if !ok {
		return nil, object.TypeError.Errorf("%s arg must be None or str", method)
	}
	return t.Substring(s, alphabet(s).Trim(s.Text(), set.Text(), sides)), nil
}

// removePrefix returns the string without prefix, if it starts with that.
//
//py:method str.removeprefix(prefix, /)
func removePrefix(t *object.Thread, s *object.Str, prefix string) *object.Str {
	return t.Substring(s, strings.TrimPrefix(s.Text(), prefix))
}

// removeSuffix returns the string without suffix, if it ends with that.
//
//py:method str.removesuffix(suffix, /)
func removeSuffix(t *object.Thread, s *object.Str, suffix string) *object.Str {
	return t.Substring(s, strings.TrimSuffix(s.Text(), suffix))
}
