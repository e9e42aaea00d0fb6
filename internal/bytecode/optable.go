package bytecode

// The opcodes, numbered as in CPython 3.14.
const (
	Cache                        Op = 0
	BinarySlice                  Op = 1
	BuildTemplate                Op = 2
	CallFunctionEx               Op = 4
	CheckEGMatch                 Op = 5
	CheckExcMatch                Op = 6
	CleanupThrow                 Op = 7
	DeleteSubscr                 Op = 8
	EndFor                       Op = 9
	EndSend                      Op = 10
	ExitInitCheck                Op = 11
	FormatSimple                 Op = 12
	FormatWithSpec               Op = 13
	GetAIter                     Op = 14
	GetANext                     Op = 15
	GetIter                      Op = 16
	Reserved                     Op = 17
	GetLen                       Op = 18
	GetYieldFromIter             Op = 19
	InterpreterExit              Op = 20
	LoadBuildClass               Op = 21
	LoadLocals                   Op = 22
	MakeFunction                 Op = 23
	MatchKeys                    Op = 24
	MatchMapping                 Op = 25
	MatchSequence                Op = 26
	Nop                          Op = 27
	NotTaken                     Op = 28
	PopExcept                    Op = 29
	PopIter                      Op = 30
	PopTop                       Op = 31
	PushExcInfo                  Op = 32
	PushNull                     Op = 33
	ReturnGenerator              Op = 34
	ReturnValue                  Op = 35
	SetupAnnotations             Op = 36
	StoreSlice                   Op = 37
	StoreSubscr                  Op = 38
	ToBool                       Op = 39
	UnaryInvert                  Op = 40
	UnaryNegative                Op = 41
	UnaryNot                     Op = 42
	WithExceptStart              Op = 43
	BinaryOp                     Op = 44
	BuildInterpolation           Op = 45
	BuildList                    Op = 46
	BuildMap                     Op = 47
	BuildSet                     Op = 48
	BuildSlice                   Op = 49
	BuildString                  Op = 50
	BuildTuple                   Op = 51
	Call                         Op = 52
	CallIntrinsic1               Op = 53
	CallIntrinsic2               Op = 54
	CallKW                       Op = 55
	CompareOp                    Op = 56
	ContainsOp                   Op = 57
	ConvertValue                 Op = 58
	Copy                         Op = 59
	CopyFreeVars                 Op = 60
	DeleteAttr                   Op = 61
	DeleteDeref                  Op = 62
	DeleteFast                   Op = 63
	DeleteGlobal                 Op = 64
	DeleteName                   Op = 65
	DictMerge                    Op = 66
	DictUpdate                   Op = 67
	EndAsyncFor                  Op = 68
	ExtendedArg                  Op = 69
	ForIter                      Op = 70
	GetAwaitable                 Op = 71
	ImportFrom                   Op = 72
	ImportName                   Op = 73
	IsOp                         Op = 74
	JumpBackward                 Op = 75
	JumpBackwardNoInterrupt      Op = 76
	JumpForward                  Op = 77
	ListAppend                   Op = 78
	ListExtend                   Op = 79
	LoadAttr                     Op = 80
	LoadCommonConstant           Op = 81
	LoadConst                    Op = 82
	LoadDeref                    Op = 83
	LoadFast                     Op = 84
	LoadFastAndClear             Op = 85
	LoadFastBorrow               Op = 86
	LoadFastBorrowLoadFastBorrow Op = 87
	LoadFastCheck                Op = 88
	LoadFastLoadFast             Op = 89
	LoadFromDictOrDeref          Op = 90
	LoadFromDictOrGlobals        Op = 91
	LoadGlobal                   Op = 92
	LoadName                     Op = 93
	LoadSmallInt                 Op = 94
	LoadSpecial                  Op = 95
	LoadSuperAttr                Op = 96
	MakeCell                     Op = 97
	MapAdd                       Op = 98
	MatchClass                   Op = 99
	PopJumpIfFalse               Op = 100
	PopJumpIfNone                Op = 101
	PopJumpIfNotNone             Op = 102
	PopJumpIfTrue                Op = 103
	RaiseVarargs                 Op = 104
	Reraise                      Op = 105
	Send                         Op = 106
	SetAdd                       Op = 107
	SetFunctionAttribute         Op = 108
	SetUpdate                    Op = 109
	StoreAttr                    Op = 110
	StoreDeref                   Op = 111
	StoreFast                    Op = 112
	StoreFastLoadFast            Op = 113
	StoreFastStoreFast           Op = 114
	StoreGlobal                  Op = 115
	StoreName                    Op = 116
	Swap                         Op = 117
	UnpackEx                     Op = 118
	UnpackSequence               Op = 119
	YieldValue                   Op = 120
	Resume                       Op = 128
)

// Pseudo-instructions exist only inside the compiler.
const (
	AnnotationsPlaceholder Op = 256
	Jump                   Op = 257
	JumpIfFalse            Op = 258
	JumpIfTrue             Op = 259
	JumpNoInterrupt        Op = 260
	LoadClosure            Op = 261
	PopBlock               Op = 262
	SetupCleanup           Op = 263
	SetupFinally           Op = 264
	SetupWith              Op = 265
	StoreFastMaybeNull     Op = 266
)

var opTable = [NumOps]opInfo{
	Cache:                        {"CACHE", 0, 0, 0, 0},
	BinarySlice:                  {"BINARY_SLICE", 0, 3, 1, 0},
	BuildTemplate:                {"BUILD_TEMPLATE", 0, 2, 1, 0},
	CallFunctionEx:               {"CALL_FUNCTION_EX", 0, 4, 1, 0},
	CheckEGMatch:                 {"CHECK_EG_MATCH", 0, 2, 2, 0},
	CheckExcMatch:                {"CHECK_EXC_MATCH", 0, 2, 2, 0},
	CleanupThrow:                 {"CLEANUP_THROW", 0, 3, 2, 0},
	DeleteSubscr:                 {"DELETE_SUBSCR", 0, 2, 0, 0},
	EndFor:                       {"END_FOR", 0, 1, 0, 0},
	EndSend:                      {"END_SEND", 0, 2, 1, 0},
	ExitInitCheck:                {"EXIT_INIT_CHECK", 0, 1, 0, 0},
	FormatSimple:                 {"FORMAT_SIMPLE", 0, 1, 1, 0},
	FormatWithSpec:               {"FORMAT_WITH_SPEC", 0, 2, 1, 0},
	GetAIter:                     {"GET_AITER", 0, 1, 1, 0},
	GetANext:                     {"GET_ANEXT", 0, 1, 2, 0},
	GetIter:                      {"GET_ITER", 0, 1, 1, 0},
	Reserved:                     {"RESERVED", 0, 0, 0, 0},
	GetLen:                       {"GET_LEN", 0, 1, 2, 0},
	GetYieldFromIter:             {"GET_YIELD_FROM_ITER", 0, 1, 1, 0},
	InterpreterExit:              {"INTERPRETER_EXIT", 0, 1, 0, 0},
	LoadBuildClass:               {"LOAD_BUILD_CLASS", 0, 0, 1, 0},
	LoadLocals:                   {"LOAD_LOCALS", 0, 0, 1, 0},
	MakeFunction:                 {"MAKE_FUNCTION", 0, 1, 1, 0},
	MatchKeys:                    {"MATCH_KEYS", 0, 2, 3, 0},
	MatchMapping:                 {"MATCH_MAPPING", 0, 1, 2, 0},
	MatchSequence:                {"MATCH_SEQUENCE", 0, 1, 2, 0},
	Nop:                          {"NOP", 0, 0, 0, 0},
	NotTaken:                     {"NOT_TAKEN", 0, 0, 0, 0},
	PopExcept:                    {"POP_EXCEPT", 0, 1, 0, 0},
	PopIter:                      {"POP_ITER", 0, 1, 0, 0},
	PopTop:                       {"POP_TOP", 0, 1, 0, 0},
	PushExcInfo:                  {"PUSH_EXC_INFO", 0, 1, 2, 0},
	PushNull:                     {"PUSH_NULL", 0, 0, 1, 0},
	ReturnGenerator:              {"RETURN_GENERATOR", 0, 0, 1, 0},
	ReturnValue:                  {"RETURN_VALUE", 0, 1, 1, endsFlow},
	SetupAnnotations:             {"SETUP_ANNOTATIONS", 0, 0, 0, 0},
	StoreSlice:                   {"STORE_SLICE", 0, 4, 0, 0},
	StoreSubscr:                  {"STORE_SUBSCR", 1, 3, 0, 0},
	ToBool:                       {"TO_BOOL", 3, 1, 1, 0},
	UnaryInvert:                  {"UNARY_INVERT", 0, 1, 1, 0},
	UnaryNegative:                {"UNARY_NEGATIVE", 0, 1, 1, 0},
	UnaryNot:                     {"UNARY_NOT", 0, 1, 1, 0},
	WithExceptStart:              {"WITH_EXCEPT_START", 0, 5, 6, 0},
	BinaryOp:                     {"BINARY_OP", 5, 2, 1, hasArg},
	BuildInterpolation:           {"BUILD_INTERPOLATION", 0, 0, 0, hasArg | variadic},
	BuildList:                    {"BUILD_LIST", 0, 0, 0, hasArg | variadic},
	BuildMap:                     {"BUILD_MAP", 0, 0, 0, hasArg | variadic},
	BuildSet:                     {"BUILD_SET", 0, 0, 0, hasArg | variadic},
	BuildSlice:                   {"BUILD_SLICE", 0, 0, 0, hasArg | variadic},
	BuildString:                  {"BUILD_STRING", 0, 0, 0, hasArg | variadic},
	BuildTuple:                   {"BUILD_TUPLE", 0, 0, 0, hasArg | variadic},
	Call:                         {"CALL", 3, 0, 0, hasArg | variadic},
	CallIntrinsic1:               {"CALL_INTRINSIC_1", 0, 1, 1, hasArg},
	CallIntrinsic2:               {"CALL_INTRINSIC_2", 0, 2, 1, hasArg},
	CallKW:                       {"CALL_KW", 3, 0, 0, hasArg | variadic},
	CompareOp:                    {"COMPARE_OP", 1, 2, 1, hasArg},
	ContainsOp:                   {"CONTAINS_OP", 1, 2, 1, hasArg},
	ConvertValue:                 {"CONVERT_VALUE", 0, 1, 1, hasArg},
	Copy:                         {"COPY", 0, 0, 0, hasArg | variadic},
	CopyFreeVars:                 {"COPY_FREE_VARS", 0, 0, 0, hasArg},
	DeleteAttr:                   {"DELETE_ATTR", 0, 1, 0, hasArg | hasName},
	DeleteDeref:                  {"DELETE_DEREF", 0, 0, 0, hasArg | hasFree},
	DeleteFast:                   {"DELETE_FAST", 0, 0, 0, hasArg | hasLocal},
	DeleteGlobal:                 {"DELETE_GLOBAL", 0, 0, 0, hasArg | hasName},
	DeleteName:                   {"DELETE_NAME", 0, 0, 0, hasArg | hasName},
	DictMerge:                    {"DICT_MERGE", 0, 0, 0, hasArg | variadic},
	DictUpdate:                   {"DICT_UPDATE", 0, 0, 0, hasArg | variadic},
	EndAsyncFor:                  {"END_ASYNC_FOR", 0, 2, 0, hasArg | hasJump | jumpsBack},
	ExtendedArg:                  {"EXTENDED_ARG", 0, 0, 0, hasArg},
	ForIter:                      {"FOR_ITER", 1, 1, 2, hasArg | hasJump},
	GetAwaitable:                 {"GET_AWAITABLE", 0, 1, 1, hasArg},
	ImportFrom:                   {"IMPORT_FROM", 0, 1, 2, hasArg | hasName},
	ImportName:                   {"IMPORT_NAME", 0, 2, 1, hasArg | hasName},
	IsOp:                         {"IS_OP", 0, 2, 1, hasArg},
	JumpBackward:                 {"JUMP_BACKWARD", 1, 0, 0, hasArg | hasJump | jumpsBack | endsFlow},
	JumpBackwardNoInterrupt:      {"JUMP_BACKWARD_NO_INTERRUPT", 0, 0, 0, hasArg | hasJump | jumpsBack | endsFlow},
	JumpForward:                  {"JUMP_FORWARD", 0, 0, 0, hasArg | hasJump | endsFlow},
	ListAppend:                   {"LIST_APPEND", 0, 0, 0, hasArg | variadic},
	ListExtend:                   {"LIST_EXTEND", 0, 0, 0, hasArg | variadic},
	LoadAttr:                     {"LOAD_ATTR", 9, 0, 0, hasArg | hasName | variadic},
	LoadCommonConstant:           {"LOAD_COMMON_CONSTANT", 0, 0, 1, hasArg},
	LoadConst:                    {"LOAD_CONST", 0, 0, 1, hasArg | hasConst},
	LoadDeref:                    {"LOAD_DEREF", 0, 0, 1, hasArg | hasLocal},
	LoadFast:                     {"LOAD_FAST", 0, 0, 1, hasArg | hasLocal},
	LoadFastAndClear:             {"LOAD_FAST_AND_CLEAR", 0, 0, 1, hasArg | hasLocal},
	LoadFastBorrow:               {"LOAD_FAST_BORROW", 0, 0, 1, hasArg | hasLocal},
	LoadFastBorrowLoadFastBorrow: {"LOAD_FAST_BORROW_LOAD_FAST_BORROW", 0, 0, 2, hasArg | hasLocal},
	LoadFastCheck:                {"LOAD_FAST_CHECK", 0, 0, 1, hasArg | hasLocal},
	LoadFastLoadFast:             {"LOAD_FAST_LOAD_FAST", 0, 0, 2, hasArg | hasLocal},
	LoadFromDictOrDeref:          {"LOAD_FROM_DICT_OR_DEREF", 0, 1, 1, hasArg | hasFree},
	LoadFromDictOrGlobals:        {"LOAD_FROM_DICT_OR_GLOBALS", 0, 1, 1, hasArg | hasName},
	LoadGlobal:                   {"LOAD_GLOBAL", 4, 0, 0, hasArg | hasName | variadic},
	LoadName:                     {"LOAD_NAME", 0, 0, 1, hasArg | hasName},
	LoadSmallInt:                 {"LOAD_SMALL_INT", 0, 0, 1, hasArg},
	LoadSpecial:                  {"LOAD_SPECIAL", 0, 1, 2, hasArg},
	LoadSuperAttr:                {"LOAD_SUPER_ATTR", 1, 0, 0, hasArg | hasName | variadic},
	MakeCell:                     {"MAKE_CELL", 0, 0, 0, hasArg | hasFree},
	MapAdd:                       {"MAP_ADD", 0, 0, 0, hasArg | variadic},
	MatchClass:                   {"MATCH_CLASS", 0, 3, 1, hasArg},
	PopJumpIfFalse:               {"POP_JUMP_IF_FALSE", 1, 1, 0, hasArg | hasJump},
	PopJumpIfNone:                {"POP_JUMP_IF_NONE", 1, 1, 0, hasArg | hasJump},
	PopJumpIfNotNone:             {"POP_JUMP_IF_NOT_NONE", 1, 1, 0, hasArg | hasJump},
	PopJumpIfTrue:                {"POP_JUMP_IF_TRUE", 1, 1, 0, hasArg | hasJump},
	RaiseVarargs:                 {"RAISE_VARARGS", 0, 0, 0, hasArg | endsFlow | variadic},
	Reraise:                      {"RERAISE", 0, 0, 0, hasArg | endsFlow | variadic},
	Send:                         {"SEND", 1, 2, 2, hasArg | hasJump},
	SetAdd:                       {"SET_ADD", 0, 0, 0, hasArg | variadic},
	SetFunctionAttribute:         {"SET_FUNCTION_ATTRIBUTE", 0, 2, 1, hasArg},
	SetUpdate:                    {"SET_UPDATE", 0, 0, 0, hasArg | variadic},
	StoreAttr:                    {"STORE_ATTR", 4, 2, 0, hasArg | hasName},
	StoreDeref:                   {"STORE_DEREF", 0, 1, 0, hasArg | hasFree},
	StoreFast:                    {"STORE_FAST", 0, 1, 0, hasArg | hasLocal},
	StoreFastLoadFast:            {"STORE_FAST_LOAD_FAST", 0, 1, 1, hasArg | hasLocal},
	StoreFastStoreFast:           {"STORE_FAST_STORE_FAST", 0, 2, 0, hasArg | hasLocal},
	StoreGlobal:                  {"STORE_GLOBAL", 0, 1, 0, hasArg | hasName},
	StoreName:                    {"STORE_NAME", 0, 1, 0, hasArg | hasName},
	Swap:                         {"SWAP", 0, 0, 0, hasArg | variadic},
	UnpackEx:                     {"UNPACK_EX", 0, 0, 0, hasArg | variadic},
	UnpackSequence:               {"UNPACK_SEQUENCE", 1, 0, 0, hasArg | variadic},
	YieldValue:                   {"YIELD_VALUE", 0, 1, 1, hasArg},
	Resume:                       {"RESUME", 0, 0, 0, hasArg},
	AnnotationsPlaceholder:       {"ANNOTATIONS_PLACEHOLDER", 0, 0, 0, 0},
	Jump:                         {"JUMP", 0, 0, 0, hasArg | hasJump | endsFlow},
	JumpIfFalse:                  {"JUMP_IF_FALSE", 0, 1, 1, hasArg | hasJump},
	JumpIfTrue:                   {"JUMP_IF_TRUE", 0, 1, 1, hasArg | hasJump},
	JumpNoInterrupt:              {"JUMP_NO_INTERRUPT", 0, 0, 0, hasArg | hasJump | endsFlow},
	LoadClosure:                  {"LOAD_CLOSURE", 0, 0, 1, hasArg | hasLocal},
	PopBlock:                     {"POP_BLOCK", 0, 0, 0, 0},
	SetupCleanup:                 {"SETUP_CLEANUP", 0, 0, 2, hasArg | hasHandler},
	SetupFinally:                 {"SETUP_FINALLY", 0, 0, 1, hasArg | hasHandler},
	SetupWith:                    {"SETUP_WITH", 0, 0, 1, hasArg | hasHandler},
	StoreFastMaybeNull:           {"STORE_FAST_MAYBE_NULL", 0, 1, 0, hasArg | hasLocal},
}
