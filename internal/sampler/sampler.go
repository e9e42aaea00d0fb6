// Package sampler is the sampling profiler behind `krait --profile`. It writes pprof's format, with Python's frames.
//
// A goroutine asks each thread for its stack at intervals. The thread answers at its next poll, so it needs no
// frames until then, and machine code is profiled too. Each sample weighs the time since the thread's last one,
// whether it ran or waited.
package sampler

import (
	"encoding/binary"
	"sync"
	"time"

	"github.com/krait/krait/internal/object"
)

const (
	period = 5 * time.Millisecond
	// deepest bounds the size of a sample; the outer frames of a deeper stack are left out.
	deepest = 256
)

// A Sampler gathers a profile.
type Sampler struct {
	began time.Time
	stop  chan struct{}

	lock      sync.Mutex
	asked     map[*object.Thread]bool
	locations numbering[location]
	stacks    numbering[string] // each is the packed numbers of its locations, innermost first
	weights   []weight          // of each stack
}

type function struct {
	name, file string
	firstLine  int
}

type location struct {
	function
	line int
}

type weight struct {
	samples int
	time    time.Duration
}

// A numbering gives each distinct item the next number, from 0.
type numbering[T comparable] struct {
	items   []T
	numbers map[T]int
}

func (n *numbering[T]) of(item T) int {
	number, ok := n.numbers[item]
	if !ok {
		if n.numbers == nil {
			n.numbers = map[T]int{}
		}
		number = len(n.items)
		n.items, n.numbers[item] = append(n.items, item), number
	}
	return number
}

// Start samples an interpreter's threads until [Sampler.Finish].
func Start(in *object.Interpreter) *Sampler {
	s := &Sampler{began: time.Now(), stop: make(chan struct{}), asked: map[*object.Thread]bool{}}
	go func() {
		ticker := time.NewTicker(period)
		defer ticker.Stop()
		for last := s.began; ; {
			select {
			case <-s.stop:
				return
			case <-ticker.C:
				now := time.Now()
				for _, t := range in.Threads() {
					s.ask(t, now.Sub(last))
				}
				last = now
			}
		}
	}()
	return s
}

// ask has a thread take a sample, unless it has yet to answer the last request.
func (s *Sampler) ask(t *object.Thread, sinceLastTick time.Duration) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.asked[t] {
		return
	}
	s.asked[t] = true
	now := time.Now()
	t.Schedule(func(t *object.Thread) error {
		s.record(t, sinceLastTick+time.Since(now).Truncate(period))
		return nil
	})
}

func (s *Sampler) record(t *object.Thread, elapsed time.Duration) {
	f := t.CurrentFrame()
	s.lock.Lock()
	defer s.lock.Unlock()
	delete(s.asked, t)
	var stack []byte
	for depth := 0; f != nil && depth < deepest; f, depth = f.Back, depth+1 {
		code := f.Code()
		place := location{function{code.QualName.Text(), code.Filename.Text(), code.FirstLine}, max(f.Line(), code.FirstLine)}
		stack = binary.AppendUvarint(stack, uint64(1+s.locations.of(place)))
	}
	if stack == nil {
		return
	}
	i := s.stacks.of(string(stack))
	if i == len(s.weights) {
		s.weights = append(s.weights, weight{})
	}
	s.weights[i].samples++
	s.weights[i].time += elapsed
}
