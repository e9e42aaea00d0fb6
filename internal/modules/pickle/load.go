package pickle

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/floatfmt"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/transcode"
)

var scratchMarks = object.NewScratch[int]()

func (u *unpickler) run(t *object.Thread) (object.Value, error) {
	if err := u.begin(t, u.Value()); err != nil {
		return object.Null, err
	}
	const typicalSize = 64 // of what an opcode makes
	u.stack, u.marks = object.ScratchValues.Take(t), scratchMarks.Take(t)
	for u.protocol = 0; u.check(t.Poll()) && u.check(t.Reserve((1+u.executeUsual())*typicalSize)); {
		if len(u.data) == 0 && !u.fill(1) {
			u.fail(object.EOFError, "Ran out of input")
			break
		}
		op := u.data[0]
		if u.data = u.data[1:]; op == opStop {
			break
		}
		u.execute(op)
	}
	result := u.pop()
	u.settle()
	object.ScratchValues.PutBack(t, u.stack[:max(u.highest, len(u.stack))])
	scratchMarks.PutBack(t, u.marks)
	u.stack, u.marks, u.floor, u.highest = nil, nil, 0, 0
	return result, u.end()
}

// executeUsual is a short cut for a run of the commonest opcodes, while their arguments are at hand and nothing is amiss.
func (u *unpickler) executeUsual() (count int) {
	const longestRun, longestFixed = 256, 9
	data, stack, memo := u.data, u.stack, u.memo.dense
	for ; count < longestRun && len(data) >= longestFixed; count++ {
		v, size := object.Null, 2
		switch op, first := data[0], int(data[1]); op {
		case opMemoize:
			if len(stack) > u.floor && u.memo.sparse == nil {
				data, memo = data[1:], append(memo, stack[len(stack)-1])
				continue
			}
		case opShortBinUnicode:
			if size += first; size <= len(data) && text.IsASCII(text.View(data[2:size])) {
				v = u.t.CopyText(text.View(data[2:size]), first).Value()
			}
		case opBinGet, opLongBinGet:
			if op == opLongBinGet {
				first, size = int(binary.LittleEndian.Uint32(data[1:])), 5
			}
			if first < len(memo) {
				v = memo[first]
			}
		case opMark:
			data, u.marks, u.floor = data[1:], append(u.marks, u.floor), len(stack)
			continue
		case opEmptyDict:
			v, size = object.NewDict().Value(), 1
		case opEmptyList:
			v, size = object.NewList().Value(), 1
		case opEmptyTuple:
			v, size = object.EmptyTuple.Value(), 1
		case opNone:
			v, size = object.None, 1
		case opTrue, opFalse:
			v, size = object.Bool(op == opTrue), 1
		case opBinInt1:
			v = object.SmallInt(first)
		case opBinInt2:
			v, size = object.SmallInt(int(binary.LittleEndian.Uint16(data[1:]))), 3
		case opBinInt:
			v, size = object.SmallInt(int(int32(binary.LittleEndian.Uint32(data[1:])))), 5
		case opBinFloat:
			v, size = object.Float(math.Float64frombits(binary.BigEndian.Uint64(data[1:]))), 9
		}
		if v.IsNull() {
			break
		}
		data, stack = data[size:], append(stack, v)
	}
	if count > 0 {
		u.data, u.stack, u.memo.dense = data, stack, memo
	}
	return count
}

// scalar returns the object for an opcode that uses only its argument, or Null for any other.
func (u *unpickler) scalar(op byte) object.Value {
	switch op {
	case opNone:
		return object.None
	case opTrue, opFalse:
		return object.Bool(op == opTrue)
	case opBinInt1:
		return object.Int(u.number(1))
	case opBinInt2:
		return object.Int(u.number(2))
	case opBinInt:
		return object.Int(int(int32(u.number(4))))
	case opLong1:
		return object.IntFromBig(bigint.FromBytes([]byte(u.counted(1)), true, true))
	case opLong4:
		return object.IntFromBig(bigint.FromBytes([]byte(u.signedCounted("LONG")), true, true))
	case opInt, opLong:
		return u.textualInt(op)
	case opBinFloat:
		return object.Float(math.Float64frombits(bits.ReverseBytes64(uint64(u.number(8)))))
	case opFloat:
		x, ok := floatfmt.Parse(u.line())
		if !ok {
			u.fail(object.ValueError, "could not convert string to float")
		}
		return object.Float(x)
	case opShortBinUnicode:
		return u.unicode(u.counted(1))
	case opBinUnicode:
		return u.unicode(u.counted(4))
	case opBinUnicode8:
		return u.unicode(u.counted(8))
	case opUnicode:
		return u.decode(u.line(), "raw-unicode-escape", "strict")
	case opShortBinBytes:
		return u.t.CopyData(u.counted(1)).Value()
	case opBinBytes:
		return object.NewBytes(u.own(u.counted(4))).Value()
	case opBinBytes8:
		return object.NewBytes(u.own(u.counted(8))).Value()
	case opByteArray8:
		return object.NewByteArray(u.own(u.counted(8))).Value()
	case opShortBinString:
		return u.oldString(u.counted(1))
	case opBinString:
		return u.oldString(u.signedCounted("BINSTRING"))
	case opString:
		return u.quotedString()
	case opBinGet:
		return u.recall(u.number(1))
	case opLongBinGet:
		return u.recall(u.number(4))
	case opGet:
		return u.recall(u.textualIndex())
	case opEmptyTuple:
		return object.EmptyTuple.Value()
	case opEmptyList:
		return object.NewList().Value()
	case opEmptyDict:
		return object.NewDict().Value()
	case opEmptySet:
		return object.NewSet().Value()
	}
	return object.Null
}

func (u *unpickler) own(borrowed string) []byte {
	if !u.check(u.t.Reserve(len(borrowed))) {
		return nil
	}
	return []byte(borrowed)
}

func (u *unpickler) decode(data, encoding, errors string) object.Value {
	if data := u.own(data); u.err == nil {
		s, err := transcode.Decode(u.t, data, encoding, errors)
		return u.result(object.ValueOrNone(s), err)
	}
	return object.None
}

func (u *unpickler) unicode(data string) object.Value {
	if len(data) <= math.MaxUint8 && text.IsASCII(data) {
		return u.t.CopyText(data, len(data)).Value()
	}
	return u.decode(data, "utf-8", "surrogatepass")
}

func (u *unpickler) oldString(data string) object.Value {
	if u.encoding == "bytes" {
		return object.NewBytes(u.own(data)).Value()
	}
	return u.decode(data, u.encoding, u.errors)
}

func (u *unpickler) quotedString() object.Value {
	line := u.line()
	if last := len(line) - 1; last < 1 || line[0] != line[last] || line[0] != '\'' && line[0] != '"' {
		u.fail(unpicklingError, "the STRING opcode argument must be quoted")
		return object.None
	}
	quoted := object.NewBytes(u.own(line[1 : len(line)-1])).Value()
	if decoded, ok := u.call(u.imported("_codecs", "escape_decode"), quoted).AsTuple(); ok && decoded.Len() > 0 {
		if data, ok := decoded.At(0).AsBytes(); ok {
			return u.oldString(data.Text())
		}
	}
	u.fail(unpicklingError, "the STRING opcode argument could not be decoded")
	return object.None
}

func (u *unpickler) textualInt(op byte) object.Value {
	line := u.line()
	if op == opLong {
		line = strings.TrimSuffix(line, "L")
	} else if line == "00" || line == "01" {
		return object.Bool(line == "01")
	}
	if n, err := strconv.Atoi(line); err == nil {
		return object.Int(n)
	}
	return u.call(object.IntType.Value(), object.NewBytes(u.own(line)).Value())
}

func (u *unpickler) textualIndex() int {
	index, err := u.t.ToInt(u.textualInt(opLong))
	u.check(err)
	return index
}

func (u *unpickler) recall(index int) object.Value {
	v := u.memo.get(index)
	if v.IsNull() {
		u.fail(unpicklingError, "Memo value not found at index %d", index)
	}
	return v.OrNone()
}

func (u *unpickler) remember(index int) {
	if index < 0 {
		u.fail(object.ValueError, "negative PUT argument")
	} else if v := u.top(); u.err == nil {
		u.memo.put(index, v)
	}
}

// execute carries out any opcode. Those that work on the stack come first, since executeUsual takes most of the others.
func (u *unpickler) execute(op byte) {
	switch op {
	case opProtocol:
		if u.protocol = u.number(1); u.protocol > highestProtocol {
			u.fail(object.ValueError, "unsupported pickle protocol: %d", u.protocol)
		}
	case opFrame:
		if !u.fill(u.length(8)) {
			u.truncated()
		}
	case opMemoize:
		u.remember(u.memo.size())
	case opBinPut:
		u.remember(u.number(1))
	case opLongBinPut:
		u.remember(u.number(4))
	case opPut:
		u.remember(u.textualIndex())
	case opMark:
		u.marks, u.floor = append(u.marks, u.floor), len(u.stack)
	case opPop:
		if len(u.marks) > 0 && len(u.stack) == u.floor {
			u.popMark()
		} else {
			u.pop()
		}
	case opPopMark:
		u.popMark()
	case opDup:
		u.push(u.top())
	case opTuple1, opTuple2, opTuple3:
		u.push(object.NewTuple(u.popMany(int(op-opTuple1) + 1)...).Value())
	case opTuple:
		u.push(object.NewTuple(u.popMark()...).Value())
	case opList:
		u.push(object.NewList(u.popMark()...).Value())
	case opDict:
		d := object.NewDict().Value()
		u.setItems(u.popMark(), d)
		u.push(d)
	case opFrozenSet:
		s, err := object.NewSetOf(u.t, object.FrozenSetType, u.popMark()...)
		u.push(u.result(object.ValueOrNone(s), err))
	case opAppend:
		u.extend(u.popMany(1), u.top())
	case opAppends:
		u.extend(u.popMark(), u.top())
	case opSetItem:
		u.setItems(u.popMany(2), u.top())
	case opSetItems:
		u.setItems(u.popMark(), u.top())
	case opAddItems:
		u.callEach(u.popMark(), u.top(), "add")
	case opBuild:
		u.build(u.pop(), u.top())
	default:
		if v := u.scalar(op); !v.IsNull() {
			u.push(v)
		} else {
			u.push(u.construct(op))
		}
	}
}

func (u *unpickler) callEach(items []object.Value, container object.Value, method string) {
	if len(items) > 0 {
		bound := u.attr(container, method)
		for _, item := range items {
			u.call(bound, item)
		}
	}
}

func (u *unpickler) extend(items []object.Value, list object.Value) {
	if u.err != nil || len(items) == 0 {
		return
	}
	if list.Is(object.ListType) {
		u.check(object.Cast[object.List](list).Extend(u.t, items))
	} else if extend := u.optionalAttr(list, object.Intern("extend")); !extend.IsNull() {
		u.call(extend, object.NewList(items...).Value())
	} else {
		u.callEach(items, list, "append")
	}
}

func (u *unpickler) setItems(items []object.Value, mapping object.Value) {
	if len(items)%2 != 0 {
		u.fail(unpicklingError, "odd number of items for SETITEMS")
	}
	if mapping.Is(object.DictType) {
		d := object.Cast[object.Dict](mapping)
		for d.Expect(u.t, len(items)/2); len(items) > 0 && u.err == nil; items = items[2:] {
			u.err = d.Set(u.t, items[0], items[1])
		}
	}
	for ; len(items) > 0 && u.err == nil; items = items[2:] {
		u.err = u.t.SetItem(mapping, items[0], items[1])
	}
}
