// Package bytecode describes CPython 3.14's bytecode: code objects, opcodes, and the line and
// exception tables. It knows nothing of Python objects.
//
// Instructions are two-byte units, an opcode and an argument. EXTENDED_ARG prefixes widen the
// argument, and some opcodes are followed by zeroed cache units. Every offset in this package
// counts bytes, as dis and f_lasti do. Programs can forge code objects, so the decoders accept any
// bytes without panicking; they do not check that the code makes sense.
package bytecode

// Body is the part of a code object that holds no Python values.
type Body struct {
	ArgCount        int // positional parameters, the positional-only ones included
	PosOnlyArgCount int
	KwOnlyArgCount  int
	StackSize       int
	FirstLine       int
	Flags           Flags
	Instructions    []byte
	LineTable       []byte
	ExceptionTable  []byte
	LocalKinds      []byte // the Local* bits of each local name
}

// ParamCount is the number of leading locals that a call fills in.
func (b *Body) ParamCount() int {
	n := b.ArgCount + b.KwOnlyArgCount
	if b.Flags&FlagVarArgs != 0 {
		n++
	}
	if b.Flags&FlagVarKeywords != 0 {
		n++
	}
	return n
}

// CountLocals is the number of local names that have one of the bits of kind.
func (b *Body) CountLocals(kind byte) int {
	n := 0
	for _, k := range b.LocalKinds {
		if k&kind != 0 {
			n++
		}
	}
	return n
}

// Code is a compiled function, class body or module.
type Code struct {
	Body
	Name, QualName, Filename string

	// Consts holds nil (None), bool, int64, *big.Int (only beyond int64), float64, complex128,
	// string, Bytes, Ellipsis, Tuple, FrozenSet, SliceConst and *Code.
	Consts []any

	Names      []string // attributes, globals and modules
	LocalNames []string // parameters, other locals, cells that are not locals, free variables
}

// Constants that have no Go type of their own.
type (
	Bytes      string
	Ellipsis   struct{}
	Tuple      []any
	FrozenSet  []any
	SliceConst struct{ Start, Stop, Step any }
)

// Flags is co_flags.
type Flags uint32

// The bits of co_flags.
const (
	FlagOptimized         Flags = 0x1
	FlagNewLocals         Flags = 0x2
	FlagVarArgs           Flags = 0x4
	FlagVarKeywords       Flags = 0x8
	FlagNested            Flags = 0x10
	FlagGenerator         Flags = 0x20
	FlagCoroutine         Flags = 0x80
	FlagIterableCoroutine Flags = 0x100
	FlagAsyncGenerator    Flags = 0x200
	FlagFutureBarry       Flags = 0x40_0000
	FlagFutureAnnotations Flags = 0x100_0000
	FlagHasDocstring      Flags = 0x400_0000
	FlagMethod            Flags = 0x800_0000

	// FlagsResumable marks code whose call returns a generator, coroutine or async generator.
	FlagsResumable = FlagGenerator | FlagCoroutine | FlagAsyncGenerator
	// FlagsFuture holds every __future__ flag, those with no effect any more included.
	FlagsFuture Flags = 0x1fe_0000
)

// The bits of an entry in LocalKinds.
const (
	LocalPositional byte = 0x02 // a parameter that takes positional arguments
	LocalKeyword    byte = 0x04 // a parameter that takes keyword arguments
	LocalVariadic   byte = 0x08 // *args or **kwargs
	LocalHidden     byte = 0x10 // belongs to a comprehension inlined in a class or module
	LocalFast       byte = 0x20
	LocalCell       byte = 0x40
	LocalFree       byte = 0x80
)

// Magic opens a .pyc file of this bytecode format.
const Magic = "+\x0e\r\n"
