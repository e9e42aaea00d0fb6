//go:build !static

package ctypes

import _ "github.com/krait/krait/internal/modules/ctypes" // it registers itself
