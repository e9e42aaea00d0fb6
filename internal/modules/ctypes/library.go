//go:build linux && (amd64 || arm64)

package ctypes

import (
	"strings"

	"github.com/krait/krait/internal/ffi"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// openLibrary loads a library, or with None opens the running program, and returns its handle.
//
//py:function _ctypes.dlopen(name, mode=0, /)
func openLibrary(t *object.Thread, name object.Value, mode int32) (_ int, err error) {
	var path string
	if !name.IsNone() {
		if path, err = oscall.Encode(t, name); err != nil {
			return 0, err
		}
	}
	if err := t.Audit("ctypes.dlopen", name); err != nil {
		return 0, err
	}
	var handle uintptr
	if t.Blocking(func() { handle, err = ffi.Open(path, int(mode)) }); err != nil {
		return 0, object.NewError(object.OSError, oscall.Decode(err.Error()))
	}
	return int(handle), nil
}

// closeLibrary undoes dlopen.
//
//py:function _ctypes.dlclose(handle, /)
func closeLibrary(t *object.Thread, handle int) (err error) {
	if t.Blocking(func() { err = ffi.Close(uintptr(handle)) }); err != nil {
		return object.NewError(object.OSError, oscall.Decode(err.Error()))
	}
	return nil
}

// findSymbol returns the address of a symbol in the library with a handle.
//
//py:function _ctypes.dlsym(handle, name, /)
func findSymbol(t *object.Thread, handle int, name string) (int, error) {
	if err := t.Audit("ctypes.dlsym/handle", object.Int(handle), object.StrValue(name)); err != nil {
		return 0, err
	}
	return lookUp(t, handle, name, object.OSError, "symbol")
}

func lookUp(t *object.Thread, handle int, name string, failure *object.Type, noun string) (_ int, err error) {
	if strings.Contains(name, "\x00") {
		return 0, object.ValueError.Errorf("embedded null character")
	}
	var address uintptr
	t.Blocking(func() { address, err = ffi.Symbol(uintptr(handle), name) })
	switch {
	case err == nil:
		return int(address), nil
	case err.Error() == "":
		return 0, failure.Errorf("%s '%s' not found", noun, name)
	}
	return 0, object.NewError(failure, oscall.Decode(err.Error()))
}

// lookUpIn is lookUp for an instance of CDLL.
func lookUpIn(t *object.Thread, library object.Value, name string, failure *object.Type, noun string) (int, error) {
	if err := t.Audit("ctypes.dlsym", library, object.StrValue(name)); err != nil {
		return 0, err
	}
	handle, err := t.GetAttr(library, object.Intern("_handle"))
	if err != nil {
		return 0, err
	}
	n, ok := handle.AsInt()
	if !ok {
		return 0, object.TypeError.Errorf("the _handle attribute of the DLL object must be an integer")
	}
	return lookUp(t, n, name, failure, noun)
}

// inLibrary returns the variable that a library exports under a name.
//
//py:method CType_Type.in_dll(dll, name, /)
func inLibrary(t *object.Thread, class, library object.Value, name string) (*data, error) {
	address, err := lookUpIn(t, library, name, object.ValueError, "symbol")
	if err != nil {
		return nil, err
	}
	return fromAddress(t, class, address)
}
