package lifetime

import (
	"slices"
	"sync"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/vm"
)

// Go frees a cycle without a word, yet gc.collect says how many objects were in cycles. So the last few
// objects that a del statement let go are remembered, weakly. A census lists what lies near them before the
// collection, and sees afterwards which of those died.

const maxDeletions = 16

type deletions struct {
	mu     sync.Mutex
	recent []handle
}

// CountDeletions lets Collect count the cycles that del statements drop from now on.
func (m *Manager) CountDeletions(t *object.Thread) { vm.Of(t).OnDelete = m.deletions.note }

func (d *deletions) note(v object.Value) {
	if joinsCensus(v) {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.recent = append(d.recent[max(0, len(d.recent)+1-maxDeletions):], handleOf(v))
	}
}

// joinsCensus accepts small containers, but not the namespaces of modules, which lead everywhere.
func joinsCensus(v object.Value) bool {
	switch v.Kind() {
	case object.KindDict:
		return isWorthOpening(v) && object.Cast[object.Dict](v).GetText("__name__").IsNull()
	case object.KindType:
		return object.Cast[object.Type](v).IsHeap()
	case object.KindFunction:
		return true
	}
	return isWorthOpening(v)
}

type census struct {
	members []handle
	graph   graph
}

// takeCensus needs a pause. It is not inlined, so that no member lingers on its caller's stack.
//
//go:noinline
func (d *deletions) takeCensus() census {
	var members []object.Value
	object.WalkFrom(func(found func(object.Value)) {
		for _, key := range slices.Backward(d.recent) {
			if o := key.Value(); o != nil {
				found(o.Value())
			}
		}
	}, func(v object.Value) bool { return !joinsCensus(v) }, func(v object.Value, _ int) bool {
		members = append(members, v)
		return len(members) < nearby
	})
	d.recent = nil
	c := census{graph: graphOf(members)}
	for _, v := range members {
		c.members = append(c.members, handleOf(v))
	}
	return c
}

func (c census) countCyclicGarbage() (count int) {
	dead := make([]bool, len(c.members))
	for i, key := range c.members {
		if dead[i] = key.Value() == nil; dead[i] {
			count++
		}
	}
	return count - len(c.graph.peel(dead))
}

// A graph lists the references among some objects by their indices, and so keeps none of them alive.
type graph [][]int

func graphOf(objects []object.Value) graph {
	indices := make(map[object.Value]int, len(objects))
	for i, v := range objects {
		indices[v] = i
	}
	g := make(graph, len(objects))
	for i, v := range objects {
		object.References(v, func(target object.Value) {
			if j, ok := indices[target]; ok {
				g[i] = append(g[i], j)
			}
		})
	}
	return g
}

// peel returns the dead objects that reference counts would have freed, in the order that they would
// have, and unmarks them. What is left marked is in a cycle, or held by one.
func (g graph) peel(dead []bool) (freed []int) {
	referrers := make([]int, len(g))
	for i, targets := range g {
		for _, j := range targets {
			if dead[i] {
				referrers[j]++
			}
		}
	}
	release := func(i int) {
		if dead[i] && referrers[i] == 0 {
			dead[i], freed = false, append(freed, i)
		}
	}
	for i := range g {
		release(i)
	}
	for next := 0; next < len(freed); next++ {
		for _, j := range g[freed[next]] {
			referrers[j]--
			release(j)
		}
	}
	return freed
}
