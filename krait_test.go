package krait_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/krait/krait"
	"github.com/krait/krait/internal/library"
)

func TestMain(m *testing.M) {
	if err := library.InCache(os.Getenv("KRAIT_CACHE")).Ensure(os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	m.Run()
}

// A session is an interpreter whose failures end the test.
type session struct {
	*krait.Interpreter
	t testing.TB
}

func start(t testing.TB, config krait.Config) session {
	t.Helper()
	py, err := krait.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := py.Close(); err != nil {
			t.Error(err)
		}
	})
	return session{py, t}
}

func (s session) check(err error) {
	s.t.Helper()
	if exc, ok := errors.AsType[*krait.Exception](err); ok && exc.Traceback != "" {
		s.t.Fatal(exc.Traceback)
	} else if err != nil {
		s.t.Fatal(err)
	}
}

func (s session) exec(source string) {
	s.t.Helper()
	s.check(s.Exec(context.Background(), source))
}

func (s session) eval(source string) krait.Value {
	s.t.Helper()
	v, err := s.Eval(context.Background(), source)
	s.check(err)
	return v
}

func (s session) set(name string, value any) {
	s.t.Helper()
	s.check(s.Set(name, value))
}

func (s session) expect(source, want string) {
	s.t.Helper()
	if got := s.eval(source).String(); got != want {
		s.t.Errorf("%s is %s, not %s", source, got, want)
	}
}

func expectError(t testing.TB, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, not %q", err, want)
	}
}

func TestStreams(t *testing.T) {
	var out, diagnostics strings.Builder
	py := start(t, krait.Config{Stdin: strings.NewReader("Zoë\nrest"), Stdout: &out, Stderr: &diagnostics, Args: []string{"a", "b"}})
	py.exec("import sys\nprint(input('? '), sys.stdin.read(), sys.argv, end='')\nprint('oh', file=sys.stderr)")
	if out.String() != "? Zoë rest ['a', 'b']" || diagnostics.String() != "oh\n" {
		t.Errorf("wrote %q and %q", &out, &diagnostics)
	}
	start(t, krait.Config{}).exec("import sys\nprint('dropped')\nassert sys.stdin.read() == ''")
}

func TestExceptionHasTypeMessageAndTraceback(t *testing.T) {
	py := start(t, krait.Config{})
	err := py.Exec(t.Context(), "class Late(Exception): pass\ndef f():\n    raise Late('by', 3)\nf()")
	exc, ok := errors.AsType[*krait.Exception](err)
	const want = "Traceback (most recent call last):\n  File \"<string>\", line 4, in <module>\n  File \"<string>\", line 3, in f\nLate: ('by', 3)\n"
	if !ok || exc.Type != "Late" || exc.Message != "('by', 3)" || exc.Traceback != want || exc.Value.Type() != "Late" {
		t.Errorf("got %#v", err)
	}
	expectError(t, py.Exec(t.Context(), "x = ("), "SyntaxError: '(' was never closed")
	expectError(t, py.Exec(t.Context(), "exit(3)"), "SystemExit: 3")
}

func TestGoErrorsCrossBothWays(t *testing.T) {
	py := start(t, krait.Config{})
	py.set("fail", func() error { return fmt.Errorf("reading: %w", io.ErrUnexpectedEOF) })
	py.set("missing", func() error { return &krait.Exception{Type: "KeyError", Message: "k"} })
	py.set("crash", func(n int) int { return 1 / n })
	py.set("apply", func(f func() error) error { return f() })
	py.exec(`
def caught(f, *args):
    try: f(*args)
    except Exception as e: return e
mine = ValueError()
def raises(): raise mine
assert caught(apply, raises) is mine`)
	py.expect("repr(caught(fail))", "RuntimeError('reading: unexpected EOF')")
	py.expect("repr(caught(missing))", "KeyError('k')")
	py.expect("repr(caught(crash, 0))", "RuntimeError('panic: runtime error: integer divide by zero')")
	py.expect("caught(crash)", "crash expected 1 argument, got 0")
	py.expect("caught(crash, 'x')", "cannot convert 'str' object to Go's int")
	if err := py.Exec(t.Context(), "fail()"); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
}

func TestAProgramRunsInManyInterpreters(t *testing.T) {
	count, err := krait.Compile("count.py", "n += 1")
	if err != nil {
		t.Fatal(err)
	}
	double, err := krait.Compile("double.py", "2 * n")
	if err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for first := range 4 {
		py := start(t, krait.Config{})
		py.set("n", first)
		group.Go(func() {
			for range 100 {
				if _, err := py.Run(t.Context(), count); err != nil {
					t.Error(err)
				}
			}
			if v, err := py.Run(t.Context(), double); err != nil || v.String() != fmt.Sprint(2*(first+100)) {
				t.Errorf("got %v, %v", v, err)
			}
		})
	}
	group.Wait()
	_, err = krait.Compile("bad.py", "def")
	expectError(t, err, "SyntaxError")
}

func TestAnyGoroutineMayCall(t *testing.T) {
	py := start(t, krait.Config{})
	py.exec("seen = []\ndef note(n):\n    seen.append(n)\n    return sum(range(n))")
	note := py.eval("note")
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for n := range 500 {
				if got, err := krait.Call1[int](t.Context(), note, n); err != nil || got != n*(n-1)/2 {
					t.Errorf("note(%d) gave %d, %v", n, got, err)
				}
			}
		})
	}
	group.Wait()
	py.expect("len(seen)", "4000")
}

func TestABlockedCallDoesNotHoldUpAnother(t *testing.T) {
	py := start(t, krait.Config{})
	entered, release, done := make(chan int), make(chan int), make(chan error)
	py.set("block", func() { entered <- 1; <-release })
	go func() { done <- py.Exec(t.Context(), "block()") }()
	<-entered
	py.expect("6 * 7", "42")
	close(release)
	py.check(<-done)
}

func TestCallbacksStayOnTheirThread(t *testing.T) {
	py := start(t, krait.Config{})
	py.exec("from _thread import get_ident")
	ident := py.eval("get_ident")
	py.set("by_value", func(f krait.Value) (krait.Value, error) { return f.Call(context.Background()) })
	py.set("by_context", func(ctx context.Context) (krait.Value, error) { return ident.Call(ctx) })
	py.set("by_func", func(f func() int) int { return f() })
	py.set("unrelated", func() (krait.Value, error) { return ident.Call(context.Background()) })
	py.exec("assert get_ident() == by_value(get_ident) == by_context() == by_func(get_ident) != unrelated()")
	expectError(t, py.Exec(t.Context(), "def again(): return by_value(again)\nagain()"), "RecursionError")
}

func TestInterpretersShareNothing(t *testing.T) {
	a, b := start(t, krait.Config{}), start(t, krait.Config{})
	a.exec("import json\njson.dumps = None\nx = []")
	b.exec("import json\nassert json.dumps([]) == '[]' and 'x' not in globals()")
	a.exec(`
import gc
for found in gc.get_referents(int, int.__dict__, int.__dict__.keys()):
    if type(found) is dict: found["planted"] = 1
str.__dict__["maketrans"].__init__(id)
str.__dict__["maketrans"].planted = 1`)
	b.exec("assert not hasattr(1, 'planted') and 'planted' not in vars(int) | vars(vars(str)['maketrans']) and str.maketrans('a', 'b') == {97: 98}")
	expectError(t, a.Exec(t.Context(), "int.__new__.__module__ = x"), "immutable type")
	expectError(t, b.Set("x", a.eval("x")), "another interpreter")
}

func TestCloseRunsExitFunctionsAndEndsCalls(t *testing.T) {
	var out strings.Builder
	py := start(t, krait.Config{Stdout: &out})
	py.exec("import atexit\natexit.register(print, 'bye')\nclass Stubborn:\n    def __del__(self):\n        while True: pass\ns = Stubborn()")
	py.set("close", py.Close)
	if err := py.Exec(t.Context(), "close()\nwhile True: pass"); !errors.Is(err, krait.ErrClosed) || out.String() != "bye\n" {
		t.Errorf("got %v, and printed %q", err, &out)
	}
	if err := py.Exec(t.Context(), "1"); !errors.Is(err, krait.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestAMissingLibraryNamesTheStep(t *testing.T) {
	py := start(t, krait.Config{Library: fstest.MapFS{}})
	py.expect("__import__('math').sqrt(4)", "2.0")
	expectError(t, py.Exec(t.Context(), "import json"), "//go:generate go run")
}
