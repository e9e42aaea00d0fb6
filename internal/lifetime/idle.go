package lifetime

import (
	"runtime"
	"sync"
	"time"

	"github.com/krait/krait/internal/object"
)

// A program may drop a socket or a pipe and then wait for the other end to see it
// close. It allocates nothing while it waits, so no collection would ever come. So
// after one is opened, collections run while every thread waits, at growing intervals.

const (
	firstIdlePause = 100 * time.Millisecond
	lastIdlePause  = time.Minute // beyond this, Go collects unasked
	// idlePrice is how many times its own length must pass after such a collection.
	idlePrice = 100
)

type idleCollector struct {
	mu      sync.Mutex
	running bool
	pause   time.Duration
}

// ExpectPeer implements object.Undertaker.
func (m *Manager) ExpectPeer() {
	if !m.prompt.enabled.Load() {
		return // a host program has not asked for collections to be forced
	}
	c := &m.idle
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pause = firstIdlePause; !c.running {
		c.running = true
		go m.collectWhileIdle()
	}
}

// nextPause returns how long to wait for the next collection, or zero to stop.
func (c *idleCollector) nextPause() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	pause := c.pause
	if c.pause, c.running = 2*pause, pause <= lastIdlePause; !c.running {
		return 0
	}
	return pause
}

func (m *Manager) collectWhileIdle() {
	var cost time.Duration
	for pause := m.idle.nextPause(); pause > 0; pause = m.idle.nextPause() {
		time.Sleep(max(pause, idlePrice*cost))
		if cost = 0; !m.interp.IsIdle() {
			continue
		}
		ready := make(chan struct{})
		m.interp.Main.Schedule(func(t *object.Thread) error {
			defer close(ready)
			return ReleaseTemporaries(t)
		})
		<-ready
		start := time.Now()
		runtime.GC()
		cost = time.Since(start)
	}
}
