package object

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"weak"
)

// Exports tracks the buffers of an object that must not be resized while one is in use.
//
// Programs drop a memoryview without releasing it, and expect to resize at once.
// So a view holds its buffer through a lease that the exporter sees weakly, and
// a resize that meets a lease runs the collector to learn whether it is alive.
// Collections that find it dead draw on an allowance. When that is spent, the
// resize goes ahead unchecked: at worst a view goes on showing the old memory.
type Exports struct {
	// Machine code reads these two as one word.
	borrowed atomic.Int32 // buffers that Go code is sure to release
	leased   atomic.Bool
	mutex    sync.Mutex
	recent   []*lease // not yet worth a weak pointer, since most are soon released
	leases   []weak.Pointer[lease]
}

type lease struct {
	exports  *Exports // keeps the lease out of Go's batched tiny allocations
	released atomic.Bool
}

func (l *lease) ReleaseBuffer(*Thread) { l.released.Store(true) }

// Add counts a new buffer, and returns its Exporter.
func (e *Exports) Add() Exporter {
	e.borrowed.Add(1)
	return e
}

// ReleaseBuffer undoes Add.
func (e *Exports) ReleaseBuffer(*Thread) { e.borrowed.Add(-1) }

// Keep prepares a buffer to be stored in an object that a program may drop without releasing it.
func (b *Buffer) Keep() {
	if export, ok := b.Exporter.(*classExport); ok {
		b = &export.inner
	}
	e, ok := b.Exporter.(*Exports)
	if !ok {
		return
	}
	held := &lease{exports: e}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if len(e.recent) > len(e.leases)+1 {
		e.prune()
	}
	e.recent, b.Exporter = append(e.recent, held), held
	e.leased.Store(true)
	e.borrowed.Add(-1)
}

// prune leaves only weak pointers, to the leases that may still be in use.
func (e *Exports) prune() {
	for _, held := range e.recent {
		if !held.released.Load() {
			e.leases = append(e.leases, weak.Make(held))
		}
	}
	e.recent = slices.Delete(e.recent, 0, len(e.recent))
	e.leases = slices.DeleteFunc(e.leases, func(p weak.Pointer[lease]) bool {
		held := p.Value()
		return held == nil || held.released.Load()
	})
}

// Busy reports whether a buffer is in use. It runs no Python code and keeps the thread's locks.
func (e *Exports) Busy(t *Thread) bool {
	return e.borrowed.Load() > 0 || e.leased.Load() && e.Count(t) > 0
}

// Count returns the number of buffers in use.
func (e *Exports) Count(t *Thread) int {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.prune(); len(e.leases) > 0 {
		e.collect(t, leaseAccounts.Of(t))
	}
	e.leased.Store(len(e.leases) > 0)
	return int(e.borrowed.Load()) + len(e.leases)
}

// A leaseAccount records the collections that found only dead leases.
type leaseAccount struct {
	count  atomic.Int64
	earned atomic.Int64 // when they will have been paid for, in Unix nanoseconds
}

var leaseAccounts = NewState[leaseAccount]()

// The first few collections are free, so that small programs behave alike on any machine.
// After them, one is earned by running for many times its length, and a little may be owed.
const (
	freeLeaseCollections = 32
	leaseCollectionPrice = 50
	leaseDebtLimit       = 5 * time.Second
)

func (e *Exports) collect(t *Thread, account *leaseAccount) {
	start := time.Now()
	if account.earned.Load() > start.Add(leaseDebtLimit).UnixNano() {
		e.leases = nil
		return
	}
	if undertaker := t.Interp.Undertaker; undertaker != nil {
		undertaker.ForgetDead(t) // the view is often a temporary of the statement before
	}
	runtime.GC()
	if e.prune(); len(e.leases) == 0 && account.count.Add(1) > freeLeaseCollections {
		account.earned.Store(max(account.earned.Load(), start.UnixNano()) + leaseCollectionPrice*int64(time.Since(start)))
	}
}
