package lifetime

import (
	"runtime"
	"time"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/vm"
)

// One thread at a time collects. It first lets Go find what it can, and then searches for the rest: cycles,
// and chains of watched objects, of which Go releases only one link in each of its collections.

const (
	defaultThreshold = 2000
	// A thread collects for itself once this many objects with a __del__ have been made since the last time, and one
	// more for each bytesPerBirth beyond a small heap. Threads could otherwise make them faster than one finalises.
	leastBirths   = 10_000
	bytesPerBirth = 1 << 10
	smallHeap     = 16 << 20
)

// begin makes t the thread that collects. It waits for another, but not for long: a finaliser may need a lock that t holds.
func (m *Manager) begin(t *object.Thread) (began bool) {
	try := func() bool {
		began = m.collector.CompareAndSwap(nil, t)
		return began
	}
	if !try() && m.collector.Load() != t {
		t.Blocking(func() { awaitUntil(try) })
	}
	return began
}

func (m *Manager) end() { m.collector.Store(nil) }

func (m *Manager) isCollecting() bool { return m.collector.Load() != nil }

// Collect implements object.Undertaker. It returns the number of objects that it knows to have been in or behind cycles.
func (m *Manager) Collect(t *object.Thread, generation int) (collected int) {
	if !m.begin(t) {
		return 0
	}
	defer m.end()
	return m.announce(t, generation, func() int {
		m.interp.Host.FlushDirty() // until then, the host keeps a dropped file alive
		var deleted census
		t.Pause(func() { deleted = m.deletions.takeCensus() })
		if generation > 0 {
			// The program asked, so it is watching objects die and can bear the cost.
			m.prompt.reward()
			t.Pause(func() {
				vm.Of(t).ForgetCaches(t)
				t.ForgetAccesses()
			})
		}
		m.collectAcyclic(t, always)
		return deleted.countCyclicGarbage() + m.search(t, true)
	})
}

func always() bool { return true }

func (m *Manager) announce(t *object.Thread, generation int, collect func() int) int {
	if m.OnCollect == nil {
		return collect()
	}
	m.OnCollect(t, "start", generation, 0)
	collected := collect()
	m.OnCollect(t, "stop", generation, collected)
	return collected
}

// search finalises the unreachable objects that Go will not give up, and counts those in or behind cycles.
// It leaves those alone unless told.
func (m *Manager) search(t *object.Thread, cycles bool) (collected int) {
	var found verdict
	t.Pause(func() {
		m.dropHiddenReferences()
		found = m.tryUnreachable(cycles)
	})
	if collected = found.cyclic; len(found.chained)+len(found.inCycles) > 0 {
		m.reportDeadReferents(t)
		finalizeInOrder(t, found.chained)
		finalize(t, found.inCycles)
		found = verdict{}
		m.collectAcyclic(t, always)
	}
	m.finalizeReturned(t)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.afterSearch = len(m.watched); cycles {
		m.survivors = m.afterSearch
	}
	return collected
}

// dueSearches reports whether enough objects have piled up to search for cycles, and for chains.
// Chains are not the business of gc.disable, since reference counts would free them.
func (m *Manager) dueSearches() (cycles, chains bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	threshold := int(m.Threshold.Load())
	cycles = m.Automatic.Load() && threshold > 0 && len(m.watched)-m.survivors > max(threshold, m.survivors)
	return cycles, len(m.watched)-m.afterSearch > max(defaultThreshold, m.afterSearch)
}

func (m *Manager) collectUnasked(t *object.Thread) {
	began := m.begin(t)
	if m.births.Store(0); !began {
		return
	}
	defer m.end()
	m.collectAcyclic(t, always)
	if cycles, chains := m.dueSearches(); cycles {
		m.announce(t, 0, func() int { return m.search(t, true) })
	} else if chains {
		m.search(t, false)
	}
	m.liveBytes.Store(int64(estimateLiveBytes()))
}

func (m *Manager) isOverdue() bool {
	least := int64(leastBirths)
	if threshold := m.Threshold.Load(); 0 < threshold && threshold < defaultThreshold && m.Automatic.Load() {
		least = threshold // the program wants to see collections sooner than Go would make them
	}
	return m.births.Load() > least+max(0, m.liveBytes.Load()-smallHeap)/bytesPerBirth
}

// countBirth hears of each new object with a __del__.
func (m *Manager) countBirth(t *object.Thread) {
	if m.births.Add(1); m.isOverdue() && m.collector.Load() != t {
		t.Schedule(func(t *object.Thread) error {
			if m.isOverdue() {
				m.collectUnasked(t)
			}
			return nil
		})
	}
}

// collectAcyclic runs Go's collector until finalisers release nothing more, or a few times.
func (m *Manager) collectAcyclic(t *object.Thread, mayRepeat func() bool) {
	for range 3 {
		t.Pause(m.dropHiddenReferences)
		runtime.GC()
		m.awaitFinalizers()
		if m.finalizeReturned(t)+m.reportDeadReferents(t) == 0 || !mayRepeat() {
			return
		}
	}
}

// dropHiddenReferences forgets what only the implementation still refers to.
func (m *Manager) dropHiddenReferences() {
	for _, thread := range m.interp.Threads() {
		thread.FlushNursery()
		forgetDead(thread, maxNestedGenerators)
	}
}

// ReleaseTemporaries is the part of dropHiddenReferences that leaves machine code running. It is a job for Thread.Schedule.
func ReleaseTemporaries(t *object.Thread) error {
	t.Pause(func() {
		for _, thread := range t.Interp.Threads() {
			thread.FlushNursery()
			thread.ForgetLeftovers()
			for f := thread.Frame; f != nil; f = f.Back {
				vm.ClearDeadRegisters(f)
			}
		}
	})
	return nil
}

// ForgetDead implements object.Undertaker.
func (m *Manager) ForgetDead(t *object.Thread) { forgetDead(t, 0) }

// forgetDead needs a pause unless depth is zero, because another thread may resume a generator.
func forgetDead(t *object.Thread, depth int) {
	for f := t.CurrentFrame(); f != nil; f = f.Back {
		clearDead(f, depth)
	}
	t.ForgetLeftovers()
}

const maxNestedGenerators = 4

// clearDead also serves the generators that a frame holds, which would otherwise keep what they last yielded.
func clearDead(f *object.Frame, depth int) {
	vm.ClearDeadRegisters(f)
	for i := 0; depth > 0 && i < f.Routine.Registers; i++ {
		v := f.Register(i).OrNone()
		if g := object.Cast[object.Generator](v); v.Kind() == object.KindGenerator && g.State == object.GeneratorSuspended {
			clearDead(g.Frame(), depth-1)
		}
	}
}

// The finalizer goroutine is shared with the host, which may be blocking it.
const patience = time.Second

func awaitUntil(done func() bool) {
	const longestNap = time.Millisecond
	for nap, deadline := 20*time.Microsecond, time.Now().Add(patience); !done() && time.Now().Before(deadline); {
		time.Sleep(nap)
		nap = min(2*nap, longestNap)
	}
}

// awaitFinalizers waits for the objects whose handles the last collection cleared.
func (m *Manager) awaitFinalizers() {
	var expected []handle
	m.mu.Lock()
	for key := range m.watched {
		if key.Value() == nil {
			expected = append(expected, key)
		}
	}
	m.mu.Unlock()
	awaitUntil(func() bool {
		m.mu.Lock()
		defer m.mu.Unlock()
		for len(expected) > 0 && m.watched[expected[0]] == 0 {
			expected = expected[1:]
		}
		return len(expected) == 0
	})
}
