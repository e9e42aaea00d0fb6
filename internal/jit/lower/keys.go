package lower

import (
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
)

// min and max of a list or a tuple, with a key written in Python, become a loop in which the key is
// inlined. At a key that is not a number like the others, and on any exit, Go takes over the search.

// The state of a search, as Go is given it.
const (
	searchItems = iota
	searchKey
	searchIndex
	searchItem
	searchBest
	searchBestKey
)

// searchOn finishes a search. It is given the key of the item at the index, or Null if that is not known yet.
func searchOn(better object.CompareOp) Finish {
	return func(t *object.Thread, key object.Value, state []object.Value) (_ object.Value, err error) {
		item, best, bestKey := state[searchItem], state[searchBest], state[searchBestKey]
		for i := state[searchIndex].SmallInt(); ; i, key = i+1, object.Null {
			if key.IsNull() {
				items, _ := state[searchItems].ExactItems()
				if i >= len(items) {
					return best, nil
				}
				item = items[i]
				if key, err = t.Call(state[searchKey], item); err != nil {
					return object.Null, err
				}
			}
			wins := best.IsNull()
			if !wins {
				if wins, err = t.CompareBool(better, key, bestKey); err != nil {
					return object.Null, err
				}
			}
			if wins {
				best, bestKey = item, key
			}
		}
	}
}

func extremeOp(name string) (better object.CompareOp, ok bool) {
	if name == "max" {
		return object.Greater, true
	}
	return object.Less, name == "min"
}

// keyedExtremePath is for a call of the named builtin with keywords, and returns nil unless it is such a search.
func (tr *translator) keyedExtremePath(name string, args []input, kw *object.Tuple) func() *ssa.Value {
	better, ok := extremeOp(name)
	if !ok || len(args) != 2 || kw.Len() != 1 || object.Cast[object.Str](kw.At(0)).Text() != "key" {
		return nil
	}
	items, key := args[0], args[1]
	constant, _ := known(key.Value)
	_, isMade := tr.madeFunctions[key.Value]
	shapes, _ := tr.likelyShapes(items.Value, items.seen)
	if !isMade && asFunction(constant) == nil || len(shapes) != 1 || shapes[0].Type != object.ListType && shapes[0].Type != object.TupleType ||
		!tr.canFinish() || !tr.unshared() || !tr.does("inline") {
		return nil
	}
	return func() *ssa.Value {
		viewOf, needs := tr.viewPath(items, shapes[0]), tr.requireShape(items.Value, shapes[0])
		count := viewOf(needs).length
		tr.require(ssa.Ne, count, tr.Int(0))
		return tr.search(better, items.Value, key, count, func() view { return viewOf(needs) })
	}
}

func (tr *translator) search(better object.CompareOp, items *ssa.Value, key input, count *ssa.Value, viewOf func() view) *ssa.Value {
	if tr.Block == nil {
		return tr.none
	}
	fr, finish, header, miss := tr.frame, searchOn(better), tr.enterLoop(), tr.miss
	tr.miss = nil
	index, best, bestKey := tr.loopVariable(tr.Int(0)), tr.loopVariable(tr.Null()), tr.loopVariable(tr.Null())
	state := []*ssa.Value{items, key.Value, tr.Op(ssa.BoxInt, index), tr.Null(), best, bestKey}
	var done, wins, again join
	goOnInGo := func(key *ssa.Value) {
		tr.arrive(&done, tr.call(finish, append([]*ssa.Value{tr.thread, key}, state...)...))
	}

	// The key may change the list. The loop has no poll, so it leaves one that grows to Go.
	current := viewOf()
	more, ended := tr.Branch(ssa.Below, index, current.length)
	tr.Block = ended
	tr.arrive(&done, best)
	tr.Block = more
	needs := tr.Anchor()
	tr.leaveIf(ssa.AboveOrEq, []*ssa.Value{index, count}, func() { tr.goCold(); goOnInGo(tr.Null()) })

	state[searchItem] = tr.LoadIndexed(current.items, current.base, index, needs)
	found := tr.finishing(finish, state, func() *ssa.Value {
		fr.retry = tr.callingState()
		return tr.callValue(key, []input{{state[searchItem], unknown}}, nil)
	})
	tr.leaveUnless(&wins, ssa.Ne, index, tr.Int(0))
	for _, isKind := range [...]ssa.Cond{ssa.IsInt, ssa.IsFloat} {
		var other join
		tr.leaveUnless(&other, isKind, found)
		tr.leaveUnless(&other, isKind, bestKey)
		tr.leaveUnless(&wins, ssa.Eq, tr.beats(better, isKind, found, bestKey), tr.Int(0))
		tr.arrive(&again, best, bestKey)
		tr.merge(other)
	}
	tr.goCold()
	goOnInGo(found)
	tr.merge(wins)
	tr.arrive(&again, state[searchItem], found)
	if next := tr.merge(again); next != nil {
		index.Args, best.Args, bestKey.Args = append(index.Args, tr.Op(ssa.Add, index, tr.Int(1))), append(best.Args, next[0]), append(bestKey.Args, next[1])
		tr.Jump(header)
	}
	fr.retry, tr.miss = nil, miss
	return tr.mergeOne(done, ssa.Tagged)
}

// beats compares two ints, or two floats, as the condition that tests for them says.
func (tr *translator) beats(better object.CompareOp, isKind ssa.Cond, a, b *ssa.Value) *ssa.Value {
	unbox := ssa.UnboxInt
	if isKind == ssa.IsFloat {
		unbox = ssa.UnboxFloat
	}
	return tr.compareNumbers(better, tr.Op(unbox, a), tr.Op(unbox, b))
}
