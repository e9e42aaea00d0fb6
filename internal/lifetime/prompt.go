package lifetime

import (
	"runtime/metrics"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/vm"
)

// Programs written for reference counts expect "del x" to finalise x at once. So while an object of the
// program's own is young, and has a __del__ or a weak reference, the frames that made it have traps after
// whatever may drop it. Each trap looks for the young objects near the running frames, and collects if one
// is missing. All this draws on an allowance; beyond it, objects wait for Go's next collection.

// The costs are estimates rather than measurements, so that a short program behaves the same on every run.
const (
	startingAllowance = 25 * time.Millisecond
	shareOfRunTime    = 50 // one part in
	collectionCost    = time.Millisecond
	costPerLiveMB     = 600 * time.Microsecond
	costPerReference  = 50 * time.Nanosecond
	costPerTrapSite   = 5 * time.Nanosecond
	costPerObject     = time.Microsecond
	costPerFrame      = time.Microsecond

	loanCollections  = 4
	fullRewards      = 2
	maxYoung         = 16
	maxTrappedFrames = 8
	// nearby bounds the references that a trap follows, and the size of a container that it opens.
	nearby = 2000
)

type promptness struct {
	enabled atomic.Bool
	// dormant is set while the allowance is being saved up again.
	dormant atomic.Bool
	// borrowed is set from a borrow until the next renewal.
	borrowed atomic.Bool

	mu        sync.Mutex
	young     []handle
	allowance time.Duration
	topped    time.Time // when the allowance was last full
	exhausted int       // how many times in a row an explicit collection has found it all spent
}

// CollectPromptly lets the interpreter force collections unasked, which slows the whole process.
func (m *Manager) CollectPromptly(t *object.Thread) {
	vm.Of(t).AfterDrop = m.afterDrop
	m.prompt.renew()
	m.prompt.enabled.Store(true)
}

func (p *promptness) renew() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.allowance, p.topped = startingAllowance, time.Now()
	p.dormant.Store(false)
	p.borrowed.Store(false)
}

// reward renews the allowance for an explicit collection. A program that keeps using it all up gets less each time.
func (p *promptness) reward() {
	p.mu.Lock()
	if p.exhausted++; p.allowance > 0 {
		p.exhausted = 0
	}
	halvings := p.exhausted - fullRewards
	if halvings > 0 {
		p.allowance = startingAllowance >> halvings
		p.dormant.Store(false)
	}
	if p.mu.Unlock(); halvings <= 0 {
		p.renew()
	}
}

func (p *promptness) isNearlySpent() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.allowance < startingAllowance/5
}

// borrow refills the allowance early, with enough for a few collections of a small heap, and puts
// off the next renewal to pay for it.
func (p *promptness) borrow() {
	loan := loanCollections * min(estimateCollection(), startingAllowance)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.topped = p.topped.Add(shareOfRunTime * (loan - p.allowance))
	p.allowance = loan
	p.dormant.Store(false)
	p.borrowed.Store(true)
}

// renewIfDue refills the allowance once the run time has paid for all that was spent.
func (p *promptness) renewIfDue() {
	p.mu.Lock()
	due := time.Since(p.topped)/shareOfRunTime >= startingAllowance-p.allowance
	p.mu.Unlock()
	if due {
		p.renew()
	}
}

// spend takes from the allowance, and reports whether there was any left.
func (p *promptness) spend(cost time.Duration) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.allowance <= 0 {
		p.young = nil
		p.dormant.Store(true)
		return false
	}
	p.allowance -= cost
	return true
}

var nameName, nameStandardModules = object.Intern("__name__"), object.Intern("stdlib_module_names")

func isOwnModule(t *object.Thread, name string) bool {
	top, _, _ := strings.Cut(name, ".")
	standard, ok := t.Interp.Sys.GetStr(nameStandardModules).OrNone().AsSet()
	if !ok {
		return false
	}
	isStandard, err := standard.Contains(t, object.StrValue(top))
	return err == nil && !isStandard
}

func runsOwnCode(t *object.Thread, f *object.Frame) bool {
	name, ok := f.Globals().GetStr(nameName).OrNone().AsStr()
	return !ok || isOwnModule(t, name.Text())
}

func isOwn(t *object.Thread, v object.Value) bool {
	switch v.Kind() {
	case object.KindType:
		return false
	case object.KindGenerator:
		f := object.Cast[object.Generator](v).Frame()
		return f != nil && v.Is(object.GeneratorType) && runsOwnCode(t, f)
	}
	return v.Type().IsHeap() && isOwnModule(t, v.Type().ModuleName())
}

// Observe implements object.Undertaker.
func (m *Manager) Observe(t *object.Thread, v object.Value) {
	p := &m.prompt
	if !p.enabled.Load() {
		return
	}
	hasDel := v.Type().IsHeap() && v.Type().Slots.Del != nil && !v.IsSpent() // as a new future is, whatever its class
	if hasDel {
		m.countBirth(t)
	}
	// Generators and weak references must not use up the turn of a __del__, whose timing shows most.
	mayBorrow := hasDel && !p.borrowed.Load()
	if p.dormant.Load() && !mayBorrow || !isOwn(t, v) {
		return
	}
	if mayBorrow && p.isNearlySpent() {
		p.borrow()
	}
	if !p.spend(costPerObject) {
		m.ExpectMore() // the allowance is renewed after a collection
		return
	}
	key := handleOf(v)
	p.mu.Lock()
	if !slices.Contains(p.young, key) {
		p.young = append(p.young[max(0, len(p.young)+1-maxYoung):], key)
	}
	p.mu.Unlock()
	// Calls that run as machine code have no frames, and are left alone.
	for f, depth := t.Frame, 0; f != nil && depth < maxTrappedFrames; f, depth = f.Back, depth+1 {
		if runsOwnCode(t, f) {
			p.spend(costPerFrame + costPerTrapSite*time.Duration(vm.SetTraps(f)))
		}
	}
}

func (m *Manager) afterDrop(t *object.Thread) {
	p := &m.prompt
	if m.isCollecting() || !p.spend(0) || !p.forgetMissing(t) || !p.spend(estimateCollection()) {
		return
	}
	if m.collector.CompareAndSwap(nil, t) {
		defer m.end()
		m.collectAcyclic(t, p.spendOnAnotherRound)
	}
}

// spendOnAnotherRound allows one more collection, for what the finalisers of the last one released.
func (p *promptness) spendOnAnotherRound() bool { return p.spend(estimateCollection()) }

func estimateLiveBytes() uint64 {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	// The first figure dates from the last collection, and the second counts garbage.
	return max(heap[0].Value.Uint64(), heap[1].Value.Uint64()/4)
}

func estimateCollection() time.Duration {
	return collectionCost + costPerLiveMB*time.Duration(estimateLiveBytes()>>20)
}

// forgetMissing drops the young objects that are no longer nearby, and reports whether one may have died.
// If not dead, they are held too deep to keep looking for.
//
//go:noinline
func (p *promptness) forgetMissing(t *object.Thread) (dropped bool) {
	var s search
	p.mu.Lock()
	for _, key := range p.young {
		if o := key.Value(); o != nil && !o.Value().IsSpent() {
			s.wanted = append(s.wanted, o.Value())
		}
	}
	p.mu.Unlock()
	if len(s.wanted) > 0 {
		t.Pause(func() {
			s.fromFrames(t)
			for _, v := range s.wanted {
				// An object in a cycle would outlive its last reference in CPython too.
				cycle := search{wanted: []object.Value{v}}
				object.References(v, cycle.visit)
				cycle.drain()
				dropped, s.followed = dropped || len(cycle.wanted) > 0, s.followed+cycle.followed
			}
			p.spend(costPerReference * time.Duration(s.followed))
		})
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.young = slices.DeleteFunc(p.young, func(key handle) bool {
		o := key.Value()
		return o == nil || slices.Contains(s.wanted, o.Value()) || o.Value().IsSpent()
	})
	return dropped
}

// A search goes breadth first through small containers, and crosses off the wanted objects that it meets.
type search struct {
	wanted   []object.Value
	seen     map[object.Value]bool
	pending  []object.Value
	followed int
}

func (s *search) visit(v object.Value) {
	s.followed++
	if i := slices.Index(s.wanted, v); i >= 0 {
		s.wanted = slices.Delete(s.wanted, i, i+1)
	}
	if len(s.wanted) > 0 && isWorthOpening(v) && !s.seen[v] {
		if s.seen == nil {
			s.seen = map[object.Value]bool{}
		}
		s.seen[v], s.pending = true, append(s.pending, v)
	}
}

func (s *search) drain() {
	for ; len(s.pending) > 0 && len(s.wanted) > 0 && s.followed < nearby; s.pending = s.pending[1:] {
		object.References(s.pending[0], s.visit)
	}
}

func (s *search) fromFrames(t *object.Thread) {
	for f, depth := t.Frame, 0; f != nil && depth < maxTrappedFrames && len(s.wanted) > 0; f, depth = f.Back, depth+1 {
		vm.ClearDeadRegisters(f)
		for i := range f.Routine.Registers {
			s.visit(f.Register(i).OrNone())
		}
		if runsOwnCode(t, f) {
			s.visit(f.Globals().Value())
		}
	}
	s.drain()
}

func isWorthOpening(v object.Value) bool {
	switch v.Kind() {
	case object.KindInstance, object.KindMethod, object.KindException, object.KindGenerator:
		return true
	case object.KindList:
		return object.Cast[object.List](v).Len() < nearby
	case object.KindTuple:
		return object.Cast[object.Tuple](v).Len() < nearby
	case object.KindDict:
		return object.Cast[object.Dict](v).Len() < nearby
	case object.KindSet:
		return object.Cast[object.Set](v).Len() < nearby
	}
	return v.Is(object.CellType)
}
