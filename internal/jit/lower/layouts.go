package lower

import (
	"math"
	"runtime"
	"sync"
	"unsafe"

	"github.com/krait/krait/internal/heap"
	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

const (
	maxInt         = math.MaxInt64
	bindingClasses = 12
	unknownLine    = -1 // of a traceback
)

// The classes of memory. The slots of instances take the rest, one for each position.
const (
	immutable ssa.Alias = iota
	shapes
	listBlocks
	listLengths
	listItems
	cells
	bindings
	iteratorSources
	iteratorPositions
	iteratorCounts
	functionParts
	dictParts
	dictValues
	dequeParts
	byteArrayParts
	byteArrayItems
	threadParts
	frameParts
	generatorParts
	exceptionParts
	foreign // what machine code does not both read and write
	bindingValues
	firstSlot = bindingValues + bindingClasses
)

const _ ssa.AliasSet = 1 << (firstSlot + maxInlineSlots - 1) // the last class has to fit in a set

func pointerField(offset uintptr, alias ssa.Alias) ssa.Field {
	return ssa.Field{Offset: int32(offset), Width: 8, Type: ssa.Tagged, Alias: alias}
}

func intField(offset uintptr, width uint8, alias ssa.Alias) ssa.Field {
	return ssa.Field{Offset: int32(offset), Width: width, Type: ssa.Int, Alias: alias}
}

func nth(first ssa.Field, i int) ssa.Field {
	first.Offset += int32(i) * int32(first.Width)
	return first
}

var (
	shapeField      = pointerField(0, shapes)
	fixedShapeField = pointerField(0, immutable) // to compare with shapes that objects never gain or lose
	shapeType       = pointerField(unsafe.Offsetof(object.Shape{}.Type), immutable)

	typeFlags    = intField(unsafe.Offsetof(object.Type{}.Flags), uint8(unsafe.Sizeof(object.Type{}.Flags)), foreign)
	typeAncestry = intField(object.AncestryOffset, 8, foreign)
	typeMRO      = pointerField(unsafe.Offsetof(object.Type{}.MRO), foreign)

	instancePrefix = ssa.Field{Offset: -object.WordSize, Width: 8, Type: ssa.Tagged, Alias: foreign}
	overflowSlots  = pointerField(object.ItemsOffset, foreign)

	bigIntLow  = intField(unsafe.Offsetof(object.BigInt{}.Low), 8, immutable)
	bigIntHigh = intField(unsafe.Offsetof(object.BigInt{}.High), 8, immutable)
	bigIntForm = intField(unsafe.Offsetof(object.BigInt{}.Form), 8, immutable)

	tupleLength    = intField(object.LengthOffset, 4, immutable)
	tupleLengthTag = nth(tupleLength, 1)
	tupleItems     = pointerField(object.ItemsOffset, immutable)

	listBlock     = pointerField(object.ListBlockOffset, listBlocks)
	blockCapacity = intField(0, 4, immutable)
	blockTag      = nth(blockCapacity, 1)
	blockLength   = intField(object.LengthOffset, 4, listLengths)
	blockItems    = pointerField(object.ItemsOffset, listItems)

	dictTable     = pointerField(object.DictTableOffset, dictParts)
	dictBindings  = pointerField(object.DictBindingsOffset, dictParts)
	tableKeys     = pointerField(object.TableKeysOffset, dictParts)
	tableValues   = pointerField(object.TableValuesOffset, immutable)
	tableCapacity = intField(object.TableCapacityOffset, 4, immutable)
	tableIndex    = pointerField(object.TableIndexOffset, dictParts)
	tableMask     = intField(object.TableMaskOffset, 4, immutable)
	tableUsed     = intField(object.TableUsedOffset, 4, dictParts)
	setTable      = pointerField(object.SetTableOffset, dictParts)
	setTags       = pointerField(object.SetTagsOffset, immutable)
	entryTags     = intField(0, 1, dictParts)
	setSize       = intField(object.SetSizeOffset, 4, dictParts)
	tableTags     = intField(object.TableTagsOffset, 8, dictParts)
	indexSlots    = intField(0, 4, dictParts)
	entryKeys     = pointerField(0, dictParts)
	entryValues   = pointerField(0, dictValues)
	dictSize      = intField(object.DictSizeOffset, 4, dictParts)

	// Bytes are laid out like a str, as far as these go.
	textData   = pointerField(object.TextOffset, immutable)
	textSize   = intField(object.TextOffset+8, 8, immutable)
	textFlags  = intField(object.StrFlagsOffset, 1, immutable) // of which StrWide never changes
	textHash   = intField(object.StrFlagsOffset, 8, immutable) // once it is not zero
	wideLength = intField(object.WideLengthOffset, 8, immutable)
	textBytes  = intField(0, 1, immutable)

	byteArrayData  = pointerField(unsafe.Offsetof(object.ByteArray{}.Data), byteArrayParts)
	byteArraySize  = intField(unsafe.Offsetof(object.ByteArray{}.Data)+8, 8, byteArrayParts)
	byteArrayRoom  = intField(unsafe.Offsetof(object.ByteArray{}.Data)+16, 8, byteArrayParts)
	byteArrayLent  = intField(object.ExportsInUseOffset, 8, byteArrayParts)
	arrayCode      = intField(unsafe.Offsetof(object.Array{}.Element)+unsafe.Offsetof(object.Array{}.Element.Code), 1, immutable)
	byteArrayBytes = intField(0, 1, byteArrayItems)

	dequeSlots   = pointerField(unsafe.Offsetof(object.Deque{}.Slots), dequeParts)
	dequeRoom    = intField(unsafe.Offsetof(object.Deque{}.Slots)+8, 8, dequeParts)
	dequeHead    = intField(unsafe.Offsetof(object.Deque{}.Head), 8, dequeParts)
	dequeLength  = intField(unsafe.Offsetof(object.Deque{}.Length), 8, dequeParts)
	dequeLimit   = intField(unsafe.Offsetof(object.Deque{}.Limit), 8, dequeParts)
	dequeVersion = intField(unsafe.Offsetof(object.Deque{}.Version), 8, dequeParts)
	dequeItems   = pointerField(0, dequeParts)

	cellContents   = pointerField(unsafe.Offsetof(object.Cell{}.Contents), cells)
	bindingCurrent = pointerField(unsafe.Offsetof(object.Binding{}.Current), bindingValues)
	bindingSlot    = pointerField(unsafe.Offsetof(object.Binding{}.Slot), bindings)
	bindingWatched = intField(unsafe.Offsetof(object.Binding{}.Watched), 1, bindings)

	functionCode       = pointerField(unsafe.Offsetof(object.Function{}.Code), functionParts)
	functionGlobals    = pointerField(unsafe.Offsetof(object.Function{}.Globals), immutable)
	functionBuiltins   = pointerField(unsafe.Offsetof(object.Function{}.Builtins), immutable)
	functionClosure    = pointerField(unsafe.Offsetof(object.Function{}.Closure), immutable)
	functionDefaults   = pointerField(unsafe.Offsetof(object.Function{}.Defaults), functionParts)
	functionKwDefaults = pointerField(unsafe.Offsetof(object.Function{}.KwDefaults), functionParts)
	functionModule     = pointerField(unsafe.Offsetof(object.Function{}.Module), functionParts)
	wrappedFunction    = pointerField(unsafe.Offsetof(object.WrappedMethod{}.Func), functionParts)
	propertyGetter     = pointerField(unsafe.Offsetof(object.Property{}.Getter), functionParts)
	propertySetter     = pointerField(unsafe.Offsetof(object.Property{}.Setter), functionParts)
	methodFunction     = pointerField(unsafe.Offsetof(object.BoundMethod{}.Func), immutable)
	builtinDefinition  = pointerField(unsafe.Offsetof(object.Builtin{}.Def), immutable)
	builtinSelf        = pointerField(unsafe.Offsetof(object.Builtin{}.Self), immutable)
	builtinTakesSelf   = intField(unsafe.Offsetof(object.Builtin{}.TakesSelf), 1, immutable)
	methodSelf         = pointerField(unsafe.Offsetof(object.BoundMethod{}.Self), immutable)

	codeRoutine         = pointerField(unsafe.Offsetof(object.Code{}.Routine), foreign)
	routineInstructions = pointerField(unsafe.Offsetof(regcode.Routine{}.Instructions), immutable)
	instructionEntry    = intField(unsafe.Offsetof(regcode.Instruction{}.Cache), 8, foreign)
	routineExactArgs    = intField(unsafe.Offsetof(regcode.Routine{}.ExactArgs), 8, immutable)
	routineCompiled     = pointerField(unsafe.Offsetof(regcode.Routine{}.Compiled), foreign)
	profileEntry        = intField(unsafe.Offsetof(profile.Routine{}.Entry), 8, foreign)

	frameFunction  = pointerField(unsafe.Offsetof(object.Frame{}.Function), immutable)
	framePC        = intField(unsafe.Offsetof(object.Frame{}.PC), 4, frameParts)
	frameRoutine   = pointerField(unsafe.Offsetof(object.Frame{}.Routine), immutable)
	frameObject    = pointerField(unsafe.Offsetof(object.Frame{}.Object), frameParts)
	generatorState = intField(unsafe.Offsetof(object.Generator{}.State), 4, generatorParts)
	threadHeadroom = intField(unsafe.Offsetof(object.Thread{}.Headroom), 8, threadParts)
	threadFrame    = pointerField(unsafe.Offsetof(object.Thread{}.Frame), threadParts)
	contextFailure = pointerField(uintptr(native.FailureOffset), foreign) // the word for its type
	extraResults   = pointerField(uintptr(native.ResultsOffset), foreign)

	exceptionArgs       = pointerField(unsafe.Offsetof(object.Exception{}.Args), exceptionParts)
	exceptionTraceback  = pointerField(unsafe.Offsetof(object.Exception{}.Traceback), exceptionParts)
	exceptionContext    = pointerField(unsafe.Offsetof(object.Exception{}.Context), exceptionParts)
	exceptionCause      = pointerField(unsafe.Offsetof(object.Exception{}.Cause), exceptionParts)
	exceptionSuppresses = intField(unsafe.Offsetof(object.Exception{}.SuppressContext), 1, exceptionParts)
	exceptionChained    = intField(unsafe.Offsetof(object.Exception{}.Chained), 1, exceptionParts)
	handlingException   = pointerField(unsafe.Offsetof(object.HandlerState{}.Exception), generatorParts)
	tracebackNext       = pointerField(unsafe.Offsetof(object.Traceback{}.Next), foreign)
	tracebackFrame      = pointerField(unsafe.Offsetof(object.Traceback{}.Frame), immutable)
	tracebackOffset     = intField(unsafe.Offsetof(object.Traceback{}.Offset), 4, immutable)
	tracebackLine       = nth(tracebackOffset, 1)

	// Those of slices too.
	rangeStart  = pointerField(unsafe.Offsetof(object.Range{}.Start), immutable)
	rangeStop   = pointerField(unsafe.Offsetof(object.Range{}.Stop), immutable)
	rangeStep   = pointerField(unsafe.Offsetof(object.Range{}.Step), immutable)
	rangeLength = pointerField(unsafe.Offsetof(object.Range{}.Length), immutable)

	iteratorList      = pointerField(unsafe.Offsetof(object.ListIterator{}.List), iteratorSources)
	iteratorSequence  = pointerField(unsafe.Offsetof(object.TupleIterator{}.Tuple), immutable) // or a str
	iteratorBytes     = pointerField(unsafe.Offsetof(object.IndexIterator{}.Sequence), iteratorSources)
	iteratorIndex     = intField(unsafe.Offsetof(object.ListIterator{}.Index), 8, iteratorPositions)
	iteratorCurrent   = intField(unsafe.Offsetof(object.RangeIterator{}.Current), 8, iteratorPositions)
	iteratorStride    = intField(unsafe.Offsetof(object.RangeIterator{}.Stride), 8, immutable)
	iteratorRemaining = intField(unsafe.Offsetof(object.RangeIterator{}.Remaining), 8, iteratorCounts)
	viewedDict        = pointerField(unsafe.Offsetof(object.DictView{}.Dict), immutable)
	walkSource        = pointerField(unsafe.Offsetof(tableIterator{}.Source), iteratorSources)
	walkPosition      = intField(unsafe.Offsetof(tableIterator{}.Position), 8, iteratorPositions)
	walkSize          = intField(unsafe.Offsetof(tableIterator{}.Size), 8, iteratorSources)
	walkRemaining     = intField(unsafe.Offsetof(tableIterator{}.Remaining), 8, iteratorCounts)
	enumerateSource   = pointerField(unsafe.Offsetof(object.Enumerate{}.Source), immutable)
	enumerateCount    = pointerField(unsafe.Offsetof(object.Enumerate{}.Count), iteratorCounts)
	zipSources        = pointerField(unsafe.Offsetof(object.Zip{}.Sources), immutable)
	zipStrict         = intField(unsafe.Offsetof(object.Zip{}.Strict), 1, immutable)
)

type tableIterator = object.TableIterator[object.Dict]

func instanceSlot(i int) ssa.Field {
	return pointerField(uintptr(1+i)*object.WordSize, firstSlot+ssa.Alias(i))
}

func frameRegister(i int) ssa.Field {
	return pointerField(uintptr(object.FrameWords+i)*object.WordSize, frameParts)
}

// load reads a field that base is sure to have.
func (tr *translator) load(field ssa.Field, base *ssa.Value) *ssa.Value {
	return tr.Load(field, base, nil)
}

// The pools that machine code allocates from.
const (
	maxPooledWords = 16 // for objects made of nothing but values
	instancePools  = maxPooledWords + 1
	maxInlineSlots = 30

	sequenceIteratorPool = instancePools + maxInlineSlots/2 + iota - 2
	rangeIteratorPool
	zipPool
	dictPool
	listPool
	functionPool
	exceptionPool
	stopPool
	tracebackPool
	complexPool
	tableIteratorPool
)

// poolType returns what a pool's objects are allocated as, and the offset of their headers.
func poolType(pool int) (typ heap.Type, header uintptr) {
	switch pool {
	case sequenceIteratorPool:
		return heap.TypeOf[object.ListIterator](), 0
	case rangeIteratorPool:
		return heap.TypeOf[object.RangeIterator](), 0
	case tableIteratorPool:
		return heap.TypeOf[tableIterator](), 0
	case zipPool:
		return heap.TypeOf[object.Zip](), 0
	case dictPool:
		return heap.TypeOf[object.Dict](), 0
	case exceptionPool:
		return heap.TypeOf[object.Prefixed[object.Exception]](), object.WordSize
	case stopPool:
		return heap.TypeOf[object.Prefixed[object.StopException]](), object.WordSize
	case complexPool:
		return heap.TypeOf[object.Complex](), 0
	case tracebackPool:
		return heap.TypeOf[object.Traceback](), 0
	case listPool:
		return heap.TypeOf[object.List](), 0
	case functionPool:
		return heap.TypeOf[object.Prefixed[object.Function]](), object.WordSize
	}
	if pool >= instancePools {
		return object.WordsType(2 + 2*(pool-instancePools)), object.WordSize
	}
	return object.WordsType(pool), 0
}

// Blank allocates an object like those in a pool.
func Blank(pool int) unsafe.Pointer {
	typ, header := poolType(pool)
	return unsafe.Add(typ.New(), header)
}

func refill(c *native.Context, pool uint64) unsafe.Pointer {
	typ, header := poolType(int(pool))
	c.Stock(int(pool), typ.Chain(header))
	return nil
}

// A part is a field of a new object, with its value.
type part struct {
	field ssa.Field
	value *ssa.Value
}

// allocate makes an object of a built-in type.
func (tr *translator) allocate(typ *object.Type, pool int, parts ...part) *ssa.Value {
	return tr.allocateWith(part{fixedShapeField, pointerTo(tr, typ.Root())}, pool, parts...)
}

func (tr *translator) allocateWith(shape part, pool int, parts ...part) *ssa.Value {
	layout := &ssa.Layout{Pool: pool, Refill: native.FuncValue(refill), Fields: []ssa.Field{shape.field}}
	values := []*ssa.Value{shape.value}
	for _, p := range parts {
		layout.Fields, values = append(layout.Fields, p.field), append(values, p.value)
	}
	return tr.Alloc(layout, values...)
}

// Runtime describes Krait's objects to the optimiser.
var Runtime = sync.OnceValue(func() *ssa.Runtime {
	service := func(s native.Service) unsafe.Pointer { return native.FuncValue(s) }
	return &ssa.Runtime{
		True: Word(object.True), False: Word(object.False),
		BoxInt:  service(func(_ *native.Context, n uint64) unsafe.Pointer { return Word(object.Int(int(n))) }),
		BoxUint: service(func(_ *native.Context, n uint64) unsafe.Pointer { return Word(object.Uint64(n)) }),
		BoxFloat: service(func(_ *native.Context, bits uint64) unsafe.Pointer {
			return Word(object.Float(math.Float64frombits(bits)))
		}),
		Yield:      service(yield),
		FloatShape: unsafe.Pointer(object.FloatType.Root()), IntShape: unsafe.Pointer(object.IntType.Root()),
		FloatOffset: int32(unsafe.Offsetof(object.BoxedFloat{}.Float)), BigIntOffset: int32(unsafe.Offsetof(object.BigInt{}.Low)),
		PollOffset: int32(unsafe.Offsetof(object.Thread{}.Poke)), DepthOffset: threadHeadroom.Offset,
	}
})

// yield lets Go preempt. With other threads about it also has the code exit, so that a loop which waits
// for one of them does not keep a hoisted load for ever.
func yield(c *native.Context, _ uint64) unsafe.Pointer {
	t := (*object.Thread)(c.Host())
	if !t.IsPoked() {
		runtime.Gosched()
	}
	if t.IsPoked() || t.Shared {
		return Word(object.True)
	}
	return nil
}
