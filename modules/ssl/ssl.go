// Package ssl adds Python's ssl to every interpreter of a program that imports it.
package ssl

import (
	_ "github.com/krait/krait/internal/modules/ssl" // it registers itself
)
