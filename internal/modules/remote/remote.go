// Package remote is the module _remote_debugging, which `python -m asyncio` imports before it shows its prompt.
package remote

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
)

// The names with which CPython reads another process's stacks. Krait cannot.
//
//py:module _remote_debugging
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, frameInfoType)
	return nil
}

var frameInfoType = structseq.Define("_remote_debugging.FrameInfo", "filename lineno funcname")

// newUnwinder raises NotImplementedError.
//
//py:function _remote_debugging.RemoteUnwinder(*args, **kwargs)
func newUnwinder(_ []object.Value, _ *object.Tuple) error {
	return object.NotImplementedError.Errorf("Krait cannot inspect another process")
}
