package regcode

// An Op is a register instruction's operation.
type Op uint8

// The operations. Unless a comment says otherwise, A = op(B, C). Names are constants.
const (
	Enter Op = iota // polls, and counts the call towards compiling; D is 1, so that it can run as Loop does
	Move

	CheckBound  // raises if local B is unbound
	DeleteLocal // unbinds local A, which is also B
	MakeCell    // puts local B, which is also A, in a cell
	CopyFree    // fills the registers in D from the function's closure
	LoadCell
	StoreCell // cell B = C
	DeleteCell
	LoadGlobal  // name D
	StoreGlobal // name D = B
	DeleteGlobal
	LoadName // name D, in the namespace B
	StoreName
	DeleteName
	LoadNamespace    // locals() in a class body
	LoadDictOrGlobal // name D, in the mapping B or else the globals
	LoadDictOrCell   // name D, in the mapping B or else the cell C
	SetupAnnotations

	LoadAttr   // B.D
	LoadMethod // A, C = B.D for a call: a function and B, or a callable and Null
	StoreAttr  // B.D = C
	DeleteAttr
	LoadSuper   // D lists super, class, self, name; Sub is SuperMethod and SuperExplicit; results as LoadMethod
	LoadSpecial // as LoadMethod, for a with statement; Sub is the bytecode's argument

	// In the order of object.BinaryOp. Sub is 1 for an augmented assignment.
	Add
	And
	FloorDivide
	LeftShift
	MatrixMultiply
	Multiply
	Modulo
	Or
	Power
	RightShift
	Subtract
	TrueDivide
	Xor

	Negative
	Positive
	Invert
	Not
	ToBool
	Compare  // Sub is an object.CompareOp, plus AsBool
	Is       // Sub is 1 for `is not`
	Contains // B in C; Sub is 1 for `not in`

	GetItem
	SetItem // B[C] = D
	DeleteItem
	GetSlice // B[C:D]
	SetSlice // D lists the container, start, stop and value

	Jump
	Loop        // jumps back, polls, and counts towards compiling
	JumpIf      // jumps if the truth of B is Sub
	JumpIs      // jumps if (B is C) is Sub
	JumpCompare // jumps if B op C, for the object.CompareOp in Sub, or if not that when Sub has Negated; A is Outcomes
	GetIter     // Sub is 1 if only the loop that follows sees the iterator
	ForIter     // A = next(B), or jumps; Sub is 1 if an Unpack into two comes next
	Abandon     // drops B, the iterator of a loop that is left early
	Unpack      // the registers in D = B
	UnpackStar  // the same, with a list for the one at index C

	BuildTuple
	BuildList // as a hint of its size, C is the register with a comprehension's iterator, or negative
	BuildSet
	BuildDict // D lists keys and values alternately; C is as for BuildList
	BuildSlice
	BuildString
	BuildInterpolation // D lists value, source, format spec; Sub is the conversion
	BuildTemplate
	ListAppend // to B, C
	ListExtend
	SetAdd
	SetUpdate
	DictAdd // B[C] = D
	DictUpdate
	DictMerge // as DictUpdate, for the keywords of a call of D
	Format    // format(B, C), where C may be Null; Sub says which numbers it leaves to BuildString
	Convert   // Sub is the conversion of an f-string field

	// A call's list holds self or Null, then the arguments. Registers from C on are
	// its window: free for laying out the callee B and then that list. Sub is 1
	// if the result goes straight to a GetIter.
	Call
	CallKw     // the list ends with the tuple of keyword names
	CallSpread // B(*C, **D), where D is any mapping, or Null
	MakeFunction
	SetFunctionPart // gives function B the part C that Sub names
	Return

	MakeGenerator // returns a generator that goes on from here; A is the first value sent
	Yield         // yields B, delegating to C unless it is Null; A is the value sent
	Finish        // returns B from a generator
	Send          // A = B.send(C), and jumps if that is what B returned
	GetYieldFromIter
	GetAwaitable // Sub is the bytecode's argument
	GetAsyncIter
	GetAsyncNext
	EndAsyncFor  // re-raises B unless it is a StopAsyncIteration
	CleanupThrow // the value of B if it is a StopIteration; otherwise re-raises it

	Raise       // B from C, either of which may be Null
	Reraise     // B, from the instruction whose index is C unless that is Null
	PushHandled // handles B; A is the exception handled before, or None
	PopHandled
	MatchException // whether exception B matches C
	MatchGroup     // D lists what is left of group B and what matches C
	ExitWith       // D lists __exit__, its self or Null, and the exception

	Length
	MatchSequence
	MatchMapping
	MatchKeys
	MatchClass // D lists subject, class, keyword names and the number of positional patterns

	ImportName  // name D, with level B and names C
	ImportFrom  // B.D
	LoadBuiltin // Sub is a bytecode common constant, or BuildClass
	Intrinsic1  // Sub is the bytecode's argument
	Intrinsic2

	NumOps
)

// Values and bits of Sub.
const (
	AsBool  = 8
	Negated = 8

	SuperMethod   = 1
	SuperExplicit = 2

	BuildClass = 255
)

// A Role says what a field of an instruction holds.
type Role = byte

// The roles.
const (
	Unused     Role = '-' // or a plain number
	Dest       Role = 'w'
	Discard    Role = '_' // the scratch register, so that every evaluation can store its result
	Source     Role = 'r'
	Target     Role = 'j' // a distance in instructions
	SourceList Role = 'R'
	DestList   Role = 'W'
)

var opTable = [NumOps]struct{ name, roles string }{
	Enter: {"enter", "----"}, Move: {"move", "wr--"},

	CheckBound: {"check_bound", "_r--"}, DeleteLocal: {"delete_local", "wr--"}, MakeCell: {"make_cell", "wr--"},
	CopyFree: {"copy_free", "_--W"}, LoadCell: {"load_cell", "wr--"}, StoreCell: {"store_cell", "_rr-"},
	DeleteCell: {"delete_cell", "_r--"}, LoadGlobal: {"load_global", "w--r"}, StoreGlobal: {"store_global", "_r-r"},
	DeleteGlobal: {"delete_global", "_--r"}, LoadName: {"load_name", "wr-r"}, StoreName: {"store_name", "_rrr"},
	DeleteName: {"delete_name", "_r-r"}, LoadNamespace: {"load_namespace", "wr--"},
	LoadDictOrGlobal: {"load_dict_or_global", "wr-r"}, LoadDictOrCell: {"load_dict_or_cell", "wrrr"},
	SetupAnnotations: {"setup_annotations", "_r--"},

	LoadAttr: {"load_attr", "wr-r"}, LoadMethod: {"load_method", "wrwr"}, StoreAttr: {"store_attr", "_rrr"},
	DeleteAttr: {"delete_attr", "_r-r"}, LoadSuper: {"load_super", "w-wR"}, LoadSpecial: {"load_special", "wrw-"},

	Add: {"add", "wrr-"}, And: {"and", "wrr-"}, FloorDivide: {"floor_divide", "wrr-"}, LeftShift: {"left_shift", "wrr-"},
	MatrixMultiply: {"matrix_multiply", "wrr-"}, Multiply: {"multiply", "wrr-"}, Modulo: {"modulo", "wrr-"},
	Or: {"or", "wrr-"}, Power: {"power", "wrr-"}, RightShift: {"right_shift", "wrr-"}, Subtract: {"subtract", "wrr-"},
	TrueDivide: {"true_divide", "wrr-"}, Xor: {"xor", "wrr-"},

	Negative: {"negative", "wr--"}, Positive: {"positive", "wr--"}, Invert: {"invert", "wr--"}, Not: {"not", "wr--"},
	ToBool: {"to_bool", "wr--"}, Compare: {"compare", "wrr-"}, Is: {"is", "wrr-"}, Contains: {"contains", "wrr-"},

	GetItem: {"get_item", "wrr-"}, SetItem: {"set_item", "_rrr"}, DeleteItem: {"delete_item", "_rr-"},
	GetSlice: {"get_slice", "wrrr"}, SetSlice: {"set_slice", "_--R"},

	Jump: {"jump", "---j"}, Loop: {"loop", "---j"}, JumpIf: {"jump_if", "-r-j"}, JumpIs: {"jump_is", "-rrj"},
	JumpCompare: {"jump_compare", "-rrj"}, GetIter: {"get_iter", "wr--"}, ForIter: {"for_iter", "wr-j"},
	Abandon: {"abandon", "_r--"}, Unpack: {"unpack", "_r-W"}, UnpackStar: {"unpack_star", "_r-W"},

	BuildTuple: {"build_tuple", "w--R"}, BuildList: {"build_list", "w--R"}, BuildSet: {"build_set", "w--R"},
	BuildDict: {"build_dict", "w--R"}, BuildSlice: {"build_slice", "wrrr"}, BuildString: {"build_string", "w--R"},
	BuildInterpolation: {"build_interpolation", "w--R"}, BuildTemplate: {"build_template", "wrr-"},
	ListAppend: {"list_append", "_rr-"}, ListExtend: {"list_extend", "_rr-"}, SetAdd: {"set_add", "_rr-"},
	SetUpdate: {"set_update", "_rr-"}, DictAdd: {"dict_add", "_rrr"}, DictUpdate: {"dict_update", "_rr-"},
	DictMerge: {"dict_merge", "_rrr"}, Format: {"format", "wrr-"}, Convert: {"convert", "wr--"},

	Call: {"call", "wr-R"}, CallKw: {"call_kw", "wr-R"}, CallSpread: {"call_spread", "wrrr"},
	MakeFunction: {"make_function", "wr--"}, SetFunctionPart: {"set_function_part", "wrr-"}, Return: {"return", "-r--"},

	MakeGenerator: {"make_generator", "w---"}, Yield: {"yield", "wrr-"}, Finish: {"finish", "-r--"}, Send: {"send", "wrrj"},
	GetYieldFromIter: {"get_yield_from_iter", "wr--"}, GetAwaitable: {"get_awaitable", "wr--"},
	GetAsyncIter: {"get_async_iter", "wr--"}, GetAsyncNext: {"get_async_next", "wr--"},
	EndAsyncFor: {"end_async_for", "_r--"}, CleanupThrow: {"cleanup_throw", "wr--"},

	Raise: {"raise", "_rr-"}, Reraise: {"reraise", "_rr-"}, PushHandled: {"push_handled", "wr--"},
	PopHandled: {"pop_handled", "_r--"}, MatchException: {"match_exception", "wrr-"}, MatchGroup: {"match_group", "_rrW"},
	ExitWith: {"exit_with", "w--R"},

	Length: {"length", "wr--"}, MatchSequence: {"match_sequence", "wr--"}, MatchMapping: {"match_mapping", "wr--"},
	MatchKeys: {"match_keys", "wrr-"}, MatchClass: {"match_class", "w--R"},

	ImportName: {"import_name", "wrrr"}, ImportFrom: {"import_from", "wr-r"}, LoadBuiltin: {"load_builtin", "w---"},
	Intrinsic1: {"intrinsic_1", "wr--"}, Intrinsic2: {"intrinsic_2", "wrr-"},
}

func (op Op) String() string { return opTable[op].name }

// Roles returns the roles of the fields A, B, C and D.
func (op Op) Roles() string { return opTable[op].roles }

// Jumps reports whether D is a target.
func (op Op) Jumps() bool { return op.Roles()[3] == Target }

// EndsFlow reports whether control never reaches the next instruction.
func (op Op) EndsFlow() bool {
	return op == Jump || op == Loop || op == Return || op == Finish || op == Raise || op == Reraise
}
