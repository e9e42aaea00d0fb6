//go:build !wasm

package registry

// WebAssembly leaves these out: they are large to download, or need what it lacks.
import (
	_ "github.com/krait/krait/internal/modules/asyncio"
	_ "github.com/krait/krait/internal/modules/elementtree"
	_ "github.com/krait/krait/internal/modules/expat"
	_ "github.com/krait/krait/internal/modules/remote"
)
