package lower

import (
	"slices"

	"github.com/krait/krait/internal/jit/ssa"
)

// unshared reports whether the code may rely on no other thread running between its polls and calls.
func (tr *translator) unshared() bool { return !tr.t.Shared && tr.watch(tr.t.Interp.Unshared).IsTrue() }

// passesOn reports whether an instruction does more with an object than use its fields.
func passesOn(user, object *ssa.Value) bool {
	switch user.Op {
	case ssa.Load, ssa.Guard, ssa.Branch, ssa.Compare:
		return false
	case ssa.Store:
		return user.Args[len(user.Args)-1] == object
	}
	return slices.Contains(user.Args, object)
}

// isPrivate reports whether v was made here and has not been stored or passed anywhere since, so that no
// other thread can have it. It looks back over a few blocks, and not around a loop.
func (tr *translator) isPrivate(v *ssa.Value) bool {
	const farthest = 64
	if v.Op != ssa.Alloc || tr.Block == nil {
		return false
	}
	publishes := func(user *ssa.Value) bool { return passesOn(user, v) }
	for blocks, i := []*ssa.Block{tr.Block}, 0; i < len(blocks); i++ {
		b := blocks[i]
		if i == farthest || slices.ContainsFunc(b.Values, publishes) {
			return false
		} else if b == v.Block {
			continue
		} else if slices.Contains(tr.loopHeaders, b) || slices.ContainsFunc(b.Phis, publishes) {
			return false
		}
		for _, pred := range b.Preds {
			if !slices.Contains(blocks, pred) {
				blocks = append(blocks, pred)
			}
		}
	}
	return true
}
