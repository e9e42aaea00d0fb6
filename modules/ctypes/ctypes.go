// Package ctypes adds Python's ctypes to every interpreter of a program that imports it.
// That makes the executable depend on the C library.
package ctypes

import (
	_ "github.com/krait/krait/internal/modules/ctypes" // it registers itself
)
