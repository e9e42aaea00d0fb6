// Package fuzz_test feeds hostile input to an interpreter that is granted nothing. Any exception
// may come of it, but no panic, no hang and no broken promise.
//
//	go test ./tests/fuzz -run '^$' -fuzz Parser -fuzztime 10m -fuzzminimizetime 0
package fuzz_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/krait/krait"
	"github.com/krait/krait/internal/library"
	_ "github.com/krait/krait/modules/cjk"
	_ "github.com/krait/krait/modules/compression"
	_ "github.com/krait/krait/modules/sqlite"
	_ "github.com/krait/krait/modules/ssl"
)

func TestMain(m *testing.M) {
	if err := library.InCache(os.Getenv("KRAIT_CACHE")).Ensure(os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if exc, ok := errors.AsType[*krait.Exception](err); ok {
		panic(exc.Message + "\n" + exc.Traceback)
	} else if err != nil {
		panic(err)
	}
	return value
}

// load starts an interpreter with a file of testdata as its main module.
func load(tb testing.TB, file string, config krait.Config) *krait.Interpreter {
	config.Limits = krait.Limits{Memory: 256 << 20, Threads: -1}
	py := must(krait.New(config))
	tb.Cleanup(func() { _ = py.Close() }) // hostile calls may have broken what closing needs
	must(0, py.Exec(context.Background(), string(must(os.ReadFile("testdata/"+file)))))
	return py
}

// try calls a function whose input may ask for endless time or memory, and returns any other failure.
func try(function krait.Value, patience time.Duration, args ...any) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, err := function.Call(ctx, args...)
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, krait.ErrMemory) {
		return nil
	} else if exc, ok := errors.AsType[*krait.Exception](err); ok {
		return fmt.Errorf("%s: %s\n%s", exc.Type, exc.Message, exc.Traceback)
	}
	return err
}

func fuzz(f *testing.F, name string) {
	seeds, check := target(f, name)
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := try(check, 250*time.Millisecond, append([]byte{}, data...)); err != nil {
			t.Fatal(err)
		}
	})
}

func FuzzParser(f *testing.F)   { fuzz(f, "parser") }
func FuzzBytecode(f *testing.F) { fuzz(f, "bytecode") }
func FuzzMarshal(f *testing.F)  { fuzz(f, "marshal") }
func FuzzPickle(f *testing.F)   { fuzz(f, "pickle") }
func FuzzRegex(f *testing.F)    { fuzz(f, "regex") }
func FuzzStruct(f *testing.F)   { fuzz(f, "struct") }
func FuzzCodecs(f *testing.F)   { fuzz(f, "codecs") }
func FuzzXML(f *testing.F)      { fuzz(f, "xml") }
