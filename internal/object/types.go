package object

// A Kind names a core layout, so that testing for one takes no walk of the MRO.
type Kind uint8

// The core layouts. KindOther is any layout defined outside this package.
const (
	KindOther Kind = iota
	KindInstance
	KindType
	KindInt
	KindFloat
	KindComplex
	KindStr
	KindBytes
	KindByteArray
	KindTuple
	KindList
	KindDict
	KindSet
	KindSlice
	KindModule
	KindException
	KindFunction
	KindMethod
	KindBuiltin
	KindMethodDescriptor
	KindGenerator
)

func (typ *Type) withKind(kind Kind) *Type {
	typ.root.Kind = kind
	return typ
}

// The core types. The comment above each is its docstring.
var (
	// The base of every class.
	ObjectType = Define[Object]("object", nil, Subclassable)

	// type(object) or type(name, bases, namespace, **keywords)
	//
	// The class of classes. With one argument, returns that object's class;
	// with three, makes a new class.
	TypeType = Define[Type]("type", nil, Subclassable|Weakrefs).withKind(KindType)

	// The type of None.
	NoneType = Define[Object]("NoneType", nil, 0)

	// The type of NotImplemented.
	NotImplementedType = Define[Object]("NotImplementedType", nil, 0)

	// The type of the literal "...".
	EllipsisType = Define[Object]("ellipsis", nil, 0)

	// int(number=0) or int(text, base=10)
	//
	// An integer of any size, converted from a number or parsed from text.
	//
	// >>> int('ff', 16), int(-2.9)
	// (255, -2)
	IntType = Define[longInt]("int", nil, Subclassable|MatchesSelf).withKind(KindInt)

	// True or False, according to the truth of the argument.
	BoolType = Define[longInt]("bool", IntType, 0)

	// A double-precision number, converted from a number or parsed from text.
	FloatType = Define[BoxedFloat]("float", nil, Subclassable|MatchesSelf).withKind(KindFloat)

	// A number with a real and an imaginary part.
	ComplexType = Define[Complex]("complex", nil, Subclassable).withKind(KindComplex)

	// str(object='') or str(data, encoding='utf-8', errors='strict')
	//
	// Immutable Unicode text: the printable form of an object, or decoded bytes.
	StrType = Define[Str]("str", nil, Subclassable|MatchesSelf).withKind(KindStr)

	// bytes(source) is an immutable sequence of bytes: so many zeros, a copy of a
	// buffer or of an iterable of integers, or a str in a given encoding.
	BytesType = Define[Bytes]("bytes", nil, Subclassable|MatchesSelf).withKind(KindBytes)

	// bytearray(source) is a mutable sequence of bytes, from the same sources as bytes.
	ByteArrayType = Define[ByteArray]("bytearray", nil, Subclassable|MatchesSelf).withKind(KindByteArray)

	// An immutable sequence, with the items of the iterable if one is given.
	TupleType = Define[Tuple]("tuple", nil, Subclassable|MatchesSelf|MatchesSequence).withKind(KindTuple)

	// A mutable sequence, with the items of the iterable if one is given.
	ListType = Define[List]("list", nil, Subclassable|MatchesSelf|MatchesSequence).withKind(KindList)

	// dict(**items), dict(mapping, **items) or dict(pairs, **items)
	//
	// A mapping that keeps its keys in the order they were added.
	DictType = Define[Dict]("dict", nil, Subclassable|MatchesSelf|MatchesMapping).withKind(KindDict)

	// slice(stop) or slice(start, stop, step=None)
	//
	// The start, stop and step of a subscript such as items[1:9:2].
	SliceType = Define[Slice]("slice", nil, 0).withKind(KindSlice)

	// range(stop) or range(start, stop, step=1)
	//
	// The integers from start, or 0, up to but not including stop, step apart.
	RangeType = Define[Range]("range", nil, MatchesSequence)

	// Pairs each item of an iterable with a count that begins at start.
	EnumerateType = Define[Enumerate]("enumerate", nil, Subclassable)

	// Yields tuples with one item from each iterable, until the shortest ends.
	//
	// >>> list(zip('ab', range(9)))
	// [('a', 0), ('b', 1)]
	ZipType = Define[Zip]("zip", nil, Subclassable)

	ListIteratorType  = Define[ListIterator]("list_iterator", nil, 0)
	TupleIteratorType = Define[TupleIterator]("tuple_iterator", nil, 0)
	RangeIteratorType = Define[RangeIterator]("range_iterator", nil, 0)
	StrIteratorType   = Define[StrIterator]("str_iterator", nil, 0)
	BytesIteratorType = Define[IndexIterator]("bytes_iterator", nil, 0)
	IndexIteratorType = Define[IndexIterator]("iterator", nil, 0)

	// A namespace with a name, usually made by importing.
	ModuleType = Define[Module]("module", nil, Subclassable|HasDict|Weakrefs).withKind(KindModule)

	// Compiled Python code.
	CodeType = Define[Code]("code", nil, Weakrefs)

	// A code object together with its globals, defaults and closure.
	FunctionType = Define[Function]("function", nil, HasDict|Weakrefs|BindsLikeFunction).withKind(KindFunction)

	// A variable shared between nested functions.
	CellType = Define[Cell]("cell", nil, 0)

	// A callable bound to its first argument.
	MethodType = Define[BoundMethod]("method", nil, Weakrefs).withKind(KindMethod)

	// An attribute computed by a getter, and optionally a setter and a deleter.
	PropertyType = Define[Property]("property", nil, Subclassable)

	// Makes a function receive the class as its first argument.
	ClassMethodType = Define[WrappedMethod]("classmethod", nil, Subclassable|HasDict)

	// Makes a function in a class receive no implicit first argument.
	StaticMethodType = Define[WrappedMethod]("staticmethod", nil, Subclassable|HasDict)

	// super(), in a method, or super(cls, object)
	//
	// A view of an object that finds attributes after a given class in its MRO.
	SuperType = Define[Super]("super", nil, Subclassable)

	BuiltinType               = Define[Builtin]("builtin_function_or_method", nil, Weakrefs).withKind(KindBuiltin)
	MethodWrapperType         = Define[Builtin]("method-wrapper", nil, 0).withKind(KindBuiltin)
	MethodDescriptorType      = Define[MethodDescriptor]("method_descriptor", nil, BindsLikeFunction).withKind(KindMethodDescriptor)
	WrapperDescriptorType     = Define[MethodDescriptor]("wrapper_descriptor", nil, BindsLikeFunction).withKind(KindMethodDescriptor)
	ClassMethodDescriptorType = Define[MethodDescriptor]("classmethod_descriptor", nil, 0)
	GetSetDescriptorType      = Define[GetSetDescriptor]("getset_descriptor", nil, 0)
	MemberDescriptorType      = Define[GetSetDescriptor]("member_descriptor", nil, 0)

	// The state of one running or finished call.
	FrameType = Define[FrameObject]("frame", nil, 0)

	// One frame on the path of an exception, linked to the frames it called.
	TracebackType = Define[Traceback]("traceback", nil, 0)

	GeneratorType      = Define[Generator]("generator", nil, Weakrefs).withKind(KindGenerator)
	CoroutineType      = Define[Generator]("coroutine", nil, Weakrefs).withKind(KindGenerator)
	AsyncGeneratorType = Define[Generator]("async_generator", nil, Weakrefs).withKind(KindGenerator)
)
