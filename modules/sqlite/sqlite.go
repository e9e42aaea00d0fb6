// Package sqlite adds Python's sqlite3 to every interpreter of a program that imports it.
package sqlite

import (
	_ "github.com/krait/krait/internal/modules/sqlite" // it registers itself
)
