package vm

import (
	"errors"
	"unsafe"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

func getItem(t *thread, f *frame, in *instruction) (value, error) {
	return GetItem(t, f.get(in.B), f.get(in.C))
}

// position turns an index that may count from the end into one that is out of range if it is negative.
func position(key value, length int) uint {
	i := key.SmallInt()
	if i < 0 {
		i += length
	}
	return uint(i)
}

// GetItem returns container[key].
func GetItem(t *thread, container, key value) (value, error) {
	switch shape := container.AnyShape(); {
	case shape == object.DictType.Root():
		v, err := object.Cast[object.Dict](container).Get(t, key)
		if v.IsNull() && err == nil {
			return null, object.MissingKey(key)
		}
		return v, err
	case !key.IsSmallInt():
	case shape == object.TupleType.Root():
		if tuple := object.Cast[object.Tuple](container); position(key, tuple.Len()) < uint(tuple.Len()) {
			return tuple.At(int(position(key, tuple.Len()))), nil
		}
	case shape == object.StrType.Root():
		if s := object.Cast[object.Str](container); position(key, s.Len()) < uint(s.Len()) {
			return s.At(int(position(key, s.Len()))).Value(), nil
		}
	case shape == object.ListType.Root():
		list := object.Cast[object.List](container)
		if v := list.Get(t, int(position(key, list.Len()))); !v.IsNull() {
			return v, nil
		}
	case shape == object.BytesType.Root() || shape == object.ByteArrayType.Root() && !t.Shared:
		if data := bytesOf(container); position(key, len(data)) < uint(len(data)) {
			return object.SmallInt(int(data[position(key, len(data))])), nil
		}
	}
	return t.GetItem(container, key)
}

func bytesOf(v value) []byte {
	if v.Is(object.BytesType) {
		return object.Cast[object.Bytes](v).Data()
	}
	return object.Cast[object.ByteArray](v).Data
}

func setItem(t *thread, f *frame, in *instruction) (value, error) {
	return null, SetItem(t, f.get(in.B), f.get(in.C), f.get(in.D))
}

// SetItem assigns container[key].
func SetItem(t *thread, container, key, v value) error {
	if container.Is(object.DictType) {
		return object.Cast[object.Dict](container).Set(t, key, v)
	}
	if container.Is(object.ListType) && key.IsSmallInt() && object.Cast[object.List](container).Set(t, key.SmallInt(), v) {
		return nil
	}
	return t.SetItem(container, key, v)
}

func deleteItem(t *thread, f *frame, in *instruction) (value, error) {
	return null, t.DelItem(f.get(in.B), f.get(in.C))
}

// SimpleBounds clips the bounds of a slice if both are immediate ints or None.
func SimpleBounds(start, stop value, length int) (low, high int, ok bool) {
	low, high = 0, length
	if start.IsSmallInt() {
		low = object.ClipIndex(start.SmallInt(), length)
	}
	if stop.IsSmallInt() {
		high = object.ClipIndex(stop.SmallInt(), length)
	}
	return low, max(low, high), (start.IsSmallInt() || start.IsNone()) && (stop.IsSmallInt() || stop.IsNone())
}

func getSlice(t *thread, f *frame, in *instruction) (value, error) {
	return GetSlice(t, f.get(in.B), f.get(in.C), f.get(in.D))
}

// GetSlice returns container[start:stop].
func GetSlice(t *thread, container, start, stop value) (value, error) {
	const shortSlice = 96 // a longer one needs a check of the memory
	if container.Is(object.StrType) {
		s := object.Cast[object.Str](container)
		if low, high, ok := SimpleBounds(start, stop, s.Len()); ok {
			return t.SliceStr(s, low, high).Value(), nil
		}
	} else if container.Is(object.ListType) && !t.Shared {
		items := object.Cast[object.List](container).Items()
		if low, high, ok := SimpleBounds(start, stop, len(items)); ok {
			list, err := t.CopyList(items[low:high])
			return object.ValueOrNone(list), err
		}
	} else if container.Is(object.BytesType) {
		b := object.Cast[object.Bytes](container)
		if low, high, ok := SimpleBounds(start, stop, b.Len()); ok {
			part, err := t.SliceBytes(b, low, high)
			return object.ValueOrNone(part), err
		}
	} else if container.Is(object.TupleType) {
		items := object.Cast[object.Tuple](container).Items()
		if low, high, ok := SimpleBounds(start, stop, len(items)); ok && high-low < min(len(items), shortSlice) {
			return object.NewTuple(items[low:high]...).Value(), nil
		}
	}
	return t.GetItem(container, object.NewSlice(start, stop, object.None).Value())
}

func setSlice(t *thread, f *frame, in *instruction) (value, error) {
	operands := f.list(in)
	return null, SetSlice(t, f.get(operands[0]), f.get(operands[1]), f.get(operands[2]), f.get(operands[3]))
}

// SetSlice assigns container[start:stop].
func SetSlice(t *thread, container, start, stop, v value) error {
	if items, ok := t.SteadyItems(v); ok && container.Is(object.ListType) {
		list := object.Cast[object.List](container)
		if low, high, ok := SimpleBounds(start, stop, list.Len()); ok {
			return list.Splice(t, low, high, items)
		}
	}
	return t.SetItem(container, object.NewSlice(start, stop, object.None).Value(), v)
}

func buildSlice(_ *thread, f *frame, in *instruction) (value, error) {
	return object.NewSlice(f.get(in.B), f.get(in.C), f.get(in.D)).Value(), nil
}

// gather appends the values of the instruction's list.
func (f *frame) gather(in *instruction, values []value) []value {
	for _, operand := range f.list(in) {
		values = append(values, f.get(operand))
	}
	return values
}

func buildTuple(t *thread, f *frame, in *instruction) (value, error) {
	return tupleOf(t, f, f.operands(in)), nil
}

func tupleOf(t *thread, f *frame, operands *operandList) value {
	switch operands.count {
	case 2:
		return t.NewPair(f.get(operands.at(0)), f.get(operands.at(1))).Value()
	case 3:
		return t.NewTriple(f.get(operands.at(0)), f.get(operands.at(1)), f.get(operands.at(2))).Value()
	}
	tuple := object.AllocTuple(int(operands.count))
	items := tuple.Items()
	for i := range items {
		items[i] = f.get(operands.at(int32(i)))
	}
	return tuple.Value()
}

func buildList(_ *thread, f *frame, in *instruction) (value, error) {
	var scratch [8]value
	return object.NewList(f.gather(in, scratch[:0])...).Value(), nil
}

// A filter may keep few of a comprehension's items, so only a little room is taken on trust.
const maxComprehensionRoom, guessedComprehensionRoom = 32, 7

// comprehensionList returns an empty list with room for what an iterator is likely to give.
func comprehensionList(iterator value) value {
	room := guessedComprehensionRoom
	switch iterator.OrNone().AnyShape() {
	case object.RangeIteratorType.Root():
		room = object.Cast[object.RangeIterator](iterator).Remaining
	case object.TupleIteratorType.Root():
		room = object.Cast[object.TupleIterator](iterator).Tuple.Len()
	case object.ListIteratorType.Root():
		if list := object.Cast[object.ListIterator](iterator).List; list != nil {
			room = list.Len()
		}
	}
	return object.NewListWithRoom(min(max(room, 0), maxComprehensionRoom)).Value()
}

func buildSet(t *thread, f *frame, in *instruction) (value, error) {
	set := object.NewSet()
	for _, operand := range f.list(in) {
		if err := set.Add(t, f.get(operand)); err != nil {
			return null, err
		}
	}
	return set.Value(), nil
}

// A display of a few constant keys keeps a template of them, once it has run a few times.
const maxRecordKeys, templateMiss = 16, 3

// ConstantKeys returns the template for the operands of a BuildDict, or nil if its keys are not a few constant strs.
func ConstantKeys(constants []value, operands []regcode.Operand) *object.KeyTemplate {
	var keys []value
	for i := 0; i < len(operands); i += 2 {
		if operands[i] >= 0 || len(keys) == maxRecordKeys {
			return nil
		}
		keys = append(keys, constants[^operands[i]].OrNone())
	}
	return object.NewKeyTemplate(keys)
}

func buildDict(t *thread, f *frame, in *instruction) (value, error) {
	operands := f.list(in)
	if template := (*object.KeyTemplate)(in.Cache); template != nil {
		var values [maxRecordKeys]value
		for i := range len(operands) / 2 {
			values[i] = f.get(operands[2*i+1])
		}
		return template.Dict(values[:]).Value(), nil
	}
	if in.Misses <= templateMiss && !t.Shared {
		if in.Misses++; in.Misses > templateMiss {
			in.Cache = unsafe.Pointer(ConstantKeys(f.routine().Constants, operands))
		}
	}
	dict := object.NewDictWithRoom(len(operands) / 2)
	for ; len(operands) > 0; operands = operands[2:] {
		if err := dict.Set(t, f.get(operands[0]), f.get(operands[1])); err != nil {
			return null, err
		}
	}
	return dict.Value(), nil
}

func listAppend(t *thread, f *frame, in *instruction) (value, error) {
	if list, ok := f.get(in.B).AsList(); ok {
		return null, list.Append(t, f.get(in.C))
	}
	return null, wrongOperand(in)
}

func listExtend(t *thread, f *frame, in *instruction) (value, error) {
	list, ok := f.get(in.B).AsList()
	switch iterable := f.get(in.C); {
	case !ok:
		return null, wrongOperand(in)
	case !iterable.IsIterable():
		return null, object.TypeError.Errorf("Value after * must be an iterable, not %s", iterable.TypeName())
	default:
		return null, list.ExtendFrom(t, iterable)
	}
}

func setAdd(t *thread, f *frame, in *instruction) (value, error) {
	if set := f.get(in.B); set.Is(object.SetType) {
		return null, object.Cast[object.Set](set).Add(t, f.get(in.C))
	}
	return null, wrongOperand(in)
}

func setUpdate(t *thread, f *frame, in *instruction) (value, error) {
	if set := f.get(in.B); set.Is(object.SetType) {
		return null, object.Cast[object.Set](set).Update(t, f.get(in.C))
	}
	return null, wrongOperand(in)
}

func dictAdd(t *thread, f *frame, in *instruction) (value, error) {
	if dict, ok := f.get(in.B).AsDict(); ok {
		return null, dict.Set(t, f.get(in.C), f.get(in.D))
	}
	return null, wrongOperand(in)
}

func dictUpdate(t *thread, f *frame, in *instruction) (value, error) {
	dict, ok := f.get(in.B).AsDict()
	if !ok {
		return null, wrongOperand(in)
	}
	mapping := f.get(in.C)
	isMapping, err := dict.Update(t, mapping, nil)
	if !isMapping && err == nil {
		err = object.TypeError.Errorf("'%s' object is not a mapping", mapping.TypeName())
	}
	return null, err
}

var errRepeatedKeyword = errors.New("repeated keyword")

func dictMerge(t *thread, f *frame, in *instruction) (value, error) {
	dict, ok := f.get(in.B).AsDict()
	if !ok {
		return null, wrongOperand(in)
	}
	return null, mergeKeywords(t, dict, f.get(in.C), f.get(in.D))
}

func mergeKeywords(t *thread, dict *object.Dict, mapping, callable value) error {
	repeated := null
	isMapping, err := dict.Update(t, mapping, func(key value) error {
		repeated = key
		return errRepeatedKeyword
	})
	switch {
	case !repeated.IsNull():
		keyword, err := t.Str(repeated)
		if err != nil {
			return err
		}
		return object.TypeError.Errorf("%s got multiple values for keyword argument '%s'", describeCallable(t, callable), keyword)
	case !isMapping && err == nil:
		return object.TypeError.Errorf("%s argument after ** must be a mapping, not %s", describeCallable(t, callable), mapping.TypeName())
	}
	return err
}
