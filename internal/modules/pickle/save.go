package pickle

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/floatfmt"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/codec"
)

// saveLeaf writes v if it is an immediate number or a short str. These need no checks, as a batch of them is short.
func (p *pickler) saveLeaf(v object.Value) bool {
	if !p.persistentID.IsNull() || p.binary == 0 || p.fast != 0 {
		return false
	} else if v.IsPointer() && (!v.Is(object.StrType) || len(object.Cast[object.Str](v).Text()) > math.MaxUint8) {
		return false
	}
	switch p.betweenObjects(); {
	case v.IsSmallInt() && v.SmallInt() == int(int32(v.SmallInt())):
		p.saveBinaryInt(v.SmallInt())
	case v.IsSmallInt():
		p.saveInt(v)
	case v.IsSmallFloat():
		p.saveBinaryFloat(v.SmallFloat())
	default:
		index, known := p.memo.Enter(p.t, v, p.memo.Len())
		if known {
			p.emitIndex(index, opGet, opBinGet, opLongBinGet)
		} else {
			p.saveStr(object.Cast[object.Str](v).Text())
			p.emitPut(index)
		}
	}
	return true
}

func (p *pickler) saveBinaryFloat(x float64) {
	p.out = binary.BigEndian.AppendUint64(append(p.out, opBinFloat), math.Float64bits(x))
}

func (p *pickler) save(v object.Value) {
	if !p.persistentID.IsNull() {
		if id := p.call(p.persistentID, v); !id.IsNone() {
			p.savePersistent(id)
			return
		}
	}
	p.saveObject(v)
}

func (p *pickler) savePersistent(id object.Value) {
	if p.binary != 0 {
		p.saveObject(id)
		p.emit(opBinPersistent)
	} else if line, err := p.t.Str(id); p.check(err) && line.IsASCII() {
		p.emitLine(opPersistent, line.Text())
	} else {
		p.fail(picklingError, "persistent IDs in protocol 0 must be ASCII strings")
	}
}

func (p *pickler) saveObject(v object.Value) {
	const typicalSize = 32 // of an object's opcodes and its place in the memo
	if p.err != nil || !p.check(p.t.Poll()) || !p.check(p.t.Reserve(typicalSize)) {
		return
	}
	switch p.betweenObjects(); {
	case v.IsExactInt():
		p.saveInt(v)
	case v.IsNone():
		p.emit(opNone)
	case v.IsBool():
		p.saveBool(v.IsTrue())
	case v.IsExactFloat() && p.binary != 0:
		p.saveBinaryFloat(v.Float())
	case v.IsExactFloat():
		p.emitLine(opFloat, floatfmt.Repr(v.Float()))
	case p.recall(v):
	case v.Is(object.StrType):
		p.saveStr(object.Cast[object.Str](v).Text())
		p.remember(v)
	case p.check(p.t.Enter(" while pickling an object")):
		p.saveCompound(v)
		p.t.Leave()
	}
}

func (p *pickler) saveBool(b bool) {
	op, line := byte(opFalse), "00"
	if b {
		op, line = opTrue, "01"
	}
	if p.protocol >= 2 {
		p.emit(op)
	} else {
		p.emitLine(opInt, line)
	}
}

func (p *pickler) saveInt(v object.Value) {
	n, fits := v.AsInt()
	switch {
	case (!fits || n != int(int32(n))) && p.protocol >= 2:
		p.emitCopy(sized{short: opLong1, medium: opLong4}, twosComplement(v))
	case !fits || n != int(int32(n)):
		if digits, err := p.t.Repr(v); p.check(err) {
			p.emitLine(opLong, digits.Text()+"L")
		}
	case p.binary == 0:
		p.emitLine(opInt, strconv.Itoa(n))
	default:
		p.saveBinaryInt(n)
	}
}

func (p *pickler) saveBinaryInt(n int) {
	switch {
	case uint(n) <= math.MaxUint8:
		p.out = append(p.out, opBinInt1, byte(n))
	case uint(n) <= math.MaxUint16:
		p.out = append(p.out, opBinInt2, byte(n), byte(n>>8))
	default:
		p.out = append(p.out, opBinInt, byte(n), byte(n>>8), byte(n>>16), byte(n>>24))
	}
}

// twosComplement returns the fewest little-endian bytes that hold a nonzero int.
func twosComplement(v object.Value) []byte {
	n := v.Big()
	data := make([]byte, n.BitLen()/8+1)
	bigint.FillBytes(data, n, true, true)
	if last := len(data) - 1; last > 0 && data[last] == 0xFF && data[last-1] >= 0x80 {
		return data[:last]
	}
	return data
}

func (p *pickler) saveStr(s string) {
	switch {
	case p.protocol >= 4 && len(s) <= math.MaxUint8:
		p.out = append(append(p.out, opShortBinUnicode, byte(len(s))), s...)
	case p.protocol >= 4:
		p.emitSized(sized{opShortBinUnicode, opBinUnicode, opBinUnicode8}, s)
	case p.binary != 0:
		p.emitSized(sized{medium: opBinUnicode}, s)
	case p.check(p.t.ReserveEach(len(s), 6)):
		for p.emit(opUnicode); s != ""; {
			r, size := text.DecodeRune(s)
			switch s = s[size:]; {
			case r > math.MaxUint16:
				p.out = fmt.Appendf(p.out, "\\U%08x", r)
			case r > math.MaxUint8 || r == '\\' || r == 0 || r == '\n' || r == '\r' || r == 0x1A:
				p.out = fmt.Appendf(p.out, "\\u%04x", r)
			default:
				p.emit(byte(r))
			}
		}
		p.emit('\n')
	}
}

var (
	bytesOps     = sized{opShortBinBytes, opBinBytes, opBinBytes8}
	byteArrayOps = sized{long: opByteArray8}
)

func (p *pickler) saveCompound(v object.Value) {
	switch v.Type() {
	case object.DictType:
		p.saveEmpty(v, opEmptyDict, opDict)
		if object.Cast[object.Dict](v).Len() > 0 {
			p.saveItems(v, v, dictOps)
		}
	case object.ListType:
		p.saveEmpty(v, opEmptyList, opList)
		p.saveItems(v, v, listOps)
	case object.TupleType:
		p.saveTuple(object.Cast[object.Tuple](v))
	case object.BytesType:
		p.saveBytes(object.Cast[object.Bytes](v))
	case object.ByteArrayType:
		p.saveByteArray(v)
	case object.SetType, object.FrozenSetType:
		p.saveSet(v)
	case bufferType:
		p.saveBuffer(v)
	default:
		p.saveByProtocol(v)
	}
}

func (p *pickler) saveBytes(b *object.Bytes) {
	switch {
	case p.protocol >= 3:
		p.emitSized(bytesOps, b.Text())
		p.remember(b.Value())
	case b.Len() == 0:
		p.saveCall(b.Value(), object.BytesType.Value())
	case p.check(p.t.ReserveEach(b.Len(), 2)):
		latin1, _, _ := codec.DecodeLatin1(nil, b.Text(), true)
		p.saveCall(b.Value(), p.imported("codecs", "encode"), object.CopyStr(latin1).Value(), object.Intern("latin1").Value())
	}
}

func (p *pickler) saveByteArray(v object.Value) {
	buffer, err := p.t.GetBuffer(v, object.BufferSimple)
	defer buffer.Release(p.t)
	switch {
	case !p.check(err):
	case p.protocol >= 5:
		p.emitCopy(byteArrayOps, buffer.Data)
		p.remember(v)
	case len(buffer.Data) == 0:
		p.saveCall(v, object.ByteArrayType.Value())
	case p.check(p.t.Reserve(len(buffer.Data))):
		p.saveCall(v, object.ByteArrayType.Value(), object.CopyBytes(buffer.Data).Value())
	}
}

func (p *pickler) saveBuffer(v object.Value) {
	if p.protocol < 5 {
		p.fail(picklingError, "PickleBuffer can only be pickled with protocol >= 5")
		return
	}
	buffer, err := p.t.GetBuffer(v, object.BufferAnyContiguous)
	defer buffer.Release(p.t)
	p.check(err)
	p.explain(picklingError, []*object.Type{object.BufferError}, "PickleBuffer can not be pickled when pointing to a non-contiguous buffer")
	inBand := true
	if !p.bufferCallback.IsNone() {
		inBand, err = p.t.Truth(p.call(p.bufferCallback, v))
	}
	switch {
	case !p.check(err):
	case !inBand && buffer.ReadOnly:
		p.emitAll(opNextBuffer, opReadOnlyBuffer)
	case !inBand:
		p.emit(opNextBuffer)
	case buffer.ReadOnly:
		p.emitCopy(bytesOps, buffer.Data)
		p.remember(v)
	default:
		p.emitCopy(byteArrayOps, buffer.Data)
		p.remember(v)
	}
}

func (p *pickler) saveEmpty(v object.Value, op, fromMark byte) {
	if p.binary != 0 {
		p.emit(op)
	} else {
		p.emitAll(opMark, fromMark)
	}
	p.remember(v)
}

func (p *pickler) saveIndexed(item, owner object.Value, index int) {
	if p.err == nil {
		if p.save(item); p.err != nil {
			p.note(owner, "item "+strconv.Itoa(index))
		}
	}
}

// saveTuple finds out only afterwards whether the tuple holds itself. Then the inner copy is the real one.
func (p *pickler) saveTuple(tuple *object.Tuple) {
	v, n := tuple.Value(), tuple.Len()
	if n == 0 && p.protocol > 0 {
		p.emit(opEmptyTuple)
		return
	}
	op, stacked := byte(opTuple1+n-1), n
	if n > 3 || p.protocol < 2 {
		p.emit(opMark)
		op, stacked = opTuple, n+1
	}
	for i, item := range tuple.Items() {
		if i >= batchSize || p.err != nil || !p.saveLeaf(item) {
			p.saveIndexed(item, v, i)
		}
	}
	switch _, recursive := p.memo.Get(v); {
	case !recursive:
		if p.emit(op); n > 0 {
			p.remember(v)
		}
	case op == opTuple && p.binary != 0:
		p.recall(v, opPopMark)
	default:
		p.recall(v, bytes.Repeat([]byte{opPop}, stacked)...)
	}
}

func (p *pickler) saveSet(v object.Value) {
	switch {
	case p.protocol < 4:
		if items, err := p.t.ToList(v); p.check(err) {
			p.saveCall(v, v.Type().Value(), items.Value())
		}
	case v.Is(object.SetType):
		p.emit(opEmptySet)
		p.remember(v)
		p.saveItems(v, v, setOps)
	default:
		p.emit(opMark)
		for item := range object.Cast[object.Set](v).All {
			p.savePart(item, v, "element")
		}
		if !p.recall(v, opPopMark) {
			p.emit(opFrozenSet)
			p.remember(v)
		}
	}
}

// itemOps add one item to a container, or all those since a mark.
type itemOps struct{ one, many byte }

var (
	listOps = itemOps{opAppend, opAppends}
	dictOps = itemOps{opSetItem, opSetItems}
	setOps  = itemOps{many: opAddItems}
)

// An entry is an item of a list or a set, or a key with its value. The item is Null at the end.
type entry struct{ item, value object.Value }

// A source yields the entries of a plain list or dict, or of an iterator.
type source struct {
	object         object.Value
	position, size int
}

func (p *pickler) nextEntry(from *source, ops itemOps) (e entry) {
	switch v := from.object; {
	case p.err != nil:
	case v.Is(object.ListType):
		e.item = object.Cast[object.List](v).Get(p.t, from.position)
		from.position++
	case !v.Is(object.DictType):
		return p.nextYielded(v, ops)
	case object.Cast[object.Dict](v).Len() != from.size:
		p.fail(object.RuntimeError, "dictionary changed size during iteration")
	default:
		e.item, e.value, from.position = object.Cast[object.Dict](v).Next(from.position)
	}
	return e
}

func (p *pickler) nextYielded(iterator object.Value, ops itemOps) (e entry) {
	if nextPair := iterator.Type().Slots.NextPair; ops == dictOps && nextPair != nil {
		e.item, e.value, p.err = nextPair(p.t, iterator)
	} else {
		e.item, p.err = p.t.Next(iterator)
	}
	if ops != dictOps || e.item.IsNull() || !e.value.IsNull() {
		return e
	}
	if pair, ok := e.item.AsTuple(); ok && pair.Len() == 2 {
		return entry{pair.At(0), pair.At(1)}
	}
	p.fail(object.TypeError, "dict items iterator must return 2-tuples")
	return entry{}
}

// saveItems fills owner, in batches, with the items of an iterable.
func (p *pickler) saveItems(owner, iterable object.Value, ops itemOps) {
	from := &source{object: iterable}
	if iterable.Is(object.DictType) {
		from.size = object.Cast[object.Dict](iterable).Len()
	} else if !iterable.Is(object.ListType) {
		from.object = p.result(p.t.Iter(iterable))
	}
	for e, index := p.nextEntry(from, ops), 0; !e.item.IsNull() && p.err == nil; {
		following := p.nextEntry(from, ops)
		op, size := ops.one, 1
		if op == 0 || p.binary != 0 && !following.item.IsNull() {
			p.emit(opMark)
			op, size = ops.many, batchSize
		}
		p.saveEntry(e, owner, ops, index)
		for e, index = following, index+1; size > 1 && !e.item.IsNull(); size, index = size-1, index+1 {
			if !p.saveLeaf(e.item) {
				p.saveEntry(e, owner, ops, index)
			} else if !e.value.IsNull() && !p.saveLeaf(e.value) {
				p.saveValue(e, owner)
			}
			e = p.nextEntry(from, ops)
		}
		p.emit(op)
	}
}

func (p *pickler) saveEntry(e entry, owner object.Value, ops itemOps, index int) {
	switch ops {
	case listOps:
		p.saveIndexed(e.item, owner, index)
	case setOps:
		p.savePart(e.item, owner, "element")
	default:
		if p.save(e.item); p.err == nil && !p.saveLeaf(e.value) {
			p.saveValue(e, owner)
		}
	}
}

func (p *pickler) saveValue(e entry, owner object.Value) {
	if p.save(e.value); p.err != nil {
		if key, err := p.t.Repr(e.item); err == nil {
			p.note(owner, "item "+key.Text())
		}
	}
}
