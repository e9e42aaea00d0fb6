// Package gc lets a program collect garbage and look at its heap.
package gc

import (
	"slices"
	"sync"
	"time"

	"github.com/krait/krait/internal/lifetime"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/report"
	"github.com/krait/krait/internal/vm"
)

// Go's collector has no generations, so the three that Python shows differ only in their statistics.
const generations = 3

// The flags of set_debug. Nothing is ever uncollectable, so that flag has nothing to report.
const (
	debugStatistics    = 1
	debugCollectable   = 2
	debugUncollectable = 4
	debugSaveAll       = 32
)

type settings struct {
	sync.Mutex
	callbacks       *object.List
	debug           int
	olderThresholds [generations - 1]int
	statistics      [generations]struct{ collections, collected int }
	frozen          int
	began           time.Time // the latest collection
}

var state = object.NewState[settings]()

// Control of the garbage collector.
//
//py:module gc
func setup(t *object.Thread, m *object.Module) error {
	s := state.Of(t)
	if s.callbacks == nil {
		s.callbacks, s.olderThresholds = object.NewList(), [...]int{10, 10}
		lifetime.Of(t).OnCollect = onCollect
		lifetime.Of(t).CountDeletions(t)
	}
	m.Set(t, "callbacks", s.callbacks.Value())
	m.Set(t, "garbage", object.NewList().Value())
	m.SetInt(t, "DEBUG_STATS", debugStatistics)
	m.SetInt(t, "DEBUG_COLLECTABLE", debugCollectable)
	m.SetInt(t, "DEBUG_UNCOLLECTABLE", debugUncollectable)
	m.SetInt(t, "DEBUG_SAVEALL", debugSaveAll)
	m.SetInt(t, "DEBUG_LEAK", debugCollectable|debugUncollectable|debugSaveAll)
	return nil
}

func record(t *object.Thread, firstKey string, first, collected int) object.Value {
	dict := object.NewDict()
	dict.SetText(t, firstKey, object.Int(first))
	dict.SetText(t, "collected", object.Int(collected))
	dict.SetText(t, "uncollectable", object.Int(0))
	return dict.Value()
}

func onCollect(t *object.Thread, phase string, generation, collected int) {
	s := state.Of(t)
	if phase == "stop" {
		s.Lock()
		s.statistics[generation].collections++
		s.statistics[generation].collected += collected
		s.Unlock()
	}
	if s.debug&debugStatistics != 0 {
		s.printStatistics(t, phase, generation, collected)
	}
	for _, callback := range s.callbacks.ToTuple().Items() {
		if _, err := t.Call(callback, object.StrValue(phase), record(t, "generation", generation, collected)); err != nil {
			t.Unraisable(err, "Exception ignored while calling GC callback", callback)
		}
	}
}

func (s *settings) printStatistics(t *object.Thread, phase string, generation, collected int) {
	if phase == "start" {
		report.Printf(t, "gc: collecting generation %d...\ngc: objects in each generation: 0 0 %d\ngc: objects in permanent generation: %d\n",
			generation, countTracked(t), s.frozen)
		s.began = time.Now()
	} else {
		report.Printf(t, "gc: done, %d unreachable, 0 uncollectable, %.4fs elapsed\n", collected, time.Since(s.began).Seconds())
	}
}

// collect frees what is unreachable, and returns the number of objects in cycles that had finalisers or that del dropped.
//
//py:function gc.collect(generation=2)
func collect(t *object.Thread, generation int) (int, error) {
	if generation < 0 || generation >= generations {
		return 0, object.ValueError.Errorf("invalid generation")
	}
	return lifetime.Of(t).Collect(t, generation), nil
}

// enable lets cycles with finalisers be looked for automatically.
//
//py:function gc.enable()
func enable(t *object.Thread) { lifetime.Of(t).Automatic.Store(true) }

// disable leaves cycles with finalisers until collect is called. Other memory is still freed.
//
//py:function gc.disable()
func disable(t *object.Thread) { lifetime.Of(t).Automatic.Store(false) }

// isEnabled tells whether cycles are looked for automatically.
//
//py:function gc.isenabled()
func isEnabled(t *object.Thread) bool { return lifetime.Of(t).Automatic.Load() }

// threshold returns the thresholds.
//
//py:function gc.get_threshold()
func threshold(t *object.Thread) *object.Tuple {
	older := state.Of(t).olderThresholds
	return object.NewTuple(object.Int64(lifetime.Of(t).Threshold.Load()), object.Int(older[0]), object.Int(older[1]))
}

// setThreshold sets how many objects with finalisers pile up before cycles are looked for. Zero means never.
//
//py:function gc.set_threshold(threshold0, threshold1=?, threshold2=?, /)
func setThreshold(t *object.Thread, young int, middle, old object.Value) (err error) {
	lifetime.Of(t).Threshold.Store(int64(young))
	for i, given := range [...]object.Value{middle, old} {
		if !given.IsNull() && err == nil {
			state.Of(t).olderThresholds[i], err = t.ToInt(given)
		}
	}
	return err
}

// counts returns how far each threshold has been approached.
//
//py:function gc.get_count()
func counts(t *object.Thread) *object.Tuple {
	return object.NewTuple(object.Int(lifetime.Of(t).Growth()), object.Int(0), object.Int(0))
}

// statistics returns the counts of collections for each generation.
//
//py:function gc.get_stats()
func statistics(t *object.Thread) *object.List {
	var records []object.Value
	for _, s := range state.Of(t).statistics {
		records = append(records, record(t, "collections", s.collections, s.collected))
	}
	return object.NewList(records...)
}

// debug returns the debugging flags.
//
//py:function gc.get_debug()
func debug(t *object.Thread) int { return state.Of(t).debug }

// setDebug sets the debugging flags. DEBUG_STATS reports each collection on sys.stderr.
//
//py:function gc.set_debug(flags, /)
func setDebug(t *object.Thread, flags int) error {
	if flags&(debugCollectable|debugSaveAll) != 0 {
		return object.NotImplementedError.Errorf("DEBUG_COLLECTABLE and DEBUG_SAVEALL are not supported, because Go frees objects without naming them")
	}
	state.Of(t).debug = flags
	return nil
}

// isTracked tells whether an object can refer to others, and so be part of a cycle.
//
//py:function gc.is_tracked(obj, /)
func isTracked(v object.Value) bool {
	typ := v.Type()
	if typ.IsHeap() {
		return true
	}
	switch v.Kind() {
	case object.KindInt, object.KindFloat, object.KindComplex, object.KindStr, object.KindBytes, object.KindByteArray:
		return false
	case object.KindType:
		return object.Cast[object.Type](v).IsHeap()
	case object.KindTuple:
		return slices.ContainsFunc(object.Cast[object.Tuple](v).Items(), func(item object.Value) bool {
			return item.Is(object.TupleType) && item != object.EmptyTuple.Value() || !item.Is(object.TupleType) && isTracked(item)
		})
	}
	return typ.BasicSize() > object.WordSize && typ != object.CodeType && typ != object.RangeType || typ.Flags&object.HasDict != 0
}

// isFinalized tells whether the __del__ of an object has been called by the collector.
//
//py:function gc.is_finalized(obj, /)
func isFinalized(t *object.Thread, v object.Value) bool {
	return v.Type().IsHeap() && v.Type().Slots.Del != nil && !v.IsSpent() && !lifetime.Of(t).IsWatched(t, v)
}

func tracked(t *object.Thread, accept func(object.Value) bool) *object.List {
	var found []object.Value
	lifetime.Of(t).ForgetDead(t)
	t.Walk(func(v object.Value, _ int) bool {
		if isTracked(v) && accept(v) {
			vm.Publish(v)
			found = append(found, v)
		}
		return true
	})
	return object.NewList(found...)
}

func countTracked(t *object.Thread) (count int) {
	t.Walk(func(v object.Value, _ int) bool {
		if isTracked(v) {
			count++
		}
		return true
	})
	return count
}

// objects lists the tracked objects that the program can reach.
//
//py:function gc.get_objects(generation=None)
func objects(t *object.Thread, generation int) (*object.List, error) {
	switch {
	case generation >= generations:
		return nil, object.ValueError.Errorf("generation parameter must be less than the number of available generations (%d)", generations)
	case generation < 0:
		return nil, object.ValueError.Errorf("generation parameter cannot be negative")
	}
	return tracked(t, func(object.Value) bool { return true }), t.Audit("gc.get_objects", object.Int(generation))
}

// referrers lists the objects that refer directly to any of the given ones.
//
//py:function gc.get_referrers(*objs)
func referrers(t *object.Thread, targets []object.Value) (*object.List, error) {
	return tracked(t, func(v object.Value) (refers bool) {
		if v.Is(object.FrameType) && !object.Cast[object.FrameObject](v).Finished {
			return false // the variables are still those of a call, or of its generator
		}
		object.References(v, func(target object.Value) { refers = refers || slices.Contains(targets, target) })
		return refers
	}), t.Audit("gc.get_referrers", object.NewTuple(targets...).Value())
}

// referents lists what the given objects refer to directly.
//
//py:function gc.get_referents(*objs)
func referents(t *object.Thread, sources []object.Value) (*object.List, error) {
	var found []object.Value
	t.Pause(func() {
		for _, source := range sources {
			object.References(source, func(target object.Value) {
				vm.Publish(target)
				found = append(found, target)
			})
		}
	})
	return object.NewList(found...), t.Audit("gc.get_referents", object.NewTuple(sources...).Value())
}

// freeze counts the objects that exist now. They are still collected: sparing them is a hint for a fork, which Krait cannot do.
//
//py:function gc.freeze()
func freeze(t *object.Thread) { state.Of(t).frozen = countTracked(t) }

// unfreeze undoes freeze.
//
//py:function gc.unfreeze()
func unfreeze(t *object.Thread) { state.Of(t).frozen = 0 }

// frozen returns the count from the last freeze.
//
//py:function gc.get_freeze_count()
func frozen(t *object.Thread) int { return state.Of(t).frozen }
