package ssa

// hoist moves what gives the same result on every iteration to just before its loop.
//
// Only blocks that every iteration runs give up instructions. A guard among them may still fail where
// the original would not have been reached, in a loop that ends early; the front end then compiles
// again with no EntryState for that loop.
func hoist(f *Func) {
	for _, loop := range f.Loops {
		header, writes := loop.Header, loop.writes()
		for _, b := range loop.Blocks {
			if b.Loop != loop || !runsEveryIteration(b, header) {
				continue
			}
			b.filter(func(v *Value) bool {
				if !isInvariant(v, loop, writes) {
					return true
				}
				if v.State != nil {
					v.State = header.EntryState
				}
				header.Preds[0].insertAtEnd(v)
				return false
			})
		}
	}
}

func runsEveryIteration(b, header *Block) bool {
	for _, latch := range header.Preds[1:] {
		if !latch.Cold && !b.Dominates(latch) {
			return false
		}
	}
	return !b.Cold
}

func isInvariant(v *Value, loop *Loop, writes AliasSet) bool {
	if !v.Op.has(numbered) || v.State != nil && loop.Header.EntryState == nil ||
		v.Op == Load && v.Alias.Set()&writes != 0 || v.Needs != nil && loop.Contains(v.Needs.Block) {
		return false
	}
	for _, arg := range v.Args {
		if loop.Contains(arg.Block) {
			return false
		}
	}
	return true
}
