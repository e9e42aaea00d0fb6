package lower

import (
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
)

// dequeMethod translates the operations of a queue or a stack. A deque that has to grow, shrink or drop an item is left to general.
func (tr *translator) dequeMethod(name string, args []input, general func() *ssa.Value) *ssa.Value {
	adds, removes := name == "append" && len(args) == 2, (name == "popleft" || name == "pop") && len(args) == 1
	if !adds && !removes {
		return general()
	}
	var refused, done join
	deque, needs, result := args[0].Value, tr.Anchor(), tr.none
	length, room, head := tr.Load(dequeLength, deque, needs), tr.Load(dequeRoom, deque, needs), tr.Load(dequeHead, deque, needs)
	slots := tr.Load(dequeSlots, deque, needs)
	place := func(i *ssa.Value) *ssa.Value {
		return tr.Op(ssa.And, tr.Op(ssa.Add, head, i), tr.Op(ssa.Sub, room, tr.Int(1)))
	}
	if adds {
		tr.leaveUnless(&refused, ssa.Lt, length, room)
		tr.leaveUnless(&refused, ssa.Ne, length, tr.Load(dequeLimit, deque, needs))
		tr.StoreIndexed(dequeItems, slots, place(length), args[1].Value).Fresh = true // it holds nothing
		length = tr.Op(ssa.Add, length, tr.Int(1))
	} else {
		tr.leaveUnless(&refused, ssa.Ne, length, tr.Int(0))
		roomy := tr.Op(ssa.Sub, room, tr.Op(ssa.Mul, length, tr.Int(object.DequeSparseness)))
		exists := tr.leaveUnless(&refused, ssa.Le, roomy, tr.Int(object.DequeKeptRoom))
		length = tr.Op(ssa.Sub, length, tr.Int(1))
		at := head
		if name == "pop" {
			at = place(length)
		} else {
			tr.Store(dequeHead, deque, place(tr.Int(1)))
		}
		result = tr.LoadIndexed(dequeItems, slots, at, exists)
		tr.StoreIndexed(dequeItems, slots, at, tr.Null())
	}
	tr.Store(dequeLength, deque, length)
	tr.Store(dequeVersion, deque, tr.Op(ssa.Add, tr.Load(dequeVersion, deque, needs), tr.Int(1)))
	tr.arrive(&done, result)
	tr.merge(refused)
	tr.arrive(&done, tr.rarely(general)())
	return tr.mergeOne(done, ssa.Tagged)
}
