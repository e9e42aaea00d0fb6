package krait_test

import (
	"runtime"
	"testing"

	"github.com/krait/krait"
)

// fresh makes an interpreter with a limit on memory, and evaluates or runs source in it.
func fresh(b *testing.B, source string) *krait.Interpreter {
	py, err := krait.New(krait.Config{Limits: krait.Limits{Memory: 64 * megabyte}})
	if err == nil {
		_, err = py.Eval(b.Context(), source)
	}
	if err != nil {
		b.Fatal(err)
	}
	return py
}

func BenchmarkNewEvalClose(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		_ = fresh(b, "6 * 7").Close()
	}
}

func BenchmarkAnotherInterpreterImportsJSONAndRe(b *testing.B) {
	const imports = "__import__('json'), __import__('re')"
	b.ReportAllocs()
	_ = fresh(b, imports).Close()
	for b.Loop() {
		_ = fresh(b, imports).Close()
	}
}

func BenchmarkGoCallsPython(b *testing.B) {
	next, ctx := start(b, krait.Config{}).eval("lambda n: n + 1"), b.Context()
	b.ReportAllocs()
	for n := 0; b.Loop(); {
		var err error
		if n, err = krait.Call1[int](ctx, next, n); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkPythonCallsGo(b *testing.B) {
	py := start(b, krait.Config{})
	py.set("successor", krait.Func1(func(n int) (int, error) { return n + 1, nil }))
	py.exec("def count(times):\n    n = 0\n    for _ in range(times): n = successor(n)\n    return n")
	count := py.eval("count")
	b.ReportAllocs()
	b.ResetTimer()
	if n, err := krait.Call1[int](b.Context(), count, b.N); n != b.N {
		b.Fatal(n, err)
	}
}

func BenchmarkThousandIdleInterpreters(b *testing.B) {
	for name, source := range map[string]string{"fresh": "6 * 7", "json and re": "__import__('json'), __import__('re')"} {
		b.Run(name, func(b *testing.B) {
			held := func() float64 {
				var stats runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&stats)
				return float64(stats.HeapInuse+stats.StackInuse) / megabyte
			}
			for b.Loop() {
				before, all := held(), make([]*krait.Interpreter, 1000)
				for i := range all {
					all[i] = fresh(b, source)
				}
				b.ReportMetric(held()-before, "MB")
				for _, py := range all {
					_ = py.Close()
				}
			}
		})
	}
}
