package bytestype

import (
	"math"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

// A window is the part of the receiver between the start and end arguments of a search.
type window struct {
	loan
	start  int
	isVoid bool // start is beyond end, so that not even an empty pattern matches
}

// open leaves a loan for the caller to release, unless it fails.
func (w *window) open(t *object.Thread, self, start, end object.Value) error {
	first, err := t.SliceIndex(start, 0)
	if err != nil {
		return err
	}
	last, err := t.SliceIndex(end, math.MaxInt)
	if err != nil {
		return err
	}
	w.loan = borrow(t, self)
	w.start, last = text.ClampRange(first, last, len(w.data))
	if w.isVoid = w.start > last; !w.isVoid {
		w.data = w.data[w.start:last]
	}
	return nil
}

// search applies an algorithm to a window and a pattern, which is bytes-like or
// one byte's value. It returns the algorithm's result, or -1 for a void window.
func search(t *object.Thread, self, sub, start, end object.Value, algorithm func(data, pattern string) int) (result, windowStart int, err error) {
	if start.IsNull() && sub.Is(object.BytesType) { // no Python code can run, so nothing need be borrowed
		return algorithm(contents(t, self), object.Cast[object.Bytes](sub).Text()), 0, nil
	}
	var w window
	if err := w.open(t, self, start, end); err != nil {
		return -1, 0, err
	}
	defer w.release(t)
	var pattern loan
	switch {
	case sub.HasBuffer():
		pattern, err = borrowArgument(t, sub)
	case sub.HasIndex():
		var b byte
		b, err = toByte(t, sub, "byte")
		pattern.data = string([]byte{b})
	default:
		err = object.TypeError.Errorf("argument should be integer or bytes-like object, not '%s'", sub.TypeName())
	}
	defer pattern.release(t)
	if err != nil || w.isVoid {
		return -1, 0, err
	}
	return algorithm(w.data, pattern.data), w.start, nil
}

func position(offset, windowStart int, err error) (int, error) {
	if offset < 0 {
		return -1, err
	}
	return windowStart + offset, err
}

func mustFind(position int, err error) (int, error) {
	if err == nil && position < 0 {
		err = object.ValueError.Errorf("subsection not found")
	}
	return position, err
}

//py:slot bytes.__contains__
//py:slot bytearray.__contains__
func contains(t *object.Thread, self, item object.Value) (bool, error) {
	own := borrow(t, self)
	defer own.release(t)
	if item.HasIndex() {
		if b, err := toByte(t, item, "byte"); !object.Matches(err, object.TypeError) {
			return strings.IndexByte(own.data, b) >= 0, err
		}
	}
	pattern, err := borrowArgument(t, item)
	defer pattern.release(t)
	return text.Index(own.data, pattern.data) >= 0, err
}

// find returns the lowest index of sub within self[start:end], or -1.
//
//py:method bytes.find(sub, start=?, end=?, /)
//py:method bytearray.find(sub, start=?, end=?, /)
func find(t *object.Thread, self, sub, start, end object.Value) (int, error) {
	return position(search(t, self, sub, start, end, text.Index))
}

// rfind returns the highest index of sub within self[start:end], or -1.
//
//py:method bytes.rfind(sub, start=?, end=?, /)
//py:method bytearray.rfind(sub, start=?, end=?, /)
func rfind(t *object.Thread, self, sub, start, end object.Value) (int, error) {
	return position(search(t, self, sub, start, end, text.LastIndex))
}

// index returns what find does, but raises ValueError if sub is absent.
//
//py:method bytes.index(sub, start=?, end=?, /)
//py:method bytearray.index(sub, start=?, end=?, /)
func index(t *object.Thread, self, sub, start, end object.Value) (int, error) {
	return mustFind(find(t, self, sub, start, end))
}

// rindex returns what rfind does, but raises ValueError if sub is absent.
//
//py:method bytes.rindex(sub, start=?, end=?, /)
//py:method bytearray.rindex(sub, start=?, end=?, /)
func rindex(t *object.Thread, self, sub, start, end object.Value) (int, error) {
	return mustFind(rfind(t, self, sub, start, end))
}

// count returns how often sub occurs in self[start:end], without overlaps.
//
//py:method bytes.count(sub, start=?, end=?, /)
//py:method bytearray.count(sub, start=?, end=?, /)
func count(t *object.Thread, self, sub, start, end object.Value) (int, error) {
	found, _, err := search(t, self, sub, start, end, func(data, pattern string) int { return text.Bytes.Count(data, pattern, -1) })
	return max(found, 0), err
}

// startsWith tells whether self[start:end] starts with prefix, or with any of a tuple of prefixes.
//
//py:method bytes.startswith(prefix, start=?, end=?, /)
//py:method bytearray.startswith(prefix, start=?, end=?, /)
func startsWith(t *object.Thread, self, prefix, start, end object.Value) (bool, error) {
	return hasAffix(t, self, prefix, start, end, "startswith", strings.HasPrefix)
}

// endsWith tells whether self[start:end] ends with suffix, or with any of a tuple of suffixes.
//
//py:method bytes.endswith(suffix, start=?, end=?, /)
//py:method bytearray.endswith(suffix, start=?, end=?, /)
func endsWith(t *object.Thread, self, suffix, start, end object.Value) (bool, error) {
	return hasAffix(t, self, suffix, start, end, "endswith", strings.HasSuffix)
}

func hasAffix(t *object.Thread, self, affixes, start, end object.Value, method string, has func(data, affix string) bool) (bool, error) {
	if start.IsNull() && affixes.Is(object.BytesType) {
		return has(contents(t, self), object.Cast[object.Bytes](affixes).Text()), nil
	}
	var w window
	if err := w.open(t, self, start, end); err != nil {
		return false, err
	}
	defer w.release(t)
	candidates := []object.Value{affixes}
	if tuple, ok := affixes.AsTuple(); ok {
		candidates = tuple.Items()
	} else if !affixes.HasBuffer() {
		return false, object.TypeError.Errorf("%s first arg must be bytes or a tuple of bytes, not %s", method, affixes.TypeName())
	}
	for _, candidate := range candidates {
		affix, err := borrowArgument(t, candidate)
		found := !w.isVoid && has(w.data, affix.data)
		if affix.release(t); found || err != nil {
			return found, err
		} else if err := t.Poll(); err != nil {
			return false, err
		}
	}
	return false, nil
}
