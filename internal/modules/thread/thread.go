// Package thread is the _thread module. Each Python thread is a goroutine.
package thread

import (
	"fmt"
	"math"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/report"
)

// threads is the interpreter's record of the threads that this module started.
type threads struct {
	running    atomic.Int64
	unfinished atomic.Int64 // those too that have yet to begin
	stackSize  atomic.Int64

	mu      sync.Mutex
	awaited []*Handle // those that are not daemons
}

var state = object.NewState[threads]()

// Threads and locks. The threading module is the usual way to them.
//
//py:module _thread
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, LockType, RLockType, HandleType, localType, exceptHookArgsType)
	m.Set(t, "LockType", LockType.Value())
	m.Set(t, "error", object.RuntimeError.Value())
	m.Set(t, "TIMEOUT_MAX", object.Float(float64(math.MaxInt64/time.Second)))
	return nil
}

// A handle through which a thread can be joined.
var HandleType = object.Define[Handle]("_thread._ThreadHandle", nil, 0)

// A Handle stands for a thread, from before it starts until after it ends.
type Handle struct {
	object.Object
	ident   atomic.Int64 // zero until the thread starts
	claimed atomic.Bool
	ended   atomic.Bool
	done    chan struct{}

	// What the thread is to run, kept here so that a walk of the heap sees it.
	function object.Value
	args     *object.Tuple
	kwargs   *object.Dict
}

// running keeps each thread's handle reachable.
var running = object.NewState[*Handle]()

//py:slot _ThreadHandle.__new__()
func newHandle(cls *object.Type) *Handle {
	h := object.New[Handle](cls)
	h.done = make(chan struct{})
	return h
}

//py:function _thread._make_thread_handle(ident, /)
func handleForRunning(ident int) *Handle {
	h := newHandle(HandleType)
	h.claimed.Store(true)
	h.ident.Store(int64(ident))
	return h
}

//py:getter _ThreadHandle.ident
func (h *Handle) identity() int64 { return h.ident.Load() }

//py:slot _ThreadHandle.__repr__
func (h *Handle) repr() string {
	return fmt.Sprintf("<_thread._ThreadHandle object: ident=%d>", h.identity())
}

//py:method _ThreadHandle.is_done()
func (h *Handle) isDone() bool { return h.ended.Load() }

func (h *Handle) checkStarted() error {
	if h.identity() == 0 {
		return object.RuntimeError.Errorf("thread not started")
	}
	return nil
}

//py:method _ThreadHandle._set_done()
func (h *Handle) setDone(t *object.Thread) error {
	err := h.checkStarted()
	if err == nil {
		h.finish(state.Of(t))
	}
	return err
}

func (h *Handle) finish(all *threads) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if i := slices.Index(all.awaited, h); i >= 0 {
		all.awaited = slices.Delete(all.awaited, i, i+1)
	}
	if !h.ended.Swap(true) {
		close(h.done)
	}
}

// join waits for the thread to end, for at most timeout seconds unless that is None or negative.
//
//py:method _ThreadHandle.join(timeout=None, /)
func (h *Handle) join(t *object.Thread, seconds object.Value) (err error) {
	timeout := host.Forever
	if !seconds.IsNone() {
		if timeout, err = oscall.Duration(t, seconds, time.Second); err != nil {
			return err
		}
	}
	switch err := h.checkStarted(); {
	case err != nil || h.isDone():
		return err
	case h.identity() == int64(t.Ident):
		return object.RuntimeError.Errorf("Cannot join current thread")
	case t.Interp.Finalizing.Load():
		return object.PythonFinalizationError.Errorf("cannot join thread at interpreter shutdown")
	}
	deadline := host.After(timeout)
	return oscall.Try(t, func() error {
		_, err := t.Waker.Wait(h.done, deadline.Remaining())
		return err
	})
}

func (h *Handle) start(t *object.Thread, function object.Value, args *object.Tuple, kwargs *object.Dict, daemon bool) error {
	if t.Interp.Finalizing.Load() {
		return object.PythonFinalizationError.Errorf("can't create new thread at interpreter shutdown")
	} else if h.claimed.Swap(true) {
		return object.RuntimeError.Errorf("thread already started")
	}
	const startingCost = 64 << 10
	all, limit := state.Of(t), t.Interp.Limits.Threads
	if unfinished := int(all.unfinished.Add(1)); limit != 0 && unfinished > limit || t.Reserve(startingCost) != nil {
		all.unfinished.Add(-1)
		return object.RuntimeError.Errorf("can't start new thread")
	}
	h.function, h.args, h.kwargs = function, args, kwargs
	thread := t.NewThread()
	*running.OfThread(thread) = h
	h.ident.Store(int64(thread.Ident))
	if !daemon {
		all.mu.Lock()
		all.awaited = append(all.awaited, h)
		all.mu.Unlock()
	}
	go h.run(thread, all)
	return nil
}

func (h *Handle) run(t *object.Thread, all *threads) {
	t.Attach()
	all.running.Add(1)
	err := report.Guard(t, func() error {
		_, err := t.CallDict(h.function, h.args.Items(), h.kwargs)
		return object.Suppress(err, object.SystemExit)
	})
	if err != nil {
		reportFailure(t, err, h.function)
	}
	h.function, h.args, h.kwargs = object.Null, nil, nil
	dropLocals(t)
	t.Exit()
	all.running.Add(-1)
	all.unfinished.Add(-1)
	h.finish(all)
}

func reportFailure(t *object.Thread, err error, function object.Value) {
	message := "Exception ignored in thread"
	if repr, err := t.Repr(function); err == nil {
		message += " started by " + repr.Text()
	}
	t.Unraisable(err, message, object.Null)
}

// startNew calls a function in a new thread, and returns the thread's identifier.
//
//py:function _thread.start_new_thread(function, args, kwargs=?, /)
//py:function _thread.start_new(function, args, kwargs=?, /)
func startNew(t *object.Thread, function, args, kwargs object.Value) (int64, error) {
	positional, isTuple := args.AsTuple()
	var keywords *object.Dict
	switch {
	case !function.IsCallable():
		return 0, object.TypeError.Errorf("first arg must be callable")
	case !isTuple:
		return 0, object.TypeError.Errorf("2nd arg must be a tuple")
	case kwargs.IsNull():
	case kwargs.Kind() != object.KindDict:
		return 0, object.TypeError.Errorf("optional 3rd arg must be a dictionary")
	default:
		keywords = object.Cast[object.Dict](kwargs)
	}
	if err := t.Audit("_thread.start_new_thread", function, args, kwargs.OrNone()); err != nil {
		return 0, err
	}
	h := newHandle(HandleType)
	err := h.start(t, function, positional, keywords, true)
	return h.identity(), err
}

// startJoinable calls a function in a new thread, and returns the thread's handle.
// The interpreter waits for the thread before it exits, unless that is a daemon.
//
//py:function _thread.start_joinable_thread(function, handle=None, daemon=True)
func startJoinable(t *object.Thread, function, handle object.Value, daemon bool) (*Handle, error) {
	h, ok := object.As[Handle](handle, HandleType)
	switch {
	case !function.IsCallable():
		return nil, object.TypeError.Errorf("thread function must be callable")
	case handle.IsNone():
		h = newHandle(HandleType)
	case !ok:
		return nil, object.TypeError.Errorf("'handle' must be a _ThreadHandle")
	}
	isDaemon := object.Int(0)
	if daemon {
		isDaemon = object.Int(1)
	}
	if err := t.Audit("_thread.start_joinable_thread", function, isDaemon, handle); err != nil {
		return nil, err
	}
	return h, h.start(t, function, object.EmptyTuple, nil, daemon)
}

// shutdown waits for every other thread that is not a daemon.
//
//py:function _thread._shutdown()
func shutdown(t *object.Thread) {
	all := state.Of(t)
	for {
		var next *Handle
		all.mu.Lock()
		if i := slices.IndexFunc(all.awaited, func(h *Handle) bool { return h.identity() != int64(t.Ident) }); i >= 0 {
			next = all.awaited[i]
		}
		all.mu.Unlock()
		if next == nil {
			return
		}
		if err := next.join(t, object.None); err != nil {
			t.Unraisable(err, "Exception ignored while joining a thread in _thread._shutdown()", object.Null)
			return
		}
	}
}

// exit ends the current thread, by raising SystemExit.
//
//py:function _thread.exit()
//py:function _thread.exit_thread()
func exit() error { return object.NewError(object.SystemExit) }

// ident returns a positive number that no other thread of the process has.
//
//py:function _thread.get_ident()
func ident(t *object.Thread) int { return t.Ident }

// nativeID returns the process ID in the main thread. Other threads move between the
// kernel's threads, so each has a number of its own that the kernel never uses.
//
//py:function _thread.get_native_id()
func nativeID(t *object.Thread) int {
	const kernelLimit = 1 << 22
	if t == t.Interp.Main {
		return os.Getpid()
	}
	return kernelLimit + t.Ident
}

//py:function _thread._get_main_thread_ident()
func mainIdent(t *object.Thread) int { return t.Interp.Main.Ident }

// always returns True, since no interpreter is subordinate to another.
//
//py:function _thread._is_main_interpreter()
//py:function _thread.daemon_threads_allowed()
func always() bool { return true }

// count returns how many threads that this module started are running.
//
//py:function _thread._count()
func count(t *object.Thread) int64 { return state.Of(t).running.Load() }

// stackSize records a size for the stacks of new threads, and returns the one before.
// It has no other effect, because stacks grow as they need to.
//
//py:function _thread.stack_size(size=0, /)
func stackSize(t *object.Thread, size int) (int64, error) {
	const smallest = 32 << 10
	if size < 0 {
		return 0, object.ValueError.Errorf("size must be 0 or a positive value")
	} else if size > 0 && size < smallest {
		return 0, object.ValueError.Errorf("size not valid: %d bytes", size)
	}
	return state.Of(t).stackSize.Swap(int64(size)), nil
}
