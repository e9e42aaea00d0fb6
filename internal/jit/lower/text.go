package lower

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// Scanners take text apart a character at a time, so a str of one ASCII character is kept as its code.

const asciiCount = 128

var charTable = sync.OnceValue(func() *[256]*object.Str {
	table := new([256]*object.Str)
	for c := range table {
		table[c] = &object.ASCIIChars[c%asciiCount]
	}
	return table
})

// char is the str for the code of an ASCII character.
func (tr *translator) char(code *ssa.Value) *ssa.Value {
	v := tr.LoadIndexed(pointerField(0, immutable), pointerTo(tr, charTable()), code, nil)
	tr.chars[v] = code
	return v
}

func remakeChar(code []object.Value) object.Value {
	return object.Char(rune(code[0].SmallInt())).Value()
}

// anyChar is char for any code. The str is not made if only its code is wanted.
func (tr *translator) anyChar(code *ssa.Value) *ssa.Value {
	v := tr.construct(object.StrType, remakeChar, tr.Op(ssa.BoxInt, code))
	tr.codes[v] = code
	return v
}

// textLength is the length of a str that need not be ASCII.
func (tr *translator) textLength(s, needs *ssa.Value) *ssa.Value {
	return tr.either(
		func() *ssa.Value { return tr.Load(textSize, s, tr.Anchor()) },
		func() *ssa.Value { return tr.Load(wideLength, s, tr.Anchor()) },
		ssa.Eq, tr.Op(ssa.And, tr.Load(textFlags, s, needs), tr.Int(object.StrWide)), tr.Int(0))
}

// sliceText translates a slice of a str or of bytes, if the instruction is one.
func (tr *translator) sliceText(in *regcode.Instruction) bool {
	source := tr.input(0, in.B)
	low, high, backwards, ok := tr.sliceBounds(in)
	shapes, _ := tr.likelyShapes(source.Value, source.seen)
	if !ok || backwards || !tr.confident() || len(shapes) != 1 || shapes[0].Type != object.StrType && shapes[0].Type != object.BytesType {
		return false
	}
	s, isStr := tr.read(in.B), shapes[0].Type == object.StrType
	needs := tr.requireShape(s, shapes[0])
	length := tr.Load(textSize, s, needs)
	if isStr {
		length = tr.textLength(s, needs)
	}
	start := tr.clip(low, tr.Int(0), length)
	end := tr.Op(ssa.Add, start, tr.atLeastZero(tr.Op(ssa.Sub, tr.clip(high, length, length), start)))
	if isStr {
		tr.write(in.A, tr.certainly(object.StrType, tr.compute((*object.Thread).SliceStr, tr.thread, s, start, end)))
	} else {
		tr.write(in.A, tr.certainly(object.BytesType, tr.callWriting(0, (*object.Thread).SliceBytes, tr.thread, s, start, end)))
	}
	return true
}

func (tr *translator) requireASCII(s, needs *ssa.Value) {
	if tr.chars[s] == nil {
		tr.require(ssa.Eq, tr.Op(ssa.And, tr.Load(textFlags, s, needs), tr.Int(object.StrWide)), tr.Int(0))
	}
}

// asChar requires a str of one ASCII character, and gives its code.
func (tr *translator) asChar(v *ssa.Value) *ssa.Value {
	if code := tr.chars[v]; code != nil {
		return code
	}
	if s, ok := known(v); ok && profile.KindOf(s) == profile.Char {
		return tr.Int(int64(object.Cast[object.Str](s).Text()[0]))
	}
	isStr := tr.requireShape(v, object.StrType.Root())
	return tr.Load(textBytes, tr.Load(textData, v, isStr), tr.require(ssa.Eq, tr.Load(textSize, v, isStr), tr.Int(1)))
}

// codeOf gives the code of what is sure to be a str of one character, or nil.
func (tr *translator) codeOf(v *ssa.Value) *ssa.Value {
	if s, ok := known(v); ok && s.Is(object.StrType) && object.Cast[object.Str](s).Len() == 1 {
		return tr.Int(int64(object.Cast[object.Str](s).CodeAt(0)))
	}
	return cmp.Or(tr.chars[v], tr.codes[v])
}

// unformatted gives the operand of a Format that would return it unchanged, or nil.
func (tr *translator) unformatted(in *regcode.Instruction, x input) *ssa.Value {
	switch kinds := tr.kinds(x); {
	case !tr.confident():
		return nil
	case in.C == regcode.NullOperand && kinds.Only(profile.Text):
		tr.requireShape(x.Value, object.StrType.Root())
	case in.Sub&regcode.DefersInts != 0 && kinds.Only(profile.SmallInt):
		tr.require(ssa.IsInt, x.Value)
	case in.Sub&regcode.DefersFloats != 0 && kinds.Only(profile.Float):
		tr.require(ssa.IsFloat, x.Value)
	default:
		return nil
	}
	if !tr.kinds(x).Only(profile.Text) {
		tr.require(ssa.NotPointer, x.Value) // a number computed here counts as one of those even if it has to be boxed
	}
	return x.Value
}

// piecesOf lists the strs in a sum of them that has been deferred, or else v itself.
func (tr *translator) piecesOf(v *ssa.Value) []*ssa.Value {
	if v.Op == ssa.Virtual && tr.certainShapes[v] == object.StrType.Root() {
		return v.Args
	}
	return []*ssa.Value{v}
}

// concatenation translates an addition in a chain such as a + b + c, in which only the last makes a str.
// It returns nil for any other operation.
func (tr *translator) concatenation(op object.BinaryOp, a, b input) *ssa.Value {
	const mostPieces = 12
	if op != object.Add || tr.frame.in.Op != regcode.Add {
		return nil
	}
	if joined := tr.joinChoices(a.Value, b.Value); joined != nil {
		return joined
	}
	pieces := slices.Concat(tr.piecesOf(a.Value), tr.piecesOf(b.Value))
	defers := tr.feedsAddition() && len(pieces) < mostPieces
	if !tr.confident() || !tr.kinds(a).Only(profile.Text) || !tr.kinds(b).Only(profile.Text) || !defers && len(pieces) == 2 {
		return nil
	}
	for _, x := range [...]input{a, b} {
		if x.Op == ssa.Virtual && len(tr.piecesOf(x.Value)) == 1 {
			return nil
		}
		tr.requireShape(x.Value, object.StrType.Root())
	}
	if defers {
		return tr.certainly(object.StrType, tr.deferred(remakeText, pieces...))
	}
	return tr.certainly(object.StrType, tr.callWriting(0, joinText, append([]*ssa.Value{tr.thread}, pieces...)...))
}

// feedsAddition reports whether the current instruction's result is read once, soon, by an addition.
func (tr *translator) feedsAddition() bool {
	const reach = 8
	fr := tr.frame
	for pc := int(fr.in.PC) + 1; fr.isTemporary(int(fr.in.A)) && pc < min(int(fr.in.PC)+reach, len(fr.Instructions)); pc++ {
		in, reads := &fr.Instructions[pc], false
		fr.Operands(in, func(o regcode.Operand) { reads = reads || o == fr.in.A }, func(regcode.Operand) {})
		if reads || in.Op.Jumps() || in.Op.EndsFlow() || in.Op == regcode.Yield || len(fr.flow.nodes[pc].preds) != 1 {
			return reads && in.Op == regcode.Add && in.B != in.C && len(fr.flow.nodes[pc].preds) == 1 && fr.Sites[pc].Failures == 0 &&
				(in.A == fr.in.A || !fr.Liveness().Before(pc+1).Has(fr.in.A))
		}
	}
	return false
}

func remakeText(pieces []object.Value) object.Value {
	var joined strings.Builder
	for _, piece := range pieces {
		joined.WriteString(object.Cast[object.Str](piece).Text())
	}
	return object.StrValue(joined.String())
}

// joinText appends to a long first piece, so that a str built up in a loop is not copied each time.
func joinText(t *object.Thread, pieces []object.Value) (*object.Str, error) {
	const long = 96
	first := object.Cast[object.Str](pieces[0])
	if len(first.Text()) <= long {
		return t.JoinStrs(object.EmptyStr, pieces)
	}
	rest, err := t.JoinStrs(object.EmptyStr, pieces[1:])
	if err != nil {
		return nil, err
	}
	return t.Concat(first, rest)
}

// A splitCall is a call of str.split that has been translated.
type splitCall struct {
	frame        *frame
	pc           int32
	self, result *ssa.Value
}

// spareParts lets the next split use a list again, if an Unpack took it straight from one and nothing else has it.
func (tr *translator) spareParts(unpack *regcode.Instruction, list *ssa.Value) {
	fr, split := tr.frame, tr.lastSplit
	if split.result == list && split.frame == fr && split.pc+1 == unpack.PC && fr.isTemporary(int(unpack.B)) &&
		(slices.Contains(fr.List(unpack.D), unpack.B) || !fr.Liveness().Before(int(unpack.PC)+1).Has(unpack.B)) {
		tr.callWriting(0, (*object.Thread).SpareParts, tr.thread, split.self, list)
	}
}

func compareStrs(a, b *object.Str) int { return strings.Compare(a.Text(), b.Text()) }

func (tr *translator) compareText(op object.CompareOp, a, b input) *ssa.Value {
	if x, y := tr.codeOf(a.Value), tr.codeOf(b.Value); x != nil && y != nil {
		return tr.Compare(intConditions[op], x, y)
	}
	if tr.kinds(a) == profile.Char && tr.kinds(b) == profile.Char {
		return tr.Compare(intConditions[op], tr.asChar(a.Value), tr.asChar(b.Value))
	}
	needs := [...]*ssa.Value{tr.requireShape(a.Value, object.StrType.Root()), tr.requireShape(b.Value, object.StrType.Root())}
	if !op.IsEquality() {
		return tr.Compare(intConditions[op], tr.compute(compareStrs, a.Value, b.Value), tr.Int(0))
	}
	return tr.Compare(intConditions[op], tr.equalText(a.Value, b.Value, needs), tr.Int(1))
}

// equalText compares two strs, and calls Go only for different ones that are alike in size and first byte.
func (tr *translator) equalText(a, b *ssa.Value, needs [2]*ssa.Value) *ssa.Value {
	var sizes [2]*ssa.Value
	for i, v := range [...]*ssa.Value{a, b} {
		if s, ok := known(v); ok && s.Is(object.StrType) {
			sizes[i] = tr.Int(int64(len(object.Cast[object.Str](s).Text())))
		} else {
			sizes[i] = tr.Load(textSize, v, needs[i])
		}
	}
	firstByte := func(v *ssa.Value) *ssa.Value {
		if s, ok := known(v); ok && s.Is(object.StrType) && object.Cast[object.Str](s).Len() > 0 {
			return tr.Int(int64(object.Cast[object.Str](s).Text()[0]))
		}
		return tr.Load(textBytes, tr.Load(textData, v, tr.Anchor()), tr.Anchor())
	}
	var same, different, done join
	tr.leaveUnless(&same, ssa.Ne, a, b)
	tr.leaveUnless(&different, ssa.Eq, sizes[0], sizes[1])
	size := sizes[0]
	if sizes[1].IsConst() {
		size = sizes[1]
	}
	tr.leaveUnless(&same, ssa.Ne, size, tr.Int(0))
	tr.leaveUnless(&different, ssa.Eq, firstByte(a), firstByte(b))
	tr.leaveUnless(&same, ssa.Ne, size, tr.Int(1))
	tr.arrive(&done, tr.compute((*object.Str).Equal, a, b))
	for truth, j := range [...]join{different, same} {
		for _, path := range j {
			path.values = []*ssa.Value{tr.Int(int64(truth))}
			done = append(done, path)
		}
	}
	return tr.mergeOne(done, ssa.Int)
}

// charTest gives 1 or 0 for a character's code, from a table made with holds.
func (tr *translator) charTest(code *ssa.Value, holds func(c byte) bool) *ssa.Value {
	table := new([256]bool)
	for c := range byte(asciiCount) {
		table[c] = holds(c)
	}
	return tr.Compare(ssa.Ne, tr.LoadIndexed(textBytes, pointerTo(tr, table), code, nil), tr.Int(0))
}

// textMembership returns how to test for an item in a constant str or short tuple, or nil.
func (tr *translator) textMembership(container *ssa.Value, item input) func() *ssa.Value {
	const maxOptions = 6
	constant, ok := known(container)
	if !ok {
		return nil
	}
	kinds := tr.kinds(item)
	if constant.Is(object.StrType) && kinds == profile.Char {
		return func() *ssa.Value {
			return tr.charTest(tr.asChar(item.Value), func(c byte) bool {
				return strings.IndexByte(object.Cast[object.Str](constant).Text(), c) >= 0
			})
		}
	}
	if !constant.Is(object.TupleType) || object.Cast[object.Tuple](constant).Len() > maxOptions {
		return nil
	}
	options := object.Cast[object.Tuple](constant).Items()
	if !kinds.Only(profile.Text) || slices.ContainsFunc(options, func(v object.Value) bool { return !v.Is(object.StrType) }) {
		return nil
	}
	return func() *ssa.Value {
		var done join
		for _, option := range options {
			differs, same := tr.Branch(ssa.Eq, tr.compareText(object.Equal, item, input{tr.constant(option), unknown}), tr.Int(0))
			tr.Block = same
			tr.arrive(&done, tr.Int(1))
			tr.Block = differs
		}
		tr.arrive(&done, tr.Int(0))
		return tr.mergeOne(done, ssa.Int)
	}
}
