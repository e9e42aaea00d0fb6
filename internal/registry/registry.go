// Package registry links in every built-in type and native module. Each one
// registers itself with package object as it initialises.
package registry

import (
	_ "github.com/krait/krait/internal/types/namespacetype"
)
