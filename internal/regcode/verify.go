package regcode

import (
	"fmt"

	"github.com/krait/krait/internal/bytecode"
)

// Programs can forge code objects. Verification makes sure that control stays
// within the code, that the stack has one depth at each instruction, and that
// every index is in range; nulls.go adds that no value is missing. The VM checks the types of values as it runs.

// A unit is what is known of one two-byte unit of bytecode.
type unit struct {
	depth    int32  // of the stack before the instruction; -1 if it is unreachable
	pc       int32  // of its first register instruction
	loops    uint32 // a bit for each of the lowest slots of the stack that was given a for loop's iterator
	starts   bool   // an instruction starts here
	isTarget bool
}

type malformed string

func reject(format string, args ...any) { panic(malformed(fmt.Sprintf(format, args...))) }

const maxStackDepth = 1 << 20

// verify fills in tr.units and tr.handlers.
func (tr *translator) verify() {
	code := tr.code.Instructions
	if len(code) == 0 || tr.code.ParamCount() > tr.Locals || len(tr.code.LocalKinds) != tr.Locals {
		reject("its counts do not agree")
	}
	tr.units = append(tr.units[:0], make([]unit, len(code)/2+1)...)
	for offset := 0; offset < len(code); {
		in := bytecode.Decode(code, offset)
		tr.units[offset/2].depth, tr.units[offset/2].starts = -1, true
		tr.usesNames = tr.usesNames || usesNamespace(in.Op)
		offset = in.Next()
	}
	for h := range bytecode.Handlers(tr.code.ExceptionTable) {
		if n := len(tr.handlers); h.End < h.Start || h.Depth < 0 || n > 0 && h.Start < tr.handlers[n-1].End {
			reject("its exception table is out of order")
		}
		tr.handlers = append(tr.handlers, h)
	}
	tr.reach(0, 0, 0)
	for len(tr.pending) > 0 {
		offset := tr.pending[len(tr.pending)-1]
		tr.pending = tr.pending[:len(tr.pending)-1]
		tr.follow(bytecode.Decode(code, offset))
	}
}

func usesNamespace(op bytecode.Op) bool {
	switch op {
	case bytecode.LoadName, bytecode.StoreName, bytecode.DeleteName, bytecode.LoadLocals, bytecode.SetupAnnotations:
		return true
	}
	return false
}

func (tr *translator) reach(offset, depth int, loops uint32) *unit {
	if offset < 0 || offset/2 >= len(tr.units) || !tr.units[offset/2].starts || depth > maxStackDepth {
		reject("control leaves the code at offset %d", offset)
	}
	u := &tr.units[offset/2]
	if u.depth < 0 {
		u.depth, u.loops = int32(depth), loops&(1<<depth-1)
		tr.pending = append(tr.pending, offset)
	} else if int(u.depth) != depth {
		reject("the stack has two depths at offset %d", offset)
	}
	return u
}

func (tr *translator) follow(in bytecode.Instruction) {
	if !in.Op.Valid() {
		reject("unknown opcode %d", in.Op)
	}
	depth, loops := int(tr.units[in.Start/2].depth), tr.units[in.Start/2].loops
	pops, pushes := in.Op.StackUse(in.Arg)
	if pops > depth {
		reject("the stack underflows at offset %d", in.Offset)
	}
	if h := tr.handlerAt(in.Offset); h != nil {
		pushed := 1
		if h.Lasti {
			pushed++
		}
		tr.reach(h.Target, h.Depth+pushed, loops&(1<<h.Depth-1)).isTarget = true
	}
	depth += pushes - pops
	if in.Op == bytecode.GetIter && in.Next() < len(tr.code.Instructions) && bytecode.Decode(tr.code.Instructions, in.Next()).Op == bytecode.ForIter {
		loops |= 1 << (depth - 1)
	}
	if in.Op.Jumps() {
		tr.reach(in.Target(), depth, loops).isTarget = true
	}
	if !in.Op.EndsFlow() {
		tr.reach(in.Next(), depth, loops)
	}
}

// handlerAt searches from the last answer, since offsets come nearly in order.
func (tr *translator) handlerAt(offset int) *bytecode.Handler {
	for tr.lastHandler > 0 && tr.handlers[tr.lastHandler-1].End > offset {
		tr.lastHandler--
	}
	for tr.lastHandler < len(tr.handlers) && tr.handlers[tr.lastHandler].End <= offset {
		tr.lastHandler++
	}
	if tr.lastHandler < len(tr.handlers) && tr.handlers[tr.lastHandler].Start <= offset {
		return &tr.handlers[tr.lastHandler]
	}
	return nil
}

func checkIndex(what string, i, count int) int {
	if i < 0 || i >= count {
		reject("%s %d is out of range", what, i)
	}
	return i
}
