package memoryview

import (
	"bytes"
	"math"
	"slices"

	"github.com/krait/krait/internal/layout"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/bytestype"
	"github.com/krait/krait/internal/types/element"
)

// toBytes returns a copy of the memory, in the order of C ('C'), of Fortran ('F'), or that it already has ('A').
//
//py:method memoryview.tobytes(order='C')
func (v *View) toBytes(t *object.Thread, order object.Value) (*object.Bytes, error) {
	if err := v.check(); err != nil {
		return nil, err
	}
	grid := v.Grid
	if s, ok := order.AsStr(); !ok && !order.IsNone() {
		return nil, object.TypeError.Errorf("tobytes() argument 'order' must be str or None, not %s", order.TypeName())
	} else if ok && s.Text() != "C" {
		if s.Text() != "F" && s.Text() != "A" {
			return nil, object.ValueError.Errorf("order must be 'C', 'F' or 'A'")
		}
		if s.Text() == "F" || grid.Transposed().IsContiguous() {
			grid = grid.Transposed()
		}
	}
	if err := t.Reserve(grid.Bytes()); err != nil {
		return nil, err
	}
	result, data := t.AllocBytes(grid.Bytes())
	grid.Gather(data[:0], v.memory)
	return result, nil
}

// hex returns two hexadecimal digits for each byte, with sep between groups of bytes_per_sep.
// Groups are counted from the right, or from the left if that is negative.
//
// >>> memoryview(b'abc').hex(':', -2)
// '6162:63'
//
//py:method memoryview.hex(sep=?, bytes_per_sep=1)
func (v *View) hex(t *object.Thread, sep object.Value, bytesPerSep int32) (*object.Str, error) {
	if err := v.check(); err != nil {
		return nil, err
	}
	defer v.exports.Add().ReleaseBuffer(t)
	return bytestype.Hex(t, contents(v.Grid, v.memory), sep, int(bytesPerSep))
}

// toList returns the items as a list, nested as deep as there are dimensions.
//
//py:method memoryview.tolist()
func (v *View) toList(t *object.Thread) (object.Value, error) {
	if err := v.checkItems(); err != nil {
		return object.Null, err
	}
	return v.listOf(t, v.Grid)
}

func (v *View) listOf(t *object.Thread, grid layout.Grid) (object.Value, error) {
	if len(grid.Shape) == 0 {
		return element.Load(v.element, v.memory[grid.Offset:]), nil
	}
	if len(grid.Shape) == 1 && grid.Shape[0] > 0 && grid.IsContiguous() {
		list, err := element.List(t, v.element, v.memory[grid.Offset:][:grid.Bytes()])
		return object.ValueOrNone(list), err
	}
	list := object.NewList()
	for i := range grid.Shape[0] {
		item, err := v.listOf(t, grid.Row(i))
		if err == nil {
			err = list.Append(t, item)
		}
		if err != nil {
			return object.Null, err
		}
	}
	return list.Value(), t.Poll()
}

// toReadOnly returns a view of the same memory that refuses changes.
//
//py:method memoryview.toreadonly()
func (v *View) toReadOnly() (*View, error) {
	view, err := v.derive(v.Grid)
	if err == nil {
		view.readOnly = true
	}
	return view, err
}

func isByte(e layout.Element) bool { return e.Size == 1 && e.Kind != layout.Bool }

// cast returns a view of the same memory with another format or shape. One of the two formats must be of bytes.
//
//py:method memoryview.cast(format, shape=?)
func (v *View) cast(t *object.Thread, format string, shape object.Value) (*View, error) {
	if err := v.check(); err != nil {
		return nil, err
	}
	if !v.IsContiguous() {
		return nil, object.TypeError.Errorf("memoryview: casts are restricted to C-contiguous views")
	}
	if (!shape.IsNull() || len(v.Shape) != 1) && slices.Contains(v.Shape, 0) {
		return nil, object.TypeError.Errorf("memoryview: cannot cast view with zeros in shape or strides")
	}
	lengths, err := v.castShape(t, shape)
	if err != nil {
		return nil, err
	}
	e := elementOf(format)
	switch {
	case e.Kind == 0:
		return nil, object.ValueError.Errorf(
			"memoryview: destination format must be a native single character format prefixed with an optional '@'")
	case !isByte(e) && !isByte(v.element):
		return nil, object.TypeError.Errorf("memoryview: cannot cast between two non-byte formats")
	case v.Bytes()%e.Size != 0:
		return nil, object.TypeError.Errorf("memoryview: length is not a multiple of itemsize")
	}
	grid := new(layout.Room).Line(e.Size, v.Bytes()/e.Size)
	if !shape.IsNull() {
		if grid, err = gridOf(t, e.Size, lengths); err != nil {
			return nil, err
		}
		if grid.Bytes() != v.Bytes() {
			return nil, object.TypeError.Errorf("memoryview: product(shape) * itemsize != buffer size")
		}
	}
	grid.Offset = v.Offset
	view, err := v.derive(grid)
	if err == nil {
		view.Format, view.element = format, e
	}
	return view, err
}

func (v *View) castShape(t *object.Thread, shape object.Value) ([]object.Value, error) {
	if shape.IsNull() {
		return nil, nil
	}
	if kind := shape.Kind(); kind != object.KindList && kind != object.KindTuple {
		return nil, object.TypeError.Errorf("shape must be a list or a tuple")
	}
	switch lengths, err := t.Items(shape); {
	case err != nil:
		return nil, err
	case len(lengths) > layout.MaxDimensions:
		return nil, object.ValueError.Errorf("memoryview: number of dimensions must not exceed %d", layout.MaxDimensions)
	case len(v.Shape) != 1 && len(lengths) != 1:
		return nil, object.TypeError.Errorf("memoryview: cast must be 1D -> ND or ND -> 1D")
	default:
		return lengths, nil
	}
}

func gridOf(t *object.Thread, itemSize int, lengths []object.Value) (layout.Grid, error) {
	shape, size := make([]int, len(lengths)), itemSize
	for i, length := range lengths {
		if !length.IsInt() {
			return layout.Grid{}, object.TypeError.Errorf("memoryview.cast(): elements of shape must be integers")
		}
		switch n, err := t.ToInt(length); {
		case err != nil:
			return layout.Grid{}, err
		case n <= 0:
			return layout.Grid{}, object.ValueError.Errorf("memoryview.cast(): elements of shape must be integers > 0")
		case n > math.MaxInt/size:
			return layout.Grid{}, object.ValueError.Errorf("memoryview.cast(): product(shape) > SSIZE_MAX")
		default:
			shape[i], size = n, size*n
		}
	}
	return layout.NewGrid(itemSize, shape...), nil
}

//py:slot memoryview.Compare
func (v *View) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	if !op.IsEquality() {
		return object.NotImplemented, nil
	}
	if v.isReleased() || other.Is(Type) && object.Cast[View](other).isReleased() {
		return object.Bool((v.Value() == other) == (op == object.Equal)), nil
	}
	buffer, err := t.GetBuffer(other, object.BufferFullReadOnly)
	if err != nil {
		return object.NotImplemented, nil
	}
	defer buffer.Release(t)
	equal, err := v.equals(t, geometryOf(buffer, new(layout.Room)), buffer.Data)
	return object.Bool(equal == (op == object.Equal)), err
}

// scalarOf returns the element of a format that holds one number, in any byte order.
func scalarOf(g object.Geometry) (layout.Element, bool) {
	record, err := layout.ParseRecord(g.Format)
	if err != nil || record.Values != 1 || record.Fields[0].Size != g.ItemSize {
		return layout.Element{}, false
	}
	return record.Fields[0].Element, true
}

// equals compares the items by value. Those of a format that it cannot read equal nothing.
func (v *View) equals(t *object.Thread, other object.Geometry, memory []byte) (bool, error) {
	if !slices.Equal(v.Shape, other.Shape) {
		return false, nil
	}
	a, b := contents(v.Grid, v.memory), contents(other.Grid, memory)
	if kind := v.element.Kind; v.Format == other.Format && kind != 0 && kind != layout.Float && kind != layout.Bool {
		return bytes.Equal(a, b), nil
	}
	mine, readable := scalarOf(v.Geometry)
	theirs, alsoReadable := scalarOf(other)
	if !readable || !alsoReadable {
		return false, nil
	}
	for ; len(a) > 0; a, b = a[mine.Size:], b[theirs.Size:] {
		if equal, err := t.CompareBool(object.Equal, element.Load(mine, a), element.Load(theirs, b)); !equal {
			return false, err
		}
	}
	return true, nil
}

//py:slot memoryview.__hash__
func (v *View) hashContents(t *object.Thread) (int, error) {
	if v.hash != 0 {
		return v.hash, nil
	}
	switch err := v.check(); {
	case err != nil:
		return 0, err
	case !v.readOnly:
		return 0, object.ValueError.Errorf("cannot hash writable memoryview object")
	case !isByte(v.element):
		return 0, object.ValueError.Errorf("memoryview: hashing is restricted to formats 'B', 'b' or 'c'")
	}
	// An owner that cannot be hashed may change under the view.
	defer v.exports.Add().ReleaseBuffer(t)
	if _, err := t.Hash(v.exporter.OrNone()); err != nil {
		return 0, err
	}
	v.hash = object.NewBytes(contents(v.Grid, v.memory)).Hash()
	return v.hash, nil
}
