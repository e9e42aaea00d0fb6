// Package cjk adds the Chinese, Japanese and Korean codecs to every interpreter of a program that imports it.
package cjk

import (
	_ "github.com/krait/krait/internal/modules/multibyte" // it registers itself
)
