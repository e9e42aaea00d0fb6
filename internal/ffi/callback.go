//go:build linux && (amd64 || arm64)

package ffi

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"runtime"
	"sync"
	"syscall"
	"weak"

	"github.com/ebitengine/purego"

	"github.com/krait/krait/internal/executable"
)

// A Callback is a C function that runs Go code. It may be called on any thread, until it becomes unreachable.
type Callback struct {
	Address uintptr

	result *Type
	params []*Type
	run    func(result Value, args []Value)
}

// Each callback has a thunk: a little code that jumps to callbackRoutine with its own address in a spare
// register. Thunks are made a page at a time, and reused as late as possible.
var thunks struct {
	sync.Mutex
	free   []uintptr
	owners map[uintptr]weak.Pointer[Callback]
}

// dispatcher is the C function for dispatch.
var dispatcher uintptr //nolint:unused // the assembly reads it

// NewCallback makes a C function. run is given copies of the arguments, and a zeroed result to fill.
func NewCallback(result *Type, params []*Type, run func(result Value, args []Value)) (*Callback, error) {
	thunks.Lock()
	defer thunks.Unlock()
	if thunks.owners == nil {
		thunks.owners, dispatcher = map[uintptr]weak.Pointer[Callback]{}, purego.NewCallback(dispatch)
	}
	if len(thunks.free) == 0 {
		if err := addThunks(); err != nil {
			return nil, err
		}
	}
	callback := &Callback{thunks.free[0], result, params, run}
	thunks.free, thunks.owners[callback.Address] = thunks.free[1:], weak.Make(callback)
	runtime.AddCleanup(callback, func(address uintptr) {
		thunks.Lock()
		defer thunks.Unlock()
		thunks.free = append(thunks.free, address)
	}, callback.Address)
	return callback, nil
}

// thunkCode is followed by the address to jump to.
func thunkCode() []byte {
	if isAMD64 {
		return []byte{
			0x4C, 0x8D, 0x15, 0xF9, 0xFF, 0xFF, 0xFF, // lea r10, [rip-7]
			0xFF, 0x25, 3, 0, 0, 0, // jmp [rip+3]
			0, 0, 0,
		}
	}
	return []byte{
		0x11, 0, 0, 0x10, // adr x17, .
		0x70, 0, 0, 0x58, // ldr x16, .+12
		0, 0x02, 0x1F, 0xD6, // br x16
		0, 0, 0, 0,
	}
}

func addThunks() error {
	page, err := executable.Reserve(os.Getpagesize())
	if err != nil {
		return err
	}
	thunk := binary.LittleEndian.AppendUint64(thunkCode(), uint64(callbackRoutine))
	count := len(page) / len(thunk)
	if err := executable.Publish(page, 0, bytes.Repeat(thunk, count)); err != nil {
		return errors.Join(err, syscall.Munmap(page))
	}
	for i := range count {
		thunks.free = append(thunks.free, addressOf(page[i*len(thunk):]))
	}
	return nil
}

func dispatch(f *frame) {
	thunks.Lock()
	callback := thunks.owners[f.function].Value()
	thunks.Unlock()
	if callback == nil {
		panic("C has called a callback that no longer exists")
	}
	c, resultRegister := startArguments(callback.result)
	args := make([]Value, len(callback.params))
	for i, typ := range callback.params {
		args[i] = f.takeArgument(&c, typ)
	}
	result := Value{callback.result, make([]byte, callback.result.size)}
	callback.run(result, args)
	if result.Type.returnsInMemory() {
		copy(memoryAt(uintptr(f.ints[resultRegister]), len(result.Bytes)), result.Bytes)
	}
	f.putInRegisters(&cursor{}, result)
	f.x87Count = result.Type.x87Results
	copy(f.x87Bytes(), result.Bytes)
}

func (f *frame) takeArgument(c *cursor, typ *Type) Value {
	v := Value{typ, make([]byte, typ.size)}
	switch {
	case typ.isCopied:
		copy(v.Bytes, memoryAt(uintptr(binary.LittleEndian.Uint64(f.takeArgument(c, Pointer).Bytes)), typ.size))
	case c.fits(typ):
		f.takeFromRegisters(c, v)
	default:
		copy(v.Bytes, memoryAt(f.stack+uintptr(c.onStack(typ)), typ.size))
	}
	return v
}
