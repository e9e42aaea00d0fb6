package memoryview

import (
	"slices"
	"strings"

	"github.com/krait/krait/internal/layout"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/element"
)

//py:slot memoryview.__len__
func (v *View) length() (int, error) {
	if err := v.check(); err != nil {
		return 0, err
	}
	if len(v.Shape) == 0 {
		return 0, object.TypeError.Errorf("0-dim memory has no length")
	}
	return v.Shape[0], nil
}

// checkItems is check for an operation that must understand the format.
func (v *View) checkItems() error {
	if err := v.check(); err != nil || v.element.Kind != 0 {
		return err
	}
	if code := strings.TrimPrefix(v.Format, "@"); len(code) == 1 {
		return object.NotImplementedError.Errorf("memoryview: format %s not supported", code)
	}
	return object.NotImplementedError.Errorf("memoryview: unsupported format %s", v.Format)
}

func (v *View) load(offset int) (object.Value, error) {
	if v.element.Code == 'B' && !v.isReleased() {
		return object.SmallInt(int(v.memory[offset])), nil
	}
	if err := v.checkItems(); err != nil {
		return object.Null, err
	}
	return element.Load(v.element, v.memory[offset:]), nil
}

// offsetOf returns the position of the item that has an index in every dimension.
func (v *View) offsetOf(t *object.Thread, indices ...object.Value) (int, error) {
	switch {
	case len(indices) < len(v.Shape):
		return 0, object.NotImplementedError.Errorf("sub-views are not implemented")
	case len(indices) > len(v.Shape):
		return 0, object.TypeError.Errorf("cannot index %d-dimension view with %d-element tuple", len(v.Shape), len(indices))
	}
	offset := v.Offset
	for dimension, index := range indices {
		i, err := t.IndexOr(index, object.IndexError)
		if err != nil {
			return 0, err
		}
		if i < 0 {
			i += v.Shape[dimension]
		}
		if uint(i) >= uint(v.Shape[dimension]) {
			return 0, object.IndexError.Errorf("index out of bounds on dimension %d", dimension+1)
		}
		offset += i * v.Strides[dimension]
	}
	return offset, nil
}

// locate returns the position of the item that a subscript other than a slice names.
func (v *View) locate(t *object.Thread, key object.Value, slicing string) (int, error) {
	indices, isTuple := key.AsTuple()
	all := func(test func(object.Value) bool) bool {
		return isTuple && !slices.ContainsFunc(indices.Items(), func(part object.Value) bool { return !test(part) })
	}
	switch {
	case len(v.Shape) == 0 && (!isTuple || indices.Len() > 0):
		return 0, object.TypeError.Errorf("invalid indexing of 0-dim memory")
	case key.HasIndex():
		return v.offsetOf(t, key)
	case all(object.Value.HasIndex):
		return v.offsetOf(t, indices.Items()...)
	case key.Is(object.SliceType) || all(func(part object.Value) bool { return part.Is(object.SliceType) }):
		return 0, object.NotImplementedError.Errorf("%s", slicing)
	}
	return 0, object.TypeError.Errorf("memoryview: invalid slice key")
}

func narrow(t *object.Thread, grid *layout.Grid, slice *object.Slice) error {
	span, err := slice.Span(t)
	if err == nil {
		count := span.Clip(grid.Shape[0])
		grid.Narrow(span.Start, span.Step, count)
	}
	return err
}

//py:slot memoryview.__getitem__
func (v *View) getItem(t *object.Thread, key object.Value) (object.Value, error) {
	if err := v.check(); err != nil {
		return object.Null, err
	}
	if slice, ok := key.AsSlice(); ok && len(v.Shape) > 0 {
		// The new view comes first, so that it outlives a release by the slice's __index__.
		view, err := v.derive(v.Grid)
		if err != nil {
			return object.Null, err
		}
		return view.Value(), narrow(t, &view.Grid, slice)
	}
	switch {
	case len(v.Shape) == 1 && key.IsSmallInt() && uint(key.SmallInt()) < uint(v.Shape[0]):
		return v.load(v.Offset + key.SmallInt()*v.Strides[0])
	case len(v.Shape) == 0 && key == object.Ellipsis:
		return v.Value(), nil
	case len(v.Shape) > 1 && key.HasIndex():
		return object.Null, subViewsNotImplemented()
	}
	offset, err := v.locate(t, key, "multi-dimensional slicing is not implemented")
	if err != nil {
		return object.Null, err
	}
	return v.load(offset)
}

func subViewsNotImplemented() error {
	return object.NotImplementedError.Errorf("multi-dimensional sub-views are not implemented")
}

func (v *View) checkWritable() error {
	if err := v.check(); err != nil || !v.readOnly {
		return err
	}
	return object.TypeError.Errorf("cannot modify read-only memory")
}

//py:slot memoryview.__delitem__
func (v *View) delItem(object.Value) error {
	if err := v.checkWritable(); err != nil {
		return err
	}
	return object.TypeError.Errorf("cannot delete memory")
}

//py:slot memoryview.__setitem__
func (v *View) setItem(t *object.Thread, key, value object.Value) error {
	if err := v.checkWritable(); err != nil {
		return err
	}
	if slice, ok := key.AsSlice(); ok && len(v.Shape) == 1 {
		return v.setSlice(t, slice, value)
	}
	if len(v.Shape) == 0 && key == object.Ellipsis {
		return v.store(t, v.Offset, value)
	}
	offset, err := v.locate(t, key, "memoryview slice assignments are currently restricted to ndim = 1")
	if err != nil {
		return err
	}
	return v.store(t, offset, value)
}

func (v *View) store(t *object.Thread, offset int, value object.Value) error {
	if err := v.checkItems(); err != nil {
		return err
	}
	var item [8]byte
	var err error
	if v.element.Kind != layout.Char {
		err = element.Store(t, v.element, item[:], value)
	} else if b, ok := value.AsBytes(); !ok {
		err = object.NewError(object.TypeError)
	} else if copy(item[:], b.Data()) != 1 {
		err = element.ErrRange
	}
	switch {
	case err == nil || err == element.ErrRange && v.element.Code == 'f':
	case object.Matches(err, object.TypeError):
		return object.TypeError.Errorf("memoryview: invalid type for format '%c'", v.element.Code)
	case err == element.ErrRange || object.Matches(err, object.OverflowError) || object.Matches(err, object.ValueError):
		return object.ValueError.Errorf("memoryview: invalid value for format '%c'", v.element.Code)
	default:
		return err
	}
	if err = v.check(); err == nil {
		copy(v.memory[offset:], item[:v.element.Size])
	}
	return err
}

func (v *View) setSlice(t *object.Thread, slice *object.Slice, value object.Value) error {
	buffer, err := t.GetBuffer(value, object.BufferFullReadOnly)
	if err != nil {
		return err
	}
	defer buffer.Release(t)
	target := new(layout.Room).Copy(v.Grid)
	if err = narrow(t, &target, slice); err == nil {
		err = v.check()
	}
	if err != nil {
		return err
	}
	source := geometryOf(buffer, new(layout.Room))
	if strings.TrimPrefix(source.Format, "@") != strings.TrimPrefix(v.Format, "@") || !slices.Equal(source.Shape, target.Shape) {
		return object.ValueError.Errorf("memoryview assignment: lvalue and rvalue have different structures")
	}
	target.Scatter(v.memory, contents(source.Grid, buffer.Data))
	return nil
}

var iteratorType = object.Define[iterator]("memory_iterator", nil, 0)

//py:iterator memory_iterator
type iterator struct {
	object.Object
	view  *View
	index int
}

//py:slot memoryview.__iter__
func (v *View) iter() (*iterator, error) {
	switch err := v.checkItems(); {
	case err != nil:
		return nil, err
	case len(v.Shape) == 0:
		return nil, object.TypeError.Errorf("invalid indexing of 0-dim memory")
	case len(v.Shape) > 1:
		return nil, subViewsNotImplemented()
	}
	it := object.New[iterator](iteratorType)
	it.view = v
	return it, nil
}

//py:slot memory_iterator.__next__
func (it *iterator) next() (object.Value, error) {
	v, i := it.view, it.index
	if i >= v.Shape[0] {
		return object.Null, nil
	}
	it.index = i + 1
	return v.load(v.Offset + i*v.Strides[0])
}

// search returns the first index from start to stop of an item equal to value, or -1.
func (v *View) search(t *object.Thread, value object.Value, start, stop int) (int, error) {
	it, err := v.iter()
	if err != nil {
		return 0, err
	}
	for it.index = start; it.index < stop; {
		item, err := t.Next(it.Value())
		if item.IsNull() {
			return -1, err
		}
		if equal, err := t.Equal(item, value); equal || err != nil {
			return it.index - 1, err
		}
	}
	return -1, nil
}

// count returns the number of items equal to value.
//
//py:method memoryview.count(value, /)
func (v *View) count(t *object.Thread, value object.Value) (int, error) {
	for count, found := 0, -1; ; count++ {
		var err error
		if found, err = v.search(t, value, found+1, v.Bytes()); found < 0 || err != nil {
			return count, err
		}
	}
}

// index returns the position of the first item equal to value, or raises ValueError.
//
//py:method memoryview.index(value, start=0, stop=sys.maxsize, /)
func (v *View) index(t *object.Thread, value, startValue, stopValue object.Value) (int, error) {
	start, err := t.ClampedInt(startValue)
	if err != nil {
		return 0, err
	}
	stop, err := t.ClampedInt(stopValue)
	if err != nil {
		return 0, err
	}
	length, err := v.length()
	if err != nil {
		return 0, err
	}
	found, err := v.search(t, value, object.ClipIndex(start, length), object.ClipIndex(stop, length))
	if found < 0 && err == nil {
		err = object.ValueError.Errorf("memoryview.index(x): x not found")
	}
	return found, err
}
