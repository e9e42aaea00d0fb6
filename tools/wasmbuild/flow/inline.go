package flow

import "slices"

// A call costs some twenty instructions here, and Go makes calls even of atomic loads. An inlined
// copy still builds its frame on Go's stack, so the runtime takes it for the function itself:
// if it unwinds, it is the function itself that resumes, and that returns to the block after the call.

// inlineCalls replaces the calls, from the given block on, of the functions that choose returns, and the calls in those in turn.
func (f *function) inlineCalls(first int, choose func(index int64, depth int) *function) {
	depths := make([]int, len(f.blocks))
	for i := first; i < len(f.blocks); i++ {
		b := f.blocks[i]
		// The end of a block that calls: i32.const 0; call; reload the stack pointer; unwind if need be; goto.
		const length = 6
		start := len(b.code) - length
		if start < 0 || !b.code[start].is(opI32Const, 0) || b.code[start+1].op != opCall || b.code[start+4].op != opUnwindIf {
			continue
		}
		callee, after := choose(b.code[start+1].n, depths[i]+1), b.code[len(b.code)-1]
		if callee == nil || after.op != opGoto || f.blocks[after.n].code[0].op == opUnreachable { // a panic is not worth it
			continue
		}
		b.code = append(b.code[:start:start], op(opGoto, int64(len(f.blocks))))
		f.appendCopy(callee, after)
		depths = append(depths, slices.Repeat([]int{depths[i] + 1}, len(callee.blocks))...)
	}
}

// appendCopy adds the blocks of a callee, with a jump in place of each return.
func (f *function) appendCopy(callee *function, after instruction) {
	first, locals := int64(len(f.blocks)), f.shareLocals(callee)
	for _, b := range callee.blocks {
		code := make([]instruction, 0, len(b.code))
		for _, in := range b.code {
			switch in.op {
			case opGoto:
				in.n += first
			case opLocalGet, opLocalSet, opLocalTee:
				in.n = locals[in.n]
			case opReturn:
				code, in = code[:len(code)-1], after
			}
			code = append(code, in)
		}
		f.add(code)
	}
}

// shareLocals returns the local of f for each of a callee's. Go keeps nothing in locals across a call.
func (f *function) shareLocals(callee *function) (locals []int64) {
	for _, typ := range callee.locals {
		local := 0
		for local < len(f.locals) && (f.locals[local] != typ || slices.Contains(locals, int64(local))) {
			local++
		}
		if local == len(f.locals) {
			f.locals = append(f.locals, typ)
		}
		locals = append(locals, int64(local))
	}
	return locals
}

// size counts the instructions of a function that can be inlined, and is negative for
// one that cannot: that is assembly which returns to unwind, or ends by jumping to another.
func (f *function) size() (size int) {
	for _, b := range f.blocks {
		for i, in := range b.code {
			if in.op == opReturn && (i == 0 || !b.code[i-1].is(opI32Const, 0)) {
				return -1
			}
		}
		size += len(b.code)
	}
	return size
}

// publishStackPointer sets the global stack pointer only where other code can see it.
func (f *function) publishStackPointer() {
	for _, b := range f.blocks {
		var code []instruction
		for _, in := range b.code {
			switch last := len(code) - 1; {
			case in.is(opGlobalSet, globalStackPointer) && code[last].is(opLocalTee, stackPointer):
				code[last].op = opLocalSet
				continue
			case in.op == opCall || in.op == opCallIndirect || in.op == opReturn:
				code = append(code, op(opLocalGet, stackPointer), op(opGlobalSet, globalStackPointer))
			}
			code = append(code, in)
		}
		b.code = code
	}
}
