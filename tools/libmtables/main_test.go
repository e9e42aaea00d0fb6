package main

import (
	"bytes"
	"os"
	"testing"
)

func TestTablesAreCurrent(t *testing.T) {
	want, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile("../../internal/libm/tables_gen.go"); !bytes.Equal(got, want) {
		t.Error("stale: run go generate ./internal/libm")
	}
}
