package bytestype

import (
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

func emptySeparator() error { return object.ValueError.Errorf("empty separator") }

// split returns the parts between occurrences of sep, or between runs of white
// space if sep is None. It makes at most maxsplit cuts, unless that is -1.
//
//py:method bytes.split(sep=None, maxsplit=-1)
//py:method bytearray.split(sep=None, maxsplit=-1)
func split(t *object.Thread, self, sep object.Value, limit int) (*object.List, error) {
	return splitFrom(t, self, sep, limit, text.Left)
}

// rsplit splits as split does, but makes its cuts from the end.
//
//py:method bytes.rsplit(sep=None, maxsplit=-1)
//py:method bytearray.rsplit(sep=None, maxsplit=-1)
func rsplit(t *object.Thread, self, sep object.Value, limit int) (*object.List, error) {
	return splitFrom(t, self, sep, limit, text.Right)
}

func splitFrom(t *object.Thread, self, sep object.Value, limit int, from text.Sides) (*object.List, error) {
	own := borrow(t, self)
	defer own.release(t)
	if sep.IsNone() {
		return t.Split(self, own.data, text.Bytes, "", limit, from)
	}
	by, err := borrowArgument(t, sep)
	if err != nil {
		return nil, err
	}
	defer by.release(t)
	if by.data == "" {
		return nil, emptySeparator()
	}
	return t.Split(self, own.data, text.Bytes, by.data, limit, from)
}

// splitLines returns the lines, with their line breaks if keepends is true.
//
//py:method bytes.splitlines(keepends=False)
//py:method bytearray.splitlines(keepends=False)
func splitLines(t *object.Thread, self object.Value, keepEnds bool) (*object.List, error) {
	return t.SplitLines(self, contents(t, self), text.Bytes, keepEnds)
}

// partition returns what comes before the first sep, sep itself, and what comes
// after. If sep is absent, the last two are empty.
//
//py:method bytes.partition(sep, /)
//py:method bytearray.partition(sep, /)
func partition(t *object.Thread, self object.Value, sep []byte) (*object.Tuple, error) {
	data := contents(t, self)
	if at := text.Index(data, text.View(sep)); at >= 0 {
		return cut(t, self, data, at, at+len(sep), sep)
	}
	return cut(t, self, data, len(data), len(data), sep)
}

// rpartition returns what comes before the last sep, sep itself, and what comes
// after. If sep is absent, the first two are empty.
//
//py:method bytes.rpartition(sep, /)
//py:method bytearray.rpartition(sep, /)
func rpartition(t *object.Thread, self object.Value, sep []byte) (*object.Tuple, error) {
	data := contents(t, self)
	if at := text.LastIndex(data, text.View(sep)); at >= 0 {
		return cut(t, self, data, at, at+len(sep), sep)
	}
	return cut(t, self, data, 0, 0, sep)
}

func cut(t *object.Thread, self object.Value, data string, start, end int, sep []byte) (_ *object.Tuple, err error) {
	if len(sep) == 0 {
		return nil, emptySeparator()
	}
	var items [3]object.Value
	for i, part := range [...]string{data[:start], data[start:end], data[end:]} {
		if items[i], err = partOf(t, self, part); err != nil {
			return nil, err
		}
	}
	return t.NewTriple(items[0], items[1], items[2]), nil
}

// join returns the bytes-like objects of an iterable, with these bytes between each two.
//
//py:method bytes.join(iterable_of_bytes, /)
//py:method bytearray.join(iterable_of_bytes, /)
func join(t *object.Thread, self, iterable object.Value) (object.Value, error) {
	if !iterable.IsIterable() {
		return object.Null, object.TypeError.Errorf("can only join an iterable")
	}
	own := borrow(t, self)
	defer own.release(t)
	sep := own.data
	items, err := t.Items(iterable)
	if err != nil {
		return object.Null, err
	}
	if size, ok := sizeOfPlainBytes(items); ok && !isArray(self) {
		if len(items) == 1 {
			return items[0], nil
		}
		size += len(sep) * max(len(items)-1, 0)
		if err := t.Reserve(size); err != nil {
			return object.Null, err
		}
		draft := t.Draft(size, size)
		draft.Join(sep, items)
		return draft.Bytes().Value(), nil
	}
	return joinBuffers(t, self, sep, iterable, items)
}

// sizeOfPlainBytes returns the total size of some items, if they are all exactly bytes.
func sizeOfPlainBytes(items []object.Value) (size int, ok bool) {
	for _, item := range items {
		if !item.Is(object.BytesType) {
			return 0, false
		}
		size += object.Cast[object.Bytes](item).Len()
	}
	return size, true
}

func joinBuffers(t *object.Thread, self object.Value, sep string, iterable object.Value, items []object.Value) (object.Value, error) {
	parts, size := make([]string, 0, len(items)), len(sep)*max(len(items)-1, 0)
	for i, item := range items {
		part, ok := item.ByteView(t)
		if !ok {
			borrowed, err := borrowArgument(t, item)
			if err != nil {
				return object.Null, object.TypeError.Errorf("sequence item %d: expected a bytes-like object, %s found", i, item.TypeName())
			}
			defer borrowed.release(t)
			part = borrowed.data
			if now, isList := iterable.ExactItems(); isList && len(now) != len(items) {
				return object.Null, object.RuntimeError.Errorf("sequence changed size during iteration")
			}
		}
		parts, size = append(parts, part), size+len(part)
	}
	result, data, err := allocLike(t, self, size)
	if err != nil {
		return object.Null, err
	}
	for i, part := range parts {
		if i > 0 {
			data = text.Put(data, sep)
		}
		data = text.Put(data, part)
	}
	return result, nil
}

// strip removes white space, or the given bytes, from both ends.
//
//py:method bytes.strip(bytes=None, /)
//py:method bytearray.strip(bytes=None, /)
func strip(t *object.Thread, self, set object.Value) (object.Value, error) {
	return trim(t, self, set, text.Both)
}

// lstrip removes white space, or the given bytes, from the start.
//
//py:method bytes.lstrip(bytes=None, /)
//py:method bytearray.lstrip(bytes=None, /)
func lstrip(t *object.Thread, self, set object.Value) (object.Value, error) {
	return trim(t, self, set, text.Left)
}

// rstrip removes white space, or the given bytes, from the end.
//
//py:method bytes.rstrip(bytes=None, /)
//py:method bytearray.rstrip(bytes=None, /)
func rstrip(t *object.Thread, self, set object.Value) (object.Value, error) {
	return trim(t, self, set, text.Right)
}

func trim(t *object.Thread, self, set object.Value, sides text.Sides) (object.Value, error) {
	if set.IsNone() {
		return partOf(t, self, text.Bytes.TrimSpace(contents(t, self), sides))
	}
	borrowed, err := borrowArgument(t, set)
	if err != nil {
		return object.Null, err
	}
	defer borrowed.release(t)
	return partOf(t, self, text.Bytes.Trim(contents(t, self), borrowed.data, sides))
}

// removePrefix returns the bytes without prefix, if they start with that.
//
//py:method bytes.removeprefix(prefix, /)
//py:method bytearray.removeprefix(prefix, /)
func removePrefix(t *object.Thread, self object.Value, prefix []byte) (object.Value, error) {
	return partOf(t, self, strings.TrimPrefix(contents(t, self), text.View(prefix)))
}

// removeSuffix returns the bytes without suffix, if they end with that.
//
//py:method bytes.removesuffix(suffix, /)
//py:method bytearray.removesuffix(suffix, /)
func removeSuffix(t *object.Thread, self object.Value, suffix []byte) (object.Value, error) {
	return partOf(t, self, strings.TrimSuffix(contents(t, self), text.View(suffix)))
}
