// Package embedding compares Krait with other interpreters that a Go program can embed:
//
//	go test -C bench/embedding -bench .
//
// Each run makes a new interpreter, compiles the same source and checks its result, so warming up counts.
package embedding

import (
	"fmt"
	"testing"

	"github.com/go-python/gpython/py"
	_ "github.com/go-python/gpython/stdlib"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/krait/krait"
)

const fib = `
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)
result = fib(30)
`

// The keys are strings, because gpython's dicts take no others.
const dict = `
def count():
    words = ["word" + str(n * n % 10007) for n in range(20000)]
    counts = {}
    for _ in range(50):
        for word in words:
            counts[word] = counts.get(word, 0) + 1
    total = 0
    for word in words:
        total += counts[word]
    return total
result = count()
`

func runKrait(b *testing.B, source string) (any, error) {
	interpreter, err := krait.New(krait.Config{})
	if err != nil {
		return nil, err
	}
	defer interpreter.Close()
	if err := interpreter.Exec(b.Context(), source); err != nil {
		return nil, err
	}
	result, err := interpreter.Eval(b.Context(), "result")
	return result.String(), err
}

func runStarlark(_ *testing.B, source string) (any, error) {
	globals, err := starlark.ExecFileOptions(&syntax.FileOptions{Recursion: true}, new(starlark.Thread), "workload", source, nil)
	return globals["result"], err
}

func runGpython(_ *testing.B, source string) (any, error) {
	interpreter := py.NewContext(py.DefaultContextOpts())
	defer func() { _ = interpreter.Close() }()
	code, err := py.Compile(source, "workload", py.ExecMode, 0, true)
	if err != nil {
		return nil, err
	}
	module, err := py.RunCode(interpreter, code, "workload", nil)
	if err != nil {
		return nil, err
	}
	return module.Globals["result"], nil
}

func compare(b *testing.B, source, want string) {
	for _, interpreter := range []struct {
		name string
		run  func(*testing.B, string) (any, error)
	}{{"krait", runKrait}, {"starlark-go", runStarlark}, {"gpython", runGpython}} {
		b.Run(interpreter.name, func(b *testing.B) {
			for b.Loop() {
				if got, err := interpreter.run(b, source); err != nil || fmt.Sprint(got) != want {
					b.Fatal(got, err)
				}
			}
		})
	}
}

func BenchmarkFib(b *testing.B) { compare(b, fib, "832040") }

func BenchmarkDict(b *testing.B) { compare(b, dict, "3997700") }
