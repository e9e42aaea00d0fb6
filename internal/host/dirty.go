package host

import (
	"slices"
	"sync"
	"sync/atomic"
)

// A DirtyBuffer holds output that its file has not received yet.
//
// CPython closes a dropped file at once, and programs rely on it. Krait may
// not know yet that the file was dropped, so it writes such output before
// anything could observe the file. Being listed also keeps the buffer alive.
type DirtyBuffer interface {
	// WriteBehind writes what it can without blocking, running Python code or reporting errors.
	WriteBehind(h *Host)
}

type dirtySet struct {
	mu      sync.Mutex
	count   atomic.Int32
	buffers []DirtyBuffer
}

// MarkDirty lists b for the next FlushDirty. The buffer remembers that it is listed.
func (h *Host) MarkDirty(b DirtyBuffer) {
	d := &h.dirty
	d.mu.Lock()
	defer d.mu.Unlock()
	d.buffers = append(d.buffers, b)
	d.count.Store(int32(len(d.buffers)))
}

// MarkClean takes b off the list, if it is there.
func (h *Host) MarkClean(b DirtyBuffer) {
	d := &h.dirty
	d.mu.Lock()
	defer d.mu.Unlock()
	if i := slices.Index(d.buffers, b); i >= 0 {
		d.buffers = slices.Delete(d.buffers, i, i+1)
		d.count.Store(int32(len(d.buffers)))
	}
}

// FlushDirty empties the list and has each buffer write its output.
func (h *Host) FlushDirty() {
	d := &h.dirty
	if d.count.Load() == 0 {
		return
	}
	d.mu.Lock()
	buffers := d.buffers
	d.buffers = nil
	d.count.Store(0)
	d.mu.Unlock()
	for _, b := range buffers {
		b.WriteBehind(h)
	}
}
