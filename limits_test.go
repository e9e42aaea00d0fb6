package krait_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime/metrics"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/krait/krait"
)

const megabyte = 1 << 20

// within runs source with a deadline, and returns how long after it the call came back.
func (s session) within(limit time.Duration, source string) (late time.Duration) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	if err := s.Exec(ctx, source); !errors.Is(err, context.DeadlineExceeded) {
		s.t.Fatalf("got %v instead of the deadline", err)
	}
	deadline, _ := ctx.Deadline()
	return time.Since(deadline)
}

func TestADeadlineStopsAnythingWithin50Milliseconds(t *testing.T) {
	const setUp = `
import itertools, math, re, threading, time
pattern, numbers = re.compile("(a+)+b"), [hash((n,)) for n in range(1000)] * 1000
shared = ()
for _ in range(99): shared = (shared, shared)
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
def spin():
    while True: pass`
	for _, source := range []string{
		"while True: pass",
		"spin()",
		"fib(99)",
		"pattern.match('a' * 99)",
		"10**10**9",
		"math.factorial(10**8)",
		"pow(3**10**5, -1, 2**10**6)",
		"while True: sorted(numbers)",
		"sorted(['a' * 10**5] * 10**5)",
		"while True: 'ab' * 10**7",
		"sum(itertools.count())",
		"hash(shared)",
		"time.sleep(99)",
		"threading.Event().wait()",
		"input()",
	} {
		t.Run(source, func(t *testing.T) {
			silence, writer, err := os.Pipe()
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = errors.Join(writer.Close(), silence.Close()) }()
			py := start(t, krait.Config{Stdin: silence})
			py.exec(setUp)
			// A busy machine can delay any one try.
			best := time.Hour
			for try := 0; try < 30 && best > 50*time.Millisecond; try++ {
				best = min(best, py.within(30*time.Millisecond, source))
			}
			if t.Logf("stopped %v after the deadline", best); best > 50*time.Millisecond {
				t.Fail()
			}
			py.expect("fib(20)", "6765")
		})
	}
}

func TestGuestCodeCannotCatchAStop(t *testing.T) {
	const setUp = `
import gc, sys, threading
ran, lock = [], threading.Lock()
def spin():
    while True: pass
class Manager:
    def __enter__(self): pass
    def __exit__(self, *exc): ran.append("exit"); return True
class Dying:
    def __del__(self): spin()
class Slow(Exception):
    def __str__(self): spin()
def generate():
    try: yield
    finally: spin()
def forged(*code, table=b""):
    import opcode
    return compile("0", "", "exec").replace(co_code=bytes(opcode.opmap.get(x, x) for x in code), co_exceptiontable=table, co_linetable=b"")
forged("RESUME", 0)
def retry():
    try: spin()
    finally: retry()`
	for _, source := range []string{
		"while True:\n try: spin()\n except BaseException: ran.append('except')",
		"try: spin()\nexcept: ran.append('bare')\nfinally: ran.append('finally')",
		"try: spin()\nexcept* BaseException: ran.append('group')",
		"try: 1 / 0\nexcept ZeroDivisionError: spin()",
		"with Manager(), lock: spin()",
		"retry()",
		"while True: Dying(); gc.collect()",
		"g = generate(); next(g); g.close()",
		"raise Slow",
		"exec(forged('RESUME', 0, 'JUMP_BACKWARD_NO_INTERRUPT', 2))",
		"exec(forged('RESUME', 0, 'LOAD_SMALL_INT', 0, 'RAISE_VARARGS', 1, 'POP_TOP', 0, 'JUMP_BACKWARD_NO_INTERRUPT', 4, table=bytes([0x81, 2, 3, 0])))",
		"sys.settrace(lambda *event: spin()); (lambda: 0)()",
	} {
		t.Run(source, func(t *testing.T) {
			py := start(t, krait.Config{})
			py.exec(setUp)
			py.within(30*time.Millisecond, source)
			py.exec("Dying.__del__ = id")
			py.expect("ran, lock.locked(), sys.exception()", "([], False, None)")
		})
	}
}

func (s session) awaitNoThreads() {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	s.check(s.Exec(ctx, "for thread in threads: thread.join()"))
}

func TestThreadsStopWithTheContextThatStartedThem(t *testing.T) {
	py := start(t, krait.Config{})
	ctx, cancel := context.WithCancel(t.Context())
	py.check(py.Exec(ctx, `
import threading, time
def spin():
    while True:
        try:
            while True: pass
        except BaseException: pass
threads = [threading.Thread(target=spin), threading.Thread(target=time.sleep, args=[999])]
for thread in threads: thread.start()`))
	py.expect("[thread.is_alive() for thread in threads]", "[True, True]")
	cancel()
	py.awaitNoThreads()
}

func TestLimitsReachThroughGoFunctionsAndConversions(t *testing.T) {
	py := start(t, krait.Config{Limits: krait.Limits{Memory: 8 * megabyte}})
	py.set("ignore", func(f krait.Value) { _, _ = f.Call(context.Background()) })
	py.set("wait", func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() })
	py.exec("def spin():\n while True: pass")
	py.within(10*time.Millisecond, "while True: ignore(spin)")
	py.within(10*time.Millisecond, "try: wait()\nexcept Exception: pass")

	var endless krait.Value
	for err := context.DeadlineExceeded; err != nil; {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		endless, err = py.Eval(ctx, "(spin() for _ in [0])")
		cancel()
	}
	if _, err := krait.As[[]int](endless); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	py.exec("shared = []\nfor _ in range(99): shared = [shared, shared]")
	if _, err := krait.As[any](py.eval("shared")); !errors.Is(err, krait.ErrMemory) {
		t.Errorf("got %v", err)
	}
}

func TestStepsAreCountedForEachCall(t *testing.T) {
	py := start(t, krait.Config{Limits: krait.Limits{Steps: 10_000}})
	py.exec("import _thread\nshared = ()\nfor _ in range(99): shared = (shared, shared)")
	for range 3 {
		py.exec("for n in range(9000): pass")
	}
	for _, source := range []string{"for n in range(11_000): pass", "sum(iter(int, 1))", "hash(shared)"} {
		if err := py.Exec(t.Context(), source); !errors.Is(err, krait.ErrSteps) {
			t.Errorf("%s gave %v", source, err)
		}
	}
}

// Running out of steps shows, with no clock, that one operation looks at the limits many times.
func TestLongNativeOperationsTakeSteps(t *testing.T) {
	py := start(t, krait.Config{Limits: krait.Limits{Steps: 20}})
	py.exec("text = 'a' * 10**4")
	for _, source := range []string{
		"'ab' * 10**7", "b'ab' * 10**7", "[0] * 10**7", "(1, 2) * 10**7", "10**10**9", "pow(3**10**4, -1, 1 << 10**5)",
		"sorted([text * 200] * 99)", "(text + 'b') in [text + 'c'] * 99", "text.startswith((text + 'b',) * 99)",
	} {
		if err := py.Exec(t.Context(), source); !errors.Is(err, krait.ErrSteps) {
			t.Errorf("%s gave %v", source, err)
		}
	}
}

func TestThreadsAndRecursionAreBounded(t *testing.T) {
	py := start(t, krait.Config{Limits: krait.Limits{Threads: 2, Recursion: 80}})
	py.exec(`
import sys, threading
release = threading.Event()
threads = [threading.Thread(target=release.wait) for _ in range(2)]
for thread in threads: thread.start()
def depth(n):
    try: return depth(n + 1)
    except RecursionError: return n`)
	expectError(t, py.Exec(t.Context(), "threading.Thread().start()"), "can't start new thread")
	py.exec("release.set()")
	py.awaitNoThreads()
	py.exec("threading.Thread().start()")
	py.exec("sys.setrecursionlimit(10**6)")
	py.expect("depth(2)", "80")

	py = start(t, krait.Config{Limits: krait.Limits{Threads: -1, Memory: 8 * megabyte}})
	py.exec("import sys\nsys.setrecursionlimit(10**9)\nassert sys.getrecursionlimit() == 8192")
	expectError(t, py.Exec(t.Context(), "import _thread; _thread.start_new(int, ())"), "can't start new thread")
}

var hogs = []string{
	"x = None\nwhile True: x = (x,)",
	"x = []\nwhile True: x.append([len(x)])",
	"x = {}\nwhile True: x[len(x)] = str(len(x))",
	"x = 'a'\nwhile True: x += x",
	"x = b'a' * 10**10",
	"x = []\nwhile True:\n try: x.append(b'a' * 10**6)\n except BaseException: pass",
	"import itertools\nlist(b'a' * 10**4 + b'%d' % n for n in itertools.count())",
	"import collections, itertools\ncollections.deque(map('%1000d'.__mod__, itertools.count()))",
	"import io\nf = io.StringIO()\nwhile True: f.write('a' * 1000)",
	"x = []\nwhile True: x.append([(n, n) for n in range(8)][0])",
	"import sys\nfor n in range(10**9): setattr(sys, '%1000d' % n, None)",
}

func mappedBytes() int {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}

// Each hog gets a process of its own, whose growth is then all its doing.
func TestHogsAreStoppedBeforeTheProcessGrowsByThreeTimesTheLimit(t *testing.T) {
	const limit, variable = 64 * megabyte, "KRAIT_TEST_HOG"
	if source := os.Getenv(variable); source != "" {
		before, done := mappedBytes(), make(chan error)
		py := start(t, krait.Config{Limits: krait.Limits{Memory: limit}})
		go func() { done <- py.Exec(t.Context(), source) }()
		for peak, running := before, true; running; {
			select {
			case err := <-done:
				if running = false; !errors.Is(err, krait.ErrMemory) {
					t.Fatalf("got %v", err)
				}
				fmt.Println(max(peak, mappedBytes()) - before)
			case <-time.After(time.Millisecond):
				peak = max(peak, mappedBytes())
			}
		}
		return
	}
	for _, source := range hogs {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), variable+"="+source, "GOGC=100")
		output, err := child.CombinedOutput()
		first, _, _ := strings.Cut(string(output), "\n")
		growth, _ := strconv.Atoi(first)
		if t.Logf("%3d MB for %q", growth/megabyte, source); err != nil || growth >= 3*limit {
			t.Errorf("%v\n%s", err, output)
		}
	}
}

func TestChurningTenGigabytesFinishes(t *testing.T) {
	py := start(t, krait.Config{Limits: krait.Limits{Memory: 64 * megabyte}})
	py.exec(`
kept, total = [(n, str(n)) for n in range(100_000)], 0
while total < 10 << 30:
    pieces = [bytes(1 << 18) for _ in range(8)], [(n, [n]) for n in range(100)]
    total += sum(map(len, pieces[0]))`)
}

func TestGarbageThatAwaitsFinalisersIsCollected(t *testing.T) {
	py := start(t, krait.Config{Limits: krait.Limits{Memory: 16 * megabyte}})
	py.exec(`
waiting = most = 0
class Holder:
    def __init__(self):
        global waiting, most
        self.data, waiting, most = bytes(1 << 20), waiting + 1, max(most, waiting)
    def __del__(self):
        global waiting
        waiting -= 1
for _ in range(400): Holder()
assert most < 100, most`)
}

func TestNamesThatAreNoLongerUsedAreFreed(t *testing.T) {
	py := start(t, krait.Config{})
	py.exec("import gc, sys\nkept = sys.intern('%999d' % 0)\ngc.collect()")
	live := func() int {
		py.exec("gc.collect()")
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		return int(sample[0].Value.Uint64())
	}
	before := live()
	py.exec("for n in range(1000): hasattr(1, sys.intern('%100000d' % n))\nassert sys.intern('%999d' % 0) is kept")
	if growth := live() - before; growth > 20*megabyte {
		t.Errorf("%d bytes are still live", growth)
	}
}

func TestAHogNeverStopsItsNeighbour(t *testing.T) {
	config := krait.Config{Limits: krait.Limits{Memory: 16 * megabyte}}
	neighbour := start(t, config)
	var finished atomic.Bool
	neighbour.set("finished", finished.Load)
	var group sync.WaitGroup
	group.Go(func() {
		defer finished.Store(true)
		for _, source := range hogs {
			if err := start(t, config).Exec(t.Context(), source); !errors.Is(err, krait.ErrMemory) {
				t.Errorf("%q gave %v", source, err)
			}
		}
	})
	err := neighbour.Exec(t.Context(), "kept = bytes(10 << 20)\nwhile not finished(): [str(n) for n in range(1000)], bytes(1 << 20)")
	group.Wait()
	neighbour.check(err)
}

func TestAnInterpreterOverItsLimitCanRecoverButNotCreep(t *testing.T) {
	py := start(t, krait.Config{Limits: krait.Limits{Memory: 16 * megabyte}})
	py.exec("x = []")
	const hog = "while True: x.append(bytes(1 << 16))"
	for range 50 {
		if err := py.Exec(t.Context(), hog); !errors.Is(err, krait.ErrMemory) {
			t.Fatalf("got %v", err)
		}
	}
	// What is left may be too much for even this.
	if err := py.Exec(t.Context(), "assert len(x) < 600"); err != nil && !errors.Is(err, krait.ErrMemory) {
		t.Error(err)
	}

	py = start(t, krait.Config{Limits: krait.Limits{Memory: 16 * megabyte}})
	expectError(t, py.Exec(t.Context(), "x = []\n"+hog), "MemoryError")
	py.exec("del x\ny = bytes(12 << 20)")
}

func TestTheTracebackOfAStoppedCallIsBounded(t *testing.T) {
	s := start(t, krait.Config{})
	s.exec(`
import sys
def long_error():
    error = ValueError()
    for _ in range(20_000):
        try: raise error
        except ValueError: pass
    return error
error, sys.tracebacklimit = long_error(), 10**9
for _ in range(20_000):
    error, error.__context__ = ValueError().with_traceback(error.__traceback__), error`)
	ctx, cancel := context.WithTimeout(context.Background(), 50*time.Millisecond)
	defer cancel()
	exc, _ := errors.AsType[*krait.Exception](s.Exec(ctx, "raise error"))
	if !errors.Is(exc, context.DeadlineExceeded) || strings.Count(exc.Traceback, "\n") > 2000 {
		t.Errorf("got %v with a traceback of %d bytes", exc, len(exc.Traceback))
	}
}
