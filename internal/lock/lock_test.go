package lock

import (
	"sync"
	"testing"
	"time"

	"github.com/krait/krait/internal/host"
)

func TestWaitsEnd(t *testing.T) {
	var l Lock
	var w host.Waker
	if l.Release(true) || !l.TryAcquire(false) || l.TryAcquire(false) {
		t.Fatal("the zero lock is not free exactly once")
	}
	if ok, err := l.Acquire(&w, time.Millisecond); ok || err != nil {
		t.Errorf("timeout: %v, %v", ok, err)
	}
	w.Wake()
	if ok, err := l.Acquire(&w, host.Forever); ok || err != host.ErrWoken {
		t.Errorf("wake: %v, %v", ok, err)
	}
	if !l.Release(true) || l.Locked() {
		t.Error("an abandoned wait kept the lock")
	}
}

func TestExclusionWithImpatientWaiters(t *testing.T) {
	var l Lock
	var group sync.WaitGroup
	count := 0
	for range 8 {
		group.Go(func() {
			var w host.Waker
			for done := 0; done < 1000; {
				if ok, _ := l.Acquire(&w, time.Microsecond); ok {
					count++
					done++
					l.Release(true)
				}
			}
		})
	}
	group.Wait()
	if count != 8000 || l.Locked() {
		t.Errorf("count %d, locked %v", count, l.Locked())
	}
}
