//go:build linux && (amd64 || arm64)

package ctypes

import (
	"runtime"
	"unsafe"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/memoryview"
)

// A helper is a function on objects that the library reaches through a function pointer. It is written in Go,
// so its address is only a name for it. Its first argument is an address.
type helper struct {
	name  string
	arity int
	call  func(t *object.Thread, address int, target object.Value, rest []object.Value) (object.Value, error)
}

var helpers = [...]helper{
	{"cast", 3, cast}, {"memoryview_at", 3, viewMemory}, {"string_at", 2, readBytes}, {"wstring_at", 2, readText},
}

func (f *helper) address() int { return int(uintptr(unsafe.Pointer(f))) }

func helperAt(address int) *helper {
	for i := range helpers {
		if helpers[i].address() == address {
			return &helpers[i]
		}
	}
	return nil
}

func (f *helper) run(t *object.Thread, args []object.Value) (object.Value, error) {
	if len(args) != f.arity {
		return object.Null, object.CountError(f.name, len(args), f.arity, f.arity)
	}
	if err := auditCall(t, f.address(), args); err != nil {
		return object.Null, err
	}
	pointer, err := withStandIns(t, args[0], func(v object.Value) (object.Value, error) { return newScalar('P').adaptAddress(t, v) })
	if err != nil {
		return object.Null, badArgument(t, 1, err)
	}
	a, err := toC(t, pointer, 1)
	if err != nil {
		return object.Null, err
	}
	defer runtime.KeepAlive(a)
	return f.call(t, loadAddress(a.value.Bytes), a.target, args[1:])
}

// length converts the second argument, which is an int or an instance of an integer type.
func length(t *object.Thread, v object.Value) (_ int, err error) {
	if d, ok := asData(v); ok {
		if v, err = d.value(t); err != nil {
			return 0, err
		}
	}
	n, err := lowBits(t, v)
	if err != nil {
		return 0, badArgument(t, 2, err)
	}
	return int(n), nil
}

func cast(t *object.Thread, address int, target object.Value, rest []object.Value) (object.Value, error) {
	c := typeOf(rest[1])
	if c == nil || !c.holdsAddress() {
		return object.Null, object.TypeError.Errorf("cast() argument 2 must be a pointer type, not %s", nameOf(rest[1]))
	}
	d, err := newData(t, c.class, nil, nil)
	if err != nil {
		return object.Null, err
	}
	storeAddress(d.memory, address)
	// What is stored through the new pointer must live as long as the memory that it goes in.
	if source, ok := asData(rest[0]); ok && source.root().ctype.kind != scalarKind && c.kind != scalarKind {
		kept := source.root().keptDict(t)
		d.kept = kept.Value()
		return d.Value(), kept.Set(t, object.Uint64(rest[0].Bits()), rest[0])
	}
	d.keep(t, targetIndex, target)
	return d.Value(), nil
}

func viewMemory(t *object.Thread, address int, target object.Value, rest []object.Value) (object.Value, error) {
	size, err := length(t, rest[0])
	if err != nil {
		return object.Null, err
	} else if size < 0 {
		return object.Null, object.ValueError.Errorf("memoryview_at: size is negative (or overflowed): %d", size)
	}
	memory, err := memoryAt(address, size)
	if err == nil {
		err = t.Audit("ctypes.memoryview_at", object.Int(address), object.Int(size), rest[1])
	}
	if err != nil {
		return object.Null, err
	}
	return memoryview.FromBuffer(object.Buffer{Data: memory, ReadOnly: rest[1].IsTrue(), Owner: target.OrNone()}).Value(), nil
}

func readBytes(t *object.Thread, address int, _ object.Value, rest []object.Value) (object.Value, error) {
	return readString(t, "ctypes.string_at", address, rest[0], 1)
}

func readText(t *object.Thread, address int, _ object.Value, rest []object.Value) (object.Value, error) {
	return readString(t, "ctypes.wstring_at", address, rest[0], wcharSize)
}

func readString(t *object.Thread, event string, address int, size object.Value, width int) (object.Value, error) {
	n, err := length(t, size)
	if err == nil {
		err = t.Audit(event, object.Int(address), object.Int(n))
	}
	if err != nil {
		return object.Null, err
	}
	return stringAt(t, address, n, width)
}
