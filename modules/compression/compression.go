// Package compression adds Python's bz2, lzma and compression.zstd to every interpreter of a program that imports it.
package compression

import (
	_ "github.com/krait/krait/internal/modules/bz2"  // it registers itself
	_ "github.com/krait/krait/internal/modules/lzma" // it registers itself
	_ "github.com/krait/krait/internal/modules/zstd" // it registers itself
)
