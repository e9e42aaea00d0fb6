// Trees is a krait command with one more module. docs/extending.md explains it.
package main

import "github.com/krait/krait/command"

//go:generate go run github.com/krait/krait/tools/pygen .

func main() { command.Main() }
