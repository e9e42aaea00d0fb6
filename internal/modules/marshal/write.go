package marshal

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/big"
	"slices"

	"github.com/krait/krait/internal/floatfmt"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
)

// writer encodes values. Only at the end does it know which ones occur twice, so it notes where
// each first appears and where the references are, and numbers them last.
type writer struct {
	t         *object.Thread
	version   int
	allowCode bool

	out    []byte
	seen   collection.Identities // each value's index in firsts
	firsts []first
	open   []object.Value // unfinished values that the reader cannot refer to
	refs   []reference
	depth  int
	err    error
}

// A first is where a value's tag is. Its place in the reader's table is known at the end.
type first struct{ at, place int }

// A reference is where that place has to be written. Its target is an index in firsts.
type reference struct{ at, target int }

var (
	scratchFirsts     = object.NewScratch[first]()
	scratchReferences = object.NewScratch[reference]()
)

func (w *writer) dump(v object.Value) ([]byte, error) {
	w.out, w.firsts, w.refs = object.ScratchBytes.Take(w.t), scratchFirsts.Take(w.t), scratchReferences.Take(w.t)
	w.value(v)
	if w.seen.Clear(w.t); w.err != nil {
		return nil, w.err
	}
	place := 0
	for i, f := range w.firsts {
		if w.firsts[i].place = place; w.out[f.at]&tagRemembered != 0 {
			place++
		}
	}
	for _, ref := range w.refs {
		binary.LittleEndian.PutUint32(w.out[ref.at:], uint32(w.firsts[ref.target].place))
	}
	scratchFirsts.PutBack(w.t, w.firsts)
	scratchReferences.PutBack(w.t, w.refs)
	return w.t.FinishBytes(w.out).Data(), nil
}

func (w *writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *writer) unmarshallable() { w.fail(object.ValueError.Errorf("unmarshallable object")) }

func (w *writer) tag(tag byte) { w.out = append(w.out, tag) }

func (w *writer) int32(numbers ...int) {
	for _, n := range numbers {
		w.out = binary.LittleEndian.AppendUint32(w.out, uint32(n))
	}
}

// room makes space for n more bytes, if memory allows.
func (w *writer) room(n int) bool {
	if n > math.MaxInt32 {
		w.unmarshallable()
	} else if size := len(w.out) + n; size > cap(w.out) {
		if w.fail(w.t.Reserve(2 * size)); w.err == nil {
			w.out = slices.Grow(w.out, size)
		}
	}
	return w.err == nil
}

func (w *writer) blob(tag byte, data []byte) {
	if w.room(len(data)) {
		w.tag(tag)
		w.int32(len(data))
		w.out = append(w.out, data...)
	}
}

func (w *writer) values(items ...object.Value) {
	for i := 0; i < len(items) && w.err == nil; i++ {
		w.value(items[i])
	}
}

func (w *writer) value(v object.Value) {
	const fixedSize = 32 // enough for any tag and the numbers after it
	if w.depth >= maxDepth {
		w.fail(object.ValueError.Errorf("object too deeply nested to marshal"))
	}
	if w.fail(w.t.Poll()); w.err != nil || cap(w.out)-len(w.out) < fixedSize && !w.room(fixedSize) || w.simple(v) || w.repeated(v) {
		return
	}
	w.depth++
	w.content(v)
	w.depth--
}

// simple writes a value that is no longer than a reference to it.
func (w *writer) simple(v object.Value) bool {
	switch v {
	case object.None:
		w.tag(tagNone)
	case object.False:
		w.tag(tagFalse)
	case object.True:
		w.tag(tagTrue)
	case object.Ellipsis:
		w.tag(tagEllipsis)
	case object.StopIteration.Value():
		w.tag(tagStopIteration)
	default:
		if !v.IsSmallInt() || v.SmallInt() != int(int32(v.SmallInt())) {
			return false
		}
		w.tag(tagInt)
		w.int32(v.SmallInt())
	}
	return true
}

// repeated writes a reference if the value has appeared before.
func (w *writer) repeated(v object.Value) bool {
	if w.version < referenceVersion || v.IsSmallFloat() { // such a float has no identity to keep
		return false
	}
	target, known := w.seen.Enter(w.t, v, len(w.firsts))
	if !known {
		w.firsts = append(w.firsts, first{at: len(w.out)})
		return false
	}
	w.out[w.firsts[target].at] |= tagRemembered
	if slices.Contains(w.open, v) {
		w.fail(object.ValueError.Errorf("cannot marshal recursion %s objects", v.TypeName()))
	}
	w.tag(tagRef)
	w.refs = append(w.refs, reference{len(w.out), target})
	w.int32(0)
	return true
}

func (w *writer) content(v object.Value) {
	switch v.Type() {
	case object.IntType:
		w.long(v.Big())
	case object.FloatType:
		w.floats(tagFloat, tagTextFloat, v.Float())
	case object.ComplexType:
		z := object.Cast[object.Complex](v).Complex
		w.floats(tagComplex, tagTextComplex, real(z), imag(z))
	case object.StrType:
		w.str(object.Cast[object.Str](v))
	case object.TupleType:
		w.tuple(object.Cast[object.Tuple](v))
	case object.ListType:
		items := object.Cast[object.List](v).Items()
		w.tag(tagList)
		w.int32(len(items))
		w.values(items...)
	case object.DictType:
		w.tag(tagDict)
		for key, value := range object.Cast[object.Dict](v).All {
			w.values(key, value)
		}
		w.tag(tagNull)
	case object.SetType:
		w.set(tagSet, object.Cast[object.Set](v))
	case object.FrozenSetType:
		w.set(tagFrozenSet, object.Cast[object.Set](v))
	case object.SliceType, object.CodeType:
		w.open = append(w.open, v)
		if slice, ok := v.AsSlice(); ok {
			w.slice(slice)
		} else {
			w.code(object.Cast[object.Code](v))
		}
		w.open = w.open[:len(w.open)-1]
	default:
		buffer, err := w.t.GetBuffer(v, object.BufferSimple)
		if err != nil {
			w.unmarshallable()
			return
		}
		w.blob(tagBytes, buffer.Data)
		buffer.Release(w.t)
	}
}

func (w *writer) long(n *big.Int) {
	const wordBits = 64
	count, words := (n.BitLen()+longDigitBits-1)/longDigitBits, n.Bits()
	if !w.room(2 * count) {
		return
	}
	w.tag(tagLong)
	w.int32(count * n.Sign())
	for at := 0; at < count*longDigitBits; at += longDigitBits {
		digit := words[at/wordBits] >> (at % wordBits)
		if at/wordBits+1 < len(words) {
			digit |= words[at/wordBits+1] << (wordBits - at%wordBits)
		}
		w.out = binary.LittleEndian.AppendUint16(w.out, uint16(digit&(1<<longDigitBits-1)))
	}
}

func (w *writer) floats(binaryTag, textTag byte, parts ...float64) {
	if w.version >= binaryFloatVersion {
		w.tag(binaryTag)
		for _, x := range parts {
			w.out = binary.LittleEndian.AppendUint64(w.out, math.Float64bits(x))
		}
		return
	}
	w.tag(textTag)
	for _, x := range parts {
		digits := floatfmt.Append(nil, x, 'g', 17, 0)
		w.out = append(append(w.out, byte(len(digits))), digits...)
	}
}

func (w *writer) str(s *object.Str) {
	choose := func(plain, interned byte) byte {
		if s.IsInterned() && w.version >= referenceVersion {
			return interned
		}
		return plain
	}
	switch data := s.Text(); {
	case w.version < shortFormVersion || !s.IsASCII():
		w.blob(choose(tagStr, tagInterned), []byte(data))
	case len(data) > math.MaxUint8:
		w.blob(choose(tagASCII, tagASCIIInterned), []byte(data))
	default:
		w.out = append(append(w.out, choose(tagShortASCII, tagShortASCIIInterned), byte(len(data))), data...)
	}
}

func (w *writer) tuple(tuple *object.Tuple) {
	if w.version >= shortFormVersion && tuple.Len() <= math.MaxUint8 {
		w.out = append(w.out, tagShortTuple, byte(tuple.Len()))
	} else {
		w.tag(tagTuple)
		w.int32(tuple.Len())
	}
	w.values(tuple.Items()...)
}

// set orders the elements by their encoding, so that the output does not depend on hashes.
func (w *writer) set(tag byte, set *object.Set) {
	type element struct {
		value   object.Value
		encoded []byte
	}
	var elements []element
	for v := range set.All {
		encoded, err := (&writer{t: w.t, version: w.version, allowCode: w.allowCode, depth: w.depth}).dump(v)
		if w.fail(err); err != nil {
			return
		}
		elements = append(elements, element{v, encoded})
	}
	slices.SortFunc(elements, func(a, b element) int { return bytes.Compare(a.encoded, b.encoded) })
	w.tag(tag)
	w.int32(len(elements))
	for _, e := range elements {
		w.value(e.value)
	}
}

func (w *writer) slice(slice *object.Slice) {
	if w.version < latestVersion {
		w.unmarshallable()
	}
	w.tag(tagSlice)
	w.values(slice.Start, slice.Stop, slice.Step)
}

func (w *writer) code(code *object.Code) {
	if !w.allowCode {
		w.fail(object.ValueError.Errorf("marshalling code objects is disallowed"))
	}
	w.tag(tagCode)
	w.int32(code.ArgCount, code.PosOnlyArgCount, code.KwOnlyArgCount, code.StackSize, int(code.Flags))
	w.blob(tagBytes, code.Instructions)
	w.values(code.Consts.Value(), code.Names.Value(), code.LocalNames.Value())
	w.blob(tagBytes, code.LocalKinds)
	w.values(code.Filename.Exact().Value(), code.Name.Exact().Value(), code.QualName.Exact().Value())
	w.int32(code.FirstLine)
	w.blob(tagBytes, code.LineTable)
	w.blob(tagBytes, code.ExceptionTable)
}
