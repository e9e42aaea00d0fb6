package flow

import "slices"

// fewestJumps is how many jumps to one block of a loop mark it as an interpreter's dispatch.
const fewestJumps = 24

// isolateDispatch copies such a loop, so that nothing enters the copy but at its head. The original
// only leads there, from wherever the runtime resumes it. Otherwise each of those ways in would pass
// through the head, and the engine would shuffle all their registers at every instruction.
// It returns the number of blocks that are thereby cold.
func (f *function) isolateDispatch() (cold int) {
	jumps := make([]int, len(f.blocks))
	for _, b := range f.blocks {
		for to := range b.successors {
			jumps[to]++
		}
	}
	head := slices.Index(jumps, slices.Max(jumps))
	if jumps[head] < fewestJumps || !slices.Contains(f.reachableFrom(slices.Collect(f.blocks[head].successors)), head) {
		return 0
	}
	cold = len(f.blocks)
	for _, b := range f.blocks {
		copied := slices.Clone(b.code)
		for i, in := range b.code {
			if in.op == opGoto {
				if copied[i].n += int64(cold); in.n == int64(head) {
					b.code[i] = copied[i]
				}
			}
		}
		f.add(copied)
	}
	return cold
}
