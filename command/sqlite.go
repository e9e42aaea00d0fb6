//go:build !wasm

package command

import _ "github.com/krait/krait/modules/sqlite" // it has functions that are too large for a WebAssembly engine
