// Embed runs Python inside a Go program. The README says how to build it in a module of its own.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/krait/krait"
)

//go:generate go run github.com/krait/krait/tools/bundle -o python.go

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	py, err := krait.New(krait.Config{Stdout: os.Stdout, Limits: krait.Limits{Memory: 64 << 20}})
	if err != nil {
		return err
	}
	defer py.Close()
	if err := py.Set("double", func(n int) (int, error) { return 2 * n, nil }); err != nil {
		return err
	}
	if err := py.Exec(ctx, "def f(x): return [double(x)]"); err != nil {
		return err
	}
	f, err := py.Eval(ctx, "f")
	if err != nil {
		return err
	}
	v, err := f.Call(ctx, 21)
	if err != nil {
		return err
	}
	list, err := krait.As[[]int](v)
	if err != nil {
		return err
	}
	fmt.Println(list)

	var exc *krait.Exception
	if _, err := f.Call(ctx, "21"); errors.As(err, &exc) {
		fmt.Printf("%s: %s\n", exc.Type, exc.Message)
	}
	return py.Exec(ctx, `import json, re; print(json.dumps(re.findall(r"\d+", "3.14")))`)
}
