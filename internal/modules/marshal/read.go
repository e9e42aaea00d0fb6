package marshal

import (
	"encoding/binary"
	"math"
	"math/big"
	"unicode/utf8"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/floatfmt"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/codetype"
)

// reader decodes from data, or from file if that is set. After the first error every read gives
// zero or Null, so the error needs checking only before a value is put to use.
type reader struct {
	t         *object.Thread
	data      []byte
	at        int
	file      object.Value
	allowCode bool
	ownCode   bool // it comes from this compiler

	refs   []object.Value
	depth  int
	inCode int
	err    error
}

func (r *reader) load() (object.Value, error) {
	const bytesPerRef = 64 // in a typical .pyc
	r.refs = make([]object.Value, 0, min(len(r.data)/bytesPerRef, 1024))
	v := r.required("object")
	return v, r.err
}

func (r *reader) fail(err error) object.Value {
	if r.err == nil && err != nil {
		r.err, r.at, r.file = err, len(r.data), object.Null
	}
	return object.Null
}

func (r *reader) malformed(what string) object.Value {
	return r.fail(object.ValueError.Errorf("bad marshal data (%s)", what))
}

// take returns the next n bytes, or nil.
func (r *reader) take(n int) []byte {
	if n > len(r.data)-r.at {
		return r.takeFromFile(n)
	}
	r.at += n
	return r.data[r.at-n : r.at : r.at]
}

func (r *reader) takeFromFile(n int) []byte {
	if r.file.IsNull() {
		r.fail(object.EOFError.Errorf("marshal data too short"))
		return nil
	}
	if r.fail(r.t.Reserve(n)); r.err != nil {
		return nil
	}
	buffer := object.NewByteArray(make([]byte, n))
	result, err := r.t.CallMethod(r.file, object.Intern("readinto"), buffer.Value())
	got := 0
	if err == nil {
		got, err = r.t.IndexOr(result, object.ValueError)
	}
	switch {
	case err != nil:
		r.fail(err)
	case got > n:
		r.fail(object.ValueError.Errorf("read() returned too much data: %d bytes requested, %d returned", n, got))
	case got < n || len(buffer.Data) != n:
		r.fail(object.EOFError.Errorf("EOF read where not expected"))
	default:
		return append([]byte(nil), buffer.Data...) // the file may have kept the bytearray
	}
	return nil
}

func (r *reader) byte() int {
	if b := r.take(1); b != nil {
		return int(b[0])
	}
	return 0
}

func (r *reader) int32() int {
	if b := r.take(4); b != nil {
		return int(int32(binary.LittleEndian.Uint32(b)))
	}
	return 0
}

func (r *reader) uint64() uint64 {
	if b := r.take(8); b != nil {
		return binary.LittleEndian.Uint64(b)
	}
	return 0
}

func (r *reader) size(what string) int {
	n := r.int32()
	if n < 0 {
		r.malformed(what + " size out of range")
		return 0
	}
	return n
}

// required reads a value that is part of a container of some kind.
func (r *reader) required(container string) object.Value {
	v := r.value()
	if v.IsNull() && r.err == nil {
		r.fail(object.TypeError.Errorf("NULL object in marshal data for %s", container))
	}
	return v
}

// value returns Null for tagNull, or after an error.
func (r *reader) value() object.Value {
	if r.err != nil {
		return object.Null
	}
	tag := r.take(1)
	if tag == nil {
		if object.Matches(r.err, object.EOFError) {
			r.err = object.EOFError.Errorf("EOF read where object expected")
		}
		return object.Null
	}
	if tag[0] == tagRef { // the commonest tag in a .pyc
		return r.reference()
	}
	if r.depth++; r.depth > maxDepth {
		return r.fail(object.ValueError.Errorf("recursion limit exceeded"))
	}
	place := -1
	if tag[0]&tagRemembered != 0 {
		place, r.refs = len(r.refs), append(r.refs, object.Null)
	}
	v := r.content(tag[0]&^tagRemembered, place)
	if r.depth--; r.err != nil {
		return object.Null
	}
	return r.remember(place, v)
}

// remember fills a place in the table. A mutable container does so before reading its items,
// which may refer to it.
func (r *reader) remember(place int, v object.Value) object.Value {
	if place >= 0 {
		r.refs[place] = v
	}
	return v
}

func (r *reader) reference() object.Value {
	if i := r.int32(); r.err == nil && i >= 0 && i < len(r.refs) && !r.refs[i].IsNull() {
		return r.refs[i]
	}
	return r.malformed("invalid reference")
}

func (r *reader) content(tag byte, place int) object.Value {
	switch tag {
	case tagNull:
		return object.Null
	case tagNone:
		return object.None
	case tagFalse:
		return object.False
	case tagTrue:
		return object.True
	case tagEllipsis:
		return object.Ellipsis
	case tagStopIteration:
		return object.StopIteration.Value()
	case tagInt:
		return object.Int(r.int32())
	case tagInt64:
		return object.Int64(int64(r.uint64()))
	case tagLong:
		return r.long()
	case tagFloat, tagTextFloat:
		return object.Float(r.float(tag == tagFloat))
	case tagComplex, tagTextComplex:
		return object.NewComplex(complex(r.float(tag == tagComplex), r.float(tag == tagComplex))).Value()
	case tagBytes:
		return object.CopyBytes(r.take(r.size("bytes object"))).Value()
	case tagShortASCII, tagShortASCIIInterned:
		return r.str(r.take(r.byte()), true, tag == tagShortASCIIInterned)
	case tagASCII, tagASCIIInterned:
		return r.str(r.take(r.size("string")), true, tag == tagASCIIInterned)
	case tagStr, tagInterned:
		return r.str(r.take(r.size("string")), false, tag == tagInterned)
	case tagShortTuple:
		return r.tuple(r.byte(), place)
	case tagTuple:
		return r.tuple(r.size("tuple"), place)
	case tagList:
		return r.list(place)
	case tagDict:
		return r.dict(place)
	case tagSet:
		return r.set(object.SetType, place)
	case tagFrozenSet:
		return r.set(object.FrozenSetType, -1)
	case tagSlice:
		return object.NewSlice(r.required("slice"), r.required("slice"), r.required("slice")).Value()
	case tagCode:
		return r.code()
	}
	return r.malformed("unknown type code")
}

func (r *reader) long() object.Value {
	count := r.int32()
	digits := r.take(2 * max(count, -count))
	if len(digits) > 0 && digits[len(digits)-1]|digits[len(digits)-2] == 0 {
		return r.malformed("unnormalized long data")
	}
	const wordBits = 64
	words := make([]big.Word, len(digits)/2*longDigitBits/wordBits+2)
	for i := range len(digits) / 2 {
		digit, at := big.Word(binary.LittleEndian.Uint16(digits[2*i:])), i*longDigitBits
		if digit>>longDigitBits != 0 {
			return r.malformed("digit out of range in long")
		}
		words[at/wordBits] |= digit << (at % wordBits)
		words[at/wordBits+1] |= digit >> (wordBits - at%wordBits)
	}
	n := new(big.Int).SetBits(words)
	if count < 0 {
		n.Neg(n)
	}
	return object.IntFromBig(n)
}

func (r *reader) float(isBinary bool) float64 {
	if isBinary {
		return math.Float64frombits(r.uint64())
	}
	source := string(r.take(r.byte()))
	x, ok := floatfmt.Parse(source)
	if !ok {
		r.fail(object.ValueError.Errorf("could not convert string to float: %s", text.Quote(source)))
	}
	return x
}

func (r *reader) str(data []byte, latin1, intern bool) object.Value {
	s := text.View(data)
	isASCII := text.IsASCII(s)
	switch {
	case isASCII:
	case latin1:
		s = text.FromLatin1(s)
	case !utf8.Valid(data):
		decoded, err := r.t.CallMethod(object.CopyBytes(data).Value(), object.Intern("decode"), object.StrValue("utf-8"), object.StrValue("surrogatepass"))
		if err != nil {
			return r.fail(err)
		}
		s = object.Cast[object.Str](decoded).Text()
	}
	switch {
	case intern:
		return object.Intern(s).Value()
	case isASCII && r.inCode > 0: // the code keeps the data alive anyway
		return object.NewASCII(s).Value()
	}
	return r.t.CopyStr(text.BytesOf(s)).Value()
}

// expect checks that n values can follow, before room is made for them.
func (r *reader) expect(n int) bool {
	if r.file.IsNull() && n > len(r.data)-r.at {
		n = 0
		for r.err == nil {
			r.required("tuple") // find the error that reading them would give
		}
	}
	r.fail(r.t.ReserveValues(n))
	return r.err == nil
}

func (r *reader) tuple(n, place int) object.Value {
	if n > math.MaxUint8 && !r.expect(n) {
		return object.Null
	}
	tuple := object.AllocTuple(n)
	items := tuple.Items()
	if place >= 0 {
		// An item can lead back to the tuple, and must not find it with holes.
		for i := range items {
			items[i] = object.None
		}
		r.remember(place, tuple.Value())
	}
	for i := 0; i < n && r.err == nil; i++ {
		items[i] = r.required("tuple").OrNone()
	}
	return tuple.Value()
}

// each reads the n items of a collection.
func (r *reader) each(kind string, n int, add func(t *object.Thread, item object.Value) error) {
	for ; n > 0 && r.err == nil; n-- {
		if item := r.required(kind); r.err == nil {
			r.fail(add(r.t, item))
		}
	}
}

func (r *reader) list(place int) object.Value {
	n := r.size("list")
	list := object.NewListWithRoom(min(n, 15))
	r.remember(place, list.Value())
	r.t.Hold(list)
	defer r.t.Release()
	r.each("list", n, list.Append)
	return list.Value()
}

func (r *reader) set(cls *object.Type, place int) object.Value {
	set, err := object.NewSetOf(r.t, cls)
	if err != nil {
		return r.fail(err)
	}
	r.remember(place, set.Value())
	r.t.Hold(set)
	defer r.t.Release()
	r.each("set", r.size("set"), set.Add)
	return set.Value()
}

func (r *reader) dict(place int) object.Value {
	dict := object.NewDict()
	r.remember(place, dict.Value())
	r.t.Hold(dict)
	defer r.t.Release()
	for key := r.value(); !key.IsNull(); key = r.value() {
		value := r.value()
		if value.IsNull() {
			break
		}
		r.fail(dict.Set(r.t, key, value))
	}
	return dict.Value()
}

// part reads a field of a code object, which must have the given type.
func part[T any](r *reader, typ *object.Type) *T {
	v := r.required("code object")
	if r.err == nil && v.Is(typ) {
		return object.Cast[T](v)
	}
	r.fail(object.SystemError.Errorf("bad argument to internal function"))
	return nil
}

// table reads a bytes field of a code object, without a copy or an object where it can.
func (r *reader) table() []byte {
	if r.at < len(r.data) && r.data[r.at] == tagBytes {
		r.at++
		return r.take(r.size("bytes object"))
	}
	if table := part[object.Bytes](r, object.BytesType); table != nil {
		return table.Data()
	}
	return nil
}

func (r *reader) code() object.Value {
	if !r.allowCode {
		return r.fail(object.ValueError.Errorf("unmarshalling code objects is disallowed"))
	}
	r.inCode++
	code := object.New[object.Code](object.CodeType)
	code.Foreign = !r.ownCode
	code.ArgCount, code.PosOnlyArgCount, code.KwOnlyArgCount = r.int32(), r.int32(), r.int32()
	code.StackSize, code.Flags = r.int32(), bytecode.Flags(r.int32())
	code.Instructions = r.table()
	code.Consts, code.Names = part[object.Tuple](r, object.TupleType), part[object.Tuple](r, object.TupleType)
	code.LocalNames, code.LocalKinds = part[object.Tuple](r, object.TupleType), r.table()
	code.Filename, code.Name = part[object.Str](r, object.StrType), part[object.Str](r, object.StrType)
	code.QualName, code.FirstLine = part[object.Str](r, object.StrType), r.int32()
	code.LineTable, code.ExceptionTable = r.table(), r.table()
	if r.inCode--; r.err == nil {
		r.fail(codetype.Check(code))
	}
	return code.Value()
}
