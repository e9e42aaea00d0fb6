package krait_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"log"
	"os"
	"strings"
	"testing/fstest"
	"time"

	"github.com/krait/krait"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	ctx := context.Background()
	py, err := krait.New(krait.Config{Stdout: os.Stdout, Limits: krait.Limits{Memory: 64 << 20}})
	check(err)
	defer py.Close()

	check(py.Set("double", func(n int) (int, error) { return 2 * n, nil }))
	check(py.Exec(ctx, "def f(x): return [double(x)]"))
	f, err := py.Eval(ctx, "f")
	check(err)
	v, err := f.Call(ctx, 21)
	check(err)
	fmt.Println(krait.As[[]int](v))
	// Output: [42] <nil>
}

func ExampleAs() {
	ctx := context.Background()
	py, err := krait.New(krait.Config{})
	check(err)
	defer py.Close()

	type Job struct {
		Name    string
		Timeout time.Duration
		Retries int `py:"tries"`
	}
	check(py.Set("job", Job{Name: "backup", Timeout: time.Minute}))
	v, err := py.Eval(ctx, "job | {'timeout': 2 * job['timeout'], 'tries': 3}")
	check(err)
	fmt.Println(krait.As[Job](v))
	// Output: {backup 2m0s 3} <nil>
}

func ExampleAs_iterator() {
	py, err := krait.New(krait.Config{})
	check(err)
	defer py.Close()

	check(py.Set("words", strings.FieldsSeq("one at a time")))
	v, err := py.Eval(context.Background(), "(word.title() for word in words if len(word) > 2)")
	check(err)
	words, err := krait.As[iter.Seq2[string, error]](v)
	check(err)
	for word, err := range words {
		check(err)
		fmt.Println(word)
	}
	// Output:
	// One
	// Time
}

func ExampleException() {
	py, err := krait.New(krait.Config{})
	check(err)
	defer py.Close()

	err = py.Exec(context.Background(), "def mean(xs): return sum(xs) / len(xs)\nmean([])")
	var exc *krait.Exception
	if errors.As(err, &exc) {
		fmt.Println(exc.Type, "|", exc.Message)
		fmt.Print(exc.Traceback)
	}
	// Output:
	// ZeroDivisionError | division by zero
	// Traceback (most recent call last):
	//   File "<string>", line 2, in <module>
	//   File "<string>", line 1, in mean
	// ZeroDivisionError: division by zero
}

func ExampleInterpreter_Import() {
	ctx := context.Background()
	py, err := krait.New(krait.Config{})
	check(err)
	defer py.Close()

	textwrap, err := py.Import(ctx, "textwrap")
	check(err)
	shorten, err := textwrap.Attr(ctx, "shorten")
	check(err)
	fmt.Println(shorten.Call(ctx, "Batteries are included", 20, krait.Keywords{"placeholder": "..."}))
	// Output: Batteries are... <nil>
}

func ExampleCompile() {
	rule, err := krait.Compile("rule.py", "total >= 100 and country in {'DE', 'FR'}")
	check(err)
	py, err := krait.New(krait.Config{})
	check(err)
	defer py.Close()

	check(py.Set("country", "FR"))
	for _, total := range []int{80, 120} {
		check(py.Set("total", total))
		fmt.Println(py.Run(context.Background(), rule))
	}
	// Output:
	// False <nil>
	// True <nil>
}

func ExampleCall1() {
	ctx := context.Background()
	py, err := krait.New(krait.Config{})
	check(err)
	defer py.Close()

	check(py.Set("clamp", krait.Func2(func(n, most int) (int, error) { return min(n, most), nil })))
	score, err := py.Eval(ctx, "lambda n: clamp(n * n, 50)")
	check(err)
	fmt.Println(krait.Call1[int](ctx, score, 9))
	// Output: 50 <nil>
}

func ExampleConfig_files() {
	data := fstest.MapFS{"greeting.txt": {Data: []byte("hello")}}
	py, err := krait.New(krait.Config{Stdout: os.Stdout, Files: map[string]fs.FS{"/data": data}})
	check(err)
	defer py.Close()

	fmt.Println(py.Exec(context.Background(), "print(open('/data/greeting.txt').read())\nopen('/notes.txt')"))
	// Output:
	// hello
	// PermissionError: [Errno 1] access to files is not granted: '/notes.txt'
}

func ExampleLimits() {
	py, err := krait.New(krait.Config{Limits: krait.Limits{Memory: 8 << 20}})
	check(err)
	defer py.Close()

	err = py.Exec(context.Background(), "try: bytes(10**9)\nexcept MemoryError: pass")
	fmt.Println(errors.Is(err, krait.ErrMemory))

	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
	defer cancel()
	fmt.Println(errors.Is(py.Exec(ctx, "while True: pass"), context.DeadlineExceeded))

	fmt.Println(py.Eval(context.Background(), "'still usable'"))
	// Output:
	// true
	// true
	// still usable <nil>
}
