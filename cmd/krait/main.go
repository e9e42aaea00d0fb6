// Command krait runs Python 3.14 programs. It takes CPython's options: see docs/command-line.md.
//
//go:debug updatemaxprocs=0
package main

import (
	"github.com/krait/krait/command"
	_ "github.com/krait/krait/modules/ctypes"
)

func main() { command.Main() }
