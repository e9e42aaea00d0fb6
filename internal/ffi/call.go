//go:build linux && (amd64 || arm64)

package ffi

import (
	"bytes"
	"encoding/binary"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// MaxArgumentBytes bounds the arguments of one call, which must fit on a thread's stack.
const MaxArgumentBytes = 1 << 20

// The types of no value, of C's int, and of an address.
var (
	Void    = &Type{registers: []Part{}}
	Int     = &Type{size: 4, alignment: 4, registers: []Part{{0, 4, Signed}}}
	Pointer = &Type{size: wordSize, alignment: wordSize, registers: []Part{{0, wordSize, Unsigned}}}
)

// A Value is the bytes of a C value.
type Value struct {
	Type  *Type
	Bytes []byte
}

// Address is a value of type Pointer.
func Address(address uintptr) Value {
	return Value{Pointer, binary.LittleEndian.AppendUint64(nil, uint64(address))}
}

func addressOf(memory []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(memory))) }

func memoryAt(address uintptr, size int) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(nil, address)), size)
}

// A frame has the registers at a call, and afterwards its results in the first of them.
type frame struct {
	floats    [8][16]byte
	x87       [2][16]byte
	ints      [9]uint64
	x87Count  int
	stack     uintptr // of the arguments there
	stackSize int     // a multiple of 16
	function  uintptr
}

// An outgoing call keeps the memory whose addresses are in its frame alive, and off the goroutine's stack, which moves.
type outgoing struct {
	frame
	kept [][]byte
}

var spareCalls = sync.Pool{New: func() any { return new(outgoing) }}

func (o *outgoing) keep(memory []byte) uintptr {
	o.kept = append(o.kept, memory)
	return addressOf(memory)
}

// The addresses of the assembly routines. callRoutine is a C function that takes a frame and makes its call.
// callbackRoutine makes a frame of the call that reaches it, and passes that to the C function dispatcher.
var callRoutine, callbackRoutine uintptr

// register returns the bytes of the next register of the part's class.
func (f *frame) register(c *cursor, p Part) []byte {
	if p.Class == Float {
		c.floats++
		return f.floats[c.floats-1][:]
	}
	c.ints++
	return (*[wordSize]byte)(unsafe.Pointer(&f.ints[c.ints-1]))[:]
}

// putInRegisters extends a narrow integer, as some compilers expect.
func (f *frame) putInRegisters(c *cursor, v Value) {
	for _, p := range v.Type.registers {
		register, extension := f.register(c, p), byte(0)
		if p.Class == Signed {
			extension = byte(int8(v.Bytes[p.Offset+p.Size-1]) >> 7)
		}
		for i := copy(register, v.Bytes[p.Offset:][:p.Size]); i < len(register); i++ {
			register[i] = extension
		}
	}
}

func (f *frame) takeFromRegisters(c *cursor, v Value) {
	for _, p := range v.Type.registers {
		copy(v.Bytes[p.Offset:][:p.Size], f.register(c, p))
	}
}

func (f *frame) x87Bytes() []byte { return (*[32]byte)(unsafe.Pointer(&f.x87))[:16*f.x87Count] }

// Call calls a C function, which may be variadic, and fills the bytes of its result. The caller keeps
// alive whatever the arguments point at.
func Call(function uintptr, result Value, args []Value) {
	f := spareCalls.Get().(*outgoing)
	f.function, f.x87Count = function, result.Type.x87Results
	var stack []byte
	c, resultRegister := startArguments(result.Type)
	if result.Type.returnsInMemory() {
		f.ints[resultRegister] = uint64(f.keep(result.Bytes))
	}
	for _, arg := range args {
		if arg.Type.isCopied {
			arg = Address(f.keep(bytes.Clone(arg.Bytes)))
		}
		if c.fits(arg.Type) {
			f.putInRegisters(&c, arg)
			continue
		}
		offset := c.onStack(arg.Type)
		stack = append(stack, make([]byte, roundUp(c.stack, 16)-len(stack))...)
		copy(stack[offset:], arg.Bytes[:arg.Type.size])
	}
	if stack != nil {
		f.stack, f.stackSize = f.keep(stack), len(stack)
	}
	purego.SyscallN(callRoutine, uintptr(unsafe.Pointer(&f.frame)))
	f.takeFromRegisters(&cursor{}, result)
	copy(result.Bytes, f.x87Bytes())
	*f = outgoing{}
	spareCalls.Put(f)
}
