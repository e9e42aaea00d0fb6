package flow

import "slices"

// Instructions that exist only between lift and layOut. They name their targets and not their depths.
const (
	opGoto      = 0x100 + iota // to block n
	opGotoTable                // to the block that the operand selects from table
	opUnwind                   // out of the function, for Go to switch goroutines
	opUnwindIf
)

// blockNumber is the parameter that says where to enter a function. Go calls it PC_B.
const blockNumber = 0

// A function is a graph of blocks, the first of which is where it begins.
type function struct {
	locals   []byte // their types, starting with that of blockNumber
	prologue []instruction
	blocks   []*block
	numbered []int // the block that each value of blockNumber stands for
}

// A block ends with a jump or a return, and may have others within it.
type block struct {
	code    []instruction
	number  int64 // a value of blockNumber that stands for it
	resumes bool  // Go's runtime may enter the function here
}

// successors yields the blocks that b may jump to.
func (b *block) successors(yield func(int) bool) {
	for _, in := range b.code {
		if in.op == opGoto && !yield(int(in.n)) {
			return
		}
		for _, target := range in.table {
			if in.op == opGotoTable && !yield(int(target)) {
				return
			}
		}
	}
}

// add appends a block, and returns its index.
func (f *function) add(code []instruction) int64 {
	f.blocks = append(f.blocks, &block{code: code, number: int64(len(f.numbered))})
	f.numbered = append(f.numbered, len(f.blocks)-1)
	return int64(len(f.blocks) - 1)
}

// reachableFrom lists, in order, some blocks and all that they lead to.
func (f *function) reachableFrom(starts []int) (blocks []int) {
	seen := make([]bool, len(f.blocks))
	for pending := slices.Clone(starts); len(pending) > 0; pending = pending[1:] {
		if b := pending[0]; !seen[b] {
			seen[b], blocks = true, append(blocks, b)
			pending = slices.AppendSeq(pending, f.blocks[b].successors)
		}
	}
	slices.Sort(blocks)
	return blocks
}

// lift finds the graph in a function's code, or returns nil. Go's code has this form,
// without the outer block if it calls nothing and without the loop if it never jumps:
//
//	prologue
//	block                                   left to unwind
//	  loop                                  repeated to jump
//	    block ... block
//	      local.get blockNumber; br_table
//	    end; first block's code; end; second block's code ...
//	  end
//	  unreachable
//	end
//	i32.const 1
func lift(code []instruction, callees callees) *function {
	first := slices.IndexFunc(code, instruction.opens)
	if first < 0 {
		return nil
	}
	opened := slices.IndexFunc(code[first:], func(in instruction) bool { return in.op != opBlock && in.op != opLoop })
	rest := code[first+opened:]
	if len(rest) < 3 || !rest[0].is(opLocalGet, blockNumber) || rest[1].op != opBrTable || rest[2].op != opEnd {
		return nil
	}
	table := rest[1].table
	count := int(table[len(table)-1]) + 1
	l := lifter{callees: callees, rest: rest[3:], loop: -1, exit: -1}
	for i, in := range code[first : first+opened-count] {
		if in.op == opLoop {
			l.loop = int64(i)
		} else {
			l.exit = int64(i)
		}
	}

	f := &function{prologue: code[:first]}
	for _, target := range table {
		f.numbered = append(f.numbered, int(target))
	}
	afterCall := false
	for i := range count {
		b := &block{number: int64(slices.Index(f.numbered, i)), resumes: afterCall}
		if !l.readBlock(f, b, int64(opened-1-i)) {
			return nil
		}
		last := instruction{op: opNop}
		if len(b.code) > 0 {
			last = b.code[len(b.code)-1]
		}
		afterCall = last.op == opUnwindIf
		switch {
		case last.op == opGoto || last.op == opReturn || last.op == opUnreachable:
		case i+1 < count:
			b.code = append(b.code, op(opGoto, int64(i+1)))
		default:
			b.code = append(b.code, op(opUnreachable, 0))
		}
		f.blocks = append(f.blocks, b)
	}
	return f
}

type lifter struct {
	callees
	rest       []instruction
	loop, exit int64 // how many labels enclose those of the loop and the outer block, or -1
}

// readBlock reads a block whose code lies within that many labels. It fails at a branch that it cannot explain.
func (l *lifter) readBlock(f *function, b *block, labels int64) bool {
	var nested, callee int64
	for i, in := range l.rest {
		switch {
		case in.opens():
			nested++
		case in.op == opEnd && nested == 0:
			l.rest = l.rest[i+1:]
			return true
		case in.op == opEnd:
			nested--
		case in.op == opNop:
			continue
		case in.op == opCall:
			callee = in.n
			b.resumes = b.resumes || callee == l.deferReturn
		case in.op == opCallIndirect:
			callee = -1
		case in.op == opBrTable:
			return false
		case (in.op == opBr || in.op == opBrIf) && in.n >= nested:
			target, end := labels+nested-1-in.n, len(b.code)
			switch {
			case in.op == opBrIf && target == l.exit && l.neverReturn[callee]:
				// The engine need not save registers for a path that does not come back.
				b.code, in = append(b.code, op(opDrop, 0)), op(opUnwind, 0)
			case in.op == opBrIf && target == l.exit:
				in = op(opUnwindIf, 0)
			case in.op == opBr && target == l.loop && end >= 2 && b.code[end-2].op == opI32Const && b.code[end-1].is(opLocalSet, blockNumber):
				number := min(int(b.code[end-2].n), len(f.numbered)-1)
				b.code, in = b.code[:end-2], op(opGoto, int64(f.numbered[number]))
			default:
				return false
			}
		}
		b.code = append(b.code, in)
	}
	return false
}
