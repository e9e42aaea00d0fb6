//go:build js

// Command krait-js is the WebAssembly half of the npm package. The other half is in web/src: see docs/web.md.
//
// JavaScript makes requests, each of which calls a function of the module _web on a new goroutine. Go runs
// until all goroutines wait, so a request that never waits is answered before it returns. Python
// reaches JavaScript only through the operations of the embedder, which is the global that the package sets.
package main

import (
	"context"
	"errors"
	"io/fs"
	"syscall/js"
	"time"

	"github.com/krait/krait"
	"github.com/krait/krait/internal/interp"
)

// embedder is the interface Embedder of web/src/embedder.ts.
var embedder = js.Global().Get("embedder")

func main() {
	interp.PaceCollector()
	var args []string
	for i := range embedder.Get("args").Length() {
		args = append(args, embedder.Get("args").Index(i).String())
	}
	py, err := krait.New(krait.Config{
		Stdin: &input{}, Stdout: output("stdout"), Stderr: output("stderr"),
		Library: &remoteLibrary{}, Files: map[string]fs.FS{"/": files}, Path: []string{"/"}, Args: args,
	})
	check(err)
	answer, err := connect(py)
	check(err)

	embedder.Call("ready", map[string]any{
		"request": js.FuncOf(func(_ js.Value, args []js.Value) any {
			go serve(callers.innermost(), answer, args[0], args[1].Float(), args[2])
			return nil
		}),
		"release": js.FuncOf(func(_ js.Value, args []js.Value) any {
			release(args[0].Int())
			return nil
		}),
		"close": js.FuncOf(func(_ js.Value, args []js.Value) any {
			go func() {
				check(py.Close())
				args[0].Invoke()
			}()
			return nil
		}),
	})
	select {}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// connect hands _web the way out of Python, and returns the way in.
func connect(py *krait.Interpreter) (answer krait.Value, err error) {
	ctx := context.Background()
	module, err := py.Import(ctx, "_web")
	if err != nil {
		return answer, err
	}
	start, err := module.Attr(ctx, "start")
	if err != nil {
		return answer, err
	}
	if _, err = start.Call(ctx, runOperation); err != nil {
		return answer, err
	}
	return module.Attr(ctx, "answer")
}

// serve runs a request within a number of milliseconds, unless that is zero. It calls settle
// with the result, or with the exception, the name of its class, its message and its traceback.
func serve(ctx context.Context, answer krait.Value, call js.Value, milliseconds float64, settle js.Value) {
	r := &request{call: call}
	number := requests.add(r)
	defer requests.remove(number)
	if milliseconds > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(milliseconds*float64(time.Millisecond)))
		defer cancel()
	}
	_, err := answer.Call(ctx, number)
	if exception, ok := errors.AsType[*krait.Exception](err); ok {
		settle.Invoke(r.result, exception.Type, exception.Message, exception.Traceback)
	} else if err != nil {
		settle.Invoke(nil, "RuntimeError", err.Error(), "")
	} else {
		settle.Invoke(r.result)
	}
}
