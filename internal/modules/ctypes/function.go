package ctypes

import (
	"encoding/binary"
	"runtime"
	"unsafe"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/memoryview"
)

const noForeignCalls = "Krait cannot load or call C code"

// ownProcess is the handle of the running executable, which exports no symbols.
const ownProcess = 1

// openLibrary returns a handle for the running executable if name is None. It cannot open a library.
//
//py:function _ctypes.dlopen(name, mode=0, /)
func openLibrary(t *object.Thread, name object.Value, _ int) (int, error) {
	if name.IsNone() {
		return ownProcess, nil
	}
	return 0, t.Errorf(object.OSError, "%s: %s", name, noForeignCalls)
}

// inLibrary would return the variable that a library exports under a name.
//
//py:method CType_Type.in_dll(dll, name, /)
func inLibrary(_, _ object.Value, name string) error {
	return object.ValueError.Errorf("undefined symbol: %s (%s)", name, noForeignCalls)
}

//py:slot PyCFuncPtrType.__init__(*args, **kwargs)
func initFunctionClass(t *object.Thread, class object.Value, _ []object.Value, _ *object.Tuple) error {
	_, err := attach(t, class, functionType, functionKind, pointerSize, pointerSize, "X{}")
	return err
}

//py:slot _FunctionData.__init__(source=0, paramflags=None, /)
func (d *data) initFunction(t *object.Thread, source, _ object.Value) error {
	if err := d.require(functionKind); err != nil {
		return err
	}
	if symbol, ok := source.AsTuple(); ok && symbol.Len() == 2 {
		return t.Errorf(object.AttributeError, "undefined symbol: %s (%s)", symbol.At(0), noForeignCalls)
	}
	if source.IsCallable() {
		return object.NotImplementedError.Errorf("%s, so it has no callbacks", noForeignCalls)
	}
	address, err := lowBits(t, source)
	binary.LittleEndian.PutUint64(d.memory, address)
	return err
}

// An ownFunction is one that the library reaches through a function pointer. Its first argument is an address.
type ownFunction struct {
	name  string
	arity int
	call  func(t *object.Thread, address int, target object.Value, rest []object.Value) (object.Value, error)
}

func (f *ownFunction) address() int { return int(uintptr(unsafe.Pointer(f))) }

var ownFunctions = [...]ownFunction{
	{"memmove", 3, moveMemory}, {"memset", 3, fillMemory}, {"cast", 3, cast}, {"memoryview_at", 3, viewMemory},
	{"string_at", 2, readString(1)}, {"wstring_at", 2, readString(wcharSize)},
}

//py:slot _FunctionData.__call__(*args)
func (d *data) call(t *object.Thread, args []object.Value) (object.Value, error) {
	if err := d.require(functionKind); err != nil {
		return object.Null, err
	}
	for i := range ownFunctions {
		f := &ownFunctions[i]
		if f.address() != loadAddress(d.memory) {
			continue
		}
		if len(args) != f.arity {
			return object.Null, object.CountError(f.name, len(args), f.arity, f.arity)
		}
		address, target, err := asPointer(t, args[0])
		if err != nil {
			return object.Null, err
		}
		defer runtime.KeepAlive(target)
		return f.call(t, address, target, args[1:])
	}
	return object.Null, object.NotImplementedError.Errorf(noForeignCalls)
}

// integer converts an argument that is an int or an instance of an integer type.
func integer(t *object.Thread, v object.Value) (n int, err error) {
	if d, ok := asData(v); ok {
		if v, err = d.value(t); err != nil {
			return 0, err
		}
	}
	return t.ToInt(v)
}

func sizedMemory(t *object.Thread, address int, size object.Value) ([]byte, error) {
	n, err := integer(t, size)
	if err != nil {
		return nil, err
	}
	return memoryAt(address, n)
}

func moveMemory(t *object.Thread, address int, _ object.Value, rest []object.Value) (object.Value, error) {
	from, target, err := asPointer(t, rest[0])
	if err != nil {
		return object.Null, err
	}
	defer runtime.KeepAlive(target)
	source, err := sizedMemory(t, from, rest[1])
	if err != nil {
		return object.Null, err
	}
	destination, err := memoryAt(address, len(source))
	copy(destination, source)
	return object.Int(address), err
}

func fillMemory(t *object.Thread, address int, _ object.Value, rest []object.Value) (object.Value, error) {
	filler, err := integer(t, rest[0])
	if err != nil {
		return object.Null, err
	}
	memory, err := sizedMemory(t, address, rest[1])
	for i := range memory {
		memory[i] = byte(filler)
	}
	return object.Int(address), err
}

func cast(t *object.Thread, address int, target object.Value, rest []object.Value) (object.Value, error) {
	c := typeOf(rest[1])
	if c == nil || !c.holdsAddress() {
		return object.Null, t.Errorf(object.TypeError, "cast() argument 2 must be a pointer type, not %s", rest[1])
	}
	d, err := newData(t, c.class, nil, nil)
	if err != nil {
		return object.Null, err
	}
	return d.Value(), d.point(t, d.memory, address, target)
}

func viewMemory(t *object.Thread, address int, target object.Value, rest []object.Value) (object.Value, error) {
	memory, err := sizedMemory(t, address, rest[0])
	if err != nil {
		return object.Null, err
	}
	return memoryview.FromBuffer(object.Buffer{Data: memory, ReadOnly: rest[1].IsTrue(), Owner: target}).Value(), nil
}

func readString(width int) func(*object.Thread, int, object.Value, []object.Value) (object.Value, error) {
	return func(t *object.Thread, address int, _ object.Value, rest []object.Value) (object.Value, error) {
		length, err := integer(t, rest[0])
		if err != nil {
			return object.Null, err
		}
		return stringAt(t, address, length, width)
	}
}

// stringAt reads that many characters, or with a length of -1 those before a zero.
func stringAt(t *object.Thread, address, length, width int) (object.Value, error) {
	for n := 0; length == -1; n++ {
		character, err := memoryAt(address+n*width, width)
		if err != nil {
			return object.Null, err
		}
		if len(terminated(character, width)) == 0 {
			length = n
		}
	}
	if err := t.ReserveEach(max(length, 0), width); err != nil {
		return object.Null, err
	}
	memory, err := memoryAt(address, length*width)
	if err != nil {
		return object.Null, err
	}
	return textOf(memory, width)
}
