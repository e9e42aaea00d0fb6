package bytestype

import (
	"math"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

// replace returns a copy with occurrences of old replaced by new: the first
// count of them, or all if count is -1.
//
//py:method bytes.replace(old, new, count=-1, /)
//py:method bytearray.replace(old, new, count=-1, /)
func replace(t *object.Thread, self object.Value, old, with []byte, limit int) (object.Value, error) {
	source := contents(t, self)
	found := text.Bytes.Count(source, text.View(old), limit)
	if found == 0 {
		return partOf(t, self, source)
	}
	if err := t.ReserveEach(found, len(with)); err != nil {
		return object.Null, err
	}
	result, data, err := allocLike(t, self, len(source)+found*(len(with)-len(old)))
	if err == nil {
		text.Bytes.AppendReplace(data[:0], source, text.View(old), text.View(with), found, found != limit)
	}
	return result, err
}

// ljust pads the bytes on the right, to the given width.
//
//py:method bytes.ljust(width, fillchar=b' ', /)
//py:method bytearray.ljust(width, fillchar=b' ', /)
func ljust(t *object.Thread, self object.Value, width int, fill object.Value) (object.Value, error) {
	return pad(t, self, width, fill, text.Right, "ljust")
}

// rjust pads the bytes on the left, to the given width.
//
//py:method bytes.rjust(width, fillchar=b' ', /)
//py:method bytearray.rjust(width, fillchar=b' ', /)
func rjust(t *object.Thread, self object.Value, width int, fill object.Value) (object.Value, error) {
	return pad(t, self, width, fill, text.Left, "rjust")
}

// center pads the bytes on both sides, to the given width.
//
//py:method bytes.center(width, fillchar=b' ', /)
//py:method bytearray.center(width, fillchar=b' ', /)
func center(t *object.Thread, self object.Value, width int, fill object.Value) (object.Value, error) {
	return pad(t, self, width, fill, text.Both, "center")
}

func pad(t *object.Thread, self object.Value, width int, fill object.Value, sides text.Sides, method string) (object.Value, error) {
	const requirement = "argument 2 must be a byte string of length 1"
	filler, ok := fill.ByteView(t)
	source := contents(t, self)
	switch {
	case fill.IsNone():
		return object.Null, object.TypeError.Errorf("%s() %s, not None", method, requirement)
	case !ok:
		return object.Null, object.TypeError.Errorf("%s() %s, not %s", method, requirement, fill.TypeName())
	case len(filler) != 1:
		return object.Null, object.TypeError.Errorf("%s(): %s, not a %s object of length %d",
			method, requirement, fill.Type().Layout.ShortName(), len(filler))
	case width <= len(source):
		return partOf(t, self, source)
	}
	result, data, err := allocLike(t, self, width)
	if err == nil {
		left, right := text.Padding(len(source), width, sides)
		text.AppendPadded(data[:0], source, filler, left, right)
	}
	return result, err
}

// zfill pads the bytes with zeros on the left, after any sign, to the given width.
//
//py:method bytes.zfill(width, /)
//py:method bytearray.zfill(width, /)
func zfill(t *object.Thread, self object.Value, width int) (object.Value, error) {
	source := contents(t, self)
	if width <= len(source) {
		return partOf(t, self, source)
	}
	result, data, err := allocLike(t, self, width)
	if err == nil {
		text.AppendZeroPadded(data[:0], source, width-len(source))
	}
	return result, err
}

// expandTabs replaces each tab by spaces, up to the next multiple of tabsize columns.
//
//py:method bytes.expandtabs(tabsize=8)
//py:method bytearray.expandtabs(tabsize=8)
func expandTabs(t *object.Thread, self object.Value, tabSize int32) (object.Value, error) {
	source := contents(t, self)
	size := text.Bytes.ExpandedSize(source, int(tabSize))
	if size == math.MaxInt {
		return object.Null, object.OverflowError.Errorf("result too long")
	}
	if err := t.Reserve(size); err != nil {
		return object.Null, err
	}
	return copyLike(t, self, text.Bytes.ExpandTabs(source, int(tabSize)))
}

func identityTable() (table [256]byte) {
	for i := range table {
		table[i] = byte(i)
	}
	return table
}

// translate drops the bytes in delete, and maps the others through a table of 256 bytes, unless that is None.
//
//py:method bytes.translate(table, /, delete=b'')
//py:method bytearray.translate(table, /, delete=b'')
func translate(t *object.Thread, self, mapping, deleted object.Value) (object.Value, error) {
	var table [256]byte
	if mapping.IsNone() {
		table = identityTable()
	} else {
		buffer, err := t.GetBuffer(mapping, object.BufferSimple)
		if err != nil {
			return object.Null, err
		}
		defer buffer.Release(t)
		if len(buffer.Data) != len(table) {
			return object.Null, object.ValueError.Errorf("translation table must be 256 characters long")
		}
		table = [256]byte(buffer.Data)
	}
	unwanted, err := t.GetBuffer(deleted, object.BufferSimple)
	if err != nil {
		return object.Null, err
	}
	defer unwanted.Release(t)
	source := contents(t, self)
	result, data, err := allocLike(t, self, len(source))
	if err != nil {
		return object.Null, err
	}
	if len(unwanted.Data) == 0 {
		for i, b := range []byte(source[:len(data)]) {
			data[i] = table[b]
		}
		return result, nil
	}
	var dropped [256]bool
	for _, b := range unwanted.Data {
		dropped[b] = true
	}
	data = data[:0]
	for i := range len(source) {
		if b := source[i]; !dropped[b] {
			data = append(data, table[b])
		}
	}
	if len(data) < len(source) {
		return copyLike(t, self, text.View(data))
	}
	return result, nil
}

// makeTranslation returns a table for translate that maps each byte of frm to the one at the same place in to.
//
//py:staticmethod bytes.maketrans(frm, to, /)
//py:staticmethod bytearray.maketrans(frm, to, /)
func makeTranslation(from, to []byte) ([]byte, error) {
	if len(from) != len(to) {
		return nil, object.ValueError.Errorf("maketrans arguments must have same length")
	}
	table := identityTable()
	for i, b := range from {
		table[b] = to[i]
	}
	return table[:], nil
}
