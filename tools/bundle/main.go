// Command bundle gives a Go program that embeds Krait the standard library, and any Python packages:
//
//	//go:generate go run github.com/krait/krait/tools/bundle -o python.go
//
// It is `krait --bundle` with no dependency beyond package krait's. docs/bundling.md describes both.
package main

import (
	"os"

	"github.com/krait/krait/internal/bundle"
	"github.com/krait/krait/internal/library"
)

func main() { os.Exit(bundle.Main(library.Executable{}, os.Args[1:])) }
