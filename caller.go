package krait

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/krait/krait/internal/object"
)

// Each call from Go runs on a Python thread. It takes the main thread if that is free, and otherwise
// another. A callback belongs on the thread of the call around it, with its locks, its depth and its
// limits, so a Go function that Python has called lends its thread to calls made with the context or
// the Values that it was given.

// maxCallers bounds recursion through Go functions that do not use their loan, where no one thread gets deep.
const maxCallers = 10_000

// A caller is a thread that calls from Go take turns on.
type caller struct {
	t    *object.Thread
	busy atomic.Bool

	// The thread's leash is stopped when done is closed. Watching that is slow to set up, so it lasts between calls.
	done    <-chan struct{}
	unwatch func() bool
}

// A scope says where a call may run. An interpreter's own has no thread; the others are loans.
type scope struct {
	py *Interpreter

	inUse sync.Mutex
	lent  *object.Thread // nil once the Go function has returned
}

// A loanContext is what a Go function that Python has called receives.
type loanContext struct {
	context.Context
	loan *scope
}

func (c loanContext) Value(key any) any {
	if key == any(c.loan.py) {
		return c.loan
	}
	return c.Context.Value(key)
}

// borrow takes the thread of a loan that is neither over nor in use.
func (s *scope) borrow() bool {
	if s == &s.py.scope || !s.inUse.TryLock() {
		return false
	} else if s.lent == nil {
		s.inUse.Unlock()
		return false
	}
	return true
}

func (s *scope) lend(t *object.Thread) {
	s.py.loans.Add(1)
	s.inUse.Lock()
	defer s.inUse.Unlock()
	s.lent = t
}

// end waits for any borrower.
func (s *scope) end() {
	s.py.loans.Add(-1)
	s.inUse.Lock()
	defer s.inUse.Unlock()
	s.lent = nil
}

// value is run for work that has a result.
func (s *scope) value(ctx context.Context, work func(t *object.Thread) (object.Value, error)) (Value, error) {
	result := Value{scope: s, patience: patienceOf(ctx)}
	err := s.run(ctx, func(t *object.Thread) (err error) {
		result.v, err = work(t)
		return err
	})
	if err != nil {
		return Value{}, err
	}
	return result, nil
}

// run does work on an attached thread, within the context and the limits.
func (s *scope) run(ctx context.Context, work func(t *object.Thread) error) error {
	py := s.py
	if err := ctx.Err(); err != nil {
		return stopped(err)
	}
	if s.borrow() {
		return s.runBorrowed(ctx, work)
	}
	if py.loans.Load() > 0 {
		if loan, ok := ctx.Value(py).(*scope); ok && loan.borrow() {
			return loan.runBorrowed(ctx, work)
		}
	}
	c := &py.main
	if !c.busy.CompareAndSwap(false, true) {
		var err error
		if c, err = py.anotherCaller(); err != nil {
			return err
		}
	}
	defer py.release(c)
	c.obey(ctx, py.steps)
	return py.attend(c.t, work)
}

func (s *scope) runBorrowed(ctx context.Context, work func(t *object.Thread) error) error {
	defer s.inUse.Unlock()
	t, outer := s.lent, s.lent.Leash()
	if ctx.Done() != nil && ctx.Done() != outer.Context.Done() {
		leash := object.NewLeash(outer)
		leash.Context = ctx
		unwatch := watch(ctx, t.Interp, leash)
		t.Wear(leash)
		defer func() {
			if t.Wear(outer); !leash.IsInherited() {
				unwatch()
			}
		}()
	}
	return s.py.attend(t, work)
}

func watch(ctx context.Context, in *object.Interpreter, leash *object.Leash) (unwatch func() bool) {
	return context.AfterFunc(ctx, func() { leash.Stop(in, ctx.Err()) })
}

// obey gives the thread a leash for a new call. A leash that other threads wear stays theirs, with its context.
func (c *caller) obey(ctx context.Context, steps int64) {
	leash, done := c.t.Leash(), ctx.Done()
	renew := leash == nil || done != c.done || leash.IsInherited() || leash.Reason() != nil
	if renew {
		c.forgetContext()
		if leash, c.done = object.NewLeash(nil), done; done != nil {
			c.unwatch = watch(ctx, c.t.Interp, leash)
		}
	}
	if leash.Context = ctx; steps > 0 {
		leash.AllowSteps(steps)
	}
	if renew {
		c.t.Wear(leash)
	}
}

func (c *caller) forgetContext() {
	if c.unwatch != nil && !c.t.Leash().IsInherited() {
		c.unwatch()
	}
	c.unwatch = nil
}

func (py *Interpreter) anotherCaller() (c *caller, err error) {
	py.mu.Lock()
	defer py.mu.Unlock()
	switch last := len(py.spare) - 1; {
	case py.closed.Load():
		return nil, ErrClosed
	case py.extra == maxCallers:
		return nil, &Exception{Type: "RecursionError", Message: fmt.Sprintf("more than %d calls from Go are under way", maxCallers)}
	case last >= 0:
		c, py.spare = py.spare[last], py.spare[:last]
	default:
		c = &caller{t: py.interp.AdoptThread()}
	}
	py.extra++
	return c, nil
}

func (py *Interpreter) release(c *caller) {
	if c == &py.main {
		c.busy.Store(false)
	} else {
		py.mu.Lock()
		py.spare = append(py.spare, c)
		py.extra--
		py.mu.Unlock()
	}
	if py.closed.Load() {
		_ = py.shutDownIfIdle() // Close has already returned
	}
}

// attend attaches a thread for the length of work, and turns its error into an *Exception.
func (py *Interpreter) attend(t *object.Thread, work func(t *object.Thread) error) (err error) {
	if py.closed.Load() {
		return ErrClosed
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	t.Attach()
	handled, returned := t.Handling.Exception, false
	defer func() {
		if !returned { // nothing can be trusted after a panic, or a Goexit in a Go function
			err = &Exception{Type: "SystemError", Message: fmt.Sprint("a bug in Krait: ", recover()), Traceback: string(debug.Stack())}
			t.SuspendLocks()
			py.closed.Store(true)
			py.interp.StopAll(ErrClosed)
		}
		t.Detach()
	}()
	if py.overMemory.Load() && t.HasFarTooMuch() {
		err = stopped(ErrMemory)
	} else if err = work(t); err != nil {
		err = py.failure(t, err)
	}
	if err != nil || t.IsStopped() {
		t.Handling.Exception = handled // a stop skips the ends of except clauses
	}
	if reason := t.Leash().Reason(); reason != nil && err == nil {
		err = stopped(reason) // a finaliser had it, or it came at the last moment
	}
	if isOver := t.Leash().Reason() == ErrMemory; isOver || py.overMemory.Load() && err == nil {
		py.overMemory.Store(isOver)
	}
	returned = true
	return err
}

// outside runs Go code that the host wrote, which may block, panic, or call the interpreter.
func (py *Interpreter) outside(t *object.Thread, loan *scope, call func() error) error {
	var err error
	if !t.IsStopped() {
		err = runDetached(t, loan, call)
	}
	if reason := t.Leash().Reason(); reason != nil {
		return object.StopError(reason)
	} else if err == nil {
		return nil
	}
	if reason := t.Leash().Context.Err(); reason != nil { // the function saw it before the watcher did
		t.Leash().Stop(t.Interp, reason)
		return object.StopError(reason)
	}
	return py.exception(t, err)
}

func runDetached(t *object.Thread, loan *scope, call func() error) (err error) {
	mark, returned := t.SuspendLocks(), false
	if t.Detach(); loan != nil {
		loan.lend(t)
	}
	defer func() {
		if !returned {
			err = panicError(recover())
		}
		if loan != nil {
			loan.end()
		}
		t.Attach()
		t.ResumeLocks(mark)
	}()
	err = call()
	returned = true
	return err
}

func panicError(cause any) error {
	if err, ok := cause.(error); ok {
		return fmt.Errorf("panic: %w", err)
	}
	return fmt.Errorf("panic: %v", cause)
}

// patienceOf returns the time that a context has left, or zero for no limit.
func patienceOf(ctx context.Context) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return max(time.Until(deadline), time.Nanosecond)
	}
	return 0
}
