package object

import "strings"

// DefineException declares a built-in exception class with its base's layout. See [Define].
func DefineException(name string, base *Type) *Type {
	flags := Subclassable
	if strings.Contains(name, ".") {
		flags |= Weakrefs // those of modules are like a program's own
	}
	return define(name, base, flags, base.goType, base.allocate)
}

// The built-in exceptions. The comment above each is its docstring.
var (
	// The base of every exception.
	BaseException = Define[Exception]("BaseException", nil, Subclassable|HasDict).withKind(KindException)
	// Several exceptions raised together.
	BaseExceptionGroup = Define[GroupException]("BaseExceptionGroup", BaseException, Subclassable)
	// Asks a generator or coroutine to finish.
	GeneratorExit = DefineException("GeneratorExit", BaseException)
	// The user interrupted the program.
	KeyboardInterrupt = DefineException("KeyboardInterrupt", BaseException)
	// Asks the interpreter to exit.
	SystemExit = Define[StopException]("SystemExit", BaseException, Subclassable)
	// The base of every exception that is not a request to exit.
	ExceptionType = DefineException("Exception", BaseException)
	// The base of errors in arithmetic.
	ArithmeticError = DefineException("ArithmeticError", ExceptionType)
	// A floating-point operation failed.
	FloatingPointError = DefineException("FloatingPointError", ArithmeticError)
	// A result is too large to represent.
	OverflowError = DefineException("OverflowError", ArithmeticError)
	// The divisor is zero.
	ZeroDivisionError = DefineException("ZeroDivisionError", ArithmeticError)
	// An assert statement failed.
	AssertionError = DefineException("AssertionError", ExceptionType)
	// An attribute is missing or cannot be set.
	AttributeError = Define[AttributeException]("AttributeError", ExceptionType, Subclassable)
	// A buffer cannot do what was asked.
	BufferError = DefineException("BufferError", ExceptionType)
	// The input ended too soon.
	EOFError = DefineException("EOFError", ExceptionType)
	// A module, or a name in one, cannot be imported.
	ImportError = Define[ImportException]("ImportError", ExceptionType, Subclassable)
	// No module has that name.
	ModuleNotFoundError = DefineException("ModuleNotFoundError", ImportError)
	// The base of errors from a bad key or index.
	LookupError = DefineException("LookupError", ExceptionType)
	// An index is out of range.
	IndexError = DefineException("IndexError", LookupError)
	// A mapping lacks the key.
	KeyError = DefineException("KeyError", LookupError)
	// There is not enough memory.
	MemoryError = DefineException("MemoryError", ExceptionType)
	// A name is not defined.
	NameError = Define[AttributeException]("NameError", ExceptionType, Subclassable)
	// A local variable has no value yet.
	UnboundLocalError = DefineException("UnboundLocalError", NameError)
	// The operating system reported an error.
	OSError = Define[OSException]("OSError", ExceptionType, Subclassable)
	// The operation would have to wait.
	BlockingIOError = DefineException("BlockingIOError", OSError)
	// An operation on a child process failed.
	ChildProcessError = DefineException("ChildProcessError", OSError)
	// The base of errors in a connection.
	ConnectionError = DefineException("ConnectionError", OSError)
	// The reading end has been closed.
	BrokenPipeError = DefineException("BrokenPipeError", ConnectionError)
	// The connection was aborted.
	ConnectionAbortedError = DefineException("ConnectionAbortedError", ConnectionError)
	// The peer refused the connection.
	ConnectionRefusedError = DefineException("ConnectionRefusedError", ConnectionError)
	// The peer reset the connection.
	ConnectionResetError = DefineException("ConnectionResetError", ConnectionError)
	// The file is already there.
	FileExistsError = DefineException("FileExistsError", OSError)
	// There is no such file.
	FileNotFoundError = DefineException("FileNotFoundError", OSError)
	// A signal interrupted a system call.
	InterruptedError = DefineException("InterruptedError", OSError)
	// A file was needed, not a directory.
	IsADirectoryError = DefineException("IsADirectoryError", OSError)
	// A directory was needed.
	NotADirectoryError = DefineException("NotADirectoryError", OSError)
	// Access was denied.
	PermissionError = DefineException("PermissionError", OSError)
	// There is no such process.
	ProcessLookupError = DefineException("ProcessLookupError", OSError)
	// The time allowed ran out.
	TimeoutError = DefineException("TimeoutError", OSError)
	// A weak proxy's object is gone.
	ReferenceError = DefineException("ReferenceError", ExceptionType)
	// An error that fits no other class.
	RuntimeError = DefineException("RuntimeError", ExceptionType)
	// The operation has not been written.
	NotImplementedError = DefineException("NotImplementedError", RuntimeError)
	// The interpreter is shutting down.
	PythonFinalizationError = DefineException("PythonFinalizationError", RuntimeError)
	// Calls or data are nested too deeply.
	RecursionError = DefineException("RecursionError", RuntimeError)
	// An asynchronous iterator has no more items.
	StopAsyncIteration = DefineException("StopAsyncIteration", ExceptionType)
	// An iterator has no more items.
	StopIteration = Define[StopException]("StopIteration", ExceptionType, Subclassable)
	// The source is not valid Python.
	SyntaxError = Define[SyntaxException]("SyntaxError", ExceptionType, Subclassable)
	// The indentation is wrong.
	IndentationError = DefineException("IndentationError", SyntaxError)
	// Tabs and spaces are mixed ambiguously.
	TabError = DefineException("TabError", IndentationError)
	// The source is valid so far, but ends too soon.
	IncompleteInputError = DefineException("_IncompleteInputError", SyntaxError)
	// Something went wrong inside the interpreter.
	SystemError = DefineException("SystemError", ExceptionType)
	// A value has the wrong type.
	TypeError = DefineException("TypeError", ExceptionType)
	// A value has the right type but is not acceptable.
	ValueError = DefineException("ValueError", ExceptionType)
	// The base of errors in Unicode conversion.
	UnicodeError = DefineException("UnicodeError", ValueError)
	// Bytes cannot be decoded.
	UnicodeDecodeError = Define[UnicodeException]("UnicodeDecodeError", UnicodeError, Subclassable)
	// Text cannot be encoded.
	UnicodeEncodeError = Define[UnicodeException]("UnicodeEncodeError", UnicodeError, Subclassable)
	// Text cannot be translated.
	UnicodeTranslateError = Define[UnicodeException]("UnicodeTranslateError", UnicodeError, Subclassable)
	// The base of every warning.
	Warning = DefineException("Warning", ExceptionType)
	// Bytes were used as if they were text.
	BytesWarning = DefineException("BytesWarning", Warning)
	// A feature is going away; meant for developers.
	DeprecationWarning = DefineException("DeprecationWarning", Warning)
	// An encoding was left to the locale.
	EncodingWarning = DefineException("EncodingWarning", Warning)
	// A feature is going to change; meant for users.
	FutureWarning = DefineException("FutureWarning", Warning)
	// An import is probably mistaken.
	ImportWarning = DefineException("ImportWarning", Warning)
	// A feature will be deprecated later.
	PendingDeprecationWarning = DefineException("PendingDeprecationWarning", Warning)
	// A resource was not released.
	ResourceWarning = DefineException("ResourceWarning", Warning)
	// Something dubious happened at run time.
	RuntimeWarning = DefineException("RuntimeWarning", Warning)
	// Some syntax is dubious.
	SyntaxWarning = DefineException("SyntaxWarning", Warning)
	// A Unicode conversion is dubious.
	UnicodeWarning = DefineException("UnicodeWarning", Warning)
	// The default class for warnings.warn.
	UserWarning = DefineException("UserWarning", Warning)
	// Several ordinary exceptions raised together.
	ExceptionGroup = DefineException("ExceptionGroup", BaseExceptionGroup).AddBase(ExceptionType)
)

// BuiltinExceptions returns the exception classes that belong in the builtins module.
func BuiltinExceptions() []*Type {
	var classes []*Type
	for _, typ := range builtinTypes {
		if typ.root.Kind == KindException && typ.ModuleName() == "builtins" {
			classes = append(classes, typ)
		}
	}
	return classes
}
