// Package krait embeds Python 3.14 in a Go program, without cgo.
//
// [New] makes an [Interpreter], which runs source with [Interpreter.Exec] and [Interpreter.Eval].
// Go values and functions go in through [Interpreter.Set] and [Value.Call], and come out through [As].
//
// An interpreter reaches nothing of the system unless its [Config] grants it, and each call ends
// when its context does or a limit is reached, whatever the Python code does about it.
//
// Interpreters share no Python objects, so many run at once. Any goroutine may call one. Calls that
// overlap run in parallel, as Python threads do.
//
// # Conversions
//
// Values are copied as they cross, but for functions, iterators and a [Value].
//
//	Go                             Python
//	nil, a nil pointer             None
//	bool, string                   bool, str
//	integers, *big.Int             int; one that does not fit is an OverflowError
//	floats, complex numbers        float, complex
//	[]byte                         bytes; from any buffer
//	slices and arrays              list; from any iterable but a str
//	maps                           dict; from any mapping
//	structs                        dict; from a dict, or an object with such attributes
//	time.Time, time.Duration       datetime (a naive one is read as UTC), timedelta
//	iter.Seq, iter.Seq2            an iterator, of pairs for Seq2[K, V]; Seq2[T, error] raises
//	error                          an exception: see [Exception]
//	functions                      callables
//
// A struct's exported field UserID is named user_id, unless it has a tag such as `py:"id"` or `py:"-"`.
// The type any receives nil, bool, int, *big.Int, float64, complex128, string, []byte, time.Time,
// time.Duration, []any, map[string]any or map[any]any, and a Value for anything else.
//
// A function may take a context.Context first, be variadic, and return an error last. Several results
// make a tuple. An error or a panic in a Go function is an exception in Python. In the other direction,
// a function or iterator whose Go type has no error panics with the [Exception].
package krait

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"
	"weak"

	"github.com/krait/krait/internal/importer"
	"github.com/krait/krait/internal/interp"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/pycompile"
	"github.com/krait/krait/internal/report"
	"github.com/krait/krait/internal/syntax"
	"github.com/krait/krait/internal/types/transcode"
)

// The reasons for which a call is stopped, besides its context's. Test for them with errors.Is.
var (
	ErrSteps  = object.ErrSteps  // see Limits.Steps
	ErrMemory = object.ErrMemory // see Limits.Memory
	ErrClosed = errors.New("the interpreter is closed")
)

// An Interpreter is one Python world: its modules, its classes and the globals of __main__.
type Interpreter struct {
	scope
	interp  *object.Interpreter
	globals *object.Dict
	steps   int64

	main       caller
	loans      atomic.Int32 // that have not ended
	closed     atomic.Bool
	overMemory atomic.Bool // a call has been stopped for memory, and too much may still be live

	mu       sync.Mutex
	spare    []*caller // idle
	extra    int       // calls under way on callers other than main
	programs map[weak.Pointer[Program]]*object.Code
	pruneAt  int // the size at which programs is next cleared of the dead
}

// New returns an interpreter, which the caller must Close.
func New(config Config) (*Interpreter, error) {
	system, settings, err := config.translate()
	if err != nil {
		return nil, err
	}
	t, err := interp.New(system, settings)
	if err != nil {
		return nil, err
	}
	py := &Interpreter{interp: t.Interp, globals: interp.NewMain(t), steps: config.Limits.Steps}
	py.scope, py.main.t = scope{py: py}, t
	importer.DeferSite(t)
	t.Interp.SetLimits(object.Limits{Memory: config.Limits.Memory, Threads: config.Limits.Threads, Recursion: config.Limits.Recursion})
	t.Detach()
	return py, nil
}

// Exec runs statements in the module __main__.
func (py *Interpreter) Exec(ctx context.Context, source string) error {
	_, err := py.evaluate(ctx, source, syntax.Exec)
	return err
}

// Eval returns the value of an expression in the module __main__.
func (py *Interpreter) Eval(ctx context.Context, expression string) (Value, error) {
	return py.evaluate(ctx, expression, syntax.Eval)
}

func (py *Interpreter) evaluate(ctx context.Context, source string, mode syntax.Mode) (Value, error) {
	return py.value(ctx, func(t *object.Thread) (object.Value, error) {
		code, err := pycompile.Text(t, transcode.DecodeFS(source).Text(), object.Intern("<string>"), mode, 0)
		if err != nil {
			return object.Null, err
		}
		return py.runCode(t, code)
	})
}

func (py *Interpreter) runCode(t *object.Thread, code *object.Code) (object.Value, error) {
	return py.interp.Executor.RunCode(t, code, py.globals, py.globals.Value(), nil)
}

// Set converts a Go value and makes it a global of __main__.
func (py *Interpreter) Set(name string, value any) error {
	return py.run(context.Background(), func(t *object.Thread) error {
		v, err := toPython{py, t, name}.value(value)
		if err == nil {
			py.globals.SetStr(t, transcode.DecodeFS(name), v)
		}
		return err
	})
}

// Import returns the module with that name, such as "json" or "os.path".
func (py *Interpreter) Import(ctx context.Context, name string) (Value, error) {
	return py.value(ctx, func(t *object.Thread) (object.Value, error) {
		return importer.Module(t, transcode.DecodeFS(name))
	})
}

// closingTime is how long exit functions and finalisers may take.
const closingTime = 250 * time.Millisecond

// Close stops the interpreter's calls and threads, gives its exit functions and finalisers a quarter of a
// second, and closes its files. If calls are under way, the last of them does that as it returns.
func (py *Interpreter) Close() error {
	if !py.closed.Swap(true) {
		py.interp.StopAll(ErrClosed)
	}
	return py.shutDownIfIdle()
}

func (py *Interpreter) shutDownIfIdle() error {
	py.mu.Lock()
	idle := py.extra == 0 && py.main.busy.CompareAndSwap(false, true)
	py.mu.Unlock()
	if !idle {
		return nil
	}
	for _, c := range py.spare {
		c.forgetContext()
		c.t.Attach()
		c.t.Exit()
	}
	py.main.forgetContext()

	t, leash := py.main.t, object.NewLeash(nil)
	stop := func() { leash.Stop(py.interp, ErrClosed) }
	defer time.AfterFunc(closingTime, stop).Stop()
	leash.Context = context.Background()
	t.Wear(leash)
	t.Attach()
	err := report.Guard(t, func() error {
		interp.Shutdown(t)
		return nil
	})
	stop()
	t.ResumeOthers() // only to end, since all are stopped
	t.Exit()
	return errors.Join(err, py.interp.Host.CloseAll())
}
