package object

import "unsafe"

// A Machine is the JIT's state for one thread. The calls that machine code is running have no Frame,
// so Thread.Frame and Frame.Back pass over them until they are settled.
//
// Its methods are for the thread itself, or for another during a pause.
type Machine interface {
	// Step is the Next slot of a generator whose next step is compiled. For any other it reports false.
	Step(g *Generator) (item Value, stepped bool, err error)
	// Settle gives each of those calls a frame, and has the interpreter finish it.
	Settle()
	// Outline is Settle, except that a loop which has a frame goes on running, with only its position stored there.
	Outline()
	// Sweep forgets the objects that finished calls have left behind.
	Sweep()
	// Checkpoint returns a function that abandons the calls begun since, after a Go panic has passed through them.
	Checkpoint() (restore func())
	// Scope describes the innermost call, if machine code is running it, and otherwise returns nil.
	Scope() *Scope
}

// A Scope is what a call has from the start.
type Scope struct {
	Code     *Code
	Globals  *Dict
	Builtins Value
}

// CurrentFrame returns the innermost running Python call, or nil. It and all its callers are complete
// and up to date, which may take time.
func (t *Thread) CurrentFrame() *Frame {
	if t.Machine != nil {
		t.Machine.Settle()
	}
	return t.Frame
}

// CallStack is CurrentFrame for a caller that reads no variables, which may be out of date.
func (t *Thread) CallStack() *Frame {
	if t.Machine != nil {
		t.Machine.Outline()
	}
	return t.Frame
}

// InnermostFrame is CurrentFrame for a caller that looks no further.
func (t *Thread) InnermostFrame() *Frame {
	if t.Machine != nil && t.Machine.Scope() != nil {
		t.Machine.Settle()
	}
	return t.Frame
}

// MachineCheckpoint is Machine.Checkpoint, for a thread that may have no Machine yet.
func (t *Thread) MachineCheckpoint() (restore func()) {
	if t.Machine == nil {
		return func() { t.Machine = nil }
	}
	return t.Machine.Checkpoint()
}

// CurrentScope describes the innermost running Python call, and is zero if there is none. It leaves machine code running.
func (t *Thread) CurrentScope() Scope {
	if t.Machine != nil {
		if scope := t.Machine.Scope(); scope != nil {
			return *scope
		}
	}
	if f := t.Frame; f != nil {
		return Scope{f.Code(), f.Function.Globals, f.Function.Builtins}
	}
	return Scope{}
}

// What machine code needs to know of the layouts that this package keeps to itself.
const (
	LengthOffset = unsafe.Offsetof(Tuple{}.length) // in a Block too
	ItemsOffset  = headerWords * WordSize
	CountTag     = countTag
	ScalarBlock  = scalarBlock

	AncestryOffset = unsafe.Offsetof(Type{}.ancestry)

	ListBlockOffset     = unsafe.Offsetof(List{}.block)
	DictTableOffset     = unsafe.Offsetof(Dict{}.table)
	DictSizeOffset      = unsafe.Offsetof(Dict{}.size)
	DictBindingsOffset  = unsafe.Offsetof(Dict{}.bindings)
	TableKeysOffset     = unsafe.Offsetof(dictTable{}.keys) // these two in a set's table too
	TableCapacityOffset = unsafe.Offsetof(dictTable{}.capacity)
	TableValuesOffset   = unsafe.Offsetof(dictTable{}.values)
	TableIndexOffset    = unsafe.Offsetof(dictTable{}.index)
	TableTagsOffset     = unsafe.Offsetof(dictTable{}.tags)
	// ExportsInUseOffset is that of a word that is zero unless a bytearray may have lent its buffer.
	ExportsInUseOffset = unsafe.Offsetof(ByteArray{}.Exports)
	TableUsedOffset    = unsafe.Offsetof(dictTable{}.used)
	SetTableOffset     = unsafe.Offsetof(Set{}.table)
	SetTagsOffset      = unsafe.Offsetof(setTable{}.tags)
	SetSizeOffset      = unsafe.Offsetof(Set{}.size)
	TableMaskOffset    = unsafe.Offsetof(dictTable{}.mask)
	TextOffset         = unsafe.Offsetof(Str{}.text) // of the data of Bytes too
	WideLengthOffset   = unsafe.Offsetof(wideStr{}.length)
	StrFlagsOffset     = unsafe.Offsetof(Str{}.meta)
)

// These fail to compile unless the offsets that are shared above are equal.
var (
	_ [0]struct{} = [unsafe.Offsetof(Block{}.length) - LengthOffset]struct{}{}
	_ [0]struct{} = [unsafe.Offsetof(setTable{}.keys) - TableKeysOffset]struct{}{}
	_ [0]struct{} = [unsafe.Offsetof(Bytes{}.data) - TextOffset]struct{}{}
)

// The constants by which machine code takes the first step of a search in a dict.
const (
	HashMixer    = golden
	StrHashShift = strFlagBits
)
